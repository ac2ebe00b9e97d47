"""`--remove-option`: the new tree builds what the old one does at that value."""

import shutil
from pathlib import Path

import pytest

from codemods import Settings, UsageError, run, write
from codemods.language.genex_folding import fold_expressions
from codemods.rules.remove_option import RemoveOption
from codemods.testing import assert_rewrites
from codemods.verify import Options, verify_plan
from tests.real_cmake import configure
from tests.rules.support import NO_COMPILER, project, rewrite, text_of
from tests.support import CMAKE, REPOSITORY, lay, tool

OPTION = 'option(DEMO_X "" ON)\n'
SHOW = 'message(STATUS "seen ${DEMO_X}")\n'
TEST = 'if(DEMO_X)\n  message(STATUS "seen on")\nelse()\n  message(STATUS "seen off")\nendif()\n'


def removing(value="ON", name="DEMO_X", **more):
    """As a settings file asks for it, so that a second run is no error."""
    jobs = ("remove_option",)
    return {"remove_option": {name: value, **more}, "named_jobs": jobs, "standing_jobs": jobs}


def assert_removes(before, after, value="ON", files=None, files_after=None):
    files = files or {}
    return assert_rewrites(
        RemoveOption,
        {"CMakeLists.txt": NO_COMPILER + before, **files},
        {"CMakeLists.txt": NO_COMPILER + after, **files, **(files_after or {})},
        Settings(**removing(value)),
    )


