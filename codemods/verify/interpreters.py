"""FindPython may take the interpreter that FindPythonInterp took, by another of its names."""

import re
import subprocess
from functools import cache
from pathlib import Path

from codemods.verify.facts import Facts

_NAME = re.compile(r"python[\d.]*(\.exe)?")
_WHO_ARE_YOU = "import sys; print(sys.prefix + sys.version)"


def with_one_name(facts: Facts, interpreter: str) -> Facts:
    """Its other names in the same folder become this one."""
    path = Path(interpreter)
    if not path.is_absolute() or not _identity(path):
        return facts
    names = [path.as_posix()]
    for other in path.parent.glob("python*"):
        if _NAME.fullmatch(other.name) and _identity(other) == _identity(path):
            names.append(other.as_posix())
    any_name = re.compile(rf"(?:{'|'.join(map(re.escape, names))})(?![\w.-])")
    changed: Facts = {}
    for thing, aspects in facts.items():
        changed[thing] = {
            aspect: tuple(interpreter.join(any_name.split(text)) for text in value)
            for aspect, value in aspects.items()
        }
    return changed


@cache
def _identity(interpreter: Path) -> bytes:
    """A name may be a script that chooses an interpreter, so that one is asked."""
    try:
        command = [str(interpreter), "-c", _WHO_ARE_YOU]
        return subprocess.run(command, capture_output=True, check=True, timeout=30).stdout
    except (OSError, subprocess.SubprocessError):
        return b""
