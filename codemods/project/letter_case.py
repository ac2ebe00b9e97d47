"""Finds a file that is named in another letter case, as Windows and macOS do."""

import os
from collections.abc import Iterable
from pathlib import Path

from codemods.caching import cached_method


class Spellings:
    """It answers alike on every system, since a project is built on more than the one at hand."""

    def __init__(self, given: Iterable[Path]) -> None:
        """The `given` paths keep their spelling, from which that of all files below them starts."""
        self._spelled = {folder: folder for path in given for folder in (path, *path.parents)}

    def on_disk(self, path: Path) -> Path:
        """`path` with each part spelled as its folder lists it. An exact match comes first."""
        if path not in self._spelled and path.name:
            folder = self.on_disk(path.parent)
            names = self._listing(folder)
            name = names.get(path.name) or names.get(path.name.lower(), path.name)
            self._spelled[path] = folder / name
        return self._spelled.get(path, path)

    @cached_method
    def _listing(self, folder: Path) -> dict[str, str]:
        try:
            names = sorted(os.listdir(folder))
        except (OSError, ValueError):
            names = []
        return {n.lower(): n for n in names} | {n: n for n in names}
