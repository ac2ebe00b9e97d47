"""What verification needs from git. The user's repository is only read."""

import os
import shutil
import tempfile
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from codemods.project.git import git, join_names, split_names
from codemods.verify.result import CannotTellError
from codemods.verify.trees.tree import File

_SUBMODULE_MODE = "160000"
_USER_PRESETS = "CMakeUserPresets.json"
_SHARED_STATE = ("config", "packed-refs", "refs", "reftable", "shallow")
_OWN_STATE = ("HEAD", "index", "logs/HEAD")


def _git(
    folder: Path, *arguments: str, feed: Iterable[str] = (), env: Mapping[str, str] | None = None
) -> str:
    try:
        return git(*arguments, folder=folder, feed=join_names(feed), env=env)
    except OSError as error:
        raise CannotTellError(f"{folder}: {error}") from error


def files_at(repository: Path, revision: str, scratch: Path) -> dict[Path, File | None]:
    """What turns the working tree into `revision`, submodules included. Ignored files stay."""
    try:
        found = _git(repository, "rev-parse", "--verify", "--end-of-options", revision)
        tree = _git(repository, "rev-parse", "--verify", found.strip() + "^{tree}").strip()
    except CannotTellError as error:
        _git(repository, "rev-parse")  # If git or the repository is at fault, this says how.
        raise CannotTellError(f"{repository}: git knows no revision '{revision}'") from error
    new = split_names(_git(repository, "ls-files", "-z", "--others", "--exclude-standard"))
    files: dict[Path, File | None] = {
        repository / name: None for name in new if Path(name).name != _USER_PRESETS
    }
    staged = Path(tempfile.mkdtemp(dir=scratch))
    index = {"GIT_INDEX_FILE": str(staged / "index")}
    # Until an index is refreshed, a file that was only touched counts as changed.
    with suppress(FileNotFoundError):
        usual = _git(repository, "rev-parse", "--git-path", "index").rstrip("\n")
        shutil.copy2(repository / usual, staged / "index")
    _notice_all_edits(repository, index)
    _git(repository, "update-index", "-q", "--unmerged", "--refresh", env=index)
    changes = _git(repository, "diff-index", "-z", "--ignore-submodules=none", tree, env=index)
    fields = split_names(changes)
    old = []
    for record, name in zip(fields[::2], fields[1::2], strict=False):
        old_mode, new_mode, old_id, *_ = record.lstrip(":").split()
        path = repository / name
        if old_mode == _SUBMODULE_MODE:
            if not os.path.lexists(path / ".git"):
                if new_mode == _SUBMODULE_MODE:
                    continue
                raise CannotTellError(f"{path}: '{revision}' has a submodule that is not here")
            files |= files_at(path, old_id, scratch)
        elif new_mode == _SUBMODULE_MODE and os.path.lexists(path / ".git"):
            files |= {path / n: None for n in split_names(_git(path, "ls-files", "-z"))}
        elif int(old_mode):
            old.append(name)
        else:
            files[path] = None
    (staged / "index").unlink(missing_ok=True)
    _git(repository, "read-tree", tree, env=index)
    prefix = f"--prefix={(staged / 'files').as_posix()}/"
    _git(repository, "checkout-index", prefix, "-z", "--stdin", feed=old, env=index)
    return files | {repository / name: File.at(str(staged / "files" / name)) for name in old}


def _notice_all_edits(repository: Path, index: Mapping[str, str]) -> None:
    """Clears the marks that hide edits from git. What a sparse checkout lacks stays hidden."""
    records = split_names(_git(repository, "ls-files", "-zv", env=index))
    marked = [r[2:] for r in records if r[:1] in ("h", "s", "S")]
    if present := [name for name in marked if os.path.lexists(repository / name)]:
        for flag in ("--no-assume-unchanged", "--no-skip-worktree"):
            _git(repository, "update-index", flag, "-z", "--stdin", feed=present, env=index)


def imitate_repository(original: Path, copy: Path) -> None:
    """Give `copy` a repository of its own that borrows the objects of `original`.

    Every file counts as unchanged, so `git describe --dirty` says the same on both sides.
    """
    try:
        answer = _git(original, "rev-parse", "--git-dir", "--git-common-dir")
    except CannotTellError:
        return  # The project's own git commands would fail in the original too.
    own, shared = (original / line for line in answer.splitlines())
    home = copy / ".git"
    for folder in ("objects/info", "info", "logs", "hooks"):
        (home / folder).mkdir(parents=True, exist_ok=True)
    parts = [path.name for path in own.glob("sharedindex.*")]
    for start, names in ((shared, _SHARED_STATE), (own, (*_OWN_STATE, *parts))):
        for name in names:
            if (start / name).is_dir():
                shutil.copytree(start / name, home / name, dirs_exist_ok=True)
            elif (start / name).is_file():
                shutil.copyfile(start / name, home / name)
    (home / "objects/info/alternates").write_bytes(os.fsencode(shared / "objects") + b"\n")
    (home / "info/exclude").write_bytes(b"*\n")
    for key, value in (("core.worktree", ".."), ("core.bare", "false")):
        _git(home.parent.parent, "config", "--file", str(home / "config"), key, value)
    records = [line.partition("\t") for line in split_names(_git(copy, "ls-files", "-zs"))]
    merged = [name for state, _, name in records if state.endswith(" 0")]
    _git(copy, "update-index", "--assume-unchanged", "-z", "--stdin", feed=merged)
