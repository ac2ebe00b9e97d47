"""CMP0043: the `COMPILE_DEFINITIONS_<CONFIG>` properties are ignored."""

import re
from collections import defaultdict
from collections.abc import Iterator

from codemods import cst
from codemods.model.targets import PropertyWrite
from codemods.project.edits import Edit
from codemods.project.listfile import Site
from codemods.rules.minimum_version.matching import matches
from codemods.rules.minimum_version.properties import replacing_pairs
from codemods.rules.minimum_version.triggers import Scan, Trigger

_PROPERTY = "COMPILE_DEFINITIONS"
_CONFIGURATIONS = {c.upper(): c for c in ("Debug", "Release", "RelWithDebInfo", "MinSizeRel")}


def config_definitions(scan: Scan) -> Iterator[Trigger]:
    writes = scan.model.targets.properties(_PROPERTY)
    by_site: dict[Site, list[PropertyWrite]] = defaultdict(list)
    for write in writes:
        if write.name.value.startswith(f"{_PROPERTY}_") and write.values:
            by_site[write.site].append(write)
    spelled = {write.site for write in writes if write.name.value.startswith(f"{_PROPERTY}_")}
    yield from (scan.trigger(site) for site in matches(scan) if site not in spelled)
    for site in filter(scan.applies, by_site):
        own = by_site[site]
        clashes = any(_clashes(scan, write, other) for write in own for other in writes)
        for other in scan.hidden_setters(_PROPERTY, *(write.name.value for write in own)):
            clashes |= "APPEND" not in other.words and scan.may_precede(site, other)
        is_plain = not clashes and all(_is_expressible(scan, write) for write in own)
        yield scan.trigger(site, _rewritten(own) if is_plain else [])


def _is_expressible(scan: Scan, write: PropertyWrite) -> bool:
    values = (scan.value(write.site, value) for value in write.values)
    texts = [item.filled("") for value in values for item in value.items]
    is_plain = not any(">" in text for text in texts) and all(
        "#" not in (value.leading or "")
        and (isinstance(value, cst.Quoted) or not re.search(r'["\\[]', value.text))
        for value in write.values
    )
    is_read = any(
        site.name.startswith("get_")
        for name in (write.name.value, _PROPERTY)
        for site in scan.project.sites_with(name)
    )
    # The property's name had to be in upper case, and $<CONFIG> takes any.
    names = scan.model.value(write.site, write.name)
    is_plain &= names.is_known and all(map(str.isupper, names.words))
    return is_plain and not is_read and "APPEND_STRING" not in write.site.words


def _clashes(scan: Scan, write: PropertyWrite, other: PropertyWrite) -> bool:
    """Whether a later command would overwrite, or no longer replace, what this one appends."""
    if other.appends or other.scope != write.scope:
        return False
    site = write.site
    if other is write:
        runs_again = bool(site.definition) or site.shares_loop_with(site)
        return runs_again and not any("{" in owner.text for owner in write.owners)
    if write.owners:
        is_same = not _owners(scan, write).isdisjoint(_owners(scan, other))
    else:  # A subdirectory starts with the properties of its parent.
        is_same = bool(scan.model.during(other.site, site.unit)) or not site.file.is_directory
    is_same &= other.name.value in (_PROPERTY, write.name.value)
    return is_same and scan.may_precede(site, other.site)


def _owners(scan: Scan, write: PropertyWrite) -> set[str]:
    names = (scan.model.value(write.site, owner).words | {owner.value} for owner in write.owners)
    return set().union(*names)


def _expression(write: PropertyWrite) -> str:
    configuration = write.name.value.removeprefix(f"{_PROPERTY}_")
    items = ";".join(value.value for value in write.values)
    return f'"$<$<CONFIG:{_CONFIGURATIONS.get(configuration, configuration)}>:{items}>"'


def _rewritten(writes: list[PropertyWrite]) -> list[Edit]:
    first, site, path = writes[0], writes[0].site, writes[0].site.file.path
    new = " ".join([_PROPERTY, *map(_expression, writes)])
    if site.name == "set_property":
        at = site.arguments[site.words.index("PROPERTY")].offset
        appending = [] if first.appends else [Edit(path, at, at, "APPEND ")]
        return [*appending, Edit(path, first.name.offset, first.values[-1].end, new)]
    owners = "".join(f" {owner.text}" for owner in first.owners)
    return replacing_pairs(writes, f"set_property({first.scope}{owners} APPEND PROPERTY {new})")
