"""Builds the tree from tokens, and rejects what CMake rejects."""

import re
from collections.abc import Iterator

from codemods.cst import lexer
from codemods.cst.nodes import (
    Argument,
    Block,
    Bracket,
    Clause,
    Command,
    Foreach,
    Function,
    If,
    Inside,
    Lines,
    Macro,
    Module,
    Parenthesised,
    Quoted,
    Scope,
    Statement,
    Unquoted,
    While,
    decode,
)
from codemods.cst.patterns import run_of
from codemods.errors import LimitError, ParseError

MAX_BYTES = 32 * 1024 * 1024
MAX_DEPTH = 200

BLOCKS: dict[str, type[Block]] = {
    "if": If,
    "foreach": Foreach,
    "while": While,
    "function": Function,
    "macro": Macro,
    "block": Scope,
}
STRUCTURE = frozenset({*BLOCKS, *(f"end{name}" for name in BLOCKS), "elseif", "else"})

_ONLY_COMMENTS = re.compile(run_of(r"[ \t\r\n]++", r"#(?!\[)[^\n]*+") + r"\Z")
_Tokens = Iterator[re.Match[str]]


def parse_module(source: bytes | str) -> Module:
    """Parse a listfile. Raises `ParseError` where CMake would not read it."""
    refuse_oversize(len(source))
    text = decode(source) if isinstance(source, bytes) else source
    refuse_binary(text)
    return _Parser(text).module()


def refuse_oversize(size: int) -> None:
    if size > MAX_BYTES:
        raise LimitError(f"the file is over the limit of {MAX_BYTES >> 20} MB")


def refuse_binary(text: str) -> None:
    if text.startswith(("\udcff\udcfe", "\udcfe\udcff")):
        raise ParseError("the file is UTF-16 or UTF-32, which CMake cannot read; save it as UTF-8")
    if (at := text.find("\0")) >= 0:
        message = "NUL byte: the file is binary or UTF-16, and CMake reads neither"
        raise ParseError(message, *Lines(text).position(at))


def too_deep(what: str, text: str, offset: int) -> LimitError:
    message = f"{what} are nested deeper than the limit of {MAX_DEPTH}"
    return LimitError(message, *Lines(text).position(offset))


def _line_end(trivia: str) -> int:
    """The length of `trivia` up to and with its first line end outside a bracket comment."""
    if "#[" not in trivia:
        return trivia.find("\n") + 1
    length = 0
    for piece in lexer.split_trivia(trivia):
        length += len(piece)
        if piece in ("\n", "\r\n"):
            return length
    return 0


def _read_arguments(command: Command) -> Inside:
    tokens = lexer.tokens(command.text, len(command.name) + len(command.gap) + 1)
    return _Parser(command.text, command.offset).arguments(tokens, 0, 1)


class _OpenBlock:
    """A block whose end has not been read yet."""

    __slots__ = ("clauses", "head", "kind", "opener", "outer")

    def __init__(self, kind: str, opener: Command, outer: list[Statement]) -> None:
        self.kind, self.opener = kind, opener
        self.head = opener  # Of the clause that is being read.
        self.clauses: list[Clause] = []
        self.outer = outer  # The body that the block stands in.


