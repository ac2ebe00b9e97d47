"""The commands that do nothing but set variables."""

import re
from collections.abc import Sequence

_COMMANDS = frozenset(
    """
    set unset list string math separate_arguments cmake_path get_filename_component
    aux_source_directory get_property get_cmake_property get_directory_property get_target_property
    cmake_host_system_information
    """.split()
)
_FILE_VERBS = frozenset(
    "READ STRINGS GLOB GLOB_RECURSE REAL_PATH RELATIVE_PATH TO_CMAKE_PATH TO_NATIVE_PATH".split()
)
# With these, a command seeds later random numbers, or has the build watch a folder.
_KEYWORDS_WITH_EFFECTS = frozenset({"RANDOM", "CONFIGURE_DEPENDS"})
# The other checks run a program, stop CMake, or change how targets are linked.
_CHECK = re.compile(r"check_(?!ipo_|pie_|language|\w*_runs)\w+")
_SET_BY_EACH_TYPE_CHECK = "HAVE_SYS_TYPES_H HAVE_STDINT_H HAVE_STDDEF_H HAVE_CSTDINT HAVE_CSTDDEF"


def only_sets_variables(command: str, words: Sequence[str]) -> bool:
    """For one of CMake's own commands. Which variables, and in what scope, its signature says."""
    if command == "file":
        is_listed = bool(words) and words[0] in _FILE_VERBS
    else:
        is_listed = command in _COMMANDS or bool(_CHECK.fullmatch(command))
    return is_listed and _KEYWORDS_WITH_EFFECTS.isdisjoint(words)


def variables_set_with(command: str, result: str) -> list[str]:
    """Those that the command sets besides the one that it is given for its result."""
    if command != "check_type_size":
        return []
    return [f"HAVE_{result}", f"{result}_CODE", f"{result}_KEYS", *_SET_BY_EACH_TYPE_CHECK.split()]
