"""CMP0026: a target's `LOCATION` can no longer be read while CMake configures."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import product

from codemods.language.conditions import is_tested_alone
from codemods.language.roles import Kind
from codemods.model.flow import Step
from codemods.model.guards import are_alternatives
from codemods.model.targets import Target
from codemods.project.edits import Edit
from codemods.project.listfile import Site
from codemods.rules.minimum_version.checks.build_steps import owner_of, waits_anyway
from codemods.rules.minimum_version.matching import matches, spellings_of
from codemods.rules.minimum_version.triggers import Scan, Trigger, Verdict

_SAME_AS_TARGET_FILE = ("LOCATION", "LOCATION_${CMAKE_BUILD_TYPE}", "${CMAKE_BUILD_TYPE}_LOCATION")
_STEPS = ("add_custom_command", "add_custom_target")
_KEYWORDS_OF_TESTS = ("COMMAND", "CONFIGURATIONS", "WORKING_DIRECTORY", "COMMAND_EXPAND_LISTS")
# Parts of the names of the properties from which a target's path is made.
_IN_PATH = ("VERSION", "OUTPUT_NAME", "OUTPUT_DIRECTORY", "PREFIX", "SUFFIX", "POSTFIX", "BUNDLE")
_PROPERTY_OF_PATH = re.compile(
    r"(SO)?VERSION|PREFIX|SUFFIX|(?!CMAKE_)[A-Z]+_(POSTFIX|OUTPUT_NAME)|(MACOSX_)?BUNDLE"
    r"|BUNDLE_EXTENSION|((RUNTIME|LIBRARY|ARCHIVE)_)?OUTPUT_(NAME|DIRECTORY)(_[A-Z]+)?"
)
_FOR_A_CONFIGURATION = re.compile(r".+_POSTFIX|.*OUTPUT_(NAME|DIRECTORY)_")


def target_location(scan: Scan) -> Iterator[Trigger]:
    for site in matches(scan):
        if len(site.arguments) != (3 if site.name == "get_target_property" else 5):
            continue
        target = site.arguments[1 if site.name == "get_target_property" else 2]
        located = scan.model.targets.named(site, target)
        kinds = {each.kind for each in located}
        # A name that the project computes, or of which it asks OLD, is taken to be of its own.
        value = scan.model.value(site, target)
        is_unknown = not value.words and (value.is_computed or scan.asks_for_old(site))
        if not (kinds - {"IMPORTED"} or (is_unknown and not kinds)):
            continue
        path = f"$<TARGET_FILE:{target.value}>"
        message = (
            f"the LOCATION of {target.value} can no longer be read; "
            f"use {path} where it is evaluated"
        )
        is_plain = site.words[-1] in _SAME_AS_TARGET_FILE
        edits = _edits_of_readers(scan, site, target.value) if is_plain else None
        if edits is None or not kinds.isdisjoint({"CUSTOM", "OBJECT", "INTERFACE"}):
            yield scan.trigger(
                site, [], message, verdict=Verdict.BREAKS if kinds else Verdict.DOUBT
            )
        elif not kinds and not scan.asks_for_old(site):
            yield scan.trigger(site, [], message)
        elif name := _property_that_differs(scan, site, located):
            message += f", but that path has the {name} in it"
            yield scan.trigger(site, [], message, verdict=Verdict.BREAKS)
        else:
            edit = site.file.replace(site.command, f'set({site.arguments[0].text} "{path}")')
            yield scan.trigger(site, [edit, *edits], message)


def _property_that_differs(scan: Scan, read: Site, located: list[Target]) -> str:
    """One that counts for `$<TARGET_FILE>`, and did not for the path that was read."""
    for target, word in product(located, _IN_PATH):
        spellings = spellings_of(scan.project, [f"*{word}*"])
        writes = scan.model.targets.properties_of(target, word)
        setters = [(write.name.value, write.site) for write in writes]
        for name in filter(_PROPERTY_OF_PATH.fullmatch, spellings):
            setters += [(name, site) for site in scan.hidden_setters(name, on=[target])]
        for name, site in setters:
            if word != "VERSION" and _is_later(scan, site, read):
                return name
            if name in ("VERSION", "SOVERSION") and target.kind != "STATIC":
                return "VERSION"
        defaults = [n for n in spellings if n.startswith("CMAKE_") and scan.writes(target.site, n)]
        for name in [*dict(setters), *defaults] if read.words[-1] == "LOCATION" else ():
            if _FOR_A_CONFIGURATION.match(name):
                return name
    return ""


def _is_later(scan: Scan, write: Site, read: Site) -> bool:
    """Within one call of a wrapper, or turn of a loop, which is mostly for one target."""
    return write.offset > read.offset if write.unit is read.unit else scan.may_precede(read, write)


def _edits_of_readers(scan: Scan, site: Site, name: str) -> list[Edit] | None:
    """None unless the path only goes, whole, to where a generator expression is evaluated."""
    edits: list[Edit] = []
    trail = scan.model.flow_of_result(site)
    if not (trail and trail.is_complete):
        return None
    if any(_is_in_template(scan, variable.literal) for _, variable in trail.variables):
        return None
    for step in trail.steps:
        reader = step.site
        if step.shape is None or step.outer:
            return None
        if reader.name in _STEPS and not _may_wait(scan, reader, site, name):
            return None
        if reader.name == "add_test" and reader.words[0] != "NAME" and step.argument:
            if not _means_the_same_in_long_form(scan, reader):
                return None
            edits += _long_form(reader)
        elif not (step.passes_on or _takes_an_expression(scan, step)):
            return None
    return edits


def _may_wait(scan: Scan, step: Site, read: Site, name: str) -> bool:
    """The expression makes a step wait for the target: it must do so already, or need the file."""
    targets = scan.model.targets
    located = set(targets.named(read, name))
    owners = set(targets.named(step, owner_of(step))) - located
    if not located.isdisjoint(targets.with_dependents(owners)):
        return False
    path = f"${{{read.words[0]}}}"
    for index, word in enumerate(step.words):
        is_program = step.words[index - 1] == "COMMAND"
        if word == path and (is_program or scan.model.role(step, index).keyword == "DEPENDS"):
            return True
    return waits_anyway(scan, step, name, step.words)


def _means_the_same_in_long_form(scan: Scan, test: Site) -> bool:
    """That has keywords, takes a target's name for its file, and refuses a name twice."""
    values = [scan.value(test, argument) for argument in test.arguments]
    for word in (word for value in values for word in value.words):
        if word in _KEYWORDS_OF_TESTS or "$<" in word:
            return False
    if scan.model.targets.named(test, test.arguments[1]) or values[0].is_list:
        return False
    if "{" not in test.words[0] and (test.definition or test.shares_loop_with(test)):
        return False
    names: Counter[str | None] = Counter()
    for other in scan.project.calls("add_test"):
        if scan.directories(other) & scan.directories(test) and not are_alternatives(other, test):
            for run in scan.model.runs(other, *other.arguments):
                names[run.argument(other, int(other.words[:1] == ["NAME"])).text] += 1
    return all(names[name] < 2 for name in values[0].words)


def _is_in_template(scan: Scan, name: str | None) -> bool:
    uses = scan.model.template_uses(name) if name else []
    return not name or any(use.site.name.startswith("configure_") for use in uses)


def _takes_an_expression(scan: Scan, step: Step) -> bool:
    role = scan.model.role(step.site, step.argument)
    if role.kind is Kind.CONDITION:
        return not step.reference and is_tested_alone(step.site.words, step.argument)
    if step.site.name in (*_STEPS, "add_test"):
        return role.kind is Kind.COMMAND or role.keyword == "DEPENDS"
    is_generated = step.site.name == "file" and step.site.words[0] == "GENERATE"
    return (is_generated and role.keyword == "CONTENT") or (
        step.site.name == "install" and role.keyword in ("FILES", "PROGRAMS")
    )


def _long_form(test: Site) -> list[Edit]:
    name, program = test.arguments[:2]
    path = test.file.path
    return [
        Edit(path, name.offset, name.offset, "NAME "),
        Edit(path, program.offset, program.offset, "COMMAND "),
    ]
