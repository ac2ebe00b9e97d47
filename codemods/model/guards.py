"""The conditions under which a command runs, as they are written."""

from collections.abc import Iterator

from codemods.cst.nodes import If
from codemods.language.conditions import Group, Junction, Tree, parse_condition
from codemods.language.simplifying import words_of
from codemods.model.model import Model
from codemods.project.listfile import Site

Guard = tuple[bool, str]
"""A condition's text, and whether it holds. One text need not give one answer everywhere."""


def guards_of(model: Model, site: Site) -> set[Guard]:
    """Those around the command, and around the calls that lead to it while there is only one."""
    guards: set[Guard] = set()
    seen = set()
    while site not in seen:
        seen.add(site)
        for head in site.enclosing():
            guards.update(guards_in_clause(head))
        # In a module, a `return()` mostly guards against a second `include()`.
        for stop in site.file.calls("return") if site.file.is_directory else ():
            if stop.unit is site.unit and stop.offset < site.offset:
                guards.add((False, model.project.place(stop)))
        callers = model.callers(site.unit)
        if len(callers) == 1:
            site = callers[0]
    return guards


def guards_in_clause(head: Site) -> Iterator[Guard]:
    """What holds in the body that `head` opens."""
    if not isinstance(head.statement, If):
        return
    for clause in head.statement.clauses:
        condition = parse_condition(clause.head.arguments)
        text = " ".join(argument.text for argument in clause.head.arguments)
        if clause.head is not head.command:
            yield False, text
        elif head.name == "else":
            return
        else:
            parts = _conjuncts(condition.tree) if condition else [text]
            yield from ((True, part) for part in parts)
            return


def _conjuncts(tree: Tree) -> list[str]:
    if isinstance(tree, Group):
        return _conjuncts(tree.inner)
    if isinstance(tree, Junction) and tree.word.text == "AND":
        return [*_conjuncts(tree.left), *_conjuncts(tree.right)]
    return [" ".join(word.text for word in words_of(tree))]


def are_alternatives(one: Site, other: Site) -> bool:
    """Whether the two stand in different branches of one `if()`, and in no loop."""
    branches = {head.opener: head for head in one.enclosing()}
    is_apart = any(branches.get(head.opener, head) is not head for head in other.enclosing())
    return is_apart and not one.definition and not one.shares_loop_with(other)
