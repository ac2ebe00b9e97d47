"""Expands the references and escapes in an argument."""

import re
from collections.abc import Callable, Sequence

from codemods.cst.nodes import Argument, Bracket, Unquoted
from codemods.language.references import Reference, references
from codemods.language.variables import ONE_PATH, ONE_WORD
from codemods.model.paths import folder_pattern, source_folder
from codemods.model.patterns import Hole, Pattern
from codemods.model.reaching import Reaching, State
from codemods.model.values import ANY, EMPTY, GIVEN, ITEM, PATH, Doubt, Value, list_of
from codemods.project.listfile import Site
from codemods.project.project import Project

_ESCAPE = re.compile(r"\\(.)", re.DOTALL)
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", ";": "\\;"}
_BUILD_FOLDER = Value.one_of([Pattern.of(Hole.BUILD_FOLDER)])


class Expander:
    def __init__(
        self, project: Project, reaching: Reaching, look_up: Callable[[State], Value]
    ) -> None:
        self._project, self._reaching, self._look_up = project, reaching, look_up

    def expand(self, site: Site, argument: Argument | str, own_name: str = "") -> Value:
        """`own_name` is a variable that is being added to."""
        if isinstance(argument, Bracket):
            return Value.of(argument.value)
        text = argument if isinstance(argument, str) else argument.value
        value, done = EMPTY, 0
        for reference in references(text):
            found = self._reference(site, reference)
            found = as_start(found) if reference.name == own_name else found
            if reference.start > done:
                value = value.followed_by(_unescaped(text[done : reference.start]))
            value, done = value.followed_by(found) if value is not EMPTY else found, reference.end
        if not done:
            return _unescaped(text)
        return value.followed_by(_unescaped(text[done:])) if text[done:] else value

    def as_arguments(
        self, site: Site, argument: Argument, own_name: str = ""
    ) -> tuple[Value, bool]:
        """What the command receives, and whether an empty value is no argument at all."""
        value, is_unquoted = self.expand(site, argument, own_name), isinstance(argument, Unquoted)
        return value.without_empty_items() if is_unquoted else value, is_unquoted

    def joined(self, site: Site, arguments: Sequence[Argument], own_name: str = "") -> Value:
        if not any(sign in argument.text for argument in arguments for sign in "{;\\"):
            return Value.of(";".join(argument.value for argument in arguments))
        return list_of([self.as_arguments(site, argument, own_name) for argument in arguments])

    def variable(self, site: Site, name: str) -> Value:
        """For a command that is given the variable's name."""
        if "{" in name:
            return ANY
        return given_by_cmake(self._project, site, name) or self._held(
            self._reaching.before(site, name)
        )

    def cache_entry(self, name: str) -> Value:
        return self._look_up(self._reaching.cache(name))

    def _reference(self, site: Site, reference: Reference) -> Value:
        name = reference.name
        if reference.inner or not name:
            return ANY
        if reference.namespace:
            return GIVEN.either(self.cache_entry(name)) if reference.namespace == "CACHE" else GIVEN
        if given := given_by_cmake(self._project, site, name):
            return given
        state = self._reaching.referenced(site, name)
        value = self._held(state)
        # A macro's arguments are expanded a second time in its body.
        if state.write and state.write.site.name == "macro":
            if value.may_escape_semicolon or any("{" in item.filled("") for item in value.items):
                return value.doubted()
        return value

    def _held(self, state: State) -> Value:
        value = self._look_up(state)
        is_unknown = value.doubt is Doubt.ANYTHING and not value.firsts and not value.items
        return GIVEN if is_unknown else value


def as_start(value: Value) -> Value:
    """A variable that only the user could have filled is empty, as a rule, when it is added to."""
    if value.singles.isdisjoint(GIVEN.singles):
        return value
    return value.without(GIVEN.singles).either(EMPTY).doubted()


def _unescaped(text: str) -> Value:
    if "\\" in text:
        text = _ESCAPE.sub(lambda found: _ESCAPED.get(found[1], found[1]), text)
    return Value.of(text)


def given_by_cmake(project: Project, site: Site, name: str) -> Value | None:
    """The value of a variable that CMake sets to one path or one word."""
    if not name.startswith(("CMAKE_", "PROJECT_")) and not name.endswith("_DIR"):
        return None
    own_folder = Value.one_of([folder_pattern(site.file.path.parent)])
    if name == "CMAKE_CURRENT_SOURCE_DIR":
        return Value.one_of([source_folder(site)])
    if name == "CMAKE_CURRENT_LIST_DIR":
        return Value.one_of([Pattern.of(Hole.SOURCE_FOLDER)]) if site.definition else own_folder
    if name == "CMAKE_CURRENT_FUNCTION_LIST_DIR":
        return own_folder
    if name in ("PROJECT_SOURCE_DIR", "CMAKE_SOURCE_DIR", "PROJECT_NAME", "CMAKE_PROJECT_NAME"):
        roots = [root for root in project.roots(site.file) if root.names]
        roots = roots if name.startswith("CMAKE_") else roots[:1]
        # A module or a definition can also run on behalf of another project.
        is_sure = site.file.is_directory and not site.definition
        doubt = Doubt.NONE if is_sure else Doubt.ITEM
        if roots and name.endswith("DIR"):
            return Value.one_of((folder_pattern(root.folder) for root in roots), doubt)
        if roots and not any("$" in text for root in roots for text in root.names):
            return Value.one_of((Pattern.of(text) for root in roots for text in root.names), doubt)
    if ONE_PATH.fullmatch(name):
        return _BUILD_FOLDER if "BINARY" in name else PATH
    if ONE_WORD.fullmatch(name):
        return ITEM
    if found := re.fullmatch(r"(.+)_(SOURCE|BINARY)_DIR", name):
        if folders := project.folders_of_project(found[1]):
            return (
                _BUILD_FOLDER
                if found[2] == "BINARY"
                else Value.one_of(map(folder_pattern, folders))
            )
    return None
