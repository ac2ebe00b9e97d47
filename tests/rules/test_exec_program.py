import subprocess

import pytest

from tests.real_cmake import configure
from tests.rules.support import body_of, left, rewrite, upgraded
from tests.support import CMAKE, CMAKE3, lay, needs_posix, require

SHOW = '#!/bin/sh\nprintf " \\n"; printf "<%s>" "$@" "${PWD##*/}"; echo " err " >&2; exit 3\n'
SETTINGS = "set(list a b)\nset(rest a RETURN_VALUE r)\n"
CALLS = r"""
set(words a b)
set(none "")
set(spaced "c  d")
set(show ${CMAKE_CURRENT_LIST_DIR}/show.sh)
exec_program(${show} ARGS -a "-b  c" OUTPUT_VARIABLE out RETURN_VALUE status)
exec_program(${show} ARGS "'a  b' \"c|d\" e\\ f ''" OUTPUT_VARIABLE out RETURN_VALUE status)
exec_program("${show} whole 'command line' 2>&1" OUTPUT_VARIABLE out RETURN_VALUE status)
exec_program(${show} ARGS ${words} "${none}" "\"${spaced}\"" OUTPUT_VARIABLE out)
exec_program(${show} OUTPUT_VARIABLE out ARGS late RETURN_VALUE status ARGS later)
exec_program(${show} ARGS OUTPUT_VARIABLE out)
exec_program(${show} ARGS -c \"a\; f(x) \" [['$y\n']] OUTPUT_VARIABLE out)
exec_program(${show} ${CMAKE_CURRENT_BINARY_DIR}/new/work ARGS x OUTPUT_VARIABLE "out")
exec_program("${CMAKE_CURRENT_LIST_DIR}/a b/show.sh" ARGS x OUTPUT_VARIABLE out)
exec_program(${show}.missing ARGS x OUTPUT_VARIABLE unread RETURN_VALUE status)
"""


def convert(body, files=None, **settings):
    root, plan = upgraded("exec-program", body, files, **settings)
    return body_of(root), plan


def test_the_program_gets_the_same_words_and_gives_the_same_output():
    require("sh")
    lines = CALLS.strip().splitlines()
    code = "".join(f'{line}\nmessage(STATUS "[${{out}}] ${{status}}")\n' for line in lines)
    root = lay("p", {"run.cmake": code, "show.sh": SHOW, "a b/show.sh": SHOW})
    for script in root.rglob("show.sh"):
        script.chmod(0o755)

    def run(cmake, name):
        folder = lay(name, {"top/.keep": ""}) / "top"
        return subprocess.run([cmake, "-P", root / "run.cmake"], cwd=folder, capture_output=True)

    before = run(CMAKE3, "old").stdout
    assert b"[<a  b><c|d><e f><><top> err] 3" in before
    assert left(rewrite(root, rule=("exec-program",), target_version="3.5")) == ""
    assert run(CMAKE3, "three").stdout == before
    assert (run(CMAKE, "four").stdout, run(CMAKE, "four").stderr) == (before, b"")


def test_case_comments_and_line_ends_stay():
    before = (
        "EXEC_PROGRAM(uname # the tool\r\n  ARGS -m # its flag\r\n  OUTPUT_VARIABLE cpu) # end\r\n"
    )
    head = "CMAKE_MINIMUM_REQUIRED(VERSION 3.10)\r\nPROJECT(p NONE)\r\n"
    assert convert(before, head=head)[0] == (
        "EXECUTE_PROCESS(COMMAND uname # the tool\r\n  -m # its flag\r\n"
        '  OUTPUT_VARIABLE cpu ERROR_VARIABLE cpu) # end\r\nSTRING(STRIP "${cpu}" cpu)\r\n'
    )


def test_a_line_that_grows_too_long_is_broken():
    name = "A_RATHER_LONG_NAME_FOR_THE_MACHINE"
    assert convert(f"exec_program(uname ARGS -m OUTPUT_VARIABLE {name})\n")[0].startswith(
        f"execute_process(COMMAND uname -m\n  OUTPUT_VARIABLE {name} ERROR_VARIABLE {name})\n"
    )


