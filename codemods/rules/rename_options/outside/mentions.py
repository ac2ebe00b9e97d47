"""Old names in other files and in comments: those to change, and those to list."""

import re
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from codemods.cst.nodes import Lines, Position, encode
from codemods.project.discovery import Aside
from codemods.project.edits import Edit
from codemods.project.project import Project
from codemods.project.suppression import skips_whole_file
from codemods.project.words import offsets_of
from codemods.rules.rename_options.outside import command_lines, presets
from codemods.rules.rename_options.outside.search import Search
from codemods.rules.rename_options.outside.sifting import Names
from codemods.rules.rename_options.template_files import TemplateFiles
from codemods.rules.rename_options.uses import RULE

_PLACEHOLDER = re.compile(r"(cmakedefine(01)?\s+|@)$")


class Mention(NamedTuple):
    path: Path
    offset: int
    position: Position
    is_placeholder: bool


def start_search(project: Project, names: Collection[str], jobs: int) -> Search:
    return Search([path for tree in project.trees for path in tree.other_files], names, jobs)


class Outside:
    def __init__(self, project: Project, search: Search) -> None:
        self.project = project
        self._texts = search.texts()
        wanted = Names(search.names)
        for path, text in project.analysis(TemplateFiles).texts.items():
            for name in wanted.in_data(encode(text)):
                self._texts[name][path] = text
        found = {str(path) for texts in self._texts.values() for path in texts}
        found.intersection_update(search.paths)
        for tree in project.trees:
            below = [path for path in found if Path(path).is_relative_to(tree.root)]
            found -= tree.left_alone(below)
        self._own = set(map(Path, found))
        self._lines: dict[Path, Lines] = {}

    def texts(self, name: str) -> Mapping[Path, str]:
        """The files besides listfiles that hold `name`."""
        return self._texts.get(name, {})

    def _own_texts(self, name: str) -> Iterator[tuple[Path, str]]:
        for path, text in sorted(self.texts(name).items()):
            if path in self._own and not skips_whole_file(text):
                yield path, text

    def edits(self, old: str, new: str, projects: Collection[str] | None) -> list[Edit]:
        """`projects` are those whose command lines count; None for any."""
        edits = []
        for path, text in self._own_texts(old):
            offsets = self._settings_in(path, text, old, new, projects)
            if offsets:
                self.project.other_texts[path] = text
            edits += [Edit(path, at, at + len(old), new) for at in offsets]
        for file in self.project.files_with(old):
            for at in [] if file.aside else file.offsets_of(old):
                line = file.text[file.text.rfind("\n", 0, at) + 1 : at]
                if line.lstrip().startswith("#") and not file.is_suppressed(RULE, at):
                    site = file.site_at(at)
                    is_comment = not site or at > site.command.end
                    if is_comment and command_lines.is_setting(
                        file.text, at, at + len(old), projects
                    ):
                        edits.append(Edit(file.path, at, at + len(old), new))
        return edits

    def _settings_in(
        self, path: Path, text: str, old: str, new: str, projects: Collection[str] | None
    ) -> list[int]:
        if presets.is_presets_file(path.name, text):
            keys = presets.cache_variables(text)
            taken = {key.group for key in keys if key.name == new}
            return [key.offset for key in keys if key.name == old and key.group not in taken]
        if command_lines.is_history(self.project.show(path)):
            return []
        offsets = offsets_of(old, text)
        return [at for at in offsets if command_lines.is_setting(text, at, at + len(old), projects)]

    def mentions(self, old: str, handled: Collection[tuple[Path, int]]) -> Iterator[Mention]:
        """One for each line that has the name anywhere but at the `handled` offsets."""
        listfiles = [
            file for file in self.project.files_with(old) if file.aside in (None, Aside.TEMPLATE)
        ]
        found = {path: (text, offsets_of(old, text)) for path, text in self._own_texts(old)}
        found |= {file.path: (file.text, file.offsets_of(old)) for file in listfiles}
        for path, (text, offsets) in found.items():
            line = 0
            for at in offsets:
                if (path, at) not in handled:
                    if path not in self._lines:
                        self._lines[path] = Lines(text)
                    if (position := self._lines[path].position(at)).line != line:
                        is_placeholder = _PLACEHOLDER.search(text, max(at - 40, 0), at)
                        yield Mention(path, at, position, bool(is_placeholder))
                    line = position.line
