"""What each policy's check keeps, holds or lets pass. Real CMake judges what is kept."""

import os
import re
import subprocess

import pytest

from codemods import Settings, run, write
from codemods.rules.minimum_version import loaders
from tests.real_cmake import configure
from tests.support import CMAKE, CMAKE3, SOURCES, lay, read_tree, require_compiler

HEAD = "cmake_minimum_required(VERSION {})\n"
NONE, C = "project(demo NONE)\n", "project(demo C)\n"
LIBRARY, PROGRAM = "add_library(a STATIC a.c)\n", "add_executable(m m.c)\n"
LOADS = {"load.c": '#include <dlfcn.h>\nvoid *load(void) { return dlopen("p", 1); }\n'}
EXPORTS = "set_property(TARGET m PROPERTY ENABLE_EXPORTS ON)\n"
OLD = "cmake_policy(SET {} OLD)\n"
DOCS, NEEDING_DOCS = "add_custom_target(docs)\n", "add_custom_target(t)\nadd_dependencies(t docs)\n"
UNLESS_FOUND = "find_program(TOOL absent)\nif(NOT TOOL)\n{}()\nendif()\n"
REPLACING_MD = """\
foreach(flags CMAKE_C_FLAGS_DEBUG CMAKE_C_FLAGS_RELEASE CMAKE_C_FLAGS_MINSIZEREL
  CMAKE_C_FLAGS_RELWITHDEBINFO)
  string(REPLACE "/MD" "/MT" ${flags} "${${flags}}")
endforeach()
"""
STATIC_RUNTIME = 'set(CMAKE_MSVC_RUNTIME_LIBRARY "MultiThreaded$<$<CONFIG:Debug>:Debug>'


def seen(text):
    return f'message(STATUS "seen [{text}]")\n'


def upgraded(minimum, target, body, files=None, **settings):
    root = lay("p", {**SOURCES, "CMakeLists.txt": HEAD.format(minimum) + body, **(files or {})})
    settings = Settings(target_version=target, rule=("minimum-version",), **settings)
    plan = write(run(root, settings))
    assert not plan.errors
    assert not run(root, settings).changes
    return plan, (root / "CMakeLists.txt").read_text()


def outcome(root, cmake):
    """What is seen, compiled and linked; None if CMake stops."""
    build = configure(root, "-DCMAKE_BUILD_TYPE=Debug", cmake=cmake, succeeds=None)
    if not build.succeeded:
        return None
    text = "\n".join(build.generated).replace(f"/{root.name}/", "/")
    lines = re.findall(r"(?m)^ *(?:FLAGS|DEFINES|LINK_FLAGS|POST_BUILD|.*RPATH|add_test).*", text)
    return build.seen, sorted(" ".join(line.split()) for line in lines)


