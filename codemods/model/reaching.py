"""Which writes of a variable can reach a command.

The answer is a graph of `State`s, which is built backwards from the command, as far as it is asked.
"""

import enum
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from codemods.cst.nodes import Block, If, last_command
from codemods.language.roles import Access, Kind, Result
from codemods.language.variables import cmake_owns
from codemods.model.call_graph import CallGraph, is_below, sites_in
from codemods.model.calls import Calls, Write, has_parameter
from codemods.model.cmake_variables import CMakeVariables
from codemods.model.definitions import name_of
from codemods.model.effect import AnyVariable, Effect
from codemods.model.effects import Effects
from codemods.model.graphs import reachable
from codemods.model.patterns import Pattern
from codemods.model.timeline import Timeline
from codemods.model.write_index import WriteIndex
from codemods.project.listfile import Listfile, Site, Unit
from codemods.project.project import Project

_MOST_CALLERS = 24
_MOST_FILES = 12


class Source(enum.Enum):
    """Where a state's value comes from, besides its `earlier` states."""

    EARLIER = enum.auto()
    WRITE = enum.auto()
    ANYWHERE = enum.auto()
    """Nowhere else, but the earlier states are writes from all over the project."""
    UNSEEN = enum.auto()
    """Code that cannot be seen, or a name that cannot be worked out."""
    COMPUTED_NAME = enum.auto()
    """The same. The earlier states are the writes to which the project hands the name."""
    UNKNOWN = enum.auto()
    """Any of the project's values, since it stores the variable's name, and may set it by that."""
    OUTSIDE = enum.auto()
    """The user or a parent project, since no normal variable of the project hides theirs."""
    ELSEWHERE = enum.auto()
    """Any write in the project, since it is not known, or too much to follow, what ran before."""
    CALLED = enum.auto()
    """Any write that outlasts its function or directory, since it is not known what was called."""


EXPLAINED = (Source.EARLIER, Source.WRITE, Source.ANYWHERE)
ANY_WRITE = (Source.ELSEWHERE, Source.CALLED)
_JUMPS = (*ANY_WRITE, Source.ANYWHERE, Source.COMPUTED_NAME)


class State:
    """What one variable may hold at some point."""

    __slots__ = ("_earlier", "_find_earlier", "name", "site", "source", "write")

    def __init__(
        self,
        name: str,
        source: Source,
        find_earlier: Callable[[], Sequence["State"]],
        write: Write | None = None,
    ) -> None:
        self.name, self.source, self.write = name, source, write
        self.site = write.site if write else None
        """The write, or the statement after which it holds."""
        self._find_earlier = find_earlier
        self._earlier: Sequence[State] | None = None

    @property
    def earlier(self) -> Sequence["State"]:
        """The states whose value, or a part of it, may still be there."""
        if self._earlier is None:
            self._earlier = self._find_earlier()
        return self._earlier

    @property
    def is_jump(self) -> bool:
        """Whether its value is put together from many places in the project."""
        if self.write:
            return self.write.site.name in ("function", "macro")
        return self.source in _JUMPS

    def history(self) -> Iterator["State"]:
        """This state and all earlier ones, without going into every write of the project."""
        return reachable([self], lambda s: () if s.source in ANY_WRITE else s.earlier)


