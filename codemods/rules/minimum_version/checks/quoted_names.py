"""CMP0054: `if()` used to look up a quoted word as a variable."""

import re
from collections.abc import Iterator

from codemods import cst
from codemods.cst.branches import repeats_of
from codemods.cst.nodes import leaves
from codemods.language.conditions import OPERATORS, Meaning, Operand, parse_condition, truth
from codemods.language.roles import Access
from codemods.model.patterns import Pattern
from codemods.project.listfile import Site
from codemods.rules.minimum_version.set_by_cmake import is_set_by_cmake
from codemods.rules.minimum_version.triggers import Scan, Trigger

_NAME = re.compile(r"[A-Za-z_][\w.-]*")


def quoted_names(scan: Scan) -> Iterator[Trigger]:
    for site in scan.calls("if", "elseif", "while", holding='"'):
        if _has_quoted_operator(site):
            yield scan.trigger(site)
        operands = dict(_quoted_operands(scan, site))
        names = {each.argument: _variable_of(scan, site, each) for each in operands.values()}
        for index, operand in operands.items():
            name = names[operand.argument]
            if not name and operand.other and (other := names.get(operand.other)):
                # Two equal names stay equal only if both are looked up.
                is_alike = scan.model.value(site, operand.argument).fits(other)
                name = other if is_alike else _variable_of(scan, site, operand._replace(other=None))
            if name:
                yield _unquoting(scan, site, index, name)
            elif scan.asks_for_old(site) and scan.model.value(site, operand.argument).is_computed:
                yield scan.trigger(site)


def _variable_of(scan: Scan, site: Site, operand: Operand) -> str:
    """A variable that the operand may name, if there is one."""
    # Projects write " ${x}" or "x;${x}" just so that it is no name.
    if re.search(r"[\s;]", operand.argument.value):
        return ""
    items = scan.value(site, operand.argument).singles
    for word in sorted(filter(None, (item.literal for item in items))):
        if _is_looked_up(scan, site, operand, word):
            return word
    return _computed_name(scan, site, operand)


def _unquoting(scan: Scan, site: Site, index: int, name: str) -> Trigger:
    """Without edits where the operand may not be one word."""
    argument = site.arguments[index]
    value = scan.model.value(site, argument)
    edits = []
    if not (value.may_be_list or value.may_be_empty) and re.fullmatch(
        r"[\w.${}-]+", argument.value
    ):
        edits.append(site.file.replace(argument, argument.value))
        for command in repeats_of(site.command, site.statement):
            repeated = list(leaves(command.arguments))[index]
            edits.append(site.file.replace(repeated, argument.value))
    subject = f"{argument.text} at {scan.project.place(site)} for the variable {name}"
    return scan.trigger(site, edits, subject=subject)


def _has_quoted_operator(site: Site) -> bool:
    """Whether the condition makes sense only with a quoted word for an operator."""
    is_quoted = any(a.value in OPERATORS for a in site.arguments if isinstance(a, cst.Quoted))
    return is_quoted and not parse_condition(site.arguments)


def _quoted_operands(scan: Scan, site: Site) -> Iterator[tuple[int, Operand]]:
    condition = parse_condition(site.arguments)
    for index, argument in enumerate(site.arguments):
        if not isinstance(argument, cst.Quoted):
            continue
        if condition and condition.operands[argument].meaning is Meaning.VARIABLE_OR_TEXT:
            yield index, condition.operands[argument]
        elif not condition and Access.READ in scan.model.role(site, index).access:
            # The operator may come from a variable.
            yield index, Operand(argument, Meaning.VARIABLE_OR_TEXT, "?", None, is_left=False)


def _is_looked_up(scan: Scan, site: Site, operand: Operand, word: str) -> bool:
    if not _NAME.fullmatch(word) or truth(word) is not None:
        return False
    is_spelled = word == operand.argument.value
    if not operand.operator and Pattern.spelled(operand.argument.value).has_known_part:
        return True  # As a text it would always be false.
    if operand.operator == "STREQUAL" and isinstance(operand.other, cst.Quoted):
        # Where both sides were looked up, equal names gave equal values, as they do now.
        if _may_be(scan, site, operand.other, word):
            return False
        # Between two fixed texts, the comparison would be pointless.
        if operand.is_left and is_spelled and not re.search("[$@]", operand.other.text):
            return True
    return is_set_by_cmake(scan.model, word) or bool(scan.writes(site, word))


def _computed_name(scan: Scan, site: Site, operand: Operand) -> str:
    """A variable that an operand may name, where only a part of it is known."""
    text = operand.argument.value
    for item in sorted(scan.model.value(site, operand.argument).singles, key=str):
        if item.literal is not None or not item.has_known_part:
            continue
        if not _NAME.fullmatch(item.filled("x")):
            continue
        if not operand.operator:
            return text  # As a text it would always be false.
        for name in scan.project.words_around(item.longest_known):
            if item.fits(name) and _is_looked_up(scan, site, operand, name):
                return name
    # A command before it may set a variable under that very spelling.
    is_set = "${" in text and any(
        scan.model.role(other, other.words.index(text)).access & (Access.WRITE | Access.CACHE)
        for other in site.file.sites_with(text)
        if text in other.words and other.unit is site.unit and other.offset < site.offset
    )
    return text if is_set else ""


def _may_be(scan: Scan, site: Site, argument: cst.Argument, word: str) -> bool:
    value = scan.model.value(site, argument)
    # A name of CMake's, such as CYGWIN, is also what a platform gives to compare it with.
    is_likely = not value.words or is_set_by_cmake(scan.model, word)
    return word in value.words or (is_likely and value.fits(word))
