"""Takes statements and dead branches out of a file, and moves live branches out a level."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Protocol, TypeVar

from codemods.cst import lines
from codemods.cst.arguments import hanging_arguments
from codemods.cst.lines import IsAbout, Place, line_end, line_start
from codemods.cst.nodes import (
    Block,
    Clause,
    Command,
    Foreach,
    If,
    Module,
    Node,
    Statement,
    Whitespace,
    leaves,
    trivia_nodes,
)
from codemods.cst.parser import parse_module
from codemods.cst.splicing import Splice
from codemods.cst.style import indentation
from codemods.cst.visitors import walk

_INDENT = re.compile(r"[ \t]*(?=[^ \t\r\n])")


def places_in(module: Module) -> dict[Statement, Place]:
    places: dict[Statement, Place] = {}
    pending: list[tuple[Sequence[Statement], Block | None]] = [(module.body, None)]
    for body, parent in pending:
        for position, statement in enumerate(body):
            places[statement] = Place(body, position, parent)
            if isinstance(statement, Block):
                pending += [(clause.body, statement) for clause in statement.clauses]
    return places


def repeats_of(head: Command, statement: Statement) -> list[Command]:
    """The `else(x)` and `endif(x)` that repeat the arguments of the block's first command."""
    if not isinstance(statement, Block) or head is not statement.head or not head.arguments:
        return []
    others = [clause.head for clause in statement.clauses if _is_else(clause)]
    return [other for other in (*others, statement.footer) if _values(other) == _values(head)]


def _values(command: Command) -> list[str]:
    return [argument.value for argument in leaves(command.arguments)]


def _is_else(clause: Clause) -> bool:
    return clause.head.name.lower() == "else"


