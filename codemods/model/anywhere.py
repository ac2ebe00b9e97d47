"""The states that stand for writes from all over the project, whatever runs when."""

from collections.abc import Callable

from codemods.caching import cached_method
from codemods.language.roles import Access
from codemods.model.calls import Calls, Write
from codemods.model.definitions import name_of
from codemods.model.effect import AnyVariable
from codemods.model.effects import Effects
from codemods.model.patterns import Pattern
from codemods.model.scopes import is_directory_variable, is_local, may_reach_directory
from codemods.model.states import Source, State
from codemods.model.write_index import WriteIndex
from codemods.project.listfile import Listfile, Site

_MOST_FILES = 12
_MOST_NAMES = 24


class Anywhere:
    def __init__(
        self,
        calls: Calls,
        effects: Effects,
        index: WriteIndex,
        written: Callable[[Write, str], State],
    ) -> None:
        self._calls, self._effects, self._index, self._written = calls, effects, index, written

    def elsewhere(self, name: str, *, with_locals: bool = False) -> State:
        """`with_locals` is for code that a function may run, and so sees its variables."""
        return self._elsewhere(name, with_locals)

    @cached_method
    def _elsewhere(self, name: str, with_locals: bool) -> State:
        def earlier() -> list[State]:
            states = []
            for write in self._index.anywhere(name):
                if with_locals or not is_local(write, self._effects):
                    states.append(self._written(write, name))
                    if _is_a_default(write, name):
                        states.append(self.outside(name))
            if with_locals:
                states += [self._written(write, name) for write in self._index.bindings(name)]
            return [*states, *self._by_computed_name(name).earlier]

        return State(name, Source.ELSEWHERE, earlier)

    @cached_method
    def _called(self, name: str) -> State:
        def earlier() -> list[State]:
            states = self.elsewhere(name).earlier
            return [s for s in states if not (s.write and is_directory_variable(s.write))]

        return State(name, Source.CALLED, earlier)

    @cached_method
    def _by_computed_name(self, name: str) -> State:
        def earlier() -> list[State]:
            return [self._unknown(name)] if self.is_common(name) else self._handed_to(name)

        return State(name, Source.COMPUTED_NAME, earlier)

    def _handed_to(self, name: str) -> list[State]:
        """The writes that get the variable's name from somewhere else."""
        sites = self._index.handing_on(name)
        if any(map(self._calls.of, sites)):
            return [self._unknown(name)]
        writes = [write for site in sites for write in self._effects.of(site).writes_of(name)]
        return [self._written(write, name) for write in dict.fromkeys(writes)]

    @cached_method
    def _unknown(self, name: str) -> State:
        return State(name, Source.UNKNOWN, list)

    @cached_method
    def fitting(self, name: Pattern) -> State:
        """For a reference whose name is partly computed, as in `${${prefix}_DIR}`."""

        def earlier() -> list[State]:
            names = self._index.names_fitting(name)
            if names is None or len(names) > _MOST_NAMES:
                return [self._unknown(str(name))]
            return [s for each in names for s in self.elsewhere(each, with_locals=True).earlier]

        return State(str(name), Source.ELSEWHERE, earlier)

    @cached_method
    def cache(self, name: str) -> State:
        """What the project puts into the cache entry, which lasts from one run to the next."""

        def earlier() -> list[State]:
            writes = [write for write in self._index.spelled(name) if Access.CACHE in write.access]
            states = [self._written(write, name) for write in writes]
            if self._index.has_computed_cache_write:
                states.append(self.unseen(name, AnyVariable.BY_COMPUTED_NAME))
            return states

        return State(name, Source.ANYWHERE, earlier)

    @cached_method
    def outside(self, name: str) -> State:
        return State(name, Source.OUTSIDE, lambda: [self.cache(name)])

    def overrides(self, site: Site, name: str) -> State | None:
        """The project's own writes of a variable that CMake sets, if it has any."""
        if not self._index.files_spelling(name):
            return None
        return self._overrides(None if site.definition else site.file, name)

    @cached_method
    def _overrides(self, file: Listfile | None, name: str) -> State | None:
        states = self._handed_to(name)
        for write in self._index.spelled(name):
            if not file or _may_reach(write, name, file):
                states.append(self._written(write, name))
        return State(name, Source.ANYWHERE, lambda: states) if states else None

    @cached_method
    def unseen(self, name: str, why: AnyVariable) -> State:
        if why is AnyVariable.BY_OWN_CODE:
            return self._called(name)
        if why is AnyVariable.BY_COMPUTED_NAME:
            return self._by_computed_name(name)
        return State(name, Source.UNSEEN, list)

    def is_common(self, name: str) -> bool:
        """Whether so many files spell the name that its writes are not worth going through."""
        return len(self._index.files_spelling(name)) > _MOST_FILES


def _is_a_default(write: Write, name: str) -> bool:
    """As under `if(NOT name)`, which leaves room for the user's value."""
    opener = write.site.parent and write.site.parent.opener
    return bool(opener and opener.name == "if" and name in opener.words)


def _may_reach(write: Write, name: str, file: Listfile) -> bool:
    """False if the code of a file, outside its definitions, is sure not to see a write."""
    site = write.site
    if name.startswith("CMAKE_CURRENT_LIST_"):  # CMake sets these anew for each file.
        return site.file is file or bool(site.definition and file.calls(name_of(site.definition)))
    return not file.is_directory or may_reach_directory(write, file)
