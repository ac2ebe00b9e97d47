"""Which targets can load code, or look up the program's own symbols, while they run."""

import re
from pathlib import Path

from codemods.language.references import all_references
from codemods.model.model import Model
from codemods.model.patterns import Pattern
from codemods.model.targets import Target
from codemods.project.listfile import Site
from codemods.rules.minimum_version.links import LINKING, owners, with_users
from codemods.rules.minimum_version.triggers import Scan

_LIBRARY = re.compile(r"CMAKE_DL_LIBS|\b(LIB)?DL_LIB|(?i:ltdl|gmodule)|(^|;)(-l)?dl($|;)|:dl>")
_FUNCTIONS = (
    "dlopen dlsym lt_dlopen lt_dlopenext g_module_open QPluginLoader "
    "backtrace_symbols backtrace_symbols_fd"
).split()
_CALL = re.compile(rf"(?m)^(?![ \t]*\*)(?:(?!//|/\*).)*\b(?:{'|'.join(_FUNCTIONS)})\b[\w ]*\(")
_SOURCE_SUFFIXES = (".c", ".cc", ".cpp", ".cxx", ".m", ".mm")


def find_loaders(scan: Scan) -> set[Target]:
    """By their sources, their libraries, or the project's targets that they link."""
    model, targets = scan.model, scan.model.targets
    sources = _loading_sources(model)
    found = [t for t in targets.all if t.kind != "CUSTOM" and _compiles(model, t.site, sources)]
    for site in scan.project.calls(*LINKING):
        if _links_loader(scan, site) or _compiles(model, site, sources):
            found += owners(model, site)
    return with_users(model, found)


def _loading_sources(model: Model) -> list[Path]:
    model.expect(_FUNCTIONS)
    texts = {path: t for name in _FUNCTIONS for path, t in model.other_files_with(name).items()}
    return [p for p, text in texts.items() if p.suffix in _SOURCE_SUFFIXES and _CALL.search(text)]


def _links_loader(scan: Scan, site: Site) -> bool:
    """The value of CMAKE_DL_LIBS is not known, so the commands that it passes are read."""
    sites = [site]
    for each in sites:
        for reference, _ in all_references(each.command.text):
            sites += [write for write in scan.writes(each, reference.name) if write not in sites]
    return any(_LIBRARY.search(word) for each in sites for word in each.words)


def _compiles(model: Model, site: Site, sources: list[Path]) -> bool:
    def may_be(item: Pattern, source: Path) -> bool:
        # Of what file(GLOB) finds, the model knows only that it is absolute.
        is_globbed = item.is_absolute and not item.known
        is_below = source.is_relative_to(site.file.path.parent)
        return item.file_name.literal == source.name or (is_globbed and is_below)

    return site.name != "target_link_libraries" and any(
        may_be(item, source)
        for source in sources
        for argument in site.arguments[1:]
        for item in model.value(site, argument).items
    )
