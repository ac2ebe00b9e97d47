"""Install rules, from `cmake_install.cmake`. The File API has them only from 3.21, and in part."""

import posixpath
import re
from collections.abc import Iterator
from itertools import groupby

from codemods.verify.facts import INSTALL_RULES, Aspect, Facts, Thing
from codemods.verify.reading.scripts import BRANCHES, Call, without_export_hash

_BOOKKEEPING = re.compile(
    r"CMAKE_INSTALL_MANIFEST(_CONTENT)?\b|CMAKE_INST_COMP_HASH"
    r"|\b(_cmake_export_file_changed|EXPORT_FILE_CHANGED)\b"
)
# Every script starts with these defaults, and the top one's win.
_DEFAULT = re.compile(
    r"if\(NOT (DEFINED CMAKE_(INSTALL_\w+|CROSSCOMPILING|OBJDUMP)|CMAKE_INSTALL_COMPONENT)\)"
    r'|^string\(REGEX REPLACE "/\$" "" CMAKE_INSTALL_PREFIX '
)
_COMPONENT = re.compile(
    r'if\(\S*CMAKE_INSTALL_COMPONENT\S* STREQUAL "(?:x(.*)x|(.*))" OR NOT \w+\)'
)
_IF_INSTALLED = re.compile(r'if\(EXISTS "\$ENV\{DESTDIR\}([^"]*)" AND NOT IS_SYMLINK .*')
_PREFIX = "${CMAKE_INSTALL_PREFIX}"


def install_facts(name: str, script: list[Call], ignored: set[str]) -> Facts:
    """`ignored` holds the paths of helper files, and of subfolders' scripts that do nothing."""
    folder = posixpath.dirname(name)
    rules: list[tuple[str, str]] = []
    for call in script:
        whole = f"{call} {' '.join(call.conditions)}"
        is_default = folder and _DEFAULT.search(whole)
        if not (call.name in BRANCHES or is_default or _BOOKKEEPING.search(whole)):
            rules += _rules(call, ignored)
    # Rules for different files can swap places, but not with code that may depend on them.
    lines = [
        without_export_hash(line).replace("$ENV{DESTDIR}", "<destdir>").replace(_PREFIX, "<prefix>")
        for _, run in groupby(rules, lambda rule: bool(rule[0]))
        for _, line in sorted(run, key=lambda rule: rule[0])
    ]
    thing = Thing("install", INSTALL_RULES, folder)
    return {thing: {Aspect("rule", "lines"): tuple(lines)}} if lines else {}


def _rules(call: Call, ignored: set[str]) -> Iterator[tuple[str, str]]:
    """Each rule in words, after the name of the one file that it is about, if there is one."""
    subject, conditions = "", ""
    for condition in call.conditions:
        if found := _IF_INSTALLED.fullmatch(condition):
            subject = posixpath.basename(found[1])
        elif not (found := _COMPONENT.fullmatch(condition)):
            conditions += f" {condition}"
        elif (component := found[1] or found[2]) != "Unspecified":
            conditions += f" for component {component}"
    values = call.values
    if call.name == "file" and values[:2] == ["INSTALL", "DESTINATION"] and "FILES" in values:
        start = values.index("FILES")
        how = values[3:start]
        if how[:1] == ["TYPE"] and "DIRECTORY" not in how:
            for file in values[start + 1 :]:
                installed = how[how.index("RENAME") + 1] if "RENAME" in how else file
                if file not in ignored:
                    line = f"install {file} to {values[2]} as {' '.join(how[1:])}{conditions}"
                    yield posixpath.basename(installed), line
            return
    if not (call.name == "include" and ignored.issuperset(values)):
        yield subject, f"{call}{conditions}"
