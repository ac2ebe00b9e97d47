"""Variables, commands and targets: what follows a rename, and what holds it back."""

import re
import subprocess

import pytest

import codemods
from codemods import Settings, UsageError
from codemods.language.module_commands import is_defined_by_a_module
from codemods.verify import Options, Outcome, verify_plan, verify_trees
from tests.real_cmake import configure
from tests.rules.support import NO_COMPILER, body_of, left, project, rewrite
from tests.support import CMAKE, HEAD, lay, read_tree, require, require_compiler, tool


def settings_for(kind, pairs, **more):
    names = dict(pair.split("=") for pair in pairs.split())
    return {f"rename_{kind}": names, "named_jobs": (f"rename_{kind}",), **more}


def plan_for(kind, pairs, body, files=None, head=NO_COMPILER, **more):
    root = project("p", body, files, head)
    return codemods.run(root, Settings(**settings_for(kind, pairs, **more)))


def renamed(kind, pairs, body, files=None, **more):
    """The top listfile afterwards. A second run must change nothing."""
    root = project("p", body, files, NO_COMPILER)
    assert left(rewrite(root, **settings_for(kind, pairs, **more))) == ""
    return body_of(root)


def marked(text, old, new):
    """A text has `%` where the name is to change."""
    return text.replace("%", old), text.replace("%", new)


FOLLOWS = {
    "variable": {
        "a function's parameter, which it hands to its caller": (
            "function(f %)\n  set(% ${%}1 PARENT_SCOPE)\nendfunction(f %)\nf(a)\nmessage(${%})\n"
        ),
        "beside a function that sets the name which it is given": (
            'function(f)\n  cmake_parse_arguments(A "" INTO "" ${ARGN})\n'
            "  set(${A_INTO} 1 PARENT_SCOPE)\nendfunction()\nset(% 1)\nf(INTO b)\nmessage(${%})\n"
        ),
        "a loop variable": "foreach(% a b)\n  message(${%})\nendforeach(%)\n",
        "not a macro's parameter, even inside a loop of that name": (
            "macro(m OLD)\n  foreach(% a)\n    message(${OLD})\n  endforeach()\nendmacro()\n"
            "set(% 1)\nmessage(${%})\n"
        ),
        "not a word that is compared before the variable is set": (
            "if(kind STREQUAL OLD)\n  set(% 1)\nendif()\nmessage(${%})\n"
        ),
        "both sides of the old test for an undefined variable": (
            'set(% 1)\nif(% MATCHES "^%$")\nendif()\nmessage(${%})\n'
        ),
        "not the keyword of a function": (
            'function(f)\n  cmake_parse_arguments(A "" INTO OLD ${ARGN})\n'
            "  set(${A_INTO} ${A_OLD} PARENT_SCOPE)\nendfunction()\n"
            "set(% a)\nf(INTO result OLD ${%})\n"
        ),
        "the text that a property leaves if it is not set": (
            'get_target_property(% a TYPE)\nif(% STREQUAL "%-NOTFOUND")\nendif()\n'
        ),
        "the result of a check": "check_include_file(a.h %)\nif(%)\nendif()\n",
    },
    "command": {
        "the name by which an override calls": (
            "function(%)\nendfunction()\nfunction(%)\n  if(COMMAND _%)\n    _%()\n  endif()\n"
            "endfunction()\n%()\n"
        ),
        "a callback": (
            "function(%)\nendfunction()\nfunction(run hook)\n  cmake_language(CALL ${hook})\n"
            "endfunction()\nrun(%)\nset(OLD 1)\n"
        ),
    },
    "target": {
        "through a wrapper that hands on its keywords": (
            "macro(my_install)\n  install(${ARGN})\nendmacro()\nadd_library(% INTERFACE)\n"
            "my_install(TARGETS % DESTINATION OLD)\nmy_install(FILES OLD DESTINATION a)\n"
        ),
        "a property that links, and not one that names a file": (
            "add_library(% INTERFACE)\nadd_library(b a.c)\nset(name OLD)\n"
            "set_property(TARGET b PROPERTY INTERFACE_LINK_LIBRARIES %)\n"
            "set_property(TARGET b PROPERTY OUTPUT_NAME ${name})\n"
        ),
        "not a program that has the name of a custom target": (
            "add_custom_target(% COMMAND OLD --all)\nadd_custom_target(b DEPENDS %)\n"
        ),
        "a build of the project's own folder": (
            "add_custom_target(%)\n"
            "add_test(NAME OLD COMMAND cmake --build ${CMAKE_BINARY_DIR} --target %)\n"
        ),
        "a link under the condition that makes the library": (
            "if(ON_A)\n  add_library(% INTERFACE)\nendif()\n"
            "if(ON_A)\n  link_libraries(%)\nendif()\nif(TARGET %)\n  link_libraries(%)\nendif()\n"
        ),
        "no file name where each branch sets its own": (
            "add_executable(% m.c)\nif(WIN32)\n  set_property(TARGET % PROPERTY OUTPUT_NAME a)\n"
            "else()\n  set_property(TARGET % PROPERTY OUTPUT_NAME b)\nendif()\n"
        ),
    },
}


@pytest.mark.parametrize(("kind", "name"), [(k, name) for k in FOLLOWS for name in FOLLOWS[k]])
def test_what_follows(kind, name):
    before, after = marked(FOLLOWS[kind][name], "OLD", "NEW")
    assert renamed(kind, "OLD=NEW", before, aliases="none") == after


