"""Code on disk is read wherever it lies. For code that is not, the old name stays set."""

import errno
import io
import shutil
from pathlib import Path

import pytest

import codemods
from tests.real_cmake import configure
from tests.rules.support import NO_COMPILER, left, project, rewrite, text_of
from tests.support import git, lay, read_tree

RENAMED = {"USE_GUI": "P_USE_GUI"}
OPTION = 'option(USE_GUI "Build the window" ON)\n'
USED = OPTION + "if(USE_GUI)\n  add_custom_target(window)\nendif()\n"
SHOW = 'message(STATUS "seen ${USE_GUI}")\n'
FETCH = "include(FetchContent)\nFetchContent_Declare(kit {})\nFetchContent_MakeAvailable(kit)\n"

# The command, and the file that it needs.
NEEDING = {
    "subdirectory": ("add_subdirectory(addons)\n", {"addons/CMakeLists.txt": SHOW}),
    "include": ("include(addons.cmake)\n", {"addons.cmake": SHOW}),
    "template": ("configure_file(addons.in addons.out)\n", {"addons.in": "@USE_GUI@"}),
}


def assert_it_follows_both_names(root):
    cases = [], ["-DUSE_GUI=OFF"], ["-DP_USE_GUI=OFF"]
    assert [configure(root, *flags).seen for flags in cases] == ["ON", "OFF", "OFF"]


def places_left(plan):
    """The file and line of each finding that asks for a person."""
    return [(f.path.name, f.line) for f in plan.findings if not f.fixed]


@pytest.mark.parametrize("kind", NEEDING)
def test_a_missing_file_is_named_and_gets_the_old_name_once_it_is_there(kind):
    command, files = NEEDING[kind]
    root = project("p", USED + command, head=NO_COMPILER)
    plan = rewrite(root, prefix="P_")
    assert plan.renames == RENAMED
    assert places_left(plan) == [("CMakeLists.txt", 7)]
    assert "addons" in left(plan)
    assert "is not on disk" in left(plan)
    assert_it_follows_both_names(lay(root, files))


@pytest.mark.parametrize("kind", NEEDING)
def test_an_option_that_only_a_missing_file_can_read_is_held_back(kind):
    command, files = NEEDING[kind]
    root = project("p", OPTION + command, head=NO_COMPILER)
    before = read_tree(root)
    assert "never reads it, so it may be meant for addons" in left(rewrite(root, prefix="P_"))
    assert read_tree(root) == before
    assert configure(lay(root, files)).seen == "ON"


def test_an_option_that_nothing_can_read_is_renamed():
    root = project("p", OPTION, head=NO_COMPILER)
    assert left(rewrite(root, prefix="P_")) == ""
    assert configure(root, "-DUSE_GUI=OFF").cache["P_USE_GUI"] == "OFF"


def test_a_folder_outside_a_sparse_checkout_gets_the_old_name():
    command, files = NEEDING["subdirectory"]
    root = project("p", USED + command, files, NO_COMPILER)
    git("init", root)
    git("-C", root, "add", "--all")
    git("-C", root, "commit", "--message", "Start")
    git("-C", root, "sparse-checkout", "set", "cmake")
    assert "addons is not on disk" in left(rewrite(root, prefix="P_"))
    git("-C", root, "sparse-checkout", "disable")
    assert_it_follows_both_names(root)


def test_a_file_that_cannot_be_read_gets_the_old_name(monkeypatch):
    command, files = NEEDING["include"]
    root = project("p", USED + command, files, NO_COMPILER)
    real_open = io.open

    # Permissions would not stop root.
    def refusing_open(path, *arguments, **options):
        if str(path).endswith("addons.cmake"):
            raise PermissionError(errno.EACCES, "Permission denied", str(path))
        return real_open(path, *arguments, **options)

    with monkeypatch.context() as patch:
        patch.setattr("io.open", refusing_open)
        patch.setattr("builtins.open", refusing_open)
        plan = codemods.write(codemods.run(root, codemods.Settings(prefix="P_")))
    assert [error.path.name for error in plan.errors] == ["addons.cmake"]
    assert places_left(plan) == [("CMakeLists.txt", 7)]
    assert_it_follows_both_names(root)


def test_a_file_that_does_not_parse_holds_back_only_the_options_that_it_mentions():
    body = (
        USED + 'option(USE_CLI "" ON)\nmessage(STATUS "seen ${USE_CLI}")\ninclude(addons.cmake)\n'
    )
    root = project("p", body, {"addons.cmake": SHOW + "if(\n"}, NO_COMPILER)
    plan = codemods.write(codemods.run(root, codemods.Settings(prefix="P_")))
    assert [error.path.name for error in plan.errors] == ["addons.cmake"]
    assert plan.renames == {"USE_CLI": "P_USE_CLI"}
    assert "USE_GUI is not renamed" in left(plan)
    lay(root, {"addons.cmake": SHOW})
    assert configure(root, "-DUSE_GUI=OFF").seen == "ON | OFF"


