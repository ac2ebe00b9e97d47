"""How a policy is set at a command."""

import enum
import re
from functools import cache, lru_cache, partial
from typing import NamedTuple

from codemods.caching import cached_method
from codemods.cst.nodes import If, last_command
from codemods.language.conditions import parse_condition
from codemods.language.outcomes import Facts, outcome
from codemods.language.policies import Version, introduced_in, policy_version
from codemods.model.call_graph import CallGraph, sites_in
from codemods.model.callees import Absence
from codemods.model.calls import Calls, Evaluate, macro_with_parameter
from codemods.model.graphs import gathered, least_fixed_point
from codemods.model.policy_steps import SETTERS, Entry, PolicySteps, Step
from codemods.model.write_index import WriteIndex
from codemods.project.listfile import Listfile, Site, Unit
from codemods.project.project import Project


class Policy(enum.Enum):
    OLD = enum.auto()
    NEW = enum.auto()
    UNSET = enum.auto()
    """The behaviour is the old one, mostly with a warning."""
    UNKNOWN = enum.auto()


class PolicySetting(NamedTuple):
    """One way in which a policy may be set."""

    state: Policy
    source: Site | Listfile | None = None
    """The command that sets it, or the file that takes it over from whatever runs that."""


class PolicySettings(NamedTuple):
    """Each way in which a policy may be set, in two parts.

    A computed `include()` can hand on thousands. Many commands share those, so they are kept apart.
    """

    near: frozenset[PolicySetting]
    """What the command's own file sets, or one that runs it."""
    far: frozenset[PolicySetting]

    @property
    def all(self) -> frozenset[PolicySetting]:
        return self.near | self.far


# What a policy may be. None stands for whatever it was when the unit started.
_Settings = frozenset[PolicySetting | None]
_DEFAULT = "CMAKE_POLICY_DEFAULT_"
_VERSION_VARIABLE = re.compile(r"\bCMAKE_(?:MAJOR_|MINOR_|PATCH_)?VERSION\b")
_UNCHANGED: _Settings = frozenset({None})
_NO_SETTINGS = PolicySettings(frozenset(), frozenset())
_UNKNOWN: _Settings = frozenset({PolicySetting(Policy.UNKNOWN)})


class Policies:
    def __init__(
        self,
        project: Project,
        calls: Calls,
        graph: CallGraph,
        index: WriteIndex,
        evaluate: Evaluate,
    ) -> None:
        self.project, self.calls, self.graph, self.evaluate = project, calls, graph, evaluate
        self._is_set = cache(lambda name: bool(index.spelled(name) or index.bindings(name)))
        self.steps = PolicySteps(project, calls, graph)
        # An upgrade asks about hundreds of policies, one after the other.
        self._one_policy = lru_cache(maxsize=8)(partial(_OnePolicy, self))

    def settings(self, site: Site, policy: str, oldest: Version = ()) -> PolicySettings:
        """On any CMake from `oldest` on that knows the policy. Without one, only versions count."""
        return self._one_policy(policy, oldest).at(self.steps.before(site))

    def state(self, site: Site, policy: str) -> Policy:
        states = {setting.state for setting in self.settings(site, policy).all}
        # The word ends with the underscore where a loop adds the policy.
        defaults = (f"{_DEFAULT}{policy}", _DEFAULT, "CMAKE_POLICY_VERSION_MINIMUM")
        if Policy.UNSET in states and any(map(self.project.files_with, defaults)):
            return Policy.UNKNOWN
        return states.pop() if len(states) == 1 else Policy.UNKNOWN

    def may_be_old(self, site: Site, policy: str) -> bool:
        """Code of which it is not known what runs it is taken to have its project's minimum."""
        states = {setting.state for setting in self.settings(site, policy).all}
        if Policy.OLD in states or Policy.UNSET in states:
            return True
        minimum = self.project.minimum_version(site.file) if Policy.UNKNOWN in states else None
        return minimum is not None and minimum < introduced_in(policy)

    def can_run(self, site: Site, oldest: Version) -> bool:
        """False for a command that a test of CMake's age keeps for versions before `oldest`."""
        return not site.parent or self._can_enter(site.parent, oldest)

    @cached_method
    def _can_enter(self, head: Site, oldest: Version) -> bool:
        if not self.can_run(head, oldest):
            return False
        if not isinstance(head.statement, If):
            return True
        for other in _heads(head):
            if other is head:
                break
            if self.is_taken(other, oldest):
                return False
        return self.is_taken(head, oldest) is not False

    @cached_method
    def is_taken(self, head: Site, oldest: Version) -> bool | None:
        """Whether a clause that is reached runs, on every CMake from `oldest` on."""
        if head.name == "else":
            return True
        text = head.command.text
        if "POLICY" not in text and "COMMAND" not in text and "_VERSION" not in text:
            return None
        result = outcome(parse_condition(head.command.arguments), Facts(oldest=oldest))
        return None if result is None or self.reads_changed_version(head) else result

    def reads_changed_version(self, site: Site) -> bool:
        names = _VERSION_VARIABLE.findall(site.command.text)
        return any(self._is_set(name) or macro_with_parameter(site, name) for name in names)