class Writes(NamedTuple):
    sites: tuple[Site, ...]
    """The commands whose value, or a part of it, the variable may have."""
    is_complete: bool
    """False if the user, a parent project or code that cannot be seen may have set it."""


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
        self._effects, self._index, self.cmake_variables = effects, index, cmake_variables
        self._is_rough = is_rough
        self._timelines: dict[Unit, Timeline] = {}
        self._states: dict[tuple[object, ...], State] = {}
        self._before: dict[tuple[Site, str], State] = {}

    def writes(self, site: Site, name: str) -> Writes:
        sites, is_complete = set(), True
        for state in self.referenced(site, name).history():
            is_complete &= state.source in EXPLAINED
            for each in state.earlier if state.source in ANY_WRITE else [state]:
                if each.write:
                    sites.add(each.write.site)
        is_complete &= not any(map(self._calls.is_unknown, sites))
        return Writes(tuple(sorted(sites, key=lambda s: (s.file.path, s.offset))), is_complete)

    def writes_at(self, site: Site, name: str) -> list[Write]:
        """The writes of a variable that a command makes, or the code that it runs."""
        if site.name == "foreach":
            return [_binding_write(site, name)] if self._calls.binds(site, name) else []
        if site.name in ("function", "macro"):
            return [_binding_write(site, name)] if has_parameter(site, name) else []
        effects = [self._effects.of(site), self._effects.of(site, on_parent=True)]
        return [write for effect in effects for write in effect.writes_of(name)]

    def referenced(self, site: Site, name: str) -> State:
        """The state that `${name}` reads. A macro's parameters are no variables, and come first."""
        definition = site.definition
        while definition:
            if has_parameter(definition, name) and definition.name == "macro":
                return self.binding(definition, name)
            definition = definition.definition
        if site.name == "cmake_language" and site.words[0] == "DEFER":
            return self.elsewhere(name)  # The reference is expanded when the call is made.
        return self.before(site, name)

    def before(self, site: Site, name: str) -> State:
        site = site.opener
        if (site, name) not in self._before:
            if site.name == "while":
                state = self._at(site.unit, site, site.offset + 1, name)
            else:
                state = self._at(site.unit, site.parent, site.offset, name)
            self._before[site, name] = state
        return self._before[site, name]

    def overrides(self, site: Site, name: str) -> State | None:
        """The project's own writes of a variable that CMake sets, if it has any."""
        if self._calls.binder(site, name):
            return self.referenced(site, name)
        if not self._index.files_spelling(name):
            return None
        file = None if site.definition else site.file

        def earlier() -> list[State]:
            states = self._handed_to(name)
            for write in self._index.spelled(name):
                if not file or _may_reach(write, name, file):
                    states.append(self.written(write, name))
            return states

        state = self._state(("overrides", file), name, Source.ANYWHERE, earlier)
        return state if state.earlier else None

    @cached_property
    def _of_callbacks(self) -> Effect:
        """What may happen at any command, since `variable_watch()` makes an access a call."""
        effect = Effect()
        for site in self._project.calls("variable_watch"):
            for callback in site.words[1:2]:
                definitions = self._calls.own.of(callback.lower())
                effect.add_any(AnyVariable.NO if definitions else AnyVariable.BY_OWN_CODE)
                for definition in definitions:
                    effect.include(self._effects.of_call(definition), is_sure=False)
        return effect

    def _timeline(self, unit: Unit) -> Timeline:
        if unit not in self._timelines:
            self._timelines[unit] = Timeline(unit, self._effects, self._index)
        return self._timelines[unit]

    def _at(self, unit: Unit, head: Site | None, offset: int, name: str) -> State:
        """The state at an offset in the body that `head` opens."""
        if self._is_rough and not self._is_named_in(unit, name):
            return self.elsewhere(name, with_locals=not _is_directory(unit))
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
        if isinstance(unit, Site) and (has_parameter(unit, name) or self._parses_arguments(unit)):
            return True
        return self._index.is_spelled_in(unit, name)

    @staticmethod
    def _parses_arguments(definition: Site) -> bool:
        return any(site.name == "cmake_parse_arguments" for site in sites_in(definition))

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
        unseen = self._unseen(state.name, why)
        return self._state((state, unseen), state.name, Source.EARLIER, lambda: [state, unseen])

    def _with_doubt(self, states: list[State], name: str, why: AnyVariable) -> list[State]:
        return [*states, self._unseen(name, why)] if why and not self._is_private(name) else states

    def _is_private(self, name: str) -> bool:
        """The rough pass opens no file, but none can set what only one directory names."""
        return self._is_rough and not cmake_owns(name) and self._index.is_private(name)

    def _unseen(self, name: str, why: AnyVariable) -> State:
        if why is AnyVariable.BY_OWN_CODE:
            return self._called(name)
        if why is AnyVariable.BY_COMPUTED_NAME:
            return self._by_computed_name(name)
        return self._state(("unseen",), name, Source.UNSEEN, list)

    def _called(self, name: str) -> State:
        def earlier() -> list[State]:
            states = self.elsewhere(name).earlier
            return [s for s in states if not (s.write and is_directory_variable(s.write))]

        return self._state(("called",), name, Source.CALLED, earlier)

    def _by_computed_name(self, name: str) -> State:
        def earlier() -> list[State]:
            return [self._unknown(name)] if self.is_common(name) else self._handed_to(name)

        return self._state(("computed",), name, Source.COMPUTED_NAME, earlier)

    def _handed_to(self, name: str) -> list[State]:
        """The writes that get the variable's name from somewhere else."""
        sites = self._index.handing_on(name)
        if any(map(self._calls.of, sites)):
            return [self._unknown(name)]
        writes = [write for site in sites for write in self._effects.of(site).writes_of(name)]
        return [self.written(write, name) for write in dict.fromkeys(writes)]

    def _unknown(self, name: str) -> State:
        return self._state(("unknown",), name, Source.UNKNOWN, list)

    def _state(
        self,
        key: tuple[object, ...],
        name: str,
        source: Source,
        find_earlier: Callable[[], Sequence[State]],
        write: Write | None = None,
    ) -> State:
        if (key := (*key, name)) not in self._states:
            self._states[key] = State(name, source, find_earlier, write)
        return self._states[key]

    def _after(self, site: Site, name: str) -> State:
        """After a whole statement. For a loop, that is also the state at the start of its body."""
        find = self._after_block if isinstance(site.statement, Block) else self._after_command
        state = self._state(("after", site), name, Source.EARLIER, lambda: find(site, name))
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
        effect, states = self._effects.of(site), []
        for write in effect.writes_of(name):
            # Setting a cache entry can remove the normal variable.
            if Access.CACHE in write.access:
                states += [self._outside(name), self.written(write, name)]
            elif self.hides_scope(write):
                states += [self._outside(name), self.before(write.site, name)]
                states.append(self.written(write, name))
            else:
                states.append(self.written(write, name))
        if name not in effect.sure:
            states.append(self.before(site, name))
        return self._with_doubt(states, name, effect.may_set_any_variable)

    def hides_scope(self, write: Write) -> bool:
        """As in `set(x 1 ${scope})`."""
        return self._may_hide(write, "PARENT_SCOPE") or self._may_hide(write, "CACHE")

    def _may_hide(self, write: Write, keyword: str) -> bool:
        site = write.site
        if site.name not in ("set", "unset") or site.words[-1] == "PARENT_SCOPE":
            return False
        return self._effects.may_hide(site, keyword)

    def is_local(self, write: Write) -> bool:
        """Whether only a function, and what it calls, can see the normal variable."""
        definition = write.site if write.site.name == "function" else write.site.definition
        if not definition or definition.name != "function":
            return False
        is_spelled = write.access & (Access.PARENT | Access.CACHE)
        return not is_spelled and not self._may_hide(write, "PARENT_SCOPE")

    def written(self, write: Write, name: str) -> State:
        def earlier() -> list[State]:
            call = self._calls.of(write.site)
            if self.keeps_items(write, name):
                return [self.before(write.site, name)]
            return [self.cache(name)] if call and call.may_unset else []

        return self._state(("write", write), name, Source.WRITE, earlier, write)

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
        return self._state(("write", write), name, Source.WRITE, list, write)

    def entry(self, unit: Unit, name: str) -> State:
        if isinstance(unit, Site) and unit.name == "function" and has_parameter(unit, name):
            return self.binding(unit, name)
        return self._state(("entry", unit), name, Source.EARLIER, lambda: self._given(unit, name))

    def _given(self, unit: Unit, name: str) -> list[State]:
        """The states with which the unit may start."""
        is_directory = _is_directory(unit)
        elsewhere = self.elsewhere(name, with_locals=not is_directory)
        if self._is_too_much_to_follow(unit, name):
            return [self._outside(name) if self._is_top(unit) else elsewhere]
        callers = self._graph.callers(unit)
        known = self._graph.known_callers(unit) if isinstance(unit, Listfile) else callers
        if self._is_top(unit) and not known:
            return [self._outside(name)]
        # subdirs() enters its folders after the rest of the file.
        if not 0 < len(known) <= _MOST_CALLERS or any(c.name == "subdirs" for c in known):
            return [elsewhere]
        states = [self.before(caller, name) for caller in known]
        if len(callers) > len(known):
            states.append(elsewhere)
        if self._graph.has_other_callers(unit):
            states.append(self._outside(name) if is_directory else elsewhere)
        return states

    def _is_too_much_to_follow(self, unit: Unit, name: str) -> bool:
        if self._is_rough or self.is_common(name) or not self._index.files_spelling(name):
            return True
        if isinstance(unit, Site):
            return False
        return len(self._graph.computing_commands(unit)) > _MOST_CALLERS

    def is_common(self, name: str) -> bool:
        """Whether so many files spell the name that its writes are not worth going through."""
        return len(self._index.files_spelling(name)) > _MOST_FILES

    def _is_top(self, unit: Unit) -> bool:
        """Whether it starts a project, and lies in no other."""
        if not isinstance(unit, Listfile) or unit.aside:
            return False
        return [root.file for root in self._project.roots(unit)] == [unit]

    def fitting(self, name: Pattern) -> State:
        """For a reference whose name is partly computed, as in `${${prefix}_DIR}`."""

        def earlier() -> list[State]:
            names = self._index.names_fitting(name)
            if names is None or len(names) > _MOST_CALLERS:
                return [self._unknown(str(name))]
            return [s for each in names for s in self.elsewhere(each, with_locals=True).earlier]

        return self._state(("fitting", name), str(name), Source.ELSEWHERE, earlier)

    def cache(self, name: str) -> State:
        """What the project puts into the cache entry, which lasts from one run to the next."""

        def earlier() -> list[State]:
            writes = [write for write in self._index.spelled(name) if Access.CACHE in write.access]
            states = [self.written(write, name) for write in writes]
            if self._index.has_computed_cache_write:
                states.append(self._unseen(name, AnyVariable.BY_COMPUTED_NAME))
            return states

        return self._state(("cache",), name, Source.ANYWHERE, earlier)

    def _outside(self, name: str) -> State:
        return self._state(("outside",), name, Source.OUTSIDE, lambda: [self.cache(name)])

    def elsewhere(self, name: str, *, with_locals: bool = False) -> State:
        """`with_locals` is for code that a function may run, and so sees its variables."""

        def earlier() -> list[State]:
            states = []
            for write in self._index.anywhere(name):
                if with_locals or not self.is_local(write):
                    states.append(self.written(write, name))
                    if _is_a_default(write, name):
                        states.append(self._outside(name))
            return [*states, *self._by_computed_name(name).earlier]

        return self._state(("elsewhere", with_locals), name, Source.ELSEWHERE, earlier)


