"""Finds names in all the files of a project that are no listfiles."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from pathlib import Path

from codemods.cst.nodes import decode
from codemods.cst.parser import MAX_BYTES

_BINARY = tuple(
    ".png .jpg .jpeg .gif .bmp .ico .tif .tiff .webp .pdf .zip .gz .xz .bz2 .jar .o .a .so .dll "
    ".exe .bin .avi .mp4 .ttf .woff .h5".split()
)
_SNIFF = 4096


class Names:
    """Finds which of many names a text holds, in time that does not grow with their number."""

    def __init__(self, names: Collection[str]) -> None:
        self._names = {os.fsencode(name): name for name in names}
        self._hints = _hints(self._names)
        self._odd = [name for name in self._names if not re.fullmatch(rb"\w+", name)]

    def in_data(self, data: bytes) -> set[str]:
        found = {name for name in self._odd if name in data}
        for hint in self._hints:
            for match in hint.finditer(data):
                start = match.start()
                while start and (data[start - 1] == 95 or data[start - 1 : start].isalnum()):
                    start -= 1
                word = data[start : match.end()]
                found.update((word, word[1:]) if word[0] in b"Dnt" else (word,))
        return {self._names[word] for word in found if word in self._names}


def _hints(names: Iterable[bytes]) -> list[re.Pattern[bytes]]:
    """Patterns that start with a literal, which `re` skips to quickly."""
    followers, plain = set(), []
    for name in names:
        if found := re.search(rb"_\w", name):
            followers.add(found[0][1:])
        else:
            plain.append(re.compile(re.escape(name) + rb"\w*"))
    underscore = [re.compile(rb"_[%s]\w*" % b"".join(sorted(followers)))] if followers else []
    return underscore + plain


def search(paths: Iterable[str], names: Collection[str]) -> dict[str, dict[Path, str]]:
    """For each name, the text files that hold it."""
    wanted = Names(names)
    texts: dict[str, dict[Path, str]] = defaultdict(dict)
    for path in paths:
        if not path.lower().endswith(_BINARY) and (data := _read_text(path)):
            if found := wanted.in_data(data):
                text = decode(data)
                for name in found:
                    texts[name][Path(path)] = text
    return texts


def _read_text(path: str) -> bytes:
    try:
        with open(path, "rb", buffering=0) as file:
            start = file.read(_SNIFF)
            if b"\0" in start or len(start) < _SNIFF:
                return b"" if b"\0" in start else start
            too_large = os.fstat(file.fileno()).st_size > MAX_BYTES
            return b"" if too_large else start + file.read()
    except OSError:
        return b""
