"""Traces changes to policies, by switching half of those in question on in the older tree."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from codemods.cst.nodes import encode
from codemods.language.policies import LAST_POLICY, Version, introduced_in, policies_between
from codemods.verify import side_effects
from codemods.verify.baseline import Baseline, facts_of
from codemods.verify.comparing import Change, changes_between
from codemods.verify.renames import Renames
from codemods.verify.runner import Request, Run, Runner

MOST_RUNS = 100
# These make most of the changes in their categories, and one run each finds that out.
_USUAL = {"CMP0065": "link", "CMP0060": "link", "CMP0022": "export", "CMP0102": "cache"}

Policies = tuple[str, ...]


class VersionChange(NamedTuple):
    """The policy versions between which two runs differ."""

    low: Version
    high: Version
    is_lowered: bool

    @classmethod
    def between(cls, before: Run, after: Run) -> "VersionChange | None":
        old, new = before.trace.versions, after.trace.versions
        if old == new:
            return None
        # Without a call of its own, a file has any of the others' versions, or none at all.
        gone, come = (old - new or old or {(0,)}), (new - old or new or {(0,)})
        return cls(min(*gone, *come), max(*gone, *come), max(come) < max(gone))


class PolicySearch:
    """For one configuration. `known` is shared by all, so that each change is traced once."""

    def __init__(
        self,
        runner: Runner,
        baseline: Baseline,
        renames: Renames,
        accepted: Sequence[str],
        known: dict[Change, Policies],
    ) -> None:
        self._runner, self._baseline, self._renames = runner, baseline, renames
        self._accepted, self._known = accepted, known
        self._effects: dict[tuple[Policies, int], set[Change] | None] = {}
        self.was_cut_short = False

    def traced(self, after: Run, changes: list[Change]) -> list[Change]:
        """`changes`, each with the policies that alone make that very change."""
        if wanted := {change for change in changes if change not in self._known}:
            self._search(after, wanted)
        return [change._replace(policies=self._known[change]) for change in changes]

    def _search(self, after: Run, wanted: set[Change]) -> None:
        versions = VersionChange.between(self._baseline.before, after)
        lower = after if versions and versions.is_lowered else None
        places = {change.place for change in wanted}
        found: dict[str, set[Change]] = {}

        def effect(policies: Policies) -> set[Change] | None:
            changes = self._effect(policies, lower)
            return changes and {change for change in changes if change.place in places}

        def credit(changes: set[Change] | None, policies: Iterable[str]) -> None:
            for change in wanted & (changes or set()):
                wanted.remove(change)
                touch = (p for p in policies if any(c.place == change.place for c in found[p]))
                self._known[change] = tuple(sorted(touch))

        def halve(policies: Policies, together: set[Change] | None) -> None:
            """`together` is their effect, or None if the tree does not configure with them."""
            if together == set() or not wanted or self.was_cut_short:
                return
            if len(policies) == 1:
                found[policies[0]] = effect(policies) or set()
                credit(found[policies[0]], policies)
                return
            one, other = policies[: len(policies) // 2], policies[len(policies) // 2 :]
            halve(one, first := effect(one))
            if wanted and (first is None or first != together):
                halve(other, together if first == set() else effect(other))

        groups = self._candidates(versions)
        for policy, category in _USUAL.items():
            is_likely = any(change.category == category for change in wanted)
            if is_likely and any(policy in group for group in groups):
                halve((policy,), effect((policy,)))
        for group in groups:
            if wanted:
                halve(group, effect(group))
        if wanted and len(active := tuple(policy for policy in found if found[policy])) > 1:
            credit(effect(active), active)
        self._known |= dict.fromkeys(wanted, ())

    def _candidates(self, versions: VersionChange | None) -> list[Policies]:
        """The policies that may differ between the trees, the likeliest groups first."""
        named = re.findall(r"\bCMP\d{4}\b", " ".join(self._runner.sides.changed_lines))
        policies = {policy for policy in named if int(policy[3:]) <= LAST_POLICY}
        policies |= set(policies_between(versions.low, versions.high) if versions else ())
        version = self._baseline.before.request.cmake.version
        policies = {policy for policy in policies if introduced_in(policy) <= version}
        accepted = policies.intersection(self._accepted)
        harmless = policies.intersection(side_effects.OF_POLICIES) - accepted
        groups = (accepted, harmless, policies - accepted - harmless)
        return [tuple(sorted(group)) for group in groups if group]

    def _effect(self, policies: Policies, lower: Run | None) -> set[Change] | None:
        """What the policies do to the old tree, or undo in `lower`. None if it then fails."""
        key = policies, id(lower and lower.request.tree)
        if key not in self._effects:
            if len(self._effects) >= MOST_RUNS:
                self.was_cut_short = True
                return set()
            self._runner.activity = "Tracing differences to policies"
            run = self._baseline.run(_with_new(policies, (lower or self._baseline.before).request))
            if not run.snapshot:
                self._effects[key] = None
            elif lower:
                (old,), new = facts_of([run], lower, self._renames, self._runner)
                self._effects[key] = set(changes_between(old, new, self._runner.shown))
            else:
                self._effects[key] = set(self._baseline.compare(run, self._renames).changes)
        return self._effects[key]


def _with_new(policies: Policies, request: Request) -> Request:
    """A default does not override an explicit OLD, so that is edited."""
    old = re.compile(rf"""(\bSET\s+"?(?:{"|".join(policies)})"?\s+"?)OLD\b""")
    tree = request.tree
    edited = {
        name: tree.files[name]._replace(data=encode(old.sub(r"\1NEW", text)))
        for name, text in tree.texts.items()
        if "OLD" in text and old.search(text)
    }
    defaults = (f"CMAKE_POLICY_DEFAULT_{policy}:INTERNAL=NEW" for policy in policies)
    tree = tree.with_overlay(edited) if edited else tree
    return request._replace(tree=tree, defines=[*request.defines, *defaults])
