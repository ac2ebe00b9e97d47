"""What all renames ask about a name and its uses."""

import re
from collections.abc import Sequence

from codemods.language.conditions import truth
from codemods.model.graphs import reachable
from codemods.model.model import Model
from codemods.model.use import Use
from codemods.project.discovery import Aside
from codemods.project.edits import Edit
from codemods.project.listfile import Listfile, Site
from codemods.sequences import first_few

NAME = re.compile(r"[0-9]*[A-Za-z_][A-Za-z0-9_.+-]*")
_KEYWORD = re.compile(
    r"AND|OR|NOT|DEFINED|COMMAND|POLICY"
    r"|TARGET|TEST|EXISTS|MATCHES|IN_LIST|(STR|VERSION_)?(LESS|GREATER|EQUAL)(_EQUAL)?"
    r"|CACHE|FORCE|PARENT_SCOPE|ARG[NCV]\d*"
)


class CannotRename(Exception):
    """Why something keeps its name."""


def is_variable_name(name: str) -> bool:
    """Not a keyword or a constant, which a condition would take for something else."""
    return bool(NAME.fullmatch(name)) and not _KEYWORD.fullmatch(name) and truth(name) is None


def may_edit(site: Site, rule: str) -> bool:
    return not site.file.aside and not site.file.is_suppressed(rule, site.offset)


def why_not_edited(site: Site) -> str:
    aside = site.file.aside
    advice = "; give it as a path too" if aside is Aside.OTHER_NAME else ""
    return f"skipped: {aside.value}{advice}" if aside else "suppressed"


def takes_lines(model: Model, site: Site) -> bool:
    """Whether the command runs only as the project's own code, where the new names are set."""
    roles = model.roles(site.file)
    if site.file.aside or roles.is_template:
        return False
    return not model.runners(site.unit).script and not roles.is_installed


def is_never_added(model: Model, file: Listfile) -> bool:
    """Whether it starts a project that is only configured by itself, as by `try_compile()`."""
    return file.is_directory and bool(file.calls("project")) and not model.callers(file)


def other_projects_running(model: Model, file: Listfile, *own: Listfile) -> list[Listfile]:
    """The projects that nothing adds, and that get to the file without one of `own`."""

    def runners(each: Listfile) -> list[Listfile]:
        return [] if each in own else [site.file for site in model.known_callers(each)]

    return [
        top for top in reachable([file], runners) if top not in own and is_never_added(model, top)
    ]


def not_found_edits(model: Model, rule: str, old: str, new: str, uses: Sequence[Use]) -> list[Edit]:
    """A search that fails leaves `NAME-NOTFOUND`, which the project may compare with."""
    edits = []
    if any(use.writes and use.site.name.startswith(("find_", "get_")) for use in uses):
        for file in model.project.files_with(old):
            for at in file.offsets_of(old) if not file.aside else ():
                if file.text.startswith("-NOTFOUND", at + len(old)):
                    if not file.is_suppressed(rule, at):
                        edits.append(Edit(file.path, at, at + len(old), new))
    return edits


def plain(name: str) -> str:
    """For comparing the names of projects, which are spelled in many ways."""
    return re.sub(r"[^a-z0-9]", "", name.lower())


def some(names: Sequence[str]) -> str:
    return first_few(names, 5)
