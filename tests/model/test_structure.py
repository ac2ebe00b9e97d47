"""Calls, order, policies, the roles of files, uses and unseen code."""

import pytest

from codemods.language import Access, Kind
from codemods.model import Absence, Order, Policy, Side
from tests.model.support import Modelled, labels
from tests.support import lay

HERE = "message(x) # here\n"


def test_a_call_finds_its_keywords():
    project = Modelled("execute_process(COMMAND a b OUTPUT_VARIABLE v OUTPUT_QUIET) # here")
    call = project.model.call(project["here"])
    assert [argument.text for argument in call.get_all("COMMAND")] == ["a", "b"]
    assert call.role(call.get("OUTPUT_VARIABLE")).access is Access.WRITE
    assert (call.has("OUTPUT_QUIET"), call.get("TIMEOUT"), call.is_certain) == (True, None, True)


@pytest.mark.parametrize(
    ("setting", "is_certain"), [("set(V a b)", True), ("set(V a TIMEOUT 3)", False), ("", False)]
)
def test_a_list_may_hide_a_keyword(setting, is_certain):
    project = Modelled(f"{setting}\nexecute_process(COMMAND x ${{V}}) # here")
    assert project.model.call(project["here"]).is_certain is is_certain


def test_a_projects_own_command_comes_before_a_modules():
    project = Modelled("macro(check_include_file)\nendmacro()\ncheck_include_file(a b) # here")
    assert project.model.call(project["here"]) is None
    assert project.model.role(project["here"], 0).kind is Kind.UNKNOWN


def test_order():
    body = """
    function(f)
      message(x) # in f
    endfunction()
    message(x) # first
    if(X)
      message(x) # maybe
    endif()
    include(m.cmake)
    f()
    """
    project = Modelled(body, {"m.cmake": "message(x) # in m"})

    def order(one, other):
        return project.model.runs_before(project[one], project[other])

    assert order("first", "in f") is order("in m", "in f") is Order.ALWAYS
    assert order("maybe", "in m") is Order.MAYBE
    assert order("in f", "first") is Order.NEVER


def test_a_region_ends_with_its_directory():
    files = {"s/CMakeLists.txt": "set(V 1) # point\nmessage(x) # inside\n"}
    project = Modelled("add_subdirectory(s)\n" + HERE, files)
    (region,) = project.model.regions_after(project["point"])
    assert (region.side(project["inside"]), region.side(project["here"])) == (
        Side.INSIDE,
        Side.OUTSIDE,
    )


SET_OLD = "cmake_policy(SET CMP0077 OLD)\n"


@pytest.mark.parametrize(
    ("minimum", "body", "expected"),
    [
        ("3.10", HERE, Policy.UNSET),
        ("3.10...3.13", HERE, Policy.NEW),
        ("3.16", SET_OLD + HERE, Policy.OLD),
        ("3.16", HERE + SET_OLD, Policy.NEW),
        ("3.16", f"{SET_OLD}cmake_policy(VERSION 3.12)\n{HERE}", Policy.UNSET),
        ("3.16", f"if(POLICY CMP0077)\n{SET_OLD}endif()\n{HERE}", Policy.OLD),
        ("3.16", f"if(X)\n{SET_OLD}endif()\n{HERE}", Policy.UNKNOWN),
        ("3.16", f"cmake_policy(PUSH)\n{SET_OLD}cmake_policy(POP)\n{HERE}", Policy.NEW),
        ("3.25", f"block()\n{SET_OLD}endblock()\n{HERE}", Policy.NEW),
        ("3.16", f"include(old.cmake)\n{HERE}", Policy.NEW),
        ("3.16", f"include(old.cmake NO_POLICY_SCOPE)\n{HERE}", Policy.OLD),
        ("3.16", f"function(f)\n{HERE}endfunction()\n{SET_OLD}f()", Policy.NEW),
        ("3.16", f"function(f)\n{SET_OLD}endfunction()\nf()\n{HERE}", Policy.OLD),
        (
            "3.16",
            f"foreach(p CMP0054 CMP0077)\ncmake_policy(SET ${{p}} OLD)\nendforeach()\n{HERE}",
            Policy.OLD,
        ),
        ("3.16", f"cmake_policy(SET ${{SOME_POLICY}} OLD)\n{HERE}", Policy.UNKNOWN),
        ("3.16", f"if(NOT CMAKE_VERSION VERSION_LESS 3.13)\n{SET_OLD}endif()\n{HERE}", Policy.OLD),
        (
            "3.16",
            f"if(CMAKE_VERSION VERSION_GREATER 3.20)\n{SET_OLD}endif()\n{HERE}",
            Policy.UNKNOWN,
        ),
        ("3.10", f"set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)\n{HERE}", Policy.UNKNOWN),
        ("${UNKNOWN}", HERE, Policy.UNKNOWN),
    ],
)
def test_policies(minimum, body, expected):
    project = Modelled(body, {"old.cmake": SET_OLD}, f"cmake_minimum_required(VERSION {minimum})\n")
    assert project.model.policy(project["here"], "CMP0077") is expected


