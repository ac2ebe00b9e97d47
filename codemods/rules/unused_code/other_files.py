"""The templates, documents and scripts that name a variable or a command."""

import re
from functools import cached_property
from pathlib import Path

from codemods.caching import cached_method
from codemods.model.liveness import DEFINERS
from codemods.model.model import Model
from codemods.model.template_files import FILLING_COMMANDS
from codemods.model.visibility import holders, is_local, outlasts
from codemods.project.file_search import read_text
from codemods.project.listfile import Site, Unit
from codemods.project.words import offsets_of, words_in
from codemods.rules.names.other_files.kinds import FileKind, kind_of

_IN_TEMPLATE = re.compile(r"#[ \t]*(?:cmake)?define.*|@\w+@")


class OtherFiles:
    """A `site` is the command that sets or defines the name."""

    def __init__(self, model: Model) -> None:
        self._model, self._project = model, model.project

    @cached_property
    def placeholders(self) -> set[str]:
        """The variables in all files that look like templates. Finding them takes no search."""
        names = set(self._model.templates.placeholders)
        # A template such as `config.h.cmake` seems to hold only comments, or does not parse.
        for file in self._project.all_files:
            for text in [file.text] if file.error else _IN_TEMPLATE.findall(file.text):
                names |= words_in(text)
        return names

    def meets_templates(self, site: Site) -> bool:
        """False for a function's own variable, unless the function may fill in a template."""
        if not is_local(self._model, site):
            return True
        return not self._filling_units.isdisjoint(self._model.reachable(site.unit))

    @cached_property
    def _filling_units(self) -> set[Unit]:
        sites = [*self._project.calls(*FILLING_COMMANDS), *self._model.templates.on_text]
        return {site.unit for site in sites}

    def expect(self, site: Site, name: str) -> None:
        """Have one search of the files serve all names."""
        self._model.expect(self._public_words(site, name))
        if self.meets_templates(site):
            self._model.expect([name])

    def _public_words(self, site: Site, name: str) -> list[str]:
        """The name, and that of each command whose callers get the variable."""
        if site.name in DEFINERS:
            return [name, name.lower(), name.upper()]
        if is_local(self._model, site):
            return []
        words = [name]
        for unit in holders(self._model, site):
            if isinstance(unit, Site) and outlasts(self._model, site, unit):
                words += self._public_words(unit, unit.words[0])
        return words

    def tell_of(self, site: Site, name: str) -> bool:
        """Whether a document or a script has it, or a listfile that cannot be parsed."""
        if site.name.startswith("check_"):
            # If a source tests the result, the mistake is that no header passes it on.
            for path, text in self._model.other_files_with(name).items():
                if kind_of(self._project, path) is FileKind.SOURCE and offsets_of(name, text):
                    return True
        return any(map(self._has_word, self._public_words(site, name)))

    @cached_method
    def _has_word(self, word: str) -> bool:
        if word in self._words_around or any(f.error for f in self._project.files_with(word)):
            return True
        texts = self._model.other_files_with(word).items()
        return any(self._counts(path, text) and offsets_of(word, text) for path, text in texts)

    def _counts(self, path: Path, text: str) -> bool:
        kind = kind_of(self._project, path)
        if kind is FileKind.OTHER_BUILD:
            return "CMakeLists" in text  # It may take a version from there.
        return kind not in (FileKind.SOURCE, FileKind.HISTORY)

    @cached_property
    def _words_around(self) -> set[str]:
        """Those of the project's documents, and top-level scripts, outside the given paths."""
        words: set[str] = set()
        for tree in self._project.surroundings:
            for path in map(Path, tree.other_files):
                if path.parent == tree.root or kind_of(self._project, path) is FileKind.DOCUMENT:
                    text = read_text(str(path))
                    words |= words_in(text) if self._counts(path, text) else set()
        return words
