"""Locks that the system releases when their process dies, so that none is ever stale."""

import errno
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path

_SECONDS_FOR_A_WRITE = 60
# Wine gives no cause when a lock is refused.
_BUSY = OSError if sys.platform == "win32" else (BlockingIOError, PermissionError)


class LockedError(Exception):
    """Another process holds the lock."""


@contextmanager
def locked(path: Path, patience: float = 0) -> Iterator[None]:
    """Hold the lock on a file, after waiting at most `patience` seconds for it."""
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o666)
    try:
        if sys.platform == "win32":
            import msvcrt

            _take(partial(msvcrt.locking, descriptor, msvcrt.LK_NBLCK, 1), patience)
        else:
            import fcntl

            # Unlike flock, a forked worker does not inherit this kind.
            _take(partial(fcntl.lockf, descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB), patience)
        yield
    finally:
        os.close(descriptor)


@contextmanager
def sole_writer(*folders: Path) -> Iterator[None]:
    """Wait until no other run writes in these folders, below or above them, and keep others out."""
    with ExitStack() as held:
        try:
            if sys.platform == "win32":
                # A folder cannot be locked, so all of a user's runs take turns.
                home = os.environ.get("LOCALAPPDATA") or Path.home()
                held.enter_context(locked(Path(home, "cmake-codemod.lock"), _SECONDS_FOR_A_WRITE))
            else:
                import fcntl

                folder = Path(os.path.commonpath(folders))
                # From the top down, so that two runs never wait for each other.
                for place in (*reversed(folder.parents), folder):
                    kind = (fcntl.LOCK_EX if place == folder else fcntl.LOCK_SH) | fcntl.LOCK_NB
                    with suppress(OSError):  # Not every folder can be opened, or locked.
                        descriptor = os.open(place, os.O_RDONLY)
                        held.callback(os.close, descriptor)
                        _take(partial(fcntl.flock, descriptor, kind), _SECONDS_FOR_A_WRITE)
        except LockedError:
            cause = f"another run has been writing here for {_SECONDS_FOR_A_WRITE} s"
            raise TimeoutError(errno.ETIMEDOUT, cause, str(folders[0])) from None
        yield


def _take(try_lock: Callable[[], object], patience: float) -> None:
    deadline = time.monotonic() + patience
    while True:
        try:
            try_lock()
            return
        except _BUSY:
            if time.monotonic() >= deadline:
                raise LockedError from None
        time.sleep(0.05)
