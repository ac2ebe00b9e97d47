"""A change that is right only together with another rule's."""

import pytest

from codemods import Fix, Need, Rule, Settings, run
from codemods.rules.findings import SharedEdits
from tests.support import lay


class Replaces(Rule):
    name = "replaces"

    def visit_Command(self, node):
        if node.name == "old":
            edit = self.file.replace(node, "new()")
            self.report(node, "Replaced.", edit, unsafe=bool(node.arguments))


class Forbids(Rule):
    name = "forbids"

    def check_project(self):
        (site,) = self.project.calls("policy")
        for setting in ("strict", "lenient"):
            edit = site.file.replace(site.command, f"policy({setting})")
            self.report(site.command, setting, edit, file=site.file)
        strict, lenient = self.findings
        uses = self.project.calls("old")
        needs = tuple(Need("replaces", s.file.path, s.offset, s.command.end) for s in uses)
        self.findings = [strict.with_fix(Fix(strict.edits, needs=needs, otherwise=(lenient,)))]


def plan_for(code, **settings):
    root = lay("p", {"CMakeLists.txt": f"policy()\nold()\n{code}\n"})
    return run(root, Settings(**settings), rules=[Replaces, Forbids])


def first_line(plan):
    return plan.changes[0].after.decode().splitlines()[0]


def test_a_change_is_made_when_the_same_run_meets_its_needs():
    assert first_line(plan_for("old()")) == "policy(strict)"


@pytest.mark.parametrize(
    ("code", "settings"),
    [("old(unsafe)", {}), ("old() # cmake-codemod: ignore", {}), ("", {"skip": ("replaces",)})],
    ids=["withheld", "suppressed", "skipped"],
)
def test_its_stand_in_is_made_when_one_need_is_not_met(code, settings):
    assert first_line(plan_for(code, **settings)) == "policy(lenient)"


def test_rejecting_a_needed_change_brings_in_the_stand_in():
    plan = plan_for("old()")
    chosen = plan.select(plan.fixes[:-1])
    assert chosen.changes[0].after == b"policy(lenient)\nnew()\nold()\n"
    assert [fix.message for fix in chosen.fixes] == ["lenient", "Replaced."]


def test_a_rule_that_is_consulted_runs_once_and_tells_what_is_suppressed():
    visited, told = [], []

    class Asker(Rule):
        name = "asker"

        def check_project(self):
            told.extend(finding.line for finding in self.consult("asked"))

    class Asked(Rule):
        name = "asked"

        def visit_Command(self, node):
            visited.append(node.name)
            self.report(node, "Seen.")

    root = lay("p", {"a.cmake": "a()\nb() # cmake-codemod: ignore[asked]\n"})
    plan = run(root, rules=[Asker, Asked])
    assert (visited, told, [f.line for f in plan.findings]) == (["a", "b"], [1, 2], [1])


class SharesALine(Rule):
    name = "shares-a-line"

    def check_project(self):
        sites = self.project.calls("old")
        heading = SharedEdits([sites[0].file.insert_before(sites[0].statement, "heading()")])
        for site in sites:
            self.report(site.command, "Replaced.", file=site.file)
            fix = Fix((site.file.replace(site.command, "new()"),), shared=(heading,))
            self.findings[-1] = self.findings[-1].with_fix(fix)


def test_shared_edits_come_once_with_any_of_their_fixes_and_not_without():
    plan = run(lay("p", {"CMakeLists.txt": "old()\nold()\n"}), rules=[SharesALine])
    assert plan.changes[0].after == b"heading()\nnew()\nnew()\n"
    assert [len(fix.edits) for fix in plan.fixes] == [2, 2]
    assert plan.select(plan.fixes[1:]).changes[0].after == b"heading()\nold()\nnew()\n"
    assert not plan.select([]).changes
