"""The table has every policy, and each row finds the code that it describes."""

import re
import subprocess
import tomllib
from pathlib import Path

import pytest

from codemods import Settings, run
from codemods.language.policies import BY_MINIMUM, introduced_in
from codemods.rules.minimum_version.policy_table import all_rows
from tests.support import CMAKE, SOURCES, lay

SAMPLES = tomllib.loads((Path(__file__).parent / "data/policy_samples.toml").read_text("utf-8"))
SHORT = {"library": "add_library(a STATIC a.c)", "program": "add_executable(m m.c)"}


def samples(kind):
    for policy, codes in SAMPLES[kind].items():
        for code in [codes] if isinstance(codes, str) else codes:
            yield pytest.param(policy, code, id=policy)


def crossing(policy, code):
    """Plans the raise from just below the policy. Gives what is left, and what is announced."""
    since = introduced_in(policy)
    below = {(2, 6): "2.4", (3, 0): "2.8.12", (4, 0): "3.31"}.get(since)
    below = below or ".".join(map(str, (*since[:-1], since[-1] - 1)))
    code = re.sub(r"(?m)^(library|program)$", lambda word: SHORT[word[0]], code)
    top, *others = re.split(r"(?m)^# (\S+)$", code + "\n")
    head = f"cmake_minimum_required(VERSION {below})\nproject(demo C)\n"
    files = dict(zip(others[::2], others[1::2], strict=True))
    root = lay("p", {**SOURCES, "CMakeLists.txt": head + top, **files})
    target = ".".join(map(str, max(since, (3, 5))))
    # Below 3.24 there is no edit for the dates of extracted files.
    target = "3.10...3.24" if policy == "CMP0135" else target
    plan = run(root, Settings(target_version=target, rule=("minimum-version",)))
    left = [finding.details.get("policy") for finding in plan.findings if not finding.fixed]
    return left, " ".join([*plan.notes, *(fix.message for fix in plan.fixes)])


def test_every_policy_of_cmakes_has_a_row():
    listed = subprocess.run([CMAKE, "--help-policy-list"], capture_output=True, text=True).stdout
    assert {row.policy for row in all_rows()} == {*listed.split(), *BY_MINIMUM}


def test_a_row_says_what_feels_its_policy_or_why_nothing_can():
    for row in all_rows():
        is_found = row.commands or row.words or row.modules or (row.check and row.felt_by)
        assert bool(is_found) != bool(row.harmless), row
        assert row.keeps or not row.edit, row


def test_every_row_without_an_edit_has_a_sample():
    needed = {row.policy for row in all_rows() if not (row.harmless or row.edit)}
    # One needs code above project(), and the other only has CMake warn.
    tested_apart = {"CMP0165", "CMP0177"}
    assert needed - tested_apart <= {*SAMPLES["doubted"], *SAMPLES["announced"]}


@pytest.mark.parametrize(("policy", "code"), list(samples("doubted")))
def test_code_that_feels_a_policy_is_reported(policy, code):
    assert policy in crossing(policy, code)[0]


@pytest.mark.parametrize(("policy", "code"), list(samples("announced")))
def test_a_harmless_effect_is_announced_and_holds_nothing(policy, code):
    left, said = crossing(policy, code)
    assert policy not in left and f"({policy})" in said
    assert not re.search(rf"keep [^;]*\({policy}\)", said)


@pytest.mark.parametrize(("policy", "code"), list(samples("harmless")))
def test_a_harmless_use_is_passed_without_a_word(policy, code):
    left, said = crossing(policy, code)
    assert policy not in left and policy not in said


def test_commands_that_lack_their_arguments_crash_no_check():
    code = "set(CMAKE_CXX_STANDARD 11)\ninstall(CODE)\ncheck_cxx_symbol_exists(a)\n"
    root = lay("p", {"CMakeLists.txt": f"cmake_minimum_required(VERSION 2.4)\nproject(p)\n{code}"})
    assert not run(root, Settings(target_version="3.16...4.5")).errors


def test_a_glob_is_doubted_where_the_tree_has_a_link_to_a_folder():
    lay("p", {"real/b.c": ""})
    try:
        Path("p/linked").symlink_to("real", target_is_directory=True)
    except OSError:
        pytest.skip("needs symbolic links")
    assert "CMP0009" in crossing("CMP0009", "file(GLOB_RECURSE all *.c)")[0]


def test_an_effect_is_a_doubt_where_the_project_asks_for_old():
    code = "cmake_policy(SET CMP0060 OLD)\nlibrary\ntarget_link_libraries(a ${ZLIB_LIBRARIES})"
    assert "CMP0060" in crossing("CMP0060", code)[0]
