import sys
from pathlib import Path

import pytest

from codemods import Settings, run
from codemods.verify import Options, Outcome, cmake, verified_part, verify_plan
from tests.real_cmake import version
from tests.support import CMAKE, CMAKE3, lay, needs_posix
from tests.verify.pairs import NO_COMPILER, SHOWS_CMP0054, project, texts, verify

SHOWS_CMP0053 = 'set(V x)\nadd_custom_target(t COMMAND echo "@V@")\n'
needs_cmake_4 = pytest.mark.skipif(version() < (4,), reason="needs a CMake 4")


def trees(old, new, before, after=None, language="NONE"):
    for name, minimum, body in (("before", old, before), ("after", new, after or before)):
        head = f"cmake_minimum_required(VERSION {minimum})\nproject(demo {language})\n"
        project(name, body, head=head)
    return "before", "after"


def policies(result):
    return {difference.targets[0]: difference.policies for difference in result.differences}


@pytest.mark.parametrize("minimums", [("3.0", "3.10"), ("3.10", "3.0")])
def test_each_difference_is_traced_to_its_policy_and_another_to_none(minimums):
    code = SHOWS_CMP0053 + SHOWS_CMP0054
    result = verify(*trees(*minimums, code, code + "add_custom_target(own)\n"), cmake=CMAKE3)
    assert policies(result) == {"t": ("CMP0053",), "looked_up": ("CMP0054",), "own": ()}
    assert result.titles["CMP0053"].startswith("Simplify variable reference")


def test_a_title_is_waited_for_however_slow_cmake_is(monkeypatch):
    monkeypatch.setattr(cmake, "_POLL_SECONDS", 0.001)
    assert verify(*trees("3.0", "3.1", SHOWS_CMP0054), cmake=CMAKE3).titles["CMP0054"]


def test_a_policy_accepts_exactly_its_own_differences():
    sides = trees("3.0", "3.10", SHOWS_CMP0053 + SHOWS_CMP0054)
    result = verify(*sides, cmake=CMAKE3, accept_policies=["CMP0054"])
    assert policies(result) == {"t": ("CMP0053",)}
    result = verify(*sides, cmake=CMAKE3, accept_policies=["CMP0053", "CMP0054"])
    assert (result.outcome, len(result.accepted)) == (Outcome.IDENTICAL, 2)


def test_a_policy_does_not_excuse_another_change_in_the_same_place():
    after = SHOWS_CMP0053.replace("echo", "echo more")
    sides = trees("3.0", "3.10", SHOWS_CMP0053, after)
    assert policies(verify(*sides, cmake=CMAKE3, accept_policies=["CMP0053"])) == {"t": ()}


@needs_posix("the flag -rdynamic")
def test_a_flag_that_one_program_keeps_is_no_difference_while_another_loses_it():
    code = "add_executable(host m.c)\nadd_executable(tool m.c)\n"
    kept = "set_property(TARGET host PROPERTY LINK_FLAGS ${CMAKE_SHARED_LIBRARY_LINK_C_FLAGS})\n"
    sides = trees("3.1", "3.10", code, code + kept, "C")
    result = verify(*sides, cmake=CMAKE3, accept_policies=["CMP0065"])
    assert texts(result) == []
    assert [d.text for d in result.accepted] == ["tool: link flag -rdynamic was removed"]


def test_a_removed_old_is_traced_past_a_policy_that_stops_the_old_tree():
    stops = "add_custom_target(u)\nget_target_property(where u LOCATION)\n"
    before = f"cmake_policy(SET CMP0054 OLD)\n{SHOWS_CMP0054}{stops}"
    sides = trees("2.8", "3.10", before, f"{SHOWS_CMP0054}add_custom_target(u)\n")
    assert policies(verify(*sides, cmake=CMAKE3)) == {"looked_up": ("CMP0054",)}


