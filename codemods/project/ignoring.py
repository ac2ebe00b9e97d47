"""What git ignores, and what the user's `exclude` patterns match."""

import os
import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from codemods.errors import UsageError

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


def repository_of(folder: Path) -> Path | None:
    return next((f for f in (folder, *folder.parents) if os.path.lexists(f / ".git")), None)


def submodules(folder: str) -> set[str]:
    text = _read(os.path.join(folder, ".gitmodules"))
    paths = re.findall(r'(?m)^\s*path\s*=\s*"?(.*?)"?\s*$', text)
    return {os.path.normpath(os.path.join(folder, path)) for path in paths}


def ignored(root: Path, paths: Sequence[str]) -> set[str]:
    """Those of `paths`, all below `root`, that git ignores.

    In a repository git itself answers, so tracked files and the user's own excludes count.
    Elsewhere, and where `root` is itself ignored, the `.gitignore` files below `root` do.
    """
    if paths and repository_of(root) and (answer := _ask_git(root, paths)) is not None:
        return answer
    return _by_gitignore_files(str(root), paths)


def _ask_git(root: Path, paths: Sequence[str]) -> set[str] | None:
    import subprocess

    def git(*arguments: str, feed: Iterable[str] = ()) -> set[str]:
        done = subprocess.run(
            ["git", "-c", "core.fsmonitor=false", *arguments],
            cwd=root,
            input=b"".join(os.fsencode(line) + b"\0" for line in feed),
            capture_output=True,
            check=False,
        )
        if done.returncode not in (0, 1):
            raise OSError(done.stderr)
        return {os.fsdecode(line) for line in done.stdout.split(b"\0") if line}

    skip = len(os.path.join(root, ""))
    by_name = {"./" + path[skip:].replace(os.sep, "/"): path for path in paths}
    itself = [] if os.path.lexists(root / ".git") else [str(root)]
    try:
        # With the index, check-ignore takes time in proportion to paths times tracked files.
        matched = git("check-ignore", "--no-index", "--stdin", "-z", feed=[*itself, *by_name])
        if matched:
            tracked = git("ls-files", "-z")
            if str(root) in matched and not tracked:
                return None
            matched -= {"./" + name for name in tracked}
    except OSError:
        return None
    return {by_name[name] for name in matched if name in by_name}


def _by_gitignore_files(root: str, paths: Sequence[str]) -> set[str]:
    @cache
    def rules_in(folder: str) -> list[tuple[int, "_Patterns"]]:
        """The patterns that apply in `folder`, nearest first, with their folder's length."""
        outer = rules_in(os.path.dirname(folder)) if len(folder) > len(root) else []
        lines = _read(os.path.join(folder, ".gitignore")).splitlines()
        return [(len(os.path.join(folder, "")), _Patterns(lines)), *outer] if lines else outer

    def is_ignored(path: str, suffix: str = "") -> bool:
        folder = os.path.dirname(path)
        if is_ignored_folder(folder):
            return True
        for skip, patterns in rules_in(folder):
            if (verdict := patterns.verdict(path[skip:] + suffix)) is not None:
                return verdict
        return False

    @cache
    def is_ignored_folder(folder: str) -> bool:
        return len(folder) > len(root) and is_ignored(folder, "/")

    return {path for path in paths if is_ignored(path)}


class _Patterns:
    """One `.gitignore`. Most paths share no text with any pattern, which is quick to see."""

    def __init__(self, lines: list[str]) -> None:
        self._lines = [line for line in lines if line.strip() and not line.startswith("#")]
        literals = [re.split(r"\[.*\]|[*?\\/!\s]", line) for line in self._lines]
        needed = {max(pieces, key=len) for pieces in literals}
        self._hint = re.compile("|".join(map(re.escape, sorted(needed))))
        self._spec: GitIgnoreSpec | None = None

    def verdict(self, path: str) -> bool | None:
        if not self._hint.search(path):
            return None
        if self._spec is None:
            self._spec = _spec(line for line in self._lines if _is_valid(line))
        return self._spec.check_file(path).include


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
