import re

import pytest

from codemods import Settings, run, write
from codemods.verify import Options, Outcome, verify_plan, verify_trees
from tests.support import CMAKE
from tests.verify.pairs import NO_COMPILER, compare, project, texts, verify

CODE = """
option(OLD "Build with OLD" @)
if(OLD)
  add_custom_target(first)
endif()
if(OLD)
  add_custom_target(second)
endif()
"""
ON, OFF = CODE.replace("@", "ON"), CODE.replace("@", "OFF")
MAP = {"OLD": "NEW"}


def by_hand(before, after, **options):
    return compare(before, after, head=NO_COMPILER, renames=MAP, **options)


def missing_one(code):
    return code.replace("OLD", "NEW", 3)


def test_the_cache_is_compared_through_the_map():
    assert by_hand(ON, ON.replace("OLD", "NEW")).outcome is Outcome.IDENTICAL
    assert texts(verify("before", "after")) == [
        "cache entry NEW was added",
        "cache entry OLD was removed",
    ]


def test_a_missed_read_is_caught():
    assert texts(by_hand(ON, missing_one(ON))) == ["second: target was removed"]


def test_a_missed_read_of_an_option_that_is_off_is_caught_unasked():
    assert "second: target was removed [-DNEW=ON]" in texts(by_hand(OFF, missing_one(OFF)))


def test_a_missed_read_that_counts_only_from_the_second_configure_on_is_caught():
    early = "if(OLD)\n  add_custom_target(early)\nendif()\n"
    result = by_hand(early + 'option(OLD "" ON)\n', early + 'option(NEW "" ON)\n')
    assert "early: target was removed [a second configure]" in texts(result)


def renamed_pair(code, **settings):
    """The trees `before` and `after`; returns the latter."""
    project("before", code, head=NO_COMPILER)
    write(run(after := project("after", code, head=NO_COMPILER), Settings(**settings)))
    return after


def test_an_option_that_has_lost_its_row_in_the_alias_table_is_caught():
    names = {"A": "P_A", "B": "P_B"}
    code = 'option(A "" ON)\noption(B "" ON)\nadd_custom_target(t COMMAND echo ${A} ${B})\n'
    table = renamed_pair(code, rename=names) / "cmake/RenamedOptions.cmake"
    assert verify("before", "after", names).outcome is Outcome.IDENTICAL
    table.write_text(re.sub(r"(?m)^\w+\(B P_B\)\n", "", table.read_text()))
    said = texts(verify("before", "after", names))
    assert "cache entry P_B: value OFF became ON [-DA=OFF -DB=OFF]" in said


def test_an_alias_that_acts_only_on_the_first_configure_is_caught():
    use = "if(OLD)\n  add_custom_target(docs)\nendif()\n"
    alias = "set(NEW ${OLD})\nunset(OLD CACHE)\n"
    result = by_hand(use, alias + use.replace("OLD", "NEW"))
    assert texts(result) == ["docs: target was removed [-DOLD=ON and a second configure]"]


def test_an_option_whose_new_name_a_wrapper_computes_is_flipped_too():
    code = 'macro(part name)\n  option(${name} "" OFF)\n  if(${name})\n'
    code += "    add_custom_target(has_${name})\n  endif()\nendmacro()\npart(TAIL)\n"
    plan = run(project("p", code, head=NO_COMPILER), Settings(prefix="P_"))
    result = verify_plan(plan, Options(CMAKE))
    assert (result.outcome, "-DP_TAIL=ON" in result.configurations) == (Outcome.IDENTICAL, True)


def test_an_old_name_that_was_never_declared_is_tried():
    use = "if(NOT OLD)\n  add_custom_target(docs)\nendif()\n"
    alias = "if(DEFINED OLD)\n  set(NEW ${OLD})\nendif()\n"
    assert by_hand(use, alias + use.replace("OLD", "NEW")).outcome is Outcome.IDENTICAL
    too_late = by_hand(use, use.replace("OLD", "NEW") + alias)
    assert texts(too_late) == ["docs: target was added [-DOLD=ON]"]


def test_the_alias_of_an_entry_that_is_no_boolean_is_tried():
    code = 'set(OLD red CACHE STRING "")\nadd_custom_target(t COMMAND echo ${OLD})\n'
    result = by_hand(code, code.replace("OLD", "NEW") + "if(OLD)\nendif()\n")
    assert "cache entry NEW: value other became red [-DOLD=other]" in texts(result)


def test_an_old_name_that_stays_only_as_a_macro_is_not_taken_for_an_alias():
    code = 'option(@ "" ON)\nif(@)\n  add_compile_definitions(OLD)\n  set(x 1)\nendif()\n'
    result = by_hand(code.replace("@", "OLD"), code.replace("@", "NEW"))
    assert result.outcome is Outcome.IDENTICAL
    assert result.notes == ("No alias was found, so these old names were not tried: OLD.",)


REFUSES_A = 'option(A "" OFF)\noption(B "" OFF)\nif(A)\n  message(FATAL_ERROR no)\nendif()\n'


def test_a_value_that_the_project_refuses_does_not_keep_the_others_from_being_tried():
    renamed_pair(REFUSES_A, prefix="P_")
    result = verify("before", "after")
    assert result.outcome is Outcome.IDENTICAL
    assert result.configurations[2:4] == ("-DB=ON", "-DP_B=ON")


