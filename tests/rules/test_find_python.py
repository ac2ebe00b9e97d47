import sys
from pathlib import Path

import pytest

from tests.real_cmake import configure
from tests.rules.support import body_of, left, text_of, upgraded
from tests.support import CMAKE, CMAKE3

SEARCH = "find_package(PythonInterp 3)\n"
USE = "add_test(a ${PYTHON_EXECUTABLE})\n"


def test_a_search_for_python_2_that_only_follows_a_failed_one_for_3_is_converted():
    body = SEARCH + "if(NOT PYTHONINTERP_FOUND)\n  find_package(PythonInterp 2)\nendif()\n" + USE
    root, plan = upgraded("find-python", body)
    assert body_of(root).endswith(
        "find_package(Python 3 COMPONENTS Interpreter)\nif(NOT Python_Interpreter_FOUND)\n"
        "  find_package(Python 2 COMPONENTS Interpreter)\nendif()\n"
        "add_test(a ${Python_EXECUTABLE})\n"
    )
    assert not left(plan)


def test_searches_that_one_thing_holds_are_one_finding():
    _, plan = upgraded("find-python", SEARCH + "find_package(PythonInterp 2.7)\n")
    assert len(plan.findings) == 1 and "The same goes for" in left(plan)


def searches_in(root):
    return [line.strip() for line in body_of(root).splitlines() if "find_" in line.lower()]


@pytest.mark.parametrize("cmake", [CMAKE3, CMAKE], ids=["3", "4"])
def test_the_users_interpreter_is_still_taken(cmake):
    body = SEARCH + 'message(STATUS "seen ${PYTHON_EXECUTABLE} ${PYTHON_VERSION_MINOR}")\n'
    root, _ = upgraded("find-python", body)
    mine = Path(sys.executable).as_posix()
    build = configure(
        root, f"-DPYTHON_EXECUTABLE={mine}", "-DCMAKE_IGNORE_PATH=" + mine, cmake=cmake
    )
    assert (build.seen, build.warnings) == (f"{mine} {sys.version_info.minor}", "")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("find_package(PythonInterp 3.6 QUIET)", ["3.6 QUIET COMPONENTS Interpreter"]),
        ("find_package(PythonLibs 3 REQUIRED)", ["REQUIRED COMPONENTS Development"]),
        (SEARCH + "find_package(PythonLibs)", ["COMPONENTS Interpreter Development"]),
        ("find_package(PythonInterp 3 EXACT)", ["COMPONENTS Interpreter"]),
        (SEARCH + "include(FindPythonLibs)", ["COMPONENTS Interpreter Development"]),
        (
            SEARCH + "find_package(PythonLibs ${PYTHON_VERSION_STRING} EXACT)",
            [
                "COMPONENTS Interpreter",
                "${Python3_VERSION} EXACT COMPONENTS Interpreter Development",
            ],
        ),
        (
            "find_package(PythonLibs 3)\nset(a 1)\n" + SEARCH,
            [
                "COMPONENTS Interpreter Development",
                "COMPONENTS Interpreter OPTIONAL_COMPONENTS Development",
            ],
        ),
    ],
)
def test_the_new_searches(before, after):
    root, _ = upgraded("find-python", before + "\n")
    assert searches_in(root) == [f"find_package(Python3 {each})" for each in after]
    assert body_of(root).count("# Keep -D") == 1


def test_case_comments_and_line_ends_stay():
    head = "CMAKE_MINIMUM_REQUIRED(VERSION 3.16)\r\nPROJECT(p NONE)\r\n"
    body = "FIND_PACKAGE(PythonInterp 3.6 # f-strings\r\n)\r\n"
    after = body_of(upgraded("find-python", body, head=head)[0])
    assert "ENDIF()\r\nFIND_PACKAGE(Python3 3.6 COMPONENTS Interpreter # f-strings\r\n)" in after
    assert "\n" not in after.replace("\r\n", "")


