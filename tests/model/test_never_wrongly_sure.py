"""In each project it is tempting to be sure that `V` is `old` at the end. CMake says otherwise."""

import pytest

from codemods.language import Access
from codemods.model import Model, Order, Policy
from tests.model.support import Modelled, labels
from tests.real_cmake import configure, version
from tests.support import CMAKE3

pytestmark = pytest.mark.skipif(version() < (3, 25), reason="some use return(PROPAGATE)")

TOP = "${CMAKE_SOURCE_DIR}"
PROBE = 'message(STATUS "seen ${V}") # here\n'
SET_IN_PARENT = "set(V new PARENT_SCOPE)"
PROJECTS = {
    "a module is included by name and by a computed path": (
        f"macro(use step)\ninclude({TOP}/${{step}}.cmake)\nendmacro()\n"
        "include(probe.cmake)\nset(V new)\nset(ON_TURN 1)\nuse(probe)",
        {"probe.cmake": f"if(ON_TURN)\n{PROBE}endif()"},
    ),
    "a module is included by name and by a path that is read from a file": (
        "include(probe.cmake)\nset(V new)\nset(ON_TURN 1)\n"
        "file(STRINGS steps.txt step)\ninclude(${step})",
        {"probe.cmake": f"if(ON_TURN)\n{PROBE}endif()", "steps.txt": "probe.cmake"},
    ),
    "a function is called by name and by a computed one": (
        f"function(on_start V)\nif(ON_TURN)\n{PROBE}endif()\nendfunction()\non_start(old)\n"
        "set(ON_TURN 1)\nset(kind start)\ncmake_language(CALL on_${kind} new)",
        {},
    ),
    "a replaced definition is called with an underscore": (
        f"function(f V)\nif(ON_TURN)\n{PROBE}endif()\nendfunction()\nf(old)\n"
        "function(f)\n_f(new)\nendfunction()\nset(ON_TURN 1)\nf(old)",
        {},
    ),
    "a template calls a function": (
        f"function(f V)\nif(ON_TURN)\n{PROBE}endif()\nendfunction()\nf(old)\nset(ON_TURN 1)\n"
        "configure_file(call.in call.cmake)\ninclude(${CMAKE_BINARY_DIR}/call.cmake)",
        {"call.in": "f(new)"},
    ),
    "a globbed include sets it in the parent's scope": (
        f"function(load)\nfile(GLOB files {TOP}/site/*.cmake)\nforeach(file IN LISTS files)\n"
        f"include(${{file}})\nendforeach()\nendfunction()\nload()\n{PROBE}",
        {"site/a.cmake": SET_IN_PARENT},
    ),
    "evaluated code sets it in the parent's scope": (
        f'function(f)\ncmake_language(EVAL CODE "{SET_IN_PARENT}")\nendfunction()\nf()\n{PROBE}',
        {},
    ),
    "a variable hides PARENT_SCOPE": (
        "function(f)\nlist(APPEND scope PARENT_SCOPE)\nset(V new ${scope})\nendfunction()\n"
        f"f()\n{PROBE}",
        {},
    ),
    "a variable hides OUTPUT_VARIABLE": (
        "macro(run)\nexecute_process(COMMAND ${CMAKE_COMMAND} -E echo_append new ${ARGN})\n"
        f"endmacro()\nrun(OUTPUT_VARIABLE V)\n{PROBE}",
        {},
    ),
    "an included file names the next one to include": (
        f"set(next a)\nwhile(next)\ninclude(${{next}}.cmake)\nendwhile()\n{PROBE}",
        {"a.cmake": "set(next b)", "b.cmake": 'set(V new)\nset(next "")'},
    ),
    "two macros call each other": (
        "macro(a)\nif(NOT done)\nset(done 1)\nset(V new)\nb()\nendif()\nendmacro()\n"
        f"macro(b)\na()\nendmacro()\nb()\n{PROBE}",
        {},
    ),
    "a built-in command is redefined in another letter case": (
        f"macro(ENABLE_TESTING)\nset(V new)\nendmacro()\nenable_testing()\n{PROBE}",
        {},
    ),
    "the project has its own copy of one of CMake's modules": (
        f"set(CMAKE_MODULE_PATH {TOP})\ninclude(FindPackageMessage)\n{PROBE}",
        {"FindPackageMessage.cmake": "set(V new)"},
    ),
    "enable_language() runs a file of rules": (
        f"set(CMAKE_USER_MAKE_RULES_OVERRIDE {TOP}/rules.cmake)\nenable_language(C)\n{PROBE}",
        {"rules.cmake": "set(V new)"},
    ),
    "a macro's name is computed": (
        f"set(kind start)\nmacro(on_${{kind}})\nset(V new)\nendmacro()\non_start()\n{PROBE}",
        {},
    ),
    "a macro changes the parameter that names the variable": (
        "macro(redirect)\nset(out V)\nendmacro()\nfunction(f out)\nredirect()\n"
        f"set(${{out}} new PARENT_SCOPE)\nendfunction()\nf(W)\n{PROBE}",
        {},
    ),
    "return() hands it on under a computed name": (
        "cmake_policy(SET CMP0140 NEW)\nfunction(f out)\nset(${out} new)\n"
        f"return(PROPAGATE ${{out}})\nendfunction()\nf(V)\n{PROBE}",
        {},
    ),
    "a cache entry is made under a computed name": (
        'function(keep name)\nset(${name} new CACHE INTERNAL "")\nendfunction()\n'
        f"keep(V)\nunset(V)\n{PROBE}",
        {},
    ),
    "a cache entry is made by cmake_language()": (
        f'cmake_language(CALL set V new CACHE INTERNAL "")\nunset(V)\n{PROBE}',
        {},
    ),
    "project() runs a file": (
        f"set(CMAKE_PROJECT_INCLUDE {TOP}/hook.cmake)\nproject(inner NONE)\n{PROBE}",
        {"hook.cmake": "set(V new)"},
    ),
    "an included file calls project() again": (
        f"include(again.cmake)\nset(V ${{PROJECT_NAME}})\n{PROBE}",
        {"again.cmake": "project(new NONE)"},
    ),
    "cmake_language() calls project() again": (
        f"cmake_language(CALL project new NONE)\nset(V ${{PROJECT_NAME}})\n{PROBE}",
        {},
    ),
    "the project sets PROJECT_NAME": (
        f"set(PROJECT_NAME new)\nset(V ${{PROJECT_NAME}})\n{PROBE}",
        {},
    ),
    "another project adds the directory from the side": (
        "add_subdirectory(side)",
        {
            "side/CMakeLists.txt": "project(new NONE)\nadd_subdirectory(../src src)",
            "src/CMakeLists.txt": f"set(V ${{PROJECT_NAME}})\n{PROBE}",
        },
    ),
    "the callback of another variable sets it": (
        f"function(changed)\n{SET_IN_PARENT}\nendfunction()\nvariable_watch(W changed)\n"
        f"set(W 1)\n{PROBE}",
        {},
    ),
}


