"""Which writes of a variable can reach a command.

The answer is a graph of `State`s, which is built backwards from the command, as far as it is asked.
"""

import enum
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from codemods.cst.nodes import Block, If, last_command
from codemods.language.roles import Access, Kind, Result
from codemods.language.variables import IMPLICIT_PARAMETER, cmake_owns
from codemods.model.call_graph import CallGraph
from codemods.model.calls import Calls, Write, parameters
from codemods.model.timeline import Timelines, bare_offsets
from codemods.model.values import Value
from codemods.project.listfile import Listfile, Site, Unit
from codemods.project.project import Project

_MOST_CALLERS = 24
_MOST_FILES = 12


class Source(enum.Enum):
    """Where a state's value comes from, besides its `earlier` states."""

    EARLIER = enum.auto()
    CALLERS = enum.auto()
    """Nowhere else, but the earlier states are in other files or definitions."""
    WRITE = enum.auto()
    UNSEEN = enum.auto()
    """Code that cannot be seen, or a name that cannot be worked out."""
    OUTSIDE = enum.auto()
    """The user or a parent project, since no normal variable of the project hides theirs."""
    ELSEWHERE = enum.auto()
    """Any write in the project, since it is not known, or too much to follow, what ran before."""


UNEXPLAINED = (Source.UNSEEN, Source.OUTSIDE, Source.ELSEWHERE)


class State:
    """What one variable may hold at some point."""

    def __init__(
        self,
        name: str,
        source: Source,
        find_earlier: Callable[[], Sequence["State"]],
        write: Write | None = None,
    ) -> None:
        self.name, self.source, self.write = name, source, write
        self._find_earlier = find_earlier
        self._earlier: Sequence[State] | None = None
        self.value: Value | None = None

    @property
    def earlier(self) -> Sequence["State"]:
        """The states whose value, or a part of it, may still be there."""
        if self._earlier is None:
            self._earlier = self._find_earlier()
        return self._earlier

    @property
    def leaves_its_unit(self) -> bool:
        is_parameter = self.write is not None and self.write.site.name in ("function", "macro")
        return is_parameter or self.source in (Source.CALLERS, Source.ELSEWHERE)

    def history(self) -> Iterator["State"]:
        """This state and all earlier ones, without going into every write of the project."""
        seen, pending = {self}, [self]
        for state in pending:
            yield state
            if state.source is not Source.ELSEWHERE:
                new = [earlier for earlier in state.earlier if earlier not in seen]
                seen.update(new)
                pending += new


class Writes(NamedTuple):
    sites: tuple[Site, ...]
    """The commands whose value, or a part of it, the variable may have."""
    is_complete: bool
    """False if the user, a parent project or code that cannot be seen may have set it."""


