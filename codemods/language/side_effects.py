"""The commands that do nothing but set variables, and the modules that only define commands."""

import re

from codemods.language.signatures import commands_of_module

_COMMANDS = frozenset(
    """
    set unset list string math separate_arguments cmake_path get_filename_component
    aux_source_directory get_property get_cmake_property get_directory_property get_target_property
    cmake_host_system_information
    """.split()
)
_READS_FILES = re.compile(
    r"(?i:file)\s*\(\s*(READ|STRINGS|GLOB|GLOB_RECURSE|(REAL|RELATIVE|TO_CMAKE|TO_NATIVE)_PATH)\s"
)
# With these, a command moves on the random numbers, or has the build watch a folder.
_HAS_EFFECT = re.compile(r"\b(RANDOM|CONFIGURE_DEPENDS)\b")
# The other checks run a program, stop CMake, or change how targets are linked.
_CHECK = re.compile(r"check_(?!ipo_|pie_|language|\w*_runs)\w+")
_SET_BY_EACH_TYPE_CHECK = "HAVE_SYS_TYPES_H HAVE_STDINT_H HAVE_STDDEF_H HAVE_CSTDINT HAVE_CSTDDEF"


def only_sets_variables(command: str, code: str) -> bool:
    """For one of CMake's own commands. Which variables, and in what scope, its signature says."""
    if not (command in _COMMANDS or _CHECK.fullmatch(command) or _READS_FILES.match(code)):
        return False
    return not _HAS_EFFECT.search(code)


def commands_only_defined_by(module: str) -> list[str]:
    """Empty unless it is one of CMake's, and including it has no other effect."""
    if module.startswith("Check") or module == "CMakeDependentOption":
        return commands_of_module(module)
    return []


def variables_set_with(command: str, result: str) -> list[str]:
    """Those that the command sets besides the one that it is given for its result."""
    if command != "check_type_size":
        return []
    return [f"HAVE_{result}", f"{result}_CODE", f"{result}_KEYS", *_SET_BY_EACH_TYPE_CHECK.split()]