@pytest.mark.parametrize("case", PROJECTS)
def test_the_value_that_cmake_gives_fits(case):
    body, files = PROJECTS[case]
    project = Modelled(f"set(V old)\n{body}\n", files)
    assert configure(project.root).seen == "new"
    for quickly in (False, True):
        assert project.model.value(project["here"], "${V}", quickly=quickly).fits("new")


@pytest.mark.parametrize(
    "body",
    [
        f"file(GLOB V {TOP}/b/../a/*)\n{PROBE}",
        f"file(GLOB V ./a/*)\n{PROBE}",
        f"file(GLOB V */)\n{PROBE}",
        "set(PROJECT_DESCRIPTION old)\nproject(p DESCRIPTION new LANGUAGES NONE)\n"
        f"set(V ${{PROJECT_DESCRIPTION}})\n{PROBE}",
        'function(f)\ncmake_parse_arguments(PARSE_ARGV 0 ARG "" "" FILES)\n'
        f'foreach(V IN LISTS ARG_FILES)\n{PROBE}endforeach()\nendfunction()\nf(FILES "a;b")',
        f'cmake_policy(SET CMP0053 OLD)\nset(word new)\nset(V "@word@")\n{PROBE}',
    ],
    ids=[
        "a glob keeps two dots",
        "a glob keeps a dot",
        "a glob drops its last slash",
        "project() sets its description",
        "a parsed argument keeps its semicolon",
        "at signs were references",
    ],
)
def test_a_text_that_cmake_makes_fits(body):
    project = Modelled(body, {"a/file": "", "b/file": ""})
    seen = configure(project.root, cmake=CMAKE3).seen
    assert seen
    assert project.value().fits(seen)


