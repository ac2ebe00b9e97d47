"""Each project must print the same before and after, however its option is set."""

from pathlib import Path

import pytest

from tests.real_cmake import configure, version
from tests.rules.support import NO_COMPILER, left, project, rewrite, text_of
from tests.support import lay, read_tree, symlink

OPTION = 'option(WITH_X "x" ON)\n'
SHOW = 'message(STATUS "seen ${WITH_X}")\n'
TEMPLATE = "#cmakedefine WITH_X\n#cmakedefine01 WITH_X\n@WITH_X@ ${WITH_X}\n"
MIRROR = 'set(WITH_X "${P_WITH_X}")'
FILL = 'string(CONFIGURE "${t}" header)\nmessage(STATUS "seen ${header}")\n'
FILL_FILE = (
    "configure_file(${CMAKE_BINARY_DIR}/c.in c.h)\nfile(STRINGS ${CMAKE_BINARY_DIR}/c.h header)\n"
    'message(STATUS "seen ${header}")\n'
)
LIST_ALL = "get_cmake_property(all VARIABLES)\n"
VENDORED = "cmake_minimum_required(VERSION 3.16)\nproject(lib NONE)\n"

# The body, other files, and text that the result must hold.
KEPT = {
    "conditions": (
        OPTION + "if(NOT (WITH_X AND DEFINED WITH_X))\nelse(NOT (WITH_X AND DEFINED WITH_X))\n"
        'message(STATUS "seen on")\nendif(NOT (WITH_X AND DEFINED WITH_X))\n',
        {},
        "endif(NOT (P_WITH_X AND DEFINED P_WITH_X))",
    ),
    "cache entry": (
        OPTION + "mark_as_advanced(WITH_X)\nget_property(a CACHE WITH_X PROPERTY ADVANCED)\n"
        'if(DEFINED CACHE{WITH_X})\nmessage(STATUS "seen ${a} $CACHE{WITH_X}")\nendif()\n',
        {},
        "$CACHE{P_WITH_X}",
    ),
    "a #cmakedefine of a joined name": (
        OPTION + 'foreach(f X)\nstring(APPEND t "#cmakedefine WITH_${f}")\nendforeach()\n' + FILL,
        {},
        MIRROR + "\nstring(CONFIGURE",
    ),
    "a joined placeholder that is filled in later": (
        OPTION + 'foreach(f X)\nstring(APPEND t "@WITH_${f}@")\nendforeach()\n' + FILL,
        {},
        MIRROR + "\nstring(CONFIGURE",
    ),
    "a template that a macro writes": (
        OPTION + 'macro(line f)\nfile(WRITE ${CMAKE_BINARY_DIR}/c.in "#cmakedefine ${f}")\n'
        "endmacro()\nline(WITH_X)\n" + FILL_FILE,
        {},
        MIRROR + "\nconfigure_file",
    ),
    "a template that is stored, and then written": (
        OPTION
        + 'set(t "#cmakedefine WITH_X")\nfile(WRITE ${CMAKE_BINARY_DIR}/c.in "${t}")\n'
        + FILL_FILE,
        {},
        MIRROR + "\nconfigure_file",
    ),
    "a flag that is cached for a parent": (
        OPTION + 'foreach(f WITH_X)\nif(${f})\nset(FLAGS -D${f} CACHE INTERNAL "")\nendif()\n'
        'endforeach()\nmessage(STATUS "seen ${FLAGS}")\n',
        {},
        "foreach(f WITH_X)",
    ),
    "inside another name": (
        OPTION + 'set(v_ON yes)\nset(v_OFF no)\nmessage(STATUS "seen ${v_${WITH_X}}")\n',
        {},
        "${v_${P_WITH_X}}",
    ),
    "target, environment and quoted word": (
        OPTION + "add_custom_target(WITH_X)\nset(ENV{WITH_X} e)\n"
        'if(TARGET WITH_X AND "WITH_X" STREQUAL "WITH_X")\n'
        'message(STATUS "seen $ENV{WITH_X} ${WITH_X}")\nendif()\n',
        {},
        'if(TARGET WITH_X AND "WITH_X"',
    ),
    "function parameter": (
        OPTION + f"function(f WITH_X)\nif(WITH_X)\n{SHOW}endif()\nendfunction()\nf(1)\n" + SHOW,
        {},
        "function(f WITH_X)\nif(WITH_X)",
    ),
    "macro parameter, which is no variable": (
        OPTION + f"macro(f WITH_X)\nif(WITH_X)\n{SHOW}endif()\nendmacro()\nf(1)\n",
        {},
        'if(P_WITH_X)\nmessage(STATUS "seen ${WITH_X}")',
    ),
    "loop variable": (
        OPTION + f"foreach(WITH_X a b)\n{SHOW}endforeach()\n" + SHOW,
        {},
        "foreach(WITH_X a b)",
    ),
    "changed by the project": (OPTION + SHOW + "set(WITH_X inner)\n" + SHOW, {}, "set(P_WITH_X i"),
    "changed between two readers of the old name": (
        OPTION + "configure_file(c.in one.out)\nset(WITH_X 0)\nconfigure_file(c.in two.out)\n",
        {"c.in": TEMPLATE},
        "unset(WITH_X)\nset(P_WITH_X 0)\n",
    ),
    "changed inside the block whose condition reads the old name": (
        OPTION + "set(k X)\nif(WITH_${k})\nset(WITH_X 7)\nconfigure_file(c.in one.out)\nendif()\n"
        "configure_file(c.in two.out)\n",
        {"c.in": TEMPLATE},
        MIRROR,
    ),
    "forced later": (
        f'{OPTION}{SHOW}set(WITH_X forced CACHE BOOL "" FORCE)\nconfigure_file(c.in c.out)\n',
        {"c.in": TEMPLATE},
        f"{MIRROR}\nconfigure_file",
    ),
    "set before it is declared": ("set(WITH_X 7)\n" + OPTION + SHOW, {}, "set(P_WITH_X 7)"),
    "template in a sibling directory": (
        "add_subdirectory(one)\nadd_subdirectory(two)\n",
        {
            "one/CMakeLists.txt": OPTION,
            "two/CMakeLists.txt": "configure_file(../c.h.cmake c.out)\n",
            "c.h.cmake": TEMPLATE,
        },
        "# c.h.cmake reads options by their old names.",
    ),
    "template through a function": (
        "function(gen name)\nconfigure_file(${name}.in ${name}.out)\nendfunction()\n"
        + OPTION
        + "gen(c)\n",
        {"c.in": TEMPLATE},
        f'"x" ON)\n# c.in reads options by their old names.\n{MIRROR}',
    ),
    "templates from a glob": (
        OPTION + "file(GLOB all *.in)\nforeach(f ${all})\nconfigure_file(${f} c.out)\nendforeach()",
        {"c.in": TEMPLATE},
        MIRROR,
    ),
    "template read into a string": (
        OPTION + 'file(READ c.txt t)\nstring(CONFIGURE "${t}" t)\n'
        'file(WRITE ${CMAKE_BINARY_DIR}/c.out "${t}")\n',
        {"c.txt": TEMPLATE},
        MIRROR,
    ),
    "template in a string": (
        OPTION + 'string(CONFIGURE "@WITH_X@" t)\nmessage(STATUS "seen ${t}")\n',
        {},
        '"@P_WITH_X@"',
    ),
    "template that is a listfile": (
        OPTION + "configure_file(made.cmake made.out @ONLY)\n",
        {"made.cmake": "set(WITH_X @WITH_X@)\nif(WITH_X)\nendif()\n"},
        "if(WITH_X)",
    ),
    "computed in a condition": (
        OPTION
        + 'foreach(k X Y)\nif(DEFINED WITH_${k} AND WITH_${k})\nmessage(STATUS "seen ${k}")\n'
        "endif()\nendforeach()\n",
        {},
        f"{MIRROR}\nforeach",
    ),
    "an earlier mirror does not define it for a later reader": (
        'string(CONFIGURE "@WITH_X@" t)\nset(k X)\nif(DEFINED WITH_${k})\n'
        f'message(STATUS "seen early")\nendif()\n{OPTION}{SHOW}',
        {},
        f"if(DEFINED P_WITH_X)\n  {MIRROR}\nendif()\nif(DEFINED WITH_",
    ),
    "a template filled in through cmake_language": (
        OPTION + "cmake_language(CALL configure_file t.in t.out)\n",
        {"t.in": TEMPLATE},
        MIRROR,
    ),
    "set through cmake_language": (
        OPTION + SHOW + "cmake_language(CALL set WITH_X 4)\n" + SHOW,
        {},
        MIRROR,
    ),
    "computed in another case": (
        OPTION + 'function(f k)\nstring(TOUPPER "with_${k}" name)\n'
        'message(STATUS "seen ${${name}}")\nendfunction()\nf(x)\n',
        {},
        MIRROR,
    ),
    "computed from two variables": (
        OPTION + 'set(a WITH)\nset(b X)\nmessage(STATUS "seen ${${a}_${b}}")\n',
        {},
        MIRROR,
    ),
    "written by a computed name": (
        OPTION + SHOW + "foreach(k X)\nset(WITH_${k} 7)\nendforeach()\n" + SHOW,
        {},
        MIRROR,
    ),
    "passed to be written": (
        OPTION + 'macro(force name)\nset(${name} 7 CACHE BOOL "" FORCE)\nendmacro()\n'
        f"{SHOW}force(WITH_X)\n{SHOW}",
        {},
        "force(P_WITH_X)",
    ),
    "a list of names that become macros": (
        OPTION + "set(all WITH_X WITH_Y)\nforeach(name IN LISTS all)\nif(${name})\n"
        'file(APPEND ${CMAKE_BINARY_DIR}/c.out "#define ${name}\\n")\nendif()\nendforeach()\n',
        {},
        "set(all WITH_X WITH_Y)",
    ),
    "names collected for a template": (
        OPTION + 'foreach(o WITH_X)\nif(${o})\nstring(APPEND h "#define ${o} 1")\nendif()\n'
        "endforeach()\nconfigure_file(c.in c.out)\n",
        {"c.in": "@h@ end"},
        "foreach(o WITH_X)",
    ),
    "another name that only a template reads": (
        OPTION + "macro(f o)\nset(HAVE_${o} ${${o}})\nendmacro()\nf(WITH_X)\n"
        "configure_file(c.in c.out)\n",
        {"c.in": "#cmakedefine HAVE_WITH_X"},
        "f(WITH_X)",
    ),
    "a name kept in a property": (
        OPTION + "set_property(GLOBAL APPEND PROPERTY ALL WITH_X)\n"
        'get_property(o GLOBAL PROPERTY ALL)\nmessage(STATUS "seen ${${o}}")\n',
        {},
        "ALL P_WITH_X",
    ),
    "a parameter that a callee reads": (
        f"{OPTION}function(g)\n{SHOW}endfunction()\nfunction(f WITH_X)\ng()\nendfunction()\n"
        "f(7)\ng()",
        {},
        MIRROR,
    ),
    "included under another name": (OPTION + "include(rules.inc)\n", {"rules.inc": SHOW}, MIRROR),
    "copied and then included": (
        OPTION + "configure_file(a.in b.cmake COPYONLY)\ninclude(${CMAKE_BINARY_DIR}/b.cmake)\n",
        {"a.in": SHOW},
        MIRROR,
    ),
    "a template that the project writes": (
        OPTION + 'file(WRITE ${CMAKE_BINARY_DIR}/a.in "#cmakedefine WITH_X")\n'
        "configure_file(${CMAKE_BINARY_DIR}/a.in c.out)\n",
        {},
        MIRROR,
    ),
    "a template that a loop writes": (
        OPTION + 'foreach(o WITH_X)\nfile(WRITE ${CMAKE_BINARY_DIR}/a.in "#cmakedefine ${o}")\n'
        "endforeach()\nconfigure_file(${CMAKE_BINARY_DIR}/a.in c.out)\n",
        {},
        MIRROR,
    ),
    "a template that is filled in twice": (
        OPTION
        + "configure_file(a.in b.in @ONLY)\nconfigure_file(${CMAKE_BINARY_DIR}/b.in c.out)\n",
        {"a.in": "${WITH_X}"},
        MIRROR,
    ),
    "a computed name in a template": (
        OPTION + "set(k X)\nconfigure_file(c.in c.out)\n",
        {"c.in": "${WITH_${k}}"},
        MIRROR,
    ),
    "a script named by a variable, and what it includes": (
        OPTION + "set(s ${CMAKE_SOURCE_DIR}/run.cmake)\n"
        "execute_process(COMMAND ${CMAKE_COMMAND} -DWITH_X=${WITH_X} -P ${s})\n",
        {"run.cmake": SHOW + "include(${CMAKE_CURRENT_LIST_DIR}/b.cmake)\n", "b.cmake": SHOW},
        "-DWITH_X=${P_WITH_X}",
    ),
    "a module that a script and the project share": (
        OPTION + "include(b.cmake)\nexecute_process(COMMAND ${CMAKE_COMMAND} -DWITH_X=1\n"
        "-P ${CMAKE_SOURCE_DIR}/run.cmake)\n",
        {"run.cmake": "include(${CMAKE_CURRENT_LIST_DIR}/b.cmake)\n", "b.cmake": SHOW},
        f"{MIRROR}\ninclude(b.cmake)",
    ),
    "a keyword of cmake_parse_arguments": (
        OPTION + 'function(f)\ncmake_parse_arguments(ARG "WITH_X" "" "" ${ARGN})\n'
        'message(STATUS "seen ${ARG_WITH_X} ${WITH_X}")\nendfunction()\nf(WITH_X)\n',
        {},
        "f(WITH_X)",
    ),
    "a result of cmake_parse_arguments": (
        OPTION + f'function(f)\ncmake_parse_arguments(WITH "X" "" "" ${{ARGN}})\n{SHOW}'
        f"endfunction()\nf(X)\n{SHOW}",
        {},
        MIRROR,
    ),
    "wrapper with keywords": (
        'function(opt)\ncmake_parse_arguments(O "" "NAME;DEFAULT" "" ${ARGN})\n'
        'option(${O_NAME} "help" ${O_DEFAULT})\nendfunction()\nopt(NAME WITH_X DEFAULT ON)\n'
        + SHOW,
        {},
        "opt(NAME P_WITH_X DEFAULT ON)",
    ),
    "wrapper around a wrapper": (
        'macro(a n)\noption(${n} "help" ON)\nmark_as_advanced(${n})\nendmacro()\n'
        "function(b n)\na(${n})\nendfunction()\nb(WITH_X)\n" + SHOW,
        {},
        "b(P_WITH_X)",
    ),
    "dependent option and feature summary": (
        "include(CMakeDependentOption)\ninclude(FeatureSummary)\n"
        + OPTION
        + 'cmake_dependent_option(DEMO_Y "y" ON "NOT WIN32;WITH_X" OFF)\n'
        'add_feature_info(WITH_X WITH_X "x")\nget_property(on GLOBAL PROPERTY ENABLED_FEATURES)\n'
        'message(STATUS "seen ${DEMO_Y} ${on}")\n',
        {},
        "add_feature_info(WITH_X P_WITH_X",
    ),
    "vendored reader": (
        OPTION + "add_subdirectory(third_party/lib)\n",
        {"third_party/lib/CMakeLists.txt": VENDORED + SHOW + "set(WITH_X its-own)\n"},
        f"{MIRROR}\nadd_subdirectory",
    ),
    "vendored option": (
        OPTION + "add_subdirectory(third_party/lib)\n",
        {"third_party/lib/CMakeLists.txt": VENDORED + 'option(WITH_X "x" OFF)\n' + SHOW},
        MIRROR,
    ),
    "installed module": (
        OPTION + "include(cmake/Use.cmake)\ninstall(FILES cmake/Use.cmake DESTINATION share)\n",
        {"cmake/Use.cmake": SHOW},
        SHOW,
    ),
    "script with its own variable": (
        OPTION + "execute_process(COMMAND ${CMAKE_COMMAND} -DWITH_X=${WITH_X}\n"
        "-P ${CMAKE_CURRENT_SOURCE_DIR}/run.cmake)\n",
        {"run.cmake": SHOW},
        "-DWITH_X=${P_WITH_X}",
    ),
    "suppressed use": (
        OPTION + "# cmake-codemod: ignore\nif(WITH_X)\n" + SHOW + "endif(WITH_X)\n",
        {},
        "# cmake-codemod: ignore\nif(WITH_X)",
    ),
    "suppressed range": (
        f"{OPTION}# cmake-codemod: off\nset(a 1)\n{SHOW}# cmake-codemod: on\n{SHOW}",
        {},
        f"# cmake-codemod: off\nset(a 1)\n{SHOW}# cmake-codemod: on",
    ),
    "a loop whose condition reads the old name, and whose body changes it": (
        OPTION + 'set(k X)\nset(n "")\nwhile(WITH_${k} AND NOT n MATCHES "xx")\nset(WITH_X OFF)\n'
        'string(APPEND n x)\nendwhile()\nmessage(STATUS "seen ${n}")\n',
        {},
        "set(WITH_X OFF)",
    ),
    "vendored code has the project change it, and then reads it": (
        OPTION + "macro(change)\nset(WITH_X 7)\nendmacro()\nadd_subdirectory(vendor/lib)\n",
        {"vendor/lib/CMakeLists.txt": SHOW + "change()\n" + SHOW},
        "set(WITH_X 7)",
    ),
    "vendored code changes it, and has the project read it": (
        f"{OPTION}function(show)\n{SHOW}endfunction()\nadd_subdirectory(vendor/lib)\n",
        {"vendor/lib/CMakeLists.txt": "show()\nset(WITH_X 7)\nshow()\n"},
        f"function(show)\n{SHOW}",
    ),
    "a module that is a template too": (
        OPTION + "include(m.cmake)\nconfigure_file(m.cmake copy.cmake @ONLY)\n",
        {"m.cmake": SHOW},
        f"{MIRROR}\ninclude(m.cmake)",
    ),
    "a script that a loop includes too": (
        OPTION + "file(GLOB all ${CMAKE_SOURCE_DIR}/more/*.cmake)\nforeach(m ${all})\n"
        "include(${m})\nendforeach()\ninstall(SCRIPT more/a.cmake)\n",
        {"more/a.cmake": SHOW},
        MIRROR,
    ),
    "the text that a failed search leaves": (
        'find_program(WITH_X no-such-program)\nif(WITH_X STREQUAL "WITH_X-NOTFOUND")\n'
        'message(STATUS "seen none")\nendif()\n',
        {},
        '"P_WITH_X-NOTFOUND"',
    ),
    "skipped file": (
        OPTION + "include(skipped.cmake)\n",
        {"skipped.cmake": "# cmake-codemod: skip-file\n" + SHOW},
        MIRROR,
    ),
}