def test_results_are_renamed_in_functions_modules_and_templates():
    files = {
        "Tests.cmake": f"function(add)\n{USE}endfunction()\n",
        "both.in": "@PYTHON_EXECUTABLE@ ${PYTHON_EXECUTABLE} PYTHON_EXECUTABLE\n",
        "only.in": "@PYTHON_EXECUTABLE@ ${PYTHON_EXECUTABLE}\n",
    }
    body = f"include(Tests.cmake)\n{SEARCH}add()\n"
    body += "configure_file(both.in both)\nconfigure_file(only.in only @ONLY)\n"
    root, _ = upgraded("find-python", body, files)
    assert [(root / name).read_text() for name in files] == [
        "function(add)\nadd_test(a ${Python3_EXECUTABLE})\nendfunction()\n",
        "@Python3_EXECUTABLE@ ${Python3_EXECUTABLE} PYTHON_EXECUTABLE\n",
        "@Python3_EXECUTABLE@ ${PYTHON_EXECUTABLE}\n",
    ]


@pytest.mark.parametrize(
    ("body", "files"),
    [
        (f"if(NOT PYTHONINTERP_FOUND)\n{SEARCH}endif()\n", {}),
        (f"function(look)\n{SEARCH}endfunction()\nlook()\n", {}),
        (f"set(PYTHON_EXECUTABLE /opt/python)\n{SEARCH}", {}),
        (SEARCH + "find_package(pybind11)\n", {}),
        (SEARCH + "add_subdirectory(extern)\n", {"extern/CMakeLists.txt": USE}),
        (SEARCH + "configure_file(a.in a)\n", {"a.in": "#cmakedefine PYTHONINTERP_FOUND\n"}),
        (SEARCH + "foreach(v MAJOR MINOR)\nmessage(${PYTHON_VERSION_${v}})\nendforeach()\n", {}),
    ],
    ids=["guard", "function", "written", "package", "vendored", "cmakedefine", "computed"],
)
def test_the_old_names_are_set_where_renaming_would_be_wrong(body, files):
    root, plan = upgraded("find-python", body + USE, files)
    assert "The old names stay in use" in plan.fixes[0].message
    assert 'set(PYTHON_EXECUTABLE "${Python3_EXECUTABLE}" CACHE' in body_of(root)
    assert body_of(root).endswith(USE)


@pytest.mark.parametrize(
    ("body", "target", "reason"),
    [
        (SEARCH, "3.10...4.4", "needs CMake 3.12"),
        (SEARCH + "find_package(PythonInterp 2.7)\n", "3.16", "asks for Python 2"),
        ("find_package(PythonLibs 3)\npython_add_module(a a.c)\n", "3.16", "python_add_module"),
        ("find_package(PythonLibs 3)\nlink(${PYTHON_DEBUG_LIBRARY})\n", "3.16", "DEBUG_LIBRARY"),
        ("optional_find_package(PythonInterp 3)\n", "3.16", "optional_find_package()"),
        (
            SEARCH + "if(A STREQUAL PYTHON_EXECUTABLE-NOTFOUND OR PYTHON_EXECUTABLE)\nendif()\n",
            "3.16",
            "-NOTFOUND",
        ),
        (SEARCH + SEARCH[:-1] + " # cmake-codemod: ignore\n", "3.16", "is suppressed"),
    ],
)
def test_a_search_that_is_left_says_why(body, target, reason):
    _, plan = upgraded("find-python", body, target=target, unsafe_fixes=True)
    assert (plan.changes, reason in left(plan), "CMP0148" in left(plan)) == ((), True, True)


def test_a_search_whose_version_may_be_2_is_an_unsafe_fix():
    (finding,) = upgraded("find-python", "find_package(PythonInterp ${GIVEN})\n")[1].findings
    assert (finding.fixed, bool(finding.withheld)) == (False, True)


@pytest.mark.parametrize("search", ["find_package(PythonInterp)\n", "include(FindPythonInterp)\n"])
def test_a_search_without_a_version_takes_the_module_for_either(search):
    root, _ = upgraded("find-python", search + USE)
    assert searches_in(root) == ["find_package(Python COMPONENTS Interpreter)"]
    assert body_of(root).endswith("add_test(a ${Python_EXECUTABLE})\n")


def test_the_switches_of_the_old_module_follow():
    body = "set(CMAKE_DISABLE_FIND_PACKAGE_PythonInterp ON)\nset(Python_ADDITIONAL_VERSIONS 3.8)\n"
    root, _ = upgraded("find-python", body + SEARCH)
    assert body_of(root).startswith("set(CMAKE_DISABLE_FIND_PACKAGE_Python3 ON)\n# Keep")