KEPT = {
    "CMP0046 for a file": (
        "2.8",
        "3.10",
        C + PROGRAM + "add_dependencies(m ${CMAKE_SOURCE_DIR}/a.c)\n" + EXPORTS,
    ),
    "CMP0046 for a target in an optional subdirectory": (
        "2.8",
        "3.10",
        NONE + 'option(DOCS "" OFF)\n' + "if(DOCS)\nadd_subdirectory(d)\nendif()\n"
        "add_custom_target(t)\nadd_dependencies(t docs)\n",
        {"d/CMakeLists.txt": "add_custom_target(docs)\n"},
    ),
    "CMP0046 for a target below a return()": (
        "2.8",
        "3.10",
        NONE + "add_subdirectory(d)\n" + NEEDING_DOCS,
        {"d/CMakeLists.txt": UNLESS_FOUND.format("return") + DOCS},
    ),
    "CMP0046 for a target of a subdirectory that needs a program": (
        "2.8",
        "3.10",
        NONE + "add_subdirectory(d)\n" + NEEDING_DOCS,
        {"d/CMakeLists.txt": "find_program(TOOL absent)\nif(TOOL)\n" + DOCS + "endif()\n"},
    ),
    "CMP0046 for a target below a break()": (
        "2.8",
        "3.10",
        f"{NONE}foreach(x 1)\n{UNLESS_FOUND.format('break')}{DOCS}endforeach()\n{NEEDING_DOCS}",
    ),
    "CMP0045 for a target of a function that returns early": (
        "2.8",
        "3.10",
        f"{NONE}function(f)\n{UNLESS_FOUND.format('return')}{DOCS}endfunction()\nf()\n"
        "get_target_property(t docs TYPE)\n",
    ),
    "CMP0040 for a target of a loop over no files": (
        "2.8",
        "3.10",
        f"{NONE}file(GLOB all *.dox)\nforeach(x ${{all}})\n{DOCS}endforeach()\n"
        "add_custom_command(TARGET docs POST_BUILD COMMAND false)\n",
    ),
    "CMP0048 for a project() in a macro": (
        "2.8",
        "3.10",
        NONE + "set(PROJECT_VERSION 1.2)\nmacro(part n)\nproject(${n} NONE)\nendmacro()\n"
        "add_subdirectory(s)\n",
        {"s/CMakeLists.txt": "part(s)\n" + seen("${PROJECT_VERSION}")},
    ),
    "CMP0048 for the result of a command, under a name that is put together": (
        "2.8",
        "3.10",
        'foreach(c MAJOR MINOR)\nstring(REGEX MATCH "[0-9]" demo_VERSION_${c} v3)\nendforeach()\n'
        + NONE
        + seen("${demo_VERSION_MAJOR}"),
    ),
    "CMP0026 for a step that waits for the target already": (
        "3.5",
        "3.10",
        OLD.format("CMP0026") + C + PROGRAM + "get_target_property(p m LOCATION)\n"
        "add_custom_target(size COMMAND size ${p} DEPENDS m)\n",
    ),
    "CMP0045 in a loop over what a target links": (
        "2.8",
        "3.10",
        C + LIBRARY + "target_link_libraries(a m)\nget_target_property(all a LINK_LIBRARIES)\n"
        "foreach(l ${all})\nget_target_property(t ${l} TYPE)\n" + seen("${t}") + "endforeach()\n",
    ),
    "CMP0048 for a package's version file": (
        "2.8",
        "3.10",
        NONE + "set(PROJECT_VERSION 1.2)\nadd_subdirectory(s)\n",
        {
            "s/CMakeLists.txt": "project(s NONE)\ninclude(CMakePackageConfigHelpers)\n"
            "write_basic_package_version_file(v.cmake COMPATIBILITY AnyNewerVersion)\n"
        },
    ),
    "CMP0053 for parentheses in a name": ("3.0", "3.10", NONE + seen("$ENV{Absent(x86)}")),
    "CMP0054 for a computed name": (
        "3.0",
        "3.10",
        NONE + "foreach(h a b)\nstring(TOUPPER ${h} H)\nset(HAVE_${H} 1)\n"
        'if("HAVE_${H}")\n' + seen("${h}") + "endif()\nendforeach()\n",
    ),
    "CMP0026 through a variable, in upper case": (
        "3.5",
        "3.10",
        OLD.format("CMP0026")
        + C
        + PROGRAM
        + "GET_TARGET_PROPERTY(path m LOCATION)\nSET(line ${path} --go)\n"
        "ADD_CUSTOM_COMMAND(TARGET m POST_BUILD COMMAND ${line})\n",
    ),
    "CMP0026 in a function": (
        "3.5",
        "3.10",
        OLD.format("CMP0026")
        + C
        + PROGRAM
        + "function(run name)\n  get_property(path TARGET ${name} PROPERTY LOCATION)\n"
        "  add_custom_command(TARGET ${name} POST_BUILD COMMAND ${path})\nendfunction()\nrun(m)\n",
    ),
    "CMP0040 for a target that is made later": (
        "2.8.12",
        "3.10",
        C + "add_custom_command(TARGET a POST_BUILD COMMAND false)\n" + LIBRARY,
    ),
    "CMP0065 for a program of either branch, whose flags are set below": (
        "3.0",
        "3.10",
        C + "if(A)\nadd_executable(m load.c a.c)\nelse()\nadd_executable(m load.c)\nendif()\n"
        'if(UNIX)\nset_target_properties(m PROPERTIES LINK_FLAGS "-s")\nendif()\n',
        LOADS,
    ),
    "CMP0128": ("3.10", "3.10...4.4", C + "set(CMAKE_C_EXTENSIONS OFF)\n" + LIBRARY),
    "CMP0063 for a preset whose name is put together": (
        "3.0",
        "3.10",
        C + "foreach(l C CXX)\nset(CMAKE_${l}_VISIBILITY_PRESET hidden)\nendforeach()\n" + LIBRARY,
    ),
    "CMP0065 for a program that exports its symbols only on Windows": (
        "3.0",
        "3.10",
        C + "add_executable(m load.c)\nif(WIN32)\n" + EXPORTS + "endif()\n",
        LOADS,
    ),
    "CMP0065 for a program that links the loader through a wrapper": (
        "3.0",
        "3.10",
        C + PROGRAM + "add_library(plugin MODULE a.c)\n"
        "macro(link)\ntarget_link_libraries(m ${ARGN})\nendmacro()\nlink(${CMAKE_DL_LIBS})\n",
    ),
    "CMP0048 for a name that is put together": (
        "2.8.12",
        "3.10",
        "set(N demo)\nset(${N}_VERSION 3)\nproject(${N} NONE)\n" + seen("${${N}_VERSION}"),
    ),
    "CMP0126 for a name that is put together": (
        "3.10",
        "3.22",
        NONE
        + 'list(APPEND ${PROJECT_NAME}_A 1)\nset(${PROJECT_NAME}_A 2 CACHE INTERNAL "")\n'
        + seen("${demo_A}"),
    ),
    "CMP0126 for a tool that project() has found": (
        "3.10",
        "3.22",
        C + 'set(CMAKE_AR gcc-ar CACHE FILEPATH "" FORCE)\n' + seen("${CMAKE_AR}"),
    ),
    "CMP0126 for the result of a package": (
        "3.10",
        "3.22",
        NONE
        + 'find_package(Absent QUIET)\nset(Absent_FOUND 1 CACHE INTERNAL "")\n'
        + seen("${Absent_FOUND}"),
    ),
    "CMP0126 for a macro that adds to an entry from two folders": (
        "3.10",
        "3.22",
        NONE
        + 'macro(add x)\nlist(APPEND ALL ${x})\nset(ALL ${ALL} CACHE INTERNAL "")\nendmacro()\n'
        + "add(a)\nadd_subdirectory(s)\n"
        + seen("${ALL}"),
        {"s/CMakeLists.txt": "add(b)\n"},
    ),
    "CMP0126 for a dependent option whose condition fails": (
        "3.10",
        "3.22",
        NONE
        + 'include(CMakeDependentOption)\ncmake_dependent_option(X "" ON NEVER OFF)\n'
        + 'set(X ON CACHE BOOL "" FORCE)\n'
        + seen("${X}"),
    ),
    "CMP0126 for the value of a keyword": (
        "3.10",
        "3.22",
        NONE
        + 'function(f)\ncmake_parse_arguments(A "" DIR "" ${ARGN})\n'
        + 'set(A_DIR ${A_DIR}/x CACHE INTERNAL "")\n'
        + seen("${A_DIR}")
        + "endfunction()\nf(DIR a)\n",
    ),
    "CMP0126 for a parameter": (
        "3.10",
        "3.22",
        NONE
        + 'function(f V)\nset(V ${V}x CACHE INTERNAL "")\n'
        + seen("${V}")
        + "endfunction()\nf(1)\n",
    ),
    "CMP0126 for the result of try_compile()": (
        "3.10",
        "3.22",
        C + "set(H 0)\ntry_compile(H ${CMAKE_BINARY_DIR}/t ${CMAKE_SOURCE_DIR}/a.c\n"
        "  COMPILE_DEFINITIONS --no-such-flag)\n" + seen("${H}"),
    ),
    "CMP0186 for an expression in brackets": (
        "3.10",
        "3.10...4.4",
        NONE + 'string(REGEX REPLACE [[^0]] "" v 007)\n' + seen("${v}"),
    ),
    "CMP0045 under a test for another target": (
        "2.8.12",
        "3.10",
        NONE + "add_custom_target(t)\nif(TARGET t)\nget_target_property(v docs TYPE)\nendif()\n",
    ),
    "CMP0038": ("2.8.12", "3.10", C + LIBRARY + "target_link_libraries(a m a)\n"),
    "CMP0043 among other properties": (
        "2.8.12",
        "3.10",
        C + LIBRARY + 'set_target_properties(a PROPERTIES COMPILE_DEFINITIONS_DEBUG "X;Y=\\"y\\"" '
        "COMPILE_FLAGS -O1)\n",
    ),
    "CMP0043 of two configurations in one command": (
        "2.8.12",
        "3.10",
        C + LIBRARY + "set_target_properties(a PROPERTIES COMPILE_DEFINITIONS_DEBUG X\n"
        "  COMPILE_DEFINITIONS_RELEASE Y)\n",
    ),
    "CMP0043 of a directory": (
        "2.8.12",
        "3.10",
        C
        + "add_definitions(-DA)\nset_property(DIRECTORY PROPERTY COMPILE_DEFINITIONS_DEBUG X)\n"
        + LIBRARY,
    ),
    "CMP0045": ("2.8.12", "3.10", NONE + "get_target_property(t docs TYPE)\n" + seen("${t}")),
    "CMP0046 of an optional target": (
        "2.8.12",
        "3.10",
        NONE + "add_custom_target(one)\nadd_custom_target(two)\n"
        "if(DOCS)\n  add_custom_target(docs)\nendif()\nadd_dependencies(one docs two)\n",
    ),
    "CMP0046 under two conditions that share only a NOT": (
        "2.8.12",
        "3.10",
        NONE + "add_custom_target(one)\nset(NO_DOCS 1)\n"
        "if(NOT NO_DOCS)\n  add_custom_target(docs)\nendif()\n"
        "if(NOT QUICK)\n  add_dependencies(one docs)\nendif()\n",
    ),
    "CMP0048 in the cache": (
        "2.8.12",
        "3.10",
        'set(demo_VERSION 1.2 CACHE STRING "")\n' + NONE + seen("${demo_VERSION}"),
    ),
    "CMP0048 read before project()": (
        "2.8.12",
        "3.10",
        "set(PROJECT_VERSION 1.2)\nset(tag v${PROJECT_VERSION})\n"
        + NONE
        + seen("${tag} ${PROJECT_VERSION}"),
    ),
    "CMP0048 with a computed name": (
        "2.8.12",
        "3.10",
        "set(name demo)\nset(demo_VERSION_MAJOR 4)\nproject(${name} NONE)\n"
        + seen("${demo_VERSION_MAJOR}"),
    ),
    "CMP0048 inherited": (
        "2.8.12",
        "3.10",
        NONE + "set(PROJECT_VERSION 1.2)\nadd_subdirectory(s)\n",
        {"s/CMakeLists.txt": "project(part NONE)\n" + seen("${PROJECT_VERSION}")},
    ),
    "CMP0048 inherited from project(VERSION), into a template": (
        "3.10",
        "3.10",
        "project(demo VERSION 1.2 LANGUAGES NONE)\nadd_subdirectory(s)\n",
        {
            "s/CMakeLists.txt": HEAD.format("2.8")
            + "project(part NONE)\nconfigure_file(v.in v.out)\n",
            "s/v.in": "v@PROJECT_VERSION@\n",
        },
    ),
    "CMP0048 from a module": (
        "2.8.12",
        "3.10",
        "include(version.cmake)\n" + NONE + seen("${demo_VERSION}"),
        {"version.cmake": "set(demo_VERSION 3)\n"},
    ),
    "CMP0053": ("3.0", "3.10", NONE + "set(V x)\n" + seen("@V@ @UNSET@")),
    "CMP0054 with the condition repeated": (
        "3.0",
        "3.10",
        NONE + 'set(ON_TOP 1)\nIF("ON_TOP")\n' + seen("yes") + 'ELSE("ON_TOP")\nENDIF("ON_TOP")\n',
    ),
    "CMP0054 of a variable that only CMake sets": (
        "3.0",
        "3.10",
        NONE + 'if("CMAKE_MAJOR_VERSION" STREQUAL "3")\n' + seen("yes") + "endif()\n",
    ),
    "CMP0054 with names on both sides": (
        "3.0",
        "3.10",
        NONE
        + 'set(a 1)\nset(b 2)\nset(c 1)\nforeach(n a b c)\nif("${n}" STREQUAL "a")\n'
        + seen("${n}")
        + "endif()\nendforeach()\n",
    ),
    "CMP0054 of a package's result": (
        "3.0",
        "3.10",
        NONE
        + 'find_package(P CONFIG PATHS .)\nforeach(p P)\nif("${p}_FOUND")\n'
        + seen("yes")
        + "endif()\nendforeach()\n",
        {"PConfig.cmake": ""},
    ),
    "CMP0054 of a platform's variable": (
        "3.0",
        "3.10",
        NONE + 'foreach(p UNIX WIN32)\nif("${p}")\n' + seen("${p}") + "endif()\nendforeach()\n",
    ),
    "CMP0054 of the project's folder": (
        "3.0",
        "3.10",
        NONE
        + 'if("${PROJECT_NAME}_SOURCE_DIR" STREQUAL "${CMAKE_SOURCE_DIR}")\n'
        + seen("top")
        + "endif()\n",
    ),
    "CMP0054 with a name in a variable": (
        "3.0",
        "3.10",
        NONE
        + 'set(MODE lean)\nfunction(f name)\n  if("${name}" STREQUAL "lean")\n'
        + seen("yes")
        + "  endif()\nendfunction()\nf(MODE)\n",
    ),
    "CMP0054 asked for as OLD, in a module": (
        "3.5",
        "3.10",
        OLD.format("CMP0054") + NONE + "set(MODE lean)\ninclude(m.cmake)\n",
        {"m.cmake": 'if(0)\nelseif("MODE" MATCHES lean)\n' + seen("yes") + "endif()\n"},
    ),
    "CMP0063 from the variable": (
        "3.0",
        "3.10",
        C + "set(CMAKE_C_VISIBILITY_PRESET hidden)\nset(type STATIC)\nif(X)\nset(type SHARED)\n"
        "endif()\nadd_library(b b.c)\nadd_library(c ${type} b.c)\nadd_library(s SHARED a.c)\n"
        + LIBRARY,
    ),
    "CMP0063 from the property": (
        "3.0",
        "3.10",
        C + LIBRARY + "add_library(s SHARED a.c)\nadd_library(o OBJECT b.c)\n"
        "set_target_properties(a s PROPERTIES C_VISIBILITY_PRESET hidden)\n"
        "set_property(TARGET o PROPERTY C_VISIBILITY_PRESET hidden)\n",
    ),
    "CMP0065 through a library's source": (
        "3.0",
        "3.10",
        C + "add_library(a STATIC load.c)\n" + PROGRAM + "target_link_libraries(m a)\n"
        "if(UNIX)\n  set_target_properties(m PROPERTIES LINK_FLAGS -s)\nendif()\n",
        LOADS,
    ),
    "CMP0065 in a function, through a variable": (
        "3.0",
        "3.10",
        C + "list(APPEND libs ${CMAKE_DL_LIBS})\nfunction(host name)\n"
        "  add_executable(${name} m.c)\n  target_link_libraries(${name} ${libs})\nendfunction()\n"
        "host(m)\n",
    ),
    "CMP0056": (
        "3.0",
        "3.10",
        C + 'set(CMAKE_EXE_LINKER_FLAGS "-Wl,--no-as-needed -lm")\n'
        "include(CheckFunctionExists)\n"
        "check_function_exists(cbrt HAVE)\n" + seen("${HAVE}") + PROGRAM + EXPORTS,
    ),
    "CMP0067 between two libraries, in a macro": (
        "3.5",
        "3.10",
        C + "set(CMAKE_C_STANDARD 99)\nset(CMAKE_C_EXTENSIONS OFF)\ninclude(CheckSymbolExists)\n"
        "macro(probe name)\n  check_symbol_exists(${name} string.h HAVE)\nendmacro()\n"
        + LIBRARY
        + "probe(strdup)\n"
        + seen("${HAVE}")
        + "add_library(b STATIC b.c)\n",
    ),
    "CMP0067 where a variable brings all the arguments": (
        "3.5",
        "3.10",
        C + "set(CMAKE_C_STANDARD 99)\nset(CMAKE_C_EXTENSIONS OFF)\ninclude(CheckSymbolExists)\n"
        "set(arguments strdup string.h HAVE)\ncheck_symbol_exists(${arguments})\n"
        + seen("${HAVE}"),
    ),
    "CMP0115": ("3.10", "3.20", C + "add_executable(m m)\n"),
    "CMP0126 of an internal entry, in a function": (
        "3.10",
        "3.21",
        NONE
        + 'function(f)\n  set(V 1)\n  set(V 2 CACHE INTERNAL "")\n'
        + seen("${V}")
        + "endfunction()\nf()\n",
    ),
    "CMP0186 of one character": (
        "3.10",
        "3.10...4.4",
        NONE + 'string(REGEX REPLACE "^/" "" v "//a")\n' + seen("${v}"),
    ),
    "CMP0186 of a longer text": (
        "3.10",
        "3.10...4.4",
        NONE + 'set(v ../../a)\nstring(REGEX REPLACE "^[.][.]/" "" v ${v})\n' + seen("${v}"),
    ),
    "CMP0219 under a subdirectory's own version": (
        "3.10",
        "3.10...4.4",
        NONE + "macro(show v)\n" + seen("${v}") + "endmacro()\nadd_subdirectory(s)\n",
        {"s/CMakeLists.txt": HEAD.format("3.5") + 'set(text "a\\\\\\\\b")\nshow("${text}")\n'},
    ),
}


