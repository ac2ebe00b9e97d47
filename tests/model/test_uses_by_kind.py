"""In each example `«name»` is a use to respell, `¬text` a computed one, and `¿` marks a doubt."""

import re

import pytest

from codemods.language import Symbol
from tests.model.support import Modelled

MAKE = "add_executable(«gen» gen.c)\n"
DEFINE = "function(«report»)\nendfunction()\n"


def marked(example, name, symbol):
    """The example without its marks, with those that the model gives it."""
    project = Modelled(re.sub("[«»¬¿]", "", example), head="project(kite NONE)\n")
    text = project.file("CMakeLists.txt").text
    marks = set()
    for use in project.model.uses(name, symbol):
        if not use.is_certain:
            marks.add((use.offset, "¿"))
        elif use.via:
            marks.add((use.offset, "¬"))
        else:
            marks |= {(use.offset, "«"), (use.offset + len(name), "»")}
    for offset, mark in sorted(marks, reverse=True):
        text = text[:offset] + mark + text[offset:]
    return text.partition("project(kite NONE)\n")[2]


TARGETS = {
    "as the owner, but not as a source, a test, a variable or a word": (
        "target_compile_definitions(«gen» PRIVATE gen)\nset(gen gen.c)\nmessage(STATUS gen)\n"
        "set_tests_properties(gen PROPERTIES DEPENDS gen)\nget_target_property(gen «gen» TYPE)\n"
        "install(TARGETS «gen» EXPORT gen DESTINATION gen)\nadd_dependencies(other «gen»)\n"
    ),
    "as the first word of a command line only": (
        "add_custom_command(OUTPUT gen COMMAND «gen» --mode gen DEPENDS «gen»)\n"
        "add_custom_target(run ALL «gen» gen)\nadd_test(NAME gen COMMAND «gen» gen)\n"
        "add_test(short gen)\nadd_test(NAME t COMMAND ${EMULATOR} ¿gen)\n"
    ),
    "in generator expressions": (
        'file(GENERATE OUTPUT f CONTENT "$<TARGET_FILE:«gen»> $<1:gen> $<TARGET_PROPERTY:gen>'
        ' $<TARGET_PROPERTY:«gen»,gen>")\n'
    ),
    "as a link item, also inside an expression that is split": (
        'target_link_libraries(a PRIVATE "x;«gen»" gen.a $<BUILD_INTERFACE:«gen»> $<CONFIG:gen>\n'
        "  $<$<CONFIG:Debug>:«gen» «gen»>)\n"
    ),
    "in a property that holds targets": (
        "set_target_properties(a PROPERTIES OUTPUT_NAME gen INTERFACE_LINK_LIBRARIES «gen»)\n"
        "set_property(DIRECTORY PROPERTY VS_STARTUP_PROJECT «gen»)\n"
    ),
    "in conditions": (
        "if(gen AND NOT TARGET «gen» OR COMMAND gen)\nendif()\n"
        'cmake_dependent_option(X "" ON "gen;TARGET «gen»" OFF)\n'
    ),
    "through variables and loops": (
        "set(tools «gen» b)\nset(files gen)\nforeach(tool ${tools})\n"
        "add_dependencies(all_tools ${tool})\nendforeach()\ninstall(FILES ${files})\n"
        "set(t «gen»)\nadd_custom_target(c COMMAND echo $<TARGET_FILE:${t}>)\n"
    ),
    "through a wrapper's keyword": (
        'function(app)\ncmake_parse_arguments(A "" LABEL LIBS ${ARGN})\n'
        "target_link_libraries(a ${A_LIBS})\nmessage(${A_LABEL})\nendfunction()\n"
        "app(LABEL gen LIBS m «gen»)\n"
    ),
    "not as a later word of a command line in a variable": (
        "set(line echo gen)\nadd_custom_target(c COMMAND ${line})\n"
    ),
    "put together": (
        "set(end en)\nadd_dependencies(a ¬g${end} x${end})\nadd_dependencies(b ¿ge${UNKNOWN})\n"
    ),
    "given to a command that is not known": "qt_add_resources(¿gen files)\n",
    "behind a keyword that a variable holds": (
        "set(more DEPENDS ¿gen)\nadd_custom_command(OUTPUT x ${more})\n"
    ),
    "in code that is evaluated": (
        'cmake_language(EVAL CODE "add_dependencies(a ¿gen)\\nmessage(done)")\n'
        "cmake_language(CALL add_dependencies a ¿gen)\n"
    ),
    "made by a text operation": "¿string(TOLOWER GEN name)\nadd_dependencies(a ${name})\n",
    "where a list is spread over parameters": (
        "function(link a b)\ntarget_link_libraries(${a} x)\nadd_dependencies(y ${b})\n"
        "endfunction()\nfunction(outer)\nlink(${ARGN})\nendfunction()\nouter(app «gen»)\n"
    ),
}


