"""The table of policies against the manual that comes with the `cmake` package."""

import re
from pathlib import Path

import cmake
import pytest

from codemods.language.policies import LAST_POLICY, introduced_in, parse_version, policy_version

MANUAL = next(Path(cmake.CMAKE_DATA).glob("share/cmake-*/Help"))


def test_every_policy_has_the_version_that_the_index_lists_it_under():
    index = (MANUAL / "manual/cmake-policies.7.rst").read_text(encoding="utf-8")
    listed = {
        policy: parse_version(section)
        for section in index.split("Policies Introduced by CMake ")[1:]
        for policy in re.findall(r"</policy/(CMP\d{4})>", section)
    }
    policies = [f"CMP{number:04}" for number in range(LAST_POLICY + 1)]
    assert {policy: introduced_in(policy)[:2] for policy in policies} == listed


def test_policies_from_before_cmake_3_have_the_patch_version_of_their_page():
    for policy in (f"CMP{number:04}" for number in range(24)):
        page = (MANUAL / f"policy/{policy}.rst").read_text(encoding="utf-8")
        version = re.search(r"INTRODUCED_IN_CMAKE_VERSION\| replace:: (\S+)", page)[1]
        assert introduced_in(policy) == parse_version(version.removesuffix(".0")), policy


@pytest.mark.parametrize("policy", [f"CMP{LAST_POLICY + 1:04}", "CMP54", "cmp0054", ""])
def test_an_unknown_policy_is_an_error(policy):
    with pytest.raises(ValueError, match="not a known policy"):
        introduced_in(policy)


def test_a_range_requires_its_lower_version_and_sets_the_policies_of_its_upper():
    assert parse_version("3.5...3.20.1") == (3, 5)
    assert policy_version("3.5...3.20.1") == (3, 20, 1)
    assert policy_version("3.5") == (3, 5)
    assert parse_version("${minimum}") is None