IN_FUNCTION = "function(f {})\n{}\nendfunction()\nf({})\n"
ODD_ARGUMENTS = {
    "a semicolon parts the name from the value": f"set(V;new)\n{PROBE}",
    "a semicolon parts a verb from the name": f"list(APPEND;V new)\n{PROBE}",
    "a semicolon parts the input from the name": f"string(TOLOWER NEW;V)\n{PROBE}",
    "a semicolon hides PARENT_SCOPE": IN_FUNCTION.format("", "set(V new;PARENT_SCOPE)", "") + PROBE,
    "an empty variable moves the name": f'set(e "")\nset(${{e}} V new)\n{PROBE}',
    "a semicolon moves the name away": f"string(TOUPPER a;b V)\n{PROBE}",
    "an empty variable follows PARENT_SCOPE": (
        IN_FUNCTION.format("", "set(V new PARENT_SCOPE ${e})", "") + PROBE
    ),
    "PARENT_SCOPE is put together": (
        IN_FUNCTION.format("s", "set(V new PARENT_${s})", "SCOPE") + PROBE
    ),
    "a variable hides RANGE": f"set(k RANGE)\nforeach(V ${{k}} 0)\n{PROBE}endforeach()",
    "a variable hides IN LISTS": f"set(k IN LISTS V)\nforeach(V ${{k}})\n{PROBE}endforeach()",
    "a parameter's name is computed": "set(p V)\n" + IN_FUNCTION.format("${p}", PROBE, "new"),
    "a macro's parameter is computed": f"set(p V)\nmacro(m ${{p}})\n{PROBE}endmacro()\nm(new)",
    "a list moves a parameter": "set(p a b)\n" + IN_FUNCTION.format("${p} V", PROBE, "1 2 new"),
    "a parameter comes twice": IN_FUNCTION.format("V V", PROBE, "old new"),
    "a parameter is named ARGV1": IN_FUNCTION.format("ARGV1", f"set(V ${{ARGV1}})\n{PROBE}", "a b"),
    "an outer macro fills in the parameter first": (
        f"macro(m V)\nmacro(n V)\n{PROBE}endmacro()\nendmacro()\nm(new)\nn(old)"
    ),
    "a prefix has one letter": (
        f"set(q_VERSION 1)\nproject(q VERSION 2 LANGUAGES NONE)\nset(V ${{q_VERSION}})\n{PROBE}"
    ),
    "no function is running": f'set(V "x${{CMAKE_CURRENT_FUNCTION_LIST_DIR}}")\n{PROBE}',
    "a list is too short for all names": f"set(l a)\nlist(POP_FRONT l x V)\n{PROBE}",
    "a file's name has a semicolon": f'get_filename_component(V "/a/b;c" NAME)\n{PROBE}',
    "a letter is not ASCII": f'string(TOUPPER "é" V)\n{PROBE}',
}


@pytest.mark.parametrize("case", ODD_ARGUMENTS)
def test_the_value_fits_where_arguments_are_not_what_they_seem(case):
    project = Modelled(f"set(V old)\n{ODD_ARGUMENTS[case]}\n")
    seen = configure(project.root).seen
    for quickly in (False, True):
        assert project.model.value(project["here"], "${V}", quickly=quickly).fits(seen)


def test_a_list_that_moves_the_name_of_the_output_leaves_the_variable_in_doubt():
    project = Modelled(f"set(V old)\nset(two new V)\nstring(REPLACE old ${{two}} x old)\n{PROBE}")
    assert project.value().fits(configure(project.root).seen)


FOLDERS = {
    "before the first project()": (
        "set(V x${PROJECT_SOURCE_DIR})\n" + PROBE + "project(p NONE)",
        "",
    ),
    "before another project is added": (
        "project(p NONE)\nset(V x${q_SOURCE_DIR})\n" + PROBE + "add_subdirectory(s)",
        "project(q NONE)",
    ),
    "in a CMakeLists.txt that is included": (
        "project(p NONE)\ninclude(s/CMakeLists.txt)",
        "set(V ${CMAKE_CURRENT_SOURCE_DIR})\n" + PROBE,
    ),
}


