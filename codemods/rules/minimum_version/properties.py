"""Edits to the properties of targets."""

from codemods import Edit, Site
from codemods.model import Model, PropertyWrite, Target
from codemods.rules.minimum_version import lines


def replacing_pair(write: PropertyWrite, code: str = "") -> list[Edit]:
    """Takes a property out of the command that sets it, and puts `code` below or in its place."""
    site, file = write.site, write.site.file
    before = site.arguments[site.arguments.index(write.name) - 1]
    last = [write.name, *write.values][-1]
    if before.value in ("PROPERTY", "PROPERTIES") and last is site.arguments[-1]:
        return [file.replace(site.command, code) if code else lines.cut(file, site.command)]
    start = write.name.offset if "#" in (write.name.leading or "") else before.end
    pair = Edit(file.path, start, last.end, "")
    return [pair, file.insert_after(site.statement, code)] if code else [pair]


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
