"""What `unused-code` removes, and all the ways in which a name is used without being seen."""

import re
from pathlib import Path
from textwrap import dedent

import pytest

from codemods import Settings, run
from codemods.language.variables import cmake_may_read
from codemods.rules.unused_code import UnusedCode
from codemods.testing import assert_rewrites
from tests.real_cmake import configure
from tests.rules.support import NO_COMPILER, project, rewrite
from tests.support import lay

ONLY = {"rule": (UnusedCode.name,)}


def function(name, body="", kind="function"):
    return f"{kind}({name})\n{body}end{kind}()\n"


REMOVED = {
    "a chain": ("set(A 1)\nset(B ${A})\nlist(APPEND B 2)\nstring(TOUPPER ${B} C)\n", ""),
    "a cycle": (function("ping", "  pong()\n") + function("pong", "  ping()\n", "macro"), ""),
    "its comment": ("add_test(a a)\n\n# Old.\nset(A 1)\n", "add_test(a a)\n"),
    "named in a comment": ("set(A 1)\n\n# message(${A})\n", "\n# message(${A})\n"),
    "a default": ("if(NOT DEFINED A)\n  set(A 1)\nendif()\n", ""),
    "an emptied block, and what it tests": (
        "set(L a b)\nforeach(x IN LISTS L)\n  if(x)\n    list(APPEND M ${x})\n  else()\n  endif()\n"
        "endforeach()\n",
        "",
    ),
    "one branch": (
        "set(T 1)\nif(T)\n  set(A 1)\nelse()\n  message(b)\nendif()\n",
        "set(T 1)\nif(NOT T)\n  message(b)\nendif()\n",
    ),
    "a check": ("check_include_file(a.h HAVE_A_H)\ncheck_type_size(int SIZEOF_INT)\n", ""),
    "the module of the last check": (
        "include(CheckTypeSize)\ninclude(CheckIncludeFile)\ncheck_type_size(int S)\n"
        "check_include_file(a.h A)\nmessage(${A})\n",
        "include(CheckIncludeFile)\ncheck_include_file(a.h A)\nmessage(${A})\n",
    ),
    "not a module that brings another check along": (
        "include(CheckTypeSize)\ncheck_type_size(int S)\n"
        "check_include_file(a.h A)\nmessage(${A})\n",
        "include(CheckTypeSize)\ncheck_include_file(a.h A)\nmessage(${A})\n",
    ),
    "not a module that a package may count on": (
        "include(CheckIncludeFile)\nfind_package(Wind)\ncheck_include_file(a.h A)\n",
        "include(CheckIncludeFile)\nfind_package(Wind)\n",
    ),
    "a local that only another function has too": (
        function("f", "  set(n 1)\n")
        + function("g", "  set(n 2)\n  message(${n})\n")
        + "f()\ng()\n",
        function("f") + function("g", "  set(n 2)\n  message(${n})\n") + "f()\ng()\n",
    ),
    "a result that no caller reads": (
        function("f", "  message(f)\n  set(OUT 1 PARENT_SCOPE)\n") + "f()\n",
        function("f", "  message(f)\n") + "f()\n",
    ),
    "after the last unknown package": (
        "find_package(Wind)\nset(A 1)\n",
        "find_package(Wind)\n",
    ),
    "before a known package": ("set(A 1)\nfind_package(ZLIB)\n", "find_package(ZLIB)\n"),
    "before a module of CMake's, by its path": (
        "set(A 1)\ninclude(${CMAKE_ROOT}/Modules/CTest.cmake)\n",
        "include(${CMAKE_ROOT}/Modules/CTest.cmake)\n",
    ),
    "missing code in an unused function": (
        "set(A 1)\n" + function("f", "  add_subdirectory(gone)\n"),
        "",
    ),
}


@pytest.mark.parametrize(("before", "after"), REMOVED.values(), ids=REMOVED)
def test_what_nothing_uses_goes(before, after):
    assert_rewrites(UnusedCode, NO_COMPILER + before, NO_COMPILER + after)


def test_a_folder_does_not_use_the_variable_of_its_sibling():
    top = NO_COMPILER + "add_subdirectory(a)\nadd_subdirectory(b)\n"
    kept = {"CMakeLists.txt": top, "b/CMakeLists.txt": "set(S b.c)\nmessage(${S})\n"}
    before, after = ("set(S a.c)\nmessage(a)\n", "message(a)\n")
    assert_rewrites(
        UnusedCode, kept | {"a/CMakeLists.txt": before}, kept | {"a/CMakeLists.txt": after}
    )


