"""Verification of one clone, and whether its outcome allows a commit."""

import tempfile
from collections.abc import Callable
from pathlib import Path
from textwrap import shorten
from typing import TYPE_CHECKING

from codemods.bulk.job import Job
from codemods.bulk.rows import Coverage, Verification
from codemods.bulk.tasks import Task
from codemods.engine.plan import Plan
from codemods.engine.settings_file import SettingsFile
from codemods.project.listfile import Listfile
from codemods.project.roots import Root

if TYPE_CHECKING:
    from codemods.verify import Difference, Result

_LONGEST_DETAIL = 250
_REFUSALS = {
    "different": "verification found that the build changes",
    "broken": "verification found that the rewritten project does not configure",
    "unknown": "verification could not tell whether the build is kept",
}


def verify_clone(
    plan: Plan, task: Task, job: Job, file: SettingsFile, scratch: Path
) -> tuple[Plan, Verification]:
    """The plan with its doubts settled, or with `keep_verified` the part of it that passes."""
    from codemods.verify import settled_plan, verified_part

    assert task.verify
    accepted = task.verify.accept_policies or file.options.get("accept_policy", ())
    options = task.verify._replace(accept_policies=accepted)
    folder = Path(task.entry.subdirectory)
    if not options.source_dir and Root.of(Listfile(plan.base / folder / "CMakeLists.txt")):
        options = options._replace(source_dir=folder)
    # Here the next run finds and removes what a kill leaves behind.
    scratch.mkdir(exist_ok=True)
    usual, tempfile.tempdir = tempfile.tempdir, str(scratch)
    try:
        if asks_to_keep(job, file) and not job.accept_differences:
            plan, result = verified_part(plan, options)
        else:
            plan, result = settled_plan(plan, options)
    finally:
        tempfile.tempdir = usual
    return plan, _as_row(result, task.entry.location.redact)


def asks_to_keep(job: Job, file: SettingsFile) -> bool:
    in_file = bool(file.options.get("keep_verified"))
    return in_file if job.keep_verified is None else job.keep_verified


def _as_row(result: "Result", redact: Callable[[str], str]) -> Verification:
    from codemods.verify import explaining

    def explained(difference: "Difference") -> str:
        causes = [*(explaining.cause(f, result) for f in difference.causes), *difference.policies]
        return redact(f"{difference.text} ({'; '.join(causes)})" if causes else difference.text)

    cause = result.cause
    if cause and result.outcome == "broken":
        cause += "".join(f"\nTo blame: {explaining.cause(f, result)}" for f in result.culprits)
    accepted: dict[str, list[str]] = {}
    for difference in result.accepted:
        for policy in difference.policies:
            accepted.setdefault(policy, []).append(redact(difference.text))
    coverage = result.as_json()["coverage"] | {"summary": explaining.how_many_ran(result.coverage)}
    return Verification(
        outcome=result.outcome.value,
        cause=cause and redact(cause),
        differences=list(map(explained, result.differences)),
        configurations=list(result.configurations),
        notes=[redact(note) for note in result.notes],
        coverage=Coverage.from_json("coverage", coverage) if result.configurations else None,
        accepted=accepted,
        expected=list(result.expected),
        policies=dict(result.titles),
    )


def refuse_unverified(verification: Verification, accept_differences: bool) -> str | None:
    """Why the change must not be committed, if it must not."""
    # With a cause, some configuration was not compared, so its differences were not seen.
    if verification.outcome == "different" and accept_differences and not verification.cause:
        return None
    if refusal := _REFUSALS.get(verification.outcome):
        detail = next(iter(verification.differences), verification.cause or "")
        detail = shorten(detail, _LONGEST_DETAIL, placeholder=" ...")
        return f"{refusal}: {detail}" if detail else refusal
    return None
