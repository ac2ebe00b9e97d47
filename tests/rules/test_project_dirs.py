from pathlib import Path

import pytest

from tests.real_cmake import configure
from tests.rules.support import NO_COMPILER, left, project, rewrite, text_of
from tests.support import lay

MINIMUM = "cmake_minimum_required(VERSION 3.16)\n"
SHOW = 'message(STATUS "seen ${CMAKE_SOURCE_DIR} ${CMAKE_BINARY_DIR} ${CMAKE_PROJECT_NAME}")\n'
SHOW_SOURCE = 'message(STATUS "seen ${CMAKE_SOURCE_DIR}")\n'
PARENT = MINIMUM + "project(app NONE)\nadd_subdirectory(../p inner)\n"
TOP_TEST = "CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR"


def embeddable(body, files=None, head=NO_COMPILER):
    root = project("p", body, files, head)
    return root, rewrite(root, rule=("project-dirs",))


def seen(source, own_folder=""):
    build = configure(source)
    return build.seen.replace((build.folder / own_folder).as_posix(), "BUILD")


@pytest.mark.parametrize(
    ("listfile", "files", "written"),
    [
        (NO_COMPILER + SHOW, {}, "${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR} ${PROJECT_NAME}"),
        (
            NO_COMPILER + "add_subdirectory(sub)\n",
            {"sub/CMakeLists.txt": "project(sub NONE)\n" + SHOW},
            "${demo_SOURCE_DIR} ${demo_BINARY_DIR} demo",
        ),
        (
            MINIMUM + "include(early.cmake)\nproject(demo NONE)\n",
            {"early.cmake": SHOW_SOURCE},
            "${CMAKE_CURRENT_SOURCE_DIR}",
        ),
        (
            NO_COMPILER + "add_subdirectory(sub)\n",
            {"sub/CMakeLists.txt": "cmake_language(CALL project sub NONE)\n" + SHOW_SOURCE},
            "${demo_SOURCE_DIR}",
        ),
        (
            MINIMUM + "include(start.cmake)\nadd_subdirectory(sub)\n",
            {"start.cmake": "project(demo NONE)\n", "sub/CMakeLists.txt": SHOW},
            "${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR} ${PROJECT_NAME}",
        ),
        (NO_COMPILER + "set(PROJECT_NAME other)\n" + SHOW, {}, "${PROJECT_BINARY_DIR} demo"),
        (
            NO_COMPILER + 'cmake_parse_arguments(PROJECT "" NAME "" NAME other)\n' + SHOW,
            {},
            "${PROJECT_BINARY_DIR} demo",
        ),
        (
            NO_COMPILER + "foreach(PROJECT_NAME a)\n  include(m.cmake)\nendforeach()\n",
            {"m.cmake": SHOW},
            "${PROJECT_BINARY_DIR} demo",
        ),
        (
            NO_COMPILER + "macro(start)\n  project(other NONE)\nendmacro()\nadd_subdirectory(s)\n",
            {"s/CMakeLists.txt": "start()\n" + SHOW},
            "${demo_SOURCE_DIR}",
        ),
        (
            MINIMUM + "if(A)\n  project(demo C)\nelse()\n  project(demo NONE)\nendif()\n" + SHOW,
            {},
            "${PROJECT_SOURCE_DIR}",
        ),
        (
            NO_COMPILER + "add_subdirectory(sub)\n",
            {
                "sub/CMakeLists.txt": MINIMUM
                + "project(sub NONE)\ninclude(${CMAKE_SOURCE_DIR}/m.cmake)\n",
                "m.cmake": SHOW,
            },
            "include(${demo_SOURCE_DIR}/m.cmake)",
        ),
        (
            NO_COMPILER + "configure_file(a.in a.out)\nadd_subdirectory(sub)\n",
            {
                "sub/CMakeLists.txt": "project(sub NONE)\nconfigure_file(../a.in b.out)\n",
                "a.in": "@CMAKE_PROJECT_NAME@ ${CMAKE_SOURCE_DIR}\n",
            },
            "demo ${demo_SOURCE_DIR}\n",
        ),
        (
            NO_COMPILER + "if(NOT CMAKE_SOURCE_DIR STREQUAL CMAKE_BINARY_DIR)\n"
            "  set(data ${CMAKE_SOURCE_DIR}/data)\nendif()\nmessage(STATUS seen${data})\n",
            {},
            "set(data ${PROJECT_SOURCE_DIR}/data)",
        ),
        (
            NO_COMPILER + f"if(EXISTS ${{CMAKE_SOURCE_DIR}}/m.c)\n{SHOW}"
            "endif(EXISTS ${CMAKE_SOURCE_DIR}/m.c)\n",
            {},
            "endif(EXISTS ${PROJECT_SOURCE_DIR}/m.c)",
        ),
        (
            NO_COMPILER + "add_subdirectory(s)\n",
            {
                "s/CMakeLists.txt": "include(../t/CMakeLists.txt)\n" + SHOW,
                "t/CMakeLists.txt": "project(t NONE)\n",
            },
            "${demo_SOURCE_DIR}",
        ),
        (
            NO_COMPILER + 'option(${CMAKE_PROJECT_NAME}_TESTS "" ON)\n'
            f"if(${{CMAKE_PROJECT_NAME}}_TESTS STREQUAL ON)\n{SHOW}endif()\n",
            {},
            "if(${PROJECT_NAME}_TESTS",
        ),
        (
            NO_COMPILER + "add_custom_target(${CMAKE_PROJECT_NAME}_again cmake --build .)\n"
            f"if(NOT {TOP_TEST})\n  add_dependencies(${{CMAKE_PROJECT_NAME}}_again x)\nendif()\n"
            "add_custom_target(x)\n",
            {},
            "add_dependencies(${PROJECT_NAME}_again",
        ),
        (
            NO_COMPILER + f"function(show)\n{SHOW}endfunction()\nadd_subdirectory(sub)\n",
            {"sub/CMakeLists.txt": MINIMUM + "project(sub NONE)\nshow()\n"},
            "${demo_SOURCE_DIR}",
        ),
    ],
)
def test_under_a_parent_it_sees_what_it_saw_alone(listfile, files, written):
    root = project("p", listfile, files, head="")
    alone = seen(root)
    assert left(rewrite(root, rule=("project-dirs",))) == ""
    assert written in text_of(root)
    assert alone == seen(root) == seen(lay("parent", {"CMakeLists.txt": PARENT}), "inner")


