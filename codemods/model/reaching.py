"""Which writes of a variable can reach a command.

The answer is a graph of `State`s, which is built backwards from the command, as far as it is asked.
"""

from functools import cached_property
from typing import NamedTuple

from codemods.cst.nodes import Block, If, last_command
from codemods.language.roles import Access, Kind, Result
from codemods.language.variables import cmake_owns
from codemods.model.anywhere import Anywhere
from codemods.model.call_graph import CallGraph
from codemods.model.calls import Calls, Write, has_parameter
from codemods.model.cmake_variables import CMakeVariables
from codemods.model.effect import AnyVariable, Effect
from codemods.model.effects import Effects
from codemods.model.scopes import hides_scope, is_directory
from codemods.model.states import ANY_WRITE, EXPLAINED, Source, State, States
from codemods.model.timeline import Timeline
from codemods.model.values import Value
from codemods.model.write_index import WriteIndex
from codemods.project.listfile import Listfile, Site, Unit
from codemods.project.project import Project

_MOST_CALLERS = 24


class Writes(NamedTuple):
    sites: tuple[Site, ...]
    """The commands whose value, or a part of it, the variable may have."""
    is_complete: bool
    """False if the user, a parent project or code that cannot be seen may have set it."""
    traced: frozenset[Site] = frozenset()
    """Those of `sites` to which a way is known. The others are there since it is not known."""


