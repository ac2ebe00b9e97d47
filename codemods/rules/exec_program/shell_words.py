"""Splits CMake arguments into the words that a shell would make of them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from codemods.cst import Argument, Bracket, Unquoted
from codemods.language.references import references

SPECIAL_IN_QUOTES = "\"'\\$`"
_OPERATORS = "|&;<>()$`*?[\n"
SPECIAL = SPECIAL_IN_QUOTES + _OPERATORS + " \t"
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r"}
_SPELLED = {"\n": "\\n", "\t": "\\t", "\r": "\\r", "\\": "\\\\", '"': '\\"', "$": "\\$"}


class NotPlainError(Exception):
    """Why a call has no direct equivalent, and what to do."""


class Variable(str):
    """A reference, as it is spelled. Every other piece of a word is one character."""


@dataclass
class Word:
    argument: Argument
    """The argument in which the word starts."""
    pieces: list[str] = field(default_factory=list)
    bare: list[Variable] = field(default_factory=list)
    """The variables outside the shell's quotes, whose values it splits."""
    has_quotes: bool = False

    @property
    def text(self) -> str:
        return "".join(self.pieces)

    @property
    def variables(self) -> list[Variable]:
        return [piece for piece in self.pieces if isinstance(piece, Variable)]

    @property
    def is_whole_argument(self) -> bool:
        return not self.has_quotes and self.text == self.argument.value

    def spelled(self) -> str:
        """As one CMake argument."""
        characters = "".join(piece for piece in self.pieces if not isinstance(piece, Variable))
        may_split = (self.has_quotes and self.variables) or re.search(r"@\w+@", self.text)
        if self.pieces and not may_split and re.fullmatch(r"[\w./=:+,%@-]*", characters):
            return self.text
        return '"' + "".join(_SPELLED.get(piece, piece) for piece in self.pieces) + '"'


def shell_words(
    program: Argument, arguments: Sequence[Argument], *, is_template: bool
) -> list[Word]:
    """With `arguments`, CMake protects the spaces in `program`. Raises `NotPlainError`."""
    line: list[tuple[Argument, str]] = []
    for argument in (program, *arguments):
        for piece in _pieces(argument, is_template):
            is_protected = piece == " " and argument is program and arguments
            line += [(argument, each) for each in (("\\", " ") if is_protected else (piece,))]
        line.append((argument, " "))
    # CMake added this itself.
    while line and line[-1][1] == " ":
        line.pop()
    if "".join(piece for _, piece in line[-5:]) == " 2>&1":
        del line[-5:]
    return _split(line)


def _pieces(argument: Argument, is_template: bool) -> Iterator[str]:
    text, done = argument.value, 0
    if isinstance(argument, Bracket):
        yield from text
        return
    for reference in references(text):
        yield from _characters(argument, text[done : reference.start], is_template)
        yield Variable(text[reference.start : reference.end])
        done = reference.end
    yield from _characters(argument, text[done:], is_template)


def _characters(argument: Argument, text: str, is_template: bool) -> Iterator[str]:
    is_list = isinstance(argument, Unquoted)
    for piece in re.findall(r"(?s)@\w+@|\\?." if is_template else r"(?s)\\?.", text):
        if piece == ";" and is_list:
            yield " "
        elif len(piece) == 1 or (piece == "\\;" and not is_list):
            yield from piece
        else:
            yield Variable(piece) if piece[0] == "@" else _ESCAPED.get(piece[1], piece[1])


def _split(line: Sequence[tuple[Argument, str]]) -> list[Word]:
    words: list[Word] = []
    word: Word | None = None
    quote, is_escaped = "", False
    for argument, piece in line:
        if piece in (" ", "\t") and not (quote or is_escaped):
            word = None
            continue
        if word is None:
            words.append(word := Word(argument))
        if is_escaped:
            if isinstance(piece, Variable) or piece == "\n":
                raise _needs_shell("\\")
            word.pieces += ["\\", piece] if quote and piece not in '"\\$`' else [piece]
            is_escaped = False
        elif piece == "\\" and quote != "'":
            is_escaped = word.has_quotes = True
        elif piece == quote or (not quote and piece in ('"', "'")):
            quote, word.has_quotes = "" if quote else piece, True
        elif isinstance(piece, Variable):
            word.pieces.append(piece)
            word.bare += [] if quote else [piece]
        elif piece in {"": _OPERATORS + ("" if word.pieces else "#~"), '"': "$`", "'": ""}[quote]:
            raise _needs_shell(piece)
        else:
            word.pieces.append(piece)
    if quote or is_escaped:
        raise NotPlainError("its quotes do not pair up; check what the shell was meant to get")
    return words


def _needs_shell(character: str) -> NotPlainError:
    advice = {
        "|": "give each program of the pipe its own COMMAND",
        ">": "redirect with OUTPUT_FILE or ERROR_QUIET",
        "<": "redirect with INPUT_FILE",
        "*": "list the files with file(GLOB)",
    }.get(character, "run sh -c with the whole line")
    return NotPlainError(f"a shell reads the {character!r} in this line; {advice}")