def test_a_policy_is_traced_to_the_commands_that_set_it():
    body = f"cmake_policy(VERSION 3.5) # version\nif(X)\n{SET_OLD[:-1]} # old\nendif()\n{HERE}"
    project = Modelled(body)
    assert project.model.policy_settings(project["here"], "CMP0077") == {
        (Policy.UNSET, project["version"]),
        (Policy.OLD, project["old"]),
    }
    assert project.model.version_sources(project["here"]) == {project["version"]}


@pytest.mark.parametrize(
    ("head", "can_run"),
    [
        ("if(CMAKE_VERSION VERSION_LESS 3.10)", False),
        ("if(CMAKE_VERSION VERSION_LESS 3.10.1)", True),
        ("if(POLICY CMP0054)\nelse()", False),
        ("if(POLICY CMP0077)\nelse()", True),
        ("if(WIN32 AND CMAKE_MAJOR_VERSION LESS 3)", False),
        ("if(WIN32 OR CMAKE_MAJOR_VERSION LESS 3)", True),
    ],
)
def test_code_that_is_kept_for_an_older_cmake(head, can_run):
    project = Modelled(f"{head}\n{HERE}\nendif()")
    assert project.model.can_run(project["here"], (3, 10)) is can_run


def test_a_target_is_found_by_value_or_by_spelling_with_its_properties():
    project = Modelled(
        "set(name core)\nadd_library(${name} STATIC a.c) # core\n"
        "function(tool name)\nadd_executable(${name} m.c) # tool\n"
        "set_target_properties(${name} PROPERTIES A 1 LINK_FLAGS -s) # flags\nendfunction()\n"
        + HERE
    )
    targets = project.model.targets
    assert [t[:2] for t in targets.named(project["here"], "core")] == [(project["core"], "STATIC")]
    (tool,) = targets.named(project["flags"], "${name}")
    assert tool[:2] == (project["tool"], "EXECUTABLE")
    (write,) = targets.properties_of(tool, "LINK_FLAGS")
    assert [value.text for value in write.values] == ["-s"]


def test_a_module_has_the_policies_of_what_includes_it():
    files = {"used.cmake": HERE, "unused.cmake": "message(x) # alone"}
    project = Modelled(SET_OLD + "include(used.cmake)", files)
    assert project.model.policy(project["here"], "CMP0077") is Policy.OLD
    assert project.model.policy(project["alone"], "CMP0077") is Policy.UNKNOWN


def test_the_roles_of_files():
    roles = ["template", "script", "installed", "toolchain", "vendored"]
    names = ["a.cmake", "b.cmake", "c.cmake", "d.cmake", "extern/e.cmake"]
    body = """
    set(name a)
    configure_file(${name}.cmake out.cmake)
    add_test(NAME t COMMAND cmake -P ${CMAKE_SOURCE_DIR}/b.cmake)
    install(FILES c.cmake DESTINATION share)
    """
    project = Modelled(body, dict.fromkeys(names, "") | {"d.cmake": "SET (CMAKE_SYSTEM_NAME x)"})
    assert len(project.project.all_files) == 6
    for name, role in zip(names, roles, strict=True):
        found = project.model.roles(project.file(name))
        assert [each for each in roles if getattr(found, f"is_{each}")] == [role]


def test_uses():
    body = """
    option(WITH_X "" ON) # declared
    macro(show name)
      message(${${name}})
    endmacro()
    show(WITH_X) # passed
    set(k X)
    message(${WITH_${k}}) # computed
    message(${WITH_${unknown}_TOO})
    string(REGEX REPLACE "^HAVE" "WITH" name ${given}) # edited
    if(${name})
    endif()
    configure_file(c.in c.h) # template
    add_definitions(-DWITH_X)
    """
    uses = Modelled(body, {"c.in": "#cmakedefine WITH_X"}).model.uses("WITH_X")
    assert labels(use.site for use in uses if not use.via) == ["declared", "passed"]
    assert labels(use.site for use in uses if use.via) == ["computed", "edited", "template"]
    assert labels(use.site for use in uses if not use.is_certain) == ["edited"]


def test_the_name_of_a_path_component_is_no_part_of_a_computed_name():
    body = "get_filename_component(folder ${given} PATH)\nmessage(${${folder}})"
    assert Modelled(body).model.uses("USE_PATH") == []


def test_unseen_code():
    lay(".", {"beside/CMakeLists.txt": ""})
    body = """
    add_subdirectory(../beside beside)
    include(GNUInstallDirs)
    add_subdirectory(gone) # missing
    configure_file(gone.in out) # template
    include(bad.cmake) # unreadable
    FetchContent_MakeAvailable(x) # fetched
    find_package(Other) # package
    include(${CMAKE_BINARY_DIR}/made.cmake) # computed
    """
    unseen = Modelled(body, {"bad.cmake": "if("}).model.unseen
    assert {labels([code.site])[0]: code.absence for code in unseen} == {
        "template": Absence.MISSING,
        **{absence.name.lower(): absence for absence in Absence},
    }


def test_of_very_many_unknown_paths_only_the_nearest_lead_to_a_file():
    files = {"case7/test.cmake": HERE}
    for number in range(101):
        files[f"case{number}/CMakeLists.txt"] = f"include(${{TEST}}.cmake) # in {number}\n"
    project = Modelled("", files)
    test = project.file("case7/test.cmake")
    assert labels(project.model.callers(test)) == ["in 7"]
    assert project.model.has_other_callers(test)
