"""What is known about one configured build, in a form that can be compared."""

from collections.abc import Mapping
from typing import Literal, NamedTuple


class Thing(NamedTuple):
    """Something that a build has or lacks: a target, a source, a test, a file."""

    category: str
    noun: str
    name: str
    target: str = ""
    variant: str = ""
    """The build type, where a generator makes several."""


class Aspect(NamedTuple):
    """One way in which a thing can change."""

    noun: str
    shape: Literal["value", "set", "list", "command", "lines", "shared"] = "value"
    """A set's items are sorted. A shared value counts only where both sides have one."""
    category: str = ""
    """Empty for the thing's own."""


Value = tuple[str, ...]
Aspects = Mapping[Aspect, Value]
Facts = dict[Thing, Aspects]

SOURCE = "source"
COMPILE_STEP = "compile step"
LINK_STEP = "link step"
BUILD_STEP = "build step"
CUSTOM_STEP = "custom command for"
INSTALL_RULES = "install rules of"
INTERFACE = "interface of"
FOLDER = "generated folder"

CONTENT = Aspect("line", "lines")
CODE = Aspect("command", "lines")
SOURCE_ORDER = Aspect("source", "list", SOURCE)
"""It is the order of the objects on the link line, and so of static initializers."""
REDEFINED = Aspect("second definition of macro", "set", "macro")
"""Only a new one counts: it is a warning, and with -Werror an error."""
EMPTY: Aspects = {Aspect("content", "shared"): ("none",)}
"""Of a folder. Only an empty one is reported, as the files in another speak for it."""


def target_thing(name: str, variant: str = "") -> Thing:
    return Thing("target", "target", name, name, variant)
