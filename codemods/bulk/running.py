"""One whole run: from tasks to the report."""

from collections.abc import Sequence
from contextlib import closing
from typing import Protocol

from codemods.bulk.git import limit_askpass
from codemods.bulk.job import Job
from codemods.bulk.names import digest
from codemods.bulk.pool import Activity, Limits, Pool
from codemods.bulk.report import Report
from codemods.bulk.rows import Row
from codemods.bulk.tasks import Shard, Task
from codemods.bulk.worker import Assignment
from codemods.bulk.workspace import Workspace


class Watcher(Protocol):
    def working(self, activities: list[Activity]) -> None:
        """Called often, with what is being done."""

    def finished(self, row: Row) -> None:
        """Called once for each repository."""


def run_bulk(
    tasks: Sequence[Task],
    job: Job,
    workspace: Workspace,
    limits: Limits,
    watcher: Watcher,
    shard: Shard | None = None,
) -> Report:
    """Migrate the shard's part of `tasks`. An interrupted run writes its report too."""
    run = digest([(task.name, task.branch) for task in tasks])
    own = shard.part(tasks) if shard else tasks
    assignment = Assignment(job, workspace, job.rules_digest(), bool(limits.push_interval))
    rows = {task.id: Row.start(task) for task in own}
    with workspace.opened():
        limit_askpass(workspace.state / "askpass")
        try:
            with closing(Pool(own, assignment, limits).rows(watcher.working)) as finished:
                for row in finished:
                    rows[row.id] = row
                    watcher.finished(row)
        finally:
            report = Report(list(rows.values()), run, shard)
            report.write(workspace.root)
    return report
