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
