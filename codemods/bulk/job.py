"""What one run does to each of its repositories."""

import enum
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import Any

from codemods.bulk.names import digest
from codemods.bulk.tasks import Task
from codemods.engine.registry import available_rules, built_in_rules, find_rule
from codemods.engine.running import run
from codemods.errors import UsageError, did_you_mean
from codemods.rules.names.patterns import is_pattern, refuse_merging
from codemods.rules.settings import JOBS, Settings
from codemods.version import __version__


class Mode(enum.StrEnum):
    DRY_RUN = "dry-run"
    COMMIT = "commit"
    PUSH = "push"


@dataclass(frozen=True)
class Job:
    mode: Mode = Mode.COMMIT
    overrides: dict[str, Any] = field(default_factory=dict)
    """The fields of `Settings` that the command line sets."""
    plugins: tuple[Path, ...] = ()
    accept_differences: bool = False
    keep_verified: bool | None = None
    """None leaves it to each repository's settings."""
    retries: int = 3
    redo: bool = False

    def overrides_for(self, task: Task) -> dict[str, Any]:
        """The manifest's entry wins over the command line, as it says more."""
        fields = self.overrides | task.entry.overrides
        # Most repositories lack most names, which is an error for `rename` and not for a map.
        if renames := fields.pop("rename", None):
            refuse_merging(pair for pair in renames.items() if not is_pattern(*pair))
            fields["rename_map"] = {**fields.get("rename_map", {}), **renames}
            fields.setdefault("rename_map_project", None)
        if task.verify and task.verify.accept_policies:
            fields["accept_policy"] = tuple(task.verify.accept_policies)
        return fields

    def settings_for(self, task: Task) -> dict[str, Any]:
        """`overrides_for`, with the jobs told that a repository may lack a name."""
        return self.overrides_for(task) | {"standing_jobs": JOBS}

    def fingerprint(self, task: Task, rules_digest: str) -> str:
        """Changes with everything but the base that could change the task's result."""
        verify = task.verify and task.verify._replace(jobs=None, timeout=None)
        keeps = [self.keep_verified] if verify else []
        return digest([rules_digest, self.overrides_for(task), verify, task.branch, *keeps])

    def campaign(self, task: Task) -> str:
        """The same for every run that is asked for the same changes, whatever the base."""
        plugins = [plugin.name for plugin in self.plugins]
        overrides = self.overrides_for(task)
        overrides.pop("accept_policy", None)  # It takes the same upgrade further.
        return digest([overrides, task.entry.subdirectory, plugins], 8)

    def rules_digest(self) -> str:
        names = [rule.name for rule in available_rules(self.plugins)]
        sources = [sha256(plugin.read_bytes()).hexdigest() for plugin in self.plugins]
        return digest([__version__, names, sources])

    def check(self, tasks: list[Task], nowhere: Path) -> None:
        """Try the settings on an empty project, so that a mistake is one error and not hundreds."""
        rules = available_rules(self.plugins)
        empty = nowhere / "CMakeLists.txt"
        tried = set()
        for task in sorted(tasks, key=lambda task: bool(task.entry.overrides)):
            if (key := digest(task.entry.overrides)) in tried:
                continue
            tried.add(key)
            try:
                settings = Settings(**self.settings_for(task))
                # A name that is like no rule's may be that of a repository's own rewrite.
                for name in (*settings.rule, *settings.skip):
                    if did_you_mean(name, [rule.name for rule in rules], 0.8):
                        find_rule(rules, name)
                # A plugin runs only in a worker, where it can neither hang nor print in the report.
                settings = settings._replace(rule=(), skip=())
                run(empty, settings, rules=built_in_rules(), texts={empty: ""})
            except UsageError as error:
                if task.entry.overrides:
                    raise UsageError(f"{task.entry.source}: {error}") from error
                raise