LIBRARY = "add_library(old STATIC a.c)\n"
READ = "set(OLD 1)\nmessage(${OLD})\n"
FUNCTION = "function(old)\nendfunction()\nold()\n"
REFUSALS = [
    ("variable", "OLD=NEW", READ + "foreach(NEW a)\nendforeach()", "NEW is taken"),
    ("variable", "OLD=NEW", "set(OLD 1)\nmacro(m NEW)\nmessage(${OLD})\nendmacro()", "parameter"),
    ("variable", "OLD=S_a", READ + 'set(C a CACHE STRING "")\nmessage(${S_${C}})', "is taken"),
    ("variable", "OLD=demo_VERSION", READ, "belongs to project"),
    ("variable", "OLD=ITEMS", READ + "foreach(x IN LISTS OLD)\nendforeach()", "is a keyword"),
    ("variable", "OLD=NEW", "if(OLD)\nendif()", "never sets it"),
    ("variable", "OLD=NEW", "find_path(OLD a.h)\nmessage(${OLD})", "use --rename"),
    ("variable", "OLD=NEW", "check_type_size(int OLD)\nif(HAVE_OLD)\nendif()", "HAVE_OLD"),
    ("variable", "OLD=NEW", READ + "message(${OLD}) # cmake-codemod: ignore", "suppressed"),
    ("variable", "OLD=NEW", 'install(CODE "set(OLD 1)")', "not read as a listfile"),
    ("variable", "OLD=B B=C", READ + 'set(B 1 CACHE STRING "")', "B is taken"),
    (
        "variable",
        "p_0=NEW",
        "foreach(p IN ZIP_LISTS A B)\nstring(STRIP ${p_0} p_0)\nendforeach()",
        "belongs to foreach",
    ),
    (
        "command",
        "gp_resolve_item_override=new",
        "macro(gp_resolve_item_override)\nendmacro()",
        "called by",
    ),
    ("command", "old=new", "function(old)\n  _old()\nendfunction()", "overrides"),
    (
        "variable",
        "A_DIR=NEW",
        'function(f)\nset(keys DIR)\ncmake_parse_arguments(A "" "${keys}" "" ${ARGN})\n'
        "if(NOT A_DIR)\nset(A_DIR a)\nendif()\nmessage(${A_DIR})\nendfunction()\nf(DIR b)",
        "sets it through a computed name",
    ),
    (
        "target",
        "demo_lib=new",
        "set(lib ${PROJECT_NAME}_lib)\nadd_library(${lib} a.c)\nadd_library(b b.c)\n"
        "list(APPEND CMAKE_TARGETS b ${lib})\ninstall(TARGETS ${CMAKE_TARGETS})",
        "hands its name on",
    ),
    ("command", "msg=new", "function(msg)\nendfunction()", "one of CMake's modules"),
    ("command", "old=new", FUNCTION + "old() # cmake-codemod: ignore", "suppressed"),
    (
        "target",
        "old=new",
        "function(f t)\nadd_library(${t} a.c)\nset_target_properties(${t} PROPERTIES ${ARGN})\n"
        "endfunction()\nf(old OUTPUT_NAME other)\nf(b FOLDER x)",
        "may set its OUTPUT_NAME",
    ),
    ("target", "old=a::b", LIBRARY, "only an ALIAS"),
    ("target", "old=new", "ExternalProject_Add(old URL a)", "folders and steps"),
    (
        "target",
        "old=new",
        "foreach(t old b)\nset(a ${t})\nadd_library(${a} ${a}.c)\nendforeach()",
        "uses the name's text",
    ),
    ("target", "old=new", LIBRARY + "install(TARGETS old) # cmake-codemod: ignore", "suppressed"),
    (
        "target",
        "old=new",
        "if(A)\nadd_library(old UNKNOWN IMPORTED)\nelse()\n" + LIBRARY + "endif()",
        "imports a target",
    ),
    (
        "target",
        "old=new",
        "function(f t)\nadd_library(${t} a.c)\ngenerate_export_header(${t})\nendfunction()\n"
        "f(old)\nf(b)",
        "names a header",
    ),
]


@pytest.mark.parametrize(("kind", "pairs", "body", "why"), REFUSALS)
def test_refusals_hold_the_job(kind, pairs, body, why):
    plan = plan_for(kind, pairs, body, unsafe_fixes=True)
    assert why in left(plan)
    assert plan.held and not plan.changes


DOUBTS = [
    ("variable", "if(NOT DEFINED old)\nset(old 1)\nendif()", "users may give it"),
    ("variable", "set(old 1)", "never reads it"),
    ("variable", "set(old 1)\nset(old ${old} PARENT_SCOPE)", "to a parent"),
    ("variable", "set(old 1)\nmessage(${old})\nadd_subdirectory(gone)", "not on disk"),
    ("variable", 'check_c_source_runs("int main(){}" old)\nif(old)\nendif()', "cross build"),
    ("variable", "try_run(old built b a.c)\nif(old)\nendif()", "cross build"),
    (
        "variable",
        "set(old 1)\ndefine_property(TARGET PROPERTY old INITIALIZE_FROM_VARIABLE old)",
        "ends with that of the property",
    ),
    ("command", FUNCTION + 'file(WRITE g.cmake "old()")', "cannot be followed"),
    ("command", FUNCTION + "add_subdirectory(gone)", "not on disk"),
    ("command", FUNCTION + "get_cmake_property(all COMMANDS)", "names of all commands"),
    ("command", "function(old)\nset(n ${CMAKE_CURRENT_FUNCTION})\nendfunction()", "as text"),
    ("target", f"if(NOT TARGET old)\n{LIBRARY}endif()", "no package or parent"),
    ("target", f"if(OWN)\n{LIBRARY}endif()\nlink_libraries(old)", "may mean a library"),
    ("target", LIBRARY + "get_target_property(n old OUTPUT_NAME)", "reads its OUTPUT_NAME"),
    ("target", LIBRARY + "get_property(n TARGET old PROPERTY OUTPUT_NAME SET)", "its OUTPUT_NAME"),
    (
        "target",
        LIBRARY + "foreach(p OUTPUT_NAME SUFFIX)\nget_target_property(v old ${p})\nendforeach()",
        "reads its OUTPUT_NAME",
    ),
    (
        "target",
        "macro(add_library)\n_add_library(${ARGV})\nendmacro()\n" + LIBRARY,
        "project's own",
    ),
    (
        "target",
        LIBRARY + "set_property(TARGET b PROPERTY LINK_LIBRARY_OVERRIDE X,old)",
        "in a list",
    ),
    (
        "target",
        LIBRARY
        + "get_directory_property(all BUILDSYSTEM_TARGETS)\nlist(FILTER all INCLUDE REGEX ^o)",
        "looks for it among them",
    ),
    ("target", LIBRARY + "file(REMOVE CMakeFiles/old.dir/a.o)", "old.dir"),
    (
        "target",
        "add_executable(old m.c)\nif(CMAKE_CROSSCOMPILING)\nendif()\nadd_custom_target(t old)",
        "may mean a library or a file",
    ),
    ("target", LIBRARY + 'set_property(TARGET old PROPERTY OUTPUT_NAME "")', "may empty"),
    (
        "target",
        LIBRARY + "get_directory_property(all BUILDSYSTEM_TARGETS)\nlist(FIND all old at)",
        "looks for it among them",
    ),
    ("target", LIBRARY + "from_a_package(old)", "cannot be followed"),
    (
        "target",
        LIBRARY + "add_library(b b.c)\nset_target_properties(b PROPERTIES HELPER old)\n"
        "get_target_property(helper b HELPER)",
        "cannot be followed",
    ),
    (
        "target",
        LIBRARY + "add_library(b b.c)\ntarget_link_libraries(b old)\n"
        'get_target_property(libs b LINK_LIBRARIES)\nfile(WRITE b.pc "-l${libs}")',
        "makes text of them",
    ),
    (
        "target",
        LIBRARY + "add_library(b b.c)\ntarget_link_libraries(b old)\n"
        "file(GENERATE OUTPUT b.pc CONTENT -l$<TARGET_PROPERTY:b,LINK_LIBRARIES>)",
        "names of linked targets",
    ),
    ("target", LIBRARY + "set_property(TARGET b PROPERTY LINK_LIBRARY_OVERRIDE_old X)", "property"),
    ("target", "add_compile_definitions(N=$<TARGET_PROPERTY:NAME>)\n" + LIBRARY, "into text"),
]


