"""Moves the branch, in the clone and on the remote, without losing anybody's commits."""

import time
from contextlib import suppress

from codemods.bulk.clone import Clone
from codemods.bulk.commits import (
    Change,
    Series,
    change_of,
    description_of,
    last_commits,
    made_by_rules,
    same_files,
)
from codemods.bulk.failure import RepositoryError
from codemods.bulk.remote import Remote, StaleError

_SECONDS_UNTIL_ABANDONED = 5


def commit_branch(clone: Clone, branch: str, series: Series, base: str) -> list[str]:
    """Put the series on the branch, unless it is there already. Returns the commits."""
    tip = None if clone.is_new else clone.tip(branch)
    change = change_of(clone, tip, branch) if tip else None
    if tip not in (None, base) and not change:
        raise foreign(branch, "in the workspace's clone")
    commits = series.commits
    if tip and change == series.change and same_files(clone, tip, commits[-1]):
        commits = last_commits(clone, tip, len(commits))
    clone.switch(branch, commits[-1])
    return commits


def push_branch(
    clone: Clone,
    remote: Remote,
    branch: str,
    commits: list[str],
    tip: str,
    *,
    exists: bool,
    replaces_any: bool,
) -> list[str]:
    """Push `tip`, which is the last of `commits` or a person's addition to them.

    `exists` says that the remote is known to have the branch. With `replaces_any`, even another
    campaign's commits give way. Returns `commits`, or their equals if an earlier run has pushed the
    same work.
    """
    _remove_abandoned_lock(clone, remote, branch)
    if not exists:
        try:
            remote.push(clone.path, tip, branch, replacing=None)
        except StaleError:
            pass
        else:
            return commits
    theirs = clone.fetch_branch(branch, depth=len(commits) + 1)
    if theirs == tip:
        return commits
    if not (change := change_of(clone, theirs, branch)):
        raise foreign(branch, "on the remote")
    ours = change_of(clone, tip, branch)
    if ours and ours.work == change.work and same_files(clone, theirs, tip):
        clone.switch(branch, theirs)
        return last_commits(clone, theirs, len(commits))
    if not replaces_any:
        _refuse_to_lose_work(clone, branch, theirs, change, commits)
    remote.push(clone.path, tip, branch, replacing=theirs)
    return commits


def _refuse_to_lose_work(
    clone: Clone, branch: str, theirs: str, change: Change, commits: list[str]
) -> None:
    """Only an earlier form of the same campaign is replaced unasked."""
    ours, our_rules = made_by_rules(clone, commits)
    _, their_rules = made_by_rules(clone, last_commits(clone, theirs, len(commits) + 1))
    if ours.work == change.work:
        is_earlier_form = their_rules.keys() >= our_rules.keys()
        what = "lacks a commit that somebody dropped"
    else:
        is_earlier_form = change.campaign == ours.campaign
        if not is_earlier_form and their_rules.keys() <= our_rules.keys():
            # A campaign may grow by a rule. The commits of 0.2.0 do not name their campaign.
            is_earlier_form = not change.campaign or all(
                description_of(clone, commit) == description_of(clone, our_rules[rule])
                for rule, commit in their_rules.items()
            )
        what = f"holds the work of a run with other settings ({', '.join(their_rules)})"
    if not is_earlier_form:
        raise RepositoryError(
            f"the branch {branch} on the remote {what}, so it was left as it is; "
            "choose another --branch, or replace it with --redo"
        )


def _remove_abandoned_lock(clone: Clone, remote: Remote, branch: str) -> None:
    """A remote on this machine is written by our own child, whose lock a kill leaves behind."""
    if not (folder := remote.location.path):
        return
    for lock in (top / "refs/heads" / f"{branch}.lock" for top in (folder, folder / ".git")):
        with suppress(OSError):
            seen = lock.stat()
            commit = lock.read_bytes().decode(errors="replace").strip()
            if not commit or (commit.isalnum() and change_of(clone, commit, branch)):
                # A git that is alive holds it for milliseconds.
                age = max(0, time.time() - seen.st_mtime)
                time.sleep(max(0, _SECONDS_UNTIL_ABANDONED - age))
                if lock.stat().st_mtime_ns == seen.st_mtime_ns:
                    lock.unlink()


def foreign(branch: str, where: str) -> RepositoryError:
    return RepositoryError(
        f"the branch {branch} {where} has commits that cmake-codemod did not make, so it was "
        "left as it is; delete it, or choose another --branch"
    )
