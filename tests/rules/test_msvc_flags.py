"""An upgrade keeps the flags that MSVC gets. CMake generates for it without running it."""

import json
import re
from pathlib import Path

import pytest

from codemods import Settings, run, write
from tests.real_cmake import configure
from tests.support import CMAKE, CMAKE3, SOURCES, lay

PRETENDED_MSVC = """\
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_RC_COMPILER ${CMAKE_COMMAND})
foreach(language C CXX)
  set(CMAKE_${language}_COMPILER ${CMAKE_COMMAND})
  set(CMAKE_${language}_COMPILER_ID MSVC)
  set(CMAKE_${language}_COMPILER_ID_RUN 1)
  set(CMAKE_${language}_COMPILER_FORCED 1)
  set(CMAKE_${language}_COMPILER_VERSION 19.30)
  set(CMAKE_${language}_STANDARD_COMPUTED_DEFAULT 11)
  set(CMAKE_${language}_EXTENSIONS_COMPUTED_DEFAULT OFF)
  set(MSVC_${language}_ARCHITECTURE_ID x64)
endforeach()
"""
HEAD = "cmake_minimum_required(VERSION {})\nproject(demo C)\n"
LIBRARY = "add_library(a STATIC a.c)\n"
KINDS = (r"M[DT]d?", r"Z[iI7]", r"RTC\w+")


def replacing(old, new, name="CMAKE_C_FLAGS_DEBUG"):
    return f'string(REGEX REPLACE "{old}" "{new}" {name} "${{{name}}}")\n'


def flags_that_count(root, cmake=CMAKE):
    """The last flag of each kind, for each object file of each configuration."""
    toolchain = lay("msvc", {"toolchain.cmake": PRETENDED_MSVC}).resolve() / "toolchain.cmake"
    build = configure(root, f"--toolchain={toolchain}", generator="Ninja Multi-Config", cmake=cmake)
    found = {}
    for entry in json.loads((build.folder / "compile_commands.json").read_text()):
        flags = [re.findall(rf" [-/]({kind})\b", entry["command"])[-1:] for kind in KINDS]
        found[Path(entry["output"]).parts[-2:]] = flags
    return found


def project(folder, version, body):
    return lay(folder, {**SOURCES, "x.cc": "", "CMakeLists.txt": HEAD.format(version) + body})


def upgrade(root):
    return write(run(root, Settings(target_version="3.16...4.4", rule=("minimum-version",))))


CHANGED = {
    "below the target": LIBRARY + replacing("/MD", "/MT"),
    "for one of two languages": replacing("/MD", "/MT")
    + "enable_language(CXX)\nadd_library(a STATIC a.c x.cc)\n",
    "to a computed flag": "set(crt /MT)\n" + replacing("/M[DT]d?", "${crt}") + LIBRARY,
    "through a variable": 'set(crt /MTd)\nstring(APPEND CMAKE_C_FLAGS_DEBUG " ${crt}")\n' + LIBRARY,
    "overwritten": 'set(CMAKE_C_FLAGS_DEBUG "/Od /Z7")\n' + LIBRARY,
    "in a loop": 'foreach(v CMAKE_C_FLAGS_DEBUG)\nset(${v} "${${v}} /MT")\nendforeach()\n'
    + LIBRARY,
    "a computed pattern": "set(old /MD)\n" + replacing("${old}", "/MT") + LIBRARY,
    "without the slash": replacing("MD", "MT", "CMAKE_C_FLAGS_RELEASE") + LIBRARY,
    "with dashes": "if(MSVC)\nset(CMAKE_C_FLAGS_RELEASE -O2)\nendif()\n" + LIBRARY,
    "tested": 'if(NOT CMAKE_C_FLAGS_RELEASE MATCHES "/MD")\nadd_compile_options(/MT)\nendif()\n'
    + LIBRARY,
    "debug information": replacing("/Zi", "/Z7") + LIBRARY,
    "runtime checks": replacing("/RTC(su|[1su])", "") + LIBRARY,
}


@pytest.mark.parametrize("name", CHANGED)
def test_a_flag_that_the_project_changes_is_put_back(name):
    root = project("p", "3.10", CHANGED[name])
    wanted = flags_that_count(root)
    assert flags_that_count(project("bumped", "3.16...4.4", CHANGED[name])) != wanted
    plan = upgrade(root)
    assert plan.changes and not plan.held and not plan.errors
    assert flags_that_count(root) == flags_that_count(root, CMAKE3) == wanted


def test_a_parent_project_still_chooses_the_runtime():
    child = project("parent/child", "3.10", CHANGED["below the target"])
    parent = project("parent", "3.16", "add_subdirectory(child)\n")
    wanted = flags_that_count(parent)
    assert upgrade(child).changes
    assert flags_that_count(parent) == wanted


@pytest.mark.parametrize(
    "body",
    [
        'set(CMAKE_C_FLAGS_RELEASE "${CMAKE_C_FLAGS_RELEASE} /GL" CACHE STRING "" FORCE)\n',
        "enable_language(Fortran)\n",
    ],
    ids=["the cache is forced", "another language has the flag"],
)
def test_the_version_is_held_where_the_flag_cannot_be_put_back(body):
    (held,) = upgrade(project("p", "3.10", CHANGED["below the target"] + body)).held
    assert held.details["policy"] == "CMP0091"


def test_flags_for_another_compiler_or_beside_the_defaults_need_no_edit():
    body = 'set(CMAKE_C_FLAGS_RELEASE "-O3")\nstring(APPEND CMAKE_C_FLAGS_DEBUG " /Od /Zi")\n'
    upgrade(root := project("p", "3.10", body + LIBRARY))
    assert (root / "CMakeLists.txt").read_text() == HEAD.format("3.16...4.4") + body + LIBRARY
