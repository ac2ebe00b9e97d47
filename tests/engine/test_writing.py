import errno
import os
import subprocess
import sys
from itertools import count
from threading import Timer

import pytest

import codemods
from codemods import InterruptedRunError, Settings
from tests.support import HEAD, lay, read_tree, tool

FILES = {
    "CMakeLists.txt": HEAD + 'option(X "")\nadd_subdirectory(s)\n',
    "s/CMakeLists.txt": "if(X)\nendif()\n",
    "other.cmake": "set(a $<1:b>)\n",
}
SETTINGS = Settings(prefix="P_")
STEPS = ("fsync", "replace", "chmod", "mkdir", "unlink")

KILLED_AT_A_STEP = f"""
import os, sys
from codemods.cli import main

left = int(sys.argv.pop())
def counting(function):
    def step(*arguments, **options):
        global left
        if (left := left - 1) < 0:
            os._exit(9)
        return function(*arguments, **options)
    return step
for name in {STEPS}:
    setattr(os, name, counting(getattr(os, name)))
main()
"""


@pytest.fixture
def trees():
    root = lay("reference", FILES)
    before = read_tree(root)
    codemods.write(codemods.run(root, SETTINGS))
    return before, read_tree(root)


def test_the_mode_stays_and_other_files_are_untouched():
    root = lay("p", FILES)
    (root / "other.cmake").chmod(0o751)
    mode, untouched = (root / "other.cmake").stat().st_mode, (root / "CMakeLists.txt").stat()
    codemods.write(codemods.run(root))
    assert (root / "other.cmake").stat().st_mode == mode
    assert (root / "CMakeLists.txt").stat().st_mtime_ns == untouched.st_mtime_ns


@pytest.mark.parametrize(
    "spoil", [lambda path: path.chmod(0o444), lambda path: path.write_text("if(X)\nendif()\n#")]
)
def test_a_file_that_cannot_be_written_stops_only_its_own_change(spoil, trees):
    root = lay("p", FILES)
    plan = codemods.run(root, SETTINGS)
    spoil(root / "s/CMakeLists.txt")
    expected = read_tree(root) | {"other.cmake": trees[1]["other.cmake"]}
    written = codemods.write(plan)
    assert [error.path for error in written.errors] == [root / "s/CMakeLists.txt"]
    assert (read_tree(root), written.renames) == (expected, {})


def test_a_file_that_another_program_is_reading_is_still_replaced(trees):
    root = lay("p", FILES)
    plan = codemods.run(root, SETTINGS)
    with open(root / "s/CMakeLists.txt") as reader:
        Timer(0.5, reader.close).start()
        assert codemods.write(plan).errors == ()
    assert read_tree(root) == trees[1]


def test_projects_in_a_folder_that_cannot_take_the_journal_are_written(trees, monkeypatch):
    roots = [lay(name, FILES) for name in ("a", "b")]
    plan = codemods.run(roots, SETTINGS)
    homes, replace = set(), os.replace

    def noting_journals(*paths):
        homes.update(path.parent for path in plan.base.rglob(".cmake-codemod-journal"))
        replace(*paths)

    # No mode keeps out the superuser, who may be running this.
    monkeypatch.setattr(os, "access", lambda path, _: path != plan.base)
    monkeypatch.setattr(os, "replace", noting_journals)
    assert codemods.write(plan).errors == ()
    assert homes == set(roots)
    assert [read_tree(root)["other.cmake"] for root in roots] == [trees[1]["other.cmake"]] * 2


@pytest.mark.parametrize("fault", [OSError(errno.ENOSPC, "No space left"), KeyboardInterrupt()])
def test_a_fault_at_each_step_leaves_all_or_nothing(fault, trees, monkeypatch):
    outcomes = set()
    for failing in count():
        root = lay(f"p{failing}", FILES)
        plan, steps = codemods.run(root, SETTINGS), count()

        def faulty(function, steps=steps, failing=failing):
            def step(*arguments, **options):
                if next(steps) == failing:
                    raise fault
                return function(*arguments, **options)

            return step

        with monkeypatch.context() as patch:
            for name in STEPS:
                patch.setattr(os, name, faulty(getattr(os, name)))
            try:
                failed = bool(codemods.write(plan).errors)
            except KeyboardInterrupt:
                failed = None
        try:
            codemods.run(root)
        except InterruptedRunError as interrupted:
            codemods.recover(interrupted)
        outcomes.add(outcome := trees.index(read_tree(root)))
        assert failed is None or outcome == (not failed)
        if next(steps) <= failing:
            break
    assert outcomes == {0, 1}


def test_after_a_kill_at_each_step_the_next_run_finishes(trees):
    half_written = 0
    for steps in count():
        root = lay(f"p{steps}", FILES)
        command = [sys.executable, "-c", KILLED_AT_A_STEP, "apply", "--prefix=P_", root, str(steps)]
        if subprocess.run(command, capture_output=True).returncode != 9:
            break
        now = {name: data for name, data in read_tree(root).items() if ".cmake-codemod" not in name}
        assert all(data in (trees[0].get(name), trees[1][name]) for name, data in now.items())
        if now in trees:
            with pytest.raises(InterruptedRunError) as interrupted:
                codemods.run(root)
            codemods.recover(interrupted.value)
            codemods.write(codemods.run(root, SETTINGS))
        else:
            half_written += 1
            assert "interrupted" in tool("check", root, status=2).stderr
            assert "Undid an interrupted run" in tool("apply", "--prefix=P_", root).stderr
        assert read_tree(root) == trees[1]
    assert half_written
