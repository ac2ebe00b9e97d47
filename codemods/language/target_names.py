"""What a target may be called, and where the text of an argument names one."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from codemods.language import genex
from codemods.language.genex_parameters import Takes, takes_target

RESERVED = frozenset(
    "all clean help install preinstall edit_cache rebuild_cache "
    "ALL_BUILD ZERO_CHECK INSTALL".split()
)
# These names are CMake's only in a project that has one of the words.
RESERVED_WITH = {
    "test": ("enable_testing", "ENABLE_TESTING", "CTest", "Dart"),
    "RUN_TESTS": ("enable_testing", "ENABLE_TESTING", "CTest", "Dart"),
    "package": ("CPack", "CPackConfig"),
    "PACKAGE": ("CPack", "CPackConfig"),
    "package_source": ("CPack", "CPackSourceConfig"),
}
_OPENING = re.compile(r".*(?:>|\$<\w+):")


class Name(NamedTuple):
    start: int
    text: str
    expression: str
    """The generator expression that takes it for a target; "" if it is an item of the list."""


def is_valid_name(name: str) -> bool:
    return bool(re.fullmatch(r"[A-Za-z0-9_.+-]+", name))


def names_in(text: str, *, is_list_of_targets: bool) -> list[Name]:
    """The parameters that take a target, and in a list of targets also the items.

    A name may hold references, or expressions whose result is not known.
    """
    try:
        parts = genex.parse(text).parts
    except genex.TooDeepError:
        return []
    names = list(_items(parts, "")) if is_list_of_targets else []
    for part in genex.walk(parts):
        if isinstance(part, genex.Expression) and takes_target(part.name, len(part.parameters)):
            names += _items(part.parameters[0], part.name)
    return names


def _items(parts: Sequence[genex.Part], expression: str) -> Iterator[Name]:
    items: list[list[genex.Part]] = [[]]
    for part in parts:
        if isinstance(part, genex.Break):
            items.append([])
        else:
            items[-1].append(part)
    for item in filter(None, items):
        first = item[0]
        if len(item) > 1 or not isinstance(first, genex.Expression):
            yield _without_half_an_expression(Name(first.start, genex.spell(item), expression))
            continue
        # As in `$<BUILD_INTERFACE:a>`, the result is made of these parameters.
        for index, parameter in enumerate(first.parameters):
            if first.takes(index) in (Takes.CONTENT, Takes.LIST):
                yield from _items(parameter, expression)


def _without_half_an_expression(name: Name) -> Name:
    """An expression can spread over several arguments, as in `$<$<CONFIG:Debug>:a b>`."""
    unclosed = name.text.count("$<") - name.text.count(">")
    if unclosed > 0 and (opening := _OPENING.match(name.text)):
        return name._replace(start=name.start + opening.end(), text=name.text[opening.end() :])
    return name._replace(text=name.text.rstrip(">")) if unclosed < 0 else name
