"""Moves the branch, in the clone and on the remote, without losing anybody's commits."""

import time
from contextlib import suppress

from codemods.bulk.clone import Clone
from codemods.bulk.commits import Series, change_of, last_commits
from codemods.bulk.failure import RepositoryError
from codemods.bulk.remote import Remote, StaleError

_SECONDS_UNTIL_ABANDONED = 5


def commit_branch(clone: Clone, branch: str, series: Series) -> list[str]:
    """Put the series on the branch, unless it is there already. Returns the commits."""
    tip = None if clone.is_new else clone.tip(branch)
    change = change_of(clone, tip, branch) if tip else None
    if tip and not change:
        raise _foreign(branch, "in the workspace's clone")
    commits = series.commits
    if tip and change == series.change:
        commits = last_commits(clone, tip, len(commits))
    clone.switch(branch, commits[-1])
    return commits


def push_branch(
    clone: Clone, remote: Remote, branch: str, commits: list[str], tip: str, *, exists: bool
) -> list[str]:
    """Push `tip`, which is the last of `commits` or a person's addition to them.

    `exists` says that the remote is known to have the branch. Returns `commits`, or their equals
    if an earlier run has pushed the same work.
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
        raise _foreign(branch, "on the remote")
    if change == change_of(clone, tip, branch):
        clone.switch(branch, theirs)
        return last_commits(clone, theirs, len(commits))
    remote.push(clone.path, tip, branch, replacing=theirs)
    return commits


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


def _foreign(branch: str, where: str) -> RepositoryError:
    return RepositoryError(
        f"the branch {branch} {where} has commits that cmake-codemod did not make, so it was "
        "left as it is; delete it, or choose another --branch"
    )