REWRITES = {
    "another spelling": (
        "yes",
        OPTION + "if(NOT DEMO_X)\n  a()\nendif()\nb(${DEMO_X})\n",
        "b(yes)\n",
    ),
    "a comparison": ("ON", OPTION + "if(DEMO_X STREQUAL ON)\n  a()\nendif()\n", "a()\n"),
    "a cached string": (
        "gl",
        'set(DEMO_X vk CACHE STRING "")\nset_property(CACHE DEMO_X PROPERTY STRINGS gl vk)\n'
        'if(DEMO_X STREQUAL "vk")\n  a()\nendif()\nb(src/${DEMO_X}.c)\n',
        "b(src/gl.c)\n",
    ),
    "a default of its own": (
        "OFF",
        'if(WIN32)\n  set(D ON)\nelse()\n  set(D OFF)\nendif()\noption(DEMO_X "" ${D})\n',
        "",
    ),
    "an early return": (
        "OFF",
        OPTION + "a()\nif(NOT DEMO_X)\n  return()\nendif()\nif(B)\n  b()\nendif()\n",
        "a()\n",
    ),
    "a line of a summary": (
        "ON",
        OPTION + 'message(STATUS "DEMO_X: ${DEMO_X}")\nadd_feature_info(X DEMO_X "x")\n',
        'add_feature_info(X ON "x")\n',
    ),
    "a plain wrapper": (
        "ON",
        'macro(demo_option n)\n  option(${n} "" ON)\nendmacro()\ndemo_option(DEMO_X)\n'
        "if(DEMO_X)\n  a()\nendif()\n",
        "a()\n",
    ),
    "a wrapper that chooses the default, and prints": (
        "ON",
        'function(demo_option n)\n  cmake_parse_arguments(A LATE "" "" ${ARGN})\n  if(A_LATE)\n'
        '    option(${n} "" OFF)\n  else()\n    option(${n} "" ON)\n  endif()\n'
        '  add_feature_info(${n} ${n} "")\nendfunction()\ndemo_option(DEMO_X LATE)\n'
        "if(DEMO_X)\n  a()\nendif()\n",
        "a()\n",
    ),
    "a wrapper that gives way to a variable": (
        "ON",
        'macro(demo_set n)\n  if(NOT DEFINED ${n})\n    set(${n} OFF CACHE BOOL "")\n  endif()\n'
        "endmacro()\ndemo_set(DEMO_X)\nif(DEMO_X)\n  a()\nendif()\n",
        "a()\n",
    ),
    "its name as text beside its value": (
        "ON",
        OPTION + "add_definitions(-DDEMO_X=${DEMO_X})\n",
        "add_definitions(-DDEMO_X=ON)\n",
    ),
    "the modules that only it needed": (
        "OFF",
        "include(CMakeDependentOption)\ninclude(CheckTypeSize)\ninclude(CheckSymbolExists)\n"
        'cmake_dependent_option(DEMO_X "" ON UNIX OFF)\n'
        "if(DEMO_X)\n  check_type_size(int S)\n  a(${S})\nendif()\n",
        "include(CheckSymbolExists)\n",
    ),
    "a computed name that is sure": (
        "ON",
        'set(P DEMO)\noption(${P}_X "" ON)\nif(${P}_X)\n  a()\nendif()\n',
        "a()\n",
    ),
    "a write in the dead branch": (
        "OFF",
        OPTION + "if(DEMO_X)\n  set(DEMO_X ${B})\nendif()\nif(DEMO_X)\n  a()\nendif()\n",
        "",
    ),
    "a write that changes nothing": (
        "OFF",
        OPTION + "if(WIN32)\n  set(DEMO_X FALSE)\nendif()\nif(DEMO_X)\n  a()\nendif()\n",
        "",
    ),
    "a declaration in each branch": (
        "ON",
        f'if(A)\n  {OPTION}else()\n  option(DEMO_X "" OFF)\nendif()\nif(DEMO_X)\n  a()\nendif()\n',
        "a()\n",
    ),
    "a default for each platform": (
        "ON",
        f'if(A)\n  {OPTION}else()\n  option(DEMO_X "" OFF)\nendif()\nwhile(DEMO_X)\nendwhile()\n',
        "set(DEMO_X ON)\nwhile(DEMO_X)\nendwhile()\n",
    ),
    "a missing module, which may change it": (
        "ON",
        OPTION + "if(DEMO_X)\n  include(lib/Gone.cmake)\nendif()\n" + TEST,
        "set(DEMO_X ON)\ninclude(lib/Gone.cmake)\n" + TEST,
    ),
    "a platform's option": (
        "ON",
        f"if(APPLE)\n  {OPTION}endif()\nif(APPLE AND DEMO_X)\n  a()\nendif()\n",
        "if(APPLE)\n  a()\nendif()\n",
    ),
    "a platform's option that all platforms test": (
        "ON",
        f"if(APPLE)\n  {OPTION}endif()\n{TEST}",
        f"if(APPLE)\n  set(DEMO_X ON)\nendif()\n{TEST}",
    ),
    "a dependent option": (
        "ON",
        'cmake_dependent_option(DEMO_X "" ON "A OR B;UNIX" OFF)\n' + TEST,
        "if((A OR B) AND UNIX)\n  set(DEMO_X ON)\nelse()\n  set(DEMO_X OFF)\nendif()\n" + TEST,
    ),
    "a dependent option that is off": (
        "OFF",
        'cmake_dependent_option(DEMO_X "" ON "UNIX" OFF)\nif(DEMO_X)\n  a()\nendif()\n',
        "",
    ),
    "one of another option's conditions": (
        "ON",
        OPTION + 'cmake_dependent_option(Y "" ${DEMO_X} "DEMO_X;UNIX" OFF)\n',
        'cmake_dependent_option(Y "" ON "UNIX" OFF)\n',
    ),
    "generator expressions": (
        "OFF",
        OPTION + "target_compile_definitions(t\n  PUBLIC $<$<BOOL:${DEMO_X}>:A>\n"
        '  PRIVATE "$<IF:$<BOOL:${DEMO_X}>,B,C>")\n'
        "target_link_libraries(t PRIVATE $<$<BOOL:${DEMO_X}>:m>)\n"
        "add_test(NAME t COMMAND t $<$<BOOL:${DEMO_X}>:-v>)\n",
        'target_compile_definitions(t\n  PRIVATE "C")\n'
        "add_test(NAME t COMMAND t $<$<BOOL:OFF>:-v>)\n",
    ),
    "expressions that must stay": (
        "ON",
        OPTION + "target_include_directories(t PUBLIC $<$<BOOL:${DEMO_X}>:/src>)\n"
        "target_include_directories(t SYSTEM PRIVATE $<$<NOT:$<BOOL:${DEMO_X}>>:/src>)\n"
        "target_link_libraries(t debug $<$<NOT:$<BOOL:${DEMO_X}>>:m>)\n",
        "target_include_directories(t PUBLIC $<$<BOOL:ON>:/src>)\n"
        "target_link_libraries(t debug $<$<NOT:$<BOOL:ON>>:m>)\n",
    ),
    "an expression in a list": (
        "OFF",
        OPTION + "set(L m)\nlist(APPEND L $<$<BOOL:${DEMO_X}>:z>)\nlink_libraries(${L})\n",
        "set(L m)\nlink_libraries(${L})\n",
    ),
    "beside another option's value": (
        "ON",
        OPTION + 'option(Y "" ON)\nif(${DEMO_X} AND ${Y})\n  a()\nendif()\n',
        'option(Y "" ON)\nif(${Y})\n  a()\nendif()\n',
    ),
    "a suppressed command in the dead branch": (
        "OFF",
        OPTION + "if(DEMO_X)\n  a() # cmake-codemod: ignore\nendif()\n",
        "set(DEMO_X OFF)\nif(DEMO_X)\n  a() # cmake-codemod: ignore\nendif()\n",
    ),
}


