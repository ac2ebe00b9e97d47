"""Finds words in a text. A `-D` or an escape such as `\\n` before a word is no part of it."""

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property
from typing import Generic, TypeVar

WORD = re.compile(r"[A-Za-z0-9_]+")
_WORD_LETTERS = frozenset(filter(WORD.match, map(chr, range(128))))
_LEAD_INS = ("-D", "\\n", "\\r", "\\t")
_WORD_OR_LEAD_IN = re.compile(r"([A-Za-z0-9_]+)|\\[nrt]|-D")
_ONLY_WORDS = bytes(byte if WORD.match(chr(byte)) else ord(" ") for byte in range(256))
_SCANS_BEFORE_INDEXING = 50

_T = TypeVar("_T")


class WordSearch(Generic[_T]):
    """Scans the texts for the first few words, and then makes an index of them."""

    def __init__(self, texts: Mapping[_T, str]) -> None:
        self._texts = texts
        self._found: dict[str, list[_T]] = {}

    def having(self, word: str) -> list[_T]:
        """Those whose text may hold `word`."""
        if word not in self._found:
            first = len(self._found) >= _SCANS_BEFORE_INDEXING and WORD.match(word)
            owners = self.by_word.get(first[0], []) if first else self._texts
            if first and first[0] == word:
                return list(owners)
            self._found[word] = [owner for owner in owners if word in self._texts[owner]]
        return self._found[word]

    @cached_property
    def by_word(self) -> dict[str, list[_T]]:
        owners = defaultdict(list)
        for owner, text in self._texts.items():
            for word in words_in(text):
                owners[word].append(owner)
        return owners


def words_in(text: str) -> set[str]:
    for lead_in in _LEAD_INS:
        text = text.replace(lead_in, " ")
    return set(text.encode("ascii", "replace").translate(_ONLY_WORDS).decode().split())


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
