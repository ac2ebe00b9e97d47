import shutil

import pytest

from tests.real_cmake import configure
from tests.rules.support import left, project, rewrite, text_of
from tests.support import HEAD, lay

# What HandleLLVMOptions does to the variable.
LLVM = """
get_directory_property(top DIRECTORY ${CMAKE_SOURCE_DIR} COMPILE_DEFINITIONS)
set(LLVM_DEFINITIONS "")
foreach(definition ${top})
  string(APPEND LLVM_DEFINITIONS " -D${definition}")
endforeach()
string(APPEND LLVM_DEFINITIONS " -DNEW=1 -DHOME=/x-Dev -UNDEBUG")
add_executable(t m.c)
"""
PARENTS = ['P=""', 'Q="/x/y"', "R=unsigned int", 'S="-O2 -g"', "T=-a -b", "U", "V=x-Dev"]
PARENT = "".join(
    f"set_property(DIRECTORY APPEND PROPERTY COMPILE_DEFINITIONS [[{entry}]])\n"
    for entry in [*PARENTS, "$<$<BOOL:1>:W>"]
)
EXPECTED = sorted(
    [*(f"-D{entry}" for entry in PARENTS), "-DW", "-DNEW=1", "-DHOME=/x-Dev", "-UNDEBUG"]
)


@pytest.mark.parametrize(
    "use",
    [
        "add_definitions(${LLVM_DEFINITIONS})",
        'add_definitions("${LLVM_DEFINITIONS}")',
        "add_compile_definitions(${LLVM_DEFINITIONS})",
        "target_compile_definitions(t PRIVATE ${LLVM_DEFINITIONS})",
        "target_compile_options(t PUBLIC ${LLVM_DEFINITIONS})",
        "set(copy ${LLVM_DEFINITIONS})\nadd_definitions(${copy})",
        'separate_arguments(all UNIX_COMMAND "${LLVM_DEFINITIONS}")\nadd_definitions(${all})',
        "separate_arguments(LLVM_DEFINITIONS)\nadd_definitions(${LLVM_DEFINITIONS})",
        'string(REPLACE " " ";" all "${LLVM_DEFINITIONS}")\n'
        "target_compile_options(t PRIVATE ${all})",
        "function(use target scope)\ntarget_compile_definitions(${target} ${scope} "
        "${LLVM_DEFINITIONS})\nendfunction()\nuse(t PUBLIC)",
    ],
)
def test_a_parents_definitions_are_not_repeated(use):
    rewrite(project("top/p", LLVM + use + "\n"))
    build = configure(lay("top", {"CMakeLists.txt": HEAD + PARENT + "add_subdirectory(p)\n"}))
    assert (sorted(build.flags()), build.warnings) == (EXPECTED, "")


@pytest.mark.parametrize(
    ("value", "body", "flags"),
    [
        ("", "add_definitions(${LLVM_DEFINITIONS})", ""),
        ('""', "add_compile_options(${LLVM_DEFINITIONS})", ""),
        ("-DA -DB=1", "add_compile_definitions(A ${LLVM_DEFINITIONS} C)", "-DA -DB=1 -DC"),
        (
            '"-DA=1 -DAB"',
            "add_compile_options(-DA)\nadd_definitions(${LLVM_DEFINITIONS})",
            "-DAB -DA",
        ),
        ('"-DA -include a.c"', "add_compile_definitions(${LLVM_DEFINITIONS})", "-DA -include a.c"),
        ('"-UA -DA=2"', "add_definitions(-DA ${LLVM_DEFINITIONS})", "-DA -UA -DA=2"),
        (r'"-DA -DV=\\\"1\\\""', "add_definitions(${LLVM_DEFINITIONS})", '-DA -DV="1"'),
        (
            "-DA -DB",
            "separate_arguments(all UNIX_COMMAND ${LLVM_DEFINITIONS})\nadd_definitions(${all})",
            "-DA -DB",
        ),
        ('"-DA -g"', "add_compile_options(-O1 ${LLVM_DEFINITIONS} -O2)", "-O1 -DA -g -O2"),
        ('"-DA -g"', "add_compile_options(${LLVM_DEFINITIONS} # why\n -O2)", "-DA -g -O2"),
        (
            '"-DA -DB -DC"',
            'separate_arguments(all UNIX_COMMAND "${LLVM_DEFINITIONS}")\n'
            "list(REMOVE_ITEM all -DB)\nadd_definitions(${all})",
            "-DA -DC",
        ),
        (
            "-DA -DB",
            'foreach(one ${LLVM_DEFINITIONS})\nif(NOT one STREQUAL "-DB")\n'
            "add_definitions(${one})\nendif()\nendforeach()",
            "-DA",
        ),
        (
            '"-DA -DB=2"',
            'string(REPLACE "-D" "" all "${LLVM_DEFINITIONS}")\nseparate_arguments(all)\n'
            "add_compile_definitions(A)\nadd_compile_definitions(${all})",
            "-DA -DB=2",
        ),
    ],
)
def test_the_flags_that_result(value, body, flags):
    root = project("p", f"set(LLVM_DEFINITIONS {value})\n{body}\nadd_executable(t m.c)\n")
    assert rewrite(root).fixes
    build = configure(root)
    assert (build.flags(), build.warnings) == (flags.split(), "")
    assert ("# why" in body) == ("# why" in text_of(root))


