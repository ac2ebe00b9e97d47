"""Properties that the project reads back and takes apart.

Code that removes an item from a property notices how the item is spelled, which the build does not.
"""

import re
from collections.abc import Iterator

from codemods.model.flow import Step
from codemods.model.model import Model
from codemods.project.listfile import Site

_PROPERTY_OF = {
    "add_executable": "SOURCES",
    "add_library": "SOURCES",
    "add_definitions": "COMPILE_DEFINITIONS",
}
_NAME_POSITIONS = {
    "get_target_property": -1,
    "get_directory_property": -1,
    "get_source_file_property": -1,
    "get_test_property": 1,
}
_WITHOUT_BUILD_PROPERTIES = re.compile("GLOBAL|CACHE|VARIABLE|INSTALL")


def property_at(site: Site, index: int) -> str:
    """The property that the argument goes into, without `INTERFACE_`, if the command sets one."""
    if site.name == "set_property" and "PROPERTY" in site.words[:index]:
        name = site.words[site.words.index("PROPERTY") + 1]
    elif site.name.endswith("_properties"):
        name = site.words[index - 1]
    else:
        name = _PROPERTY_OF.get(site.name) or re.sub("^(add|target)_", "", site.name).upper()
    return name.removeprefix("INTERFACE_")


def reader_of(model: Model, site: Site, index: int) -> Site | None:
    """A command that reads the property which this argument goes into, to look at its items."""
    return model.analysis(_reader, property_at(site, index))


def _reader(model: Model, name: str) -> Site | None:
    for site in getters(model, name):
        trail = model.flow_of_result(site)
        if not trail or not trail.is_complete or any(map(_takes_apart, trail.steps)):
            return site
    return None


def getters(model: Model, name: str) -> Iterator[Site]:
    """The commands that may read a property of this name, or its `INTERFACE_` twin."""
    for site, position in model.analysis(_reads):
        asked = model.value(site, site.arguments[position])
        if any(item.fits(name) or item.fits(f"INTERFACE_{name}") for item in asked.items):
            yield site


def _reads(model: Model) -> list[tuple[Site, int]]:
    """Each command that reads a property, with the position of the property's name."""
    reads = []
    for site in model.project.calls("get_property", *_NAME_POSITIONS):
        words = site.words
        if site.name != "get_property":
            if len(words) > 1:
                reads.append((site, _NAME_POSITIONS[site.name]))
        elif "PROPERTY" in words[:-1] and not _WITHOUT_BUILD_PROPERTIES.fullmatch(words[1]):
            reads.append((site, words.index("PROPERTY") + 1))
        elif words and "PROPERTY" not in words:  # A variable brings the keyword, and the name.
            reads.append((site, -1))
    return reads


def _takes_apart(step: Step) -> bool:
    is_searched = step.site.name == "foreach" or "MATCHES" in step.site.words
    return is_searched or step.looks_at_items or step.shape is None
