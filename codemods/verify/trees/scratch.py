"""The temporary folder of one verification."""

import atexit
import os
import shutil
import stat
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path


@contextmanager
def scratch_folder() -> Iterator[Path]:
    folder = Path(os.path.realpath(tempfile.mkdtemp(prefix="cmake-codemod-")))
    # A daemon thread is not unwound when the program ends.
    at_exit = partial(remove, folder)
    atexit.register(at_exit)
    try:
        yield folder
    finally:
        try:
            _forget_registered_packages(folder)
            remove(folder)
        except KeyboardInterrupt:
            remove(folder)
            raise
        atexit.unregister(at_exit)


def remove(folder: Path) -> None:
    """Also removes what the project made read-only."""
    shutil.rmtree(folder, ignore_errors=True)
    if not os.path.lexists(folder):
        return
    with suppress(OSError):
        folder.chmod(stat.S_IRWXU)
    for parent, folders, files in os.walk(folder):
        for name in (*folders, *files):
            if not os.path.islink(path := os.path.join(parent, name)):
                with suppress(OSError):
                    os.chmod(path, stat.S_IRWXU)
    shutil.rmtree(folder, ignore_errors=True)


def _forget_registered_packages(folder: Path) -> None:
    """A project can insist that `export(PACKAGE)` records its build folder in the user's home."""
    for entry in Path(os.path.expanduser("~"), ".cmake", "packages").glob("*/*"):
        with suppress(OSError):
            if entry.read_bytes().startswith(os.fsencode(folder)):
                entry.unlink()
                entry.parent.rmdir()
