import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.support import (
    CMAKE,
    CMAKE3,
    HEAD,
    PROGRAM,
    SOURCES,
    git,
    lay,
    needs_posix,
    read_tree,
    tool,
)
from tests.verify.pairs import NO_COMPILER, SHOWS_CMP0054, project

WITH = ("--cmake", CMAKE)
SAFE = "add_custom_target(t COMMAND echo $<1:a>)\n"
STOP = 'message(FATAL_ERROR "no zlib")\n'
REPLACING_RULE = """
from codemods import Rule


class Replace(Rule):
    '''Replaces a word.'''

    name = "replace"

    def visit_Unquoted(self, node):
        if node.text == "WORD":
            self.report(node, "replaced", self.file.replace(node, "OTHER"))
"""


def small(name, body):
    return project(name, body, head=NO_COMPILER)


def apply_replacing(body, *arguments, status):
    """Runs a rule that turns WORD into OTHER. Returns the run, and whether it wrote."""
    lay(".", {"rule.py": REPLACING_RULE})
    was = read_tree(small("p", body))
    rule = ("--plugin", "rule.py", "--rule", "replace")
    done = tool("apply", "p", "--verify", *WITH, *rule, *arguments, status=status)
    return done, read_tree("p") != was


def fails_with(word):
    return f"set(value WORD)\nif(value MATCHES ^{word})\n  {STOP}endif()\n"


@pytest.mark.parametrize(
    ("before", "after", "status", "verdict"),
    [
        ("", "# comment\n", 0, "Identical: "),
        (STOP, "", 0, "Repaired: "),
        ("", STOP, 1, "Broken: "),
        (STOP, STOP, 2, "Cannot tell: neither tree configures"),
    ],
)
def test_exit_statuses(before, after, status, verdict):
    done = tool("verify", small("a", before), small("b", after), *WITH, status=status)
    assert done.stdout == ""
    assert done.stderr.startswith(verdict)


def test_differences_as_text_and_as_json():
    small("a", "")
    small("b", 'add_custom_target(t)\nstring(ASCII 27 e)\nset("${e}[2J" 1 CACHE STRING "")\n')
    assert tool("verify", "a", "b", *WITH, status=1).stdout.splitlines() == [
        "Targets",
        "  t: target was added",
        "Cache entries",
        "  cache entry \\x1b[2J was added",
    ]
    report = json.loads(tool("verify", "a", "b", *WITH, "--format", "json", status=1).stdout)
    assert (report["version"], report["outcome"]) == (1, "different")
    assert report["differences"][0] == {
        "category": "target",
        "message": "target was added",
        "targets": ["t"],
        "configuration": "",
        "causes": [],
        "policies": [],
        "text": "t: target was added",
    }


def test_against_a_revision_with_a_rename_map():
    root = small("p", 'option(OLD "" ON)\n')
    for command in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "old"]):
        git(*command, cwd=root)
    small("p", 'option(NEW "" ON)\n')
    lay(".", {"map.toml": 'OLD = "NEW"\n'})
    assert "OLD was removed" in tool("verify", "--against", "HEAD", "p", *WITH, status=1).stdout
    tool("verify", "--against", "HEAD", "--rename-map", "../map.toml", *WITH, cwd=root)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["verify", "p"], "two folders"),
        (["verify", "p", "nope"], "nope: no such folder"),
        (["verify", "p", "p", "-DX"], "NAME=VALUE"),
        (["verify", "p", "p", "--timeout", "nan"], "seconds"),
        (["verify", "--against", "HEAD", "p"], "not in a git repository"),
        (["apply", "--preset", "x"], "--preset needs --verify"),
        (["apply", "--keep-verified"], "--keep-verified needs --verify"),
        (["verify", "p", "p", "--accept-policy", "65"], "named like CMP0065"),
        (["apply", "-", "--verify"], "not standard input"),
    ],
)
def test_bad_usage(arguments, said):
    small("p", "")
    assert said in tool(*arguments, status=2, input="").stderr


def test_apply_writes_what_is_identical_and_a_dry_run_prints_only_the_patch():
    was = read_tree(small("p", SAFE))
    done = tool("apply", "--dry-run", "--verify", *WITH, cwd="p")
    assert done.stdout == tool("apply", "--dry-run", cwd="p").stdout
    assert "Identical" in done.stderr
    assert read_tree("p") == was
    report = json.loads(tool("apply", "--verify", *WITH, "--format", "json", cwd="p").stdout)
    assert report["verification"]["outcome"] == "identical"
    assert '"$<1:a>"' in Path("p/CMakeLists.txt").read_text()


def test_apply_writes_a_difference_only_when_it_is_accepted():
    done, wrote = apply_replacing("add_custom_target(WORD)\n", status=1)
    assert "OTHER: target was added" in done.stdout
    assert "--accept-differences" in done.stderr
    assert not wrote
    done, wrote = apply_replacing("add_custom_target(WORD)\n", "--accept-differences", status=0)
    assert "OTHER: target was added" in done.stdout
    assert wrote


