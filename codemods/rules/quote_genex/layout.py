"""Spells a joined expression: on one line, or with its condition repeated for each line."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby

from codemods.cst import Comment, trivia_nodes
from codemods.cst.arguments import stacked
from codemods.language import genex
from codemods.language.genex import Break, Expression, Part, Text
from codemods.rules.quote_genex.occurrences import KEPT_SEMICOLON, Occurrence

_COMFORTABLE_WIDTH = 100
_TOO_WIDE = 300
_LONGEST_ADVICE = 120


def quoted(parts: Sequence[Part]) -> str:
    return '"' + genex.spell(parts).replace(KEPT_SEMICOLON, ";") + '"'


def advice(parts: Sequence[Part], in_words: str) -> str:
    """What a message tells a person to write."""
    text = quoted(parts)
    return text if len(text) <= _LONGEST_ADVICE else in_words


def lay_out(occurrence: Occurrence, parts: Sequence[Part], *, may_repeat: bool) -> str | None:
    """What takes the place of the occurrence's arguments; None if no layout is readable."""
    one_line = quoted(parts)
    gaps = [piece.leading or "" for piece in occurrence.pieces[1:]]
    if not any("\n" in gap or "#" in gap for gap in gaps):
        return one_line
    start = occurrence.site.file.position(occurrence.pieces[0].offset).column - 1
    width = start + len(one_line)
    has_comments = any("#" in gap for gap in gaps)
    if width <= _COMFORTABLE_WIDTH and not has_comments:
        return one_line
    items: list[_Item] = list(_items(parts, ())) if may_repeat else [((), tuple(parts))]
    lines = _Lines(occurrence, gaps)
    if has_comments and (not may_repeat or lines.would_displace_comment(items)):
        return None
    return lines.render(items, _TOO_WIDE - start)


_Item = tuple[tuple[Expression, ...], tuple[Part, ...]]
"""The expressions around a list item, outermost first, and the item."""


def _items(parts: Sequence[Part], around: tuple[Expression, ...]) -> Iterator[_Item]:
    for is_break, group in groupby(parts, lambda part: isinstance(part, Break)):
        item = tuple(group)
        if is_break:
            continue
        only = item[0]
        if len(item) == 1 and isinstance(only, Expression) and only.distributes:
            content = list(only.parameters[0])
            for parameter in only.parameters[1:]:
                content += [Text(parameter[0].start if parameter else only.start, ","), *parameter]
            if any(not isinstance(part, Break) for part in content):
                yield from _items(content, (*around, only))
                continue
        yield around, item


class _Lines:
    def __init__(self, occurrence: Occurrence, gaps: list[str]) -> None:
        self.file, self.first = occurrence.site.file, occurrence.pieces[0]
        self.gaps = gaps
        lengths = [len(piece) + 1 for piece in genex.spell(occurrence.parts).split(genex.GAP)]
        self.piece_ends = list(accumulate(lengths))
        self.piece_lines = [0, *accumulate(gap.count("\n") for gap in gaps)]

    def line_of(self, part: Part) -> int:
        return self.piece_lines[bisect_right(self.piece_ends, part.start)]

    def comments(self) -> Iterator[tuple[int, str, str]]:
        """Each comment's line, the space before it, and its text."""
        for line, gap in zip(self.piece_lines, self.gaps, strict=False):
            space = ""
            for node in trivia_nodes(gap, 0):
                if isinstance(node, Comment):
                    yield line, space, node.text
                space = node.text if node.text.strip(" \t") == "" else ""
                line += node.text.count("\n")

    def last_line_of(self, part: Part) -> int:
        end = part.end - 1 if isinstance(part, Expression) else part.start
        return self.piece_lines[bisect_right(self.piece_ends, end)]

    def would_displace_comment(self, items: list[_Item]) -> bool:
        """Whether a comment stands inside an item or a condition that must become one line."""
        joined: set[int] = set()
        for around, item in items:
            first, last = self.line_of(item[0]), self.last_line_of(item[-1])
            if first < last:
                joined.update(range(first, last + 1))
            for wrapper in around:
                end = self.last_line_of(wrapper.head[-1]) if wrapper.head else 0
                joined.update(range(self.line_of(wrapper), end))
        return any(line in joined for line, _, _ in self.comments())

    def render(self, items: list[_Item], too_wide: int) -> str | None:
        code: dict[int, list[str]] = {}
        for (line, around), group in groupby(items, lambda i: (self.line_of(i[1][0]), i[0])):
            text = ";".join(genex.spell(item) for _, item in group)
            for wrapper in reversed(around):
                text = f"$<{genex.spell(wrapper.head)}:{text}>"
            code.setdefault(line, []).append(quoted([Text(0, text)]))
        lines = {line: " ".join(arguments) for line, arguments in code.items()}
        if max(map(len, lines.values())) >= too_wide:
            return None
        last = max(lines)
        for line, space, comment in self.comments():
            joiner = (space or " ") if line in lines else ""
            lines[line] = lines.get(line, "") + joiner + comment
            last = -1 if line >= last else last
        for line, gap in zip(self.piece_lines, self.gaps, strict=False):
            for index, blank in enumerate(gap.split("\n")[1:-1], line + 1):
                if not blank.strip() and min(lines) < index < max(lines):
                    lines.setdefault(index, "")
        ordered = [lines[line] for line in sorted(lines)]
        if last < 0:  # What follows the expression must not become part of a comment.
            ordered.append("")
        return stacked(self.file.text, self.first.offset, ordered, self.file.style.newline)
