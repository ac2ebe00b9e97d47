"""Saves copying files that CMake is unlikely to read, such as a large test suite's.

Each is a hard link to one small file, which is several times faster to make and to remove. That
file's access time shows whether anything read one; then it is all done again with real copies.
"""

import os
from pathlib import Path

WORTHWHILE_FROM = 5000
_LINKS_PER_FILE = 1000  # NTFS allows 1,023.
_READ_AT, _WRITTEN_AT = 10**18, 11 * 10**17


class StandIns:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._originals: list[Path] = []
        self._links = 0
        self.inodes: set[int] = set()

    def work_here(self) -> bool:
        """Whether this file system has hard links and records reads."""
        probe, link = self._original("probe"), self._folder / "link"
        try:
            os.link(probe, link)
            was_untouched = _untouched(probe)
            link.read_bytes()
            link.unlink()
        except OSError:
            return False
        return was_untouched and not _untouched(probe)

    def place(self, path: str) -> None:
        if self._links % _LINKS_PER_FILE == 0:
            self._originals.append(self._original(str(self._links)))
            self.inodes.add(self._originals[-1].stat().st_ino)
        self._links += 1
        os.link(self._originals[-1], path)

    def were_used(self) -> bool:
        return not all(map(_untouched, self._originals))

    def _original(self, name: str) -> Path:
        self._folder.mkdir(parents=True, exist_ok=True)
        path = self._folder / name
        path.write_bytes(b"\n")
        path.chmod(0o755)  # Running it must count as a use too.
        os.utime(path, ns=(_READ_AT, _WRITTEN_AT))
        return path


def _untouched(path: Path) -> bool:
    status = path.stat()
    return (status.st_atime_ns, status.st_mtime_ns) == (_READ_AT, _WRITTEN_AT)