# Where the new name is more than a prefix, a variable that the project changes keeps the old one.
SPLIT = {
    "split": (
        OPTION + SHOW + "set(WITH_X inner)\n" + SHOW,
        {},
        f"{MIRROR}\n{SHOW}set(WITH_X inner)",
    ),
    "split in an included module": (
        "include(options.cmake)\nadd_subdirectory(sub)\n" + SHOW,
        {"options.cmake": OPTION, "sub/CMakeLists.txt": f"{SHOW}set(WITH_X 0 PARENT_SCOPE)\n"},
        "set(WITH_X 0 PARENT_SCOPE)",
    ),
    "split in one directory and read in another": (
        "add_subdirectory(one)\nadd_subdirectory(two)\n",
        {"one/CMakeLists.txt": f"{OPTION}set(WITH_X 7)\n{SHOW}", "two/CMakeLists.txt": SHOW},
        "set(WITH_X 7)",
    ),
    "split after a conditional declaration": (
        f"if(UNIX)\n{OPTION}endif()\n{SHOW}set(WITH_X 7)\n{SHOW}",
        {},
        f"endif()\n# The code below changes options under their old names.\n{MIRROR}",
    ),
    "a write that leaves the directory": (
        "add_subdirectory(one)\n" + SHOW,
        {"one/CMakeLists.txt": f"{OPTION}set(WITH_X a${{WITH_X}} PARENT_SCOPE)\n"},
        "set(P_WITH_X a${P_WITH_X} PARENT_SCOPE)",
    ),
    "unset uncovers the cache": (
        f"{OPTION}set(WITH_X 7)\n{SHOW}unset(WITH_X)\n{SHOW}",
        {},
        "unset(P_WITH_X)",
    ),
    "a macro that unsets it uncovers the cache": (
        f"{OPTION}set(WITH_X 7)\nmacro(drop v)\nunset(${{v}})\nendmacro()\ndrop(WITH_X)\n{SHOW}",
        {},
        "drop(P_WITH_X)",
    ),
    "an empty value uncovers the cache": (
        OPTION + "set(WITH_X ${none})\n" + SHOW,
        {},
        "set(P_WITH_X ",
    ),
    "a function called on both sides of the declaration": (
        f"function(f)\n{SHOW}endfunction()\nf()\n{OPTION}set(WITH_X 7)\nf()\n",
        {},
        "set(P_WITH_X 7)",
    ),
    "read from another directory": (
        "add_subdirectory(s)\nget_directory_property(v DIRECTORY s DEFINITION WITH_X)\n"
        'message(STATUS "seen ${v}")\n',
        {"s/CMakeLists.txt": OPTION + "set(WITH_X ${WITH_X}-3)\n"},
        "DEFINITION P_WITH_X",
    ),
}