class Reaching:
    """With `is_rough`, whatever ran before a file or a definition is `ELSEWHERE`."""

    def __init__(
        self,
        project: Project,
        calls: Calls,
        graph: CallGraph,
        effects: Effects,
        index: WriteIndex,
        cmake_variables: CMakeVariables,
        *,
        is_rough: bool,
    ) -> None:
        self._project, self._calls, self._graph = project, calls, graph
        self.effects, self._index, self._cmake_variables = effects, index, cmake_variables
        self._is_rough = is_rough
        self._timelines: dict[Unit, Timeline] = {}
        self._states = States()
        self.anywhere = Anywhere(calls, effects, index, self.written)
        self._writes: dict[State, Writes] = {}
        self._before: dict[tuple[Site, str], State] = {}

    def writes(self, site: Site, name: str) -> Writes:
        state = self.referenced(site, name)
        if state not in self._writes:
            self._writes[state] = self._find_writes(state)
        return self._writes[state]

    def _find_writes(self, start: State) -> Writes:
        sites: set[Site] = set()
        traced: set[Site] = set()
        is_complete = True
        for state in start.history():
            is_complete &= state.source in EXPLAINED
            if state.write:
                traced.add(state.write.site)
            elif state.source in ANY_WRITE:
                sites.update(earlier.write.site for earlier in state.earlier if earlier.write)
        sites |= traced
        is_complete &= not any(map(self._calls.is_unknown, sites))
        in_order = sorted(sites, key=lambda site: (site.file.path, site.offset))
        return Writes(tuple(in_order), is_complete, frozenset(traced))

    def writes_at(self, site: Site, name: str) -> list[Write]:
        """The writes of a variable that a command makes, or the code that it runs."""
        if site.name == "foreach":
            return [_binding_write(site, name)] if self._calls.binds(site, name) else []
        if site.name in ("function", "macro"):
            return [_binding_write(site, name)] if has_parameter(site, name) else []
        effects = [self.effects.of(site), self.effects.of(site, on_parent=True)]
        return [write for effect in effects for write in effect.writes_of(name)]

    def referenced(self, site: Site, name: str) -> State:
        """The state that `${name}` reads. A macro's parameters are no variables, and come first."""
        definition = site.definition
        while definition:
            if definition.name == "macro" and has_parameter(definition, name):
                return self.binding(definition, name)
            definition = definition.definition
        if site.name == "cmake_language" and site.words[0] == "DEFER":
            return self.anywhere.elsewhere(name)  # The reference is expanded when the call is made.
        return self.before(site, name)

    def before(self, site: Site, name: str) -> State:
        site = site.opener
        if not (state := self._before.get((site, name))):
            if site.name == "while":
                state = self._at(site.unit, site, site.offset + 1, name)
            else:
                state = self._at(site.unit, site.parent, site.offset, name)
            self._before[site, name] = state
        return state

    def given_by_cmake(self, site: Site, name: str) -> Value | None:
        """What CMake sets the variable to; None if it does not, or a loop or a call hides that."""
        value = self._cmake_variables.value(site, name)
        return value if value and not self._calls.binder(site, name) else None

    @cached_property
    def _of_callbacks(self) -> Effect:
        """What may happen at any command, since `variable_watch()` makes an access a call."""
        effect = Effect()
        for site in self._project.calls("variable_watch"):
            for callback in site.words[1:2]:
                definitions = self._calls.own.of(callback.lower())
                effect.add_any(AnyVariable.NO if definitions else AnyVariable.BY_OWN_CODE)
                for definition in definitions:
                    effect.include(self.effects.of_call(definition), is_sure=False)
        return effect

    def _timeline(self, unit: Unit) -> Timeline:
        if unit not in self._timelines:
            self._timelines[unit] = Timeline(unit, self.effects, self._index)
        return self._timelines[unit]

    def _at(self, unit: Unit, head: Site | None, offset: int, name: str) -> State:
        """The state at an offset in the body that `head` opens."""
        if self._is_rough and not self._is_named_in(unit, name):
            return self.anywhere.elsewhere(name, with_locals=not is_directory(unit))
        timeline = self._timeline(unit)
        # What lies between the offset and the state that is found may still set any variable.
        why = self._set_at_any_time(name)
        while True:
            start = head.offset if head else -1
            if write := timeline.last(name, start, offset):
                while write.parent is not head and write.parent:
                    write = write.parent
                why = max(why, timeline.may_set_any_variable(_end_of(write), offset))
                return self._doubted(self._after(write.opener, name), why)
            why = max(why, timeline.may_set_any_variable(start, offset))
            if head is None or head is unit:
                return self._doubted(self.entry(unit, name), why)
            if self._calls.binds(head, name):
                return self._doubted(self.binding(head, name), why)
            if head.name in ("foreach", "while"):
                if head.name == "foreach" and "{" in head.words[0]:
                    why = max(why, AnyVariable.BY_COMPUTED_NAME)
                if timeline.last(name, start, _end_of(head)):
                    return self._doubted(self._after(head, name), why)
                why = max(why, timeline.may_set_any_variable(start, _end_of(head)))
            offset, head = head.opener.offset, head.parent

    def _is_named_in(self, unit: Unit, name: str) -> bool:
        """If not, it is not worth looking into the unit's calls: any write may come before it."""
        if isinstance(unit, Site):
            parsing = unit.file.calls("cmake_parse_arguments")
            if has_parameter(unit, name) or any(site.unit is unit for site in parsing):
                return True
        return self._index.is_spelled_in(unit, name)

    def _set_at_any_time(self, name: str) -> AnyVariable:
        callbacks = self._of_callbacks
        if callbacks.writes_of(name):
            return AnyVariable.BY_OWN_CODE
        if callbacks.may_set_any_variable > AnyVariable.BY_UNSEEN_CODE:
            return callbacks.may_set_any_variable
        return AnyVariable.BY_UNSEEN_CODE if cmake_owns(name) else AnyVariable.NO

    def _doubted(self, state: State, why: AnyVariable) -> State:
        if not why or self._is_private(state.name):
            return state
        unseen = self.anywhere.unseen(state.name, why)
        return self._states.get(
            (state, unseen), state.name, Source.EARLIER, lambda: [state, unseen]
        )

    def _with_doubt(self, states: list[State], name: str, why: AnyVariable) -> list[State]:
        return (
            [*states, self.anywhere.unseen(name, why)]
            if why and not self._is_private(name)
            else states
        )

    def _is_private(self, name: str) -> bool:
        """The rough pass opens no file, but none can set what only one directory names."""
        return self._is_rough and not cmake_owns(name) and self._index.is_private(name)

    def _after(self, site: Site, name: str) -> State:
        """After a whole statement. For a loop, that is also the state at the start of its body."""
        find = self._after_block if isinstance(site.statement, Block) else self._after_command
        state = self._states.get(("after", site), name, Source.EARLIER, lambda: find(site, name))
        state.site = site
        return state

    def _after_block(self, opener: Site, name: str) -> list[State]:
        block, unit = opener.statement, opener.unit
        before = self._at(unit, opener.parent, opener.offset, name)
        if isinstance(block, If):
            heads = [opener.file.site_at(clause.offset) for clause in block.clauses]
            ends = [*(clause.offset for clause in block.clauses[1:]), block.footer.offset]
            states = [
                self._at(unit, head, end, name) for head, end in zip(heads, ends, strict=True)
            ]
            return states if block.clauses[-1].head.name.lower() == "else" else [before, *states]
        if self._calls.binds(opener, name):
            return [before]
        # A loop can be left at any point, and a block() can hand on any of its values.
        timeline, span = self._timeline(unit), (opener.offset, _end_of(opener))
        states = [before, *(self._after(site, name) for site in timeline.between(name, *span))]
        return self._with_doubt(states, name, timeline.may_set_any_variable(*span))

    def _after_command(self, site: Site, name: str) -> list[State]:
        effect, states = self.effects.of(site), []
        for write in effect.writes_of(name):
            # Setting a cache entry can remove the normal variable.
            if Access.CACHE in write.access:
                states += [self.anywhere.outside(name), self.written(write, name)]
            elif hides_scope(write, self.effects):
                states += [self.anywhere.outside(name), self.before(write.site, name)]
                states.append(self.written(write, name))
            else:
                states.append(self.written(write, name))
        if name not in effect.sure:
            states.append(self.before(site, name))
        return self._with_doubt(states, name, effect.may_set_any_variable)

    def written(self, write: Write, name: str) -> State:
        def earlier() -> list[State]:
            call = self._calls.of(write.site)
            if self.keeps_items(write, name):
                return [self.before(write.site, name)]
            return [self.anywhere.cache(name)] if call and call.may_unset else []

        return self._states.get(("write", write), name, Source.WRITE, earlier, write)

    def keeps_items(self, write: Write, name: str) -> bool:
        """Whether the write only adds, removes or moves items of the variable."""
        call = self._calls.of(write.site)
        if not call or call.result is not Result.ITEMS:
            return False
        if write.site.name != "set" or write.access is not Access.WRITE:
            return write.access is Access.READ | Access.WRITE
        values = [argument.value for argument in call.of_kind(Kind.VARIABLE)]
        return len(values) > 1 and f"${{{name}}}" in values

    def binding(self, head: Site, name: str) -> State:
        write = _binding_write(head, name)
        return self._states.get(("write", write), name, Source.WRITE, list, write)

    def entry(self, unit: Unit, name: str) -> State:
        if isinstance(unit, Site) and unit.name == "function" and has_parameter(unit, name):
            return self.binding(unit, name)
        state = self._states.get(
            ("entry", unit), name, Source.EARLIER, lambda: self._given(unit, name)
        )
        state.entered = unit
        return state

    def _given(self, unit: Unit, name: str) -> list[State]:
        """The states with which the unit may start."""
        elsewhere = self.anywhere.elsewhere(name, with_locals=not is_directory(unit))
        if self._is_too_much_to_follow(unit, name):
            return [self.anywhere.outside(name) if self._is_top(unit) else elsewhere]
        callers = self._graph.callers(unit)
        known = self._graph.known_callers(unit) if isinstance(unit, Listfile) else callers
        if self._is_top(unit) and not known:
            return [self.anywhere.outside(name)]
        # subdirs() enters its folders after the rest of the file.
        if not 0 < len(known) <= _MOST_CALLERS or any(c.name == "subdirs" for c in known):
            return [elsewhere]
        states = [self.before(caller, name) for caller in known]
        if len(callers) > len(known):
            states.append(elsewhere)
        if self._graph.has_other_callers(unit):
            states.append(self.anywhere.outside(name) if is_directory(unit) else elsewhere)
        return states

    def _is_too_much_to_follow(self, unit: Unit, name: str) -> bool:
        if self._is_rough or self.anywhere.is_common(name) or not self._index.files_spelling(name):
            return True
        if isinstance(unit, Site):
            return False
        return len(self._graph.computing_commands(unit)) > _MOST_CALLERS

    def _is_top(self, unit: Unit) -> bool:
        """Whether it starts a project, and lies in no other."""
        if not isinstance(unit, Listfile) or unit.aside:
            return False
        return [root.file for root in self._project.roots(unit)] == [unit]


def _binding_write(head: Site, name: str) -> Write:
    start = 0 if head.name == "foreach" else 1
    return Write(
        head, head.words.index(name, start) if name in head.words[start:] else 0, Access.LOCAL
    )


def _end_of(site: Site) -> int:
    return last_command(site.statement).offset