def _is_a_default(write: Write, name: str) -> bool:
    """As under `if(NOT name)`, which leaves room for the user's value."""
    head = write.site.parent
    return bool(
        head and not head.definition and head.name != "foreach" and name in head.opener.words
    )


def _is_directory(unit: Unit) -> bool:
    return isinstance(unit, Listfile) and unit.is_directory


def _may_reach(write: Write, name: str, file: Listfile) -> bool:
    """False if the code of a file, outside its definitions, is sure not to see a write."""
    site = write.site
    if name.startswith("CMAKE_CURRENT_LIST_"):  # CMake sets these anew for each file.
        return site.file is file or bool(site.definition and file.calls(name_of(site.definition)))
    return not file.is_directory or may_reach_directory(write, file)


def is_directory_variable(write: Write) -> bool:
    leaves_its_scope = write.access & (Access.PARENT | Access.CACHE)
    return _is_directory(write.site.unit) and not leaves_its_scope


def may_reach_directory(write: Write, directory: Listfile) -> bool:
    """A directory's own variable is seen only in the directories below it."""
    if not is_directory_variable(write):
        return True
    site = write.site
    added = [other.command.text for other in site.file.calls("add_subdirectory")]
    return is_below(directory, site.file) or any(".." in text or "{" in text for text in added)


def _binding_write(head: Site, name: str) -> Write:
    start = 0 if head.name == "foreach" else 1
    return Write(
        head, head.words.index(name, start) if name in head.words[start:] else 0, Access.LOCAL
    )


def _end_of(site: Site) -> int:
    return last_command(site.statement).offset