@pytest.mark.parametrize("case", KEPT)
def test_the_build_stays_the_same(case):
    assert_same_build(*KEPT[case], new="P_WITH_X")


@pytest.mark.parametrize("case", SPLIT)
def test_a_split_keeps_the_build(case):
    body, files, expected = SPLIT[case]
    assert_same_build(body, files, expected.replace("P_WITH_X", "X_WANTED"), new="X_WANTED")


def assert_same_build(body, files, expected, new):
    if "cmake_language" in body and version() < (3, 18):
        pytest.skip("this CMake has no cmake_language()")
    before = project("before", body, files, NO_COMPILER)
    after = project("after", body, files, NO_COMPILER)
    assert rewrite(after, rename={"WITH_X": new}).renames == {"WITH_X": new}
    assert expected in text_of(after)

    build = configure(after)
    assert build.seen == configure(before).seen != ""
    assert build.configure().warnings == ""
    assert "WITH_X" not in build.cache
    flipped = configure(before, "-DWITH_X=OFF").seen
    assert configure(after, "-DWITH_X=OFF").seen == flipped
    by_new_name = configure(after, f"-D{new}=OFF")
    assert (by_new_name.seen, by_new_name.warnings) == (flipped, "")


HELD = {
    "removed from the cache, and tested by a computed name": (
        OPTION + "unset(WITH_X CACHE)\nset(k X)\nif(DEFINED WITH_${k})\nendif()\n",
        {},
        "removes its cache entry",
    ),
    "taken": (OPTION + "set(P_WITH_X 1)\n", {}, "P_WITH_X is taken"),
    "taken by a parameter": (
        f"{OPTION}function(f P_WITH_X)\n{SHOW}endfunction()\n",
        {},
        "is taken, by function()",
    ),
    "taken by a loop": (f"{OPTION}foreach(P_WITH_X 1)\n{SHOW}endforeach()\n", {}, "by foreach()"),
    "taken by project()": ('project(P)\noption(VERSION "")\n', {}, "is taken, by project()"),
    "taken by a package": ('find_package(P)\noption(FOUND "")\n', {}, "by find_package()"),
    "declared by an installed macro that also reads it": (
        "include(m.cmake)\ninstall(FILES m.cmake DESTINATION share)\nopt(WITH_X)\n",
        {"m.cmake": f'macro(opt name)\noption(${{name}} "")\n{SHOW}endmacro()\n'},
        "both changes it and runs code that reads the old name",
    ),
    "read from another folder by a computed name": (
        "add_subdirectory(s)\nset(k X)\nget_directory_property(v DIRECTORY s DEFINITION WITH_${k})",
        {"s/CMakeLists.txt": OPTION},
        "reads another folder's variable",
    ),
    "picked by a pattern only under the new name": (
        OPTION + LIST_ALL + 'list(FILTER all INCLUDE REGEX "^P_")\nadd_definitions(${all})\n',
        {},
        "a pattern that P_WITH_X matches",
    ),
    "picked by a pattern that a function is given": (
        f"{OPTION}function(pick start)\n{LIST_ALL}"
        'string(REGEX MATCHALL "(^|;)${start}[A-Z]*" found "${all}")\nendfunction()\npick(WITH_)\n',
        {},
        "picks variables by a pattern",
    ),
    "picked by a pattern far below the listing": (
        OPTION + LIST_ALL + "set(a 1)\n" * 20 + 'list(FILTER all INCLUDE REGEX "^WITH_")\n',
        {},
        "picks variables by a pattern",
    ),
    "picked by a pattern in vendored code": (
        OPTION + "include(vendor/lib/m.cmake)\n",
        {"vendor/lib/m.cmake": LIST_ALL + 'list(FILTER all INCLUDE REGEX "^WITH_")\n'},
        "picks variables by a pattern",
    ),
    "listed where that cannot be followed": (
        OPTION + "get_cmake_property(CMAKE_ALL VARIABLES)\n",
        {},
        "hands the whole cache on",
    ),
    "taken by a template": (
        OPTION + "configure_file(c.in c.h)\n",
        {"c.in": "#cmakedefine P_WITH_X\n"},
        "P_WITH_X is taken",
    ),
    "computed": ('foreach(k A B)\noption(WITH_${k} "")\nendforeach()\n', {}, "name is computed"),
    "computed by a wrapper": (
        'macro(opt k)\noption(WITH_${k} "")\nendmacro()\nopt(X)\n',
        {},
        "name is computed",
    ),
    "inner wrapper makes a macro of the name": (
        'macro(inner n)\noption(${n} "")\nendmacro()\n'
        "macro(opt n)\ninner(${n})\nadd_definitions(-D${n})\nendmacro()\nopt(WITH_X)\n",
        {},
        "uses the name's text",
    ),
    "wrapper makes another name, and forces the entry": (
        'macro(opt n)\noption(${n} "" ${${n}_DEFAULT})\nset(${n} 1 CACHE BOOL "" FORCE)\n'
        "endmacro()\nset(WITH_X_DEFAULT ON)\nopt(WITH_X)\n",
        {},
        "makes another variable's name",
    ),
    "forced by a computed name": (
        OPTION + 'foreach(k X)\nset(WITH_${k} 0 CACHE BOOL "" FORCE)\nendforeach()\n',
        {},
        "through a name that cannot be changed",
    ),
    "vendored option that ignores variables": (
        OPTION + "add_subdirectory(vendor/lib)\n",
        {"vendor/lib/CMakeLists.txt": VENDORED.replace("3.16", "3.10") + OPTION},
        "vendor/lib/CMakeLists.txt:3 sets it",
    ),
    "vendored option that comes first": (
        "add_subdirectory(vendor/lib)\n" + OPTION,
        {"vendor/lib/CMakeLists.txt": VENDORED + OPTION},
        "may come first",
    ),
    "a template reads its cache entry": (
        OPTION + "configure_file(c.in c.h)\n",
        {"c.in": "$CACHE{WITH_X}"},
        "reads its cache entry",
    ),
    "meant for fetched code": (OPTION + "FetchContent_MakeAvailable(lib)\n", {}, "never reads it"),
    "handed on with the whole cache": (
        OPTION + "get_cmake_property(all CACHE_VARIABLES)\nforeach(v ${all})\n"
        'list(APPEND flags "-D${v}=${${v}}")\nendforeach()\n'
        "ExternalProject_Add(other URL a.zip CMAKE_ARGS ${flags})\n",
        {},
        "hands the whole cache on",
    ),
    "picked by a pattern": (
        OPTION + "get_cmake_property(all VARIABLES)\nforeach(v ${all})\n"
        'if(v MATCHES "^WITH_")\nendif()\nendforeach()\n',
        {},
        "picks variables by a pattern",
    ),
}


