"""Random chains of commands put a name together, hand it on, and use it.

`TRACE_SEEDS=5000` tries that many.
"""

import os
import random
import re

import pytest

from codemods.language import Access, Symbol
from tests.model.support import Modelled
from tests.real_cmake import configure, version

pytestmark = pytest.mark.skipif(version() < (3, 25), reason="some use block()")

NAME = "WITH_ZIP"
SEEDS = int(os.environ.get("TRACE_SEEDS", "40"))
# Step `N` takes its text from the variable `IN`, and leaves it in `OUT` for the steps in `REST`.
# With each edit goes the text from which it makes HEAD_TAIL.
EDITS = {
    "set(OUT HEAD_${IN})": "TAIL",
    'set(OUT "${IN}_TAIL")': "HEAD",
    "set(OUT ${IN})\nstring(APPEND OUT _TAIL)": "HEAD",
    "set(OUT ${IN})\nstring(PREPEND OUT HEAD_)": "TAIL",
    "set(OUT ${IN})\nlist(TRANSFORM OUT PREPEND HEAD_)": "TAIL",
    "string(CONCAT OUT HEAD _ ${IN})": "TAIL",
    "string(JOIN _ OUT HEAD ${IN})": "TAIL",
    'string(CONFIGURE "HEAD_@IN@" OUT)': "TAIL",
    'string(REPLACE "-" "_" OUT ${IN})': "HEAD-TAIL",
    'string(REGEX REPLACE "(.+)" "HEAD_\\\\1" OUT ${IN})': "TAIL",
    "string(MAKE_C_IDENTIFIER ${IN} OUT)": "HEAD.TAIL",
    "string(SUBSTRING ${IN} 1 -1 OUT)": "xHEAD_TAIL",
    "get_filename_component(OUT ${IN} NAME)": "src/HEAD_TAIL",
    'string(REPLACE ":" ";" OUT ${IN})\nlist(GET OUT 1 OUT)': "key:HEAD_TAIL",
    'if(IN MATCHES "=(.*)")\nset(OUT ${CMAKE_MATCH_1})\nendif()': "key=HEAD_TAIL",
}
CARRIERS = [
    "set(OUT ${IN})\nREST",
    'string(STRIP "${IN}" OUT)\nREST',
    "foreach(OUT ${IN})\nREST\nendforeach()",
    "foreach(OUT IN LISTS IN)\nREST\nendforeach()",
    "set(left_N ${IN})\nwhile(left_N)\nlist(POP_FRONT left_N OUT)\nREST\nendwhile()",
    "function(f_N OUT)\nREST\nendfunction()\nf_N(${IN})",
    "function(f_N)\nset(OUT ${ARGN})\nREST\nendfunction()\nf_N(${IN})",
    "function(f_N name)\nset(OUT ${${name}})\nREST\nendfunction()\nf_N(IN)",
    "function(f_N)\nset(OUT ${IN})\nREST\nendfunction()\nf_N()",
    'function(f_N)\ncmake_parse_arguments(A "" KEY "" ${ARGN})\nset(OUT ${A_KEY})\nREST\n'
    "endfunction()\nf_N(KEY ${IN})",
    "macro(m_N p_N)\nset(OUT ${p_N})\nendmacro()\nm_N(${IN})\nREST",
    "macro(m_N)\nset(OUT ${IN})\nendmacro()\nm_N()\nREST",
    "macro(m_N to from)\nset(${to} ${from})\nendmacro()\nm_N(OUT ${IN})\nREST",
    "function(f_N to from)\nset(${to} ${from} PARENT_SCOPE)\nendfunction()\nf_N(OUT ${IN})\nREST",
    "set_property(GLOBAL PROPERTY P_N ${IN})\nget_property(OUT GLOBAL PROPERTY P_N)\nREST",
    'set(kept_N ${IN} CACHE INTERNAL "")\nset(OUT ${kept_N})\nREST',
    "function(f_N)\nset(OUT ${ARGV0})\nREST\nendfunction()\nf_N(${IN})",
    'function(f_N)\ncmake_parse_arguments(PARSE_ARGV 0 A "" "" KEY)\nset(OUT ${A_KEY})\nREST\n'
    "endfunction()\nf_N(KEY ${IN})",
    "function(f_N OUT)\nREST\nendfunction()\ncmake_language(CALL f_N ${IN})",
    "add_custom_target(t_N)\nset_target_properties(t_N PROPERTIES P_N ${IN})\n"
    "get_target_property(OUT t_N P_N)\nREST",
    "set(key k)\nset(map_N_${key} ${IN})\nset(OUT ${map_N_${key}})\nREST",
    "set(key k)\nset(map_N_k ${IN})\nset(OUT ${map_N_${key}})\nREST",
    "set(key k)\nset(${key}_map_N ${IN})\nset(OUT ${k_map_N})\nREST",
    "list(APPEND all_N other ${IN})\nlist(POP_BACK all_N OUT)\nREST",
    "set(all_N ${IN})\nforeach(pair IN ZIP_LISTS all_N all_N)\nset(OUT ${pair_1})\nREST\n"
    "endforeach()",
    'separate_arguments(OUT UNIX_COMMAND "${IN}")\nREST',
    "block(PROPAGATE OUT)\nset(OUT ${IN})\nendblock()\nREST",
    "set(ENV{E_N} ${IN})\nset(OUT $ENV{E_N})\nREST",
]
# These leave what follows `key=` in the variable MATCH, which no command names.
MATCH = "CMAKE_MATCH_1"
MATCHERS = [
    'if(IN MATCHES "=(.*)")\nREST\nendif()',
    'string(REGEX MATCH "=(.*)" all "${IN}")\nREST',
    'macro(m_N)\nif(IN MATCHES "=(.*)")\nendif()\nendmacro()\nm_N()\nREST',
    'function(f_N)\nREST\nendfunction()\nstring(REGEX MATCH "=(.*)" all "${IN}")\nf_N()',
    'foreach(turn_N 0 1)\nif(turn_N)\nREST\nelse()\nstring(REGEX MATCH "=(.*)" all "${IN}")\n'
    "endif()\nendforeach()",
]
SEEN = 'message(STATUS "seen yes")'
READS = [
    f"if(${{IN}})\n{SEEN}\nendif()",
    f"if(DEFINED ${{IN}})\n{SEEN}\nendif()",
    'message(STATUS "seen ${${IN}}")',
    'list(GET ${IN} 0 first)\nmessage(STATUS "seen ${first}")',
    'foreach(item IN LISTS ${IN})\nmessage(STATUS "seen ${item}")\nendforeach()',
    f"if(${{IN}} STREQUAL yes)\n{SEEN}\nendif()",
    f'if(${{IN}} MATCHES "^y")\n{SEEN}\nendif()',
    f"if(yes IN_LIST ${{IN}})\n{SEEN}\nendif()",
    f"set(test 1 AND ${{IN}})\nif(${{test}})\n{SEEN}\nendif()",
    'get_directory_property(value DEFINITION ${IN})\nmessage(STATUS "seen ${value}")',
    'string(CONFIGURE "@${IN}@" value)\nmessage(STATUS "seen ${value}")',
    'set(line "#cmakedefine01 ${IN}\\n")\nstring(CONFIGURE "${line}" line)\n'
    f'if(line MATCHES " 1")\n{SEEN}\nendif()',
    'file(WRITE ${CMAKE_BINARY_DIR}/t.in "@${IN}@")\nconfigure_file(${CMAKE_BINARY_DIR}/t.in t)\n'
    "file(READ ${CMAKE_BINARY_DIR}/t value)\nstring(STRIP ${value} value)\n"
    'message(STATUS "seen ${value}")',
]
PLACEHOLDER = re.compile(r"(?<![A-Z])(IN(?! LISTS| ZIP|_LIST)|OUT|N|HEAD|TAIL|REST)(?![A-Z])")


