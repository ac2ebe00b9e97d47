"""One project with many independent parts, a change planted in each, and one verification.

Each planted change must be reported in its own words, and nothing else may be.
"""

# ruff: noqa: E501
import os
import shutil
from typing import NamedTuple

import pytest

from codemods.verify import Outcome
from tests.real_cmake import version
from tests.verify.pairs import NO_COMPILER, compare, project, texts, verify

# Windows spells these in its own way.
EXE, CD_Q = (".exe", "cd /D \\q") if os.name == "nt" else ("", "cd /q")


class Plant(NamedTuple):
    category: str
    code: str
    old: str
    new: str
    said: str


def library(command):
    return f"add_library(NAME STATIC a.c b.c)\n{command}"


def program(command):
    return f"add_executable(NAME m.c)\n{command}"


def options(text):
    return library(f"target_compile_options(NAME PRIVATE {text})")


def source(text):
    return f"add_library(NAME STATIC NAME.c a.c)\nset_source_files_properties(NAME.c {text})"


def custom(text):
    return (
        f"add_custom_command(OUTPUT NAME.txt COMMAND {text})\n"
        "add_custom_target(NAME DEPENDS NAME.txt)"
    )


# fmt: off
PLANTS = {
    "new_target": Plant("target", "@", "", "add_library(NAME a.c)", "target was added"),
    "kind": Plant("target", "add_library(NAME @ a.c)", "SHARED", "MODULE", "type SHARED_LIBRARY became MODULE_LIBRARY"),
    "output": Plant("target", program("set_target_properties(NAME PROPERTIES OUTPUT_NAME @)"), "one", "two", f"output file one{EXE} became two{EXE}"),
    "depends": Plant("target", program("add_custom_target(NAME_d)\n@"), "add_dependencies(NAME NAME_d)", "", "dependency depends_d was removed"),
    "headers": Plant("target", "add_library(NAME INTERFACE)\ntarget_compile_options(NAME INTERFACE @)", "-Wall", "-w", "INTERFACE_COMPILE_OPTIONS item -Wall became -w"),
    "scope": Plant("target", library("target_include_directories(NAME @ /s)"), "PUBLIC", "PRIVATE", "item /s: scope PUBLIC became PRIVATE"),
    "offered_system": Plant("target", "add_library(NAME INTERFACE)\ntarget_include_directories(NAME @ INTERFACE /s)", "SYSTEM", "", "INTERFACE_SYSTEM_INCLUDE_DIRECTORIES item /s was removed"),
    "offered_pic": Plant("target", "add_library(NAME INTERFACE)\nset_property(TARGET NAME PROPERTY INTERFACE_POSITION_INDEPENDENT_CODE @)", "ON", "OFF", "ON became OFF"),
    "private_link": Plant("target", library("target_link_libraries(NAME PRIVATE @)"), "m", "dl", "INTERFACE_LINK_LIBRARIES item m became dl"),
    "only_linked": Plant("target", "add_library(NAME INTERFACE)\ntarget_link_libraries(NAME INTERFACE $<LINK_ONLY:@>)", "m", "dl", "item $<LINK_ONLY:m> became $<LINK_ONLY:dl>"),
    "direct_link": Plant("target", "add_library(NAME INTERFACE)\nset_property(TARGET NAME PROPERTY INTERFACE_LINK_LIBRARIES_DIRECT @)", "m", "dl", "INTERFACE_LINK_LIBRARIES_DIRECT item m became dl"),
    "expanded_by_ctest": Plant("test", "add_test(NAME_t echo @)", '"\\${a}"', '"\\\\\\${a}"', "`echo ${a}` became `echo \\${a}`"),
    "lost_source": Plant("source", "add_library(NAME a.c @)", "b.c", "", "source <source>/b.c was removed"),
    "source_order": Plant("source", "add_library(NAME @)", "a.c b.c", "b.c a.c", "source order"),
    "macro": Plant("macro", library("target_compile_definitions(NAME PRIVATE @)"), "V=2", "V=3", "macro V=2 became V=3"),
    "last_macro": Plant("macro", options("@"), "-DL=2 -DL=3", "-DL=3 -DL=2", "macro L=3 became L=2"),
    "undefined": Plant("macro", options("@"), "-UU -DU", "-DU -UU", "macro U was removed"),
    "twice": Plant("macro", options("@ -DT=2"), "", "-DT=3", "second definition of macro T was added"),
    "one_file": Plant("macro", source("PROPERTIES COMPILE_DEFINITIONS @"), "F=2", "F=3", "macro F=2 became F=3 for one_file.c"),
    "include": Plant("include", library("target_include_directories(NAME PRIVATE @)"), "usr/share", "/usr/share", "include directory <source>/usr/share became /usr/share"),
    "include_order": Plant("include", library("target_include_directories(NAME PRIVATE @)"), "/x /y", "/y /x", "include directory order /x /y became /y /x"),
    "system": Plant("include", library("target_include_directories(NAME @ PRIVATE /z)"), "", "SYSTEM", "include directory /z became /z (system)"),
    "flag_order": Plant("flag", options("@"), "-O0 -O2", "-O2 -O0", "flag order -O0 -O2 became -O2 -O0"),
    "bad_quoting": Plant("flag", options("@"), "$<$<BOOL:1>:-Wall -Wextra>", '"$<$<BOOL:1>:-Wall -Wextra>"', 'flag -Wall -Wextra became "-Wall -Wextra"'),
    "launcher_word": Plant("flag", library("target_compile_definitions(NAME PRIVATE LEVEL=2)\nset_target_properties(NAME PROPERTIES C_COMPILER_LAUNCHER \"wrap;@\")"), "-DLEVEL=2;--", "--", "flag -DLEVEL=2 was removed"),
    "linker_launcher_word": Plant("link", "add_executable(NAME m.c)\nset_target_properties(NAME PROPERTIES C_LINKER_LAUNCHER \"sign;@\")", "-DKEY=a", "-DKEY=b", "-DKEY=a became -DKEY=b"),
    "launcher": Plant("flag", library("set_target_properties(NAME PROPERTIES C_COMPILER_LAUNCHER @)"), "ccache", "distcc", "flag ccache became distcc"),
    "object_depends": Plant("flag", source("PROPERTIES OBJECT_DEPENDS ${CMAKE_SOURCE_DIR}/@"), "a.c", "b.c", "prerequisite <source>/b.c was added"),
    "link_order": Plant("link", program("target_link_libraries(NAME @)"), "m dl", "dl m", "link item order -lm -ldl became -ldl -lm"),
    "link_flag": Plant("link", program("target_link_options(NAME PRIVATE @)"), "-s", "-pie", "link flag -s became -pie"),
    "command": Plant("custom command", custom("echo @ VERBATIM"), "x y", '"x y"', 'echo "x y"`'),
    "shell": Plant("custom command", custom("echo a*b @"), "", "VERBATIM", "a*b (unquoted)"),
    "input": Plant("custom command", custom("echo DEPENDS @"), "a.c", "b.c", "prerequisite <source>/a.c was removed"),
    "like_own": Plant("custom command", custom("echo @"), "DEPENDS ${CMAKE_SOURCE_DIR}/symlink.txt", "", "symlink.txt was removed"),
    "folder": Plant("custom command", custom("echo WORKING_DIRECTORY @"), "/p", "/q", CD_Q),
    "dotted": Plant("custom command", "add_custom_command(OUTPUT .dotted COMMAND echo @)\nadd_custom_target(NAME DEPENDS .dotted)", "d1", "d2", "echo d2"),
    "utility": Plant("custom command", "add_custom_target(NAME COMMAND echo @)", "u1", "u2", "echo u2"),
    "event": Plant("custom command", program("add_custom_command(TARGET NAME @ COMMAND echo e)"), "POST_BUILD", "PRE_LINK", f"custom command before linking event{EXE} was added"),
    "new_test": Plant("test", "@", "", "add_test(NAME echo)", "test new_test was added"),
    "arguments": Plant("test", "add_test(NAME echo @)", "a b", '"a b"', 'command `echo a b` became `echo "a b"`'),
    "property": Plant("test", "add_test(NAME echo)\nset_tests_properties(NAME PROPERTIES TIMEOUT @)", "5", "6", "property TIMEOUT 5 became 6"),
    "destination": Plant("install", "install(FILES NAME.c DESTINATION @)", "one", "two", "destination.c to <prefix>/two"),
    "component": Plant("install", "install(FILES NAME.c DESTINATION x COMPONENT @)", "dev", "doc", "component.c to <prefix>/x as FILE for component doc"),
    "install_code": Plant("install", 'install(CODE "message(NAME @)")', "c1", "c2", "message(install_code c2)"),
    "otherwise": Plant("install", 'install(CODE "if(@)\nelse()\nmessage(NAME)\nendif()")', "E1", "E2", "message(otherwise) if(E2)"),
    "export": Plant("export", "add_library(NAME INTERFACE)\nset_target_properties(NAME PROPERTIES EXPORT_NAME @)\nexport(TARGETS NAME FILE NAME.cmake)", "x1", "x2", "x2: export in export.cmake was added"),
    "installed": Plant("export", library("target_include_directories(NAME INTERFACE $<INSTALL_INTERFACE:@>)\ninstall(TARGETS NAME EXPORT NAME DESTINATION lib)\ninstall(EXPORT NAME DESTINATION lib)"), "i1", "i2", "${_IMPORT_PREFIX}/i1 became ${_IMPORT_PREFIX}/i2"),
    "configured": Plant("file", "set(VALUE @)\nconfigure_file(value.in NAME.h)", "1", "2", "<build>/configured.h: line `#define V 1` became `#define V 2`"),
    "generated": Plant("file", "file(GENERATE OUTPUT NAME.txt CONTENT @)", "g1", "g2", "line `g1` became `g2`"),
    "hidden": Plant("file", "file(WRITE ${CMAKE_BINARY_DIR}/CMakeFiles/NAME.h @)", "h1", "h2", "line `h1` became `h2`"),
    "in_sources": Plant("file", "file(WRITE ${CMAKE_SOURCE_DIR}/NAME.h @)", "s1", "s2", "<source>/in_sources.h: line `s1` became `s2`"),
    "made": Plant("file", "@", "file(MAKE_DIRECTORY ${CMAKE_BINARY_DIR}/NAME)", "", "folder <build>/made was removed"),
    "made_in_sources": Plant("file", "@", "file(MAKE_DIRECTORY ${CMAKE_SOURCE_DIR}/NAME)", "", "folder <source>/made_in_sources was removed"),
    "default": Plant("cache", 'option(NAME "help" @)', "ON", "OFF", "cache entry default: value ON became OFF"),
    "entry": Plant("cache", "@", 'set(NAME 1 CACHE STRING "")', "", "cache entry entry was removed"),
}
# fmt: on
if os.name == "nt":
    del PLANTS["shell"]  # VERBATIM leaves a star as it is there.
