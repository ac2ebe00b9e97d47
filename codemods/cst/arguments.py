"""Adds arguments to a command and takes them out, in the layout that the command has."""

import re
from collections.abc import Collection, Sequence

from codemods.cst.nodes import Argument, Command, leaves
from codemods.cst.splicing import Splice, without_arguments

_KEYWORD = re.compile(r"[A-Z][A-Z0-9_]*")
_COMMENT_BEHIND = re.compile(r"[ \t]*#(?!\[=*\[)[^\r\n]*")
_NEXT_INDENT = re.compile(r"\n([ \t]*)\S")


def removing(text: str, command: Command, gone: Collection[Argument]) -> list[Splice]:
    """One splice for each run of arguments that go. A line that goes takes its comments along."""
    arguments = list(leaves(command.arguments))
    offsets = {argument.offset for argument in gone}
    going = {argument for argument in arguments if argument.offset in offsets}
    kept, closing = without_arguments(arguments, going, command.closing)
    splices = []
    start = command.offset + len(command.name + command.gap) + 1
    gaps = [(argument.leading or "", argument.offset, argument.end) for argument in kept]
    for new, end, next_start in (*gaps, (closing, command.end - 1, command.end)):
        old = text[start:end]
        if old != new and old.endswith(new):
            splices.append(Splice(start, end - len(new), ""))
        elif old != new:
            splices.append(Splice(start, end, new))
        start = next_start
    return splices


def adding(text: str, command: Command, after: Argument, words: str, newline: str) -> Splice:
    """The words get a line of their own if one of the command's keywords has its own."""
    indent = None
    for argument in command.arguments:
        if "\n" in (argument.leading or "") and _KEYWORD.fullmatch(argument.text):
            indent = (argument.leading or "").rpartition("\n")[2]
    # A comment behind the `)` would end up on the new line.
    would_move_comment = after.end == command.end - 1 and "#" in command.trailing
    if indent is None or indent.strip() or would_move_comment:
        return Splice(after.end, after.end, f" {words}")
    comment = _COMMENT_BEHIND.match(text, after.end)
    at = comment.end() if comment else after.end
    return Splice(at, at, newline + indent + words)


def hanging_arguments(command: Command) -> list[Argument]:
    """Those that start a line right below the first argument, if that follows the `(`."""
    arguments = list(leaves(command.arguments))
    if not arguments or "\n" in (arguments[0].leading or ""):
        return []
    indent = command.leading.rpartition("\n")[2]
    width = len(f"{command.name}{command.gap}({arguments[0].leading or ''}")
    below_first = "\n" + indent + " " * width
    return [argument for argument in arguments if (argument.leading or "").endswith(below_first)]


def stacked(text: str, offset: int, lines: Sequence[str], newline: str) -> str:
    """Lines below one another, to stand in place of the argument at `offset`."""
    indent = text[text.rfind("\n", 0, offset) + 1 : offset]
    if indent.strip():
        below = _NEXT_INDENT.search(text, offset)
        indent = below[1] if below else ""
    *others, last = lines
    # The last line is indented even if it is empty, since more code follows on it.
    indented = [line and indent + line for line in others[1:]]
    return newline.join([others[0], *indented, indent + last]) if others else last


def offset_in_value(argument: Argument, index: int) -> int:
    """Where a character of the `value` stands in the file. Some of the text is no part of it."""
    opening = re.match(r'"|\[=*\[(\r?\n)?', argument.text)
    at = index + (opening.end() if opening else 0)
    left_out = r"(\\\r?\n|\r(?=\n))|\\." if argument.text[0] == '"' else r"(\r(?=\n))"
    for found in re.compile(left_out).finditer(argument.text, at - index):
        if found[1] and found.start() <= at:
            at += len(found[1])
    return argument.offset + at
