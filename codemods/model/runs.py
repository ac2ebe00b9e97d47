"""Values within one call of a definition, or within one turn of a loop."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import cache, cached_property, partial
from operator import attrgetter
from typing import NamedTuple

from codemods.caching import cached_method
from codemods.cst.nodes import Argument, last_command
from codemods.model.call_graph import CallGraph, sites_in
from codemods.model.calls import Call, Calls, ParsedArguments, parameters
from codemods.model.evaluation import Evaluator
from codemods.model.expansion import Expander
from codemods.model.patterns import Hole, Pattern, remembered
from codemods.model.reaching import Reaching
from codemods.model.states import Source, State
from codemods.model.values import EMPTY, GIVEN, ITEM, Doubt, Value, any_of, list_of
from codemods.project.listfile import Site, Unit

# For one definition: its calls, times the commands in its body.
_MOST_COMMANDS = 30_000
_MOST_TURNS = 400
_MOST_NESTED = 12


class Received(NamedTuple):
    """An argument as a command gets it."""

    value: Value
    is_split: bool
    """Whether it stands without quotes, and so is one argument for each item of the value."""

    @property
    def is_one(self) -> bool:
        return not (self.is_split and (self.value.may_be_list or self.value.may_be_empty))


class Run(Evaluator):
    """Some of the times that a command runs: here all of them, in a subclass fewer.

    `value` is to be asked at the commands of that body, or of those around it.
    """

    calls: tuple[Site, ...] = ()
    """The calls that lead to the command, outermost first."""

    def __init__(self, runs: "Runs") -> None:
        super().__init__(runs.calls, runs.graph, runs.evaluator.reads, jumps=0)
        self._runs = runs

    def received(self, site: Site, arguments: Sequence[Argument]) -> list[Received]:
        """Lists that are known, and arguments that a wrapper hands on, come one by one."""
        return self._received(site, arguments, self._expander)

    def argument(self, site: Site, index: int) -> Value:
        """What the command gets at a position, which lists before it can shift."""
        given = self.received(site, site.arguments[: index + 1])
        if index < len(given) and all(each.is_one for each in given[: index + 1]):
            return given[index].value
        return _shifted(self.received(site, site.arguments), index)

    def _received(
        self, site: Site, arguments: Sequence[Argument], expander: Expander
    ) -> list[Received]:
        found = []
        for argument in arguments:
            handed_on = None
            if argument.text in ("${ARGN}", "${ARGV}"):
                handed_on = self._rest(self._reaching.referenced(site, argument.text[2:-1]))
            if handed_on is None or any(each.value.may_escape_semicolon for each in handed_on):
                found += _one_by_one(Received(*expander.as_arguments(site, argument)))
                continue
            for each in handed_on:
                found += _one_by_one(Received(each.value.without_empty_items(), is_split=True))
        return found

    def _rest(self, state: State) -> list[Received] | None:
        """The call's arguments that a state of `ARGN` or `ARGV` holds, if they are known."""
        return None

    def _solve(self, root: State) -> Value:
        return self._runs.evaluator._solve(root)


class _Narrowed(Run):
    """Works out again the states inside one body, and leaves the rest to the run around it."""

    _solve = Evaluator._solve

    def __init__(self, runs: "Runs", outer: Run, head: Site) -> None:
        super().__init__(runs)
        self._outer, self._head = outer, head
        self._unit = head.unit if head.name == "foreach" else head

    def _from_outside(self, state: State) -> Value | None:
        if state.site:
            is_inside = state.site.unit is self._unit and not state.is_jump
        else:
            is_inside = state.source is Source.EARLIER
        return None if is_inside else self._runs.evaluator._solve(state)

    def _computed(self, state: State) -> Value:
        site = state.site
        if site and site.name == "cmake_parse_arguments" and (call := self._runs.calls.of(site)):
            self._needed = []
            if value := self._parsed(call, state.name):
                return value
        return super()._computed(state)

    def _parsed(self, call: Call, name: str) -> Value | None:
        """The value of one of the keywords of a `cmake_parse_arguments()`."""
        site, parsed = call.site, ParsedArguments.of(call)
        if not parsed or call.is_redefined:
            return None
        # What a wrapper takes is the same in each call, or else it is not followed.
        texts = [self._runs.evaluator.value(site, each).literal for each in parsed[:4]]
        if None in texts:
            return None
        prefix, flags, single, multiple = ((text or "").split(";") for text in texts)
        keyword = name.removeprefix(f"{prefix[0]}_")
        if keyword == name or keyword in flags or (keyword in single) == (keyword in multiple):
            return None
        expander = Expander(self.reads, self._look_up)
        unset = EMPTY.either(expander.cache_entry(name))
        given: list[Received] | None = None
        if not parsed.reads_argv:
            given = self._received(site, call.stored, expander)
        elif site.words[1].isdigit() and site.definition and site.definition.name == "function":
            given = self._rest(self._reaching.before(site, "ARGV"))
            given = given and given[int(site.words[1]) :]
        if given is None:
            return None
        # An empty argument is kept or dropped by policy, and a semicolon is escaped or split.
        given = [Received(each.value, is_split=True) for each in given]
        keywords = {*flags, *single, *multiple} - {""}
        return _value_of_keyword(given, keyword, keywords, keyword in single, unset)


