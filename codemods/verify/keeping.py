"""Reduces a plan to the changes that keep the build."""

from codemods.engine.passes import Progress
from codemods.engine.plan import Plan
from codemods.rules.findings import Finding
from codemods.verify.api import verify_plan
from codemods.verify.blame import is_repair
from codemods.verify.options import Options
from codemods.verify.result import Result
from codemods.verify.settling import settled_plan

_MOST_ROUNDS = 3


def verified_part(
    plan: Plan, options: Options, progress: Progress | None = None
) -> tuple[Plan, Result]:
    """The plan with each culprit left as a finding, and the verification of that plan as a whole.

    It starts from `settled_plan`. If no part of that passes, it is returned with its own result.
    """
    plan, first = settled_plan(plan, options, progress)
    rest, result = plan, first
    for _ in range(_MOST_ROUNDS):
        if result.passed or not (result.culprits or result.suspects):
            break
        rest = rest._replace(findings=tuple(_judged(f, result) for f in rest.findings))
        rest = rest.select(rest.fixes)
        result = verify_plan(rest, options, progress)
        if not rest.changes:
            result = result._replace(notes=("No change passed, so the tree stays as it is.",))
    if result.passed or rest is plan:
        return rest, result
    why = (result.cause or "the builds still differ").partition("\n")[0]
    note = f"The other changes do not pass by themselves either: {why}"
    return plan, first._replace(notes=(*first.notes, note))


def _judged(finding: Finding, result: Result) -> Finding:
    if effect := result.culprits.get(finding):
        how = " To make this repair, use --accept-differences." if is_repair(finding) else ""
        note = f"Left: with it, {effect}.{how}"
    elif finding in result.suspects:
        note = "Left: the search for culprits stopped before it. Run again."
    else:
        return finding
    return finding.without_edits(note)