@pytest.mark.parametrize(("kind", "body", "why"), DOUBTS)
def test_doubts_are_unsafe_fixes(kind, body, why):
    (finding,) = plan_for(kind, "old=new", body, aliases="none").held
    assert why in finding.message
    assert finding.withheld


@pytest.mark.parametrize(
    "reading", ["file(GLOB names RELATIVE ${CMAKE_SOURCE_DIR}/m m/*)", "file(STRINGS m/old names)"]
)
def test_a_target_whose_name_comes_from_the_disk_is_a_doubt(reading):
    loop = "\nforeach(n ${names})\nset_target_properties(${n} PROPERTIES FOLDER f)\nendforeach()"
    (finding,) = plan_for("target", "old=new", LIBRARY + reading + loop, {"m/old": "old\n"}).held
    assert "cannot be followed" in finding.message


def test_names_of_targets_that_reach_a_template_are_a_doubt():
    body = "get_directory_property(all BUILDSYSTEM_TARGETS)\nconfigure_file(list.in list)\n"
    (finding,) = plan_for("target", "old=new", LIBRARY + body, {"list.in": "@all@\n"}).held
    assert "makes text of them" in finding.message


def test_a_list_that_generated_code_may_start_is_a_doubt():
    body = (
        "file(READ Makefile.inc text)\n"
        'string(REGEX REPLACE "(.*) = (.*)" "set(\\\\1 \\\\2)" text "${text}")\n'
        'file(WRITE ${CMAKE_BINARY_DIR}/inc.cmake "${text}")\n'
        "include(${CMAKE_BINARY_DIR}/inc.cmake)\nlist(APPEND TESTS b)\nmessage(${TESTS})\n"
    )
    (finding,) = plan_for("variable", "TESTS=NEW", body, {"Makefile.inc": "TESTS = a"}).held
    assert "may set it" in finding.message


@pytest.mark.parametrize(
    "check",
    [
        "string(TOUPPER ${name} NAME)\nstring(REPLACE / _ NAME ${NAME})\n"
        "check_include_file(${name}.h HAVE_${NAME}_H)",
        "string(TOUPPER ${name} NAME)\nset(result HAVE_${NAME}_H)\n"
        "check_include_file(${name}.h ${result})",
    ],
)
def test_a_variable_stays_that_a_check_also_sets_by_a_computed_name(check):
    body = f"macro(look names)\nforeach(name ${{names}})\n{check}\nendforeach()\nendmacro()\n"
    body += (
        'look("stdio;stdint")\nif(MSVC)\nset(HAVE_STDINT_H 0)\nendif()\nconfigure_file(c.in c)\n'
    )
    plan = plan_for("variable", "HAVE_STDINT_H=NEW", body, {"c.in": "#cmakedefine HAVE_STDINT_H\n"})
    assert "through a computed name" in left(plan)


def test_a_command_that_lines_from_the_sources_may_call_is_a_doubt():
    body = (
        "macro(DEFINE_TEST name)\nendmacro()\nfile(STRINGS t.c calls REGEX ^DEF)\n"
        "file(WRITE ${CMAKE_BINARY_DIR}/list.h ${calls})\ninclude(${CMAKE_BINARY_DIR}/list.h)\n"
    )
    (finding,) = plan_for("command", "DEFINE_TEST=new", body, {"t.c": "DEFINE_TEST(a)\n{}\n"}).held
    assert "may call it" in finding.message


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "text", ['"a \\\n$<TARGET_FILE:%>"', '"a\\\\\nb $<TARGET_FILE:%>"', "[[\na\n$<TARGET_FILE:%>]]"]
)
def test_a_target_is_renamed_in_a_text_of_several_lines(text, newline):
    body = f"add_custom_target(%)\nfile(GENERATE OUTPUT o CONTENT {text})\n".replace("\n", newline)
    before, after = marked(body, "old", "new")
    assert renamed("target", "old=new", before) == after


def test_a_checks_result_stays_if_the_source_tests_the_macro_of_that_name():
    body = 'set(code "#ifndef OLD\n#error\n#endif")\ncheck_c_source_compiles("${code}" OLD)\n'
    assert "as a macro" in left(plan_for("variable", "OLD=NEW", body + "message(${OLD})\n"))


def test_no_old_name_is_set_for_a_file_that_is_only_copied():
    body = (
        "set(OLD 1)\nfunction(f name)\nconfigure_file(${name}.in ${name})\n"
        "configure_file(${name} copy COPYONLY)\nendfunction()\nf(c)\n"
    )
    after = renamed("variable", "OLD=NEW", body, {"c.in": "#cmakedefine OLD\n"})
    assert after.count("unset(OLD)") == 1


def test_a_vendored_folders_variable_of_the_same_name_is_another():
    inner = "project(z NONE)\nset(OLD z)\nmessage(${OLD})\n"
    before, after = marked("set(% 1)\nadd_subdirectory(vendor/z)\nmessage(${%})\n", "OLD", "NEW")
    assert renamed("variable", "OLD=NEW", before, {"vendor/z/CMakeLists.txt": inner}) == after
    reading = {"vendor/z/CMakeLists.txt": "message(${OLD})\n"}
    assert "vendored" in left(plan_for("variable", "OLD=NEW", before, reading))


def test_a_forwarding_command_hands_on_an_empty_argument_to_one_that_can_see_it():
    body = 'function(old)\nlist(LENGTH ARGN n)\nmessage(STATUS "seen ${n}")\nendfunction()\n'
    calls = {"vendor/z/CMakeLists.txt": 'old(a "" b)\nold()\n'}
    renamed("command", "old=new", body + "add_subdirectory(vendor/z)\n", calls)
    assert configure("p").seen == "3 | 0"