class _InCall(_Narrowed):
    """`call` is None for the calls that cannot be seen."""

    def __init__(self, runs: "Runs", outer: Run, definition: Site, call: Site | None) -> None:
        super().__init__(runs, outer, definition)
        self._call = call
        self.calls = (*outer.calls, call) if call else ()

    @cached_property
    def _given(self) -> list[Received]:
        if not self._call:
            return [Received(GIVEN, is_split=True)]
        return self._outer.received(self._call, self._call.arguments)

    def _from_outside(self, state: State) -> Value | None:
        if state.write and state.site is self._head:
            return self._parameter(state)
        if state.entered is self._head:
            if not self._call:
                return self._runs.evaluator._solve(state)
            return self._outer._solve(self._reaching.before(self._call, state.name))
        return super()._from_outside(state)

    def _parameter(self, state: State) -> Value:
        name, names = state.name, parameters(self._head)
        if name in names or name[4:].isdigit():
            index = names.index(name) if name in names else int(name[4:])
            return self._outer.argument(self._call, index) if self._call else GIVEN
        if name not in ("ARGN", "ARGV"):
            return ITEM if name == "ARGC" else GIVEN
        if (rest := self._rest(state)) is None:
            return list_of(self._given).some_items()
        return list_of(rest)

    def _rest(self, state: State) -> list[Received] | None:
        names = parameters(self._head)
        if not state.write or state.site is not self._head or state.name in names:
            return None
        start = len(names) if state.name == "ARGN" else 0
        if all(each.is_one for each in self._given[:start]):
            return self._given[start:]
        return None


class _InTurn(_Narrowed):
    """The turns of a `foreach()` in which its variable has one value."""

    def __init__(self, runs: "Runs", outer: Run, loop: Site, word: Value) -> None:
        super().__init__(runs, outer, loop)
        self._word, self.calls = word, outer.calls

    def _from_outside(self, state: State) -> Value | None:
        site, loop = state.site, self._head
        if site is loop and state.write and state.name == loop.words[0]:
            return self._word
        # What earlier turns have left is in the state after the whole loop, and so outside.
        is_inside = site is not None and loop in site.enclosing()
        if is_inside or (site is None and state.entered is not loop.unit):
            return super()._from_outside(state)
        return self._outer._solve(state)

    def _rest(self, state: State) -> list[Received] | None:
        return self._outer._rest(state)