FILES = {"value.in": "#define V @VALUE@\n", **{f"{name}.c": "int x;\n" for name in PLANTS}}
GENERATORS = ["Ninja", "Unix Makefiles"]


def body(side):
    parts = (
        plant.code.replace("@", getattr(plant, side))
        .replace("(NAME", f"({name}")
        .replace(" NAME", f" {name}")
        .replace("/NAME", f"/{name}")
        for name, plant in PLANTS.items()
    )
    return "enable_testing()\n" + "\n".join(parts) + "\n"


def need(generator):
    if generator == "Unix Makefiles" and not shutil.which("make"):
        pytest.skip("needs POSIX: make")


@pytest.fixture(scope="module", params=GENERATORS)
def planted(request, tmp_path_factory):
    need(request.param)
    folder = tmp_path_factory.mktemp("planted")
    before, after = (project(folder / side, body(side), FILES) for side in ("old", "new"))
    return verify(before, after, generator=request.param)


def test_each_planted_change_is_caught(planted):
    assert planted.outcome is Outcome.DIFFERENT, planted.cause
    missed = [
        name
        for name, plant in PLANTS.items()
        if not any(
            d.category == plant.category and plant.said in d.text and name in d.text
            for d in planted.differences
        )
    ]
    assert not missed, "\n".join(texts(planted))


