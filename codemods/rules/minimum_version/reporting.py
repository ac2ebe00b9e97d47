"""Turns an upgrade into findings."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations

from codemods.language.policies import Version, introduced_in
from codemods.project.listfile import Site
from codemods.rules.base import Rule
from codemods.rules.findings import Doubt, Finding, Fix, Need
from codemods.rules.minimum_version.change import Change, rank
from codemods.rules.minimum_version.documents import Guides, outdated_in_comment
from codemods.rules.minimum_version.doubts import Doubts
from codemods.rules.minimum_version.minimums import OLDEST_FOR_CMAKE_4, Minimum, spelled
from codemods.rules.minimum_version.policy_lines import is_old_quiet
from codemods.rules.minimum_version.triggers import Verdict
from codemods.rules.minimum_version.upgrade import AffectedCommand, Build, Upgrade, setters_of
from codemods.rules.names.other_files.mentions import Mention
from codemods.sequences import first_few

_MOST_PLACES = 5
_FELT_ONLY_BY_PARENTS = {"CMP0077"}
"""The announced effect shows in no build of the project alone, so it excuses no difference."""
_TO_LOOK_AT = (Verdict.REPORT, Verdict.DOUBT)


class Reporter:
    def __init__(self, upgrade: Upgrade, rule: Rule) -> None:
        self._upgrade, self._project, self._rule = upgrade, upgrade.model.project, rule
        self._doubts = Doubts(rule)
        """Those of the build that is being reported."""
        self._reported: set[int] = set()

    def findings(self) -> Iterator[Finding]:
        upgrade = self._upgrade
        found = []
        in_guides: list[Mention] = []
        for site, message, holds_version in upgrade.obstacles:
            found.append(self._at(site, message, required=holds_version))
        # The commands whose policy is still not set when the run is over.
        running = self._running(upgrade.affected, upgrade.target.lower)
        unset = {id(c): c for c in running if not c.sources.is_crossed}
        for build in upgrade.builds():
            starts = [minimum.site.outermost() for minimum in build.minimums]
            self._doubts = Doubts(self._rule, min(starts, key=rank, default=None))
            change = self._furthest(build)
            found += self._as_far_as_needs_are_met(change)
            found += self._left_by(change)
            for minimum in change.raised:
                in_guides += upgrade.model.analysis(Guides).to_reword(minimum, change.goal)
            if not change.is_blocked:
                settled = {id(command) for command in (*change.stopping, *change.crossed)}
                unset |= {id(c): c for c in change.build.affected if id(c) not in settled}
        for group in _alike(c for c in unset.values() if c.row.warns and not c.trigger.unless):
            since = spelled(introduced_in(group[0].policy))
            found.append(self._about(group, f"CMake {since} and later warn here"))
        yield from (f for f in found if not self._is_suppressed(f))
        for path, at, (line, column), message in in_guides:
            yield Finding(self._rule.name, path, line, column, message, offset=at)

    def _furthest(self, build: Build) -> Change:
        """A version that is held brings the branches for older CMakes back to life."""
        oldest = self._upgrade.target.lower
        while True:
            affected = self._running(build.affected, oldest)
            stopping = list(filter(self._doubts.stops, affected))
            change = Change(self._upgrade, replace(build, affected=affected), stopping)
            if change.goal.lower >= oldest or change.is_blocked:
                return change
            oldest = change.goal.lower

    def _running(
        self, affected: Iterable[AffectedCommand], oldest: Version
    ) -> list[AffectedCommand]:
        return [c for c in affected if self._upgrade.model.can_run(c.trigger.site, oldest)]

    def _is_suppressed(self, finding: Finding) -> bool:
        file = self._project.listfile(finding.path)
        return bool(file and file.is_suppressed(self._rule.name, finding.offset))

    def _at(self, site: Site, message: str, *, required: bool = False, **details: str) -> Finding:
        path, position = site.file.path, site.file.position(site.offset)
        return Finding(
            self._rule.name, path, *position, message, (), details, site.offset, required=required
        )

    def _as_far_as_needs_are_met(self, change: Change) -> list[Finding]:
        """The change, with what takes its place if other rules leave uses of what it forbids."""
        uses: dict[str, list[AffectedCommand]] = defaultdict(list)
        for command in change.crossed:
            if command.trigger.unless and not self._doubts.is_accepted(command):
                uses[command.policy].append(command)
        retreats = _retreats(sorted(uses, reverse=True))
        otherwise: list[Finding] = []
        for index, given_up in reversed(list(enumerate(retreats))):
            stopping = [use for policy in given_up for use in uses[policy]]
            shorter = change.also_stopping(stopping)
            if shorter.edits:
                made = self._made(shorter)
                needs = _needs_of(use for p in uses if p not in given_up for use in uses[p])
                fix = made.fix._replace(needs=needs, otherwise=tuple(otherwise))
                otherwise = [made.with_fix(fix)]
            else:
                otherwise = [finding for finding in otherwise if not finding.fixed]
            for policy in sorted(set(given_up).difference(*retreats[:index])):
                otherwise += [self._not_rewritten(change, g) for g in _alike(uses[policy])]
        return otherwise

    def _not_rewritten(self, change: Change, uses: Sequence[AffectedCommand]) -> Finding:
        policy = uses[0].policy
        message = (
            f"{policy}: {uses[0].row.change}, and not every use is rewritten "
            f"({self._places(uses)}); {self._consequence(uses, change)}"
        )
        holds = not is_old_quiet(policy)
        finding = self._at(_first_site(change), message, required=holds, policy=policy)
        return finding.with_fix(Fix(needs=_needs_of(uses)))

    def _made(self, change: Change) -> Finding:
        sentences, details = [], {}
        if change.raised:
            first = min(change.raised, key=lambda minimum: rank(minimum.site))
            details["version"] = first.text_at(change.goal)
            sentences.append(_raising(first, details["version"], len(change.raised) - 1))
        if guides := sorted({self._project.show(edit.path) for edit in change.guide_edits}):
            sentences.append(f"say so in {', '.join(guides)}")
        if change.removed:
            policies = sorted({policy for line in change.removed for policy in line.policies})
            sentences.append(f"remove the needless cmake_policy() for {', '.join(policies)}")
        if pinned := sorted({policy for _, policy in change.pins}):
            sentences.append(f"set {', '.join(pinned)} to OLD")
            details["old"] = "; ".join(pinned)
        kept: dict[str, list[AffectedCommand]] = defaultdict(list)
        for command in change.crossed:
            if command.trigger.verdict is Verdict.KEEP:
                kept[f"{command.row.keeps} ({command.policy})"].append(command)
        sentences += [f"keep {what}: {self._places(group)}" for what, group in kept.items()]
        if kept:
            details["kept"] = "; ".join(kept)
        effects = _effects_of(change)
        if effects:
            details["effects"] = "; ".join(f"{text} ({policy})" for policy, text in effects.items())
        minimums = {}
        for minimum in change.raised:
            if minimum.site.name != "cmake_policy":
                minimums[minimum.site.file.path] = minimum.at(change.goal).lower
        # A policy that also has a doubt may change more than what is announced.
        unsure = {c.policy for c in change.crossed if c.trigger.verdict in _TO_LOOK_AT}
        expected = tuple(sorted(effects.keys() - unsure - _FELT_ONLY_BY_PARENTS))
        finding = self._at(_first_site(change), "; ".join(sentences), required=True, **details)
        finding.doubts = self._doubts_of(change.crossed)
        return finding.with_fix(Fix(tuple(change.edits), minimums=minimums, expected=expected))

    def _doubts_of(self, commands: Iterable[AffectedCommand]) -> tuple[Doubt, ...]:
        doubts = [self._doubts.of(c) for c in commands if not self._doubts.is_accepted(c)]
        return tuple(filter(None, dict.fromkeys(doubts)))

    def _left_by(self, change: Change) -> Iterator[Finding]:
        for group in _alike(self._not_yet_reported(change.stopping), self._doubts.way_on):
            ending = self._consequence(group, change) + self._doubts.way_on(group[0])
            finding = self._about(group, ending)
            finding.required = not is_old_quiet(group[0].policy)
            finding.doubts = self._doubts_of(group)
            yield finding
        for group in _alike(self._not_yet_reported(filter(self._is_worth_a_look, change.crossed))):
            yield self._about(group, "")
        for minimum in change.raised:
            if version := outdated_in_comment(minimum, change.goal):
                message = f"the comment on this version still says {version}; reword or remove it"
                yield self._at(minimum.holder, message)
        explained = {site for command in change.held for site in command.sources.old_lines}
        for line in change.build.lines:
            is_settled = line.site in explained or self._upgrade.has_to_go(line)
            if line.is_deprecated and not is_settled:
                says = "stops at" if line.is_refused else "warns of"
                message = f"CMake 4 {says} OLD; adapt the code to the policy, and drop this line"
                policy = line.policies[0]
                yield self._at(line.site, f"{policy}: {message}", policy=policy)

    def _not_yet_reported(self, commands: Iterable[AffectedCommand]) -> list[AffectedCommand]:
        """A module's command may belong to many builds. The highest of them reports it."""
        new = [command for command in commands if id(command) not in self._reported]
        self._reported.update(map(id, new))
        return new

    def _is_worth_a_look(self, crossed: AffectedCommand) -> bool:
        if crossed.trigger.unless or self._doubts.is_settled(crossed):
            return False
        # Whoever accepts a policy is still told of code that will fail under it.
        if self._doubts.is_accepted(crossed):
            return crossed.trigger.verdict is Verdict.BREAKS
        return crossed.trigger.verdict in _TO_LOOK_AT

    def _consequence(self, group: Sequence[AffectedCommand], change: Change) -> str:
        if is_old_quiet(group[0].policy):
            return "until then the policy stays OLD"
        if not any(command.sources.raised for command in group):
            place = self._project.place(group[0].sources.old_lines[0])
            return f"until then OLD stays at {place}, which CMake 4 refuses"
        stating, paths = change.highest_minimum, self._project.paths
        version = "the version"
        if stating and not (stating.file.is_directory and stating.file.path.parent in paths):
            version += f" of {self._project.place(stating)}"
        since = introduced_in(group[0].policy)
        if since <= OLDEST_FOR_CMAKE_4:
            return f"until then {version} is not raised"
        return f"until then {version} stays below {spelled(since)}"

    def _about(self, group: Sequence[AffectedCommand], consequence: str) -> Finding:
        """One finding for triggers that say the same. It stands where it is not silenced."""
        first = group[0]
        setters = setters_of(first.sources) if self._doubts.stops(first) else []
        sites = [*(command.trigger.site for command in group), *sorted(setters, key=rank)]
        site = next(filter(self._upgrade.may_edit, sites), sites[0])
        others = [command for command in group if command.trigger.site is not site]
        message = f"{first.policy}: {first.trigger.message}"
        has_subjects = any(command.trigger.subject for command in group)
        listed = group if has_subjects else others
        places = [c.trigger.subject or self._project.place(c.trigger.site) for c in listed]
        places = list(dict.fromkeys(places))
        if places:
            start = "" if has_subjects else "also " if len(others) < len(group) else "see "
            message += f" ({start}{first_few(places, _MOST_PLACES)})"
        message += f"; {consequence}" if consequence else ""
        details = {"places": "; ".join(places)} if len(places) > _MOST_PLACES else {}
        return self._at(site, message, required=False, policy=first.policy, **details)

    def _places(self, affected: Sequence[AffectedCommand]) -> str:
        places = dict.fromkeys(self._project.place(c.trigger.site) for c in affected)
        return first_few(list(places), _MOST_PLACES)