@pytest.mark.parametrize("case", HELD)
def test_it_holds_back_with_a_reason(case):
    body, files, reason = HELD[case]
    root = project("p", body, files)
    before = read_tree(root)
    assert reason in left(rewrite(root, prefix="P_"))
    assert read_tree(root) == before


def test_a_quoted_condition_under_the_old_policy_keeps_its_variable():
    head = "cmake_minimum_required(VERSION 2.8)\nproject(demo NONE)\n"
    root = project("p", OPTION + 'if("WITH_X")\nendif()\n', head=head)
    rewrite(root, prefix="P_")
    assert f'{MIRROR}\nif("WITH_X")' in text_of(root)


def test_evaluated_code_keeps_its_variable():
    root = project("p", OPTION + 'cmake_language(EVAL CODE "if(WITH_X)\nendif()")\n')
    rewrite(root, prefix="P_")
    assert f"{MIRROR}\ncmake_language" in text_of(root)


def test_a_name_in_a_logged_sentence_does_not_hold_a_wrapper_back():
    body = """
    function(log text)
      file(APPEND log.txt "${text}")
    endfunction()
    macro(opt name)
      option(${name} "" ON)
      log("Option ${name} is ${${name}}")
    endmacro()
    opt(WITH_X)
    """
    assert rewrite(project("p", body), prefix="P_").renames == {"WITH_X": "P_WITH_X"}


