"""What the items of a list are to the command or property that gets them."""

import enum
import re

from codemods.language.roles import Kind
from codemods.model.model import Model
from codemods.project.listfile import Site


class Items(enum.Enum):
    """Each value matches the commands, and the properties, that take such items."""

    OPTIONS = r"(add|target)_(compile|link)_options|(COMPILE|LINK|STATIC_LIBRARY)_OPTIONS"
    DEFINITIONS = r"add_compile_definitions|COMPILE_DEFINITIONS"
    FOLDERS = r"(target_)?(include|link)_directories|((SYSTEM_)?INCLUDE|LINK)_DIRECTORIES"
    SOURCES = r"add_executable|add_library|target_sources|SOURCES"
    LIBRARIES = r"(target_)?link_libraries|LINK_LIBRARIES"


def items_at(model: Model, site: Site, index: int) -> Items | None:
    kind = model.role(site, index).kind
    if kind in (Kind.UNKNOWN, Kind.DEFINITIONS):
        return Items.DEFINITIONS if kind is Kind.DEFINITIONS else None
    name = site.name
    if name == "set_property" and "PROPERTY" in site.words[:index]:
        name = site.words[site.words.index("PROPERTY") + 1]
    elif name.endswith("_properties"):
        name = site.words[index - 1]
    name = name.removeprefix("INTERFACE_")
    return next((items for items in Items if re.fullmatch(items.value, name)), None)


def knows_shell_prefix(model: Model, site: Site) -> bool:
    """Whether `SHELL:` works in the options that this command sets."""
    is_for_source = site.name == "set_source_files_properties" or site.words[0] == "SOURCE"
    return not is_for_source and (model.project.minimum_version(site.file) or ()) >= (3, 12)
