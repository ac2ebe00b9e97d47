"""Makes commits, and knows them again.

Each message ends with `Cmake-Codemod: CHANGE-SEAL`. CHANGE is the same whenever the same work is
done on the same base. SEAL covers the commit's branch, parent, tree and message, so a commit that
a person amended, rebased or cherry-picked no longer passes for ours.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from codemods.bulk.authorship import authorship
from codemods.bulk.clone import Clone
from codemods.bulk.git import git
from codemods.bulk.importing import importing
from codemods.bulk.names import digest

_TRAILER = "Cmake-Codemod: "
_STAMPED = re.compile(
    rf"tree (\w+)\nparent (\w+)\nauthor .*?\n\n(.*\n{_TRAILER}(\w+))-(\w+)\n", re.DOTALL
)


class Draft(NamedTuple):
    """One commit to be made."""

    message: str
    files: Mapping[str, bytes | None]
    """New contents by path; None removes the file."""


class Series(NamedTuple):
    """Commits that no branch points to yet."""

    change: str
    commits: list[str]


def make_series(clone: Clone, base: str, drafts: Sequence[Draft], branch: str) -> Series:
    """Commit as the user, and sign if they do."""
    people, signs = authorship(clone.path, is_new=clone.is_new)

    def chain(write: Callable[[str, str, bytes], str]) -> Series:
        change = digest([base, trees, [draft.message for draft in drafts]], 12)
        commits = [base]
        for tree, draft in zip(trees, drafts, strict=True):
            text = f"{draft.message}\n\n{_TRAILER}{change}"
            message = f"{text}-{_seal(branch, tree, commits[-1], text)}\n"
            commits.append(write(tree, commits[-1], message.encode()))
        return Series(change, commits[1:])

    def signed(tree: str, parent: str, message: bytes) -> str:
        return clone.git("commit-tree", "--gpg-sign", "-p", parent, tree, feed=message)

    with importing(clone.path, base) as importer:
        trees = [importer.write_tree(draft.files) for draft in drafts]
        if not signs:
            series = chain(partial(importer.write_commit, people))
    return chain(signed) if signs else series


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
