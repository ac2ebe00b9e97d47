"""What a run must leave alone."""

import os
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
    commit,
    configure_git,
    manifest,
    plugin,
    posix_only,
    script,
    statuses,
)
from tests.support import HEAD, git, lay, read_tree, tool

FOREIGN = "has commits that cmake-codemod did not make"


def test_a_users_checkout_keeps_its_files_index_and_branch():
    work = Remote("lib").work
    git("-C", work, "checkout", "-b", "feature")
    lay(work, {"staged.txt": "staged", "CMakeLists.txt": "edited", "untracked.cmake": UNQUOTED})
    git("-C", work, "add", "staged.txt")
    for hook in ("pre-receive", "reference-transaction"):
        script(work / ".git/hooks" / hook, "exit 1")
    files, index = read_tree(work), (work / ".git/index").read_bytes()
    manifest(work)
    # As when the command is run from a hook or an alias.
    inherited = {"GIT_DIR": str(work / ".git"), "GIT_INDEX_FILE": str(work / ".git/index")}
    assert statuses(bulk("--push", env=os.environ | inherited)) == {"lib": "pushed"}
    assert (read_tree(work), (work / ".git/index").read_bytes()) == (files, index)
    assert git("-C", work, "branch", "--show-current") == "feature\n"
    assert git("-C", work, "show", f"{BRANCH}:CMakeLists.txt") == HEAD + QUOTED


def test_a_branch_that_is_checked_out_in_a_users_worktree_does_not_move():
    work = Remote("lib").work
    git("-C", work, "config", "receive.denyCurrentBranch", "updateInstead")
    manifest(work)
    bulk("--push")
    git("-C", work, "worktree", "add", Path("review").resolve(), BRANCH)
    assert "checked out" in bulk("--push", "--plugin", plugin(), status=1)["lib"]["error"]
    assert Path("review/CMakeLists.txt").read_text() == HEAD + QUOTED


def test_a_workspace_inside_a_checkout_does_not_show_there():
    work = Remote("lib").work
    manifest(work)
    bulk(workspace=work / "ws")
    assert git("-C", work, "status", "--short") == ""


@pytest.mark.parametrize("keys", ["", "ref = 'release'"])
def test_the_default_branch_is_never_pushed_to(keys):
    remote = Remote("lib")
    before = remote.tip("main")
    remote.push({"r": ""}, "release")
    manifest(f"[[repository]]\nurl = '{remote.url}'\n{keys}")
    (row,) = bulk("--push", "--branch", "main", status=1).values()
    assert row["error"] == "main is the default branch; choose another --branch"
    assert remote.tip("main") == before


def test_a_default_branch_that_does_not_exist_yet_is_not_made():
    remote = Remote("lib")
    remote.git("symbolic-ref", "HEAD", "refs/heads/master")
    manifest(remote)
    assert "default branch" in bulk("--push", "--branch=master", status=1)["lib"]["error"]
    assert not remote.tip("master")


def test_an_existing_branch_is_not_even_fast_forwarded():
    remote = Remote("lib")
    remote.git("branch", "develop", "main")
    manifest(remote)
    assert FOREIGN in bulk("--push", "--branch", "develop", status=1)["lib"]["error"]
    assert remote.tip("develop") == remote.tip("main")


def test_a_persons_work_on_the_pushed_branch_is_never_overwritten():
    remotes = {how: Remote(how) for how in ("added", "amended", "reworded", "rebased")}
    manifest(*remotes.values())
    bulk("--push")
    for how, remote in remotes.items():
        remote.push({"moved": ""})
        remote.check_out(BRANCH)
        if how == "added":
            commit(remote.work, {"fix": ""})
        elif how == "amended":
            lay(remote.work, {"CMakeLists.txt": "# better\n"})
            git("-C", remote.work, "commit", "--all", "--amend", "--no-edit")
        elif how == "reworded":
            message = remote.git("log", "-1", "--format=%B", BRANCH)
            git("-C", remote.work, "commit", "--amend", "--message", f"ABC-1: {message}")
        else:
            git("-C", remote.work, "rebase", "main")
        git("-C", remote.work, "push", "--force", remote.path, f"HEAD:refs/heads/{BRANCH}")
    theirs = [remote.tip() for remote in remotes.values()]
    for workspace in ("ws", "fresh"):
        found = bulk("--push", workspace=workspace, status=1)
        assert [FOREIGN in row["error"] for row in found.values()] == [True] * len(remotes)
        assert [remote.tip() for remote in remotes.values()] == theirs


def test_a_persons_work_in_the_clone_is_pushed_along_and_never_lost():
    remote = Remote("lib")
    manifest(remote)
    clone = clone_of(bulk()["lib"])
    commit(clone, {"fix.txt": "by hand"})
    theirs = git("-C", clone, "rev-parse", "HEAD").strip()
    bulk("--push")
    assert remote.tip() == theirs

    lay(clone, {"fix.txt": "not yet committed"})
    remote.push({"moved": ""})
    row = bulk("--push", status=1)["lib"]
    assert FOREIGN in row["error"]
    assert git("-C", clone, "rev-parse", BRANCH).strip() == theirs == remote.tip()
    assert git("-C", clone, "show", "stash:fix.txt") == "not yet committed"
    assert "git stash" in row["notes"][0]


