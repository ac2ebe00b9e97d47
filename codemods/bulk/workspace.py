"""The folder that holds a run's clones, results and reports."""

import json
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

from codemods.bulk.failure import RepositoryError
from codemods.bulk.files import as_json, write_whole
from codemods.bulk.names import folder_name
from codemods.bulk.rows import Row
from codemods.bulk.tasks import Task
from codemods.engine.locking import LockedError, locked
from codemods.errors import UsageError
from codemods.project.removal import remove_tree

VERSION = 1
REPORT_JSON, REPORT_MARKDOWN = "report.json", "report.md"
PATCHES, PULL_REQUESTS = "patches", "pull-requests"

_CLONES = "repositories"
_STATE = ".cmake-codemod-bulk"
_OURS = (_CLONES, PATCHES, PULL_REQUESTS, REPORT_JSON, REPORT_MARKDOWN)
# Outranks a repository's .gitattributes, so that no filter runs and files equal their blobs.
_ATTRIBUTES = "* -filter -text -ident -working-tree-encoding\n"
_SECONDS_FOR_ORPHANS_TO_END = 30


class Record(NamedTuple):
    fingerprint: str
    row: Row


class Workspace:
    def __init__(self, root: Path) -> None:
        self.root = Path(os.path.realpath(root))
        self.state = self.root / _STATE
        self.template = self.state / "template"
        self.empty_repository = self.state / "empty"
        """Git runs here before there is a clone, so that settings for this folder apply."""

    @contextmanager
    def opened(self) -> Iterator[None]:
        """Create the workspace or check it, and keep other runs out."""
        with ExitStack() as stack:
            try:
                self._claim()
                stack.enter_context(locked(self.state / "lock"))
                self._check_version()
                self._prepare()
            except LockedError:
                raise UsageError(f"{self.root}: another run is using this workspace") from None
            except OSError as error:
                message = f"cannot use this as the workspace: {error.strerror}"
                raise UsageError(f"{self.root}: {message}") from error
            yield

    def _claim(self) -> None:
        if self.root.exists() and not self.root.is_dir():
            raise UsageError(f"{self.root}: the workspace must be a folder")
        self.root.mkdir(parents=True, exist_ok=True)
        present = os.listdir(self.root)
        if _STATE not in present and (taken := [name for name in _OURS if name in present]):
            cause = f"this is no workspace, and its {taken[0]} would be overwritten"
            raise UsageError(f"{self.root}: {cause}; name a new folder")
        self.state.mkdir(exist_ok=True)
        if not present:
            # A workspace inside a checkout should not show in its `git status`.
            (self.root / ".gitignore").write_bytes(b"*\n")

    def _check_version(self) -> None:
        marker = self.state / "workspace.json"
        try:
            version = json.loads(marker.read_bytes())["version"]
        except (FileNotFoundError, ValueError, KeyError, TypeError):
            write_whole(marker, as_json({"version": VERSION}))
            return
        if version != VERSION:
            cause = f"this workspace has version {version}; upgrade cmake-codemod"
            raise UsageError(f"{self.root}: {cause}")

    def _prepare(self) -> None:
        for name in (_CLONES, PATCHES, PULL_REQUESTS):
            (self.root / name).mkdir(exist_ok=True)
        for name in ("results", "locks", "scratch", "template/info"):
            (self.state / name).mkdir(parents=True, exist_ok=True)
        write_whole(self.template / "info" / "attributes", _ATTRIBUTES)
        for name in ("objects", "refs"):
            (self.empty_repository / ".git" / name).mkdir(parents=True, exist_ok=True)
        write_whole(self.empty_repository / ".git" / "HEAD", "ref: refs/heads/none\n")
        for name in (REPORT_JSON, REPORT_MARKDOWN):
            # After a kill, the last run's report would pass for this one's.
            (self.root / name).unlink(missing_ok=True)

    @contextmanager
    def working_on(self, task_id: str) -> Iterator[Path]:
        """Wait out the worker of a killed run, and lend a path that is free for scratch files."""
        scratch = self.state / "scratch" / task_id
        try:
            with locked(self.state / "locks" / task_id, _SECONDS_FOR_ORPHANS_TO_END):
                remove_tree(scratch)
                try:
                    yield scratch
                finally:
                    remove_tree(scratch)
        except LockedError:
            raise RepositoryError("a process of an earlier run is still using the clone") from None

    @staticmethod
    def clone_name(task: Task) -> str:
        """The last part is as `git clone` names it, since rules and projects may go by that."""
        return f"{_CLONES}/{task.id}/{folder_name(task.entry.location.parts[-1])}"

    @staticmethod
    def patch_name(task_id: str) -> str:
        return f"{PATCHES}/{task_id}.patch"

    @staticmethod
    def pull_request_name(task_id: str) -> str:
        return f"{PULL_REQUESTS}/{task_id}.md"

    def _record_path(self, task_id: str) -> Path:
        return self.state / "results" / f"{task_id}.json"

    def recall(self, task_id: str) -> Record | None:
        """A record that cannot be read only means that the work is done again."""
        try:
            data = json.loads(self._record_path(task_id).read_bytes())
            return Record(data["fingerprint"], Row.from_json("row", data["row"]))
        except (OSError, ValueError, KeyError, TypeError, UsageError):
            return None

    def remember(self, record: Record) -> None:
        write_whole(self._record_path(record.row.id), json.dumps(record._asdict(), default=vars))

    def forget(self, task_id: str) -> None:
        self._record_path(task_id).unlink(missing_ok=True)
        for name in (self.patch_name(task_id), self.pull_request_name(task_id)):
            (self.root / name).unlink(missing_ok=True)
