"""The table has every policy, and each row finds the code that it describes."""

import re
import subprocess
import tomllib
from pathlib import Path

import pytest

from codemods import Settings, run
from codemods.language.policies import BY_MINIMUM, introduced_in
from codemods.rules.minimum_version.policy_table import all_rows
from tests.support import CMAKE, SOURCES, lay

SAMPLES = tomllib.loads((Path(__file__).parent / "data/policy_samples.toml").read_text("utf-8"))
SHORT = {"library": "add_library(a STATIC a.c)", "program": "add_executable(m m.c)"}


def samples(kind):
    for policy, codes in SAMPLES[kind].items():
        for code in [codes] if isinstance(codes, str) else codes:
            yield pytest.param(policy, code, id=policy)


def crossing(policy, code):
    """Plans the raise from just below the policy. Gives what is left, and what is announced."""
    since = introduced_in(policy)
    below = {(2, 6): "2.4", (3, 0): "2.8.12", (4, 0): "3.31"}.get(since)
    below = below or ".".join(map(str, (*since[:-1], since[-1] - 1)))
    code = re.sub(r"(?m)^(library|program)$", lambda word: SHORT[word[0]], code)
    top, *others = re.split(r"(?m)^# (\S+)$", code + "\n")
    head = f"cmake_minimum_required(VERSION {below})\nproject(demo C)\n"
    files = dict(zip(others[::2], others[1::2], strict=True))
    root = lay("p", {**SOURCES, "CMakeLists.txt": head + top, **files})
    target = ".".join(map(str, max(since, (3, 5))))
    # Below 3.24 there is no edit for the dates of extracted files.
    target = "3.10...3.24" if policy == "CMP0135" else target
    plan = run(root, Settings(target_version=target, rule=("minimum-version",)))
    left = [finding.details.get("policy") for finding in plan.findings if not finding.fixed]
    return left, " ".join([*plan.notes, *(fix.message for fix in plan.fixes)])


def test_every_policy_of_cmakes_has_a_row():
    listed = subprocess.run([CMAKE, "--help-policy-list"], capture_output=True, text=True).stdout
    assert {row.policy for row in all_rows()} == {*listed.split(), *BY_MINIMUM}


def test_a_row_says_what_feels_its_policy_or_why_nothing_can():
    for row in all_rows():
        is_found = row.commands or row.words or row.modules or (row.check and row.felt_by)
        assert bool(is_found) != bool(row.harmless), row
        assert row.keeps or not row.edit, row


def test_every_row_without_an_edit_has_a_sample():
    needed = {row.policy for row in all_rows() if not (row.harmless or row.edit)}
    # One needs code above project(), and the other only has CMake warn.
    tested_apart = {"CMP0165", "CMP0177"}
    assert needed - tested_apart <= {*SAMPLES["doubted"], *SAMPLES["announced"]}


@pytest.mark.parametrize(("policy", "code"), list(samples("doubted")))
def test_code_that_feels_a_policy_is_reported(policy, code):
    assert policy in crossing(policy, code)[0]


CODE = 'set(code "message($<CONFIG>)")\n'
INSTALL = 'install(CODE "${code}")\n'
APPENDS = "".join(f'if(O{n})\nstring(APPEND code "set(v{n} 1)")\nendif()\n' for n in range(10))
HEADERS = " ".join(f"h{n}.h" for n in range(410))
DEFINING = "set_property({} PROPERTY COMPILE_DEFINITIONS_{} {})\n"


def wrapped(command, value):
    """The command has `${A_X}`, which gets the value through a keyword."""
    parsing = 'cmake_parse_arguments(A "" "" X ${ARGN})'
    return f"function(f)\n{parsing}\n{command}\nendfunction()\nf(X {value})\n"


def for_each(words, command):
    return f"foreach(x {words})\n{command}\nendforeach()\n"