@pytest.mark.parametrize("name", KEPT)
def test_the_build_is_kept_where_the_number_alone_changes_it(name):
    if name.startswith(("CMP0056", "CMP0065", "CMP0067")) and os.name != "posix":
        pytest.skip("needs POSIX: its linker flags and its headers")
    minimum, target, body, files = (*KEPT[name], {})[:4]
    cmake = CMAKE if "4.4" in target else CMAKE3
    before = {**SOURCES, "CMakeLists.txt": HEAD.format(minimum) + body, **files}
    bumped = {
        path: re.sub(r"cmake_policy.*", "", re.sub(r"\(VERSION [\d.]+", f"(VERSION {target}", text))
        for path, text in before.items()
    }
    plan, text = upgraded(minimum, target, body, files)
    assert plan.findings == (*plan.fixes,) or f"set {name[:7]} to OLD" in plan.fixes[0].message
    assert name[:7] in plan.fixes[0].message and not plan.held
    assert text.startswith(HEAD.format(target))
    wanted = outcome(lay("before", before), cmake)
    assert wanted and outcome(lay("p", {}), cmake) == wanted != outcome(
        lay("bumped", bumped), cmake
    )
    assert configure("p").warnings == ""


@pytest.mark.parametrize(
    ("target", "body", "wanted"),
    [
        (
            "3.10",
            C + 'if("Clang" STREQUAL CMAKE_C_COMPILER_ID)\nendif()\n',
            'if(CMAKE_C_COMPILER_ID MATCHES "^(Apple)?Clang$")',
        ),
        (
            "3.10",
            OLD.format("CMP0042") + C + "add_library(s SHARED a.c)\n",
            "3.10)\nset(CMAKE_MACOSX_RPATH OFF)\nproject",
        ),
        (
            "3.10",
            C + PROGRAM + "get_target_property(p m LOCATION)\nadd_test(t sh ${p})\n",
            "add_test(NAME t COMMAND sh ${p})",
        ),
        (
            "3.10",
            "project(demo CXX)\nadd_executable(m m.cc)\ntarget_link_libraries(m dl)\n",
            "${CMAKE_SHARED_LIBRARY_LINK_CXX_FLAGS}",
        ),
        (
            "3.10",
            C + 'if(CMAKE_C_COMPILER_ID MATCHES "^(GNU|Clang)$")\nendif()\n',
            '"^(GNU|Clang|AppleClang)$"',
        ),
        (
            "3.10",
            C + "add_compile_options($<$<C_COMPILER_ID:Clang>:-Wall>)\n",
            "$<$<OR:$<C_COMPILER_ID:Clang>,$<C_COMPILER_ID:AppleClang>>:-Wall>",
        ),
        (
            "3.10",
            C + 'if(QNX OR CMAKE_C_COMPILER_ID STREQUAL "GNU")\nendif()\n',
            'MATCHES "^(GNU|QCC)$"',
        ),
        (
            "3.10",
            C + "set(CMAKE_INSTALL_NAME_DIR /l)\nset(CMAKE_BUILD_WITH_INSTALL_RPATH ON)\n",
            "RPATH ON)\nset(CMAKE_BUILD_WITH_INSTALL_NAME_DIR ON)\n",
        ),
        (
            "3.10",
            C + "list(APPEND CMAKE_PREFIX_PATH /sdk)\npkg_check_modules(G gadget)\n",
            "set(PKG_CONFIG_USE_CMAKE_PREFIX_PATH OFF)\nlist(",
        ),
        (
            "3.10",
            C + "set(CMAKE_TRY_COMPILE_CONFIGURATION Release)\n"
            "set(CMAKE_C_FLAGS_RELEASE -D_GNU_SOURCE)\ncheck_symbol_exists(a b.h C)\n",
            "unset(CMAKE_C_FLAGS_RELEASE)\ncheck_symbol_exists",
        ),
        ("3.13", C + "include(BundleUtilities)\n" + LIBRARY, C + LIBRARY),
        (
            "3.15",
            C + "if(STATIC_CRT)\n" + REPLACING_MD + "endif()\n" + LIBRARY,
            f'if(STATIC_CRT)\n{STATIC_RUNTIME}")\nendif()',
        ),
        ("3.10...3.15", C + REPLACING_MD, f'{STATIC_RUNTIME}")\n{REPLACING_MD}'),
        (
            "3.15",
            C + 'string(APPEND CMAKE_C_FLAGS_RELEASE " /MT")\n'
            'string(APPEND CMAKE_C_FLAGS_DEBUG " /MTd")\n',
            STATIC_RUNTIME + "$<$<CONFIG:MinSizeRel>:DLL>$<$<CONFIG:RelWithDebInfo>:DLL>",
        ),
        (
            "3.15",
            C + 'string(REPLACE /W3 /W4 CMAKE_C_FLAGS "${CMAKE_C_FLAGS}")\n',
            '  set(CMAKE_C_FLAGS "/W3 ${CMAKE_C_FLAGS}")\nendif()\nstring(',
        ),
        (
            "3.20",
            'project(demo CXX)\nif(" ${CMAKE_CXX_FLAGS} " MATCHES " /GR ")\nendif()\n',
            'set(CMAKE_CXX_FLAGS "/GR ${CMAKE_CXX_FLAGS}")',
        ),
        ("3.18", C + "enable_language(CUDA)\n", "ARCHITECTURES OFF)\nendif()\nenable_language"),
        (
            "3.19",
            C + PROGRAM + "add_custom_target(t COMMAND $<TARGET_FILE_DIR:m>/m)\n",
            "add_dependencies(t m)",
        ),
        ("3.11", C + "find_package(OpenGL)\n", "set(OpenGL_GL_PREFERENCE LEGACY)"),
        ("3.16", C + r'set(CMAKE_INSTALL_RPATH "\\\${ORIGIN}/l")' + "\n", r'"\${ORIGIN}/l"'),
        (
            "3.10...3.16",
            C + r'set(p "\\\${ORIGIN}/l")' + "\nset(CMAKE_INSTALL_RPATH ${p})\n",
            '"$ORIGIN/l"',
        ),
        (
            "3.24",
            C + "ExternalProject_Add(z\n  URL z.tgz # pinned\n)\n",
            "z.tgz # pinned\n  DOWNLOAD_EXTRACT_TIMESTAMP TRUE\n)",
        ),
        (
            "3.24",
            C + "FetchContent_Declare(z URL z.tgz FIND_PACKAGE_ARGS 1.2)\n",
            "z.tgz DOWNLOAD_EXTRACT_TIMESTAMP TRUE FIND_PACKAGE_ARGS",
        ),
        (
            "3.28",
            "project(demo CXX)\nset(CMAKE_CXX_STANDARD 20)\n"
            "add_library(a a.cc)\ntarget_compile_features(a PUBLIC cxx_std_20)\n",
            "project(demo CXX)\nset(CMAKE_CXX_SCAN_FOR_MODULES OFF)\nset(CMAKE_CXX_STANDARD 20)",
        ),
    ],
    ids=lambda value: value[-24:],
)
def test_what_only_another_platform_or_a_later_step_would_show_is_kept(target, body, wanted):
    plan, text = upgraded("2.8.12", target, body)
    assert wanted in text and plan.findings == (*plan.fixes,)


