"""Generated projects run under `cmake --trace-expand`, and all that happens fits the model."""

import json
import random
import re
from collections import Counter
from itertools import combinations, count

import pytest

from codemods.model import Order, Policy
from tests.model.support import Modelled
from tests.real_cmake import configure, version

pytestmark = pytest.mark.skipif(version() < (3, 25), reason="the projects use block()")

VARIABLES = ["A", "B", "V_X"]
POLICY = "CMP0126"
# `v` and `w` are variables, and `t` is a word that only this command spells.
COMMANDS = [
    "set({v} {t})",
    "set({v} {t})",
    "set({v} {t} other)",
    'set({v} "{t};")',
    "set({v} ${{{w}}})",
    "set({v} ${{{v}}} {t})",
    'set({v} "x${{{w}}}y")',
    "set({v} -${{{w}}} ${{{v}}})",
    "set({v} {t} PARENT_SCOPE)",
    'set({v} {t} CACHE STRING "")',
    'set({v} {t} CACHE INTERNAL "")',
    "unset({v})",
    "list(APPEND {v} {t})",
    "list(PREPEND {v} ${{{w}}} {t})",
    "list(REVERSE {v})",
    "list(REMOVE_ITEM {v} other)",
    "list(POP_FRONT {v} {w})",
    "list(LENGTH {w} {v})",
    "list(TRANSFORM {v} APPEND z)",
    "string(APPEND {v} z)",
    'string(TOUPPER "${{{w}}}" {v})',
    'string(REPLACE ";" "," {v} "${{{w}}}")',
    "set(kind X)\nset(V_${{kind}} {t})",
    "foreach(name {v} {w})\nset(${{name}} {t})\nendforeach()",
    "assign({v} {t})",
    "give({v})",
    "extend({v} {t})",
    f"cmake_policy(SET {POLICY} NEW)",
    f"cmake_policy(SET {POLICY} OLD)",
    "cmake_policy(VERSION 3.21)",
    "cmake_policy(VERSION 3.16)",
    "cmake_policy(VERSION 3.16...3.25)",
]
BLOCKS = [
    "if(UNIX)\n{}\nendif()",
    "if(WIN32)\n{}\nendif()",
    "if(WIN32)\n{}\nelseif(A)\n{}\nelse()\n{}\nendif()",
    "foreach(i 1 2)\n{}\nendforeach()",
    "foreach(i 1 2)\n{}\nif(B)\nbreak()\nendif()\n{}\nendforeach()",
    "foreach(A one ${{B}})\n{}\nbreak()\nendforeach()",
    "foreach(B IN LISTS A)\n{}\nbreak()\nendforeach()",
    "foreach(V_X one two)\n{}\nendforeach()",
    "block()\n{}\nendblock()",
    "block(SCOPE_FOR VARIABLES PROPAGATE A)\n{}\nendblock()",
    "cmake_policy(PUSH)\n{}\ncmake_policy(POP)",
]
HELPERS = """
macro(assign name value)
  set(${name} ${value})
endmacro()
function(give out)
  set(${out} given PARENT_SCOPE)
endfunction()
macro(extend name)
  list(APPEND ${name} ${ARGN})
endmacro()
"""
# Each may run those after it.
UNITS = {
    "sub": "add_subdirectory(sub)",
    "module": "include(${CMAKE_SOURCE_DIR}/module.cmake)",
    "function": "f(${A} first second)",
    "macro": 'm("${B}")',
    "shared": "include(${CMAKE_SOURCE_DIR}/shared.cmake NO_POLICY_SCOPE)",
}


