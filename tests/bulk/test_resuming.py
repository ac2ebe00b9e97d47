"""Runs that follow other runs, finished or not."""

import os
import shutil
import signal
from pathlib import Path

import pytest

from tests.bulk.support import (
    BRANCH,
    PROJECT,
    QUOTED,
    Remote,
    bulk,
    clone_of,
    manifest,
    plugin,
    posix_only,
    rows,
    script,
    start_bulk,
    statuses,
    wait_until,
)
from tests.support import HEAD, git, lay, tool


def reused(found):
    return [name for name, row in found.items() if row["reused"]]


def test_unsafe_fixes_are_a_setting_only_where_they_are_asked_for():
    remote = Remote("flags", {"CMakeLists.txt": HEAD + 'add_compile_options("$<1:-g -w>")\n'})
    manifest(remote)
    assert "--unsafe-fixes" in bulk()["flags"]["left"][0]["message"]
    assert reused(bulk()) == ["flags"]
    assert reused(bulk("--unsafe-fixes", "--push")) == []
    assert '"$<1:-g;-w>"' in remote.read()


def test_only_what_failed_or_has_a_new_base_is_redone():
    done, moved, rejecting = Remote("done"), Remote("moved"), Remote("rejecting")
    hook = rejecting.hook("pre-receive", "exit 1")
    manifest(done, moved, rejecting, Remote("clean", {"CMakeLists.txt": HEAD}))
    first = bulk("--push", status=1)
    hook.unlink()
    base = moved.push({"new.txt": "x"})
    assert reused(bulk("--push")) == ["done", "clean"]
    assert done.tip() == first["done"]["commits"][0]["id"]
    assert rejecting.tip() == first["rejecting"]["commits"][0]["id"]
    assert moved.git("rev-parse", f"{BRANCH}~").strip() == base


def test_an_edited_plugin_replaces_our_commits():
    manifest(Remote("lib"))
    bulk("--push", "--plugin", plugin())
    assert reused(bulk("--push", "--plugin", plugin(), "--jobs=1", "--retries=1")) == ["lib"]
    assert not reused(bulk("--push", "--plugin", plugin("return ()")))


def test_a_second_campaign_replaces_the_first_ones_branch_only_when_asked():
    remote = Remote("lib")
    manifest(remote)
    bulk("--push", "--plugin", plugin(), "--rule=mark")
    first = remote.tip()
    for workspace in ("ws", "fresh"):
        error = bulk("--push", workspace=workspace, status=1)["lib"]["error"]
        assert ("with other settings (mark)" in error, remote.tip()) == (True, first)
    bulk("--push", "--redo")
    assert remote.subjects() == ["Quote CMake generator expressions"]


@pytest.mark.parametrize("dropped", [0, 1])
def test_the_report_follows_a_reviewer_who_drops_a_commit(dropped):
    remote = Remote("lib")
    manifest(remote)
    first = bulk("--plugin", plugin())["lib"]
    gone, kept = first["commits"][dropped], first["commits"][1 - dropped]
    git("-C", clone_of(first), "rebase", "--onto", gone["id"] + "^", gone["id"])
    row = bulk("--plugin", plugin(), "--push")["lib"]
    assert remote.subjects() == [kept["subject"]] == [row["pull_request"]["title"]]
    assert row["commits"] == [{**kept, "id": remote.tip()}]
    assert list(row["counts"]) == [kept["rule"]]
    assert (b"# marked" in Path("ws", row["patch"]).read_bytes()) == (kept["rule"] == "mark")


def test_a_reviewer_may_drop_the_only_commit():
    remote = Remote("lib")
    manifest(remote)
    git("-C", clone_of(bulk()["lib"]), "reset", "--hard", "HEAD^")
    row = bulk("--push")["lib"]
    assert (row["status"], row["patch"], remote.tip()) == ("unchanged", None, "")
    assert row["notes"] == ["A commit was dropped in the clone: quote-genex."]
    assert bulk("--push", "--redo")["lib"]["commits"][0]["id"] == remote.tip()


def test_a_commit_that_was_dropped_on_the_remote_is_not_brought_back():
    remote = Remote("lib")
    manifest(remote)
    kept = bulk("--plugin", plugin(), "--push")["lib"]["commits"][0]["id"]
    remote.git("branch", "--force", BRANCH, kept)
    assert "changed the branch" in bulk("--plugin", plugin(), "--push")["lib"]["notes"][0]
    row = bulk("--plugin", plugin(), "--push", workspace="fresh", status=1)["lib"]
    assert ("somebody dropped" in row["error"], remote.tip()) == (True, kept)


def test_the_same_work_from_a_new_workspace_pushes_nothing():
    remote = Remote("lib")
    manifest(remote)
    first = bulk("--push", "--plugin", plugin())["lib"]
    later = os.environ | {"GIT_COMMITTER_DATE": "2040-01-01T00:00:00Z"}
    for arguments in (["--workspace=ws2"], ["--redo"]):
        bulk("--push", "--plugin", plugin(), *arguments, env=later)
        assert remote.tip() == first["commits"][-1]["id"]
    assert rows("ws2")["lib"]["commits"] == first["commits"]


def test_a_branch_that_was_merged_or_deleted_is_not_pushed_again():
    merged, closed = Remote("merged"), Remote("closed")
    manifest(merged, closed)
    bulk("--push")
    merged.git("branch", "--force", "main", BRANCH)
    closed.git("branch", "-D", BRANCH)
    found = bulk("--push")
    assert (found["merged"]["status"], found["merged"]["patch"]) == ("unchanged", None)
    assert os.listdir("ws/patches") == [Path(found["closed"]["patch"]).name]
    assert "--redo" in found["closed"]["notes"][0] and not closed.tip()
    bulk("--push", "--redo")
    assert closed.tip()


