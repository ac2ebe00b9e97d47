"""Whom the user's git settings name as the author of a commit, and whether it is signed."""

import time
from pathlib import Path
from typing import NamedTuple

from codemods.bulk.failure import RepositoryError
from codemods.bulk.git import GitError, git, settings_vary

_SECONDS_TO_REUSE = 10


class Authorship(NamedTuple):
    people: bytes
    """A commit's lines for author and committer, with the time."""
    signs: bool


_recent: tuple[float, Authorship] | None = None


def authorship(clone: Path, *, is_new: bool) -> Authorship:
    """Asking takes three processes, so new clones share a recent answer where it cannot differ."""
    global _recent
    if not is_new or settings_vary():
        return _ask(clone)
    if not _recent or time.monotonic() - _recent[0] > _SECONDS_TO_REUSE:
        _recent = time.monotonic(), _ask(clone)
    return _recent[1]


def _ask(clone: Path) -> Authorship:
    try:
        author = git("var", "GIT_AUTHOR_IDENT", clone=clone)
        committer = git("var", "GIT_COMMITTER_IDENT", clone=clone)
    except GitError as error:
        cause = f"git does not know who you are ({error.cause.splitlines()[-1]})"
        raise RepositoryError(f"{cause}; set user.name and user.email") from error
    signs = git("config", "--type=bool", "--default=false", "commit.gpgSign", clone=clone)
    return Authorship(b"author " + author + b"committer " + committer, signs.strip() == b"true")
