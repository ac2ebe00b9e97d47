"""For one expression: the rewrite that is right, or the reason to leave it."""

from collections.abc import Sequence
from functools import cached_property
from typing import Literal, NamedTuple

from codemods.cst.nodes import Bracket
from codemods.language import genex
from codemods.language.genex import Break, Part, Variable
from codemods.language.positions import ONE_ARGUMENT_KEYWORDS, Kind
from codemods.project.edits import Edit
from codemods.project.flow import Step
from codemods.project.values import Evaluator
from codemods.rules.quote_genex import expand_lists, pieces
from codemods.rules.quote_genex.destination import (
    BROKEN_BY_SPLITTING,
    Destination,
    Destinations,
    starts_like_a_path,
)
from codemods.rules.quote_genex.joining import Joined, join
from codemods.rules.quote_genex.layout import lay_out, quoted
from codemods.rules.quote_genex.occurrences import Occurrence, in_result, occurrences

Purpose = Literal["repair", "guard", "style"]

_TAKES_MORE_ARGUMENTS = frozenset(
    {Kind.LIST, Kind.JOINED, Kind.DEFINITIONS, Kind.PATHS, Kind.VARIABLE}
)
_LONGEST_ADVICE = 120


class Decision(NamedTuple):
    purpose: Purpose
    message: str
    edits: tuple[Edit, ...] = ()
    splits_again: Step | None = None
    """A later place that needs a person."""


class _Leave(Exception):
    """Why an expression stays, and what a person should do."""


