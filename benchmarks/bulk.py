"""Times `cmake-codemod bulk --push` against git alone, on local bare repositories.

    python benchmarks/bulk.py [--repositories 200] [--jobs N] [--rounds 3] [--urls]

Git alone clones each repository, appends a line to two files, commits on a new branch and pushes.
The two take turns, each on fresh copies of the repositories.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

BRANCH = "migrate"
TOP = """\
cmake_minimum_required(VERSION 3.16)
project(demo C)
option(WITH_TOOLS "Build the tools" ON)
option(WITH_TRACING "Trace calls" OFF)
add_subdirectory(src)
if(WITH_TOOLS)
  add_executable(tool tool.c)
  target_link_libraries(tool PRIVATE demo)
  target_compile_options(tool PRIVATE $<$<CONFIG:Debug>:-Wall -Wextra>)
endif()
"""
LIBRARY = """\
file(GLOB sources *.c)
add_library(demo ${sources})
target_include_directories(demo PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>
  $<INSTALL_INTERFACE:include>)
if(WITH_TRACING)
  target_compile_definitions(demo PRIVATE TRACING)
endif()
install(TARGETS demo)
"""
LISTFILES = {"CMakeLists.txt": TOP, "src/CMakeLists.txt": LIBRARY}
SOURCES = {f"src/part{n}.c": f"int part{n}(void) {{ return {n}; }}\n" for n in range(8)}
FILES = {**LISTFILES, **SOURCES, "tool.c": "int main(void) { return 0; }\n"}


def git(*arguments: object) -> str:
    command = ["git", *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def make_seed(folder: Path) -> Path:
    work, seed = folder / "work", folder / "seed.git"
    git("init", "--initial-branch=main", "--template=", work)
    for name, text in FILES.items():
        (work / name).parent.mkdir(exist_ok=True)
        (work / name).write_text(text)
    git("-C", work, "add", ".")
    git("-C", work, "commit", "--message=Start")
    git("clone", "--bare", "--template=", work, seed)
    return seed


def with_git_alone(addresses: list[str], folder: Path, options: argparse.Namespace) -> None:
    def migrate(number: int, address: str) -> None:
        clone = folder / f"clone{number}"
        git("clone", "--quiet", *(["--depth=1"] if options.urls else []), address, clone)
        git("-C", clone, "checkout", "--quiet", "-b", BRANCH)
        for name, text in LISTFILES.items():
            (clone / name).write_text(text + "# Changed.\n")
        git("-C", clone, "commit", "--quiet", "--all", "--message=Change")
        git("-C", clone, "push", "--quiet", "origin", BRANCH)

    with ThreadPoolExecutor(options.jobs) as pool:
        list(pool.map(migrate, range(len(addresses)), addresses))


def with_bulk(addresses: list[str], folder: Path, options: argparse.Namespace) -> None:
    manifest = folder / "manifest.txt"
    manifest.write_text("\n".join(addresses), encoding="utf-8")
    command = [sys.executable, "-m", "codemods", "bulk", str(manifest), "--push"]
    command += [f"--workspace={folder / 'workspace'}", f"--branch={BRANCH}"]
    command += [f"--jobs={options.jobs}", *([] if options.no_rename else ["--prefix=DEMO_"])]
    subprocess.run(command, check=True, capture_output=True)


def measure(
    migrate: Callable[[list[str], Path, argparse.Namespace], None],
    seed: Path,
    options: argparse.Namespace,
) -> tuple[float, float]:
    """Seconds on the clock, and of processor time."""
    with tempfile.TemporaryDirectory(dir=seed.parent) as name:
        folder = Path(name)
        remotes = [shutil.copytree(seed, folder / f"r{n}.git") for n in range(options.repositories)]
        addresses = [remote.as_uri() if options.urls else str(remote) for remote in remotes]
        started, used = time.perf_counter(), sum(os.times()[:4])
        migrate(addresses, folder, options)
        result = time.perf_counter() - started, sum(os.times()[:4]) - used
        for remote in remotes:
            changed = git("-C", remote, "diff", "--name-only", "main", BRANCH).split()
            assert set(LISTFILES) <= set(changed), f"{remote} was not migrated"
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--repositories", type=int, default=200)
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--urls", action="store_true", help="shallow clones of file:// URLs")
    parser.add_argument("--no-rename", action="store_true", help="one rule and commit, not two")
    options = parser.parse_args()
    os.environ.update(GIT_CONFIG_GLOBAL=os.devnull, GIT_CONFIG_NOSYSTEM="1")
    for role in ("AUTHOR", "COMMITTER"):
        os.environ[f"GIT_{role}_NAME"] = "Benchmark"
        os.environ[f"GIT_{role}_EMAIL"] = "benchmark@example.invalid"
    print(f"{options.repositories} repositories, {options.jobs} jobs, {git('version').strip()}")
    ratios = []
    with tempfile.TemporaryDirectory() as name:
        seed = make_seed(Path(name))
        for number in range(1, options.rounds + 1):
            alone, alone_cpu = measure(with_git_alone, seed, options)
            bulk, bulk_cpu = measure(with_bulk, seed, options)
            ratios.append((bulk / alone, bulk_cpu / alone_cpu))
            print(
                f"round {number}: git alone {alone:.2f} s (CPU {alone_cpu:.2f} s), "
                f"bulk {bulk:.2f} s (CPU {bulk_cpu:.2f} s), ratio {bulk / alone:.2f}"
            )
    clock, cpu = map(statistics.median, zip(*ratios, strict=True))
    print(f"median ratio: {clock:.2f} (CPU {cpu:.2f})")


if __name__ == "__main__":
    main()
