"""Random chains of commands put a variable's name together, hand it on, and read the variable."""

import os
import random
import re

import pytest

from codemods.language import Access
from tests.model.support import Modelled
from tests.real_cmake import configure

NAME = "WITH_ZIP"
SEEDS = int(os.environ.get("TRACE_SEEDS", "40"))
# The step `N` takes its text from the variable `IN`, and leaves it in `OUT` for the steps in `REST`.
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
    'string(REGEX REPLACE "^(.)" "HEAD_\\\\1" OUT ${IN})': "TAIL",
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
]
SEEN = 'message(STATUS "seen yes")'
READS = [
    f"if(${{IN}})\n{SEEN}\nendif()",
    f"if(DEFINED ${{IN}})\n{SEEN}\nendif()",
    'message(STATUS "seen ${${IN}}")',
    'list(GET ${IN} 0 first)\nmessage(STATUS "seen ${first}")',
]


def filled(code, **words):
    return re.sub(
        r"(?<![A-Z])(IN(?! LISTS)|OUT|N|HEAD|TAIL|REST)(?![A-Z])", lambda m: words[m[0]], code
    )


def chain(seed):
    """Made backwards from the read. With few variables, many are set again."""
    dice = random.Random(seed)
    variables = dice.choice(["ab", "abcdefgh"])
    text, variable = NAME, dice.choice(variables)
    code = filled(dice.choice(READS), IN=variable)
    for number in range(dice.randint(1, 4)):
        earlier = dice.choice(variables)
        head, _, tail = text.partition("_")
        words = {"IN": earlier, "OUT": variable, "N": str(number), "HEAD": head, "TAIL": tail}
        step = dice.choice(CARRIERS)
        if text.isupper() and dice.random() < 0.2:
            step, text = "string(TOUPPER ${IN} OUT)\nREST", text.lower()
        elif tail and dice.random() < 0.4:
            edit = dice.choice(list(EDITS))
            step, text = f"{edit}\nREST", filled(EDITS[edit], **words)
        code, variable = filled(step, **words, REST=code), earlier
    return f"set({NAME} yes)\nset({variable} {text})\n{code}\n"


@pytest.mark.parametrize("seed", range(SEEDS))
def test_a_variable_that_cmake_reads_has_a_read_among_its_uses(seed):
    code = chain(seed)
    project = Modelled(code)
    assert configure(project.root).seen == "yes", code
    assert any(Access.READ in use.access for use in project.model.uses(NAME)), code