def test_a_package_file_still_gets_its_path_variable():
    body = (
        "include(CMakePackageConfigHelpers)\nset(OLD include)\n"
        "configure_package_config_file(c.in c.out INSTALL_DESTINATION lib PATH_VARS OLD)\n"
    )
    renamed("variable", "OLD=NEW", body, {"c.in": "@PACKAGE_OLD@\n"})
    assert configure("p").seen == "${PACKAGE_PREFIX_DIR}/include"


def test_a_flag_follows_to_a_script_and_not_to_the_compiler():
    body = (
        "set(flags -D%=1)\nadd_definitions(-DOLD=1)\n"
        "add_custom_target(t COMMAND ${CMAKE_COMMAND} ${flags} -P s.cmake)\n"
    )
    before, after = marked(body, "OLD", "NEW")
    files = {"s.cmake": "message(${OLD})\n", "ci.sh": "cmake -DOLD=2 -P s.cmake\ncc -DOLD=2 a.c\n"}
    assert renamed("variable", "OLD=NEW", before, files) == after
    assert read_tree("p")["ci.sh"] == b"cmake -DNEW=2 -P s.cmake\ncc -DOLD=2 a.c\n"


def test_swapped_names_go_together():
    plan = plan_for("variable", "A=B B=A", "set(A 1)\nset(B 2)\nmessage(${A}${B})\n")
    (change,) = plan.select(plan.fixes[:1]).changes
    assert change.after.decode().endswith("set(B 1)\nset(A 2)\nmessage(${B}${A})\n")


def test_a_pattern_renames_what_it_can_and_holds_nothing():
    plan = plan_for("variable", "A_*=B_*", "set(A_1 1)\nset(A_2 2)\nmessage(${A_1})\n")
    assert plan.renames_by_kind == {"variable": {"A_1": "B_1"}}
    assert left(plan) and not plan.held


@pytest.mark.parametrize(
    ("kind", "pairs", "error"),
    [
        ("variable", "ODL=NEW", "did you mean 'OLD'"),
        ("variable", "OLD=ON", "not a valid name"),
        ("variable", "X_*=Y_*", "no variable starts with X_"),
        ("command", "old=a-b", "not a valid name"),
        ("command", "old=a OLD=b", "are one command"),
        ("target", "old=new b=new", "cannot both"),
    ],
)
def test_bad_requests(kind, pairs, error):
    with pytest.raises(UsageError, match=error):
        plan_for(kind, pairs, READ + FUNCTION + LIBRARY + "add_custom_target(b)\n")


def test_a_function_without_effects_on_its_caller_is_forwarded_by_a_function():
    module = 'function(show text)\n  message(STATUS "seen ${text}")\nendfunction()\n'
    body = "include(m.cmake)\ninstall(FILES m.cmake DESTINATION lib)\n"
    renamed("command", "show=demo_show", body, {"m.cmake": module})
    user = NO_COMPILER + 'include(../p/m.cmake)\nshow("a\\\\.b")\n'
    assert configure(lay("user", {"CMakeLists.txt": user})).seen == "a\\.b"


def test_the_table_has_the_commands_of_cmakes_modules():
    root = re.search(r"CMAKE_ROOT:INTERNAL=(.*)", _cache_of_nothing())[1]
    for path in lay(root, {}).glob("Modules/*.cmake"):
        if not re.match(r"CMake(Determine|Test|System|Common|Generic)", path.name):
            code = re.sub(r"(?s)#\[(=*)\[.*?\]\1\]", "", path.read_text(errors="replace"))
            names = re.findall(r"(?im)^\s*(?:function|macro)\s*\(\s*([a-z]\w*)[\s)]", code)
            assert all(map(is_defined_by_a_module, names)), path


def _cache_of_nothing():
    build = configure(lay("nothing", {"CMakeLists.txt": NO_COMPILER}))
    return (build.folder / "CMakeCache.txt").read_text()


def test_a_target_from_a_wrapper_gets_its_lines_after_the_call():
    body = "function(f t)\n  if(A)\n    add_library(${t} STATIC a.c)\n  endif()\nendfunction()\n"
    assert renamed("target", "old=new", body + "f(old)\nf(b)\n") == body + (
        "f(new)\nif(TARGET new)\n  set_target_properties(new PROPERTIES OUTPUT_NAME old)\n"
        "  add_library(old ALIAS new)\nendif()\nf(b)\n"
    )


def test_a_link_that_may_mean_the_systems_library_keeps_the_name():
    body = "if(OWN)\n  add_library(m INTERFACE)\nendif()\nlink_libraries(m)\n"
    assert renamed("target", "m=new", body).endswith("ALIAS new)\nendif()\nlink_libraries(m)\n")


def test_an_alias_and_its_target_are_renamed_in_one_run():
    body = "add_library(a INTERFACE)\nadd_library(k::a ALIAS a)\n"
    assert renamed("target", "a=b k::a=K::A", body).endswith("add_library(k::a ALIAS b)\n")
    configure("p")


def test_a_project_that_finds_the_export_keeps_its_name():
    user = NO_COMPILER + "find_package(demo)\nlink_libraries(old)\n"
    renamed("target", "old=new", LIBRARY, {"example/CMakeLists.txt": user})
    assert read_tree("p")["example/CMakeLists.txt"] == user.encode()


def test_commands_that_build_a_target_follow_unless_they_may_mean_another():
    script = (
        "make -j2 %\ncmake --build . --target all %\nmake -C docs html\n"
        "docker build --target docs\n"
        "git clone https://example.org/otter.git && cd otter\nmake docs\n"
    )
    before, after = marked(script, "docs", "new")
    prose = "To make docs for it, run `ninja %`.\n"
    files = {"ci.sh": before, "README.md": marked(prose, "docs", "new")[0]}
    plan = codemods.write(plan_for("target", "docs=new", "add_custom_target(docs)\n", files))
    assert read_tree("p")["ci.sh"].decode() == after
    assert read_tree("p")["README.md"].decode() == marked(prose, "docs", "new")[1]
    assert [finding.line for finding in plan.findings if not finding.fixed] == [6]


EVERY_KIND = """\
add_library(objects OBJECT a.c)
add_library(headers INTERFACE)
add_library(sail SHARED $<TARGET_OBJECTS:objects> b.c)
target_link_libraries(sail PUBLIC headers)
add_executable(gen m.c)
add_custom_command(OUTPUT made.txt COMMAND gen)
add_custom_target(docs ALL DEPENDS made.txt sail)
add_custom_target(more DEPENDS made.txt)
install(TARGETS sail headers EXPORT e)
install(EXPORT e DESTINATION lib)
"""


