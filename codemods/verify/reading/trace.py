"""Which commands of the tree ran, from CMake's trace."""

import os
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from codemods.language.policies import Version, policy_version

_COMMAND = re.compile(r"(.+?)\((\d+)\):\S*  (\w+)\((?:.*?\bVERSION ([\d.]+))?")
_SETS_POLICIES = ("cmake_minimum_required", "cmake_policy")


class Trace(NamedTuple):
    lines: set[tuple[str, int]]
    """Each file's name in the tree, with a line on which a command ran."""
    versions: set[Version]
    """The policy versions that those commands asked for."""


def arguments(file: Path, names: Iterable[str]) -> list[str]:
    """CMake traces every file that has one of these last names, wherever it lies."""
    sources = sorted({"CMakeLists.txt", *map(os.path.basename, names)})
    only = (f"--trace-source={name}" for name in sources)
    return ["--trace-expand", f"--trace-redirect={file}", *only]


def read_trace(file: Path, root: Path, build: Path) -> Trace:
    @cache
    def name_of(path: str) -> str | None:
        real = Path(os.path.realpath(path))
        is_own = real.is_relative_to(build.parent) and not real.is_relative_to(build)
        return Path(os.path.relpath(real, root)).as_posix() if is_own else None

    trace = Trace(set(), set())
    if file.exists():
        with file.open(encoding="utf-8", errors="surrogateescape") as lines:
            for found in filter(None, map(_COMMAND.match, lines)):
                if name := name_of(found[1]):
                    trace.lines.add((name, int(found[2])))
                    if found[3].lower() in _SETS_POLICIES:
                        trace.versions.update(filter(None, [policy_version(found[4] or "")]))
    return trace