def test_a_copy_of_one_of_cmakes_modules_stays_as_it_is():
    unused, cleaned = function("f", "  set(v 1)\n  message(f)\n"), function("f", "  message(f)\n")
    top = NO_COMPILER + "include(cmake/FeatureSummary.cmake)\ninclude(cmake/Own.cmake)\nf()\n"
    kept = {"CMakeLists.txt": top, "cmake/FeatureSummary.cmake": unused}
    assert_rewrites(
        UnusedCode, kept | {"cmake/Own.cmake": unused}, kept | {"cmake/Own.cmake": cleaned}
    )


SHOW = 'message(STATUS "seen ${%s}")\n'
# In each, CMake shows the word "used" only as long as the code that gives it stays.
HIDDEN_USES = {
    "a callee reads the local": function("g", SHOW % "v")
    + function("f", "set(v used)\ng()\n")
    + "f()",
    "the caller names the local": function("f name", "set(v used)\n" + SHOW % "${name}") + "f(v)",
    "a joined name": "set(A_X used)\nforeach(k X)\n" + SHOW % "A_${k}" + "endforeach()",
    "two parts": "set(A_X used)\nset(p A)\nset(k X)\n" + SHOW % "${p}_${k}",
    "parts from parameters": "set(A_X used)\n"
    + function("g p k", SHOW % "${p}_${k}")
    + function("f a b", "g(${a} ${b})\n")
    + function("e", "f(${ARGN})\n")
    + "e(A X)",
    "a name from the user": 'set(gl used)\nset(B "" CACHE STRING "")\n' + SHOW % "${B}",
    "an edited name": "set(ABC used)\nstring(TOUPPER abc n)\n" + SHOW % "${n}",
    "an edited parameter": "set(ABC_DEF used)\n"
    + function("f x", 'string(TOUPPER ${x} n)\nstring(REPLACE "-" "_" n ${n})\n' + SHOW % "${n}")
    + "f(abc-def)",
    "a name from a file": "set(FROM_FILE used)\nfile(STRINGS names.dat n)\n" + SHOW % "${n}",
    "a list of all variables": "set(MY_A used)\nget_cmake_property(all VARIABLES)\n"
    'list(FILTER all INCLUDE REGEX "^MY")\n' + SHOW % "${all}",
    "a hidden scope": function("f where", "set(v used ${where})\n")
    + "f(PARENT_SCOPE)\n"
    + SHOW % "v",
    "a match": 'string(REGEX MATCH "u(sed)" whole "used")\n' + SHOW % "CMAKE_MATCH_0",
    "a match in a macro of a module": "include(match.cmake)\nfind_it()\n" + SHOW % "CMAKE_MATCH_0",
    "a computed call": function("on_x", 'message(STATUS "seen used")\n')
    + "set(k x)\ncmake_language(CALL on_${k})",
    "evaluated code": 'set(v used)\ncmake_language(EVAL CODE [[message(STATUS "seen ${v}")]])',
    "a deferred call": function("f", SHOW % "v") + "cmake_language(DEFER CALL f)\nset(v used)",
    "a callback": function("w", SHOW % "v")
    + function("f", "set(v used)\nset(T 1)\n")
    + "variable_watch(T w)\nf()",
    "a replaced command": function("f", 'message(STATUS "seen used")\n')
    + function("f", "_f()\n")
    + "f()",
    "an override": 'macro(find_package)\nmessage(STATUS "seen used")\nendmacro()\n'
    "include(CMakeFindDependencyMacro)\nfind_dependency(ZLIB)",
    "a template by a glob": "set(IN_ODD used)\nfile(GLOB t *.odd)\nconfigure_file(${t} t.out)",
    "a template that looks like a listfile": "set(IN_HEADER used)\nconfigure_file(c.h.cmake c.out)",
    "a template that is put together": "set(A_X used)\nset(k X)\n"
    'string(CONFIGURE "@A_${k}@" s)\n' + SHOW % "s",
    "a written template": "set(A_X used)\nset(k X)\n"
    'file(WRITE ${CMAKE_BINARY_DIR}/t.in "@A_${k}@")\n'
    "configure_file(${CMAKE_BINARY_DIR}/t.in t.out)",
    "generated code": "set(A_X used)\nset(k X)\n"
    'file(WRITE ${CMAKE_BINARY_DIR}/g.cmake "message(STATUS \\"seen \\${A_${k}}\\")")\n'
    "include(${CMAKE_BINARY_DIR}/g.cmake)",
    "a property's initial value": "define_property(TARGET PROPERTY MY_P "
    "INITIALIZE_FROM_VARIABLE K_MY_P)\n"
    + function("f", "set(K_MY_P used)\nadd_library(t INTERFACE IMPORTED GLOBAL)\n")
    + "f()\nget_target_property(p t MY_P)\n"
    + SHOW % "p",
    "a folder's definition": "add_subdirectory(sub)\n"
    "get_directory_property(d DIRECTORY sub DEFINITION IN_SUB)\n" + SHOW % "d",
    "a CMakeLists.txt that is included": "include(sub/CMakeLists.txt)\n" + SHOW % "IN_SUB",
    "a block that propagates": "block(PROPAGATE v)\nset(v used)\nendblock()\n" + SHOW % "v",
    "the prefix of a module's command": "set(W_LIBRARY_RELEASE used)\n"
    "include(SelectLibraryConfigurations)\nselect_library_configurations(W)\n" + SHOW % "W_LIBRARY",
}
FILES = {
    "names.dat": "FROM_FILE\n",
    "t.odd": "@IN_ODD@\n",
    "c.h.cmake": "#define A ${IN_HEADER}\n",
    "match.cmake": 'macro(find_it)\n  string(REGEX MATCH "used" whole "used")\nendmacro()\n',
    "sub/CMakeLists.txt": "set(IN_SUB used)\n",
}


