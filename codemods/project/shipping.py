"""Which modules leave the source tree, and so cannot rely on the files around them."""

import re
from collections import defaultdict
from pathlib import Path

from codemods.language.variables import BUILT_IN_COMMANDS
from codemods.project.listfile import Listfile
from codemods.project.path_patterns import is_specific, resolve
from codemods.project.project import Project
from codemods.project.sites import Site
from codemods.project.values import ANY, BUILD_FOLDER, Evaluator, fits, is_literal, items


class Shipping:
    def __init__(self, project: Project) -> None:
        self.project = project
        self._values = project.analysis(Evaluator)
        # By the last part of the path, or under "" if that is not known.
        self._patterns: dict[str, set[str]] = defaultdict(set)
        self._covered: dict[Path, bool] = {}
        self._shipped: dict[Listfile, bool] = {}
        for site in project.calls("install", "file"):
            verb = site.words[0] if site.words else ""
            if site.name == "install" or verb in ("COPY", "INSTALL"):
                if verb in ("FILES", "PROGRAMS", "DIRECTORY", "COPY", "INSTALL"):
                    self._add_sources(site)
            elif verb.startswith("GLOB") and site.file.calls("install"):
                if any(word.endswith("*.cmake") for word in site.words):
                    self._add_sources(site)
        for site in project.calls("configure_file"):
            if "COPYONLY" in site.words:
                self._add(site, 0)

    def _add_sources(self, site: Site) -> None:
        words = site.words
        if "FILES_MATCHING" in words and not any(
            "cmake" in w for w in words[words.index("FILES_MATCHING") :]
        ):
            return
        for index in range(1, len(words)):
            if words[index] in ("DESTINATION", "TYPE"):
                break
            self._add(site, index)

    def _add(self, site: Site, index: int) -> None:
        for item in items(self._values.argument(site, site.arguments[index])):
            pattern = resolve(site, item.replace("*", ANY))
            name = pattern.rpartition("/")[2]
            if BUILD_FOLDER not in pattern and _names_something(pattern):
                self._patterns[name if is_literal(name) else ""].add(pattern)

    def is_shipped(self, file: Listfile) -> bool:
        """Whether the project installs or copies this module."""
        if file not in self._shipped:
            is_module = file.path.name != "CMakeLists.txt"
            self._shipped[file] = is_module and (
                self._covers(file.path) or self._is_handed_on(file)
            )
        return self._shipped[file]

    def _is_handed_on(self, file: Listfile) -> bool:
        """Whether its name is given to a command that may install it."""
        for site in self.project.sites_with(file.path.name):
            is_opaque = site.name not in BUILT_IN_COMMANDS
            is_opaque |= site.name == "install" and "$<" in site.command.text
            if is_opaque and any(file.path.name in word for word in site.words):
                bodies = [
                    found.statement.code.lower() for found in self.project.definitions(site.name)
                ]
                if not bodies or any(re.search(r"install\s*\(|\(\s*copy", body) for body in bodies):
                    return True
        return False

    def _covers(self, path: Path) -> bool:
        """Whether the project installs or copies this file, or a folder around it."""
        if path not in self._covered:
            text, is_inside = path.as_posix(), path.parent.is_relative_to(self.project.base)
            is_named = any(
                fits(pattern, text) for name in (path.name, "") for pattern in self._patterns[name]
            )
            self._covered[path] = is_inside and (is_named or self._covers(path.parent))
        return self._covered[path]


def _names_something(pattern: str) -> bool:
    """`*.cmake` says which files only if their folder is known."""
    folder, _, name = pattern.rpartition("/")
    return is_specific(name.removesuffix(".cmake")) or (is_specific(name) and is_specific(folder))