@pytest.mark.parametrize("case", FOLDERS)
def test_a_folder_that_cmake_sets_is_not_taken_for_granted(case):
    top, inner = FOLDERS[case]
    project = Modelled(top, {"s/CMakeLists.txt": inner}, "cmake_minimum_required(VERSION 3.16)\n")
    assert project.value().fits(configure(project.root).seen)


@pytest.mark.parametrize(
    ("body", "access"),
    [
        ('set(code "message(\\${W_A})")\ncmake_language(EVAL CODE "${code}") # use', Access.READ),
        ('set(code "set(W_A 1)")\ncmake_language(EVAL CODE "${code}") # use', Access.WRITE),
        ('file(WRITE made.cmake "set(W_A 1)")\ninclude(made.cmake) # use', Access.WRITE),
        ('file(WRITE m.cmake "set(W_A 1)\\noption(W_A a)")\ninclude(m.cmake) # use', Access.FORCE),
        ('macro(m x)\nmessage("${x}")\nendmacro()\nm("\\${W_A}") # use', Access.READ),
        ('set(e "")\nset(${e} W_A 1) # use', Access.WRITE),
        ("set(p W_A) # use\nfunction(f ${p})\nendfunction()", Access.WRITE),
        ("if(W_A;AND;1) # use\nendif()", Access.READ),
        ("set(n W_A) # use\nset(m n)\nmessage(${${${m}}})", Access.READ),
        ("set(k A)\nif(DEFINED CACHE{W_${k}}) # use\nendif()", Access.CACHE),
    ],
    ids=[
        "stored code reads",
        "stored code sets",
        "a written file sets",
        "a written file sets, and then declares",
        "a macro expands again",
        "an empty variable moves it",
        "it is a computed parameter",
        "a condition is a list",
        "a name's name is in a variable",
        "a joined cache entry",
    ],
)
def test_a_use_is_found_where_the_name_is_no_plain_argument(body, access):
    uses = Modelled(body).model.uses("W_A")
    assert labels(use.site for use in uses if access in use.access) == ["use"]


SHOWS = 'message(STATUS "seen ${{{}}}") # here\n'
PARSES = (
    'function(f{})\ncmake_parse_arguments(A "FLAG" "ONE;low" "MANY" ${{{}}})\n{}endfunction()\n'
)
ROUTES = {
    "a wrapper hands on its arguments": (
        f"function(g a b)\n{SHOWS.format('b')}endfunction()\n"
        "function(f)\ng(${ARGN})\nendfunction()\nf(x new) # source"
    ),
    "a list is spread over parameters": (
        f"function(f a b)\n{SHOWS.format('b')}endfunction()\nset(l x new) # source\nf(${{l}})"
    ),
    "a list moves it into ARGN": (
        f"function(f a b)\n{SHOWS.format('ARGN')}endfunction()\nset(l x y)\nf(${{l}} new) # source"
    ),
    "an empty variable moves it up": (
        f'function(f a)\n{SHOWS.format("a")}endfunction()\nset(e "")\nf(${{e}} new) # source'
    ),
    "a keyword is in lower case": (
        PARSES.format("", "ARGN", SHOWS.format("A_low")) + "f(low new) # source"
    ),
    "a variable holds the keyword": (
        PARSES.format("", "ARGN", SHOWS.format("A_ONE")) + "set(k ONE)\nf(${k} new) # source"
    ),
    "a list holds the keyword and the value": (
        PARSES.format(" l", "l", SHOWS.format("A_MANY")) + 'set(l MANY new) # source\nf("${l}")'
    ),
    "a keyword has its one value already": (
        PARSES.format("", "ARGN", SHOWS.format("A_UNPARSED_ARGUMENTS")) + "f(ONE x new) # source"
    ),
    "a flag ends a keyword's values": (
        PARSES.format("", "ARGN", SHOWS.format("A_UNPARSED_ARGUMENTS"))
        + "f(MANY x FLAG new) # source"
    ),
    "a macro parses for the function": (
        'macro(parse)\ncmake_parse_arguments(A "" ONE "" ${ARGN})\nendmacro()\n'
        f"function(f)\nparse(${{ARGN}})\n{SHOWS.format('A_ONE')}endfunction()\nf(ONE new) # source"
    ),
    "a macro goes through the function's ARGN": (
        f"macro(each)\nforeach(V IN LISTS ARGN)\n{PROBE}endforeach()\nendmacro()\n"
        "function(f)\neach()\nendfunction()\nf(new) # source"
    ),
    "a target's property keeps it": (
        "add_custom_target(t)\nset_target_properties(t PROPERTIES KEPT new) # source\n"
        f"get_target_property(V t KEPT)\n{PROBE}"
    ),
    "a loop zips it": (
        f"set(l new) # source\nforeach(item IN ZIP_LISTS l)\n{SHOWS.format('item_0')}endforeach()"
    ),
}