def generate(seed):
    rng, words = random.Random(seed), count()

    def body(calls, parameters=(), depth=0):
        lines = []
        for _ in range(rng.randint(2, 6 - 2 * depth)):
            dice = rng.random()
            if dice < 0.2 and depth < 2:
                block = rng.choice(BLOCKS)
                lines.append(block.format(*(body(calls, parameters, depth + 1) for _ in "123")))
            elif dice < 0.4 and calls:
                lines.append(UNITS[rng.choice(calls)])
            elif dice < 0.43 and parameters == ("p", "ARGN") and not depth:
                lines.append("if(V_X)\nreturn()\nendif()")
            else:
                v, w = rng.choice(VARIABLES), rng.choice(VARIABLES)
                lines.append(rng.choice(COMMANDS).format(v=v, w=w, t=f"t{next(words)}"))
            lines.append(f'message(TRACE "${{{rng.choice([*VARIABLES, *parameters])}}}")')
            if rng.random() < 0.3:
                lines.append(f'cmake_policy(GET {POLICY} state)\nmessage(DEBUG "${{state}}")')
        return "\n".join(lines) + "\n"

    names = list(UNITS)
    top = [
        *(f"set({name} start)" for name in VARIABLES if rng.random() < 0.8),
        HELPERS,
        f"function(f p)\n{body(names[3:], ('p', 'ARGN'))}endfunction()",
        f"macro(m q)\n{body(names[4:], ('q',))}endmacro()",
        body(names[1:]),
        UNITS["sub"],
        body(names[1:]),
    ]
    files = {"sub/CMakeLists.txt": body(names[1:]), "module.cmake": body(names[2:])}
    return Modelled("\n".join(top), files | {"shared.cmake": body([])})


def run(project):
    """Each command that ran, with its expanded arguments."""
    trace = project.root.parent / "trace.json"
    configure(project.root, "--trace-expand", "--trace-format=json-v1", f"--trace-redirect={trace}")
    files = project.project.files
    sites = {(file.path.as_posix(), site.line): site for file in files for site in file.sites}
    events = map(json.loads, trace.read_text().splitlines()[1:])
    return [(site, e["args"]) for e in events if (site := sites.get((e["file"], e["line"])))]


def check(project, tally):
    model, ran = project.model, run(project)
    writers = {
        word: site
        for file in project.project.files
        for site in file.sites
        for word in re.findall(r"\bt\d+", site.command.text)
    }
    for site, arguments in ran:
        if site.name == "message" and arguments[0] == "DEBUG":
            policy = model.policy(site, POLICY)
            assert policy in (Policy.UNKNOWN, Policy[arguments[1] or "UNSET"]), site
            tally["known policies"] += policy is not Policy.UNKNOWN
        elif site.name == "message":
            value, name = model.value(site, site.arguments[1]), site.words[1][2:-1]
            assert value.fits(arguments[1]), (site, arguments[1], value)
            assert model.value(site, site.arguments[1], quickly=True).fits(arguments[1]), site
            tally["values"] += 1
            tally["limited values"] += not value.fits("some;thing else")
            writes = model.reaching(site, name)
            origin = writers.get(arguments[1])
            is_copied = any(
                "${" in write.command.text or "list" in write.name for write in writes.sites
            )
            if origin and origin.words[:2] == [name, arguments[1]] and not model.binder(site, name):
                assert origin in writes.sites or is_copied or not writes.is_complete, site
                assert site in model.readers(origin, name) or is_copied, (origin, site)
                tally["followed writes"] += origin in writes.sites
    probes = dict.fromkeys(site for site, _ in ran if site.name == "message")
    for earlier, later in combinations(list(probes)[::3], 2):
        assert model.runs_before(earlier, later) is not Order.NEVER, (earlier, later)
        assert model.runs_before(later, earlier) is not Order.ALWAYS, (later, earlier)
        tally["sure orders"] += model.runs_before(earlier, later) is Order.ALWAYS


@pytest.mark.parametrize("start", range(0, 60, 15))
def test_every_traced_value_fits(start, tmp_path, monkeypatch):
    tally = Counter()
    for seed in range(start, start + 15):
        (tmp_path / str(seed)).mkdir()
        monkeypatch.chdir(tmp_path / str(seed))
        check(generate(seed), tally)
    # A model that always says "anything" would fit too.
    assert tally["limited values"] > tally["values"] / 5
    assert min(tally[kind] for kind in ("known policies", "followed writes", "sure orders")) > 10
