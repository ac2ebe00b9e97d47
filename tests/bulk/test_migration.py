"""What a run makes of a repository."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.bulk.support import (
    BRANCH,
    PROJECT,
    QUOTED,
    UNQUOTED,
    Remote,
    bulk,
    clone_of,
    configure_git,
    manifest,
    plugin,
    posix_only,
    rows,
    script,
    statuses,
)
from tests.support import HEAD, git, lay


def test_a_run_commits_in_the_workspace_and_pushes_only_when_asked():
    remote = Remote("lib")
    base = remote.push({"later.txt": "x"})
    manifest(remote)
    row = bulk()["lib"]
    assert (row["status"], row["base_branch"], row["base_commit"]) == ("committed", "main", base)
    assert row["counts"] == {"quote-genex": {"fixed": 1, "left": 0}}
    assert not remote.tip()
    clone = clone_of(row)
    assert clone.name == "lib"
    assert git("-C", clone, "status", "--short", "--branch") == f"## {BRANCH}\n"
    assert (clone / "CMakeLists.txt").read_text() == HEAD + QUOTED
    assert git("-C", clone, "rev-list", "--count", "HEAD") == "2\n", "the clone is shallow"

    assert bulk("--push")["lib"]["status"] == "pushed"
    assert remote.tip() == row["commits"][0]["id"]
    assert remote.tip("main") == base
    assert remote.git("for-each-ref", "--format=%(refname:short)").split() == [BRANCH, "main"]


def test_a_dry_run_writes_a_patch_that_applies_and_nothing_else():
    remote = Remote("lib", {"sub dir/CMakeLists.txt": HEAD + UNQUOTED})
    manifest(remote)
    row = bulk("--dry-run", "--push")["lib"]
    assert (row["status"], row["commits"], row["pull_request"]) == ("patched", [], None)
    assert not remote.tip()
    assert git("-C", clone_of(row), "status", "--short", "--branch") == "## main...origin/main\n"
    git("-C", remote.work, "apply", Path("ws", row["patch"]).resolve())
    assert (remote.work / "sub dir/CMakeLists.txt").read_text() == HEAD + QUOTED


def test_each_rule_gets_its_own_commit_which_says_what_and_why():
    remote = Remote("lib")
    manifest(remote)
    adds = 'return [Edit(file.path.with_name("new.cmake"), 0, 0, "# marked\\n")]'
    row = bulk("--push", "--plugin", plugin(adds))["lib"]
    subjects = ["Quote CMake generator expressions", "Apply mark to the CMake files"]
    assert remote.subjects() == subjects == [commit["subject"] for commit in row["commits"]]
    assert remote.read(branch=f"{BRANCH}~") == HEAD + QUOTED
    assert remote.read() == "# marked\n" + HEAD + QUOTED
    assert remote.git("diff", "--name-only", f"{BRANCH}~", BRANCH) == "CMakeLists.txt\nnew.cmake\n"
    message = remote.git("log", "-1", "--format=%an%n%B", f"{BRANCH}~")
    assert message.startswith("Test\n")
    assert "CMake splits an unquoted argument" in message
    assert "1 change in 1 file:\n\n  - CMakeLists.txt\n" in message
    body = Path("ws", row["pull_request"]["body_file"]).read_text()
    assert all(text in body for text in (*subjects, "Marks the project.", "not verified"))


def test_bad_remotes_each_get_a_clear_row_and_stop_no_other():
    rejecting, good = Remote("rejecting"), Remote("good")
    rejecting.hook("pre-receive", "echo 'frozen until Monday' >&2; exit 1")
    broken = Remote("broken", {**PROJECT, "bad.cmake": "if(\n"})
    Path("plain").mkdir()
    gone = Path("gone.git").resolve().as_uri()
    others = [Remote("empty", None), Remote("docs", {"README": "x"}), broken]
    manifest("missing.git", gone, "plain", rejecting, *others, good)
    found = bulk("--push", status=1)
    assert {name: row["error"] and row["error"].split(":")[0] for name, row in found.items()} == {
        "missing": "the repository does not exist",
        "gone": "there is no git repository here, or this is not its top folder",
        "plain": "there is no git repository here, or this is not its top folder",
        "rejecting": "the remote rejected the push (pre-receive hook declined)\nremote",
        "empty": "the repository is empty",
        "docs": None,
        "broken": "bad.cmake",
        "good": None,
    }
    assert "frozen until Monday" in found["rejecting"]["error"]
    assert (found["docs"]["status"], found["good"]["status"]) == ("unchanged", "pushed")
    assert good.tip() and not broken.tip()
    assert "the repository is empty" in Path("ws/report.md").read_text()


def test_an_empty_remote_is_migrated_once_it_has_commits():
    remote = Remote("lib", None)
    manifest(remote)
    bulk(status=1)
    remote.push(PROJECT)
    assert statuses(bulk("--push")) == {"lib": "pushed"}


def test_the_only_branch_stands_in_for_a_default_branch_that_does_not_exist():
    remotes = [Remote("by-url"), Remote("by-path")]
    for remote in remotes:
        remote.git("symbolic-ref", "HEAD", "refs/heads/master")
    manifest(remotes[0], remotes[1].path)
    assert [row["base_branch"] for row in bulk("--push").values()] == ["main", "main"]
    assert [len(remote.subjects()) for remote in remotes] == [1, 1]
    assert all(row["reused"] for row in bulk("--push").values())


def test_refs_and_subdirectories_of_one_repository_get_a_branch_each():
    remote = Remote("mono", {f"{name}/CMakeLists.txt": HEAD + UNQUOTED for name in "ab"})
    first = remote.tip("main")
    remote.git("tag", "--annotate", "--message=v1", "v1", "main")
    release = remote.push({"r": ""}, "release")
    newest = remote.push({"m": ""})
    entries = {
        "subdirectory = 'a'": (BRANCH, newest, "a"),
        "subdirectory = '.\\b\\'": (f"{BRANCH}-b", newest, "b"),
        "ref = 'release'\nexclude = ['a']": (f"{BRANCH}-release", release, "b"),
        "ref = 'v1'\nbranch = 'own/name'": ("own/name", first, "ab"),
        f"ref = '{first[:9]}'": (f"{BRANCH}-{first[:9]}", first, "ab"),
    }
    bad = ["ref = 'relaese'", "ref = 'abcdef012'", "subdirectory = 'c'"]
    manifest(*(f"[[repository]]\nurl = '{remote.url}'\n{keys}" for keys in [*entries, *bad]))
    found = bulk("--push", status=1)
    for branch, base, folders in entries.values():
        assert remote.git("rev-parse", f"{branch}~").strip() == base
        changed = remote.git("diff", "--name-only", base, branch).split()
        assert changed == [f"{folder}/CMakeLists.txt" for folder in folders]
    assert [row["error"] for row in found.values() if row["error"]] == [
        "there is no branch or tag 'relaese'; did you mean 'release'?",
        "there is no branch, tag or commit 'abcdef012'",
        "the repository has no folder c",
    ]
    assert sum(row["reused"] for row in bulk("--push", status=1).values()) == len(entries)


def test_a_repositorys_own_settings_apply_and_the_command_line_wins():
    settings = {".cmake-codemod.toml": "skip = ['quote-genex']\n"}
    wrong = {".cmake-codemod.toml": "skpi = []\n"}
    manifest(Remote("lib", PROJECT | settings), Remote("wrong", PROJECT | wrong))
    found = bulk(status=1)
    assert found["lib"]["status"] == "unchanged"
    assert found["wrong"]["error"].startswith(".cmake-codemod.toml: unknown key 'skpi'")
    assert bulk("--rule", "quote-genex", "--only", "lib")["lib"]["status"] == "committed"


@posix_only
def test_line_ends_modes_and_odd_names_are_kept(monkeypatch):
    odd = 'q"u\\o\nte é/CMakeLists.txt'
    remote = Remote("lib", {"CMakeLists.txt": UNQUOTED.replace("\n", "\r\n"), odd: UNQUOTED})
    (remote.work / odd).chmod(0o755)
    remote.push({".gitattributes": "*.cmake eol=crlf\n", "lf.cmake": UNQUOTED})
    configure_git(monkeypatch, "[core]\nautocrlf = true\n")
    manifest(remote)
    bulk("--push")
    assert remote.read() == QUOTED.replace("\n", "\r\n")
    assert remote.read("lf.cmake") == remote.read(odd) == QUOTED
    assert remote.git("diff", "--summary", "main", BRANCH) == ""


@pytest.mark.skipif(not shutil.which("ssh-keygen"), reason="signs with ssh-keygen")
def test_commits_are_signed_if_the_user_signs_and_still_known_as_ours(monkeypatch):
    remote = Remote("lib")
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", "key"], check=True)
    key = Path("key").resolve().as_posix()
    signing = f"[commit]\ngpgSign = yes\n[gpg]\nformat = ssh\n[user]\nsigningKey = {key}\n"
    configure_git(monkeypatch, signing)
    manifest(remote)
    bulk("--push")
    assert "BEGIN SSH SIGNATURE" in remote.git("cat-file", "commit", BRANCH)
    bulk("--push", "--plugin", plugin())
    assert len(remote.subjects()) == 2


@posix_only
@pytest.mark.parametrize("condition", ["gitdir:{}/ws/", "hasconfig:remote.*.url:work:**"])
def test_settings_that_hold_only_for_some_repositories_apply(condition, monkeypatch):
    remote = Remote("lib")
    ssh = script("ssh", f'cd {remote.path.parent}; exec sh -c "$2"')
    lay(
        ".",
        {"work": f"[user]\nname = At Work\n[core]\nsshCommand = {ssh}\n[ssh]\nvariant = simple"},
    )
    # Should the settings be missed, this ssh fails where the real one would look for a host.
    fallback = script("bin/ssh", "exit 1").parent
    monkeypatch.setenv("PATH", f"{fallback}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.delenv("GIT_AUTHOR_NAME")
    configure_git(monkeypatch, f'[includeIf "{condition.format(Path.cwd())}"]\npath = work')
    manifest("repository = [{ url = 'work:lib.git', ref = 'main' }]")
    bulk("--push")
    assert remote.git("log", "-1", "--format=%an", BRANCH) == "At Work\n"


def test_a_missing_identity_is_explained(monkeypatch):
    manifest(Remote("lib"))
    configure_git(monkeypatch, "[user]\nuseConfigOnly = true\n")
    monkeypatch.delenv("GIT_AUTHOR_EMAIL")
    assert "set user.name and user.email" in bulk(status=1)["lib"]["error"]


def test_workers_need_no_fork():
    manifest(Remote("a"), Remote("b"))
    start = "import multiprocessing as m, codemods.cli as c; m.set_start_method('spawn'); c.main()"
    lay(".", {"map.toml": "[rename]\nOLD = 'NEW'\n"})
    arguments = ["bulk", "manifest.txt", "--workspace=ws", "--push", "--push-interval=0.01"]
    arguments += ["--plugin", plugin(), "--rename-map=map.toml"]
    subprocess.run([sys.executable, "-c", start, *arguments], check=True, capture_output=True)
    assert [len(row["commits"]) for row in rows().values()] == [2, 2]
