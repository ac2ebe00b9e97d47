"""The commands that may change policies, and the ways from one to the next.

The steps are the same for every policy, so each file is walked once.
"""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cache, cached_property

from codemods.caching import cached_method
from codemods.cst.nodes import Block, Command, Function, If, Macro, Scope, Statement
from codemods.model.call_graph import CallGraph, sites_in
from codemods.model.calls import Calls
from codemods.model.file_commands import INCLUDES
from codemods.model.graphs import gathered, reachable
from codemods.project.listfile import Listfile, Site, Unit
from codemods.project.project import Project

SETTERS = ("cmake_minimum_required", "cmake_policy")
_FILES_HAVE_OWN_POLICIES = (2, 6, 3)  # CMP0011


class Step:
    """The policies at some point of a unit: after `site`, or if that is None, at its start.

    After a command, `earlier` has the step before it. After an `if()` it has that and the end of
    each clause, and in or after a loop that and all the steps inside.
    """

    def __init__(self, unit: Unit, site: Site | None = None, earlier: Sequence["Step"] = ()):
        self.unit, self.site, self.earlier = unit, site, list(earlier)


_Stack = tuple[Step, ...]
Entry = frozenset[Step | Listfile]
"""The steps whose policies a unit starts with, and the files that may get them from outside."""


class PolicySteps:
    def __init__(self, project: Project, calls: Calls, graph: CallGraph) -> None:
        self._project, self._calls, self._graph = project, calls, graph
        self._minimum_version = cache(project.minimum_version)
        self._entries: dict[Unit, Entry] = {}

    def before(self, site: Site) -> Step:
        walk = self._walk(site.unit)
        return walk.steps[bisect_left(walk.offsets, site.offset) - 1]

    @cached_method
    def at_end(self, unit: Unit) -> list[Step]:
        steps = self._walk(unit).steps
        return steps if steps[1:] and any(map(self._may_leave, sites_in(unit))) else steps[-1:]

    def _may_leave(self, site: Site) -> bool:
        """A `return()` in a macro leaves its caller."""
        macros = [each for each in self._calls.definitions(site) if each.name == "macro"]
        return site.name in ("return", "include_guard") or bool(macros)

    @cached_method
    def given(self, unit: Unit) -> Entry:
        """From its callers. A definition keeps the policies under which it was made."""
        sites = [unit] if isinstance(unit, Site) else self._graph.callers(unit)
        found: Entry = frozenset(map(self.before, sites))
        for site in sites:
            if site.name == "subdirs":  # It enters its folders after the rest of the file.
                found = found.union(self.at_end(site.unit))
        if isinstance(unit, Listfile) and self._graph.has_other_callers(unit):
            found |= {unit}
        return found

    def entry(self, unit: Unit) -> Entry:
        """`given`, where the start of a caller gives way to that caller's own entry."""

        def unchanged_callers(unit: Unit) -> list[Unit]:
            return [s.unit for s in self.given(unit) if isinstance(s, Step) and not s.site]

        def changes(unit: Unit) -> list[Step | Listfile]:
            return [s for s in self.given(unit) if isinstance(s, Listfile) or s.site]

        return gathered(unit, unchanged_callers, changes, self._entries)

    @cached_method
    def _walk(self, unit: Unit) -> "_Walk":
        return _Walk(unit, self._changing.get(unit, set()))

    @cached_property
    def _changing(self) -> dict[Unit, set[Site]]:
        """The commands after which a policy may differ, and the blocks around them."""
        sites = self._project.calls(*SETTERS)
        sites += [s for s in self._project.sites_with("NO_POLICY_SCOPE") if s.name in INCLUDES]
        sites += [s for s in self._project.calls("cmake_language") if self._may_set_policy(s)]
        found: dict[Unit, set[Site]] = {}
        for site in reachable(sites, self._outlasted):
            found.setdefault(site.unit, set()).update([site, *(h.opener for h in site.enclosing())])
        return found

    def _may_set_policy(self, site: Site) -> bool:
        """For a `cmake_language()`, which may call a setter or a definition that has one."""
        if not self._graph.callees(site).absence:
            return False
        definitions = [setter.definition for setter in self._project.calls(*SETTERS)]
        names = {*SETTERS, *(each.words[0].lower() for each in definitions if each)}
        return any(map(self._calls.own.is_called_indirectly, names))

    def _outlasted(self, site: Site) -> list[Site]:
        """The calls after which a change at `site` still holds."""
        if site.definition:
            return self._graph.callers(site.definition)
        return [] if site.file.is_directory else self._sharing_includes(site.file)

    @cached_method
    def _sharing_includes(self, file: Listfile) -> list[Site]:
        return list(filter(self._shares_policies, self._graph.callers(file)))

    def _shares_policies(self, include: Site) -> bool:
        """Whether the included file may lack a policy scope of its own."""
        if "NO_POLICY_SCOPE" in include.words or include.name == "project" or self._has_old_cmp0011:
            return True
        if include.name == "include" and any("{" in word for word in include.words[1:]):
            return True
        roots = self._project.roots(include.file)
        if roots and roots[-1].file is include.file and not include.definition:
            minimums = include.file.calls("cmake_minimum_required")
            if not any(minimum.offset < include.offset for minimum in minimums):
                return True
        minimum = self._minimum_version(include.file)
        return minimum is not None and minimum < _FILES_HAVE_OWN_POLICIES

    @cached_property
    def _has_old_cmp0011(self) -> bool:
        return any("OLD" in site.words for site in self._project.sites_with("CMP0011"))


