"""Real processes, each held at a chosen step while another goes on."""

import os
import shutil
import subprocess
import sys
from contextlib import ExitStack

import pytest

import codemods
from codemods import InterruptedRunError, Settings
from codemods.engine import locking
from tests.support import HEAD, REPOSITORY, lay, read_tree, tool

FILES = {
    "CMakeLists.txt": HEAD + 'option(X "")\nadd_subdirectory(s)\n',
    "s/CMakeLists.txt": "if(X)\nendif()\nadd_compile_options($<1:-g>)\n",
}
RENAME = ["apply", "p", "--prefix=P_"]

HELD_AT_A_STEP = """
import os, sys, time
from codemods.cli import main
from codemods.engine import writing

module, name, left = {
    "planned": (writing, "sole_writer", 0),
    "staged": (os, "replace", 0),
    "half written": (os, "replace", 1),
    "waiting": (time, "sleep", 0),
}[sys.argv.pop()]
function = getattr(module, name)

def step(*arguments):
    global left
    if (left := left - 1) == -1:
        print("held", flush=True)
        sys.stdin.readline()
    return function(*arguments)

setattr(module, name, step)
main()
"""


@pytest.fixture
def start():
    def held_at(step, *arguments):
        command = [sys.executable, "-c", HELD_AT_A_STEP, *arguments, step]
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        run = runs.enter_context(subprocess.Popen(command, text=True, **pipes))
        runs.callback(run.kill)
        assert run.stdout.readline() == "held\n", f"the run was never {step}"
        return run

    lay("p", FILES)
    with ExitStack() as runs:
        yield held_at


def finish(run, status=0):
    said = "".join(run.communicate("\n", timeout=100))
    assert run.returncode == status, said
    return said


def kill(run):
    run.kill()
    run.wait()


@pytest.fixture
def renamed():
    root = lay("reference", FILES)
    codemods.write(codemods.run(root, Settings(prefix="P_")))
    return read_tree(root)


@pytest.mark.parametrize(
    "other",
    [RENAME, [*RENAME, "--skip=quote-genex"], ["apply", "p/s"]],
    ids=["same command", "other rules", "inner folder"],
)
def test_the_loser_leaves_what_the_winner_wrote(other, start, renamed):
    loser, winner = start("planned", *other), start("planned", *RENAME)
    finish(winner)
    assert "changed after it was read" in finish(loser, status=2)
    assert read_tree("p") == renamed


def test_a_helper_file_that_appears_while_a_run_plans_does_not_drop_its_rename_in_silence():
    root = lay("p", {"CMakeLists.txt": HEAD + 'option(A "")\noption(B "")\n'})

    def other_run(activity, *_):
        if activity == "Checking the whole project":
            tool("apply", root, "--rename=A=P_A")

    plan = codemods.write(codemods.run(root, Settings(rename={"B": "P_B"}), progress=other_run))
    assert any("changed after it was read" in error.message for error in plan.errors)
    tool("apply", root, "--rename=B=P_B")
    assert b'option(P_A "")\noption(P_B "")' in read_tree(root)["CMakeLists.txt"]


def test_a_run_in_an_inner_folder_waits_for_the_outer_one(start, renamed):
    inner = start("planned", "apply", "p/s")
    outer = start("staged", *RENAME)
    print(file=inner.stdin, flush=True)
    with pytest.raises(subprocess.TimeoutExpired):
        inner.wait(1)
    finish(outer)
    assert "changed after it was read" in finish(inner, status=2)
    assert read_tree("p") == renamed


def test_a_run_in_an_outer_folder_waits_and_starts_from_the_result(start, renamed):
    inner = start("staged", "apply", "p/s")
    outer = start("waiting", *RENAME)
    finish(inner)
    assert "interrupted" not in finish(outer)
    assert read_tree("p") == renamed


@pytest.mark.parametrize("command", ["apply", "check"])
def test_a_live_run_is_not_taken_for_an_interrupted_one(command, start, renamed):
    writer = start("half written", *RENAME)
    other = start("waiting", command, *RENAME[1:])
    finish(writer)
    assert "interrupted" not in finish(other)
    assert read_tree("p") == renamed


def test_a_run_that_dies_is_undone_by_the_one_that_waited(start, renamed):
    writer = start("half written", *RENAME)
    other = start("waiting", *RENAME)
    kill(writer)
    assert "Undid an interrupted run" in finish(other)
    assert read_tree("p") == renamed


def test_an_earlier_plan_is_not_written_into_what_a_dead_run_left(start):
    inner = start("planned", "apply", "p/s")
    kill(start("half written", *RENAME))
    left = read_tree("p")
    assert "must be undone first" in finish(inner, status=2)
    assert read_tree("p") == left


def test_undoing_leaves_the_same_change_made_by_someone_else(start, renamed):
    kill(start("staged", *RENAME))
    lay("p", renamed)
    tool("apply", "p")
    assert read_tree("p") == renamed


def test_a_run_that_never_ends_gives_an_error_and_keeps_its_journal(start, monkeypatch):
    start("half written", *RENAME)
    left = read_tree("p")
    monkeypatch.setattr(locking, "_SECONDS_FOR_A_WRITE", 0)
    with pytest.raises(TimeoutError, match="another run"):
        codemods.run("p")
    assert read_tree("p") == left


def test_a_journal_of_version_0_1_is_undone():
    """That version wrote the sample, and was killed when it had replaced two of three files."""
    shutil.copytree(REPOSITORY / "tests/data/released-journal", "p")
    os.rename("p/journal", "p/.cmake-codemod-journal")
    with pytest.raises(InterruptedRunError) as interrupted:
        codemods.run("p")
    assert len(codemods.recover(interrupted.value)) == 1
    assert read_tree("p") == {
        "CMakeLists.txt": FILES["CMakeLists.txt"].replace(" C)", " NONE)").encode(),
        "s/CMakeLists.txt": b"if(X)\nendif()\n",
    }
    assert not os.path.exists("p/cmake")
