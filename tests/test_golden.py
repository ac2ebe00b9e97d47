"""The gallery in golden/RULE/CASE. scripts/update_golden.py writes `after` and `findings.txt`.

`after` must build what `before` does. Where the rewrite is there to change the build, it must build
what `before` does with the files of `meant` laid over it. An upgrade is compared on CMake 3, and
CMake 4 must complain of `before`, and of `after` only if a finding is left.
"""

import re
import shutil
import tomllib
from functools import cache
from pathlib import Path

import pytest

from tests.real_cmake import configure
from tests.support import CMAKE, CMAKE3, REPOSITORY, lay, read_tree, require_compiler, tool

GOLDEN = REPOSITORY / "golden"
CASES = sorted(path.relative_to(GOLDEN).as_posix() for path in GOLDEN.glob("*/*"))
DEBUG = "-DCMAKE_BUILD_TYPE=Debug"


@pytest.fixture(params=CASES)
def case(request):
    return shutil.copytree(GOLDEN / request.param, Path("case").resolve())


def outcome(build):
    headers = {path.name: path.read_text() for path in build.folder.glob("*.h")}
    return build.generated, build.seen, headers


@cache
def outcome_of_nothing(language, cmake):
    text = f"cmake_minimum_required(VERSION 3.16)\nproject(demo {language})\n"
    return outcome(configure(lay(language, {"CMakeLists.txt": text}), DEBUG, cmake=cmake))


def options_flipped(build, removed):
    cache_text = (build.folder / "CMakeCache.txt").read_text()
    options = re.findall(r"(?m)^(?!CMAKE_|FETCHCONTENT_)(\w+):BOOL=(ON|OFF)$", cache_text)
    options = [(name, value) for name, value in options if name not in removed]
    return [f"-D{name}={'OFF' if value == 'ON' else 'ON'}" for name, value in options]


def test_apply_writes_the_after_tree_and_prints_the_findings(case):
    tree, after = case / "before", read_tree(case / "after")
    wanted = (case / "findings.txt").read_text(encoding="utf-8")
    status = int(
        "until then the version" in wanted or bool(re.search(r"the \w+ \S+ is not ren", wanted))
    )
    findings = tool("apply", cwd=tree, status=status).stdout
    assert read_tree(tree) == after
    assert findings == wanted
    assert "[fixed]" not in tool("apply", cwd=tree, status=status).stdout
    assert read_tree(tree) == after


def test_cmake_generates_the_build_that_was_meant(case):
    if any(b"check_symbol_exists" in data for data in read_tree(case).values()):
        require_compiler()
    if b"[rename-target]" in read_tree(case).get(".cmake-codemod.toml", b""):
        # The build's own folders are named after the targets.
        require_compiler()
        done = tool("apply", "--dry-run", "--verify", "--cmake", CMAKE, cwd=case / "before")
        assert "Identical: CMake generates the same build" in done.stderr
        return
    overlay = read_tree(case / "meant")
    is_upgrade = b"target-version" in read_tree(case).get(".cmake-codemod.toml", b"")
    cmake = CMAKE3 if is_upgrade else CMAKE
    wanted = configure(lay("wanted", read_tree(case / "before") | overlay), DEBUG, cmake=cmake)
    if overlay:
        before = configure(case / "before", DEBUG, succeeds=None, cmake=cmake)
        assert not before.succeeded or outcome(before) != outcome(wanted)
    after = configure(case / "after", DEBUG, cmake=cmake)
    assert outcome(after) == outcome(wanted)
    assert outcome(after) not in [outcome_of_nothing(each, cmake) for each in ("NONE", "C")]
    findings = (case / "findings.txt").read_text(encoding="utf-8").splitlines()
    if not is_upgrade:
        assert after.warnings == ""
    elif all("[fixed]" in finding for finding in findings):
        assert configure(case / "before", DEBUG, succeeds=None).warnings != ""
        assert configure(case / "after", DEBUG).warnings == ""

    # The old names still steer the build, in a build directory that exists.
    settings = tomllib.loads(read_tree(case).get(".cmake-codemod.toml", b"").decode())
    if flags := options_flipped(wanted, settings.get("remove-option", {})):
        default = outcome(wanted)
        assert outcome(after.configure(*flags)) == outcome(wanted.configure(*flags)) != default
