"""Paths that work on Windows or macOS. The rules follow them on every system."""

import os

import pytest

import codemods
from codemods.model import Absence
from tests.model.support import Modelled
from tests.real_cmake import configure
from tests.rules.support import NO_COMPILER, project, rewrite
from tests.support import lay, read_tree

OPTION = 'option(WITH_X "x" ON)\nif(WITH_X)\nendif()\n'
SHOW = 'message(STATUS "seen ${WITH_X}")\n'


def renamed(folder, body, files):
    """What a rename changes, in lower case and with slashes."""
    root = project(folder, OPTION + body, files, NO_COMPILER)
    plan = rewrite(root, prefix="P_")
    assert plan.renames == {"WITH_X": "P_WITH_X"}
    assert [finding.message for finding in plan.findings if not finding.fixed] == []
    texts = read_tree(root).items()
    return {name.lower(): data.lower().replace(b"\\\\", b"/") for name, data in texts}


def assert_cmake_agrees(folder, is_portable=False):
    if is_portable or os.path.exists(f"{folder}/cmakelists.TXT"):
        assert configure(folder).seen == "ON"
        assert configure(folder, "-DP_WITH_X=OFF").seen == "OFF"


TEMPLATE = {"sub/t.in": "@WITH_X@"}
MODULES = 'list(APPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_SOURCE_DIR}/sub")\n'
# The commands, the name in them, another way to write it, and the files.
SPELLINGS = {
    "template": ("configure_file(% t.out)", "sub/t.in", "Sub/T.in", TEMPLATE),
    "template with a backslash": ('configure_file("%" t.out)', "sub/t.in", r"sub\\t.in", TEMPLATE),
    "template in a function": (
        "function(f)\n  configure_file(% t.out)\nendfunction()\nf()",
        "sub/t.in",
        "SUB/t.IN",
        TEMPLATE,
    ),
    "template that is read": (
        'file(READ % t)\nstring(CONFIGURE "${t}" t)\nmessage(STATUS "seen ${t}")',
        "sub/t.in",
        "sub/T.in",
        TEMPLATE,
    ),
    "include": ("include(%)", "sub/a.cmake", "Sub/A.cmake", {"sub/a.cmake": SHOW}),
    "include with a backslash": (
        'include("%")',
        "sub/a.cmake",
        r"sub\\a.cmake",
        {"sub/a.cmake": SHOW},
    ),
    "module": (MODULES + "include(%)", "show", "Show", {"sub/show.cmake": SHOW}),
    "package": (MODULES + "find_package(%)", "Kit", "KIT", {"sub/FindKit.cmake": SHOW}),
    "subdirectory": ("add_subdirectory(%)", "sub", "SUB", {"sub/CMakeLists.txt": SHOW}),
}


@pytest.mark.parametrize("kind", SPELLINGS)
def test_another_spelling_of_a_path_gives_the_same_rename(kind):
    body, exact, other, files = SPELLINGS[kind]
    expected = renamed("a", body.replace("%", exact) + "\n", files)
    assert renamed("b", body.replace("%", other) + "\n", files) == expected
    assert_cmake_agrees("b")


def test_a_directory_listfile_in_another_case_is_rewritten():
    expected = renamed("a", "add_subdirectory(sub)\n", {"sub/CMakeLists.txt": SHOW})
    assert renamed("b", "add_subdirectory(sub)\n", {"sub/Cmakelists.txt": SHOW}) == expected
    assert_cmake_agrees("b")


def test_a_top_listfile_in_another_case_is_the_projects_top():
    files = {"cmakelists.txt": NO_COMPILER + "include(o.cmake)\n" + SHOW, "o.cmake": OPTION}
    root = lay("p", files)
    rewrite(root, prefix="P_")
    assert "${P_WITH_X}" in (root / "cmakelists.txt").read_text()
    assert_cmake_agrees("p")


@pytest.mark.parametrize(
    "body",
    [
        "get_filename_component(t sub/t.in ABSOLUTE)\nconfigure_file(${t} t.out)\n",
        "get_filename_component(d sub ABSOLUTE)\nconfigure_file(${d}/t.in t.out)\n",
        "get_filename_component(d ${PROJECT_SOURCE_DIR}/sub/t.in DIRECTORY)\n"
        "configure_file(${d}/t.in t.out)\n",
    ],
    ids=["file", "folder", "parent"],
)
def test_a_template_behind_an_absolute_path_keeps_its_value(body):
    renamed("p", body, TEMPLATE)
    assert_cmake_agrees("p", is_portable=True)


@pytest.mark.parametrize("path", ["/usr/share/kit/t.in", "Q:/kit/t.in"])
def test_either_systems_absolute_path_is_no_missing_file_of_the_project(path):
    (unseen,) = Modelled(f"configure_file({path} t.out)\n").model.unseen
    assert unseen.absence is Absence.PACKAGE


def test_a_search_may_go_past_a_module_in_another_case():
    p = Modelled("find_package(ZLIB) # here\n", {"FindZlib.cmake": ""})
    assert p.model.callees(p["here"])[:2] == ((p.file("FindZlib.cmake"),), Absence.PACKAGE)


def test_a_files_role_does_not_depend_on_the_case_of_its_name():
    body = "install(FILES Use.cmake DESTINATION .)\nexecute_process(COMMAND cmake -P Run.cmake)\n"
    p = Modelled(body, {"use.cmake": "", "run.cmake": ""})
    assert p.model.roles(p.file("use.cmake")).is_installed
    assert p.model.roles(p.file("run.cmake")).is_script


def test_the_exact_name_wins_where_both_can_exist():
    p = Modelled("include(a.cmake) # here\n", {"A.cmake": "", "a.cmake": ""})
    if not {"A.cmake", "a.cmake"} <= set(os.listdir("p")):
        pytest.skip("needs POSIX: names that differ only in case")
    assert [file.path.name for file in p.model.callees(p["here"]).units] == ["a.cmake"]


def test_a_link_that_git_wrote_as_a_file_is_set_aside():
    plan = codemods.run(lay("p", {"a.cmake": "set(a)\n", "sub/link.cmake": "../a.cmake"}))
    assert (plan.errors, plan.skipped) == ((), {"link checked out as a file": 1})
