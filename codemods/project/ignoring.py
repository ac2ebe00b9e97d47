"""What git ignores, and what the user's `exclude` patterns match."""

import os
import re
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from codemods.errors import UsageError
from codemods.project.git import git, index_being_committed, join_names, split_names

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


def repository_of(folder: Path) -> Path | None:
    return next((f for f in (folder, *folder.parents) if os.path.lexists(f / ".git")), None)


def submodules(folder: str) -> set[str]:
    text = _read(os.path.join(folder, ".gitmodules"))
    paths = re.findall(r'(?m)^\s*path\s*=\s*"?(.*?)"?\s*$', text)
    return {os.path.normpath(os.path.join(folder, path)) for path in paths}


def ignored(root: Path, paths: Sequence[str], with_gitignore: Collection[str]) -> set[str]:
    """Those of `paths`, all below `root`, that git ignores.

    In a repository git itself answers, so tracked files and the user's own excludes count.
    Elsewhere, and where `root` is itself ignored, the folders in `with_gitignore` do.
    """
    if paths and repository_of(root) and (answer := _ask_git(root, paths)) is not None:
        return answer
    return _by_gitignore_files(paths, with_gitignore)


def untracked(paths: Sequence[Path]) -> set[Path]:
    """Those of `paths` that git would offer to add. The first one tells which repository."""
    if not (top := repository_of(paths[0].parent)):
        return set()
    inside = [
        f":(literal){path.relative_to(top).as_posix()}"
        for path in paths
        if path.is_relative_to(top)
    ]
    try:
        arguments = ("ls-files", "-z", "--others", "--exclude-standard", "--", *inside)
        listing = git(*arguments, folder=top, env=index_being_committed(top))
    except OSError:
        return set()
    return {top / name for name in split_names(listing)}


def _ask_git(root: Path, paths: Sequence[str]) -> set[str] | None:
    skip = len(os.path.join(root, ""))
    by_name = {"./" + path[skip:].replace(os.sep, "/"): path for path in paths}
    itself = [] if os.path.lexists(root / ".git") else [str(root)]
    try:
        # With the index, check-ignore takes time in proportion to paths times tracked files.
        arguments = ("check-ignore", "--no-index", "--stdin", "-z")
        answer = git(*arguments, folder=root, feed=join_names([*itself, *by_name]), statuses=(0, 1))
        if matched := set(split_names(answer)):
            tracked = split_names(git("ls-files", "-z", folder=root))
            if str(root) in matched and not tracked:
                return None
            matched -= {"./" + name for name in tracked}
    except OSError:
        return None
    return {by_name[name] for name in matched if name in by_name}


def _by_gitignore_files(paths: Sequence[str], folders: Collection[str]) -> set[str]:
    # For each path, and each folder with a slash: what the deepest `.gitignore` says of it.
    verdicts: dict[str, bool] = {}
    ordered = sorted(paths)
    suspects = set()
    for folder in sorted(folders, key=len):
        start = os.path.join(folder, "")
        below = ordered[bisect_left(ordered, start) : bisect_left(ordered, start + "\U0010ffff")]
        lines = _read(start + ".gitignore").splitlines() if below else []
        lines = [line for line in lines if line.strip() and not line.startswith("#")]
        for path, matching in _possible_matches(lines, below, len(start)).items():
            suspects.add(path)
            spec = _cached_spec(tuple(matching))
            for step in _steps_to(path, len(start)):
                if (verdict := spec.check_file(step[len(start) :]).include) is not None:
                    verdicts[step] = verdict
    return {path for path in suspects if any(map(verdicts.get, _steps_to(path, 0)))}


def _possible_matches(lines: list[str], paths: list[str], skip: int) -> dict[str, list[str]]:
    """The lines for each path. Most paths share no text with any, which is quick to see."""
    matching: dict[str, list[str]] = {}
    everything = "\0".join([path[skip:] for path in paths])
    for line in lines:
        needed = max(re.split(r"\[.*\]|[*?\\/!\s]", line), key=len)
        for path in paths if needed in everything else ():
            if path.find(needed, skip) >= 0:
                matching.setdefault(path, []).append(line)
    return matching


def _steps_to(path: str, skip: int) -> list[str]:
    """The folders around `path` that are longer than `skip`, and `path`."""
    ends = [at + 1 for at, sign in enumerate(path) if sign == os.sep and at > skip]
    return [*(path[:end] for end in ends), path]


@cache
def _cached_spec(lines: tuple[str, ...]) -> "GitIgnoreSpec":
    return _spec(filter(_is_valid, lines))


def _spec(lines: Iterable[str]) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec

    return GitIgnoreSpec.from_lines(lines)


def _is_valid(pattern: str) -> bool:
    try:
        _spec([pattern])
    except (ValueError, re.error):
        return False
    return True


def excluder(patterns: Sequence[str], bases: Sequence[Path]) -> Callable[[str], bool] | None:
    """A test of absolute paths against gitignore-style patterns, relative to any of `bases`."""
    if not patterns:
        return None
    for pattern in patterns:
        if not _is_valid(pattern):
            raise UsageError(f"'{pattern}' is not a valid exclude pattern")
    spec = _spec(re.sub(r"^\./", "/", pattern) for pattern in patterns)
    prefixes = [os.path.join(base, "") for base in bases]
    return lambda path: any(
        path.startswith(prefix) and spec.match_file(path[len(prefix) :]) for prefix in prefixes
    )


def _read(path: str) -> str:
    try:
        with open(path, encoding="utf-8-sig", errors="surrogateescape") as file:
            return file.read()
    except OSError:
        return ""
