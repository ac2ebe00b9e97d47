"""The policies on conditions and loops."""

from collections import defaultdict
from collections.abc import Iterator

from codemods.language.conditions import Meaning, is_tested_alone, parse_condition, truth
from codemods.model.patterns import Pattern
from codemods.model.scopes import has_own_scope
from codemods.project.listfile import Listfile, Site
from codemods.rules.minimum_version.lookups import SEARCHES
from codemods.rules.minimum_version.triggers import Scan, Trigger

_LOOPS = ("foreach", "while")
_CONDITIONS = ("if", "elseif", "while")


def constants(scan: Scan) -> Iterator[Trigger]:
    """CMP0012: `if()` used to take `TRUE`, `ON` and most numbers for names of variables."""
    for site in scan.calls(*_CONDITIONS):
        for index, argument in enumerate(site.arguments):
            if is_tested_alone(site.words, index) and (constant := _misread(scan, site, index)):
                message = (
                    f"{argument.text} counted as false here even when it was {constant}, "
                    f"which is likely a bug; {scan.row.advice}"
                )
                yield scan.trigger(site, message=message)


def _misread(scan: Scan, site: Site, index: int) -> str:
    """A true constant that an operand may be, and that used to count as false."""
    argument = site.arguments[index]
    if "{" in argument.text and Pattern.spelled(argument.value).known:
        return ""
    value = scan.model.value(site, argument)
    # Beside an operator, a number was already taken for itself.
    numbers_count = len(site.words) == 1
    for word in sorted(value.words):
        if truth(word) and word != "1" and (word.isalpha() or numbers_count):
            return word
    # An option, a package's result or a search can give any constant.
    return "ON" if any(not item.known for item in value.seen_items) else ""


def stray_breaks(scan: Scan) -> Iterator[Trigger]:
    """CMP0055."""
    for site in scan.project.calls("break"):
        if scan.applies(site) and (site.arguments or not _is_in_a_loop(scan, site, set())):
            yield scan.trigger(site)


def _is_in_a_loop(scan: Scan, site: Site, seen: set[Site]) -> bool:
    """A macro or an included file can leave its caller's loop."""
    if site in seen or any(head.name in _LOOPS for head in site.enclosing()):
        return True
    seen.add(site)
    unit = site.unit
    callers = scan.model.callers(unit)
    if has_own_scope(unit) or (not callers and isinstance(unit, Listfile)):
        return False
    return all(_is_in_a_loop(scan, caller, seen) for caller in callers)


def malformed_loops(scan: Scan) -> Iterator[Trigger]:
    """CMP0130: `while()` used to take an error in its condition for false."""
    for site in scan.calls("while"):
        if not parse_condition(site.arguments) or _may_lose_its_shape(scan, site):
            yield scan.trigger(site)


def _may_lose_its_shape(scan: Scan, site: Site) -> bool:
    for argument in site.arguments:
        if argument.text.startswith("$"):
            value = scan.model.value(site, argument)
            may_vanish = Pattern() in value.singles or any(
                item.is_given for item in value.seen_items
            )
            if (may_vanish and site.arguments[1:]) or not value.words.isdisjoint("()"):
                return True
    return False


def loop_variables(scan: Scan) -> Iterator[Trigger]:
    """CMP0124: a loop used to leave its variable empty if it was not set before."""
    loops: dict[str, list[Site]] = defaultdict(list)
    for loop in scan.calls("foreach"):
        loops[loop.words[0]].append(loop)
    for site in scan.project.calls(*_CONDITIONS, *SEARCHES) if loops else ():
        if loops.keys().isdisjoint(site.words):
            continue
        for name in loops.keys() & _variables_told_from_empty(scan, site):
            if scan.model.binder(site, name):
                continue
            if any(scan.surely_precedes(write, site) for write in scan.writes(site, name)):
                continue
            for loop in loops[name]:
                if _leaves_its_variable_to(scan, loop, site):
                    yield scan.trigger(site, also_runs=[loop], decided_at=loop)
                    break


def _variables_told_from_empty(scan: Scan, site: Site) -> set[str]:
    if site.name in SEARCHES:  # It takes an empty variable for its result.
        return {site.words[0]}
    names: set[str] = set()
    for word in _names_told_from_empty(site):
        names |= scan.model.value(site, word).words
    return names


def _names_told_from_empty(site: Site) -> set[str]:
    """The words of a condition for which an empty variable acts otherwise than none."""
    condition = parse_condition(site.arguments)
    if not condition:
        return set(site.words)
    names = set()
    for argument, operand in condition.operands.items():
        is_compared = operand.operator and operand.meaning is Meaning.VARIABLE_OR_TEXT
        if operand.operator == "DEFINED" or (is_compared and argument.text == argument.value):
            names.add(argument.value)
    return names


def _leaves_its_variable_to(scan: Scan, loop: Site, site: Site) -> bool:
    """Whether the command can run after the loop, in its scope or in one below."""
    if loop.definition and loop.definition.name == "function":
        scopes: list[Site | Listfile] = [loop.definition]
    else:
        scopes = [loop.unit, *scan.directories(loop)]
    if loop.unit is site.unit:
        return loop.offset < site.offset or loop.shares_loop_with(site)
    if not any(scan.model.during(site, scope) for scope in scopes):
        return False
    # In a body that the loop calls, the variable has the loop's value.
    steps = scan.model.during(site, loop.unit)
    is_inside = bool(steps) and all(scan.model.binder(step, loop.words[0]) for step in steps)
    return not is_inside and scan.may_precede(loop, site)


def empty_keywords(scan: Scan) -> Iterator[Trigger]:
    """CMP0174: `cmake_parse_arguments(PARSE_ARGV)` used to define nothing for an empty value."""
    for site in scan.calls("cmake_parse_arguments", holding="PARSE_ARGV"):
        if len(site.arguments) < 5:
            continue
        prefixes = scan.model.value(site, site.arguments[2])
        keywords = scan.model.value(site, site.arguments[4])
        names = []
        for prefix in prefixes.items:
            names += [Pattern.of(*prefix, "_", *keyword) for keyword in keywords.items]
        for literal in filter(None, (name.literal for name in names)):
            if any("CACHE" in write.words for write in scan.writes(site, literal)):
                yield scan.trigger(site, message=f"an empty value now hides the entry {literal}")
        for test in site.file.sites_by_unit[site.unit]:
            if test.name in _CONDITIONS:
                told = map(Pattern.spelled, _names_told_from_empty(test))
                if any(one.known and one.overlaps(name) for one in told for name in names):
                    yield scan.trigger(test, decided_at=site)
