import math
import os
import signal
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from codemods.cli import terminal
from codemods.cli.options import accept_policy_option, color_option, rule_options
from codemods.cli.overrides import take_overrides
from codemods.cli.verify_options import (
    keep_verified_option,
    refuse_without_verify,
    take_verify_options,
    verify_options,
)
from codemods.engine.settings_file import SettingsFile
from codemods.errors import UsageError
from codemods.project.programs import find_program

if TYPE_CHECKING:
    from codemods.bulk.manifest import Entry
    from codemods.bulk.tasks import Task

_PATH = click.Path(path_type=Path, readable=False)
_DEFAULT_TIMEOUT = 3600

format_option = click.option(
    "--format", type=click.Choice(["text", "json"]), default="text", help="How to report."
)


@click.command()
@click.argument("manifest", type=_PATH)
@click.option(
    "--workspace", type=_PATH, required=True, metavar="DIR", help="Holds the clones and reports."
)
@click.option(
    "--branch",
    default="cmake-codemod",
    show_default=True,
    metavar="NAME",
    help="The branch to commit to.",
)
@click.option("--push", is_flag=True, help="Push the branch.")
@click.option("--dry-run", "-n", is_flag=True, help="Only write a patch for each repository.")
@click.option(
    "--only", multiple=True, metavar="GLOB", help="Take the repositories that match. Repeatable."
)
@click.option("--limit", type=click.IntRange(min=1), metavar="N", help="Take the first N.")
@click.option("--shard", metavar="I/N", help="Take the I-th of N parts, from 1.")
@click.option("--redo", is_flag=True, help="Also redo what an earlier run finished.")
@rule_options
@click.option("--verify", is_flag=True, help="Commit only if CMake finds the build unchanged.")
@click.option("--accept-differences", is_flag=True, help="Commit though the build changes.")
@keep_verified_option
@verify_options
@click.option(
    "--retries",
    type=click.IntRange(min=0),
    default=3,
    metavar="N",
    help="How often to retry after a network fault (default 3).",
)
@click.option(
    "--push-interval",
    type=float,
    default=0,
    metavar="SECONDS",
    help="The least time from one push to the next.",
)
@click.option(
    "--jobs",
    "-j",
    type=click.IntRange(min=1),
    metavar="N",
    help="Repositories at once (default: one for each processor).",
)
@format_option
@color_option
def bulk(manifest: Path, workspace: Path, format: str, **options: Any) -> int:
    """Migrate each repository in MANIFEST, on a branch.

    MANIFEST has one git URL or path on each line, or is TOML. The same command, run again, does
    only what is left to do.
    """
    # `--help` loads every command, so what does the work is imported here.
    from codemods.bulk.git import check_git
    from codemods.bulk.job import Job, Mode
    from codemods.bulk.pool import Limits
    from codemods.bulk.running import run_bulk
    from codemods.bulk.tasks import Shard
    from codemods.bulk.workspace import Workspace
    from codemods.cli import bulk_progress, bulk_view

    if not 0 <= options["push_interval"] < math.inf:
        raise UsageError("--push-interval takes a number of seconds, 0 or more")
    timeout, options["timeout"] = options["timeout"] or _DEFAULT_TIMEOUT, None
    # Windows can wait for no more than 63 pipes.
    jobs = min(options["jobs"] or os.cpu_count() or 1, 60 if os.name == "nt" else 1024)
    shard = Shard.parse(options["shard"]) if options["shard"] is not None else None
    mode = Mode.PUSH if options["push"] else Mode.COMMIT
    job = Job(
        mode=Mode.DRY_RUN if options["dry_run"] else mode,
        overrides=take_overrides(options),
        plugins=tuple(path.absolute() for path in options["plugin"]),
        accept_differences=options["accept_differences"],
        keep_verified=options["keep_verified"],
        retries=options["retries"],
        redo=options["redo"],
    )
    tasks = _take_tasks(manifest, jobs, options)
    folder = Workspace(workspace)
    job.check(tasks, folder.state)
    check_git()
    limits = Limits(jobs, timeout, options["push_interval"])
    # A CI job is cancelled with this signal, and should end as cleanly as after Ctrl-C.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with bulk_progress.watching(len(shard.part(tasks) if shard else tasks)) as watcher:
            report = run_bulk(tasks, job, folder, limits, watcher, shard)
    except KeyboardInterrupt:
        terminal.say("The same command finishes the job.")
        raise
    bulk_view.show_report(report, workspace, format)
    if not shard:
        bulk_view.warn_of_unused(job.overrides, report)
    for name in (*job.overrides.get("rule", ()), *job.overrides.get("skip", ())):
        # Only the repositories could tell that it is none of their own rewrites.
        lacks = [f"there is no rule '{name}'" in (row.error or "") for row in report.rows]
        if lacks and all(lacks):
            raise UsageError(f"there is no rule '{name}', and no repository has such a rewrite")
    return 0 if report.succeeded else 1


