"""Verification of one clone, and whether its outcome allows a commit."""

import tempfile
from pathlib import Path
from textwrap import shorten

from codemods.bulk.remote import Reporter
from codemods.bulk.rows import Verification
from codemods.bulk.tasks import Task
from codemods.engine.plan import Plan
from codemods.project.listfile import Listfile
from codemods.project.roots import Root

_LONGEST_DETAIL = 250
_REFUSALS = {
    "different": "verification found that the build changes",
    "broken": "verification found that the rewritten project does not configure",
    "unknown": "verification could not tell whether the build is kept",
}


def verify_clone(plan: Plan, task: Task, scratch: Path, reporter: Reporter) -> Verification:
    from codemods.verify import verify_plan

    assert task.verify
    reporter.step("verifying")
    options = task.verify
    folder = Path(task.entry.subdirectory)
    if not options.source_dir and Root.of(Listfile(plan.base / folder / "CMakeLists.txt")):
        options = options._replace(source_dir=folder)
    # Here the next run finds and removes what a kill leaves behind.
    scratch.mkdir(exist_ok=True)
    usual, tempfile.tempdir = tempfile.tempdir, str(scratch)
    try:
        result = verify_plan(plan, options)
    finally:
        tempfile.tempdir = usual
    redact = task.entry.location.redact
    return Verification(
        outcome=result.outcome.value,
        cause=result.cause and redact(result.cause),
        differences=[redact(difference.text) for difference in result.differences],
        configurations=list(result.configurations),
        notes=[redact(note) for note in result.notes],
    )


def refuse_unverified(verification: Verification, accept_differences: bool) -> str | None:
    """Why the change must not be committed, if it must not."""
    if verification.outcome == "different" and accept_differences:
        return None
    if refusal := _REFUSALS.get(verification.outcome):
        detail = next(iter(verification.differences), verification.cause or "")
        detail = shorten(detail, _LONGEST_DETAIL, placeholder=" ...")
        return f"{refusal}: {detail}" if detail else refusal
    return None
