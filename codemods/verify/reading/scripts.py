"""Tests and exported targets, from the CMake scripts that hold them."""

import posixpath
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from codemods.cst.nodes import Block, Bracket, Command, Quoted, Statement, leaves
from codemods.cst.parser import parse_module
from codemods.verify.facts import CODE, Aspect, Facts, Thing, Value
from codemods.verify.reading.properties import property_aspect, property_items

_PLAIN = re.compile(r"[\w./+:=,-]+")
BRANCHES = ("if", "elseif", "else", "endif")
_FOR_ONE_TARGET = re.compile(
    r"(?i)set_property\(TARGET \S+ APPEND PROPERTY IMPORTED_CONFIGURATIONS "
    r"|list\(APPEND (_cmake)?_import_check_"
)
_FOR_ALL_TARGETS = re.compile(r"foreach\((_cmake_expected_target|_expectedTarget) ")
_COMMAND = Aspect("command", "command")


class Call(NamedTuple):
    name: str
    values: list[str]
    spelled: list[str]
    """The arguments, with quotes only where they may matter."""
    conditions: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.name}({' '.join(self.spelled)})"


def calls(text: str) -> list[Call]:
    """Every command in order, those that open and close blocks too. Raises `ParseError`."""
    return list(_calls(parse_module(text).body, ()))


def _calls(body: Sequence[Statement], conditions: tuple[str, ...]) -> Iterator[Call]:
    for statement in body:
        if isinstance(statement, Block):
            inner = conditions
            for clause in statement.clauses:
                yield (head := _call(clause.head, conditions))
                yield from _calls(clause.body, (*inner, str(head)))
                if not clause.body:  # It has no command of its own to show its condition.
                    inner = (*inner, str(head))
            yield _call(statement.footer, conditions)._replace(spelled=[])
        else:
            yield _call(statement, conditions)


def _call(command: Command, conditions: tuple[str, ...]) -> Call:
    name = command.name.lower()
    arguments = list(leaves(command.arguments))
    quotes_matter = name in ("if", "elseif", "while")
    spelled = [
        a.value
        if isinstance(a, Quoted | Bracket) and not quotes_matter and _PLAIN.fullmatch(a.value)
        else a.text
        for a in arguments
    ]
    # An escaped reference keeps its backslash, as one without it is expanded when the script runs.
    values = [
        re.sub(r'\\(["\\]|\$(?!\{))', r"\1", a.value) if isinstance(a, Quoted) else a.value
        for a in arguments
    ]
    return Call(name, values, spelled, conditions)


def _properties(call: Call) -> Iterator[tuple[str, str, str]]:
    """The names, properties and values in a `set_..._properties` call."""
    keyword = call.values.index("PROPERTIES")
    rest = call.values[keyword + 1 :]
    for name in call.values[:keyword]:
        for key, value in zip(rest[::2], rest[1::2], strict=False):
            yield name, key, value


def test_facts(name: str, script: list[Call], is_empty: Callable[[str], bool]) -> Facts:
    """From a `CTestTestfile.cmake`. `is_empty` tells whether a subfolder has no tests."""
    folder = posixpath.dirname(name)
    tests: dict[Thing, dict[Aspect, Value]] = {}

    def test(test_name: str, call: Call) -> dict[Aspect, Value]:
        # CMake spells a build type as a pattern: [Dd][Ee]...
        when = re.sub(r"\[(\w)\w\]", r"\1", "".join(call.conditions))
        variant = " ".join(re.findall(r"\^\((.*?)\)\$", when)) or when
        shown = f"{test_name} in {folder}" if folder else test_name
        return tests.setdefault(Thing("test", "test", shown, "", variant), {})

    others, subfolders = [], []
    for call in script:
        if call.name == "add_test" and call.values:
            aspects = test(call.values[0], call)
            aspects[_COMMAND] = (*aspects.get(_COMMAND, ()), *call.values[1:])
        elif call.name == "set_tests_properties" and "PROPERTIES" in call.values:
            for test_name, key, value in _properties(call):
                if key != "_BACKTRACE_TRIPLES":
                    test(test_name, call)[Aspect(f"property {key}")] = (value,)
        elif call.name == "subdirs":
            subfolders += [f"subdirs({child})" for child in call.values if not is_empty(child)]
        elif call.name not in BRANCHES:
            others.append(" ".join([*call.conditions, str(call)]))
    facts: Facts = dict(tests)
    if others or subfolders:
        facts[Thing("test", "test setup in", name)] = {CODE: (*others, *sorted(subfolders))}
    return facts


def without_export_hash(text: str) -> str:
    """The hash stands for the destination, which the install rule names."""
    return re.sub(r"(?<=CMakeFiles/Export/)[0-9a-f]{32}/", "", text)


def export_facts(name: str, script: list[Call]) -> Facts:
    """From a file that `export()` or `install(EXPORT)` wrote."""
    targets: dict[Thing, dict[Aspect, Value]] = {}

    def target(target_name: str) -> dict[Aspect, Value]:
        return targets.setdefault(Thing("export", "export in", name, target_name), {})

    others, per_target = [], []
    for call in script:
        if call.name in ("add_library", "add_executable") and call.values:
            target(call.values[0])[Aspect("kind")] = (" ".join([call.name, *call.values[1:]]),)
        elif call.name == "set_target_properties" and "PROPERTIES" in call.values:
            for target_name, key, value in _properties(call):
                aspects, aspect = target(target_name), property_aspect(key)
                aspects[aspect] = (*aspects.get(aspect, ()), *property_items(key, value))
        elif _FOR_ONE_TARGET.match(line := str(call)):
            per_target.append(line)
        elif _FOR_ALL_TARGETS.match(line):
            others.append(str(call._replace(spelled=sorted(call.spelled))))
        else:
            others.append(line)
    # The order of the targets has no effect.
    code = (*others, *sorted(per_target))
    return {**targets, Thing("export", "export file", name): {CODE: code}}
