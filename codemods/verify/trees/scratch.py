"""The temporary folder of one verification."""

import atexit
import os
import shutil
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from codemods.project.removal import remove_tree

_PARTS, _THREADS = 200, 8
remove = partial(remove_tree, ignore_errors=True)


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
            _remove_most(folder)
            remove(folder)
        except KeyboardInterrupt:
            remove(folder)
            raise
        atexit.unregister(at_exit)


def can_link_in(folder: Path) -> bool:
    """Windows wants a privilege for a symbolic link, and some file systems have none."""
    with suppress(OSError):
        os.symlink("nowhere", folder / "link")
    return (folder / "link").is_symlink()


def _remove_most(folder: Path) -> None:
    """Removing a large tree is mostly waiting for the disk, so several threads share it."""
    level = [str(folder)]
    while 0 < len(level) < _PARTS:
        with suppress(OSError):
            parents, level = level, []
            level = [
                entry.path
                for parent in parents
                for entry in os.scandir(parent)
                if entry.is_dir(follow_symlinks=False)
            ]
    with ThreadPoolExecutor(_THREADS) as pool:
        pool.map(partial(shutil.rmtree, ignore_errors=True), level)


def _forget_registered_packages(folder: Path) -> None:
    """A project can insist that `export(PACKAGE)` records its build folder in the user's home."""
    for entry in Path(os.path.expanduser("~"), ".cmake", "packages").glob("*/*"):
        with suppress(OSError):
            if entry.read_bytes().startswith(os.fsencode(folder)):
                entry.unlink()
                entry.parent.rmdir()