@pytest.mark.parametrize(("value", "before", "after"), REWRITES.values(), ids=REWRITES)
def test_the_choice_leaves_no_trace(value, before, after):
    known = "".join(f"function({name})\nendfunction() # cmake-codemod: ignore\n" for name in "ab")
    assert_removes(known + before, known + after, value)


@pytest.mark.parametrize(
    ("text", "folded"),
    [
        ("$<$<AND:$<BOOL:T>,$<CONFIG:Debug>>:a>", "$<$<CONFIG:Debug>:a>"),
        ("$<$<OR:$<BOOL:T>,$<CONFIG:Debug>>:a,b>", "a,b"),
        ("$<$<AND:$<NOT:$<BOOL:T>>,$<CONFIG:Debug>>:a>", ""),
        ("$<IF:$<CONFIG:Debug>,$<$<BOOL:T>:a,b>,c>", "$<IF:$<CONFIG:Debug>,$<1:a,b>,c>"),
        ("-DA=$<BOOL:F>$<1:x>", "-DA=0$<1:x>"),
    ],
)
def test_generator_expressions_fold(text, folded):
    assert fold_expressions(text, {"T": True, "F": False}.get) == folded


TEMPLATE = "configure_file(t.in t.out)\n"


@pytest.mark.parametrize(
    ("value", "body"),
    [
        ("OFF", "function(f own other)\nadd_compile_options(${own})\nendfunction()\nf(% b)\n"),
        ("OFF", "list(APPEND all %)\nforeach(each ${all})\nendforeach()\n"),
        ("ON", "add_test(NAME t COMMAND echo % last)\n"),
    ],
)
def test_an_expression_that_may_give_nothing_stays_where_arguments_are_counted(value, body):
    before = body.replace("%", "$<$<BOOL:${DEMO_X}>:${MORE}>")
    assert_removes(OPTION + before, before.replace("${DEMO_X}", value), value)


EXPORT = "install(TARGETS t EXPORT e)\ninstall(EXPORT e DESTINATION c)\n"
SPELLING_COUNTS = {
    "a list of paths": (
        "ON",
        "$<BUILD_INTERFACE:${DIRS}>",
        "set(DIRS /a /b)\ntarget_include_directories(t PUBLIC %)\n",
    ),
    "a target that is not exported": (
        "ON",
        "inner",
        "add_library(inner a.c)\nadd_library(t a.c)\ntarget_link_libraries(t PRIVATE %)\n" + EXPORT,
    ),
    "a property that would not be found": (
        "OFF",
        "A",
        "target_compile_definitions(t PRIVATE %)\nget_target_property(d t COMPILE_DEFINITIONS)\n"
        "add_compile_definitions(${d})\n",
    ),
    "a property that is taken apart": (
        "ON",
        "-Werror",
        "target_compile_options(t PRIVATE %)\nget_target_property(o t COMPILE_OPTIONS)\n"
        "list(REMOVE_ITEM o -Werror)\nadd_compile_options(${o})\n",
    ),
    "an output folder": (
        "ON",
        "x",
        "set_property(TARGET t PROPERTY RUNTIME_OUTPUT_DIRECTORY /%)\n",
    ),
    "an installed folder": ("OFF", "/d", "install(DIRECTORY % DESTINATION share)\n"),
    "a keyword": ("ON", "COMMENT", "add_custom_target(t COMMAND echo %)\n"),
}


@pytest.mark.parametrize(
    ("value", "content", "body"), SPELLING_COUNTS.values(), ids=SPELLING_COUNTS
)
def test_an_expression_stays_where_more_than_its_result_counts(value, content, body):
    before = body.replace("%", f"$<$<BOOL:${{DEMO_X}}>:{content}>")
    assert_removes(OPTION + before, before.replace("${DEMO_X}", value), value)


