"""What every rule, built in or a user's, is made of."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from types import MappingProxyType
from typing import ClassVar, NamedTuple

from codemods.cst.nodes import Node
from codemods.project.edits import Edit
from codemods.project.listfile import Listfile
from codemods.project.project import Project
from codemods.project.sites import Site
from codemods.rules.settings import Settings


class Finding(NamedTuple):
    """One change, made whole or not at all; or, with no edits, something left for a person."""

    rule: str
    path: Path
    line: int
    column: int
    message: str
    edits: tuple[Edit, ...] = ()
    details: Mapping[str, str] = MappingProxyType({})
    """More keys for the JSON report."""
    offset: int = 0

    @property
    def fixed(self) -> bool:
        """Whether the rewrite is made, or would be."""
        return bool(self.edits)

    def __hash__(self) -> int:
        return hash((self.rule, self.path, self.offset, self.message))


class Rule:
    """The base of all rules. The docstring of a rule is its manual page.

    A rule defines `visit_X` and `leave_X` as a `Visitor` does, or `check_project`, and calls
    `report`. One instance serves a whole run.
    """

    name: ClassVar[str]
    triggers: ClassVar[Sequence[str]] = ()
    """Only files that hold one of these texts, in any case, are visited; all if empty."""

    file: Listfile
    """The file being visited."""

    def __init__(self, project: Project, settings: Settings) -> None:
        self.project, self.settings = project, settings
        self.findings: list[Finding] = []
        self.notes: list[str] = []
        """Lines for the run's summary."""

    def wants(self, file: Listfile) -> bool:
        """Whether `file` is worth parsing for this rule's `visit_X` methods."""
        return not self.triggers or any(text.lower() in file.lowered for text in self.triggers)

    def check_project(self) -> None:
        """Runs once, after all files were visited."""

    def site(self, node: Node) -> Site:
        """The command of the current file that is, or holds, `node`."""
        site = self.file.site_at(node.offset)
        if site is None:
            raise ValueError("this node is in no command of the current file")
        return site

    def report(
        self, node: Node, message: str, *edits: Edit, file: Listfile | None = None, **details: str
    ) -> None:
        """Report a finding at `node`. With `edits` it is a change, made whole or not at all."""
        file = file or self.file
        if not all(isinstance(text, str) for text in (message, *details.values())):
            raise TypeError("a finding's message and details must be strings")
        _check_edits(edits)
        if not file.is_suppressed(self.name, node.offset):
            position = file.position(node.offset)
            self.findings.append(
                Finding(self.name, file.path, *position, message, edits, details, node.offset)
            )

    @classmethod
    def manual(cls) -> str:
        """The rule's page, in Markdown."""
        from inspect import cleandoc

        return f"# {cls.name}\n\n{cleandoc(cls.__doc__ or 'This rule has no description.')}\n"

    @classmethod
    def summary(cls) -> str:
        return " ".join(cls.manual().split("\n\n")[1].split())


def _check_edits(edits: Sequence[Edit]) -> None:
    for edit in edits:
        if not (isinstance(edit, Edit) and isinstance(edit.text, str)):
            raise TypeError(f"expected an edit such as self.file.replace(node, code), not {edit!r}")
        if not (isinstance(edit.path, Path) and edit.path.is_absolute()):
            raise TypeError("an edit's path must be an absolute Path")
        if not 0 <= edit.start <= edit.end:
            raise ValueError("an edit's offsets are out of order, or of a node that was not parsed")
    for first, second in pairwise(sorted(set(edits))):
        if first.path == second.path and second.start < first.end:
            raise ValueError("two edits of one finding overlap")
