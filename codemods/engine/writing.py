"""Writes a plan: all files of a change, or none."""

import os
import stat
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby
from pathlib import Path

from codemods.engine.journal import (
    Entry,
    InterruptedRunError,
    Journal,
    content,
    digest,
    journals_over,
    patiently,
    write_durably,
)
from codemods.engine.locking import sole_writer
from codemods.engine.plan import FileChange, Plan
from codemods.errors import FileError, UsageError
from codemods.project.discovery import JOURNAL_NAME

_CHANGED = "the file changed after it was read, so it was not overwritten"


def write(plan: Plan) -> Plan:
    """Write the plan, and return it as it was carried out.

    A change with a file that cannot be written is left out whole. If a write fails part-way,
    everything is undone. Either way the returned plan has the errors. Runs that write in the same
    place take turns, and the later one leaves the files that the earlier one changed.
    """
    if not plan.changes:
        return plan
    with sole_writer(*(change.path.parent for change in plan.changes)):
        errors = [FileError(c.path, why) for c in plan.changes if (why := _obstacle(c))]
        if blocked := {error.path for error in errors}:
            plan = plan.select(f for f in plan.fixes if blocked.isdisjoint(f.edited_paths))
        if plan.changes and (failure := _transact(plan.changes)):
            plan = plan.select([])
            errors.append(failure)
    return plan._replace(errors=(*plan.errors, *errors))


def recover(interrupted: InterruptedRunError) -> list[str]:
    """Undo interrupted writes, and say what was done."""
    said = []
    for path in interrupted.journals:
        try:
            with sole_writer(path.parent):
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


def _journals(entries: Sequence[Entry], depth: int = 1) -> Iterator[Journal]:
    """One in the folder around all the files, or several where that folder cannot take one."""
    for _, group in groupby(sorted(entries), lambda entry: entry.path.parent.parts[:depth]):
        inside = list(group)
        folders = {entry.path.parent for entry in inside}
        around = Path(os.path.commonpath(folders))
        home = next(folder for folder in (around, *around.parents) if folder.exists())
        # Windows calls every folder writable, but a drive's root seldom is.
        if around in folders or (home.name and os.access(home, os.W_OK)):
            new = {f for folder in folders for f in (folder, *folder.parents) if not f.exists()}
            yield Journal(home / JOURNAL_NAME, inside, sorted(new))
        else:
            yield from _journals(inside, len(around.parts) + 1)


def _transact(changes: Sequence[FileChange]) -> FileError | None:
    if abandoned := journals_over(change.path for change in changes):
        return FileError(min(abandoned), "an interrupted run must be undone first; run apply")
    entries = [Entry(path, digest(before), digest(after)) for path, before, after in changes]
    journals = list(_journals(entries))
    begun: list[Journal] = []
    try:
        for journal in journals:
            current = journal.path
            begun.append(journal)
            try:
                journal.begin()
            except FileExistsError:
                begun.pop()  # It is that of a run which the lock does not reach.
                raise
        for change, entry in zip(changes, entries, strict=True):
            current = change.path
            _stage(change, entry)
        for change, entry in zip(changes, entries, strict=True):
            current = change.path
            if content(current) != change.before:
                return FileError(current, f"{_CHANGED}; {_undo(begun)}")
            if change.after is None:
                patiently(current.unlink)
            else:
                patiently(os.replace, entry.staged, current)
        for journal in journals:
            current = journal.path
            journal.finish()
    except BaseException as error:
        outcome = _undo(begun)
        if not isinstance(error, OSError):
            raise
        return FileError(current, f"cannot write the file: {error.strerror}; {outcome}")
    with suppress(OSError):  # The next run removes what is left.
        for journal in journals:
            journal.clean_up()
    return None


def _undo(journals: Sequence[Journal]) -> str:
    try:
        for journal in journals:
            journal.undo()
    except OSError:
        return "the next `apply` undoes what was written"
    return "nothing was written"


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