class Pruning:
    """One file's removals and folds. They are worked out together, since they may nest.

    `conditions` has, for an `if()` or `elseif()`, its outcome or its new text. `negation` gives
    the opposite of a condition's text.
    """

    def __init__(
        self,
        text: str,
        places: Mapping[Statement, Place],
        conditions: Mapping[Command, bool | str],
        negation: Callable[[str], str],
        is_about: IsAbout | None,
    ) -> None:
        self._text, self._places, self._is_about = text, places, is_about
        self._conditions, self._negation = dict(conditions), negation
        self._gone: set[Statement] = set()
        self._live: dict[Block, list[Clause]] = {}
        self._indents: dict[int, tuple[str, str]] = {}
        """By the start of a line: its old indentation, and its new one."""

    def splices(
        self, removed: Iterable[Statement], folded: Iterable[Block], beside: Iterable[Splice]
    ) -> list[Splice]:
        """`beside` are other changes to the file, which may leave or fill gaps too."""
        self._settle(set(removed), set(folded))
        found: list[Splice] = []
        body_starts: set[int] = set()
        for statement in self._gone:
            place = self._places[statement]
            comment = lines.own_comment(place, self._gone, self._is_about)
            end = lines.comment_end(self._text, statement)
            found.append(Splice(line_start(statement) - len(comment), end, ""))
        for block, live in self._live.items():
            found += self._reshaped(block, live)
            body_starts.update(line_end(clause.head) for clause in live)
        # The heads come last, as they are written for the indentation that they end up with.
        for block, live in self._live.items():
            if isinstance(block, If) and not self._is_always_taken(live[0]):
                found += self._new_heads(block, live)
        for start, (old, new) in self._indents.items():
            found.append(Splice(start, start + len(old), new))
        found = outermost(found)
        return sorted(found + lines.gaps_left_by(self._text, [*found, *beside], body_starts))

    def _settle(self, removed: set[Statement], changed: set[Block]) -> None:
        """Finds the live clauses of each block, and the blocks that are left with nothing to do."""
        blocks = set(changed)
        for statement in (*removed, *changed):
            parent = self._places[statement].parent
            while parent and parent not in blocks:
                blocks.add(parent)
                parent = self._places[parent].parent
        self._gone = removed
        # A block starts before those inside it, so this goes from the inside out.
        for block in sorted(blocks - removed, key=lambda block: -block.offset):
            inside = (statement for clause in block.clauses for statement in clause.body)
            if block not in changed and self._gone.isdisjoint(inside):
                continue
            if live := self._live_clauses(block):
                self._live[block] = live
            else:
                self._gone.add(block)

    def _live_clauses(self, block: Block) -> list[Clause]:
        live = []
        for clause in block.clauses:
            if self._conditions.get(clause.head) is not False:
                live.append(clause)
            if self._is_always_taken(clause):
                break
        if isinstance(block, If | Foreach) and all(map(self._is_idle, live)):
            return []
        while isinstance(block, If) and live[-1].body and self._is_idle(live[-1]):
            live.pop()
        if len(live) == 2 and self._is_idle(live[0]) and self._is_always_taken(live[1]):
            if live[0].body:  # An `if()` that was empty before is the author's way to say NOT.
                opposite = self._negation(self._condition_of(live.pop(0)))
                self._conditions[live[0].head] = opposite
        return live

    def _is_always_taken(self, clause: Clause) -> bool:
        return self._conditions.get(clause.head, _is_else(clause)) is True

    def _is_idle(self, clause: Clause) -> bool:
        if not self._gone.issuperset(clause.body):
            return False
        has_match = "MATCHES" in self._condition_of(clause) and not self._is_always_taken(clause)
        return not (has_match and self._text.find("CMAKE_MATCH_", clause.offset) >= 0)

    def _condition_of(self, clause: Clause) -> str:
        new = self._conditions.get(clause.head)
        return new if isinstance(new, str) else _inside(clause.head)

    def _reshaped(self, block: Block, live: list[Clause]) -> Iterator[Splice]:
        starts = [line_start(block)]
        for clause in block.clauses[1:]:
            starts.append(line_start(clause.head) - len(lines.comment_for(clause.head)))
        starts.append(line_start(block.footer))
        for index, clause in enumerate(block.clauses):
            if clause not in live:
                yield Splice(starts[index], starts[index + 1], "")
            elif clause is live[0] and self._is_always_taken(clause):
                yield from self._unwrapped(block, index, starts[index + 1])

    def _new_heads(self, block: Block, live: list[Clause]) -> Iterator[Splice]:
        first = self._condition_of(live[0])
        # CMake warns if `endif(x)` does not repeat the arguments of its `if()`.
        is_new = first != _inside(block.head)
        repeat = first if block.footer.arguments and not re.search("[#\n]", first) else ""
        for clause in live:
            head = clause.head
            if clause is live[0]:
                yield from self._respelled(head, "if", first)
            elif not self._is_always_taken(clause):
                yield from self._respelled(head, head.name, self._condition_of(clause))
            elif not _is_else(clause) or (is_new and head.arguments):
                yield from self._respelled(head, "else", repeat)
        if is_new and block.footer.arguments:
            yield from self._respelled(block.footer, block.footer.name, repeat)

    def _respelled(self, command: Command, name: str, inside: str) -> Iterator[Splice]:
        old = _inside(command)
        if name.lower() != command.name.lower():
            name = name.upper() if command.name.isupper() else name
            yield Splice(command.offset, command.offset + len(command.name), name)
            if hanging_arguments(command):
                indent = indentation(command)
                inside = _relaid(inside, indent + " " * len(command.name), indent + " " * len(name))
        if inside != old:
            if indents := self._indents.get(line_start(command)):
                inside = _relaid(inside, *indents)
            yield Splice(command.end - 1 - len(old), command.end - 1, inside)

    def _unwrapped(self, block: Block, index: int, end: int) -> Iterator[Splice]:
        clause = block.clauses[index]
        head = clause.head
        comment = lines.comment_for(block)
        if comment and self._is_about and self._is_about(comment, clause.body[0]):
            yield Splice(line_start(block) - len(comment), line_start(block), "")
        # A comment behind the head stays, unless it only repeats the conditions.
        conditions = " ".join(["NOT", *(each.head.text for each in block.clauses)])
        if set(re.findall(r"\w+", head.trailing)) <= set(re.findall(r"\w+", conditions)):
            yield Splice(line_start(head), line_end(head), "")
        else:
            yield Splice(head.offset, head.end + head.trailing.index("#"), "")
        yield Splice(line_start(block.footer), line_end(block.footer), "")

        outer = self._text[line_start(block) : block.offset]
        inner = self._text[line_start(clause.body[0]) : clause.body[0].offset]
        following = [*(each.head for each in block.clauses), block.footer][index + 1]
        last_lines = trivia_nodes(following.leading, following.offset - len(following.leading))
        if len(inner.expandtabs()) > len(outer.expandtabs()):
            for start in _line_starts((*walk(clause), *last_lines)):
                if line_end(head) <= start < end:
                    self._reindent(start, inner, outer)

    def _reindent(self, start: int, inner: str, outer: str) -> None:
        if found := _INDENT.match(self._text, start):
            old, now = self._indents.get(start, (found[0], found[0]))
            if now.startswith(inner):
                self._indents[start] = (old, outer + now.removeprefix(inner))


def _inside(command: Command) -> str:
    return command.text[len(command.name + command.gap) + 1 : -1]


def _line_starts(nodes: Iterable[Node]) -> Iterator[int]:
    """A line end inside a string, a bracket argument or a bracket comment is no node."""
    for node in nodes:
        if isinstance(node, Whitespace) and node.text.endswith("\n"):
            yield node.offset + len(node.text)


def _relaid(inside: str, old: str, new: str) -> str:
    """A command's arguments, with `new` in place of `old` at the start of each line."""
    code = f"f({inside})"
    for start in reversed(list(_line_starts(walk(parse_module(code))))):
        if code.startswith(old, start):
            code = code[:start] + new + code[start + len(old) :]
    return code[2:-1]


class _Stretch(Protocol):
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...


_S = TypeVar("_S", bound=_Stretch)


def outermost(changes: Iterable[_S]) -> list[_S]:
    """In order, and without those that lie in a stretch that is cut or replaced anyway."""
    kept: list[_S] = []
    for change in sorted(changes, key=lambda change: (change.start, -change.end)):
        if not kept or change.start >= kept[-1].end:
            kept.append(change)
    return kept