def test_only_the_program_that_loads_code_keeps_rdynamic():
    plan, text = upgraded("3.0", "3.10", C + PROGRAM + "add_executable(host load.c)\n", LOADS)
    assert re.findall(r"TARGET (\w+) APPEND_STRING", text) == ["host"]
    assert "-rdynamic (CMP0065)" in plan.notes[0]


STRICT = C + "set(CMAKE_C_STANDARD 99)\nset(CMAKE_C_EXTENSIONS OFF)\n"
HELD = [
    ("CMP0005", "2.4", C + 'add_definitions(-DNAME=\\\\"x\\\\")\n'),
    ("CMP0007", "2.4", NONE + 'set(l "a;;b")\nlist(LENGTH l n)\n'),
    ("CMP0004", "2.4", C + PROGRAM + 'target_link_libraries(m "-lz ")\n'),
    ("CMP0012", "2.6", NONE + 'option(FAST "" OFF)\nif(NOT ${FAST})\nendif()\n'),
    ("CMP0015", "2.6", C + "link_directories(lib)\n"),
    ("CMP0018", "2.6", C + 'set(CMAKE_SHARED_LIBRARY_C_FLAGS "")\n'),
    ("CMP0021", "2.6", C + LIBRARY + "set_property(TARGET a PROPERTY INCLUDE_DIRECTORIES i)\n"),
    (
        "CMP0022",
        "2.6",
        C + LIBRARY + 'set_property(TARGET a PROPERTY LINK_INTERFACE_LIBRARIES "")\n',
    ),
    (
        "CMP0023",
        "2.6",
        C + LIBRARY + "target_link_libraries(a z)\ntarget_link_libraries(a PRIVATE y)\n",
    ),
    (
        "CMP0046",
        "2.8",
        C + LIBRARY + "function(after)\nadd_dependencies(${ARGV})\nendfunction()\nafter(a docs)\n",
    ),
    ("CMP0024", "2.6", C + LIBRARY + "export(TARGETS a FILE e.cmake)\ninclude(e.cmake)\n"),
    ("CMP0026", "2.6", C + PROGRAM + "get_target_property(p m LOCATION)\n" + seen("${p}")),
    ("CMP0026", "2.6", C + PROGRAM + "get_target_property(p m LOCATION)\nconfigure_file(t.in t)\n"),
    ("CMP0026", "2.6", C + PROGRAM + "get_target_property(p m LOCATION_DEBUG)\n"),
    (
        "CMP0023",
        "2.6",
        C + LIBRARY + "target_link_libraries(a PRIVATE y)\n"
        "function(link t)\ntarget_link_libraries(${t} z)\nendfunction()\nlink(a)\n",
    ),
    (
        "CMP0025",
        "2.6",
        C
        + 'string(REGEX MATCH "(.)" v 1)\nif(CMAKE_C_COMPILER_ID STREQUAL "Clang")\nendif()\n'
        + seen("${CMAKE_MATCH_1}"),
    ),
    (
        "CMP0026",
        "2.6",
        C + "add_library(s SHARED a.c)\nset_target_properties(s PROPERTIES VERSION 1.2)\n"
        "get_target_property(p s LOCATION)\ninstall(FILES ${p} DESTINATION lib)\n",
    ),
    (
        "CMP0026",
        "2.6",
        C + LIBRARY + PROGRAM + "target_link_libraries(m a)\nget_target_property(p m LOCATION)\n"
        "add_custom_command(TARGET a POST_BUILD COMMAND rm -f ${p})\n",
    ),
    ("CMP0036", "2.6", NONE + "build_name(n)\n"),
    ("CMP0037", "2.6", NONE + "enable_testing()\nadd_custom_target(test)\n"),
    ("CMP0039", "2.6", NONE + "add_custom_target(t)\ntarget_link_libraries(t z)\n"),
    ("CMP0040", "2.6", NONE + "add_custom_command(TARGET t POST_BUILD COMMAND x)\n"),
    (
        "CMP0043",
        "2.6",
        C + LIBRARY + "set_property(TARGET a PROPERTY COMPILE_DEFINITIONS_DEBUG X)\n"
        "set_property(TARGET a PROPERTY COMPILE_DEFINITIONS Y)\n",
    ),
    (
        "CMP0046",
        "2.6",
        C + LIBRARY + "add_dependencies(a t)\nif(X)\nadd_custom_target(t)\nendif()\n",
    ),
    (
        "CMP0043",
        "2.6",
        C + "set_property(DIRECTORY PROPERTY COMPILE_DEFINITIONS_DEBUG X)\n"
        "get_directory_property(all COMPILE_DEFINITIONS)\n",
    ),
    (
        "CMP0046",
        "2.6",
        C + LIBRARY + "find_library(Z z)\nset(L ${Z} b)\nadd_dependencies(a ${L})\n",
    ),
    (
        "CMP0046",
        "2.6",
        C + LIBRARY + "macro(use)\ntarget_link_libraries(a ${ARGN})\n"
        "add_dependencies(a ${ARGN})\nendmacro()\nuse(m z)\n",
    ),
    ("CMP0053", "3.0", NONE + "if(X)\nset(V 1)\nendif()\n" + seen("@V@")),
    ("CMP0054", "3.0", NONE + 'set(A 1)\nif(X)\nset(n A)\nendif()\nif("${n}" EQUAL 1)\nendif()\n'),
    ("CMP0053", "3.0", NONE + "find_package(Git)\nmessage(@GIT_EXECUTABLE@)\n"),
    ("CMP0053", "3.0", NONE + "macro(m a)\nmessage(@a@)\nendmacro()\nm(1)\n"),
    ("CMP0059", "3.0", NONE + "get_directory_property(d DEFINITIONS)\n"),
    ("CMP0069", "3.8", C + "set(CMAKE_INTERPROCEDURAL_OPTIMIZATION ON)\n" + LIBRARY),
    ("CMP0070", "3.9", NONE + "file(GENERATE OUTPUT x CONTENT y)\n"),
    ("CMP0076", "3.10...3.12", C + LIBRARY + "target_sources(a PUBLIC b.c)\n"),
    ("CMP0077", "3.10...3.12", NONE + 'set(X OFF)\noption(X "" ON)\n'),
    ("CMP0077", "3.10...3.12", NONE + 'set(X OFF)\ncmake_dependent_option(X "" ON UNIX OFF)\n'),
    ("CMP0077", "3.10...3.12", NONE + 'option(LINUX "" OFF)\n'),
    (
        "CMP0077",
        "3.10...3.12",
        NONE + "set(CPACK_GENERATOR TGZ)\nset(CPACK_SOURCE_ZIP ON)\ninclude(CPack)\n",
    ),
    ("CMP0088", "3.10...3.13", C + "bison_target(p parser.y parser.c)\n"),
    ("CMP0091", "3.10...3.14", C + "set(CMAKE_MSVC_RUNTIME_LIBRARY MultiThreaded)\n"),
    ("CMP0096", "3.10...3.15", "project(demo VERSION 1.07)\n"),
    ("CMP0098", "3.10...3.16", C + "flex_target(s scanner.l scanner.c)\n"),
    ("CMP0110", "3.10...3.18", NONE + 'add_test(NAME "\\"a b\\"" COMMAND x)\n'),
    ("CMP0124", "3.10...3.20", NONE + "foreach(SH a)\nendforeach()\nfind_program(SH sh)\n"),
    (
        "CMP0124",
        "3.10...3.20",
        NONE + 'foreach(t a)\nendforeach()\nset(d t)\nif(${d} STREQUAL "t")\nendif()\n',
    ),
    ("CMP0126", "3.10...3.20", "set(CMAKE_INSTALL_PREFIX /opt/demo)\n" + NONE),
    ("CMP0126", "3.10...3.20", "set(CMAKE_VERBOSE_MAKEFILE ON)\n" + NONE),
    ("CMP0126", "3.10...3.20", NONE + "set(DART_TESTING_TIMEOUT 5)\ninclude(CTest)\n"),
    ("CMP0126", "3.10...3.20", NONE + 'set(X 1)\nset(X 2 CACHE STRING "")\n'),
    (
        "CMP0128",
        "3.10...3.21",
        C
        + "set(CMAKE_C_EXTENSIONS OFF)\n"
        + LIBRARY
        + "target_compile_features(a PUBLIC c_std_99)\n",
    ),
    ("CMP0135", "3.10...3.23", NONE + "FetchContent_Declare(z URL z.tgz)\n"),
    ("CMP0140", "3.10...3.24", NONE + "return(0)\n"),
    ("CMP0146", "3.10...3.26", C + "find_package(CUDA)\n"),
    ("CMP0146", "3.10...3.26", C + "include(${CMAKE_ROOT}/Modules/FindCUDA.cmake)\n"),
]


