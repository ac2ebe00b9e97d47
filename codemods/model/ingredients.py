"""What a command's result is made of, where the model does not work the result out."""

import re
from typing import NamedTuple

from codemods.caching import cached_method
from codemods.language.roles import Access, Kind
from codemods.model.calls import Call, Evaluate
from codemods.model.patterns import Pattern

_WORD = re.compile(r"[A-Z0-9]+")
_PART_OF_NAME = re.compile(r"[\w\\]+")


class _Ingredients(NamedTuple):
    """All is in upper case, since the case may be changed on the way."""

    text: str
    words: frozenset[str]
    joined_to_unknown: frozenset[str]
    """The words that the command spells, if it also takes unknown text."""


class IngredientIndex:
    """Finds the commands that may make a name, by the name's words."""

    def __init__(self, calls: list[Call], evaluate: Evaluate) -> None:
        self._ingredients = {call: _ingredients(call, evaluate) for call in calls}

    def making(self, name: str) -> list[Call]:
        having_all, joining = set(self._ingredients), set[Call]()
        for word in _WORD.findall(name.upper()):
            having, joins = self._with_word(word)
            having_all &= having
            joining |= joins
        found = having_all | joining
        return sorted(found, key=lambda call: (call.site.file.path, call.site.offset))

    @cached_method
    def _with_word(self, word: str) -> tuple[set[Call], set[Call]]:
        having, joining = set[Call](), set[Call]()
        for call, ingredients in self._ingredients.items():
            # One or two letters are a part of almost any text.
            if word in (ingredients.words if len(word) < 3 else ingredients.text):
                having.add(call)
            if word in ingredients.joined_to_unknown:
                joining.add(call)
        return having, joining


def _ingredients(call: Call, evaluate: Evaluate) -> _Ingredients:
    spelled = []
    for word, role in zip(call.site.words, call.roles, strict=True):
        if Access.READ in role.access:
            spelled.append(f"${{{word}}}")
        elif not role.access and not role.is_keyword and role.kind is not Kind.PATTERN:
            spelled.append(re.sub(r"@(\w+)@", r"${\1}", word))
    inputs = [item for text in spelled for item in evaluate(call.site, text).seen_items]
    joined = set()
    if not all(item.literal for item in inputs):
        for text in spelled:
            if _PART_OF_NAME.fullmatch(known := Pattern.spelled(text).filled("_")):
                joined.update(re.findall("[A-Z0-9]{3,}", known.upper()))
    text = " ".join(item.filled(" ") for item in inputs).upper()
    return _Ingredients(text, frozenset(_WORD.findall(text)), frozenset(joined))
