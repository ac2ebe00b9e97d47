"""The immutable nodes of a listfile.

A node owns the whitespace and comments in front of it (`leading`); a command also owns the rest
of its line (`trailing`). Both are kept as text, and appear as nodes among `children`.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from operator import attrgetter
from typing import Any, ClassVar, NamedTuple, Self

from codemods.cst.lexer import split_trivia

NOWHERE = -1
"""The offset of a node that was made, not read from a file."""


class Position(NamedTuple):
    """A place in a file. Both count from 1; the column counts characters."""

    line: int
    column: int


def _read_only(name: str) -> Any:
    """Frozen dataclasses would do, but importing and building them doubles a short run."""
    return property(attrgetter(f"_{name}"))


class Node:
    """The base of all nodes. Nodes compare by identity."""

    __slots__ = ()
    _fields: ClassVar[tuple[str, ...]] = ()
    offset: int = _read_only("offset")

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={getattr(self, name)!r}" for name in self._fields)
        return f"{type(self).__name__}({fields})"

    @property
    def code(self) -> str:
        """The node's source, with the whitespace and comments that it owns."""
        raise NotImplementedError

    @property
    def children(self) -> Sequence["Node"]:
        return ()

    def with_changes(self, **changes: Any) -> Self:
        """A copy with the given fields replaced."""
        frozen = {k: tuple(v) if isinstance(v, list) else v for k, v in changes.items()}
        return type(self)(**{name: getattr(self, name) for name in self._fields} | frozen)


class Trivia(Node):
    """Text that CMake skips."""

    __slots__ = ("_offset", "_text")
    _fields = ("text", "offset")
    text: str = _read_only("text")

    def __init__(self, text: str, offset: int = NOWHERE) -> None:
        self._text = text
        self._offset = offset

    @property
    def code(self) -> str:
        return self.text


class Whitespace(Trivia):
    """A run of spaces and tabs, or one line end."""

    __slots__ = ()


class Comment(Trivia):
    """A line comment without its line end, or a bracket comment."""

    __slots__ = ()


def trivia_nodes(text: str, offset: int) -> list[Trivia]:
    """`text` as nodes, where it starts at `offset`."""
    nodes: list[Trivia] = []
    for piece in split_trivia(text):
        nodes.append((Comment if piece[0] == "#" else Whitespace)(piece, offset))
        if offset != NOWHERE:
            offset += len(piece)
    return nodes


def shifted(offset: int, distance: int) -> int:
    return NOWHERE if offset == NOWHERE else max(offset + distance, NOWHERE)


class Argument(Node):
    """The base of the four kinds of argument. `leading=None` is a space where one is needed."""

    __slots__ = ()
    text: str = _read_only("text")
    leading: str | None = _read_only("leading")

    @property
    def value(self) -> str:
        """The text without delimiters. Escapes and variable references are not evaluated."""
        return self.text

    @property
    def end(self) -> int:
        return self.offset + len(self.text)

    @property
    def code(self) -> str:
        return (self.leading or "") + self.text

    @property
    def children(self) -> Sequence[Node]:
        leading = self.leading or ""
        return trivia_nodes(leading, shifted(self.offset, -len(leading)))


class _Token(Argument):
    __slots__ = ("_leading", "_offset", "_text")
    _fields = ("text", "leading", "offset")

    def __init__(self, text: str, leading: str | None = None, offset: int = NOWHERE) -> None:
        self._text = text
        self._leading = leading
        self._offset = offset


class Unquoted(_Token):
    """`word`, which CMake splits at semicolons after it has expanded variables."""

    __slots__ = ()
    value: str = _read_only("text")


class Quoted(_Token):
    """`"some text"`; `text` holds the quotes."""

    __slots__ = ()

    @property
    def value(self) -> str:
        inner = self.text[1:-1]
        if "\n" not in inner:
            return inner
        return re.sub(r"\\\n|(\\.)", lambda found: found[1] or "", inner.replace("\r\n", "\n"))


class Bracket(_Token):
    """`[[some text]]`; `text` holds the brackets."""

    __slots__ = ()

    @property
    def value(self) -> str:
        width = self.text.index("[", 1) + 1
        return self.text[width:-width].replace("\r\n", "\n").removeprefix("\n")