@pytest.mark.parametrize(
    ("failing", "status", "writes"), [("WORD", 0, True), ("OTHER", 1, False), (".", 2, False)]
)
def test_apply_writes_a_repair_but_never_what_fails(failing, status, writes):
    done, wrote = apply_replacing(fails_with(failing), "--accept-differences", status=status)
    assert "no zlib" in done.stderr
    assert wrote == writes


def test_a_difference_stands_under_its_change_and_the_rest_can_be_kept():
    body = "set(unused WORD)\nadd_custom_target(WORD)\nif(WIN64)\n  set(a WORD)\nendif()\n"
    done, _ = apply_replacing(body, status=1)
    assert "replace at p/CMakeLists.txt:4\n  OTHER: target was added\n" in done.stdout
    assert (
        "2 of 3 changed commands ran; 1 did not:\n  p/CMakeLists.txt:6 under if(WIN64)"
        in done.stderr
    )
    assert "--keep-verified" in done.stderr
    lay("p", {".cmake-codemod.toml": "keep-verified = true\n"})
    done, _ = apply_replacing(body, status=0)
    assert "[left] replaced (Left: with it, the build changes: OTHER: target was" in done.stdout
    assert Path("p/CMakeLists.txt").read_text().count("WORD") == 1


def test_the_settings_file_names_the_cmakes_and_the_accepted_policies():
    for name, minimum in (("a", "3.0"), ("b", "3.10")):
        head = f"cmake_minimum_required(VERSION {minimum})\nproject(demo NONE)\n"
        project(name, SHOWS_CMP0054, head=head)
    done = tool("verify", "a", "b", "--cmake", CMAKE3, status=1)
    assert done.stdout.startswith("CMP0054: Only interpret if() arguments as variables")
    assert "add --accept-policy CMP0054" in done.stderr
    settings = f"cmake = ['{CMAKE3}']\naccept-policy = ['CMP0054']\n"
    lay("b", {".cmake-codemod.toml": settings})
    assert "apart from what the accepted policies change" in tool("verify", "a", "b").stderr


def test_apply_in_a_monorepo_needs_the_source_dir():
    small("mono/one", SAFE)
    small("mono/two", SAFE)
    assert "--source-dir" in tool("apply", "mono", "--verify", *WITH, status=2).stderr
    done = tool("apply", "mono", "--verify", *WITH, "--source-dir", "one")
    assert "not read by CMake in this run: ../two/CMakeLists.txt" in done.stderr


def test_apply_verifies_the_given_project_and_not_the_one_around_it():
    small(".", "")
    done, wrote = apply_replacing("add_custom_target(WORD)\n", status=1)
    assert "OTHER: target was added" in done.stdout
    assert not wrote


@needs_posix("signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGQUIT"])
def test_an_interrupt_stops_cmake_and_removes_the_scratch_folder(name, tmp_path):
    script = "import os, sys, time; os.mkdir(f'{sys.argv[1]}/{os.getpid()}'); time.sleep(1000)"
    lay(".", {"wait.py": script})
    for folder in ("running", "scratch"):
        Path(folder).mkdir()
    small("p", f'execute_process(COMMAND "{sys.executable}" {tmp_path}/wait.py {tmp_path}/running)')
    process = subprocess.Popen(
        [*PROGRAM, "verify", "p", "p", *WITH],
        env={**os.environ, "TMPDIR": str(tmp_path / "scratch")},
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(getattr(signal, name), signal.SIG_DFL),
    )
    while not os.listdir("running") and process.poll() is None:
        time.sleep(0.02)
    process.send_signal(getattr(signal, name))
    assert process.communicate(timeout=60)[1] == b"Interrupted.\n"
    assert process.returncode == 130
    assert os.listdir("scratch") == []
    for pid in os.listdir("running"):
        state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True).stdout
        assert state.strip()[:1] in (b"", b"Z")


def test_apply_without_verify_does_not_import_it():
    small("p", SAFE)
    code = "import sys; from codemods.cli import run_command_line as run; run(['apply', 'p'])\n"
    code += "sys.exit('codemods.verify' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True).returncode == 0


def test_names_that_are_not_ascii_work_under_a_locale_that_is_not_utf_8():
    top = NO_COMPILER + 'option(TAIL "5 €" ON)\nadd_subdirectory(grün)\n'
    root = lay("größe", {"CMakeLists.txt": top, "grün/CMakeLists.txt": "message(${TAIL})\n"})
    plain = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [*PROGRAM, "apply", root, "--prefix=P_", "--verify", f"--cmake={CMAKE}"]
    said = subprocess.run(command, env=plain, capture_output=True, check=True).stderr
    assert b"Identical" in said
    assert read_tree(root)["grün/CMakeLists.txt"] == b"message(${P_TAIL})\n"


def test_a_second_rename_is_verified_with_the_map_that_holds_both():
    body = 'option(A "" ON)\nadd_library(z a.c)\nif(A)\n  add_executable(m m.c)\nendif()\n'
    lay("before", {**SOURCES, "CMakeLists.txt": HEAD + body})
    tool("apply", "before", "--rename=A=B", "--rename-target=z=y", "--save-map=map.toml")
    shutil.copytree("before", "after")
    tool("apply", "after", "--rename=B=C", "--rename-target=y=x", "--save-map=map.toml")
    assert "Identical" in tool("verify", "before", "after", "--rename-map=map.toml").stderr