def test_nothing_else_is_reported(planted):
    assert [text for text in texts(planted) if not any(name in text for name in PLANTS)] == []


@pytest.mark.parametrize("generator", [*GENERATORS, "Ninja Multi-Config"])
def test_whitespace_and_comments_are_no_difference(generator):
    need(generator)
    spaced = "# moved down\n\n" + body("old").replace(")\n", "  )  # why\n\n\t")
    result = compare(body("old"), spaced, FILES, generator=generator)
    if "Could not create named generator" in (result.cause or ""):
        pytest.skip("this CMake is too old")
    assert (result.outcome, texts(result)) == (Outcome.IDENTICAL, [])


@pytest.mark.parametrize("generator", GENERATORS)
def test_other_spellings_of_one_build_are_no_difference(generator):
    need(generator)
    before = """
        set(CMAKE_C_FLAGS "-DA=1 -DB=x -Wall -O1")
        include_directories(inc)
        add_library(lib a.c)
        add_executable(app m.c)
        target_link_libraries(app lib)
        target_compile_options(app PRIVATE $<$<BOOL:1>:-Wextra -Wshadow>)
        install(FILES a.c b.c DESTINATION x)
        add_library(headers INTERFACE)
        target_compile_options(headers INTERFACE $<$<BOOL:1>:
            -Wall
        >)
        target_compile_definitions(headers INTERFACE "-DP -DQ=1")
        target_include_directories(headers INTERFACE /usr/share/)
    """
    after = """
        set(CMAKE_C_FLAGS "-O1 -Wall")
        add_subdirectory(nothing)
        add_library(settings INTERFACE)
        target_compile_definitions(settings INTERFACE B=x A)
        add_executable(app ${CMAKE_SOURCE_DIR}/m.c)
        add_library(lib a.c)
        target_include_directories(lib PUBLIC ./inc)
        target_link_libraries(lib PUBLIC settings)
        target_link_libraries(app lib)
        target_compile_options(app PRIVATE "$<$<BOOL:1>:-Wextra;-Wshadow>" -DA)
        install(FILES b.c DESTINATION x)
        install(FILES a.c DESTINATION x)
        add_library(headers INTERFACE)
        target_compile_options(headers INTERFACE "$<$<BOOL:1>:-Wall>")
        target_compile_definitions(headers INTERFACE Q=1 P)
        target_include_directories(headers INTERFACE /usr/share)
        set(state 1 CACHE INTERNAL "")
    """
    files = {"nothing/CMakeLists.txt": "", "inc/a.h": ""}
    result = compare(before, after, files, generator=generator)
    assert (result.outcome, texts(result)) == (Outcome.IDENTICAL, [])


