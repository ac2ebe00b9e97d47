"""The alias tables that a project already has: reading them, and changing their mode."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal, NamedTuple

from codemods.cst import last_command
from codemods.project import helper_files
from codemods.project.discovery import Aside
from codemods.project.edits import Edit
from codemods.project.listfile import Listfile, Site
from codemods.project.project import Project

if TYPE_CHECKING:
    from codemods.model.model import Model

AliasMode = Literal["warn", "error", "none"]

FUNCTION_SUFFIX = "_renamed_option"
DEFINITION = re.compile(rf"(?i)function\s*\(\s*(\w+{FUNCTION_SUFFIX})\s+old\s+new\s*\)")
# The inserted commands, whose code is no use of an option.
INSERTED = re.compile(r"(?i)\w+_((renamed|shared)_option|(un)?set_old_names)")
_DEFINERS = ("function", "macro")
MESSAGE_MODES = {"warn": "WARNING", "error": "FATAL_ERROR"}


class Table(NamedTuple):
    """The inserted function, and one call of it for each old name."""

    definition: Site
    rows: list[Site]

    @property
    def file(self) -> Listfile:
        return self.definition.file

    @property
    def namespace(self) -> str:
        return self.definition.words[0].lower().removesuffix(FUNCTION_SUFFIX)

    @property
    def shared_rows(self) -> list[Site]:
        """Those whose old name is also set for code from elsewhere."""
        return [row for row in self.rows if not row.name.endswith(FUNCTION_SUFFIX)]

    @property
    def is_whole_file(self) -> bool:
        for site in self.file.sites:
            top = site.outermost()
            if not INSERTED.fullmatch(top.words[0] if top.name in _DEFINERS else top.name):
                return False
        return True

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
        return any(site.words[0].endswith("ERROR") for site in self.messages)

    @property
    def is_outdated(self) -> bool:
        """Whether version 0.1.0 or 0.2.0 wrote the function."""
        return "read_with_prefix" not in self.definition.statement.code.lower()

    @property
    def function_span(self) -> tuple[int, int]:
        """The lines of the definition, with the comment that was inserted above it."""
        head, last = self.definition.command, last_command(self.definition.statement)
        ours = re.search(r"[ \t]*# Keeps the old names", head.leading)
        above = head.leading[ours.start() :] if ours else head.leading.rpartition("\n")[2]
        return head.offset - len(above), last.end + len(last.trailing)


def tables(model: "Model") -> list[Table]:
    return [t for file in model.project.files_naming("function") for t in tables_in(file)]


def tables_in(file: Listfile) -> list[Table]:
    if not (FUNCTION_SUFFIX in file.lowered and DEFINITION.search(file.text)):
        return []
    found = []
    for site in file.calls("function"):
        if site.words[1:] == ["old", "new"] and site.words[0].lower().endswith(FUNCTION_SUFFIX):
            namespace = site.words[0].lower().removesuffix(FUNCTION_SUFFIX)
            calls = file.calls(namespace + FUNCTION_SUFFIX, f"{namespace}_shared_option")
            found.append(
                Table(site, [row for row in calls if row.words[1:] and not row.definition])
            )
    return found


def aliases_in(model: "Model") -> dict[str, str]:
    """Old to new names, from the project's own alias tables."""
    return {row.words[0]: row.words[1] for table in own_tables(model) for row in table.rows}


def own_tables(model: "Model") -> list[Table]:
    """Without those of vendored projects."""
    return [t for t in model.analysis(tables) if t.file.aside in (None, Aside.NOT_NAMED)]


def mode_in(model: "Model") -> AliasMode:
    """The mode of the project's own aliases, which new ones take on."""
    own = own_tables(model)
    return "error" if own and own[0].stops_cmake else "warn"


def mode_edits(project: Project, table: Table, mode: AliasMode) -> list[Edit]:
    """What gives `table` this mode; nothing if it has it."""
    if mode == "none":
        return list(_removal(project, table))
    if table.stops_cmake == (mode == "error"):
        return []
    return [table.file.replace(site.arguments[0], MESSAGE_MODES[mode]) for site in table.messages]


def includers(project: Project, table: Table) -> list[Site]:
    files = project.files_with(table.file.path.name)
    return [site for file in files for site in helper_files.includes_of(table.file.path, file)]


def guard_of(site: Site, command: str) -> Site | None:
    """The `if()` around an inserted line, which asks whether the table's command exists."""
    return site.parent if site.parent and command in site.parent.command.text.lower() else None


def _removal(project: Project, table: Table) -> Iterator[Edit]:
    file = table.file
    if table.is_whole_file:
        yield Edit(file.path, 0, len(file.text), "", deletes=True)
        for site in includers(project, table):
            guard = guard_of(site, table.namespace + FUNCTION_SUFFIX)
            yield site.file.remove((guard or site).statement)
        return
    spans = [table.function_span]
    spans += [
        (r.offset - len(r.command.leading), r.command.end + len(r.command.trailing))
        for r in table.rows
    ]
    start, end = spans.pop()
    blank = re.match(r"\r?\n", file.text[end : end + 2])
    spans.append((start, end + blank.end() if blank else end))
    yield from (Edit(file.path, start, end, "") for start, end in spans)