def test_a_function_that_the_parent_calls_names_its_own_project():
    root, _ = embeddable(f"function(demo_show)\n  {SHOW_SOURCE}endfunction()\n")
    assert seen(lay("parent", {"CMakeLists.txt": PARENT + "demo_show()\n"})) == root.as_posix()


@pytest.mark.parametrize(
    "body",
    [
        f"if(NOT {TOP_TEST})\n  set(parent ${{CMAKE_PROJECT_NAME}})\nendif()\n",
        f"if({TOP_TEST})\nelse()\n  set(parent ${{CMAKE_SOURCE_DIR}}/x)\nendif()\n",
        f"set(top OFF)\nif({TOP_TEST})\n  set(top ON)\nendif()\n"
        "if(NOT top)\n  set(parent ${CMAKE_PROJECT_NAME})\nendif()\n",
        'get_filename_component(s "${CMAKE_SOURCE_DIR}" REALPATH)\n'
        'get_filename_component(b "${CMAKE_BINARY_DIR}" REALPATH)\n'
        'if(s STREQUAL b)\n  message(FATAL_ERROR "not in ${s}")\nendif()\n',
        'file(REAL_PATH ${CMAKE_SOURCE_DIR} s)\nif("${s}" STREQUAL "${b}")\nendif()\n',
        "add_compile_definitions($<$<STREQUAL:${CMAKE_PROJECT_NAME},demo>:TOP>)\n",
        f'cmake_dependent_option(TESTS "" ON "{TOP_TEST}" OFF)\n',
        "file(CREATE_LINK ${CMAKE_BINARY_DIR}/compile_commands.json ${CMAKE_SOURCE_DIR})\n",
        "set(top ${CMAKE_BINARY_DIR})\nfile(READ ${top}/CMakeCache.txt cache)\n",
        "add_custom_target(again ${CMAKE_COMMAND} --build ${CMAKE_BINARY_DIR})\n",
        'set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin CACHE PATH "")\n',
        'message(STATUS "CMAKE_BINARY_DIR is ${CMAKE_BINARY_DIR}")\n',
        "configure_file(uninstall.cmake.in uninstall.cmake @ONLY)\n",
        "add_custom_target(s ${CMAKE_COMMAND} -P ${PROJECT_SOURCE_DIR}/script.cmake)\n",
        "set(x ${CMAKE_SOURCE_DIR}/x) # cmake-codemod: ignore[project-dirs]\n",
    ],
)
def test_what_means_the_top_stays_without_a_finding(body):
    files = {
        "uninstall.cmake.in": 'file(READ "@CMAKE_BINARY_DIR@/install_manifest.txt" files)\n',
        "script.cmake": SHOW,
        "consumer/CMakeLists.txt": MINIMUM + "project(consumer)\n" + SHOW,
    }
    assert embeddable(body, files)[1].findings == ()


