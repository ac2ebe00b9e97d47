import shutil

import pytest

from tests.real_cmake import Build, configure
from tests.rules.support import NO_COMPILER, project, rewrite, text_of
from tests.support import REPOSITORY, git, lay, read_tree, tool

BODY = 'option(OLD "help" ON)\nmessage(STATUS "seen ${OLD}")\n'
RENAME = {"rename": {"OLD": "NEW"}}
PARENT = "cmake_minimum_required(VERSION 3.16)\nproject(parent NONE)\n"


@pytest.fixture
def renamed():
    root = project("top/p", BODY, head=NO_COMPILER)
    rewrite(root, **RENAME)
    return root


@pytest.mark.parametrize(
    ("steps", "seen", "warns"),
    [
        (["", ""], "ON", False),
        (["-DNEW=OFF", ""], "OFF", False),
        (["-DOLD=OFF"], "OFF", True),
        (["-DOLD:BOOL=OFF", ""], "OFF", False),
        (["", "-DOLD=OFF"], "OFF", True),
        (["-DOLD=OFF", "-DOLD=ON"], "ON", True),
        (["-DOLD=OFF -DNEW=ON", ""], "ON", True),
        (["-DOLD=OFF", "-DNEW=ON", ""], "ON", False),
        (["-DOLD=OFF", "-DNEW=ON", "-DOLD=OFF"], "ON", True),
        (["-DOLD=OFF", "-DNEW=OFF", "-DOLD=ON"], "ON", True),
        (["", "-DNEW=ON", "-DOLD=OFF"], "OFF", True),
        (["-DOLD=OFF", "-UOLD"], "ON", False),
        (["-DOLD=OFF", "-UOLD", "-DOLD=OFF"], "OFF", True),
        (["-DOLD=OFF", "-DNEW=OFF", "-UOLD"], "OFF", False),
        (["-DOLD=OFF -DNEW=ON", "-UNEW"], "OFF", True),
    ],
)
def test_one_build_directory(renamed, steps, seen, warns):
    build = Build(renamed)
    for step in steps:
        build.configure(*step.split())
    assert build.seen == build.cache["NEW"] == seen
    assert ("NEW" in build.warnings) == warns


def test_an_edit_of_the_cache_outlasts_a_stale_old_name(renamed):
    build = configure(renamed, "-DOLD=OFF")
    cache = build.folder / "CMakeCache.txt"
    cache.write_text(cache.read_text().replace("NEW:BOOL=OFF", "NEW:BOOL=ON"))
    assert build.configure().seen == "ON"


def test_the_old_name_overrides_a_cache_script_that_sets_the_new_one(renamed):
    script = lay(".", {"lean.cmake": 'set(NEW OFF CACHE BOOL "lean")'}) / "lean.cmake"
    assert configure(renamed, f"-C{script}", "-DOLD=ON").configure().seen == "ON"


def test_an_option_that_a_parent_declares_later_is_not_forwarded(renamed):
    parent = 'add_subdirectory(p)\noption(OLD "the parent\'s" OFF)\n'
    build = configure(lay("top", {"CMakeLists.txt": PARENT + parent})).configure()
    assert (build.seen, build.warnings) == ("ON", "")


def test_a_parent_that_starts_to_force_the_old_name_is_obeyed(renamed):
    build = configure(lay("top", {"CMakeLists.txt": PARENT + "add_subdirectory(p)\n"}))
    forcing = 'set(OLD OFF CACHE BOOL "help" FORCE)\nadd_subdirectory(p)\n'
    lay("top", {"CMakeLists.txt": PARENT + forcing})
    assert build.configure().seen == build.configure().seen == "OFF"


@pytest.mark.parametrize("undo", ['set(OLD OFF CACHE BOOL "help" FORCE)', "unset(OLD CACHE)"])
def test_the_old_name_acts_each_time_that_it_is_given(undo):
    root = project("p", BODY.replace("ON", "OFF") + undo, head=NO_COMPILER)
    rewrite(root, **RENAME)
    build = Build(root)
    steps = [["-DOLD=ON"], [], ["-DOLD=ON"]]
    assert [build.configure(*step).seen for step in steps] == ["ON", "OFF", "ON"]


def test_a_switch_that_is_never_declared_gets_an_alias():
    body = 'if(NOT DEFINED OLD)\nset(OLD default)\nendif()\nmessage(STATUS "seen ${OLD}")\n'
    root = project("p", body + "if(NO)\nFetchContent_Populate(l)\nendif()\n", head=NO_COMPILER)
    rewrite(root, rename_map={"OLD": "NEW"})
    assert configure(root, "-DOLD=mine").seen == configure(root, "-DNEW=mine").seen == "mine"


