"""Describes the shape of nodes.

    m.matches(node, m.Command("set", m.Argument("FLAGS"), ..., m.Argument("PARENT_SCOPE")))

Matchers combine with `|`, `&` and `~`. Among arguments, `...` stands for any number of them.
"""

import re
from collections.abc import Callable, Sequence
from types import EllipsisType

from codemods.cst import nodes
from codemods.cst.visitors import walk

__all__ = [
    "Argument",
    "Block",
    "Bracket",
    "Command",
    "Comment",
    "Matcher",
    "Parenthesised",
    "Quoted",
    "Unquoted",
    "findall",
    "matches",
]

Text = str | re.Pattern[str] | None
"""The whole text, a pattern that the whole text matches, or None for any text."""


class Matcher:
    """A test of one node. Build your own from any function."""

    def __init__(self, test: Callable[[nodes.Node], object]) -> None:
        self._test = test

    def __call__(self, node: nodes.Node) -> bool:
        return bool(self._test(node))

    def __or__(self, other: "Matcher") -> "Matcher":
        return Matcher(lambda node: self(node) or other(node))

    def __and__(self, other: "Matcher") -> "Matcher":
        return Matcher(lambda node: self(node) and other(node))

    def __invert__(self) -> "Matcher":
        return Matcher(lambda node: not self(node))


_Shape = Sequence[Matcher | EllipsisType]


def matches(node: nodes.Node, matcher: Matcher) -> bool:
    return matcher(node)


def findall(root: nodes.Node, matcher: Matcher) -> list[nodes.Node]:
    """The nodes at or below `root` that match, in source order."""
    return [node for node in walk(root) if matcher(node)]


def _fits(text: str, wanted: Text) -> bool:
    if isinstance(wanted, re.Pattern):
        return wanted.fullmatch(text) is not None
    return wanted is None or text == wanted


def _fit_all(arguments: Sequence[nodes.Argument], shape: _Shape) -> bool:
    consumed = {0}
    for part in shape or [...]:
        if isinstance(part, Matcher):
            consumed = {at + 1 for at in consumed if at < len(arguments) and part(arguments[at])}
        elif consumed:
            consumed = set(range(min(consumed), len(arguments) + 1))
    return len(arguments) in consumed


def _valued(kind: type[nodes.Argument], value: Text) -> Matcher:
    return Matcher(lambda node: isinstance(node, kind) and _fits(node.value, value))


def Argument(value: Text = None) -> Matcher:
    """An argument of any kind, by its text without delimiters."""
    return _valued(nodes.Argument, value)


def Unquoted(value: Text = None) -> Matcher:
    return _valued(nodes.Unquoted, value)


def Quoted(value: Text = None) -> Matcher:
    return _valued(nodes.Quoted, value)


def Bracket(value: Text = None) -> Matcher:
    return _valued(nodes.Bracket, value)


def Parenthesised(*arguments: Matcher | EllipsisType) -> Matcher:
    return Matcher(
        lambda n: isinstance(n, nodes.Parenthesised) and _fit_all(n.arguments, arguments)
    )


def Comment(text: Text = None) -> Matcher:
    """A comment, by its text from the `#` on."""
    return Matcher(lambda node: isinstance(node, nodes.Comment) and _fits(node.text, text))


def Command(name: Text = None, *arguments: Matcher | EllipsisType) -> Matcher:
    """A command, by its name in lower case and, if any are given, by all its arguments."""
    wanted = name.lower() if isinstance(name, str) else name
    return Matcher(
        lambda node: (
            isinstance(node, nodes.Command)
            and _fits(node.name.lower(), wanted)
            and _fit_all(node.arguments, arguments)
        )
    )


def Block(name: Text = None, *arguments: Matcher | EllipsisType) -> Matcher:
    """A block, by the command that opens it."""
    head = Command(name, *arguments)
    return Matcher(lambda node: isinstance(node, nodes.Block) and head(node.head))