@pytest.mark.parametrize(
    ("body", "files", "reason"),
    [
        (
            "add_subdirectory(sub)\n",
            {"sub/CMakeLists.txt": MINIMUM + "project(sub NONE)\n" + SHOW},
            "sub/CMakeLists.txt may also be built by itself",
        ),
        (
            "add_subdirectory(sub)\n",
            {"sub/CMakeLists.txt": "project(demo NONE)\n" + SHOW_SOURCE},
            "no variable is sure to have its value",
        ),
        (
            "include(m.cmake)\ninstall(FILES m.cmake DESTINATION share)\n",
            {"m.cmake": SHOW},
            "m.cmake is installed",
        ),
        (
            "include(m.cmake)\nadd_test(t ${CMAKE_COMMAND} -P s.cmake)\n",
            {"m.cmake": SHOW, "s.cmake": "include(${CMAKE_CURRENT_LIST_DIR}/m.cmake)\n"},
            "a script runs this code too",
        ),
        ("include(${EXTRA})\n", {"for_ci.cmake": SHOW}, "for_ci.cmake may be run in ways"),
        ("set(CMAKE_SOURCE_DIR /x)\n" + SHOW_SOURCE, {}, "the project sets it itself"),
        ("message($CACHE{CMAKE_PROJECT_NAME})\n", {}, "reads its cache entry"),
        (
            f"FetchContent_Declare(Demo URL d.tgz)\nfunction(f)\n{SHOW_SOURCE}endfunction()\n",
            {},
            "no variable is sure to have its value",
        ),
        ("include(${CMAKE_SOURCE_DIR}/site.cmake OPTIONAL)\n", {}, "has no site.cmake"),
        (
            "set(top ${CMAKE_SOURCE_DIR})\ninclude_directories(${top}/include)\n"
            "if(top STREQUAL PROJECT_SOURCE_DIR)\nendif()\n",
            {},
            "CMakeLists.txt:5 may need the top's",
        ),
        (
            "add_subdirectory(third_party/z)\ninclude_directories(${CMAKE_BINARY_DIR})\n",
            {"third_party/z/CMakeLists.txt": 'file(WRITE ${CMAKE_BINARY_DIR}/z.h "")\n'},
            "must agree with p/third_party/z/CMakeLists.txt:1",
        ),
        (
            'set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin CACHE PATH "")\n'
            "add_test(t ${CMAKE_BINARY_DIR}/bin/t)\n",
            {},
            "must agree with p/CMakeLists.txt:3",
        ),
    ],
)
def test_what_could_change_a_build_is_left_with_a_reason(body, files, reason):
    _, plan = embeddable(body, files)
    assert plan.changes == ()
    assert reason in left(plan)