@pytest.mark.parametrize(("policy", "version", "body"), HELD, ids=[case[0] for case in HELD])
def test_the_version_stops_short_of_a_change_that_cannot_be_prevented(policy, version, body):
    minimum = min(version, "3.5") if version[0] == "2" or version == "3.0" else "3.5"
    plan, text = upgraded(minimum, "3.10...4.4", body, {"t.in": "@p@\n"})
    assert text == HEAD.format(version) + body
    (left,) = [finding for finding in plan.findings if not finding.fixed]
    assert left.message.startswith(policy) and "until then" in left.message


@pytest.mark.parametrize(
    "body",
    [
        C + LIBRARY + PROGRAM + "target_link_libraries(m a)\nadd_dependencies(m a)\n",
        C + PROGRAM + "add_library(python_module MODULE a.c)\n",
        C + "add_executable(m load.c)\nset_target_properties(m PROPERTIES ENABLE_EXPORTS ON)\n",
        C + "add_executable(m talk.c)\n",
        C + 'if("${CMAKE_C_COMPILER_ID}" STREQUAL "MSVC")\nendif()\n',
        C + "find_package(Boost CONFIG)\nget_target_property(p Boost::boost LOCATION)\n",
        C + "set(CMAKE_C_STANDARD 99)\ncheck_symbol_exists(strdup string.h HAVE)\n",
        C + "check_symbol_exists(strdup string.h HAVE)\n" + STRICT.removeprefix(C),
        C + "set(CMAKE_C_VISIBILITY_PRESET hidden)\nadd_library(s SHARED a.c)\n",
        C + "if(CMAKE_VERSION VERSION_LESS 3.0)\nbuild_name(n)\nendif()\n",
        NONE + 'option(X "" ON)\nset(X OFF)\nset(demo_VERSION 1)\n',
        NONE + 'set(X 1)\nset(X ${X} CACHE STRING "" FORCE)\n',
        NONE + 'string(REGEX REPLACE "^v" "" v "v1")\nstring(REGEX REPLACE "^ +" "" v "${V}")\n',
        NONE + 'set(mail "someone@example@org")\nmessage("cmake_minimum_required(VERSION 2.8)")\n',
        C + "bison_target(p parser.y ${CMAKE_CURRENT_BINARY_DIR}/parser.c)\n",
        C + "set(CMAKE_CUDA_ARCHITECTURES OFF)\nenable_language(CUDA)\nreturn()\n",
        C + "set(CMAKE_CXX_STANDARD 20)\nset(CMAKE_CXX_SCAN_FOR_MODULES ON)\n",
    ],
    ids=range(17),
)
def test_a_project_that_needs_only_the_number_gets_one_line_and_no_finding(body):
    plan, text = upgraded("2.6", "3.10...4.4", body, {**LOADS, "talk.c": "// not dlopen()\n"})
    assert text == HEAD.format("3.10...4.4") + body
    assert len(plan.findings) == 1


