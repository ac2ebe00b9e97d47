"""The value that each command gives a variable.

A command that is not computed here gives the kind of value that its signature states.
"""

import re

from codemods.cst.nodes import Argument, Unquoted, decode, encode
from codemods.language.roles import Access, Kind, Result
from codemods.model.call_graph import CallGraph
from codemods.model.calls import Call, Calls, ParsedArguments, Write, parameters
from codemods.model.expansion import Expander, as_start
from codemods.model.paths import absolute, resolve
from codemods.model.patterns import Hole, Pattern
from codemods.model.values import (
    ANY,
    EMPTY,
    GIVEN,
    GIVEN_ITEM,
    ITEM,
    NOTHING,
    PATH,
    Doubt,
    Value,
    any_of,
    list_of,
)
from codemods.project.listfile import Site

_MOST_CALLS, _MOST_FILES, _MOST_LISTS = 400, 40, 60
_LOOP_KEYWORDS = frozenset({"RANGE", "IN", "LISTS", "ZIP_LISTS"})
_ODD_GLOB = re.compile(r"[?[]|//|/$")
STRING_OPERATIONS = ("APPEND", "PREPEND", "CONCAT", "TOUPPER", "TOLOWER")
_BY_RESULT = {
    Result.WORD: ITEM,
    # A search that fails leaves NAME-NOTFOUND.
    Result.PATH: PATH.doubted(Doubt.ITEM),
}