def test_a_callers_keyword_may_take_the_place_of_the_projects_name():
    body = 'function(f)\ncmake_parse_arguments(PROJECT "" NAME "" ${ARGN})\ninclude(m.cmake)\n'
    files = {"m.cmake": 'message(STATUS "seen ${CMAKE_PROJECT_NAME}")\n'}
    root, plan = embeddable(body + "endfunction()\nf(NAME other)\n", files)
    assert plan.changes and seen(root) == "demo"


def test_a_file_is_still_written_where_a_held_use_reads_it():
    body = """\
        file(WRITE ${CMAKE_BINARY_DIR}/a.txt seen)
        add_subdirectory(${CMAKE_SOURCE_DIR}/sub)
        """
    reader = MINIMUM + "project(sub NONE)\nfile(READ ${CMAKE_BINARY_DIR}/a.txt text)\n"
    root, _ = embeddable(body, {"sub/CMakeLists.txt": reader})
    assert "add_subdirectory(${PROJECT_SOURCE_DIR}/sub)" in text_of(root)
    assert configure(lay("parent", {"CMakeLists.txt": PARENT})).succeeded


def test_the_name_before_project_is_empty_and_stays():
    head = MINIMUM + "set(outer ${CMAKE_PROJECT_NAME})\nproject(demo NONE)\n"
    assert embeddable("", head=head)[1].changes == ()


def test_aligned_comments_stay_aligned():
    embeddable("set(a ${CMAKE_SOURCE_DIR}/a)    # one\nset(b b)                        # two\n")
    first, second = Path("p/CMakeLists.txt").read_text().splitlines()[2:]
    assert ("PROJECT_SOURCE_DIR" in first, first.index("#")) == (True, second.index("#"))


def test_below_a_top_without_a_project_nothing_is_the_top():
    files = {"lib/CMakeLists.txt": "project(lib NONE)\n" + SHOW}
    assert embeddable("add_subdirectory(lib)\n", files, head=MINIMUM)[1].changes == ()


def test_a_module_of_two_projects_is_left():
    listfile = NO_COMPILER + "include(../shared.cmake)\n"
    files = {"a/CMakeLists.txt": listfile, "b/CMakeLists.txt": listfile, "shared.cmake": SHOW}
    plan = rewrite(lay("p", files), rule=("project-dirs",))
    assert (plan.changes, "no variable is sure" in left(plan)) == ((), True)


def test_the_alias_function_of_a_rename_still_reads_the_cache_of_the_whole_build():
    root = project("p", 'option(A "" ON)\nmessage(STATUS "seen ${A}")\n', head=NO_COMPILER)
    rewrite(root, prefix="DEMO_")
    rewrite(root, rule=("project-dirs",))
    build = configure(lay("parent", {"CMakeLists.txt": PARENT}))
    assert build.configure("-DA=OFF").seen == "OFF"


@pytest.mark.parametrize(
    "test",
    [
        'if("x${CMAKE_SOURCE_DIR}" STREQUAL "x${PROJECT_SOURCE_DIR}")',
        'if("_${CMAKE_PROJECT_NAME}_" STREQUAL "_demo_")',
        'string(FIND "${PROJECT_SOURCE_DIR}" "${CMAKE_SOURCE_DIR}" at)\nif(at EQUAL 0)',
        'get_filename_component(CMAKE_SOURCE_DIR "${CMAKE_SOURCE_DIR}" ABSOLUTE)\n'
        f"if({TOP_TEST})",
    ],
)
def test_a_test_for_the_top_still_fails_under_a_parent(test):
    root, _ = embeddable(f'{test}\n  message(STATUS "seen top")\nendif()\n')
    assert (seen(root), seen(lay("parent", {"CMakeLists.txt": PARENT}))) == ("top", "")


