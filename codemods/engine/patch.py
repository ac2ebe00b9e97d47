"""Changes as a patch that `git apply` and `patch -p1` take."""

import os
from collections.abc import Iterable, Iterator, Sequence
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
    """difflib's grouping into hunks, over the matches of `_matching_lines`."""

    def __init__(self, old: Sequence[object], new: Sequence[object]) -> None:
        super().__init__(None, (), ())
        self._old, self._new = old, new

    def get_matching_blocks(self) -> list[tuple[int, int, int]]:  # type: ignore[override]
        blocks = []
        start_i = start_j = size = 0
        for i, j in _matching_lines(self._old, self._new):
            if (i, j) != (start_i + size, start_j + size):
                blocks.append((start_i, start_j, size))
                start_i, start_j, size = i, j, 0
            size += 1
        return [*blocks, (start_i, start_j, size), (len(self._old), len(self._new), 0)]


def _matching_lines(
    old: Sequence[object], new: Sequence[object], *, repeats: bool = False
) -> Iterator[tuple[int, int]]:
    """Pairs of indices, in order. difflib is quadratic on long files, so anchors divide them."""
    i = j = 0
    for next_i, next_j in [*_anchors(old, new, repeats=repeats), (len(old), len(new))]:
        left, right = old[i:next_i], new[j:next_j]
        if left and right:
            is_long = len(left) > _SMALL and len(left) != len(right)
            if is_long and not repeats:
                inner = _matching_lines(left, right, repeats=True)
            else:
                inner = _match_stretch(left, right)
            for a, b in inner:
                yield i + a, j + b
        if next_i < len(old):
            yield next_i, next_j
        i, j = next_i + 1, next_j + 1


def _match_stretch(left: Sequence[object], right: Sequence[object]) -> Iterator[tuple[int, int]]:
    if left == right or (len(left) == len(right) and (len(left) == 1 or len(left) > _SMALL)):
        yield from ((at, at) for at in range(len(left)) if left[at] == right[at])
        return
    matcher = SequenceMatcher(None, left, right, autojunk=len(right) > _SMALL)
    for a, b, size in matcher.get_matching_blocks():
        yield from zip(range(a, a + size), range(b, b + size), strict=True)


def _anchors(
    old: Sequence[object], new: Sequence[object], *, repeats: bool
) -> list[tuple[int, int]]:
    """Lines that occur once on each side; or with `repeats`, equally often."""
    in_old, in_new = _indices(old), _indices(new)
    pairs: list[tuple[int, int]] = []
    for line, indices in in_old.items():
        if len(indices) == len(in_new.get(line, ())) and (repeats or len(indices) == 1):
            pairs += zip(indices, in_new[line], strict=True)
    anchors: list[tuple[int, int]] = []
    for i, j in sorted(pairs):
        if not anchors or j > anchors[-1][1]:
            anchors.append((i, j))
    return anchors


def _indices(lines: Sequence[object]) -> dict[object, list[int]]:
    indices: dict[object, list[int]] = {}
    for index, line in enumerate(lines):
        indices.setdefault(line, []).append(index)
    return indices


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
