"""Makes commits, and knows them again.

Each message ends with `Cmake-Codemod: CHANGE-SEAL`. The first 12 digits of CHANGE are the same
whenever the same work is done on the same base; the others, which 0.2.0 did not write, stand for
the settings. SEAL covers the commit's branch, parent, tree and message, so a commit that a person
amended, rebased or cherry-picked no longer passes for ours.
"""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from codemods.bulk.clone import Clone
from codemods.bulk.failure import RepositoryError
from codemods.bulk.git import bulk_git, may_be_set
from codemods.bulk.names import digest
from codemods.project.git import GitError, join_names
from codemods.project.removal import remove_tree

_DIGITS = 12
_TRAILER = "Cmake-Codemod: "
_STAMPED = re.compile(
    rf"tree (\w+)\nparent (\w+)\nauthor .*?\n\n(.*\n{_TRAILER}(\w+))-(\w+)\n", re.DOTALL
)
_MADE_BY = re.compile(rf"with the rule (.+)\.\n\n{_TRAILER}(\w+)-\w+$")


class Draft(NamedTuple):
    """One commit to be made."""

    message: str
    files: Mapping[str, bytes | None]
    """New contents by path; None removes the file."""


class Change(NamedTuple):
    """What all the commits of one series have in common."""

    work: str
    campaign: str

    @classmethod
    def parse(cls, digits: str) -> "Change":
        return cls(digits[:_DIGITS], digits[_DIGITS:])


class Series(NamedTuple):
    """Commits that no branch points to yet."""

    change: Change
    commits: list[str]


def make_series(
    clone: Clone, base: str, drafts: Sequence[Draft], branch: str, campaign: str
) -> Series:
    """Commit as the user, and sign if they do."""
    trees = list(_write_trees(clone, base, drafts))
    change = Change(digest([base, trees, [draft.message for draft in drafts]], _DIGITS), campaign)
    signing = ["--gpg-sign"] if _signs(clone) else []
    commits = [base]
    for tree, draft in zip(trees, drafts, strict=True):
        text = f"{draft.message}\n\n{_TRAILER}{change.work}{change.campaign}"
        message = f"{text}-{_seal(branch, tree, commits[-1], text)}\n"
        commits.append(_commit_tree(clone, message, *signing, "-p", commits[-1], tree))
    return Series(change, commits[1:])


def _write_trees(clone: Clone, base: str, drafts: Sequence[Draft]) -> Iterator[str]:
    """In an index and a working tree apart, so that a kill leaves the clone's own clean."""
    stage = clone.path / ".git" / "cmake-codemod"
    env = {"GIT_INDEX_FILE": str(stage / "index"), "GIT_WORK_TREE": str(stage / "files")}
    # A file keeps its mode, and is read whatever the user has git assume.
    settings = ["core.fileMode=false", "core.ignoreStat=false", "core.sparseCheckout=false"]
    staging = partial(bulk_git, clone=clone.path, settings=settings, env=env)
    remove_tree(stage)
    (stage / "files").mkdir(parents=True)
    staging("read-tree", base)
    for draft in drafts:
        for name, content in draft.files.items():
            path = stage / "files" / name
            path.unlink(missing_ok=True)
            if content is not None:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
        staging("update-index", "--add", "--remove", "-z", "--stdin", feed=join_names(draft.files))
        yield staging("write-tree").strip()
    remove_tree(stage)


def _commit_tree(clone: Clone, message: str, *arguments: str) -> str:
    try:
        return clone.git("commit-tree", *arguments, feed=message.encode())
    except GitError as error:
        if "identity unknown" not in error.output:
            raise
        cause = f"git does not know who you are ({error.cause.splitlines()[-1]})"
        raise RepositoryError(f"{cause}; set user.name and user.email") from error


def _signs(clone: Clone) -> bool:
    """`commit-tree` does not look at this setting itself."""
    if clone.is_new and not may_be_set("commit.gpgsign"):
        return False
    return clone.git("config", "--type=bool", "--default=false", "commit.gpgSign") == "true"


def change_of(clone: Clone, commit: str, branch: str) -> Change | None:
    """The CHANGE of a commit that cmake-codemod made for this branch; None for any other."""
    raw = os.fsencode(bulk_git("cat-file", "commit", commit, clone=clone.path))
    if not (found := _STAMPED.fullmatch(raw.decode(errors="replace"))):
        return None
    tree, parent, text, change, seal = found.groups()
    return Change.parse(change) if seal == _seal(branch, tree, parent, text) else None


def last_commits(clone: Clone, tip: str, number: int) -> list[str]:
    return clone.git("rev-list", "--reverse", f"--max-count={number}", tip, "--").split()


def same_files(clone: Clone, one: str, other: str) -> bool:
    return len(set(clone.git("rev-parse", f"{one}^{{tree}}", f"{other}^{{tree}}").split())) == 1


def made_by_rules(clone: Clone, commits: Sequence[str]) -> tuple[Change, dict[str, str]]:
    """The last series among these commits, and its commits by rule, also if they were rebased."""
    last = Change("", "")
    made: dict[str, str] = {}
    for commit in commits:
        if found := _MADE_BY.search(clone.git("cat-file", "commit", commit)):
            if (change := Change.parse(found[2])) != last:
                last, made = change, {}
            made[found[1]] = commit
    return last, made


def description_of(clone: Clone, commit: str) -> str:
    """Its message without the trailer: what was changed, how often, and in which files."""
    return clone.git("cat-file", "commit", commit).partition("\n\n")[2].rpartition(_TRAILER)[0]


def _seal(branch: str, tree: str, parent: str, text: str) -> str:
    return digest([branch, tree, parent, text], _DIGITS)