@pytest.mark.parametrize("generator", GENERATORS)
def test_what_leaves_the_default_build_is_caught(generator):
    need(generator)
    files = {"sub/CMakeLists.txt": "install(FILES ../a.c DESTINATION x)\n"}
    code = "add_executable(app @ m.c)\nadd_subdirectory(sub @)\n"
    result = compare(
        code.replace("@", ""), code.replace("@", "EXCLUDE_FROM_ALL"), files, generator=generator
    )
    assert any("all: prerequisite" in text and "app" in text for text in texts(result))
    assert any("a.c to <prefix>/x as FILE` was removed" in text for text in texts(result))


def test_a_difference_that_many_targets_share_is_said_once():
    targets = "".join(f"add_library(t{number} a.c)\n" for number in range(5))
    result = compare(targets, "add_compile_options(-g)\n" + targets)
    assert texts(result) == ["t0, t1, t2 and 2 more: flag -g was added"]
    assert result.as_json()["differences"][0]["targets"] == ["t0", "t1", "t2", "t3", "t4"]


def test_a_difference_in_one_build_type_names_it():
    code = "add_library(t a.c)\n"
    after = code + 'target_compile_options(t PRIVATE "$<$<CONFIG:Release>:-g>")\n'
    result = compare(code, after, generator="Ninja Multi-Config")
    if result.outcome is Outcome.UNKNOWN and "named generator" in result.cause:
        pytest.skip("this CMake is too old")
    assert texts(result) == ["t: flag -g was added in Release"]


@pytest.mark.parametrize("generator", GENERATORS)
def test_what_each_generator_keeps_in_a_place_of_its_own_is_caught(generator):
    need(generator)
    code = """
        add_custom_command(OUTPUT out COMMAND echo BYPRODUCTS {}.log {})
        add_custom_target(t ALL DEPENDS out)
        add_library(lib a.c)
        install(TARGETS lib DESTINATION lib)
        set_property(TARGET lib PROPERTY ADDITIONAL_CLEAN_FILES {}.tmp)
    """
    depfile = "DEPFILE {}.d" * (version() >= (3, 20))
    before, after = (code.format(name, depfile.format(name), name) for name in ("one", "two"))
    after += "set(CMAKE_SKIP_INSTALL_ALL_DEPENDENCY ON)\n"
    # With Makefiles, a byproduct is named only for a target that has no other difference.
    after += "add_custom_target(u COMMAND echo BYPRODUCTS two.txt)\n"
    before += "add_custom_target(u COMMAND echo BYPRODUCTS one.txt)\n"
    before = "set(CMAKE_EXPORT_COMPILE_COMMANDS ON)\n" + before
    said = "\n".join(texts(compare(before, after, generator=generator)))
    for part in ("two.txt", "two.tmp", "install", "compile_commands.json", "two.d" * bool(depfile)):
        assert part in said


