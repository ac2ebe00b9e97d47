"""Finds words, calls and definitions in all listfiles, and parses only those that have one."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from codemods.caching import cached_method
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
        for name, attribute in vars(Searches).items():
            if isinstance(attribute, cached_property):
                vars(self).pop(name, None)

    @cached_property
    def _words(self) -> WordIndex[Listfile]:
        return WordIndex({file: file.text for file in self.all_files})

    @cached_method
    def files_with(self, word: str) -> list[Listfile]:
        """The files that may hold `word`, other than as a part of a longer one."""
        return self._words.having(word)

    def files_spelling(self, word: str) -> list[Listfile]:
        """The files that may hold `word` outside `${}`."""
        return self._words.spelling(word)

    def files_with_part(self, text: str) -> list[Listfile]:
        """The files that hold `text`, also as a part of a longer word."""
        return [file for file in self._words.having_part(text) if text in file.text]

    def words_around(self, text: str) -> list[str]:
        """The words in all files of which `text` is a part."""
        return self._words.words_around(text)

    @cached_method
    def sites_with(self, word: str) -> Sequence[Site]:
        """The commands of all files that may hold `word`."""
        files = self.files_with(word)
        return [site for file in files for site in file.sites_with(word)]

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

    @cached_method
    def files_naming(self, name: str) -> list[Listfile]:
        """The files that may hold a lower-case name, in any letter case."""
        files = self._words.having_in_any_case(name)
        is_word = WORD.fullmatch(name)
        return [file for file in files if is_word or name in file.lowered]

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
        return list(self._calls(names))

    @cached_method
    def _calls(self, names: tuple[str, ...]) -> list[Site]:
        return [site for file in self.files_naming_any(names) for site in file.calls(*names)]

    @cached_property
    def _defining(self) -> dict[str, list[tuple[Listfile, int]]]:
        places = defaultdict(list)
        for file in self.files_naming_any(("function", "macro")):
            for pattern in _DEFINITIONS:
                for found in pattern.finditer(file.lowered):
                    places["" if "{" in found[1] else found[1]].append((file, found.start()))
        return places

    @cached_method
    def definitions(self, name: str) -> list[Site]:
        """The `function()` and `macro()` commands that define the lower-case `name`.

        Those whose name is computed are found under the empty one.
        """
        found = []
        for file, offset in self._defining.get(name, ()):
            site = file.site_at(offset)
            if site and site.offset == offset and site.name in ("function", "macro"):
                found.append(site)
        return found
