"""Edits to the properties of targets."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from codemods.model.model import Model
from codemods.model.targets import PropertyWrite, Target
from codemods.project.edits import Edit
from codemods.project.listfile import Site


def replacing_pairs(writes: Sequence[PropertyWrite], code: str = "") -> list[Edit]:
    """Takes properties out of one command, and puts `code` below it, or in its place."""
    site, file = writes[0].site, writes[0].site.file
    going = [argument for write in writes for argument in (write.name, *write.values)]
    last_kept = [argument for argument in site.arguments if argument not in going][-1]
    if last_kept.value in ("PROPERTY", "PROPERTIES"):
        return replacing_command(site, code)
    edits = file.remove_arguments(site.command, going)
    return [file.insert_after(site.statement, code), *edits] if code else edits


def replacing_command(site: Site, code: str) -> list[Edit]:
    """Without any code, the command just goes."""
    if code:
        return [site.file.replace(site.command, code)]
    return site.file.remove_statements([site.command])


def under_a_test(site: Site, condition: str) -> Edit:
    return site.file.replace(site.command, f"if({condition})\n  {site.command.text}\nendif()")


def by_command(targets: Iterable[Target]) -> dict[Site, list[Target]]:
    """An edit beside a wrapper's command reaches the target of each call, so they go together."""
    found = defaultdict(list)
    for target in targets:
        found[target.site].append(target)
    return found


def writes_of(model: Model, targets: Iterable[Target], name: str) -> list[PropertyWrite]:
    """Where the property is set on any of the targets, once for each place in the code."""
    found = {}
    for target in targets:
        for write in model.targets.properties_of(target, name):
            if write.name.value == name:
                found[write.site, write.name.offset] = write
    return list(found.values())


def only_owners(model: Model, write: PropertyWrite) -> set[Target]:
    """All the targets that a command sets the property on; none unless each name is a target's."""
    if len(write.owners) != 1:
        return set()
    site, owner = write.site, write.owners[0]
    found: set[Target] = set()
    for run in model.runs(site, owner):
        named = model.targets.named_in(run, site, owner)
        if not named:
            return set()
        found.update(named)
    return found


def point_after(model: Model, made: Site, writes: list[PropertyWrite]) -> Site | None:
    """A statement beside the one that makes targets, after which none of `writes` follows."""
    point = made
    for write in writes:
        steps = model.during(write.site, made.unit)
        around = (each.opener for step in steps for each in (step, *step.enclosing()))
        beside = [each for each in around if each.parent is made.parent]
        if not beside:
            return None
        point = max(point, *beside, key=lambda site: site.offset)
    name = made.arguments[0]
    for target in model.targets.made_by(made):
        before, after = (target.run.value(site, name) for site in (made, point))
        if before.is_list or before.seen_items != after.seen_items:
            return None
    return point
