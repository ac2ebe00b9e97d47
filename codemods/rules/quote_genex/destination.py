"""Where an expression ends up, through variables and the project's own commands."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from codemods.cst import Unquoted
from codemods.language import genex
from codemods.language.roles import Kind
from codemods.language.signatures import is_built_in
from codemods.model.flow import Step, Trail
from codemods.model.model import Model
from codemods.project.listfile import Site
from codemods.rules.quote_genex.occurrences import Occurrence
from codemods.rules.quote_genex.parse_argv import escaped_uses, passes_parse_argv

BROKEN_BY_SPLITTING = frozenset({Kind.LIST, Kind.LIST_VALUE, Kind.STRING, Kind.COMMAND})
_PLAIN_LISTS = frozenset({Kind.JOINED, Kind.LIST, Kind.LIST_VALUE})
_LISTS = _PLAIN_LISTS | {Kind.DEFINITIONS, Kind.PATHS}
_JOINED_AGAIN = (Kind.JOINED, Kind.DEFINITIONS)
_FOR_PEOPLE = (Kind.MESSAGE, Kind.HELP)
_STORING_COMMANDS = ("set", "list", "set_property")


class Destination(NamedTuple):
    kind: Kind
    exact: bool = False
    """Later code may notice empty items or the number of arguments, so both must stay."""
    splits_again: Step | None = None
    """An unquoted expansion that splits the expression in spite of the quotes."""
    breaks_there: bool = False
    why_unknown: str = ""
    escaped_at: Step | None = None
    """A use that would get the semicolons of the quoted expression with backslashes."""


class Receiver(NamedTuple):
    site: Site
    argument: int
    takes_semicolons: bool
    """Whether a semicolon inside the quoted expression is sure to arrive there."""


class Destinations:
    def __init__(self, model: Model) -> None:
        self.model, self.project = model, model.project

    def keywords(self, site: Site) -> set[str]:
        return call.keywords if (call := self.model.call(site)) else set()

    def kind_at(self, site: Site, index: int) -> Kind:
        """The argument's kind, as far as it matters to quoting."""
        role = self.model.role(site, index)
        if site.name == "target_sources" and role.keyword == "PRIVATE":
            if _keeps_paths(self.model, site):
                return Kind.JOINED
        if role.kind is Kind.MESSAGE:
            return Kind.CONCATENATION
        is_passing = role.kind is Kind.VARIABLE and site.name not in _STORING_COMMANDS
        is_text = role.kind in (Kind.HELP, Kind.PATTERN, Kind.CONDITION_TEXT, Kind.CODE)
        return Kind.UNKNOWN if is_passing or is_text else role.kind

    def of(self, occurrence: Occurrence) -> Destination:
        site, index = occurrence.site, occurrence.first
        if not self.model.call(site) and (definitions := self.project.definitions(site.name)):
            uses = self._ends(escaped_uses(self.model, site, index))
            destination = self._of_call(occurrence, definitions)
            return destination._replace(escaped_at=uses[0][0] if uses else None)
        kind = self.kind_at(site, index)
        if kind is Kind.VARIABLE:
            return self._stored(occurrence, self._trail(occurrence))
        why = f"it is not known how {site.command.name}() reads this argument"
        if not is_built_in(site.name):
            why = (
                f"{site.command.name}() is not defined in this project (the settings file's "
                "[commands] can describe it)"
            )
        return Destination(kind, why_unknown=why)

    def splitter_of(self, quoted: Occurrence) -> Step | None:
        """The unquoted expansion that breaks an expression which has its quotes."""
        trail = self._trail(quoted)
        if passes_parse_argv(self.model, trail):
            return None
        # An edit may take the semicolons out, and an expression around it is reported itself.
        steps = tuple(
            step
            for step in trail.steps
            if step.passes_on
            or (step.shape is not None and "$<" not in step.site.words[step.argument])
        )
        destination = self._stored(quoted, trail._replace(steps=steps))
        return destination.splits_again if destination.breaks_there else None

    def receivers(self, occurrence: Occurrence) -> list[Receiver]:
        """The arguments that get the expression; none if one of them gets it changed."""
        site, index = occurrence.site, occurrence.first
        trail = self.model.flow(site, index)
        if trail is None:
            return [Receiver(site, index, takes_semicolons=True)]
        ends = self._ends(trail.steps)
        if not all(_is_own_item(step) for step, _ in ends):
            return []
        is_plain = trail.is_complete and not passes_parse_argv(self.model, trail)
        is_plain = is_plain and not any(s.torn_at or s.looks_at_items for s in trail.steps)
        return [
            Receiver(
                step.site,
                step.argument,
                is_plain and not (_is_unquoted(step) and kind not in _JOINED_AGAIN),
            )
            for step, kind in ends
        ]

    def _trail(self, occurrence: Occurrence) -> Trail:
        return self.model.flow(occurrence.site, occurrence.first) or Trail((), False)

    def _ends(self, steps: Iterable[Step]) -> list[tuple[Step, Kind]]:
        """Where the value is consumed, apart from being printed or tested."""
        return [
            (step, self.kind_at(step.site, step.argument))
            for step in steps
            if step.reference and not step.passes_on
            if self.model.role(step.site, step.argument).kind not in (Kind.CONDITION, *_FOR_PEOPLE)
        ]

    def _stored(self, occurrence: Occurrence, trail: Trail) -> Destination:
        """A variable holds the same text whether or not the expression is quoted."""
        ends = self._ends(trail.steps)
        exact = not (trail.is_complete and ends) or any(s.looks_at_items for s in trail.steps)
        exact = exact or any(k not in _PLAIN_LISTS or s.shape is None for s, k in ends)
        unquoted = [(step, kind) for step, kind in ends if _is_unquoted(step) or step.torn_at]
        for step, kind in unquoted:
            if step.torn_at and kind is not Kind.VARIABLE:
                torn = next((s for s in trail.steps if s.site is step.torn_at), step)
                return Destination(Kind.VARIABLE, exact, torn, breaks_there=True)
            if kind in BROKEN_BY_SPLITTING or (
                kind is Kind.PATHS and starts_like_a_path(occurrence, self.model)
            ):
                return Destination(Kind.VARIABLE, exact, step, breaks_there=True)
        return Destination(Kind.VARIABLE, exact, unquoted[0][0] if unquoted else None)

    def _of_call(self, occurrence: Occurrence, definitions: list[Site]) -> Destination:
        site, trail = occurrence.site, self._trail(occurrence)
        parameters = max(len(definition.arguments) - 1 for definition in definitions)
        bodies = "".join(definition.statement.code for definition in definitions)
        counts = re.search(r"ARGC|ARGV\d|ARGV\$", bodies)
        by_position = counts or occurrence.first < parameters
        if not by_position and "PARSE_ARG" not in bodies:
            return self._stored(occurrence, trail)

        def unknown(why: str) -> Destination:
            return Destination(Kind.UNKNOWN, why_unknown=f"{site.command.name}() {why}")

        if len(site.arguments) - len(occurrence.pieces) + 1 < parameters:
            return unknown("takes the pieces as separate parameters")
        values = (self.model.value(site, each.text) for each in occurrence.list_variables)
        if counts and (occurrence.splits or any(value.may_be_list for value in values)):
            return unknown("counts its arguments")
        ends = self._ends(trail.steps)
        kinds = {kind for _, kind in ends}
        if not trail.is_complete or not kinds or any(step.shape is None for step, _ in ends):
            return unknown("passes it on where it cannot be followed")
        stays_whole = not any(_is_unquoted(step) or step.torn_at for step, _ in ends)
        if kinds == {Kind.STRING} and (len(occurrence.pieces) > 1 or stays_whole):
            return Destination(Kind.STRING)
        if not kinds <= _LISTS and (occurrence.splits or not kinds <= BROKEN_BY_SPLITTING | _LISTS):
            step = next(step for step, kind in ends if kind not in _LISTS)
            return unknown(
                f"passes it to {step.site.command.name}() at {self.project.place(step.site)}"
            )
        stored = self._stored(occurrence, trail)
        if by_position and "ARGN" not in bodies and "ARGV" not in bodies:
            return stored._replace(kind=Kind.LIST_VALUE, exact=False)
        per_piece = kinds & {Kind.PATHS, Kind.DEFINITIONS}
        kind = min(per_piece, key=lambda kind: kind.name == "DEFINITIONS", default=Kind.JOINED)
        # PARSE_ARGV keeps a quoted argument whole through one unquoted expansion.
        return (
            stored._replace(kind=kind, exact=True) if by_position else Destination(kind, exact=True)
        )


