"""What a commit says of a set of renames."""

from collections.abc import Sequence

from codemods.rules.base import Description
from codemods.rules.findings import Finding
from codemods.rules.rename_options import cmake_options

_ALIASES = {
    "warn": "Each old name still works, with a warning.",
    "error": "An old name now stops CMake, with a message that names the new.",
}
_WHY = "All projects in a build share one cache, where options of the same name clash."
_NEEDS_LIBRARY = "Merge this once the version of it that is in use has the new names."


def describe(fixes: Sequence[Finding]) -> Description:
    """The rule's manual would promise aliases, which not every rename makes."""
    renames = [fix.rename for fix in fixes if fix.rename]
    if not renames and any("old" in fix.details for fix in fixes):
        why = "These options were renamed, and their old names have come back since."
        return Description("Use the new names of renamed CMake options", [why])
    if not renames:
        messages = dict.fromkeys(fix.message for fix in fixes)
        sentences = [f"{text[0].upper()}{text[1:]}." for text in messages]
        return Description("Update the aliases of renamed CMake options", sentences)
    if all(rename.old in cmake_options.NAMES for rename in renames):
        why = (
            "All projects in a build share CMake's option. The new one follows it until it is set."
        )
        return Description("Give the project its own CMake options", [why])
    effects = [_ALIASES[fix.details["aliases"]] for fix in fixes if "aliases" in fix.details]
    if not effects and not any(rename.project for rename in renames):
        return Description(
            "Use the new names of renamed CMake options",
            [f"A project that this one builds has renamed these options. {_NEEDS_LIBRARY}"],
        )
    effect = effects[0] if effects else "An old name has no effect now."
    return Description(
        "Rename CMake options", [f"Renames these options, and each use of them. {_WHY}", effect]
    )
