"""Which targets can load code, or look up the program's own symbols, while they run."""

import re
from pathlib import Path

from codemods.language.references import all_references
from codemods.language.roles import Access
from codemods.model.model import Model
from codemods.model.patterns import Pattern
from codemods.model.runs import Run
from codemods.model.targets import LINKING, Target
from codemods.project.listfile import Site
from codemods.rules.minimum_version.triggers import Scan

_LIBRARY = re.compile(r"CMAKE_DL_LIBS|\b(LIB)?DL_LIB|(?i:ltdl|gmodule)|(^|;)(-l)?dl($|;)|:dl>")
_PART_OF_LIBRARY = re.compile("dl|gmodule")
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
    found = [t for t in targets.all if t.kind != "CUSTOM" and _compiles(t.run, t.site, sources)]
    carriers = _carriers(model)
    for site in scan.project.calls(*LINKING):
        if _links_loader(scan, site, carriers):
            found += targets.owners(site)
        elif site.name == "target_sources" and site.arguments:
            for run in model.runs(site, site.arguments[0]):
                if _compiles(run, site, sources):
                    found += targets.named_in(run, site, site.arguments[0])
    return set(targets.with_users(found))


def _loading_sources(model: Model) -> list[Path]:
    model.expect(_FUNCTIONS)
    texts = {path: t for name in _FUNCTIONS for path, t in model.other_files_with(name).items()}
    return [p for p, text in texts.items() if p.suffix in _SOURCE_SUFFIXES and _CALL.search(text)]


def _names_loader(site: Site) -> bool:
    return any(map(_LIBRARY.search, site.words))


def _carriers(model: Model) -> set[Site]:
    """Whatever their order, the commands that name the library or read a variable that may."""
    pending = []
    for file in model.project.all_files:
        sites = {file.site_at(found.start()) for found in _PART_OF_LIBRARY.finditer(file.lowered)}
        pending += [site for site in sites if site and _names_loader(site)]
    carriers, names = set(pending), set[str]()
    while pending:
        site = pending.pop()
        written: set[str] = set()
        for index, argument in enumerate(site.arguments):
            if model.role(site, index).access & Access.SETS:
                written |= model.value(site, argument).words
        for name in written - names:
            for reader in model.project.sites_with(name):
                if reader not in carriers and f"{{{name}}}" in reader.command.text:
                    carriers.add(reader)
                    pending.append(reader)
        names |= written
    return carriers


def _links_loader(scan: Scan, site: Site, carriers: set[Site]) -> bool:
    """The value of CMAKE_DL_LIBS is not known, so the commands that it passes are read."""
    pending, seen = [site] if site in carriers else [], {site}
    while pending:
        each = pending.pop()
        if _names_loader(each):
            return True
        for reference, _ in all_references(each.command.text):
            writes = set(scan.writes(each, reference.name, among=carriers)) - seen
            seen |= writes
            pending += writes
    return False


def _compiles(run: Run, site: Site, sources: list[Path]) -> bool:
    def may_be(item: Pattern, source: Path) -> bool:
        # Of what file(GLOB) finds, the model knows only that it is absolute.
        if item.is_absolute and not item.known:
            return source.is_relative_to(site.file.path.parent)
        return item.file_name.literal == source.name

    if not sources:
        return False
    for argument in site.arguments[1:]:
        for item in run.value(site, argument).items:
            if any(may_be(item, source) for source in sources):
                return True
    return False
