"""The one way in which git is run, as it is seen from a commit hook."""

import os
import shlex
import subprocess
from pathlib import Path

import pytest

from codemods.project import git as runner
from tests.bulk.support import posix_only, script
from tests.support import PROGRAM, git, lay, tool

BAD = "set(a $<1:b>)\n"
INCLUDING = "include(${CMAKE_CURRENT_LIST_DIR}/new.cmake)\n"


def repository(name, files):
    root = lay(name, files)
    git("init", root)
    git("add", ".", cwd=root)
    git("commit", "--message=Start", cwd=root)
    return root


def hook(root, arguments, before=""):
    script(root / ".git/hooks/pre-commit", f"{before}\nexec {shlex.join(PROGRAM)} {arguments}")


def commit(root, *arguments):
    command = ["git", "commit", "--allow-empty", "--message=More", *arguments]
    return subprocess.run(command, cwd=root, capture_output=True, text=True)


@posix_only
def test_a_hook_in_a_linked_worktree_still_skips_what_git_ignores():
    root = repository("p", {".gitignore": "/cpp/gen/\n", "cpp/CMakeLists.txt": ""})
    git("worktree", "add", "../linked", cwd=root)
    linked = lay("linked", {"cpp/gen/a.cmake": BAD})
    hook(root, "check cpp")
    done = commit(linked)
    assert (done.returncode, "1 ignored by git" in done.stderr) == (0, True), done.stderr


@posix_only
@pytest.mark.parametrize("where", ["p", "linked"])
def test_a_hook_sees_the_index_that_is_being_committed(where):
    root = repository("p", {"CMakeLists.txt": ""})
    git("worktree", "add", "../linked", cwd=root)
    hook(root, "check --force-exclude CMakeLists.txt")
    tree = lay(where, {"CMakeLists.txt": INCLUDING, "new.cmake": ""})
    git("add", ".", cwd=tree)
    assert "new.cmake, which git does not track" in commit(tree, "CMakeLists.txt").stderr
    assert commit(tree, "CMakeLists.txt", "new.cmake").returncode == 0


@pytest.mark.parametrize("more", [{}, {"GIT_LITERAL_PATHSPECS": "1"}])
def test_the_variables_of_another_repositorys_hook_are_not_followed(more):
    other = repository("other", {"x": ""}) / ".git"
    root = repository("p", {"CMakeLists.txt": INCLUDING})
    lay(root, {"new.cmake": ""})
    env = os.environ | {"GIT_DIR": str(other), "GIT_INDEX_FILE": str(other / "index"), **more}
    done = tool("check", "--force-exclude", "CMakeLists.txt", cwd=root, env=env, status=2)
    assert "new.cmake, which git does not track" in done.stderr


def test_a_git_in_the_working_directory_is_not_run(monkeypatch):
    for name in ("git", "git.exe"):
        script(name, "echo impostor")
    monkeypatch.setenv("PATH", os.pathsep.join([".", "", str(Path("empty").resolve())]))
    with pytest.raises(FileNotFoundError, match="needs git"):
        runner.git("version")