def test_the_output_is_stripped_before_the_next_call_makes_a_folder_of_it():
    body = "exec_program(pwd ARGS -L -L -L -L -L OUTPUT_VARIABLE d)\nexec_program(ls /${d})\n"
    assert 'string(STRIP "${d}" d)\nfile(MAKE_DIRECTORY /${d})\n' in convert(body)[0]


def test_arguments_that_touch_are_parted():
    assert convert('exec_program(ls ARGS "-l ""a")\n')[0] == 'execute_process(COMMAND ls -l "a")\n'


def test_a_macro_is_judged_by_its_callers():
    macro = "macro(ask name flag)\n  exec_program(uname ARGS ${flag} OUTPUT_VARIABLE ${name})\n"
    after, _ = convert(macro + "endmacro()\nask(a -m)\nask(b -r)\n")
    assert '  string(STRIP "${${name}}" ${name})\n' in after
    assert "' ' that ${flag} can hold" in left(convert(macro + 'endmacro()\nask(a "-m -r")\n')[1])


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ('ls ARGS "a | wc"', "its own COMMAND"),
        ("ls ARGS *.c", "file(GLOB)"),
        ("ls ARGS 2>/dev/null", "ERROR_QUIET"),
        ('"ls && ls"', "'&'"),
        ("ls ARGS $HOME", "'$'"),
        ("ls ARGS ~/a", "'~'"),
        ('ls ARGS "\'a"', "do not pair up"),
        ('"LANG=C ls"', "only a shell"),
        ("cd ARGS a", "only a shell"),
        ("echo ARGS -e a", "printf"),
        ("echo ARGS TIMEOUT", "taken for a keyword"),
        ('ls ARGS "${list}"', "can be a list"),
        ("ls ARGS ${rest}", "can hold the keyword RETURN_VALUE"),
        ("gcc --version OUTPUT_VARIABLE v", "relative working folder"),
        ("ls ARGS a OUTPUT_VARIABLE v RETURN_VARIABLE r", "RETURN_VARIABLE was ignored"),
    ],
)
def test_what_has_no_direct_form_is_left(arguments, reason):
    _, plan = convert(f"{SETTINGS}exec_program({arguments})\n", unsafe_fixes=True)
    assert (plan.changes, reason in left(plan), "CMP0153" in left(plan)) == ((), True, True)


@pytest.mark.parametrize(
    ("code", "is_safe"),
    [
        ("exec_program(ls ARGS ${GIVEN})", False),
        ("exec_program(ls ${GIVEN})", False),
        ("exec_program(${GIVEN})", False),
        ("exec_program(${GIVEN} ARGS -v)", True),
        ("find_program(TOOL tool)\nexec_program(${TOOL})", True),
        ("set(flag -a)\nfind_package(Other)\nexec_program(ls ARGS ${flag})", True),
        ('set(FLAG -a CACHE STRING "")\nexec_program(ls ARGS ${FLAG})', False),
        ("exec_program(tool OUTPUT_VARIABLE o RETURN_VALUE r)\nuse(${o} ${r})", False),
        ("exec_program(tool OUTPUT_VARIABLE o)\nstring(SUBSTRING ${o} 0 7 o)", False),
        ('exec_program(tool OUTPUT_VARIABLE o)\nstring(TOUPPER "${o}" o)', True),
        ('exec_program(tool OUTPUT_VARIABLE o)\nif(o MATCHES "not found")\nendif()', False),
    ],
)
def test_a_doubt_makes_the_fix_unsafe(code, is_safe):
    (finding,) = convert(code + "\n")[1].findings
    assert (finding.fixed, bool(finding.withheld)) == (is_safe, not is_safe)


@pytest.mark.parametrize(
    ("program", "use", "is_numbered"),
    [
        ("tool", "if(r GREATER 0)\nendif()", True),
        ("tool", "if(${r})\nendif()", True),
        ("${TOOL}", "add_definitions(-DR=${r})", True),
        ("${PROJECT_SOURCE_DIR}/tool.sh", "add_definitions(-DR=${r})", False),
        ("tool", 'if(NOT r OR "${r}" EQUAL 0)\nmessage(FATAL_ERROR ${r})\nendif()', False),
    ],
)
def test_the_status_of_a_missing_program_is_127_where_that_matters(program, use, is_numbered):
    after, plan = convert(f"exec_program({program} ARGS -v RETURN_VALUE r)\n{use}\n")
    assert (left(plan), "  set(r 127)\n" in after) == ("", is_numbered)


