"""The ways to name the two trees."""

from codemods.engine.plan import Plan
from codemods.engine.running import Progress
from codemods.verify.options import Options
from codemods.verify.result import Outcome, Result


def verify_plan(plan: Plan, options: Options, progress: Progress | None = None) -> Result:
    """Compare the tree on disk with the tree as `plan` would leave it. Nothing is written.

    Several threads or processes may call this at once. `progress` is called from the calling
    thread several times a second; an exception that it raises stops CMake and cleans up.
    Whatever keeps it from telling is a result with the outcome `unknown`, not an exception.
    """
    if not plan.changes:
        return Result(Outcome.IDENTICAL, notes=("Nothing changes, so CMake was not run.",))
    return Result(Outcome.UNKNOWN, cause="comparing builds is not implemented yet")