@pytest.mark.parametrize("case", ROUTES)
def test_a_value_is_followed_to_where_cmake_shows_it(case):
    project = Modelled(ROUTES[case] + "\n")
    assert configure(project.root).seen == "new"
    trail = project.model.flow(project["source"], project["source"].words.index("new"))
    assert "here" in labels(step.site for step in trail.steps)


def test_a_file_that_a_glob_brings_to_cmake_as_a_script_is_one():
    body = "file(GLOB all t/*.cmake)\nforeach(s ${all})\nexecute_process(COMMAND cmake -P ${s})\n"
    project = Modelled(body + "endforeach()\n", {"t/run.cmake": "", "toolchain.cmake": ""})
    assert project.model.runners(project.file("t/run.cmake")) == (True, False)
    assert not project.model.roles(project.file("toolchain.cmake")).is_script


def test_an_answer_does_not_depend_on_the_question_before_it():
    body = """
    macro(a)
      list(APPEND V x)
      b()
    endmacro()
    macro(b)
      message(${W}) # inside
      a()
    endmacro()
    set(V old)
    b()
    message(${V}) # here
    """
    project = Modelled(body)
    project.value("${W}", at="inside")
    assert project.value() == Model(project.project).value(project["here"], "${V}")


NEW = "cmake_policy(SET CMP0077 NEW)\n"
POLICY_PROBE = "cmake_policy(GET CMP0077 V)\n" + PROBE
POLICIES = {
    "a loop sets the default": (
        "foreach(p CMP0077)\nset(CMAKE_POLICY_DEFAULT_${p} NEW)\nendforeach()\n"
        f"cmake_policy(VERSION 3.10)\n{POLICY_PROBE}",
        {},
    ),
    "subdirs() enters its folder last": (f"subdirs(s)\n{NEW}", {"s/CMakeLists.txt": POLICY_PROBE}),
    "the project redefines cmake_policy()": (
        f"function(cmake_policy)\nendfunction()\n{NEW}_{POLICY_PROBE}",
        {},
    ),
    "the project redefines cmake_minimum_required()": (
        "macro(cmake_minimum_required)\nendmacro()\n"
        f"cmake_minimum_required(VERSION 3.20)\n{POLICY_PROBE}",
        {},
    ),
    "the project changes CMAKE_VERSION": (
        "set(CMAKE_VERSION 2.8)\n"
        f"if(CMAKE_VERSION VERSION_GREATER 3.0)\n{NEW}endif()\n{POLICY_PROBE}",
        {},
    ),
    "the last of two versions counts": (
        f"cmake_minimum_required(VERSION 3.10 VERSION 3.20)\n{POLICY_PROBE}",
        {},
    ),
    "a variable hides NO_POLICY_SCOPE": (
        f"set(k NO_POLICY_SCOPE)\ninclude(i.cmake ${{k}})\n{POLICY_PROBE}",
        {"i.cmake": NEW},
    ),
    "a variable hides a block's scope": (
        f"set(k POLICIES)\nblock(SCOPE_FOR ${{k}})\n{NEW}endblock()\n{POLICY_PROBE}",
        {},
    ),
    "a macro returns first": (
        f"macro(m)\nreturn()\nendmacro()\nfunction(f)\nm()\n{NEW}endfunction()\nf()\n{POLICY_PROBE}",
        {},
    ),
}