@posix_only
def test_no_hook_filter_monitor_or_submodule_of_a_repository_runs(monkeypatch):
    ran = Path("ran").resolve()
    other, remote = Remote("other"), Remote("lib")
    hooks = [
        "post-checkout",
        "pre-commit",
        "pre-push",
        "reference-transaction",
        "post-index-change",
    ]
    for name in [*hooks, "monitor", "filter"]:
        script(remote.work / "hooks" / name, f"echo {name} >> {ran}")
    git("-C", remote.work, "-c", "protocol.file.allow=always", "submodule", "add", other.url, "sub")
    remote.push({".gitattributes": "* filter=mine diff=mine\n"})
    configure_git(
        monkeypatch,
        f"""
        [core]
        hooksPath = hooks
        fsmonitor = hooks/monitor
        [filter "mine"]
        clean = {remote.work}/hooks/filter
        smudge = {remote.work}/hooks/filter
        [submodule]
        recurse = true
        [protocol "file"]
        allow = always
        """,
    )
    manifest(remote)
    bulk("--push")
    row = bulk("--push", "--plugin", plugin())["lib"]
    assert row["status"] == "pushed"
    assert not ran.exists()
    assert os.listdir(clone_of(row) / "sub") == []


@posix_only
@pytest.mark.parametrize("is_checkout", [False, True])
def test_no_hook_that_the_users_settings_define_runs(is_checkout, monkeypatch):
    ran, remote = Path("ran").resolve(), Remote("lib")
    events = ["post-checkout", "post-index-change", "pre-push"]
    # A bare repository is a server, which runs its hooks.
    events += ["reference-transaction", "pre-receive", "update", "post-receive"] * is_checkout
    hooks = (f'[hook "My {e}"]\nevent = {e}\ncommand = echo {e} >>{ran}\n' for e in events)
    configure_git(monkeypatch, "".join(hooks))
    git("-C", remote.work, "checkout", "main")
    if not ran.exists():
        pytest.skip("needs git 2.54")
    ran.unlink()
    manifest(remote.work if is_checkout else remote)
    lay(clone_of(bulk("--push")["lib"]), {"stashed.txt": ""})
    assert bulk("--push", "--plugin", plugin())["lib"]["status"] == "pushed"
    assert not ran.exists(), ran.read_text()


def test_a_rule_cannot_put_a_file_in_place_of_an_undeclared_submodule():
    other, remote = Remote("other"), Remote("lib")
    git("clone", other.url, remote.work / "sub")
    remote.push({})
    manifest(remote)
    adding = plugin('return [Edit(file.path.parent / "sub/new.cmake", 0, 0, "# x")]')
    assert "sub/new.cmake" in bulk("--push", "--plugin", adding, status=1)["lib"]["error"]
    assert not remote.tip()


@posix_only
def test_links_and_a_committed_journal_lead_nowhere():
    outside = lay("outside", {"CMakeLists.txt": UNQUOTED, "secret.toml": "secret_key = 1\n"})
    journal = '{"version": 1, "files": [["CMakeLists.txt", null, null]], "folders": []}'
    remote = Remote("lib", PROJECT | {".cmake-codemod-journal": journal})
    (remote.work / "linked").symlink_to(outside)
    (remote.work / "linked.cmake").symlink_to(outside / "CMakeLists.txt")
    (remote.work / "config.cmake").symlink_to(".git/config")
    (remote.work / ".cmake-codemod.toml").symlink_to(outside / "secret.toml")
    remote.push({})
    before = read_tree(outside)
    linked = f"[[repository]]\nurl = '{remote.url}'\nsubdirectory = 'linked'"
    manifest(f"[[repository]]\nurl = '{remote.url}'", linked)
    found = bulk("--push", status=1)
    assert found["lib:linked"]["error"] == "the repository has no folder linked"
    assert remote.git("diff", "--name-only", "main", BRANCH) == "CMakeLists.txt\n"
    assert read_tree(outside) == before
    assert git("-C", clone_of(found["lib"]), "status", "--short") == ""


def test_a_repositorys_rename_map_must_lie_inside_it():
    secret = lay(".", {"secret.toml": "SECRET_NAME = 1\n"}) / "secret.toml"
    paths = {"up": "../../../../secret.toml", "absolute": secret, "git": ".git/config"}
    settings = {name: f"rename-map = '{path}'" for name, path in paths.items()}
    manifest(*(Remote(n, PROJECT | {".cmake-codemod.toml": t}) for n, t in settings.items()))
    errors = {row["error"] for row in bulk(status=1).values()}
    assert errors == {".cmake-codemod.toml: rename-map is outside the repository"}


def test_a_rule_cannot_write_outside_the_clone():
    manifest(Remote("lib"))
    escaping = plugin('return [Edit(file.path.parents[1] / "out.cmake", 0, 0, "# x")]')
    assert "outside the repository" in bulk("--plugin", escaping, status=1)["lib"]["error"]
    assert not list(Path().rglob("out.cmake"))


def test_a_manifest_line_is_no_option_command_or_place_to_write():
    lines = ["--upload-pack=touch ran", "-u", "ext::sh -c touch% ran", "../../..", "a/../.."]
    manifest(*lines, "-oProxyCommand=touch ran:x", "ssh://-oProxyCommand=touch%20ran/x")
    found = bulk(status=1)
    assert set(statuses(found).values()) == {"failed"}
    assert sorted(os.listdir()) == ["manifest.txt", "ws"]
    assert not list(Path().rglob("ran"))


def test_a_folder_with_the_users_own_report_is_not_taken_as_a_workspace():
    manifest("lib")
    lay(".", {"report.md": "mine"})
    done = tool("bulk", "manifest.txt", "--workspace", ".", status=2)
    assert "its report.md would be overwritten" in done.stderr
    assert Path("report.md").read_text() == "mine"