def _is_own_item(step: Step) -> bool:
    """Whether the value arrives alone, or as the content of a condition."""
    return step.shape is not None and bool(
        re.fullmatch(r"(\$<\$<.*>:)?", step.shape.before.filled("x"))
        and re.fullmatch(">*", step.shape.after.filled("x"))
    )


def _is_unquoted(step: Step) -> bool:
    return isinstance(step.site.arguments[step.argument], Unquoted)


def is_known_list(model: Model, site: Site, variable: genex.Variable) -> bool:
    """Whether the project makes it a list. Most variables are none wherever they are set."""
    return all(model.value(site, variable.text, quickly=way).is_list for way in (True, False))


def starts_like_a_path(occurrence: Occurrence, model: Model) -> bool:
    """Whether CMake takes the first piece for a relative path: it has no `>` before a split."""
    lists = [v for v in occurrence.list_variables if is_known_list(model, occurrence.site, v)]
    if not occurrence.splits:
        lists += occurrence.content_variables
    text = genex.spell(occurrence.parts)[: min((v.start for v in lists), default=None)]
    return ">" not in re.split(f"[;{genex.GAP}]", text.lstrip(";"))[0]


def _keeps_paths(model: Model, site: Site) -> bool:
    """Private sources of a target from the same directory are not made absolute."""
    if "FILE_SET" in site.command.text:
        return False
    return model.targets.is_made_beside(site, site.arguments[0])
