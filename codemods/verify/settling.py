"""Lets CMake settle an upgrade's doubts: crosses them, compares, and keeps what made no change."""

import re
from collections.abc import Collection, Mapping

from codemods.engine.passes import Progress
from codemods.engine.plan import Plan
from codemods.language.policies import introduced_in
from codemods.rules.findings import Doubt
from codemods.verify.api import verify_plan
from codemods.verify.options import Options
from codemods.verify.result import Outcome, Result

_OPEN = ""


def settled_plan(
    plan: Plan, options: Options, progress: Progress | None = None
) -> tuple[Plan, Result]:
    """The plan that goes as far as CMake shows to be safe, and its verification."""
    trials = dict.fromkeys(plan.open_doubts, _OPEN)
    if not trials:
        return plan, verify_plan(plan, options, progress)
    cleared: set[Doubt] = set()
    while True:
        bolder = _again(plan, trials)
        tried = {doubt for fix in bolder.fixes for doubt in fix.doubts if doubt in trials}
        result = verify_plan(bolder, options, progress, blames=not tried)
        failed = _failures(tried, result)
        if not failed:
            break
        trials |= failed
        if result.outcome in (Outcome.IDENTICAL, Outcome.DIFFERENT):
            cleared |= tried
    # A doubt behind the policy that holds the version may never have been put to CMake.
    decided = {doubt: why for doubt, why in trials.items() if why or doubt in cleared | tried}
    if decided != trials:
        bolder = _again(plan, decided)
    if tried:
        policies = ", ".join(sorted({doubt.policy for doubt in tried}))
        note = f"Settled, as the doubted lines ran and the build is the same: {policies}."
        result = result._replace(notes=(note, *result.notes))
    return bolder._replace(retry=None), result


def _again(plan: Plan, trials: Mapping[Doubt, str]) -> Plan:
    assert plan.retry
    return plan.retry(dict(trials))._replace(base=plan.base)


def _failures(tried: Collection[Doubt], result: Result) -> dict[Doubt, str]:
    """The doubts that the comparison did not settle, each with the reason."""
    if result.outcome in (Outcome.UNKNOWN, Outcome.REPAIRED):
        return dict.fromkeys(tried, "the builds could not be compared")
    effects: dict[str, str] = {}
    for difference in reversed(result.differences):
        effects |= dict.fromkeys(difference.policies, f"the build changes ({difference.text})")
    if result.outcome is Outcome.BROKEN:
        named = re.findall(r"\bCMP\d{4}\b", result.cause or "")
        effects |= dict.fromkeys(named, "the project no longer configures")
    failed = {}
    for doubt in tried:
        if doubt.policy in effects:
            failed[doubt] = effects[doubt.policy]
        elif doubt in result.untried and result.outcome is not Outcome.BROKEN:
            failed[doubt] = result.untried[doubt]
    if failed or result.passed or not tried:
        return failed
    return _step_back(tried, result)


def _step_back(tried: Collection[Doubt], result: Result) -> dict[Doubt, str]:
    """Where no doubted policy is to blame, what lies behind one may be. The newest goes first."""
    blamed = [policy for difference in result.differences for policy in difference.policies]
    policies = {doubt.policy for doubt in tried}
    if blamed:
        culprit = introduced_in(min(blamed))
        policies = {policy for policy in policies if introduced_in(policy) <= culprit}
    given_up = {max(policies)} if policies else {doubt.policy for doubt in tried}
    what = "differs" if result.outcome is Outcome.DIFFERENT else "does not configure"
    return {doubt: f"the build {what} beyond it" for doubt in tried if doubt.policy in given_up}
