"""Changes to a file's text, and how several of them are applied."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple


class Edit(NamedTuple):
    """Puts `text` in place of the characters from `start` to `end`.

    Equal edits count once, so findings can share one. Insertions at one place follow `order`.
    A file that does not exist is empty, and one that `deletes` leaves empty is removed.
    """

    path: Path
    start: int
    end: int
    text: str
    order: int = 0
    deletes: bool = False


def in_order(edits: Iterable[Edit]) -> list[Edit]:
    return sorted(dict.fromkeys(edits), key=lambda edit: (edit.start, edit.end, edit.order))


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    parts, done = [], 0
    for edit in in_order(edits):
        parts += [text[done : edit.start], edit.text]
        done = max(done, edit.end)
    return "".join([*parts, text[done:]])
