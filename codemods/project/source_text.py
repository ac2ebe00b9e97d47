"""The text of one listfile, and its tree when someone needs it."""

import os
from functools import cached_property
from pathlib import Path

from codemods.cst import nodes
from codemods.cst.nodes import (
    Command,
    Lines,
    Module,
    Position,
)
from codemods.cst.parser import parse_module, refuse_oversize
from codemods.cst.style import Style
from codemods.errors import FileError, ParseError
from codemods.project import suppression
from codemods.project.discovery import Aside


class SourceText:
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
