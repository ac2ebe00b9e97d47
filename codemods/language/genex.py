"""Generator expressions, also where they spread over several arguments.

The parser works on one text. In it, `GAP` stands for the space between two arguments.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from codemods.cst.parser import MAX_DEPTH
from codemods.cst.patterns import LINE_COMMENT, STRING, STRING_CONTENT, run_of
from codemods.language.genex_parameters import WRAPPERS, YIELDS_ONE_WORD, Takes, takes
from codemods.language.references import references

__all__ = [
    "GAP",
    "Break",
    "Expression",
    "Part",
    "Takes",
    "Text",
    "TooDeepError",
    "Variable",
    "parse",
    "spell",
    "walk",
]

GAP = "\0"

_TOKEN = re.compile(r"\\[^;<>]|\\;|\$<|[>:,;\0]|@\w+@", re.DOTALL)
# `$<` before no name is make's automatic variable.
_NAME_START = re.compile(r"\0*\$<|[A-Za-z0-9_@]|\$(?:ENV|CACHE)?\{")
# Skips strings and comments. Brackets end the search too, since they can hide a quote.
_NO_BARE_EXPRESSION = re.compile(
    run_of(
        r'[^"#$\\\[]++|\$(?!<)|\\.|\[(?!=*\[)',
        LINE_COMMENT,
        rf"(?<![^\s(]){STRING}",
        '"' + run_of(r'[^"\\$]++|\$(?!<)|\\.') + '"',
    ),
    re.DOTALL,
)
_REST_OF_STRING = re.compile(rf"\$<{STRING_CONTENT}", re.DOTALL)


class TooDeepError(ValueError):
    def __str__(self) -> str:
        return f"generator expressions are nested deeper than the limit of {MAX_DEPTH}"


class Text(NamedTuple):
    start: int
    text: str


class Variable(NamedTuple):
    """`${name}`, or a template's `@name@`."""

    start: int
    text: str


class Break(NamedTuple):
    """Where CMake ends an argument: a `GAP`, or a semicolon."""

    start: int
    text: str


class Expression(NamedTuple):
    """`$<head:parameter,parameter>`. `parameters` is empty where there is no colon."""

    start: int
    head: tuple["Part", ...]
    parameters: tuple[tuple["Part", ...], ...]
    end: int

    @property
    def name(self) -> str:
        """The head if it is a plain name; "" for a condition such as `$<CONFIG:Debug>`."""
        parts = [part for part in self.head if not isinstance(part, Break)]
        plain = len(parts) == 1 and isinstance(parts[0], Text) and parts[0].text not in "01"
        return spell(parts) if plain else ""

    def takes(self, index: int) -> Takes:
        return takes(self.name, index)

    @property
    def distributes(self) -> bool:
        """Whether `$<X:a;b>` gives the same list as `$<X:a>;$<X:b>`."""
        return self.name in WRAPPERS and bool(self.parameters)

    @property
    def yields_one_word(self) -> bool:
        """Whether the result is never empty and never a list."""
        is_test = bool(self.parameters) and self.name.endswith(("CONFIG", "_ID"))
        return (is_test and not self.distributes) or bool(YIELDS_ONE_WORD.fullmatch(self.name))


Part = Text | Variable | Break | Expression


class Parsed(NamedTuple):
    parts: tuple[Part, ...]
    unclosed: int
    """How many expressions were left open. Their text is among `parts`, as CMake takes it."""


def spell(parts: Sequence[Part]) -> str:
    return "".join(map(_spell, parts))


def _spell(part: Part) -> str:
    if not isinstance(part, Expression):
        return part.text
    parameters = ":" + ",".join(map(spell, part.parameters)) if part.parameters else ""
    return f"$<{spell(part.head)}{parameters}>"


def _tokens(text: str) -> Iterator[Text | Variable | Break]:
    done = 0
    for start, end in [*((r.start, r.end) for r in references(text)), (len(text), len(text))]:
        for found in _TOKEN.finditer(text, done, start):
            token = found[0]
            if token == "$<" and not _NAME_START.match(text, found.end()):
                continue
            if token[0] == "\\" and token != "\\;":
                continue
            if found.start() > done:
                yield Text(done, text[done : found.start()])
            kind = Break if token in (";", GAP) else Variable if token[0] == "@" else Text
            yield kind(found.start(), token)
            done = found.end()
        if start > done:
            yield Text(done, text[done:start])
        if end > start:
            yield Variable(start, text[start:end])
        done = end


def parse(text: str) -> Parsed:
    """Never loses a character: `spell(parse(text).parts) == text`."""
    # For each open expression: where it starts, and its head and parameters so far.
    stack: list[tuple[int, list[list[Part]]]] = [(0, [[]])]
    for token in _tokens(text):
        start, sections = stack[-1]
        sign = token.text if type(token) is Text else ""
        inside = len(stack) > 1
        if sign == "$<" and _NAME_START.match(text, token.start + 2):
            if len(stack) > MAX_DEPTH:
                raise TooDeepError
            stack.append((token.start, [[]]))
        elif inside and sign == ">":
            stack.pop()
            head, *parameters = map(tuple, sections)
            stack[-1][1][-1].append(Expression(start, head, tuple(parameters), token.start + 1))
        elif inside and sign == ("," if len(sections) > 1 else ":"):
            sections.append([])
        else:
            sections[-1].append(token)
    parts = stack[0][1][0]
    for start, sections in stack[1:]:
        for index, section in enumerate(sections):
            parts += [Text(start, ("$<", ":", ",")[min(index, 2)]), *section]
    return Parsed(tuple(parts), len(stack) - 1)


def walk(parts: Sequence[Part]) -> Iterator[Part]:
    for part in parts:
        yield part
        if isinstance(part, Expression):
            for section in (part.head, *part.parameters):
                yield from walk(section)


def depth_after(piece: str, depth: int, following: str) -> int:
    """How many expressions are open after `piece`, if `depth` were before it."""
    text = piece + GAP + following[:2]
    for found in re.finditer(r"\$<|>", piece):
        if found[0] == ">":
            depth = max(depth - 1, 0)
        elif _NAME_START.match(text, found.end()):
            depth += 1
    return depth


def opens_expression(piece: str, following: str) -> bool:
    return depth_after(piece.replace(">", "."), 0, following) > 0


def holds_list(text: str) -> bool:
    """Whether a literal semicolon stands inside an expression."""
    return any(depth_after(piece, 0, "") for piece in re.split(r"(?<!\\);", text)[:-1])


def holds_space_or_quote(text: str) -> bool:
    """Whether whitespace or an escaped quote stands inside an expression."""
    return any(depth_after(piece, 0, "") for piece in re.split(r'\s|\\"', text)[:-1])


def quoted_in(code: str) -> list[str]:
    """In a listfile's text whose expressions all have quotes: each string, from its first `$<`."""
    return _REST_OF_STRING.findall(code) if "$<" in code else []


def may_be_split_in(code: str) -> bool:
    """False only if each expression in a listfile's text has quotes, and no semicolon."""
    if "$<" not in code:
        return False
    quoted = (rest for rest in quoted_in(code) if ";" in rest)
    return not _NO_BARE_EXPRESSION.fullmatch(code) or any(map(holds_list, quoted))
