"""A module of the build that also runs apart from it: in a generated script, or another project."""

import subprocess

import pytest

import codemods
from tests.model.support import Modelled
from tests.real_cmake import configure
from tests.rules.support import NO_COMPILER, left, project, rewrite
from tests.support import CMAKE, read_tree

OPTION = 'option(WITH_X "" ON)\ninclude(shared.cmake)\n'
SHARED = 'if(WITH_X)\n  message(STATUS "seen on")\nelse()\n  message(STATUS "seen off")\nendif()\n'
SCRIPT = "set(WITH_X ${WITH_X})\ninclude(${CMAKE_SOURCE_DIR}/shared.cmake)"
INSTALL = "install(SCRIPT ${CMAKE_BINARY_DIR}/made.cmake)\n"
WAYS = {
    "install(CODE)": f'install(CODE "{SCRIPT}")\n',
    "code in a variable": f'set(code "{SCRIPT}")\ninstall(CODE "${{code}}")\n',
    "a template": "configure_file(made.cmake.in made.cmake)\n" + INSTALL,
    "file(GENERATE)": f'file(GENERATE OUTPUT made.cmake CONTENT "{SCRIPT}")\n' + INSTALL,
}
INNER = {"inner/CMakeLists.txt": NO_COMPILER + "include(../shared.cmake)\n"}
REMOVAL = {"remove_option": {"WITH_X": "ON"}, "named_jobs": ("remove_option",)}


def with_script(way, script=SCRIPT):
    files = {"shared.cmake": SHARED, "made.cmake.in": script}
    return project("p", OPTION + WAYS[way].replace(SCRIPT, script), files, NO_COMPILER)


def installing(root):
    """What the installation prints."""
    command = [CMAKE, "--install", str(configure(root).folder)]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


@pytest.mark.parametrize("way", WAYS)
def test_a_generated_script_still_gives_the_module_its_option(way):
    root = with_script(way)
    assert "WITH_X" in rewrite(root, prefix="P_").renames
    assert configure(root).seen == "on"
    assert "seen on" in installing(root)


@pytest.mark.parametrize("way", WAYS)
def test_a_variable_that_a_generated_script_sets_is_a_doubt(way):
    root = with_script(way)
    listfile = root / "CMakeLists.txt"
    listfile.write_text(listfile.read_text().replace('option(WITH_X "" ON)', "set(WITH_X ON)"))
    settings = codemods.Settings(rename_variable={"WITH_X": "X"}, named_jobs=("rename_variable",))
    assert "may set it for a script" in left(codemods.run(root, settings))


@pytest.mark.parametrize("way", WAYS)
def test_a_removed_option_is_not_folded_where_a_script_never_had_it(way):
    root = with_script(way, SCRIPT.partition("\n")[2])
    codemods.write(codemods.run(root, codemods.Settings(**REMOVAL)))
    assert configure(root).seen == "on"
    assert "seen off" in installing(root)


@pytest.mark.parametrize("running", [*WAYS.values(), "install(SCRIPT shared.cmake)\n"])
def test_the_model_is_not_sure_of_what_such_a_module_reads(running):
    files = {"shared.cmake": "message(${V}) # here\n", "made.cmake.in": SCRIPT}
    value = Modelled("set(V a)\ninclude(shared.cmake)\n" + running, files).value()
    assert value.literal is None


def test_a_project_that_shares_a_module_gets_the_alias_too():
    root = project("p", OPTION, {"shared.cmake": SHARED, **INNER}, NO_COMPILER)
    rewrite(root, prefix="P_")
    assert configure(root / "inner", "-DWITH_X=ON").seen == "on"


def test_a_removed_option_is_not_folded_for_a_project_that_never_had_it():
    root = project("p", OPTION, {"shared.cmake": SHARED, **INNER}, NO_COMPILER)
    codemods.write(codemods.run(root, codemods.Settings(**REMOVAL)))
    assert (configure(root).seen, configure(root / "inner").seen) == ("on", "off")


@pytest.mark.parametrize("job", [{"prefix": "P_"}, REMOVAL])
def test_a_sample_that_adds_the_whole_project_makes_no_difference(job):
    sample = {"sample/CMakeLists.txt": NO_COMPILER + "add_subdirectory(.. all)\n"}
    for name, more in (("with", sample), ("without", {})):
        root = project(name, OPTION, {"shared.cmake": SHARED, **more}, NO_COMPILER)
        codemods.write(codemods.run(root, codemods.Settings(**job)))
    assert read_tree("with") == read_tree("without") | {k: v.encode() for k, v in sample.items()}
