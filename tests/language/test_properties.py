"""The table of properties against the manual that comes with the `cmake` package."""

import re
from pathlib import Path

import cmake
import pytest

from codemods.language.properties import property_kind
from codemods.language.roles import Kind

MANUAL = next(Path(cmake.CMAKE_DATA).glob("share/cmake-*/Help"))
ONLY_SPEAK_OF_EXPRESSIONS = set(
    "COMMAND_EXPAND_LISTS COMPILE_DEFINITIONS_X EXPORT_PROPERTIES IMPORTED_OBJECTS LANGUAGE "
    "LINK_LIBRARIES_ONLY_TARGETS LOCATION TRANSITIVE_COMPILE_PROPERTIES TRANSITIVE_LINK_PROPERTIES "
    "VERIFY_PRIVATE_HEADER_SETS XCODE_EMIT_EFFECTIVE_PLATFORM_NAME".split()
)


def test_every_property_that_takes_expressions_has_a_kind():
    names = set()
    for page in MANUAL.glob("prop_*/*.rst"):
        text = page.read_text(encoding="utf-8")
        for part in re.findall(r"\.\. include:: ([^/\s]\S*)", text):
            text += (page.parent / part).read_text(encoding="utf-8")
        if re.search(r"(?i)generator[\s-]+expression|GENEX_NOTE", text):
            names.add(re.sub("<[^>]*>", "X", text.partition("\n")[0]))
    assert len(names) > 100
    assert {name for name in names if not property_kind(name)} == ONLY_SPEAK_OF_EXPRESSIONS


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("COMPILE_OPTIONS", Kind.LIST_VALUE),
        ("CXX_CLANG_TIDY", Kind.LIST_VALUE),
        ("OUTPUT_NAME_DEBUG", Kind.STRING),
        ("FOLDER", None),
        ("MY_COMPILE_OPTIONS", None),
    ],
)
def test_property_kind(name, kind):
    assert property_kind(name) is kind
