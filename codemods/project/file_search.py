"""Finds names in all the files of a project that are no listfiles."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from pathlib import Path

from codemods.cst.nodes import decode, encode
from codemods.cst.parser import MAX_BYTES
from codemods.project.project import Project

_BINARY = tuple(
    ".png .jpg .jpeg .gif .bmp .ico .tif .tiff .webp .pdf .zip .gz .xz .bz2 .jar .o .a .so .dll "
    ".exe .bin .avi .mp4 .ttf .woff .h5".split()
)
_WORD_BYTES = bytes(byte for byte in range(128) if chr(byte).isalnum()) + b"_"
_SNIFF = 65536


class FileSearch:
    """One pass over the files serves any number of names, so `expect` them together."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._expected: set[str] = set()
        self._found: dict[re.Pattern[str] | None, dict[str, dict[Path, str]]] = {}

    def expect(self, names: Collection[str]) -> None:
        self._expected.update(names)

    def texts(
        self, name: str, more: Mapping[Path, str], named: re.Pattern[str] | None = None
    ) -> Mapping[Path, str]:
        """The files below the given paths, and among `more`, that hold the name.

        With `named`, only the files whose own name fits that pattern are read.
        """
        found = self._found.setdefault(named, {})
        if name not in found:
            found |= self._search({name, *self._expected} - found.keys(), more, named)
        return found[name]

    def _search(
        self, names: Collection[str], more: Mapping[Path, str], named: re.Pattern[str] | None
    ) -> dict[str, dict[Path, str]]:
        texts: dict[str, dict[Path, str]] = {name: {} for name in names}
        wanted = _Names(names)
        for spelled in sorted(path for tree in self._project.trees for path in tree.other_files):
            if spelled.lower().endswith(_BINARY):
                continue
            if named and not named.fullmatch(os.path.basename(spelled)):
                continue
            data = _read_data(spelled)
            if found := wanted.in_data(data):
                path, text = Path(spelled), decode(data)
                self._project.other_texts[path] = text
                for name in found:
                    texts[name][path] = text
        for path, text in more.items():
            if not named or named.fullmatch(path.name):
                for name in wanted.in_data(encode(text)):
                    texts[name][path] = text
        return texts


class _Names:
    """Finds which of many names a text holds, in one quick pass."""

    def __init__(self, names: Collection[str]) -> None:
        self._names = {os.fsencode(name) for name in names}
        # `re` skips quickly to a literal, and most names have an underscore.
        heads, tails = set(), defaultdict(set)
        self._others = []
        for name in self._names:
            if found := re.fullmatch(rb"\w*(\w)_(\w)([^\W_]*)", name):
                heads.add(found[1])
                tails[found[2]].add(found[3])
            else:
                self._others.append(name)
        endings = (b"%s(?:%s)" % (first, b"|".join(sorted(rest))) for first, rest in tails.items())
        ending = rb"_(?<=[%s]_)(?:%s)(?!\w)" % (b"".join(sorted(heads)), b"|".join(endings))
        self._ending = re.compile(ending) if heads else None
        self._longest = max(map(len, self._names), default=0)

    def in_data(self, data: bytes) -> set[str]:
        found = {name for name in self._others if name in data}
        for match in self._ending.finditer(data) if self._ending else ():
            before = data[max(match.end() - self._longest - 2, 0) : match.end()]
            word = before[len(before.rstrip(_WORD_BYTES)) :]
            # The first letter may belong to `-D` or to an escape.
            found.update(
                self._names.intersection((word, word[1:]) if word[0] in b"Dnt" else (word,))
            )
        return set(map(os.fsdecode, found))


def read_text(path: str) -> str:
    return decode(_read_data(path))


def _open_unless_link(path: str, flags: int) -> int:
    # A link leads out of the tree, or to a file that is searched under its own name.
    if not hasattr(os, "O_NOFOLLOW") and os.path.islink(path):
        raise OSError
    return os.open(path, flags | getattr(os, "O_NOFOLLOW", 0))


def _read_data(path: str) -> bytes:
    """Empty for a link, and for a file that is binary, very large or unreadable."""
    try:
        with open(path, "rb", buffering=0, opener=_open_unless_link) as file:
            start = file.read(_SNIFF)
            if b"\0" in start[:4096]:
                return b""
            if len(start) < _SNIFF:
                return start
            return b"" if os.fstat(file.fileno()).st_size > MAX_BYTES else start + file.read()
    except OSError:
        return b""