def test_an_interface_library_keeps_its_type_when_its_last_source_goes():
    before = OPTION + "add_library(t INTERFACE $<$<BOOL:${DEMO_X}>:a.h>)\n"
    assert_removes(before, "add_library(t INTERFACE)\n", "OFF")


def test_an_option_behind_a_return_gets_its_value_only_there():
    inner = {"inner/CMakeLists.txt": "if(NOT ELSEWHERE)\n  return()\nendif()\n" + OPTION}
    root = project("p", "add_subdirectory(inner)\n" + TEST, inner, NO_COMPILER)
    rewrite(root, **removing())
    assert (configure(root).seen, configure(root, "-DELSEWHERE=1").seen) == ("off", "on")


FILES = {
    "t.in": "#cmakedefine01 DEMO_X\n",
    "inner/CMakeLists.txt": OPTION,
    "third_party/lib/CMakeLists.txt": "cmake_minimum_required(VERSION 3.10)\n"
    'option(DEMO_X "" OFF)\n' + TEST,
}
STILL_READ = {
    "a template": OPTION + TEMPLATE,
    "a template above the declaration's folder": "add_subdirectory(inner)\n" + TEMPLATE,
    "declared in a function": f"function(f)\n{OPTION}endfunction()\nf()\n{TEMPLATE}",
    "declared in a block": f"block()\n{OPTION}endblock()\n{TEMPLATE}",
    "a vendored option": OPTION + "add_subdirectory(third_party/lib)\n",
    "the cache": OPTION + 'message(STATUS "seen $CACHE{DEMO_X}")\n',
    "its choices": OPTION + "set_property(CACHE DEMO_X PROPERTY STRINGS ON OFF)\n"
    'get_property(choices CACHE DEMO_X PROPERTY STRINGS)\nmessage(STATUS "seen ${choices}")\n',
    "a forced value": OPTION + TEST + 'set(DEMO_X OFF CACHE BOOL "" FORCE)\n' + TEST,
    "a value for a while": OPTION + "set(DEMO_X OFF)\n" + TEST + "unset(DEMO_X)\n" + TEST,
    "a loop that turns it off": OPTION + f"foreach(i 1 2)\n{TEST}set(DEMO_X OFF)\nendforeach()\n",
    "a function that turns it off": OPTION
    + "function(off name)\nset(${name} OFF PARENT_SCOPE)\nendfunction()\noff(DEMO_X)\n"
    + TEST,
    "a parameter of that name": OPTION + f"function(f DEMO_X)\n{TEST}endfunction()\nf(OFF)\n{TEST}",
    "a caller's parameter": OPTION
    + f"function(g)\n{TEST}endfunction()\nfunction(f DEMO_X)\ng()\nendfunction()\nf(OFF)\n",
    "a loop's variable": OPTION + f"foreach(DEMO_X OFF)\n{TEST}endforeach()\n",
    "a name that is handed on": OPTION
    + 'function(f name)\nmessage(STATUS "seen ${${name}}")\nendfunction()\nf(DEMO_X)\n',
    "a name of two unknown parts": OPTION
    + 'function(g p k)\nmessage(STATUS "seen ${${p}_${k}}")\nendfunction()\n'
    "function(f)\ng(${ARGN})\nendfunction()\nfunction(e)\nf(${ARGN})\nendfunction()\ne(DEMO X)\n",
    "a #cmakedefine of a joined name": OPTION
    + 'foreach(f X)\nstring(APPEND t "#cmakedefine DEMO_${f}\\n")\nendforeach()\n'
    'string(CONFIGURE "${t}" header)\nmessage(STATUS "seen ${header}")\n',
    "a while()": OPTION + 'while(DEMO_X)\nmessage(STATUS "seen once")\nbreak()\nendwhile()\n',
    "a condition that may vanish": OPTION
    + 'set(c "${B}" NOT UNIX)\nif(${c} OR DEMO_X)\nmessage(STATUS "seen on")\nendif()\n',
    "a list of the cache": OPTION + "get_cmake_property(all CACHE_VARIABLES)\n"
    'list(FILTER all INCLUDE REGEX "^DEMO")\nmessage(STATUS "seen ${all}")\n',
    "a deferred call": OPTION + 'cmake_language(DEFER CALL message STATUS "seen ${DEMO_X}")\n'
    "set(DEMO_X OFF)\n",
    "a match that outlasts its test": OPTION
    + 'if("a" MATCHES "(a)" OR DEMO_X)\nendif()\nmessage(STATUS "seen ${CMAKE_MATCH_1}")\n',
}