def _argument_list(arguments: Sequence[Argument], closing: str) -> str:
    parts = ["("]
    for index, argument in enumerate(arguments):
        leading = argument.leading
        parts += [(" " if index else "") if leading is None else leading, argument.text]
    return "".join([*parts, closing, ")"])


class Parenthesised(Argument):
    """`(a OR b)` among a command's arguments. `closing` stands before the `)`."""

    __slots__ = ("_arguments", "_closing", "_leading", "_offset")
    _fields = ("arguments", "leading", "closing", "offset")
    arguments: tuple[Argument, ...] = _read_only("arguments")
    closing: str = _read_only("closing")

    def __init__(
        self,
        arguments: tuple[Argument, ...] = (),
        leading: str | None = None,
        closing: str = "",
        offset: int = NOWHERE,
    ) -> None:
        self._arguments = arguments
        self._leading = leading
        self._closing = closing
        self._offset = offset

    @property
    def text(self) -> str:  # type: ignore[override]
        return _argument_list(self.arguments, self.closing)

    @property
    def children(self) -> Sequence[Node]:
        leading = self.leading or ""
        return [
            *trivia_nodes(leading, shifted(self.offset, -len(leading))),
            *self.arguments,
            *trivia_nodes(
                self.closing, shifted(self.offset, len(self.text) - 1 - len(self.closing))
            ),
        ]


def leaves(arguments: Sequence[Argument]) -> Iterator[Argument]:
    """The arguments as CMake passes them on: each parenthesis is an argument of its own."""
    for argument in arguments:
        if isinstance(argument, Parenthesised):
            yield Unquoted("(", argument.leading, argument.offset)
            yield from leaves(argument.arguments)
            yield Unquoted(")", argument.closing, shifted(argument.offset, len(argument.text) - 1))
        else:
            yield argument


Inside = tuple[tuple[Argument, ...], str]
"""A command's arguments, and what stands before its `)`."""


class Command(Node):
    """`name(arguments)`. `gap` stands before the `(`, and `closing` before the `)`."""

    __slots__ = ("_gap", "_inside", "_leading", "_name", "_offset", "_text", "_trailing")
    _fields = ("name", "arguments", "leading", "gap", "closing", "trailing", "offset")
    name: str = _read_only("name")
    leading: str = _read_only("leading")
    gap: str = _read_only("gap")
    trailing: str = _read_only("trailing")
    text: str = _read_only("text")
    """From the name to the closing parenthesis."""

    def __init__(
        self,
        name: str,
        arguments: tuple[Argument, ...] = (),
        leading: str = "",
        gap: str = "",
        closing: str = "",
        trailing: str = "\n",
        offset: int = NOWHERE,
    ) -> None:
        self._name, self._leading, self._gap = name, leading, gap
        self._trailing, self._offset = trailing, offset
        self._text = name + gap + _argument_list(arguments, closing)
        self._inside: Inside | Callable[[Command], Inside] = (arguments, closing)

    @staticmethod
    def _unread(found: re.Match[str], read: Callable[["Command"], Inside]) -> "Command":
        """For the parser: most commands are never looked into, so `read` runs on demand."""
        self = object.__new__(Command)
        self._leading, self._text, self._name, self._gap, self._trailing = found.groups()
        self._offset, self._inside = found.end(1), read
        return self

    def _read(self) -> Inside:
        if not isinstance(self._inside, tuple):
            self._inside = self._inside(self)
        return self._inside

    @property
    def arguments(self) -> tuple[Argument, ...]:
        return self._read()[0]

    @property
    def closing(self) -> str:
        return self._read()[1]

    @property
    def end(self) -> int:
        return self.offset + len(self.text)

    @property
    def code(self) -> str:
        return self.leading + self.text + self.trailing

    @property
    def children(self) -> Sequence[Node]:
        end = shifted(self.offset, len(self.text))
        return [
            *trivia_nodes(self.leading, shifted(self.offset, -len(self.leading))),
            *trivia_nodes(self.gap, shifted(self.offset, len(self.name))),
            *self.arguments,
            *trivia_nodes(self.closing, shifted(end, -1 - len(self.closing))),
            *trivia_nodes(self.trailing, end),
        ]


