"""One build's raise: how far it can go, and its edits."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from textwrap import indent

from codemods.cst.nodes import If
from codemods.language.policies import Version, VersionRange, introduced_in
from codemods.model.policies import Policy
from codemods.project.edits import Edit, in_order
from codemods.project.listfile import Listfile, Site
from codemods.rules.minimum_version import policy_lines
from codemods.rules.minimum_version.documents import Guides
from codemods.rules.minimum_version.minimums import OLDEST_FOR_CMAKE_4, Minimum
from codemods.rules.minimum_version.policy_lines import PolicyLine, is_old_quiet
from codemods.rules.minimum_version.policy_table import Row
from codemods.rules.minimum_version.triggers import Verdict
from codemods.rules.minimum_version.upgrade import AffectedCommand, Build, Upgrade, height

_LAST_CMAKE_3 = (3, 31)


def _version_before(policy: str) -> Version:
    major, minor, *_ = introduced_in(policy)
    return _LAST_CMAKE_3 if (major, minor) == (4, 0) else (major, minor - 1)


def rank(site: Site) -> tuple[bool, int, str, int]:
    """Sorts the commands of the highest directory first."""
    return *height(site.file), site.offset


def _is_replaced(site: Site, edits: Sequence[Edit]) -> bool:
    """A check may have put something in place of a command that would go."""
    return any(edit.start <= site.offset < edit.end for edit in edits)


class Change:
    """It keeps the old behaviour for each of the `stopping` commands.

    Where CMake takes OLD without a warning, the policy is `pinned` to that. Otherwise the command
    is `held`, and the version stops short of its policy.
    """

    def __init__(self, upgrade: Upgrade, build: Build, stopping: Sequence[AffectedCommand]) -> None:
        self._upgrade, self._model, self.build = upgrade, upgrade.model, build
        self.stopping = stopping
        self.held = [c for c in stopping if not is_old_quiet(c.policy)]
        limits = [_version_before(c.policy) for c in self.held if c.sources.raised]
        self.goal = VersionRange(*(min([end, *limits]) for end in upgrade.target))
        # A step that still leaves CMake 4 out is worth no diff.
        self.is_blocked = any(limit < OLDEST_FOR_CMAKE_4 for limit in limits)
        self._kept_lines = {site for command in self.held for site in command.sources.old_lines}
        for line in build.lines:
            # Without its OLD, a policy beyond the version would not be NEW, but unset.
            if not line.is_refused and introduced_in(line.policies[-1]) > self.goal.upper:
                self._kept_lines.add(line.site)
        self.raised = [m for m in build.minimums if not self.is_blocked and m.edits(self.goal)]
        self._own, self._raised = set(build.minimums), set(self.raised)
        self._across: dict[int, list[Minimum]] = {}
        self._pinned = {c.policy for c in stopping if is_old_quiet(c.policy)}

    def also_stopping(self, more: Sequence[AffectedCommand]) -> "Change":
        return Change(self._upgrade, self.build, [*self.stopping, *more]) if more else self

    @cached_property
    def highest_minimum(self) -> Site | None:
        """Of those below the target, the one that a person takes for the build's version."""
        too_low = [m.site for m in self.build.minimums if m.edits(self._upgrade.target)]
        return min(too_low, key=rank, default=None)

    @cached_property
    def crossed(self) -> list[AffectedCommand]:
        """The triggers whose policy this change switches on."""
        return [c for c in self.build.affected if not self.is_blocked and self._crosses(c)]

    def _crosses(self, command: AffectedCommand) -> bool:
        if command.policy in self._pinned:
            return False
        if self._raised_across(command):
            return True
        return not self._kept_lines.issuperset(command.sources.old_lines)

    def _raised_across(self, command: AffectedCommand) -> list[Minimum]:
        since, key = introduced_in(command.policy), id(command.sources)
        if key not in self._across:  # Many commands of a policy share their sources.
            raised = filter(self._raised.__contains__, command.sources.raised)
            self._across[key] = [m for m in raised if since <= m.at(self.goal).upper]
        return self._across[key]

    @cached_property
    def pins(self) -> dict[tuple[Minimum, str], Row]:
        """Each version with a policy that is set to OLD below it."""
        pins = {}
        # The policy's other commands need it too, since they get no edits.
        for command in self.build.affected:
            if command.policy in self._pinned:
                for minimum in self._raised_across(command):
                    pins[minimum, command.policy] = command.row
        return pins

    @cached_property
    def removed(self) -> list[PolicyLine]:
        """The commands whose OLD is gone, and those whose NEW goes without saying."""
        gone = [
            line
            for line in self.build.lines
            if self._upgrade.has_to_go(line) and line.site not in self._kept_lines
        ]
        if self.is_blocked or not (gone or self.raised):
            return []
        sites = {line.site for line in gone}
        return gone + [line for line in self.build.lines if self._is_implied(line, sites)]

    def _is_implied(self, line: PolicyLine, gone: set[Site]) -> bool:
        site, model = line.site, self._model
        if line.is_old or site.definition or not self._upgrade.may_edit(site):
            return False
        if _fills_a_branch(site) and introduced_in(line.policies[0]) > self.goal.lower:
            return False
        versions = []
        for source in model.version_sources(site, self.goal.lower):
            minimum = self._upgrade.minimums.get(source)
            if minimum and minimum in self._own:
                versions.append(minimum)
            elif not (isinstance(source, Listfile) and model.callers(source)):
                return False
        if not versions or self._is_for_other_projects(site.file, versions):
            return False
        return all(
            all(policy_lines.implies(minimum.at(self.goal), policy) for minimum in versions)
            and all(
                state is not Policy.OLD or source in gone
                for state, source in model.policy_settings(site, policy, self.goal.lower)
            )
            for policy in line.policies
        )

    def _is_for_other_projects(self, file: Listfile, versions: list[Minimum]) -> bool:
        if file.is_directory or all(minimum.site.file is file for minimum in versions):
            return False
        roles = self._model.roles(file)
        return roles.is_installed or roles.is_template or roles.is_script or roles.is_toolchain

    @cached_property
    def edits(self) -> list[Edit]:
        edits = [edit for minimum in self.raised for edit in minimum.edits(self.goal)]
        for command in self.crossed:
            if command.trigger.verdict is Verdict.KEEP:
                edits += command.trigger.edits
        edits += self._pin_edits()
        by_path: dict[Path, list[Edit]] = defaultdict(list)
        for edit in dict.fromkeys(edits):
            by_path[edit.path].append(edit)
        removed: dict[Path, list[Site]] = defaultdict(list)
        for line in self.removed:
            removed[line.site.file.path].append(line.site)
        result = []
        for path in sorted({*by_path, *removed}):
            file, own = self._model.project.listfile(path), by_path[path]
            if removed[path]:
                file = removed[path][0].file
            if file:
                sites = [site for site in removed[path] if not _is_replaced(site, own)]
                result += in_order([*own, *policy_lines.cuts(file, sites, own)])
        return result + self.guide_edits

    @cached_property
    def guide_edits(self) -> list[Edit]:
        # A file may state several minimums, and its guide can follow only one.
        lowest_last = sorted(self.raised, key=lambda minimum: minimum.old, reverse=True)
        edits = {}
        for minimum in lowest_last:
            for edit in self._model.analysis(Guides).edits(minimum, self.goal):
                edits[edit.path, edit.start] = edit
        return list(edits.values())

    def _pin_edits(self) -> Iterator[Edit]:
        for (minimum, policy), row in self.pins.items():
            kept = row.keeps or "the old behaviour, on which the project may rely"
            code = f"# Keep {kept}.\ncmake_policy(SET {policy} OLD)"
            if minimum.at(self.goal).lower < introduced_in(policy):
                code = f"if(POLICY {policy})\n{indent(code, '  ')}\nendif()"
            yield minimum.insert_below(code)


def _fills_a_branch(site: Site) -> bool:
    """Whether an empty branch would be left above an `elseif()`."""
    block = site.parent.statement if site.parent else None
    for clause, following in pairwise(block.clauses if isinstance(block, If) else ()):
        if list(clause.body) == [site.command] and following.head.name.lower() == "elseif":
            return True
    return False
