"""CMP0054: `if()` used to look up a quoted word as a variable."""

import re
from collections.abc import Iterator

from codemods import cst
from codemods.cst.branches import repeats_of
from codemods.cst.nodes import leaves
from codemods.language.conditions import OPERATORS, Meaning, Operand, parse_condition, truth
from codemods.language.roles import Access
from codemods.language.variables import is_in_manual
from codemods.model.values import Value
from codemods.project.listfile import Site
from codemods.rules.minimum_version.triggers import Scan, Trigger

_NAME = re.compile(r"[A-Za-z_][\w.-]*")


def quoted_names(scan: Scan) -> Iterator[Trigger]:
    for site in scan.calls("if", "elseif", "while", holding='"'):
        if _has_quoted_operator(site):
            yield scan.trigger(site)
        for index, operand in _quoted_operands(scan, site):
            argument = operand.argument
            # Projects write " ${x}" or "x;${x}" just so that it is no name.
            if re.search(r"[\s;]", argument.value) and not scan.asks_for_old(site):
                continue
            value = scan.model.value(site, argument)
            words = sorted(filter(None, (item.literal for item in value.singles)))
            name = next((word for word in words if _is_looked_up(scan, site, operand, word)), "")
            name = name or _computed_name(scan, site, operand, value)
            if not name:
                if value.is_computed and scan.asks_for_old(site):
                    yield scan.trigger(site)
                continue
            subject = f"{argument.text} at {scan.project.place(site)} for the variable {name}"
            edits = []
            is_one_word = not (value.may_be_list or value.may_be_empty)
            if is_one_word and re.fullmatch(r"[\w.${}-]+", argument.value):
                edits.append(site.file.replace(argument, argument.value))
                for command in repeats_of(site.command, site.statement):
                    repeated = list(leaves(command.arguments))[index]
                    edits.append(site.file.replace(repeated, argument.value))
            yield scan.trigger(site, edits, subject=subject)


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
    if not operand.operator and is_spelled:
        return True
    if operand.operator == "STREQUAL" and isinstance(operand.other, cst.Quoted):
        # Where both sides were looked up, equal names gave equal values, as they do now.
        if _may_be(scan, site, operand.other, word):
            return False
        # Between two fixed texts, the comparison would be pointless.
        if operand.is_left and is_spelled and not re.search("[$@]", operand.other.text):
            return True
    return is_in_manual(word) or bool(scan.writes(site, word))


def _computed_name(scan: Scan, site: Site, operand: Operand, value: Value) -> str:
    """A variable that an operand may name, where only a part of it is known."""
    text = operand.argument.value
    for item in sorted(value.singles, key=str):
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
    return word in value.words or (not value.words and value.fits(word))
