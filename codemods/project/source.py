"""The text of one listfile, its tree when someone needs it, and edits to it."""

import os
from functools import cached_property
from pathlib import Path

from codemods.cst import nodes
from codemods.cst.nodes import Argument, Block, Command, Lines, Module, Node, Position, Statement
from codemods.cst.parser import parse_module, refuse_oversize
from codemods.cst.splicing import splice_statements
from codemods.cst.style import Style, indentation, parse_statements
from codemods.errors import FileError, ParseError
from codemods.project import suppression
from codemods.project.discovery import Aside
from codemods.project.edits import Edit
from codemods.sequences import common_start


class Source:
    """`aside` says why the file may only be read; None means that it may be rewritten."""

    def __init__(self, path: Path, aside: Aside | None = None, text: str | None = None) -> None:
        self.path, self.aside = path, aside
        self._error: FileError | None = None
        self.text = self._read() if text is None else text

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.path}>"

    def _read(self) -> str:
        try:
            with open(self.path, "rb", buffering=0) as file:
                refuse_oversize(os.fstat(file.fileno()).st_size)
                return nodes.decode(file.read())
        except OSError as error:
            self._error = FileError(self.path, f"cannot read the file: {error.strerror}")
        except ParseError as error:
            self.fail(error)
        return ""

    def fail(self, error: ParseError) -> None:
        self._error = FileError(self.path, error.message, error.line, error.column)

    @property
    def error(self) -> FileError | None:
        """Why the file could not be read or parsed."""
        if not self._error:
            _ = self.module
        return self._error

    @cached_property
    def module(self) -> Module:
        """The tree, which is empty if the file has an error."""
        try:
            return parse_module(self.text)
        except ParseError as error:
            self.fail(error)
            return Module()

    @cached_property
    def lowered(self) -> str:
        """The text in lower case, with every character at its offset."""
        text = self.text
        return text.lower() if text.isascii() else text.encode("ascii", "replace").decode().lower()

    @cached_property
    def style(self) -> Style:
        return Style.of(self.module)

    @cached_property
    def _lines(self) -> Lines:
        return Lines(self.text)

    def position(self, offset: int) -> Position:
        return self._lines.position(offset)

    @cached_property
    def _silences(self) -> list[suppression.Silence]:
        return suppression.silences(self.module) if suppression.MARKER in self.text else []

    def is_suppressed(self, rule: str, offset: int) -> bool:
        return any(silence.covers(rule, offset) for silence in self._silences)

    def has_directive(self, command: Command) -> bool:
        """Whether a `cmake-codemod:` comment stands above, inside or behind the command."""
        return suppression.MARKER in command.code

    def replace(self, node: Node, new: Node | str) -> Edit:
        """Put a node or code in place of an argument, a comment or a statement.

        The comments around `node` stay, and new statements take on the file's style.
        """
        if not isinstance(node, Command | Block):
            assert isinstance(node, Argument | nodes.Trivia)
            text = new if isinstance(new, str) else getattr(new, "text", new.code)
            return Edit(self.path, node.offset, node.offset + len(node.text), text)
        if not isinstance(new, str | Command | Block):
            raise TypeError(f"a {type(new).__name__} cannot replace a statement")
        statements = parse_statements(new) if isinstance(new, str) else [new]
        return self._splice(node, statements)

    def remove(self, statement: Statement) -> Edit:
        """Take out a statement's lines, and leave the comments above it."""
        return self._splice(statement, [])

    def _splice(self, old: Statement, new: "tuple[Statement, ...] | list[Statement]") -> Edit:
        body, orphaned = splice_statements([(old, new)], self.style)
        code = "".join(statement.code for statement in body) + orphaned
        leading, trailing = nodes.first_command(old).leading, nodes.last_command(old).trailing
        start = old.offset - len(leading)
        end = start + len(old.code)
        same_start = common_start(leading, code)
        code = code[same_start:]
        same_end = len(trailing) if new and code.endswith(trailing) else 0
        return Edit(self.path, start + same_start, end - same_end, code[: len(code) - same_end])

    def insert_before(self, statement: Statement, code: str, order: int = 0) -> Edit:
        """Add lines above a statement and its comment, but below the file's heading."""
        leading = nodes.first_command(statement).leading
        lines = leading.split("\n")
        kept = len(lines) - 1
        while kept and lines[kept - 1].lstrip().startswith("#") and "#[" not in leading:
            kept -= 1
        if kept == 0 and statement.offset - len(leading) <= 1:
            kept = len(lines) - 1 - (len(lines) > 1 and suppression.MARKER in lines[-2])
        at = statement.offset - len("\n".join(lines[kept:]))
        return Edit(self.path, at, at, self.style.render(code, indentation(statement)), order)

    def insert_after(self, statement: Statement, code: str, order: int = 0) -> Edit:
        """Add lines below a statement."""
        last = nodes.last_command(statement)
        at = last.end + len(last.trailing)
        text = self.style.render(code, indentation(statement))
        if not last.trailing.endswith("\n"):
            text = self.style.newline + text.removesuffix(self.style.newline)
        return Edit(self.path, at, at, text, order)
