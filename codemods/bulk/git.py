"""Runs the user's git so that it asks nothing and runs nothing from a repository."""

import os
import re
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from codemods.bulk import askpass
from codemods.bulk.failure import RepositoryError
from codemods.bulk.files import write_whole
from codemods.errors import UsageError

_OLDEST = (2, 31)
_SETTINGS = (
    "core.hooksPath=/dev/null",
    "core.fsmonitor=false",
    "submodule.recurse=false",
    "fetch.recurseSubmodules=no",
    "push.recurseSubmodules=no",
    "protocol.ext.allow=never",
    # Either could go on in the background after the run.
    "gc.auto=0",
    "maintenance.auto=false",
    # A clone that a power cut damages is made again.
    "core.fsync=none",
    "fastimport.unpackLimit=0",
    "core.longpaths=true",
    "i18n.commitEncoding=UTF-8",
    "color.ui=never",
)
_OPTIONS = [word for setting in _SETTINGS for word in ("-c", setting)]
# Set when we are run from a hook or an alias. They would point git at the user's checkout.
_REPOSITORY_VARIABLES = (
    "GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_OBJECT_DIRECTORY GIT_COMMON_DIR GIT_NAMESPACE "
    "GIT_ALTERNATE_OBJECT_DIRECTORIES GIT_PREFIX GIT_SHALLOW_FILE GIT_GRAFT_FILE GIT_CONFIG "
    "GIT_QUARANTINE_PATH GIT_ATTR_SOURCE"
).split()
_NOISE = re.compile(
    r"hint:|To |Done$|Cloning into|warning:|error: failed to push some refs|(remote:)?$"
    r"|Please make sure you have|and the repository exists|fatal: Could not read from remote"
)
_MOST_LINES = 8


class GitError(RepositoryError):
    def __init__(self, command: str, output: str) -> None:
        self.output = output
        lines = [line.strip() for line in output.splitlines()]
        telling = [line for line in lines if not _NOISE.match(line)] or lines
        telling = [re.sub(r"^(fatal|error): ", "", line) for line in dict.fromkeys(telling)]
        self.cause = "\n".join(telling[-_MOST_LINES:]).strip() or "it gave no cause"
        super().__init__(f"git {command} failed: {self.cause}")


@cache
def _program() -> str:
    """By its full path, since Windows would look in the working directory, which is a clone."""
    if not (found := shutil.which("git")):
        raise UsageError("bulk needs git, which is not on PATH")
    return os.path.abspath(found)


def command_line(arguments: Sequence[str], clone: Path | None) -> list[str]:
    """The repository is named, so that git never finds one further up."""
    place = ["-C", str(clone), "--git-dir=.git"] if clone else [f"--git-dir={os.devnull}"]
    return [_program(), *_OPTIONS, *([] if arguments[0] == "clone" else place), *arguments]


def git(
    *arguments: str,
    clone: Path | None = None,
    feed: bytes = b"",
    settings: Mapping[str, str] | None = None,
) -> bytes:
    """Standard output. Raises `GitError`."""
    done = subprocess.run(
        command_line(arguments, clone),
        input=feed,
        capture_output=True,
        env=_environment_with(settings) if settings else None,
        check=False,
    )
    if done.returncode:
        raise GitError(arguments[0], done.stderr.decode(errors="replace"))
    return done.stdout


def _environment_with(settings: Mapping[str, str]) -> dict[str, str]:
    """Unlike its arguments, other users cannot read a process's environment."""
    environment = dict(os.environ)
    first = int(environment.get("GIT_CONFIG_COUNT") or 0)
    for index, (key, value) in enumerate(settings.items(), first):
        environment |= {f"GIT_CONFIG_KEY_{index}": key, f"GIT_CONFIG_VALUE_{index}": value}
    return environment | {"GIT_CONFIG_COUNT": str(first + len(settings))}


def settings_vary() -> bool:
    """Whether the user has settings that hold in some repositories only."""
    return any(name.startswith("includeif.") for name in user_settings())


@cache
def user_settings() -> frozenset[str]:
    """The names that the user's and the system's git configuration set, in lower case."""
    return frozenset(os.fsdecode(git("config", "--list", "--name-only")).lower().splitlines())


def check_git() -> None:
    try:
        found = re.search(rb"(\d+)\.(\d+)", git("version"))
        user_settings()
    except GitError as error:
        raise UsageError(str(error)) from error
    if found and (int(found[1]), int(found[2])) < _OLDEST:
        raise UsageError(f"bulk needs git {_OLDEST[0]}.{_OLDEST[1]}, not {found[0].decode()}")


def limit_askpass(launcher: Path) -> None:
    """Give the user's askpass program, if there is one, a time limit in all our processes."""
    program = os.environ.get("GIT_ASKPASS")
    if program is None and "core.askpass" in user_settings():
        program = os.fsdecode(git("config", "--type=path", "core.askPass")).strip()
    if program and program != str(launcher):
        write_whole(launcher, os.fsencode(askpass.launcher(program)))
        launcher.chmod(0o700)
        if os.access(launcher, os.X_OK):
            os.environ["GIT_ASKPASS"] = str(launcher)


def prepare_environment() -> None:
    """For a worker: these hold for every git that it starts, also the engine's and CMake's."""
    for name in (*_REPOSITORY_VARIABLES, "SSH_ASKPASS"):
        os.environ.pop(name, None)
    os.environ.update(
        GIT_TERMINAL_PROMPT="0",
        GCM_INTERACTIVE="never",
        SSH_ASKPASS_REQUIRE="never",
        # Faults are told apart by git's English messages.
        LANGUAGE="en",
    )
    if not ("core.sshcommand" in user_settings() or settings_vary() or "GIT_SSH" in os.environ):
        os.environ.setdefault("GIT_SSH_COMMAND", "ssh -o BatchMode=yes")
    if "http.lowspeedlimit" not in user_settings():
        # A transfer that has stalled becomes a fault, which is retried.
        os.environ.setdefault("GIT_HTTP_LOW_SPEED_LIMIT", "1")
        os.environ.setdefault("GIT_HTTP_LOW_SPEED_TIME", "120")