class Reaching:
    """Without `enters_callers`, whatever ran before a file or a definition is `ELSEWHERE`."""

    def __init__(
        self,
        project: Project,
        calls: Calls,
        graph: CallGraph,
        timelines: Timelines,
        *,
        enters_callers: bool,
    ) -> None:
        self._project, self._calls, self._graph = project, calls, graph
        self._timelines, self._effects = timelines, timelines.effects
        self._enters_callers = enters_callers
        self._states: dict[tuple[object, ...], State] = {}

    def writes(self, site: Site, name: str) -> Writes:
        states = list(self.referenced(site, name).history())
        states += [s for state in states if state.source is Source.ELSEWHERE for s in state.earlier]
        sites = {state.write.site for state in states if state.write}
        is_complete = all(state.source not in UNEXPLAINED for state in states)
        is_complete &= not any(map(self._calls.is_unknown, sites))
        return Writes(tuple(sorted(sites, key=lambda s: (s.file.path, s.offset))), is_complete)

    def writes_at(self, site: Site, name: str) -> list[Write]:
        """The writes of a variable that a command makes, or the code that it runs."""
        if site.name in ("function", "macro", "foreach"):
            is_bound = (
                self._binds(site, name) if site.name == "foreach" else _has_parameter(site, name)
            )
            return [_binding_write(site, name)] if is_bound else []
        effects = [self._effects.of(site), self._effects.of(site, on_parent=True)]
        return [write for effect in effects for write in effect.writes_of(name)]

    def referenced(self, site: Site, name: str) -> State:
        """The state that `${name}` reads. A macro's parameters are no variables, and come first."""
        definition = site.definition
        while definition:
            if _has_parameter(definition, name) and definition.name == "macro":
                return self._binding(definition, name)
            definition = definition.definition
        return self.before(site, name)

    def before(self, site: Site, name: str) -> State:
        site = site.opener
        if site.name == "while":
            return self._at(site.unit, site, site.offset + 1, name)
        return self._at(site.unit, site.parent, site.offset, name)

    def binder(self, site: Site, name: str) -> Site | None:
        """The loop, function or macro around `site` that gives `name` a value of its own."""
        for head in site.enclosing():
            if self._binds(head, name):
                return head
        definition = site.definition
        return definition if definition and _has_parameter(definition, name) else None

    def _binds(self, head: Site, name: str) -> bool:
        if head.name != "foreach" or not (call := self._calls.of(head)):
            return False
        if call.has("ZIP_LISTS") and name.rpartition("_")[0] == head.words[0]:
            return name.rpartition("_")[2].isdigit()
        return name in head.words and call.roles[head.words.index(name)].access is Access.LOCAL

    @cached_property
    def _watched(self) -> set[str]:
        """Any access to these runs a command."""
        return {site.words[0] for site in self._project.calls("variable_watch") if site.words[1:]}

    def _at(self, unit: Unit, head: Site | None, offset: int, name: str) -> State:
        """The state at an offset in the body that `head` opens."""
        timeline, is_open = self._timelines.of(unit), cmake_owns(name) or name in self._watched
        while True:
            start = head.offset if head else -1
            if write := timeline.last(name, start, offset):
                statement = next(s for s in (write, *write.enclosing()) if s.parent is head)
                is_open |= timeline.is_open(_end_of(statement), offset)
                state = self._after(statement.opener, name)
                break
            is_open |= timeline.is_open(start, offset)
            if head is None or head is unit:
                state = self._entry(unit, name)
                break
            if self._binds(head, name):
                state = self._binding(head, name)
                break
            if head.name in ("foreach", "while"):
                if timeline.last(name, start, _end_of(head)):
                    state = self._after(head, name)
                    break
                is_open |= timeline.is_open(offset, _end_of(head))
            offset = head.opener.offset
            head = head.parent
        return (
            self._state(("open", state), name, Source.UNSEEN, lambda: [state]) if is_open else state
        )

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
        return self._state(("after", site), name, Source.EARLIER, lambda: find(site, name))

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
        if self._binds(opener, name):
            return [before]
        # A loop can be left at any point, and a block() can hand on any of its values.
        timeline, span = self._timelines.of(unit), (opener.offset, _end_of(opener))
        states = [before, *(self._after(site, name) for site in timeline.between(name, *span))]
        return [*states, self._unseen(name)] if timeline.is_open(*span) else states

    def _after_command(self, site: Site, name: str) -> list[State]:
        effect = self._effects.of(site)
        # Setting a cache entry can remove the normal variable.
        states = [
            self._outside(name) if Access.CACHE in write.access else self.written(write, name)
            for write in effect.writes_of(name)
        ]
        if name not in effect.sure:
            states.append(self.before(site, name))
        return [*states, self._unseen(name)] if effect.may_set_anything else states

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

    def _binding(self, head: Site, name: str) -> State:
        write = _binding_write(head, name)
        return self._state(("write", write), name, Source.WRITE, list, write)

    def _entry(self, unit: Unit, name: str) -> State:
        if isinstance(unit, Site) and unit.name == "function" and _has_parameter(unit, name):
            return self._binding(unit, name)
        return self._state(("entry", unit), name, Source.CALLERS, lambda: self._given(unit, name))

    def _given(self, unit: Unit, name: str) -> list[State]:
        is_file = isinstance(unit, Listfile)
        if is_file and self._is_top(unit):
            return [self._outside(name)]
        elsewhere = self.elsewhere(name, with_locals=not is_file)
        if not self._enters_callers:
            return [elsewhere]
        files = (file for file in self._project.files_with(name) if bare_offsets(file, name))
        naming = list(islice(files, _MOST_FILES + 1))
        if not naming:
            return [self._outside(name)]
        if len(naming) > _MOST_FILES:
            return [elsewhere]
        callers = (
            self._graph.callers_by_name(unit)
            if isinstance(unit, Listfile)
            else self._graph.callers(unit)
        )
        # subdirs() enters its folders after the rest of the file.
        if not 0 < len(callers) <= _MOST_CALLERS or any(c.name == "subdirs" for c in callers):
            return [elsewhere]
        states = [self.before(caller, name) for caller in callers]
        if self._graph.has_other_callers(unit):
            states.append(self._outside(name) if is_file else elsewhere)
        return states

    def _is_top(self, unit: Unit) -> bool:
        """Whether it starts a project, and lies in no other."""
        if not isinstance(unit, Listfile) or unit.aside:
            return False
        return [root.file for root in self._project.roots(unit)] == [unit]

    def _unseen(self, name: str) -> State:
        return self._state(("unseen",), name, Source.UNSEEN, list)

    def cache(self, name: str) -> State:
        """What the project puts into the cache entry, which lasts from one run to the next."""

        def earlier() -> list[State]:
            writes = self._timelines.spelled_writes(name)
            return [self.written(write, name) for write in writes if Access.CACHE in write.access]

        return self._state(("cache",), name, Source.EARLIER, earlier)

    def _outside(self, name: str) -> State:
        return self._state(("outside",), name, Source.OUTSIDE, lambda: self.cache(name).earlier)

    def elsewhere(self, name: str, *, with_locals: bool = False) -> State:
        """`with_locals` is for a definition, which sees the variables of its caller."""

        def earlier() -> list[State]:
            writes = self._timelines.spelled_writes(name)
            return [
                self.written(write, name) for write in writes if with_locals or not is_local(write)
            ]

        return self._state(("elsewhere", with_locals), name, Source.ELSEWHERE, earlier)


def is_local(write: Write) -> bool:
    """Whether only a function, and what it calls, can see the write."""
    definition = write.site if write.site.name == "function" else write.site.definition
    in_function = definition is not None and definition.name == "function"
    return in_function and not write.access & (Access.PARENT | Access.CACHE)


def _binding_write(head: Site, name: str) -> Write:
    start = 0 if head.name == "foreach" else 1
    return Write(
        head, head.words.index(name, start) if name in head.words[start:] else 0, Access.LOCAL
    )


def _has_parameter(definition: Site, name: str) -> bool:
    return name in parameters(definition) or bool(IMPLICIT_PARAMETER.fullmatch(name))


def _end_of(site: Site) -> int:
    return last_command(site.statement).offset
