"""What a policy's check is given, and what it answers."""

import enum
from collections.abc import Collection, Container, Mapping, Sequence
from typing import NamedTuple

from codemods.caching import cached_method
from codemods.language.conditions import truth
from codemods.language.policies import BY_MINIMUM, introduced_in
from codemods.model.graphs import reachable
from codemods.model.guards import are_alternatives, in_different_branches
from codemods.model.model import Model
from codemods.model.order import Order
from codemods.model.patterns import PatternIndex
from codemods.model.policies import Policy, PolicySetting, PolicySettings
from codemods.model.scopes import is_directory
from codemods.model.targets import Target
from codemods.project.edits import Edit
from codemods.project.listfile import Listfile, Site, Unit, file_of
from codemods.rules.base import Rule
from codemods.rules.findings import Need
from codemods.rules.minimum_version.minimums import Minimum
from codemods.rules.minimum_version.policy_table import Row

COMPILED = ("EXECUTABLE", "STATIC", "SHARED", "MODULE", "OBJECT", "DEFAULT", "COMPUTED")
"""The kinds of target that have sources."""
MAY_BE_STATIC = ("STATIC", "OBJECT", "DEFAULT", "COMPUTED")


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
    edits: Sequence[Edit] = ()
    decided_at: Site | None = None
    """Where CMake looks the policy up, if not at `site`."""
    unless: Need | None = None
    """Another rule's change that does away with the trigger."""
    is_visible: bool = False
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


class Scan:
    """The project, as the check of one policy sees it."""

    def __init__(
        self,
        rule: Rule,
        row: Row,
        minimums: Mapping[Site | Listfile, Minimum],
        old: Collection[Site],
    ) -> None:
        """`old` has the commands that set a policy to OLD, and have to go."""
        self.model, self.project, self.target = rule.model, rule.project, rule.target
        self.consult = rule.consult
        self.row, self.policy = row, row.policy
        # A later policy may hold the version as low as this one's.
        self.oldest = min(self.target.lower, introduced_in(self.policy))
        self._minimums, self._old_lines = minimums, old
        name = f"CMAKE_POLICY_DEFAULT_{self.policy}"
        self._defaults = [s for s in self.project.sites_with(name) if s.words[:2] == [name, "NEW"]]

    def trigger(
        self,
        site: Site,
        verdict: Verdict = Verdict.DOUBT,
        edits: Sequence[Edit] = (),
        message: str = "",
        also_runs: Sequence[Site] = (),
    ) -> Trigger:
        """With the row's message, unless another is given."""
        row = self.row
        need = Need(row.rule, site.file.path, site.offset, site.command.end) if row.rule else None
        message = message or row.message
        return Trigger(
            site, verdict, message, edits, self.deciding(site), need, also_runs=also_runs
        )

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

    def _is_new_by_default(self, minimum: Minimum) -> bool:
        return any(self.may_precede(default, minimum.site) for default in self._defaults)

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
        return [site for site in sites if site.arguments and self.applies(site)]

    def targets(self, *kinds: str) -> list[Target]:
        return [t for t in self.model.targets.all if t.kind in kinds and self.applies(t.site)]

    def top_project(self, site: Site) -> Site | None:
        """The `project()` that finds the compilers for a command."""
        roots = reversed(self.project.roots(site.file))
        calls = (call for root in roots for call in root.file.calls("project"))
        return next((call for call in calls if self.model.can_run(call, self.target.lower)), None)

    def directories(self, site: Site) -> set[Listfile]:
        """The `CMakeLists.txt` of each folder in which the command is seen to run."""
        return self._directories(site.unit)

    @cached_method
    def _directories(self, start: Unit) -> set[Listfile]:
        def callers(unit: Unit) -> list[Unit]:
            return [] if is_directory(unit) else [call.unit for call in self.model.callers(unit)]

        return {file_of(unit) for unit in reachable([start], callers) if is_directory(unit)}

    def is_elsewhere(self, site: Site, target: Target) -> bool:
        """Whether the target is seen to be made in another folder than the command runs in."""
        here, there = self.directories(site), self.directories(target.origin)
        return bool(here and there) and here.isdisjoint(there)

    def may_precede(self, first: Site, second: Site) -> bool:
        return first is not second and self.model.runs_before(first, second) is not Order.NEVER

    def surely_precedes(self, first: Site, second: Site) -> bool:
        return self.model.runs_before(first, second) is Order.ALWAYS

    def settings(self, target: Target, name: str) -> set[str]:
        """What the project may give a property of the target, itself or through its variable."""
        own: set[str] = set()
        for write in self.model.targets.properties_of(target, name):
            if are_alternatives(write.site, target.site):
                continue
            for value in write.values if write.name.value == name else ():
                own.update(map(str, write.run.value(write.site, value).items))
        return own or self.values(target.site, f"CMAKE_{name}")

    def has_exports(self, executable: Target) -> bool:
        """True only if no value that the project gives may be false."""
        settings = self.settings(executable, "ENABLE_EXPORTS")
        return bool(settings) and all(map(truth, settings))

    def values(self, site: Site, name: str) -> set[str]:
        """What the project may have put into a variable, with dots for what is not known."""
        texts: set[str] = set()
        for write in self.writes(site, name):
            is_set = write.name == "set"
            texts.update(
                map(str, self.model.value(write, write.words[1]).items) if is_set else ["..."]
            )
        return texts

    def writes(self, site: Site, name: str, among: Container[Site] | None = None) -> list[Site]:
        """The project's commands that may have given the variable a value."""
        if not self.project.files_with(name):
            return []
        found = []
        reaching = self.model.reaching(site, name)
        for write in reaching.sites:
            if among is not None and write not in among:
                continue
            unsets = write.name == "unset" or (write.name == "set" and not write.words[1:])
            if unsets or not self._is_seen_to_name(write, name):
                continue
            # A cache entry reaches every command, but only from the next configure on.
            is_traced = (
                write in reaching.traced and write.name == "set" and "CACHE" not in write.words
            )
            if is_traced or self._leads_to(write, site):
                found.append(write)
        return found

    def _is_seen_to_name(self, write: Site, name: str) -> bool:
        """A computed name of which nothing is known would otherwise stand for every variable."""
        if name in write.words:
            return True
        return bool(self.model.analysis(_computed_names, write).matching(name))

    def _leads_to(self, write: Site, site: Site) -> bool:
        """Where the model loses track it names every write, also those of other projects."""
        if (
            write.unit is site.unit is site.file
            and site.file.is_directory
            and not write.shares_loop_with(site)
        ):
            return write.offset < site.offset and not in_different_branches(write, site)
        # Only what a toolchain file includes runs before it.
        if self.model.roles(site.file).is_toolchain and write.file is not site.file:
            return bool(self.model.during(write, site.file) or self.model.during(site, write.file))
        is_elsewhere = write.file.is_directory and not (
            write.definition or self.model.during(site, write.file) or site.definition
        )
        escapes = not {"CACHE", "PARENT_SCOPE"}.isdisjoint(write.words) or write.name == "option"
        return (escapes or not is_elsewhere) and self.may_precede(write, site)


def _computed_names(model: Model, write: Site) -> PatternIndex[Site]:
    names: PatternIndex[Site] = PatternIndex()
    call = model.call(write)
    for each in call.writes if call else ():
        argument = write.arguments[each.argument]
        for item in model.value(write, argument).items if "{" in argument.text else ():
            if item.has_known_part:
                names[item].append(write)
    return names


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
