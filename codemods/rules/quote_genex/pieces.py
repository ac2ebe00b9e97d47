"""Commands that treat each piece of a split expression as an argument of its own."""

import re
from collections.abc import Sequence

from codemods.language import genex
from codemods.language.genex import Break, Expression, Part, Text
from codemods.project.values import ANY, ONE, Evaluator
from codemods.rules.quote_genex.destination import starts_like_a_path
from codemods.rules.quote_genex.occurrences import Occurrence

_NEEDS_NO_BASE = re.compile(r'/|[A-Za-z]:[/\\]|~|\$<|<|\\"')


def _expanded(occurrence: Occurrence, values: Evaluator) -> list[list[str]]:
    """The pieces, for each way in which the content's variables can be filled in."""
    text = genex.spell(occurrence.parts).replace(genex.GAP, ";")
    return [
        [piece for piece in value.split(";") if piece]
        for value in values.text(occurrence.site, text)
    ]


def path_doubt(occurrence: Occurrence, values: Evaluator) -> str | None:
    """Why joining could move a path, if it could."""
    if genex.spell(occurrence.parts).startswith("$<INSTALL_INTERFACE:"):
        return None
    is_broken = starts_like_a_path(occurrence)
    for first, *later in _expanded(occurrence, values):
        if not later:
            continue
        if is_broken:
            later.insert(0, first.partition(":")[2] or ">")
        for piece in later:
            if piece[0] in (ANY, ONE) and (is_broken or not occurrence.splits):
                continue
            if piece[0] == ">":
                return "split as it is, it also adds the source directory, which the build may need"
            if not _NEEDS_NO_BASE.match(piece):
                path = (
                    "a later path"
                    if piece[0] in (ANY, ONE)
                    else re.sub(f"[{ANY}{ONE}]+", "...", piece)
                )
                return (
                    f"{path.rstrip('>')} is made absolute only while it is an argument of its own"
                )
    return None


def flag_in_list_variable(occurrence: Occurrence, values: Evaluator) -> bool:
    """Whether a variable brings a later piece whose `-D` is removed only while it is split."""
    spelled = {piece.rstrip(">") for piece in occurrence.text_pieces()}
    return any(
        piece.startswith("-D") and piece.rstrip(">") not in spelled and ":-D" not in first
        for first, *later in _expanded(occurrence, values)
        for piece in later
        if not any(ours.startswith(piece.split("=")[0]) for ours in spelled)
    )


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
