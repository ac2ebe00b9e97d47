"""What the items of a list are to the command or property that gets them."""

import enum
import re

from codemods.language.roles import Kind
from codemods.model.model import Model
from codemods.model.read_back import property_at
from codemods.project.listfile import Site


class Items(enum.Enum):
    """Each value matches the properties that take such items."""

    OPTIONS = r"(COMPILE|LINK|STATIC_LIBRARY)_OPTIONS"
    DEFINITIONS = r"COMPILE_DEFINITIONS"
    FOLDERS = r"((SYSTEM_)?INCLUDE|LINK)_DIRECTORIES"
    SOURCES = r"SOURCES"
    LIBRARIES = r"LINK_LIBRARIES"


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