@pytest.mark.parametrize("generator", ["Ninja", "Unix Makefiles"])
def test_a_right_rename_of_targets_is_identical(generator):
    require_compiler()
    require("ninja" if generator == "Ninja" else "make")
    pairs = "objects=z_1 headers=z_2 sail=z_3 gen=z_4 docs=z_5"
    plan = plan_for("target", pairs, EVERY_KIND, head=HEAD)
    assert len(plan.fixes) == 5
    result = verify_plan(plan, Options(cmake=CMAKE, generator=generator))
    assert result.outcome is Outcome.IDENTICAL, result.differences


def test_a_rename_by_hand_that_renames_the_program_too_is_different():
    require_compiler()
    trees = [project(name, f"add_executable({name} m.c)\n") for name in ("old", "new")]
    result = verify_trees(*trees, Options(cmake=CMAKE), symbols={"target": {"old": "new"}})
    assert "output file" in " ".join(difference.text for difference in result.differences)


OWNER = "set(V 1)\nfunction(add_part)\nendfunction()\nadd_library(core INTERFACE)\nmessage(${V})\n"
ASKED = ("--rename-variable=V=W", "--rename-command=add_part=demo_part", "--rename-target=core=d")


def test_a_saved_map_mends_old_names_that_come_back():
    root = project("p", OWNER, head=NO_COMPILER)
    tool("apply", root, *ASKED, "--save-map", "map.toml")
    tool("check", root, "--rename-map", "map.toml")
    clean = (root / "CMakeLists.txt").read_text()
    lay(root, {"CMakeLists.txt": clean + "set(V 2)\nadd_part()\ninstall(TARGETS core)\n"})
    tool("apply", root, "--rename-map", "map.toml")
    assert body_of(root).endswith("set(W 2)\ndemo_part()\ninstall(TARGETS d)\n")


@pytest.mark.parametrize(
    ("start", "end"),
    [
        ("add_subdirectory(demo)", "demo_part()\nlink_libraries(d)\n"),
        ("find_package(demo)", "demo_part()\nlink_libraries(core)\n"),
        ("add_subdirectory(otter)", "add_part()\nlink_libraries(core)\n"),
    ],
)
def test_a_map_moves_only_the_users_of_its_library(start, end):
    head = NO_COMPILER.replace("demo", "app")
    root = project("app", f"{start}\nadd_part()\nlink_libraries(core)\n", head=head)
    names = {"command": {"add_part": "demo_part"}, "target": {"core": "d"}}
    rewrite(root, symbol_map=names, rename_map_project="demo")
    assert body_of(root) == f"{start}\n{end}"


def test_the_settings_file_may_name_what_the_project_lacks():
    root = project("p", OWNER, {".cmake-codemod.toml": '[rename-target]\ngone = "a"\ncore = "d"\n'})
    assert "core to d" in tool("check", root, status=1).stdout


def test_a_function_fills_in_the_template_of_each_project_that_calls_it():
    files = {
        "a/CMakeLists.txt": "project(a NONE)\nfunction(fill)\n"
        "  configure_file(${PROJECT_SOURCE_DIR}/pc.in pc.out)\nendfunction()\nfill()\n",
        "b/CMakeLists.txt": "project(b NONE)\nfill()\n",
        "a/pc.in": "a @OLD@\n",
        "b/pc.in": "b @OLD@\n",
    }
    renamed("variable", "OLD=NEW", "set(OLD 1)\nadd_subdirectory(a)\nadd_subdirectory(b)\n", files)
    assert configure("p").seen == "a 1 | b 1"


def test_a_project_that_a_folder_of_its_own_adds_again_is_still_one_build():
    files = {"test/CMakeLists.txt": "if(AGAIN)\n  add_subdirectory(.. top)\nendif()\n"}
    before, after = marked("add_custom_target(%)\nadd_subdirectory(test)\n", "old", "new")
    assert renamed("target", "old=new", before, files) == after


def test_a_fetched_project_may_read_only_what_looks_like_a_setting():
    fetch = "FetchContent_Declare(otter URL a.zip)\nFetchContent_MakeAvailable(otter)\n"
    body = "set(TESTS OFF)\nset(FILES a.c)\nmessage(${TESTS}${FILES})\ninclude(fetch.cmake)\n"
    plan = plan_for("variable", "TESTS=A FILES=B", body, {"fetch.cmake": fetch})
    assert plan.renames_by_kind == {"variable": {"FILES": "B"}}


@pytest.mark.parametrize(
    "code",
    [
        "function(never_called)\n  set_property(TARGET old PROPERTY OUTPUT_NAME z)\nendfunction()",
        "foreach(x ${MAYBE})\n  set_property(TARGET old PROPERTY OUTPUT_NAME z)\nendforeach()",
        "set(t b)\nif(A)\n  set(t old)\nendif()\nset_property(TARGET ${t} PROPERTY OUTPUT_NAME z)",
    ],
)
def test_the_files_name_is_kept_where_the_project_only_may_set_it(code):
    assert "PROPERTIES OUTPUT_NAME old" in renamed("target", "old=new", f"{LIBRARY}{code}\n")


def test_the_export_keeps_its_name_where_a_wrapper_is_handed_the_keyword():
    body = (
        'function(f)\n  cmake_parse_arguments(A "" "" "T;MORE" ${ARGN})\n'
        "  install(TARGETS ${A_T} ${A_MORE})\nendfunction()\n"
        "f(T old MORE EXPORT e)\ninstall(EXPORT e DESTINATION lib)\n"
    )
    assert "EXPORT_NAME old" in renamed("target", "old=new", LIBRARY + body)


@pytest.mark.parametrize(
    ("name", "read"),
    [
        ("Linux", "message(${${CMAKE_SYSTEM_NAME}})"),
        ("GNU_arm", "set(k ${CMAKE_C_COMPILER_ID}_${CMAKE_SYSTEM_PROCESSOR})\nmessage(${${k}})"),
        ("arm_neon", "message(${${CPU}_${KIND}})"),
    ],
)
def test_a_name_that_the_platform_or_a_user_may_spell_is_a_doubt(name, read):
    body = f"set({name} 1)\nmessage(${{{name}}})\n{read}\n"
    assert "computed name" in left(plan_for("variable", f"{name}=NEW", body))


