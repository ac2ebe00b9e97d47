"""Which tests of CMake's age are decided, by itself and in an upgrade."""

import pytest

from codemods import Settings, run
from codemods.rules.dead_version_check import DeadVersionCheck
from codemods.testing import assert_rewrites
from tests.rules.support import rewrite
from tests.support import lay

OLD_ONLY = "if(CMAKE_VERSION VERSION_LESS 3.8)\n  old()\nendif()\n"


def head(version="3.10"):
    return f"cmake_minimum_required(VERSION {version})\nproject(demo NONE)\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (OLD_ONLY, ""),
        ('if(${CMAKE_VERSION} VERSION_GREATER "3.9.6")\n  a()\nelse()\n  b()\nendif()\n', "a()\n"),
        ("if(CMAKE_MAJOR_VERSION GREATER 2)\n  a()\nendif()\n", "a()\n"),
        ("if(WIN32 AND POLICY CMP0054)\n  a()\nendif()\n", "if(WIN32)\n  a()\nendif()\n"),
        (f"if(DEFINED CMAKE_VERSION AND COMMAND cmake_policy)\n{OLD_ONLY}endif()\n", ""),
        ("if(POLICY CMP0063)\n  cmake_policy(SET CMP0063 NEW)\n  a()\nendif()\n", "a()\n"),
        (
            "if(POLICY CMP0071)\n  cmake_policy(SET CMP0071 OLD)\nendif()\n",
            "cmake_policy(SET CMP0071 OLD)\n",
        ),
        (f"a()\n\n# A workaround.\n{OLD_ONLY}\nb()\n", "a()\n\nb()\n"),
        ("# Only CMake 3.1 has it.\nif(POLICY CMP0054)\n  a()\nendif()\n", "a()\n"),
        ("# Warnings.\nif(POLICY CMP0054)\n  a()\nendif()\n", "# Warnings.\na()\n"),
        (
            "if(CMAKE_VERSION VERSION_LESS 3.1)\n  # For CMake before 3.1.\n  a()\nelse()\n"
            "  # This is better,\n  # but needs CMake 3.1.\n  b()\nendif()\n",
            "b()\n",
        ),
    ],
    ids="dead sure major part nested new old comment about-the-test about-the-code stale".split(),
)
def test_what_the_minimum_decides_is_folded(before, after):
    assert_rewrites(DeadVersionCheck, head() + before, head() + after)


def test_a_new_that_undoes_an_old_stays():
    old, new = (f"cmake_policy(SET CMP0071 {state})\n" for state in ("OLD", "NEW"))
    before = f"{old}a()\nif(POLICY CMP0071)\n  {new}endif()\n"
    assert_rewrites(DeadVersionCheck, head() + before, f"{head()}{old}a()\n{new}")


@pytest.mark.parametrize(
    "text",
    [
        head() + "if(CMAKE_VERSION VERSION_GREATER 3.10)\n  a()\nendif()\n",
        head("3.5...3.22") + OLD_ONLY,
        head() + "if(CMAKE_MINOR_VERSION GREATER 8)\n  a()\nendif()\n",
        head() + "if(0 AND CMAKE_VERSION VERSION_LESS 4.0)\n  a()\nendif()\n",
        head() + "# cmake-codemod: ignore\n" + OLD_ONLY,
        head() + "set(CMAKE_VERSION 2.8)\n" + OLD_ONLY,
        OLD_ONLY + head(),
        "if(WIN32)\n  cmake_minimum_required(VERSION 3.16)\nelse()\n"
        "  cmake_minimum_required(VERSION 3.5)\nendif()\n" + OLD_ONLY,
    ],
    ids="at-the-minimum range minor other-constant suppressed faked above either".split(),
)
def test_what_an_allowed_cmake_can_still_decide_either_way_stays(text):
    assert not assert_rewrites(DeadVersionCheck, text)


def test_a_version_that_another_file_fakes_decides_nothing():
    files = {
        "CMakeLists.txt": head() + "include(fake.cmake)\n" + OLD_ONLY,
        "fake.cmake": "set(CMAKE_VERSION 2.8)\n",
    }
    assert not assert_rewrites(DeadVersionCheck, files)


@pytest.mark.parametrize(
    "code",
    [
        "function(f CMAKE_VERSION)\n%endfunction()\nf(2.8)\n",
        "macro(f CMAKE_VERSION)\n%endmacro()\nf(2.8)\n",
        "foreach(CMAKE_VERSION 2.8)\n%endforeach()\n",
    ],
)
def test_a_parameter_or_a_loop_variable_that_hides_the_version_decides_nothing(code):
    test = "if(${CMAKE_VERSION} VERSION_LESS 3.0)\n  message(old)\nendif()\n"
    assert not assert_rewrites(DeadVersionCheck, head() + code.replace("%", test))


