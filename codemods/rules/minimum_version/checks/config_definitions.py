"""CMP0043: the `COMPILE_DEFINITIONS_<CONFIG>` properties are ignored."""

import re
from collections import defaultdict
from collections.abc import Iterator

from codemods import cst
from codemods.model.targets import PropertyWrite
from codemods.project.edits import Edit
from codemods.project.listfile import Site
from codemods.rules.minimum_version.properties import replacing_pairs
from codemods.rules.minimum_version.triggers import Scan, Trigger, Verdict

_PROPERTY = "COMPILE_DEFINITIONS"
_CONFIGURATIONS = {c.upper(): c for c in ("Debug", "Release", "RelWithDebInfo", "MinSizeRel")}


def config_definitions(scan: Scan) -> Iterator[Trigger]:
    writes = scan.model.targets.properties(_PROPERTY)
    by_site: dict[Site, list[PropertyWrite]] = defaultdict(list)
    for write in writes:
        if write.name.value.startswith(f"{_PROPERTY}_") and write.values:
            by_site[write.site].append(write)
    for site in filter(scan.applies, by_site):
        if all(
            _is_expressible(scan, write) and not any(_clashes(scan, write, w) for w in writes)
            for write in by_site[site]
        ):
            yield scan.trigger(site, Verdict.KEEP, _rewritten(by_site[site]))
        else:
            yield scan.trigger(site)


def _is_expressible(scan: Scan, write: PropertyWrite) -> bool:
    values = (scan.model.value(write.site, value) for value in write.values)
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
    return is_plain and not is_read and "APPEND_STRING" not in write.site.words


def _clashes(scan: Scan, write: PropertyWrite, other: PropertyWrite) -> bool:
    """Whether a later command would overwrite, or no longer replace, what this one appends."""
    if other.appends or other.scope != write.scope or not scan.may_precede(write.site, other.site):
        return False
    owners, others = ({a.value for a in each.owners} for each in (write, other))
    is_same = not owners.isdisjoint(others) if owners else write.site.file is other.site.file
    return is_same and other.name.value in (_PROPERTY, write.name.value)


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
