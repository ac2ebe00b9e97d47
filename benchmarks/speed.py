"""Times cmake-codemod beside another version and its peers, turn by turn, and prints the ratios.

    python benchmarks/speed.py --release PROGRAM --check TREE --rename TREE --upgrade TREE

The peers are taken from PATH, and those that are missing are left out. Start-up and scaling are
measured on generated projects. Needs a POSIX system, for each process's peak memory.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import sysconfig
import time
from pathlib import Path
from tempfile import TemporaryDirectory

TOOL = str(Path(sysconfig.get_path("scripts"), "cmake-codemod"))
PEERS = {
    "gersemi": ["--check", "--no-cache", "."],
    "cmakefmt": ["--check", "--keep-going", "."],
}
JOBS = {
    "check": ["check"],
    "rename": ["apply", "--dry-run", "--prefix", "X_"],
    "upgrade": ["apply", "--dry-run", "--target-version", "3.10...4.4"],
}
# What should take no longer than a job, on the same tree. The names are OpenCV's.
BESIDE = {
    "check": [["check", "--find", "include_directories(<folders>...)"]],
    "rename": [
        ["apply", "--dry-run", "--rule", "unused-code"],
        ["apply", "--dry-run", "--rule", "project-dirs"],
        ["apply", "--dry-run", "--remove-option", "OPENCV_ENABLE_ALLOCATOR_STATS=OFF"],
        ["apply", "--dry-run", "--unsafe-fixes", "--rename-variable", "OPENCV_LINKER_LIBS=LINKED"],
        [
            "apply",
            "--dry-run",
            "--unsafe-fixes",
            "--rename-command",
            "ocv_warnings_disable=ocv_quiet",
        ],
        ["apply", "--dry-run", "--rename-target", "uninstall=opencv_uninstall"],
    ],
}
HEAD = "cmake_minimum_required(VERSION 3.16)\nproject(demo C)\n"
USE = "add_library(t@ a.c)\ntarget_compile_options(t@ PRIVATE $<$<CONFIG:Debug>:-Wall -g>)\n"
OPTION = 'option(WITH_X@ "x" ON)\nif(WITH_X@)\n  add_definitions(-DX@)\nendif()\n'
# What stands before, in and after the repeated part, and in each folder. `@` is its number.
SHAPES = {
    "files": ("", "add_subdirectory(d@)\n", "", USE),
    "targets in one file": ("", USE, ""),
    "options": ("", OPTION, ""),
    "appends of a quoted expression": (
        "",
        'list(APPEND S "$<$<BOOL:${W@}>:f@.c;g.c>")\n',
        "add_library(t ${S})\n",
    ),
    "conditional additions to a list": (
        "",
        "if(X@)\n  set(D ${D} /i@)\nendif()\n",
        "include_directories($<BUILD_INTERFACE:${D}>)\n",
    ),
    "options and computed names": ("", 'option(WITH_X@ "" ON)\nif(WITH_${x@})\nendif()\n', ""),
    "additions to a string": (
        "",
        'set(F "${F} $<$<BOOL:${W@}>:-f@ -g>")\n',
        "add_compile_options(${F})\n",
    ),
    "options and missing folders": ("", OPTION + "add_subdirectory(missing@)\n", ""),
    "lines in one custom command": (
        "add_custom_target(t\n",
        "  COMMAND cp $<TARGET_FILE:${x@}> $<$<CONFIG:Debug>:a b>\n",
        ")\n",
    ),
    "folders that reuse a variable": (
        "",
        "add_subdirectory(d@)\n",
        "",
        "set(F $<$<BOOL:${O@}>:a b>)\nadd_library(t@ a.c)\ntarget_link_options(t@ PRIVATE ${F})\n",
    ),
}
# An installed program has its bytecode.
ENVIRONMENT = {key: value for key, value in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"}


def run_once(command, folder):
    """Seconds, and peak megabytes."""
    start = time.perf_counter()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen(command, cwd=folder, env=ENVIRONMENT, **quiet)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    # The status is 2 also where a tree has files that are invalid on purpose.
    if command[0] == TOOL and process.returncode not in (0, 1, 2):
        sys.exit(f"{' '.join(command)} failed in {folder}")
    return time.perf_counter() - start, usage.ru_maxrss / (
        1024**2 if sys.platform == "darwin" else 1024
    )


def race(title, runs, turns):
    """Medians by name. The first turn only warms the file cache."""
    rounds = [{name: run_once(*run) for name, run in runs.items()} for _ in range(turns + 1)][1:]
    print(f"\n{title}")
    medians = {}
    for name in runs:
        seconds, memory = medians[name] = [
            statistics.median(r[name][i] for r in rounds) for i in (0, 1)
        ]
        print(f"  {seconds:8.3f} s{memory:6.0f} MB  {name}")
    return medians


def compare(job, tree, release, turns):
    arguments = JOBS[job]
    runs = {"ours": ([TOOL, *arguments], tree)}
    if release:
        runs["release"] = ([release, *arguments], tree)
    for name, flags in PEERS.items():
        if shutil.which(name):
            runs[name] = ([name, *flags], tree)
    others = {" ".join(other[-2:]): ([TOOL, *other], tree) for other in BESIDE.get(job, ())}
    runs |= others
    medians = race(f"{' '.join(arguments)} on {tree.name}", runs, turns)
    ours, _ = medians.pop("ours")
    for name, (seconds, _) in medians.items():
        if name in others:
            print(f"  {name} takes {seconds / ours:.2f} times as long")
        else:
            print(f"  {ours / seconds:.2f} times {name}")


def start_up(folder, turns):
    (folder / "CMakeLists.txt").write_text(HEAD + repeated(OPTION + USE, 1))
    runs = {
        "ours": [TOOL, "check", "CMakeLists.txt"],
        "python -c pass": [sys.executable, "-c", "pass"],
    }
    medians = race(
        "check on one small file", {name: (run, folder) for name, run in runs.items()}, turns * 5
    )
    print(f"  {medians['ours'][0] / medians['python -c pass'][0]:.2f} times Python's start-up")


def repeated(text, size):
    return "".join(text.replace("@", str(n)) for n in range(size))


def generated(folder, shape, size):
    start, line, end, *in_folder = SHAPES[shape]
    files = {"CMakeLists.txt": HEAD + start + repeated(line, size) + end}
    for n in range(size if in_folder else 0):
        files[f"d{n}/CMakeLists.txt"] = in_folder[0].replace("@", str(n))
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def scaling(folder, turns):
    command = [TOOL, "apply", "--dry-run", "--prefix", "X_"]
    for shape in SHAPES:
        runs = {str(n): (command, generated(folder / f"{shape}{n}", shape, n)) for n in (500, 5000)}
        small, large = race(f"ten times the {shape}", runs, min(turns, 3)).values()
        seconds, memory = (more / less for more, less in zip(large, small, strict=True))
        print(f"  {seconds:.1f} times the time, {memory:.1f} times the memory")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    for job in JOBS:
        parser.add_argument(f"--{job}", type=Path, nargs="*", default=[], metavar="TREE")
    parser.add_argument("--release", metavar="PROGRAM", help="the program of another version")
    parser.add_argument("--turns", type=int, default=9)
    parser.add_argument("--only-trees", action="store_true", help="leave out generated projects")
    options = parser.parse_args()
    for job in JOBS:
        for tree in getattr(options, job):
            compare(job, tree.resolve(), options.release, options.turns)
    for measure in () if options.only_trees else (start_up, scaling):
        with TemporaryDirectory() as scratch:
            measure(Path(scratch), options.turns)


if __name__ == "__main__":
    main()
