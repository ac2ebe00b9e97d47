"""Which rules run with a job, and whether it was carried out."""

import json
from pathlib import Path

import pytest

from codemods import Settings, UsageError, run
from codemods.engine.choosing import chosen_rules
from codemods.engine.registry import available_rules
from codemods.engine.settings_file import SettingsFile
from tests.real_cmake import configure
from tests.support import lay, tool

HEAD = "cmake_minimum_required(VERSION {})\nproject(demo NONE)\n"
OPTIONS = HEAD.format("3.16") + (
    'option(A "" ON)\noption(B "" OFF)\nset(text hello)\nmessage(STATUS "seen ${A} ${B} ${text}")\n'
)
TARGET = {"target_version": "3.10"}
WATCHED = ("quote-genex", "rename-options", "exec-program", "minimum-version")


@pytest.mark.parametrize(
    ("in_file", "given", "wanted"),
    [
        ({}, TARGET, "exec-program minimum-version"),
        ({"rule": ("quote-genex",), "prefix": "A_"}, TARGET, "exec-program minimum-version"),
        ({"skip": ("exec-program",)}, TARGET, "minimum-version"),
        ({}, {**TARGET, "rule": ("quote-genex",)}, "quote-genex exec-program minimum-version"),
        ({}, {**TARGET, "rule": ("exec-program",)}, "exec-program"),
        ({}, {**TARGET, "prefix": "A_"}, " ".join(WATCHED)),
        (TARGET, {}, " ".join(WATCHED)),
        (TARGET, {"rule": ("quote-genex",)}, "quote-genex"),
    ],
    ids="alone over-the-file skip with-a-rule one-part prefix in-the-file rule-alone".split(),
)
def test_a_job_on_the_command_line_runs_with_only_what_is_named_there(in_file, given, wanted):
    rules = chosen_rules(available_rules(), SettingsFile(fields=in_file).settings(given))
    assert {rule.name for rule in rules}.intersection(WATCHED) == set(wanted.split())


def test_a_target_that_is_not_reached_exits_with_1_and_writes_what_is_safe():
    body = "exec_program(uname)\nbuild_name(n)\nvariable_requires(A B)\n"
    root = lay("p", {"CMakeLists.txt": HEAD.format("2.8") + body})
    done = tool("apply", "--target-version=3.10", "--format=json", root, status=1)
    holding = [
        (f["policy"], f["line"]) for f in json.loads(done.stdout)["findings"] if "holds" in f
    ]
    assert holding == [("CMP0036", 4), ("CMP0035", 5)]
    assert "held by CMP0035, CMP0036" in done.stderr
    assert "execute_process" in (root / "CMakeLists.txt").read_text()
    tool("apply", "--target-version=3.10", "--dry-run", root, status=1)
    tool("check", "--target-version=3.10", root)


def test_a_raise_that_is_taken_out_of_the_plan_holds_the_job():
    plan = run(lay("p", {"CMakeLists.txt": HEAD.format("3.5")}), Settings(**TARGET))
    assert not plan.held
    assert len(plan.select([]).held) == 1


def test_a_target_beyond_the_known_policies_is_refused():
    with pytest.raises(UsageError, match="at most"):
        run(".", Settings(target_version="3.10...9.0"))


@pytest.mark.parametrize(
    ("text", "top", "status"),
    [
        ("Building\n========\nRun cmake (any version).\n", "", 0),
        ("Building\n========\n", "include(README.cmake)\n", 2),
        ("# Flags\nadd_definitions(-DA\n", "", 2),
    ],
    ids=["prose", "included", "broken code"],
)
def test_only_prose_that_nothing_includes_may_fail_to_parse(text, top, status):
    root = lay("p", {"CMakeLists.txt": HEAD.format("3.5") + top, "README.cmake": text})
    assert "README.cmake" in tool("apply", "--target-version=3.10", root, status=status).stderr


def test_a_job_whose_rule_the_settings_skip_is_an_error_and_no_success():
    lay(".", {"CMakeLists.txt": OPTIONS, ".cmake-codemod.toml": 'skip = ["rename-variables"]'})
    said = tool("apply", "--rename-variable=text=words", status=2).stderr
    assert "--rename-variable needs the rule rename-variables, which is skipped" in said


def test_an_option_that_is_removed_is_not_also_renamed():
    lay(".", {"CMakeLists.txt": OPTIONS, "README.md": "Turn A off.\n"})
    done = tool("apply", "--remove-option=A=ON", "--prefix=P_", "--save-map=map.toml", "--verify")
    assert "P_A" not in done.stdout
    assert Path("map.toml").read_text().endswith('[rename]\nB = "P_B"\n')


def test_a_variable_does_not_get_the_name_that_an_option_gets():
    root = lay("p", {"CMakeLists.txt": OPTIONS})
    done = tool("apply", "--rename-variable=text=P_A", "--prefix=P_", root, status=1)
    assert "the option A gets that name" in done.stdout
    assert configure(root).seen == "ON OFF hello"


def test_an_error_names_the_path_that_has_other_settings_and_lacks_the_name():
    other = {"q/CMakeLists.txt": HEAD.format("3.16"), "q/.cmake-codemod.toml": ""}
    lay(".", {"p/CMakeLists.txt": OPTIONS, **other})
    said = tool("apply", "--rename-variable=text=words", "p", "q", status=2).stderr
    assert "there is no variable text (q has other settings" in said
