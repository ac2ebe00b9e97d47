"""Finds words in a text. A `-D` or an escape such as `\\n` before a word is no part of it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import filterfalse
from typing import Generic, TypeVar

WORD = re.compile(r"[A-Za-z0-9_]+")
_WORD_LETTERS = frozenset(filter(WORD.match, map(chr, range(128))))
_LEAD_INS = ("-D", "\\n", "\\r", "\\t")
_WORD_OR_LEAD_IN = re.compile(r"([A-Za-z0-9_]+)|\\[nrt]|-D")
_SURE_WORD = re.compile(r"(?<![A-Za-z0-9_\\-])[A-Za-z0-9_]+")  # It has no lead-in.
_ONLY_WORDS = bytes(b if WORD.match(chr(b)) or chr(b) == "{" else ord(" ") for b in range(256))

_T = TypeVar("_T")


class WordIndex(Generic[_T]):
    """Finds the owners of the texts that hold a word. They come in the order of the mapping."""

    def __init__(self, texts: Mapping[_T, str]) -> None:
        self._texts, self._owners = texts, list(texts)
        self._places: dict[bytes, list[int]] = defaultdict(list)
        for place, text in enumerate(texts.values()):
            for word in _words_with_braces(text):
                self._places[word].append(place)

    def having(self, text: str) -> list[_T]:
        """For a word, or a text of several such as a file's name."""
        if WORD.fullmatch(text):
            return self._having_any([text.encode(), b"{" + text.encode()])
        candidates = min(map(self.having, _SURE_WORD.findall(text)), key=len, default=self._owners)
        return [owner for owner in candidates if text in self._texts[owner]]

    def spelling(self, text: str) -> list[_T]:
        """As `having`, but a word does not count as the name in a `${}`."""
        return self._having_any([text.encode()]) if WORD.fullmatch(text) else self.having(text)

    def having_in_any_case(self, text: str) -> list[_T]:
        """Those that may hold a lower-case text."""
        found = []
        for word in map(str.encode, _SURE_WORD.findall(text)):
            found.append(self._having_any([word, b"{" + word, *self._other_cases.get(word, ())]))
        return min(found, key=len, default=self._owners)

    def having_part(self, text: str) -> list[_T]:
        """Those that may hold a text, also within longer words."""
        # The first letter may be that of a lead-in.
        longest = max(_SURE_WORD.findall(text), key=len, default="")[1:]
        return self._having_any(self._around(longest)) if longest else self._owners

    def words_around(self, text: str) -> list[str]:
        """The words of which `text` is a part."""
        return sorted({word.lstrip(b"{").decode() for word in self._around(text)})

    def _having_any(self, words: Iterable[bytes]) -> list[_T]:
        places: set[int] = set()
        for word in words:
            places.update(self._places.get(word, ()))
        return [self._owners[place] for place in sorted(places)]

    def _around(self, text: str) -> list[bytes]:
        words, part, found, at = self._vocabulary, _ascii(text), [], 0
        while (at := words.find(part, at)) >= 0:
            start, at = words.rfind(b" ", 0, at) + 1, words.index(b" ", at)
            found.append(words[start:at])
        return found

    @cached_property
    def _vocabulary(self) -> bytes:
        return b" ".join(self._places) + b" "

    @cached_property
    def _other_cases(self) -> dict[bytes, list[bytes]]:
        spellings = defaultdict(list)
        for word in filterfalse(bytes.islower, self._places):
            spellings[word.lower().lstrip(b"{")].append(word)
        return spellings


def words_in(text: str) -> set[str]:
    return set(map(bytes.decode, _words_with_braces(text.replace("{", " "))))


def _words_with_braces(text: str) -> set[bytes]:
    """A word keeps the `{` before it. Bytes are quicker to split than text."""
    data = _ascii(text).replace(b"{", b" {").replace(b"-D", b" ")
    if "\\" in text:
        data = data.replace(b"\\n", b" ").replace(b"\\r", b" ").replace(b"\\t", b" ")
    return set(data.translate(_ONLY_WORDS).split())


def _ascii(text: str) -> bytes:
    return text.encode("ascii", "replace")


def offsets_by_word(text: str) -> dict[str, list[int]]:
    offsets = defaultdict(list)
    for found in _WORD_OR_LEAD_IN.finditer(text):
        offsets[found[1]].append(found.start())
    return offsets


def offsets_of(word: str, text: str) -> list[int]:
    """Where `word` is not a part of a longer one."""
    found = []
    at = text.find(word)
    while at >= 0:
        end = at + len(word)
        if text[end : end + 1] not in _WORD_LETTERS:
            if text[at - 1 : at] not in _WORD_LETTERS or text[at - 2 : at] in _LEAD_INS:
                found.append(at)
        at = text.find(word, at + 1)
    return found
