"""What a policy's check is given, and what it answers."""

import enum
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from codemods.caching import cached_method
from codemods.language.policies import BY_MINIMUM, introduced_in
from codemods.model.policies import Policy, PolicySetting, PolicySettings
from codemods.model.targets import Target
from codemods.project.edits import Edit
from codemods.project.listfile import Listfile, Site
from codemods.rules.base import Rule
from codemods.rules.findings import Need
from codemods.rules.minimum_version.lookups import Lookups
from codemods.rules.minimum_version.minimums import Minimum
from codemods.rules.minimum_version.policy_table import Row

COMPILED = ("EXECUTABLE", "STATIC", "SHARED", "MODULE", "OBJECT", "DEFAULT", "COMPUTED")
"""The kinds of target that have sources."""
MAY_BE_STATIC = ("STATIC", "OBJECT", "DEFAULT", "COMPUTED")
_WITH_A_TARGET = ("target_", "add_dependencies", "add_custom_command", "get_target_property")


class Verdict(enum.Enum):
    """What a trigger means for a raise across its policy."""

    KEEP = enum.auto()
    """Its edits keep the build."""
    DOUBT = enum.auto()
    """The build may change, so the raise stops short of the policy, except as an unsafe fix."""
    BREAKS = enum.auto()
    """The build would break, so the raise stops short of the policy."""
    REPORT = enum.auto()
    """The build most likely stays, but a person should look."""
    WARNS = enum.auto()
    """Nothing changes, but CMake warns until the policy is set."""
    EFFECT = enum.auto()
    """A change that is expected of an upgrade, and is named once."""


class Trigger(NamedTuple):
    """A command that a policy bears on."""

    site: Site
    verdict: Verdict
    message: str
    """What the policy changes here, and what a person can do."""
    edits: Sequence[Edit]
    decided_at: Site
    """Where CMake looks the policy up."""
    unless: Need | None
    """Another rule's change that does away with the trigger."""
    is_visible: bool
    """Whether comparing first configures shows all that changes, once the lines ran."""
    also_runs: Sequence[Site] = ()
    """The commands besides `site` that must have run for that."""
    subject: str = ""
    """What a finding lists for it in place of its line, among others with the same message."""


class PolicySources(NamedTuple):
    """What keeps a policy from being NEW at a command."""

    raised: tuple[Minimum, ...]
    """The versions that the target takes across the policy."""
    old_lines: tuple[Site, ...]
    """The commands that set it to OLD, and have to go."""
    stays_unset: bool
    may_be_new: bool

    @property
    def is_crossed(self) -> bool:
        return bool(self.raised or self.old_lines)


