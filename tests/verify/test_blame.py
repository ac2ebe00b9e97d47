import pytest

from codemods import Finding, Rule, Settings, run
from codemods.verify import Options, Outcome, blame, explaining, verified_part, verify_plan
from codemods.verify.comparing import Change
from codemods.verify.facts import target_thing
from tests.support import CMAKE
from tests.verify.pairs import NO_COMPILER, project


class Replace(Rule):
    name = "replace"

    def visit_Unquoted(self, node):
        if node.text.startswith("WORD"):
            self.report(node, "replaced", self.file.replace(node, "OTHER" + node.text[4:]))


def plan_for(*lines):
    return run(
        project("p", "".join(f"{line}\n" for line in lines), head=NO_COMPILER), rules=[Replace]
    )


def search(size, effects):
    """Blames a made-up plan, in which `effects` gives the targets that some fixes add."""
    fixes = [Finding("rule", None, line, 1, "") for line in range(size)]
    runs = []

    def observe(some):
        runs.append(some)
        names = effects({fix.line for fix in some})
        return [Change(target_thing(name), None, "was added") for name in names]

    found = blame.Blame(fixes)
    changes = found.blamed(observe(fixes), observe)
    return {c.thing.name: [f.line for f in c.causes] for c in changes}, len(runs) - 1, found


@pytest.mark.parametrize("guilty", [{0}, {57}, {99}, {3, 4, 80}])
def test_each_culprit_among_a_hundred_takes_at_most_eight_runs(guilty):
    causes, runs, _ = search(100, lambda lines: map(str, guilty & lines))
    assert causes == {str(line): [line] for line in guilty}
    assert runs <= 8 * len(guilty)


def test_of_two_changes_that_harm_only_together_the_later_is_blamed():
    causes, _, _ = search(20, lambda lines: ["t"] if {2, 17} <= lines else [])
    assert causes == {"t": [17]}


def test_changes_that_need_each_other_are_not_blamed_for_being_parted():
    def effects(lines):
        return ["parted"] * ((4 in lines) != (12 in lines)) + ["t"] * (18 in lines)

    assert [fix.line for fix in search(20, effects)[2].effects] == [18]


def test_the_search_ends_at_its_cap_and_names_what_it_did_not_reach():
    _, runs, found = search(300, lambda lines: [str(line) for line in lines if line >= 100])
    assert runs <= blame.MOST_RUNS
    assert sorted(fix.line for fix in (*found.effects, *found.suspects)) == list(range(100, 300))


def test_a_change_that_breaks_and_one_that_differs_are_both_left():
    plan = plan_for(
        "set(a WORD)",
        "add_custom_target(t COMMAND echo WORD)",
        "set(WORD_SET ON)\nif(OTHER_SET)\n  message(FATAL_ERROR)\nendif()",
        "set(b WORD)",
    )
    result = verify_plan(plan, Options(CMAKE))
    assert (result.outcome, [fix.line for fix in result.culprits]) == (Outcome.BROKEN, [5, 4])
    rest, result = verified_part(plan, Options(CMAKE))
    assert (result.outcome, [fix.line for fix in rest.fixes]) == (Outcome.IDENTICAL, [3, 9])
    assert "echo WORD` became" in rest.findings[1].message
    assert "does not configure" in rest.findings[2].message


def test_when_every_change_is_left_the_note_says_so():
    rest, result = verified_part(plan_for("add_custom_target(t COMMAND echo WORD)"), Options(CMAKE))
    assert (rest.fixes, result.notes) == ([], ("No change passed, so the tree stays as it is.",))


def test_a_plan_of_which_nothing_can_be_verified_stays_whole():
    plan = plan_for("set(a WORD)", "message(FATAL_ERROR)")
    rest, result = verified_part(plan, Options(CMAKE))
    assert (rest, result.passed) == (plan, False)


def test_a_repair_is_called_one_and_a_rename_beside_it_is_innocent():
    code = """
        option(FAST help OFF)
        if(FAST)
          add_custom_target(t COMMAND echo "$<1:a;b>")
        endif()
    """
    settings = Settings(prefix="X_", unsafe_fixes=True)
    plan = run(project("p", code, head=NO_COMPILER), settings)
    result = verify_plan(plan, Options(CMAKE, flip_options=True))
    (culprit,) = {fix for difference in result.differences for fix in difference.causes}
    said = explaining.cause(culprit, result)
    assert said == "quote-genex at p/CMakeLists.txt:6, a repair that is meant to change the build"