@pytest.mark.parametrize("case", POLICIES)
def test_a_policy_is_as_cmake_has_it_or_unknown(case):
    project = Modelled(*POLICIES[case], "cmake_minimum_required(VERSION 3.10)\nproject(p NONE)\n")
    seen = Policy[configure(project.root).seen or "UNSET"]
    assert project.model.policy(project["here"], "CMP0077") in (seen, Policy.UNKNOWN)


@pytest.mark.parametrize(
    ("body", "files"),
    [
        ("include(Site OPTIONAL)", {"cmake/Site.cmake": "set(V new) # first"}),
        (
            "macro(ProcessorCount)\nset(V new) # first\nendmacro()\n"
            "include(ProcessorCount)\nProcessorCount(n)",
            {},
        ),
        (
            "include(twice.cmake)",
            {"twice.cmake": "foreach(i 1 2)\ninclude_guard()\nendforeach()\nset(V new) # first"},
        ),
    ],
    ids=[
        "an optional module is not on the path",
        "CMake's module replaces a definition",
        "a guard is met twice",
    ],
)
def test_code_that_cmake_passes_over_is_not_sure_to_run(body, files):
    project = Modelled(f"set(V old)\n{body}\n{PROBE}", files)
    assert configure(project.root).seen == "old"
    assert project.model.runs_before(project["first"], project["here"]) is not Order.ALWAYS


def test_an_included_file_shares_its_policies_until_cmp0011_is_new():
    files = {"old.cmake": "cmake_policy(SET CMP0054 OLD)"}
    body = "cmake_policy(SET CMP0054 NEW)\ninclude(old.cmake)\nmessage(x) # here\n"
    project = Modelled(body, files, "cmake_minimum_required(VERSION 2.6)\n")
    assert project.model.policy(project["here"], "CMP0054") is Policy.UNKNOWN


def test_the_items_of_an_incomplete_value_have_an_unknown_one():
    value = Modelled("set(V a)\nfind_package(Other)\nmessage(x) # here").value()
    assert {item.literal for item in value.items} == {"a", None}
    assert {item.literal for item in value.seen_items} == {"a"}


def test_a_directory_keeps_a_path_that_no_other_file_can_set():
    body = f"set(dir {TOP}/cmake)\ninclude(${{dir}}/a.cmake)\ninclude(${{dir}}/b.cmake) # here"
    project = Modelled(body, {"cmake/a.cmake": "", "cmake/b.cmake": ""})
    assert project.model.callees(project["here"]).is_sure


READS_EACH = (
    "foreach(part ${parts})\nstring(TOUPPER ${part} name)\nif(${name})\nendif()\nendforeach()"
)


@pytest.mark.parametrize(
    ("source", "found"),
    [
        (f"file(GLOB parts RELATIVE {TOP}/parts parts/*)", ["TAIL"]),
        ("file(STRINGS parts.txt parts)", ["TAIL"]),
        ("execute_process(COMMAND list-parts OUTPUT_VARIABLE parts)", ["TAIL", "BELL"]),
    ],
)
def test_a_name_that_is_read_in_is_an_uncertain_use(source, found):
    files = {"parts/tail/CMakeLists.txt": "", "parts.txt": "tail\n"}
    model = Modelled(f"{source} # source\n{READS_EACH}", files).model
    assert [name for name in ("TAIL", "BELL") if model.uses(name)] == found
    assert labels(use.site for use in model.uses("TAIL") if not use.is_certain) == ["source"]


def test_a_programs_exit_status_is_no_name():
    body = "execute_process(COMMAND x RESULT_VARIABLE failed)\nif(${failed})\nendif()"
    assert Modelled(body).model.uses("TAIL") == []


def test_a_computed_name_reaches_a_read_that_generated_code_may_also_reach():
    project = Modelled(
        """
        function(f parameter)
          set(V_X 0)
          set(kind X)
          set(V_${kind} 1) # write
          include(${CMAKE_BINARY_DIR}/made.cmake)
          message(${V_X}) # read
        endfunction()
        f(a)
        """
    )
    trail = project.model.flow(project["write"], 1)
    assert labels(step.site for step in trail.steps) == ["read"]