@pytest.mark.parametrize(("own", "llvms"), [("0", "1"), ("1.0", "1_0")])
def test_another_value_keeps_the_first_and_warns(own, llvms):
    body = f'add_definitions(-DABI={own})\nset(LLVM_DEFINITIONS "-DABI={llvms} -DB")\n'
    root = project("p", body + "add_definitions(${LLVM_DEFINITIONS})\nadd_executable(t m.c)\n")
    rewrite(root)
    build = configure(root)
    assert build.flags() == [f"-DABI={own}", "-DB"]
    assert f"Keeping -DABI={own}, although LLVM uses -DABI={llvms}" in build.warnings


@pytest.mark.parametrize(
    ("arguments", "own", "consumer"),
    [
        ("PUBLIC ${LLVM_DEFINITIONS}", "-DA -DB", "-DA -DB"),
        ("INTERFACE ${LLVM_DEFINITIONS} PRIVATE -DC", "-DA -DC", "-DA -DB"),
        ("INTERFACE -DC PRIVATE ${LLVM_DEFINITIONS}", "-DA -DB", "-DC"),
    ],
)
@pytest.mark.parametrize("command", ["target_compile_definitions", "target_compile_options"])
def test_scopes(command, arguments, own, consumer):
    library = 'set(LLVM_DEFINITIONS "-DA -DB")\nadd_definitions(-DA)\nadd_library(l ../a.c)\n'
    files = {"lib/CMakeLists.txt": f"{library}{command}(l {arguments})\n"}
    body = "add_subdirectory(lib)\nadd_executable(t m.c)\ntarget_link_libraries(t l)\n"
    root = project("p", body, files)
    rewrite(root)
    build = configure(root)
    assert (build.flags("a.c"), build.flags()) == (own.split(), consumer.split())


def test_a_target_from_another_directory_does_not_lose_a_macro():
    sub = 'set(LLVM_DEFINITIONS "-DA")\nadd_definitions(-DA)\n'
    files = {
        "sub/CMakeLists.txt": sub + "target_compile_definitions(t PRIVATE ${LLVM_DEFINITIONS})"
    }
    root = project("p", "add_executable(t m.c)\nadd_subdirectory(sub)\n", files)
    rewrite(root)
    assert configure(root).flags() == ["-DA"]


def test_no_variable_leaks():
    listing = 'get_cmake_property(v VARIABLES)\nmessage(STATUS "seen ${v} ${LLVM_DEFINITIONS}")\n'
    body = f'set(v "")\nset(LLVM_DEFINITIONS "-DA -g")\n{listing}'
    root = project("p", f"{body}add_definitions(${{LLVM_DEFINITIONS}})\n{listing}")
    rewrite(root)
    before, after = configure(root).seen.split(" | ")
    assert before == after


