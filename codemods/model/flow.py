"""Follows a value forward through variables, loops, properties and the project's own commands."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

from codemods.caching import cached_method
from codemods.cst.nodes import Unquoted
from codemods.language.references import Reference, all_references
from codemods.language.roles import Access, Kind, Result
from codemods.language.variables import is_in_manual
from codemods.model.calls import (
    Call,
    Calls,
    Evaluate,
    ParsedArguments,
    Write,
    has_unclear_parameters,
    parameters,
)
from codemods.model.matches import MATCH_VARIABLE
from codemods.model.patterns import Pattern
from codemods.model.positions import ALL_ARGUMENTS, Keyword, Positions
from codemods.model.readers import Read, Readers
from codemods.model.values import ANY
from codemods.project.listfile import Site
from codemods.project.project import Project

Stop = Callable[[Site, int], bool]
"""Says whether an argument is to be taken as the value's end."""

_MOST_STEPS = 600
_MOST_HANDOVERS = 40
_MOST_NAMES = 12
_GETTERS = (
    "get_property",
    "get_cmake_property",
    "get_directory_property",
    "get_source_file_property",
    "get_target_property",
)


class Shape(NamedTuple):
    """The text that has come to stand around a value in its list item."""

    before: Pattern = Pattern()
    after: Pattern = Pattern()

    @property
    def is_bare(self) -> bool:
        return not (self.before or self.after)

    def around(self, text: str) -> Pattern:
        return Pattern.of(*self.before, text, *self.after)


class Step(NamedTuple):
    """One argument that a value reaches."""

    site: Site
    argument: int
    reference: Reference | None
    """None where the command takes the variable by name."""
    outer: Reference | None
    """The reference whose name the value becomes a part of."""
    shape: Shape | None
    """Of the argument, or of `outer`'s name; None once the value has been edited."""
    passes_on: bool
    """Whether the command hands the value on to a variable or a body."""
    torn_at: Site | None
    """Where an unquoted expansion gave the value's list items to different receivers."""

    @property
    def start(self) -> int:
        """Where in the argument's text the value comes in."""
        return self.reference.start if self.reference else 0

    @property
    def reads_it_bare(self) -> bool:
        """Whether the variable holds the value with no text around it."""
        text = self.site.arguments[self.argument].text
        return self.shape == _shape(text, self.reference, self.outer, _BARE)

    @property
    def looks_at_items(self) -> bool:
        """Whether the command takes the variable by name, for more than to see if it is empty."""
        is_truth_test = self.site.name in ("if", "elseif") and len(self.site.words) <= 2
        return not self.reference and not is_truth_test


class Trail(NamedTuple):
    steps: tuple[Step, ...]
    is_complete: bool
    """False if the value also goes somewhere that could not be followed."""
    variables: tuple[tuple[Site, Pattern], ...] = ()
    """The variables that hold it on its way, each with the command that fills it."""


class _Variable(NamedTuple):
    """A variable that has the value: from a write, or throughout a loop or a definition."""

    write: Write
    name: Pattern
    keywords: tuple[Keyword, ...] = ()
    """For `ARGN`, those before the value in the call, nearest first."""

    @property
    def may_be_cmakes(self) -> bool:
        """CMake reads its own variables where no listfile shows it."""
        start = self.name.start
        return start.startswith("CMAKE_") and not MATCH_VARIABLE.fullmatch(start)

    @property
    def can_be_followed(self) -> bool:
        """Projects invent names such as `CMAKE_TARGETS` too."""
        is_cmakes = self.may_be_cmakes and is_in_manual(self.name.filled("C"))
        return self.name.has_known_part and not is_cmakes


class _Onward(NamedTuple):
    holder: _Variable | None
    is_edited: bool = False
    tears: bool = False


_BARE = Shape()
_LOST = Trail((), False)


