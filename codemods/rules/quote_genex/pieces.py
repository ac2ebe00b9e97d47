"""Commands that treat each piece of a split expression as an argument of its own."""

import re
from collections.abc import Sequence

from codemods.language import genex
from codemods.language.genex import Break, Expression, Part, Text, Variable
from codemods.project.sites import Site
from codemods.project.values import ANY, ONE
from codemods.rules.quote_genex.destination import starts_like_a_path
from codemods.rules.quote_genex.occurrences import Occurrence
from codemods.rules.quote_genex.own_values import GIVEN, OwnValues

_NEEDS_NO_BASE = re.compile(r'/|[A-Za-z]:[/\\]|~|\$<|<|\\"')
_UNKNOWN = ANY + ONE + GIVEN


def _expanded(site: Site, text: str, values: OwnValues) -> list[list[str]]:
    """The pieces, for each way in which the variables can be filled in."""
    return [
        [piece for piece in value.split(";") if piece]
        for value in sorted(values.text(site, text.replace(genex.GAP, ";")))
    ]


def _without_tested_variables(occurrence: Occurrence) -> str:
    """A list in a condition adds no items to the result."""
    text, contents = genex.spell(occurrence.parts), occurrence.content_variables
    for variable in reversed(occurrence.inner_variables):
        if variable not in contents:
            text = text[: variable.start] + "1" + text[variable.start + len(variable.text) :]
    return text


def uncomputed_list(occurrence: Occurrence, values: OwnValues) -> Variable | None:
    """A variable in the content that the project may fill with items that are not known."""
    for variable in occurrence.content_variables:
        if any(ANY in value for value in values.text(occurrence.site, variable.text)):
            return variable
    return None


def path_doubt(occurrence: Occurrence, values: OwnValues) -> str | None:
    """Why joining could move a path, if it could."""
    text = _without_tested_variables(occurrence)
    if text.startswith("$<INSTALL_INTERFACE:"):
        return None
    is_broken = starts_like_a_path(occurrence, values)
    tests_list = any(
        values.is_list(occurrence.site, variable.text)
        for variable in occurrence.list_variables
        if variable not in occurrence.content_variables
    )
    for first, *later in _expanded(occurrence.site, text, values):
        if is_broken and (later or tests_list):
            later.insert(0, first.partition(">:" if ">:" in first else ":")[2] or ">")
        for piece in later:
            if piece[0] in _UNKNOWN and is_broken:
                continue
            if piece[0] == GIVEN and not occurrence.splits:
                continue
            if piece[0] == ">":
                return "split as it is, it also adds the source directory, which the build may need"
            if not _NEEDS_NO_BASE.match(piece):
                known = re.sub(f"[{_UNKNOWN}]+", "...", piece).rstrip(">")
                path = "a later path" if piece[0] in _UNKNOWN else known
                return f"{path} is made absolute only while it is an argument of its own"
    if not is_broken and (variable := uncomputed_list(occurrence, values)):
        return f"{variable.text} may hold a later path that is made absolute only while it is split"
    return None


def has_later_flag(site: Site, parts: Sequence[Part], values: OwnValues) -> bool:
    """Whether a variable brings a later piece whose `-D` is removed only while it is split."""
    expansions = _expanded(site, genex.spell(parts), values)
    return any(piece.startswith("-D") for _, *later in expansions for piece in later)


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