class _OnePolicy:
    def __init__(self, policies: Policies, policy: str, oldest: Version) -> None:
        self._policies, self._steps, self._evaluate = policies, policies.steps, policies.evaluate
        self._policy, self._since = policy, introduced_in(policy) if policy else ()
        self._oldest = max(oldest, self._since)
        self._in_unit: dict[Step, _Settings] = {}
        self._inherited: dict[Entry, frozenset[PolicySetting]] = {}
        self._set_at: dict[Step | Listfile, frozenset[PolicySetting]] = {}
        self._passing_on: dict[Step | Listfile, Entry] = {}
        self._whole: dict[Step, PolicySettings] = {}
        self._united: dict[frozenset[Entry], frozenset[PolicySetting]] = {}

    def at(self, step: Step) -> PolicySettings:
        if step not in self._whole:
            own = self._own(step)
            near, far = self._at_start(step.unit) if None in own else _NO_SETTINGS
            self._whole[step] = PolicySettings(near.union(filter(None, own)), far)
        return self._whole[step]

    def _at_start(self, unit: Unit) -> PolicySettings:
        if isinstance(unit, Site):
            return self.at(self._steps.before(unit))
        given = self._steps.given(unit)
        entries = frozenset(self._further(given))
        if entries not in self._united:
            each = {gathered(e, self._further, self._set_in, self._inherited) for e in entries}
            largest = max(each, key=len, default=_NO_SETTINGS.far)
            united = largest.union(*each - {largest})
            self._united[entries] = united if len(united) > len(largest) else largest
        return PolicySettings(self._set_in(given), self._united[entries])

    def _further(self, entry: Entry) -> set[Entry]:
        """The entries of the units in which a step leaves the policy as it was."""
        for source in entry.difference(self._set_at):
            if isinstance(source, Listfile):
                self._set_at[source] = frozenset({PolicySetting(Policy.UNKNOWN, source)})
                continue
            own = self._own(source)
            self._set_at[source] = frozenset(filter(None, own))
            if None in own:
                self._passing_on[source] = self._steps.entry(source.unit)
        return {self._passing_on[step] for step in self._passing_on.keys() & entry}

    def _set_in(self, entry: Entry) -> frozenset[PolicySetting]:
        return frozenset().union(*map(self._set_at.__getitem__, entry))

    def _own(self, step: Step) -> _Settings:
        return least_fixed_point(step, self._needs, self._after, self._in_unit)

    def _needs(self, step: Step) -> list[Step]:
        return [*step.earlier, *self._ends_of_callees(step.site)]

    def _ends_of_callees(self, site: Site | None) -> list[Step]:
        units = self._policies.graph.callees(site).units if site else ()
        return [end for unit in units for end in self._steps.at_end(unit)]

    def _union(self, steps: list[Step]) -> _Settings:
        return frozenset().union(*[self._in_unit[step] for step in steps])

    def _after(self, step: Step) -> _Settings:
        site = step.site
        if not site:
            return _UNCHANGED
        if site.name == "if":
            return self._union(self._possible_ends(site, step.earlier))
        if site.name == "foreach" and (setter := self._setter_in_loop(site)):
            return frozenset({self._setting(setter)})
        if site.statement is not site.command:
            return self._union(step.earlier)
        new = self._set_by(site) if site.name in SETTERS else self._left_by(site)
        return (new - _UNCHANGED) | self._union(step.earlier) if None in new else new

    def _possible_ends(self, opener: Site, steps: list[Step]) -> list[Step]:
        before, *ends = steps
        possible = []
        for head, end in zip(_heads(opener), ends, strict=True):
            is_taken = self._policies.is_taken(head, self._oldest)
            if is_taken is not False:
                possible.append(end)
            if is_taken:
                return possible
        return [before, *possible]

    def _setter_in_loop(self, loop: Site) -> Site | None:
        """For a loop that does no more than set each of some policies, this one among them."""
        if len(loop.words) < 2:
            return None
        variable, end = f"${{{loop.words[0]}}}", last_command(loop.statement).offset
        body = [site for site in sites_in(loop.unit) if loop.offset < site.offset < end]
        others = [s for s in body if s.name != "endif" and s.words != ["POLICY", variable]]
        if len(others) != 1 or others[0].name != "cmake_policy":
            return None
        if len(others[0].words) != 3 or others[0].words[:2] != ["SET", variable]:
            return None
        call = self._policies.calls.of(loop)
        lists = call.get_all("LISTS") if call else []
        for argument in loop.arguments[1:]:
            value = self._evaluate(
                loop, f"${{{argument.value}}}" if argument in lists else argument
            )
            if self._policy in (value.literal or "").split(";") and self._policy:
                return others[0]
        return None

    def _set_by(self, site: Site) -> _Settings:
        words = site.words
        if self._policies.calls.definitions(site):  # The project redefines the command.
            return frozenset({PolicySetting(Policy.UNKNOWN, site), None})
        if words[:-1].count("VERSION") == 1:
            return self._set_by_version(site, words[words.index("VERSION") + 1])
        if words[:1] in (["GET"], ["GET_WARNING"], ["ISSUE_WARNING"]):
            return _UNCHANGED
        if words[:1] != ["SET"] or len(words) != 3:
            return _UNKNOWN
        policies = self._evaluate(site, words[1])
        if not self._policy or not policies.fits(self._policy):
            return _UNCHANGED
        setting = self._setting(site)
        return frozenset({setting} if policies.literal else {setting, None})

    def _setting(self, site: Site) -> PolicySetting:
        state = self._evaluate(site, site.words[2]).literal or ""
        return PolicySetting(Policy.__members__.get(state, Policy.UNKNOWN), site)

    def _set_by_version(self, site: Site, text: str) -> _Settings:
        value = self._evaluate(site, text)
        versions = [policy_version(item.literal or "") for item in value.seen_items]
        if not (versions and all(versions) and value.is_complete):
            return frozenset({PolicySetting(Policy.UNKNOWN, site)})
        settings = set()
        for version in filter(None, versions):
            settings.add(
                PolicySetting(Policy.NEW if version >= self._since else Policy.UNSET, site)
            )
        return frozenset(settings)

    def _left_by(self, site: Site) -> _Settings:
        """What a function or a macro sets outlasts its call. A file's may, under old policies."""
        callees = self._policies.graph.callees(site)
        left = self._union(self._ends_of_callees(site))
        is_meant = "NO_POLICY_SCOPE" in site.words or bool(self._policies.calls.definitions(site))
        if callees.absence is Absence.COMPUTED or (callees.absence and is_meant):
            left |= _UNKNOWN
        return left if callees.is_sure and is_meant else left | _UNCHANGED


def _heads(head: Site) -> list[Site]:
    """The `if()`, and each `elseif()` and `else()` of its block."""
    assert isinstance(head.statement, If)
    return [head.file.sites_by_offset[clause.offset] for clause in head.statement.clauses]