class Clause(Node):
    """A command that opens a body (`if`, `elseif`, `else`, `foreach`, ...), and that body."""

    __slots__ = ("_body", "_head")
    _fields = ("head", "body")
    head: Command = _read_only("head")
    body: tuple["Statement", ...] = _read_only("body")

    def __init__(self, head: Command, body: tuple["Statement", ...] = ()) -> None:
        self._head = head
        self._body = body

    @property
    def offset(self) -> int:  # type: ignore[override]
        return self.head.offset

    @property
    def code(self) -> str:
        return "".join([child.code for child in self.children])

    @property
    def children(self) -> Sequence[Node]:
        return (self.head, *self.body)


class Block(Node):
    """The base of all blocks. Only `If` can have more than one clause."""

    __slots__ = ("_clauses", "_footer")
    _fields = ("clauses", "footer")
    clauses: tuple[Clause, ...] = _read_only("clauses")
    footer: Command = _read_only("footer")

    def __init__(self, clauses: tuple[Clause, ...], footer: Command) -> None:
        self._clauses = clauses
        self._footer = footer

    @property
    def head(self) -> Command:
        return self.clauses[0].head

    @property
    def offset(self) -> int:  # type: ignore[override]
        return self.head.offset

    @property
    def code(self) -> str:
        return "".join([child.code for child in self.children])

    @property
    def children(self) -> Sequence[Node]:
        return (*self.clauses, self.footer)


class If(Block):
    __slots__ = ()

    @property
    def has_else(self) -> bool:
        return self.clauses[-1].head.name.lower() == "else"


class Foreach(Block):
    __slots__ = ()


class While(Block):
    __slots__ = ()


class Function(Block):
    __slots__ = ()


class Macro(Block):
    __slots__ = ()


class Scope(Block):
    """`block()` to `endblock()`."""

    __slots__ = ()


Statement = Command | Block


def first_command(statement: Statement) -> Command:
    return statement if isinstance(statement, Command) else statement.head


def last_command(statement: Statement) -> Command:
    return statement if isinstance(statement, Command) else statement.footer


class Lines:
    """Turns offsets in a text into positions. A byte order mark takes no column."""

    def __init__(self, text: str) -> None:
        self._starts = [int(text.startswith("\ufeff"))]
        self._starts += [found.end() for found in re.finditer("\n", text)]

    def position(self, offset: int) -> Position:
        line = max(bisect_right(self._starts, offset), 1)
        return Position(line, max(offset - self._starts[line - 1], 0) + 1)


def decode(data: bytes) -> str:
    """Bytes that are not UTF-8 become lone surrogates, which `encode` turns back."""
    return data.decode("utf-8", "surrogateescape")


def encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


class Module(Node):
    """A whole listfile. `closing` holds the comments and blank lines after the last command."""

    __slots__ = ("_body", "_bom", "_closing", "_lines", "_offset")
    _fields = ("body", "closing", "bom")
    body: tuple[Statement, ...] = _read_only("body")
    closing: str = _read_only("closing")
    bom: bool = _read_only("bom")

    def __init__(
        self, body: tuple[Statement, ...] = (), closing: str = "", bom: bool = False
    ) -> None:
        self._body = body
        self._closing = closing
        self._bom = bom
        self._offset = 0
        self._lines: Lines | None = None

    @property
    def code(self) -> str:
        return "".join(["\ufeff" * self.bom, *[s.code for s in self.body], self.closing])

    @property
    def bytes(self) -> bytes:
        return encode(self.code)

    @property
    def children(self) -> Sequence[Node]:
        start = int(self.bom)
        if self.body:
            last = last_command(self.body[-1])
            start = shifted(last.offset, len(last.text + last.trailing))
        return [*self.body, *trivia_nodes(self.closing, start)]

    def position(self, node: Node) -> Position:
        """Where a node starts, after its `leading`. Valid for a tree as it was parsed."""
        if node.offset == NOWHERE:
            raise ValueError("this node was not read from a file")
        if not self._lines:
            self._lines = Lines(self.code)
        return self._lines.position(node.offset)