class Case:
    def __init__(self, occurrence: Occurrence, destinations: Destinations) -> None:
        self.occurrence, self.site = occurrence, occurrence.site
        self.destinations, self.project = destinations, destinations.project
        self.values = self.project.analysis(Evaluator)
        self.kind_here = destinations.kind_at(self.site, occurrence.first)
        self.variables = self._unsure(occurrence.inner_variables)
        self.contents = [v for v in occurrence.content_variables if v in self.variables]
        self.can_split = occurrence.splits or bool(self.variables)

    def _unsure(self, variables: Sequence[Variable]) -> list[Variable]:
        return [v for v in variables if not self.values.is_one_by_definition(v.text[2:-1])]

    @cached_property
    def known_list(self) -> Variable | None:
        """A variable in the content that the project itself makes a list."""
        return next((v for v in self.contents if self.values.is_list(self.site, v.text)), None)

    def _all_single(self, variables: Sequence[Variable]) -> bool:
        return all(v.text[0] == "$" and self.values.is_single(self.site, v.text) for v in variables)

    @cached_property
    def destination(self) -> Destination:
        needs_following = self.occurrence.splits or self.contents
        if needs_following or (
            self.kind_here is Kind.UNKNOWN and self._unsure(self.occurrence.outer_variables)
        ):
            return self.destinations.of(self.occurrence)
        return Destination(self.kind_here)

    @cached_property
    def joined(self) -> Joined:
        kind = self.destination.kind
        joined = join(
            self.occurrence.parts,
            " " if kind is Kind.STRING else ";",
            exact=self.destination.exact and kind is Kind.VARIABLE,
            works_split=kind not in BROKEN_BY_SPLITTING,
        )
        if kind is Kind.DEFINITIONS or self.site.name == "add_compile_definitions":
            starts = pieces.piece_starts(self.occurrence)
            return joined._replace(parts=pieces.without_later_flags(joined.parts, starts))
        return joined

    def decide(self) -> Decision:
        try:
            self._check_spelling()
            self._check_outside()
            self._check_destination()
            edits = (*self._quoting(), *self._expansion())
        except _Leave as reason:
            purpose = self._purpose() if self.occurrence.closed else "guard"
            return Decision(purpose, f"left unquoted: {reason}", (), self._breaks_at())
        return Decision(self._purpose(), self._message(len(edits) > 1), edits, self._breaks_at())

    def _breaks_at(self) -> Step | None:
        destination = self.destination
        may_be_list = self.occurrence.splits or not self._all_single(self.contents)
        return destination.splits_again if destination.breaks_there and may_be_list else None

    def _advice(self, parts: Sequence[Part] | None = None) -> str:
        text = quoted(self.joined.parts if parts is None else parts)
        return text if len(text) <= _LONGEST_ADVICE else "it as one quoted argument"

    def _check_spelling(self) -> None:
        occurrence, later = self.occurrence, self.occurrence.pieces[1:]
        if not occurrence.closed:
            raise _Leave("its closing '>' is not in this command; quote it where it is whole")
        if self.kind_here is Kind.CONDITION:
            raise _Leave("a condition never evaluates a generator expression; test a variable")
        keywords = self.destinations.keywords(self.site)
        for piece in later:
            if piece.value in keywords:
                raise _Leave(f"the keyword {piece.value} stands inside it; move the keyword out")
        for piece in occurrence.pieces:
            if (
                isinstance(piece, Bracket)
                or piece.text in "()"
                or "\n" in piece.text
                or "\\\\;" in piece.text
            ):
                raise _Leave(
                    "its pieces cannot be joined with certainty; write one quoted argument"
                )

    def _check_outside(self) -> None:
        """What is outside the expression, but in its argument, may be meant to split."""
        kind = self.destination.kind
        if kind in (Kind.JOINED, Kind.VARIABLE, Kind.STRING, Kind.LIST_VALUE):
            return
        if any(isinstance(part, Break) for part in self.occurrence.parts):
            raise _Leave("a semicolon outside it is meant to split; give it an argument of its own")
        for variable in self._unsure(self.occurrence.outer_variables):
            if not self._all_single([variable]):
                raise _Leave(
                    f"{variable.text} stands outside it and may be a list that is meant to split; "
                    f"if it is one value, write {self._advice()}"
                )

    def _check_destination(self) -> None:
        occurrence, destination, kind = self.occurrence, self.destination, self.destination.kind
        if kind in (Kind.UNKNOWN, Kind.CONCATENATION):
            if not occurrence.splits and self._all_single(self.contents):
                return
            if kind is Kind.UNKNOWN:
                raise _Leave(
                    f"{destination.why_unknown}; if it takes a list, write {self._advice()}"
                )
            raise _Leave(
                f"{self.site.command.name}() joins its pieces with nothing, and quotes would keep "
                "the separators; quote it if that is not on purpose"
            )
        if self.joined.doubt:
            raise _Leave(
                f"a space inside {self.joined.doubt} acts as a semicolon, so taking it out can "
                "change the result; write it in quotes as it is meant"
            )
        if destination.breaks_there and (occurrence.splits or self.known_list):
            assert destination.splits_again
            where = self.project.place(destination.splits_again.site)
            raise _Leave(
                f"{where} would split it again; quote it there, and write {self._advice()}"
            )
        if not (occurrence.splits or self.contents):
            return
        if kind is Kind.PATHS and (doubt := pieces.path_doubt(occurrence, self.values)):
            raise _Leave(f"{doubt}; quote it with absolute paths, joined by semicolons")
        if kind is Kind.DEFINITIONS and pieces.flag_in_list_variable(occurrence, self.values):
            raise _Leave(
                "a later item's -D is removed only while it is split; drop the -D, then quote"
            )

    def _quoting(self) -> list[Edit]:
        occurrence, destination = self.occurrence, self.destination
        follows_keyword = self.site.words[occurrence.first - 1] in ONE_ARGUMENT_KEYWORDS
        may_repeat = destination.kind in _TAKES_MORE_ARGUMENTS and not destination.exact
        may_repeat = may_repeat or (destination.kind is Kind.COMMAND and self._yields_list)
        text = lay_out(occurrence, self.joined.parts, may_repeat=may_repeat and not follows_keyword)
        if text is None:
            raise _Leave(
                "as one argument it would lose its comments or be too long; collect its items in "
                "a variable, and quote the expression around that"
            )
        start, end = occurrence.pieces[0].offset, occurrence.pieces[-1].end
        bare = text.rstrip()
        if bare != text and self.site.file.text.startswith(("\n", "\r\n"), end):
            text = bare
        return [Edit(self.site.file.path, start, end, text)]

    @cached_property
    def _yields_list(self) -> bool:
        result = list(in_result(self.joined.parts))
        return any(isinstance(part, Break) for part in result) or self.known_list in result

    def _expansion(self) -> list[Edit]:
        site = self.site
        if self.destination.kind is not Kind.COMMAND or not self._yields_list:
            return []
        if expand_lists.KEYWORD in site.words:
            return []
        meant = {
            index
            for other in occurrences(site)
            if other.closed and Case(other, self.destinations)._yields_list
            for index in range(other.first, other.first + len(other.pieces))
        }
        kinds = self.destinations.kinds(site) or []
        if why := expand_lists.obstacle(self.project, site, kinds, meant):
            raise _Leave(
                f"its words must stay apart, but {why}; write one expression for each word"
            )
        return [expand_lists.insertion(site)]

    def _purpose(self) -> Purpose:
        if not self.can_split:
            return "style"
        kind = self.destination.kind
        if self.joined.mends_syntax and kind is not Kind.CONCATENATION:
            return "repair"
        breaks = kind in BROKEN_BY_SPLITTING or self.destination.breaks_there
        breaks = breaks or (kind is Kind.PATHS and starts_like_a_path(self.occurrence))
        return "repair" if breaks and (self.occurrence.splits or self.known_list) else "guard"

    def _message(self, expands: bool) -> str:
        purpose, name = self._purpose(), self.site.command.name
        if purpose == "style":
            return "style: quote this generator expression, which cannot split"
        if purpose == "repair" and self.joined.mends_syntax:
            message = "repairs a broken build: the spaces in this condition act as semicolons"
        elif purpose == "repair":
            cause = "is split" if self.occurrence.splits else "is split by the list"
            variable = (
                "" if self.occurrence.splits or not self.known_list else f" {self.known_list.text}"
            )
            message = (
                f"repairs a broken build: the expression {cause}{variable} before {name}() reads it"
            )
        elif self.occurrence.splits:
            message = "guards against a list: it is split, and works only if it is joined again"
        else:
            variable = genex.spell((self.contents or self.variables)[:1])
            message = f"guards against a list: one in {variable} would split the expression"
        if expands:
            message += f"; {expand_lists.KEYWORD} keeps its words apart"
        if again := self.destination.splits_again:
            message += f"; {self.project.place(again.site)} expands it unquoted"
        return message