def test_a_file_installed_from_the_build_folder_is_not_taken_for_a_source():
    body = OPTION + "include(a.cmake)\ninstall(FILES ${CMAKE_BINARY_DIR}/${n}.cmake TYPE LIB)\n"
    root = project("p", body, {"a.cmake": SHOW})
    rewrite(root, prefix="P_")
    assert "P_WITH_X" in (root / "a.cmake").read_text()


def test_swapped_arguments_are_reported_and_keep_their_meaning():
    root = project("p", 'option(WITH_X ON "use x")\n' + SHOW, head=NO_COMPILER)
    assert "swapped" in left(rewrite(root, prefix="P_"))
    assert configure(root).seen == "OFF"


def test_a_template_outside_the_project_is_not_read(tmp_path):
    lay(".", {"elsewhere.in": "#cmakedefine P_WITH_X\n"})
    root = project("p", OPTION + f"configure_file({tmp_path.as_posix()}/elsewhere.in c.h)\n")
    symlink(root / "link.in", tmp_path / "elsewhere.in")
    assert rewrite(root, prefix="P_").renames


def test_a_sub_build_of_the_project_itself_gets_the_new_name():
    run = "ExternalProject_Add(a SOURCE_DIR {} CMAKE_ARGS -DWITH_X=ON)\n"
    root = project("p", OPTION + SHOW + run.format("${PROJECT_SOURCE_DIR}") + run.format("/other"))
    rewrite(root, prefix="P_")
    assert "_DIR} CMAKE_ARGS -DP_WITH_X=ON" in text_of(root)
    assert run.format("/other") in text_of(root)


