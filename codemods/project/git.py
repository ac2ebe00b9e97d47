"""Runs the user's git, so that it asks nothing, runs no hook, and works where it is told to."""

import os
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from codemods.project.programs import find_program

# A hook or an alias inherits these. They would point git at another repository, or misread paths.
_INHERITED = (
    "GIT_DIR GIT_WORK_TREE GIT_IMPLICIT_WORK_TREE GIT_INDEX_FILE GIT_COMMON_DIR GIT_PREFIX "
    "GIT_OBJECT_DIRECTORY GIT_ALTERNATE_OBJECT_DIRECTORIES GIT_QUARANTINE_PATH GIT_NAMESPACE "
    "GIT_SHALLOW_FILE GIT_GRAFT_FILE GIT_CONFIG GIT_ATTR_SOURCE GIT_LITERAL_PATHSPECS "
    "GIT_GLOB_PATHSPECS GIT_NOGLOB_PATHSPECS GIT_ICASE_PATHSPECS"
).split()
_HOOK_EVENTS = (
    "post-checkout post-index-change reference-transaction pre-push pre-auto-gc "
    "pre-receive update proc-receive push-to-checkout post-receive post-update"
).split()
"""Those that our commands can cause."""
NO_HOOKS = (
    "core.hooksPath=/dev/null",
    "core.fsmonitor=false",
    # A hook that the settings define runs in spite of `core.hooksPath`.
    *(f"hook.{event}.enabled=false" for event in _HOOK_EVENTS),
)
_NOISE = (
    r"hint:|To |Done$|Cloning into|warning:|error: failed to push some refs|(remote:)?$"
    r"|Please make sure you have|and the repository exists|fatal: Could not read from remote"
)
_MOST_LINES = 8


class GitError(OSError):
    """Git ran and failed. `cause` is the telling part of its `output`."""

    def __init__(self, command: str, output: str) -> None:
        self.output = output
        lines = [line.strip() for line in output.splitlines()]
        telling = [line for line in lines if not re.match(_NOISE, line)] or lines
        telling = [re.sub(r"^(fatal|error): ", "", line) for line in dict.fromkeys(telling)]
        self.cause = "\n".join(telling[-_MOST_LINES:]).strip() or "it gave no cause"
        super().__init__(f"git {command} failed: {self.cause}")


def git(
    *arguments: str,
    folder: Path | None = None,
    feed: bytes = b"",
    settings: Sequence[str] = (),
    env: Mapping[str, str] | None = None,
    statuses: Sequence[int] = (0,),
) -> str:
    """Standard output, decoded as file names are. Each of `settings` is NAME=VALUE.

    Raises `GitError` unless git ends with one of `statuses`.
    """
    import subprocess

    # A split index would leave a part of a temporary one in the repository.
    options = [w for s in (*NO_HOOKS, "core.splitIndex=false", *settings) for w in ("-c", s)]
    done = subprocess.run(
        [_program(), *options, *(["-C", str(folder)] if folder else []), *arguments],
        input=feed,
        capture_output=True,
        env={**neutral_environment(), **(env or {})},
        check=False,
    )
    if done.returncode not in statuses:
        raise GitError(arguments[0], done.stderr.decode(errors="replace"))
    return done.stdout.decode(sys.getfilesystemencoding(), "surrogateescape")


def _program() -> str:
    # Not a `git.bat`, whose arguments a shell would read.
    if path := find_program("git.exe" if os.name == "nt" else "git"):
        return path
    raise FileNotFoundError("this needs git, which is not on PATH")


def neutral_environment() -> dict[str, str]:
    """Ours, for a program that may run git."""
    kept = {name: value for name, value in os.environ.items() if name not in _INHERITED}
    return kept | {"GIT_TERMINAL_PROMPT": "0", "GIT_OPTIONAL_LOCKS": "0"}


def index_being_committed(repository: Path) -> dict[str, str]:
    """In a commit hook of this repository, the `env` that shows git what the commit holds."""
    if index := os.environ.get("GIT_INDEX_FILE"):
        home = git("rev-parse", "--absolute-git-dir", folder=repository).rstrip("\n")
        # A hook starts at the top of the working tree.
        if (path := (repository / index).resolve()).parent == Path(home).resolve():
            return {"GIT_INDEX_FILE": str(path)}
    return {}


def join_names(names: Iterable[str]) -> bytes:
    """Input for a command with `-z`."""
    return b"".join(os.fsencode(name) + b"\0" for name in names)


def split_names(output: str) -> list[str]:
    """The output of a command with `-z`."""
    return output.split("\0")[:-1]