HEADER = "# Copyright {} The Kite Authors\n# SPDX-License-Identifier: MIT\n"


@pytest.mark.parametrize(
    ("top", "module", "expected"),
    [
        (HEADER.format(2020), HEADER.format("2019-2021") + "#\n# Warns.\n", HEADER.format(2020)),
        (HEADER.format(2020), "# Copyright Someone Else\n", None),
        ("# Builds it.\n", "# Builds it.\n", None),
    ],
)
def test_a_new_file_gets_the_licence_header_that_its_neighbours_share(top, module, expected):
    root = project("p", BODY, {"cmake/A.cmake": module + "set(a 1)\n"}, f"{top}\n{NO_COMPILER}")
    rewrite(root, **RENAME)
    start = f"{expected}\n" if expected else ""
    assert (root / "cmake/RenamedOptions.cmake").read_text().startswith(start + "# Keeps the old")


def test_an_empty_value_in_an_old_build_folder_is_forwarded_only_once():
    root = project("p", 'set(OLD "" CACHE STRING "help")\n', head=NO_COMPILER)
    build = configure(root)
    rewrite(root, **RENAME)
    assert "set NEW instead" in build.configure().warnings
    assert build.configure().warnings == ""


def test_bisecting_keeps_the_value(renamed):
    new_tree = read_tree(renamed)
    build = Build(renamed)
    project(renamed, BODY, head=NO_COMPILER)
    assert build.configure("-DOLD=OFF").seen == "OFF"
    lay(renamed, new_tree)
    assert build.configure().seen == "OFF"
    project(renamed, BODY, head=NO_COMPILER)
    assert build.configure().seen == "OFF"


def test_a_parents_own_option_is_untouched(renamed):
    parent = 'option(OLD mine ON)\nadd_subdirectory(p)\nmessage(STATUS "seen ${OLD}")\n'
    top = lay("top", {"CMakeLists.txt": PARENT + parent})
    assert configure(top, "-DNEW=OFF").configure().seen == "OFF | ON"


def test_a_parents_variable_counts_only_while_it_is_set(renamed):
    parent = "if(LEAN)\nset(OLD OFF)\nendif()\nadd_subdirectory(p)\n"
    build = Build(lay("top", {"CMakeLists.txt": PARENT + parent}))
    assert build.configure("-DLEAN=1").seen == "OFF"
    assert build.configure("-DLEAN=0").seen == "ON"


def test_the_table_leaks_no_variable(renamed):
    listing = 'get_cmake_property(v VARIABLES)\nmessage(STATUS "seen ${v}")\n'
    body = f'set(v "")\n{listing}include(p/cmake/RenamedOptions.cmake)\n{listing}'
    before, after = configure(lay("top", {"CMakeLists.txt": PARENT + body})).seen.split(" | ")
    assert set(after.split(";")) - set(before.split(";")) == {"_NEW_FROM_OLD"}


@pytest.mark.parametrize("value", ["", "a b;c", "NEW", "x=y", "${OLD}", "0"])
def test_any_value_is_forwarded(value):
    body = 'set(OLD all CACHE STRING "help")\nmessage(STATUS "seen [${OLD}]")\n'
    root = project("p", body, head=NO_COMPILER)
    rewrite(root, **RENAME)
    assert configure(root, f"-DOLD={value}").configure().seen == f"[{value}]"


def test_a_relative_path_can_be_given_again():
    root = project(
        "p", 'set(OLD "" CACHE PATH "")\nmessage(STATUS "seen ${OLD}")\n', {}, NO_COMPILER
    )
    rewrite(root, **RENAME)
    build = configure(root, "-DOLD=one")
    assert build.configure("-DOLD=two").seen == (build.folder / "two").as_posix()


def test_a_relative_path_in_an_old_build_folder_stays_relative():
    body = 'set(OLD lib CACHE PATH "help")\nmessage(STATUS "seen ${OLD}")\n'
    root = project("p", body, head=NO_COMPILER)
    build = configure(root)
    rewrite(root, **RENAME)
    assert build.configure().seen == "lib"
    assert configure(root, "-DOLD:PATH=lib64").seen == "lib64"


def test_a_deprecation_can_be_finished(renamed):
    rewrite(renamed, aliases="error")
    build = configure(renamed, "-DOLD=OFF", succeeds=False)
    assert "set NEW instead" in build.configure(succeeds=False).warnings
    assert configure(renamed, "-DNEW=OFF").seen == "OFF"
    rewrite(renamed, aliases="warn", **RENAME)
    assert configure(renamed, "-DOLD=OFF").seen == "OFF"
    rewrite(renamed, aliases="none")
    assert read_tree(renamed) == read_tree(
        project("q", BODY.replace("OLD", "NEW"), {}, NO_COMPILER)
    )