for _parameter in bulk.params:
    if isinstance(_parameter, click.Option) and _parameter.name == "timeout":
        _parameter.help = f"The longest that one repository may take (default {_DEFAULT_TIMEOUT})."


def _take_tasks(manifest: Path, jobs: int, options: dict[str, Any]) -> "list[Task]":
    from codemods.bulk.manifest import read_manifest
    from codemods.bulk.names import is_branch_name
    from codemods.bulk.tasks import make_tasks, select

    if not is_branch_name(options["branch"]):
        raise UsageError(f"--branch: '{options['branch']}' is not a valid branch name")
    refuse_without_verify(options)
    tasks = make_tasks(read_manifest(manifest), options["branch"])
    # The manifest's arguments are checked also in a run that does not use them.
    arguments = {task.id: _verify_arguments_of(task.entry) for task in tasks}
    tasks = select(tasks, options["only"], options["limit"])
    return _with_verification(tasks, arguments, jobs, options) if options["verify"] else tasks


def _with_verification(
    tasks: "list[Task]", arguments: dict[str, dict[str, Any]], jobs: int, options: dict[str, Any]
) -> "list[Task]":
    """An entry's `-D` add to the command line's, and its other arguments win."""
    from codemods.bulk.manifest import inside_path

    # The repositories share the processors.
    share = max(1, (os.cpu_count() or 1) // min(jobs, len(tasks)))
    common = take_verify_options(options, SettingsFile())._replace(jobs=share)
    if common.source_dir:
        inside_path("--source-dir", "DIR", str(common.source_dir))

    def verified(task: "Task") -> "Task":
        own = arguments[task.id]
        defines = (*common.defines, *own.get("defines", ()))
        return replace(task, verify=common._replace(**own)._replace(defines=defines))

    tasks = [task if task.entry.verify is None else verified(task) for task in tasks]
    for cmake in {name for task in tasks if task.verify for name in task.verify.cmakes}:
        if not find_program(cmake):
            raise UsageError(f"--verify cannot find CMake ({cmake}); name it with --cmake")
    return tasks


@click.command(add_help_option=False)
@verify_options
@accept_policy_option
def _verify_arguments(**_options: Any) -> None:
    """Parses a manifest's `verify` list."""


def _verify_arguments_of(entry: "Entry") -> dict[str, Any]:
    """The fields of `Options` that the entry sets."""
    from codemods.bulk.manifest import inside_path

    if not entry.verify:
        return {}
    try:
        parsed = _verify_arguments.make_context("verify", list(entry.verify)).params
    except click.ClickException as error:
        raise UsageError(f"{entry.source}: verify: {error.format_message()}") from error
    if folder := parsed["source_dir"]:
        parsed["source_dir"] = Path(inside_path(entry.source, "--source-dir", str(folder)))
    return {name: value for name, value in parsed.items() if value}
