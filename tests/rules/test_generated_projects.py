"""Generates small projects, and has CMake confirm that the rules keep a working one the same."""

from pathlib import Path
from tempfile import mkdtemp

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.real_cmake import configure
from tests.rules.support import NO_COMPILER, project, rewrite

gaps = st.sampled_from([" ", "\n  ", " # note\n  ", ";"])
conditions = st.sampled_from(["1", "0", "$<BOOL:${WITH_A}>", "$<NOT:$<CONFIG:Debug>>"])


@st.composite
def expressions(draw, depth=0):
    words = st.sampled_from(["A", "B=1", "${NAMES}", "${NOTHING}", 'C="x y"'])
    items = draw(st.lists(words | expressions(1) if depth == 0 else words, min_size=1, max_size=3))
    content = items[0] + "".join(draw(gaps) + item for item in items[1:])
    return f"$<{draw(conditions)}:{content}>"


uses = st.sampled_from(
    [
        "target_compile_definitions(t PRIVATE {})",
        "target_compile_options(t PRIVATE {})",
        "set_property(TARGET t APPEND PROPERTY COMPILE_DEFINITIONS {})",
        "set(v {})\ntarget_link_options(t PRIVATE ${{v}})",
        "pass_on({})",
    ]
)
START = """
option(WITH_A "" ON)
set(NAMES D E)
add_executable(t m.c)
function(pass_on)
  target_compile_options(t PRIVATE ${ARGN})
endfunction()
"""


@settings(max_examples=12)
@given(st.lists(st.builds(str.format, uses, expressions()), min_size=2, max_size=5))
def test_generator_expressions(lines):
    folder = Path(mkdtemp(dir="."))
    before, after = (project(folder / name, START + "\n".join(lines)) for name in ("one", "two"))
    assert rewrite(after, prefix="P_").fixes
    assert configure(after).generated == configure(before).generated


STEPS = [
    'option(WITH_A "" ON)',
    'message(STATUS "seen ${WITH_A}")',
    'if(DEFINED WITH_${k})\nmessage(STATUS "seen ${WITH_${k}}")\nendif()',
    'set(WITH_A "x${WITH_A}")',
    'set(WITH_A forced CACHE BOOL "" FORCE)',
    "unset(WITH_A)",
    "show()",
    "change()",
    "by_name(WITH_A)",
    'string(CONFIGURE "@WITH_A@" text)\nmessage(STATUS "seen ${text}")',
]
steps = st.sampled_from(STEPS)
blocks = st.sampled_from(["{}", "{}", "if(UNIX)\n{}\nendif()", "foreach(i 1 2)\n{}\nendforeach()"])
bodies = st.lists(st.builds(str.format, blocks, steps), max_size=4)
DEFINITIONS = """
set(k A)
function(show)
  message(STATUS "seen ${WITH_A}")
endfunction()
function(change)
  set(WITH_A changed PARENT_SCOPE)
endfunction()
function(by_name name)
  string(LENGTH ${name} length)
  message(STATUS "seen ${length} ${${name}}")
endfunction()
"""


@settings(max_examples=40)
@given(bodies, bodies, bodies, st.sampled_from(["P_WITH_A", "A_WANTED"]), st.data())
def test_options_in_scopes(top, module, sub, name, data):
    data.draw(st.sampled_from([top, module, sub])).insert(0, STEPS[0])
    top = data.draw(st.permutations([*top, "include(module.cmake)", "add_subdirectory(sub)"]))
    files = {"module.cmake": "\n".join(module), "sub/CMakeLists.txt": "\n".join(sub)}
    folder, body = Path(mkdtemp(dir=".")), DEFINITIONS + "\n".join([*top, STEPS[1]])
    before, after = (project(folder / name, body, files, NO_COMPILER) for name in ("one", "two"))
    assert rewrite(after, rename={"WITH_A": name}).renames
    old, new = configure(before), configure(after)
    assert new.seen == old.seen
    assert new.configure().seen == old.configure().seen
    flipped = configure(before, "-DWITH_A=OFF").seen
    assert configure(after, "-DWITH_A=OFF").seen == flipped
    assert configure(after, f"-D{name}=OFF").seen == flipped