@pytest.mark.parametrize("case", TARGETS)
def test_the_uses_of_a_target(case):
    assert marked(MAKE + TARGETS[case], "gen", Symbol.TARGET) == MAKE + TARGETS[case]


COMMANDS = {
    "in any letter case, and nothing else of that name": (
        "MACRO(«REPORT» report)\nENDMACRO(«REPORT»)\n«Report» (report.c)\nset(report 1)\n"
        'add_custom_target(report COMMAND report)\nreport_all()\nmessage("call report()")\n'
    ),
    "the replaced definition of an override": "function(«report»)\n_«report»()\nendfunction()\n",
    "not another command with an underscore": "function(_report)\nendfunction()\n_report()\n",
    "in a condition": "if(report AND COMMAND «REPORT»)\nendif()\n",
    "through cmake_language": (
        "cmake_language(CALL «report» report)\ncmake_language(DEFER CALL «report»)\n"
        'cmake_language(EVAL CODE "«report»(x)")\n'
        "set(hook «report»)\ncmake_language(CALL ${hook})\n"
    ),
    "as a callback": "variable_watch(report «report»)\nfind_program(P p VALIDATOR «report»)\n",
    "in code that is written": 'file(WRITE x.cmake "set(a 1)\\n¿report(a)")\n',
    "put together": "cmake_language(CALL ¿re${UNKNOWN})\ncmake_language(CALL on_${UNKNOWN})\n",
    "put together in evaluated code": 'cmake_language(EVAL CODE "¿re${UNKNOWN}(x)")\n',
    "through a variable in evaluated code": (
        'set(hook «report»)\ncmake_language(EVAL CODE "${hook}(x)")\n'
    ),
    "where any command may be called": "cmake_language(CALL ¿${UNKNOWN})\n",
}


@pytest.mark.parametrize("case", COMMANDS)
def test_the_uses_of_a_command(case):
    assert marked(DEFINE + COMMANDS[case], "Report", Symbol.COMMAND) == DEFINE + COMMANDS[case]


def test_a_target_that_is_named_after_the_project():
    example = "add_library(¬${PROJECT_NAME} ${PROJECT_NAME}.c)\nmessage(${PROJECT_NAME})\n"
    assert marked(example, "kite", Symbol.TARGET) == example


def test_a_use_says_if_it_makes_the_target_and_if_it_may_be_a_library():
    uses = Modelled("add_library(m m.c)\ntarget_link_libraries(a m)\n").model.uses(
        "m", Symbol.TARGET
    )
    assert [(use.declares, use.may_be_file) for use in uses] == [(True, False), (False, True)]


@pytest.mark.parametrize(
    ("more", "is_safe"),
    [("a.c", True), ("${name}.c", False), ("${${name}_SOURCES}", False), ("${${name}}", False)],
)
def test_a_wrapper_that_also_uses_the_names_text_makes_respelling_a_hazard(more, is_safe):
    body = f"function(app name)\nadd_executable(${{name}} {more})\nendfunction()\n"
    model = Modelled(body + "set(gen_SOURCES a.c)\napp(gen)\n").model
    (use,) = model.uses("gen", Symbol.TARGET)
    assert use.declares and (model.respelling_hazard(use, "gen", "kite_gen") is None) == is_safe


@pytest.mark.parametrize(
    ("symbol", "text", "count"),
    [
        (Symbol.COMMAND, "@PACKAGE_INIT@\nKITE(x)\n", 1),
        (Symbol.TARGET, "add_dependencies(a kite)\n", 1),
        (Symbol.TARGET, '#define PATH "$<TARGET_FILE:kite>"\n', 1),
        (Symbol.TARGET, "include(kite-targets.cmake)\nmessage(kite)\n", 0),
    ],
)
def test_a_use_in_a_template_is_given_at_the_command_that_fills_it_in(symbol, text, count):
    project = Modelled("configure_file(a.cmake.in a.cmake) # here\n", {"a.cmake.in": text})
    uses = project.model.uses("kite", symbol)
    assert [(use.site, use.via) for use in uses] == [(project["here"], "a.cmake.in")] * count
