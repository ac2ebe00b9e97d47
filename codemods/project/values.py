"""What an argument can expand to, as far as the project's own code shows.

A value is a pattern: text in which `ANY` stands for unknown text and `ONE` for unknown text that
holds no semicolon.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import product
from pathlib import Path

from codemods.cst.nodes import Argument, Bracket, Unquoted
from codemods.language.references import references
from codemods.language.variables import Access
from codemods.project.project import Project
from codemods.project.scoping import Scoping
from codemods.project.sites import Site

ANY, ONE = "\0", "\1"
Values = frozenset[str]

BUILD_FOLDER = "/" + ONE * 3
"""An unknown path that is known to be no source folder."""

_UNKNOWN: Values = frozenset({ANY})
_SOME_PATH: Values = frozenset({"/" + ONE})
_MOST_VALUES = 400
_MOST_STEPS = 12
_MOST_WRITES = 60
_ONE_PATH = re.compile(
    r"(CMAKE_(CURRENT_(FUNCTION_)?)?|PROJECT_)(SOURCE|BINARY|LIST)_(DIR|FILE)"
    r"|CMAKE_(C(TEST|PACK)_)?COMMAND|CMAKE_(ROOT|INSTALL_PREFIX|INSTALL_FULL_[A-Z]+DIR)"
)
_ONE_WORD = re.compile(
    r"(CMAKE_)?PROJECT_(NAME|VERSION\w*)|CMAKE_(INSTALL_[A-Z]+DIR|CFG_INTDIR|BUILD_TYPE|VERSION"
    r"|SYSTEM_(NAME|PROCESSOR)|SIZEOF_VOID_P|\w+_(PREFIX|SUFFIX)(?<!PATH)"
    r"|\w+_(COMPILER_(ID|VERSION|FRONTEND_VARIANT)|SIMULATE_ID))"
)


def known_parts(pattern: str) -> list[str]:
    """The text before, between and after the unknown parts."""
    return pattern.replace(ONE, ANY).split(ANY)


_remembered_parts = lru_cache(maxsize=4096)(known_parts)


def fits(pattern: str, text: str) -> bool:
    """Whether `text` is one of the values that `pattern` stands for."""
    parts = _remembered_parts(pattern)
    if len(parts) == 1:
        return text == pattern
    if not (text.endswith(parts[-1]) and text.startswith(parts[0])):
        return False
    at, end = len(parts[0]), len(text) - len(parts[-1])
    for part in parts[1:-1]:
        if (at := text.find(part, at, end)) < 0:
            return False
        at += len(part)
    return at <= end


def is_literal(pattern: str) -> bool:
    return ANY not in pattern and ONE not in pattern


def items(values: Iterable[str]) -> set[str]:
    """The list items that these values can have."""
    return {item for value in values for item in value.split(";") if item}


class Evaluator:
    from_outside: Values = _UNKNOWN
    """What stands for a value that the project does not set."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.scoping = project.analysis(Scoping)
        self._known: dict[tuple[object, str], Values] = {}
        self._depth = 0

    def argument(self, site: Site, argument: Argument) -> Values:
        if isinstance(argument, Bracket):
            return frozenset({argument.value})
        return self.text(site, argument.value)

    def text(self, site: Site, text: str) -> Values:
        """What `text`, with its variable references, can be at `site`."""
        choices: list[Iterable[str]] = []
        done = 0
        for reference in references(text):
            values = self.from_outside if reference.namespace == "ENV" else _UNKNOWN
            if reference.namespace != "ENV" and not reference.inner:
                values = self.variable(site, reference.name)
            choices += [[text[done : reference.start]], values]
            done = reference.end
        return _combined([*choices, [text[done:]]], "")

    def is_single(self, site: Site, text: str) -> bool:
        """Whether `text` is never a list."""
        return not any(";" in value or ANY in value for value in self.text(site, text))

    def is_list(self, site: Site, text: str) -> bool:
        """Whether the project itself can make `text` a list."""
        return any(";" in value for value in self.text(site, text))

    def is_one_by_definition(self, name: str) -> bool:
        """Whether CMake itself makes the variable one path or one word."""
        return bool(
            _ONE_PATH.fullmatch(name) or _ONE_WORD.fullmatch(name) or self._project_folder(name)
        )

    def variable(self, site: Site, name: str) -> Values:
        if given := self._given_by_cmake(site, name):
            return given
        return self._remembered(site, name)

    def _remembered(self, site: Site | None, name: str) -> Values:
        key = (site, name)
        if key not in self._known:
            if self._depth >= _MOST_STEPS:
                return _UNKNOWN
            # A variable that is built from itself adds nothing on the second time round.
            self._known[key] = frozenset({""})
            self._depth += 1
            try:
                self._known[key] = self._at(site, name) if site else self._anywhere(name)
            finally:
                self._depth -= 1
        return self._known[key]

    def _at(self, site: Site, name: str) -> Values:
        writes, certain = self.scoping.local_writes(site, name)
        binder = self.scoping.binder(site, name)
        if binder and binder.name != "function":
            writes = [w for w in writes if binder.name == "foreach" and w[0].offset > binder.offset]
            certain = certain and bool(writes) and writes[-1][1] is Access.WRITE
        values = self._written(writes)
        if certain:
            return values
        return _capped(
            values | (self._bound(binder, name) if binder else self._remembered(None, name))
        )

    def _anywhere(self, name: str) -> Values:
        writes = [
            (site, access)
            for site, access in self.scoping.writes(name)
            if access is not Access.WRITE or not site.definition or site.definition.name == "macro"
        ]
        if not self.scoping.writes(name):
            return self.from_outside
        if not writes or len(writes) > _MOST_WRITES:
            return _UNKNOWN
        return self._written(writes)

    def _written(self, writes: list[tuple[Site, Access]]) -> Values:
        values: set[str] = set()
        appended: list[tuple[Site, Values]] = []
        for site, access in writes:
            if site.name == "list" and site.words[0] in ("APPEND", "PREPEND"):
                appended.append((site, self._joined(site, site.arguments[2:])))
            else:
                values |= self._assigned(site, access)
        for site, added in appended:
            grows = len(appended) > 1 or any(values) or site.shares_loop_with(site)
            values |= {";" * grows + value for value in added}
        return _capped(values)

    def _assigned(self, site: Site, access: Access) -> Values:
        words, arguments = site.words, site.arguments
        if site.name == "set":
            end = len(words) - (Access.PARENT in access)
            end = words.index("CACHE", 1) if Access.CACHE in access else end
            values = self._joined(site, arguments[1:end])
            if Access.DECLARE in access:
                # The user can put anything into a cache entry, but a path is one path.
                is_one = words[end + 1 : end + 2] in (["PATH"], ["FILEPATH"], ["BOOL"])
                return values | ({ONE} if is_one else self.from_outside)
            return values
        if site.name == "unset" or (
            site.name == "list" and re.match("REMOVE|SORT|REV|FILT", words[0])
        ):
            return frozenset({""})
        if site.name == "string" and words[0] in ("TOUPPER", "TOLOWER"):
            change = str.upper if words[0] == "TOUPPER" else str.lower
            return frozenset(map(change, self.argument(site, arguments[1])))
        if site.name == "get_filename_component" and words[2:3] in (["ABSOLUTE"], ["REALPATH"]):
            inputs = self.argument(site, arguments[1])
            return frozenset(v if v.startswith("/") else "/" + ONE for v in inputs)
        if Access.OPTION in access or re.match("get_filename_component|math|find_", site.name):
            return frozenset({ONE})
        return _UNKNOWN

    def _joined(self, site: Site, arguments: Iterable[Argument]) -> Values:
        choices = [self.argument(site, argument) for argument in arguments]
        if sum(len(values) > 1 for values in choices) > 1:
            # Every combination would be too many, and only the items and the order matter.
            return frozenset({";".join(item for v in choices for item in sorted(items(v)))})
        return frozenset(re.sub(";;+", ";", value).strip(";") for value in _combined(choices, ";"))

    def _bound(self, binder: Site, name: str) -> Values:
        """The values of a loop variable or a parameter."""
        words = binder.words
        if binder.name == "foreach":
            if words[1:2] == ["RANGE"] or "ZIP_LISTS" in words:
                return frozenset({ONE})
            named = self.scoping.named(binder)
            found: set[str] = set()
            for index, argument in enumerate(binder.arguments):
                if named.get(index) is Access.READ:
                    found |= items(self.text(binder, f"${{{argument.value}}}"))
                elif index not in named and argument.value not in ("IN", "LISTS", "ITEMS"):
                    found |= items(self.argument(binder, argument))
            return _capped({value.replace(ANY, ONE) for value in found}) or frozenset({ONE})
        if (key := (binder, name)) not in self._known:
            self._known[key] = frozenset({""})
            calls = self.project.calls(words[0].lower())
            passed = [self._passed(call, words[1:], name) for call in calls[:_MOST_VALUES]]
            self._known[key] = _capped(set().union(*passed)) if calls else self.from_outside
        return self._known[key]

    def _passed(self, call: Site, parameters: list[str], name: str) -> Values:
        arguments = call.arguments
        if name in ("ARGN", "ARGV"):
            return self._joined(call, arguments[len(parameters) * (name == "ARGN") :])
        if name not in parameters or (index := parameters.index(name)) >= len(arguments):
            return _UNKNOWN
        values = self.argument(call, arguments[index])
        if isinstance(arguments[index], Unquoted):
            return frozenset(value.split(";")[0].replace(ANY, ONE) for value in values)
        return values

    def _project_folder(self, name: str) -> Values | None:
        if found := re.fullmatch(r"(.+)_(SOURCE|BINARY)_DIR", name):
            for folder in self.project.folders_of_project(found[1]):
                return _folder(folder) if found[2] == "SOURCE" else frozenset({BUILD_FOLDER})
        return None

    def _given_by_cmake(self, site: Site, name: str) -> Values | None:
        path = site.file.path
        in_place = not site.definition
        if name == "CMAKE_CURRENT_LIST_DIR" and in_place:
            return _folder(path.parent)
        if name == "CMAKE_CURRENT_SOURCE_DIR" and in_place and path.name == "CMakeLists.txt":
            return _folder(path.parent)
        if name in ("PROJECT_SOURCE_DIR", "CMAKE_SOURCE_DIR", "PROJECT_NAME", "CMAKE_PROJECT_NAME"):
            roots = [root for root in self.project.roots(site.file) if root.names]
            roots = roots if name.startswith("CMAKE_") else roots[:1]
            if roots and name.endswith("DIR"):
                return frozenset().union(*(_folder(root.folder) for root in roots))
            if roots and not any("$" in text for root in roots for text in root.names):
                return frozenset(text for root in roots for text in root.names)
        if _ONE_PATH.fullmatch(name):
            return frozenset({BUILD_FOLDER}) if "BINARY" in name else _SOME_PATH
        return frozenset({ONE}) if _ONE_WORD.fullmatch(name) else self._project_folder(name)


def _folder(path: Path) -> Values:
    return frozenset({path.as_posix()})


def _capped(values: set[str] | Values) -> Values:
    return frozenset(values) if len(values) <= _MOST_VALUES else _UNKNOWN


def _combined(choices: list[Iterable[str]] | list[Values], separator: str) -> Values:
    kept, total = [], 1
    for choice in map(frozenset, choices):
        if total * len(choice) > _MOST_VALUES or any(len(value) > 20_000 for value in choice):
            choice = _UNKNOWN
        total *= len(choice) or 1
        kept.append(choice or frozenset({""}))
    return frozenset(map(separator.join, product(*kept)))
