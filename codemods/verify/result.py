"""What a verification found."""

import enum
import os
from collections.abc import Callable, Mapping
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple

from codemods.rules.findings import Doubt, Finding
from codemods.sequences import first_few


class Outcome(enum.StrEnum):
    IDENTICAL = "identical"
    REPAIRED = "repaired"
    """Only the old tree fails to configure."""
    DIFFERENT = "different"
    BROKEN = "broken"
    """Only the new tree fails to configure."""
    UNKNOWN = "unknown"
    """It could not tell."""


class Difference(NamedTuple):
    """One change, with all the targets that share it."""

    category: str
    message: str
    targets: tuple[str, ...] = ()
    configuration: str = ""
    """The CMake, preset or flipped option that shows it; empty for the plain configuration."""
    causes: tuple[Finding, ...] = ()
    """The plan's changes that make it, if they are known."""
    policies: tuple[str, ...] = ()
    """The policies that make it, if they do so alone."""

    @property
    def text(self) -> str:
        """One line for a person. It holds the project's own text, unescaped."""
        named = first_few(self.targets, 3)
        where = f" [{self.configuration}]" if self.configuration else ""
        return f"{named}{': ' if named else ''}{self.message}{where}"


class NotRun(NamedTuple):
    """A changed command that ran in no configuration. A removed one has its old line."""

    path: Path
    line: int
    guard: str = ""
    """What kept it from running, such as `under if(WIN32)`, where that is plain."""


class Coverage(NamedTuple):
    changed: int = 0
    not_run: tuple[NotRun, ...] = ()

    @property
    def ran(self) -> int:
        return self.changed - len(self.not_run)


class Result(NamedTuple):
    outcome: Outcome
    differences: tuple[Difference, ...] = ()
    cause: str | None = None
    """Why a tree did not configure, or why it could not tell. It may have several lines."""
    notes: tuple[str, ...] = ()
    """What the comparison did not cover."""
    configurations: tuple[str, ...] = ()
    """The configurations that were compared."""
    coverage: Coverage = Coverage()
    accepted: tuple[Difference, ...] = ()
    """The differences that do not count, as only accepted or expected policies make them."""
    expected: tuple[str, ...] = ()
    """The policies that count as accepted only because the plan announces their effects."""
    titles: Mapping[str, str] = MappingProxyType({})
    """What each policy that a difference names is about."""
    culprits: Mapping[Finding, str] = MappingProxyType({})
    """The plan's changes that alter or break the build, each with what it does."""
    suspects: tuple[Finding, ...] = ()
    """The changes that the search for culprits did not reach."""
    untried: Mapping[Doubt, str] = MappingProxyType({})
    """The doubts that the plan passes over and that the comparison says nothing of, and why."""
    base: Path = Path()
    """The folder that reports name files from."""

    @property
    def passed(self) -> bool:
        """Whether the new tree is safe to write without asking."""
        return self.outcome in (Outcome.IDENTICAL, Outcome.REPAIRED)

    def name(self, path: Path) -> str:
        is_reachable = path.anchor == self.base.anchor
        return Path(os.path.relpath(path, self.base) if is_reachable else path).as_posix()

    def as_json(self, name: Callable[[Path], str] | None = None) -> dict[str, Any]:
        """`name` spells the path of a file, by default from `base`."""
        name = name or self.name

        def cause(fix: Finding) -> dict[str, Any]:
            return {"rule": fix.rule, "path": name(fix.path), "line": fix.line}

        def difference(item: Difference) -> dict[str, Any]:
            lists = {"targets": item.targets, "causes": map(cause, item.causes)}
            lists["policies"] = item.policies
            return {**item._asdict(), **{k: list(v) for k, v in lists.items()}, "text": item.text}

        return {
            "outcome": self.outcome.value,
            "cause": self.cause,
            "differences": list(map(difference, self.differences)),
            "notes": list(self.notes),
            "configurations": list(self.configurations),
            "coverage": {
                "changed": self.coverage.changed,
                "ran": self.coverage.ran,
                "not_run": [
                    {**item._asdict(), "path": name(item.path)} for item in self.coverage.not_run
                ],
            },
            "accepted": list(map(difference, self.accepted)),
            "expected": list(self.expected),
            "policies": dict(self.titles),
            "causes": list(map(cause, self.culprits)),
        }


class CannotTellError(Exception):
    """Ends a verification with the outcome `unknown`. The text is the cause."""
