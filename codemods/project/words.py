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
        found = [self._having_any(_keys(word)) for word in _words_to_look_up(text)]
        candidates = min(found, key=len, default=self._owners)
        if WORD.fullmatch(text):
            return candidates
        return [owner for owner in candidates if text in self._texts[owner]]

    def spelling(self, text: str) -> list[_T]:
        """As `having`, but a word does not count as the name in a `${}`."""
        return self._having_any([text.encode()]) if WORD.fullmatch(text) else self.having(text)

    def having_in_any_case(self, text: str) -> list[_T]:
        """Those that may hold a lower-case text."""
        found = []
        for word in _words_to_look_up(text):
            others = [other for key in _keys(word) for other in self._other_cases.get(key, ())]
            found.append(self._having_any([*_keys(word), *others]))
        return min(found, key=len, default=self._owners)

    def having_part(self, text: str) -> list[_T]:
        """Those that may hold a text, also within longer words."""
        # The first letter may be that of a lead-in.
        longest = max(WORD.findall(text), key=len, default="")[1:]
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
        if not WORD.fullmatch(text):
            return []
        words, part, found, at = self._vocabulary, text.encode(), [], 0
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
            spellings[word.lower()].append(word)
        return spellings


def _words_to_look_up(text: str) -> list[str]:
    """A lone letter may be that of a lead-in."""
    return [word for word in WORD.findall(text) if word[1:] or word == text]


def _keys(word: str) -> list[bytes]:
    """How the index may have a word. In `dir\\tool`, it takes the `t` for an escape."""
    key = word.encode()
    return [key, b"{" + key, key[1:]] if word[0] in "Ddnrt" else [key, b"{" + key]


def words_in(text: str) -> set[str]:
    return set(map(bytes.decode, _words_with_braces(text.replace("{", " "))))


def _words_with_braces(text: str) -> set[bytes]:
    """A word keeps the `{` before it. Bytes are quicker to split than text."""
    data = text.encode("ascii", "replace").replace(b"{", b" {").replace(b"-D", b" ")
    if "\\" in text:
        data = data.replace(b"\\n", b" ").replace(b"\\r", b" ").replace(b"\\t", b" ")
    return set(data.translate(_ONLY_WORDS).split())


def offsets_by_word(text: str) -> dict[str, list[int]]:
    offsets = defaultdict(list)
    for found in WORD.finditer(text):
        word, at = found[0], found.start()
        offsets[word].append(at)
        if text[at - 1 : at + 1] in _LEAD_INS:
            offsets[word[1:]].append(at + 1)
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
