"""A wrapper that uses the name as text keeps it, and declares the new one."""

import pytest

import codemods
from tests.real_cmake import configure
from tests.rules.support import NO_COMPILER, left, project, rewrite, text_of

KNOB = """
{kind}(knob name)
  option(${{name}} "" ON)
  mark_as_advanced(${{name}})
  string(LENGTH ${{name}} length)
  message(STATUS "seen ${{length}} ${{${{name}}}}")
end{kind}()
"""
BOTH = 'knob(MMX)\nknob(3DNOW)\nmessage(STATUS "seen ${MMX} ${3DNOW}")\n'


def pair(body, kind="macro"):
    code = KNOB.format(kind=kind) + body
    return project("before", code, head=NO_COMPILER), project("after", code, head=NO_COMPILER)


def assert_same_build(before, after, renames):
    build = configure(after)
    assert build.seen == configure(before).seen != ""
    for old, new in renames.items():
        assert new in build.cache
        assert old not in build.cache
        flipped = configure(before, f"-D{old}=OFF").seen
        assert flipped != build.seen
        assert configure(after, f"-D{old}=OFF").seen == flipped
        assert configure(after, f"-D{new}=OFF").seen == flipped


@pytest.mark.parametrize("kind", ["macro", "function"])
def test_one_prefix_for_every_caller_goes_into_the_wrapper(kind):
    before, after = pair(BOTH, kind)
    renames = rewrite(after, prefix="P_").renames
    assert renames == {"MMX": "P_MMX", "3DNOW": "P_3DNOW"}
    assert 'option(P_${name} "" ON)' in text_of(after)
    assert "mark_as_advanced(P_${name})" in text_of(after)
    assert_same_build(before, after, renames)


@pytest.mark.parametrize("kind", ["macro", "function"])
def test_other_names_are_looked_up_and_more_can_follow(kind):
    before, after = pair(BOTH, kind)
    first, both = {"MMX": "USE_VECTORS"}, {"MMX": "USE_VECTORS", "3DNOW": "P_3DNOW"}
    assert rewrite(after, rename=first).renames == first
    assert "3DNOW" in configure(after).cache
    assert_same_build(before, after, first)
    assert rewrite(after, rename_map=both).renames == {"3DNOW": "P_3DNOW"}
    assert text_of(after).count("option(${DEMO_NEW_NAME_OF_${name}}") == 1
    assert_same_build(before, after, both)


@pytest.mark.parametrize("new", ["P_MMX", "VECTORS"])
def test_without_aliases_a_second_run_leaves_the_inner_name(new):
    before, after = pair('knob(MMX)\nmessage(STATUS "seen ${MMX}")\n')
    assert rewrite(after, rename_map={"MMX": new}, aliases="none").renames == {"MMX": new}
    assert configure(after, f"-D{new}=OFF").seen == configure(before, "-DMMX=OFF").seen


@pytest.mark.parametrize(
    "body",
    [
        'message(STATUS "seen early ${MMX}")\nknob(MMX)\n',
        'if(CMAKE_VERSION)\nknob(MMX)\nendif()\nmessage(STATUS "seen ${MMX}")\n',
        'knob(MMX)\nset(MMX later)\nmessage(STATUS "seen ${MMX} $CACHE{MMX}")\n',
    ],
)
def test_uses_around_the_call_see_what_they_saw(body):
    before, after = pair(body)
    assert rewrite(after, prefix="P_").renames == {"MMX": "P_MMX"}
    assert_same_build(before, after, {"MMX": "P_MMX"})


def test_a_use_that_may_be_on_either_side_of_a_change_holds_it_back():
    _, after = pair(
        "if(CMAKE_VERSION)\nknob(MMX)\nset(MMX 1)\nelse()\nset(MMX 0)\nendif()\nif(MMX)\nendif()\n"
    )
    assert "MMX is not renamed" in left(rewrite(after, prefix="P_"))


def test_taking_one_option_of_a_shared_prefix_keeps_the_others_old_name_working():
    before, after = pair(BOTH)
    plan = codemods.run(after, codemods.Settings(prefix="P_"))
    assert "together with 3DNOW" in plan.fixes[0].message
    codemods.write(plan.select(plan.fixes[:1]))
    assert_same_build(before, after, {"3DNOW": "P_3DNOW"})


def test_an_option_that_only_its_wrapper_reads_gets_an_alias():
    before, after = pair("knob(MMX)\n")
    assert_same_build(before, after, rewrite(after, prefix="P_").renames)
    assert "demo_renamed_option(MMX P_MMX)" in text_of(after)


def test_an_edited_name_with_a_suffix_is_not_taken_for_the_option():
    search = (
        'macro(search library)\nstring(TOUPPER ${library} upper)\nstring(REGEX REPLACE "-" "_" '
        'name "${upper}")\nfind_library(${name}_LIB ${library})\nendmacro()\n'
    )
    _, after = pair(search + "knob(JACK)\nsearch(jack)\n")
    assert rewrite(after, prefix="P_").renames == {"JACK": "P_JACK"}


@pytest.mark.parametrize(
    ("store", "listed"),
    [("set_property(GLOBAL APPEND PROPERTY ALL", "${all}"), ("list(APPEND CMAKE_ALL", "")],
    ids=["read outside the folder", "lost from sight"],
)
def test_a_name_that_the_wrapper_stores_for_later_holds_it_back(store, listed):
    knob = KNOB.format(kind="macro").replace("endmacro", f"{store} ${{name}})\nendmacro")
    body = f"{knob}add_subdirectory(sub)\nget_property(all GLOBAL PROPERTY ALL)\n"
    body += f"foreach(each {listed})\nmessage(${{${{each}}}})\nendforeach()\n"
    root = project("p", body, {"sub/CMakeLists.txt": "knob(MMX)\n"})
    assert "MMX is not renamed" in left(rewrite(root, prefix="P_"))


def test_a_call_in_evaluated_code_gets_no_prefix():
    _, after = pair('knob(MMX)\ncmake_language(EVAL CODE "knob(SSE)")\n')
    assert rewrite(after, prefix="P_").renames == {"MMX": "P_MMX"}
    assert "SSE" in configure(after).cache
