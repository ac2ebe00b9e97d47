"""Old names in other files and in comments: those to change, and those to list."""

import re
from collections.abc import Collection, Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from codemods import Aside, Edit, offsets_of
from codemods.cst import Lines, Position
from codemods.model import Model
from codemods.rules.rename_options.other_files import command_lines, presets
from codemods.rules.rename_options.uses import RULE

_PLACEHOLDER = re.compile(r"(cmakedefine(01)?\s+|@)$")


class Mention(NamedTuple):
    path: Path
    offset: int
    position: Position
    is_placeholder: bool


class OtherFiles:
    def __init__(self, model: Model, names: Collection[str]) -> None:
        self.model, self.project, self._names = model, model.project, names
        self._lines: dict[Path, Lines] = {}

    @cached_property
    def _own(self) -> set[Path]:
        found = (self.model.other_files_with(name).items() for name in self._names)
        return self.project.editable({path: text for texts in found for path, text in texts})

    def _own_texts(self, name: str) -> Iterator[tuple[Path, str]]:
        texts = sorted(self.model.other_files_with(name).items())
        return ((path, text) for path, text in texts if path in self._own)

    def edits(self, old: str, new: str, projects: Collection[str] | None) -> list[Edit]:
        """`projects` are those whose command lines count; None for any."""
        edits = []
        for path, text in self._own_texts(old):
            offsets = self._settings_in(path, text, old, new, projects)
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
