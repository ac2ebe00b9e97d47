"""A program that cannot start gave a number and the shell's message; now it gives a text."""

import os
import re
from collections.abc import Collection
from pathlib import Path

from codemods.cst import Argument
from codemods.language.conditions import parse_condition
from codemods.model.model import Model
from codemods.project.listfile import Site

_ALWAYS_THERE = re.compile(
    r"(/usr)?(/bin/)?(sh|awk|cat|cp|date|echo|env|expr|false|grep|head|id|ls|mkdir|printf|pwd|rm"
    r"|sed|test|touch|true|uname|wc)|(\$\{|@)CMAKE_(\w*COMMAND|\w+_COMPILER)[}@]"
    r"|(\$\{|@)\w+_(SOURCE|LIST)_DIR[}@]/.+"
)
_COMPLAINTS = ("FATAL_ERROR", "SEND_ERROR", "WARNING")
_LEAVES = re.compile(r"(?i)FATAL_ERROR|\b(return|break|continue)\s*\(")
_TESTS = ("if", "elseif", "find_package_handle_standard_args")


def is_always_there(program: str) -> bool:
    return bool(_ALWAYS_THERE.fullmatch(program))


def failing_status(model: Model, site: Site, program: str) -> int | None:
    """What the shell gave if it could not start the program; None for one that always starts."""
    for path in map(Path, model.value(site, program).words):
        is_own = path.is_relative_to(model.project.base) and os.path.isfile(path)
        if is_own and not os.access(path, os.X_OK):
            return 126
    return None if is_always_there(program) else 127


def is_unchecked(model: Model, site: Site, variable: str) -> bool:
    """Whether the project names or looks for a program, and never tests that it is there."""
    name = variable[2:-1]
    if any(other.name in _TESTS for other in model.project.sites_with(name)):
        return False
    writes = model.reaching(site, name).sites
    is_optional = any(w.name == "find_program" and "REQUIRED" not in w.words for w in writes)
    by_name = [word for word in model.value(site, variable).words if "/" not in word]
    return is_optional or not all(map(is_always_there, by_name))


def readers(model: Model, site: Site, variable: Argument | None) -> list[Site]:
    """The commands that may read a result, but for those that only put it into a complaint."""
    if not variable:
        return []
    is_computed, found = "{" in variable.text, list[Site]()
    if is_computed or model.roles(site.file).is_template:
        found += [other for other in site.file.sites if variable.value in other.command.text]
    for name in sorted(model.value(site, variable).words):
        uses = model.uses(name, with_locals=True) if is_computed else model.template_uses(name)
        found += model.readers(site, name)
        found += [use.site for use in uses if not use.writes]
    return [
        other
        for other in found
        if other.name not in ("exec_program", "else", "endif", "endwhile")
        and not (other.name == "message" and other.words[0] in _COMPLAINTS)
    ]


def is_guarded(site: Site, test: Site) -> bool:
    """Whether a test of the status keeps the command from running after a failure."""
    if any(head.opener is test.opener for head in site.enclosing()):
        return True
    return test.offset <= site.offset and bool(_LEAVES.search(test.statement.code))


def needs_text(site: Site, names: Collection[str]) -> bool:
    """Whether the command would lack an argument if a variable of these names were empty."""
    takes_one = site.name in ("string", "math", "get_filename_component", "if", "elseif")
    return takes_one and any(a.text == f"${{{name}}}" for a in site.arguments for name in names)


def only_tests_for_zero(site: Site, names: Collection[str]) -> bool:
    """Whether the command does the same with any status but 0, be it a number or a text."""
    condition = parse_condition(site.arguments)
    if site.name not in ("if", "elseif", "while") or not condition:
        return False
    for word, operand in condition.operands.items():
        if not any(word.value in (name, f"${{{name}}}") for name in names):
            continue
        is_alone = word.value in names and not operand.operator
        is_zero = operand.other is not None and operand.other.value == "0"
        if not (is_alone or (is_zero and operand.operator in ("EQUAL", "STREQUAL"))):
            return False
    return True
