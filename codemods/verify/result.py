"""What a verification found."""

import enum
from typing import Any, NamedTuple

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
    """The preset or flipped option that shows it; empty for the plain configuration."""

    @property
    def text(self) -> str:
        """One line for a person. It holds the project's own text, unescaped."""
        named = first_few(self.targets, 3)
        where = f" [{self.configuration}]" if self.configuration else ""
        return f"{named}{': ' if named else ''}{self.message}{where}"


class Result(NamedTuple):
    outcome: Outcome
    differences: tuple[Difference, ...] = ()
    cause: str | None = None
    """Why a tree did not configure, or why it could not tell. It may have several lines."""
    notes: tuple[str, ...] = ()
    """What the comparison did not cover."""
    configurations: tuple[str, ...] = ()
    """The configurations that were compared."""

    @property
    def passed(self) -> bool:
        """Whether the new tree is safe to write without asking."""
        return self.outcome in (Outcome.IDENTICAL, Outcome.REPAIRED)

    def as_json(self) -> dict[str, Any]:
        return {
            "outcome": self.outcome.value,
            "cause": self.cause,
            "differences": [
                {**d._asdict(), "targets": list(d.targets), "text": d.text}
                for d in self.differences
            ],
            "notes": list(self.notes),
            "configurations": list(self.configurations),
        }


class CannotTellError(Exception):
    """Ends a verification with the outcome `unknown`. The text is the cause."""