@pytest.mark.parametrize(
    "before",
    [
        "set(flags -DWITH_X=ON)\nset(CMAKE_LOST ${flags})\nset(own ${PROJECT_SOURCE_DIR})\n",
        "set(own ${PROJECT_SOURCE_DIR})\ninclude(${HOOK})\n",
    ],
    ids=["the flag goes elsewhere too", "unseen code may change the folder"],
)
def test_a_flag_stays_if_it_may_be_for_another_build(before):
    flag = "${flags}" if "flags" in before else "-DWITH_X=ON"
    run = f"ExternalProject_Add(a SOURCE_DIR ${{own}} CMAKE_ARGS {flag})\n"
    root = project("p", OPTION + SHOW + before + run)
    assert rewrite(root, prefix="P_").renames
    assert "-DWITH_X=ON" in text_of(root)


def test_a_list_of_variables_that_is_only_printed_may_gain_the_new_name():
    loop = 'foreach(v ${all})\nif(v MATCHES "^P_")\nmessage(${v})\nendif()\nendforeach()\n'
    assert rewrite(project("p", OPTION + LIST_ALL + loop), prefix="P_").renames


def test_a_module_is_renamed_if_the_script_that_includes_it_is_not_given_the_name():
    files = {"run.cmake": "include(util.cmake)\n", "util.cmake": OPTION}
    root = project("p", "include(util.cmake)\ninstall(SCRIPT run.cmake)\n", files)
    assert rewrite(root, prefix="P_").renames


