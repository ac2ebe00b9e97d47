"""What a rule reports, and the fix that may come with it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

from codemods.language.policies import Version
from codemods.project.edits import Edit

SYMBOL_KINDS = ("variable", "command", "target")
"""What can be renamed besides options."""


class Rename(NamedTuple):
    """A change of name, which maps, verification and reports take up."""

    old: str
    new: str
    project: str | None = None
    """The project that declares the name, if this is it."""
    kind: str = "option"
    """Or one of `SYMBOL_KINDS`."""


class RemovedOption(NamedTuple):
    """An option that is fixed at a value, with which verification configures the old tree."""

    name: str
    value: str
    is_still_read: bool = False
    """Some code reads the name where the option was not declared, so a `-D` still counts there."""


class Need(NamedTuple):
    """A stretch of a file that a change of the named rule must edit."""

    rule: str
    path: Path
    start: int = 0
    end: int = 0
    version: Version = ()
    """In place of a stretch: the change must raise the file's minimum at least this far."""


class Doubt(NamedTuple):
    """A command whose result may change when a policy becomes NEW."""

    policy: str
    lines: tuple[tuple[Path, int], ...]
    """The command's, and all others that must run for a comparison to show the change."""
    is_visible: bool
    """Whether a comparison of the builds on this machine would show it at all."""


class SharedEdits:
    """Edits that many fixes need, such as an inserted function. They are held, and made, once."""

    def __init__(self, edits: Iterable[Edit]) -> None:
        self.edits = tuple(edits)
        self.paths = tuple(dict.fromkeys(edit.path for edit in self.edits))


class Fix(NamedTuple):
    """Edits that are made all together or not at all, and the conditions for making them."""

    edits: tuple[Edit, ...] = ()
    unsafe: bool = False
    """The edits may change a build that works, so they are made only under `unsafe_fixes`."""
    needs: tuple[Need, ...] = ()
    """The edits are right only together with these."""
    otherwise: "tuple[Finding, ...]" = ()
    """What takes the finding's place in a plan that does not meet all the `needs`.

    One of these with needs but no edits explains those needs, and is left out if they are met.
    """
    minimums: Mapping[Path, Version] = MappingProxyType({})
    """The files whose minimum version the edits raise, and to what."""
    expected: tuple[str, ...] = ()
    """The policies whose effects on the build the finding announces as harmless."""
    removed_options: tuple[RemovedOption, ...] = ()
    is_withheld: bool = False
    """Set by the engine where the edits are unsafe, and were not asked for."""
    shared: tuple[SharedEdits, ...] = ()
    """What goes with the `edits`, unless another fix has brought it already."""

    @property
    def all_edits(self) -> tuple[Edit, ...]:
        if not self.shared:
            return self.edits
        shared = (edit for group in self.shared for edit in group.edits)
        return tuple(dict.fromkeys([*self.edits, *shared]))

    @property
    def paths(self) -> list[Path]:
        paths = [edit.path for edit in self.edits]
        for group in self.shared:
            paths += group.paths
        return list(dict.fromkeys(paths))


class Finding:
    """A message about a place. With edits it is a change; without, it is left for a person."""

    def __init__(
        self,
        rule: str,
        path: Path,
        line: int,
        column: int,
        message: str,
        edits: Sequence[Edit] = (),
        details: Mapping[str, str] = MappingProxyType({}),
        offset: int = 0,
        rename: Rename | None = None,
        unsafe: bool = False,
        follows: tuple[str, ...] = (),
        required: bool = False,
    ) -> None:
        self.rule, self.message = rule, message
        self.path, self.offset, self.line, self.column = path, offset, line, column
        self.details = details
        """More keys for the JSON report."""
        self.rename = rename
        self.follows = follows
        """The old names of the renames that leave this to do. It is dropped if none is made."""
        self.required = required
        """The rule's job is not carried out unless this finding is fixed."""
        self.fails_check = False
        """It is what a search or a lint looks for, so `check` fails though there is no fix."""
        self.doubts: tuple[Doubt, ...] = ()
        """Those that its edits pass over; without edits, those that it reports."""
        self.fix = Fix(tuple(edits), unsafe)

    @property
    def edits(self) -> tuple[Edit, ...]:
        """The edits that are made, or would be."""
        return () if self.fix.is_withheld else self.fix.all_edits

    @property
    def withheld(self) -> tuple[Edit, ...]:
        """The edits that `unsafe_fixes` would make."""
        return self.fix.all_edits if self.fix.is_withheld else ()

    @property
    def fixed(self) -> bool:
        return bool(self.fix.edits) and not self.fix.is_withheld

    @property
    def edited_paths(self) -> list[Path]:
        return self.fix.paths if self.fixed else []

    @property
    def unsafe(self) -> bool:
        return self.fix.unsafe

    @property
    def text(self) -> str:
        """The message as a person is shown it."""
        return f"{self.message} (--unsafe-fixes would fix it)" if self.withheld else self.message

    def with_fix(self, fix: Fix) -> "Finding":
        changed = copy(self)
        changed.fix = fix
        return changed

    def without_edits(self, note: str = "") -> "Finding":
        """This finding left for a person, with `note` in brackets after its message."""
        changed = self.with_fix(self.fix._replace(edits=(), shared=()))
        if note:
            changed.message += f" ({note})"
        return changed

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Finding) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash((self.rule, self.path, self.offset, self.message))

    def __repr__(self) -> str:
        return f"<Finding {self.path}:{self.line}:{self.column} {self.rule}: {self.message}>"


def edits_of(findings: Iterable[Finding]) -> Iterator[tuple[Edit, Finding]]:
    """The edits that are made. Those that are shared come once, with the first that needs them."""
    seen: set[SharedEdits] = set()
    for finding in findings:
        if finding.fixed:
            groups = [group for group in finding.fix.shared if group not in seen]
            seen.update(groups)
            for edits in (finding.fix.edits, *(group.edits for group in groups)):
                yield from ((edit, finding) for edit in edits)
