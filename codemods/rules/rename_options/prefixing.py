"""Which names a prefix or a pattern takes, and which it leaves alone."""

import re

from codemods.language.roles import Access
from codemods.language.variables import cmake_owns
from codemods.model.model import Model
from codemods.project.listfile import Site
from codemods.rules.names.packages import PACKAGE_MANAGERS
from codemods.rules.names.uses import NAME, plain

_FIND_MODULE = re.compile(r"Find(\w+?)(Interp|Libs)?")


def is_exempt(model: Model, prefix: str, site: Site, name: str) -> bool:
    """Whether the name that `site` declares has a prefix already, or is someone else's."""
    if name.startswith(prefix) or cmake_owns(name) or _FIND_MODULE.fullmatch(site.file.path.stem):
        return True
    roots = model.project.roots(site.file)
    for inner in roots[:-1]:
        if inner.names and "contrib" in inner.folder.relative_to(roots[-1].folder).parts[:-1]:
            return True  # A copy of another project.
    starts = {plain(name[: found.start()]) for found in re.finditer("_", name)}
    if any(plain(project) in starts for root in roots for project in root.plain_names()):
        return True
    return bool(starts) and not starts.isdisjoint(model.analysis(_packages))


def _packages(model: Model) -> set[str]:
    """Those that the project finds, or has a module for."""
    modules = [file.path.stem for file in model.project.all_files]
    for site in model.project.calls("find_package", "include"):
        for name in model.value(site, site.arguments[0], quickly=True).words if site.words else ():
            modules.append(name if site.name == "include" else f"Find{name}")
    found = filter(None, map(_FIND_MODULE.fullmatch, modules))
    return {plain(module[1]) for module in found} | PACKAGE_MANAGERS


def cached_values(model: Model) -> dict[str, Site]:
    """The entries that `set()` declares for users to change."""
    found = {}
    for site in model.project.sites_with("CACHE"):
        if site.name == "set" and "CACHE" in site.words and "INTERNAL" not in site.words:
            is_own = not site.file.aside and NAME.fullmatch(site.words[0])
            if is_own and Access.DECLARE in model.role(site, 0).access:
                found[site.words[0]] = site
    return found