def test_only_code_that_the_projects_own_cmake_runs_is_folded():
    top = head() + (
        "include(own.cmake)\ninclude(installed.cmake)\nadd_subdirectory(part)\n"
        "add_subdirectory(older)\nadd_subdirectory(later)\ninclude(shared.cmake)\n"
        "install(FILES installed.cmake DESTINATION x)\n"
    )
    kept = {
        "CMakeLists.txt": top,
        "installed.cmake": OLD_ONLY,
        "script.cmake": "include(${CMAKE_CURRENT_LIST_DIR}/shared.cmake)\n" + OLD_ONLY,
        "shared.cmake": OLD_ONLY,
        "DemoConfig.cmake.in": OLD_ONLY,
        "older/CMakeLists.txt": head("3.5") + OLD_ONLY,
        "later/CMakeLists.txt": OLD_ONLY + head(),
    }
    folded = ["own.cmake", "part/CMakeLists.txt"]
    before, after = (kept | dict.fromkeys(folded, "a()\n" + text) for text in (OLD_ONLY, ""))
    assert_rewrites(DeadVersionCheck, before, after)


def upgraded(before, target, **settings):
    root = lay("p", {"CMakeLists.txt": before})
    plan = rewrite(root, target_version=target, **settings)
    return plan, (root / "CMakeLists.txt").read_text()


def test_an_upgrade_folds_by_the_version_that_it_reaches():
    later = OLD_ONLY.replace("3.8", "3.14")
    doubt = 'set(X OFF)\noption(X "" ON)\n'
    _, text = upgraded(head("3.5") + OLD_ONLY + later + doubt, "3.16")
    assert text == head("3.12") + later + doubt


def test_a_guard_that_the_raise_removes_is_reported_once():
    guarded = "if(POLICY CMP0054)\n  cmake_policy(SET CMP0054 NEW)\nendif()\n"
    plan, text = upgraded(head("3.0") + guarded, "3.10")
    assert (text, len(plan.findings)) == (head(), 1)


def test_other_rewrites_inside_a_folded_block_are_made_in_the_same_run():
    body = (
        "set(V 1)\nif(POLICY CMP0054)\n  cmake_policy(SET CMP0054 NEW)\n"
        "  exec_program(uname\n    ARGS -s)\nendif()\n"
    )
    plan, text = upgraded(head("3.0") + body, "3.10")
    assert text.startswith(head() + "set(V 1)\nexecute_process(") and "POLICY" not in text
    assert plan.findings == tuple(plan.fixes)


def test_a_fold_goes_with_the_raise_that_it_needs():
    root = lay("p", {"CMakeLists.txt": head("3.5") + OLD_ONLY})
    plan = run(root, Settings(target_version="3.10"))
    assert not plan.select(fix for fix in plan.fixes if fix.rule == DeadVersionCheck.name).changes


def test_an_upgrade_can_skip_it():
    before = head("3.5") + OLD_ONLY
    assert upgraded(before, "3.10", skip=(DeadVersionCheck.name,))[1] == head() + OLD_ONLY


def test_lines_that_the_upgrade_adds_move_out_with_their_branch():
    body = "if(CMAKE_VERSION VERSION_GREATER 3.0)\n  find_package(OpenGL)\nendif()\n"
    assert upgraded(head("3.5") + body, "3.11")[1] == head("3.11") + (
        "if(NOT DEFINED OpenGL_GL_PREFERENCE)\n  set(OpenGL_GL_PREFERENCE LEGACY)\nendif()\n"
        "find_package(OpenGL)\n"
    )


def test_a_choice_between_minimums_goes_once_they_are_raised():
    before = (
        "if(CMAKE_VERSION VERSION_LESS 3.5)\n  cmake_minimum_required(VERSION 2.8.12)\n"
        "else()\n  cmake_minimum_required(VERSION 3.5)\nendif()\nproject(demo NONE)\n"
    )
    assert not assert_rewrites(DeadVersionCheck, before)
    assert upgraded(before, "3.10")[1] == head("3.10")


@pytest.mark.parametrize(("target", "stays"), [("3.16...4.4", True), ("3.17", False)])
def test_an_upgrade_leaves_no_empty_branch_above_an_elseif(target, stays):
    body = "if(POLICY CMP0099)\n  cmake_policy(SET CMP0099 NEW)\nelseif(WIN32)\n  a()\nendif()\n"
    assert upgraded(head("3.13") + body, target)[1] == head(target) + (body if stays else "")
