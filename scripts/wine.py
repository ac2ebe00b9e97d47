"""Runs the tests in a Windows Python under Wine. `scripts/dev.py wine` starts it."""

import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path, PureWindowsPath

REPOSITORY = Path(__file__).resolve().parent.parent
HOME = REPOSITORY / ".venv-wine"
PYTHON = HOME / "python"
PACKAGES = PYTHON / "Lib" / "site-packages"
# With a later one, pytest calls a function that Wine 8 lacks.
VERSION = "3.11"


def in_wine(path):
    return str(PureWindowsPath("Z:/", path))


def set_up(cmake_3):
    project = tomllib.loads((REPOSITORY / "pyproject.toml").read_text())["project"]
    # pip reads the markers for this system, and so misses what only Windows needs.
    wanted = [*project["dependencies"], *project["optional-dependencies"]["test"], "colorama"]
    installed = PYTHON / "installed"
    if installed.exists() and installed.read_text() == str([*wanted, cmake_3]):
        return
    print(f"Setting up {HOME.name} ...", file=sys.stderr)
    shutil.rmtree(PYTHON, ignore_errors=True)
    create = "micromamba create --yes --quiet --platform win-64 --channel conda-forge".split()
    subprocess.run([*create, "--prefix", PYTHON, f"python={VERSION}"], check=True)
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    install += ["--platform=win_amd64", f"--python-version={VERSION}", "--only-binary=:all:"]
    subprocess.run([*install, "--target", PACKAGES, *wanted], check=True)
    subprocess.run([*install, "--target", PYTHON / "cmake3", cmake_3], check=True)
    (PACKAGES / "codemods.pth").write_text(in_wine(REPOSITORY))
    installed.write_text(str([*wanted, cmake_3]))


def main(cmake_3, *arguments):
    if missing := [program for program in ("wine", "micromamba") if not shutil.which(program)]:
        return f"Install {' and '.join(missing)} first."
    set_up(cmake_3)
    programs = [PYTHON, PACKAGES / "cmake" / "data" / "bin", PACKAGES / "bin"]
    environment = {
        # Nothing else of this system's: its TMPDIR or CC would mislead Windows programs.
        **{name: os.environ[name] for name in ("HOME", "PATH")},
        "CMAKE_TOOLCHAIN_FILE": in_wine(REPOSITORY / "scripts" / "wine-toolchain.cmake"),
        "LC_ALL": "C.UTF-8",
        "PYTHONPYCACHEPREFIX": in_wine(HOME / "bytecode"),
        "WINEDEBUG": "-all",
        "WINEPREFIX": str(HOME / "drives"),
        "WINEPATH": ";".join(map(in_wine, programs)),
    }
    command = ["wine", PYTHON / "python.exe", "-u", "-m", "pytest", "-n", "auto", "-rfEs"]
    # Under Wine, Python starts only if all three streams are pipes.
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen([*command, *arguments], env=environment, **pipes) as tests:
        while output := tests.stdout.read1():
            sys.stdout.buffer.write(output)
            sys.stdout.flush()
    return tests.returncode


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
