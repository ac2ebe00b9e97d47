"""For one expression: the rewrite that is right, or the reason to leave it."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from codemods.language import genex
from codemods.language.roles import Kind
from codemods.model.flow import Step
from codemods.model.model import Model
from codemods.project.edits import Edit
from codemods.project.listfile import Site
from codemods.rules.quote_genex import expand_lists
from codemods.rules.quote_genex.case import Case
from codemods.rules.quote_genex.destination import (
    BROKEN_BY_SPLITTING,
    Destinations,
    starts_like_a_path,
)
from codemods.rules.quote_genex.doubts import doubt
from codemods.rules.quote_genex.layout import lay_out, quoted
from codemods.rules.quote_genex.objections import objection
from codemods.rules.quote_genex.occurrences import KEPT_SEMICOLON, Occurrence, occurrences

Purpose = Literal["repair", "guard", "style"]

_BY_URGENCY = ("repair", "guard", "style")
_TAKES_MORE_ARGUMENTS = frozenset(
    {Kind.LIST, Kind.JOINED, Kind.DEFINITIONS, Kind.PATHS, Kind.VARIABLE}
)
_FOR_NEXT_ARGUMENT = ("debug", "optimized", "general")
_OWN_ARGUMENT = "a semicolon outside it is meant to split; give it an argument of its own"


class Decision(NamedTuple):
    purpose: Purpose
    message: str
    edits: tuple[Edit, ...] = ()
    splits_again: Step | None = None
    """A later place that needs a person."""
    unsafe: bool = False


class _Leave(Exception):
    """Why an expression stays, and what a person should do."""


class Decider:
    def __init__(self, model: Model) -> None:
        self.destinations = Destinations(model)
        self._expansions: dict[Site, Edit | str] = {}

    def decide(self, occurrence: Occurrence) -> Decision:
        cases = [Case(item, self.destinations) for item in occurrence.items()]
        expressions = [case for case in cases if case.occurrence.has_expression]
        main = min(expressions, key=lambda case: _BY_URGENCY.index(_purpose(case)))
        again = next(filter(None, map(_breaks_at, expressions)), None)
        try:
            for case in expressions:
                if reason := objection(case):
                    raise _Leave(reason)
            if len(cases) > 1:
                _check_separable(cases)
            edits = (_replacement(occurrence, cases), *self._expansion(main))
        except _Leave as reason:
            return Decision(_purpose(main), f"left unquoted: {reason}", (), again)
        if mended := next(filter(None, (case.mended for case in expressions)), None):
            return Decision("repair", mended.message, edits, again, unsafe=True)
        for case in expressions:
            if message := doubt(case):
                return Decision(_purpose(main), message, edits, again, unsafe=True)
        return Decision(_purpose(main), _message(main, expands=len(edits) > 1), edits, again)

    def stays_whole(self, occurrence: Occurrence) -> bool:
        """Whether it is one argument today, as far as is known."""
        return occurrence.closed and not Case(occurrence, self.destinations).is_split

    def _expansion(self, case: Case) -> list[Edit]:
        if not _needs_expansion(case):
            return []
        if case.site not in self._expansions:
            self._expansions[case.site] = self._expansion_of(case.site)
        found = (
            expand_lists.obstacle_within(case.occurrence, case.model) or self._expansions[case.site]
        )
        if isinstance(found, str):
            raise _Leave(
                f"its words must stay apart, but {found}; write one expression for each word"
            )
        return [found]

    def _expansion_of(self, site: Site) -> Edit | str:
        """The edit that adds the keyword to a command, or why there is none."""
        model = self.destinations.model
        meant = {
            index
            for other in occurrences(site)
            if other.closed
            and len(other.items()) == 1
            and Case(other, self.destinations).yields_list
            and not expand_lists.obstacle_within(other, model)
            for index in range(other.first, other.first + len(other.pieces))
        }
        return expand_lists.obstacle(model, site, meant) or expand_lists.insertion(site)


def _breaks_at(case: Case) -> Step | None:
    destination = case.destination
    return destination.splits_again if destination.breaks_there and case.may_be_split else None


def _check_separable(cases: Sequence[Case]) -> None:
    """Whether the items of one argument can each be written as an argument."""
    first = cases[0]
    keywords = first.destinations.keywords(first.site)
    keeps_position = first.kind_here in _TAKES_MORE_ARGUMENTS
    for case in cases:
        text = genex.spell(case.occurrence.parts)
        # CMake does not split between square brackets.
        if text.count("[") != text.count("]"):
            raise _Leave(_OWN_ARGUMENT)
        if not case.occurrence.has_expression and re.search(r'^\[|"', text):
            raise _Leave(_OWN_ARGUMENT)
        if _needs_expansion(case) or (case is not first and case.is_split and not keeps_position):
            raise _Leave(_OWN_ARGUMENT)
        keeps_position = keeps_position and text not in keywords


def _replacement(occurrence: Occurrence, cases: Sequence[Case]) -> Edit:
    text, file = " ".join(map(_argument, cases)), occurrence.site.file
    start, end = occurrence.pieces[0].offset, occurrence.pieces[-1].end
    if text.endswith(("\n", " ", "\t")) and file.text.startswith(("\n", "\r\n"), end):
        text = text.rstrip()
    return Edit(file.path, start, end, text)


def _argument(case: Case) -> str:
    occurrence, destination = case.occurrence, case.destination
    if not occurrence.has_expression:
        return genex.spell(occurrence.parts).replace(KEPT_SEMICOLON, "\\;")
    follows_keyword = case.site.words[occurrence.first - 1] in _FOR_NEXT_ARGUMENT
    may_repeat = destination.kind in _TAKES_MORE_ARGUMENTS and not destination.exact
    may_repeat = may_repeat and not case.read_back_at
    may_repeat = may_repeat or (destination.kind is Kind.COMMAND and case.yields_list)
    if case.mended:
        # Its parts have lost their places, by which lines and comments are kept.
        has_comments = any("#" in (piece.leading or "") for piece in occurrence.pieces[1:])
        text = None if has_comments else quoted(case.mended.parts)
    else:
        text = lay_out(occurrence, case.joined.parts, may_repeat=may_repeat and not follows_keyword)
    if text is None:
        reason = "as one argument it would be too long or part its comments from their items"
        if case.read_back_at:
            reason += f", and {case.project.place(case.read_back_at)} reads its items back"
        raise _Leave(
            f"{reason}; collect its items in a variable, and quote the expression around that"
        )
    return text


def _needs_expansion(case: Case) -> bool:
    if case.destination.kind is not Kind.COMMAND or not case.yields_list:
        return False
    call = case.model.call(case.site)
    return not (call and call.has(expand_lists.KEYWORD))


def _purpose(case: Case) -> Purpose:
    if not case.occurrence.closed:
        return "guard"
    if case.mended:
        return "repair"
    if not case.can_split:
        return "style"
    kind = case.destination.kind
    if case.joined.mends_syntax and kind is not Kind.CONCATENATION:
        return "repair"
    breaks = kind in BROKEN_BY_SPLITTING or case.destination.breaks_there
    breaks = breaks or (kind is Kind.PATHS and starts_like_a_path(case.occurrence, case.model))
    return "repair" if breaks and case.is_split else "guard"


def _message(case: Case, *, expands: bool) -> str:
    purpose, name, splits = _purpose(case), case.site.command.name, case.occurrence.splits
    if purpose == "style":
        return "style: quote this generator expression, which cannot split"
    if purpose == "repair" and case.joined.mends_syntax:
        message = "repairs a broken build: the spaces in this condition act as semicolons"
    elif purpose == "repair":
        cause = "" if splits else f" by the list {case.known_lists[0].text}"
        message = f"repairs a broken build: the expression is split{cause} before {name}() reads it"
    elif splits:
        message = "guards against a list: it is split, and works only if it is joined again"
    else:
        variable = (case.contents or case.variables)[0].text
        message = f"guards against a list: one in {variable} would split the expression"
    if expands:
        message += f"; {expand_lists.KEYWORD} keeps its words apart"
    if again := case.destination.splits_again:
        message += f"; {case.project.place(again.site)} expands it unquoted"
    return message