@pytest.mark.parametrize(
    ("body", "files"),
    [
        (
            "set(CMAKE_C_STANDARD 99)\n"
            'check_c_source_runs("#include <math.h>\nint main(void) { return 0; }" RUNS)\n',
            {},
        ),
        (
            'set(f -fsanitize=address -g)\nstring(REPLACE ";" " " f "${f}")\n'
            'string(APPEND CMAKE_EXE_LINKER_FLAGS " ${f}")\ncheck_include_file(a.h HAVE)\n',
            {},
        ),
        (
            "if(A)\n" + LIBRARY + "else()\nadd_library(a SHARED a.c)\n"
            "set_property(TARGET a PROPERTY C_VISIBILITY_PRESET hidden)\nendif()\n",
            {},
        ),
        (
            'include(${HOOK})\noption(X "" ON)\ninclude(later.cmake)\n',
            {"later.cmake": "set(X OFF)\n"},
        ),
        (
            "include(search.cmake)\n",
            {"search.cmake": "if(A)\nset(D /opt)\nelse()\nfind_path(D a.h)\nendif()\n"},
        ),
        (
            "set(CMAKE_MODULE_PATH ${CMAKE_SOURCE_DIR})\nfind_package(Z)\nfind_package(Z)\n",
            {"FindZ.cmake": "get_filename_component(Z_ROOT ${header} DIRECTORY)\n"},
        ),
    ],
    ids="C99 sanitizer visibility hook branches root".split(),
)
def test_code_that_cannot_feel_its_policy_is_left_as_it_is(body, files):
    plan, text = upgraded("3.0", "3.10...4.4", C + body, files)
    assert text == HEAD.format("3.10...4.4") + C + body
    assert len(plan.findings) == 1


@pytest.mark.parametrize(
    "body",
    [
        'set(CMAKE_C_STANDARD 99)\ncheck_c_source_compiles("_Atomic int i;" HAVE)\n',
        'set(CMAKE_C_STANDARD 99)\ncheck_c_source_compiles("#if __STDC_VERSION__" HAVE)\n',
        "set(CMAKE_EXE_LINKER_FLAGS -fsanitize=address)\ncheck_function_exists(crypt HAVE)\n",
    ],
)
def test_a_check_whose_answer_may_change_keeps_it(body):
    plan, _ = upgraded("3.0", "3.10", C + body)
    assert "keep the answers of checks" in plan.fixes[0].message


def test_an_empty_keyword_still_shows_the_cache_entry_of_its_name():
    body = NONE + 'set(A_K x CACHE STRING "")\n'
    body += 'function(f)\ncmake_parse_arguments(PARSE_ARGV 0 A "" K "")\nendfunction()\nf(K "")\n'
    assert "cmake_policy(SET CMP0174 OLD)" in upgraded("3.10", "3.10...4.4", body)[1]


def test_a_platform_that_is_compared_with_its_own_name_stays_in_quotes():
    body = NONE + 'if("${CMAKE_SYSTEM_NAME}" STREQUAL "CYGWIN")\nendif()\n'
    files = {"cross.cmake": "set(CMAKE_SYSTEM_NAME Windows)\n"}
    assert upgraded("3.0", "3.10", body, files)[1] == HEAD.format("3.10") + body


def test_a_variable_from_a_file_that_nothing_names_may_come_before_its_option():
    body = NONE + 'include(hooks/${HOOK}.cmake)\noption(X "" ON)\n'
    plan, _ = upgraded("3.5", "3.16", body, {"hooks/a.cmake": "set(X OFF)\n"})
    assert "hooks/a.cmake:1" in plan.held[0].message


