"""Everything that talks to a repository's origin."""

import random
import re
import shlex
from collections.abc import Callable
from pathlib import Path
from time import sleep
from typing import NamedTuple, Protocol

from codemods.bulk.failure import RepositoryError
from codemods.bulk.git import as_environment, bulk_git, no_named_hooks
from codemods.bulk.locations import Location
from codemods.errors import did_you_mean
from codemods.project.git import NO_HOOKS, GitError
from codemods.project.removal import remove_tree

_HEADS = "refs/heads/"
_PASSING = re.compile(
    r"(could not|unable to) (resolve|look up|connect)|temporar|timed out|failed to connect"
    r"|couldn't connect|connection (reset|refused|closed|was reset)|network is unreachable"
    r"|no route to host|early eof|hung up unexpectedly|unexpected disconnect|rpc failed"
    r"|empty reply|transfer closed|broken pipe|(recv|send) failure|too slow|gnutls"
    r"|ssl_(read|connect)|(error:|http) (408|425|429|5\d\d)|internal server error|rate limit"
    r"|try again",
    re.IGNORECASE,
)
_NO_CREDENTIALS = re.compile(
    r"could not read (username|password)|authentication failed|permission denied \(", re.IGNORECASE
)
_LASTING = re.compile(r"hook declined|(error:|http) 4(0[0-7]|1\d)|certificate", re.IGNORECASE)
_LONGEST_PAUSE = 60


class Reporter(Protocol):
    def step(self, text: str) -> None:
        """Say what is being done."""

    def wait_for_turn(self) -> None:
        """Return when a push may start."""


class Base(NamedTuple):
    """What the migration starts from."""

    ref: str | None
    """The full name on the remote; None for a commit that is given by its id."""
    commit: str

    @property
    def branch(self) -> str | None:
        return self.ref[len(_HEADS) :] if self.ref and self.ref.startswith(_HEADS) else None


class Survey(NamedTuple):
    """The refs of a remote."""

    commits: dict[str, str]
    default_branch: str | None

    def tip(self, branch: str) -> str | None:
        return self.commits.get(_HEADS + branch)

    def base(self, ref: str | None, own_branch: str) -> Base:
        branches = [name[len(_HEADS) :] for name in self.commits if name.startswith(_HEADS)]
        if not self.commits:
            raise RepositoryError("the repository is empty")
        if ref and ref != "HEAD":
            for name in (_HEADS + ref, f"refs/tags/{ref}", ref):
                if name in self.commits:
                    return Base(name, self.commits.get(name + "^{}", self.commits[name]))
            if re.fullmatch(r"[0-9a-fA-F]{7,64}", ref):
                return Base(None, ref.lower())
            raise RepositoryError(f"there is no branch or tag '{ref}'{did_you_mean(ref, branches)}")
        if "HEAD" in self.commits:
            name = _HEADS + self.default_branch if self.default_branch else "HEAD"
            return Base(name, self.commits["HEAD"])
        # `git init --bare` may have expected another name than the one that was pushed.
        if len(others := [name for name in branches if name != own_branch] or branches) == 1:
            return Base(_HEADS + others[0], self.commits[_HEADS + others[0]])
        raise RepositoryError("the repository has no default branch; give it a ref in the manifest")


class StaleError(RepositoryError):
    """The remote branch is not where it was expected."""


def _receive_in_checkout() -> str:
    """A working copy is no server: its hooks must not run, nor its checked-out branch move."""
    own = ("receive.autogc=false", "receive.denyCurrentBranch=refuse")
    options = [word for s in (*NO_HOOKS, *no_named_hooks(), *own) for word in ("-c", s)]
    return shlex.join(["git", *options, "receive-pack"])


