"""CMP0026: a target's `LOCATION` can no longer be read while CMake configures."""

from collections.abc import Iterator

from codemods.language.conditions import is_tested_alone
from codemods.language.roles import Kind
from codemods.model.flow import Step
from codemods.model.targets import Target
from codemods.project.edits import Edit
from codemods.project.listfile import Site
from codemods.rules.minimum_version.matching import matches
from codemods.rules.minimum_version.triggers import Scan, Trigger, Verdict

_SAME_AS_TARGET_FILE = ("LOCATION", "LOCATION_${CMAKE_BUILD_TYPE}", "${CMAKE_BUILD_TYPE}_LOCATION")
_EVALUATING = ("add_custom_command", "add_custom_target", "add_test")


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
        edits = _edits_of_readers(scan, site, located) if is_plain else None
        if edits is None or not kinds.isdisjoint({"CUSTOM", "OBJECT", "INTERFACE"}):
            yield scan.trigger(
                site, [], message, verdict=Verdict.BREAKS if kinds else Verdict.DOUBT
            )
        elif not kinds and not scan.asks_for_old(site):
            yield scan.trigger(site, [], message)
        elif any(_has_versioned_file(scan, each) for each in located):
            message += ", but that name has the VERSION in it"
            yield scan.trigger(site, [], message, verdict=Verdict.BREAKS)
        else:
            edit = site.file.replace(site.command, f'set({site.arguments[0].text} "{path}")')
            yield scan.trigger(site, [edit, *edits], message)


def _has_versioned_file(scan: Scan, target: Target) -> bool:
    writes = scan.model.targets.properties_of(target, "VERSION")
    return target.kind != "STATIC" and any(w.name.value in ("VERSION", "SOVERSION") for w in writes)


def _edits_of_readers(scan: Scan, site: Site, located: list[Target]) -> list[Edit] | None:
    """None unless the path only goes, whole, to where a generator expression is evaluated."""
    edits: list[Edit] = []
    trail = scan.model.flow_of_result(site)
    if not (trail and trail.is_complete):
        return None
    if any(_is_in_template(scan, name.literal) for _, name in trail.variables):
        return None
    for step in trail.steps:
        reader = step.site
        if step.shape is None or step.outer or _closes_a_cycle(scan, reader, located):
            return None
        if reader.name == "add_test" and reader.words[0] != "NAME" and step.argument:
            edits += _long_form(reader)
        elif not (step.passes_on or _takes_an_expression(scan, step)):
            return None
    return edits


def _closes_a_cycle(scan: Scan, reader: Site, located: list[Target]) -> bool:
    """The expression makes a build event's target depend on the one that it names."""
    if reader.name != "add_custom_command" or reader.words[0] != "TARGET":
        return False
    owners = set(scan.model.targets.named(reader, reader.arguments[1])).difference(located)
    return bool(owners) and not set(located).isdisjoint(scan.model.targets.with_users(owners))


def _is_in_template(scan: Scan, name: str | None) -> bool:
    uses = scan.model.template_uses(name) if name else []
    return not name or any(use.site.name.startswith("configure_") for use in uses)


def _takes_an_expression(scan: Scan, step: Step) -> bool:
    role = scan.model.role(step.site, step.argument)
    if role.kind is Kind.CONDITION:
        return not step.reference and is_tested_alone(step.site.words, step.argument)
    if step.site.name in _EVALUATING:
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
