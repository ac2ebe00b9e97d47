"""What each generator expression, by its name, does with its parameters."""

import enum
import re


class Takes(enum.Enum):
    CONTENT = enum.auto()
    """The result is this text, or nothing."""
    LIST = enum.auto()
    """A list that is read as one."""
    WORD = enum.auto()
    """One name or truth value; a space or semicolon is an error or matches nothing."""
    TEXT = enum.auto()
    """Any text, in which every character counts."""


WRAPPERS = frozenset(
    {
        "",
        "BUILD_INTERFACE",
        "BUILD_LOCAL_INTERFACE",
        "INSTALL_INTERFACE",
        "COMPILE_ONLY",
        "LINK_ONLY",
        "HOST_LINK",
        "DEVICE_LINK",
        "OUTPUT_CONFIG",
        "COMMAND_CONFIG",
    }
)
_C, _L, _W, _T = Takes.CONTENT, Takes.LIST, Takes.WORD, Takes.TEXT
# The last entry stands for all further parameters.
_PARAMETERS = {
    **dict.fromkeys(WRAPPERS, (_C,)),
    "IF": (_W, _C),
    "GENEX_EVAL": (_C,),
    "TARGET_GENEX_EVAL": (_W, _C),
    "LINK_LIBRARY": (_W, _L),
    "LINK_GROUP": (_W, _L),
    "JOIN": (_L, _T),
    "REMOVE_DUPLICATES": (_L,),
    "FILTER": (_L, _W, _T),
    "IN_LIST": (_T, _L),
    "LIST": (_W, _L, _T),
    "PATH": (_W, _T),
    "STRING": (_W, _T),
    "SHELL_PATH": (_L,),
    "COMPILE_FEATURES": (_L,),
}
_TAKES_WORDS = re.compile(
    r"AND|OR|NOT|EQUAL|CONFIG|PLATFORM_ID|(COMPILE|LINK)_LANG(UAGE|_AND_ID)|TARGET_\w+"
    r"|\w+_COMPILER_(LINKER_)?(ID|VERSION|FRONTEND_VARIANT)"
)
YIELDS_ONE_WORD = re.compile(
    r"AND|OR|NOT|BOOL|(STR|PATH_)?EQUAL|VERSION_\w+|IN_LIST|PLATFORM_ID|ANGLE-R|COMMA|QUOTE"
    r"|TARGET_(EXISTS|NAME|(\w+_)?FILE(_NAME|_DIR|_BASE_NAME)?|BUNDLE_\w+)"
)


def takes(name: str, index: int) -> Takes:
    roles = _PARAMETERS.get(name) or ((_W,) if _TAKES_WORDS.fullmatch(name) else (_T,))
    return roles[min(index, len(roles) - 1)]


def takes_target(name: str, count: int) -> bool:
    """Whether the first of `count` parameters is the name of a target."""
    if name == "TARGET_PROPERTY":
        return count > 1
    return count > 0 and name.startswith("TARGET_") and name != "TARGET_POLICY"
