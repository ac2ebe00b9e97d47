"""Changes as a patch that `git apply` and `patch -p1` take."""

import os
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from io import BytesIO, StringIO
from pathlib import Path
from typing import AnyStr

from codemods.engine.plan import FileChange
from codemods.errors import UsageError
from codemods.project.project import relative

Opcode = tuple[str, int, int, int, int]
_SMALL = 400


def split_lines(data: AnyStr) -> list[AnyStr]:
    """Lines with their ends. Only a line feed ends one, as for git."""
    if isinstance(data, str):
        return StringIO(data, newline="\n").readlines()
    return BytesIO(data).readlines()


class _Matcher(SequenceMatcher[object]):
    """difflib is quadratic on long files, so lines that occur once on each side divide the work."""

    def __init__(self, old: Sequence[object], new: Sequence[object]) -> None:
        super().__init__(None, (), ())
        self._old, self._new = old, new

    def get_matching_blocks(self) -> list[tuple[int, int, int]]:  # type: ignore[override]
        old, new = self._old, self._new
        blocks: list[tuple[int, int, int]] = []

        def add(i: int, j: int, size: int) -> None:
            if blocks and (blocks[-1][0] + blocks[-1][2], blocks[-1][1] + blocks[-1][2]) == (i, j):
                first_i, first_j, earlier = blocks.pop()
                i, j, size = first_i, first_j, size + earlier
            blocks.append((i, j, size))

        i = j = 0
        for next_i, next_j in [*_anchors(old, new), (len(old), len(new))]:
            left, right = old[i:next_i], new[j:next_j]
            if left and right:
                for a, b, size in _match_stretch(left, right):
                    add(i + a, j + b, size)
            if next_i < len(old):
                add(next_i, next_j, 1)
            i, j = next_i + 1, next_j + 1
        return [*blocks, (len(old), len(new), 0)]


def _match_stretch(left: Sequence[object], right: Sequence[object]) -> list[tuple[int, int, int]]:
    if left == right:
        return [(0, 0, len(left))]
    if len(left) == len(right) and (len(left) == 1 or len(left) > _SMALL):
        return [(at, at, 1) for at in range(len(left)) if left[at] == right[at]]
    matcher = SequenceMatcher(None, left, right, autojunk=len(right) > _SMALL)
    return list(matcher.get_matching_blocks()[:-1])


def _anchors(old: Sequence[object], new: Sequence[object]) -> list[tuple[int, int]]:
    def unique(lines: Sequence[object]) -> dict[object, int]:
        seen: dict[object, int] = {}
        for index, line in enumerate(lines):
            seen[line] = -1 if line in seen else index
        return seen

    in_new = unique(new)
    anchors = [(-1, -1)]
    for line, i in unique(old).items():
        if i >= 0 and (j := in_new.get(line, -1)) > anchors[-1][1]:
            anchors.append((i, j))
    return anchors[1:]


def hunks(old: Sequence[object], new: Sequence[object], context: int = 3) -> list[list[Opcode]]:
    """difflib's grouped opcodes for two lists of lines."""
    return [list(group) for group in _Matcher(old, new).get_grouped_opcodes(context)]


def make_patch(changes: Iterable[FileChange], base: Path) -> bytes:
    """A unified diff with paths relative to `base`.

    It has no `diff --git` lines: with them, git would read the paths from the repository's top.
    """
    parts = []
    for path, before, after in changes:
        if path.anchor != base.anchor:
            raise UsageError(f"{path}: a patch cannot reach another drive; run on one at a time")
        name = os.fsencode(relative(path, base))
        parts.append(b"--- %s\n" % (b"/dev/null" if before is None else _quoted(b"a/" + name)))
        parts.append(b"+++ %s\n" % (b"/dev/null" if after is None else _quoted(b"b/" + name)))
        old, new = split_lines(before or b""), split_lines(after or b"")
        for hunk in hunks(old, new):
            old_range, new_range = _range(hunk[0][1], hunk[-1][2]), _range(hunk[0][3], hunk[-1][4])
            parts.append(b"@@ -%s +%s @@\n" % (old_range, new_range))
            for tag, i1, i2, j1, j2 in hunk:
                parts += [_line(b" " if tag == "equal" else b"-", line) for line in old[i1:i2]]
                if tag != "equal":
                    parts += [_line(b"+", line) for line in new[j1:j2]]
    return b"".join(parts)


def _line(sign: bytes, line: bytes) -> bytes:
    return sign + line + (b"" if line.endswith(b"\n") else b"\n\\ No newline at end of file\n")


def _range(start: int, end: int) -> bytes:
    return b"%d,%d" % (start + (end > start), end - start)


def _quoted(name: bytes) -> bytes:
    def is_plain(byte: int) -> bool:
        return 32 <= byte < 127 and byte not in b'"\\'

    if all(map(is_plain, name)):
        return name + b"\t" * (b" " in name)
    return b'"%s"' % b"".join(bytes([b]) if is_plain(b) else b"\\%03o" % b for b in name)