class Scan(Lookups):
    """The project, as the check of one policy sees it."""

    def __init__(
        self,
        rule: Rule,
        row: Row,
        minimums: Mapping[Site | Listfile, Minimum],
        old: Collection[Site],
    ) -> None:
        """`old` has the commands that set a policy to OLD, and have to go."""
        super().__init__(rule.model)
        self.target, self.consult = rule.target, rule.consult
        self.row, self.policy = row, row.policy
        # A later policy may hold the version as low as this one's.
        self.oldest = min(self.target.lower, introduced_in(self.policy))
        self._minimums, self._old_lines = minimums, old
        self.unread: dict[Site, None] = {}
        """The commands that the check asked for, and whose arguments it cannot tell apart."""

    def trigger(
        self, site: Site, edits: Sequence[Edit] = (), message: str = "", **more: Any
    ) -> Trigger:
        """Edits keep the build. Without any, and without `more` fields, the row has the say."""
        row = self.row
        need = Need(row.rule, site.file.path, site.offset, site.command.end) if row.rule else None
        verdict = Verdict.KEEP if edits else Verdict[row.verdict.upper()]
        usual = Trigger(
            site, verdict, message or row.message, edits, self.deciding(site), need, row.visible
        )
        return usual._replace(**more) if more else usual

    def effect(self, site: Site, message: str) -> Trigger:
        return self.trigger(site, message=message, verdict=Verdict.EFFECT)

    def deciding(self, site: Site) -> Site:
        """Where CMake looks the policy up for a command."""
        return (self.row.decided_at == "project" and self.top_project(site)) or site

    def policy_sources(self, site: Site) -> PolicySources:
        if self.policy in BY_MINIMUM:
            return self._minimums_below(site, BY_MINIMUM[self.policy])
        settings = self._settings_at(site)
        # The files of a folder differ in their settings, but mostly not in what those come to.
        return self._joined(self._sources_of(settings.near), settings.far)

    def _settings_at(self, site: Site) -> PolicySettings:
        return self.model.policy_settings_in_parts(site, self.policy, self.target.lower)

    @cached_method
    def _joined(self, near: PolicySources, far_settings: frozenset[PolicySetting]) -> PolicySources:
        far = self._sources_of(far_settings)
        return PolicySources(
            tuple(dict.fromkeys(near.raised + far.raised)),
            tuple(dict.fromkeys(near.old_lines + far.old_lines)),
            near.stays_unset or far.stays_unset,
            near.may_be_new or far.may_be_new,
        )

    def _minimums_below(self, site: Site, since: tuple[int, ...]) -> PolicySources:
        """For what depends on the lower end of the version, and not on the policies."""
        sources = self.model.version_sources(site, self.target.lower)
        raised = []
        for source, minimum in self._minimums.items():
            if source in sources and minimum.old.lower < since <= minimum.at(self.target).lower:
                raised.append(minimum)
        return PolicySources(tuple(raised), (), stays_unset=False, may_be_new=False)

    @cached_method
    def _sources_of(self, settings: frozenset[PolicySetting]) -> PolicySources:
        raised, old_lines, stays_unset, may_be_new = [], [], False, False
        for state, source in sorted(settings, key=_place):
            minimum = self._minimums.get(source) if source else None
            if state is Policy.NEW or (minimum and self._is_new_by_default(minimum)):
                may_be_new = True
            elif state is Policy.OLD and isinstance(source, Site) and source in self._old_lines:
                old_lines.append(source)
            elif minimum and introduced_in(self.policy) <= minimum.at(self.target).upper:
                raised.append(minimum)
            elif minimum:
                stays_unset = True
        return PolicySources(tuple(raised), tuple(old_lines), stays_unset, may_be_new)

    @cached_method
    def _is_new_by_default(self, minimum: Minimum) -> bool:
        name = f"CMAKE_POLICY_DEFAULT_{self.policy}"
        return any(write.words[1:2] == ["NEW"] for write in self.writes(minimum.site, name))

    def applies(self, site: Site) -> bool:
        """Whether the command loses the old behaviour, or keeps it with a warning."""
        if self.policy in BY_MINIMUM:
            matters = self.policy_sources(site).is_crossed
        else:
            matters = any(map(self._matters, self._settings_at(site)))
        return matters and self.model.can_run(site, self.oldest)

    @cached_method
    def _matters(self, settings: frozenset[PolicySetting]) -> bool:
        sources = self._sources_of(settings)
        return sources.is_crossed or (self.row.warns and sources.stays_unset)

    def asks_for_old(self, site: Site) -> bool:
        """If so, what the model cannot work out is taken to rely on it."""
        return bool(self._old_lines and self.policy_sources(site).old_lines)

    def calls(self, *names: str, holding: str = "") -> list[Site]:
        """The commands of these names, and with this text in them, that the policy applies to."""
        sites = (s for s in self.project.calls(*names) if holding in s.command.text)
        found = [site for site in sites if site.arguments and self.applies(site)]
        self.unread |= dict.fromkeys(filter(self._is_given_as_list, found))
        return [site for site in found if site not in self.unread]

    def _is_given_as_list(self, site: Site) -> bool:
        """As in `target_link_libraries(${ARGV})`, where a check would see a target alone."""
        is_alone = site.name.startswith(_WITH_A_TARGET) and not site.arguments[1:]
        return is_alone and self.model.value(site, site.arguments[0]).is_list

    def targets(self, *kinds: str) -> list[Target]:
        return [t for t in self.model.targets.all if t.kind in kinds and self.applies(t.site)]

    def top_project(self, site: Site) -> Site | None:
        """The `project()` that finds the compilers for a command."""
        roots = reversed(self.project.roots(site.file))
        calls = (call for root in roots for call in root.file.calls("project"))
        return next((call for call in calls if self.model.can_run(call, self.target.lower)), None)


def _place(setting: PolicySetting) -> tuple[str, int]:
    source = setting.source
    if isinstance(source, Site):
        return str(source.file.path), source.offset
    return str(source and source.path), -1


def is_guarded_by(site: Site, *texts: str) -> bool:
    """Whether one of the texts is in an `if()` around the command, in any branch's condition."""
    for head in site.enclosing():
        conditions = (head.command.text + head.opener.command.text).lower()
        if head.opener.name == "if" and any(text.lower() in conditions for text in texts):
            return True
    return False
