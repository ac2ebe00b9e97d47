"""Turns an upgrade into findings."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from codemods.language.policies import introduced_in
from codemods.project.listfile import Site
from codemods.rules.findings import Finding, Fix, Need
from codemods.rules.minimum_version.change import Change
from codemods.rules.minimum_version.minimums import OLDEST_FOR_CMAKE_4, spelled
from codemods.rules.minimum_version.triggers import Verdict
from codemods.rules.minimum_version.upgrade import AffectedCommand, Upgrade

_MOST_PLACES = 5
_UNSAFE = " (--unsafe-fixes would go on regardless)"


class Reporter:
    def __init__(self, upgrade: Upgrade, rule: str, *, is_bold: bool) -> None:
        """With `is_bold`, a doubt is reported but holds nothing back."""
        self._upgrade, self._project, self._rule = upgrade, upgrade.model.project, rule
        self._holding = {Verdict.BREAKS} if is_bold else {Verdict.BREAKS, Verdict.DOUBT}

    def findings(self) -> Iterator[Finding]:
        upgrade = self._upgrade
        unset = [c for c in upgrade.affected if not c.sources.is_crossed]
        found = [self._at(site, message) for site, message in upgrade.obstacles]
        for build in upgrade.builds():
            held = [c for c in build.affected if self._holds(c)]
            change = Change(upgrade, build, held)
            found += self._as_far_as_needs_are_met(change)
            found += self._left_by(change)
            if not change.is_blocked:
                settled = {id(command) for command in (*held, *change.crossed)}
                unset += [command for command in build.affected if id(command) not in settled]
        for group in _alike(c for c in unset if c.check.warns and not c.trigger.unless):
            since = spelled(introduced_in(group[0].policy))
            found.append(self._about(group, f"CMake {since} and later warn here"))
        return (f for f in found if not self._is_suppressed(f))

    def _holds(self, command: AffectedCommand) -> bool:
        return command.trigger.verdict in self._holding and not command.trigger.unless

    def _is_suppressed(self, finding: Finding) -> bool:
        file = self._project.listfile(finding.path)
        return bool(file and file.is_suppressed(self._rule, finding.offset))

    def _at(self, site: Site, message: str, **details: str) -> Finding:
        file = site.file
        position = file.position(site.offset)
        return Finding(self._rule, file.path, *position, message, (), details, site.offset)

    def _as_far_as_needs_are_met(self, change: Change) -> list[Finding]:
        """The change, which steps back by one version at a time if other rules leave uses."""
        uses = [command for command in change.crossed if command.trigger.unless]
        if not uses:
            return [self._made(change)] if change.edits else []
        since = max(introduced_in(use.policy) for use in uses)
        last = [use for use in uses if introduced_in(use.policy) == since]
        shorter = Change(self._upgrade, change.build, [*change.held, *last])
        otherwise = self._as_far_as_needs_are_met(shorter)
        for group in _alike(last):
            message = (
                f"{group[0].policy}: {group[0].trigger.message}; not every use is rewritten "
                f"({self._places(group)}); {self._consequence(group)}"
            )
            why = self._at(_first_site(change), message, policy=group[0].policy)
            otherwise.append(why.with_fix(Fix(needs=_needs_of(group))))
        made = self._made(change)
        return [made.with_fix(made.fix._replace(needs=_needs_of(uses), otherwise=tuple(otherwise)))]

    def _made(self, change: Change) -> Finding:
        sentences, details = [], {}
        if change.raised:
            first = min(change.raised, key=lambda minimum: _rank(minimum.site))
            details["version"] = new = first.text_at(change.goal)
            if not first.argument:
                start = f"require CMake {new}"
            elif first.argument.value == new:
                start = "move the minimum version above project()"
            else:
                start = f"raise the version from {first.argument.value} to {new}"
            others = len(change.raised) - 1
            sentences.append(start + f", here and in {others} more" * bool(others))
        if change.removed:
            policies = sorted({policy for line in change.removed for policy in line.policies})
            sentences.append(f"remove the needless cmake_policy() for {', '.join(policies)}")
        kept: dict[str, list[AffectedCommand]] = defaultdict(list)
        effects = {}
        for command in change.crossed:
            if command.trigger.verdict in (Verdict.KEEP, Verdict.PIN):
                kept[f"{command.check.keeps} ({command.policy})"].append(command)
            elif command.trigger.verdict is Verdict.EFFECT:
                effects[command.policy] = f"{command.trigger.message} ({command.policy})"
        sentences += [f"keep {what}: {self._places(group)}" for what, group in kept.items()]
        if kept:
            details["kept"] = "; ".join(kept)
        if effects:
            details["effects"] = "; ".join(effects.values())
        finding = self._at(_first_site(change), "; ".join(sentences), **details)
        minimums = {
            minimum.site.file.path: minimum.at(change.goal).lower
            for minimum in change.raised
            if minimum.site.name != "cmake_policy"
        }
        return finding.with_fix(Fix(tuple(change.edits), minimums=minimums))

    def _left_by(self, change: Change) -> Iterator[Finding]:
        for group in _alike(change.held):
            hint = _UNSAFE if group[0].trigger.verdict is Verdict.DOUBT else ""
            yield self._about(group, self._consequence(group) + hint)
        to_look_at = {Verdict.REPORT, Verdict.DOUBT} - self._holding
        for group in _alike(c for c in change.crossed if c.trigger.verdict in to_look_at):
            yield self._about(group, "")
        explained = {site for command in change.held for site in command.sources.old_lines}
        for line in change.build.lines:
            is_settled = line.site in explained or self._upgrade.has_to_go(line)
            if line.is_deprecated and not is_settled:
                says = "stops at" if line.is_refused else "warns of"
                message = f"CMake 4 {says} OLD; adapt the code to the policy, and drop this line"
                policy = line.policies[0]
                yield self._at(line.site, f"{policy}: {message}", policy=policy)

    def _consequence(self, group: Sequence[AffectedCommand]) -> str:
        if not any(command.sources.raised for command in group):
            place = self._project.place(group[0].sources.old_lines[0])
            return f"until then OLD stays at {place}, which CMake 4 refuses"
        stating = min((m.site for c in group for m in c.sources.raised), key=_rank)
        is_top = stating.file.path == self._project.base / "CMakeLists.txt"
        version = "the version" if is_top else f"the version of {self._project.place(stating)}"
        since = introduced_in(group[0].policy)
        if since <= OLDEST_FOR_CMAKE_4:
            return f"until then {version} is not raised"
        return f"until then {version} stays below {spelled(since)}"

    def _about(self, group: Sequence[AffectedCommand], consequence: str) -> Finding:
        """One finding for triggers that say the same. It stands where it is not silenced."""
        first, sources = group[0], group[0].sources
        setters = [*(minimum.site for minimum in sources.raised), *sources.old_lines]
        stand_ins = sorted(setters, key=_rank) if self._holds(first) else []
        sites = [*(command.trigger.site for command in group), *stand_ins]
        site = next(filter(self._upgrade.may_edit, sites), sites[0])
        others = [command for command in group if command.trigger.site is not site]
        message = f"{first.policy}: {first.trigger.message}"
        if others:
            message += f" ({'also' if len(others) < len(group) else 'see'} {self._places(others)})"
        message += f"; {consequence}" if consequence else ""
        return self._at(site, message, policy=first.policy)

    def _places(self, affected: Sequence[AffectedCommand]) -> str:
        places = list(dict.fromkeys(self._project.place(c.trigger.site) for c in affected))
        more = len(places) - _MOST_PLACES
        return ", ".join(places[:_MOST_PLACES]) + (f" and {more} more" if more > 0 else "")


def _needs_of(affected: Iterable[AffectedCommand]) -> tuple[Need, ...]:
    return tuple(command.trigger.unless for command in affected if command.trigger.unless)


def _alike(affected: Iterable[AffectedCommand]) -> Iterable[list[AffectedCommand]]:
    groups = defaultdict(list)
    for command in affected:
        groups[command.policy, command.trigger.message].append(command)
    return groups.values()


def _rank(site: Site) -> tuple[bool, int, str, int]:
    path = site.file.path
    return not site.file.is_directory, len(path.parts), str(path), site.offset


def _first_site(change: Change) -> Site:
    sites = [minimum.site for minimum in change.raised] or [line.site for line in change.removed]
    return min(sites, key=_rank)