def for_files(pattern, commands):
    """The commands have each file of the sample's own as `${x}`, without its folder `t`."""
    listing = f"file(GLOB_RECURSE all RELATIVE ${{CMAKE_CURRENT_SOURCE_DIR}}/t t/{pattern})\n"
    return listing + for_each("${all}", commands)


def setting(properties):
    """A wrapper sets the properties on the target `m`."""
    wrapper = "function(f t)\nset_target_properties(${t} PROPERTIES ${ARGN})\nendfunction()\n"
    return f"{wrapper}f(m {properties})\n"


LOCATED = "program\nget_target_property(p m LOCATION)\n"
RUNNING = "add_custom_target(run COMMAND ${p})\n"
STEM = 'string(REPLACE .c "" n ${x})\n'
RETURNING = "if(NOT WIN32)\nreturn()\nendif()\n"

HARD_TO_SEE = {
    "CMP0016 for a target below a return()": "add_subdirectory(s)\ntarget_link_libraries(a ${l})\n"
    f"# s/CMakeLists.txt\n{RETURNING}add_library(a ../a.c)",
    "CMP0111 for a location below a return()": "add_library(z STATIC IMPORTED)\nfunction(f)\n"
    f"{RETURNING}set_property(TARGET z PROPERTY IMPORTED_LOCATION /z.a)\nendfunction()\nf()",
    "CMP0026 for a step that the target waits for": LOCATED + RUNNING + "add_dependencies(m run)",
    "CMP0026 for a step that would build what it removes": LOCATED
    + "add_custom_target(tidy COMMAND rm ${p})",
    "CMP0026 for a target with a postfix": LOCATED + RUNNING + setting("DEBUG_POSTFIX d"),
    "CMP0026 for a postfix in its variable": "set(CMAKE_DEBUG_POSTFIX d)\nlibrary\n"
    "get_target_property(p a LOCATION)\nadd_custom_target(size COMMAND size ${p} DEPENDS a)",
    "CMP0026 for a name that is set later": LOCATED
    + RUNNING
    + "set_property(TARGET m PROPERTY OUTPUT_NAME n)",
    "CMP0026 for a folder that is set later": LOCATED
    + RUNNING
    + setting("RUNTIME_OUTPUT_DIRECTORY bin"),
    "CMP0026 for tests of one name in a loop": LOCATED + for_each("1 2", "add_test(t ${p} ${x})"),
    "CMP0026 for two tests of one name": LOCATED + "add_test(t ${p})\nadd_test(t true)",
    "CMP0026 for a test whose program has a target's name": LOCATED + "add_test(t m ${p})",
    "CMP0026 for a test with a keyword": LOCATED + "add_test(t ${p} CONFIGURATIONS x)",
    "CMP0026 for a test with an expression": LOCATED + "add_test(t ${p} $<CONFIG>)",
    "CMP0075 for a library that only some systems have": "set(CMAKE_REQUIRED_LIBRARIES socket)\n"
    "check_include_file(a.h HAVE)",
    "CMP0075 for such a library through a macro": "macro(need l)\n"
    "list(APPEND CMAKE_REQUIRED_LIBRARIES ${l})\nendmacro()\nneed(nsl)\ncheck_type_size(int SIZE)",
    "CMP0015 for the folder of a relative path": "get_filename_component(d lib/z.a PATH)\n"
    "link_directories(${d})",
    "CMP0099 for a library in an expression": "add_library(i INTERFACE)\nlibrary\n"
    "target_link_options(i INTERFACE -s)\ntarget_link_libraries(a PRIVATE $<BUILD_INTERFACE:i>)",
    "CMP0038 through link_libraries()": "link_libraries(a)\nlibrary",
    "CMP0037 for a name from a file in a folder": for_files("*.c", STEM + "add_library(${n} a.c)")
    + "# t/sub/x.c",
    "CMP0037 for a name from the file help.c": "file(GLOB all t/*.c)\n"
    + for_each("${all}", "get_filename_component(n ${x} NAME_WE)\nadd_executable(${n} ${x})")
    + "# t/help.c",
    "CMP0037 for a name from a file, through a function": "function(f x)\n"
    'string(REGEX REPLACE "[.]c$" "" n ${x})\nadd_library(${n} a.c)\nendfunction()\n'
    + for_files("*.c", "f(${x})")
    + "# t/all.c",
    "CMP0115 for a source whose extension is cut off": for_files(
        "*.c", STEM + "add_library(${n} t/${n})"
    )
    + "# t/x.c",
    "CMP0110 for a name from a file": for_files("*", "add_test(${x} true)") + "# t/a(1)",
    "CMP0219 for a backslash from a replacement": "macro(show t)\nendmacro()\n"
    'string(REPLACE . "\\\\." r a.b)\nshow("${r}")',
    "CMP0015 for a path that is made relative": "file(RELATIVE_PATH d ${CMAKE_BINARY_DIR} "
    "${CMAKE_CURRENT_SOURCE_DIR}/lib)\nlink_directories(${d})",
    "CMP0132 in a template": "configure_file(t.in t)\n# t.in\n$ENV{CC}",
    "CMP0180 for the name of the project above": "add_subdirectory(s)\n"
    "message(${demo_SOURCE_DIR})\n# s/CMakeLists.txt\nproject(${PROJECT_NAME})",
    "CMP0101 for keywords in a list": "program\nset(how BEFORE PRIVATE)\n"
    "target_compile_options(m ${how} -O2)",
    "CMP0081 through a wrapper": "program\n" + setting("LINK_DIRECTORIES lib"),
    "CMP0181 through a wrapper": 'macro(add v f)\nset(${v} "${${v}} ${f}")\nendmacro()\n'
    "add(CMAKE_EXE_LINKER_FLAGS `f`)",
    "CMP0043 where a wrapper overwrites it": "program\n"
    + DEFINING.format("TARGET m", "DEBUG", "X")
    + setting("COMPILE_DEFINITIONS Y"),
    "CMP0065 where a wrapper overwrites the flags": "cmake_policy(SET CMP0065 OLD)\nprogram\n"
    + setting("LINK_FLAGS -s"),
    "CMP0065 for flags of the project's own": "set(CMAKE_SHARED_LIBRARY_LINK_C_FLAGS -static)",
    "CMP0186 where the match is read": 'string(REGEX REPLACE "^0" "" n ${N})\n'
    "message(${CMAKE_MATCH_0})",
    "CMP0087 among too many variants": CODE + APPENDS + INSTALL,
    "CMP0087 after a replacement": CODE + 'string(REPLACE @ "" code "${code}")\n' + INSTALL,
    "CMP0087 after a join": CODE + 'list(JOIN code " " code)\n' + INSTALL,
    "CMP0087 as the value of a keyword": wrapped('install(CODE "${A_X}")', "message($<CONFIG>)"),
    "CMP0115 in a very long list": f"set(all {HEADERS} a)\nadd_library(l ${{all}})",
    "CMP0115 as the value of a keyword": wrapped("add_library(l ${A_X})", "a m.c"),
    "CMP0028 as the value of a keyword": "library\n"
    + wrapped("target_link_libraries(a ${A_X})", "Z::z"),
    "CMP0046 as the value of a keyword": "library\n"
    + wrapped("add_dependencies(a ${A_X})", "absent"),
    "CMP0112 as the value of a keyword": "program\n"
    + wrapped("add_custom_target(t COMMAND ${A_X})", "ls $<TARGET_FILE_DIR:m>"),
    "CMP0219 among too many variants": 'macro(show t)\nendmacro()\nset(code "a\\\\t")\n'
    + APPENDS
    + 'show("${code}")',
    "CMP0077 for a name that is put together": "set(${PROJECT_NAME}_A 0)\n"
    'option(${PROJECT_NAME}_A "" ON)',
    "CMP0067 for a name that is put together": for_each("C CXX", "set(CMAKE_${x}_STANDARD 99)")
    + "check_symbol_exists(aligned_alloc stdlib.h IN_C${CMAKE_C_STANDARD})",
    "CMP0128 for a name that is put together": for_each("C", "set(CMAKE_${x}_EXTENSIONS 0)")
    + "library",
    "CMP0181 for a name that is put together": for_each("EXE", "set(CMAKE_${x}_LINKER_FLAGS `f`)"),
    "CMP0210 for a name that is put together": for_each("C", "set(CMAKE_${x}_LINK_FLAGS -s)"),
    "CMP0102 for a name in a variable": for_each("A", "mark_as_advanced(${x})")
    + "set_property(CACHE A PROPERTY STRINGS a)",
    "CMP0022 with only the suffix of a configuration": "library\n"
    'set_property(TARGET a PROPERTY LINK_INTERFACE_LIBRARIES_DEBUG "")',
    "CMP0022 with only that suffix in a variable": 'set(CMAKE_LINK_INTERFACE_LIBRARIES_DEBUG "")',
    "CMP0063 for a property in a list": "library\nset(p C_VISIBILITY_PRESET hidden)\n"
    "set_target_properties(a PROPERTIES ${p})",
    "CMP0063 for a property whose name is put together": "library\n"
    + for_each("C", "set_property(TARGET a PROPERTY ${x}_VISIBILITY_PRESET hidden)"),
    "CMP0063 for targets that are not known": "get_directory_property(all BUILDSYSTEM_TARGETS)\n"
    "set_target_properties(${all} PROPERTIES C_VISIBILITY_PRESET hidden)",
    "CMP0063 for a program that only sometimes exports": "set(CMAKE_C_VISIBILITY_PRESET hidden)\n"
    "program\nif(WIN32)\nset_property(TARGET m PROPERTY ENABLE_EXPORTS ON)\nendif()",
    "CMP0069 for a property in a list": "library\nlist(APPEND p INTERPROCEDURAL_OPTIMIZATION ON)\n"
    "set_target_properties(a PROPERTIES ${p})",
    "CMP0128 where only some builds have a standard": "if(X)\nset(CMAKE_C_STANDARD 99)\nendif()\n"
    "set(CMAKE_C_EXTENSIONS OFF)\nlibrary",
    "CMP0043 for a property in a variable": "library\nset(p COMPILE_DEFINITIONS_DEBUG)\n"
    "set_property(TARGET a PROPERTY ${p} X)",
    "CMP0043 for a name that never had an effect": "library\n"
    + DEFINING.format("TARGET a", "Debug", "X"),
    "CMP0043 where a later turn overwrites it": "library\n"
    + for_each("X Y", DEFINING.format("TARGET a", "DEBUG", "${x}")),
    "CMP0043 where a subdirectory overwrites it": DEFINING.format("DIRECTORY", "DEBUG", "X")
    + "add_subdirectory(s)\n# s/CMakeLists.txt\n"
    + DEFINING.format("DIRECTORY", "DEBUG", "Y"),
    "CMP0043 where another spelling of the target overwrites it": "library\nset(t a)\n"
    + DEFINING.format("TARGET a", "DEBUG", "X")
    + "set_property(TARGET ${t} PROPERTY COMPILE_DEFINITIONS Y)",
    "CMP0038 for one configuration": "library\ntarget_link_libraries(a optimized a z)",
    "CMP0038 also in a variable": "library\nset(all a z)\ntarget_link_libraries(a a ${all})",
    "CMP0070 for a path below $<CONFIG>": "file(GENERATE OUTPUT $<CONFIG>/a CONTENT a)",
    "CMP0074 for a root in the environment": "set(ENV{Foo_ROOT} /opt)\nfind_package(Foo)",
    "CMP0126 for a default of CMake's": 'set(CMAKE_EXECUTABLE_SUFFIX .elf CACHE STRING "")',
}
NOT_FELT = {
    "CMP0026 for tests of different names": LOCATED + for_each("1 2", "add_test(t${x} ${p})"),
    "CMP0026 for a name that is set before": "program\n"
    "set_property(TARGET m PROPERTY OUTPUT_NAME n)\nget_target_property(p m LOCATION)\n" + RUNNING,
    "CMP0026 for the name of another target": "program\nlibrary\n"
    "get_target_property(p a LOCATION)\n" + RUNNING + setting("OUTPUT_NAME n"),
    "CMP0037 for plain names from files": for_files("*.c", STEM + "add_library(${n} a.c)")
    + "# t/x.c",
    "CMP0040 for the target of each file": for_files(
        "*.c", STEM + "add_library(${n} a.c)\nadd_custom_command(TARGET ${n} POST_BUILD COMMAND x)"
    )
    + "# t/x.c",
    "CMP0087 for what another call of a wrapper gives": "function(copy out text)\n"
    'string(REPLACE @ "" text ${text})\nset(${out} ${text} PARENT_SCOPE)\nendfunction()\n'
    "copy(other $<CONFIG>)\ncopy(code plain)\n" + INSTALL,
    "CMP0038 for link_libraries() below the target": "library\nlink_libraries(a)",
    "CMP0065 for flags that are cleared": 'set(CMAKE_SHARED_LIBRARY_LINK_C_FLAGS "")',
    "CMP0132 in a template for @ONLY": "configure_file(t.in t @ONLY)\n# t.in\n$ENV{CC}",
    "CMP0110 after the spaces are replaced": 'string(REPLACE " " _ n "a b")\nadd_test(${n} true)',
    "CMP0110 for the value of another keyword": wrapped("add_test(${A_X} true)", "t")
    + 'f("two words" X u)',
    "CMP0126 for a tool that is not forced": 'set(CMAKE_AR gcc-ar CACHE FILEPATH "")',
}


