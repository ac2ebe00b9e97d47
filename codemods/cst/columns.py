"""Keeps what stands in a column there, when the text before it changes its length."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from codemods.cst.arguments import hanging_arguments
from codemods.cst.nodes import Command, leaves
from codemods.cst.splicing import Splice

_ONLY_COMMENTS_BETWEEN = re.compile(r"[^\n]*\n([ \t]*#[^\n]*\n)*[^\n]*")
# No other name fits between a name and its gap, so two renames never edit the same gap.
_GAP_IN_TEXT = re.compile(r"""(?::[A-Z]+)?(?:=(?:ON|OFF|[01]))?[`*'":]*( +)(?=\S)""")


class _Cell(NamedTuple):
    """An argument or a comment behind `gap` spaces. `line` is where its line starts."""

    line: int
    offset: int
    gap: int

    @property
    def starts_line(self) -> bool:
        return self.line + self.gap == self.offset


class _Shift(NamedTuple):
    """The rest of a line moves from `offset` on, because of some splices."""

    offset: int
    distance: int
    causes: frozenset[Splice]


class Realignment(NamedTuple):
    """The changes of spacing in one column, and the splices that call for them."""

    causes: frozenset[Splice]
    changes: list[Splice]


class Columns:
    """The columns of some commands that follow one another, as the splices disturb them."""

    def __init__(self, text: str, commands: Sequence[Command], splices: Iterable[Splice]) -> None:
        self._text, self._commands = text, commands
        self._shifts: dict[int, list[_Shift]] = defaultdict(list)
        self._taken: set[int] = set()
        """Offsets whose spacing is changed already."""
        for splice in splices:
            self._taken.update(range(splice.start, splice.end))
            if "\n" not in splice.text + text[splice.start : splice.end]:
                distance = len(splice.text) - (splice.end - splice.start)
                shift = _Shift(splice.start, distance, frozenset({splice}))
                self._shifts[self._line_of(splice.start)].append(shift)

    def realignments(self) -> Iterator[Realignment]:
        for command in self._commands:
            yield from self._below_first_argument(command)
        for column in self._columns():
            yield from self._realigned(column)

    def _line_of(self, offset: int) -> int:
        return self._text.rfind("\n", 0, offset) + 1

    def _moved(self, line: int, offset: int) -> _Shift:
        distance, causes = 0, frozenset[Splice]()
        for shift in self._shifts.get(line, ()):
            if shift.offset < offset:
                distance += shift.distance
                causes |= shift.causes
        return _Shift(offset, distance, causes)

    def _respaced(self, cell: _Cell, distance: int, causes: frozenset[Splice]) -> Splice:
        self._shifts[cell.line].append(_Shift(cell.offset, distance, causes))
        self._taken.add(cell.offset - 1)
        return Splice(cell.offset - cell.gap, cell.offset, " " * (cell.gap + distance))

    def _cell_at(self, offset: int) -> _Cell | None:
        if self._text[offset - 1] != " " or offset - 1 in self._taken:
            return None
        line = self._line_of(offset)
        before = self._text[line:offset]
        return _Cell(line, offset, len(before) - len(before.rstrip(" ")))

    def _below_first_argument(self, command: Command) -> Iterator[Realignment]:
        """These lines follow a change of the command's name."""
        line = self._line_of(command.offset)
        _, distance, causes = self._moved(line, command.offset + len(command.name))
        if distance:
            cells = (self._cell_at(argument.offset) for argument in hanging_arguments(command))
            changes = [self._respaced(cell, distance, causes) for cell in cells if cell]
            yield Realignment(causes, changes)

    def _realigned(self, column: Sequence[_Cell]) -> Iterator[Realignment]:
        moved = {cell: self._moved(cell.line, cell.offset) for cell in column}
        if len({shift.distance for shift in moved.values()}) == 1:
            return
        # The column moves as far as its tightest cell needs, and left only for a line below.
        inner = [cell for cell in column if not cell.starts_line]
        narrowest = min(2, *(cell.gap for cell in inner))
        target = max(moved[cell].distance - cell.gap + narrowest for cell in inner)
        if len(inner) == len(column):
            target = max(target, 0)
        causes = frozenset[Splice]().union(*(shift.causes for shift in moved.values()))
        changes = []
        for cell, shift in moved.items():
            if shift.distance != target:
                changes.append(self._respaced(cell, target - shift.distance, causes))
        yield Realignment(causes, changes)

    def _columns(self) -> Iterator[Sequence[_Cell]]:
        """From left to right. Cells are a column only if spaces were spent to line them up."""
        by_position: dict[int, list[_Cell]] = defaultdict(list)
        for cell in self._cells():
            by_position[cell.offset - cell.line].append(cell)
        for _, cells in sorted(by_position.items()):
            runs = [[cells[0]]]
            for above, cell in pairwise(cells):
                is_next = _ONLY_COMMENTS_BETWEEN.fullmatch(self._text, above.offset, cell.offset)
                is_below_indents = runs[-1][0].starts_line and above.starts_line
                if is_next and (cell.starts_line or not is_below_indents):
                    runs[-1].append(cell)
                else:
                    runs.append([cell])
            for run in runs:
                if run[1:] and any(cell.gap > 1 for cell in run) and not run[0].starts_line:
                    yield run

    def _cells(self) -> Iterator[_Cell]:
        for command in self._commands:
            offsets = [argument.offset for argument in leaves(command.arguments)][1:]
            if "#" in command.trailing:
                offsets.append(command.end + command.trailing.index("#"))
            for cell in map(self._cell_at, offsets):
                if cell and "\t" not in self._text[cell.line : cell.offset]:
                    yield cell


def realigned_in_text(text: str, end: int, growth: int) -> Splice | None:
    """For a name that ends at `end` in a table of plain text, where the column cannot move.

    Without enough room, the gap shrinks as far as it can.
    """
    gap = _GAP_IN_TEXT.match(text, end)
    if not gap or not growth:
        return None
    has_border = text[gap.end()] in "|\\"
    least = 1 if has_border else 2
    if len(gap[1]) < least or not _is_column_in_text(text, gap.end()):
        return None
    spaces = " " * max(len(gap[1]) - growth, least)
    return Splice(*gap.span(1), spaces) if spaces != gap[1] else None


def _is_column_in_text(text: str, at: int) -> bool:
    """Whether a field starts at the same place in a line close by."""
    start = text.rfind("\n", 0, at) + 1
    above = text[max(start - 1000, 0) : start].split("\n")[-3:-1]
    below = text[at : at + 1000].split("\n")[1:3]
    field = re.compile(r"[ +=-][|+]| \S")
    return any(field.match(line, at - start - 1) for line in above + below)
