"""Works out values from the writes that reach a command."""

from collections import Counter
from collections.abc import Iterator

from codemods.cst.nodes import Argument
from codemods.model.call_graph import CallGraph
from codemods.model.calls import Calls, Write
from codemods.model.expansion import Expander, Reads
from codemods.model.graphs import components
from codemods.model.operations import Operations
from codemods.model.states import ANY_WRITE, Source, State
from codemods.model.values import ANY, GIVEN, NOTHING, Doubt, Value, any_of
from codemods.project.listfile import Site

_MOST_WRITES = 60
_MOST_CHANGES = 4
_WITHOUT_WRITES = {Source.UNKNOWN: ANY.doubted(), Source.UNSEEN: NOTHING.doubted()}


class Evaluator:
    """A value depends on its state alone, and not on what was asked before.

    A parameter, or a variable that any write in the project may have set, leads to many other
    places. Those are left to an evaluator with one jump less, and the last one gives up.
    """

    def __init__(self, calls: Calls, graph: CallGraph, reads: Reads, jumps: int) -> None:
        self._calls, self._graph = calls, graph
        self.reads, self._reaching = reads, reads.reaching
        self._further = Evaluator(calls, graph, reads, jumps - 1) if jumps else None
        self._values: dict[State, Value] = {}
        self._expander = Expander(reads, self._solve)
        # While a state is computed, the values that it needs are only noted and looked up.
        self._needed: list[State] = []
        self._operations = Operations(calls, graph, Expander(reads, self._look_up))

    def value(self, site: Site, argument: Argument | str) -> Value:
        value = self._expander.expand(site, argument)
        return GIVEN if value.is_nothing else value

    def result(self, write: Write) -> Value:
        """What a command puts into the variable that one of its arguments names."""
        return self._solve(self._reaching.written(write, write.site.words[write.argument]))

    def _solve(self, root: State) -> Value:
        if value := self._values.get(root) or self._taken_over(root):
            return value
        needs: dict[State, list[State]] = {}

        def find_needs(state: State) -> list[State]:
            """Those of the states that it needs which have no value yet."""
            value = self._computed(state)
            needs[state] = self._needed
            if not self._needed:
                self._values[state] = value
            return self._needed

        for states in components(root, find_needs, self._values):
            if len(states) > 1 or states[0] in needs[states[0]]:
                self._solve_cycle(states, needs)
            elif needs[states[0]]:
                self._values[states[0]] = self._computed(states[0])
        return self._values[root]

    def _solve_cycle(self, states: list[State], needs: dict[State, list[State]]) -> None:
        """Goes round a loop until no value grows. One that keeps growing can be anything."""
        users: dict[State, list[State]] = {state: [] for state in states}
        for state in states:
            self._values[state] = NOTHING
            for needed in users.keys() & needs[state]:
                users[needed].append(state)
        states = list(_in_order_of_need(states, needs))
        stale, changes = set(states), Counter[State]()
        while stale:
            for state in filter(stale.__contains__, states):
                stale.remove(state)
                if changes[state] >= _MOST_CHANGES:
                    continue
                value = self._values[state].either(self._computed(state))
                if value != self._values[state]:
                    changes[state] += state.write is not None
                    is_given_up = changes[state] >= _MOST_CHANGES
                    self._values[state] = value.either(ANY) if is_given_up else value
                    stale.update(users[state])

    def _look_up(self, state: State) -> Value:
        if value := self._values.get(state) or self._taken_over(state):
            return value
        self._needed.append(state)
        return NOTHING

    def _taken_over(self, state: State) -> Value | None:
        if value := self._from_outside(state):
            self._values[state] = value
        return value

    def _from_outside(self, state: State) -> Value | None:
        """The value of a state that this evaluator does not work out itself."""
        if state.is_jump:
            return self._further._after_jump(state) if self._further else ANY.doubted()
        return _WITHOUT_WRITES.get(state.source)

    def _computed(self, state: State) -> Value:
        self._needed = []
        if state.write:
            return self._operations.result(state.write, state.name)
        values = [self._look_up(earlier) for earlier in state.earlier]
        if self._needed:
            return NOTHING
        value = any_of(values)
        if state.source is Source.OUTSIDE:
            has_entry = any(write.write for cache in state.earlier for write in cache.earlier)
            return value.doubted(Doubt.ITEM) if has_entry else value.either(GIVEN)
        return value

    def _after_jump(self, state: State) -> Value:
        if state.write:
            operations = Operations(self._calls, self._graph, self._expander)
            return operations.parameter(state.write.site, state.name)
        if state.source in ANY_WRITE and self._reaching.anywhere.is_common(state.name):
            return ANY.doubted()
        if len(state.earlier) > _MOST_WRITES:
            return ANY.doubted()
        values = [self._solve(earlier) for earlier in state.earlier]
        value = any_of(values)
        return value if state.source is Source.ANYWHERE else value.doubted()


def _in_order_of_need(states: list[State], needs: dict[State, list[State]]) -> Iterator[State]:
    """Each after those that it needs, where it can be, from the first write in the source on."""
    writes = {_place(state.write, state.name): state for state in states if state.write}
    first = writes[min(writes)] if writes else states[0]
    unvisited = set(states) - {first}
    path = [(first, iter(needs[first]))]
    while path:
        if needed := next(filter(unvisited.__contains__, path[-1][1]), None):
            unvisited.remove(needed)
            path.append((needed, iter(needs[needed])))
        else:
            yield path.pop()[0]


def _place(write: Write, name: str) -> tuple[str, int, int, int, str]:
    site = write.site
    return str(site.file.path), site.offset, write.argument, write.access.value, name
