"""Writes a plan: all files of a change, or none."""

import os
import stat
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from codemods.engine.journal import (
    Entry,
    InterruptedRunError,
    Journal,
    content,
    digest,
    write_durably,
)
from codemods.engine.plan import FileChange, Plan
from codemods.errors import FileError, UsageError
from codemods.project.discovery import JOURNAL_NAME

_CHANGED = "the file changed after it was read, so it was not overwritten"


def write(plan: Plan) -> Plan:
    """Write the plan, and return it as it was carried out.

    A change with a file that cannot be written is left out whole. If a write fails part-way,
    everything is undone. Either way the returned plan has the errors.
    """
    errors = [FileError(change.path, why) for change in plan.changes if (why := _obstacle(change))]
    if blocked := {error.path for error in errors}:
        plan = plan.select(f for f in plan.fixes if blocked.isdisjoint(e.path for e in f.edits))
    if plan.changes and (failure := _transact(plan.changes)):
        plan = plan.select([])
        errors.append(failure)
    return plan._replace(errors=(*plan.errors, *errors))


def recover(interrupted: InterruptedRunError) -> list[str]:
    """Undo interrupted writes, and say what was done."""
    said = []
    for path in interrupted.journals:
        try:
            with _exclusive(path.parent):
                if not path.exists():
                    continue
                journal = Journal.read(path)
                if journal.finished:
                    journal.clean_up()
                    said.append(f"Finished an interrupted run in {path.parent}.")
                    continue
                edited = journal.undo()
        except OSError as error:
            raise UsageError(f"{path}: cannot undo an interrupted run: {error}") from error
        said.append(f"Undid an interrupted run in {path.parent}.")
        said += [f"{file} was edited since that run, and stays as it is." for file in edited]
    return said


def _obstacle(change: FileChange) -> str | None:
    path = change.path
    try:
        if content(path) != change.before or path.is_symlink():
            return _CHANGED
        if change.before is not None and not (
            path.stat().st_mode & 0o222 and os.access(path, os.W_OK)
        ):
            return "cannot write the file: it is read-only"
    except OSError as error:
        return f"cannot write the file: {error.strerror}"
    folder = next(folder for folder in path.parents if folder.exists())
    return None if os.access(folder, os.W_OK) else "cannot write the file: its folder is read-only"


@contextmanager
def _exclusive(folder: Path) -> Iterator[None]:
    """Keeps a second run from taking a live journal for an abandoned one."""
    if sys.platform == "win32":
        yield
        return
    import fcntl

    descriptor = os.open(folder, os.O_RDONLY)
    try:
        with suppress(OSError):  # Not every file system has locks.
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


def _transact(changes: Sequence[FileChange]) -> FileError | None:
    new_folders = {f for c in changes if c.before is None for f in c.path.parents if not f.exists()}
    home = Path(
        os.path.commonpath([path.parent for path in [*new_folders, *(c.path for c in changes)]])
    )
    entries = [Entry(path, digest(before), digest(after)) for path, before, after in changes]
    journal = Journal(home / JOURNAL_NAME, entries, sorted(new_folders))
    current = journal.path
    with _exclusive(home):
        if journal.path.exists():
            return FileError(journal.path, "an interrupted run must be undone first; run apply")
        try:
            journal.begin()
            for change, entry in zip(changes, entries, strict=True):
                current = change.path
                _stage(change, entry)
            for change, entry in zip(changes, entries, strict=True):
                current = change.path
                if content(current) != change.before:
                    journal.undo()
                    return FileError(current, f"{_CHANGED}; nothing was written")
                if change.after is None:
                    current.unlink()
                else:
                    os.replace(entry.staged, current)
            current = journal.path
            journal.finish()
        except BaseException as error:
            outcome = "nothing was written"
            try:
                journal.undo()
            except OSError:
                outcome = "the next `apply` undoes what was written"
            if not isinstance(error, OSError):
                raise
            return FileError(current, f"cannot write the file: {error.strerror}; {outcome}")
        with suppress(OSError):  # The next run removes what is left.
            journal.clean_up()
    return None


def _stage(change: FileChange, entry: Entry) -> None:
    change.path.parent.mkdir(parents=True, exist_ok=True)
    status = None if change.before is None else change.path.stat()
    for path, data in ((entry.staged, change.after), (entry.backup, change.before)):
        if data is None:
            continue
        path.unlink(missing_ok=True)
        write_durably(path, data)
        if status:
            if sys.platform != "win32":
                with suppress(OSError):  # Only a privileged user can give a file away.
                    os.chown(path, status.st_uid, status.st_gid)
            os.chmod(path, stat.S_IMODE(status.st_mode))
    if status:
        # An undone run must not look like a change to the build system.
        os.utime(entry.backup, ns=(status.st_atime_ns, status.st_mtime_ns))