def test_later_renames_add_to_the_table():
    root = project("p", BODY + 'option(B "" ON)\nmessage(STATUS "seen ${B}")\n', head=NO_COMPILER)
    rewrite(root, **RENAME)
    rewrite(root, rename={"B": "C", "NEW": "NEWEST"})
    assert text_of(root).count("endfunction(") == text_of(root).count("include(") == 1
    assert configure(root, "-DOLD=OFF", "-DB=OFF").seen == "OFF | OFF"
    assert configure(root, "-DOLD=ON", "-DNEW=OFF").seen == "OFF | ON"


def test_a_subdirectory_that_is_a_project_works_alone():
    root = project(
        "p", "add_subdirectory(sub)\n", {"sub/CMakeLists.txt": PARENT + BODY}, NO_COMPILER
    )
    rewrite(root, **RENAME)
    assert configure(root / "sub", "-DOLD=OFF").seen == "OFF"
    assert configure(root, "-DOLD=OFF").warnings.count("has been renamed") == 1


def test_an_installed_module_carries_its_own_table():
    body = "include(cmake/Use.cmake)\ninstall(FILES cmake/Use.cmake DESTINATION share)\n"
    root = project("p", body, {"cmake/Use.cmake": BODY}, NO_COMPILER)
    rewrite(root, **RENAME)
    user = lay("user", {"CMakeLists.txt": PARENT + "include(Use.cmake)\n"})
    shutil.copy(root / "cmake/Use.cmake", user)
    assert configure(user, "-DOLD=OFF").seen == "OFF"
    rewrite(root, aliases="none")
    assert (root / "cmake/Use.cmake").read_text() == BODY.replace("OLD", "NEW")


def test_no_file_is_made_that_git_would_ignore():
    root = project("p", BODY, {".gitignore": "*.cmake\n"}, NO_COMPILER)
    git("init", root)
    rewrite(root, **RENAME)
    assert not (root / "cmake").exists()
    assert configure(root, "-DOLD=OFF").seen == "OFF"


def test_two_migrated_projects_meet():
    for name in "ab":
        rewrite(
            project(f"top/{name}", BODY, head=PARENT.replace("parent", name)), prefix="Z" + name
        )
    top = lay("top", {"CMakeLists.txt": PARENT + "add_subdirectory(a)\nadd_subdirectory(b)\n"})
    assert configure(top, "-DZbOLD=OFF").seen == "ON | OFF"
    assert configure(top, "-DOLD=OFF").seen == "OFF | OFF"


def test_the_table_runs_before_a_use_above_project():
    root = project(
        "p", BODY + "project(demo NONE)\n", head="cmake_minimum_required(VERSION 3.16)\n"
    )
    rewrite(root, **RENAME)
    assert configure(root, "-DOLD=OFF").seen == "OFF"


def test_a_settings_file_included_before_the_option_may_use_the_old_name():
    root = project("p", "include(${CMAKE_BINARY_DIR}/mine.cmake)\n" + BODY, head=NO_COMPILER)
    rewrite(root, **RENAME)
    build = Build(root)
    lay(build.folder, {"mine.cmake": "set(OLD OFF)\n"})
    assert build.configure().seen == "OFF"


def test_the_table_runs_before_a_toolchain_file_that_reads_the_option():
    root = project("p", BODY, {"toolchain.cmake": 'message(STATUS "seen ${OLD}")\n'}, NO_COMPILER)
    rewrite(root, **RENAME)
    seen = configure(root, "-DOLD=OFF", f"-DCMAKE_TOOLCHAIN_FILE={root}/toolchain.cmake").seen
    assert set(seen.split(" | ")) == {"OFF"}


def test_a_parent_that_moves_to_the_new_name_keeps_its_value(renamed):
    build = Build(lay("top", {"CMakeLists.txt": PARENT + "set(OLD OFF)\nadd_subdirectory(p)\n"}))
    build.configure()
    lay("top", {"CMakeLists.txt": PARENT + "set(NEW OFF)\nadd_subdirectory(p)\n"})
    assert (build.configure().seen, build.warnings) == ("OFF", "")


def test_a_forced_new_name_stays_until_the_old_one_changes(renamed):
    lay(".", {"new.cmake": 'set(NEW mine CACHE BOOL "" FORCE)'})
    build = configure(renamed, "-DOLD=OFF").configure(f"-C{renamed}/../../new.cmake")
    assert build.configure().seen == "mine"
    assert build.configure("-DOLD=ON").seen == "ON"