def test_versions_that_choose_among_libraries_are_reported():
    body = "set(Python_ADDITIONAL_VERSIONS 3.8)\nfind_package(PythonLibs 3)\n"
    assert "ignores Python_ADDITIONAL_VERSIONS" in left(upgraded("find-python", body)[1])


def test_a_switch_that_would_act_on_both_searches_holds_them():
    body = "set(CMAKE_DISABLE_FIND_PACKAGE_PythonLibs ON)\nfind_package(PythonLibs 3)\n" + SEARCH
    _, plan = upgraded("find-python", body)
    assert not plan.changes and "both searches" in left(plan)


def test_a_macro_that_only_hands_its_arguments_on_counts_as_the_search():
    macro = "macro(find_host_package)\n  find_package(${ARGN})\nendmacro()\n"
    root, _ = upgraded("find-python", macro + "find_host_package(PythonInterp 3)\n")
    assert "find_host_package(Python3 COMPONENTS Interpreter)" in text_of(root)


def test_a_projects_own_module_is_no_trigger():
    assert upgraded("find-python", SEARCH, {"FindPythonInterp.cmake": ""})[1].findings == ()


MAYBE = f"if(WITH_TESTS)\n{SEARCH}endif()\n"


def test_a_read_after_a_search_that_may_not_run_still_gets_the_users_interpreter():
    root, _ = upgraded("find-python", MAYBE + 'message(STATUS "seen ${PYTHON_EXECUTABLE}")\n')
    assert configure(root, "-DPYTHON_EXECUTABLE=/opt/python").seen == "/opt/python"


def test_a_read_after_a_search_that_may_not_run_still_gets_another_directorys_result():
    use = 'if(PYTHON_EXECUTABLE)\nmessage(STATUS "seen it")\nendif()\n'
    files = {"a/CMakeLists.txt": SEARCH, "b/CMakeLists.txt": MAYBE + use}
    root, _ = upgraded("find-python", "add_subdirectory(a)\nadd_subdirectory(b)\n", files)
    assert configure(root, f"-DPython3_EXECUTABLE={sys.executable}").seen == "it"
    assert (root / "b/CMakeLists.txt").read_text().endswith(use)


def test_a_library_that_may_come_from_another_directorys_search_holds_the_searches():
    search = "find_package(PythonLibs 3)\n"
    files = {"a/CMakeLists.txt": search}
    body = f"add_subdirectory(a)\nif(A)\n{search}endif()\nlink_libraries(${{PYTHON_LIBRARY}})\n"
    _, plan = upgraded("find-python", body, files)
    assert (plan.changes, "needs the cache entry" in left(plan)) == ((), True)


@pytest.mark.parametrize(
    "body",
    [
        f"{MAYBE}if(WITH_TESTS)\n{USE}endif()\n",
        f"{MAYBE}if(PYTHONINTERP_FOUND)\n{USE}endif()\n",
        f"if(A)\n{SEARCH}else()\n{SEARCH}endif()\n{USE}",
    ],
    ids=["same condition", "found", "each branch"],
)
def test_a_read_that_runs_only_after_a_search_is_renamed(body):
    assert "add_test(a ${Python3_EXECUTABLE})" in body_of(upgraded("find-python", body)[0])


def test_a_script_keeps_the_name_by_which_it_is_given_a_result():
    body = SEARCH + 'install(CODE "set(PYTHON_VERSION_MAJOR ${PYTHON_VERSION_MAJOR})")\n'
    script = "message(${PYTHON_VERSION_MAJOR})\n"
    root, plan = upgraded("find-python", body + "install(SCRIPT i.cmake)\n", {"i.cmake": script})
    assert plan.fixes and (root / "i.cmake").read_text() == script


@pytest.mark.parametrize(
    ("body", "is_safe"),
    [
        ("find_package(PythonInterp 3.6)\n" + USE, False),
        ("find_package(PythonInterp 3.6 REQUIRED)\n" + USE, True),
        (f"find_package(PythonInterp 3.6)\nif(PYTHONINTERP_FOUND)\n{USE}endif()\n", True),
    ],
    ids=["untested", "required", "tested"],
)
def test_a_project_that_would_use_too_old_a_python_gets_an_unsafe_fix(body, is_safe):
    (finding,) = upgraded("find-python", body)[1].findings
    assert (finding.fixed, bool(finding.withheld)) == (is_safe, not is_safe)
