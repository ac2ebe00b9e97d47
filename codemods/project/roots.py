"""What a directory's `CMakeLists.txt` says about the project that it starts."""

import re
from pathlib import Path
from typing import NamedTuple

from codemods.project.listfile import Listfile


class Root(NamedTuple):
    """A `CMakeLists.txt` that calls `project()` or `cmake_minimum_required()`."""

    file: Listfile
    names: tuple[str, ...]
    minimums: tuple[str, ...]

    @classmethod
    def of(cls, file: Listfile) -> "Root | None":
        names = [site.words[0] for site in file.calls("project") if site.words]
        minimums = minimums_in(file)
        return cls(file, tuple(names), tuple(minimums)) if names or minimums else None

    @property
    def folder(self) -> Path:
        return self.file.path.parent

    def plain_names(self) -> list[str]:
        """The names, with a variable that this file sets to plain text filled in."""
        names = []
        for name in self.names:
            if variable := re.fullmatch(r"\$\{(\w+)\}", name):
                values = (
                    s.words[1:2] for s in self.file.calls("set") if s.words[:1] == [variable[1]]
                )
                names += next((v for v in values if re.fullmatch(r"\w[\w .+-]*", "".join(v))), [])
            elif "$" not in name:
                names.append(name)
        return names


def minimums_in(file: Listfile) -> list[str]:
    """The version of each `cmake_minimum_required()`, as it is written."""
    return [
        version
        for site in file.calls("cmake_minimum_required")
        for keyword, version in zip(site.words, site.words[1:], strict=False)
        if keyword == "VERSION"
    ]