@pytest.mark.parametrize("body", STILL_READ.values(), ids=STILL_READ)
def test_what_still_reads_it_sees_what_it_saw(body):
    used = {name: text for name, text in FILES.items() if name.split("/")[0] in body}
    root = project("p", body, used, head=NO_COMPILER)
    seen = configure(root, "-DDEMO_X=ON").seen
    assert not rewrite(root, **removing()).held
    assert OPTION not in text_of(root)
    assert configure(root).seen == seen != ""


@pytest.mark.parametrize(
    ("name", "reader"),
    [
        ("BUILD_TESTING", "include(CTest)\n"),
        ("CMAKE_POSITION_INDEPENDENT_CODE", "add_library(t t.c)\n"),
        ("ZLIB_USE_STATIC_LIBS", "find_package(PNG)\n"),
    ],
)
def test_cmake_and_packages_get_a_variable_that_leaves_a_parent_alone(name, reader):
    before, after = (f'option({name} "" ON)\n', f"set({name} OFF)\n")
    settings = Settings(**removing("OFF", name))
    assert_rewrites(
        RemoveOption, NO_COMPILER + before + reader, NO_COMPILER + after + reader, settings
    )


HELD = {
    "may set it before": "if(WIN32)\n  set(DEMO_X OFF)\nendif()\n" + OPTION + TEST,
    "reads it first": 'string(CONFIGURE "#cmakedefine DEMO_X" text)\nmessage(${text})\n' + OPTION,
    "is skipped": "# cmake-codemod: ignore\n" + OPTION + TEST,
    "may do more": 'macro(demo_option n)\n  if(APPLE)\n    option(${n} "" ON)\n  endif()\n'
    "endmacro()\ndemo_option(DEMO_X)\n" + TEST,
    "asks for its TYPE": OPTION + "get_property(t CACHE DEMO_X PROPERTY TYPE)\nmessage(${t})\n",
    "runs a command whenever it is read": "function(told)\nendfunction()\n"
    "variable_watch(DEMO_X told)\n" + OPTION + TEST,
    "is computed": 'foreach(n X Z)\n  option(DEMO_${n} "" ON)\nendforeach()\n' + TEST,
    "still sees the user's value": 'cmake_dependent_option(DEMO_X "" ON WIN32 OFF)\n'
    "unset(DEMO_X)\n" + TEST,
}


@pytest.mark.parametrize(("reason", "body"), HELD.items(), ids=HELD)
def test_an_option_that_cannot_go_holds_the_job_and_not_the_others(reason, body):
    root = project("p", body + 'option(Y "" ON)\n', head=NO_COMPILER)
    (held,) = rewrite(root, **removing(Y="ON")).held
    assert reason in held.message
    assert (root / "CMakeLists.txt").read_text() == NO_COMPILER + body


@pytest.mark.parametrize(
    "wrapper",
    [
        'option(${ARGV0} "" ON)\nmessage(STATUS "seen ${${ARGV0}}")\nlist(APPEND ALL ${ARGV0})\n',
        'foreach(n ${ARGN})\noption(${n} "" ON)\nendforeach()\n',
        'if(APPLE)\noption(${ARGV0} "" ON)\nelse()\nunset(${ARGV0} CACHE)\nendif()\n',
        'option(${ARGV0} "" ON)\ntell("${${ARGV0}}")\n',
    ],
    ids=["keeps a list", "declares several", "may unset it", "hands its value on"],
)
def test_a_wrapper_that_does_more_stays_and_gets_the_value(wrapper):
    call = f"macro(demo_option)\n{wrapper}endmacro()\ndemo_option(DEMO_X DEMO_Z)\n"
    call = 'function(tell text)\nmessage(STATUS "seen ${text}")\nendfunction()\n' + call
    root = project("p", call + TEST + 'message(STATUS "seen ${ALL} ${DEMO_Z}")\n', head=NO_COMPILER)
    seen = configure(root, "-DDEMO_X=OFF").seen
    (held,) = rewrite(root, **removing("OFF")).held
    assert "its value is now fixed" in held.message
    assert "if(DEMO_X)" not in text_of(root)
    assert configure(root).seen == seen


