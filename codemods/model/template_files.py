"""Which files a project fills in as templates, and which variables they name."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import product
from pathlib import Path

from codemods.caching import cached_method
from codemods.cst.templates import template_as_code
from codemods.model.calls import Evaluate
from codemods.model.paths import caseless, key_of, resolve
from codemods.model.patterns import Pattern, PatternIndex
from codemods.project.file_search import read_text
from codemods.project.listfile import Listfile, Site
from codemods.project.project import Project

FILLING_COMMANDS = ("configure_file", "configure_package_config_file")
_SUFFIXES = (".in", ".cmake", ".cmakein", ".tpl", ".tmpl", ".template")
_PLACEHOLDER = re.compile(r"(?:cmakedefine(?:01)?[ \t]+|@(?=\w+@)|\$\{)(\w+)")


class TemplateFiles:
    def __init__(self, project: Project, evaluate: Evaluate) -> None:
        self._project = project
        self.inputs = [
            (resolve(site, item), site)
            for site in project.calls(*FILLING_COMMANDS)
            if site.arguments
            for item in sorted(evaluate(site, site.arguments[0]).seen_items, key=str)
        ]
        for site in project.calls(*FILLING_COMMANDS):
            self.inputs += [(path, site) for path in _in_other_projects(project, evaluate, site)]
        self._caseless_inputs = [(caseless(path), site) for path, site in self.inputs]
        self._named: PatternIndex[Site] = PatternIndex()
        for path, site in self._caseless_inputs:
            if _is_named(path):
                self._named[path].append(site)
        self.on_text = [
            site
            for site in project.calls("string", "file")
            if "CONFIGURE" in site.command.text and site.words[0] == "CONFIGURE"
        ]
        """The commands that fill in a string."""
        self._as_code: dict[Path, Listfile] = {}

    def is_template(self, path: Path) -> bool:
        return any("COPYONLY" not in site.words for site in self.commands_naming(path))

    @cached_method
    def commands_naming(self, path: Path) -> list[Site]:
        found = self._named.matching(key_of(path))
        return [site for _, sites in found for site in sites]

    def commands_that_may_mean(self, path: Path) -> list[Site]:
        key = key_of(path)
        return [site for pattern, site in self._caseless_inputs if pattern.fits(key)]

    def texts_for(self, site: Site) -> list[str]:
        """Those of the templates that the command is known to fill in."""
        return [text for path, text in self.texts.items() if site in self.commands_naming(path)]

    def commands_filling_text_of(self, site: Site) -> list[Site]:
        """Those that may fill in the placeholders which a command has in an argument."""
        if site in self.on_text:
            return [site]
        fillers = [*self.on_text, *self._on_written_files]
        return [each for each in fillers if each.unit is site.unit] or fillers

    @property
    def fills_own_text(self) -> bool:
        """Whether some template is a string, or a file that the project may write."""
        return bool(self.on_text or self._on_written_files)

    @cached_property
    def _on_written_files(self) -> list[Site]:
        """The commands whose template the project may make itself."""
        writers = [site for site in self._project.calls("file") if site.words[1:]]
        written = [site.words[1] for site in writers if site.words[0] in ("WRITE", "APPEND")]
        names = [Pattern.spelled(path).file_name for path in written]
        found = []
        for path, site in self.inputs:
            is_on_disk = path.literal and Path(path.literal).is_file()
            if not is_on_disk and any(map(path.file_name.overlaps, names)):
                found.append(site)
        return list(dict.fromkeys(found))

    @cached_property
    def own_inputs(self) -> set[Path]:
        """The known inputs, but for those that a path leads to from the root of the file system."""
        found = {
            self._project.locate(path.literal): Pattern.of(site.words[0]).is_absolute
            for path, site in self.inputs
            if path.literal
        }
        trees = self._project.all_trees
        return {
            path
            for path, is_absolute in found.items()
            if any(path.is_relative_to(tree.root) for tree in trees)
            or (not is_absolute and self._project.may_read(path))
        }

    @cached_property
    def texts(self) -> dict[Path, str]:
        """The files that are, or by their suffix may be, templates."""
        if not self.inputs and not self.on_text:
            return {}
        paths = [path for path in self._project.other_files if path.endswith(_SUFFIXES)]
        paths += [str(path) for path in self.own_inputs if path.is_file()]
        return {Path(path): read_text(path) for path in dict.fromkeys(paths)}

    def calls(self, *names: str) -> list[Site]:
        """The commands with these names in the templates that may be edited, and are CMake code."""
        pattern = re.compile(rf"(?im)^[ \t]*(?:{'|'.join(names)})[ \t]*\(")
        own = {file.path for file in self._project.files}
        texts = {p: t for p, t in self.texts.items() if p not in own and pattern.search(t)}
        paths = sorted(self._project.editable(texts))
        for path in set(paths) - self._as_code.keys():
            code = template_as_code(texts[path]) or ""
            self._as_code[path] = Listfile(path, text=code)
        return [site for path in paths for site in self._as_code[path].calls(*names)]

    @cached_property
    def placeholders(self) -> set[str]:
        """Every variable that some template may read."""
        names = {name for text in self.texts.values() for name in _PLACEHOLDER.findall(text)}
        for file in self._project.all_files if self.on_text else ():
            names.update(re.findall(r"@(\w+)@", file.text))
        return names


def _in_other_projects(project: Project, evaluate: Evaluate, site: Site) -> Iterator[Pattern]:
    """In a module or a definition, `PROJECT_SOURCE_DIR` is that of whichever project runs it."""
    start, _, rest = "".join(site.words[:1]).partition("/")
    if start == "${PROJECT_SOURCE_DIR}" and (site.definition or not site.file.is_directory):
        folders = {call.file.path.parent for call in project.calls("project")}
        folders.difference_update(root.folder for root in project.roots(site.file)[:1])
        for folder, name in product(sorted(folders), sorted(evaluate(site, rest).words)):
            if (folder / name).is_file():
                yield resolve(site, Pattern.of((folder / name).as_posix()))


def _is_named(path: Pattern) -> bool:
    """Whether more than its suffixes is known of the file's name."""
    return any(map(str.isalnum, re.sub(r"(\.\w+)+$", "", path.file_name.filled("?"))))
