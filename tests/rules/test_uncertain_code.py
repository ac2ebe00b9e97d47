"""Code whose meaning does not show in the one command. CMake judges each rewrite."""

import pytest

import codemods
from tests.real_cmake import configure, version
from tests.rules.support import NO_COMPILER, left, project, rewrite, text_of
from tests.support import CMAKE, CMAKE3, read_tree, require_compiler

RENAMED = {"USE_GUI": "P_USE_GUI"}
OPTION = 'option(USE_GUI "Build the window" ON)\n'


def seen_by_default_and_off(root, cmake=CMAKE):
    return [configure(root, *flags, cmake=cmake).seen for flags in ([], ["-DUSE_GUI=OFF"])]


# Lists

GROWING = {
    "macro": "macro(add_input)\nlist(APPEND inputs two)\nendmacro()\nadd_input()",
    "macro given the name": "macro(add to)\nlist(APPEND ${to} two)\nendmacro()\nadd(inputs)",
    "function": "function(add)\nset(inputs ${inputs} two PARENT_SCOPE)\nendfunction()\nadd()",
    "include": "include(more.cmake)",
    "subdirectory": "add_subdirectory(more)",
    "watcher": "function(add)\nset(inputs one two PARENT_SCOPE)\nendfunction()\n"
    "variable_watch(inputs add)\nset(unused ${inputs})",
    "evaluated code": 'cmake_language(EVAL CODE "list(APPEND inputs two)")',
}


@pytest.mark.parametrize("between", GROWING)
def test_a_variable_that_becomes_a_list_out_of_sight_still_splits(between):
    command = "add_custom_target(pack COMMAND tar ${inputs}$<$<BOOL:1>:.txt> VERBATIM)\n"
    files = {
        "more.cmake": "list(APPEND inputs two)\n",
        "more/CMakeLists.txt": "set(inputs one two PARENT_SCOPE)\n",
    }
    root = project("p", f"set(inputs one)\n{GROWING[between]}\n{command}", files, NO_COMPILER)
    before = configure(root).generated
    assert "tar one two.txt" in "".join(before)
    rewrite(root)
    assert configure(root).generated == before


@pytest.mark.parametrize(
    "removal",
    [
        "list(REMOVE_ITEM checks -Wvla)",
        "list(FILTER checks EXCLUDE REGEX vla)",
        "list(REMOVE_AT checks 2)",
        "macro(drop from)\nlist(REMOVE_ITEM ${from} -Wvla)\nendmacro()\ndrop(checks)",
    ],
)
def test_a_piece_of_a_split_expression_can_still_be_removed(removal):
    body = (
        "set(checks $<$<COMPILE_LANGUAGE:C>:\n  -Wundef\n  -Wvla  # slow\n  -Wshadow\n>)\n"
        f"{removal}\nadd_executable(m m.c)\ntarget_compile_options(m PRIVATE ${{checks}})\n"
    )
    root = project("p", body)
    assert configure(root).flags() == ["-Wundef", "-Wshadow"]
    rewrite(root)
    assert configure(root).flags() == ["-Wundef", "-Wshadow"]


def test_parse_argn_does_not_get_a_semicolon_to_escape():
    if version() < (4, 4):
        pytest.skip("needs CMake 4.4")
    body = """
    function(add_tool)
      cmake_parse_arguments(PARSE_ARGN tool "" "" "OPTIONS")
      add_executable(m m.c)
      target_compile_options(m PRIVATE "${tool_OPTIONS}")
    endfunction()
    add_tool(OPTIONS $<$<COMPILE_LANGUAGE:C>:-Wundef -Wvla>)
    """
    root = project("p", body, head="cmake_minimum_required(VERSION 4.4)\nproject(demo C)\n")
    assert configure(root).flags() == ["-Wundef", "-Wvla"]
    assert "cmake_parse_arguments" in left(rewrite(root))
    assert configure(root).flags() == ["-Wundef", "-Wvla"]


# Templates


def test_a_template_named_through_a_variable_is_not_taken_for_a_module():
    body = "set(input flags.cmake)\nconfigure_file(${input} flags.out @ONLY)\n"
    root = project(
        "p", body, {"flags.cmake": "add_definitions(${LLVM_DEFINITIONS})\n"}, NO_COMPILER
    )
    assert "template" in left(rewrite(root))
    assert configure(root).seen == "add_definitions(${LLVM_DEFINITIONS})"


# Names that are built, compared or measured

