"""Saves copying a large folder beside the project that CMake may never look at.

In its place is a link to nowhere. Any path through a link updates the link's access time; then the
verification starts over with the folder copied.
"""

import os
from pathlib import Path

_SET_AT = 10**18


def place(path: str) -> None:
    os.symlink("not-copied", path)
    os.utime(path, ns=(_SET_AT, _SET_AT), follow_symlinks=False)


def is_tripped(path: str) -> bool:
    return not os.path.islink(path) or os.lstat(path).st_atime_ns != _SET_AT


def work_in(folder: Path) -> bool:
    path = str(folder / "tripwire")
    try:
        place(path)
    except (OSError, NotImplementedError):
        return False
    was_set = not is_tripped(path)
    return was_set and not os.path.exists(os.path.join(path, "file")) and is_tripped(path)
