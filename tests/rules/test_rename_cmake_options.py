"""A project's own option in front of BUILD_TESTING or BUILD_SHARED_LIBS."""

import pytest

from tests.real_cmake import Build, configure
from tests.rules.support import NO_COMPILER, left, project, rewrite, text_of
from tests.support import read_tree, tool

SHARED = {"rename": {"BUILD_SHARED_LIBS": "P_SHARED"}}
TESTS = {"rename": {"BUILD_TESTING": "P_TESTS"}}
OPTION = 'option(BUILD_SHARED_LIBS "shared" ON)\n'
LIBRARY = 'add_library(a a.c)\nget_target_property(t a TYPE)\nmessage(STATUS "seen ${t}")\n'
ADD_TEST = "if(BUILD_TESTING)\nadd_test(NAME t COMMAND t)\nendif()\n"
SHOW = 'message(STATUS "seen ${BUILD_SHARED_LIBS}")\n'


@pytest.mark.parametrize(
    ("steps", "seen"),
    [
        (["", ""], "ON"),
        (["-DBUILD_SHARED_LIBS=OFF", ""], "OFF"),
        (["", "-DBUILD_SHARED_LIBS=OFF"], "OFF"),
        (["", "-DP_SHARED=OFF", ""], "OFF"),
        (["-DP_SHARED=ON", "", "-DBUILD_SHARED_LIBS=OFF"], "ON"),
        (["", "-DP_SHARED=ON -DBUILD_SHARED_LIBS=OFF", ""], "ON"),
    ],
)
def test_it_follows_cmakes_option_until_it_is_set(steps, seen):
    rewrite(root := project("p", OPTION + SHOW, head=NO_COMPILER), **SHARED)
    assert "seen ${P_SHARED}" in text_of(root)
    build = Build(root)
    for step in steps:
        build.configure(*step.split())
    assert (build.seen, build.cache["P_SHARED"], build.warnings) == (seen, seen, "")


@pytest.mark.parametrize(
    ("declaration", "default"),
    [("", "STATIC"), (f"if(NOT DEFINED BUILD_SHARED_LIBS)\n{OPTION}endif()\n", "SHARED")],
)
def test_it_decides_the_type_of_the_projects_libraries_alone(declaration, default):
    rewrite(root := project("top/p", declaration + LIBRARY), **SHARED)
    assert configure(root).seen == f"{default}_LIBRARY"
    top = project(
        "top", "add_subdirectory(p)\n" + LIBRARY.replace("(a ", "(b ").replace(" a ", " b ")
    )
    build = configure(top, "-DBUILD_SHARED_LIBS=OFF", "-DP_SHARED=ON")
    assert build.seen == "SHARED_LIBRARY | STATIC_LIBRARY"


def test_it_comes_before_the_ctest_module_acts():
    rewrite(root := project("p", "include(CTest)\n" + ADD_TEST, head=NO_COMPILER), **TESTS)
    assert "if(P_TESTS)" in text_of(root)

    def has_tests(*flags):
        return (configure(root, *flags).folder / "CTestTestfile.cmake").exists()

    assert has_tests() and has_tests("-DBUILD_TESTING=OFF", "-DP_TESTS=ON")
    assert not has_tests("-DBUILD_TESTING=OFF") and not has_tests("-DP_TESTS=OFF")


def test_a_read_after_the_project_changes_the_variable_keeps_its_name():
    body = OPTION + "set(BUILD_SHARED_LIBS changed)\n" + SHOW
    rewrite(root := project("p", body, head=NO_COMPILER), **SHARED)
    assert configure(root, "-DP_SHARED=OFF").seen == "changed"


def test_a_forced_entry_holds_it_back():
    root = project("p", OPTION + 'set(BUILD_SHARED_LIBS OFF CACHE BOOL "" FORCE)\n')
    assert "changes its cache entry" in left(rewrite(root, **SHARED))


def test_a_map_leaves_cmakes_option_in_a_user_of_the_project():
    files = {"ci.sh": "cmake -DBUILD_TESTING=OFF .\n"}
    root = project("p", "set(BUILD_TESTING OFF)\nFetchContent_MakeAvailable(kite)\n", files)
    before = read_tree(root)
    rewrite(root, rename_map=TESTS["rename"], rename_map_project="kite")
    assert read_tree(root) == before


def test_verify_finds_the_build_the_same():
    root = project("p", OPTION + LIBRARY)
    tool("apply", root, "--rename=BUILD_SHARED_LIBS=P_SHARED", "--verify")
    assert "option(P_SHARED" in text_of(root)