BUILDING = {
    "string(APPEND)": "set(name USE_)\nstring(APPEND name ${part})",
    "string(PREPEND)": "set(name ${part})\nstring(PREPEND name USE_)",
    "string(CONCAT)": "string(CONCAT name USE_ ${part})",
    "string(JOIN)": "string(JOIN _ name USE ${part})",
    "string(TOUPPER)": "string(TOUPPER use_${part} name)",
    "string(REPLACE)": "string(REPLACE HAS USE name HAS_${part})",
    "string(REGEX REPLACE)": 'string(REGEX REPLACE "^(.+)$" "USE_\\\\1" name ${part})',
    "string(MAKE_C_IDENTIFIER)": "string(MAKE_C_IDENTIFIER USE-${part} name)",
    "list(TRANSFORM)": "set(name ${part})\nlist(TRANSFORM name PREPEND USE_)",
    "list(JOIN)": "set(words USE ${part})\nlist(JOIN words _ name)",
    "string(CONFIGURE)": 'string(CONFIGURE "USE_@part@" name)',
    "two operations": 'string(REGEX REPLACE "^lib" "use_" name lib${part})\n'
    "string(TOUPPER ${name} name)",
    "get_filename_component": "get_filename_component(name folder/USE_${part} NAME)",
    "in an included file": "set(name USE_)\ninclude(finish.cmake)",
}


@pytest.mark.parametrize("operation", BUILDING)
def test_a_name_that_is_built_still_finds_the_option(operation):
    use = 'if(${name})\nmessage(STATUS "seen ${part}")\nendif()'
    body = f"{OPTION}foreach(part CLI GUI)\n{BUILDING[operation]}\n{use}\nendforeach()\n"
    files = {"finish.cmake": "string(APPEND name ${part})"} if "included" in operation else {}
    root = project("p", body, files, NO_COMPILER)
    assert seen_by_default_and_off(root) == ["GUI", ""]
    assert rewrite(root, prefix="P_").renames == RENAMED
    assert seen_by_default_and_off(root) == ["GUI", ""]


@pytest.mark.parametrize(
    ("operation", "result"),
    [
        ("string(LENGTH ${name} result)", "7"),
        ("string(FIND ${name} GUI result)", "4"),
        ("string(COMPARE EQUAL ${name} USE_GUI result)", "1"),
        ('if(name MATCHES "^USE_(.*)")\nset(result ${CMAKE_MATCH_1})\nendif()', "GUI"),
    ],
)
def test_a_name_that_a_wrapper_collects_is_measured_as_before(operation, result):
    body = (
        'macro(feature name)\noption(${name} "" ON)\nlist(APPEND features ${name})\nendmacro()\n'
        f"feature(USE_GUI)\nforeach(name IN LISTS features)\n{operation}\n"
        'message(STATUS "seen ${result} ${${name}}")\nendforeach()\n'
    )
    root = project("p", body, head=NO_COMPILER)
    assert configure(root).seen == f"{result} ON"
    assert rewrite(root, prefix="P_").renames == {"USE_GUI": "P_USE_GUI"}
    assert configure(root).seen == f"{result} ON"
    assert configure(root, "-DP_USE_GUI=OFF").seen == f"{result} OFF"


def test_a_sentence_that_looks_like_a_computed_name_gets_no_copy_of_the_old_name():
    files = {
        "share/FindPaint.cmake": """
            foreach(component ${Paint_FIND_COMPONENTS})
              string(TOUPPER ${component} upper)
              list(APPEND advice "Build Paint with USE_${upper} first.")
            endforeach()
            include(FindPackageHandleStandardArgs)
            find_package_handle_standard_args(Paint
              REQUIRED_VARS Paint_LIBRARY REASON_FAILURE_MESSAGE "${advice}")
            """,
        "sample/CMakeLists.txt": """
            list(APPEND CMAKE_MODULE_PATH ${CMAKE_SOURCE_DIR}/share)
            find_package(Paint COMPONENTS gui)
            """,
    }
    body = OPTION + 'message(STATUS "seen ${USE_GUI}")\nadd_subdirectory(sample)\n'
    body += "install(FILES share/FindPaint.cmake DESTINATION share)\n"
    root = project("p", body, files, NO_COMPILER)
    others = [read_tree(root / folder) for folder in ("share", "sample")]
    assert rewrite(root, prefix="P_").renames == RENAMED
    assert "set(USE_GUI" not in text_of(root)
    assert [read_tree(root / folder) for folder in ("share", "sample")] == others
    assert seen_by_default_and_off(root) == ["ON", "OFF"]


# Names that CMake itself looks up


def test_a_property_is_still_initialized_from_the_option():
    body = """
    option(USE_GUI "Build the window" ON)
    define_property(TARGET PROPERTY USE_GUI INITIALIZE_FROM_VARIABLE USE_GUI)
    add_custom_target(app)
    file(GENERATE OUTPUT gui.out CONTENT "$<TARGET_PROPERTY:app,USE_GUI>")
    """
    root = project("p", body, head=NO_COMPILER.replace("3.16", "3.23"))
    assert seen_by_default_and_off(root) == ["ON", "OFF"]
    assert rewrite(root, prefix="P_").renames == RENAMED
    assert seen_by_default_and_off(root) == ["ON", "OFF"]