class _Parser:
    def __init__(self, text: str, start: int = 0) -> None:
        """`start` is the offset of `text` in its file."""
        self.text, self.start = text, start
        self.bom = text.startswith("\ufeff")
        self.body: list[Statement] = []
        self.open: list[_OpenBlock] = []

    def error(self, message: str, offset: int) -> ParseError:
        return ParseError(message, *Lines(self.text).position(offset))

    def module(self) -> Module:
        at = int(self.bom)
        # A space keeps the offsets, and lets the lexer see the first word as a word.
        text = " " + self.text[1:] if self.bom else self.text
        plain, unread = lexer.plain_command().match, Command._unread
        while True:
            if found := plain(text, at):
                command, at = unread(found, _read_arguments), found.end()
            elif not _ONLY_COMMENTS.match(text, at) and (read := self.command(text, at)):
                command, at = read, read.end + len(read.trailing)
            else:
                break
            name = command._name.lower()
            if name not in STRUCTURE:
                self.body.append(command)
            elif name in BLOCKS:
                self.begin_block(command, name)
            elif name in ("elseif", "else"):
                self.begin_branch(command)
            else:
                self.end_block(command, name.removeprefix("end"))
        if self.open:
            head = self.open[-1].opener
            raise self.error(f"{head.name}() has no end{head.name.lower()}()", head.offset)
        return Module(tuple(self.body), text[at:], self.bom)

    def command(self, text: str, at: int) -> Command | None:
        """The next command, token by token."""
        tokens = lexer.tokens(text, at)
        token = next(tokens)
        if token.lastgroup == "end":
            return None
        leading, name, offset = token[1], token["unquoted"], token.end(1)
        if not (name and name.isascii() and name.isidentifier()):
            raise self.unexpected(token, "a command name")
        if leading.rstrip(" \t\r").endswith("]"):
            raise self.error("a command cannot follow a bracket comment on its line", offset)
        token = next(tokens)
        gap = token[1]
        if token.lastgroup != "open" or (gap and gap.strip(" \t\r")):
            raise self.error(f"expected '(' after '{name[:40]}'", offset + len(name))
        arguments, closing = self.arguments(tokens, token.end(1), 1)
        token = next(tokens)
        cut = _line_end(token[1])
        if not cut and token.lastgroup != "end":
            if "\r" in token[1]:
                cause = "CMake takes no lone carriage return for a line end; save with LF or CRLF"
                raise self.error(cause, token.end(1))
            raise self.unexpected(token, "a new line after the command")
        return Command(name, arguments, leading, gap, closing, token[1][: cut or None], offset)

    def arguments(self, tokens: _Tokens, start: int, depth: int) -> Inside:
        arguments: list[Argument] = []
        for token in tokens:
            kind, leading, offset = token.lastgroup, token[1], token.end(1) + self.start
            argument: Argument
            if kind == "unquoted":
                argument = Unquoted(token[kind], leading, offset)
            elif kind == "close":
                return tuple(arguments), leading
            elif kind == "quoted":
                argument = Quoted(token[kind], leading, offset)
            elif kind == "bracket":
                argument = Bracket(token[kind], leading, offset)
            elif kind == "open":
                if depth > MAX_DEPTH:
                    raise too_deep("parentheses", self.text, offset)
                inner, closing = self.arguments(tokens, offset, depth + 1)
                arguments.append(Parenthesised(inner, leading, closing, offset))
                continue
            elif kind == "end":
                break
            else:
                raise self.unexpected(token, "an argument")
            if leading != " " and self.touches_bracket(argument, leading, arguments):
                raise self.error("a bracket must be set apart from an argument by a space", offset)
            arguments.append(argument)
        raise self.error("'(' has no ')'", start)

    @staticmethod
    def touches_bracket(argument: Argument, leading: str, earlier: list[Argument]) -> bool:
        if leading:
            return leading[-1] == "]"
        return bool(earlier) and Bracket in (type(argument), type(earlier[-1]))

    def begin_block(self, command: Command, kind: str) -> None:
        if len(self.open) >= MAX_DEPTH:
            raise too_deep("blocks", self.text, command.offset)
        self.open.append(_OpenBlock(kind, command, self.body))
        self.body = []

    def begin_branch(self, command: Command) -> None:
        block = self.end_clause(command, "if")
        if block.head.name.lower() == "else":
            raise self.error(f"{command.name}() cannot follow else()", command.offset)
        block.head, self.body = command, []

    def end_block(self, command: Command, kind: str) -> None:
        block = self.end_clause(command, kind)
        self.open.pop()
        self.body = block.outer
        self.body.append(BLOCKS[kind](tuple(block.clauses), command))

    def end_clause(self, command: Command, kind: str) -> _OpenBlock:
        """`command` belongs to a block of this kind, which must be the innermost."""
        if not self.open:
            raise self.error(f"{command.name}() has no {kind}() before it", command.offset)
        block = self.open[-1]
        if block.kind != kind:
            opener = block.opener
            line = Lines(self.text).position(opener.offset).line
            message = f"{command.name}() does not belong to the {opener.name}() on line {line}"
            raise self.error(message, command.offset)
        block.clauses.append(Clause(block.head, tuple(self.body)))
        return block

    def unexpected(self, token: re.Match[str], wanted: str) -> ParseError:
        offset = token.end(1)
        if token.lastgroup == "invalid":
            causes = {
                '"': "this string has no closing quote",
                "[": "this bracket argument is never closed",
                "#": "this bracket comment is never closed",
            }
            cause = "a backslash can end a line only inside quotes"
            return self.error(causes.get(self.text[offset], cause), offset)
        found = self.text[offset : token.end()].split("\n")[0][:40]
        return self.error(f"expected {wanted}, found '{found}'", offset)
