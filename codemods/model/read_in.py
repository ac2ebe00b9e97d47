"""The text that a project reads in from files, folders and programs, which may hold names."""

import re
from functools import cached_property

from codemods.model.calls import Call, Evaluate
from codemods.model.paths import resolve
from codemods.model.patterns import Hole, Pattern
from codemods.project.file_search import read_text
from codemods.project.project import Project
from codemods.project.words import WordIndex


class ReadIn:
    """A file of the user's or a package's is taken to name none of the project's variables."""

    def __init__(self, project: Project, calls: list[Call], evaluate: Evaluate) -> None:
        self._project, self._evaluate = project, evaluate
        self._reading: list[Call] = []
        self._listing: list[Call] = []
        self._running: list[Call] = []
        for call in calls:
            site = call.site
            if site.name == "execute_process":
                self._running.append(call)
            elif site.name == "file" and site.words[0] in ("READ", "STRINGS"):
                self._reading.append(call)
            elif site.name == "file" and site.words[0].startswith("GLOB"):
                self._listing.append(call)

    def giving(self, name: str) -> list[Call]:
        """The commands whose text is known, and holds the name in some letter case."""
        word = _plain(name)
        found = self._index_of_contents.having(word)
        # Most names are no file's, and then no folder need be listed.
        return found + self._listings.having(word) if self._all_names.having(word) else found

    @cached_property
    def _index_of_contents(self) -> WordIndex[Call]:
        return WordIndex({call: text for call, text in self._contents.items() if text})

    @cached_property
    def unknown(self) -> list[Call]:
        """The commands that may give any text."""
        return [*self._running, *(call for call, text in self._contents.items() if text is None)]

    @cached_property
    def _contents(self) -> dict[Call, str | None]:
        """None for a command whose text is not known."""
        contents = {}
        for call in self._reading:
            paths = self._paths(call, [call.site.words[1]])
            files = [self._project.locate(path.literal) for path in paths if path.literal]
            texts = [read_text(str(file)) for file in files if self._project.may_read(file)]
            is_known = len(texts) == len(paths) and all(texts)
            contents[call] = _plain("\n".join(texts)) if is_known else None
        return contents

    @cached_property
    def _all_names(self) -> WordIndex[Project]:
        return WordIndex({self._project: _plain(re.sub(r".*/", "", self._project.all_paths))})

    @cached_property
    def _listings(self) -> WordIndex[Call]:
        listings = {}
        for call in self._listing:
            found = []
            for path in self._paths(call, [argument.value for argument in call.positional[1:]]):
                if path.start or path[:1] == (Hole.SOURCE_FOLDER,):
                    pattern = path.changed(lambda text: re.sub(r"\?|\[.*?\]", "*", text))
                    found += pattern.with_wildcards().among(self._project.all_paths)
            listings[call] = _plain("\n".join(path.rpartition("/")[2] for path in found))
        return WordIndex(listings)

    def _paths(self, call: Call, texts: list[str]) -> list[Pattern]:
        items = [item for text in texts for item in self._evaluate(call.site, text).seen_items]
        return [resolve(call.site, item) for item in items if not item.is_given]


def _plain(text: str) -> str:
    """As a project would make a name of it."""
    return text.upper().replace("-", "_")
