"""CMP0063: the visibility properties reach static libraries and executables too."""

from collections import defaultdict
from collections.abc import Iterator

from codemods import cst
from codemods.language.conditions import truth
from codemods.model.targets import Target
from codemods.project.edits import Edit
from codemods.rules.minimum_version.matching import matches
from codemods.rules.minimum_version.properties import (
    by_command,
    only_owners,
    point_after,
    replacing_pairs,
    writes_of,
)
from codemods.rules.minimum_version.triggers import COMPILED, Scan, Trigger

_PROPERTIES = (
    *(f"{language}_VISIBILITY_PRESET" for language in ("C", "CXX", "OBJC", "OBJCXX", "CUDA")),
    "VISIBILITY_INLINES_HIDDEN",
)
_NEVER_SHARED = ("STATIC", "OBJECT", "EXECUTABLE")
_COMMENT = "# Only shared libraries hide their symbols.\n"


def visibility(scan: Scan) -> Iterator[Trigger]:
    if not scan.project.files_with_part("VISIBILITY_"):
        return
    yield from _for_unknown_targets(scan)
    explained = set()
    for site, targets in by_command(scan.targets(*COMPILED)).items():
        # Some targets had the preset all along.
        changing = [target for target in targets if not _was_hidden(scan, target)]
        names = [name for name in _PROPERTIES if any(_is_on(scan, t, name) for t in changing)]
        if not names:
            continue
        edits = _removing(scan, changing, names)
        # Inside a wrapper, a test of its type spares a shared library, but not a program.
        are_all = len(changing) == len(scan.model.targets.made_by(site))
        if edits is None and (are_all or site.name == "add_library"):
            edits = _clearing(scan, targets, names, is_first=site.file not in explained)
        # A program that only sometimes exports its symbols had the preset just then.
        programs = [target for target in changing if target.kind == "EXECUTABLE"]
        if edits is None or any(_is_on(scan, program, "ENABLE_EXPORTS") for program in programs):
            yield scan.trigger(site)
        else:
            explained.add(site.file)
            yield scan.trigger(site, edits)


def _for_unknown_targets(scan: Scan) -> Iterator[Trigger]:
    """The commands that have the property's name from a variable, or name no known target."""
    writes = scan.model.targets.properties("VISIBILITY_")
    spelled = {write.site for write in writes if write.name.value in _PROPERTIES}
    for site in matches(scan):
        targets = scan.model.targets.named(site, site.arguments[site.name == "set_property"])
        if not targets or not (site in spelled or all(_was_hidden(scan, t) for t in targets)):
            yield scan.trigger(site)


def _was_hidden(scan: Scan, target: Target) -> bool:
    if target.kind == "EXECUTABLE":
        return scan.has_exports(target)
    return target.kind in ("SHARED", "MODULE")


def _is_on(scan: Scan, target: Target, name: str) -> bool:
    return any(truth(value) is not False for value in scan.settings(target, name))


def _removing(scan: Scan, targets: list[Target], names: list[str]) -> list[Edit] | None:
    """Takes the properties out of the commands that set them for these targets alone."""
    if any(target.kind not in _NEVER_SHARED for target in targets):
        return None
    if any(scan.writes(targets[0].site, f"CMAKE_{name}") for name in names):
        return None
    by_site = defaultdict(list)
    for name in names:
        for write in writes_of(scan.model, targets, name):
            if write.values:
                by_site[write.site].append(write)
    edits, unserved = [], set(targets)
    for writes in by_site.values():
        owners = only_owners(scan.model, writes[0])
        if not owners or not owners <= unserved:
            return None
        unserved -= owners
        edits += replacing_pairs(writes)
    return edits or None


def _clearing(
    scan: Scan, targets: list[Target], names: list[str], *, is_first: bool
) -> list[Edit] | None:
    """Clears the properties on all that a command makes, but for shared libraries."""
    site, kinds = targets[0].site, {target.kind for target in targets}
    writes = [write for name in names for write in writes_of(scan.model, targets, name)]
    if not (point := point_after(scan.model, site, [write for write in writes if write.values])):
        return None
    kind = kinds.pop() if len(kinds) == 1 or kinds.issubset(_NEVER_SHARED) else "COMPUTED"
    if len(targets) < len(scan.model.targets.made_by(site)):
        kind = "COMPUTED"
    code = _COMMENT * is_first + _code(kind, site.arguments[0], names)
    return [point.file.insert_after(point.statement, code)]


def _code(kind: str, target: cst.Argument, properties: list[str]) -> str:
    clear = [f"set_property(TARGET {target.text} PROPERTY {name})" for name in properties]
    if kind in _NEVER_SHARED:
        return "\n".join(clear)
    head = ["if(NOT BUILD_SHARED_LIBS)"]
    if kind == "COMPUTED":
        head = [
            f"get_target_property(library_type {target.text} TYPE)",
            'if(library_type MATCHES "^(STATIC|OBJECT)_")',
        ]
    return "\n".join([*head, *(f"  {line}" for line in clear), "endif()"])
