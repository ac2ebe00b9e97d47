"""Messages, help strings, comments and columns in listfiles."""

from textwrap import dedent

import pytest

from tests.rules.support import NO_COMPILER, project, rewrite
from tests.support import tool

OPTIONS = 'option(WITH_X "" ON)\n\noption(STATIC "" ON)\n\n'


def renamed(code, options=OPTIONS):
    root = project("p", options + dedent(code), head=NO_COMPILER)
    rewrite(root, prefix="P_", aliases="none")
    text = (root / "CMakeLists.txt").read_text().removeprefix(NO_COMPILER)
    return "".join(text.splitlines(keepends=True)[options.count("\n") :])


@pytest.mark.parametrize(
    "expected",
    [
        'message(FATAL_ERROR "Pass -DP_WITH_X=ON, or turn on P_WITH_X.")\n',
        'message(STATUS "P_STATIC=${P_STATIC}; see `P_STATIC`")\n',
        'set(P_LEVEL 1 CACHE STRING "Needs P_WITH_X")\n',
        'message(STATUS "  P_STATIC ....: ${P_STATIC}")\n',
        'add_feature_info(P_STATIC P_STATIC "Static")\nfeature_summary(WHAT ALL)\n',
        'string(APPEND text "P_WITH_X is ${P_WITH_X}")\nmessage(STATUS "${text}")\n',
        'foreach(name P_WITH_X)\nmessage(STATUS "${name}=${${name}}")\nendforeach()\n',
        "# P_WITH_X comes first.\nif(P_WITH_X) # not P_WITH_X\nendif()\n",
        "#[[ With -DP_STATIC=ON\nand P_WITH_X ]]\n",
        'macro(warn text)\nmessage(WARNING "${text}")\nendmacro()\nwarn("P_WITH_X is slow")\n',
    ],
)
def test_text_for_people_follows(expected):
    original = expected.replace("P_WITH_X", "WITH_X").replace("P_STATIC", "STATIC")
    assert renamed(original) == expected


@pytest.mark.parametrize(
    "code",
    [
        '# A STATIC library.\nmessage(STATUS "Building STATIC")\n',
        "# The macro WITH_X is for the sources.\n# add_definitions(-DWITH_X)\n",
        'message(STATUS "$ENV{WITH_X} in WITH_X.txt")\n',
        'file(WRITE x.h "int WITH_X = 1;")\nset(text "uses WITH_X")\n',
        'macro(emit text)\nfile(WRITE x.h "${text}")\nendmacro()\nemit("int WITH_X = 1;")\n',
        'add_feature_info(WITH_X 1 "x")\nfeature_summary(WHAT ALL FILENAME features.txt)\n',
        "# P_WITH_X was called WITH_X.\n",
    ],
)
def test_other_words_stay(code):
    assert renamed(code) == code


def test_columns_stay_aligned_and_other_spacing_stays():
    before = """\
        option(A      "a"   ON)  # first
        # A comment in between.
        option(P_LONG "bbb" OFF) # second
        option(LONGER "c"   ON)  # third

        option(B "b"
                 ON)
        option(C  "c" ON)
        """
    after = """\
        option(P_A      "a"   ON)  # first
        # A comment in between.
        option(P_LONG   "bbb" OFF) # second
        option(P_LONGER "c"   ON)  # third

        option(P_B "b"
                   ON)
        option(P_C  "c" ON)
        """
    assert renamed(before, "") == dedent(after)


def test_a_column_with_room_does_not_move():
    before = 'option(A        "a")\noption(P_B      "b")\n'
    assert renamed(before, "") == 'option(P_A      "a")\noption(P_B      "b")\n'


def test_verify_reads_a_flag_in_a_help_text_through_the_rename():
    root = project("p", OPTIONS + 'option(P_Y "Needs -DWITH_X=ON")\n', head=NO_COMPILER)
    tool("apply", root, "--prefix", "P_", "--verify")
    assert "Needs -DP_WITH_X=ON" in (root / "CMakeLists.txt").read_text()


def test_a_name_in_bold_follows_in_markdown_and_one_in_code_does_not():
    text = "@anchor {0}\n__{0}__ turns it on.\n\nTest `__WITH_X__` in C.\n"
    root = project("p", OPTIONS, {"README.md": text.format("WITH_X")}, NO_COMPILER)
    rewrite(root, prefix="P_")
    assert (root / "README.md").read_text() == text.format("P_WITH_X")


def test_a_comment_on_a_macro_in_a_header_stays():
    assert renamed("# Like WITH_X in src/setup.h\n") == "# Like WITH_X in src/setup.h\n"


@pytest.mark.parametrize(
    "title",
    [
        "History\n-------",
        "## Release notes",
        "### v1.2 (2010)",
        pytest.param("## Changelog\n\n### Added", id="with a title of its own"),
        pytest.param("## History\n" + "Fixed a bug.\n" * 2000, id="far below its title"),
    ],
)
def test_the_history_in_a_readme_stays(title):
    text = f"{title}\n\nNew: `-DWITH_X=ON`, __WITH_X__.\n\n## Building\n\nPass `-D{{}}=ON`.\n"
    root = project("p", OPTIONS, {"README.md": text.format("WITH_X")}, NO_COMPILER)
    rewrite(root, prefix="P_")
    assert (root / "README.md").read_text() == text.format("P_WITH_X")