@needs_cmake_4
def test_what_changes_no_product_is_a_note():
    code = "mark_as_advanced(NOTHING)\nadd_subdirectory(../sub sub)\ninclude(CPack)\n"
    lay("sub", {"CMakeLists.txt": "add_custom_target(t)\n"})
    result = verify(*trees("3.10", "3.10...4.4", code))
    assert texts(result) == []
    assert "CMP0171: build step codegen was added" in " ".join(result.notes)


@needs_cmake_4
@pytest.mark.parametrize("defines", [[], ["CMAKE_POLICY_VERSION_MINIMUM=3.5"]])
def test_cmake_4_alone_proves_nothing_of_a_tree_below_3_5(defines):
    sides = trees("3.0", "3.10", "add_custom_target(t)\n")
    result = verify(*sides, defines=defines)
    assert (result.outcome, result.configurations) == (Outcome.UNKNOWN, ())
    assert "nothing was compared" in result.cause
    assert "cmake<4" in result.cause
    result = verify(*sides, defines=defines, cmake=[CMAKE, CMAKE3])
    assert (result.outcome, len(result.configurations)) == (Outcome.IDENTICAL, 1)


@needs_cmake_4
def test_a_range_from_below_3_5_is_compared_for_the_policies_that_cmake_3_lacks():
    code = 'string(REGEX REPLACE "^0" "" v 007)\nadd_custom_target(t COMMAND echo ${v})\n'
    sides = trees("3.0", "3.10...4.4", code)
    assert policies(verify(*sides, cmake=[CMAKE3, CMAKE])) == {"t": ("CMP0186",)}
    result = verify(*sides, cmake=[CMAKE3, CMAKE], accept_policies=["CMP0186"])
    assert (result.outcome, len(result.accepted)) == (Outcome.IDENTICAL, 1)
    assert "Not compared" not in " ".join(result.notes)
    assert "the policies after CMake 3." in " ".join(verify(*sides, cmake=CMAKE3).notes)


@needs_cmake_4
def test_an_edit_that_keeps_an_old_policys_effect_is_no_difference_on_cmake_4():
    sides = trees("3.0", "3.10...4.4", SHOWS_CMP0053, SHOWS_CMP0053.replace("@V@", "${V}"))
    result = verify(*sides, cmake=[CMAKE3, CMAKE])
    assert (result.outcome, len(result.configurations)) == (Outcome.IDENTICAL, 2)


@needs_cmake_4
def test_keep_verified_names_the_policy_of_a_raise_and_says_why_the_rest_is_not_kept():
    code = "add_library(a SHARED a.c)\ntarget_compile_options(a PRIVATE $<1:-g>)\n"
    code += "target_link_libraries(a m)\ninstall(TARGETS a EXPORT e DESTINATION lib)\n"
    trees("2.8.11", "2.8.11", code + "install(EXPORT e DESTINATION lib)\n", language="C")
    plan = run("before", Settings(target_version="3.10"))
    expected = verify_plan(plan, Options(CMAKE3)).accepted
    assert {policy for difference in expected for policy in difference.policies} == {"CMP0022"}
    unannounced = [f.with_fix(f.fix._replace(expected=())) for f in plan.findings]
    plan = plan._replace(findings=tuple(unannounced))
    rest, _ = verified_part(plan, Options(CMAKE3))
    assert "under CMP0022 (see --accept-policy)" in rest.findings[0].message
    rest, result = verified_part(plan, Options([CMAKE3, CMAKE]))
    assert rest is plan and "neither tree configures" in result.notes[-1]


@needs_cmake_4
def test_no_cmake_3_is_asked_for_when_one_was_given():
    result = verify(*trees("3.0", "3.1", "add_custom_target(t)\n"), cmake=[CMAKE3, CMAKE])
    assert result.outcome is Outcome.UNKNOWN and "cmake<4" not in result.cause


@needs_cmake_4
def test_the_worst_outcome_of_several_cmakes_counts():
    after = "if(CMAKE_VERSION VERSION_GREATER 4)\n  message(FATAL_ERROR)\nendif()\n"
    result = verify(*trees("3.16", "3.16", "", after), cmake=[CMAKE3, CMAKE])
    assert result.outcome is Outcome.BROKEN
    assert result.cause.startswith("with CMake 4.")


