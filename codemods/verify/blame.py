"""Finds the changes of a plan that alter or break the build, by halving the plan."""

from collections.abc import Callable, Sequence

from codemods.rules.findings import Finding
from codemods.verify.comparing import Change
from codemods.verify.facts import Thing

MOST_RUNS = 100
FAILURE = Change(Thing("configure", "tree", ""), None, "does not configure")
"""Stands for all the changes of a tree that does not configure."""

Observe = Callable[[Sequence[Finding]], list[Change]]
"""Configures the tree with only these fixes, and gives the changes that count."""


def is_repair(fix: Finding) -> bool:
    return fix.details.get("kind") == "repair"


class Blame:
    """Serves all configurations, so that each change is looked for once."""

    def __init__(self, fixes: Sequence[Finding]) -> None:
        # With the doubtful ones last, a search that is cut short has cleared the others.
        # One that needs others can only follow them.
        self._fixes = sorted(fixes, key=lambda f: (bool(f.fix.needs), f.unsafe or is_repair(f)))
        self.effects: dict[Finding, list[Change]] = {}
        """The culprits, each with what it adds to the innocent fixes before it."""
        self.suspects: list[Finding] = []
        self._seen: set[Change] = set()
        self._runs = 0

    def blamed(self, changes: list[Change], observe: Observe) -> list[Change]:
        """`changes` are those of the whole plan. Each is returned with its causes."""
        if not self._seen.issuperset(changes) and not self.suspects:
            self._seen.update(changes)
            self._search(changes, observe)
        exact: dict[Change, list[Finding]] = {}
        near: dict[object, list[Finding]] = {}
        for fix, effects in self.effects.items():
            for effect in effects:
                exact.setdefault(effect, []).append(fix)
            for place in {effect.place for effect in effects}:
                near.setdefault(place, []).append(fix)
        return [c._replace(causes=tuple(exact.get(c) or near.get(c.place) or ())) for c in changes]

    def _search(self, changes: list[Change], observe: Observe) -> None:
        """The shortest start of the plan that shows a change ends in a culprit.

        A start keeps the fixes together that need each other, which a half by itself would not.
        """
        rest, clean = list(self._fixes), 0
        while changes:
            places, guilty = {change.place for change in changes}, len(rest)
            while guilty - clean > 1:
                if self._runs >= MOST_RUNS - 1:
                    self.suspects = rest[clean:]
                    return
                middle = (clean + guilty) // 2
                self._runs += 1
                if shown := [c for c in observe(rest[:middle]) if c.place in places]:
                    guilty, changes = middle, shown
                else:
                    clean = middle
            self.effects.setdefault(rest.pop(guilty - 1), []).extend(changes)
            if self._runs >= MOST_RUNS:
                self.suspects = rest[clean:]
                return
            self._runs += 1
            changes = observe(rest) if rest else []
            # The start was cleared only of the changes that were looked for.
            if clean == len(rest) or not places.issuperset(change.place for change in changes):
                clean = 0
