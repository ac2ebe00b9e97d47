"""Which targets can load code, or look up the program's own symbols, while they run."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from codemods.model.model import Model
from codemods.model.patterns import Pattern
from codemods.model.runs import Run
from codemods.model.targets import LINKING, Target
from codemods.project.file_search import files_matching
from codemods.project.listfile import Site
from codemods.rules.minimum_version.triggers import Scan

_LIBRARY = re.compile(r"CMAKE_DL_LIBS|\b(LIB)?DL_LIB|(?i:ltdl|gmodule)|(^|;)(-l)?dl($|;)|:dl>")
_PART_OF_LIBRARY = re.compile("dl|gmodule")
_LOADING = (
    "dlopen dlsym lt_dlopen lt_dlopenext g_module_open QPluginLoader QLibrary SDL_LoadObject "
    "uv_dlopen apr_dso_load Py_Initialize Py_InitializeEx shared_library"
).split()
_LOOKING_AT_ITSELF = (
    "backtrace_symbols backtrace_symbols_fd dladdr gtk_builder_connect_signals "
    "glade_xml_signal_autoconnect"
).split()
_NAME = rf"\b({'|'.join(_LOADING + _LOOKING_AT_ITSELF)})\b"
_CALL = re.compile(rf"(?![ \t]*\*)(?:(?!//|/\*).)*{_NAME}[\w ]*\(")  # But not in a comment.
# Each of the names holds one of these, which are quicker to find.
_PARTS_OF_NAMES = (
    "dl(?:open|sym|addr)",
    "Q(?:PluginLoader|Library)",
    "_(?:module_open|LoadObject|dso_load|Initialize|library|symbols|connect_signals|signal_auto)",
)
_OWN_SYMBOLS = re.compile(
    rf"RTLD_DEFAULT|open\s*\(\s*(NULL|0|nullptr)\b|{'|'.join(_LOOKING_AT_ITSELF)}"
)
_SOURCE_SUFFIXES = (".c", ".cc", ".cpp", ".cxx", ".m", ".mm")
_HEADER_SUFFIXES = (".h", ".hh", ".hpp", ".hxx", ".inl")
_TEST_OR_EXAMPLE = re.compile(r"(?i)test|example|sample|demo|bench|(^|/)qa/")
_PLUGIN = re.compile("(?i)plug|mod|add-?on|extension|driver|backend|dyn|load")
_FOR_AN_INTERPRETER = re.compile("(?i)python|pybind|jni|java|swig|ruby|perl|octave|matlab|tcl|php")


def find_hosts(scan: Scan) -> set[Target]:
    """By their sources, their libraries, or the project's targets that they link."""
    model, targets = scan.model, scan.model.targets
    texts = _loading_sources(model)
    calling = _compiling(model, list(texts))
    hosts = set(targets.with_users([*calling, *_linking_a_loader(model)]))
    if any(map(_OWN_SYMBOLS.search, texts.values())) or _has_plugin(scan):
        return hosts
    # What a library loads is then somebody else's, and knows nothing of a test's own symbols.
    return {h for h in hosts if h in calling or not _TEST_OR_EXAMPLE.search(_place(scan, h))}


def _has_plugin(scan: Scan) -> bool:
    """A module, or a shared library that is named like one, and that nothing links."""
    targets = scan.model.targets
    for target in targets.all:
        place = _place(scan, target) if target.kind in ("MODULE", "SHARED") else ""
        is_named_so = _PLUGIN.search(place) and not targets.with_users([target])[1:]
        if (target.kind == "MODULE" or is_named_so) and not _FOR_AN_INTERPRETER.search(place):
            return True
    return False


def _place(scan: Scan, target: Target) -> str:
    """Its listfile within its project, and its name."""
    file = target.origin.file
    roots = scan.project.roots(file)
    path = file.path.relative_to(roots[-1].folder) if roots else file.path.name
    return " ".join([Path(path).as_posix(), *map(str, target.name.items)])


def _loading_sources(model: Model) -> dict[Path, str]:
    """Each source that calls a loader, or includes a header that does, with the text that does."""
    sources: dict[Path, str] = {}
    headers: dict[str, str] = defaultdict(str)
    suffixes = _SOURCE_SUFFIXES + _HEADER_SUFFIXES
    for path, text in files_matching(model.project, suffixes, _PARTS_OF_NAMES).items():
        places = [found.start() for part in _PARTS_OF_NAMES for found in re.finditer(part, text)]
        if not any(_CALL.match(text, text.rfind("\n", 0, at) + 1) for at in places):
            continue
        if path.suffix in _SOURCE_SUFFIXES:
            sources[path] = text
        else:
            headers[path.name] += text
    if headers:
        include = rf"#\s*include.*\b({'|'.join(map(re.escape, headers))})"
        for path, text in files_matching(model.project, _SOURCE_SUFFIXES, [include]).items():
            sources.setdefault(path, "".join(headers[name] for name in re.findall(include, text)))
    return sources


def _compiling(model: Model, sources: list[Path]) -> set[Target]:
    names = {source.name for source in sources}

    @cache
    def may_be_one(item: Pattern, folder: Path) -> bool:
        if item.file_name.literal:
            return item.file_name.literal in names
        if item.is_absolute and item.start:
            return any(item.fits(source.as_posix()) for source in sources)
        # Of a list that the project computes, any source nearby may be a part.
        return not item.is_given and any(map(item.file_name.fits, names_below(folder)))

    @cache
    def names_below(folder: Path) -> list[str]:
        return [s.name for s in sources if s.parts[: len(folder.parts)] == folder.parts]

    def compiles(run: Run, site: Site) -> bool:
        folder = (run.calls[0] if run.calls else site).file.path.parent
        for argument in site.arguments[1:]:
            if any(may_be_one(item, folder) for item in run.value(site, argument).items):
                return True
        return False

    found = set()
    for target in model.targets.all if sources else ():
        if target.kind != "CUSTOM" and compiles(target.run, target.site):
            found.add(target)
    for site in model.project.calls("target_sources") if sources else ():
        for run in model.runs(site, site.arguments[0]) if site.arguments else ():
            if compiles(run, site):
                found.update(model.targets.named_in(run, site, site.arguments[0]))
    return found


def _linking_a_loader(model: Model) -> Iterator[Target]:
    """The value of CMAKE_DL_LIBS is not known, so it is followed from where it is named."""
    reached: list[Site] = []
    for file in model.project.all_files:
        sites = (file.site_at(found.start()) for found in _PART_OF_LIBRARY.finditer(file.lowered))
        for site in filter(None, dict.fromkeys(sites)):
            for index in (at for at, word in enumerate(site.words) if _LIBRARY.search(word)):
                trail = model.flow(site, index) or model.flow_of_result(site)
                reached += [site, *(step.site for step in (trail.steps if trail else ()))]
    for site in dict.fromkeys(reached):
        yield from model.targets.owners(site) if site.name in LINKING else ()
