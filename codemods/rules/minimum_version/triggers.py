"""What a policy's check is given, and what it answers."""

import enum
from collections.abc import Callable, Collection, Container, Iterator, Mapping, Sequence
from typing import NamedTuple

from codemods.language.conditions import truth
from codemods.language.policies import introduced_in
from codemods.model.order import Order
from codemods.model.policies import Policy, PolicySetting
from codemods.model.targets import Target
from codemods.project.edits import Edit
from codemods.project.listfile import Listfile, Site
from codemods.rules.base import Need, Rule
from codemods.rules.minimum_version.minimums import Minimum

COMPILED = ("EXECUTABLE", "STATIC", "SHARED", "MODULE", "OBJECT", "DEFAULT", "COMPUTED")
"""The kinds of target that have sources."""


class Verdict(enum.Enum):
    """What a trigger means for a raise across its policy."""

    KEEP = enum.auto()
    """Its edits keep the build."""
    PIN = enum.auto()
    """The policy is set to OLD, which CMake takes without a warning."""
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


class PolicySources(NamedTuple):
    """What keeps a policy from being NEW at a command."""

    raised: list[Minimum]
    """The versions that the target takes across the policy."""
    old_lines: list[Site]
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
        check: "Check",
        minimums: Mapping[Site | Listfile, Minimum],
        old_lines: Collection[Site],
    ) -> None:
        self.model, self.project, self.target = rule.model, rule.project, rule.target
        self.consult = rule.consult
        self.policy, self._warns = check.policy, check.warns
        self._minimums, self._old_lines = minimums, old_lines
        self._sources: dict[frozenset[PolicySetting], PolicySources] = {}
        name = f"CMAKE_POLICY_DEFAULT_{self.policy}"
        self._defaults = [s for s in self.project.sites_with(name) if s.words[:2] == [name, "NEW"]]

    def policy_sources(self, site: Site) -> PolicySources:
        settings = self.model.policy_settings(site, self.policy, self.target.lower)
        if settings not in self._sources:
            self._sources[settings] = self._sources_of(settings)
        return self._sources[settings]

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
        return PolicySources(raised, old_lines, stays_unset, may_be_new)

    def _is_new_by_default(self, minimum: Minimum) -> bool:
        return any(self.may_precede(default, minimum.site) for default in self._defaults)

    def applies(self, site: Site) -> bool:
        """Whether the command loses the old behaviour, or keeps it with a warning."""
        sources = self.policy_sources(site)
        matters = sources.is_crossed or (self._warns and sources.stays_unset)
        return matters and self.model.can_run(site, self.target.lower)

    def asks_for_old(self, site: Site) -> bool:
        """If so, what the model cannot work out is taken to rely on it."""
        return bool(self.policy_sources(site).old_lines)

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

    def may_precede(self, first: Site, second: Site) -> bool:
        return first is not second and self.model.runs_before(first, second) is not Order.NEVER

    def surely_precedes(self, first: Site, second: Site) -> bool:
        return self.model.runs_before(first, second) is Order.ALWAYS

    def settings(self, target: Target, name: str) -> set[str]:
        """What the project may give a property of the target, itself or through its variable."""
        own: set[str] = set()
        for write in self.model.targets.properties_of(target, name):
            for value in write.values if write.name.value == name else ():
                own.update(map(str, write.run.value(write.site, value).items))
        return own or self.values(target.site, f"CMAKE_{name}")

    def has_exports(self, executable: Target) -> bool:
        return any(map(truth, self.settings(executable, "ENABLE_EXPORTS")))

    def values(self, site: Site, name: str) -> set[str]:
        """What the project may have put into a variable, with dots for what is not known."""
        writes = self.writes(site, name)
        given = (self._texts(w, w.words[1]) if w.name == "set" else {"..."} for w in writes)
        return {text for texts in given for text in texts}

    def _texts(self, site: Site, text: str) -> set[str]:
        return set(map(str, self.model.value(site, text).items))

    def writes(self, site: Site, name: str, among: Container[Site] | None = None) -> list[Site]:
        """The project's commands that may have given the variable a value."""
        if not self.project.files_with(name):
            return []
        found = []
        for write in self.model.reaching(site, name).sites:
            if among is not None and write not in among:
                continue
            unsets = write.name == "unset" or (write.name == "set" and not write.words[1:])
            if not unsets and self._is_seen_to_name(write, name) and self._leads_to(write, site):
                found.append(write)
        return found

    def _is_seen_to_name(self, write: Site, name: str) -> bool:
        """A computed name that is not known would otherwise stand for every variable."""
        values = (self.model.value(write, argument) for argument in write.arguments)
        return name in write.words or any(name in value.words for value in values)

    def _leads_to(self, write: Site, site: Site) -> bool:
        """Where the model loses track it names every write, also those of other projects."""
        is_elsewhere = write.file.is_directory and not (
            write.definition or self.model.during(site, write.file) or site.definition
        )
        escapes = not {"CACHE", "PARENT_SCOPE"}.isdisjoint(write.words) or write.name == "option"
        return (escapes or not is_elsewhere) and self.may_precede(write, site)


def _place(setting: PolicySetting) -> tuple[str, int]:
    source = setting.source
    if isinstance(source, Site):
        return str(source.file.path), source.offset
    return str(source and source.path), -1


Find = Callable[[Scan], Iterator[Trigger]]


class Check(NamedTuple):
    policy: str
    find: Find
    warns: bool
    keeps: str


CHECKS: list[Check] = []


def check(*policies: str, warns: bool = False, keeps: str = "") -> Callable[[Find], Find]:
    """Registers a check.

    `warns` says that CMake warns of its triggers while the policy is not set, and `keeps` what
    its edits keep.
    """

    def register(find: Find) -> Find:
        CHECKS.extend(Check(policy, find, warns, keeps) for policy in policies)
        return find

    return register