def test_options_that_the_search_did_not_reach_are_named(monkeypatch):
    monkeypatch.setattr("codemods.verify.session._MOST_HALVINGS", 0)
    renamed_pair(REFUSES_A, prefix="P_")
    assert "refused too many values: A, B." in verify("before", "after").notes[0]


def test_a_flip_that_no_longer_reaches_an_error_is_no_repair():
    code = 'option(OLD "" OFF)\nif(OLD)\n  message(FATAL_ERROR "no zlib")\nendif()\n'
    result = by_hand(code, code.replace("OLD", "NEW", 1), flip_options=True)
    assert result.outcome is Outcome.DIFFERENT
    assert "no zlib" in texts(result)[0]
    both_fail = by_hand(code, code.replace("OLD", "NEW"), flip_options=True)
    assert both_fail.outcome is Outcome.IDENTICAL
    assert "neither tree configures with -DNEW=ON" in both_fail.notes[0]


def test_an_alias_that_cannot_forward_off_is_caught():
    after = "if(OLD)\n  set(NEW ON)\nendif()\n" + ON.replace("OLD", "NEW")
    result = by_hand(ON, after, flip_options=True)
    assert "first, second: target was added [-DOLD=OFF]" in texts(result)


@pytest.mark.parametrize("aliases", ["warn", "error", "none"])
@pytest.mark.parametrize("define", ["OLD=ON", "OLD:BOOL=ON", "NEW=ON"])
def test_a_define_means_the_same_on_both_sides(aliases, define):
    plan = run(project("p", OFF, head=NO_COMPILER), Settings(rename=MAP, aliases=aliases))
    result = verify_plan(plan, Options(cmake=CMAKE, defines=[define], flip_options=True))
    assert (result.outcome, texts(result)) == (Outcome.IDENTICAL, [])
    through_old = ("-DOLD=OFF",) if aliases == "warn" else ()
    assert result.configurations[2:4] == (*through_old, "-DNEW=OFF")


def test_the_map_is_found_in_the_alias_table():
    code = OFF + "file(GLOB all cmake/*)\ninstall(FILES a.c ${all} DESTINATION x)\n"
    project("before", code, head=NO_COMPILER)
    write(run(project("after", code, head=NO_COMPILER), Settings(rename=MAP)))
    result = verify("before", "after", flip_options=True)
    assert (result.outcome, texts(result)) == (Outcome.IDENTICAL, [])
    assert result.configurations[2:4] == ("-DOLD=ON", "-DNEW=ON")


def test_a_user_of_a_renamed_library_may_set_the_new_entry_in_place_of_the_old():
    code = 'set(OLD ON CACHE BOOL "" FORCE)\nadd_subdirectory(third_party/lib)\n'
    for side in ("before", "after"):
        library = project(f"{side}/third_party/lib", OFF, head=NO_COMPILER)
        write(run(library, Settings(rename=MAP)))
    project("before", code, head=NO_COMPILER)
    project("after", code.replace("OLD", "NEW"), head=NO_COMPILER)
    assert verify_trees("before", "after", Options(CMAKE), renames=MAP).outcome is Outcome.IDENTICAL
    project("after", code.replace("OLD ON", "NEW OFF"), head=NO_COMPILER)
    result = verify_trees("before", "after", Options(CMAKE), renames=MAP)
    assert "cache entry NEW: value ON became OFF" in texts(result)


def test_removing_aliases_keeps_an_old_define_meaningful():
    root = project("p", OFF, head=NO_COMPILER)
    write(run(root, Settings(rename=MAP)))
    plan = run(root, Settings(aliases="none"))
    assert plan.changes
    result = verify_plan(plan, Options(cmake=CMAKE, defines=["OLD=ON"]))
    assert (result.outcome, texts(result)) == (Outcome.IDENTICAL, [])


def test_the_alias_of_an_option_that_the_project_overwrites_is_found_too():
    code = OFF + 'if(ELSEWHERE)\n  set(OLD OFF CACHE BOOL "" FORCE)\nendif()\n'
    project("before", code, head=NO_COMPILER)
    write(run(after := project("after", code, head=NO_COMPILER), Settings(rename=MAP)))
    table = after / "cmake/RenamedOptions.cmake"
    # The first version wrote a third word here.
    table.write_text(table.read_text().replace("(OLD NEW)", "(OLD NEW MAY_CHANGE)"))
    result = verify("before", "after", flip_options=True)
    assert (result.outcome, texts(result)) == (Outcome.IDENTICAL, [])
    assert result.configurations[2:4] == ("-DOLD=ON", "-DNEW=ON")


def test_an_alias_that_stops_cmake_is_known_in_upper_case_too():
    head = "CMAKE_MINIMUM_REQUIRED(VERSION 3.16)\nPROJECT(demo NONE)\n"
    root = project("p", 'OPTION(OLD "" OFF)\n', head=head)
    plan = run(root, Settings(rename=MAP, aliases="error"))
    result = verify_plan(plan, Options(cmake=CMAKE, flip_options=True))
    assert result.outcome is Outcome.IDENTICAL
    assert result.configurations == ("default", "a second configure", "-DNEW=ON")