class Flow:
    def __init__(
        self,
        project: Project,
        calls: Calls,
        readers: Readers,
        evaluate: Evaluate,
        stops_at: Stop | None,
        depth: int = 2,
    ) -> None:
        """A variable's name is followed by another `Flow`, up to `depth` of them in a row."""
        self._of_names = (
            Flow(project, calls, readers, evaluate, stops_at, depth - 1) if depth else None
        )
        self._project, self._calls, self._readers = project, calls, readers
        self._evaluate, self._stops_at = evaluate, stops_at
        self._positions = Positions(calls, readers.graph, evaluate)

    def follow(self, site: Site, index: int, by_name: bool = False) -> Trail | None:
        return self._along(tuple(self._onward(site, index, (), by_name)))

    @property
    def matches(self) -> list[Site]:
        """The commands whose match may be read. It counts as their result."""
        return list(self._readers.of_matches)

    def follow_result(self, site: Site) -> Trail | None:
        """Where that goes which a command puts into its variables."""
        call = self._calls.of(site)
        writes = call.writes if call else ()
        names = [(write, name) for write in writes for name in self._names(site, write.argument)]
        for name in self._readers.of_matches.get(site, ()):
            names.append((Write(site, 0, Access.WRITE), Pattern.of(name)))
        return self._along(tuple(_Onward(_Variable(write, name)) for write, name in names))

    @cached_method
    def _along(self, route: tuple[_Onward, ...]) -> Trail | None:
        """Values that go the same way get the same object."""
        steps: list[Step] = []
        variables: list[tuple[Site, Pattern]] = []
        is_complete = True
        for holder, is_edited, _ in route:
            trail = self._trail(holder) if holder else _LOST
            steps += [s._replace(shape=None) for s in trail.steps] if is_edited else trail.steps
            variables += trail.variables
            is_complete &= trail.is_complete
        return Trail(tuple(steps), is_complete, tuple(variables)) if route else None

    @cached_method
    def _trail(self, start: _Variable) -> Trail:
        steps: list[Step] = []
        is_complete = True
        pending: list[tuple[_Variable, Shape | None, Site | None, int]] = [(start, _BARE, None, 0)]
        seen = {(start, True, False, False)}
        for holder, shape, torn_at, handovers in pending:
            is_too_far = len(steps) > _MOST_STEPS or handovers > _MOST_HANDOVERS
            is_complete &= not holder.may_be_cmakes
            if is_too_far or not holder.can_be_followed:
                is_complete = False
                continue
            for read in self._reads_of(holder.write, holder.name):
                if read is None:
                    is_complete = False
                    continue
                site, index, reference, outer = read
                argument = site.arguments[index]
                here = _shape(argument.text, reference, outer, shape)
                onward = [] if outer else self._onward(site, index, holder.keywords, not reference)
                steps.append(Step(*read, here, bool(onward), torn_at))
                for following, is_edited, tears in onward:
                    if following is None:
                        is_complete = False
                        continue
                    new = None if is_edited else here
                    torn = torn_at or (site if tears and isinstance(argument, Unquoted) else None)
                    key = (following, new == _BARE, new is None, bool(torn))
                    if key not in seen:
                        seen.add(key)
                        pending.append((following, new, torn, handovers + 1))
        variables = tuple((holder.write.site, holder.name) for holder, *_ in pending)
        return Trail(tuple(steps), is_complete, variables)

    @cached_method
    def _reads_of(self, write: Write, name: Pattern) -> list[Read | None]:
        """None stands for reads that cannot be seen."""
        reads = self._readers.of(write, name)
        if len(reads) > _MOST_STEPS:
            return [None]
        return [resolved for read in reads for resolved in self._resolved(read)]

    def _resolved(self, read: Read) -> Iterator[Read | None]:
        """A command that is only handed the name stands for those that look it up."""
        site, index = read.site, read.argument
        is_handed_on = not read.reference and not self._calls.role(site, index).access
        if not is_handed_on or site.name == "cmake_parse_arguments":
            yield read
        elif self._calls.is_unknown(site) or not self._of_names:
            yield None
        elif trail := self._of_names.follow(site, index):
            if not trail.is_complete:
                yield None
            for step in trail.steps:
                if step.shape == _BARE and step.outer:
                    around = dict(all_references(step.site.arguments[step.argument].text))
                    yield Read(step.site, step.argument, step.outer, around[step.outer])
                elif step.shape == _BARE and step.reference:
                    if Access.READ in self._calls.role(step.site, step.argument).access:
                        yield Read(step.site, step.argument, None, None)

    def _onward(
        self, site: Site, index: int, keywords: tuple[Keyword, ...], by_name: bool
    ) -> list[_Onward]:
        if self._stops_at and self._stops_at(site, index):
            return []
        if not (call := self._calls.of(site)):
            return self._into_definitions(site, index, keywords)
        if call.is_redefined:
            return [_Onward(None)]
        if site.name == "cmake_language" and (called := list(self._into_called(site, index))):
            return called
        role = call.roles[index]
        if not by_name and (
            role.access or role.is_keyword or role.kind in (Kind.HELP, Kind.PATTERN)
        ):
            return []
        if parsed := ParsedArguments.of(call):
            is_input = by_name or role.kind is Kind.VARIABLE
            return self._parsed(call, parsed, keywords) if is_input else []
        if site.name == "set" and site.words[0].startswith("ENV{"):
            # The programs that CMake runs get it too.
            holder = _Variable(Write(site, 0, Access.WRITE), Pattern.spelled(site.words[0]))
            return [_Onward(holder), _Onward(None)] if "$" not in site.words[0] else [_Onward(None)]
        if site.name == "set_property" and role.keyword == "PROPERTY":
            if role.kind is not Kind.VARIABLE:
                return []
            fetched = self._fetched(call.get_all("PROPERTY")[0].value)
            # Any other property can also be read by CMake, or through an expression.
            return fetched if site.words[0] == "GLOBAL" else [*fetched, _Onward(None)]
        if role.keyword == "PROPERTIES" and role.kind is Kind.UNKNOWN:
            fetched = self._fetched(site.words[index - 1])
            return fetched and [*fetched, _Onward(None)]
        if site.name == "foreach":
            return list(_loop_variables(call))
        is_copied = call.result is Result.ITEMS
        if is_copied and not (by_name or role.kind is Kind.VARIABLE):
            return []
        if call.result is Result.WORD or not (is_copied or by_name or call.result is Result.TEXT):
            return []
        writes = call.writes
        if by_name and Access.PARENT in role.access:
            writes = [write for write in writes if write.argument == index]
        elif is_copied:
            writes = [write for write in writes if write.argument != index]
        return [
            _Onward(_Variable(write, name, keywords), not is_copied)
            for write in writes
            for name in self._names(site, write.argument)
        ]

    @cached_method
    def _names(self, site: Site, index: int) -> list[Pattern]:
        """What the argument can name. A helper that many call names nothing in particular."""
        names = self._evaluate(site, site.arguments[index]).seen_items or ANY.items
        names = names if len(names) <= _MOST_NAMES else ANY.items
        return sorted(names, key=str)

    @cached_method
    def _fetched(self, name: str) -> list[_Onward]:
        """The variables into which a property is read."""
        onward = []
        for site in self._project.sites_with(name) if name else ():
            getter = self._calls.of(site) if site.name in _GETTERS else None
            if getter and site.words[-1] == name:
                onward += [_Onward(_Variable(getter.writes[0], v)) for v in self._names(site, 0)]
        return onward

    def _parsed(
        self, call: Call, parsed: ParsedArguments, keywords: tuple[Keyword, ...]
    ) -> list[_Onward]:
        site, write = call.site, call.writes[0]
        flags, single, multiple = (self._evaluate(site, given).words for given in parsed[1:4])
        for argument in call.stored:
            if argument.text not in ALL_ARGUMENTS:
                words = sorted(self._evaluate(site, argument).words & (single | multiple))
                keywords += tuple(Keyword(word, is_sure=False) for word in words)
        endings = []
        for word, is_sure, is_adjacent in keywords:
            if word in single or word in multiple:
                endings.append(word)
            if is_sure and (word in multiple or (word in single and is_adjacent)):
                break
            if is_sure and (word in single or word in flags):
                endings.append("UNPARSED_ARGUMENTS")
                break
        else:
            endings.append("UNPARSED_ARGUMENTS")
        return [
            _Onward(_Variable(write, Pattern.of(*prefix, "_", ending)), tears=ending in single)
            for prefix in self._names(site, write.argument)
            for ending in dict.fromkeys(endings)
        ]

    def _into_definitions(
        self, call: Site, index: int, keywords: tuple[Keyword, ...]
    ) -> list[_Onward]:
        onward: list[_Onward] = []
        for definition in self._calls.definitions(call):
            before = self._positions.keywords_before(call, index, definition, keywords)
            positions = self._positions.of(call, index, definition)
            onward += self._received(definition, positions, before)
        return onward

    def _into_called(self, site: Site, index: int) -> Iterator[_Onward]:
        """For `cmake_language(CALL)`, where the argument may come to stand at any position."""
        for keyword, command in pairwise(site.words[:index]):
            for definition in self._calls.own.of(command.lower()) if keyword == "CALL" else ():
                yield from self._received(definition, range(index), ())

    @cached_method
    def _received(
        self, definition: Site, positions: range, before: tuple[Keyword, ...]
    ) -> list[_Onward]:
        """The variables in which a function or a macro gets an argument."""

        def holder(name: str, at: int = 0, keywords: tuple[Keyword, ...] = ()) -> _Variable:
            return _Variable(Write(definition, at, Access.LOCAL), Pattern.of(name), keywords)

        if has_unclear_parameters(definition):
            return [_Onward(None)]
        names = parameters(definition)
        onward = [_Onward(holder(names[at], at + 1), tears=True) for at in positions if names[at:]]
        if positions[-1] >= len(names):
            onward.append(_Onward(holder("ARGN", keywords=before)))
        onward.append(_Onward(holder("ARGV", keywords=before)))
        return onward + [_Onward(holder(f"ARGV{at}"), tears=True) for at in positions]


def _loop_variables(loop: Call) -> Iterator[_Onward]:
    site, count = loop.site, sum(Access.LOCAL in role.access for role in loop.roles)
    for at, word in enumerate(site.words[:count]):
        # One variable for several zipped lists is only the start of their names.
        zipped = range(len(loop.get_all("ZIP_LISTS")) if count == 1 else 0)
        for name in [word, *(f"{word}_{number}" for number in zipped)]:
            yield _Onward(_Variable(Write(site, at, Access.LOCAL), Pattern.of(name)), tears=True)


def _shape(
    text: str, reference: Reference | None, outer: Reference | None, shape: Shape | None
) -> Shape | None:
    if shape is None or reference is None:
        return shape
    quote = int(text.startswith('"'))
    start, end = (outer.name_start, outer.end - 1) if outer else (quote, len(text) - quote)
    if (start, end) == (reference.start, reference.end):
        return shape
    before = Pattern.spelled(text[start : reference.start]).split(";")[-1]
    after = Pattern.spelled(text[reference.end : end]).split(";")[0]
    return Shape(before.then(shape.before), shape.after.then(after))
