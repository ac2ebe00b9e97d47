"""Walking and rewriting a tree.

`visit_X(node)` runs before a node's children and may return False to skip them. `leave_X` runs
after them. `X` is the node's class or a base of it (`Argument`, `Block`); the nearest one counts.
"""

import enum
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Final

from codemods.cst import nodes
from codemods.cst.nodes import Argument, Block, Clause, Command, Module, Node, Parenthesised
from codemods.cst.splicing import splice_arguments, splice_statements, with_trailing
from codemods.cst.style import Style


class Removal(enum.Enum):
    REMOVE = enum.auto()


REMOVE: Final = Removal.REMOVE
"""What `leave_X` returns to take the node out."""

Replacement = Node | Sequence[Node] | Removal

_TRIVIA = ("Node", "Trivia", "Comment", "Whitespace")
_ARGUMENTS = ("Argument", "Unquoted", "Quoted", "Bracket", "Parenthesised")


def _method(owner: object, verb: str, kind: type) -> Callable[..., Any] | None:
    for base in kind.__mro__:
        if found := getattr(owner, f"{verb}_{base.__name__}", None):
            return found  # type: ignore[no-any-return]
    return None


def _handles(owner: object, kinds: Sequence[str]) -> bool:
    return any(hasattr(owner, f"{verb}_{kind}") for verb in ("visit", "leave") for kind in kinds)


def walk(node: Node) -> Iterator[Node]:
    """`node` and everything below it, parents first."""
    stack = [node]
    while stack:
        yield (node := stack.pop())
        stack += reversed(node.children)


class Visitor:
    """Reads a tree. Define `visit_X(self, node)` and `leave_X(self, node)`."""

    def visit(self, node: Node) -> None:
        visit_together(node, [self])


def visit_together(root: Node, visitors: Sequence[object]) -> None:
    """One walk for several visitors, which goes no deeper than one of them looks."""
    wants_trivia = any(_handles(visitor, _TRIVIA) for visitor in visitors)
    wants_arguments = wants_trivia or any(_handles(visitor, _ARGUMENTS) for visitor in visitors)
    methods: dict[type, list[tuple[Any, Any]]] = {}
    stack: list[tuple[Node, Sequence[int], bool]] = [(root, range(len(visitors)), False)]
    while stack:
        node, active, leaving = stack.pop()
        kind = type(node)
        if kind not in methods:
            methods[kind] = [
                (_method(v, "visit", kind), _method(v, "leave", kind)) for v in visitors
            ]
        found = methods[kind]
        if leaving:
            for index in active:
                if (leave := found[index][1]) and isinstance(leave(node), Node):
                    raise TypeError("only a Transformer's leave_X can return a node")
            continue
        descending, leaves = [], False
        for index in active:
            visit, leave = found[index]
            leaves = leaves or leave is not None
            if visit is None or visit(node) is not False:
                descending.append(index)
        if leaves:
            stack.append((node, active, True))
        if wants_trivia or isinstance(node, Block | Clause):
            children = node.children
        elif isinstance(node, Module):
            children = node.body
        elif wants_arguments and isinstance(node, Command | Parenthesised):
            children = node.arguments
        else:
            continue
        if descending:
            stack += [(child, descending, False) for child in reversed(children)]


class Transformer:
    """Makes a changed copy of a tree.

    `leave_X(self, original, updated)` returns what takes the node's place: a node, `REMOVE`, or
    a list of nodes. New statements take the file's indentation, line ends and command case.
    """

    def transform(self, module: Module) -> Module:
        result = _Rewrite(self, Style.of(module)).only(module)
        assert isinstance(result, Module)
        return result


class _Rewrite:
    def __init__(self, transformer: Transformer, style: Style) -> None:
        self.transformer, self.style = transformer, style
        self.wants_trivia = _handles(transformer, _TRIVIA)

    def replacements(self, node: Node) -> list[Any]:
        visit = _method(self.transformer, "visit", type(node))
        updated = node
        if visit is None or visit(node) is not False:
            fields = self.fields(node)
            if any(getattr(node, name) != value for name, value in fields.items()):
                updated = node.with_changes(**fields)
        leave = _method(self.transformer, "leave", type(node))
        result = updated if leave is None else leave(node, updated)
        if result is None:
            raise TypeError(f"leave_{type(node).__name__} must return a node, a list or REMOVE")
        return as_list(result)

    def only(self, node: Node) -> Node:
        result = self.replacements(node)
        if len(result) != 1:
            raise TypeError(f"this {type(node).__name__} can be replaced by one node only")
        replacement: Node = result[0]
        if isinstance(node, Command):
            return splice_statements([(node, result)], self.style)[0][0]
        return replacement

    def fields(self, node: Node) -> dict[str, Any]:
        """The fields of `node` with its children rewritten, in source order."""
        fields: dict[str, Any] = {}
        if isinstance(node, Module | Clause):
            if isinstance(node, Clause):
                fields["head"] = self.only(node.head)
            pairs = []
            for statement in node.body:
                pairs.append((statement, self.replacements(statement)))
            fields["body"], orphaned = splice_statements(pairs, self.style)
            if isinstance(node, Module):
                start = len(node.code) - len(node.closing)
                fields["closing"] = orphaned + self.trivia(node.closing, start)
            elif orphaned:
                *rest, last = fields["body"] or [fields["head"]]
                last = with_trailing(last, nodes.last_command(last).trailing + orphaned)
                fields |= {"body": (*rest, last)} if fields["body"] else {"head": last}
        elif isinstance(node, Block):
            clauses = []
            for clause in node.clauses:
                clauses += self.replacements(clause)
            fields = {"clauses": tuple(clauses), "footer": self.only(node.footer)}
        elif isinstance(node, Command | Argument):
            if node.leading:
                fields["leading"] = self.trivia(node.leading, node.offset - len(node.leading))
            if isinstance(node, Command):
                fields["gap"] = self.trivia(node.gap, node.offset + len(node.name))
            if isinstance(node, Command | Parenthesised):
                replaced = [(argument, self.replacements(argument)) for argument in node.arguments]
                closing = self.trivia(node.closing, node.end - 1 - len(node.closing))
                fields["arguments"], fields["closing"] = splice_arguments(replaced, closing)
            if isinstance(node, Command):
                fields["trailing"] = self.trivia(node.trailing, node.end)
        return fields

    def trivia(self, text: str, offset: int) -> str:
        if not self.wants_trivia:
            return text
        pieces = nodes.trivia_nodes(text, max(offset, nodes.NOWHERE))
        return "".join(new.code for piece in pieces for new in self.replacements(piece))


def as_list(replacement: Replacement) -> list[Any]:
    if replacement is REMOVE:
        return []
    return [replacement] if isinstance(replacement, Node) else list(replacement)
