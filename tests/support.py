"""Small projects on disk, the program, and real CMake."""

import os
import shutil
import subprocess
import sys
import sysconfig
from contextlib import suppress
from pathlib import Path
from textwrap import dedent

import pytest

REPOSITORY = Path(__file__).resolve().parent.parent
TOOLS_FOLDER = sysconfig.get_path("scripts")
CMAKE = os.environ.get("TEST_CMAKE", "cmake")
CMAKE3 = os.environ.get("TEST_CMAKE3", str(Path(sys.prefix, "cmake3/cmake/data/bin/cmake")))
# Only Linux takes a name that is no valid text.
CAFE = os.fsdecode(b"caf\xe9") if sys.platform == "linux" else "caf\xe9"
PROGRAM = [sys.executable, "-m", "codemods"]

HEAD = "cmake_minimum_required(VERSION 3.16)\nproject(demo C)\n"
SOURCES = {"m.c": "int main(void) { return 0; }\n", "a.c": "int a;\n", "b.c": "int b;\n"}


def lay(root, files):
    """Write texts or bytes by relative path. A text that starts with a line end is dedented."""
    root = Path(root).resolve()
    for name, content in files.items():
        if isinstance(content, str):
            content = (dedent(content[1:]) if content.startswith("\n") else content).encode()
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content)
    return root


def read_tree(root):
    paths = [p for p in Path(root).rglob("*") if p.is_file() and ".git" not in p.parts]
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in paths}


def tool(*arguments, status=0, text=True, **options):
    """Run cmake-codemod in a process of its own."""
    command = [*PROGRAM, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=text, timeout=120, **options)
    assert "Traceback" not in str(done.stderr), done.stderr
    assert done.returncode == status, done.stderr
    return done


def require(program):
    if not shutil.which(program):
        pytest.skip(f"needs {program}")


def needs_posix(what):
    return pytest.mark.skipif(os.name != "posix", reason=f"needs POSIX: {what}")


def require_compiler():
    if not any(map(shutil.which, ("cc", "gcc", "clang", "cl"))):
        pytest.skip("needs a compiler")


def symlink(link, target):
    """Windows wants a privilege for it, and Wine pretends to succeed."""
    with suppress(OSError):
        os.symlink(target, link, os.path.isdir(Path(link).parent / target))
    if os.name == "nt" and not os.path.islink(link):
        pytest.skip("needs POSIX: symbolic links")
    assert os.path.islink(link)


def git(*arguments, **options):
    require("git")
    command = ["git", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, check=True, **options).stdout.decode()
