"""A program that is missing gave the status 127 and the shell's message; now it gives a text."""

import re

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


def is_always_there(program: str) -> bool:
    return bool(_ALWAYS_THERE.fullmatch(program))


def readers(model: Model, site: Site, variable: Argument | None) -> list[Site]:
    """The commands that may read a result, but for those that only put it into a complaint."""
    if not variable:
        return []
    if not model.roles(site.file).is_template and "{" not in variable.text:
        found = model.readers(site, variable.value)
    else:
        found = [other for other in site.file.sites if variable.value in other.command.text]
    return [
        other
        for other in found
        if other.name not in ("exec_program", "else", "endif", "endwhile")
        and not (other.name == "message" and other.words[0] in _COMPLAINTS)
    ]


def needs_text(site: Site, output: Argument | None) -> bool:
    """Whether the command would lack an argument if the output were empty."""
    bare = output and f"${{{output.value}}}"
    takes_one = site.name in ("string", "math", "get_filename_component", "if", "elseif")
    return takes_one and any(argument.text == bare for argument in site.arguments)


def only_tests_for_zero(site: Site, name: str) -> bool:
    """Whether the command does the same with any status but 0, be it a number or a text."""
    condition = parse_condition(site.arguments)
    if site.name not in ("if", "elseif", "while") or not condition:
        return False
    for word, operand in condition.operands.items():
        if word.value not in (name, f"${{{name}}}"):
            continue
        is_alone = word.value == name and not operand.operator
        is_zero = operand.other is not None and operand.other.value == "0"
        if not (is_alone or (is_zero and operand.operator in ("EQUAL", "STREQUAL"))):
            return False
    return True
