"""CMP0054: `if()` used to look up a quoted word as a variable."""

import re
from collections.abc import Iterator

from codemods import cst
from codemods.language.conditions import is_tested_alone, truth
from codemods.language.roles import Access
from codemods.language.variables import is_in_manual
from codemods.project.listfile import Site
from codemods.rules.minimum_version.triggers import Scan, Trigger, Verdict, check

_NAME = re.compile(r"[A-Za-z_][\w.-]*")


@check("CMP0054", keeps="the look-up of quoted names in conditions")
def quoted_names(scan: Scan) -> Iterator[Trigger]:
    for site in scan.calls("if", "elseif", "while", holding='"'):
        for index, argument in enumerate(site.arguments):
            is_operand = Access.READ in scan.model.role(site, index).access
            if not (is_operand and isinstance(argument, cst.Quoted)):
                continue
            if site.words[index - 1 : index] in (["DEFINED"], ["IN_LIST"]):
                continue
            value = scan.model.value(site, argument)
            words = sorted(filter(None, (item.literal for item in value.singles)))
            names = [word for word in words if _is_looked_up(scan, site, index, word)]
            if not (names := names or _computed_names(scan, site, argument)):
                continue
            message = (
                f"{argument.text} is no longer looked up as the variable {names[0]}; "
                "if that is meant, drop the quotes"
            )
            is_one_word = not (value.may_be_list or value.may_be_empty)
            if is_one_word and re.fullmatch(r"[\w.${}-]+", argument.value):
                # A block's other commands may have to repeat its arguments.
                copies = _repeating(site)
                edits = [
                    s.file.replace(s.arguments[index], argument.value) for s in (site, *copies)
                ]
                yield Trigger(site, Verdict.KEEP, message, edits)
            else:
                yield Trigger(site, Verdict.DOUBT, message)


def _is_looked_up(scan: Scan, site: Site, index: int, word: str) -> bool:
    if not _NAME.fullmatch(word) or truth(word) is not None:
        return False
    if is_tested_alone(site.words, index):
        return word == site.words[index] or _is_variable(scan, site, word)
    # Where both sides were looked up, equal names gave equal values, as they do now.
    for at, other in enumerate(site.arguments):
        is_compared = abs(at - index) == 2 and site.words[(at + index) // 2] == "STREQUAL"
        if is_compared and isinstance(other, cst.Quoted) and _may_be(scan, site, other, word):
            return False
        # Between two fixed texts, the comparison would be pointless.
        if is_compared and at > index and site.words[index] == word and _is_fixed(other):
            return True
    return _is_variable(scan, site, word)


def _computed_names(scan: Scan, site: Site, argument: cst.Argument) -> list[str]:
    """The operand's text, if a command before it sets a variable under that very spelling."""
    text = argument.value
    is_set = "${" in text and any(
        scan.model.role(other, other.words.index(text)).access & (Access.WRITE | Access.CACHE)
        for other in site.file.sites_with(text)
        if text in other.words and other.unit is site.unit and other.offset < site.offset
    )
    return [text] if is_set else []


def _is_fixed(argument: cst.Argument) -> bool:
    return isinstance(argument, cst.Quoted) and not re.search("[$@]", argument.text)


def _may_be(scan: Scan, site: Site, argument: cst.Argument, word: str) -> bool:
    value = scan.model.value(site, argument)
    return word in value.words or (not value.words and value.fits(word))


def _is_variable(scan: Scan, site: Site, name: str) -> bool:
    return is_in_manual(name) or bool(scan.writes(site, name))


def _repeating(site: Site) -> list[Site]:
    others = site.file.calls("else", "endif", "endwhile")
    return [other for other in others if other.opener is site and other.words == site.words]
