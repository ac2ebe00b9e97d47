import pytest

from tests.model.support import Modelled, labels

HERE = "message(x) # here\n"
TOOL = """
function(tool name flags)
  add_executable(${name} ${ARGN}) # maker
  set_target_properties(${name} PROPERTIES LINK_FLAGS ${flags})
endfunction()
"""


def made(body):
    """The kind of each target by its name, which is None if it is not certain."""
    return {t.name.literal: t.kind for t in Modelled(body).model.targets.all}


def target(project, name):
    (found,) = project.model.targets.named(project["here"], name)
    return found


def names(targets):
    return sorted(each.name.text for each in targets)


def test_each_call_of_a_wrapper_makes_its_own_target_with_its_own_properties():
    project = Modelled(TOOL + "tool(a -s a.c) # first\ntool(b -g b.c) # second\n" + HERE)
    for name, call, flags in [("a", "first", "-s"), ("b", "second", "-g")]:
        tool = target(project, name)
        assert (tool.site, tool.origin) == (project["maker"], project[call])
        writes = project.model.targets.properties_of(tool, "LINK_FLAGS")
        assert writes.is_complete
        assert [w.run.value(w.site, w.values[0]).literal for w in writes] == [flags]


def test_a_property_that_is_set_after_one_call_is_not_the_other_calls():
    setting = "set_property(TARGET a PROPERTY VERSION 1)\n"
    project = Modelled(TOOL + "tool(a -s a.c)\ntool(b -g b.c)\n" + setting + HERE)
    assert project.model.targets.properties_of(target(project, "a"), "VERSION")
    assert not project.model.targets.properties_of(target(project, "b"), "VERSION")


@pytest.mark.parametrize("kind", ["function", "macro"])
def test_nested_wrappers_hand_on_the_name_and_the_kind(kind):
    body = (
        f"{kind}(inner)\nadd_library(${{ARGN}})\nend{kind}()\n"
        f"{kind}(outer name)\nset(full my_${{name}})\ninner(${{full}} ${{ARGN}}) # inner\n"
        f"end{kind}()\nouter(a STATIC a.c) # outer\nouter(b SHARED b.c)\nouter(c c.c)\n"
    )
    assert made(body) == {"my_a": "STATIC", "my_b": "SHARED", "my_c": "DEFAULT"}
    project = Modelled(body + HERE)
    assert labels(target(project, "my_a").run.calls) == ["inner", "outer"]


@pytest.mark.parametrize(
    "parsing", ['A "X" "NAME;TYPE" SOURCES ${ARGN}', 'PARSE_ARGV 0 A "X" "NAME;TYPE" SOURCES']
)
def test_a_name_comes_through_a_keyword(parsing):
    body = (
        f"function(part)\ncmake_parse_arguments({parsing})\n"
        "add_library(${A_NAME} ${A_TYPE} ${A_SOURCES})\nendfunction()\n"
        "part(SOURCES a.c b.c TYPE STATIC NAME a)\npart(NAME b X TYPE MODULE SOURCES b.c)\n"
    )
    assert made(body) == {"a": "STATIC", "b": "MODULE"}
    assert None in made(body + "part(NAME c ${FROM_THE_USER})")


def test_each_word_of_a_loop_makes_its_own_target():
    body = (
        "function(demos)\nforeach(x ${ARGN})\nadd_executable(demo_${x} ${x}.c)\nendforeach()\n"
        "endfunction()\ndemos(a b)\nforeach(y c d)\ndemos(${y})\nendforeach()\n"
    )
    assert sorted(made(body)) == ["demo_a", "demo_b", "demo_c", "demo_d"]


def test_what_an_earlier_turn_leaves_is_not_taken_for_this_turns():
    body = "set(last z)\nforeach(x a b)\nadd_custom_target(${last})\nset(last ${x})\nendforeach()\n"
    for each in Modelled(body).model.targets.all:
        assert each.name.words == {"a", "b", "z"}


def test_what_an_earlier_call_leaves_is_not_taken_for_this_calls():
    body = (
        "macro(next x)\nadd_custom_target(${last})\nset(last ${x})\nendmacro()\n"
        "set(last z)\nnext(a)\nnext(b)\n"
    )
    first, second = Modelled(body).model.targets.all
    assert first.name.literal == "z"
    assert second.name.fits("a")


def test_a_wrapper_that_calls_itself_is_one_target_with_all_the_names():
    body = (
        "function(f x)\nset(name ${x})\nif(x STREQUAL a)\nf(b)\nendif()\n"
        "add_custom_target(${name})\nset(name ${x} PARENT_SCOPE)\nendfunction()\nf(a)\n"
    )
    (only,) = Modelled(body).model.targets.all
    assert only.name.words == {"a", "b"}


def test_a_lookup_is_incomplete_if_a_name_that_is_not_known_may_be_the_one():
    project = Modelled("add_library(port_a a.c)\nadd_library(port_${OS} b.c)\n" + HERE)
    named = project.model.targets.named
    assert named(project["here"], "other").is_complete
    assert not named(project["here"], "port_a").is_complete
    assert not named(project["here"], "${FROM_THE_USER}").is_complete


def test_properties_are_incomplete_if_a_variable_may_hold_one():
    project = Modelled("add_library(a a.c)\nset_target_properties(a PROPERTIES ${P})\n" + HERE)
    assert not project.model.targets.properties_of(target(project, "a"), "VERSION").is_complete


def test_links_inside_a_wrapper_belong_to_that_call():
    project = Modelled(
        "function(app name)\nadd_executable(${name} m.c)\n"
        "target_link_libraries(${name} ${ARGN})\nendfunction()\n"
        "add_library(base OBJECT a.c)\nadd_library(core $<TARGET_OBJECTS:base>)\n"
        "add_library(my::core ALIAS core)\n"
        "app(one $<BUILD_INTERFACE:my::core>)\napp(two m)\n" + HERE
    )
    users = project.model.targets.with_users([target(project, "base")])
    assert names(users) == ["base", "core", "my::core", "one"]


def test_link_libraries_reaches_the_targets_of_its_directory_and_those_below():
    files = {
        "a/CMakeLists.txt": "link_libraries(core)\ntool(one -s m.c)\nadd_subdirectory(b)\n",
        "a/b/CMakeLists.txt": "add_executable(two m.c)\n",
    }
    body = TOOL + "add_library(core a.c)\nadd_subdirectory(a)\ntool(three -s m.c)\n" + HERE
    project = Modelled(body, files)
    users = project.model.targets.with_users([target(project, "core")])
    assert names(users) == ["core", "one", "two"]