@pytest.mark.parametrize(
    "shipping",
    ["install(DIRECTORY cmake/ DESTINATION share)", "rocm_install(FILES cmake/Use.cmake)"],
)
def test_an_installed_module_stands_alone(shipping):
    module = "function(use_llvm)\n  add_definitions(${LLVM_DEFINITIONS})\nendfunction()\n"
    root = project("p", shipping, {"cmake/Use.cmake": module})
    rewrite(root)
    body = (
        'include(Use.cmake)\nset(LLVM_DEFINITIONS "-DA=1 -DB")\nuse_llvm()\nadd_executable(t m.c)'
    )
    user = project("user", body)
    shutil.copy(root / "cmake/Use.cmake", user)
    assert configure(user).flags() == ["-DA=1", "-DB"]


def test_the_function_is_defined_once_also_over_two_runs():
    use = "add_definitions(${LLVM_DEFINITIONS})\n"
    root = project("p", use + use + "add_subdirectory(a)\n", {"a/CMakeLists.txt": use})
    rewrite(root)
    lay(root, {"b/CMakeLists.txt": use})
    rewrite(root)
    assert (text_of(root).count("\nfunction("), text_of(root).count("include(")) == (1, 3)


def test_a_generator_expression_in_the_same_command_is_quoted_too():
    root = project("p", "add_compile_options($<$<BOOL:1>:-g -w> ${LLVM_DEFINITIONS})\n")
    assert len(rewrite(root).fixes) == 2
    assert 'add_compile_options("$<$<BOOL:1>:-g;-w>")\ndemo_llvm' in text_of(root)


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("cmake_minimum_required(VERSION 3.4)\nadd_definitions(${LLVM_DEFINITIONS})", "CMake 3.5"),
        ('add_compile_options("$<$<BOOL:1>:${LLVM_DEFINITIONS}>")', "generator expression"),
        (
            "add_library(l a.c)\nadd_compile_options(-DA)\nadd_definitions(${LLVM_DEFINITIONS})",
            "misses the targets",
        ),
        ("add_definitions(-g ${LLVM_DEFINITIONS}) # cmake-codemod: ignore[x]", "its cmake-codemod"),
        ('add_definitions("-DALL=${LLVM_DEFINITIONS}")', "joined to other text"),
        ("target_compile_options(t BEFORE PRIVATE ${LLVM_DEFINITIONS})", "its scope"),
        (
            "add_definitions(${LLVM_DEFINITIONS})\nremove_definitions(${LLVM_DEFINITIONS})",
            "removes",
        ),
        ("add_definitions(${LLVM_DEFINITIONS})\nremove_definitions(-D_GNU_SOURCE)", "may remove"),
        ('set(all ${LLVM_DEFINITIONS} "SHELL:-a -b")\nadd_compile_options(${all})', "with a space"),
        (
            "function(f)\nadd_definitions(${ARGN})\nendfunction()\nf(${LLVM_DEFINITIONS})\nf(-x)",
            "other values",
        ),
    ],
)
def test_it_holds_back_with_a_reason(body, reason):
    plan = rewrite(project("p", body))
    assert (plan.changes, reason in left(plan)) == ((), True)


def test_other_uses_are_no_finding():
    body = 'set(CMAKE_C_FLAGS "${CMAKE_C_FLAGS} ${LLVM_DEFINITIONS}")\n'
    body += "add_definitions(${MY_LLVM_DEFINITIONS} $ENV{LLVM_DEFINITIONS})\n"
    assert rewrite(project("p", body)).findings == ()


def test_an_item_with_a_space_stays_whole():
    body = 'set(LLVM_DEFINITIONS "-DA -DB")\nset(all ${LLVM_DEFINITIONS} "-I/my dir")\n'
    root = project("p", body + "add_compile_options(${all})\nadd_executable(t m.c)\n")
    rewrite(root)
    assert configure(root).flags() == ["-DA", "-DB", "-I/my dir"]


def test_a_directory_that_is_added_through_a_link():
    files = {"x/y/CMakeLists.txt": "add_definitions(${LLVM_DEFINITIONS})\n"}
    root = project("p", "add_subdirectory(link)\n", files)
    (root / "link").symlink_to("x/y")
    assert rewrite(root).fixes
    configure(root)
