"""Finds words, calls and definitions in all listfiles, and parses only those that have one."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from codemods.project.listfile import Listfile, Site
from codemods.project.words import WORD, WordIndex, offsets_of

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
        for name in ("_words", "_defining"):
            vars(self).pop(name, None)
        self._files_with: dict[str, list[Listfile]] = {}
        self._files_naming: dict[str, list[Listfile]] = {}
        self._calls: dict[tuple[str, ...], list[Site]] = {}
        self._sites_with: dict[str, list[Site]] = {}
        self._definitions: dict[str, list[Site]] = {}

    @cached_property
    def _words(self) -> WordIndex[Listfile]:
        return WordIndex({file: file.text for file in self.all_files})

    def files_with(self, word: str) -> list[Listfile]:
        """The files that may hold `word`, other than as a part of a longer one."""
        if word not in self._files_with:
            self._files_with[word] = self._words.having(word)
        return self._files_with[word]

    def files_spelling(self, word: str) -> list[Listfile]:
        """The files that may hold `word` outside `${}`."""
        return self._words.spelling(word)

    def files_with_part(self, text: str) -> list[Listfile]:
        """The files that hold `text`, also as a part of a longer word."""
        return [file for file in self._words.having_part(text) if text in file.text]

    def words_around(self, text: str) -> list[str]:
        """The words in all files of which `text` is a part."""
        return self._words.words_around(text)

    def sites_with(self, word: str) -> Sequence[Site]:
        """The commands of all files that may hold `word`."""
        if word not in self._sites_with:
            files = self.files_with(word)
            self._sites_with[word] = [site for file in files for site in file.sites_with(word)]
        return self._sites_with[word]

    def sites_with_part(self, text: str) -> Iterator[Site]:
        """The commands of all files that hold `text`, also as a part of a longer word."""
        for file in self.files_with_part(text):
            at = file.text.find(text)
            while at >= 0:
                site = file.site_at(at)
                if site and at < site.command.end:
                    yield site
                    at = site.command.end - 1
                at = file.text.find(text, at + 1)

    def files_naming(self, name: str) -> list[Listfile]:
        """The files that may hold a lower-case name, in any letter case."""
        if name not in self._files_naming:
            files = self._words.having_in_any_case(name)
            is_word = WORD.fullmatch(name)
            self._files_naming[name] = [file for file in files if is_word or name in file.lowered]
        return self._files_naming[name]

    def files_naming_any(self, names: Sequence[str]) -> list[Listfile]:
        return sorted({file for name in names for file in self.files_naming(name)}, key=by_path)

    def sites_naming(self, file_name: str) -> list[Site]:
        """The commands of all files that hold a file's name, in any letter case."""
        name = file_name.encode("ascii", "replace").decode().lower()
        return [
            site
            for file in self.files_naming(name)
            for site in dict.fromkeys(map(file.site_at, offsets_of(name, file.lowered)))
            if site and file_name.lower() in site.command.text.lower()
        ]

    def calls(self, *names: str) -> list[Site]:
        """The commands of all files that have one of these lower-case names."""
        if names not in self._calls:
            files = self.files_naming_any(names)
            self._calls[names] = [site for file in files for site in file.calls(*names)]
        return list(self._calls[names])

    @cached_property
    def _defining(self) -> dict[str, list[tuple[Listfile, int]]]:
        places = defaultdict(list)
        for file in self.files_naming_any(("function", "macro")):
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
