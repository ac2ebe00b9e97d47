"""A repository's clone in the workspace."""

import os
from collections.abc import Callable
from itertools import count
from pathlib import Path

from codemods.bulk.failure import RepositoryError
from codemods.bulk.git import bulk_git
from codemods.bulk.remote import Base, Remote
from codemods.project.git import GitError

_FETCHED = "refs/cmake-codemod"


class Clone:
    def __init__(self, path: Path, remote: Remote, note: Callable[[str], None]) -> None:
        self.path, self._remote, self._note = path, remote, note
        self.is_new = False

    def git(self, *arguments: str, feed: bytes = b"") -> str:
        return bulk_git(*arguments, clone=self.path, feed=feed).rstrip("\n")

    def _ask(self, *arguments: str) -> str | None:
        """For commands that say no by failing."""
        try:
            return self.git(*arguments)
        except GitError:
            return None

    def exists(self) -> bool:
        return os.path.lexists(self.path)

    def create(self, scratch: Path, template: Path, base: Base | None) -> Base | None:
        """Clone `base` or the default branch. Returns what is checked out, if anything is.

        The clone gets its name only when it is whole.
        """
        is_checked_out = self._remote.clone(scratch, template, base)
        if self.exists():
            names = (self.path.with_name(f"{self.path.name}.damaged-{n}") for n in count(1))
            aside = self.path.rename(next(name for name in names if not os.path.lexists(name)))
            self._note(f"The clone was damaged, and was made again. The old one is {aside.name}.")
        self.path.parent.mkdir(exist_ok=True)
        scratch.rename(self.path)
        self.is_new = True
        if base and not is_checked_out:
            return self.update(base)
        head = self._head()
        return head._replace(ref=base.ref) if base and head else head

    def _head(self) -> Base | None:
        if not (answer := self._ask("rev-parse", "HEAD", "--symbolic-full-name", "HEAD")):
            return None
        commit, ref = answer.split("\n")
        return Base(ref, commit)

    def update(self, base: Base) -> Base:
        """Check `base` out. Raises `GitError` if the clone is damaged."""
        self.remove_stale_locks()
        if self.git("status", "--porcelain", "--untracked-files=normal", "--ignore-submodules"):
            if self._ask("rev-parse", "--verify", "HEAD"):
                self.git("stash", "push", "--quiet", "--include-untracked")
                self._note("The clone had uncommitted changes; they are in its `git stash`.")
        if not (commit := self._commit(base.commit)):
            into = f"{_FETCHED}/{'base' if base.ref else 'all'}"
            self._remote.fetch(self.path, base.ref, into)
            if not (commit := self._commit(into if base.ref else base.commit)):
                raise RepositoryError(f"there is no branch, tag or commit '{base.commit}'")
        self.git("checkout", "--quiet", "--force", "--detach", commit, "--")
        return base._replace(commit=commit)

    def remove_stale_locks(self) -> None:
        """Those of a git that was killed. Our own lock shows that no run has one at work here."""
        for folder, folders, files in os.walk(self.path / ".git"):
            if os.path.basename(folder) == "objects":
                folders[:] = [name for name in folders if len(name) > 2]
            for name in files:
                if name.endswith(".lock"):
                    os.unlink(os.path.join(folder, name))

    def _commit(self, name: str) -> str | None:
        return self._ask("rev-parse", "--verify", "--quiet", name + "^{commit}")

    def tip(self, branch: str) -> str | None:
        return self._commit(f"refs/heads/{branch}")

    def branch_holds(self, branch: str, commit: str) -> bool:
        return self._ask("merge-base", "--is-ancestor", commit, f"refs/heads/{branch}") is not None

    def commits_between(self, base: str, tip: str) -> list[str]:
        return self.git("rev-list", "--reverse", f"{base}..{tip}", "--").split()

    def show(self, branch: str) -> None:
        self.git("checkout", "--quiet", branch, "--")

    def switch(self, branch: str, commit: str) -> None:
        """Move the branch in one step, and show it in the working tree."""
        self.git("checkout", "--quiet", "--no-track", "-B", branch, commit, "--")

    def fetch_branch(self, branch: str, depth: int) -> str:
        """The commit that the remote's branch is at."""
        self._remote.fetch(self.path, f"refs/heads/{branch}", f"{_FETCHED}/pushed", depth)
        return self.git("rev-parse", f"{_FETCHED}/pushed")
