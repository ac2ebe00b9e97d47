import re
import shutil
from pathlib import Path

import pytest

from tests.real_cmake import configure, version
from tests.rules.support import left, project, rewrite, text_of
from tests.support import HEAD, lay, symlink

USE = "add_definitions(${LLVM_DEFINITIONS})\n"
# What HandleLLVMOptions does to the variable.
LLVM = """
get_directory_property(top DIRECTORY ${CMAKE_SOURCE_DIR} COMPILE_DEFINITIONS)
set(LLVM_DEFINITIONS "")
foreach(definition ${top})
  string(APPEND LLVM_DEFINITIONS " -D${definition}")
endforeach()
string(APPEND LLVM_DEFINITIONS " -DNEW=1 -DHOME=/x-Dev")
add_executable(t m.c)
"""
PARENTS = ['P=""', 'Q="/x/y"', "R=unsigned int", 'S="-O2 -g"', "T=-a -b", "U", "V=x-Dev"]
PARENT = "".join(
    f"set_property(DIRECTORY APPEND PROPERTY COMPILE_DEFINITIONS [[{entry}]])\n"
    for entry in [*PARENTS, "$<$<BOOL:1>:W>"]
)
EXPECTED = sorted([*(f"-D{entry}" for entry in PARENTS), "-DW", "-DNEW=1", "-DHOME=/x-Dev"])


