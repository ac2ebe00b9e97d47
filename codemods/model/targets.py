"""The targets that a project makes, their properties, and which of them link which."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple, TypeVar

from codemods.caching import cached_method
from codemods.cst.nodes import Argument
from codemods.language.target_names import names_in
from codemods.model.call_graph import sites_in
from codemods.model.graphs import reachable
from codemods.model.patterns import Pattern, PatternIndex
from codemods.model.runs import Run, Runs
from codemods.model.values import Value
from codemods.project.listfile import Site, Unit
from codemods.project.project import Project

_T = TypeVar("_T")

LINKING = ("target_link_libraries", "target_sources", "link_libraries")
_MAKING = ("add_executable", "add_library", "add_custom_target")
_LIBRARY_KINDS = frozenset({"STATIC", "SHARED", "MODULE", "OBJECT", "INTERFACE"})
PROPERTY_SETTERS = {
    "set_property": "",
    "set_target_properties": "TARGET",
    "set_source_files_properties": "SOURCE",
    "set_directory_properties": "DIRECTORY",
}
"""Each with the scope that it is for."""


class Found(list[_T]):
    """What a lookup is seen to find. Unless it `is_complete`, there may be more."""

    def __init__(self, items: Iterable[_T], is_complete: bool) -> None:
        super().__init__(items)
        self.is_complete = is_complete


class Target(NamedTuple):
    """What a command makes in one call of the wrappers, and one turn of the loops, around it."""

    site: Site
    kind: str
    """`EXECUTABLE`, `CUSTOM`, `IMPORTED`, `ALIAS` or a library's type; else `DEFAULT`, where
    `BUILD_SHARED_LIBS` decides, or `COMPUTED`, where another variable does."""
    name: Value
    run: Run

    @property
    def origin(self) -> Site:
        """The outermost call through which it is made, or else `site`."""
        return self.run.calls[0] if self.run.calls else self.site


class PropertyWrite(NamedTuple):
    """One property that a command sets."""

    site: Site
    scope: str
    """Such as `TARGET`, `SOURCE` or `DIRECTORY`."""
    owners: list[Argument]
    name: Argument
    values: list[Argument]
    appends: bool
    run: Run


# The calls that lead to a command, and the spelling and the items of one of its arguments.
_Spelling = tuple[tuple[Site, ...], str, frozenset[Pattern]]


class Targets:
    def __init__(self, project: Project, runs: Runs) -> None:
        self._project, self._runs = project, runs
        self._by_spelling: dict[Unit, dict[_Spelling, list[Target]]] = {}
        self._by_owner: dict[str, tuple[dict[Target, list[PropertyWrite]], bool]] = {}

    @cached_property
    def all(self) -> list[Target]:
        return [target for site in self._project.calls(*_MAKING) for target in self.made_by(site)]

    @cached_method
    def made_by(self, site: Site) -> list[Target]:
        """The targets of one command. An edit beside it applies to them all."""
        found = []
        for run in self._runs.of(site, site.arguments[0]) if site.arguments else ():
            name = run.argument(site, 0)
            found.append(Target(site, _kind(site, run), name, run))
        return found

    @cached_property
    def _by_name(self) -> dict[str, list[Target]]:
        by_name = defaultdict(list)
        for target in self.all:
            for name in target.name.words:
                by_name[name].append(target)
        return by_name

    def with_name(self, name: str) -> list[Target]:
        """Those that are seen to have it, in some run."""
        return self._by_name.get(name, [])

    @cached_property
    def _computed_names(self) -> PatternIndex[Target]:
        index: PatternIndex[Target] = PatternIndex()
        for target in self.all:
            for item in sorted(target.name.items, key=repr):
                if item.literal is None:
                    index[item].append(target)
        return index

    def computed_names(self, name: str) -> list[Pattern]:
        """The targets' names that are not wholly known, and may be `name`."""
        return [pattern for pattern, _ in self._computed_names.matching(name)]

    @cached_method
    def named(self, site: Site, argument: Argument | str) -> Found[Target]:
        """The targets that an argument names, in any run of the command."""
        each = [self.named_in(run, site, argument) for run in self._runs.of(site, argument)]
        return _united(each)

    def named_in(self, run: Run, site: Site, argument: Argument | str) -> Found[Target]:
        value = run.value(site, argument)
        # A name that is not known is still the same as where it is spelled alike.
        if value.literal is None and (alike := self._alike(run, site, argument)):
            return Found(alike, is_complete=False)
        return self._with_names(value.words, value.is_known)

    @cached_method
    def _with_names(self, names: frozenset[str], is_complete: bool) -> Found[Target]:
        targets = [target for name in sorted(names) for target in self._by_name.get(name, ())]
        is_complete = is_complete and not any(map(self.computed_names, names))
        return Found(dict.fromkeys(targets), is_complete)

    def is_made_beside(self, site: Site, argument: Argument) -> bool:
        """Whether the same file, or the same call, makes a target by the same spelling."""
        return all(self._alike(run, site, argument) for run in self._runs.of(site, argument))

    def is_exported(self, site: Site, index: int) -> bool:
        """Whether an argument may become a usage requirement in an export."""
        sites = self._project.calls("install", "export")
        if not any(each.name == "export" or "EXPORT" in each.words for each in sites):
            return False
        earlier = site.words[:index]
        if not site.name.startswith("target_"):
            return any(word.startswith("INTERFACE_") for word in earlier)
        owners = self.named(site, site.arguments[0])
        if owners and all(owner.kind == "EXECUTABLE" for owner in owners):
            return False
        scopes = [word for word in earlier if word in ("PRIVATE", "PUBLIC", "INTERFACE")]
        # A static library exports its private links too.
        return site.name == "target_link_libraries" or scopes[-1:] != ["PRIVATE"]

    def _alike(self, run: Run, site: Site, argument: Argument | str) -> list[Target]:
        if site.unit not in self._by_spelling:
            index = self._by_spelling[site.unit] = defaultdict(list)
            for maker in sites_in(site.unit):
                for target in self.made_by(maker) if maker.name in _MAKING else ():
                    index[_spelling(target.run, maker, maker.arguments[0])].append(target)
        return self._by_spelling[site.unit].get(_spelling(run, site, argument), [])

    @cached_method
    def properties(self, word: str) -> list[PropertyWrite]:
        """Where a property is set whose name is spelled with `word` in it."""
        found = []
        for site in self._project.calls(*PROPERTY_SETTERS):
            for write in self._writes_at(site) if word in site.command.text else ():
                if word in write.name.value:
                    found.append(write)
        return found

    def _writes_at(self, site: Site) -> Iterator[PropertyWrite]:
        if not (call := self._runs.calls.of(site)):
            return
        if site.name == "set_property":
            given = call.get_all("PROPERTY")
            appends = call.has("APPEND") or call.has("APPEND_STRING")
            pairs = [(given[0], given[1:])] if given else []
            scope = site.words[0] if site.words else ""
        else:
            given, appends, scope = call.get_all("PROPERTIES"), False, PROPERTY_SETTERS[site.name]
            pairs = [(given[at], given[at + 1 : at + 2]) for at in range(0, len(given), 2)]
        owners = [argument for argument in call.positional if argument.value != scope]
        for name, values in pairs:
            yield PropertyWrite(site, scope, owners, name, values, appends, self._runs.any)

    def properties_of(self, target: Target, word: str) -> Found[PropertyWrite]:
        """Those of `properties` that the target gets, each with the `run` in which it does."""
        if word not in self._by_owner:
            by_owner, is_complete = defaultdict(list), True
            for write in self.properties(word):
                for owner in write.owners if write.scope == "TARGET" else ():
                    for run in self._runs.of(write.site, owner):
                        found = self.named_in(run, write.site, owner)
                        is_complete &= found.is_complete
                        for each in found:
                            by_owner[each].append(write._replace(run=run))
            self._by_owner[word] = by_owner, is_complete and not self._may_hide_a_property
        writes, is_complete = self._by_owner[word]
        return Found(writes.get(target, ()), is_complete)

    @cached_property
    def _may_hide_a_property(self) -> bool:
        """Whether a variable may hold the name of a target's property."""
        for site in self._project.calls("set_property", "set_target_properties"):
            if site.name == "set_property" and site.words[:1] != ["TARGET"]:
                continue
            writes = list(self._writes_at(site)) if "{" in site.command.text else None
            if writes == [] or any("{" in write.name.text for write in writes or ()):
                return True
            for write in writes if writes and site.name == "set_target_properties" else ():
                if not all(each.is_one for each in self._runs.any.received(site, write.values)):
                    return True
        return False

    def owners(self, site: Site) -> Found[Target]:
        """The targets that one of the `LINKING` commands adds to."""
        if site.name != "link_libraries":
            return self.named(site, site.arguments[0]) if site.arguments else Found([], True)
        units = self._runs.graph.reachable(site.unit)
        owners = []
        for target in self.all:
            if target.origin.unit in units or (site.definition and target.site.unit in units):
                owners.append(target)
        # A computed path may lead to further files.
        return Found(owners, is_complete=False)

    def with_users(self, targets: Iterable[Target]) -> Found[Target]:
        """The targets, and all that link them or take their objects, also through others."""
        users, is_complete = self._direct_users
        return Found(reachable(targets, lambda target: users.get(target, ())), is_complete)

    def with_dependents(self, targets: Iterable[Target]) -> set[Target]:
        """As `with_users`, and also through `add_dependencies()`."""
        waiting: dict[Target, list[Target]] = defaultdict(list)
        for site in self._project.calls("add_dependencies"):
            for argument in site.arguments[1:]:
                for needed in self.named(site, argument):
                    waiting[needed] += self.named(site, site.arguments[0])
        users, _ = self._direct_users
        return set(reachable(targets, lambda each: [*users.get(each, ()), *waiting[each]]))

    @cached_property
    def _direct_users(self) -> tuple[dict[Target, list[Target]], bool]:
        users: dict[Target, list[Target]] = defaultdict(list)
        is_complete = True
        for owners, libraries in self._links():
            is_complete &= owners.is_complete and libraries.is_complete
            for library in libraries:
                users[library] += owners
        return users, is_complete

    def _links(self) -> Iterator[tuple[Found[Target], Found[Target]]]:
        """Pairs of some targets and what they use."""
        for site in self._project.calls(*LINKING):
            if site.name == "link_libraries":
                yield self.owners(site), self._used(self._runs.any, site, are_linked=True)
                continue
            for run in self._runs.of(site, site.arguments[0]) if site.arguments else ():
                used = self._used(run, site, are_linked=site.name != "target_sources")
                yield self.named_in(run, site, site.arguments[0]), used
        for target in self.all:
            if target.kind != "CUSTOM":
                used = self._used(target.run, target.site, are_linked=target.kind == "ALIAS")
                yield Found([target], is_complete=True), used

    def _used(self, run: Run, site: Site, *, are_linked: bool) -> Found[Target]:
        """The targets among a command's libraries, or whose objects are among its sources."""
        arguments = site.arguments[site.name != "link_libraries" :]
        return _united([self.used_by(run, site, each, are_linked) for each in arguments])

    def used_by(
        self, run: Run, site: Site, argument: Argument, is_linked: bool = True
    ) -> Found[Target]:
        """Those of one argument, also inside generator expressions."""
        found = []
        if is_linked and "$<" not in argument.text:
            found.append(self.named_in(run, site, argument))
        if "$" in argument.text:
            value = run.value(site, argument)
            # The items of a list inside an expression are plain words of the value.
            names = set(value.words if is_linked else ())
            for word in value.words:
                for name in names_in(word, is_list_of_targets=is_linked) if "$<" in word else ():
                    if name.expression in ("", "TARGET_OBJECTS"):
                        names.add(name.text)
            found.append(self._with_names(frozenset(names), value.is_known))
        return _united(found)


def _kind(site: Site, run: Run) -> str:
    if site.name == "add_custom_target":
        return "CUSTOM"
    given = run.received(site, site.arguments[:3])
    for each in given[1:3]:
        if each.value.text in ("IMPORTED", "ALIAS"):
            return each.value.text
    if site.name == "add_executable":
        return "EXECUTABLE"
    if not given[1:] and not (given and given[0].value.is_list):
        return "DEFAULT"
    value = run.argument(site, 1)
    if value.text in _LIBRARY_KINDS and (value.is_complete or site.words[1:2] == [value.text]):
        return value.text
    is_open = given[2:] and not any(item.known for item in value.items)
    return "COMPUTED" if value.words & _LIBRARY_KINDS or is_open else "DEFAULT"


def _spelling(run: Run, site: Site, argument: Argument | str) -> _Spelling:
    text = argument if isinstance(argument, str) else argument.value
    return run.calls, text, run.value(site, argument).seen_items


def _united(lookups: list[Found[_T]]) -> Found[_T]:
    items = [item for found in lookups for item in found]
    return Found(dict.fromkeys(items), all(found.is_complete for found in lookups))
