"""What a directory's `CMakeLists.txt` says about the project that it starts."""

import re
from pathlib import Path
from typing import NamedTuple

from codemods.project.listfile import Listfile

Version = tuple[int, ...]

# Searching the text spares parsing the largest listfile of a project for two facts.
_PROJECT = re.compile(r'project[ \t]*\((?:\s|#.*)*"?([^\s()"#]+)')
_MINIMUM = re.compile(
    r'cmake_minimum_required[ \t]*\((?:\s|#.*|fatal_error)*version\s+"?([^\s()"]+)'
)


def _first_arguments(command: re.Pattern[str], file: Listfile) -> list[str]:
    text = file.text
    return [
        text[found.start(1) : found.end(1)]
        for found in command.finditer(file.lowered)
        if not text[text.rfind("\n", 0, found.start()) + 1 : found.start()].strip(" \t\ufeff")
    ]


class Root(NamedTuple):
    """A `CMakeLists.txt` that calls `project()` or `cmake_minimum_required()`."""

    file: Listfile
    names: tuple[str, ...]
    minimums: tuple[str, ...]

    @classmethod
    def of(cls, file: Listfile) -> "Root | None":
        names = _first_arguments(_PROJECT, file)
        minimums = minimums_in(file)
        return cls(file, tuple(names), tuple(minimums)) if names or minimums else None

    @property
    def folder(self) -> Path:
        return self.file.path.parent

    def plain_names(self) -> list[str]:
        """The names, with a variable that this file sets to a word filled in."""
        names = []
        for name in self.names:
            if variable := re.fullmatch(r"\$\{(\w+)\}", name):
                setting = rf'(?im)^\s*set\s*\(\s*{variable[1]}\s+"?(\w[\w.+-]*)["\s)]'
                names += re.findall(setting, self.file.text)[:1]
            elif "$" not in name:
                names.append(name)
        return names


def minimums_in(file: Listfile) -> list[str]:
    return _first_arguments(_MINIMUM, file)


def parse_version(text: str) -> Version | None:
    """The version that `text` starts with, which for `3.5...3.20` is the lower one."""
    found = re.match(r"\d+(\.\d+)+", text)
    return tuple(map(int, found[0].split("."))) if found else None


def show_version(version: Version) -> str:
    return ".".join(map(str, version))
