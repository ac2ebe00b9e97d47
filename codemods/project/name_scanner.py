"""Tells which files hold which names.

A worker process runs this file by itself, so it imports only the standard library.
"""

import marshal
import os
import re
import sys
import zlib
from collections import defaultdict
from collections.abc import Collection, Iterable

_BINARY = tuple(
    ".png .jpg .jpeg .gif .bmp .ico .tif .tiff .webp .pdf .zip .gz .xz .bz2 .jar .o .a .so .dll "
    ".exe .bin .avi .mp4 .ttf .woff .h5".split()
)
_WORD_BYTES = bytes(byte for byte in range(128) if chr(byte).isalnum()) + b"_"
_SNIFF = 65536


class Names:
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


def scan(paths: Iterable[str], names: Collection[str], most_bytes: int) -> dict[str, set[str]]:
    """The names in each text file that has any."""
    wanted = Names(names)
    return {
        path: found
        for path in paths
        if not path.lower().endswith(_BINARY)
        if (found := wanted.in_data(read_data(path, most_bytes)))
    }


def _open_unless_link(path: str, flags: int) -> int:
    # A link leads out of the tree, or to a file that is searched under its own name.
    if not hasattr(os, "O_NOFOLLOW") and os.path.islink(path):
        raise OSError
    return os.open(path, flags | getattr(os, "O_NOFOLLOW", 0))


def read_data(path: str, most_bytes: int) -> bytes:
    """Empty for a link, and for a file that is binary, very large or unreadable."""
    try:
        with open(path, "rb", buffering=0, opener=_open_unless_link) as file:
            start = file.read(_SNIFF)
            if b"\0" in start[:4096]:
                return b""
            if len(start) < _SNIFF:
                return start
            return b"" if os.fstat(file.fileno()).st_size > most_bytes else start + file.read()
    except OSError:
        return b""


if __name__ == "__main__":
    request = marshal.loads(zlib.decompress(sys.stdin.buffer.read()))
    marshal.dump(scan(*request), sys.stdout.buffer)