ON_DISK = {
    "subdirectory": "add_subdirectory(../common common)\n",
    "include": "include(../common/Show.cmake)\n",
    "module path": "list(APPEND CMAKE_MODULE_PATH ${CMAKE_SOURCE_DIR}/../common)\ninclude(Show)\n",
    "find module": "set(CMAKE_MODULE_PATH ${CMAKE_SOURCE_DIR}/../common)\nfind_package(Show)\n",
    "package": "find_package(Show CONFIG PATHS ${CMAKE_SOURCE_DIR}/../common)\n",
    "glob": "file(GLOB all ../comm*)\nforeach(one ${all})\n"
    "add_subdirectory(${one} b)\nendforeach()\n",
    "template": "configure_file(../common/Show.cmake s.cmake)\n"
    "include(${CMAKE_BINARY_DIR}/s.cmake)\n",
    "FetchContent": FETCH.format("SOURCE_DIR ${CMAKE_SOURCE_DIR}/../common"),
}


def common_files(code):
    modules = dict.fromkeys(["Show.cmake", "FindShow.cmake", "ShowConfig.cmake"], code)
    return {"CMakeLists.txt": "include(Show.cmake)\n", **modules}


@pytest.mark.parametrize("way", ON_DISK)
def test_code_beside_the_tree_is_read_and_not_changed(way):
    common = lay("common", common_files(SHOW))
    before = read_tree(common)
    root = project("p", USED + ON_DISK[way], head=NO_COMPILER)
    plan = rewrite(root, prefix="P_")
    assert (plan.renames, left(plan)) == (RENAMED, "")
    assert read_tree(common) == before
    assert_it_follows_both_names(root)


@pytest.mark.parametrize("way", ON_DISK)
def test_code_beside_the_tree_that_does_not_use_the_option_gets_no_copy(way):
    lay("common", common_files("set(other 1)\n"))
    root = project("p", OPTION + ON_DISK[way] + SHOW, head=NO_COMPILER)
    assert left(rewrite(root, prefix="P_")) == ""
    assert "set(USE_GUI" not in text_of(root)
    assert_it_follows_both_names(root)


def test_code_beside_the_tree_that_forces_the_option_holds_it_back():
    lay("common", {"CMakeLists.txt": 'set(USE_GUI OFF CACHE BOOL "" FORCE)\n'})
    root = project("p", OPTION + ON_DISK["subdirectory"] + SHOW, head=NO_COMPILER)
    assert "common/CMakeLists.txt:1" in left(rewrite(root, prefix="P_"))
    assert configure(root).seen == "OFF"


def test_vendored_code_that_fetch_content_adds_is_read():
    body = USED + FETCH.format("SOURCE_DIR ${PROJECT_SOURCE_DIR}/vendor/kit")
    root = project("p", body, {"vendor/kit/CMakeLists.txt": SHOW}, NO_COMPILER)
    assert left(rewrite(root, prefix="P_")) == ""
    assert (root / "vendor/kit/CMakeLists.txt").read_text() == SHOW
    assert_it_follows_both_names(root)


@pytest.fixture
def fetching():
    """Commands that fetch an archive, whose code shows the option."""
    archive = shutil.make_archive("kit", "tar", lay("packed", {"CMakeLists.txt": SHOW}))
    return FETCH.format(f'URL "{Path(archive).resolve().as_posix()}"')


def test_fetched_code_is_named_and_gets_the_old_name(fetching):
    root = project("p", USED + fetching, head=NO_COMPILER)
    plan = rewrite(root, prefix="P_")
    assert plan.renames == RENAMED
    assert places_left(plan) == [("CMakeLists.txt", 9)]
    assert "kit comes from elsewhere" in left(plan)
    assert_it_follows_both_names(root)


def test_an_option_that_only_fetched_code_can_read_is_held_back(fetching):
    root = project("p", OPTION + fetching, head=NO_COMPILER)
    before = read_tree(root)
    assert "never reads it, so it may be meant for kit" in left(rewrite(root, prefix="P_"))
    assert read_tree(root) == before
    assert configure(root).seen == "ON"


def test_an_option_that_the_project_never_reads_stays_set_for_a_package():
    root = project("p", OPTION + "find_package(Kit REQUIRED)\n", head=NO_COMPILER)
    assert rewrite(root, prefix="P_").renames == RENAMED
    package = f"-DKit_DIR={lay('installed', {'KitConfig.cmake': SHOW})}"
    assert configure(root, package).seen == "ON"
    assert configure(root, package, "-DP_USE_GUI=OFF").seen == "OFF"
