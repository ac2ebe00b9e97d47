"""How a policy is set at a command."""

import enum
from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from codemods.cst.nodes import Block, Command, Foreach, Function, If, Macro, Scope, Statement
from codemods.language.policies import Version, introduced_in, outcome_from, policy_version
from codemods.model.call_graph import CallGraph, sites_in
from codemods.model.calls import Evaluate
from codemods.project.listfile import Listfile, Site, Unit
from codemods.project.project import Project

_SETTERS = ("cmake_minimum_required", "cmake_policy")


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


# What a policy may be. None stands for whatever it was when the unit started.
_Settings = frozenset[PolicySetting | None]
_Stack = tuple[_Settings, ...]
_INHERITED: _Settings = frozenset({None})
_UNKNOWN: _Settings = frozenset({PolicySetting(Policy.UNKNOWN)})


class PolicyStates:
    """For one policy, on any CMake from `oldest` on that knows it.

    Without a policy, only the commands that give a version count.
    """

    def __init__(
        self, project: Project, graph: CallGraph, evaluate: Evaluate, policy: str, oldest: Version
    ) -> None:
        self._project, self._graph, self._evaluate = project, graph, evaluate
        self._policy, self._since = policy, introduced_in(policy) if policy else ()
        self._oldest = max(oldest, self._since)
        self._inherited: dict[Unit, frozenset[PolicySetting]] = {}
        self._handed_down: dict[tuple[Site, ...], frozenset[PolicySetting]] = {}
        self._changes: dict[Unit, list[tuple[int, _Settings]]] = {}

    def at(self, site: Site) -> Policy:
        settings = {setting.state for setting in self.settings(site)}
        default = f"CMAKE_POLICY_DEFAULT_{self._policy}"
        if Policy.UNSET in settings and self._project.files_with(default):
            return Policy.UNKNOWN
        return settings.pop() if len(settings) == 1 else Policy.UNKNOWN

    def may_be_old(self, site: Site) -> bool:
        """Code of which it is not known what runs it is taken to have its project's minimum."""
        settings = {setting.state for setting in self.settings(site)}
        if Policy.OLD in settings or Policy.UNSET in settings:
            return True
        minimum = self._project.minimum_version(site.file) if Policy.UNKNOWN in settings else None
        return minimum is not None and minimum < self._since

    def settings(self, site: Site) -> frozenset[PolicySetting]:
        own = self._in_unit(site)
        inherited = self._at_start(site.unit) if None in own else ()
        return frozenset(filter(None, own)).union(inherited)

    def _in_unit(self, site: Site) -> _Settings:
        changes = self._changes_in(site.unit)
        return changes[bisect_right(changes, site.offset - 1, key=lambda c: c[0]) - 1][1]

    def _at_start(self, unit: Unit) -> frozenset[PolicySetting]:
        if unit not in self._inherited:
            # Where a path is computed, thousands of files can have the same callers.
            callers = self._callers(unit)
            if callers not in self._handed_down:
                self._handed_down[callers] = self._from_callers(callers)
            self._inherited[unit] = self._handed_down[callers].union(self._from_outside(unit))
        return self._inherited[unit]

    def _callers(self, unit: Unit) -> tuple[Site, ...]:
        """A function or a macro keeps the policies under which it was defined."""
        return (unit,) if isinstance(unit, Site) else tuple(self._graph.callers(unit))

    def _from_outside(self, unit: Unit) -> list[PolicySetting]:
        is_open = isinstance(unit, Listfile) and self._graph.has_other_callers(unit)
        return [PolicySetting(Policy.UNKNOWN, unit)] if is_open else []

    def _from_callers(self, callers: tuple[Site, ...]) -> frozenset[PolicySetting]:
        settings, seen, pending = set[PolicySetting](), {callers}, list(callers)
        for caller in pending:
            settings.update(filter(None, own := self._in_unit(caller)))
            if None in own:
                settings.update(self._from_outside(caller.unit))
                if (further := self._callers(caller.unit)) not in seen:
                    seen.add(further)
                    pending += further
        return frozenset(settings)

    def _changes_in(self, unit: Unit) -> list[tuple[int, _Settings]]:
        """The settings from each offset on."""
        if unit not in self._changes:
            self._changes[unit] = [(-2, _UNKNOWN)]
            changes = [(-2, _INHERITED)]
            if isinstance(unit, Site):
                assert isinstance(unit.statement, Block)
                file, body = unit.file, unit.statement.clauses[0].body
            else:
                file, body = unit, unit.module.body
            self._walk(file, body, (_INHERITED,), changes)
            self._changes[unit] = changes
        return self._changes[unit]

    def _left_by(self, unit: Unit) -> _Settings:
        changes = self._changes_in(unit)
        if len(changes) > 1 and any(site.name == "return" for site in sites_in(unit)):
            return frozenset().union(*(settings for _, settings in changes))
        return changes[-1][1]

    def _walk(
        self,
        file: Listfile,
        body: Sequence[Statement],
        stack: _Stack,
        changes: list[tuple[int, _Settings]],
    ) -> _Stack:
        def note(offset: int, stack: _Stack) -> None:
            if stack[-1] != changes[-1][1]:
                changes.append((offset, stack[-1]))

        for statement in body:
            if isinstance(statement, Command):
                site = file.site_at(statement.offset)
                assert site
                note(statement.offset, stack := self._after(site, stack))
            elif not isinstance(statement, Function | Macro):
                start, ends = len(changes), []
                for clause in statement.clauses:
                    note(clause.offset - 1, stack)
                    ends.append(self._walk(file, clause.body, stack, changes))
                if changes[start:] and self._is_loop_over_the_policy(file, statement):
                    note(statement.footer.offset, stack := ends[0])
                    continue
                if statement.head.name.lower() in ("foreach", "while") and changes[start:]:
                    # What one turn sets holds at the start of the next.
                    settings = stack[-1].union(*(settings for _, settings in changes[start:]))
                    changes[start:] = [(statement.offset, settings)]
                    ends = [(*stack[:-1], settings)]
                note(
                    statement.footer.offset,
                    stack := _merged(self._outcomes(file, statement, stack, ends)),
                )
        return stack

    def _is_loop_over_the_policy(self, file: Listfile, block: Block) -> bool:
        if not (isinstance(block, Foreach) and block.head.arguments and block.clauses[0].body):
            return False
        first = file.site_at(block.clauses[0].body[0].offset)
        assert first
        return self._names_the_policy(first, f"${{{block.head.arguments[0].value}}}")

    def _names_the_policy(self, site: Site, word: str) -> bool:
        """Whether the word is the policy, or the variable of a loop that comes to it."""
        loops = (head for head in site.enclosing() if head.name == "foreach" and head.words)
        if any(word == f"${{{head.words[0]}}}" for head in loops):
            return self._policy in self._evaluate(site, word).words
        return word == self._policy

    def _outcomes(
        self, file: Listfile, block: Block, before: _Stack, ends: list[_Stack]
    ) -> list[_Stack]:
        words = [argument.value for argument in block.head.arguments]
        if isinstance(block, Scope):
            return ends if "SCOPE_FOR" in words and "POLICIES" not in words else [before]
        if not isinstance(block, If):
            return [before, *ends]
        if all(end == before for end in ends):
            return [before]
        outcomes = []
        for clause, end in zip(block.clauses, ends, strict=True):
            head = file.site_at(clause.offset)
            assert head
            is_own_guard = head.words[:-1] == ["POLICY"] and self._names_the_policy(
                head, head.words[1]
            )
            is_taken = is_own_guard or _is_taken(head, self._oldest)
            if is_taken is not False:
                outcomes.append(end)
            if is_taken:
                return outcomes
        return [before, *outcomes]

    def _after(self, site: Site, stack: _Stack) -> _Stack:
        if site.name == "cmake_policy" and site.words == ["PUSH"]:
            return (*stack, stack[-1])
        if site.name == "cmake_policy" and site.words == ["POP"]:
            return stack[:-1] or (_UNKNOWN,)
        new = self._set_by(site) if site.name in _SETTERS else self._left_by_callees(site)
        return (*stack[:-1], (new - _INHERITED) | stack[-1] if None in new else new)

    def _set_by(self, site: Site) -> _Settings:
        words = site.words
        if "VERSION" in words[:-1]:
            value = self._evaluate(site, words[words.index("VERSION") + 1])
            versions = [policy_version(item.literal or "") for item in value.items]
            if not (versions and all(versions) and value.is_complete):
                return frozenset({PolicySetting(Policy.UNKNOWN, site)})
            states = (Policy.NEW if v and v >= self._since else Policy.UNSET for v in versions)
            return frozenset(PolicySetting(state, site) for state in states)
        if words[:1] != ["SET"] or len(words) != 3 or not self._policy:
            return _INHERITED
        policies, setting = (self._evaluate(site, word) for word in words[1:])
        if not any(item.fits(self._policy) for item in policies.items):
            return _INHERITED
        new = PolicySetting(Policy.__members__.get(setting.literal or "", Policy.UNKNOWN), site)
        is_sure = policies.literal or self._names_the_policy(site, words[1])
        return frozenset({new} if is_sure else {new, None})

    def _left_by_callees(self, site: Site) -> _Settings:
        """What a function or a macro sets outlasts its call. A file has a scope of its own."""
        is_shared = site.name in ("include", "find_package") and "NO_POLICY_SCOPE" in site.words
        if site.name == "cmake_language" and "cmake_policy" in site.command.text.lower():
            return _UNKNOWN
        if not is_shared and not self._project.definitions(site.name):
            return _INHERITED
        callees = self._graph.callees(site)
        unseen = _UNKNOWN if callees.absence else frozenset()
        left = unseen.union(*map(self._left_by, callees.units))
        return left if callees.is_sure else left | _INHERITED


def can_run(site: Site, oldest: Version) -> bool:
    """False for a command that a test of CMake's age keeps for versions before `oldest`."""
    for head in site.enclosing():
        if isinstance(head.statement, If):
            heads = (site.file.site_at(clause.offset) for clause in head.statement.clauses)
            earlier = (other for other in heads if other and other.offset < head.offset)
            if _is_taken(head, oldest) is False or any(_is_taken(h, oldest) for h in earlier):
                return False
    return not site.definition or can_run(site.definition, oldest)


def _is_taken(head: Site, oldest: Version) -> bool | None:
    """Whether a clause that is reached runs."""
    return head.name == "else" or outcome_from(oldest, head.words)


def _merged(stacks: list[_Stack]) -> _Stack:
    if len({len(stack) for stack in stacks}) > 1:
        return (_UNKNOWN,)
    return tuple(frozenset().union(*level) for level in zip(*stacks, strict=True))
