"""Install rules, from `cmake_install.cmake`. The File API has them only from 3.21, and in part."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import groupby, takewhile
from typing import NamedTuple

from codemods.verify.facts import INSTALL_RULES, Aspect, Facts, Thing
from codemods.verify.reading.scripts import BRANCHES, Call, without_export_hash

SCRIPT = "cmake_install.cmake"

_BOOKKEEPING = re.compile(
    r"CMAKE_INSTALL_MANIFEST(_CONTENT)?\b|CMAKE_INST_COMP_HASH"
    r"|\b(_cmake_export_file_changed|EXPORT_FILE_CHANGED)\b"
)
_DEFAULT = re.compile(
    r"if\(NOT (DEFINED CMAKE_(INSTALL_\w+|CROSSCOMPILING|OBJDUMP)|CMAKE_INSTALL_COMPONENT)\)"
    r'|string\(REGEX REPLACE "/\$" "" CMAKE_INSTALL_PREFIX '
)
_COMPONENT = re.compile(
    r'if\(\S*CMAKE_INSTALL_COMPONENT\S* STREQUAL "(?:x(.*)x|(.*))" OR NOT \w+\)'
)
_IF_INSTALLED = re.compile(r'if\(EXISTS "\$ENV\{DESTDIR\}([^"]*)" AND NOT IS_SYMLINK .*')
_EACH_INSTALLED = re.compile(r'foreach\(file "\$ENV\{DESTDIR\}([^"]*)"')
_MODULE_RULES = re.compile(r"\.dir/install-cxx-module-bmi-\w+\.cmake$")
_AS_SUBFOLDER = ("if(NOT CMAKE_INSTALL_LOCAL_ONLY)",)
_PREFIX = "${CMAKE_INSTALL_PREFIX}"


class _Rule(NamedTuple):
    line: str
    path: str = ""
    """The installed file or folder that it is about; empty for code, which may touch any."""


def install_facts(scripts: Mapping[str, list[Call]], build: str, helpers: set[str]) -> Facts:
    """The rules in the order that they run, whichever folders they are in. Keys are paths."""
    top = f"{build}/{SCRIPT}"
    # Every script starts with defaults, and where the top one has them too, they win.
    settled = set(filter(_DEFAULT.match, map(_outermost, scripts.get(top, ()))))
    subfolders = {_subfolder(call) for script in scripts.values() for call in script}

    def rules(path: str) -> Iterator[_Rule]:
        for call in scripts[path]:
            if (child := _subfolder(call)) in scripts and child != path:
                yield from rules(child)
            elif call.name not in BRANCHES and (path == top or _outermost(call) not in settled):
                if not _BOOKKEEPING.search(f"{call} {' '.join(call.conditions)}"):
                    yield from (_located(rule, path) for rule in _rules(call, helpers))

    facts: Facts = {}
    for path in scripts.keys() - subfolders:
        if lines := tuple(map(_shortened, _in_effective_order(list(rules(path))))):
            folder = posixpath.dirname(path.removeprefix(f"{build}/"))
            facts[Thing("install", INSTALL_RULES, folder)] = {Aspect("rule", "lines"): lines}
    return facts


def _outermost(call: Call) -> str:
    return call.conditions[0] if call.conditions else str(call)


def _subfolder(call: Call) -> str:
    is_include = call.name == "include" and call.conditions == _AS_SUBFOLDER
    return "".join(call.values) if is_include else ""


def _located(rule: _Rule, script: str) -> _Rule:
    """Code that asks where it is cannot move to another folder."""
    is_bound = "CMAKE_CURRENT_LIST_" in rule.line
    return rule._replace(line=f"{rule.line} in {script}") if is_bound else rule


def _shortened(line: str) -> str:
    line = without_export_hash(line)
    return line.replace("$ENV{DESTDIR}", "<destdir>").replace(_PREFIX, "<prefix>")


def _in_effective_order(rules: list[_Rule]) -> Iterator[str]:
    """Rules for different paths can swap places, but not with code that may depend on them."""
    for _, group in groupby(rules, lambda rule: bool(rule.path)):
        run = list(group)
        place = partial(_place, {rule.path for rule in run})
        yield from (rule.line for rule in sorted(run, key=place))


def _place(paths: set[str], rule: _Rule) -> str:
    """A rule for a folder can overwrite what others put into it, so they all sort as one."""
    found = path = rule.path
    while path := path.rpartition("/")[0]:
        found = path if path in paths else found
    return found


def _rules(call: Call, helpers: set[str]) -> Iterator[_Rule]:
    path, conditions = "", ""
    for condition in call.conditions:
        if found := _IF_INSTALLED.fullmatch(condition):
            path = posixpath.normpath(found[1])
        elif not (found := _COMPONENT.fullmatch(condition)):
            conditions += f" {condition}"
        elif (component := found[1] or found[2]) != "Unspecified":
            conditions += f" for component {component}"
    if "CMAKE_INSTALL_COMPONENT" not in "".join(call.conditions):
        conditions += " for all components" * (not _DEFAULT.match(_outermost(call)))
    values = call.values
    if call.name == "file" and values[:2] == ["INSTALL", "DESTINATION"] and "FILES" in values:
        if values[3:4] == ["TYPE"]:
            yield from _file_rules(values, conditions, helpers)
            return
    if loop := _EACH_INSTALLED.search(f"{call}{conditions}"):
        path = posixpath.normpath(loop[1])
    elif call.name == "include" and values and _MODULE_RULES.search(values[0]):
        path = values[0]
    if call.name != "endforeach" and not (call.name == "include" and helpers.issuperset(values)):
        yield _Rule(f"{call}{conditions}", path)


def _file_rules(values: list[str], conditions: str, helpers: set[str]) -> Iterator[_Rule]:
    """One for each file or folder in a `file(INSTALL)`."""
    start = values.index("FILES")
    destination, how, rest = values[2], values[4:start], values[start + 1 :]
    files = list(takewhile(lambda word: "/" in word, rest))
    kind = " ".join([*how, *rest[len(files) :]])
    for file in files or [""]:
        installed = how[how.index("RENAME") + 1] if "RENAME" in how else posixpath.basename(file)
        if file not in helpers:
            line = f"install {file} to {destination} as {kind}{conditions}"
            yield _Rule(line, posixpath.normpath(f"{destination}/{installed}"))
