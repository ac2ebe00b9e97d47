"""Makes commits, and knows them again.

Each message ends with `Cmake-Codemod: CHANGE-SEAL`. CHANGE is the same whenever the same work is
done on the same base. SEAL covers the commit's branch, parent, tree and message, so a commit that
a person amended, rebased or cherry-picked no longer passes for ours.
"""

import os
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from codemods.bulk.clone import Clone
from codemods.bulk.failure import RepositoryError
from codemods.bulk.git import GitError, git
from codemods.bulk.names import digest

_TRAILER = "Cmake-Codemod: "
_STAMPED = re.compile(
    rf"tree (\w+)\nparent (\w+)\nauthor .*?\n\n(.*\n{_TRAILER}(\w+))-(\w+)\n", re.DOTALL
)
_DRAFT = b"refs/cmake-codemod/draft"


class Draft(NamedTuple):
    """One commit to be made."""

    message: str
    files: Mapping[str, bytes | None]
    """New contents by path; None removes the file."""


class Series:
    """Commits whose trees are written. No hook, filter or index takes part."""

    def __init__(
        self, clone: Clone, base: str, drafts: Sequence[Draft], modes: Mapping[str, str]
    ) -> None:
        self._clone, self._base = clone, base
        self._messages = [draft.message for draft in drafts]
        self._trees = _write_trees(clone, base, drafts, modes)
        self.change = digest([base, self._trees, self._messages], 12)

    def __len__(self) -> int:
        return len(self._trees)

    def commit(self, branch: str) -> list[str]:
        """Make the commits as the user, signed if they sign. No branch moves."""
        signs = self._clone.git("config", "--type=bool", "--default=false", "commit.gpgSign")
        options = ["--gpg-sign"] if signs == "true" else []
        commits = [self._base]
        for tree, message in zip(self._trees, self._messages, strict=True):
            text = f"{message}\n\n{_TRAILER}{self.change}"
            sealed = f"{text}-{_seal(branch, tree, commits[-1], text)}\n".encode()
            try:
                made = self._clone.git(
                    "commit-tree", *options, "-p", commits[-1], tree, feed=sealed
                )
            except GitError as error:
                if "tell me who you are" not in error.output:
                    raise
                cause = "git does not know who you are; set user.name and user.email"
                raise RepositoryError(cause) from error
            commits.append(made)
        return commits[1:]


def change_of(clone: Clone, commit: str, branch: str) -> str | None:
    """The CHANGE of a commit that cmake-codemod made for this branch; None for any other."""
    raw = git("cat-file", "commit", commit, clone=clone.path).decode(errors="replace")
    if not (found := _STAMPED.fullmatch(raw)):
        return None
    tree, parent, text, change, seal = found.groups()
    return change if seal == _seal(branch, tree, parent, text) else None


def last_commits(clone: Clone, tip: str, number: int) -> list[str]:
    return clone.git("rev-list", "--reverse", f"--max-count={number}", tip, "--").split()


def _seal(branch: str, tree: str, parent: str, text: str) -> str:
    return digest([branch, tree, parent, text], 12)


def _write_trees(
    clone: Clone, base: str, drafts: Sequence[Draft], modes: Mapping[str, str]
) -> list[str]:
    """One process writes them all, through commits that are thrown away."""
    stream = []
    for mark, draft in enumerate(drafts, 1):
        stream.append(b"commit %s\nmark :%d\ncommitter - <-> 0 +0000\ndata 0\n" % (_DRAFT, mark))
        if mark == 1:
            stream.append(b"from %s\n" % base.encode())
        for name, content in draft.files.items():
            path = b'"%s"' % re.sub(rb'["\\\n]', lambda c: b"\\%03o" % c[0][0], os.fsencode(name))
            if content is None:
                stream.append(b"D %s\n" % path)
            else:
                mode = modes.get(name, "100644").encode()
                stream.append(
                    b"M %s inline %s\ndata %d\n%s\n" % (mode, path, len(content), content)
                )
        stream.append(b'ls ""\n\n')
    stream.append(b"reset %s\n\ndone\n" % _DRAFT)
    listing = clone.git("fast-import", "--quiet", "--done", feed=b"".join(stream))
    return [line.split()[2] for line in listing.split("\n")]
