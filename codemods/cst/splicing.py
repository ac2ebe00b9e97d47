"""Puts replacements where nodes were, so that comments and layout stay."""

import re
from collections.abc import Container, Sequence
from typing import NamedTuple

from codemods.cst.nodes import (
    NOWHERE,
    Argument,
    Block,
    Statement,
    first_command,
    last_command,
)
from codemods.cst.style import Style, indentation

# Where a bracket comment is near, a `#` may be inside it, so such comments stay.
_COMMENTS_ABOVE = re.compile(r"(?<=\n)(?:[ \t]*#[^\n\[\]]*\n)+(?=[ \t]*\Z)")
_COMMENT_BEHIND = re.compile(r"\A[ \t]*#(?!\[=*\[)[^\r\n]*")


class Splice(NamedTuple):
    """Puts `text` in place of the characters from `start` to `end` of a file."""

    start: int
    end: int
    text: str


def _with_leading(statement: Statement, leading: str) -> Statement:
    if first_command(statement).leading == leading:
        return statement
    if isinstance(statement, Block):
        first, *others = statement.clauses
        first = first.with_changes(head=first.head.with_changes(leading=leading))
        return statement.with_changes(clauses=[first, *others])
    return statement.with_changes(leading=leading)


def with_trailing(statement: Statement, trailing: str) -> Statement:
    if last_command(statement).trailing == trailing:
        return statement
    if isinstance(statement, Block):
        return statement.with_changes(footer=statement.footer.with_changes(trailing=trailing))
    return statement.with_changes(trailing=trailing)


def splice_statements(
    pairs: Sequence[tuple[Statement, Sequence[Statement]]], style: Style
) -> tuple[tuple[Statement, ...], str]:
    """The new body for (old, replacements) pairs, and the lines that removals left at its end.

    The comments above a statement that goes away stay where they are.
    """
    body: list[Statement] = []
    orphaned = ""
    for old, replacements in pairs:
        indent = indentation(old)
        new = [style.adopt(s, indent) if s.offset == NOWHERE else s for s in replacements]
        old_trailing = last_command(old).trailing
        if all(s.offset == NOWHERE for s in new) and (old.offset != NOWHERE or not new):
            orphaned += first_command(old).leading.removesuffix(indent)
            if new:
                new[-1] = with_trailing(new[-1], old_trailing)
        if not new:
            continue
        new[0] = _with_leading(new[0], orphaned + first_command(new[0]).leading)
        orphaned = ""
        if not old_trailing.endswith("\n"):
            # The file has no final line end, and keeps having none.
            ends = [last_command(s).trailing.removesuffix(style.newline) for s in new]
            ends = [end + style.newline for end in ends[:-1]] + ends[-1:]
            new = [with_trailing(s, end) for s, end in zip(new, ends, strict=True)]
        body += new
    return tuple(body), orphaned


def splice_arguments(
    pairs: Sequence[tuple[Argument, Sequence[Argument]]], closing: str
) -> tuple[tuple[Argument, ...], str]:
    """The new arguments for (old, replacements) pairs, and the text before the `)`."""
    arguments: list[Argument] = []
    vacated: str | None = None
    for old, replacements in pairs:
        for index, new in enumerate(replacements):
            leading = new.leading
            if index == 0 and leading is None:
                leading = old.leading
            elif index > 0 and new.offset == old.offset != NOWHERE:
                leading = None
            if vacated is not None:
                leading, vacated = _gap_before(new, leading or "", vacated, arguments), None
            arguments.append(new if leading == new.leading else new.with_changes(leading=leading))
        if not replacements:
            own = old.leading or ""
            vacated = own if vacated is None else _merged(vacated, own, _is_at_start(arguments))
    if vacated is not None and "#" in vacated:
        closing = _merged(vacated, closing, first=False)
    return tuple(arguments), closing


def without_arguments(
    arguments: Sequence[Argument], gone: Container[Argument], closing: str
) -> tuple[tuple[Argument, ...], str]:
    """Like `splice_arguments`, but a line that goes whole takes its comments along."""
    gaps = [argument.leading or "" for argument in arguments] + [closing]
    first = 0
    for end in range(1, len(gaps)):
        if "\n" not in gaps[end] and end < len(arguments):
            continue
        if all(argument in gone for argument in arguments[first:end]):
            gaps[first] = _COMMENTS_ABOVE.sub("", gaps[first])
            gaps[end] = _COMMENT_BEHIND.sub("", gaps[end])
        first = end
    pairs: list[tuple[Argument, list[Argument]]] = []
    for argument, gap in zip(arguments, gaps, strict=False):
        spaced = argument.with_changes(leading=gap)
        pairs.append((spaced, [] if argument in gone else [spaced]))
    return splice_arguments(pairs, gaps[-1])


def _is_at_start(before: Sequence[Argument]) -> bool:
    return not before or before[-1].text in ("(", ";")


def _gap_before(argument: Argument, own: str, vacated: str, before: Sequence[Argument]) -> str:
    """For an argument that follows removed ones, before which `vacated` stood."""
    if argument.text in (")", ";") and "#" not in vacated:
        return own
    if _is_at_start(before):
        return _merged(vacated, own, first=True)
    # `NOT(a)` needs a space once its parentheses go.
    return _merged(vacated, own, first=False) or " "


def _merged(vacated: str, following: str, first: bool) -> str:
    """What stood before a removed argument and what stood after it, as one gap."""
    if "#" in vacated:
        if following.lstrip(" \t").startswith(("\n", "\r\n")):
            return vacated.rstrip(" \t") + following.partition("\n")[2]
        return vacated + following.lstrip(" \t")
    if "#" in following:
        return following
    return vacated if first or "\n" in vacated else following or vacated
