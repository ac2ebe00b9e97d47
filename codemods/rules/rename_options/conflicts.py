"""Reasons to leave an option that have nothing to do with how its uses are rewritten."""

import re
from collections.abc import Mapping, Sequence

from codemods.language.roles import Access
from codemods.language.variables import cmake_owns, is_in_manual
from codemods.model.model import Model
from codemods.model.use import Use
from codemods.project.listfile import Site
from codemods.project.project import Project
from codemods.rules.names import packages
from codemods.rules.names.conflicts import implicit_users
from codemods.rules.names.other_files.above import listfiles_of_parents
from codemods.rules.names.uses import CannotRename

_ADVICE = "choose a name with --rename"


def refuse_read_by_a_parent(model: Model, old: str) -> None:
    """An alias lets a parent set the old name, but not read it."""
    for file in model.analysis(listfiles_of_parents):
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


def refuse_used(project: Project, new: str, uses_of_new: Sequence[Use]) -> None:
    if use := next((use for use in uses_of_new if use.is_certain), None):
        raise CannotRename(f"{new} is taken, at {project.place(use.site)}; {_ADVICE}")


def refuse_taken(model: Model, new: str, aliased: Mapping[str, str]) -> None:
    project = model.project
    if new in aliased:
        raise CannotRename(f"{new} is still an alias of {aliased[new]}; {_ADVICE}")
    if cmake_owns(new):
        raise CannotRename(f"{new} is a name that CMake owns; {_ADVICE}")
    # A parameter or a loop's variable would hide the option.
    binders = [site for site in project.sites_with(new) if _binds(model, site, new)]
    for site in (*binders, *implicit_users(model, new)):
        where = project.place(site)
        raise CannotRename(f"{new} is taken, by {site.command.name}() at {where}; {_ADVICE}")
    for site in project.calls("find_package") if new in packages.LLVM_VARIABLES else ():
        if site.words and site.words[0].lower() in packages.LLVM_PACKAGES:
            why = f"is taken by LLVM's package, which {project.place(site)} finds"
            raise CannotRename(f"{new} {why}; {_ADVICE}")


def _binds(model: Model, site: Site, name: str) -> bool:
    return name in site.words and model.role(site, site.words.index(name)).access is Access.LOCAL


def refuse_anothers(model: Model, old: str, uses: Sequence[Use]) -> None:
    if is_in_manual(old) if old.startswith("CMAKE_") else cmake_owns(old):
        raise CannotRename("CMake itself reads this name")
    if any(not u.via and u.is_option and model.roles(u.site.file).is_installed for u in uses):
        for path, text in model.other_files_with(old).items():
            if path.name.endswith(".cmake.in") and re.search(rf"(?<!@)\b{re.escape(old)}\b", text):
                raise CannotRename(
                    f"an installed module declares it, and {model.project.show(path)} uses it"
                )


def asks_for_its_origin(project: Project, uses: Sequence[Use]) -> str | None:
    """The help text tells that an entry was given with `-D`, and an alias does not pass that on."""
    for use in uses:
        if "HELPSTRING" in use.site.words and "command line" in use.site.file.text:
            return f"{project.place(use.site)} may ask whether it was given on the command line"
    return None
