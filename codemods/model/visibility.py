"""Which code can see what a command sets, and which files only the project's own build runs."""

import re
from collections.abc import Iterator

from codemods.language.roles import Access
from codemods.model.graphs import reachable
from codemods.model.matches import is_match
from codemods.model.model import Model
from codemods.model.scopes import has_own_scope
from codemods.project.listfile import Listfile, Site, Unit

# `find_package()`, CTest and CPack run these, and read what they set.
_FOR_CMAKE = re.compile(r"Find.*|.*([Cc]onfig|ConfigVersion|config-version)\.cmake|C(Test|Pack).*")
# A language brings these in, and one package may look for another.
_RUN_BY_CMAKE = re.compile(r"(CMake|Find)\w+.*")
_ONLY_RUN_OR_NAME = ("include", "if", "elseif", "message")


def is_in_function(site: Site) -> bool:
    return site.definition is not None and site.definition.name == "function"


def is_own_variable(model: Model, write: Site) -> bool:
    """Whether the variable ends with the function, or the directory, whose command sets it."""
    call, unit = model.call(write), write.unit
    if not call or any(each.access & (Access.PARENT | Access.CACHE) for each in call.writes):
        return False
    return has_own_scope(unit)


def is_local(model: Model, write: Site) -> bool:
    return is_in_function(write) and is_own_variable(model, write)


def outlasts(model: Model, write: Site, unit: Unit) -> bool:
    """Whether the variable is still there for the command that runs `unit`."""
    if isinstance(unit, Listfile):
        return not unit.is_directory
    if unit.name == "macro" or write.name.startswith("check_"):
        return True
    return unit is write.unit and not is_own_variable(model, write)


def holders(model: Model, write: Site) -> Iterator[Unit]:
    """The command's file or definition, and those to which that hands the variable."""

    def receivers(unit: Unit) -> list[Unit]:
        return [call.unit for call in model.callers(unit)] if outlasts(model, write, unit) else []

    return reachable([write.unit], receivers)


def may_run_during(model: Model, site: Site, unit: Unit) -> bool:
    if site.unit in model.reachable(unit) or model.may_run_other_code(unit):
        return True
    return may_run_anywhere(model, site)


def may_run_anywhere(model: Model, site: Site) -> bool:
    """As a callback can, a command that other projects call, or a module that CMake looks for."""
    if site.definition:
        return model.has_other_callers(site.definition)
    return bool(_RUN_BY_CMAKE.fullmatch(site.file.path.name)) and not site.file.is_directory


def is_private(model: Model, start: Listfile) -> bool:
    """Whether only the project's own build runs the file, and sees what it leaves."""

    def includers(file: Listfile) -> list[Listfile]:
        return [] if file.is_directory else [site.file for site in model.callers(file)]

    return not any(model.analysis(_serves_others, f) for f in reachable([start], includers))


def _serves_others(model: Model, file: Listfile) -> bool:
    roles, callers = model.roles(file), model.callers(file)
    if roles.is_template or ".rst:" in file.text:
        return True
    if file.is_directory:
        is_included = any(site.name == "include" for site in callers)
        return is_included or not (callers or file.calls("project"))
    if _FOR_CMAKE.fullmatch(file.path.name) or any(site.name != "include" for site in callers):
        return True
    if roles.is_installed or roles.is_script or roles.is_toolchain or model.has_other_callers(file):
        return True
    # Its path may be on its way to an `install()`, or be in a package's configuration file.
    if any(s.name not in _ONLY_RUN_OR_NAME for s in model.project.sites_naming(file.path.name)):
        return True
    return any(file.path.stem in text for text in model.analysis(_including_templates))


def _including_templates(model: Model) -> list[str]:
    return [text for text in model.templates.texts.values() if re.search(r"(?i)include ?\(", text)]


def reader_of_match(model: Model, point: Site, *, from_point: bool = False) -> Site | None:
    """A command after `point`, or from it on, that reads a match made no later than that."""
    starts = [point]
    for start in starts:
        matches: list[Site] = []
        for site in start.file.sites_by_unit[start.unit]:
            if site.offset > start.offset or (from_point and site is point):
                if "CMAKE_MATCH_" in site.command.text:
                    if not any(m.precedes_always(site) or m in site.enclosing() for m in matches):
                        return site
                matches += [site] if is_match(site) else []
        is_cleared = any(match.parent in (start.parent, start.definition) for match in matches)
        if not (is_cleared or has_own_scope(start.unit)):
            starts += [caller for caller in model.callers(start.unit) if caller not in starts]
    return None
