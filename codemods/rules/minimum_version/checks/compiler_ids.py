"""The policies that give a compiler an id of its own, where it had another's."""

import re
from collections.abc import Iterator

from codemods.cst.nodes import Block, leaves
from codemods.language.conditions import comparisons_among
from codemods.project.edits import Edit
from codemods.project.listfile import Site
from codemods.rules.minimum_version.matching import matches
from codemods.rules.minimum_version.triggers import Scan, Trigger

# For each policy: the old id, the new one, and an expression for both.
_IDS = {
    "CMP0025": ("Clang", "AppleClang", "^(Apple)?Clang$"),
    "CMP0047": ("GNU", "QCC", "^(GNU|QCC)$"),
    "CMP0089": ("XL", "XLClang", "^XL(Clang)?$"),
    "CMP0129": ("GNU", "LCC", "^(GNU|LCC)$"),
}
_COMPILER_ID = re.compile(r"(\$\{)?CMAKE_[\w${}]+_COMPILER_ID\}?")
_MATCH_OR_ITS_USE = re.compile("CMAKE_MATCH_|MATCHES|REGEX")


def tests_of_the_old_id(scan: Scan) -> Iterator[Trigger]:
    old, new, both = _IDS[scan.policy]
    for site in matches(scan):
        if new in site.command.text or not scan.top_project(site):
            continue
        patterns = list(_widened_patterns(site, old, new, both))
        edits = [*_widened_tests(site, old, both), *_widened_expressions(site, old, new)]
        edits += filter(None, patterns)
        has_no_edit = None in patterns or (old == "GNU" and "COMPILER_IS_GNU" in site.command.text)
        if _has_branch_for(site, new) and edits:
            effect = f"{new} takes its own branches, not those for {old}"
            yield scan.effect(site, effect)
        elif has_no_edit or (edits and _is_before_a_use_of_a_match(site)):
            yield scan.trigger(site)
        elif edits:
            yield scan.trigger(site, edits)


def _widened_tests(site: Site, old: str, both: str) -> Iterator[Edit]:
    for test in comparisons_among(site.arguments):
        left, right = test.operands
        variable, name = (left, right) if right.value == old else (right, left)
        is_test = test.operator == "STREQUAL" and name.value == old
        if is_test and _COMPILER_ID.fullmatch(variable.value):
            for word, text in zip(test.words, (variable.text, "MATCHES", f'"{both}"'), strict=True):
                if word.text != text:
                    yield site.file.replace(word, text)


def _widened_expressions(site: Site, old: str, new: str) -> Iterator[Edit]:
    """A list of ids in one expression would need CMake 3.15."""
    for argument in site.arguments:
        for found in re.finditer(rf"\$<\w+_COMPILER_ID:{old}>", argument.text):
            start, end = (argument.offset + at for at in found.span())
            yield Edit(site.file.path, start, end, f"$<OR:{found[0]},{found[0].replace(old, new)}>")


def _widened_patterns(site: Site, old: str, new: str, both: str) -> Iterator[Edit | None]:
    """For each expression that only the old id matches, its edit; None if there is no plain one."""
    for test in comparisons_among(site.arguments):
        variable, pattern = test.operands
        if test.operator != "MATCHES" or not _COMPILER_ID.fullmatch(variable.value):
            continue
        if not _matches(pattern.value, old) or _matches(pattern.value, new):
            continue
        if f"^{old}$" in pattern.value:
            wider = pattern.value.replace(f"^{old}$", both)
        else:
            wider = pattern.value.replace(old, f"{old}|{new}")
        is_right = _matches(wider, new) and "\\" not in wider
        yield site.file.replace(pattern, f'"{wider}"') if is_right else None


def _matches(pattern: str, text: str) -> bool:
    try:
        return bool(re.search(pattern, text))
    except re.error:
        return False


def _has_branch_for(site: Site, compiler: str) -> bool:
    clauses = site.statement.clauses if isinstance(site.statement, Block) else ()
    words = (word for clause in clauses for word in leaves(clause.head.arguments))
    return any(word.value == compiler for word in words)


def _is_before_a_use_of_a_match(site: Site) -> bool:
    """MATCHES would clear the groups of an earlier match."""
    found = _MATCH_OR_ITS_USE.search(site.file.text, site.offset)
    return bool(found and found[0] == "CMAKE_MATCH_")
