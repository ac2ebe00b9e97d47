"""Which files a project fills in as templates, and which variables they name."""

import os
import re
from functools import cached_property
from pathlib import Path

from codemods.project.path_patterns import is_specific, resolve
from codemods.project.project import Project
from codemods.project.sites import Site
from codemods.project.values import Evaluator, fits, is_literal, items
from codemods.rules.rename_options.outside.search import read_text

COMMANDS = ("configure_file", "configure_package_config_file")
_SUFFIXES = (".in", ".cmake", ".cmakein", ".tpl", ".tmpl", ".template")
_PLACEHOLDER = re.compile(r"(?:cmakedefine(?:01)?[ \t]+|@(?=\w+@)|\$\{)(\w+)")


class TemplateFiles:
    def __init__(self, project: Project) -> None:
        self.project = project
        values = project.analysis(Evaluator)
        self._inputs = [
            (resolve(site, item), site)
            for site in project.calls(*COMMANDS)
            if site.arguments
            for item in sorted(items(values.argument(site, site.arguments[0])))
        ]
        self._named = [(pattern, site) for pattern, site in self._inputs if _is_named(pattern)]
        self.on_text = [
            site
            for site in project.calls("string", "file")
            if "CONFIGURE" in site.command.text and site.words[0] == "CONFIGURE"
        ]
        """The commands that fill in a string."""
        self._naming: dict[Path, list[Site]] = {}

    def is_template(self, path: Path) -> bool:
        return any("COPYONLY" not in site.words for site in self.commands_naming(path))

    def commands_naming(self, path: Path) -> list[Site]:
        if path not in self._naming:
            text = path.as_posix()
            self._naming[path] = [site for pattern, site in self._named if fits(pattern, text)]
        return self._naming[path]

    def commands_that_may_mean(self, path: Path) -> list[Site]:
        return [site for pattern, site in self._inputs if fits(pattern, path.as_posix())]

    @cached_property
    def texts(self) -> dict[Path, str]:
        """The files that are, or by their suffix may be, templates. None is outside the project."""
        if not self._inputs and not self.on_text:
            return {}
        project = self.project
        trees = [*project.trees, *project.surroundings, *project.foreign_trees]
        paths = [path for tree in trees for path in tree.other_files if path.endswith(_SUFFIXES)]
        for pattern in filter(is_literal, (pattern for pattern, _ in self._inputs)):
            path = Path(os.path.realpath(pattern))
            if any(path.is_relative_to(tree.root) for tree in trees) and path.is_file():
                paths.append(str(path))
        return {Path(path): read_text(path) for path in dict.fromkeys(paths)}

    @cached_property
    def placeholders(self) -> set[str]:
        """Every variable that some template may read."""
        names = {name for text in self.texts.values() for name in _PLACEHOLDER.findall(text)}
        for file in self.project.all_files if self.on_text else ():
            names.update(re.findall(r"@(\w+)@", file.text))
        return names


def _is_named(pattern: str) -> bool:
    return is_specific(re.sub(r"(\.\w+)+$", "", pattern))
