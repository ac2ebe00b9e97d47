"""What a text is made of, where the model does not work the text out."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Generic, NamedTuple, TypeVar

from codemods.caching import cached_method
from codemods.model.origins import Origins
from codemods.model.patterns import Pattern
from codemods.project.listfile import Site

_WORD = re.compile(r"[A-Z0-9]+")
_PART_OF_NAME = re.compile(r"[\w\\]+")
_LOOSE_END = re.compile(r"_\b|\b_")

_Maker = TypeVar("_Maker")


class _Ingredients(NamedTuple):
    """What one command takes. All is in upper case, since the case may be changed on the way."""

    words: str
    """Each between spaces."""
    joined: frozenset[str]
    """The words that the command spells, if it also takes unknown text."""


class IngredientIndex(Generic[_Maker]):
    """Finds the code that may make a name, by the name's words."""

    def __init__(self, origins: Origins) -> None:
        self._origins = origins
        self._makers: dict[_Ingredients, list[_Maker]] = defaultdict(list)

    def add(self, maker: _Maker, site: Site, texts: list[str]) -> None:
        """For code that may make a name from these texts. It comes before any question."""
        origins = self._origins.of(site, texts)
        known = [" ".join(item.filled(" ") for item in items).upper() for items in origins.values()]
        for (origin, items), own in zip(origins.items(), known, strict=True):
            # With a loose end, it joins a part of a name to what comes from any of the others.
            words = set(_WORD.findall(" ".join(known) if _LOOSE_END.search(own) else own))
            is_open = origin is site and not all(item.literal for item in items)
            joined = frozenset(_spelled_words(texts) if is_open else ())
            self._makers[_Ingredients(" ".join(["", *sorted(words), ""]), joined)].append(maker)

    def making(self, name: str) -> list[_Maker]:
        having_all, joining = set(self._makers), set[_Ingredients]()
        for word in _WORD.findall(name.upper()):
            having, joins = self._with_word(word)
            having_all &= having
            joining |= joins
        found = sorted(having_all | joining, key=lambda each: (each.words, sorted(each.joined)))
        return list(dict.fromkeys(maker for each in found for maker in self._makers[each]))

    @cached_method
    def _with_word(self, word: str) -> tuple[set[_Ingredients], set[_Ingredients]]:
        # One or two letters are a part of almost any text.
        text = word if len(word) > 2 else f" {word} "
        having = {each for each in self._makers if text in each.words}
        return having, {each for each in self._makers if word in each.joined}


def _spelled_words(texts: list[str]) -> Iterator[str]:
    for text in texts:
        if _PART_OF_NAME.fullmatch(known := Pattern.spelled(text).filled("_")):
            yield from re.findall("[A-Z0-9]{3,}", known.upper())