def filled(code, **words):
    return PLACEHOLDER.sub(lambda found: words[found[0]], code)


def chain(seed, reads):
    """Made backwards from the read. With few variables, many are set again."""
    dice = random.Random(seed)
    variables = dice.choice(["ab", "abcdefgh"])
    text, variable = NAME, dice.choice([*variables, MATCH])
    code = filled(dice.choice(reads), IN=variable)
    for number in reversed(range(dice.randint(1, 4))):
        earlier = dice.choice([*variables, MATCH] if number else variables)
        head, _, tail = text.partition("_")
        words = {"IN": earlier, "OUT": variable, "N": str(number), "HEAD": head, "TAIL": tail}
        step = dice.choice(CARRIERS)
        if variable == MATCH:
            step, text = dice.choice(MATCHERS), f"key={text}"
        elif text.isupper() and dice.random() < 0.2:
            step, text = "string(TOUPPER ${IN} OUT)\nREST", text.lower()
        elif tail and dice.random() < 0.4:
            # An edit that cuts or replaces would spoil the marks that a later one needs.
            joins = [edit for edit, before in EDITS.items() if before in ("HEAD", "TAIL")]
            edit = dice.choice(list(EDITS) if text.isidentifier() else joins)
            step, text = f"{edit}\nREST", filled(EDITS[edit], **words)
        code, variable = filled(step, **words, REST=code), earlier
    return f"set({variable} {text})\n{code}\n"


def assert_is_read(code):
    project = Modelled(f"set({NAME} yes)\n{code}\n")
    assert configure(project.root).seen == "yes", code
    assert any(Access.READ in use.access for use in project.model.uses(NAME)), code


@pytest.mark.parametrize("seed", range(SEEDS))
def test_a_variable_that_cmake_reads_has_a_read_among_its_uses(seed):
    assert_is_read(chain(seed, READS))


