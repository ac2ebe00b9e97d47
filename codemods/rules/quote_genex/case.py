"""What is known about one expression: what can split it, and where it goes."""

from collections.abc import Sequence
from functools import cached_property

from codemods.language.genex import Break, Variable
from codemods.language.roles import Kind
from codemods.model.read_back import reader_of
from codemods.model.values import Value
from codemods.project.listfile import Site
from codemods.rules.quote_genex import pieces
from codemods.rules.quote_genex.destination import (
    BROKEN_BY_SPLITTING,
    Destination,
    Destinations,
    is_known_list,
)
from codemods.rules.quote_genex.joining import Joined, join
from codemods.rules.quote_genex.layout import advice
from codemods.rules.quote_genex.mending import Mended, mend
from codemods.rules.quote_genex.occurrences import Occurrence, in_result

_KEEP_THE_TEXT = (Kind.VARIABLE, Kind.JOINED, Kind.DEFINITIONS)


class Case:
    def __init__(self, occurrence: Occurrence, destinations: Destinations) -> None:
        self.occurrence, self.site = occurrence, occurrence.site
        self.destinations, self.model = destinations, destinations.model
        self.project = self.model.project
        self.kind_here = destinations.kind_at(self.site, occurrence.first)
        self.variables = self.unsure(occurrence.inner_variables)
        self.contents = [v for v in occurrence.content_variables if v in self.variables]
        self.can_split = occurrence.splits or bool(self.variables)

    def unsure(self, variables: Sequence[Variable]) -> list[Variable]:
        return [v for v in variables if not self.model.is_given_by_cmake(self.site, v.text[2:-1])]

    def value_of(self, variable: Variable) -> Value:
        return self.model.value(self.site, variable.text)

    def all_single(self, variables: Sequence[Variable]) -> bool:
        return not any(v.text[0] != "$" or self.value_of(v).may_be_list for v in variables)

    @cached_property
    def known_lists(self) -> list[Variable]:
        """The variables, in the content or in a condition, that the project makes a list."""
        variables = self.unsure(self.occurrence.list_variables)
        if self.kind_here in _KEEP_THE_TEXT:
            # A list in a condition changes nothing there, and values are dear to work out.
            variables = [variable for variable in variables if variable in self.contents]
        return [v for v in variables if is_known_list(self.model, self.site, v)]

    @property
    def list_in_a_name(self) -> Variable | None:
        """CMake overlooks that mistake only as long as the list splits the expression."""
        if self.kind_here in _KEEP_THE_TEXT:
            return None
        names = [v for v in self.variables if v not in self.occurrence.list_variables]
        return next((v for v in names if is_known_list(self.model, self.site, v)), None)

    @property
    def is_split(self) -> bool:
        return self.occurrence.splits or bool(self.known_lists)

    @property
    def may_be_split(self) -> bool:
        return self.is_split or not self.all_single(self.contents)

    @cached_property
    def destination(self) -> Destination:
        if self.contents or self.is_split:
            return self.destinations.of(self.occurrence)
        return Destination(self.kind_here)

    @cached_property
    def read_back_at(self) -> Site | None:
        """A command that reads the split expression back from its property, item by item."""
        if len(self.occurrence.pieces) == 1 or self.destination.kind in (Kind.STRING, Kind.COMMAND):
            return None
        for site, index, _ in self.destinations.receivers(self.occurrence):
            if reader := reader_of(self.model, site, index):
                return reader
        return None

    @property
    def takes_definitions(self) -> bool:
        kind = self.destination.kind
        return kind is Kind.DEFINITIONS or self.site.name == "add_compile_definitions"

    @cached_property
    def joined(self) -> Joined:
        kind = self.destination.kind
        joined = join(
            self.occurrence.parts,
            " " if kind is Kind.STRING else ";",
            exact=(self.destination.exact and kind is Kind.VARIABLE) or bool(self.read_back_at),
            works_split=kind not in BROKEN_BY_SPLITTING,
        )
        if self.takes_definitions:
            starts = pieces.piece_starts(self.occurrence)
            return joined._replace(parts=pieces.without_later_flags(joined.parts, starts))
        return joined

    @cached_property
    def mended(self) -> Mended | None:
        """What would still be wrong inside the quotes."""
        return mend(self.occurrence, self.joined.parts, self.destinations)

    @cached_property
    def yields_list(self) -> bool:
        """Whether the quoted expression evaluates to several items."""
        return any(
            part.text == ";" if isinstance(part, Break) else part in self.known_lists
            for part in in_result(self.joined.parts)
        )

    @property
    def advice(self) -> str:
        return advice((self.mended or self.joined).parts, "it as one quoted argument")
