"""Reasons to leave an option that have nothing to do with how its uses are rewritten."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import pairwise

from codemods.language.variables import cmake_owns, is_in_manual
from codemods.model.model import Model
from codemods.model.use import Use
from codemods.project.discovery import Aside
from codemods.project.listfile import Listfile, Site
from codemods.project.project import Project
from codemods.project.words import offsets_of
from codemods.rules.rename_options import packages
from codemods.rules.rename_options.other_files.above import listfiles_of_parents
from codemods.rules.rename_options.uses import CannotRename

_RUN_PROGRAMS = ("add_test", "execute_process", "externalproject_add", "add_custom_command")


def refuse_unparsable(project: Project, old: str) -> None:
    for file in project.files_with(old):
        if file.aside in (None, Aside.OTHER_NAME) and file.error and offsets_of(old, file.text):
            raise CannotRename(f"{project.show(file.path)} mentions it, but cannot be parsed")


def refuse_read_by_a_parent(model: Model, old: str) -> None:
    """An alias lets a parent set the old name, but not read it."""
    for file in model.analysis(_parents):
        sites = [] if old not in file.text or file.error else file.sites_with(old)
        if any(site.name == "option" and site.words[:1] == [old] for site in sites):
            continue
        for site in sites:
            is_tested = site.name in ("if", "elseif", "while") and old in site.words
            if is_tested or f"${{{old}}}" in site.command.text:
                raise CannotRename(
                    f"{model.project.place(site)} uses it, but is outside the given paths; run on "
                    "the whole repository"
                )


def _parents(model: Model) -> list[Listfile]:
    return listfiles_of_parents(model.project)


def refuse_used(project: Project, new: str, uses_of_new: Sequence[Use]) -> None:
    if use := next((use for use in uses_of_new if use.is_certain), None):
        raise CannotRename(
            f"{new} is taken, at {project.place(use.site)}; choose a name with --rename"
        )


def refuse_taken(project: Project, new: str, aliased: Mapping[str, str]) -> None:
    if new in aliased:
        raise CannotRename(
            f"{new} is still an alias of {aliased[new]}; choose a name with --rename"
        )
    if cmake_owns(new):
        raise CannotRename(f"{new} is a name that CMake owns; choose another with --rename")
    if new in packages.LLVM_VARIABLES:
        for site in project.calls("find_package"):
            if site.words and site.words[0].lower() in packages.LLVM_PACKAGES:
                raise CannotRename(
                    f"{new} is taken by LLVM's package, which {project.place(site)} finds; "
                    "choose a name with --rename"
                )


def refuse_anothers(model: Model, old: str, uses: Sequence[Use]) -> None:
    if is_in_manual(old) if old.startswith("CMAKE_") else cmake_owns(old):
        raise CannotRename("CMake itself reads this name")
    if any(not u.via and u.is_option and model.roles(u.site.file).is_installed for u in uses):
        for path, text in model.other_files_with(old).items():
            if path.name.endswith(".cmake.in") and re.search(rf"(?<!@)\b{re.escape(old)}\b", text):
                raise CannotRename(
                    f"an installed module declares it, and {model.project.show(path)} uses it"
                )


def enumerated(model: Model, old: str, new: str) -> str | None:
    """Why code that goes through all variables may notice the new name."""
    project = model.project
    for listing in model.analysis(_listings):
        filters = model.analysis(_name_filters, listing)
        for site, pattern in filters:
            if pattern.search(old) and (pattern.groups or not pattern.match(new)):
                return f"{project.place(site)} picks variables by a pattern that its name matches"
        if not filters and (receiver := model.analysis(_gets_the_cache, listing)):
            return f"{project.place(receiver)} hands the whole cache on, perhaps to read this name"
    return None


def _listings(model: Model) -> list[Site]:
    sites = model.project.calls("get_cmake_property", "get_directory_property", "get_property")
    own = [site for site in sites if site.words and not site.file.aside]
    return [site for site in own if site.words[-1] in ("VARIABLES", "CACHE_VARIABLES")]


def _gets_the_cache(model: Model, listing: Site) -> Site | None:
    """A command that gives the listed variables to another program."""
    trail = model.flow_of_result(listing)
    for step in trail.steps if trail else ():
        if step.site.name in _RUN_PROGRAMS:
            return step.site
    return None


def _name_filters(model: Model, listing: Site) -> list[tuple[Site, re.Pattern[str]]]:
    """The patterns that stand near a command which lists all variables."""
    filters = []
    sites = listing.file.sites
    start = sites.index(listing)
    for site in sites[start : start + 12]:
        if site.name == "string" and site.words[:1] == ["FIND"] and site.words[2:]:
            filters.append((site, re.compile(re.escape(site.words[2]))))
        keywords = ("REGEX",) if site.name == "list" else ("MATCHES", "MATCH", "MATCHALL")
        for word, operand in pairwise(site.words):
            if word in keywords and site.unit is listing.unit and re.search(r"[A-Z]{2}", operand):
                with suppress(re.error):
                    filters.append((site, re.compile(operand.replace("\\\\", "\\"))))
    return filters