def _retreats(policies: Sequence[str]) -> list[tuple[str, ...]]:
    """The sets of policies to do without, the least loss first. They are given newest first."""
    pinnable = list(filter(is_old_quiet, policies))
    retreats: list[tuple[str, ...]] = []
    for size in range(len(pinnable) + 1):
        retreats += combinations(pinnable, size)
    # A version that stops short of one policy also lacks all the newer ones.
    for end in range(len(pinnable), len(policies)):
        retreats.append(tuple(policies[: end + 1]))
    return retreats


def _raising(minimum: Minimum, new: str, others: int) -> str:
    if not minimum.argument:
        text = f"require CMake {new}"
    elif minimum.argument.value == new:
        text = "move the minimum version above project()"
    else:
        text = f"raise the version from {minimum.argument.value} to {new}"
    return f"{text}, here and in {others} more" if others else text


def _effects_of(change: Change) -> dict[str, str]:
    effects = [command for command in change.crossed if command.trigger.verdict is Verdict.EFFECT]
    return {command.policy: command.trigger.message for command in effects}


def _needs_of(affected: Iterable[AffectedCommand]) -> tuple[Need, ...]:
    return tuple(command.trigger.unless for command in affected if command.trigger.unless)


def _alike(
    affected: Iterable[AffectedCommand], ending: Callable[[AffectedCommand], str] = lambda _: ""
) -> Iterable[list[AffectedCommand]]:
    groups = defaultdict(list)
    for command in affected:
        groups[command.policy, command.trigger.message, ending(command)].append(command)
    return groups.values()


def _first_site(change: Change) -> Site:
    sites = [minimum.site for minimum in change.raised] or [line.site for line in change.removed]
    return min(sites, key=rank)
