import json
from pathlib import Path

from tests.bulk.support import Remote, bulk, manifest, plugin, statuses
from tests.support import CMAKE3, tool
from tests.verify.pairs import SHOWS_CMP0054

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


def test_differences_are_not_accepted_while_a_configuration_was_not_compared():
    presets = [
        {"name": name, "generator": "Ninja", "cacheVariables": {"STOP": stop}}
        for name, stop in (("works", "OFF"), ("stops", "ON"))
    ]
    files = {
        "CMakeLists.txt": START + "if(STOP)\n  message(FATAL_ERROR stop)\nendif()\n",
        "CMakePresets.json": json.dumps({"version": 3, "configurePresets": presets}),
        "extra": "add_custom_target(new ALL COMMAND echo)\n",
    }
    manifest(Remote("half", files))
    verifying = ["--verify", "--preset", "works", "--preset", "stops", "--accept-differences"]
    found = bulk("--plugin", plugin(APPENDING), *verifying, status=1)
    assert found["half"]["verification"]["outcome"] == "different"
    assert statuses(found) == {"half": "failed"}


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


def test_the_rest_is_committed_and_the_pull_request_says_what_was_proved():
    body = "add_custom_target(t COMMAND echo $<1:a>)\nif(WIN64)\n  set(a $<1:b>)\nendif()\n"
    manifest(
        remote("some", "add_custom_target(new)\n", body), remote("none", "message(FATAL_ERROR)\n")
    )
    found = bulk("--plugin", plugin(APPENDING), "--verify", "--keep-verified")
    assert statuses(found) == {"some": "committed", "none": "unchanged"}
    assert "does not configure" in found["none"]["left"][0]["message"]
    row = found["some"]
    assert [commit["rule"] for commit in row["commits"]] == ["quote-genex"]
    assert "add_custom_target(new)" not in Path("ws", row["patch"]).read_text()
    assert row["verification"]["coverage"]["ran"] == 1
    text = Path("ws", row["pull_request"]["body_file"]).read_text()
    assert "1 of 2 changed commands ran; 1 did not:\n\n- `CMakeLists.txt:5` under if(WIN64)" in text
    assert "new: target was added" in text
    assert "identical, 1 of 2 ran" in Path("ws/report.md").read_text()


def test_the_pull_request_explains_an_accepted_policy():
    code = START.replace("3.16", "3.0") + "include(part.cmake NO_POLICY_SCOPE)\n" + SHOWS_CMP0054
    files = {"CMakeLists.txt": code, "part.cmake": "", "extra": "cmake_policy(VERSION 3.10)\n"}
    manifest(Remote("old", files))
    arguments = ["--cmake", CMAKE3, "--accept-policy", "CMP0054"]
    row = bulk("--plugin", plugin(APPENDING), "--verify", *arguments)["old"]
    text = Path("ws", row["pull_request"]["body_file"]).read_text()
    assert "Accepted policy CMP0054: Only interpret if() arguments" in text
    assert "- `looked_up: target was removed`" in text
    again = ["bulk", "manifest.txt", "--workspace=ws", "--plugin", plugin(APPENDING), "--verify"]
    assert "identical apart from CMP0054" in tool(*again, *arguments).stdout


def test_a_repository_that_misses_the_target_is_held_and_what_is_safe_is_pushed():
    old = START.replace("3.16", "2.8.12")
    ready = Remote("ready", {"CMakeLists.txt": old + "include(Dart)\n"})
    partly = Remote("partly", {"CMakeLists.txt": old + "include(Dart)\nbuild_name(n)\n"})
    manifest(ready, partly, Remote("stuck", {"CMakeLists.txt": old + "build_name(n)\n"}))
    found = bulk("--target-version=3.10", status=1)
    assert [(row["status"], row["progress"], row["held_by"]) for row in found.values()] == [
        ("committed", None, []),
        ("held", "committed", ["CMP0036"]),
        ("held", "unchanged", ["CMP0036"]),
    ]
    assert "**held** by CMP0036" in Path("ws/report.md").read_text()

    found = bulk("--target-version=3.10", "--push", status=1)
    assert (found["partly"]["status"], found["partly"]["progress"]) == ("held", "pushed")
    dart = "CMake 3.10 upgrade: include CTest in place of the Dart module"
    assert (ready.subjects(), partly.subjects()) == ([dart, "Require CMake 3.10"], [dart])
    titles = [found[name]["pull_request"]["title"] for name in ("ready", "partly")]
    assert titles == ["Upgrade to CMake 3.10", "Upgrade toward CMake 3.10"]
