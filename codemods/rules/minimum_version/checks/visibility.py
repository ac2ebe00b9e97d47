"""CMP0063: the visibility properties reach static libraries and executables too."""

from collections.abc import Iterator

from codemods import cst
from codemods.language.conditions import truth
from codemods.model.targets import Target
from codemods.project.edits import Edit
from codemods.rules.minimum_version.properties import is_only_for, point_after, replacing_pairs
from codemods.rules.minimum_version.triggers import Scan, Trigger, Verdict, check

_PROPERTIES = (
    *(f"{language}_VISIBILITY_PRESET" for language in ("C", "CXX", "OBJC", "OBJCXX", "CUDA")),
    "VISIBILITY_INLINES_HIDDEN",
)
_NEVER_SHARED = ("STATIC", "OBJECT", "EXECUTABLE")
_COMMENT = "# Only shared libraries hide their symbols.\n"
_MESSAGE = (
    "the visibility preset now applies to this target too, and can hide its symbols; "
    "clear the property on it, or set the policy to NEW"
)


@check("CMP0063", keeps="the visibility of symbols outside shared libraries")
def visibility(scan: Scan) -> Iterator[Trigger]:
    if not any("VISIBILITY_" in file.text for file in scan.project.all_files):
        return
    explained = set()
    for target in scan.targets(*_NEVER_SHARED, "DEFAULT", "COMPUTED"):
        if target.kind == "EXECUTABLE" and scan.has_exports(target):
            continue
        edits = _clearing(scan, target, is_first=target.site.file not in explained)
        if edits is None:
            yield Trigger(target.site, Verdict.DOUBT, _MESSAGE)
        elif edits:
            explained.add(target.site.file)
            yield Trigger(target.site, Verdict.KEEP, _MESSAGE, edits)


def _clearing(scan: Scan, target: Target, *, is_first: bool) -> list[Edit] | None:
    site, targets = target.site, scan.model.targets
    names, writes = [], []
    for name in _PROPERTIES:
        own = [w for w in targets.properties_of(target, name) if w.name.value == name and w.values]
        if any(truth(value) is not False for value in scan.settings(target, name)):
            names.append(name)
            writes += own
    if not names:
        return []
    is_preset = any(scan.writes(site, f"CMAKE_{name}") for name in names)
    is_one_command = len({write.site for write in writes}) == 1 and not is_preset
    if (
        target.kind in _NEVER_SHARED
        and is_one_command
        and is_only_for(scan.model, target, writes[0])
    ):
        return replacing_pairs(writes)
    point = point_after(scan.model, target, writes)
    code = _COMMENT * is_first + _code(target.kind, site.arguments[0], names)
    return [point.file.insert_after(point.statement, code)] if point else None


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
