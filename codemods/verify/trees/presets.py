"""The files that a preset file includes."""

import os
import platform
import re
from collections.abc import Iterator
from pathlib import Path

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
