"""Moves the branch, in the clone and on the remote, without losing anybody's commits."""

from codemods.bulk.clone import Clone
from codemods.bulk.commits import Series, change_of, last_commits
from codemods.bulk.failure import RepositoryError
from codemods.bulk.remote import Remote, StaleError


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


def _foreign(branch: str, where: str) -> RepositoryError:
    return RepositoryError(
        f"the branch {branch} {where} has commits that cmake-codemod did not make, so it was "
        "left as it is; delete it, or choose another --branch"
    )
