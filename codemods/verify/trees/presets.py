"""What a preset file includes, and which generator a preset names."""

import json
import os
import platform
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

_INCLUDES = re.compile(r'"include"\s*:\s*\[([^]]*)\]')
_MACRO = re.compile(r"\$(penv)?\{(\w+)\}")


def included_by(file: Path, text: str, source: Path) -> Iterator[Path]:
    macros = {
        "sourceDir": str(source),
        "sourceParentDir": str(source.parent),
        "sourceDirName": source.name,
        "fileDir": str(file.parent),
        "hostSystemName": platform.system(),
        "dollar": "$",
    }
    for listed in _INCLUDES.findall(text):
        for spelled in re.findall(r'"([^"]+)"', listed):
            path = _MACRO.sub(lambda m: (os.environ if m[1] else macros).get(m[2], ""), spelled)
            yield Path(os.path.normpath(file.parent / path))


def configure_presets(texts: Iterable[str]) -> dict[str, Any]:
    """By name. What is wrong with a file is for CMake to say."""
    found: dict[str, Any] = {}
    for text in texts:
        with suppress(ValueError, LookupError, TypeError):
            listed = json.loads(text.removeprefix("\ufeff"))["configurePresets"]
            found |= {preset["name"]: preset for preset in listed}
    return found


def generator_of(name: str, presets: Mapping[str, Any]) -> str:
    """The preset's own, or that of the first preset which it inherits one from."""
    pending, seen = [name], set()
    while pending:
        if (name := str(pending.pop())) in presets and name not in seen:
            seen.add(name)
            if generator := presets[name].get("generator"):
                return str(generator)
            parents = presets[name].get("inherits", [])
            pending += reversed(parents) if isinstance(parents, list) else [parents]
    return ""
