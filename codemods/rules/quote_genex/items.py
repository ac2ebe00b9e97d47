"""What the items of a list are to the command or property that gets them."""

import enum
import re

from codemods.language.roles import Kind
from codemods.model.model import Model
from codemods.project.listfile import Site

_PROPERTY_OF = {
    "add_executable": "SOURCES",
    "add_library": "SOURCES",
    "add_definitions": "COMPILE_DEFINITIONS",
}


class Items(enum.Enum):
    """Each value matches the properties that take such items."""

    OPTIONS = r"(COMPILE|LINK|STATIC_LIBRARY)_OPTIONS"
    DEFINITIONS = r"COMPILE_DEFINITIONS"
    FOLDERS = r"((SYSTEM_)?INCLUDE|LINK)_DIRECTORIES"
    SOURCES = r"SOURCES"
    LIBRARIES = r"LINK_LIBRARIES"


def property_at(site: Site, index: int) -> str:
    """The property that the argument goes into, without `INTERFACE_`, if the command sets one."""
    if site.name == "set_property" and "PROPERTY" in site.words[:index]:
        name = site.words[site.words.index("PROPERTY") + 1]
    elif site.name.endswith("_properties"):
        name = site.words[index - 1]
    else:
        name = _PROPERTY_OF.get(site.name) or re.sub("^(add|target)_", "", site.name).upper()
    return name.removeprefix("INTERFACE_")


def items_at(model: Model, site: Site, index: int) -> Items | None:
    kind = model.role(site, index).kind
    if kind is Kind.DEFINITIONS:
        return Items.DEFINITIONS
    if kind is Kind.UNKNOWN or site.name == "add_definitions":
        return None
    name = property_at(site, index)
    return next((items for items in Items if re.fullmatch(items.value, name)), None)


def knows_shell_prefix(model: Model, site: Site) -> bool:
    """Whether `SHELL:` works in the options that this command sets."""
    is_for_source = site.name == "set_source_files_properties" or site.words[0] == "SOURCE"
    return not is_for_source and (model.project.minimum_version(site.file) or ()) >= (3, 12)
