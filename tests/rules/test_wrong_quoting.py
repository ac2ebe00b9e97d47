"""The mistakes that quote-genex mends only under `--unsafe-fixes`."""

import pytest

from tests.real_cmake import configure, version
from tests.rules.support import left, project, rewrite, text_of

T = "add_executable(t m.c)\n"
OPTIONS = T + "target_compile_options(t PRIVATE @)"
DEFINITIONS = T + "target_compile_definitions(t PRIVATE @)"
FOLDERS = T + "set(D /usr/share)\ntarget_include_directories(t PRIVATE @)"
COMMAND = "set(L a b)\nadd_custom_target(c COMMAND echo @ VERBATIM)"
LIBRARIES = T + "target_link_libraries(t PRIVATE @)"

# The code around it, what was written, and the plain build that was meant.
MISTAKES = {
    "two flags": (OPTIONS, '"$<$<C_COMPILER_ID:GNU,Clang>:-Wall -Wextra>"', "-Wall -Wextra"),
    "slash flags": (OPTIONS, '"$<1:/wd4100 /W4>"', "/wd4100 /W4"),
    "several lines": (OPTIONS, '"$<1:\n  -g\n  $<1:-w -O2>\n>"', "-g -w -O2"),
    "both branches": (OPTIONS, '"$<IF:0,-a -b,-g -w>"', "-g -w"),
    "flag from a variable": ("set(W -w)\n" + OPTIONS, '"$<1:-g ${W}>"', "-g -w"),
    "flags with values": (
        OPTIONS,
        '"$<1:-g -include a.h -include b.h>"',
        '-g "SHELL:-include a.h -include b.h"',
    ),
    "value with a space": (
        'set(H "a b.h")\n' + OPTIONS,
        '"$<1:-include ${H}>"',
        '-include "a b.h"',
    ),
    "repeated pair": (
        OPTIONS,
        '"$<1:-Xclang -load -Xclang a -Xclang -load -Xclang b>"',
        '"SHELL:-Xclang -load -Xclang a -Xclang -load -Xclang b"',
    ),
    "quotes around flags": (OPTIONS, '$<1:"-g -w">', "-g -w"),
    "quotes around a list": (OPTIONS, '"$<1:\\"-g;-w\\">"', "-g -w"),
    "quotes after -I": (OPTIONS, '$<1:-I"/usr/share">', "-I/usr/share"),
    "link options": (T + "target_link_options(t PRIVATE @)", '"$<1:-s -g>"', "-s -g"),
    "property": (T + "set_property(TARGET t PROPERTY COMPILE_OPTIONS @)", '"$<1:-g -w>"', "-g -w"),
    "variable": (T + "set(F @)\ntarget_compile_options(t PRIVATE ${F})", '"$<1:-g -w>"', "-g -w"),
    "variable that would split": (
        "set(F @)\nadd_compile_options(${F})\n" + T,
        '"$<1:-g -w>"',
        "-g -w",
    ),
    "function": (
        "function(f)\nadd_compile_options(${ARGN})\nendfunction()\nf(@)\n" + T,
        '"$<1:-g -w>"',
        "-g -w",
    ),
    "definitions": (DEFINITIONS, '"$<1:A B>"', "A B"),
    "definitions with values": (DEFINITIONS, '"$<1:-DA=1 -DB=2>"', "A=1 B=2"),
    "path": (FOLDERS, '$<BUILD_INTERFACE:"${D}/doc">', "${D}/doc"),
    "path in quotes": (FOLDERS, '"$<BUILD_INTERFACE:\\"${D}\\">"', "${D}"),
    "two paths": (FOLDERS, '"$<1:\\"${D}\\" \\"/usr/lib\\">"', "${D} /usr/lib"),
    "source": ("add_executable(t m.c @)", '$<1:"a.c">', "a.c"),
    "library path": (LIBRARIES, '$<1:"${CMAKE_SOURCE_DIR}/x.a">', "${CMAKE_SOURCE_DIR}/x.a"),
    "list for a command": (COMMAND, '"$<1:-a;-b>" "$<1:c;d>"', "-a -b c d"),
    "list variable for a command": (COMMAND, '"$<$<BOOL:1>:${L}>"', "a b"),
    "joined for a command": (COMMAND, '"-I$<JOIN:${L},;-I>"', "-Ia -Ib"),
}


@pytest.mark.parametrize(("body", "wrong", "meant"), MISTAKES.values(), ids=MISTAKES)
def test_a_mistake_is_mended_only_when_asked(body, wrong, meant):
    root = project("p", body.replace("@", wrong))
    wanted = configure(project("q", body.replace("@", meant))).generated
    today = configure(root, succeeds=None)
    assert not today.succeeded or today.generated != wanted
    plan = rewrite(root)
    assert plan.changes == () and plan.findings
    assert all(finding.withheld for finding in plan.findings)
    assert left(rewrite(root, unsafe_fixes=True)) == ""
    assert configure(root).generated == wanted
    assert rewrite(root).findings == ()