def test_an_option_of_a_toolchain_file_still_reaches_try_compile():
    require_compiler()
    toolchain = """
    option(BIG_PAGES "" OFF)
    set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES BIG_PAGES)
    if(BIG_PAGES)
      add_compile_definitions(PAGE=65536)
    endif()
    """
    body = """
    try_compile(has_page ${CMAKE_BINARY_DIR}/probe ${CMAKE_SOURCE_DIR}/page.c)
    message(STATUS "seen ${has_page}")
    """
    root = project(
        "p", body, {"board.cmake": toolchain, "page.c": "int main(void) { return PAGE; }"}
    )
    flags = [f"-DCMAKE_TOOLCHAIN_FILE={root.as_posix()}/board.cmake", "-DBIG_PAGES=ON"]
    assert configure(root, *flags).seen == "TRUE"
    rewrite(root, prefix="P_")
    assert configure(root, *flags).seen == "TRUE"


def test_a_name_that_passes_through_the_environment_still_finds_the_option():
    use = 'set(ENV{WHICH} USE_GUI)\nif($ENV{WHICH})\nmessage(STATUS "seen on")\nendif()\n'
    root = project("p", OPTION + use, head=NO_COMPILER)
    assert rewrite(root, prefix="P_").renames == RENAMED
    assert seen_by_default_and_off(root) == ["on", ""]


# Policies


SETTING_OLD = {
    "directly": "cmake_policy(SET {0} OLD)",
    "if it exists": "if(POLICY {0})\ncmake_policy(SET {0} OLD)\nendif()",
    "in a macro": "macro(legacy)\ncmake_policy(SET {0} OLD)\nendmacro()\nlegacy()",
    "in an include": "include(old.cmake NO_POLICY_SCOPE)",
    "in a loop": "foreach(policy CMP0135 {0})\ncmake_policy(SET ${{policy}} OLD)\nendforeach()",
    "through a variable": "set(state OLD)\ncmake_policy(SET {0} ${{state}})",
}


@pytest.mark.parametrize("how", SETTING_OLD)
def test_a_quoted_name_is_a_variable_where_cmp0054_is_set_to_old(how):
    use = 'if("USE_GUI" STREQUAL "ON")\nmessage(STATUS "seen window")\nendif()\n'
    body = f"{SETTING_OLD[how].format('CMP0054')}\n{OPTION}{use}"
    root = project("p", body, {"old.cmake": "cmake_policy(SET CMP0054 OLD)\n"}, NO_COMPILER)
    assert seen_by_default_and_off(root, CMAKE3) == ["window", ""]
    assert rewrite(root, prefix="P_").renames == RENAMED
    assert seen_by_default_and_off(root, CMAKE3) == ["window", ""]


BEFORE_CMP0053 = "cmake_minimum_required(VERSION 2.8.12)\nproject(demo NONE)\n"
AT_SIGNS = f'{OPTION}message(STATUS "seen @USE_GUI@")\n'


def test_a_name_between_at_signs_is_renamed_under_an_old_minimum():
    root = project("p", AT_SIGNS, head=BEFORE_CMP0053)
    assert seen_by_default_and_off(root, CMAKE3) == ["ON", "OFF"]
    assert rewrite(root, prefix="P_").renames == RENAMED
    assert seen_by_default_and_off(root, CMAKE3) == ["ON", "OFF"]


def test_a_name_between_at_signs_is_text_under_a_newer_minimum():
    root = project("p", AT_SIGNS, head=NO_COMPILER)
    assert rewrite(root, prefix="P_").renames == RENAMED
    assert configure(root).seen == "@USE_GUI@"


def test_a_name_between_at_signs_gets_a_removed_options_value():
    root = project("p", AT_SIGNS, head=BEFORE_CMP0053)
    codemods.write(codemods.run(root, codemods.Settings(remove_option={"USE_GUI": "OFF"})))
    assert configure(root, cmake=CMAKE3).seen == "OFF"


@pytest.mark.parametrize("how", SETTING_OLD)
def test_a_vendored_option_ignores_a_copy_where_cmp0077_is_set_to_old(how):
    vendored = f'{SETTING_OLD[how].format("CMP0077")}\noption(USE_GUI "" OFF)\n'
    files = {
        "vendor/kit/CMakeLists.txt": vendored + 'message(STATUS "seen ${USE_GUI}")\n',
        "vendor/kit/old.cmake": "cmake_policy(SET CMP0077 OLD)\n",
    }
    root = project("p", OPTION + "add_subdirectory(vendor/kit)\n", files, NO_COMPILER)
    assert configure(root).seen == "ON"
    assert "vendor/kit/CMakeLists.txt" in left(rewrite(root, prefix="P_"))
    assert configure(root).seen == "ON"
