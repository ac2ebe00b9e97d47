"""What became of one repository: a row of the report, and the record that a later run reads."""

import enum
import types
from dataclasses import dataclass, field, fields
from typing import Any, Self, get_args, get_origin

from codemods.bulk.tasks import Task


class Status(enum.StrEnum):
    PUSHED = "pushed"
    COMMITTED = "committed"
    PATCHED = "patched"
    UNCHANGED = "unchanged"
    FAILED = "failed"
    PENDING = "pending"


class _FromJson:
    @classmethod
    def from_json(cls, data: Any) -> Self:
        """Keys that a later version added are passed over. Raises `ValueError` or `TypeError`."""
        table = _checked(data, dict[str, Any])
        known = [f for f in fields(cls) if f.name in table]  # type: ignore[arg-type]
        return cls(**{f.name: _checked(table[f.name], f.type) for f in known})


def _checked(value: Any, kind: Any) -> Any:
    origin, arguments = get_origin(kind) or kind, get_args(kind)
    if origin is types.UnionType:
        return None if value is None else _checked(value, arguments[0])
    if origin is Any:
        return value
    if issubclass(origin, _FromJson):
        return origin.from_json(value)
    if issubclass(origin, enum.Enum):
        return origin(value)
    if not isinstance(value, origin):
        raise TypeError(f"{value!r} is not of the type {origin.__name__}")
    if origin is list:
        return [_checked(item, arguments[0]) for item in value]
    if origin is dict:
        return {key: _checked(item, arguments[1]) for key, item in value.items()}
    return value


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

    @property
    def files(self) -> list[str]:
        """The files that go with this row in a report."""
        body_file = self.pull_request.body_file if self.pull_request else None
        return [name for name in (self.patch, body_file) if name]

    @property
    def changes(self) -> int:
        return sum(count.fixed for count in self.counts.values())
