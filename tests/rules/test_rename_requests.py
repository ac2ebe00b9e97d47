"""Patterns, `CMAKE_` names, renames in doubt, and old names that come back."""

import pytest

import codemods
from tests.real_cmake import configure
from tests.rules.support import NO_COMPILER, left, project, rewrite, text_of
from tests.support import tool

OPTION = 'option(WITH_X "x" ON)\n'
MAP = {"WITH_X": "P_WITH_X"}
MIXED = (
    'option(OLD_FAST "" ON)\nset(OLD_COLOUR red CACHE STRING "")\noption(OTHER "" ON)\n'
    'set(OLD_SEEN 1 CACHE INTERNAL "")\nset(OLD_PLAIN 1)\n'
    'set(CMAKE_BUILD_TYPE "" CACHE STRING "")\n'
)


def demo(body, files=None):
    return project("p", body, files, NO_COMPILER)


@pytest.mark.parametrize("how", ["rename", "rename_map"])
@pytest.mark.parametrize(
    ("asked", "made"),
    [
        ({"OLD_*": "NEW_*"}, {"OLD_FAST": "NEW_FAST", "OLD_COLOUR": "NEW_COLOUR"}),
        ({"OLD_*": "OLD_X_*"}, {"OLD_FAST": "OLD_X_FAST", "OLD_COLOUR": "OLD_X_COLOUR"}),
        (
            {"OLD_*": "NEW_*", "OLD_FAST": "QUICK"},
            {"OLD_FAST": "QUICK", "OLD_COLOUR": "NEW_COLOUR"},
        ),
        ({"*": "P_*"}, {name: f"P_{name}" for name in ("OLD_FAST", "OLD_COLOUR", "OTHER")}),
    ],
)
def test_a_pattern_replaces_the_prefix_of_what_users_can_set(how, asked, made):
    assert rewrite(demo(MIXED), **{how: asked}).renames == made


@pytest.mark.parametrize(
    ("pair", "error"),
    [
        ("OLD_*=NEW", "needs one * at the end"),
        ("O*D_*=NEW_*", "needs one * at the end"),
        ("ODD_*=NEW_*", "no option or cache variable starts with ODD_"),
    ],
)
def test_a_bad_pattern_is_an_error(pair, error):
    assert error in tool("apply", demo(MIXED), "--rename", pair, status=2).stderr


def test_a_prefix_names_the_cached_values_that_it_leaves():
    plan = rewrite(demo(MIXED), prefix="P_")
    assert "No prefix for OLD_COLOUR: cached with set()" in " ".join(plan.notes)


def test_a_cmake_name_is_renamed_only_if_the_manual_lacks_it():
    root = demo('option(CMAKE_USE_X "" ON)\noption(CMAKE_CXX_EXTENSIONS "" ON)\n')
    assert rewrite(root, prefix="P_").renames == {}
    plan = rewrite(root, rename={"CMAKE_USE_X": "P_X", "CMAKE_CXX_EXTENSIONS": "P_E"})
    assert plan.renames == {"CMAKE_USE_X": "P_X"}
    assert "CMake itself reads this name" in left(plan)


@pytest.mark.parametrize(
    "code",
    [
        "if(WITH_X)\nset(P_WITH_X 1)\nendif()\n",
        "set(P_WITH_X ${WITH_X})\n",
        "get_cmake_property(all VARIABLES)\n"
        'list(FILTER all INCLUDE REGEX "^WITH_")\nif(WITH_X)\nendif()\n',
        "add_subdirectory(absent)\n",
    ],
)
def test_what_is_only_in_doubt_is_renamed_under_unsafe_fixes(code):
    root = demo(OPTION + code)
    (held,) = [finding for finding in rewrite(root, prefix="P_").findings if finding.withheld]
    assert "is not renamed" in held.text
    assert "--unsafe-fixes" in held.text
    assert rewrite(root, prefix="P_", unsafe_fixes=True).renames == MAP
    assert "set(P_WITH_X ${P_WITH_X})" not in text_of(root)


@pytest.mark.parametrize(
    "code", ["set(P_WITH_X 1)\n", 'if(WITH_X)\noption(P_WITH_X "")\nendif()\n']
)
def test_a_name_that_means_something_else_stays_taken_under_unsafe_fixes(code):
    assert "is taken" in left(rewrite(demo(OPTION + code), prefix="P_", unsafe_fixes=True))


def merged_after_the_rename(code, aliases="warn"):
    root = demo(OPTION + "if(WITH_X)\nendif()\n")
    rewrite(root, rename_map=MAP, aliases=aliases)
    with (root / "CMakeLists.txt").open("a") as file:
        file.write(code)
    return root


@pytest.mark.parametrize("aliases", ["warn", "none"])
def test_an_old_name_that_comes_back_is_mended(aliases):
    root = merged_after_the_rename('if(WITH_X)\nmessage(STATUS "seen it")\nendif()\n', aliases)
    assert configure(root).seen == ""
    (fix,) = rewrite(root, rename_map=MAP).fixes
    assert fix.message == "WITH_X has been renamed; use P_WITH_X"
    assert configure(root).seen == "it"


def test_an_old_name_that_comes_back_below_a_copy_is_mended():
    copy = 'set(WITH_X "${P_WITH_X}")\nif(WITH_X)\nendif()\nunset(WITH_X)\n'
    root = merged_after_the_rename(copy + 'message(STATUS "seen ${WITH_X}")\n')
    rewrite(root, rename_map=MAP)
    assert (copy in text_of(root), configure(root).seen) == (True, "ON")


@pytest.mark.parametrize(
    "guard",
    [
        'if(WITH_X)\nmessage(FATAL_ERROR "WITH_X (old) was renamed.")\nendif()\n',
        'if(DEFINED WITH_X)\nmessage(WARNING "Use P_WITH_X, not WITH_X")\nendif()\n',
        "if(DEFINED WITH_X)\nset(P_WITH_X ${WITH_X})\nunset(WITH_X CACHE)\nendif()\n",
        'foreach(o WITH_X)\nif(DEFINED ${o})\nmessage(WARNING "${o} is obsolete")\nendif()\n'
        "endforeach()\n",
        'set(WITH_X "${P_WITH_X}")\nif(WITH_X)\nendif()\n',
    ],
)
def test_a_guard_or_a_copy_of_the_old_name_survives(guard):
    root = merged_after_the_rename(guard, "none")
    assert codemods.run(root, codemods.Settings(rename_map=MAP)).changes == ()