def test_an_output_that_becomes_symbolic_is_caught():
    code = "add_custom_command(OUTPUT out COMMAND echo)\nadd_custom_target(t DEPENDS out)\n"
    symbolic = "set_property(SOURCE out PROPERTY SYMBOLIC ON)\n"
    result = compare(code, code + symbolic, head=NO_COMPILER, generator="Ninja")
    assert ["SYMBOLIC" in text for text in texts(result)] == [True]


def test_usage_requirements_are_read_beside_the_projects_own_hook():
    code = """
        set(CMAKE_PROJECT_INCLUDE "")
        add_library(t INTERFACE)
        target_compile_options(t INTERFACE @)
    """
    result = compare(code.replace("@", "-a"), code.replace("@", "-b"))
    assert texts(result) == ["t: INTERFACE_COMPILE_OPTIONS item -a became -b"]


def test_the_order_of_folders_and_installed_targets_is_no_difference():
    code = """
        enable_testing()
        add_library(one SHARED a.c)
        add_library(two SHARED b.c)
        set_target_properties(one PROPERTIES VERSION 1.2 SOVERSION 1)
        add_subdirectory({0})
        add_subdirectory({1})
        install(TARGETS {0} {1} EXPORT e DESTINATION lib)
        install(EXPORT e DESTINATION lib)
    """
    files = {
        "one/CMakeLists.txt": "add_test(one echo)\ninstall(DIRECTORY . DESTINATION include)\n",
        "two/CMakeLists.txt": "add_test(two echo)\ninstall(FILES ../a.c DESTINATION share)\n",
    }
    assert texts(compare(code.format("one", "two"), code.format("two", "one"), files)) == []


@pytest.mark.parametrize(
    "rule",
    [
        "DIRECTORY ./ DESTINATION .",
        "FILES ../b.c DESTINATION ./x RENAME a.c",
        'CODE "message(code)"',
    ],
)
def test_the_order_of_install_rules_counts_where_one_may_affect_the_other(rule):
    lines = ["add_subdirectory(sub)\n", "install(FILES a.c DESTINATION x)\n"]
    files = {"sub/CMakeLists.txt": f"install({rule})\n"}
    result = compare("".join(lines), "".join(reversed(lines)), files, NO_COMPILER)
    assert {difference.category for difference in result.differences} == {"install"}


def test_an_install_default_of_one_folder_is_caught():
    for side, mode in (("before", "OWNER_READ"), ("after", "WORLD_READ")):
        code = f"set(CMAKE_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS {mode})\n"
        project(side, "add_subdirectory(sub)\n", {"sub/CMakeLists.txt": code}, NO_COMPILER)
    (text,) = texts(verify("before", "after"))
    assert "WORLD_READ" in text


def test_install_code_for_all_components_is_not_that_for_one():
    code = 'install(CODE "message(x)"@)\n'
    result = compare(code.replace("@", ""), code.replace("@", " ALL_COMPONENTS"), head=NO_COMPILER)
    if version() < (3, 21):
        pytest.skip("this CMake has no ALL_COMPONENTS")
    assert texts(result) == ["rule `message(x)` became `message(x) for all components`"]


@pytest.mark.parametrize(
    ("after", "outcome"),
    [
        (
            '"$<$<BOOL:1>:a>" "$<$<BOOL:1>:$<1:b>>" "$<$<BOOL:1>:$<1:c>>" "$<IF:0,d;e,>"',
            "identical",
        ),
        ('"$<$<BOOL:1>:a>" "$<$<BOOL:0>:$<1:b;c>>" "$<IF:0,d;e,>"', "different"),
        ('"$<$<BOOL:1>:a;$<1:c;b>>" "$<IF:0,d;e,>"', "different"),
    ],
)
def test_exported_and_unused_requirements_are_compared_by_what_they_mean(after, outcome):
    code = """
        add_library(l INTERFACE)
        target_compile_options(l INTERFACE @)
        install(TARGETS l EXPORT e)
        install(EXPORT e DESTINATION lib)
    """
    before = '"$<$<BOOL:1>:;a;$<1:b;c>;>" "$<IF:0,;d;e;,>"'
    result = compare(code.replace("@", before), code.replace("@", after), head=NO_COMPILER)
    assert result.outcome == outcome
    assert {d.category for d in result.differences} in (set(), {"target", "export"})
