"""What the released versions read or wrote still opens whole.

`data/released-VERSION` has the map that it saved, and the workspace that its `bulk --push --verify`
left, without the clones. `remotes` has the repositories after that push, from `git fast-export`.
`project` has the alias function and the filter that it inserted.
"""

import json
import shutil
from pathlib import Path

import pytest

from codemods import Settings
from codemods.bulk.files import as_json
from codemods.bulk.manifest import read_manifest
from codemods.bulk.workspace import Workspace
from codemods.engine.settings_file import SETTINGS_NAME, read_settings_file
from tests.bulk.support import configure_git, plugin, rows, statuses
from tests.real_cmake import configure
from tests.support import REPOSITORY, git, lay, read_tree, tool

FIRST, SECOND = REPOSITORY / "tests/data/released-0.1.0", REPOSITORY / "tests/data/released-0.2.0"
each_version = pytest.mark.parametrize("data", [FIRST, SECOND], ids=["0.1.0", "0.2.0"])
HOST = "https://git.example.invalid/"
NAMES = ("zip", "viewer", "broken")


def holds(new, old):
    """Whether `new` has all that `old` has. Objects may have gained keys."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


def test_the_settings_file():
    file = read_settings_file(FIRST / SETTINGS_NAME)
    assert file.options == {"format": "json", "color": "never", "jobs": 2}
    assert file.settings({}) == Settings(
        rule=("quote-genex", "rename-options"),
        skip=("filter-llvm-definitions",),
        exclude=("tests/fixtures", "*.generated.cmake"),
        exclude_base=FIRST,
        force_exclude=True,
        quote="needed",
        prefix="ZIP_",
        aliases="error",
        rename_map={"WITH_ZSTD": "ZIP_WITH_ZSTD", "WITH_POLLY": "ZIP_POLLY_BUILD"},
        rename_map_project="Zip",
        commands={
            "vendor_add": {"": "list"},
            "vendor_add_step": {"COMMAND": "command", "": "unknown"},
        },
    )


def test_the_keys_that_the_second_version_added():
    file = read_settings_file(SECOND / SETTINGS_NAME)
    assert file.options == {
        "cmake": ("cmake3",),
        "accept_policy": ("CMP0065",),
        "keep_verified": True,
    }
    assert file.settings({}) == Settings(
        target_version="3.20...4.4",
        standing_jobs=("target_version",),
        accept_policy=("CMP0065",),
        unsafe_fixes=True,
        rename_map={"WITH_ZSTD": "ZIP_WITH_ZSTD"},
        rename_map_project="Zip",
    )


def test_inserted_code_is_left_as_it_is():
    root = shutil.copytree(SECOND / "project", "p")
    assert tool("check", "--rename-map", SECOND / "map.toml", root).stdout == ""


def test_a_further_rename_keeps_the_inserted_code_and_an_old_build_folder_working():
    root = shutil.copytree(SECOND / "project", "p")
    build = configure(root, "-DWITH_ZSTD=OFF", "-DWITH_LZ4=OFF")
    tool("apply", "--prefix=ZIP_", root)
    assert b"option(ZIP_WITH_LZ4" in read_tree(root)["CMakeLists.txt"]
    assert (build.configure().seen, build.flags()) == ("OFF OFF", ["-DA", "-DB=1"])
    assert configure(root, "-DWITH_ZSTD=OFF").seen == "OFF ON"


def test_the_new_name_still_wins_in_a_build_folder_that_an_older_function_made():
    root = shutil.copytree(SECOND / "project", "p")
    build = configure(root, "-DWITH_ZSTD=OFF").configure("-DZIP_WITH_ZSTD=ON")
    tool("apply", "--prefix=ZIP_", root)
    assert build.configure().seen == build.configure().seen == "ON ON"


def test_a_map_with_only_the_first_word_of_its_projects_name_still_renames():
    lay(".", {"CMakeLists.txt": 'project("Zip Lib")\noption(WITH_ZSTD "")\n'})
    tool("apply", "--rename-map", FIRST / "map.toml")
    assert b"option(ZIP_WITH_ZSTD" in read_tree(".")["CMakeLists.txt"]


@pytest.mark.parametrize("name", ["manifest.txt", "manifest.toml"])
def test_the_manifests(name):
    addresses = [entry.location.address for entry in read_manifest(FIRST / name)]
    assert addresses == [f"{HOST}{name}.git" for name in NAMES]


def test_each_key_of_a_manifest():
    first, second, _ = read_manifest(FIRST / "manifest.toml")
    assert (first.ref, first.subdirectory, first.branch) == ("main", "", "zip-fixes")
    assert (first.verify, second.verify) == (("-DWITH_ZSTD=OFF",), None)
    assert first.overrides == {
        "prefix": "ZIP_",
        "rule": ("quote-genex", "rename-options"),
        "skip": ("filter-llvm-definitions",),
        "exclude": ("tests",),
        "rename_map": {"WITH_ZSTD": "ZIP_WITH_ZSTD"},
        "rename_map_project": "Zip",
    }


@each_version
def test_the_report_and_its_files(data):
    tool("bulk-merge", data / "workspace", "--output=all", status=1)
    old, new = read_tree(data / "workspace"), read_tree("all")
    report = json.loads(old["report.json"])
    del report["tool_version"]
    assert holds(json.loads(new["report.json"]), report)
    copied = [name for name in old if name.startswith(("patches/", "pull-requests/"))]
    assert len(copied) == 4 and all(new[name] == old[name] for name in copied)


@pytest.mark.parametrize("name", NAMES)
@each_version
def test_a_workspaces_records(data, name):
    workspace = Workspace(data / "workspace")
    (path,) = workspace.state.glob(f"results/{name}-*.json")
    record = workspace.recall(path.stem)._asdict()
    assert holds(json.loads(as_json(record)), json.loads(path.read_bytes()))


@each_version
def test_a_run_goes_on_in_the_workspace_and_knows_the_pushed_commits_as_its_own(data, monkeypatch):
    shutil.copytree(data / "workspace", "ws")
    before = rows()
    for name, row in zip(NAMES, before.values(), strict=True):
        remote = f"remotes/{name}.git"
        git("init", "--bare", "--initial-branch=main", remote)
        git("-C", remote, "fast-import", input=(data / f"remotes/{name}.export").read_bytes())
        branch = row["branch"] if row["commits"] else "main"
        git("clone", "--branch", branch, remote, Path("ws", row["clone"]))
    configure_git(monkeypatch, f'[url "{Path("remotes").resolve().as_uri()}/"]\ninsteadOf = {HOST}')
    options = ["--workspace=ws", "--push", "--plugin", plugin()]
    if "minimum-version" in before["viewer"]["counts"]:  # Without it, this is another campaign.
        options += ["--target-version=3.20", "--rule=minimum-version"]
        options += ["--rule=quote-genex", "--rule=mark"]
    tool("bulk", data / "manifest.toml", *options, status=1)
    after = rows()
    assert statuses(after) == statuses(before)
    assert [row["clone"] for row in after.values()] == [row["clone"] for row in before.values()]
    assert git("-C", "remotes/viewer.git", "show", "cmake-codemod:CMakeLists.txt")[:8] == "# marked"
