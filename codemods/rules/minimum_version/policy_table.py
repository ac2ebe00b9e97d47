"""Reads the table of policies."""

import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple


class Row(NamedTuple):
    """One way in which code can feel a policy, or why none can."""

    policy: str
    change: str
    advice: str = ""
    harmless: str = ""
    """Why no code can feel the policy. Such a row has nothing more."""

    # What can feel it. A `*` in a word stands for any part of it.
    commands: Sequence[str] = ()
    """Each is a name in lower case, and may have the command's first word after it."""
    words: Sequence[str] = ()
    """The command must hold one of them."""
    modules: Sequence[str] = ()
    """In place of commands and words: what loads one of these modules of CMake's."""
    matching: str = ""
    """A search in the arguments, which are written as `matching.lines_of` says."""
    spelled: bool = False
    """Only what is written in the command counts, and not what its variables hold."""
    only_with: Sequence[str] = ()
    """Words that the project must all hold. `a|b` is either."""
    unless_with: Sequence[str] = ()
    """Words of which the project must hold none."""
    unless_set: str = ""
    """A variable that settles the matter, if it is sure to be set before the command."""
    decided_at: str = ""
    """With "project", CMake looks the policy up where it finds the compilers."""

    # What follows for such a command.
    verdict: str = "doubt"
    """The name of a `Verdict`, in lower case."""
    rule: str = ""
    """The rule whose change does away with the command."""
    check: str = ""
    """A function in `checks`, which finds the commands, judges each, and makes the edits."""
    visible: bool = False
    """Whether a comparison of first configures shows all that changes, once the lines ran."""
    warns: bool = False
    """Whether CMake warns of the command for as long as the policy is not set."""
    keeps: str = ""
    """What the edits keep, or what OLD does."""
    suits_new: bool = False
    """Whether the edits change no working build in which the policy is NEW already."""

    # For the manual.
    felt_by: str = ""
    edit: str = ""

    @property
    def message(self) -> str:
        return f"{self.change}; {self.advice}" if self.advice else self.change


@cache
def all_rows() -> list[Row]:
    table = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    rows = []
    for policy, entries in table.items():
        rows += [Row(policy, **entry) for entry in entries]
    return rows