@pytest.mark.parametrize(
    "condition",
    [
        f"if(NOT {TOP_TEST})",
        "get_directory_property(has_parent PARENT_DIRECTORY)\nif(has_parent)",
        f"if({TOP_TEST})\n  set(below OFF)\nelse()\n  set(below ON)\nendif()\nif(below)",
    ],
)
def test_a_module_that_only_runs_below_a_parent_means_the_parent(condition):
    _, plan = embeddable(f"{condition}\n  include(m.cmake)\nendif()\n", {"m.cmake": SHOW_SOURCE})
    assert plan.findings == ()


@pytest.mark.parametrize(
    "body",
    [
        "add_test(t ctest --build-and-test a b --build-options -DDEMO=${CMAKE_SOURCE_DIR})\n",
        "add_custom_target(t clang-tidy -p ${CMAKE_BINARY_DIR} -I${CMAKE_SOURCE_DIR})\n",
        "include(${CMAKE_SOURCE_DIR}/conan.cmake)\n",
        'set(CMAKE_MODULE_PATH ${CMAKE_SOURCE_DIR}/cmake CACHE PATH "")\n',
    ],
)
def test_the_projects_sources_are_its_own_also_beside_what_means_the_top(body):
    root, _ = embeddable(body, {"conan.cmake": "", "cmake/M.cmake": ""})
    assert body.replace("CMAKE_SOURCE_DIR", "PROJECT_SOURCE_DIR") in text_of(root)


@pytest.mark.parametrize(
    "body",
    [
        "add_custom_target(t ${CMAKE_COMMAND} -S ${CMAKE_SOURCE_DIR} -B ${CMAKE_BINARY_DIR})\n",
        "add_custom_target(t cpack WORKING_DIRECTORY ${CMAKE_BINARY_DIR})\n",
        'set(EXECUTABLE_OUTPUT_PATH ${CMAKE_BINARY_DIR}/bin CACHE PATH "")\n',
        "include(CMakePrintHelpers)\ncmake_print_variables(CMAKE_BINARY_DIR)\n",
    ],
)
def test_a_command_for_the_whole_build_keeps_the_top(body):
    assert embeddable(body)[1].findings == ()


def test_a_module_that_ci_also_runs_as_a_script_is_left():
    files = {"version.cmake": SHOW, "ci.sh": "cmake -P ./version.cmake\n"}
    _, plan = embeddable("include(version.cmake)\n", files)
    assert (plan.changes, "a script runs this code too" in left(plan)) == ((), True)


def test_a_name_that_a_function_also_uses_as_text_is_left():
    body = """\
        function(define name)
          add_compile_definitions(${name}="${${name}}")
        endfunction()
        define(CMAKE_SOURCE_DIR)
        """
    assert embeddable(body)[1].changes == ()


@pytest.mark.parametrize(
    "need",
    [
        "if(WIN32)\n  include_directories(${CMAKE_SOURCE_DIR}/include)\nendif()\n",
        "include_directories(${HEADERS}/more)\n",
        "add_library(t INTERFACE)\ntarget_link_libraries(t INTERFACE demo)\n",
    ],
)
def test_a_nested_project_that_needs_the_top_is_a_part_of_it(need):
    body = "set(HEADERS include)\nadd_library(demo INTERFACE)\nadd_subdirectory(sub)\n"
    sub = MINIMUM + "project(sub NONE)\n" + need + SHOW
    _, plan = embeddable(body, {"sub/CMakeLists.txt": sub, "include/a.h": ""})
    assert (len(plan.changes), left(plan)) == (1, "")


