"""The conditions under which a command runs, and the builds that it is a part of."""

import re
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from codemods.caching import cached_method
from codemods.cst.nodes import If
from codemods.language.conditions import Group, Junction, Tree, parse_condition
from codemods.language.simplifying import words_of
from codemods.model.call_graph import CallGraph
from codemods.project.listfile import Listfile, Site, Unit

_JUMPS = ("return", "break", "continue")


class Guard(NamedTuple):
    """A condition, and the result that it must have."""

    test: Unit | str
    """An `if()` or its text; or whether a loop, a `return()`, a file or a definition has run."""
    is_true: bool

    @property
    def is_jump(self) -> bool:
        return isinstance(self.test, Site) and self.test.name in _JUMPS


class Guards:
    def __init__(self, graph: CallGraph) -> None:
        self._graph = graph

    def of(self, site: Site, calls: Collection[Site] = ()) -> frozenset[Guard]:
        """What holds each time that the command runs, through these calls if they are given."""
        chain = [*calls, site]
        guards = set()
        while callers := self._graph.callers(chain[0].unit):
            if len(callers) > 1 or callers[0] in chain:
                guards.add(Guard(chain[0].unit, True))
                break
            chain.insert(0, callers[0])
        if chain[0].definition or not chain[0].file.is_directory:
            guards.add(Guard(chain[0].unit, True))
        if definition := chain[0].definition:
            guards |= self.of(definition)
        return frozenset(guards.union(*map(self._within_unit, chain)))

    def written(self, site: Site) -> set[Guard]:
        """Only the conditions, by their texts, and the ways out of a directory."""
        guards = set()
        for guard in as_spelled(self.of(site)):
            test = guard.test
            # In a module, a `return()` mostly guards against a second `include()`.
            leaves = isinstance(test, Site) and test.name == "return" and test.file.is_directory
            if isinstance(test, str) or leaves:
                guards.add(guard)
        return guards

    def _within_unit(self, site: Site) -> Iterator[Guard]:
        for head in site.enclosing():
            yield from guards_in_clause(head)
            is_over_words = head.name == "foreach" and not re.search(r"\{|LISTS", head.command.text)
            if head.name in ("foreach", "while") and not is_over_words:
                yield Guard(head, True)
        for leaving in site.file.calls(*_JUMPS):
            if leaving.unit is site.unit and leaving.offset < site.offset:
                if leaving.name == "return" or leaving.shares_loop_with(site):
                    yield Guard(leaving, False)

    def share_a_build(self, sites: Iterable[Site], other: Site) -> bool:
        """False only if `other` is in a project that is configured apart from all the commands."""
        tops = {top for site in sites for top in self.tops(site.unit)}
        others = self.tops(other.unit)
        if not tops or not others or not tops.isdisjoint(others):
            return True
        return not all(map(self._stands_alone, tops | others))

    def _stands_alone(self, file: Listfile) -> bool:
        is_project = file.is_directory and file.calls("project", "cmake_minimum_required")
        return bool(is_project) and not self._graph.has_doubtful_caller(file)

    @cached_method
    def tops(self, start: Unit) -> set[Listfile]:
        """The projects, and the files that nothing runs, from which this code can be reached."""
        tops = set()
        seen, pending = {start}, [start]
        for unit in pending:
            callers: list[Unit] = [site.unit for site in self._graph.callers(unit)]
            if isinstance(unit, Site):
                callers = callers or [unit.unit]
            elif not callers or (unit.is_directory and unit.calls("project")):
                tops.add(unit)
            pending += [caller for caller in dict.fromkeys(callers) if caller not in seen]
            seen.update(callers)
        return tops


def guards_in_clause(head: Site) -> Iterator[Guard]:
    """What holds in the body that `head` opens."""
    for clause in head.statement.clauses if isinstance(head.statement, If) else ():
        earlier = head.file.site_at(clause.head.offset)
        if earlier and earlier.name != "else" and earlier.offset <= head.offset:
            yield Guard(earlier, earlier is head)


def as_spelled(guards: Iterable[Guard]) -> frozenset[Guard]:
    """With texts for conditions. That one text gives one answer is likely, and not certain."""
    found = set()
    for test, is_true in guards:
        if not isinstance(test, Site) or test.name not in ("if", "elseif"):
            found.add(Guard(test, is_true))
            continue
        condition = parse_condition(test.arguments) if is_true else None
        whole = [argument.text for argument in test.arguments]
        for words in _conjuncts(condition.tree) if condition else [whole]:
            is_negated = words[:1] == ["NOT"] and {"AND", "OR"}.isdisjoint(words)
            found.add(Guard(" ".join(words[is_negated:]), is_true != is_negated))
    return frozenset(found)


def _conjuncts(tree: Tree) -> list[list[str]]:
    if isinstance(tree, Group):
        return _conjuncts(tree.inner)
    if isinstance(tree, Junction) and tree.word.text == "AND":
        return [*_conjuncts(tree.left), *_conjuncts(tree.right)]
    return [[word.text for word in words_of(tree)]]


def in_different_branches(one: Site, other: Site) -> bool:
    """Whether two commands stand in different branches of one `if()`."""
    branches = {head.opener: head for head in one.enclosing()}
    return any(branches.get(head.opener, head) is not head for head in other.enclosing())


def are_alternatives(one: Site, other: Site) -> bool:
    """The same, where no loop or second call can run both."""
    is_apart = in_different_branches(one, other)
    return is_apart and not one.definition and not one.shares_loop_with(other)


def one_holds(ways: Iterable[frozenset[Guard]], given: frozenset[Guard]) -> bool:
    """Whether all the guards of one of the ways hold, whenever those that are given do."""
    opposed = {Guard(test, not is_true) for test, is_true in given}
    left = [way - given for way in ways if way.isdisjoint(opposed)]
    if not all(left):
        return True
    # Otherwise they can only complete each other, as an if() and its else() do.
    guards = frozenset[Guard]().union(*left)
    for test, is_true in guards:
        if Guard(test, not is_true) in guards:
            return all(one_holds(left, frozenset({Guard(test, each)})) for each in (True, False))
    return False
