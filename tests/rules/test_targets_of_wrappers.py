"""An upgrade's edit inside a wrapper applies to each call, and must be right for all."""

import os

import pytest

from tests.rules.test_minimum_version_policies import HEAD, LOADS, C, outcome, upgraded
from tests.support import CMAKE3, SOURCES, lay

LIBRARY = "function(part name)\nadd_library(${name} ${ARGN})\n%sendfunction()\n"
PROGRAM = "function(app name)\nadd_executable(${name} ${ARGN})\n%sendfunction()\n"
HIDE = "set_target_properties(%s PROPERTIES C_VISIBILITY_PRESET hidden)\n"
EXPORT = "set_property(TARGET two PROPERTY ENABLE_EXPORTS ON)\n"
TWO_KINDS = "part(one STATIC a.c)\npart(two SHARED a.c)\n"
TWO_PROGRAMS = "app(one m.c load.c)\napp(two m.c)\n"


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX: the flags are GCC's")
@pytest.mark.parametrize(
    "body",
    [
        pytest.param(LIBRARY % (HIDE % "${name}") + TWO_KINDS, id="the shared one stays hidden"),
        pytest.param(LIBRARY % "" + TWO_KINDS + HIDE % "one" + HIDE % "two", id="after each call"),
        pytest.param(
            PROGRAM % ""
            + "app(one m.c load.c)\napp(two m.c load.c)\n"
            + "set_target_properties(two PROPERTIES LINK_FLAGS -s)\n",
            id="one call's link flags",
        ),
    ],
)
def test_the_build_of_each_call_is_kept(body):
    plan, text = upgraded("3.0", "3.10", C + body, LOADS)
    assert "VERSION 3.10" in text and plan.findings == (*plan.fixes,)
    before = lay("q", {**SOURCES, **LOADS, "CMakeLists.txt": HEAD.format("3.0") + C + body})
    assert outcome(before.with_name("p"), CMAKE3) == outcome(before, CMAKE3)


@pytest.mark.parametrize(
    ("policy", "body"),
    [
        ("CMP0063", PROGRAM % (HIDE % "${name}") + "app(one m.c)\napp(two m.c)\n" + EXPORT),
        ("CMP0065", PROGRAM % "" + TWO_PROGRAMS + EXPORT),
    ],
)
def test_an_edit_that_is_right_for_only_one_call_is_not_made(policy, body):
    plan, text = upgraded("3.0", "3.10", C + body, LOADS)
    assert body in text
    assert any(policy in finding.message for finding in plan.findings if not finding.fixed)
