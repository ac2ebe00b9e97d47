"""Writing and removing files so that a kill leaves nothing half done."""

import json
import os
import shutil
import stat
from contextlib import suppress
from pathlib import Path
from typing import Any


def write_whole(path: Path, content: bytes | str) -> None:
    data = content.encode("utf-8", "backslashreplace") if isinstance(content, str) else content
    staged = path.with_name(f".{path.name}.new")
    staged.write_bytes(data)
    os.replace(staged, path)


def as_json(value: Any) -> str:
    """Dataclasses become objects."""
    return json.dumps(value, indent=2, default=vars) + "\n"


def remove_tree(folder: Path) -> None:
    try:
        shutil.rmtree(folder)
    except FileNotFoundError:
        pass
    except PermissionError:
        # Git's objects are read-only, which stops their removal on Windows.
        for parent, folders, files in os.walk(folder):
            for path in (Path(parent, name) for name in [*folders, *files]):
                with suppress(OSError):
                    if not path.is_symlink():
                        path.chmod(stat.S_IRWXU)
        shutil.rmtree(folder)
