"""What a list property of a target means, however its generator expressions are grouped."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from codemods.language import genex
from codemods.language.conditions import is_false
from codemods.language.genex_folding import fold_expressions
from codemods.verify.facts import Aspect, Value


def property_aspect(key: str) -> Aspect:
    return Aspect(f"{key} item", "set" if key.endswith("COMPILE_DEFINITIONS") else "list")


def property_items(key: str, value: str) -> Value:
    try:
        items = list(_items(genex.parse(_without_constants(value)).parts))
    except genex.TooDeepError:
        return (value,)
    if key.endswith("_DIRECTORIES"):
        return tuple(re.sub(r"(?<=[^/:])/(?=>*$)", "", item) for item in items)
    if not key.endswith("COMPILE_DEFINITIONS"):
        return tuple(items)
    return tuple(sorted({macro for item in items for macro in _macros_in(item)}))


def _without_constants(value: str) -> str:
    """`$<$<BOOL:ON>:a>` and `$<1:a>` give `a`, which is what removing an option leaves."""
    value = re.sub(r"\$<([01]):", r"$<$<BOOL:\1>:", value)
    return fold_expressions(value, lambda text: None if "$" in text else not is_false(text))


def _items(parts: Sequence[genex.Part]) -> Iterator[str]:
    """`$<C:a;b>` gives `$<C:a>` and `$<C:b>`. CMake drops empty items."""
    for is_break, group in groupby(parts, lambda part: isinstance(part, genex.Break)):
        first, *others = item = list(group)
        if is_break:
            continue
        if others or not isinstance(first, genex.Expression):
            yield genex.spell(item)
        elif first.distributes:
            content = genex.parse(",".join(map(genex.spell, first.parameters))).parts
            yield from (f"$<{genex.spell(first.head)}:{inner}>" for inner in _items(content))
        else:
            yield _without_empty_items(first)


def _without_empty_items(expression: genex.Expression) -> str:
    parameters = (
        ";".join(_items(parts))
        if expression.takes(index) is genex.Takes.CONTENT
        else genex.spell(parts)
        for index, parts in enumerate(expression.parameters)
    )
    colon = ":" if expression.parameters else ""
    return f"$<{genex.spell(expression.head)}{colon}{','.join(parameters)}>"


def _macros_in(definition: str) -> list[str]:
    """`A -DB=1` reaches the compiler as two macros, because CMake escapes only the value."""
    name, equals, value = definition.partition("=")
    *others, last = [name] if "$<" in name else re.split(r"\s+-D", name.strip())
    return [*others, last + equals + value]