@pytest.mark.parametrize(
    "use",
    [
        "add_definitions(${LLVM_DEFINITIONS})",
        'add_definitions("${LLVM_DEFINITIONS}")',
        "add_compile_definitions(${LLVM_DEFINITIONS})",
        "target_compile_definitions(t PRIVATE ${LLVM_DEFINITIONS})",
        "target_compile_definitions(t PUBLIC ${LLVM_DEFINITIONS})",
        "add_definitions(${LLVM_DEFINITIONS})\n"
        "target_compile_definitions(t PRIVATE ${LLVM_DEFINITIONS})",
        'separate_arguments(all UNIX_COMMAND "${LLVM_DEFINITIONS}")\n'
        "target_compile_definitions(t PUBLIC ${all})",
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
    # Under -Werror=dev, a new CMake refuses the project's own add_definitions().
    strict = ["--warn-uninitialized", "-Werror=dev"] if version() < (4, 4) else ["-Wuninitialized"]
    build = configure(
        lay("top", {"CMakeLists.txt": HEAD + PARENT + "add_subdirectory(p)\n"}), *strict
    )
    assert (sorted(build.flags()), build.warnings) == (EXPECTED, "")


@pytest.mark.parametrize(
    ("value", "body", "flags"),
    [
        ("", "add_definitions(${LLVM_DEFINITIONS})", ""),
        ('""', "add_compile_options(${LLVM_DEFINITIONS})", ""),
        ("-DA -DB=1", "add_compile_definitions(A ${LLVM_DEFINITIONS} C)", "-DA -DB=1 -DC"),
        ('"-DA=1 -DAB -DB"', "add_definitions(-DA -DB=1)\n" + USE, "-DA -DAB -DB=1"),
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
    assert f"Ignoring LLVM's -DABI={llvms}" in build.warnings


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
    assert (set(build.flags("a.c")), build.flags()) == (set(own.split()), consumer.split())


def test_a_target_from_another_directory_does_not_lose_a_macro():
    sub = 'set(LLVM_DEFINITIONS "-DA")\nadd_definitions(-DA)\n'
    files = {
        "sub/CMakeLists.txt": sub + "target_compile_definitions(t PRIVATE ${LLVM_DEFINITIONS})"
    }
    root = project("p", "add_executable(t m.c)\nadd_subdirectory(sub)\n", files)
    rewrite(root)
    assert configure(root).flags() == ["-DA"]


def test_the_projects_variables_keep_their_values():
    names = ["llvm_defs", "known_defs", "target_defs", "_def", "_macro", "LLVM_DEFINITIONS"]
    body = "".join(f'set({name} "-DA -DB")\n' for name in names) + "add_executable(t m.c)\n"
    body += "target_compile_definitions(t PRIVATE ${LLVM_DEFINITIONS})\n"
    root = project("p", body + "".join(f'message(STATUS "seen ${{{n}}}")\n' for n in names))
    assert rewrite(root).fixes
    assert configure(root).seen.split(" | ") == ["-DA -DB"] * len(names)


@pytest.mark.parametrize("uses", [1, 2])
def test_an_old_minimum_version(uses):
    if version() >= (4, 0):
        pytest.skip("CMake 4 refuses this minimum")
    body = 'add_definitions(-DA)\nset(LLVM_DEFINITIONS "-DB=1 -DA -DC")\n' + USE * uses
    head = "cmake_minimum_required(VERSION 2.8)\nproject(demo C)\n"
    root = project("p", body + "add_executable(t m.c)\n", head=head)
    rewrite(root)
    build = configure(root, "-Wno-deprecated")
    assert (build.flags(), build.warnings) == (["-DA", "-DB=1", "-DC"], "")


@pytest.mark.parametrize("uses", [1, 2])
def test_it_is_short_and_survives_a_formatter(uses):
    root = project("p", USE * uses)
    (change,) = rewrite(root).changes
    text = change.after.decode()
    assert len(re.findall(r"(?m)^ *[a-z]", text)) - 2 - uses <= 25
    reflowed = re.sub(r"(?m)^ *(\w+)\(", lambda found: f"{found[1].upper()} (\n\t", text)
    lay(root, {"CMakeLists.txt": reflowed})
    assert rewrite(root).findings == ()


def many_targets(source):
    use = "add_executable(@ ../m.c)\ntarget_compile_definitions(@ PRIVATE ${all})\n"
    body = f'set(LLVM_DEFINITIONS "-DA=1 -DB")\n{source}\n'
    body += "".join(f"add_subdirectory({name})\n" for name in "wxyz")
    return project("p", body, {f"{n}/CMakeLists.txt": use.replace("@", n) for n in "wxyz"})


def test_a_variable_that_feeds_many_targets_is_filtered_at_its_source():
    root = many_targets("list(APPEND all ${LLVM_DEFINITIONS})")
    assert [change.path.parent.name for change in rewrite(root).changes] == ["p"]
    assert configure(root).flags() == ["-DA=1", "-DB"]


def test_a_source_with_other_uses_is_one_finding():
    plan = rewrite(many_targets('set(all ${LLVM_DEFINITIONS})\nfile(WRITE a.out "${all}")'))
    assert (plan.changes, len(plan.findings), "other uses" in left(plan)) == ((), 1, True)


def test_another_reader_still_gets_the_whole_value():
    body = 'add_definitions(-DA)\nset(LLVM_DEFINITIONS "-DA -DB")\nset(all ${LLVM_DEFINITIONS})\n'
    body += "add_definitions(${all})\nconfigure_file(a.in a.out)\n"
    root = project("p", body, {"a.in": "@all@"})
    assert rewrite(root).fixes
    assert configure(root).seen == "-DA -DB"


@pytest.mark.parametrize(("more", "stays"), [("", False), ("message(${LLVM_DEFINITIONS})", True)])
def test_a_split_goes_unless_something_else_needs_it(more, stays):
    root = project("p", f"separate_arguments(LLVM_DEFINITIONS)\n{USE}{more}")
    assert rewrite(root).fixes
    assert ("separate_arguments" in text_of(root)) == stays


def test_what_the_released_version_wrote_stays_beside_a_new_use():
    root = project("p", "")
    shutil.copytree(Path(__file__).parent / "data/released_llvm_filter", root, dirs_exist_ok=True)
    assert rewrite(root).findings == ()
    with (root / "CMakeLists.txt").open("a") as file:
        file.write(f'set(LLVM_DEFINITIONS "-DA -DD=1 -DE")\n{USE}add_executable(t m.c)\n')
    assert len(rewrite(root).fixes) == 1
    build = configure(root)
    assert (build.flags(), build.warnings) == (["-DA", "-DB=1", "-DC", "-DD=1", "-DE"], "")


def test_a_template_is_reported():
    files = {"Config.cmake.in": f"@PACKAGE_INIT@\n# {USE}{USE}"}
    body = "find_package(LLVM)\nconfigure_file(Config.cmake.in Config.cmake @ONLY)\n"
    (finding,) = rewrite(project("p", body, files)).findings
    assert (finding.path.name, finding.line, finding.fixed) == ("Config.cmake.in", 3, False)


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
    top = (root / "CMakeLists.txt").read_text() + "add_subdirectory(b)\n"
    lay(root, {"CMakeLists.txt": top, "b/CMakeLists.txt": use})
    rewrite(root)
    assert (text_of(root).count("\nfunction("), text_of(root).count("\nforeach(")) == (1, 0)
    configure(root)


def test_a_generator_expression_in_the_same_command_is_quoted_too():
    root = project("p", "add_compile_options($<$<BOOL:1>:-g -w> ${LLVM_DEFINITIONS})\n")
    assert len(rewrite(root).fixes) == 2
    assert 'add_compile_options("$<$<BOOL:1>:-g;-w>" ${llvm_defs})' in text_of(root)


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ('set(LLVM_DEFINITIONS "-UA -DA=2")\n' + USE, "-DA before -UA"),
        ("add_definitions(-U_GNU_SOURCE)\n" + USE, "before the -U_GNU_SOURCE"),
        ('string(APPEND CMAKE_C_FLAGS " -U_GNU_SOURCE")\n' + USE, "which would then win"),
        ('set(CMAKE_C_FLAGS "-D_FILE_OFFSET_BITS=32")\n' + USE, "which would then win"),
        ('set(LLVM_DEFINITIONS "-DA -include a.c")\n' + USE, "misread"),
        (r'set(LLVM_DEFINITIONS "-DV=\\\"1\\\"")' + "\n" + USE, "misread"),
        ('set(LLVM_DEFINITIONS "-DA -g")\nadd_compile_definitions(${LLVM_DEFINITIONS})', "option"),
        ("add_compile_options(-D_GLIBCXX_USE_CXX11_ABI=0)\n" + USE, "would not see"),
        (
            'string(REPLACE "-D" "" all "${LLVM_DEFINITIONS}")\nadd_compile_definitions(${all})',
            "takes off the -D",
        ),
        ("set_property(DIRECTORY PROPERTY COMPILE_DEFINITIONS ${LLVM_DEFINITIONS})", "property"),
        (
            'set_target_properties(t PROPERTIES COMPILE_DEFINITIONS "${LLVM_DEFINITIONS}")',
            "property",
        ),
        (
            'include(HandleLLVMOptions)\nstring(APPEND CMAKE_CXX_FLAGS " ${LLVM_DEFINITIONS}")',
            "these flags repeat",
        ),
        ('add_compile_options("$<$<BOOL:1>:${LLVM_DEFINITIONS}>")', "generator expression"),
        (
            "add_library(l a.c)\nadd_compile_options(-DA)\nadd_definitions(${LLVM_DEFINITIONS})",
            "misses the targets",
        ),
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


SPLIT = "separate_arguments(all NATIVE_COMMAND ${LLVM_DEFINITIONS})\n"
ADD = SPLIT + "add_definitions(${all})\n"
FOR_T = "add_executable(t m.c)\nadd_library(l a.c)\n@\n" + SPLIT
FOR_T += "target_compile_definitions(t PRIVATE ${all})\n"


@pytest.mark.parametrize(
    ("body", "is_filtered"),
    [
        (ADD, False),
        ("separate_arguments(LLVM_DEFINITIONS)\n" + USE, False),
        ("add_definitions(-Wall)\n" + ADD + "add_definitions(-DLATER)", False),
        (FOR_T.replace("@", "target_compile_definitions(l PRIVATE OWN)"), False),
        (FOR_T.replace("@", "target_compile_definitions(t PRIVATE OWN)"), True),
        ("add_compile_definitions(OWN)\n" + ADD, True),
        ("include(HandleLLVMOptions)\n" + ADD, True),
        ('string(APPEND LLVM_DEFINITIONS " -DMORE")\n' + ADD, True),
        (USE, True),
    ],
)
def test_a_consumer_that_follows_llvms_manual_is_left(body, is_filtered):
    plan = rewrite(project("p", "find_package(LLVM REQUIRED CONFIG)\n" + body))
    assert (bool(plan.findings), left(plan)) == (is_filtered, "")


def test_a_variable_that_feeds_a_private_and_a_public_use_keeps_every_macro_for_consumers():
    library = "set(all ${LLVM_DEFINITIONS})\n"
    library += "add_library(l ../a.c)\nadd_library(own ../b.c)\n"
    library += "target_compile_definitions(own PRIVATE ${all})\n"
    library += "target_compile_definitions(l PUBLIC ${all})\n"
    body = "add_executable(t m.c)\ntarget_link_libraries(t l)\n"
    body += "set(name A)\nadd_compile_definitions(${name})\nadd_subdirectory(lib)\n"
    body += "set_property(DIRECTORY PROPERTY COMPILE_DEFINITIONS)\n"
    root = project("p", body, {"lib/CMakeLists.txt": library})
    assert rewrite(root).fixes
    assert configure(root, "-DLLVM_DEFINITIONS=-DA -DB").flags() == ["-DA", "-DB"]


def test_other_uses_are_no_finding():
    body = 'set(CMAKE_C_FLAGS "${CMAKE_C_FLAGS} ${LLVM_DEFINITIONS}")\n'
    body += 'separate_arguments(all NATIVE_COMMAND "${LLVM_DEFINITIONS}")\n'
    body += "target_compile_definitions(t INTERFACE ${all})\n"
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
    symlink(root / "link", "x/y")
    assert rewrite(root).fixes
    configure(root)


MATCH = 'string(REGEX MATCH "([0-9]+)" m v17)\n'
READ = "add_definitions(-DV=${CMAKE_MATCH_1})\n"


@pytest.mark.parametrize(
    ("body", "is_held"),
    [
        (MATCH + "add_definitions(${LLVM_DEFINITIONS} -DV=${CMAKE_MATCH_1})\n", True),
        (MATCH + USE + READ, True),
        (MATCH + "target_compile_definitions(t PUBLIC ${LLVM_DEFINITIONS})\n" + READ, True),
        (f"macro(use)\n{USE}endmacro()\n{MATCH}use()\n{READ}", True),
        (f"function(use)\n{USE}endfunction()\n{MATCH}use()\n{READ}", False),
        (MATCH + READ + USE, False),
        (USE + MATCH + READ, False),
    ],
    ids=["same command", "after", "only split", "macro", "function", "read first", "new match"],
)
def test_the_filter_does_not_clear_a_match_that_is_still_read(body, is_held):
    plan = rewrite(project("p", body))
    assert (not plan.changes, "CMAKE_MATCH_<n>" in left(plan)) == (is_held, is_held)


def test_a_split_stays_for_a_template():
    body = 'set(LLVM_DEFINITIONS "-DA -DB")\nseparate_arguments(LLVM_DEFINITIONS)\n' + USE
    root = project("p", body + "configure_file(a.in a.out)\n", {"a.in": "@LLVM_DEFINITIONS@"})
    assert rewrite(root).fixes
    assert configure(root).seen == "-DA;-DB"


RESET = "set_directory_properties(PROPERTIES COMPILE_DEFINITIONS MINE)\n"
OPTIONS = "add_compile_options(${LLVM_DEFINITIONS})\n"
ON_T = "add_executable(t m.c)\ntarget_compile_@(t PRIVATE ${LLVM_DEFINITIONS})\n"


@pytest.mark.parametrize(
    ("body", "sub", "is_held"),
    [
        (ON_T.replace("@", "definitions") + RESET, "", True),
        (
            ON_T.replace("@", "options") + "set_property(TARGET t PROPERTY COMPILE_DEFINITIONS)",
            "",
            True,
        ),
        (OPTIONS + "add_subdirectory(s)\n", RESET, True),
        (RESET + OPTIONS, "", False),
        ("add_subdirectory(s)\n" + RESET, OPTIONS, False),
    ],
    ids=["directory", "target", "subdirectory", "before", "parent"],
)
def test_the_filter_does_not_rely_on_definitions_that_are_replaced_later(body, sub, is_held):
    plan = rewrite(project("p", body, {"s/CMakeLists.txt": sub}))
    assert (not plan.changes, "replaces COMPILE_DEFINITIONS" in left(plan)) == (is_held, is_held)
