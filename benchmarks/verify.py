"""Times `cmake-codemod apply --dry-run --verify` against one plain configure of the same tree.

    python benchmarks/verify.py llvm-project/llvm [--rounds 3] [--cmake PATH] [-D NAME=VALUE]...

The two take turns. The plain configure runs in the tree itself, with a fresh build folder, so use
a copy of a project that writes into its sources.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time


def timed(command: list[str], folder: str = ".") -> tuple[float, subprocess.CompletedProcess[str]]:
    started = time.perf_counter()
    done = subprocess.run(
        command, cwd=folder, capture_output=True, text=True, errors="replace", check=False
    )
    return time.perf_counter() - started, done


def configure(tree: str, cmake: str, shared: list[str]) -> float:
    with tempfile.TemporaryDirectory() as build:
        seconds, done = timed([cmake, "-S", os.path.abspath(tree), "-B", build, *shared], build)
    if done.returncode:
        sys.exit(f"{tree} does not configure:\n{done.stderr}")
    return seconds


def verify(tree: str, cmake: str, shared: list[str]) -> tuple[float, str]:
    program = [sys.executable, "-m", "codemods", "apply", "--dry-run", "--format", "json"]
    seconds, done = timed([*program, "--verify", "--cmake", cmake, *shared, tree])
    if not done.stdout:
        sys.exit(done.stderr)
    report = json.loads(done.stdout)
    if not report["verification"]["configurations"]:
        sys.exit(f"nothing was compared, so there is nothing to time:\n{done.stderr}")
    return seconds, f"{len(report['changed'])} files changed, {report['verification']['outcome']}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("tree")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--cmake", default="cmake")
    parser.add_argument("-G", default="Ninja" if shutil.which("ninja") else "Unix Makefiles")
    parser.add_argument("-D", action="append", default=[], metavar="NAME=VALUE")
    options = parser.parse_args()
    options.cmake = os.path.abspath(shutil.which(options.cmake) or sys.exit("cannot find CMake"))
    shared = ["-G", options.G, *(f"-D{define}" for define in options.D)]
    plain, verified = [], []
    for number in range(1, options.rounds + 1):
        plain.append(configure(options.tree, options.cmake, shared))
        seconds, said = verify(options.tree, options.cmake, shared)
        verified.append(seconds)
        print(f"round {number}: configure {plain[-1]:.1f} s, verify {seconds:.1f} s ({said})")
    one, two = statistics.median(plain), statistics.median(verified)
    print(f"median: configure {one:.1f} s, verify {two:.1f} s, ratio {two / one:.2f}")


if __name__ == "__main__":
    main()
