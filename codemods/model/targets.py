"""Which command makes each target, and which commands set its properties."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from codemods.cst.nodes import Argument
from codemods.model.calls import Calls, Evaluate
from codemods.project.listfile import Site
from codemods.project.project import Project

_LIBRARY_KINDS = frozenset({"STATIC", "SHARED", "MODULE", "OBJECT", "INTERFACE"})
_SCOPES = {
    "set_property": "",
    "set_target_properties": "TARGET",
    "set_source_files_properties": "SOURCE",
    "set_directory_properties": "DIRECTORY",
}


class Target(NamedTuple):
    """A command that makes a target. In a loop or a definition it stands for several."""

    site: Site
    kind: str
    """`EXECUTABLE`, `CUSTOM`, `IMPORTED`, `ALIAS` or a library's type; else `DEFAULT`, where
    `BUILD_SHARED_LIBS` decides, or `COMPUTED`, where another variable does."""


class PropertyWrite(NamedTuple):
    """One property that a command sets."""

    site: Site
    scope: str
    """Such as `TARGET`, `SOURCE` or `DIRECTORY`."""
    owners: list[Argument]
    name: Argument
    values: list[Argument]
    appends: bool = False


class Targets:
    def __init__(self, project: Project, calls: Calls, evaluate: Evaluate) -> None:
        self._project, self._calls, self._evaluate = project, calls, evaluate
        self._properties: dict[str, list[PropertyWrite]] = {}

    @cached_property
    def all(self) -> list[Target]:
        sites = self._project.calls("add_executable", "add_library", "add_custom_target")
        return [Target(site, self._kind(site)) for site in sites if site.arguments]

    def _kind(self, site: Site) -> str:
        for word in ("IMPORTED", "ALIAS"):
            if word in site.words[1:3]:
                return word
        if site.name != "add_library":
            return "EXECUTABLE" if site.name == "add_executable" else "CUSTOM"
        if not site.arguments[1:]:
            return "DEFAULT"
        value = self._evaluate(site, site.arguments[1])
        if value.literal in _LIBRARY_KINDS:
            return value.literal
        is_open = site.arguments[2:] and not any(item.known for item in value.items)
        return "COMPUTED" if value.words & _LIBRARY_KINDS or is_open else "DEFAULT"

    @cached_property
    def _by_name(self) -> dict[str, list[Target]]:
        by_name = defaultdict(list)
        for target in self.all:
            site = target.site
            for name in {site.words[0], *self._evaluate(site, site.arguments[0]).words}:
                by_name[name].append(target)
        return by_name

    def named(self, site: Site, argument: Argument | str) -> list[Target]:
        """The targets that an argument is seen to name: by its value, or by the same spelling."""
        text = argument if isinstance(argument, str) else argument.value
        alike = [t for t in self._by_name.get(text, ()) if t.site.unit is site.unit]
        if alike and "{" in text:
            # A variable is used for one target after another.
            return [t for t in alike if self._has_same_value(t.site, site, text)] or alike
        names = sorted(self._evaluate(site, argument).words)
        return list(dict.fromkeys(t for name in names for t in self._by_name.get(name, ())))

    def _has_same_value(self, one: Site, other: Site, text: str) -> bool:
        return self._evaluate(one, text).items == self._evaluate(other, text).items

    def properties(self, word: str) -> list[PropertyWrite]:
        """Where a property is set whose name is spelled with `word` in it."""
        if word not in self._properties:
            self._properties[word] = list(self._find_properties(word))
        return self._properties[word]

    def _find_properties(self, word: str) -> Iterator[PropertyWrite]:
        for site in self._project.calls(*_SCOPES):
            if word in site.command.text and (call := self._calls.of(site)):
                if site.name == "set_property":
                    given = call.get_all("PROPERTY")
                    appends = call.has("APPEND") or call.has("APPEND_STRING")
                    writes = [(given[0], given[1:])] if given else []
                    scope = site.words[0]
                else:
                    given, appends, scope = call.get_all("PROPERTIES"), False, _SCOPES[site.name]
                    writes = [(given[at], given[at + 1 : at + 2]) for at in range(0, len(given), 2)]
                owners = [a for a in call.positional if a.value != scope]
                for name, values in writes:
                    if word in name.value:
                        yield PropertyWrite(site, scope, owners, name, values, appends)

    def properties_of(self, target: Target, word: str) -> list[PropertyWrite]:
        return [
            write
            for write in self.properties(word)
            if write.scope == "TARGET"
            and any(target in self.named(write.site, owner) for owner in write.owners)
        ]