class Runs:
    def __init__(
        self, calls: Calls, graph: CallGraph, reaching: Reaching, evaluator: Evaluator
    ) -> None:
        self.calls, self.graph, self.reaching, self.evaluator = calls, graph, reaching, evaluator
        self.any = Run(self)
        self._turn = cache(partial(_InTurn, self))

    def of(self, site: Site, *arguments: Argument | str) -> list[Run]:
        """Runs that together stand for each time that the command runs.

        They are told apart only as far as that may tell the values of `arguments` apart.
        """
        texts = [each if isinstance(each, str) else each.text for each in arguments]
        if "{" not in "".join(texts):
            return [self.any]
        runs = self._calls_of(site.definition)
        loops = [head for head in site.enclosing() if head.name == "foreach"]
        for loop in reversed(loops):
            turns: list[Run] = []
            added = 0
            for run in runs:
                varies = any(len(run.value(site, each).singles) > 1 for each in arguments)
                words = self._words_of(run, loop) if varies else []
                added += len(words[1:])
                if added > _MOST_TURNS:
                    return runs
                turns += [self._turn(run, loop, word) for word in words] or [run]
            runs = turns
        return runs

    @cached_method
    def _calls_of(self, definition: Site | None) -> list[Run]:
        return (definition and self._find_calls(definition)) or [self.any]

    def _find_calls(self, definition: Site) -> list[Run] | None:
        """None where they are too many to go through, or cannot be told apart."""
        if self._is_nested_too_deep(definition) or self._may_reenter(definition):
            return None
        pairs: list[tuple[Run, Site | None]] = []
        for call in self.graph.callers(definition):
            # The body can also read its callers' variables, so their calls always count.
            outers = self.of(call, *call.arguments)
            if outers == [self.any]:
                outers = self._calls_of(call.definition)
            pairs += [(outer, call) for outer in outers]
            if len(pairs) * len(sites_in(definition)) > _MOST_COMMANDS:
                return None
        if self.graph.has_other_callers(definition):
            pairs.append((self.any, None))
        return [_InCall(self, outer, definition, call) for outer, call in pairs]

    def _is_nested_too_deep(self, definition: Site) -> bool:
        level = {definition}
        for _ in range(_MOST_NESTED):
            calls = [call for each in level for call in self.graph.callers(each)]
            level = {call.definition for call in calls if call.definition}
            level = {each for each in level if not self._may_reenter(each)}
        return bool(level)

    def _words_of(self, outer: Run, loop: Site) -> list[Value]:
        """What the loop's variable is in each turn; nothing if the turns cannot be told apart."""
        if not loop.words or "{" in loop.words[0] or self._may_reenter(loop):
            return []
        return _each_single(outer._solve(self.reaching.binding(loop, loop.words[0])))

    @cached_method
    def _may_reenter(self, head: Site) -> bool:
        """Whether a body can start again while it runs, so that two runs mix their values."""
        is_loop = head.name == "foreach"
        unit = head.unit if is_loop else head
        called: set[Unit] = set()
        for site in _body_of(head) if is_loop else sites_in(head):
            called.update(self.graph.callees(site).units)
        return any(unit in self.graph.reachable(each) for each in called)


@remembered
def _each_single(value: Value) -> list[Value]:
    if len(value.singles) < 2 or value.is_list or value.may_escape_semicolon:
        return []
    return [Value.one_of([word], value.doubt) for word in sorted(value.singles, key=repr)]


def _body_of(loop: Site) -> list[Site]:
    sites, offset = sites_in(loop.unit), attrgetter("offset")
    start = bisect_right(sites, loop.offset, key=offset)
    return sites[start : bisect_right(sites, last_command(loop.statement).offset, key=offset)]


def _shifted(given: list[Received], index: int) -> Value:
    for at, each in enumerate(given[: index + 1]):
        if each.is_one:
            continue
        firsts = each.value.singles | each.value.firsts
        is_plain = each.value.is_complete and not each.value.may_escape_semicolon
        if at == index and is_plain and all(first.start for first in firsts):
            # It is the first item, which a semicolon in a hole may cut short.
            cut = [Pattern.of(first.start, Hole.ITEM) for first in firsts if not first.literal]
            return Value.one_of([*firsts, *cut]).any_item()._replace(doubt=Doubt.NONE)
        values = [other.value.any_item() if other.is_split else other.value for other in given]
        if each.value.is_list or (each.value.is_complete and each.value.singles >= EMPTY.singles):
            return any_of(values[at:]).doubted()
        # Only what the model does not know could shift it.
        return values[index].doubted() if index < len(given) else values[at].doubted()
    return given[index].value if index < len(given) else GIVEN


@remembered
def _one_by_one(received: Received) -> list[Received]:
    value = received.value
    if not received.is_split or value.literal is None or value.may_escape_semicolon:
        return [received]
    return [Received(Value.of(item), False) for item in value.literal.split(";") if item]


def _value_of_keyword(
    given: list[Received], keyword: str, keywords: set[str], is_single: bool, unset: Value
) -> Value:
    values: list[Received] = []
    is_sure, is_open = True, False
    for each in given:
        if each.value.literal in keywords:
            is_open = each.value.literal == keyword
            is_sure &= not (is_open and values)
            continue
        item = each.value.any_item()
        is_sure &= not any(map(item.fits, keywords))
        if is_open:
            is_sure &= each.is_one
            values.append(each)
            is_open = not is_single
    value = any_of(each.value for each in values) if is_single and values else list_of(values)
    value = value.either(unset) if value.may_be_empty else value
    return value if is_sure else value.doubted()