@pytest.mark.parametrize("name", HARD_TO_SEE)
def test_a_use_that_is_hard_to_see_is_reported(name):
    assert name[:7] in crossing(name[:7], HARD_TO_SEE[name])[0]


@pytest.mark.parametrize("name", NOT_FELT)
def test_a_use_that_only_looks_like_one_is_passed(name):
    assert name[:7] not in crossing(name[:7], NOT_FELT[name])[0]


@pytest.mark.parametrize(("policy", "code"), list(samples("announced")))
def test_a_harmless_effect_is_announced_and_holds_nothing(policy, code):
    left, said = crossing(policy, code)
    assert policy not in left and f"({policy})" in said
    assert not re.search(rf"keep [^;]*\({policy}\)", said)


@pytest.mark.parametrize(("policy", "code"), list(samples("harmless")))
def test_a_harmless_use_is_passed_without_a_word(policy, code):
    left, said = crossing(policy, code)
    assert policy not in left and policy not in said


def test_commands_that_lack_their_arguments_crash_no_check():
    code = "set(CMAKE_CXX_STANDARD 11)\ninstall(CODE)\ncheck_cxx_symbol_exists(a)\n"
    code += "add_subdirectory(EXCLUDE_FROM_ALL)\n"
    root = lay("p", {"CMakeLists.txt": f"cmake_minimum_required(VERSION 2.4)\nproject(p)\n{code}"})
    assert not run(root, Settings(target_version="3.16...4.5")).errors


def test_a_glob_is_doubted_where_the_tree_has_a_link_to_a_folder():
    lay("p", {"real/b.c": ""})
    try:
        Path("p/linked").symlink_to("real", target_is_directory=True)
    except OSError:
        pytest.skip("needs symbolic links")
    assert "CMP0009" in crossing("CMP0009", "file(GLOB_RECURSE all *.c)")[0]


def test_an_effect_is_a_doubt_where_the_project_asks_for_old():
    code = "cmake_policy(SET CMP0060 OLD)\nlibrary\ntarget_link_libraries(a ${ZLIB_LIBRARIES})"
    assert "CMP0060" in crossing("CMP0060", code)[0]
