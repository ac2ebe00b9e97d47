"""The alias tables that a project already has: reading them, and changing their mode."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal, NamedTuple

from codemods import Aside, Edit, Listfile, Project, Site, helper_files
from codemods.cst import last_command

if TYPE_CHECKING:
    from codemods.model import Model

AliasMode = Literal["warn", "error", "none"]

FUNCTION_SUFFIX = "_renamed_option"
DEFINITION = re.compile(rf"(?i)function\s*\(\s*(\w+{FUNCTION_SUFFIX})\s+old\s+new\s*\)")
MESSAGE_MODES = {"warn": "DEPRECATION", "error": "SEND_ERROR"}


class Table(NamedTuple):
    """The inserted function, and one call of it for each old name."""

    definition: Site
    rows: list[Site]

    @property
    def file(self) -> Listfile:
        return self.definition.file

    @property
    def is_whole_file(self) -> bool:
        return len(self.file.module.body) == 1 + len(self.rows)

    @property
    def messages(self) -> list[Site]:
        """The commands whose first argument is the table's mode."""
        return [
            site
            for site in self.file.calls("message")
            if site.definition is self.definition and "has been renamed" in site.command.text
        ]

    @property
    def stops_cmake(self) -> bool:
        return any(site.words[0] == MESSAGE_MODES["error"] for site in self.messages)


def tables(model: "Model") -> list[Table]:
    return [table for file in model.project.all_files for table in tables_in(file)]


def tables_in(file: Listfile) -> list[Table]:
    if not (FUNCTION_SUFFIX in file.lowered and DEFINITION.search(file.text)):
        return []
    return [
        Table(site, [row for row in file.calls(site.words[0].lower()) if len(row.words) >= 2])
        for site in file.calls("function")
        if site.words[1:] == ["old", "new"] and site.words[0].lower().endswith(FUNCTION_SUFFIX)
    ]


def aliases_in(model: "Model") -> dict[str, str]:
    """Old to new names, from the project's own alias tables."""
    return {row.words[0]: row.words[1] for table in own_tables(model) for row in table.rows}


def own_tables(model: "Model") -> list[Table]:
    """Without those of vendored projects."""
    return [t for t in model.analysis(tables) if t.file.aside in (None, Aside.NOT_NAMED)]


def mode_in(model: "Model") -> AliasMode:
    """The mode of the project's own aliases, which new ones take on."""
    own = own_tables(model)
    return "error" if own and not mode_edits(model.project, own[0], "error") else "warn"


def mode_edits(project: Project, table: Table, mode: AliasMode) -> list[Edit]:
    """What gives `table` this mode; nothing if it has it."""
    if mode == "none":
        return list(_removal(project, table))
    return [
        table.file.replace(site.arguments[0], MESSAGE_MODES[mode])
        for site in table.messages
        if site.words[0] != MESSAGE_MODES[mode]
    ]


def includers(project: Project, table: Table) -> list[Site]:
    files = project.files_with(table.file.path.name)
    return [site for file in files for site in helper_files.includes_of(table.file.path, file)]


def _removal(project: Project, table: Table) -> Iterator[Edit]:
    file = table.file
    if table.is_whole_file:
        yield Edit(file.path, 0, len(file.text), "", deletes=True)
        yield from (site.file.remove(site.statement) for site in includers(project, table))
        return
    head = table.definition.command
    ours = re.search(r"[ \t]*# Keeps the old names", head.leading)
    start = head.offset - len(head.leading) + (ours.start() if ours else len(head.leading))
    statements = [table.definition.statement, *(row.statement for row in table.rows)]
    for index, statement in enumerate(statements):
        last = last_command(statement)
        end = last.end + len(last.trailing)
        if index:
            start = last.offset - len(last.leading)
        if statement is statements[-1] and (blank := re.match(r"\r?\n", file.text[end : end + 2])):
            end += blank.end()
        yield Edit(file.path, start, end, "")
