"""A program that a project holds is not run in place of the user's."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

import pytest

from codemods.project.git import git
from codemods.project.programs import find_program
from tests.rules.support import NO_COMPILER
from tests.support import lay, tool

SUFFIX = ".exe" if os.name == "nt" else ""


@pytest.fixture(autouse=True)
def _impostors(monkeypatch):
    """Ninja under other names, which answers `--version` and fails at all else."""
    for name in ("git", "cmake", "other"):
        shutil.copy(find_program("ninja"), name + SUFFIX)
    monkeypatch.setenv("PATH", f".{os.pathsep}{os.environ['PATH']}")


def test_a_program_in_the_working_directory_is_found_only_by_its_path():
    assert find_program("other") is None
    assert find_program("./other") == str(Path.cwd() / f"other{SUFFIX}")


def test_git_in_the_working_directory_is_not_run():
    with suppress(FileNotFoundError):  # The user has no git.
        assert git("--version").startswith("git version")


def test_cmake_in_the_working_directory_is_not_run():
    lay("p", {"CMakeLists.txt": NO_COMPILER + "add_compile_options($<1:-g>)\n"})
    assert "Identical" in tool("apply", "--verify", "p").stderr