def test_new_lines_move_out_with_their_branch():
    inner = 'if(DEMO_X)\n  cmake_dependent_option(DEMO_Z "" ON UNIX OFF)\nendif()\n'
    reader = "message(${DEMO_Z})\n"
    root = project("p", OPTION + inner + reader, head=NO_COMPILER)
    rewrite(root, **removing(DEMO_Z="ON"))
    assert "if(UNIX)\n  set(DEMO_Z ON)\nelse()\n  set(DEMO_Z OFF)\nendif()\n" in text_of(root)


def test_new_lines_keep_their_endif_below_one_that_goes():
    body = (
        OPTION + 'if(DEMO_X)\n  a()\nendif()\noption(Z "" ON)\nadd_subdirectory(${ELSEWHERE} e)\n'
    )
    root = project("p", body, head=NO_COMPILER)
    rewrite(root, **removing(Z="ON"))
    assert 'if(NOT DEFINED Z)\n  set(Z ON CACHE INTERNAL "")\nendif()\n' in text_of(root)


def test_a_parent_keeps_its_own_entry_of_a_common_name():
    body = 'option(BUILD_TESTING "" ON)\nadd_subdirectory(lib)\n'
    root = project("p", body, head=NO_COMPILER)
    rewrite(root, **removing("OFF", "BUILD_TESTING"))
    show = 'message(STATUS "seen ${BUILD_TESTING}")\n'
    old_library = 'cmake_minimum_required(VERSION 3.10)\noption(BUILD_TESTING "" ON)\n'
    lay(root, {"lib/CMakeLists.txt": old_library + show})
    parent = 'option(BUILD_TESTING "" ON)\nadd_subdirectory(../p p)\n' + show
    assert configure(root).seen == "OFF"
    assert configure(project("app", parent, head=NO_COMPILER)).seen == "OFF | ON"


@pytest.mark.parametrize(
    "body", ["include(build/info.cmake)\n", "get_cmake_property(v VARIABLES)\n"]
)
def test_another_project_in_the_tree_neither_changes_nor_reads_it(body):
    files = {"conan/CMakeLists.txt": NO_COMPILER + body}
    assert_removes(OPTION + TEST, 'message(STATUS "seen on")\n', files=files)


def test_a_cache_entry_that_only_the_dead_code_read_is_listed():
    entries = 'find_program(DEMO_TOOL tool)\noption(DEMO_UNREAD "" ON)\n'
    dead = "if(DEMO_X)\n  execute_process(COMMAND ${DEMO_TOOL})\nendif()\n"
    findings = assert_removes(OPTION + entries + dead, entries, "OFF")
    (left,) = (finding for finding in findings if not finding.fixed)
    assert "nothing reads the cache entry DEMO_TOOL any more" in left.message


def test_the_end_of_a_sentence_is_no_part_of_the_value():
    findings = assert_removes(OPTION, "", files={"README.md": "Give cmake -DDEMO_X=ON.\n"})
    assert "is mentioned here" in findings[-1].message


def test_a_cache_file_is_listed_and_declares_nothing():
    files = {
        "caches/small.cmake": 'set(DEMO_X OFF CACHE BOOL "")\n',
        "caches/tiny.cmake": "include(${CMAKE_CURRENT_LIST_DIR}/small.cmake)\n",
    }
    hook = "include(${HOOK})\n"
    findings = assert_removes(hook + OPTION, hook, files=files)
    assert [f.path.name for f in findings if not f.fixed] == ["small.cmake"]


