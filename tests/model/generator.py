"""Random projects that set variables and policies in every way, and print what they are.

Each project uses only a few of the `FEATURES`: with all of them, the model is sure of nothing.
"""

import random
from itertools import count
from typing import NamedTuple

VARIABLES = ["A", "B", "V_X"]
POLICY = "CMP0126"
# A list that doubles in a loop would keep CMake busy for hours.
IF_SHORT = 'string(LENGTH "${{{w}}}" size)\nif(size LESS 200)\n'
# `v` and `w` are variables, and `t` is a word that only this command spells.
COMMANDS = [
    "set({v} {t})",
    "set({v} {t})",
    "set({v} {t} other)",
    'set({v} "{t};")',
    "set({v} ${{{w}}})",
    "set({v} ${{{v}}} {t})",
    'set({v} "x${{{w}}}y")',
    IF_SHORT + "set({v} -${{{w}}} ${{{v}}})\nendif()",
    "set({v} {t} PARENT_SCOPE)",
    'set({v} {t} CACHE STRING "")',
    'set({v} {t} CACHE INTERNAL "")',
    "unset({v})",
    "list(APPEND {v} {t})",
    IF_SHORT + "list(PREPEND {v} ${{{w}}} {t})\nendif()",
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
    "block(SCOPE_FOR POLICIES)\n{}\nendblock()",
    "set(turns 1 2)\nwhile(turns)\nblock()\n{}\nendblock()\nlist(POP_BACK turns)\nendwhile()",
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
TOP = "${CMAKE_SOURCE_DIR}"
# Each may run those after it. The first way to run it is the plain one.
UNITS = {
    "module": [f"include({TOP}/module.cmake)"],
    "function": ["f(${A} first second)", "F(one)"],
    "macro": ['m("${B}")', "M(word)"],
    "inner": [f"include({TOP}/parts/inner.cmake)"],
    "shared": [f"include({TOP}/shared.cmake NO_POLICY_SCOPE)"],
}
# Lets a call go back up to a unit that may be running, a few times.
GUARDED = """get_property(fuel GLOBAL PROPERTY fuel)
if(NOT fuel MATCHES "xxx")
set_property(GLOBAL APPEND_STRING PROPERTY fuel x)
{}
endif()"""


class Feature(NamedTuple):
    commands: tuple = ()
    """More commands, in the form of `COMMANDS`."""
    calls: tuple = ()
    """More ways to run a unit, each with that unit's name."""
    definitions: str = ""
    """For the top of the project; `BODY` stands for a few random commands."""


FEATURES = {
    "recursion": Feature(),
    "a toolchain's hook": Feature(),
    "policies without a scope for files": Feature(),
    "a directory from the side": Feature(commands=('message(TRACE "${{PROJECT_NAME}}")',)),
    "computed includes": Feature(
        calls=(
            ("inner", "use(inner)"),
            ("inner", "set(part inner)\nassign(other x)\ninclude(" + TOP + "/parts/${part}.cmake)"),
            ("shared", f"set(path {TOP}/shared.cmake)\ninclude(${{path}})"),
            ("module", f'string(REPLACE "/+" / path {TOP}/+module.cmake)\ninclude(${{path}})'),
            ("inner", f"load({TOP}/parts/inner.cmake)"),
        ),
        definitions="macro(use part)\ninclude(" + TOP + "/parts/${part}.cmake)\nendmacro()\n"
        "function(load path)\ninclude(${path})\nendfunction()",
    ),
    "globs": Feature(
        calls=(
            (
                "inner",
                f"file(GLOB all {TOP}/parts/*.cmake)\n"
                "foreach(path IN LISTS all)\ninclude(${path})\nendforeach()",
            ),
            ("inner", f"file(STRINGS {TOP}/parts.txt path)\ninclude({TOP}/${{path}})"),
        )
    ),
    "a chain of includes": Feature(
        calls=(
            (
                "inner",
                "set(next start)\nwhile(next)\ninclude(" + TOP + "/${next}.cmake)\nendwhile()",
            ),
        )
    ),
    "generated code": Feature(
        commands=(
            'file(WRITE ${{CMAKE_BINARY_DIR}}/made.cmake "set({v} {t} PARENT_SCOPE)")\n'
            "include(${{CMAKE_BINARY_DIR}}/made.cmake)",
        ),
        calls=(
            (
                "function",
                'file(WRITE ${CMAKE_BINARY_DIR}/call.cmake "f(made)")\n'
                "include(${CMAKE_BINARY_DIR}/call.cmake)",
            ),
            (
                "macro",
                f"configure_file({TOP}/call.cmake.in ${{CMAKE_BINARY_DIR}}/filled.cmake)\n"
                "include(${CMAKE_BINARY_DIR}/filled.cmake)",
            ),
        ),
    ),
    "cmake_language": Feature(
        commands=(
            "cmake_language(CALL set {v} {t})",
            "cmake_language(CALL set {v} {t} PARENT_SCOPE)",
            'cmake_language(EVAL CODE "set({v} {t} PARENT_SCOPE)")',
            f'cmake_language(EVAL CODE "cmake_policy(SET {POLICY} OLD)")',
            'cmake_language(CALL set {v} {t} CACHE INTERNAL "")',
        ),
        calls=(
            ("function", "cmake_language(CALL F called)"),
            ("macro", 'cmake_language(EVAL CODE "m(evaluated)")'),
            ("shared", f"cmake_language(CALL include {TOP}/shared.cmake)"),
        ),
    ),
    "computed calls": Feature(
        commands=("set(kind event)\ncmake_language(CALL on_${{kind}} {t})", "on_event({t})"),
        definitions='function(on_event p)\nmessage(TRACE "${p}")\nBODY\nendfunction()',
    ),
    "deferred calls": Feature(
        commands=("cmake_language(DEFER CALL later)", "later()"),
        definitions="macro(later)\nBODY\nendmacro()",
    ),
    "return(PROPAGATE)": Feature(
        commands=("propagate({v})", "propagate_a()"),
        definitions="cmake_policy(SET CMP0140 NEW)\n"
        "function(propagate out)\nset(${out} named)\nreturn(PROPAGATE ${out})\nendfunction()\n"
        "function(propagate_a)\nblock()\nBODY\nreturn(PROPAGATE A)\nendblock()\nendfunction()",
    ),
    "a redefined built-in command": Feature(
        commands=("mark_as_advanced({t})", "Enable_Testing()"),
        definitions="macro(ENABLE_TESTING)\n_enable_testing()\nBODY\nendmacro()\n"
        "function(mark_as_advanced)\nBODY\nendfunction()",
    ),
    "a command that is defined twice": Feature(
        commands=("twice({t})",),
        definitions='macro(twice p)\nmessage(TRACE "${p}")\nBODY\nendmacro()\ntwice(early)\n'
        "macro(Twice p)\nBODY\n_twice(inner)\nendmacro()",
    ),
    "a definition with a computed name": Feature(
        commands=("made_here()",),
        definitions="set(kind here)\nmacro(made_${kind})\nBODY\nendmacro()",
    ),
    "keywords in variables": Feature(
        commands=(
            "set(scope)\nlist(APPEND scope PARENT_SCOPE)\nset({v} {t} ${{scope}})",
            "forward({v} {t} PARENT_SCOPE)",
            "forward({v} {t} CACHE INTERNAL help)",
            "run(OUTPUT_VARIABLE {v})",
            "on_list(APPEND {v} {t})",
            "set(pair {v} {t})\nset(${{pair}})",
        ),
        definitions="macro(forward name)\nset(${name} ${ARGN})\nendmacro()\n"
        "macro(run)\nexecute_process(COMMAND no-such-program ${ARGN})\nendmacro()\n"
        "macro(on_list)\nlist(${ARGN})\nendmacro()",
    ),
    "arguments that split or vanish": Feature(
        commands=(
            "set({v};{t})",
            "list(APPEND;{v} {t})",
            "set({v} {t};PARENT_SCOPE)",
            'set(none "")\nset(${{none}} {v} {t})',
            'set(none "")\nset({v} {t} PARENT_SCOPE ${{none}})',
            "set(rest SCOPE)\nset({v} {t} PARENT_${{rest}})",
            "list(POP_FRONT {v} first {w})",
        )
    ),
    "computed parameters": Feature(
        commands=("unclear({t} other)", "made({t})"),
        definitions="set(names A B)\nfunction(unclear ${names})\nBODY\nendfunction()\n"
        'macro(make p)\nmacro(made p)\nmessage(TRACE "${p}")\nendmacro()\nendmacro()\nmake(outer)',
    ),
    "computed cache entries": Feature(
        commands=("remember({v} {t})", 'set(kind X)\nset(V_${{kind}} {t} CACHE INTERNAL "")'),
        definitions='function(remember name value)\nset(${name} ${value} CACHE INTERNAL "")\n'
        "endfunction()",
    ),
    "a parameter that changes": Feature(
        commands=("redirected({v})",),
        definitions="macro(redirect)\nset(out B)\nendmacro()\n"
        "function(redirected out)\nredirect()\nset(${out} redirected PARENT_SCOPE)\nendfunction()",
    ),
    "CMake's variables": Feature(
        commands=(
            "set(PROJECT_NAME {t})",
            "assign(PROJECT_NAME {t})",
            'message(TRACE "${{PROJECT_NAME}}")',
            "set({v} ${{PROJECT_NAME}})",
        )
    ),
    "a watched variable": Feature(
        commands=("set(WATCHED {t})",),
        definitions="function(changed)\nset(B watched PARENT_SCOPE)\nendfunction()\n"
        "variable_watch(WATCHED changed)",
    ),
    "early exits": Feature(
        commands=("leave_if({v})", "if({v})\ninclude_guard()\nendif()"),
        definitions="macro(leave)\nreturn()\nendmacro()\n"
        "macro(leave_if name)\nif(NOT ${name})\nleave()\nendif()\nendmacro()",
    ),
}


class Generator:
    def __init__(self, seed, has_cmake_3):
        self.random, self.words = random.Random(seed), count()
        self.features = self.random.sample(list(FEATURES), self.random.randint(0, 3))
        self.has_old_scopes = has_cmake_3 and "policies without a scope for files" in self.features
        self.commands = list(COMMANDS)
        self.calls = {unit: list(ways) for unit, ways in UNITS.items()}
        for name in self.features:
            self.commands += FEATURES[name].commands * 2
            for unit, way in FEATURES[name].calls:
                self.calls[unit].append(way)

    def command(self, commands):
        v, w = self.random.choice(VARIABLES), self.random.choice(VARIABLES)
        return self.random.choice(commands).format(v=v, w=w, t=f"t{next(self.words)}")

    def call(self, units):
        return self.random.choice(self.calls[self.random.choice(units)])

    def probes(self, parameters=()):
        lines = [f'message(TRACE "${{{self.random.choice([*VARIABLES, *parameters])}}}")']
        if self.random.random() < 0.3:
            lines.append(f'cmake_policy(GET {POLICY} state)\nmessage(DEBUG "${{state}}")')
        return lines

    def body(self, units, parameters=(), depth=0):
        lines = []
        for _ in range(self.random.randint(2, 5 - depth)):
            dice = self.random.random()
            if dice < 0.2 and depth < 2:
                block = self.random.choice(BLOCKS)
                if "PUSH" in block and "early exits" in self.features:
                    continue  # CMake refuses to leave without the POP.
                bodies = [self.body(units, parameters, depth + 1) for _ in range(block.count("{}"))]
                lines.append(block.format(*bodies))
            elif dice < 0.4 and units:
                lines.append(self.call(units))
            elif dice < 0.5 and "recursion" in self.features:
                lines.append(GUARDED.format(self.call(list(UNITS))))
            elif dice < 0.53 and parameters == ("p", "ARGN") and not depth:
                lines.append("if(V_X)\nreturn()\nendif()")
            else:
                lines.append(self.command(self.commands))
            lines += self.probes(parameters)
        return "\n".join(lines) + "\n"

    def plain_body(self):
        return "\n".join([*self.probes(), self.command(COMMANDS), self.command(COMMANDS)])

    def files(self):
        units = list(UNITS)
        top = ["cmake_minimum_required(VERSION 3.16)", HELPERS]
        if self.has_old_scopes:
            top.append("cmake_policy(SET CMP0011 OLD)")
        for name in VARIABLES:
            if self.random.random() < 0.8:
                top.append(f"set({name} start)")
        if "a toolchain's hook" in self.features:
            top.append(f"set(CMAKE_PROJECT_INCLUDE {TOP}/hook.cmake)")
        top.append("project(demo NONE)")
        for name in self.features:
            first, *others = FEATURES[name].definitions.split("BODY")
            top.append(first + "".join(self.plain_body() + text for text in others))
        top += [
            f"function(f p)\n{self.body(units[2:], ('p', 'ARGN'))}endfunction()",
            f"macro(m q)\n{self.body(units[3:], ('q',))}endmacro()",
            self.body(units),
            "add_subdirectory(sub)",
            self.body(units),
        ]
        if "a directory from the side" in self.features:
            top.append("add_subdirectory(side)")
        return {
            "CMakeLists.txt": "\n".join(top) + "\n",
            "sub/CMakeLists.txt": self.body(units),
            "side/CMakeLists.txt": 'message(TRACE "${PROJECT_NAME}")\nproject(side NONE)\n'
            + "add_subdirectory(../sub sub)\n" * ("a directory from the side" in self.features),
            "module.cmake": self.body(units[1:]),
            "parts/inner.cmake": self.body(units[4:]),
            "shared.cmake": self.body([]),
            "hook.cmake": self.plain_body(),
            "start.cmake": "set(next end)",
            "end.cmake": f'{self.plain_body()}\nset(next "")',
            "parts.txt": "parts/inner.cmake",
            "call.cmake.in": "m(filled)",
        }
