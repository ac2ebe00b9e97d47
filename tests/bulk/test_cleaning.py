"""One option, removed from repositories of which only some have it."""

from tests.bulk.support import BRANCH, Remote, bulk, manifest, statuses

START = "cmake_minimum_required(VERSION 3.16)\nproject(demo NONE)\n"
OPTION = 'option(OLD_API "" ON)\nif(OLD_API)\n  message(old)\nendif()\n'


def test_a_repository_without_the_option_is_unchanged_and_one_that_keeps_it_is_held():
    having = Remote("having", {"CMakeLists.txt": START + OPTION})
    lacking = Remote("lacking", {"CMakeLists.txt": START})
    keeping = Remote("keeping", {"CMakeLists.txt": START + "set(OLD_API ON)\n" + OPTION})
    manifest(having, lacking, keeping)
    report = bulk("--remove-option", "OLD_API=OFF", "--push", status=1)
    assert sorted(statuses(report).values()) == ["held", "pushed", "unchanged"]
    assert having.git("show", f"{BRANCH}:CMakeLists.txt").strip() == START.strip()
    assert having.git("log", "-1", "--format=%s", BRANCH).strip() == "Remove the option OLD_API"
