"""A clone has no submodules, and what lies around it is not the repository's."""

from pathlib import Path

import pytest

from tests.bulk.support import BRANCH, Remote, bulk, clone_of, manifest, statuses
from tests.real_cmake import configure
from tests.rules.support import NO_COMPILER
from tests.support import git, lay

USED = NO_COMPILER + 'option(USE_GUI "" ON)\nif(USE_GUI)\n  add_custom_target(window)\nendif()\n'
SHOW = 'message(STATUS "seen ${USE_GUI}")\n'
LOCAL_SUBMODULES = ("-c", "protocol.file.allow=always")


def test_a_submodule_is_named_for_the_reviewer_and_keeps_its_option():
    kit = Remote("kit", {"CMakeLists.txt": NO_COMPILER + 'option(USE_GUI "" OFF)\n' + SHOW})
    app = Remote("app", {"CMakeLists.txt": USED + "add_subdirectory(libs/kit)\n"})
    git("-C", app.work, *LOCAL_SUBMODULES, "submodule", "add", kit.url, "libs/kit")
    app.push({})
    assert configure(app.work).seen == "ON"

    manifest(app)
    assert statuses(bulk("--prefix=P_", "--push")) == {"app": "pushed"}
    (pull_request,) = Path("ws/pull-requests").iterdir()
    for page in (Path("ws/report.md"), pull_request):
        assert "libs/kit is not on disk" in page.read_text(encoding="utf-8")

    app.check_out(BRANCH)
    assert configure(app.work).seen == "ON"
    assert configure(app.work, "-DP_USE_GUI=OFF").seen == "OFF"


@pytest.mark.parametrize(
    "command",
    [
        'add_subdirectory("{}" common)',
        'include("{}/CMakeLists.txt")',
        'FetchContent_Declare(common SOURCE_DIR "{}")\nFetchContent_MakeAvailable(common)',
    ],
)
@pytest.mark.parametrize("is_relative", [False, True])
def test_code_outside_the_clone_is_not_read(command, is_relative):
    # If this were read, it would hold the rename back.
    common = lay("common", {"CMakeLists.txt": 'set(USE_GUI OFF CACHE BOOL "" FORCE)\n'})
    path = "../../../../common" if is_relative else common.as_posix()
    body = f"{USED}include(FetchContent)\n{command.format(path)}\n"
    manifest(Remote("app", {"CMakeLists.txt": body}))
    (row,) = bulk("--prefix=P_").values()
    assert (clone_of(row) / path).resolve() == common
    assert row["renames"] == {"USE_GUI": "P_USE_GUI"}
    assert ["by their old names" in remark["message"] for remark in row["left"]] == [True]

    lay(common, {"CMakeLists.txt": SHOW})
    assert configure(clone_of(row), "-DP_USE_GUI=OFF").seen == "OFF"
