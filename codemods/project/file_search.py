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

        With `named`, only those of the first kind are read whose own name fits that pattern.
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
                path = Path(spelled)
                text = self._project.other_texts.setdefault(path, decode(data))
                for name in found:
                    texts[name][path] = text
        for path, text in more.items():
            for name in wanted.in_data(encode(text)):
                texts[name][path] = text
        return texts


class _Names:
    """Finds which of many names a text holds, in one quick pass."""

    def __init__(self, names: Collection[str]) -> None:
        # `re` skips quickly to a literal, and most names have an underscore in their last word.
        heads, tails = set(), defaultdict(set)
        self._by_last_word: dict[bytes, list[bytes]] = defaultdict(list)
        self._others = []
        for name in map(os.fsencode, names):
            if found := re.search(rb"\w*(\w)_(\w)([^\W_]*)\Z", name):
                heads.add(found[1])
                tails[found[2]].add(found[3])
                self._by_last_word[found[0]].append(name)
            else:
                self._others.append(name)
        endings = (b"%s(?:%s)" % (first, b"|".join(sorted(rest))) for first, rest in tails.items())
        ending = rb"_(?<=[%s]_)(?:%s)(?!\w)" % (b"".join(sorted(heads)), b"|".join(endings))
        self._ending = re.compile(ending) if heads else None
        self._longest = max(map(len, self._by_last_word), default=0)

    def in_data(self, data: bytes) -> set[str]:
        found = [name for name in self._others if name in data]
        for match in self._ending.finditer(data) if self._ending else ():
            end = match.end()
            before = data[max(end - self._longest - 2, 0) : end]
            word = before[len(before.rstrip(_WORD_BYTES)) :]
            # The first letter may belong to `-D` or to an escape.
            for last in (word, word[1:]) if word[0] in b"Dnt" else (word,):
                if last in self._by_last_word:
                    found += [n for n in self._by_last_word[last] if data.endswith(n, 0, end)]
        return set(map(os.fsdecode, found))


def files_matching(
    project: Project, suffixes: tuple[str, ...], patterns: Collection[str]
) -> dict[Path, str]:
    """The files below the given paths in which one of the regular expressions is found.

    Each should start with plain text, to which `re` skips quickly.
    """
    searches = [re.compile(encode(pattern)).search for pattern in patterns]
    texts = {}
    for path in sorted(path for tree in project.trees for path in tree.other_files):
        if path.endswith(suffixes):
            data = _read_data(path)
            if any(search(data) for search in searches):
                texts[Path(path)] = decode(data)
    return texts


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