def test_an_option_that_a_joined_name_may_read_is_a_doubt():
    root = project("p", 'option(arm_neon "" ON)\nmessage(${${CPU}_${KIND}})\n', head=NO_COMPILER)
    assert "computed name" in left(codemods.run(root, Settings(prefix="P_")))


def test_a_name_that_is_joined_two_wrappers_deep_is_told_from_others():
    body = (
        "macro(inner v)\nif(HAVE_${v})\nendif()\nendmacro()\n"
        "macro(outer v)\ninner(${v})\nendmacro()\n"
        "set(HAVE_A 1)\nouter(B)\nmessage(${HAVE_A})\n"
    )
    assert "HAVE_A" not in renamed("variable", "HAVE_A=NEW", body)


def test_a_setting_for_a_package_that_a_foreign_command_finds_is_a_doubt():
    body = "set(Sail_STATIC 1)\nmessage(${Sail_STATIC})\nfind_package2(PUBLIC Sail)\n"
    assert "may find a package" in left(plan_for("variable", "Sail_STATIC=NEW", body))


def test_a_parent_still_gets_a_variable_by_its_old_name():
    body = renamed("variable", "OLD=NEW", "set(OLD 1)\nset(OLD ${OLD} PARENT_SCOPE)\n")
    assert body == "set(NEW 1)\nset(OLD ${NEW} PARENT_SCOPE)\n"


def test_a_block_hands_nothing_to_a_parent_project():
    body = "block(PROPAGATE OLD)\n  set(OLD 1)\nendblock()\nmessage(${OLD})\n"
    assert "OLD" not in renamed("variable", "OLD=NEW", body)


SWITCH = "if(NOT DEFINED OLD)\n  set(OLD default)\nendif()\n"


@pytest.mark.parametrize(
    ("flags", "seen"),
    [([], "default"), (["-DOLD=a"], "a"), (["-DOLD="], ""), (["-DOLD=a", "-DNEW=b"], "b")],
)
def test_users_can_still_give_a_variable_by_its_old_name(flags, seen, tmp_path):
    renamed("variable", "OLD=NEW", SWITCH + 'file(WRITE ${CMAKE_BINARY_DIR}/seen "${OLD}")\n')
    subprocess.run([CMAKE, "-S", "p", "-B", tmp_path / "b", *flags], check=True)
    assert (tmp_path / "b" / "seen").read_text() == seen


@pytest.mark.parametrize("body", ["message(${OLD})\n" + SWITCH, SWITCH + "unset(OLD)\n"])
def test_the_old_name_is_not_kept_where_a_use_would_miss_its_value(body):
    assert "users may give it" in left(plan_for("variable", "OLD=NEW", body))


def test_a_command_that_vendored_code_calls_is_forwarded():
    files = {"deps/x/CMakeLists.txt": "old()\n"}
    body = renamed("command", "old=new", FUNCTION + "add_subdirectory(deps/x)\n", files)
    assert "function(old)\n  new(${ARGN})\nendfunction()\nnew()\n" in body


KEEP_THEIR_BUILD = {
    "a wrapper names a test and a macro after two targets": (
        "old=new b.c=k.c",
        "enable_testing()\nfunction(f n)\n  add_executable(${n} m.c)\n"
        "  target_compile_definitions(${n} PRIVATE N=${n})\n"
        "  add_test(NAME ${n} COMMAND ${n})\nendfunction()\nf(old)\nf(b.c)\nf(kxc)\n",
    ),
    "nested macros name another target after it": (
        "old=new",
        "macro(g n)\n  add_executable(${n} m.c)\n  add_custom_target(run_${n})\nendmacro()\n"
        "macro(f n)\n  g(${n})\n  g(${n}_2)\n  add_dependencies(${n}_2 ${n})\nendmacro()\n"
        "f(old)\nf(b)\n",
    ),
    "a loop reads a variable whose name other code has joined": (
        "demo=new",
        "set(${PROJECT_NAME}_DEFS A)\nforeach(t ${PROJECT_NAME} b)\n  add_executable(${t} m.c)\n"
        "  target_compile_definitions(${t} PRIVATE ${${t}_DEFS})\nendforeach()\n",
    ),
    "an export has the name in expressions": (
        "old=new",
        "add_library(old m.c)\nadd_library(b m.c)\nset(libs optimized old)\n"
        "target_link_libraries(b PUBLIC $<$<BOOL:1>:old> debug old ${libs})\n"
        "target_compile_definitions(b INTERFACE F=$<TARGET_FILE_NAME:old>)\n"
        "install(TARGETS old b EXPORT e)\ninstall(EXPORT e DESTINATION lib)\n",
    ),
    "two exported targets swap their names": (
        "a=b b=a",
        "add_library(a SHARED m.c)\nadd_library(b STATIC m.c)\n"
        "install(TARGETS a b EXPORT e)\ninstall(EXPORT e DESTINATION lib)\n",
    ),
}


@pytest.mark.parametrize("case", KEEP_THEIR_BUILD)
def test_renamed_targets_keep_their_build(case):
    require_compiler()
    pairs, body = KEEP_THEIR_BUILD[case]
    plan = plan_for("target", pairs, body, head=HEAD)
    assert len(plan.fixes) == len(pairs.split())
    result = verify_plan(plan, Options(cmake=CMAKE))
    assert result.outcome is Outcome.IDENTICAL, result.differences


def test_a_later_rename_adds_a_line_to_the_wrappers_copy():
    wrapper = "function(f n)\n  add_executable(${n} ${n}.c)\nendfunction()\nf(a)\nf(b)\n"
    body = renamed("target", "b=k_b", renamed("target", "a=k_a", wrapper))
    assert (body.count("set(n_base"), body.count("REGEX REPLACE")) == (1, 2)


def test_a_target_that_ctest_builds_is_not_left_behind():
    body = "add_custom_target(old)\nadd_test(t ctest --build-and-test . b --build-target old)\n"
    assert "--build-target new" in renamed("target", "old=new", body, unsafe_fixes=True)


def test_a_package_that_a_wrapper_finds_owns_its_variables():
    body = (
        "macro(need name)\n  find_package(${name})\nendmacro()\n"
        "set(Boost_USE_STATIC_LIBS ON)\nmessage(${Boost_USE_STATIC_LIBS})\nneed(Boost)\n"
    )
    plan = plan_for("variable", "Boost_USE_STATIC_LIBS=NEW", body)
    assert "belongs to find_package()" in left(plan)


def test_a_lower_case_variable_that_is_named_after_a_found_package_is_the_projects():
    body = "find_package(ZLIB)\nset(zlib_target ZLIB::ZLIB)\nmessage(${zlib_target})\n"
    assert "zlib_target" not in renamed("variable", "zlib_target=NEW", body)