class Operations:
    def __init__(self, calls: Calls, graph: CallGraph, expander: Expander) -> None:
        self._calls, self._graph, self._expander = calls, graph, expander

    def result(self, write: Write, name: str) -> Value:
        if not (call := self._calls.of(write.site)):
            return GIVEN
        value = self._computed(call, write, name)
        if call.may_unset:
            cached = self._expander.cache_entry(name)
            return value.either(cached) if value.may_be_empty else value
        return value

    def _computed(self, call: Call, write: Write, name: str) -> Value:
        site = call.site
        if Access.PREFIX in write.access:
            parsed = ParsedArguments.of(call)
            return ANY._replace(may_escape_semicolon=parsed.reads_argv) if parsed else GIVEN
        if site.name in ("set", "unset"):
            return self._assigned(call, write, name)
        if site.name == "foreach" and call.result is Result.ITEMS:
            return self._loop_variable(call)
        if site.name == "get_filename_component":
            return self._part_of_path(site)
        if site.name in ("return", "block"):
            return self._expander.variable(site, name)
        if site.name == "list" and call.result is Result.ITEMS:
            return self._list(call, write, name)
        if site.name == "string" and site.words[0] in STRING_OPERATIONS:
            return self._string(call, name)
        if call.result is Result.PATHS:
            return self._globbed(call)
        value = _BY_RESULT.get(call.result, ANY)
        if call.has("NO_CACHE") and Access.READ in write.access:
            return value.either(self._expander.variable(site, name))  # No search is made then.
        return value

    def _assigned(self, call: Call, write: Write, name: str) -> Value:
        site, arguments = call.site, call.stored
        if site.words[0].startswith("CACHE{"):
            return ANY
        value = self._expander.joined(site, arguments, name)
        if "{" in site.words[0] and self._may_shift(site, 1):
            return value.either(ANY)  # The first argument may hold values, too.
        if Access.DECLARE in write.access:
            # The user can put anything into a cache entry, but a path is one path.
            is_one = site.words[-2] in ("PATH", "FILEPATH", "BOOL")
            return value.either(GIVEN_ITEM if is_one else GIVEN)
        return value

    def _loop_variable(self, call: Call) -> Value:
        site, expander = call.site, self._expander
        lists = [*call.get_all("LISTS"), *call.get_all("ZIP_LISTS")]
        values = [expander.variable(site, argument.value) for argument in lists]
        for argument in call.stored:
            value, can_vanish = expander.as_arguments(site, argument)
            if can_vanish and "{" in argument.text and value.words & _LOOP_KEYWORDS:
                return ANY
            if can_vanish:
                values.append(value.any_item().without(EMPTY.singles))
            else:
                values.append(value)
        items = [value.any_item() for value in values[: len(lists)]]
        return any_of([*items, *values[len(lists) :], EMPTY if call.has("ZIP_LISTS") else NOTHING])

    def _list(self, call: Call, write: Write, name: str) -> Value:
        site, verb = call.site, call.site.words[0]
        is_in_place = Access.READ in write.access
        old = self._expander.variable(site, name if is_in_place else site.words[1])
        if verb in ("APPEND", "PREPEND", "INSERT"):
            added = [self._expander.as_arguments(site, a, name) for a in call.stored]
            kept = (as_start(old), True)
            value = list_of([*added, kept] if verb == "PREPEND" else [kept, *added])
            return value.some_items() if verb == "INSERT" else value
        if (verb == "GET" and len(site.words) == 4) or (verb.startswith("POP") and not is_in_place):
            # An empty list gives NOTFOUND, or nothing. A short one leaves the later names unset.
            may_lack = old.may_be_empty or (verb != "GET" and write.argument > 2)
            lacking = any_of([EMPTY, Value.of("NOTFOUND")]) if may_lack else NOTHING
            return old.any_item().either(lacking)
        return old.some_items().doubted() if verb == "GET" else old.some_items()

    def _string(self, call: Call, name: str) -> Value:
        site, verb = call.site, call.site.words[0]
        if verb in ("TOUPPER", "TOLOWER"):
            value = self._expander.expand(site, site.arguments[1])
            change = bytes.upper if verb == "TOUPPER" else bytes.lower  # CMake changes only ASCII.
            return value.changed(lambda text: decode(change(encode(text))))
        value = EMPTY
        for argument in call.of_kind(Kind.CONCATENATION):
            part = self._expander.expand(site, argument)
            # The items of an unquoted list are joined with nothing.
            is_glued = isinstance(argument, Unquoted) and part.may_be_list
            value = value.followed_by(ANY if is_glued and part.is_list else part)
            value = value.doubted() if is_glued and not value.is_nothing else value
        if verb == "CONCAT":
            return value
        old = as_start(self._expander.variable(site, name))
        return old.followed_by(value) if verb == "APPEND" else value.followed_by(old)

    def _globbed(self, call: Call) -> Value:
        values = [self._expander.expand(call.site, argument) for argument in call.positional[1:]]
        # The paths keep a `..` of the expression, as they are found.
        paths = [absolute(call.site, item.with_wildcards()) for item in any_of(values).seen_items]
        is_plain = all(path.is_absolute and not _ODD_GLOB.search(str(path)) for path in paths)
        path = Value.one_of(paths) if call.has("GLOB") and is_plain and paths else PATH
        several = list_of([(path, False), (path, False)]).some_items()
        return several.doubted(any_of(values).doubt)

    def _part_of_path(self, site: Site) -> Value:
        mode, paths = site.words[2], self._expander.expand(site, site.arguments[1])
        if paths.is_nothing:
            return NOTHING

        def part(path: Pattern) -> Pattern:
            if mode in ("ABSOLUTE", "REALPATH"):
                return resolve(site, path) if path.is_absolute else Pattern.of(Hole.PATH)
            if mode in ("DIRECTORY", "PATH") and path.is_absolute and path.literal:
                return resolve(site, Pattern.of(*path, "/.."))
            if mode in ("DIRECTORY", "PATH") and (path.is_absolute or path.is_given):
                return Pattern.of(Hole.GIVEN_ITEM if path.is_given else Hole.PATH)
            return Pattern.of(Hole.ITEM)

        is_list = paths.is_list and not isinstance(site.arguments[1], Unquoted)
        doubt = Doubt.ANYTHING if is_list else Doubt.ITEM
        return Value.one_of(map(part, paths.seen_items or EMPTY.singles), doubt)

    def parameter(self, definition: Site, name: str) -> Value:
        if name == "ARGC":
            return ITEM
        if self._calls.own.count_files(definition) > _MOST_FILES:
            return ANY
        calls = self._graph.callers(definition)
        if len(calls) > _MOST_CALLS:
            return ANY
        names = parameters(definition)
        if name in ("ARGN", "ARGV"):
            if len(calls) > _MOST_LISTS:
                return ANY
            values = [self._rest(call, len(names) if name == "ARGN" else 0) for call in calls]
        elif name in names or name[4:].isdigit():
            index = names.index(name) if name in names else int(name[4:])
            values = [self._argument(call, index) for call in calls]
        else:
            return GIVEN
        if self._graph.has_other_callers(definition):
            is_own = self._graph.is_called_indirectly(definition)
            values.append(ANY if is_own else GIVEN)
        return any_of(values)

    def _rest(self, call: Site, start: int) -> Value:
        value = self._expander.joined(call, call.arguments[start:])
        if (shifting := self._shifting(call, start)) is not None:
            value = (
                self._expander.joined(call, call.arguments[shifting:]).some_items().either(value)
            )
        return value.doubted() if self._may_shift(call, start) else value

    def _argument(self, call: Site, index: int) -> Value:
        arguments = call.arguments
        if index < len(arguments) and all(map(_is_one_word, arguments[: index + 1])):
            return self._expander.expand(call, arguments[index])
        shifting = self._shifting(call, index + 1)
        if shifting is None and index >= len(arguments):
            return GIVEN
        values = [self._one(call, argument) for argument in arguments[index : index + 1]]
        if shifting is not None:
            values += [self._one(call, argument) for argument in arguments[shifting:]]
        if not self._may_shift(call, index + 1):
            return any_of(values)
        lists = (a for a in arguments[index:] if not isinstance(a, Unquoted) and ";" in a.text)
        return any_of(values).doubted(Doubt.ANYTHING if any(lists) else Doubt.ITEM)

    def _one(self, call: Site, argument: Argument) -> Value:
        value, is_split = self._expander.as_arguments(call, argument)
        return value.any_item() if is_split else value

    def _may_shift(self, call: Site, count: int) -> bool:
        values = [self._expander.as_arguments(call, a) for a in call.arguments[:count]]
        return any(is_split and (v.may_be_list or v.may_be_empty) for v, is_split in values)

    def _shifting(self, call: Site, count: int) -> int | None:
        """The first of `count` arguments that the project can make several, or none."""
        values = [self._expander.as_arguments(call, a) for a in call.arguments[:count]]
        for index, (value, is_split) in enumerate(values):
            # Where it is not known what ran before, some write in the project is always empty.
            is_empty = value.singles >= EMPTY.singles and value.is_complete
            if is_split and (value.is_list or is_empty):
                return index
        return None


def _is_one_word(argument: Argument) -> bool:
    return not isinstance(argument, Unquoted) or not ("{" in argument.text or ";" in argument.text)