@pytest.mark.parametrize("body", HIDDEN_USES.values(), ids=HIDDEN_USES)
def test_a_use_that_no_command_spells_keeps_the_code(body):
    root = project("p", body + "\n", FILES, head=NO_COMPILER)
    rewrite(root, **ONLY)
    assert "used" in configure(root, "-DB=gl").seen


KEPT = {
    "before project()": {"CMakeLists.txt": "set(BOARD pico)\n" + NO_COMPILER},
    "for an unknown package": "set(A 1)\nfind_package(Wind)\n",
    "for its command": "find_package(Wind)\n" + function("f", "set(a 1)\nwind_add()\n") + "f()\n",
    "for a package behind a known one": "set(ZLIB_USE_STATIC_LIBS 1)\nfind_package(PNG)\n",
    "for a fetched library": "set(INSTALL_GTEST OFF)\nFetchContent_MakeAvailable(googletest)\n",
    "an answer for a check": "set(HAVE_S 1)\nset(R_EXITCODE 0)\ncheck_type_size(int S)\n"
    "check_c_source_runs(code R)\nmessage(${S})\n",
    "for missing code": function("hook") + "set(A 1)\nadd_subdirectory(gone)\n",
    "for a package's template": "set(A 1)\nconfigure_file(${Wind_DIR}/a.in a)\n",
    "for a bundle": "set(MACOSX_BUNDLE_ICON_FILE a.icns)\n",
    "for a parent": 'set(A 1 PARENT_SCOPE)\nset(B 1 CACHE INTERNAL "")\n',
    "the environment": "set(ENV{A} 1)\n",
    "a watched folder": "file(GLOB A CONFIGURE_DEPENDS *.c)\n",
    "a check that stops": "check_ipo_supported(OUTPUT why)\n",
    "the headers that a type's check finds": "check_type_size(int S)\nmessage(${HAVE_STDINT_H})\n",
    "a suppressed guard": "if(WIN32) # cmake-codemod: ignore\n  set(A 1)\nendif()\n",
    "a suppressed body": function("f", "  message(a) # cmake-codemod: ignore[unused-code]\n"),
    "a documented command, and its result": {
        "CMakeLists.txt": NO_COMPILER + function("demo_find", "  set(FOUND 1)\n", "macro"),
        "README.md": "Call `demo_find()`.\n",
    },
    "a version that a script reads": {
        "CMakeLists.txt": NO_COMPILER + "set(DEMO_RELEASE 1.2)\n",
        "setup.py": "grep('DEMO_RELEASE', 'CMakeLists.txt')\n",
    },
    "a check that a source is waiting for": {
        "CMakeLists.txt": NO_COMPILER + "check_include_file(a.h HAVE_A_H)\n",
        "a.c": "#ifdef HAVE_A_H\n#endif\n",
    },
    "a module that nothing includes": {"CMakeLists.txt": NO_COMPILER, "Tools.cmake": function("f")},
    "what an installed module includes": {
        "CMakeLists.txt": NO_COMPILER + "include(a.cmake)\ninstall(FILES a.cmake DESTINATION x)\n",
        "a.cmake": "include(${CMAKE_CURRENT_LIST_DIR}/b.cmake)\n",
        "b.cmake": "set(A 1)\n" + function("f"),
    },
    "a module that a package file includes": {
        "CMakeLists.txt": NO_COMPILER + "include(Tools.cmake)\nconfigure_file(c.in c)\n",
        "c.in": "include(@PROJECT_SOURCE_DIR@/Tools.cmake)\n",
        "Tools.cmake": function("f"),
    },
    "a file that does not parse": {
        "CMakeLists.txt": NO_COMPILER + "set(A 1)\n" + function("f"),
        "third_party/x/CMakeLists.txt": "F(${A}\n",
    },
}