@pytest.mark.parametrize(
    "reader",
    [
        'macro(m v)\nif(DEFINED "${v}")\nmessage(STATUS "seen it")\nendif()\nendmacro()\n'
        "set(k X)\nm(WITH_${k})",
        'function(m v)\nif(DEFINED ${v})\nmessage(STATUS "seen")\nendif()\nendfunction()\n'
        "set(k X)\nm(WITH_${k})",
        'if(WITH_X MATCHES "^WITH_X$")\nmessage(STATUS "seen undefined")\nendif()',
        'set(k X)\nif(WITH_${k} STREQUAL "")\nmessage(STATUS "seen empty")\nendif()',
        'if(WITH_X STREQUAL "") # cmake-codemod: ignore\nmessage(STATUS "seen empty")\nendif()',
    ],
)
def test_a_mirror_does_not_define_an_option_that_was_not_declared(reader):
    body = f'if(ELSEWHERE)\n{OPTION}endif()\n{reader}\nmessage(STATUS "seen end")\n'
    root = project("p", body, head=NO_COMPILER)
    cases = [[], ["-DELSEWHERE=1"]]
    before = [configure(root, *flags).seen for flags in cases]
    assert rewrite(root, prefix="P_").renames
    assert [configure(root, *flags).seen for flags in cases] == before


