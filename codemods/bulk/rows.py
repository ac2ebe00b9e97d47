"""What became of one repository: a row of the report, and the record that a later run reads."""

import enum
import types
from dataclasses import MISSING, dataclass, field, fields, replace
from typing import Any, Self, get_args, get_origin

import codemods.checks as checks
from codemods.bulk.tasks import Task
from codemods.errors import UsageError


class Status(enum.StrEnum):
    PUSHED = "pushed"
    COMMITTED = "committed"
    PATCHED = "patched"
    UNCHANGED = "unchanged"
    HELD = "held"
    """A job was not carried out in full. The row's `progress` says what became of the rest."""
    FAILED = "failed"
    PENDING = "pending"


class _FromJson:
    @classmethod
    def from_json(cls, name: str, data: Any) -> Self:
        """Keys that a later version added are passed over. Raises `UsageError`."""
        table, values = checks.table(name, data), {}
        for each in fields(cls):  # type: ignore[arg-type]
            if each.name in table:
                values[each.name] = _check_for(each.type)(f"{name}.{each.name}", table[each.name])
            elif each.default is MISSING and each.default_factory is MISSING:
                raise UsageError(f"{name} has no key '{each.name}'")
        return cls(**values)


_CHECKS: dict[Any, checks.Check] = {
    # A message may quote anything, so a NUL is no fault here.
    str: checks.check_that("a string", lambda value: isinstance(value, str)),
    int: checks.check_that("a number", lambda value: isinstance(value, int)),
    bool: checks.boolean,
    Status: lambda name, value: Status(checks.one_of(*Status)(name, value)),
}


def _check_for(annotation: Any) -> checks.Check:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is types.UnionType:
        return checks.optional(_check_for(arguments[0]))
    if origin is list:
        return checks.list_of(_check_for(arguments[0]))
    if origin is dict:
        return checks.table_of(_check_for(arguments[1]))
    return _CHECKS.get(annotation) or annotation.from_json


@dataclass
class Count(_FromJson):
    fixed: int = 0
    left: int = 0


@dataclass
class Remark(_FromJson):
    """A finding that is left for a person or, with no rule, an error in a file."""

    path: str
    line: int
    column: int
    message: str
    rule: str | None = None


@dataclass
class Commit(_FromJson):
    id: str
    rule: str
    subject: str


@dataclass
class NotRun(_FromJson):
    path: str
    line: int
    guard: str = ""


@dataclass
class Coverage(_FromJson):
    changed: int
    ran: int
    not_run: list[NotRun]
    summary: str
    """The counts as a sentence."""


@dataclass
class Verification(_FromJson):
    outcome: str
    cause: str | None = None
    differences: list[str] = field(default_factory=list)
    configurations: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    coverage: Coverage | None = None
    accepted: dict[str, list[str]] = field(default_factory=dict)
    """The differences that do not count, by their policies."""
    expected: list[str] = field(default_factory=list)
    """Those of `accepted` whose effects the upgrade announces."""
    policies: dict[str, str] = field(default_factory=dict)
    """The title of each policy that is named."""


@dataclass
class PullRequest(_FromJson):
    title: str
    body_file: str


@dataclass
class Row(_FromJson):
    """Files are named relative to the workspace, with forward slashes."""

    id: str
    name: str
    url: str
    status: Status
    branch: str
    error: str | None = None
    ref: str | None = None
    subdirectory: str = ""
    base_branch: str | None = None
    base_commit: str | None = None
    counts: dict[str, Count] = field(default_factory=dict)
    renames: dict[str, str] = field(default_factory=dict)
    changed: list[str] = field(default_factory=list)
    left: list[Remark] = field(default_factory=list)
    errors: list[Remark] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    verification: Verification | None = None
    commits: list[Commit] = field(default_factory=list)
    clone: str | None = None
    patch: str | None = None
    pull_request: PullRequest | None = None
    reused: bool = False
    held_by: list[str] = field(default_factory=list)
    """The policies, or else the rules, whose findings keep a job from being carried out."""
    progress: Status | None = None
    """For a repository that is held, the status that it would otherwise have."""

    @classmethod
    def start(cls, task: Task) -> "Row":
        entry = task.entry
        return cls(
            id=task.id,
            name=task.name,
            url=entry.location.address,
            status=Status.PENDING,
            branch=task.branch,
            ref=entry.ref,
            subdirectory=entry.subdirectory,
        )

    def fail(self, error: str) -> "Row":
        self.status, self.error = Status.FAILED, error
        return self

    def for_report(self) -> "Row":
        """A record keeps the plain status, from which a later run goes on."""
        if self.held_by and self.status not in (Status.FAILED, Status.PENDING):
            return replace(self, status=Status.HELD, progress=self.status)
        return self

    @property
    def files(self) -> list[str]:
        """The files that go with this row in a report."""
        body_file = self.pull_request.body_file if self.pull_request else None
        return [name for name in (self.patch, body_file) if name]

    @property
    def changes(self) -> int:
        return sum(count.fixed for count in self.counts.values())