def test_an_example_that_can_find_the_package_is_changed_only_as_an_unsafe_fix():
    sub = MINIMUM + "project(sub NONE)\nif(NOT TARGET demo)\n  find_package(demo)\nendif()\n"
    sub += "add_library(t INTERFACE)\ntarget_link_libraries(t INTERFACE demo)\n" + SHOW_SOURCE
    body = "add_library(demo INTERFACE)\nadd_subdirectory(sub)\n"
    root, plan = embeddable(body, {"sub/CMakeLists.txt": sub})
    assert plan.changes == ()
    rewrite(root, rule=("project-dirs",), unsafe_fixes=True)
    assert "${demo_SOURCE_DIR}" in text_of(root)


@pytest.mark.parametrize(
    "other",
    [
        "include(installed.cmake)\ninstall(FILES installed.cmake DESTINATION share)\n",
        f"if({TOP_TEST})\n  set(out ${{CMAKE_BINARY_DIR}}/made.cmake)\nendif()\n",
        "if(EXTRA)\n  add_subdirectory(${EXTRA} extra)\nendif()\n",
    ],
)
def test_a_use_that_cannot_meet_a_file_does_not_hold_it_back(other):
    body = 'file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/made.cmake "")\n'
    body += "include(${CMAKE_BINARY_DIR}/made.cmake)\n"
    files = {
        "installed.cmake": "set(log ${CMAKE_BINARY_DIR}/log.txt)\n",
        "consumer/CMakeLists.txt": MINIMUM + "project(consumer NONE)\n" + SHOW,
    }
    embeddable(body + other, files)
    assert configure(lay("parent", {"CMakeLists.txt": PARENT})).succeeded


def test_a_use_of_the_whole_folder_ties_a_held_file_to_the_others():
    body = """\
        include(installed.cmake)
        install(FILES installed.cmake DESTINATION share)
        file(WRITE ${CMAKE_BINARY_DIR}/own.h "")
        include_directories(${CMAKE_BINARY_DIR})
        """
    files = {"installed.cmake": 'file(WRITE ${CMAKE_BINARY_DIR}/held.h "")\n'}
    assert embeddable(body, files)[1].changes == ()


def test_a_part_that_the_project_beside_it_adds_may_mean_that_one():
    part = MINIMUM + f"if({TOP_TEST})\n  project(part NONE)\nendif()\n" + SHOW_SOURCE
    whole = NO_COMPILER + "add_subdirectory(../part part)\n"
    root = lay("p", {"whole/CMakeLists.txt": whole, "part/CMakeLists.txt": part})
    plan = rewrite(root, rule=("project-dirs",))
    assert (plan.changes, "the project beside this one" in left(plan)) == ((), True)


def test_a_build_folder_that_the_project_moves_may_hold_any_file():
    mover = "set(CMAKE_BINARY_DIR ${CMAKE_BINARY_DIR}/out)\nfile(WRITE ${CMAKE_BINARY_DIR}/a x)\n"
    body = "add_subdirectory(sub)\nfile(READ ${CMAKE_BINARY_DIR}/out/a text)\n"
    embeddable(body, {"sub/CMakeLists.txt": mover})
    assert configure(lay("parent", {"CMakeLists.txt": PARENT})).succeeded


def test_a_name_that_is_defined_before_project_is_the_sign_of_a_parent():
    head = MINIMUM + "if(NOT DEFINED PROJECT_NAME)\n  set(alone ON)\nendif()\nproject(demo NONE)\n"
    assert embeddable(f"if(NOT alone)\n{SHOW}endif()\n", head=head)[1].findings == ()


def test_a_test_for_spaces_in_the_path_is_no_test_for_the_top():
    body = 'if(NOT CMAKE_SOURCE_DIR MATCHES " ")\n  set(a ${CMAKE_SOURCE_DIR}/a)\nendif()\n'
    root, _ = embeddable(body)
    assert "set(a ${PROJECT_SOURCE_DIR}/a)" in text_of(root)
