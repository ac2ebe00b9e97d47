"""Writing files so that a kill leaves nothing half done."""

import json
import os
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
