"""Works out values from the writes that reach a command."""

from collections.abc import Callable
from itertools import count

from codemods.cst.nodes import Argument
from codemods.model.call_graph import CallGraph
from codemods.model.calls import Calls, Write
from codemods.model.expansion import Expander
from codemods.model.operations import Operations
from codemods.model.reaching import Reaching, Source, State
from codemods.model.values import ANY, EMPTY, GIVEN, NOTHING, Doubt, Value, any_of
from codemods.project.listfile import Site
from codemods.project.project import Project

_LookUp = Callable[[State], Value]

_MOST_NESTED = 8
_MOST_WRITES = 60
_EXACT_ROUNDS = 3


class Evaluator:
    def __init__(
        self, project: Project, calls: Calls, graph: CallGraph, reaching: Reaching, most_jumps: int
    ) -> None:
        """One question may lead on to other files and definitions `most_jumps` times."""
        self._most_jumps = most_jumps
        self._project, self._calls, self._graph, self._reaching = project, calls, graph, reaching
        self._expander = Expander(project, reaching, self._solve)
        self._depth = 0

    def value(self, site: Site, argument: Argument | str) -> Value:
        value = self._expander.expand(site, argument)
        return GIVEN if value.is_nothing else value

    def result(self, write: Write) -> Value:
        """What a command puts into the variable that one of its arguments names."""
        return self._solve(self._reaching.written(write, write.site.words[write.argument]))

    def _solve(self, root: State) -> Value:
        # Finding a state's earlier ones can need the value of a name or a path.
        if root.value is None and self._depth < _MOST_NESTED:
            self._depth += 1
            try:
                _Solver(self._computer, self._most_jumps).solve(root)
            finally:
                self._depth -= 1
        return root.value or ANY.doubted()

    def _computer(self, look_up: _LookUp) -> _LookUp:
        expander = Expander(self._project, self._reaching, look_up)
        operations = Operations(self._calls, self._graph, expander)

        def compute(state: State) -> Value:
            if state.write:
                return operations.result(state.write, state.name)
            if state.source in (Source.EARLIER, Source.CALLERS):
                return any_of(list(map(look_up, state.earlier)))
            if state.source is Source.OUTSIDE:
                cached = any_of(list(map(look_up, state.earlier)))
                return cached.doubted(Doubt.ITEM) if state.earlier else GIVEN
            if len(state.earlier) > _MOST_WRITES:
                return ANY
            return any_of(list(map(look_up, state.earlier)) or [EMPTY]).doubted()

        return compute


class _Solver:
    """Has no recursion, since a variable can be built up by thousands of commands."""

    def __init__(self, computer: Callable[[_LookUp], _LookUp], most_jumps: int) -> None:
        self._compute, self._jumps_left = computer(self._look_up), most_jumps
        self._values: dict[State, Value] = {}
        self._users: dict[State, set[State]] = {}
        self._asked: list[State] = []
        self._stale: set[State] = set()
        self._in_cycles: set[State] = set()

    def _look_up(self, state: State) -> Value:
        if state.value:
            return state.value
        if state not in self._users:
            if state.leaves_its_unit and not self._jumps_left:
                return ANY.doubted()
            self._jumps_left -= state.leaves_its_unit
            self._users[state] = set()
        self._asked.append(state)
        return self._values.get(state, NOTHING)

    def _computed(self, state: State) -> Value:
        self._asked = []
        value = self._compute(state)
        for needed in self._asked:
            self._users[needed].add(state)
        return value

    def solve(self, root: State) -> None:
        self._users[root] = set()
        self._first_round([root])
        given_up: set[State] = set()
        for round_ in count():
            if not (self._stale - given_up):
                break
            for state in list(self._values):
                if state in self._stale and state not in given_up:
                    self._stale.remove(state)
                    value = self._values[state].either(self._computed(state))
                    self._first_round(list(self._asked))
                    if value != self._values[state]:
                        if state in self._in_cycles and round_ >= _EXACT_ROUNDS:
                            value = value.either(ANY)
                            given_up.add(state)
                        self._values[state] = value
                        self._stale |= self._users[state]
        for state, value in self._values.items():
            state.value = state.value or value

    def _first_round(self, pending: list[State]) -> None:
        """Computes each state after those that it needs, as far as they do not need it."""
        started: set[State] = set()
        while pending:
            if (state := pending[-1]) in self._values:
                pending.pop()
                continue
            started.add(state)
            value = self._computed(state)
            missing = [other for other in self._asked if other not in self._values]
            if needed := [other for other in missing if other not in started]:
                pending += reversed(needed)
                continue
            self._values[state] = value
            self._in_cycles.update(missing)
            self._stale.update(user for user in self._users[state] if user in self._values)