def test_one_finding_has_all_the_variables_that_win_over_their_options():
    body = "".join(f'set({name} OFF)\noption({name} "" ON)\n' for name in "ABCDEFG")
    plan, _ = upgraded("3.5", "3.16", NONE + body)
    (held,) = plan.held
    assert "and 2 more" in held.message
    assert re.findall(r"(\w) at ", held.details["places"]) == list("ABCDEFG")


def test_assembly_that_goes_to_the_c_compiler_still_builds():
    require_compiler()
    body = C + "set_source_files_properties(x.S PROPERTIES LANGUAGE C)\nadd_library(a x.S)\n"
    _, text = upgraded("3.10", "3.20", body, {"x.S": ".text\n"})
    assert text.startswith(HEAD.format("3.20"))
    subprocess.run([CMAKE, "--build", configure("p").folder], check=True, capture_output=True)


def test_a_policy_that_a_loop_sets_to_new_is_not_crossed():
    loop = "foreach(p CMP0063 CMP0077)\nif(POLICY ${p})\ncmake_policy(SET ${p} NEW)\nendif()\n"
    body = loop + "endforeach()\n" + C + "set(CMAKE_C_VISIBILITY_PRESET hidden)\n" + LIBRARY
    assert upgraded("3.0", "3.10", body)[1] == HEAD.format("3.10") + body


def test_nothing_is_edited_where_the_policy_may_be_new_already():
    body = "if(X)\ncmake_policy(SET CMP0063 NEW)\nendif()\n" + C
    plan, _ = upgraded("3.0", "3.10", body + "set(CMAKE_C_VISIBILITY_PRESET hidden)\n" + LIBRARY)
    assert not plan.changes and "CMP0063" in plan.findings[0].message


def test_unsafe_fixes_pass_a_doubt_and_report_it_but_do_not_pass_a_break():
    body = NONE + 'set(X OFF)\noption(X "" ON)\nfind_package(CUDA)\n'
    plan, text = upgraded("3.5", "3.10...4.4", body, unsafe_fixes=True)
    assert text == HEAD.format("3.10...3.26") + body
    assert [f.details["policy"] for f in plan.findings if not f.fixed] == ["CMP0077", "CMP0146"]


def test_a_suppressed_line_is_not_edited_and_still_holds_the_version():
    body = NONE + 'set(V 1)\nif("V") # cmake-codemod: ignore\nendif()\n'
    plan, _ = upgraded("3.0", "3.10", body)
    (finding,) = plan.findings
    assert not plan.changes and finding.line == 1 and "CMakeLists.txt:4" in finding.message


def test_vendored_code_under_the_projects_version_holds_it():
    files = {"third_party/z/CMakeLists.txt": 'set(V 1)\nif("V")\nendif()\n'}
    plan, _ = upgraded("3.0", "3.10", NONE + "add_subdirectory(third_party/z)\n", files)
    assert not plan.changes and "third_party/z/CMakeLists.txt:2" in plan.findings[0].message


def test_an_old_that_is_relied_on_stays_under_the_raised_version():
    body = (
        OLD.format("CMP0026") + C + PROGRAM + "get_target_property(p m LOCATION)\n" + seen("${p}")
    )
    plan, text = upgraded("3.5", "3.10", body)
    assert text == HEAD.format("3.10") + body
    assert "OLD stays at p/CMakeLists.txt:2" in plan.findings[1].message


def test_old_is_taken_to_be_needed_for_a_target_that_cannot_be_worked_out():
    body = OLD.format("CMP0026") + NONE + "get_target_property(p $ENV{T} LOCATION)\n" + seen("${p}")
    assert upgraded("3.10", "3.10", body)[1] == HEAD.format("3.10") + body


@pytest.mark.parametrize(
    ("policy", "code"),
    [
        ("CMP0004", PROGRAM + "target_link_libraries(m $ENV{LIBS})\n"),
        ("CMP0037", "add_executable($ENV{NAME} m.c)\n"),
    ],
)
def test_old_is_taken_to_be_needed_for_a_name_that_cannot_be_seen(policy, code):
    body = OLD.format(policy) + C + code
    assert upgraded("3.10", "3.10", body)[1] == HEAD.format("3.10") + body


def test_a_test_for_clang_stays_where_apples_compiler_has_a_branch():
    body = C + (
        'if(CMAKE_C_COMPILER_ID STREQUAL "Clang")\n'
        'elseif(CMAKE_C_COMPILER_ID STREQUAL "AppleClang")\nendif()\n'
    )
    plan, text = upgraded("2.8", "3.10", body)
    assert text == HEAD.format("3.10") + body and "for Clang (CMP0025)" in plan.notes[0]


def test_an_old_in_vendored_code_that_cmake_4_refuses_is_reported():
    files = {"third_party/z/CMakeLists.txt": HEAD.format("3.10") + OLD.format("CMP0026")}
    plan, _ = upgraded("3.10", "3.10", NONE + "add_subdirectory(third_party/z)\n", files)
    (finding,) = plan.findings
    assert "CMP0026 in p/third_party/z/CMakeLists.txt:2" in finding.message


def test_cmake_4_takes_vendored_code_that_an_external_project_builds():
    files = {"third_party/z/CMakeLists.txt": HEAD.format("2.8") + "project(z NONE)\n"}
    body = NONE + 'include(ExternalProject)\nExternalProject_Add(z INSTALL_COMMAND ""\n'
    body += "  SOURCE_DIR ${CMAKE_CURRENT_SOURCE_DIR}/third_party/z)\n"
    upgraded("3.10", "3.10", body, files)
    subprocess.run([CMAKE, "-GNinja", "-Sp", "-Bbuild"], check=True, capture_output=True)
    subprocess.run([CMAKE, "--build", "build"], check=True, capture_output=True)


def test_a_condition_on_the_minimum_itself_is_reported():
    body = NONE + "if(CMAKE_MINIMUM_REQUIRED_VERSION VERSION_LESS 3.8)\nendif()\n"
    plan, _ = upgraded("3.5", "3.10", body)
    assert "which the upgrade raises" in plan.findings[-1].message


def test_no_prefix_is_suggested_in_an_upgrade():
    root = lay("p", {"CMakeLists.txt": HEAD.format("3.10") + NONE + 'option(X "" ON)\n'})
    assert run(root).notes and not run(root, Settings(target_version="3.10")).notes


def test_placeholders_stay_in_a_template_that_is_named_as_a_listfile():
    helper = HEAD + "project(helper NONE)\nmessage(@CMAKE_SOURCE_DIR@)\n"
    body = NONE + "configure_file(h/CMakeLists.txt h/CMakeLists.txt @ONLY)\n"
    upgraded("3.10", "3.10", body, {"h/CMakeLists.txt": helper.format("2.8")})
    assert read_tree("p")["h/CMakeLists.txt"].decode() == helper.format("3.10")


def test_two_checks_that_would_rewrite_the_same_text_hold_the_version():
    body = 'set(V 1)\nset(demo_VERSION "@V@")\n' + NONE
    plan, _ = upgraded("2.8", "3.10", body)
    assert not plan.changes and "CMP0053" in plan.findings[0].message


def test_each_warning_that_remains_has_a_finding():
    body = NONE + (
        'set(X OFF)\noption(X "" ON)\nmacro(m a)\nendmacro()\nm("a\\\\b")\n'
        "install(FILES a.c DESTINATION ./lib)\ninclude(CMakeDependentOption)\n"
        'cmake_dependent_option(Y "" ON "V MATCHES ^a" OFF)\n' + OLD.format("CMP0102")
    )
    plan, _ = upgraded("3.5", "3.10", body)
    warned = set(re.findall(r"[Pp]olicy (CMP\d+)", configure("p").warnings))
    assert warned == {f.details["policy"] for f in plan.findings if not f.fixed}
    assert len(warned) == 5


