"""A record of a write in progress, from which the next run undoes it.

Before any file is replaced, its new content and a copy of its old content lie beside it. So
undoing takes only renames, which work on a full disk. Removing the journal ends the write.
A run keeps its journal only while it is the sole writer, so one that outlasts the lock is dead.
"""

import os
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from codemods.engine.locking import sole_writer
from codemods.errors import UsageError
from codemods.project.discovery import JOURNAL_NAME
from codemods.project.project import Project

_FINISHED = b"\nfinished"


class Entry(NamedTuple):
    """One file of a write. A digest of None means that the file does not exist."""

    path: Path
    before: str | None
    after: str | None

    @property
    def staged(self) -> Path:
        return self._beside("new")

    @property
    def backup(self) -> Path:
        return self._beside("old")

    def _beside(self, suffix: str) -> Path:
        # A digest for a name, as the file's own name may be as long as a name can be.
        return self.path.with_name(f".cmake-codemod-{digest(os.fsencode(self.path.name))}.{suffix}")


def digest(data: bytes | None) -> str | None:
    from hashlib import sha256

    return None if data is None else sha256(data).hexdigest()[:24]


def content(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return None


def write_durably(path: Path, data: bytes, mode: str = "xb") -> None:
    with open(path, mode) as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def patiently(move: Callable[..., object], *paths: Path) -> None:
    """Windows moves no file while a virus scanner, an editor or another run is reading it."""
    for _ in range(40 if sys.platform == "win32" else 0):
        with suppress(PermissionError):
            move(*paths)
            return
        time.sleep(0.05)
    move(*paths)


class Journal(NamedTuple):
    path: Path
    entries: Sequence[Entry]
    new_folders: Sequence[Path]
    finished: bool = False

    def begin(self) -> None:
        import json

        def relative(path: Path) -> str:
            return path.relative_to(self.path.parent).as_posix()

        record = {
            "version": 1,
            "files": [[relative(entry.path), entry.before, entry.after] for entry in self.entries],
            "folders": [relative(folder) for folder in self.new_folders],
        }
        write_durably(self.path, json.dumps(record).encode())

    def finish(self) -> None:
        """From here on the write stands, and only the copies remain to be removed."""
        write_durably(self.path, _FINISHED, "ab")

    def undo(self) -> list[Path]:
        """Restore each file that the run replaced, and return those that someone else changed."""
        edited = []
        for entry in self.entries:
            now = digest(content(entry.path))
            # While the new content still lies beside the file, someone else wrote the same.
            is_own = now == entry.after and not entry.staged.exists()
            if is_own and entry.before is None:
                patiently(entry.path.unlink)
            elif is_own and digest(content(entry.backup)) == entry.before:
                patiently(os.replace, entry.backup, entry.path)
            elif now != entry.before:
                edited.append(entry.path)
        self.clean_up()
        return edited

    def clean_up(self) -> None:
        for entry in self.entries:
            entry.backup.unlink(missing_ok=True)
            entry.staged.unlink(missing_ok=True)
        for folder in sorted(self.new_folders, reverse=True):
            with suppress(OSError):
                folder.rmdir()
        self.path.unlink(missing_ok=True)

    @classmethod
    def read(cls, path: Path) -> "Journal":
        import json

        data = path.read_bytes()
        try:
            record = json.loads(data.partition(b"\n")[0])
        except ValueError:
            # Cut short while it was written, before any file was touched.
            return cls(path, [], [])
        folder = path.parent
        try:
            entries = [Entry(folder / name, old, new) for name, old, new in record["files"]]
            folders = [folder / name for name in record["folders"]]
            places = [*folders, *(entry.path for entry in entries)]
            trusted = all(Path(os.path.realpath(p)).is_relative_to(folder) for p in places)
        except (KeyError, TypeError, ValueError):
            trusted = False
        if not trusted:
            raise UsageError(f"{path}: this is no journal that cmake-codemod wrote; remove it")
        return cls(path, entries, folders, data.endswith(_FINISHED))


class InterruptedRunError(UsageError):
    """The files may be half rewritten. `recover` puts them right."""

    def __init__(self, journals: Sequence[Path]) -> None:
        super().__init__(
            f"{journals[0]}: a run was interrupted while it wrote; `cmake-codemod apply` undoes it"
        )
        self.journals = journals


def journals_over(paths: Iterable[Path]) -> set[Path]:
    """The journals that may name one of these files or folders."""
    folders = {folder for path in paths for folder in (path, *path.parents)}
    return {f / JOURNAL_NAME for f in folders if os.path.isfile(f / JOURNAL_NAME)}


def read_between_writes(read: Callable[[], Project]) -> Project:
    """The project, read again if a live run was writing it. Refuses what a dead run left."""
    while True:
        project = read()
        journals = journals_over(project.paths).union(*(tree.journals for tree in project.trees))
        if not journals:
            return project
        with sole_writer(*(journal.parent for journal in journals)):
            if abandoned := sorted(filter(os.path.isfile, journals)):
                raise InterruptedRunError(abandoned)
