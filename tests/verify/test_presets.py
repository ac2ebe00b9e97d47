"""A preset means to verification what it means to a user's first run."""

import json

import pytest

from codemods.verify import Outcome
from tests.real_cmake import version
from tests.support import lay
from tests.verify.pairs import NO_COMPILER, compare, texts

pytestmark = pytest.mark.skipif(version() < (3, 30), reason="needs version 9 of the presets")
OFFERS = "add_library(t INTERFACE)\ntarget_compile_options(t INTERFACE @)\n"


def presets(**fields):
    preset = {"name": "p", "generator": "Ninja", **fields}
    return json.dumps({"version": 9, "configurePresets": [preset]})


def including(path):
    return json.dumps({"version": 9, "include": [path]})


def compare_offers(files, code=OFFERS):
    sides = (code.replace("@", flag) for flag in ("-a", "-b"))
    return compare(*sides, files, NO_COMPILER, presets=["p"])


@pytest.mark.parametrize("folder", ["${fileDir}/out/gen", "${sourceParentDir}/beside"])
def test_a_preset_is_included_through_a_macro_with_the_toolchain_beside_it(folder):
    place = folder.replace("${fileDir}/", "").replace("${sourceParentDir}", "..")
    files = {
        "CMakeUserPresets.json": including(f"{folder}/p.json"),
        f"{place}/p.json": presets(toolchainFile=f"${{sourceDir}}/{place}/toolchain.cmake"),
        f"{place}/toolchain.cmake": "",
        "out/CMakeCache.txt": "",
        "out/CMakeFiles/x": "",
    }
    assert compare_offers(files).outcome is Outcome.DIFFERENT


def test_the_hook_that_an_included_preset_sets_is_not_overridden():
    variables = {"CMAKE_PROJECT_INCLUDE": "${sourceDir}/hook.cmake"}
    files = {
        "CMakePresets.json": including("more.json"),
        "more.json": presets(cacheVariables=variables),
        "hook.cmake": "set(HOOKED ON)\n",
    }
    result = compare_offers(files, f"if(HOOKED)\n{OFFERS}endif()\n")
    assert texts(result) == ["t: INTERFACE_COMPILE_OPTIONS item -a became -b [--preset p]"]


def test_it_says_so_if_the_project_leaves_no_hook_free():
    hook = (lay(".", {"hook.cmake": ""}) / "hook.cmake").as_posix()
    defines = [f"CMAKE_PROJECT_INCLUDE={hook}", f"CMAKE_PROJECT_INCLUDE_BEFORE={hook}"]
    (note,) = compare("", "", head=NO_COMPILER, defines=defines).notes
    assert note.startswith("Not compared: usage requirements")


def test_a_strict_preset_is_not_tripped():
    strict = presets(
        warnings={"dev": True, "deprecated": True, "uninitialized": True, "unusedCli": True},
        errors={"dev": True, "deprecated": True},
    )
    result = compare_offers({"CMakePresets.json": strict})
    assert (len(result.differences), result.coverage.ran) == (1, 1)