def test_the_new_name_is_taken_by_a_word_that_a_condition_compares():
    body = "set(OLD 1)\nif(kind STREQUAL Release AND OLD)\nendif()\n"
    assert "Release is taken" in left(plan_for("variable", "OLD=Release", body))


def test_text_that_is_made_of_what_an_alias_stands_for_is_a_doubt():
    body = (
        LIBRARY + "add_library(k::a ALIAS old)\nget_target_property(real k::a ALIASED_TARGET)\n"
        'file(WRITE a.pc "-l${real}")\n'
    )
    assert "makes text of them" in left(plan_for("target", "old=new", body))


def test_a_renamed_variable_that_is_marked_as_advanced_is_identical():
    head = "cmake_minimum_required(VERSION 3.10)\nproject(demo NONE)\n"
    body = "set(OLD 1)\nmark_as_advanced(OLD)\nmessage(${OLD})\n"
    plan = plan_for("variable", "OLD=NEW", body, head=head)
    result = verify_plan(plan, Options(cmake=CMAKE))
    assert plan.changes and result.outcome is Outcome.IDENTICAL, result.differences


HIDDEN_NAMES = {
    "evaluated code sets it": ("variable", 'cmake_language(EVAL CODE "set(old 1)")'),
    "a call by name sets it": ("variable", "cmake_language(CALL list LENGTH l old)"),
    "a list has all the arguments": ("variable", "set(a LENGTH l old)\nlist(${a})"),
    "a semicolon parts it from its value": ("variable", "set(old;1)"),
    "a variable has it and its keyword": (
        "variable",
        "set(o OUTPUT_VARIABLE old)\nexecute_process(COMMAND x ${o})",
    ),
    "it is a computed parameter": (
        "variable",
        "set(p old)\nfunction(f ${p})\nmessage(${old})\nendfunction()\nf(1)",
    ),
    "a variable has the call": ("command", "set(a CALL old)\ncmake_language(${a})"),
}


@pytest.mark.parametrize("case", HIDDEN_NAMES)
def test_a_name_stays_where_a_command_takes_it_unseen(case):
    kind, body = HIDDEN_NAMES[case]
    start = "set(old 0)\n" if kind == "variable" else "function(old)\nendfunction()\n"
    assert plan_for(kind, "old=fresh", f"{start}message(${{old}})\n").changes
    assert not plan_for(kind, "old=fresh", f"{start}{body}\nmessage(${{old}})\n").changes


@pytest.mark.parametrize("others", ["", "find(Own)\n"])
def test_a_hint_stays_for_a_package_that_a_wrapper_finds(others):
    body = "function(find name)\nfind_package(${name})\nendfunction()\nset(OpenGL_HINT 1)\n"
    body += others + "find(OpenGL)\nmessage(${OpenGL_HINT})\n"
    plan = plan_for("variable", "OpenGL_HINT=NEW", body, {"FindOwn.cmake": "\n"})
    assert "belongs to find_package()" in left(plan)


def test_a_message_keeps_a_longer_name_that_ends_like_the_old_one():
    code = 'set(% 1)\nset(${PROJECT_NAME}_VERSION ${%})\nmessage("Is ${${PROJECT_NAME}_VERSION}")\n'
    before, after = marked(code, "_VERSION", "raw")
    assert renamed("variable", "_VERSION=raw", before) == after


def test_a_comment_keeps_a_keyword_that_is_spelled_like_the_variable():
    code = (
        '# f([GO_UP])\nfunction(f)\nif("${ARGN}" STREQUAL "GO_UP")\nset(% 1)\nendif()\n'
        "message(${%})\nendfunction()\nf(GO_UP)\n"
    )
    before, after = marked(code, "GO_UP", "goes_up")
    assert renamed("variable", "GO_UP=goes_up", before) == after


def test_a_guide_to_the_installed_package_keeps_a_targets_exported_name():
    guide = {"README.md": "After `find_package(kite)`, link the `kite` target.\n"}
    plan = plan_for("target", "kite=core", "add_library(kite a.c)\n", guide, HEAD)
    assert [change.path.name for change in plan.changes] == ["CMakeLists.txt"]
    assert [f.path.name for f in plan.findings if not f.fixed] == ["README.md"]


def test_a_pattern_passes_over_a_word_that_cannot_be_a_targets_name():
    body = "foreach(name doc/x.xml man)\nif(name STREQUAL man)\nadd_custom_target(${name})\n"
    body += "endif()\nendforeach()\nadd_custom_target(t)\n"
    plan = plan_for("target", "*=p_*", body)
    assert b"add_custom_target(p_t)" in plan.changes[0].after


def test_code_that_resolves_aliases_does_not_hold_a_custom_target():
    code = "get_target_property(real ${GIVEN} ALIASED_TARGET)\nadd_definitions(-DOF_${real})\n"
    before, after = marked(code + "add_custom_target(%)\n", "docs", "p_docs")
    assert renamed("target", "docs=p_docs", before) == after


def test_a_name_that_a_loop_of_one_turn_puts_together_is_not_written_out():
    body = "foreach(each a)\nset(name run_${each})\nadd_custom_target(${name})\nendforeach()\n"
    plan = plan_for("target", "run_a=new", body)
    assert not plan.changes
    assert "computes its name" in left(plan)


def test_a_word_behind_a_quoted_make_command_is_no_target():
    guide = {"README": "Then 'make install' will install the docs\n"}
    plan = plan_for("target", "docs=new", "add_custom_target(docs)\n", guide)
    assert [change.path.name for change in plan.changes] == ["CMakeLists.txt"]


def test_a_variable_that_is_only_unset_before_its_test_may_come_from_the_user():
    plan = plan_for("variable", "OLD=NEW", "set(OLD)\nif(OLD)\nmessage(${OLD})\nendif()\n")
    assert not plan.changes
    assert "users may give it" in left(plan)
    assert plan_for("variable", "_OLD=_NEW", "set(_OLD)\nif(_OLD)\nendif()\n").changes


def test_a_toolchain_files_default_still_yields_to_the_old_name():
    code = 'if("${OLD}" STREQUAL "")\nset(OLD /usr)\nendif()\nset(CMAKE_STRIP ${OLD}/strip)\n'
    root = project(
        "p", 'message(STATUS "seen ${CMAKE_STRIP}")\n', {"toolchain.cmake": code}, NO_COMPILER
    )
    assert left(rewrite(root, **settings_for("variable", "OLD=NEW"))) == ""
    toolchain = (root / "toolchain.cmake").resolve().as_posix()
    assert configure(root, f"--toolchain={toolchain}", "-DOLD=/opt").seen == "/opt/strip"