class Remote:
    def __init__(self, location: Location, retries: int, reporter: Reporter) -> None:
        self.location, self._retries, self._reporter = location, retries, reporter
        self._address = location.address
        # Only git's memory holds the credentials: the clone records the address without.
        self._settings = {}
        if location.with_credentials:
            self._settings[f"url.{location.with_credentials}.insteadOf"] = location.address

    def survey(self, ref: str | None, repository: Path) -> Survey:
        patterns = ["HEAD", f"{_HEADS}*", *([ref, ref + "^{}"] if ref else [])]
        arguments = ["ls-remote", "--symref", "--", self._address, *patterns]
        # The user's settings may depend on the origin, which `repository` does not have.
        origin = {"remote.origin.url": self._address}
        listing = self._git("looking", *arguments, clone=repository, settings=origin)
        pairs = [line.split("\t") for line in listing.split("\n") if "\t" in line]
        head = next((v for v, name in pairs if name == "HEAD" and v.startswith("ref: ")), None)
        commits = {name: value for value, name in pairs if not value.startswith("ref: ")}
        return Survey(commits, head and head.removeprefix(f"ref: {_HEADS}"))

    def clone(self, folder: Path, template: Path, base: Base | None) -> bool:
        """Clone `base`, or else the default branch. Returns whether that is checked out."""
        options = ["--quiet", "--origin=origin", f"--template={template}"]
        named = re.fullmatch(r"refs/(?:heads|tags)/(.+)", base.ref or "") if base else None
        if named:
            options.append(f"--branch={named[1]}")
        # A local clone shares its objects, and a bare id may lie anywhere in the history.
        depth = [] if self.location.is_local or (base and not base.ref) else ["--depth=1"]
        self._maybe_shallow(
            "cloning",
            ["clone", *options],
            depth,
            [self._address, str(folder)],
            before=lambda: remove_tree(folder),
        )
        return not base or bool(named)

    def fetch(self, clone: Path, ref: str | None, into: str, depth: int = 1) -> None:
        """Fetch `ref` as `into`. With no ref, fetch all branches and tags below `into`."""
        specs = (
            [f"+{ref}:{into}"] if ref else [f"+refs/{k}/*:{into}/{k}/*" for k in ("heads", "tags")]
        )
        is_shallow = (clone / ".git" / "shallow").exists()
        self._maybe_shallow(
            "fetching",
            ["fetch", "--quiet", "--no-tags", "--update-shallow"],
            [f"--depth={depth}" if ref else "--unshallow"] if is_shallow else [],
            [self._address, *specs],
            clone=clone,
        )

    def push(self, clone: Path, commit: str, branch: str, replacing: str | None) -> None:
        """Raises `StaleError` unless the remote branch is at `replacing`, or for None absent."""
        ref = _HEADS + branch
        options = ["--no-verify", "--no-follow-tags", f"--force-with-lease={ref}:{replacing or ''}"]
        if self.location.is_checkout:
            options.append(f"--receive-pack={_receive_in_checkout()}")
        arguments = ["push", "--quiet", *options, "--", self._address, f"{commit}:{ref}"]
        try:
            self._git("pushing", *arguments, clone=clone, before=self._reporter.wait_for_turn)
        except GitError as error:
            if "(stale info)" in error.output:
                raise StaleError(f"the branch {branch} changed during the push") from error
            if rejection := re.search(
                r"\[(?:remote )?rejected\] \S+ -> \S+ \((.*)\)", error.output
            ):
                said = [line for line in error.cause.split("\n") if line.startswith("remote:")]
                lines = [f"the remote rejected the push ({rejection[1]})", *said]
                raise RepositoryError("\n".join(lines)) from error
            raise

    def _maybe_shallow(
        self,
        step: str,
        command: list[str],
        depth: list[str],
        operands: list[str],
        clone: Path | None = None,
        before: Callable[[], None] | None = None,
    ) -> None:
        try:
            self._git(step, *command, *depth, "--", *operands, clone=clone, before=before)
        except GitError as error:
            if not (depth and "not support shallow" in error.output):
                raise
            self._git(step, *command, "--", *operands, clone=clone, before=before)

    def _git(
        self,
        step: str,
        *arguments: str,
        clone: Path | None = None,
        before: Callable[[], None] | None = None,
        settings: dict[str, str] | None = None,
    ) -> str:
        """Run git, and again after a growing pause for as long as the fault may pass."""
        env = as_environment(self._settings | (settings or {}))
        attempt = 0
        while True:
            if before:
                before()
            self._reporter.step(f"{step}, try {attempt + 1}" if attempt else step)
            try:
                return bulk_git(*arguments, clone=clone, env=env)
            except GitError as error:
                self._give_up_unless_passing(error, attempt)
            pause = min(2**attempt, _LONGEST_PAUSE) * random.uniform(0.75, 1.25)
            self._reporter.step(f"{step} failed, waiting {pause:.0f} s")
            sleep(pause)
            attempt += 1

    def _give_up_unless_passing(self, error: GitError, attempt: int) -> None:
        said = error.output.replace(self._address, "")
        if _NO_CREDENTIALS.search(said):
            cause = "git has no credentials that work, and bulk never asks for them"
            raise RepositoryError(f"{cause}\n{error.cause}") from error
        if self.location.path and re.search("not exist|to be a git repository", said):
            cause = "there is no git repository here, or this is not its top folder"
            raise RepositoryError(f"{cause}: {self._address}") from error
        if not _PASSING.search(said) or _LASTING.search(said):
            raise error
        if attempt >= self._retries:
            raise RepositoryError(f"{error} (tried {attempt + 1} times)" if attempt else str(error))