def test_inserted_lines_keep_out_of_a_block_of_options():
    block = '# What to build\noption(BUILD_TESTING "" ON)\noption({0}A "" ON)\n'
    block += '# Slow\noption({0}B "" ON)\n'
    readers = "configure_file(c.in one.h)\nconfigure_file(c.in two.h)\n"
    files = {"c.in": "#cmakedefine A\n#cmakedefine B\n"}
    root = project("p", f"{block.format('')}\n{readers}", files, NO_COMPILER)
    rewrite(root, prefix="P_")
    assert (root / "CMakeLists.txt").read_text() == (
        NO_COMPILER
        + 'include("${CMAKE_CURRENT_LIST_DIR}/cmake/RenamedOptions.cmake")\n'
        + block.format("P_")
        + '\n# c.in reads options by their old names.\nset(A "${P_A}")\nset(B "${P_B}")\n'
        + readers
        + "unset(A)\nunset(B)\n"
    )


def test_each_group_of_copies_stands_under_its_own_comment():
    body = "".join(f'option({name} "" ON)\n' for name in "ABC") + "set(B 0)\n"
    body += "configure_file(c.in one.h)\n"
    root = project("p", body, {"c.in": "#cmakedefine A\n#cmakedefine C\n"})
    rewrite(root, prefix="P_", rename={"B": "B_WANTED"})
    text = text_of(root)
    assert 'c.in reads options by their old names.\nset(A "${P_A}")\nset(C "${P_C}")\n' in text
    assert 'changes options under their old names.\nset(B "${B_WANTED}")\n' in text


def test_readers_in_many_folders_share_one_copy():
    folders = {f"{n}/CMakeLists.txt": "configure_file(../c.in c.out)\n" for n in "abcd"}
    body = OPTION + "".join(f"add_subdirectory({name})\n" for name in "abcd")
    assert_same_build(body, {**folders, "c.in": TEMPLATE}, "(d)\nunset(WITH_X)", "P_WITH_X")
    assert text_of(Path("after")).count(MIRROR) == 1


@pytest.mark.parametrize(
    ("code", "files", "expected"),
    [
        ("configure_file(c.in c.out)", {"c.in": "@WITH_X@ ${WITH_X}"}, "@P_WITH_X@ ${P_WITH_X}"),
        ("configure_file(c.in c.out @ONLY)", {"c.in": "@WITH_X@ ${WITH_X}"}, "_X@ ${WITH_X}"),
        ("configure_file(c.h.cmake c.out)", {"c.h.cmake": "/* @WITH_X@ */"}, "/* @P_WITH_X@ */"),
    ],
)
def test_the_projects_own_template_takes_the_new_name(code, files, expected):
    assert_same_build(f"{OPTION}{code}\n", files, expected, "P_WITH_X")
    assert MIRROR not in text_of(Path("after"))


@pytest.mark.parametrize(
    ("code", "files"),
    [
        ("", {"configure.ac": "AC_SUBST(WITH_X)"}),
        ("install(FILES c.in TYPE DATA)", {}),
        ("configure_file(c.in copy.out COPYONLY)", {}),
        ("configure_file(c.in other.out @ONLY)", {}),
        ("set(how @ONLY)\nconfigure_file(c.in other.out ${how})", {}),
        ("function(f WITH_X)\nconfigure_file(c.in other.out)\nendfunction()\nf(7)", {}),
    ],
)
def test_a_template_that_is_also_used_in_another_way_stays(code, files):
    template = "@WITH_X@ ${WITH_X}"
    body = f"{OPTION}configure_file(c.in c.out)\n{code}\n"
    assert_same_build(body, {"c.in": template, **files}, MIRROR, "P_WITH_X")
    assert Path("after/c.in").read_text() == template
