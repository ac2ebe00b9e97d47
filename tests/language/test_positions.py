"""The tables against the manual that comes with the `cmake` package."""

import re
from pathlib import Path

import cmake

from codemods.language import positions
from codemods.language.variables import BUILT_IN_COMMANDS

MANUAL = next(Path(cmake.CMAKE_DATA).glob("share/cmake-*/Help"))
TAKES_EXPRESSIONS = re.compile(r"(?i)generator[\s-]+expressions?|GENEX_NOTE")
ONLY_SPEAK_OF_THEM = set(
    "cmake_language COMMAND_EXPAND_LISTS COMPILE_DEFINITIONS_X EXPORT_PROPERTIES IMPORTED_OBJECTS "
    "LANGUAGE LINK_LIBRARIES_ONLY_TARGETS LOCATION TRANSITIVE_COMPILE_PROPERTIES "
    "TRANSITIVE_LINK_PROPERTIES VERIFY_PRIVATE_HEADER_SETS "
    "XCODE_EMIT_EFFECTIVE_PLATFORM_NAME".split()
)


def pages(pattern):
    """The names of the pages that speak of generator expressions, or include a part that does."""
    for page in MANUAL.glob(pattern):
        text = page.read_text(encoding="utf-8")
        for name in re.findall(r"\.\. include:: (\S+)", text):
            text += (
                (page.parent / name.lstrip("/")).read_text(encoding="utf-8")
                if name[0] != "/"
                else ""
            )
        if TAKES_EXPRESSIONS.search(text):
            yield text.partition("\n")[0] if page.parent.name != "command" else page.stem


def test_every_command_is_known():
    assert {page.stem for page in MANUAL.glob("command/*.rst")} <= BUILT_IN_COMMANDS


def test_every_command_that_takes_expressions_has_a_signature():
    with_verbs = {name for name, _ in positions.SUBCOMMANDS}
    unknown = {name for name in pages("command/*.rst") if positions.kinds_of(name, ["x"]) is None}
    assert unknown - with_verbs <= ONLY_SPEAK_OF_THEM


def test_every_property_that_takes_expressions_has_a_kind():
    names = {re.sub("<[^>]*>", "X", name) for name in pages("prop_*/*.rst")}
    assert len(names) > 100
    assert {name for name in names if not positions.property_kind(name)} <= ONLY_SPEAK_OF_THEM
