"""How bulk runs git, so that it runs nothing from a repository and waits for nobody."""

import os
import re
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from codemods.bulk import askpass
from codemods.bulk.files import write_whole
from codemods.errors import UsageError
from codemods.project.git import git, split_names

_OLDEST = (2, 31)
_SETTINGS = (
    "submodule.recurse=false",
    "fetch.recurseSubmodules=no",
    "push.recurseSubmodules=no",
    "protocol.ext.allow=never",
    # Either could go on in the background after the run.
    "gc.auto=0",
    "maintenance.auto=false",
    # A clone that a power cut damages is made again.
    "core.fsync=none",
    "core.longpaths=true",
    "i18n.commitEncoding=UTF-8",
    "color.ui=never",
)
_NO_REPOSITORY = {"GIT_DIR": os.devnull}


def bulk_git(
    *arguments: str,
    clone: Path | None,
    feed: bytes = b"",
    settings: Sequence[str] = (),
    env: Mapping[str, str] | None = None,
) -> str:
    """The repository is named, so that git never finds one further up."""
    settings = (*_SETTINGS, *no_named_hooks(), *settings)
    env = {**({"GIT_DIR": ".git"} if clone else {}), **(env or {})}
    return git(*arguments, folder=clone, feed=feed, settings=settings, env=env)


def no_named_hooks() -> list[str]:
    """Git 2.54 can turn a hook of the user's settings off only by its name."""
    hooks = (re.fullmatch(r"(hook\.[^=]+)\.event", name) for name in user_settings())
    return [f"{hook[1]}.enabled=false" for hook in hooks if hook]


def as_environment(settings: Mapping[str, str]) -> dict[str, str]:
    """Unlike its arguments, other users cannot read a process's environment."""
    first = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
    env = {"GIT_CONFIG_COUNT": str(first + len(settings))}
    for index, (key, value) in enumerate(settings.items(), first):
        env |= {f"GIT_CONFIG_KEY_{index}": key, f"GIT_CONFIG_VALUE_{index}": value}
    return env


def may_be_set(name: str) -> bool:
    """Whether the user has this setting, or any that hold in some repositories only."""
    return any(key == name or key.startswith("includeif.") for key in user_settings())


@cache
def user_settings() -> frozenset[str]:
    """The names that the user's and the system's git configuration set, as git spells them."""
    return frozenset(split_names(git("config", "--list", "--name-only", "-z", env=_NO_REPOSITORY)))


def check_git() -> None:
    found = re.search(r"(\d+)\.(\d+)", git("version"))
    if found and (int(found[1]), int(found[2])) < _OLDEST:
        raise UsageError(f"bulk needs git {_OLDEST[0]}.{_OLDEST[1]}, not {found[0]}")
    user_settings()  # A fault in them is one error, and not one for each repository.


def limit_askpass(launcher: Path) -> None:
    """Give the user's askpass program, if there is one, a time limit in all our processes."""
    program = os.environ.get("GIT_ASKPASS")
    if program is None and "core.askpass" in user_settings():
        program = git("config", "--type=path", "core.askPass", env=_NO_REPOSITORY).strip()
    if program and program != str(launcher):
        write_whole(launcher, os.fsencode(askpass.launcher(program)))
        launcher.chmod(0o700)
        if os.access(launcher, os.X_OK):
            os.environ["GIT_ASKPASS"] = str(launcher)


def prepare_environment() -> None:
    """For a worker: these hold for every git that it starts, also the engine's and CMake's."""
    os.environ.pop("SSH_ASKPASS", None)
    os.environ.update(
        GCM_INTERACTIVE="never",
        SSH_ASKPASS_REQUIRE="never",
        # Faults are told apart by git's English messages.
        LANGUAGE="en",
    )
    if not (may_be_set("core.sshcommand") or "GIT_SSH" in os.environ):
        os.environ.setdefault("GIT_SSH_COMMAND", "ssh -o BatchMode=yes")
    if "http.lowspeedlimit" not in user_settings():
        # A transfer that has stalled becomes a fault, which is retried.
        os.environ.setdefault("GIT_HTTP_LOW_SPEED_LIMIT", "1")
        os.environ.setdefault("GIT_HTTP_LOW_SPEED_TIME", "120")
