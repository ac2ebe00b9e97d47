"""Edits to the properties of targets."""

from collections.abc import Sequence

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


def is_only_for(model: Model, target: Target, write: PropertyWrite) -> bool:
    return len(write.owners) == 1 and model.targets.named(write.site, write.owners[0]) == [target]


def point_after(model: Model, target: Target, writes: list[PropertyWrite]) -> Site | None:
    """A statement beside the one that makes the target, after which none of `writes` follows."""
    made = point = target.site
    for write in writes:
        steps = model.during(write.site, made.unit)
        around = (each.opener for step in steps for each in (step, *step.enclosing()))
        beside = [each for each in around if each.parent is made.parent]
        if not beside:
            return None
        point = max(point, *beside, key=lambda site: site.offset)
    name = made.words[0]
    is_renamed = "{" in name and model.value(made, name).items != model.value(point, name).items
    return None if is_renamed else point