FLAGS = {
    "two in a row": ("ci.sh", "cmake -DDEMO_X=ON -D DEMO_X:BOOL=1 ..\n", "cmake ..\n"),
    "quoted": ("ci.sh", 'cmake "-DDEMO_X=ON" -DDEMO_X="ON" .\n', "cmake .\n"),
    "a middle line": ("ci.sh", "cmake \\\n  -DDEMO_X=ON \\\n  .\n", "cmake \\\n  .\n"),
    "the last line": ("ci.bat", "cmake . ^\r\n  -DDEMO_X=ON\r\nrem\r\n", "cmake .\r\nrem\r\n"),
    "a variable": ("ci.sh", 'CMAKE_ARGS="-DDEMO_X=ON -DA=1"\n', 'CMAKE_ARGS="-DA=1"\n'),
    "folded lines": (
        "ci.yml",
        "run: >\n  cmake .\n  -DDEMO_X=ON\n  -DA=1\n",
        "run: >\n  cmake .\n  -DA=1\n",
    ),
    "a list": ("b.py", 'run(["cmake", "-DDEMO_X=ON", "."])\n', 'run(["cmake", "."])\n'),
    "all of a value": ("ci.yml", "cmake_args: -DDEMO_X=ON\n", None),
    "a matrix": ("ci.yml", 'cmake_args: ["-DDEMO_X=ON", "-DA=1"]\n', None),
    "a choice": ("ci.yml", "run: cmake . ${{ a && '-DDEMO_X=ON' || '' }}\n", None),
    "a computed value": ("ci.sh", "cmake . -DDEMO_X=ON$more\n", None),
    "more in quotes": ("ci.sh", 'cmake . -DDEMO_X=ON"$more"\n', None),
    "another word in quotes": ("ci.sh", "cmake . -DDEMO_X=ON' b'\n", None),
    "more behind a comma": ("ci.sh", "cmake . -DDEMO_X=ON,b\n", None),
    "a list of several lines": (
        "b.py",
        'cmake_args = [\n  f(a),\n  "-DDEMO_X=ON",\n  "-DA=1",\n]\n',
        'cmake_args = [\n  f(a),\n  "-DA=1",\n]\n',
    ),
    "a tuple": ("b.py", 'cmake_args = ("-DA=1", "-DDEMO_X=ON")\n', None),
    "a call": ("b.py", 'cmake_args.insert(0, "-DDEMO_X=ON")\n', None),
    "a table": ("b.py", 'cmake_args = {"a": "-DDEMO_X=ON", "b": "-DB=1"}\n', None),
    "a part of an item": ("b.py", 'run(["cmake", "-DDEMO_X=ON" if a else "-DA=1"])\n', None),
    "a wrapper's argument": ("ci.sh", "build_cmake dir -DDEMO_X=ON Release\n", None),
    "a comparison": ("ci.sh", 'if [ "$CMAKE_ARGS" = "-DA=1 -DDEMO_X=ON" ]; then\n', None),
    "a search": ("ci.sh", "sed 's/cmake -DDEMO_X=ON /cmake /' f\n", None),
    "all of a string": ("ci.sh", 'CMAKE_ARGS+=" -DDEMO_X=ON"\n', None),
    "an explanation": ("README.md", "* `-DDEMO_X=ON`: turns it on.\n", None),
    "a preset's only entry": (
        "CMakePresets.json",
        '{"configurePresets": [{"cacheVariables": {\n "DEMO_X": {"value": true}\n}}]}',
        '{"configurePresets": [{"cacheVariables": {}}]}',
    ),
}


@pytest.mark.parametrize(("name", "before", "after"), FLAGS.values(), ids=FLAGS)
def test_a_flag_leaves_a_command_or_is_listed(name, before, after):
    findings = assert_removes(OPTION, "", "ON", {name: before}, {name: after or before})
    assert [f.path.name for f in findings if not f.fixed] == ([] if after else [name])


@pytest.mark.parametrize("value", ['"${X}"', "'a b'", "`which x`"])
def test_a_value_in_quotes_is_not_taken_for_an_empty_one(value):
    script = {"ci.sh": f"cmake -DDEMO_X={value} ..\n"}
    findings = assert_removes(OPTION, "", "OFF", script, script)
    assert "is mentioned here" in findings[-1].message


@pytest.mark.parametrize(
    ("sample", "name"), [("released-aliases", "TAIL"), ("released-0.2.0/project", "ZIP_WITH_ZSTD")]
)
def test_the_aliases_of_a_released_version_go_with_the_option(sample, name):
    root = Path(shutil.copytree(REPOSITORY / "tests/data" / sample, "p")).resolve()
    rewrite(root, **removing("OFF", name))
    assert f"renamed_option({name.removeprefix('ZIP_')} " not in text_of(root)
    has_other_rows = name == "TAIL"
    assert ("RenamedOptions" in text_of(root)) is has_other_rows
    assert (root / "cmake/RenamedOptions.cmake").exists() is has_other_rows


def test_an_own_option_in_front_of_cmakes_leaves_its_value_there():
    body = 'option(BUILD_TESTING "" ON)\n' + TEST.replace("DEMO_X", "BUILD_TESTING")
    root = project("p", body, head=NO_COMPILER)
    write(run(root, Settings(rename={"BUILD_TESTING": "DEMO_X"})))
    rewrite(root, **removing("OFF"))
    assert "DEMO_X" not in text_of(root)
    assert "set(BUILD_TESTING OFF)\n" in text_of(root)


