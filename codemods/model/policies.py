"""How a policy is set at a command."""

import enum
from bisect import bisect_right
from collections.abc import Sequence

from codemods.cst.nodes import Block, Command, Function, If, Macro, Scope, Statement
from codemods.language.policies import introduced_in, policy_version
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


# What a policy may be. None stands for whatever it was when the unit started.
_Settings = frozenset[Policy | None]
_Stack = tuple[_Settings, ...]
_INHERITED: _Settings = frozenset({None})
_UNKNOWN: _Settings = frozenset({Policy.UNKNOWN})


class PolicyStates:
    """For one policy, on any CMake that knows it."""

    def __init__(self, project: Project, graph: CallGraph, evaluate: Evaluate, policy: str) -> None:
        self._project, self._graph, self._evaluate = project, graph, evaluate
        self._policy, self._since = policy, introduced_in(policy)
        self._known: dict[Site, _Settings] = {}
        self._changes: dict[Unit, list[tuple[int, _Settings]]] = {}

    def at(self, site: Site) -> Policy:
        settings = set(self._possible(site))
        default = f"CMAKE_POLICY_DEFAULT_{self._policy}"
        if Policy.UNSET in settings and self._project.files_with(default):
            return Policy.UNKNOWN
        return (settings.pop() if len(settings) == 1 else None) or Policy.UNKNOWN

    def may_be_old(self, site: Site) -> bool:
        """Code of which it is not known what runs it is taken to have its project's minimum."""
        settings = self._possible(site)
        if Policy.OLD in settings or Policy.UNSET in settings:
            return True
        minimum = self._project.minimum_version(site.file) if Policy.UNKNOWN in settings else None
        return minimum is not None and minimum < self._since

    def _possible(self, site: Site) -> _Settings:
        if site not in self._known:
            self._known[site] = self._resolved(site)
        return self._known[site]

    def _resolved(self, site: Site) -> _Settings:
        settings, seen, pending = set[Policy | None](), set(), [site]
        for current in pending:
            changes = self._changes_in(current.unit)
            own = changes[bisect_right(changes, current.offset - 1, key=lambda c: c[0]) - 1][1]
            settings |= own - _INHERITED
            if None in own and (unit := current.unit) not in seen:
                seen.add(unit)
                # A function or a macro keeps the policies under which it was defined.
                callers = [unit] if isinstance(unit, Site) else self._graph.callers(unit)
                pending += callers
                if isinstance(unit, Listfile) and self._graph.has_other_callers(unit):
                    settings.add(Policy.UNKNOWN)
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
                if statement.head.name.lower() in ("foreach", "while") and changes[start:]:
                    # What one turn sets holds at the start of the next.
                    settings = stack[-1].union(*(settings for _, settings in changes[start:]))
                    changes[start:] = [(statement.offset, settings)]
                    ends = [(*stack[:-1], settings)]
                note(
                    statement.footer.offset,
                    stack := _merged(self._outcomes(statement, stack, ends)),
                )
        return stack

    def _outcomes(self, block: Block, before: _Stack, ends: list[_Stack]) -> list[_Stack]:
        words = [argument.value for argument in block.head.arguments]
        if isinstance(block, Scope):
            return ends if "SCOPE_FOR" in words and "POLICIES" not in words else [before]
        if isinstance(block, If) and words == ["POLICY", self._policy]:
            return ends[:1]
        return ends if block.clauses[-1].head.name.lower() == "else" else [before, *ends]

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
                return _UNKNOWN
            return frozenset(
                Policy.NEW if v and v >= self._since else Policy.UNSET for v in versions
            )
        if words[:1] != ["SET"] or len(words) != 3:
            return _INHERITED
        policies, setting = (self._evaluate(site, word) for word in words[1:])
        if not any(item.fits(self._policy) for item in policies.items):
            return _INHERITED
        state = Policy.__members__.get(setting.literal or "", Policy.UNKNOWN)
        return frozenset({state} if policies.literal else {state, None})

    def _left_by_callees(self, site: Site) -> _Settings:
        """What a function or a macro sets outlasts its call. A file has a scope of its own."""
        is_shared = site.name in ("include", "find_package") and "NO_POLICY_SCOPE" in site.words
        if site.name == "cmake_language" and "cmake_policy" in site.command.text.lower():
            return frozenset(Policy)
        if not is_shared and not self._project.definitions(site.name):
            return _INHERITED
        callees = self._graph.callees(site)
        unseen = _UNKNOWN if callees.absence else frozenset()
        left = unseen.union(*map(self._left_by, callees.units))
        return left if callees.is_sure else left | _INHERITED


def _merged(stacks: list[_Stack]) -> _Stack:
    if len({len(stack) for stack in stacks}) > 1:
        return (_UNKNOWN,)
    return tuple(frozenset().union(*level) for level in zip(*stacks, strict=True))