def test_the_projects_own_force_is_not_taken_for_the_user():
    root = project("p", BODY + 'set(OLD "x${OLD}" CACHE BOOL "" FORCE)\n', head=NO_COMPILER)
    rewrite(root, **RENAME)
    assert configure(root, "-DOLD=a").configure("-DOLD=b").seen == "b"


def test_an_inner_project_still_configures_when_it_is_copied_out():
    root = project("p", "add_subdirectory(s)\n", {"s/CMakeLists.txt": PARENT + BODY}, NO_COMPILER)
    rewrite(root, **RENAME)
    assert configure(shutil.copytree(root / "s", "copy")).seen == "ON"


STRICT = ["-Werror=dev", "-Werror=deprecated", "--warn-uninitialized"]


@pytest.mark.parametrize("flags", [[], ["-DOLD=OFF"], ["-DNEW=OFF"], ["-DOLD=ON", "-DNEW=OFF"]])
def test_a_strict_build_goes_on_configuring(flags):
    root = project("p", BODY, head=NO_COMPILER)
    existing = configure(root, *STRICT)
    rewrite(root, **RENAME)
    for build in (existing, Build(root)):
        assert build.configure(*STRICT, *flags).seen == ("OFF" if flags else "ON")
        assert "uninitialized variable" not in build.warnings


def test_the_message_shows_without_developer_warnings(renamed):
    assert "set NEW instead" in configure(renamed, "-Wno-dev", "-DOLD=OFF").warnings


def test_a_help_text_is_not_taken_for_the_command_line():
    rewrite(root := project("p", BODY.replace("help", "command line"), head=NO_COMPILER), **RENAME)
    assert configure(root).configure("-DOLD=OFF").seen == "OFF"


def test_a_parent_with_its_own_option_that_sets_the_new_name_hears_nothing(renamed):
    parent = 'option(OLD mine ON)\nset(NEW OFF CACHE BOOL "" FORCE)\nadd_subdirectory(p)\n'
    build = configure(lay("top", {"CMakeLists.txt": PARENT + parent}), "-DOLD=ON")
    assert (build.seen, build.warnings, build.configure().warnings) == ("OFF", "", "")


def test_a_project_that_is_added_twice_follows_the_old_name_each_time(renamed):
    parent = "set(OLD OFF)\nadd_subdirectory(p one)\nset(OLD 2)\nadd_subdirectory(p two)\n"
    parent += "unset(OLD)\nadd_subdirectory(p three)\n"
    build = configure(lay("top", {"CMakeLists.txt": PARENT + parent}))
    assert build.seen == build.configure().seen == "OFF | 2 | ON"


def test_the_oldest_name_works_in_a_folder_from_between_two_renames(renamed):
    build = configure(renamed)
    rewrite(renamed, rename={"NEW": "NEWEST"})
    assert build.configure("-DOLD=OFF").seen == "OFF"


def test_an_inner_project_does_not_take_a_copy_for_the_users_setting():
    body = BODY + "set(OLD inner)\nadd_subdirectory(s)\n"
    root = project("p", body, {"s/CMakeLists.txt": PARENT + 'option(B "" ON)\n'}, NO_COMPILER)
    before = read_tree(root)
    rewrite(root, prefix="P_")
    assert configure(root).warnings == ""
    rewrite(root, aliases="none")
    assert (root / "s/CMakeLists.txt").read_bytes() == before["s/CMakeLists.txt"].replace(
        b"(B", b"(P_B"
    )


def test_the_table_is_found_when_the_listfile_is_included_from_elsewhere(renamed):
    top = lay("top", {"CMakeLists.txt": PARENT + "include(p/CMakeLists.txt)\n"})
    assert configure(top, "-DOLD=OFF").seen == "OFF"


@pytest.fixture
def first_version(tmp_path):
    """A project as version 0.1.0 left it."""
    return shutil.copytree(REPOSITORY / "tests/data/released-aliases", tmp_path / "p")


def test_the_first_versions_table_is_left_as_it_is(first_version):
    tool("check", "--aliases=warn", "--rename=TAIL=KITE_TAIL", first_version)
    assert configure(first_version, "-DTAIL=OFF").seen == "OFF ON ON"


@pytest.mark.parametrize(
    "flags",
    ["", "-DTAIL=OFF -DLINE=OFF", "-DTAIL=OFF -DKITE_TAIL=ON", "-DKITE_SPARS=OFF", "-DNO_SPARS=1"],
)
def test_a_further_rename_shortens_the_first_versions_table_and_keeps_values(first_version, flags):
    build = configure(first_version, *flags.split())
    seen = build.seen
    rewrite(first_version, prefix="KITE_")
    assert "GLOBAL" not in text_of(first_version) and "MAY_CHANGE" not in text_of(first_version)
    assert build.configure().seen == build.configure().seen == seen
    assert configure(first_version).warnings == ""