@pytest.mark.parametrize("quote", ['"', ""])
def test_a_property_that_is_a_list_reaches_a_command_as_words(quote):
    start = OPTIONS.replace("@", "-g -w") + "\n"
    argument = f"{quote}$<TARGET_PROPERTY:t,COMPILE_OPTIONS>{quote}"
    root = project("p", start + COMMAND.replace("@", argument))
    assert "gets this list as one argument" in left(rewrite(root, quote="needed"))
    assert left(rewrite(root, unsafe_fixes=True)) == ""
    wanted = project("q", start + COMMAND.replace("@", "-g -w"))
    assert configure(root).generated == configure(wanted).generated


def test_a_list_reaches_a_command_through_a_variable():
    root = project("p", 'set(V "$<1:a;b>")\n' + COMMAND.replace("@", '"${V}"'))
    rewrite(root, unsafe_fixes=True)
    wanted = project("q", COMMAND.replace("@", "a b"))
    assert configure(root).generated == configure(wanted).generated


@pytest.mark.skipif(version() < (3, 23), reason="older CMake escapes the space")
def test_a_space_works_between_linker_flags():
    root = project("p", LIBRARIES.replace("@", '"$<1:-lm -ldl>"'))
    assert rewrite(root, unsafe_fixes=True).findings == ()
    assert "= -lm -ldl" in "".join(configure(root).generated)


@pytest.mark.parametrize(
    ("body", "argument"),
    [
        (OPTIONS, '"$<1:SHELL:-x c>" "SHELL:$<1:-g -w>" "$<1:SHELL:-Xcompiler >-g"'),
        (OPTIONS, '"$<1:-DX=a b>" "$<1:-I/my files>" "$<1:-DF=-g -w>" "$<1:-D X>"'),
        (OPTIONS, '"$<1:-DX=\\"a\\">" "$<1:-Xcompiler=/W4 /WX>" "$<$<STREQUAL:a b,c>:-g>"'),
        (OPTIONS, '"$<1:SHELL:-include \\"a b.h\\">"'),
        (DEFINITIONS, '"$<1:X=a b>" "$<1:X=\\"A B=1\\">" "$<1:A -DB>" "$<1:X=1 + Y>"'),
        (FOLDERS, '"$<1:/my files>"'),
        (LIBRARIES, '"$<1:\\"ws2_32.lib\\">" "$<1:-L\\"/a b\\">"'),
        (T + "target_precompile_headers(t PRIVATE @)", '"$<1:\\"a.h\\">"'),
        ("set_source_files_properties(m.c PROPERTIES COMPILE_FLAGS @)", '"$<1:-g -w>"'),
        ('set(F @)\nadd_compile_options("SHELL:${F}")', '"$<1:-g -w>"'),
        ('set(F @)\nstring(REPLACE " " ";" F "${F}")\nadd_compile_options("${F}")', '"$<1:-g -w>"'),
        ("vendor_flags(@)", '"$<1:-g -w>"'),
        (COMMAND, '"-DL=$<1:a;b>" -D "$<1:a;b>" "$<1:PATH=a;b>" "$<1:cd a; ls>"'),
        (COMMAND, '"$<JOIN:${L},+>" "$<$<BOOL:${L}>:x>" "$<1:${UNKNOWN}>"'),
        (COMMAND, '"$<1:a;b>" COMMAND_EXPAND_LISTS'),
        (COMMAND, '"$<TARGET_PROPERTY:t,TYPE>" "-DL=$<TARGET_PROPERTY:t,SOURCES>"'),
        (COMMAND, '"$<JOIN:$<TARGET_OBJECTS:t>,+>" "$<$<BOOL:$<TARGET_PROPERTY:t,SOURCES>>:x>"'),
    ],
)
def test_what_may_be_meant_is_not_reported(body, argument):
    assert rewrite(project("p", body.replace("@", argument)), unsafe_fixes=True).findings == ()


@pytest.mark.parametrize(
    ("body", "argument", "reason"),
    [
        (FOLDERS, '$<BUILD_INTERFACE:"inc">', "make the path absolute"),
        (OPTIONS, '"$<$<AND:1, 1>:-g -w>"', "spaces out of its condition"),
        ("cmake_minimum_required(VERSION 3.10)\n" + OPTIONS, '"$<1:-include a.h>"', "3.12"),
        (COMMAND, '"p;q" "$<1:a;b>"', "could also split or drop"),
    ],
)
def test_a_fix_that_would_not_work_is_not_made(body, argument, reason):
    root = project("p", body.replace("@", argument))
    before = text_of(root)
    assert reason in left(rewrite(root, unsafe_fixes=True))
    assert text_of(root) == before
