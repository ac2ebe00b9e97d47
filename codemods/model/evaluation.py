"""Works out values from the writes that reach a command."""

from collections.abc import Callable

from codemods.cst.nodes import Argument
from codemods.model.call_graph import CallGraph
from codemods.model.calls import Calls, Write
from codemods.model.expansion import Expander
from codemods.model.operations import Operations
from codemods.model.reaching import Reaching, Source, State
from codemods.model.values import ANY, EMPTY, GIVEN, NOTHING, Doubt, Value, any_of
from codemods.project.listfile import Site
from codemods.project.project import Project

_MOST_NESTED = 8
_MOST_WRITES = 60
_EXACT_ROUNDS = 3


class Evaluator:
    def __init__(
        self, project: Project, calls: Calls, graph: CallGraph, reaching: Reaching
    ) -> None:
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
                _Solver(self._computer).solve(root)
            finally:
                self._depth -= 1
        return root.value or ANY.doubted()

    def _computer(self, look_up: Callable[[State], Value]) -> Callable[[State], Value]:
        expander = Expander(self._project, self._reaching, look_up)
        operations = Operations(self._calls, self._graph, expander)

        def compute(state: State) -> Value:
            if state.write:
                return operations.result(state.write, state.name)
            if state.source is Source.EARLIER:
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

    def __init__(
        self, computer: Callable[[Callable[[State], Value]], Callable[[State], Value]]
    ) -> None:
        self._compute = computer(self._look_up)
        self._values: dict[State, Value] = {}
        self._missing: list[State] = []

    def _look_up(self, state: State) -> Value:
        value = state.value or self._values.get(state)
        if value is None:
            self._missing.append(state)
        return value or NOTHING

    def solve(self, root: State) -> None:
        cycles = self._first_round(root)
        rounds, has_changed = 0, bool(cycles)
        given_up: set[State] = set()
        while has_changed:
            rounds, has_changed = rounds + 1, False
            for state in [state for state in self._values if state not in given_up]:
                self._missing.clear()
                new = self._values[state].either(self._compute(state))
                for needed in list(self._missing):
                    cycles |= self._first_round(needed)
                    has_changed = True
                if new != self._values[state]:
                    if state in cycles and rounds > _EXACT_ROUNDS:
                        new = new.either(ANY)
                        given_up.add(state)
                    self._values[state], has_changed = new, True
        for state, value in self._values.items():
            state.value = value

    def _first_round(self, root: State) -> set[State]:
        """Computes each state after those that it needs. Returns those that need themselves."""
        cycles: set[State] = set()
        started, pending = set(), [root]
        while pending:
            state = pending[-1]
            if state in self._values or state.value:
                pending.pop()
                continue
            started.add(state)
            self._missing.clear()
            value = self._compute(state)
            if needed := [other for other in self._missing if other not in started]:
                pending += reversed(needed)
            else:
                cycles.update(self._missing)
                self._values[state] = value
        return cycles
