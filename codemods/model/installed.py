"""Which modules leave the source tree, and so cannot rely on the files around them."""

import re
from pathlib import Path

from codemods.caching import cached_method
from codemods.language.signatures import is_built_in
from codemods.model.calls import Evaluate
from codemods.model.paths import caseless, key_of, resolve, tells_the_name
from codemods.model.patterns import Hole, Pattern, PatternIndex
from codemods.project.listfile import Listfile, Site
from codemods.project.project import Project


class InstalledFiles:
    def __init__(self, project: Project, evaluate: Evaluate) -> None:
        self._project, self._evaluate = project, evaluate
        self._patterns: PatternIndex[Site] = PatternIndex()
        self._installed: dict[Listfile, bool] = {}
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
        for item in self._evaluate(site, site.arguments[index]).seen_items:
            path = resolve(site, item.with_wildcards())
            if Hole.BUILD_FOLDER not in path and _names_something(path):
                self._patterns[caseless(path)].append(site)

    def __contains__(self, file: Listfile) -> bool:
        """Whether the project installs or copies this module."""
        if file not in self._installed:
            self._installed[file] = not file.is_directory and (
                self._covers(file.path) or self._is_handed_on(file)
            )
        return self._installed[file]

    def _is_handed_on(self, file: Listfile) -> bool:
        """Whether its name is given to a command that may install it."""
        for site in self._project.sites_naming(file.path.name):
            is_opaque = not is_built_in(site.name)
            is_opaque |= site.name == "install" and "$<" in site.command.text
            if is_opaque:
                bodies = [d.statement.code.lower() for d in self._project.definitions(site.name)]
                if not bodies or any(re.search(r"install\s*\(|\(\s*copy", body) for body in bodies):
                    return True
        return False

    @cached_method
    def _covers(self, path: Path) -> bool:
        """Whether the project installs or copies this file, or a folder around it."""
        is_inside = path.parent.is_relative_to(self._project.base)
        is_named = any(self._patterns.matching(key_of(path)))
        return is_inside and (is_named or self._covers(path.parent))


def _names_something(path: Pattern) -> bool:
    """`*.cmake` says which files only if their folder is known."""
    *folders, _ = path.split("/")
    is_in_known_folder = bool(folders) and tells_the_name(folders[-1])
    return tells_the_name(path, ".cmake") or (tells_the_name(path) and is_in_known_folder)
