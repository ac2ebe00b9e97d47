"""Which writes of a variable can reach a command.

The answer is a graph of `State`s, which is built backwards from the command, as far as it is asked.
"""

from functools import cached_property, partial
from itertools import pairwise
from typing import NamedTuple

from codemods.caching import cached_method
from codemods.cst.nodes import Block, If, last_command
from codemods.language.roles import Access, Result
from codemods.language.variables import cmake_owns
from codemods.model.anywhere import Anywhere
from codemods.model.call_graph import CallGraph
from codemods.model.calls import (
    Calls,
    Write,
    binding_write,
    has_parameter,
    has_unclear_parameters,
    macro_with_parameter,
)
from codemods.model.cmake_variables import CMakeVariables
from codemods.model.effect import AnyVariable, Effect
from codemods.model.effects import Effects
from codemods.model.matches import Matches
from codemods.model.scopes import hides_scope, is_directory
from codemods.model.states import ANY_WRITE, EXPLAINED, Source, State
from codemods.model.timeline import Timeline
from codemods.model.values import Value
from codemods.model.write_index import WriteIndex
from codemods.project.listfile import Listfile, Site, Unit, file_of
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
        self.effects, self.index, self._cmake_variables = effects, index, cmake_variables
        self._is_rough = is_rough
        self.matches = Matches(graph)
        self.anywhere = Anywhere(calls, effects, index, self.written)

    def writes(self, site: Site, name: str) -> Writes:
        return self._writes_of(self.referenced(site, name))

    @cached_method
    def _writes_of(self, start: State) -> Writes:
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
            return [binding_write(site, name)] if self._calls.binds(site, name) else []
        if site.name in ("function", "macro"):
            return [binding_write(site, name)] if has_parameter(site, name) else []
        effects = [self.effects.of(site), self.effects.of(site, on_parent=True)]
        return [write for effect in effects for write in effect.writes_of(name)]

    def referenced(self, site: Site, name: str) -> State:
        """The state that `${name}` reads. A macro's parameters are no variables, and come first."""
        if macro := macro_with_parameter(site, name):
            return self._any_of(self.binding(macro, name), *self._as_unclear_parameter(site, name))
        if site.name == "cmake_language" and site.words[0] == "DEFER":
            return self.anywhere.elsewhere(name)  # The reference is expanded when the call is made.
        return self.before(site, name)

    @cached_method
    def before(self, site: Site, name: str) -> State:
        return self._any_of(*self._before(site, name))

    @cached_method
    def _any_of(self, *states: State) -> State:
        return State(states[0].name, Source.EARLIER, lambda: states) if states[1:] else states[0]

    def _before(self, site: Site, name: str) -> list[State]:
        site = site.opener
        head, offset = (
            (site, site.offset + 1) if site.name == "while" else (site.parent, site.offset)
        )
        return self._at(site.unit, head, offset, name) + self._as_unclear_parameter(site, name)

    def _as_unclear_parameter(self, site: Site, name: str) -> list[State]:
        is_unclear = site.definition and self._has_unclear_parameters(site.definition)
        return [self.anywhere.unseen(name, AnyVariable.BY_UNSEEN_CODE)] if is_unclear else []

    @cached_method
    def _has_unclear_parameters(self, definition: Site) -> bool:
        outer = definition.definition
        is_in_macro = outer and outer.name == "macro" and self._has_unclear_parameters(outer)
        return bool(is_in_macro) or has_unclear_parameters(definition)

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

    @cached_method
    def _timeline(self, unit: Unit) -> Timeline:
        return Timeline(unit, self.effects, self.index)

    def _at(self, unit: Unit, head: Site | None, offset: int, name: str) -> list[State]:
        """The states at an offset in the body that `head` opens."""
        if self._is_rough and not self._is_named_in(unit, name):
            return [self.anywhere.elsewhere(name, with_locals=not is_directory(unit))]
        timeline = self._timeline(unit)
        # What lies between the offset and the state that is found may still set any variable.
        why = self._set_at_any_time(name)
        while True:
            start = head.offset if head else -1
            if write := timeline.last(name, start, offset):
                while write.parent is not head and write.parent:
                    write = write.parent
                why = max(why, timeline.may_set_any_variable(_end_of(write), offset))
                return self._with_doubt([self._after(write.opener, name)], name, why)
            why = max(why, timeline.may_set_any_variable(start, offset))
            if head is None or head is unit:
                return self._with_doubt([self.entry(unit, name)], name, why)
            if head.name in ("foreach", "while"):
                if self._calls.binds(head, name):
                    return self._with_doubt([self.binding(head, name)], name, why)
                if head.name == "foreach" and "{" in head.words[0]:
                    why = max(why, AnyVariable.BY_COMPUTED_NAME)
                if timeline.last(name, start, _end_of(head)):
                    return self._with_doubt([self._after(head, name)], name, why)
                why = max(why, timeline.may_set_any_variable(start, _end_of(head)))
            offset, head = head.opener.offset, head.parent

    def _is_named_in(self, unit: Unit, name: str) -> bool:
        """If not, it is not worth looking into the unit's calls: any write may come before it."""
        if isinstance(unit, Site):
            parsing = unit.file.calls("cmake_parse_arguments")
            if has_parameter(unit, name) or any(site.unit is unit for site in parsing):
                return True
        is_zipped = name[-1:].isdigit() and file_of(unit) in self.index.files_spelling("ZIP_LISTS")
        return is_zipped or self.index.is_spelled_in(unit, name)

    @cached_method
    def _set_at_any_time(self, name: str) -> AnyVariable:
        callbacks = self._of_callbacks
        if callbacks.writes_of(name):
            return AnyVariable.BY_OWN_CODE
        if callbacks.may_set_any_variable > AnyVariable.BY_UNSEEN_CODE:
            return callbacks.may_set_any_variable
        return AnyVariable.BY_UNSEEN_CODE if cmake_owns(name) else AnyVariable.NO

    def _with_doubt(self, states: list[State], name: str, why: AnyVariable) -> list[State]:
        if why and not self._is_private(name):
            states.append(self.anywhere.unseen(name, why))
        return states

    @cached_method
    def _is_private(self, name: str) -> bool:
        """The rough pass opens no file, but none can set what only one directory names."""
        return self._is_rough and not cmake_owns(name) and self.index.is_private(name)

    @cached_method
    def _after(self, site: Site, name: str) -> State:
        """After a whole statement. For a loop, that is also the state at the start of its body."""
        is_block = isinstance(site.statement, Block)
        if not is_block and (write := self._only_write(site, name)):
            return self.written(write, name)
        find = self._after_block if is_block else self._after_command
        state = State(name, Source.EARLIER, partial(find, site, name))
        state.site = site
        return state

    def _only_write(self, site: Site, name: str) -> Write | None:
        """The command's own write, if that is all that the variable can hold after it."""
        effect = self.effects.of(site)
        if name not in effect.sure or effect.may_set_any_variable:
            return None
        write, *others = effect.writes_of(name)
        is_alone = write.site is site and not others and not hides_scope(write, self.effects)
        return write if is_alone else None

    def _after_block(self, opener: Site, name: str) -> list[State]:
        block, unit = opener.statement, opener.unit
        if isinstance(block, If):
            states = [] if block.has_else else self._before(opener, name)
            heads = opener.file.sites_by_offset
            for clause, following in pairwise([*block.clauses, block.footer]):
                states += self._at(unit, heads[clause.offset], following.offset, name)
            return states
        states = self._at(unit, opener.parent, opener.offset, name)
        if self._calls.binds(opener, name):
            return states
        # A loop can be left at any point, and a block() can hand on any of its values.
        timeline, span = self._timeline(unit), (opener.offset, _end_of(opener))
        states += [self._after(site, name) for site in timeline.between(name, *span)]
        return self._with_doubt(states, name, timeline.may_set_any_variable(*span))

    def _after_command(self, site: Site, name: str) -> list[State]:
        effect, states = self.effects.of(site), []
        for write in effect.writes_of(name):
            # Setting a cache entry can remove the normal variable.
            if Access.CACHE in write.access:
                states.append(self.anywhere.outside(name))
            elif hides_scope(write, self.effects):
                states += [self.anywhere.outside(name), self.before(write.site, name)]
            states.append(self.written(write, name))
        if name not in effect.sure:
            states += self._before(site, name)
        return self._with_doubt(states, name, effect.may_set_any_variable)

    @cached_method
    def written(self, write: Write, name: str) -> State:
        return State(name, Source.WRITE, partial(self._left_by, write, name), write)

    def _left_by(self, write: Write, name: str) -> list[State]:
        if self.keeps_items(write, name):
            return [self.before(write.site, name)]
        call = self._calls.of(write.site)
        return [self.anywhere.cache(name)] if call and call.may_unset else []

    def keeps_items(self, write: Write, name: str) -> bool:
        """Whether the write only adds, removes or moves items of the variable."""
        call = self._calls.of(write.site)
        if not call or call.result is not Result.ITEMS:
            return False
        if write.site.name != "set" or write.access is not Access.WRITE:
            return write.access is Access.READ | Access.WRITE
        values = [argument.value for argument in call.stored]
        return len(values) > 1 and f"${{{name}}}" in values

    @cached_method
    def binding(self, head: Site, name: str) -> State:
        return State(name, Source.WRITE, list, binding_write(head, name))

    @cached_method
    def entry(self, unit: Unit, name: str) -> State:
        if isinstance(unit, Site) and unit.name == "function" and has_parameter(unit, name):
            return self.binding(unit, name)
        state = State(name, Source.EARLIER, partial(self._given, unit, name))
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
        states = [state for caller in known for state in self._before(caller, name)]
        if len(callers) > len(known):
            states.append(elsewhere)
        if self._graph.has_other_callers(unit):
            states.append(self.anywhere.outside(name) if is_directory(unit) else elsewhere)
        return states

    def _is_too_much_to_follow(self, unit: Unit, name: str) -> bool:
        if self._is_rough or self.anywhere.is_common(name) or not self.index.files_spelling(name):
            return True
        if isinstance(unit, Site):
            return False
        return len(self._graph.computing_commands(unit)) > _MOST_CALLERS

    @cached_method
    def _is_top(self, unit: Unit) -> bool:
        """Whether it starts a project, and lies in no other."""
        if not isinstance(unit, Listfile) or unit.aside:
            return False
        return [root.file for root in self._project.roots(unit)] == [unit]


def _end_of(site: Site) -> int:
    return last_command(site.statement).offset
