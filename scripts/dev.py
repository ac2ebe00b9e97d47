"""Sets up `.venv` if need be, and runs one task: python3 scripts/dev.py demo|test|lint|wine"""

import os
import subprocess
import sys
import venv
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent
TOOLS = REPOSITORY / ".venv" / ("Scripts" if os.name == "nt" else "bin")
# Only a CMake 3 configures a project as it was before an upgrade. The `test` extra brings CMake 4.
CMAKE_3 = "cmake~=3.31.0"
# The extras that a task needs, and its commands.
TASKS = {
    "demo": ("", ["cmake-codemod apply --dry-run --prefix DEMO_ example"]),
    "test": ("[test]", ["pytest -n auto"]),
    "lint": ("[lint]", ["ruff check", "ruff format --check", "mypy", "lint-imports"]),
    "wine": ("", [f"python scripts/wine.py {CMAKE_3}"]),
}


def set_up(extras):
    wanted = (REPOSITORY / "pyproject.toml").read_bytes() + Path(__file__).read_bytes()
    installed = TOOLS.parent / f"installed{extras}"
    if installed.exists() and installed.read_bytes() == wanted:
        return
    print("Setting up .venv ...", file=sys.stderr)
    venv.create(TOOLS.parent, with_pip=True, symlinks=os.name != "nt")
    install = [TOOLS / "python", "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    subprocess.run([*install, "--editable", f".{extras}"], cwd=REPOSITORY, check=True)
    if extras == "[test]":
        target = ["--upgrade", "--target", TOOLS.parent / "cmake3"]
        subprocess.run([*install, *target, CMAKE_3], check=True)
    installed.write_bytes(wanted)


def main(task="", *more):
    if task not in TASKS:
        return __doc__
    extras, commands = TASKS[task]
    try:
        set_up(extras)
        for program, *arguments in map(str.split, commands):
            subprocess.run([TOOLS / program, *arguments, *more], cwd=REPOSITORY, check=True)
    except subprocess.CalledProcessError as failure:
        return failure.returncode
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