def assert_is_used(symbol, code):
    made = {
        Symbol.TARGET: f"add_custom_target({NAME})",
        Symbol.COMMAND: f"macro({NAME})\nendmacro()",
    }
    project = Modelled(f"{made[symbol]}\n{code}")
    assert configure(project.root).seen == "yes", code
    assert not all(use.declares for use in project.model.uses(NAME, symbol)), code


@pytest.mark.parametrize("seed", range(SEEDS))
def test_a_target_or_a_command_that_cmake_finds_has_a_use(seed):
    symbol = Symbol.TARGET if seed % 2 else Symbol.COMMAND
    assert_is_used(symbol, chain(seed, [f"if({symbol.name} ${{IN}})\n{SEEN}\nendif()"]))


@pytest.mark.parametrize(
    "code",
    [
        'string(REGEX MATCH "=(.*)" all zip=WITH_ZIP)\nset(v ${CMAKE_MATCH_1})',
        "string(TOUPPER with_zip name)\nadd_custom_target(t)\n"
        "set_target_properties(t PROPERTIES PARTNER ${name})\nget_target_property(v t PARTNER)",
    ],
    ids=["a match", "a property"],
)
def test_an_edited_name_of_a_target_is_followed_through(code):
    assert_is_used(Symbol.TARGET, f"{code}\nif(TARGET ${{v}})\n{SEEN}\nendif()\n")


@pytest.mark.parametrize(
    "use",
    [
        f"if(TARGET ${{CMAKE_MATCH_1}})\n{SEEN}\nendif()",
        f"function(f t)\nif(TARGET ${{t}})\n{SEEN}\nendif()\nendfunction()\nf(${{CMAKE_MATCH_1}})",
    ],
    ids=["by the command itself", "by a function"],
)
def test_a_match_that_is_not_stored_is_taken_for_a_target(use):
    assert_is_used(Symbol.TARGET, f'if("zip=WITH_ZIP" MATCHES "=(.*)")\n{use}\nendif()\n')


SHOW = 'message(STATUS "seen ${${v}}")'
NAMES = {
    "a loop's variable is set again": f"foreach(v ZIP)\nset(v WITH_${{v}})\n{SHOW}\nendforeach()",
    "a parameter is set again": (
        f"function(f v)\nstring(TOUPPER with_${{v}} v)\n{SHOW}\nendfunction()\nf(zip)"
    ),
    "a function reads its caller's loop variable": (
        f"function(f)\n{SHOW}\nendfunction()\nset(z ZIP)\nforeach(v WITH_${{z}})\nf()\nendforeach()"
    ),
    "list(GET) takes it": (
        'set(z ZIP)\nlist(GET WITH_${z} 0 first)\nmessage(STATUS "seen ${first}")'
    ),
    "a comparison takes it": (
        f'set(z ZIP)\nset(v WITH_${{z}})\nif(${{v}} MATCHES "^y")\n{SEEN}\nendif()'
    ),
    "a placeholder is made of it": (
        'set(v WITH_ZIP)\nstring(CONFIGURE "@${v}@" text)\nmessage(STATUS "seen ${text}")'
    ),
    "it is a part of a match": (
        f'if("zip=WITH_ZIP" MATCHES "=(.*)")\nset(v ${{CMAKE_MATCH_1}})\n{SHOW}\nendif()'
    ),
    "it is in a list that is given by name": (
        f"function(f names)\nforeach(v ${{${{names}}}})\n{SHOW}\nendforeach()\nendfunction()\n"
        "set(z ZIP)\nlist(APPEND all WITH_${z})\nf(all)"
    ),
    "cmake_language() hands it on": (
        f"function(f v)\nstring(PREPEND v WITH_)\n{SHOW}\nendfunction()\ncmake_language(CALL f ZIP)"
    ),
    "it goes through the environment": (
        f"set(z ZIP)\nset(ENV{{NAME}} WITH_${{z}})\nset(v $ENV{{NAME}})\n{SHOW}"
    ),
    "a macro makes the match": (
        'macro(m)\nstring(REGEX MATCH "=(.*)" all zip=WITH_ZIP)\nendmacro()\nm()\n'
        'message(STATUS "seen ${${CMAKE_MATCH_1}}")'
    ),
    "a check would declare it": (
        "string(MAKE_C_IDENTIFIER WITH.ZIP v)\nfind_program(${v} zip)\n" + SHOW
    ),
}


@pytest.mark.parametrize("case", NAMES)
def test_a_computed_name_is_found(case):
    assert_is_read(NAMES[case])


@pytest.mark.parametrize(
    "code",
    [
        'set(a "\\${a}")\nset(v ${${a}})\nif(${v})\nendif()',
        'string(STRIP "${}${GIVEN}" v)\nif(${v})\nendif()',
    ],
    ids=["a variable holds its own reference", "a reference is empty"],
)
def test_an_odd_reference_names_nothing(code):
    assert Modelled(code).model.uses(NAME) == []