class _Walk:
    """The step that holds behind each of `offsets`."""

    def __init__(self, unit: Unit, changing: set[Site]) -> None:
        self._unit = unit
        self._changing = {site.offset: site for site in changing}
        self.offsets, self.steps = [-1], [Step(unit)]
        if changing and isinstance(unit, Listfile):
            self._body(unit.module.body, (self.steps[0],))
        elif changing and isinstance(unit, Site) and isinstance(unit.statement, Block):
            self._body(unit.statement.clauses[0].body, (self.steps[0],))

    def _note(self, offset: int, stack: _Stack) -> None:
        self.offsets.append(offset)
        self.steps.append(stack[-1])

    def _body(self, body: Sequence[Statement], stack: _Stack) -> _Stack:
        for statement in body:
            site = self._changing.get(statement.offset)
            if site and isinstance(statement, Command):
                stack = self._command(site, stack)
                self._note(site.offset, stack)
            elif site and isinstance(statement, Block):
                assert not isinstance(statement, Function | Macro)
                stack = self._block(site, statement, stack)
                self._note(statement.footer.offset, stack)
        return stack

    def _command(self, site: Site, stack: _Stack) -> _Stack:
        if site.name == "cmake_policy" and site.words == ["PUSH"]:
            return (*stack, stack[-1])
        if site.name == "cmake_policy" and site.words == ["POP"] and len(stack) > 1:
            return stack[:-1]
        return (*stack[:-1], Step(self._unit, site, stack[-1:]))

    def _block(self, opener: Site, block: Block, before: _Stack) -> _Stack:
        if isinstance(block, Scope):
            end = self._body(block.clauses[0].body, before)
            is_shared = "SCOPE_FOR" in opener.words and "POLICIES" not in opener.words
            if is_shared and "{" in opener.command.text:
                return (*before[:-1], Step(self._unit, opener, [before[-1], end[-1]]))
            return end if is_shared else before
        if not isinstance(block, If):
            return self._loop(opener, block, before)
        stacks = [before]
        for clause in block.clauses:
            self._note(clause.offset - 1, before)
            stacks.append(self._body(clause.body, before))
        # One `if()` may push what a later one pops. The lower stacks go on with their top.
        merged = []
        for level in range(max(map(len, stacks))):
            steps = [stack[min(level, len(stack) - 1)] for stack in stacks]
            merged.append(Step(self._unit, opener, steps) if len(set(steps)) > 1 else steps[0])
        return tuple(merged)

    def _loop(self, opener: Site, block: Block, before: _Stack) -> _Stack:
        """What one turn sets holds in the next, and a loop can be left at any point."""
        inside = Step(self._unit, opener.file.site_at(block.footer.offset), before[-1:])
        self._note(opener.offset, (inside,))
        first = len(self.steps)
        self._body(block.clauses[0].body, (*before[:-1], inside))
        inside.earlier += self.steps[first:]
        return (*before[:-1], Step(self._unit, opener, [inside]))
