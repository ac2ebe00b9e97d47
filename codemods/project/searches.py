"""Finds words, calls and definitions in all listfiles, and parses only those that have one."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from codemods.project.listfile import Listfile, Site
from codemods.project.words import WordSearch, offsets_of

# A pattern for each, since `re` skips quickly only to a single literal.
_DEFINITIONS = [
    re.compile(rf'{kind}[ \t]*\((?:\s|#.*)*"?([^\s")]+)') for kind in ("function", "macro")
]


def by_path(file: Listfile) -> str:
    return str(file.path)


class Searches:
    @cached_property
    def all_files(self) -> list[Listfile]:
        raise NotImplementedError

    def _forget(self) -> None:
        """Drop all that was worked out from the files' texts."""
        for name in ("_words", "_lowered", "_vocabulary", "_defining"):
            vars(self).pop(name, None)
        self._calls: dict[tuple[str, ...], list[Site]] = {}
        self._sites_with: dict[str, list[Site]] = {}
        self._definitions: dict[str, list[Site]] = {}

    def files_with(self, word: str) -> list[Listfile]:
        """The files that may hold `word`."""
        return self._words.having(word)

    @cached_property
    def _words(self) -> WordSearch[Listfile]:
        return WordSearch({file: file.text for file in self.all_files})

    @cached_property
    def _lowered(self) -> WordSearch[Listfile]:
        return WordSearch({file: file.lowered for file in self.all_files})

    def words_around(self, text: str) -> list[str]:
        """The words in all files of which `text` is a part."""
        words, found, at = self._vocabulary, [], 0
        while (at := words.find(text, at)) >= 0:
            start, at = words.rfind(" ", 0, at) + 1, words.index(" ", at)
            found.append(words[start:at])
        return found

    @cached_property
    def _vocabulary(self) -> str:
        return " ".join(self._words.by_word) + " "

    def sites_with(self, word: str) -> Sequence[Site]:
        """The commands of all files that may hold `word`."""
        if word not in self._sites_with:
            files = self.files_with(word)
            self._sites_with[word] = [site for file in files for site in file.sites_with(word)]
        return self._sites_with[word]

    def sites_with_part(self, text: str) -> Iterator[Site]:
        """The commands of all files that hold `text`, also as a part of a longer word."""
        for file in self.all_files:
            at = file.text.find(text)
            while at >= 0:
                site = file.site_at(at)
                if site and at < site.command.end:
                    yield site
                    at = site.command.end - 1
                at = file.text.find(text, at + 1)

    def files_naming(self, name: str) -> list[Listfile]:
        """The files that may hold a lower-case name, in any letter case."""
        return self._lowered.having(name)

    def sites_naming(self, file_name: str) -> list[Site]:
        """The commands of all files that hold a file's name, in any letter case."""
        name = file_name.encode("ascii", "replace").decode().lower()
        return [
            site
            for file in self._lowered.having(name)
            for site in dict.fromkeys(map(file.site_at, offsets_of(name, file.lowered)))
            if site and file_name.lower() in site.command.text.lower()
        ]

    def calls(self, *names: str) -> list[Site]:
        """The commands of all files that have one of these lower-case names."""
        if names not in self._calls:
            files = sorted({f for name in names for f in self._lowered.having(name)}, key=by_path)
            self._calls[names] = [site for file in files for site in file.calls(*names)]
        return list(self._calls[names])

    @cached_property
    def _defining(self) -> dict[str, list[tuple[Listfile, int]]]:
        places = defaultdict(list)
        for file in self.all_files:
            for pattern in _DEFINITIONS:
                for found in pattern.finditer(file.lowered):
                    places["" if "{" in found[1] else found[1]].append((file, found.start()))
        return places

    def definitions(self, name: str) -> list[Site]:
        """The `function()` and `macro()` commands that define the lower-case `name`.

        Those whose name is computed are found under the empty one.
        """
        if name not in self._definitions:
            self._definitions[name] = []
            for file, offset in self._defining.get(name, ()):
                site = file.site_at(offset)
                if site and site.offset == offset and site.name in ("function", "macro"):
                    self._definitions[name].append(site)
        return self._definitions[name]