def pausing_git(command, when):
    """An environment whose git stops for good before or after one command on `victim`."""
    real, paused = shutil.which("git"), Path("paused").resolve()
    first = f'{real} "$@"' if when == "after" else ":"
    pause = f"{first}; echo $PPID > {paused}.new; mv {paused}.new {paused}; exec sleep 100"
    match = f'case "$*" in *victim*" {command} "*|*" {command} "*victim*) {pause};; esac'
    folder = script("bin/git", f'{match}\nexec {real} "$@"').parent
    return f"{folder}{os.pathsep}{os.environ['PATH']}", paused


@posix_only
@pytest.mark.parametrize(
    ("command", "when"),
    [("clone", "after"), ("checkout", "after"), ("push", "before"), ("push", "after")],
)
def test_a_killed_run_is_finished_by_the_same_command(command, when, monkeypatch):
    remotes = [Remote(name) for name in ("first", "victim", "last")]
    manifest(*remotes)
    path, paused = pausing_git(command, when)
    with monkeypatch.context() as patch:
        patch.setenv("PATH", path)
        with start_bulk("--push", "--jobs=1") as run:
            wait_until(paused.exists)
            os.killpg(int(paused.read_text()), signal.SIGKILL)
            run.kill()
    before = {remote: remote.tip() for remote in remotes}
    found = bulk("--push", "--jobs=1")
    assert set(statuses(found).values()) == {"pushed"}
    assert found["first"]["reused"] and not found["victim"]["reused"]
    for remote in remotes:
        assert (len(remote.subjects()), remote.read()) == (1, HEAD + QUOTED)
        assert before[remote] in ("", remote.tip())
    assert len(os.listdir("ws/repositories")) == 3


@posix_only
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, 9])
def test_a_second_run_is_refused_and_a_stopped_run_leaves_no_process(stop, monkeypatch):
    manifest(Remote("first"), Remote("victim"))
    path, paused = pausing_git("push", "before")
    with monkeypatch.context() as patch:
        patch.setenv("PATH", path)
        run = start_bulk("--push", "--jobs=1")
    with run:
        wait_until(paused.exists)
        second = tool("bulk", "manifest.txt", "--workspace=ws", status=2)
        run.send_signal(stop)
        # The pipe ends only when the worker is gone too.
        output = run.communicate(timeout=60)[0]
    assert "another run is using this workspace" in second.stderr
    assert "Traceback" not in output
    if stop != signal.SIGKILL:
        assert run.returncode == 130
        assert statuses(rows()) == {"first": "pushed", "victim": "pending"}
    assert statuses(bulk("--push")) == {"first": "pushed", "victim": "pushed"}


def test_stale_locks_and_damage_in_the_workspace_are_overcome():
    def lock(clone):
        names = ["index", "HEAD", "shallow", "packed-refs", f"refs/heads/{BRANCH}"]
        lay(clone / ".git", {f"{name}.lock": "" for name in names})

    damages = {
        "locked": lock,
        "headless": lambda clone: (clone / ".git/HEAD").unlink(),
        "gitless": lambda clone: (clone / ".git").rename(clone / "old"),
        "objectless": lambda clone: (clone / ".git/objects/pack").rename(clone / "old"),
        "index": lambda clone: lay(clone, {".git/index": "junk"}),
        "half-written": lambda clone: lay(clone, {"CMakeLists.txt": "if(", "new.cmake": "if("}),
        "gone": lambda clone: clone.rename("elsewhere"),
    }
    remotes = [Remote(name) for name in damages]
    manifest(*remotes)
    for name, row in bulk().items():
        damages[name](clone_of(row))
    for record in Path("ws/.cmake-codemod-bulk/results").iterdir():
        record.write_text('{"fingerprint": "cut sh')
    found = bulk("--push")
    assert [(len(r.subjects()), r.read()) for r in remotes] == [(1, HEAD + QUOTED)] * len(remotes)
    assert found["locked"]["notes"] == []
    assert "damaged" in found["headless"]["notes"][0]


def test_the_lock_that_our_killed_push_left_on_a_local_remote_is_removed_and_no_other():
    remotes = {name: Remote(name) for name in ("empty", "ours", "theirs")}
    manifest(*remotes.values())
    ours = bulk()["ours"]["commits"][0]["id"]
    contents = ["", f"{ours}\n", remotes["theirs"].tip("main")]
    for remote, content in zip(remotes.values(), contents, strict=True):
        lock = remote.path / f"refs/heads/{BRANCH}.lock"
        lock.write_text(content)
        os.utime(lock, (0, 0))
    found = bulk("--push", "--retries=0", status=1)
    assert list(statuses(found).values()) == ["pushed", "pushed", "failed"]
    assert lock.name in found["theirs"]["error"] and lock.exists()


def test_a_repository_that_hangs_or_crashes_stops_no_other():
    names = ("hangs", "dies", "fine")
    manifest(*(Remote(name, {**PROJECT, name: ""}) for name in names))
    hang = 'time.sleep(100 * os.path.exists("hangs"))'
    rule = plugin(f'{hang}; os.path.exists("dies") and os._exit(7); print("noise"); return []')
    found = bulk("--plugin", rule, "--timeout=3", "--jobs=2", status=1)
    assert [row["error"] for row in found.values()] == [
        "timed out after 3 s while rewriting",
        "the process died (status 7) while rewriting",
        None,
    ]


def test_a_workspace_of_a_later_version_is_refused():
    manifest("lib")
    lay("ws", {".cmake-codemod-bulk/workspace.json": '{"version": 2}'})
    done = tool("bulk", "manifest.txt", "--workspace=ws", status=2)
    assert "version 2; upgrade cmake-codemod" in done.stderr
