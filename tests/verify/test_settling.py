"""CMake settles a doubt only if its lines ran and nothing differs."""

import json

import pytest

from codemods import Settings, run
from codemods.rules.findings import Doubt
from codemods.verify import Options, Outcome, settled_plan, settling
from codemods.verify.result import Difference, Result
from tests.bulk.support import Remote, bulk, manifest
from tests.support import CMAKE3, SOURCES, lay, tool

HEAD = "cmake_minimum_required(VERSION 3.10)\nproject(demo C)\nadd_library(a STATIC a.c)\n"
# From CMP0101 on, BEFORE puts the option in front of those that are there.
BEFORE = "target_compile_options(a BEFORE PRIVATE -Wall)\n"
OTHER = "target_compile_options(a PRIVATE -Wno-unused)\n"
UNDER_OPTION = "if(STRICT)\n  {}endif()\n"
WRAPPED = f"function(strict)\n  {BEFORE}endfunction()\nstrict()\n"


def settle(body, files=None, target="3.20", **options):
    """The version that is reached, and the messages that are left."""
    root = lay("p", {**SOURCES, "CMakeLists.txt": HEAD + body, **(files or {})})
    plan = run(root, Settings(target_version=target, rule=("minimum-version",)))
    assert plan.open_doubts
    plan, result = settled_plan(plan, Options(CMAKE3, **options))
    assert result.outcome is Outcome.IDENTICAL
    left = [finding.message for finding in plan.findings if not finding.fixed]
    return plan.fixes[0].details["version"], left


def test_a_doubt_in_a_module_that_ran_and_changed_nothing_is_crossed():
    assert settle("include(m.cmake)\n" + OTHER, {"m.cmake": BEFORE}) == ("3.20", [])


@pytest.mark.parametrize(
    ("body", "why"),
    [
        (OTHER + BEFORE, "the build changes (a: "),
        (OTHER + UNDER_OPTION.format(BEFORE), "the command did not run"),
        (WRAPPED + OTHER + UNDER_OPTION.format("strict()\n"), "CMakeLists.txt:10 did not run"),
    ],
    ids=["differs", "under an option", "one call of two"],
)
def test_the_version_stays_short_of_a_doubt_that_is_not_settled(body, why):
    version, (message,) = settle(body)
    assert version == "3.16" and f"--verify did not settle it, as {why}" in message


def test_a_define_brings_a_doubted_line_within_reach():
    assert settle(UNDER_OPTION.format(BEFORE) + OTHER, defines=["STRICT=ON"]) == ("3.20", [])


def test_unsafe_fixes_cross_a_line_that_did_not_run_and_the_verification_says_so():
    root = lay("p", {**SOURCES, "CMakeLists.txt": HEAD + OTHER + UNDER_OPTION.format(BEFORE)})
    arguments = ["--target-version=3.20", "--unsafe-fixes", "--format=json"]
    said = json.loads(tool("apply", root, "--verify", "--cmake", CMAKE3, *arguments).stdout)
    note = "Not verified, as the command did not run: what CMP0101 changes at CMakeLists.txt:6."
    assert note in said["verification"]["notes"]


def test_bulk_verifies_a_repository_that_only_its_doubts_keep_unchanged():
    text = HEAD.replace("3.10", "3.16") + BEFORE + OTHER
    manifest(Remote("doubted", {**SOURCES, "CMakeLists.txt": text}))
    assert bulk("--target-version=3.20", status=1)["doubted"]["held_by"] == ["CMP0101"]
    row = bulk("--target-version=3.20", "--verify", "--cmake", CMAKE3)["doubted"]
    assert (row["status"], row["left"]) == ("committed", [])


def differing(*policies):
    return Result(Outcome.DIFFERENT, (Difference("flag", "-g was added", policies=policies),))


@pytest.mark.parametrize(
    ("result", "given_up"),
    [
        (Result(Outcome.IDENTICAL), []),
        (Result(Outcome.UNKNOWN, cause="no compiler"), ["CMP0067", "CMP0101"]),
        (Result(Outcome.REPAIRED), ["CMP0067", "CMP0101"]),
        (Result(Outcome.BROKEN, cause="Policy CMP0067 is set"), ["CMP0067"]),
        (Result(Outcome.BROKEN, cause="no such file"), ["CMP0101"]),
        (differing("CMP0067"), ["CMP0067"]),
        (differing("CMP0076"), ["CMP0067"]),
        (differing(), ["CMP0101"]),
    ],
    ids="same unknown repaired named unnamed doubted between untraced".split(),
)
def test_a_failed_trial_gives_up_the_doubts_that_lead_to_its_cause(result, given_up):
    tried = [Doubt(policy, (), is_visible=True) for policy in ("CMP0067", "CMP0101")]
    assert [doubt.policy for doubt in settling._failures(tried, result)] == given_up


def test_a_module_that_ran_in_one_project_is_not_settled_for_another():
    sample = HEAD.replace("a.c", "../a.c") + "include(../m.cmake)\n"
    files = {"m.cmake": BEFORE, "sample/CMakeLists.txt": sample}
    version, (message,) = settle("include(m.cmake)\n", files)
    assert version == "3.20" and "sample/CMakeLists.txt:1 stays below 3.17" in message
