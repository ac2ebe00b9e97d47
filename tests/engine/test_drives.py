"""Windows only: drive letters, two drives, and a share on the network."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from tests.model.support import Modelled
from tests.real_cmake import configure
from tests.rules.support import NO_COMPILER
from tests.support import REPOSITORY, lay, read_tree, tool

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows")

BEFORE, AFTER = b"set(a $<1:b>)\n", b'set(a "$<1:b>")\n'
OPTION = NO_COMPILER + 'option(WITH_X "x" ON)\nif(WITH_X)\nendif()\n'


@pytest.fixture
def other_drive():
    """A folder on the repository's drive, which under Wine is not that of the temporary files."""
    if REPOSITORY.drive == Path.cwd().drive:
        pytest.skip("needs a second drive")
    with TemporaryDirectory(prefix=".venv-", dir=REPOSITORY) as folder:
        yield Path(folder)


def test_a_project_on_another_drive_than_the_working_directory(other_drive):
    root = lay(other_drive, {"a.cmake": BEFORE})
    assert f"{root.as_posix()}/a.cmake:1:7" in tool("check", root, status=1).stdout
    assert f"{root.name}/a.cmake" in tool("check", "--format=sarif", root, status=1).stdout
    assert tool("apply", "--dry-run", root).stdout.startswith("--- a/a.cmake")
    tool("apply", root)
    assert read_tree(root) == {"a.cmake": AFTER}


def test_two_drives_in_one_run(other_drive):
    roots = [lay(folder, {"a.cmake": BEFORE}) for folder in ("p", other_drive)]
    for form in ("--format=json", "--format=github", "--stat"):
        assert f"{roots[1].name}/a.cmake" in tool("check", form, *roots, status=1).stdout
    assert roots[1].drive in tool("apply", "-n", "--color=always", *roots).stdout
    assert "another drive" in tool("apply", "-n", *roots, status=2).stderr
    assert "one drive" in tool("apply", "--verify", *roots, status=2).stderr
    tool("apply", *roots)
    assert [read_tree(root) for root in roots] == [{"a.cmake": AFTER}] * 2


@pytest.mark.parametrize("is_named", [False, True])
def test_a_directory_that_is_added_from_another_drive_follows_a_rename(is_named, other_drive):
    body = 'option(WITH_Y "y" ON)\nmessage(STATUS "seen ${WITH_X}")\n'
    added = lay(other_drive, {"CMakeLists.txt": NO_COMPILER + body})
    root = lay("p", {"CMakeLists.txt": f'{OPTION}add_subdirectory("{added.as_posix()}" added)\n'})
    tool("apply", "--prefix=P_", root, *([added] if is_named else []))
    assert [configure(root, *flags).seen for flags in ([], ["-DP_WITH_X=OFF"])] == ["ON", "OFF"]


def test_a_drive_letter_in_lower_case_is_the_same_drive():
    root = lay("p", {"t.in": "@WITH_X@"})
    template = root.drive.lower() + root.as_posix()[2:] + "/t.in"
    lay(root, {"CMakeLists.txt": f'{OPTION}configure_file("{template}" t.out)\n'})
    tool("apply", "--prefix=P_", str(root).lower())
    assert configure(root, "-DP_WITH_X=OFF").seen == "OFF"


def test_a_path_on_a_network_share_keeps_its_two_slashes():
    p = Modelled("get_filename_component(V //host/share/a/../b ABSOLUTE)\nmessage(a) # here\n")
    assert p.value().words == {"//host/share/b"}
