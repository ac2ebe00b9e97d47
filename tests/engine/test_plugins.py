import os

import pytest

import codemods
from codemods.testing import assert_rewrites
from tests.support import lay, read_tree, tool

PLUGIN = """
import codemods

class Shout(codemods.Rule):
    '''Shouts.'''
    name = "shout"

    def visit_Command(self, node):
        if node.name == "say":
            self.report(node, "too quiet", {edit})
"""
GOOD = 'self.file.replace(node, "shout()")'
FILES = {"a.cmake": "say()\n# cmake-codemod: ignore[shout]\nsay()\n", "b.cmake": "set(a $<1:b>)\n"}


def test_a_plugin_file():
    lay(".", {"rule.py": PLUGIN.format(edit=GOOD)})
    root = lay("p", FILES)
    tool("apply", "--plugin=rule.py", root)
    assert (root / "a.cmake").read_text() == FILES["a.cmake"].replace("say", "shout", 1)
    assert "Shouts." in tool("rules", "--plugin=rule.py").stdout


def test_an_installed_rule():
    package = {
        "shouting.py": PLUGIN.format(edit=GOOD),
        "shouting-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: shouting\nVersion: 1\n",
        "shouting-1.dist-info/entry_points.txt": "[cmake_codemod.rules]\nshout = shouting:Shout\n",
    }
    environment = {**os.environ, "PYTHONPATH": str(lay("site", package))}
    assert "too quiet" in tool("check", lay("p", FILES), env=environment, status=1).stdout


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        ("exit(0)", "the rule shout failed (SystemExit"),
        ('"code()"', "expected an edit such as"),
        ("codemods.Edit(self.file.path, 2, 1, '')", "at rule.py:9"),
        ("1 / 0", "the rule shout failed (ZeroDivisionError"),
        (
            'codemods.Edit(self.file.path, 0, 4, "(")',
            "the rule shout made code that does not parse",
        ),
    ],
)
def test_a_faulty_rule_is_named_and_writes_nothing(edit, cause):
    lay(".", {"rule.py": PLUGIN.format(edit=edit)})
    root = lay("p", FILES)
    assert cause in tool("apply", "--plugin=rule.py", root, status=2).stderr
    assert read_tree(root) == {
        "a.cmake": FILES["a.cmake"].encode(),
        "b.cmake": b'set(a "$<1:b>")\n',
    }


def test_the_testing_helper_notices_a_wrong_result_and_a_rule_that_never_ends():
    class Grow(codemods.Rule):
        name = "grow"

        def visit_Unquoted(self, node):
            self.report(node, "short", self.file.replace(node, node.text + "x"))

    with pytest.raises(AssertionError, match=r"\+f\(ax\)"):
        assert_rewrites(Grow, "f(a)\n", "f(b)\n")
    with pytest.raises(AssertionError, match="a second run"):
        assert_rewrites(Grow, "f(a)\n", "f(ax)\n")


def test_a_misspelt_method_is_pointed_out():
    lay(".", {"rule.py": PLUGIN.format(edit=GOOD).replace("_Command", "_command")})
    assert "did you mean 'visit_Command'" in tool("check", "--plugin=rule.py", status=2).stderr


class Bump(codemods.Rule):
    """Raises every minimum that it is shown."""

    name = "bump"
    subject = "Raise the minimum"

    def check_project(self):
        for site in self.project.calls("cmake_minimum_required"):
            if site.words[1] == "3.1":
                edit = site.file.replace(site.arguments[1], "3.10")
                self.report(site.command, "raise", edit, file=site.file, old="3.1", new="3.10")


OLD_MINIMUM = "cmake_minimum_required(VERSION 3.1)\n"


def test_an_edit_to_a_file_that_is_set_aside_is_refused():
    root = lay("p", {"CMakeLists.txt": OLD_MINIMUM, "third_party/CMakeLists.txt": OLD_MINIMUM})
    plan = codemods.run(root, rules=[Bump])
    assert [change.path for change in plan.changes] == [root / "CMakeLists.txt"]
    assert "is skipped: vendored" in plan.findings[1].message


def test_a_plugins_details_are_no_rename():
    plan = codemods.run(lay("p", {"CMakeLists.txt": OLD_MINIMUM}), rules=[Bump])
    assert (len(plan.fixes), plan.renames) == (1, {})


def test_a_rule_brings_its_commit_subject():
    assert Bump.describe([]) == ("Raise the minimum", ["Raises every minimum that it is shown."])


def test_a_rule_that_is_off_by_default_runs_when_it_is_named():
    rules = [type("Off", (Bump,), {"name": "off", "is_default": False})]
    root = lay("p", {"CMakeLists.txt": OLD_MINIMUM})
    assert codemods.run(root, rules=rules).findings == ()
    assert codemods.run(root, codemods.Settings(rule=("off",)), rules=rules).fixes