def test_missing_code_still_gets_the_name_from_before_a_rename():
    root = project(
        "p", 'option(X "" OFF)\nif(X)\nendif()\nadd_subdirectory(lib)\n', head=NO_COMPILER
    )
    write(run(root, Settings(prefix="DEMO_")))
    rewrite(root, **removing())
    lay(root, {"lib/CMakeLists.txt": 'message(STATUS "seen ${X}")\n'})
    assert configure(root).seen == "ON"


def test_verification_gives_the_value_to_the_old_tree_only():
    body = 'option(DEMO_X "" OFF)\nfile(WRITE ${CMAKE_BINARY_DIR}/x.txt "${DEMO_X}")\n'
    root = project("p", body, head=NO_COMPILER)
    plan, options = run(root, Settings(**removing())), Options(cmake=CMAKE)
    assert verify_plan(plan, options).passed
    # A change that misses a read is caught.
    (change,) = plan.changes
    wrong = change._replace(after=change.after.replace(b'"ON"', b'"${DEMO_X}"'))
    assert not verify_plan(plan._replace(changes=(wrong,)), options, blames=False).passed


def test_verification_takes_a_folded_expression_for_the_same_usage_requirement():
    body = OPTION + (
        "add_library(t INTERFACE)\n"
        "target_compile_definitions(t INTERFACE "
        "$<$<BOOL:${DEMO_X}>:A> $<$<NOT:$<BOOL:${DEMO_X}>>:B>)\n"
    )
    plan = run(project("p", body, head=NO_COMPILER), Settings(**removing()))
    assert b"(t INTERFACE A)" in plan.changes[0].after
    assert verify_plan(plan, Options(cmake=CMAKE)).passed


@pytest.mark.parametrize(
    ("request_", "message"),
    [({"DEMO_Y": "ON"}, "did you mean 'DEMO_X'"), ({"DEMO_X": "of"}, "must be ON or OFF")],
)
def test_a_wrong_name_or_value_is_bad_usage(request_, message):
    with pytest.raises(UsageError, match=message):
        run(project("p", OPTION, head=NO_COMPILER), Settings(remove_option=request_))


def test_the_settings_file_outlives_the_option():
    settings = {".cmake-codemod.toml": '[remove-option]\nDEMO_X = "OFF"\n'}
    root = project("p", OPTION + SHOW, settings, head=NO_COMPILER)
    tool("apply", cwd=root)
    tool("check", cwd=root)
    assert text_of(root).count("DEMO_X") == 1


def test_an_entry_that_a_wrapper_forces_is_held_and_not_called_unknown():
    body = 'macro(opt name)\nset(${name} ${${name}} CACHE BOOL "" FORCE)\nendmacro()\nopt(DEMO_X)\n'
    root = project("p", body + TEST, head=NO_COMPILER)
    assert "plain option()" in tool("apply", "--remove-option=DEMO_X=OFF", root, status=1).stdout


def test_a_dependent_option_that_can_no_longer_be_set_is_reported():
    body = OPTION + 'cmake_dependent_option(DEMO_Y "" ON "DEMO_X" OFF)\nmessage(${DEMO_Y})\n'
    root = project("p", body, head=NO_COMPILER)
    (alone,) = (f for f in run(root, Settings(**removing("OFF"))).findings if not f.fixed)
    assert "--remove-option DEMO_Y=OFF" in alone.message
    assert all(f.fixed for f in run(root, Settings(**removing("OFF", DEMO_Y="OFF"))).findings)


@pytest.mark.parametrize("around", ["{}", "if(DEMO_W)\n{}endif()\n"])
def test_a_wrappers_call_that_stays_keeps_its_layout(around):
    head = 'macro(opt name)\noption(${name} "" ON)\nlist(APPEND all ${name})\nendmacro()\n'
    code = around.format("  # Why.\n  %opt(\n    DEMO_X)\n") + "message(${all})\n"
    root = project("p", head + code.replace("%", "") + TEST, head=NO_COMPILER)
    write(run(root, Settings(**removing())))
    assert code.replace("%", 'set(DEMO_X ON CACHE INTERNAL "")\n  ') in text_of(root)
