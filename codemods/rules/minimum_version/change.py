"""One build's raise: how far it can go, and its edits."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from codemods.language.policies import Version, VersionRange, introduced_in
from codemods.model.policies import Policy
from codemods.project.edits import Edit
from codemods.project.listfile import Listfile, Site
from codemods.rules.minimum_version import lines, policy_lines
from codemods.rules.minimum_version.minimums import OLDEST_FOR_CMAKE_4, Minimum
from codemods.rules.minimum_version.policy_lines import PolicyLine
from codemods.rules.minimum_version.triggers import Verdict
from codemods.rules.minimum_version.upgrade import AffectedCommand, Build, Upgrade

_LAST_CMAKE_3 = (3, 31)


def _version_before(policy: str) -> Version:
    major, minor, *_ = introduced_in(policy)
    return _LAST_CMAKE_3 if (major, minor) == (4, 0) else (major, minor - 1)


class Change:
    """It stops short of the policy of each command that is `held`."""

    def __init__(self, upgrade: Upgrade, build: Build, held: Sequence[AffectedCommand]) -> None:
        self._upgrade, self._model, self.build, self.held = upgrade, upgrade.model, build, held
        limits = [_version_before(c.policy) for c in held if c.sources.raised]
        self.goal = VersionRange(*(min([end, *limits]) for end in upgrade.target))
        # A step that still leaves CMake 4 out is worth no diff.
        self.is_blocked = any(limit < OLDEST_FOR_CMAKE_4 for limit in limits)
        self._kept_lines = {site for command in held for site in command.sources.old_lines}

    @cached_property
    def raised(self) -> list[Minimum]:
        return [m for m in self.build.minimums if not self.is_blocked and m.edits(self.goal)]

    @cached_property
    def crossed(self) -> list[AffectedCommand]:
        """The triggers whose policy this change switches on."""
        return [c for c in self.build.affected if not self.is_blocked and self._crosses(c)]

    def _crosses(self, command: AffectedCommand) -> bool:
        since, sources = introduced_in(command.policy), command.sources
        is_raised = any(m in self.raised and since <= m.at(self.goal).upper for m in sources.raised)
        return is_raised or not self._kept_lines.issuperset(sources.old_lines)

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
        versions = []
        for source in model.version_sources(site, self.goal.lower):
            minimum = self._upgrade.minimums.get(source)
            if minimum in self.build.minimums and minimum:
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
        edits += [
            e for c in self.crossed if c.trigger.verdict is Verdict.KEEP for e in c.trigger.edits
        ]
        edits += self._pins()
        result = []
        files = {line.site.file for line in self.removed}
        files.update(filter(None, (self._model.project.listfile(edit.path) for edit in edits)))
        for file in sorted(files, key=lambda file: file.path):
            own = list(dict.fromkeys(edit for edit in edits if edit.path == file.path))
            # A check may have put something in place of the line.
            sites = [
                site
                for site, *_ in self.removed
                if site.file is file and not any(e.start <= site.offset < e.end for e in own)
            ]
            result += lines.without_gaps(file, [*own, *policy_lines.cuts(file, sites)])
        return result

    def _pins(self) -> Iterator[Edit]:
        for check, trigger, sources in self.crossed:
            for minimum in sources.raised if trigger.verdict is Verdict.PIN else ():
                if minimum in self.raised:
                    yield minimum.insert_below(
                        f"if(POLICY {check.policy})\n  # Keep {check.keeps}.\n"
                        f"  cmake_policy(SET {check.policy} OLD)\nendif()"
                    )
