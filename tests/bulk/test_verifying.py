from pathlib import Path

from tests.bulk.support import Remote, bulk, manifest, plugin, statuses

START = "cmake_minimum_required(VERSION 3.16)\nproject(demo NONE)\n"
# Appends the file `extra`, so each repository chooses what the rewrite does to its build.
APPENDING = (
    'return [Edit(file.path, len(file.text), len(file.text), pathlib.Path("extra").read_text())]'
)


def remote(name, extra, body="", folder=""):
    return Remote(name, {f"{folder}CMakeLists.txt": START + body, "extra": extra})


def test_only_a_repository_that_passes_verification_is_committed():
    remotes = [
        remote("same", "# nothing\n"),
        remote("different", "add_custom_target(new ALL COMMAND echo)\n"),
        remote("broken", "message(FATAL_ERROR stop)\n"),
        remote("unknown", "", body="message(FATAL_ERROR always)\n"),
    ]
    manifest(*remotes)
    arguments = ["--plugin", plugin(APPENDING), "--verify", "--push"]
    found = bulk(*arguments, status=1)
    outcomes = [row["verification"]["outcome"] for row in found.values()]
    assert outcomes == ["identical", "different", "broken", "unknown"]
    assert [bool(each.tip()) for each in remotes] == [True, False, False, False]
    assert [len(row["commits"]) for row in found.values()] == [1, 0, 0, 0]
    assert "the build changes" in found["different"]["error"]
    assert "always" in found["unknown"]["error"]
    assert all(Path("ws", row["patch"]).is_file() for row in found.values())

    found = bulk(*arguments, "--accept-differences", status=1)
    assert list(statuses(found).values()) == ["pushed", "pushed", "failed", "failed"]
    assert found["same"]["reused"]
    body = Path("ws", found["different"]["pull_request"]["body_file"]).read_text()
    assert "CMake generates a different build" in body


def test_an_entry_has_its_own_folder_and_arguments_or_opts_out():
    needs = "if(NOT (COMMON AND OWN))\nmessage(FATAL_ERROR missing)\nendif()\n"
    mono, skipped = remote("mono", "", needs, "lib/"), remote("skipped", "", needs)
    manifest(
        f"[[repository]]\nurl = '{mono.url}'\nsubdirectory = 'lib'\nverify = ['-D', 'OWN=1']",
        f"[[repository]]\nurl = '{skipped.url}'\nverify = false",
    )
    found = bulk("--plugin", plugin(), "--verify", "-DCOMMON=1")
    assert found["mono:lib"]["verification"]["outcome"] == "identical"
    assert (found["skipped"]["status"], found["skipped"]["verification"]) == ("committed", None)
