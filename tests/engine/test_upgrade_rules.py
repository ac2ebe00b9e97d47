"""Upgrade rules beside users' rules, and beside the minimum version."""

import json
import shutil
import subprocess
import sys

import pytest

from codemods import Rule, Settings, UsageError, run
from codemods.language import VersionRange
from codemods.testing import assert_rewrites
from tests.support import REPOSITORY, lay, tool

RELEASED = REPOSITORY / "tests/data/released-plugin"
CALL = "exec_program(uname ARGS -m OUTPUT_VARIABLE cpu)\n"
TARGET = "--target-version=3.10"


def test_the_released_tutorials_tests_pass():
    folder = shutil.copytree(RELEASED, "plugin")
    command = [sys.executable, "-m", "pytest", "check_rule.py"]
    assert b"2 passed" in subprocess.run(command, cwd=folder, capture_output=True).stdout


def test_a_plugin_cannot_take_a_built_in_rules_name():
    code = (RELEASED / "no_exec_program.py").read_text().replace("no-exec-program", "exec-program")
    lay(".", {"rule.py": code, "p/a.cmake": CALL})
    error = tool("apply", "--plugin=rule.py", "p", status=2).stderr
    assert "NoExecProgram is named 'exec-program', as a built-in rule is; give it" in error


@pytest.mark.parametrize("options", [[], [TARGET]], ids=["plain", "upgrading"])
def test_the_released_tutorials_plugin_still_makes_its_change(options):
    code = (RELEASED / "no_exec_program.py").read_text()
    lay(".", {"rule.py": code, "p/a.cmake": CALL})
    report = json.loads(tool("apply", "--plugin=rule.py", "--format=json", *options, "p").stdout)
    assert all(finding["fixed"] for finding in report["findings"])
    assert (lay("p", {}) / "a.cmake").read_text() == (
        "execute_process(COMMAND uname -m\n"
        "  OUTPUT_VARIABLE cpu ERROR_VARIABLE cpu OUTPUT_STRIP_TRAILING_WHITESPACE)\n"
    )


def test_the_lists_of_rules_say_which_need_a_target():
    lines = tool("rules").stdout.splitlines()
    assert {"quote-genex", "exec-program (with --target-version)"} <= set(lines)
    report = json.loads(tool("check", "--format=sarif", lay("p", {"a.cmake": CALL})).stdout)
    rules = report["runs"][0]["tool"]["driver"]["rules"]
    enabled = {rule["id"]: rule["defaultConfiguration"]["enabled"] for rule in rules}
    assert (enabled["quote-genex"], enabled["exec-program"]) == (True, False)


class Modern(Rule):
    name = "modern"
    is_upgrade = True

    def check_project(self):
        for site in self.project.calls("old"):
            edit = site.file.replace(site.command, "new()")
            self.report_since((3, 14), site.command, "Use new()", edit, file=site.file)


class RaisesAsFarAsItCan(Rule):
    name = "minimum-version"

    def check_project(self):
        (site,), (limit,) = map(self.project.calls, ("cmake_minimum_required", "limit"))
        edit = site.file.replace(site.arguments[1], limit.words[0])
        self.report(site.command, "Raise", edit, file=site.file)
        minimums = {site.file.path: VersionRange.parse(limit.words[0]).lower}
        self.findings = [
            found.with_fix(found.fix._replace(minimums=minimums)) for found in self.findings
        ]


def test_the_testing_helper_does_not_pass_an_upgrade_rule_that_never_ran():
    with pytest.raises(UsageError, match="needs --target-version"):
        assert_rewrites(Modern, "old()\n")
    assert_rewrites(Modern, "old()\n", "new()\n", Settings(target_version="3.14"))


@pytest.mark.parametrize(
    ("target", "limit", "skip", "is_fixed", "text"),
    [
        ("3.14", "3.14...4.4", (), True, "Use new()"),
        ("3.13...4.4", "3.13", (), False, "needs CMake 3.14: raise --target-version"),
        ("3.14", "3.12", (), False, "once the minimum version can be raised"),
        ("3.14", "3.12", ("minimum-version",), True, "minimum version does not say yet"),
    ],
    ids=["raised", "old target", "held back", "skipped"],
)
def test_a_new_feature_is_used_only_if_the_minimum_may_follow(target, limit, skip, is_fixed, text):
    code = f"cmake_minimum_required(VERSION 3.5)\nlimit({limit})\nold()\n"
    settings = Settings(target_version=target, skip=skip)
    plan = run(lay("p", {"CMakeLists.txt": code}), settings, rules=[Modern, RaisesAsFarAsItCan])
    assert (plan.findings[-1].fixed, text in plan.findings[-1].message) == (is_fixed, True)
