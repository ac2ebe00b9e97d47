"""Keeps arguments and comments that stand in a column there, when names before them change."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from codemods.project.edits import Edit
from codemods.project.listfile import Listfile
from codemods.project.project import Project
from codemods.rules.rename_options.uses import is_editable

_ONLY_COMMENTS_BETWEEN = re.compile(r"[^\n]*\n([ \t]*#[^\n]*\n)*[^\n]*")


class _Cell(NamedTuple):
    """What starts after some spaces."""

    line: int
    """Where the line starts."""
    offset: int
    gap: int


def column_edits(project: Project, edits: Mapping[str, Iterable[Edit]]) -> dict[str, list[Edit]]:
    """For each old name, the changes of spacing in the columns that its `edits` disturb."""
    by_file: dict[Path, dict[Edit, str]] = defaultdict(dict)
    for old, found in edits.items():
        for edit in found:
            if edit.end - edit.start == len(old) and "\n" not in edit.text:
                by_file[edit.path][edit] = old
    spacing: dict[str, list[Edit]] = defaultdict(list)
    for file in project.files:
        if file.path in by_file and not file.error:
            for olds, changes in _realigned(file, by_file[file.path]):
                for old in olds:
                    spacing[old] += changes
    return spacing


def _realigned(file: Listfile, edits: Mapping[Edit, str]) -> Iterator[tuple[set[str], list[Edit]]]:
    shifts: dict[int, list[tuple[int, int, set[str]]]] = defaultdict(list)
    for edit, old in edits.items():
        line = file.text.rfind("\n", 0, edit.start) + 1
        shifts[line].append((edit.start, len(edit.text) - len(old), {old}))
    for column in _columns(file):
        before = [[s for s in shifts.get(cell.line, ()) if s[0] < cell.offset] for cell in column]
        moved = [sum(shift for _, shift, _ in found) for found in before]
        if len(set(moved)) == 1:
            continue
        inner = [(cell, by) for cell, by in zip(column, moved, strict=True) if not _starts(cell)]
        narrowest = min(2, *(cell.gap for cell, _ in inner))
        needed = max(by - cell.gap + narrowest for cell, by in inner)
        target = needed if len(inner) < len(column) else max(needed, 0)
        olds = {old for found in before for _, _, names in found for old in names}
        changes = []
        for cell, by in zip(column, moved, strict=True):
            if by != target:
                start = cell.offset - cell.gap
                changes.append(Edit(file.path, start, cell.offset, " " * (cell.gap + target - by)))
                shifts[cell.line].append((cell.offset, target - by, olds))
        yield olds, changes


def _starts(cell: _Cell) -> bool:
    return cell.line + cell.gap == cell.offset


def _columns(file: Listfile) -> Iterator[Sequence[_Cell]]:
    """From left to right. Cells are a column only if spaces were spent to line them up."""
    by_position: dict[int, list[_Cell]] = defaultdict(list)
    for cell in _cells(file):
        by_position[cell.offset - cell.line].append(cell)
    for _, cells in sorted(by_position.items()):
        runs = [[cells[0]]]
        for above, cell in pairwise(cells):
            is_next = _ONLY_COMMENTS_BETWEEN.fullmatch(file.text, above.offset, cell.offset)
            if is_next and not (_starts(above) and not _starts(cell) and _starts(runs[-1][0])):
                runs[-1].append(cell)
            else:
                runs.append([cell])
        for run in runs:
            if run[1:] and any(cell.gap > 1 for cell in run) and not _starts(run[0]):
                yield run


def _cells(file: Listfile) -> Iterator[_Cell]:
    text = file.text
    for site in file.sites:
        starts = [argument.offset for argument in site.arguments[1:]]
        if "#" in site.command.trailing:
            starts.append(site.command.end + site.command.trailing.index("#"))
        for at in starts if is_editable(site) else ():
            line = text.rfind("\n", 0, at) + 1
            before = text[line:at]
            if before.endswith(" ") and "\t" not in before:
                yield _Cell(line, at, len(before) - len(before.rstrip(" ")))