@pytest.mark.parametrize("files", KEPT.values(), ids=KEPT)
def test_what_others_may_use_stays(files):
    files = NO_COMPILER + files if isinstance(files, str) else files
    assert not assert_rewrites(UnusedCode, files)


def test_a_cache_entry_that_nothing_reads_is_reported_and_stays():
    body = """\
        option(OLD "" ON)
        mark_as_advanced(OLD)
        option(FOR_DEAD_CODE "" ON)
        set(A ${FOR_DEAD_CODE})
        option(WITH_X "" ON)
        foreach(k X)
          message(${WITH_${k}})
        endforeach()
        """
    before = NO_COMPILER + dedent(body)
    findings = assert_rewrites(UnusedCode, before, before.replace("set(A ${FOR_DEAD_CODE})\n", ""))
    assert [finding.line for finding in findings if not finding.fixed] == [3, 5]


def test_a_document_outside_the_given_folder_counts():
    files = {"cmake/Tools.cmake": function("demo_tool"), "README.md": "Call demo_tool.\n"}
    root = project("p", "include(cmake/Tools.cmake)\n", files, head=NO_COMPILER)
    assert not run(root / "cmake", Settings(**ONLY)).changes
    (root / "README.md").unlink()
    assert run(root / "cmake", Settings(**ONLY)).changes


def test_review_can_take_unrelated_code_apart_but_not_a_chain():
    body = "set(A 1)\nset(OTHER 1)\nmath(EXPR B ${A}+1)\n"
    plan = run(lay("p", {"CMakeLists.txt": NO_COMPILER + body}), Settings(**ONLY))
    assert [fix.message for fix in plan.fixes] == ["nothing uses A, B", "nothing uses OTHER"]
    (change,) = plan.select(plan.fixes[:1]).changes
    assert change.after.decode() == NO_COMPILER + "set(OTHER 1)\n"


def test_review_cannot_take_a_module_from_its_check():
    body = "include(CheckIncludeFile)\nmessage(a)\ncheck_include_file(a.h HAVE_A)\n"
    plan = run(lay("p", {"CMakeLists.txt": NO_COMPILER + body}), Settings(**ONLY))
    assert [fix.message for fix in plan.fixes] == ["nothing uses HAVE_A"]


def test_the_variables_of_cmakes_own_templates_are_known():
    root = project("p", SHOW % "CMAKE_ROOT", head=NO_COMPILER)
    modules = Path(configure(root).seen, "Modules")
    for name in ("DartConfiguration.tcl.in", "MacOSXBundleInfo.plist.in"):
        variables = re.findall(r"[@{](\w+)[@}]", (modules / name).read_text())
        # Those of CUDA are named after a package.
        assert [v for v in variables if not (cmake_may_read(v) or v.startswith("CUDA_"))] == []


@pytest.mark.parametrize(
    ("module", "command"),
    [
        ("CTestConfig.cmake", "include(CTest)"),
        ("CMakeZedInformation.cmake", "enable_language(Zed)"),
        ("FindZLIB.cmake", "find_package(PNG)"),
    ],
)
def test_a_variable_stays_for_a_module_that_cmake_itself_runs(module, command):
    root = project("p", f"set(HOUR 1)\n{command}\n", {module: "message(${HOUR})\n"}, NO_COMPILER)
    assert run(root, Settings(**ONLY)).changes == ()


def test_a_variable_stays_that_the_export_header_reads():
    body = "set(COMPILER_HAS_DEPRECATED 0)\ngenerate_export_header(a)\n"
    assert run(project("p", body), Settings(**ONLY)).changes == ()


@pytest.mark.parametrize("rest", ["", "message(used)\n"])
def test_a_module_that_is_left_without_code_is_reported(rest):
    top = {"CMakeLists.txt": NO_COMPILER + "include(m.cmake)\n"}
    before = top | {"m.cmake": "# Helpers.\n\nif(WIN32)\n  set(A 1)\nendif()\n" + rest}
    plan = run(lay("p", before), Settings(**ONLY))
    remaining = [finding.message for finding in plan.findings if not finding.fixed]
    assert ["no code is left" in message for message in remaining] == [True] * (not rest)
