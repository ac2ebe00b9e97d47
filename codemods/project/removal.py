"""Removes folders that the tool made."""

import os
import shutil
import stat
from contextlib import suppress
from pathlib import Path


def remove_tree(folder: Path, *, ignore_errors: bool = False) -> None:
    """Also what is read-only, as git's objects are. A folder that is missing is no error."""
    shutil.rmtree(folder, ignore_errors=True)
    if not os.path.lexists(folder):
        return
    _allow_all(folder)
    for parent, folders, files in os.walk(folder):
        for name in (*folders, *files):
            _allow_all(Path(parent, name))
    shutil.rmtree(folder, ignore_errors=ignore_errors)


def _allow_all(path: Path) -> None:
    with suppress(OSError):
        if not path.is_symlink():
            path.chmod(stat.S_IRWXU)