PACKAGE_FILE = "set(OLD m)\nmessage(${OLD})\nconfigure_file(demoConfig.cmake.in c.cmake @ONLY)\n"


@pytest.mark.parametrize(
    ("body", "reader"),
    [
        ("install(FILES Use.cmake DESTINATION lib)\n", {"Use.cmake": "message(${OLD})\n"}),
        (
            "add_subdirectory(example)\n",
            {"example/CMakeLists.txt": "find_package(demo QUIET)\nmessage(${OLD})\n"},
        ),
    ],
)
def test_a_variable_stays_for_code_that_reads_it_from_the_package_file(body, reader):
    files = {"demoConfig.cmake.in": "set(OLD @OLD@)\n"}
    plan = plan_for("variable", "OLD=NEW", PACKAGE_FILE + body, files | reader)
    assert "may read the value that p/demoConfig.cmake.in gives it" in left(plan)
    assert not plan.changes


def test_a_package_file_alone_does_not_hold_its_variable():
    files = {"demoConfig.cmake.in": "set(OLD @OLD@)\n"}
    assert "message(${NEW})" in renamed("variable", "OLD=NEW", PACKAGE_FILE, files)


def test_a_template_that_autoconf_fills_in_keeps_a_name_that_autoconf_defines():
    files = {"demo.pc.in": "@exec_prefix@\n", "configure.ac": "AC_CONFIG_FILES([demo.pc])\n"}
    body = "set(exec_prefix /usr)\nconfigure_file(demo.pc.in demo.pc @ONLY)\n"
    plan = plan_for("variable", "exec_prefix=demo_prefix", body, files)
    (change,) = plan.changes
    assert b'set(exec_prefix "${demo_prefix}")' in change.after


@pytest.mark.parametrize(
    ("name", "text", "command"),
    [
        ("Makefile.am", "TESTS = a\n", "make check"),
        ("Makefile", "test check: all\n", "make check"),
        ("meson.build", "run_target('check', command: 'a')\n", "ninja check"),
    ],
)
def test_a_command_stays_that_may_build_another_build_systems_target(name, text, command):
    files = {name: text, "ci.sh": f"{command}\n"}
    plan = plan_for("target", "check=new", "add_custom_target(check)\n", files)
    assert [change.path.name for change in plan.changes] == ["CMakeLists.txt"]
    assert "ci.sh" in [finding.path.name for finding in plan.findings if not finding.fixed]


@pytest.mark.parametrize(
    ("kind", "body", "script"),
    [
        ("variable", READ, "re.search(r'set\\(OLD (.+)\\)', open('CMakeLists.txt').read())\n"),
        ("command", FUNCTION.replace("old", "OLD"), "echo 'OLD()' >> CMakeLists.txt\n"),
    ],
)
def test_a_name_that_a_script_reads_or_writes_in_a_listfile_is_a_doubt(kind, body, script):
    plan = plan_for(kind, "OLD=NEW", body, {"tag": script})
    assert "tag:1 may read or write it in the text of CMakeLists.txt" in left(plan)
    assert not plan.changes


def test_a_scripts_own_variable_of_the_same_name_is_no_doubt():
    script = {"ci.sh": "OLD=1\ntest -f CMakeLists.txt && echo $OLD\n"}
    assert plan_for("variable", "OLD=NEW", READ, script).changes


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("build.gradle", 'cmake { targets "other", "old" }\n'),
        ("conanfile.py", 'cmake.build(target="old")\n'),
        ("ci.bat", "msbuild old.vcxproj\n"),
        ("ci.sh", "xcodebuild -scheme old\n"),
    ],
)
def test_another_program_that_builds_a_target_by_its_name_is_listed(name, text):
    plan = plan_for("target", "old=new", "add_custom_target(old)\n", {name: text})
    assert [finding.path.name for finding in plan.findings if not finding.fixed] == [name]


def test_an_operand_behind_a_scripts_string_is_no_doubt():
    script = {"meson.build": "# CMakeLists.txt\nx = '''a \"''' + OLD('b')\n"}
    assert plan_for("variable", "OLD=NEW", READ, script).changes


@pytest.mark.parametrize(
    "body",
    [
        "add_custom_target(b COMMAND make -j2\n  old)\n",
        'add_custom_target(b COMMAND sh -c "cd .. && make old")\n',
        "function(f name)\n  add_custom_target(${name} ${ARGN})\nendfunction()\nf(b make old)\n",
        "function(f t)\n  add_custom_target(b COMMAND make ${t})\nendfunction()\nf(old)\n",
        "foreach(t old)\n  add_custom_target(b COMMAND $(MAKE) ${t})\nendforeach()\n",
        'add_test(NAME b COMMAND "${CMAKE_MAKE_PROGRAM}" old)\n',
    ],
)
def test_a_target_that_a_listfile_hands_to_make_is_a_doubt(body):
    plan = plan_for("target", "old=new", f"add_custom_target(old)\n{body}")
    assert "may build it by its name" in left(plan)
    assert not plan.changes


@pytest.mark.parametrize(
    "body",
    [
        'message("Run make old")\n',
        "add_custom_target(b COMMAND make all DEPENDS old)\n",
        "add_custom_target(b COMMAND make -C old)\n",
        "add_custom_target(b COMMAND make all && echo old)\n",
        'set(t old)\nmessage("Run make ${t}")\n',
    ],
)
def test_a_word_near_make_that_is_not_on_its_command_line_is_no_doubt(body):
    assert plan_for("target", "old=new", f"add_custom_target(old)\n{body}").changes


def test_a_variable_that_a_toolchain_reads_and_only_another_sets_is_a_doubt():
    reads = 'set(CMAKE_SYSTEM_NAME Linux)\nset(CMAKE_FIND_ROOT_PATH "${OLD}")\n'
    files = {"arm.cmake": f"set(OLD /opt)\n{reads}", "mips.cmake": reads}
    plan = plan_for("variable", "OLD=NEW", "", files)
    assert "mips.cmake:2 reads it in a toolchain" in left(plan)
    assert not plan.changes


def test_a_directory_in_a_comment_keeps_the_name_that_it_shares_with_a_variable():
    before, after = marked("# Make the 'old' directory\nset(% a)\nmessage(${%})\n", "old", "new")
    assert renamed("variable", "old=new", before) == after