def test_bundle_utilities_are_reported_in_a_project_and_not_in_a_script():
    code = "include(BundleUtilities)\nif(APP)\nfixup_bundle(a b c)\nendif()\n"
    plan, _ = upgraded("3.5", "3.10", NONE + code, {"fix_up.cmake": HEAD.format("3.5") + code})
    assert "CMP0080" in configure("p").warnings
    (left,) = [finding for finding in plan.findings if not finding.fixed]
    assert (left.path.name, left.details["policy"]) == ("CMakeLists.txt", "CMP0080")


def test_a_raise_from_2_4_keeps_the_names_of_object_files():
    upgraded("2.4.4", "3.10", C + LIBRARY)
    assert re.search(r"a\.dir.a\.o(bj)?\b", "\n".join(configure("p").generated))


def test_the_other_rules_edits_and_the_raise_meet_in_one_command():
    body = C + PROGRAM + "get_target_property(p m LOCATION)\n"
    body += "add_custom_command(TARGET m COMMAND ${p})\nadd_test(t ${p} --all)\n"
    root = lay("p", {**SOURCES, "CMakeLists.txt": HEAD.format("2.8") + body})
    write(run(root, Settings(target_version="3.10...4.4")))
    text = read_tree(root)["CMakeLists.txt"].decode()
    assert "3.10...4.4" in text and "m POST_BUILD" in text and "NAME t COMMAND" in text


def test_an_rpath_loses_its_escapes_also_without_braces():
    _, text = upgraded("3.10", "3.16", C + r'set(CMAKE_INSTALL_RPATH "\\\$ORIGIN/../lib")')
    assert '"$ORIGIN/../lib"' in text


def test_a_test_of_the_compiler_is_widened_for_a_language_in_a_variable():
    _, text = upgraded(
        "2.8.12", "3.10", C + "if(CMAKE_${lang}_COMPILER_ID STREQUAL Clang)\nendif()\n"
    )
    assert '"^(Apple)?Clang$"' in text


def test_the_quick_search_for_loaders_finds_each_of_them():
    for name in loaders._LOADING + loaders._LOOKING_AT_ITSELF:
        assert any(re.search(part, name) for part in loaders._PARTS_OF_NAMES), name


def test_a_folder_of_gnu_install_dirs_still_gets_the_forced_value():
    body = C + 'include(GNUInstallDirs)\nset(CMAKE_INSTALL_DOCDIR d CACHE PATH "" FORCE)\n'
    added = "unset(CMAKE_INSTALL_DOCDIR) # It would hide the cache entry.\n"
    assert upgraded("3.10", "3.21", body)[1].endswith(added)


@pytest.mark.parametrize("policy", ["CMP0063", "${p}"])
def test_a_policy_that_is_new_by_default_gets_no_edit(policy):
    body = f"foreach(p CMP0063)\nset(CMAKE_POLICY_DEFAULT_{policy} NEW)\nendforeach()\n"
    below = HEAD.format("3.0") + "set(CMAKE_C_VISIBILITY_PRESET hidden)\nadd_library(a ../a.c)\n"
    upgraded("3.5", "3.10", C + body + "add_subdirectory(s)\n", {"s/CMakeLists.txt": below})
    assert read_tree("p")["s/CMakeLists.txt"].decode() == below.replace("3.0", "3.10")


@pytest.mark.parametrize(
    "default",
    [
        "if(NOT demo_VERSION)\nset(demo_VERSION 1.0)\nendif()\n",
        "if(NOT DEFINED demo_VERSION)\nset(demo_VERSION 1.0)\nendif()\n",
        'set(demo_VERSION 1.0 CACHE STRING "")\n',
    ],
)
def test_a_version_that_the_user_gives_still_wins_over_the_default(default):
    upgraded("2.8", "3.10", NONE + default + seen("${demo_VERSION}"))
    assert "[4.5]" in str(configure("p", "-Ddemo_VERSION:STRING=4.5", cmake=CMAKE3).seen)


def test_a_target_that_is_made_unless_it_exists_needs_no_test():
    body = f"{NONE}if(NOT TARGET docs)\n{DOCS}endif()\n{NEEDING_DOCS}"
    assert upgraded("2.8", "3.10", body)[1] == HEAD.format("3.10") + body


def test_a_condition_on_a_policy_is_reported():
    body = NONE + 'cmake_policy(GET CMP0074 is)\nif(is STREQUAL "NEW")\nendif()\n'
    body += "cmake_policy(GET CMP0077 saved)\ncmake_policy(SET CMP0077 ${saved})\n"
    plan, _ = upgraded("3.5", "3.16", body)
    (finding,) = (each for each in plan.findings if "this reads" in each.message)
    assert "CMP0074" in finding.message


HOST = "add_executable(host load.cc)\n"
LOADS_IN_CXX = {"load.cc": LOADS["load.c"], "other/CMakeLists.txt": "project(other C)\n"}


@pytest.mark.parametrize(
    "elsewhere", ["", "add_subdirectory(other)\n", "if(WITH_C)\nenable_language(C)\nendif()\n"]
)
def test_rdynamic_is_taken_from_a_language_that_is_surely_enabled(elsewhere):
    _, text = upgraded("3.0", "3.10", "project(demo CXX)\n" + elsewhere + HOST, LOADS_IN_CXX)
    assert "${CMAKE_SHARED_LIBRARY_LINK_CXX_FLAGS}" in text


def test_rdynamic_holds_the_version_if_the_languages_are_computed():
    plan, text = upgraded("3.0", "3.10", "project(demo ${LANGUAGES})\n" + HOST, LOADS_IN_CXX)
    assert text.startswith(HEAD.format("3.0"))
    assert any("CMP0065" in finding.message for finding in plan.findings)


def test_a_tag_is_not_taken_to_stand_twice_at_the_start_of_a_text():
    body = NONE + 'string(REGEX REPLACE "^<title>" "" v "${GIVEN}")\n'
    assert upgraded("3.10", "3.10...4.4", body)[1] == HEAD.format("3.10...4.4") + body


def test_a_loop_goes_that_holds_only_several_replacements_of_the_runtime():
    again = '  string(REPLACE "/MDd" "/MTd" ${flags} "${${flags}}")\nendforeach'
    _, text = upgraded("3.10", "3.16", C + REPLACING_MD.replace("endforeach", again) + LIBRARY)
    assert text == HEAD.format("3.16") + C + STATIC_RUNTIME + '")\n' + LIBRARY


def test_a_list_of_flags_goes_with_the_loop_that_alone_reads_it():
    names, loop = REPLACING_MD.removeprefix("foreach(flags").split(")\n", 1)
    code = f"set(names{names})\nforeach(flags ${{names}})\n{loop}"
    _, text = upgraded("3.10", "3.16", C + code + LIBRARY)
    assert text == HEAD.format("3.16") + C + STATIC_RUNTIME + '")\n' + LIBRARY


def test_a_check_that_builds_a_whole_project_needs_no_standard_hidden():
    body = STRICT + "try_compile(OK ${CMAKE_BINARY_DIR}/t ${CMAKE_SOURCE_DIR}/t probe)\n"
    assert upgraded("3.5", "3.10", body)[1] == HEAD.format("3.10") + body