FETCHES = """
    include(FetchContent)
    FetchContent_Declare(dep URL ${CMAKE_SOURCE_DIR}/dep)
    FetchContent_Populate(dep)
"""


@pytest.mark.parametrize(
    ("body", "note"),
    [
        ("include(Dart)\n", "without the module Dart: cache entry COMPRESSIONCOMMAND"),
        ("find_package(PythonInterp 3)\n", "without the module FindPythonInterp"),
        (FETCHES, ""),
    ],
)
def test_the_rewrite_of_a_retired_module_or_command_is_no_difference(body, note):
    root = project("p", body, {"dep/file": ""}, NO_COMPILER.replace("3.16", "3.18"))
    plan = run(root, Settings(target_version="3.18"))
    result = verify_plan(plan, Options(CMAKE3))
    assert (result.outcome, texts(result), result.configurations) == ("identical", [], ("default",))
    assert note in " ".join(result.notes)


@needs_posix("symbolic links")
@pytest.mark.parametrize(("other", "outcome"), [("python3", "identical"), ("python2", "different")])
def test_the_same_python_by_another_name_is_no_difference(other, outcome):
    folder = lay("bin", {"python2": ""}).resolve()
    for name in ("python", "python3"):
        (folder / name).symlink_to(sys.executable)
    before = (
        f"set(PYTHON_EXECUTABLE {folder}/python CACHE FILEPATH x)\nfind_package(PythonInterp)\n"
    )
    after = f"set(PYTHON_EXECUTABLE {folder}/{other})\n"
    use = "add_custom_target(t COMMAND ${PYTHON_EXECUTABLE} a.py)\n"
    result = verify(*trees("3.16", "3.16", before + use, after + use), cmake=CMAKE3)
    assert result.outcome == outcome


def test_a_cmake_that_is_older_than_the_target_cannot_tell():
    trees("3.10", "3.10", "")
    result = verify_plan(run("before", Settings(target_version="4.0")), Options(CMAKE3))
    assert result.outcome is Outcome.UNKNOWN and "needs CMake 4.0" in result.cause


def test_a_copied_readme_that_follows_the_minimum_is_no_difference():
    trees("3.10", "3.10", "configure_file(README.md README.md COPYONLY)\n")
    Path("before/README.md").write_text("It needs CMake 3.10 or later.\n")
    plan = run("before", Settings(target_version="3.12"))
    assert len(plan.changes) == 2 and verify_plan(plan, Options(CMAKE3)).passed


def test_the_cache_entries_that_come_with_a_minimum_of_2_4_are_no_difference():
    result = verify(*trees("2.4", "3.10", "add_custom_target(t)\n"), cmake=CMAKE3)
    assert result.outcome == "identical" and "CMP0001" in " ".join(result.notes)


def test_a_policy_is_found_for_one_line_of_a_file_in_which_another_quotes_the_minimum():
    code = (
        'set(CPACK_NEEDS "cmake ${CMAKE_MINIMUM_REQUIRED_VERSION}")\n'
        "set(CPACK_RESOURCE_FILE_LICENSE ${CMAKE_CURRENT_LIST_FILE})\ninclude(CPack)\n"
    )
    result = verify(*trees("3.23", "3.24", code), cmake=CMAKE3)
    assert result.outcome == "identical" and "CMP0133" in " ".join(result.notes)


@pytest.mark.parametrize(("more", "outcome"), [("", "identical"), ("!", "different")])
def test_a_generated_file_may_follow_the_minimum_that_it_quotes(more, outcome):
    code = 'file(WRITE ${{CMAKE_BINARY_DIR}}/needs "cmake ${{CMAKE_MINIMUM_REQUIRED_VERSION}}{}")\n'
    result = verify(*trees("3.10", "3.12", code.format(""), code.format(more)), cmake=CMAKE3)
    assert result.outcome == outcome
