"""Commands that treat each piece of a split expression as an argument of its own."""

import re
from collections.abc import Sequence

from codemods.language import genex
from codemods.language.genex import Break, Expression, Part, Text
from codemods.model.model import Model
from codemods.model.patterns import Pattern
from codemods.model.values import Value
from codemods.project.listfile import Site
from codemods.rules.quote_genex.destination import is_known_list, starts_like_a_path
from codemods.rules.quote_genex.occurrences import Occurrence

DROPS_EVERY_FLAG_SINCE = (3, 26)
_NEEDS_NO_BASE = re.compile(r'~|\$<|<|"')


def _as_pieces(model: Model, site: Site, text: str) -> Value:
    return model.value(site, text.replace(genex.GAP, ";"))


def _later_pieces(value: Value) -> list[Pattern]:
    return sorted(filter(None, value.middles | value.lasts), key=str)


def _content_of(first: Pattern) -> Pattern:
    """What follows the condition in an expression's first piece."""
    separator = ">:" if ">:" in str(first) else ":"
    later = [part for piece in first.split(separator)[1:] for part in (separator, *piece)]
    return Pattern.of(*later[1:]) or Pattern.of(">")


def _without_tested_variables(occurrence: Occurrence) -> str:
    """A list in a condition adds no items to the result."""
    text, contents = genex.spell(occurrence.parts), occurrence.content_variables
    for variable in reversed(occurrence.inner_variables):
        if variable not in contents:
            text = text[: variable.start] + "1" + text[variable.start + len(variable.text) :]
    return text


def path_doubt(occurrence: Occurrence, model: Model, is_split: bool) -> str | None:
    """Why joining could move a path, if it could."""
    text = _without_tested_variables(occurrence)
    if text.startswith("$<INSTALL_INTERFACE:"):
        return None
    is_broken = starts_like_a_path(occurrence, model)
    if is_broken and not is_split:
        return None
    value = _as_pieces(model, occurrence.site, text)
    pieces = _later_pieces(value)
    if is_broken:
        tests_list = any(
            is_known_list(model, occurrence.site, variable)
            for variable in occurrence.list_variables
            if variable not in occurrence.content_variables
        )
        firsts = value.firsts | value.singles if tests_list else value.firsts
        pieces = [*sorted(map(_content_of, firsts), key=str), *pieces]
    for piece in pieces:
        if (is_broken and not piece.start) or (piece.is_given and not occurrence.splits):
            continue
        if piece.start.startswith(">"):
            return "split as it is, it also adds the source directory, which the build may need"
        if not piece.is_absolute and not _NEEDS_NO_BASE.match(piece.start):
            path = str(piece).rstrip(">") if piece.start else "a later path"
            return f"{path} is made absolute only while it is an argument of its own"
    return None


def has_later_flag(site: Site, parts: Sequence[Part], model: Model) -> bool:
    """Whether a variable brings a later piece whose `-D` is removed only while it is split."""
    pieces = _later_pieces(_as_pieces(model, site, genex.spell(parts)))
    return any(piece.start.startswith("-D") for piece in pieces)


def without_later_flags(parts: Sequence[Part], after: set[int]) -> tuple[Part, ...]:
    """`parts` without the `-D` of each text that starts at one of the offsets in `after`."""
    result: list[Part] = []
    for part in parts:
        if isinstance(part, Expression):
            parameters = tuple(without_later_flags(p, after) for p in part.parameters)
            part = part._replace(parameters=parameters)
        elif isinstance(part, Text) and part.start in after:
            part = part._replace(text=part.text.removeprefix("-D"))
        result.append(part)
    return tuple(result)


def piece_starts(occurrence: Occurrence) -> set[int]:
    return {part.start + 1 for part in genex.walk(occurrence.parts) if isinstance(part, Break)}