@pytest.mark.parametrize(("option", "is_fixed"), [("@ONLY", True), ("", False)])
def test_a_template_must_leave_the_new_reference_alone(option, is_fixed):
    template = "@INIT@\nexec_program(ls OUTPUT_VARIABLE o)\nif(o)\nendif()\n"
    root, plan = upgraded("exec-program", f"configure_file(a.in a {option})\n", {"a.in": template})
    assert [finding.fixed for finding in plan.findings] == [is_fixed]
    assert (root / "a.in").read_text().startswith("@INIT@\nexec")


def test_a_branch_for_an_old_cmake_and_vendored_code_are_no_triggers():
    body = "if(CMAKE_VERSION VERSION_LESS 3.28)\n  exec_program(ls)\nendif()\n"
    assert convert(body, {"third_party/a.cmake": "exec_program(ls)\n"})[1].findings == ()


ASK = "exec_program(echo ARGS 1.2 OUTPUT_VARIABLE REV)\n"


@pytest.mark.parametrize(
    ("script", "after", "is_stripped"),
    [
        (ASK, "", False),
        (ASK + "configure_file(v.in v)\n", "", True),
        (ASK + "set(end EV)\nmessage(${R${end}})\n", "", True),
        (ASK, 'install(CODE "message(\\${REV})")\n', True),
    ],
    ids=["unread", "template", "computed name", "later install code"],
)
def test_a_script_strips_its_output_if_anything_can_read_it(script, after, is_stripped):
    files = {"a.cmake": script, "v.in": "@REV@"}
    root, _ = upgraded("exec-program", "install(SCRIPT a.cmake)\n" + after, files)
    assert ("string(STRIP" in (root / "a.cmake").read_text()) == is_stripped


@pytest.mark.parametrize(
    ("start", "is_safe"),
    [
        ("find_program(TOOL tool)", False),
        ("set(TOOL tool)", False),
        ("find_program(TOOL tool REQUIRED)", True),
        ("find_program(TOOL tool)\nif(NOT TOOL)\nreturn()\nendif()", True),
    ],
)
def test_output_that_must_not_be_empty_needs_a_program_that_was_tested_for(start, is_safe):
    body = "exec_program(${TOOL} ARGS -v OUTPUT_VARIABLE o)\nstring(TOUPPER ${o} o)\n"
    (finding,) = convert(f"{start}\n{body}")[1].findings
    assert (finding.fixed, bool(finding.withheld)) == (is_safe, not is_safe)


@pytest.mark.parametrize(("test", "is_numbered"), [("r EQUAL 127", True), ("r EQUAL 0", False)])
def test_a_status_is_followed_to_the_name_that_a_caller_gives(test, is_numbered):
    macro = "macro(run result)\nexec_program(tool RETURN_VALUE ${result})\nendmacro()\n"
    after, plan = convert(f"{macro}run(r)\nif({test})\nendif()\n")
    assert (left(plan), "set(${result} 127)" in after) == ("", is_numbered)


@needs_posix("file modes")
def test_the_status_of_a_script_that_is_not_executable_is_126():
    body = 'exec_program(${CMAKE_SOURCE_DIR}/v.sh RETURN_VALUE r)\nmessage(STATUS "seen ${r}")\n'
    root, plan = upgraded("exec-program", body, {"v.sh": "echo 1.2\n"})
    assert (left(plan), configure(root).seen) == ("", "126")


@pytest.mark.parametrize(
    ("after", "is_safe"),
    [
        ("if(NOT r)\n@endif()\n", True),
        ("if(r)\nreturn()\nendif()\n@", True),
        ("if(NOT r)\nmessage(found)\nendif()\n@", False),
    ],
    ids=["inside", "after a return", "beside"],
)
def test_a_test_of_the_status_counts_only_if_it_guards_the_use_of_the_output(after, is_safe):
    body = "exec_program(tool OUTPUT_VARIABLE o RETURN_VALUE r)\n" + after
    (finding,) = convert(body.replace("@", "string(TOUPPER ${o} o)\n"))[1].findings
    assert (finding.fixed, bool(finding.withheld)) == (is_safe, not is_safe)
