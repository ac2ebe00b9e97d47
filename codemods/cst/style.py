"""How a file is laid out, and how new code takes on that layout."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeVar

from codemods.cst.nodes import (
    NOWHERE,
    Argument,
    Block,
    Command,
    Module,
    Parenthesised,
    Statement,
    first_command,
)
from codemods.cst.parser import STRUCTURE, parse_module

_TEMPLATE_STEP = "  "
_S = TypeVar("_S", bound=Statement)


def commands(body: Sequence[Statement]) -> Iterator[Command]:
    """Every command in `body` in source order, those that open and close blocks included."""
    stack = list(reversed(body))
    while stack:
        statement = stack.pop()
        if isinstance(statement, Command):
            yield statement
            continue
        stack.append(statement.footer)
        for clause in reversed(statement.clauses):
            stack += reversed(clause.body)
            stack.append(clause.head)


def indentation(statement: Statement) -> str:
    return first_command(statement).leading.rpartition("\n")[2]


class Style(NamedTuple):
    """A file's habits. The defaults are those that new code is written in."""

    newline: str = "\n"
    step: str = _TEMPLATE_STEP
    upper_case: bool = False
    gap: str = ""
    block_gap: str = ""

    @classmethod
    def of(cls, module: Module) -> "Style":
        found = list(commands(module.body))
        calls = [c for c in found if c.name.lower() not in STRUCTURE]
        openers = [c for c in found if c.name.lower() in STRUCTURE] or calls
        ends = [c.trailing for c in found] if len(found) > 1 else [module.code]
        steps = [
            indentation(clause.body[0]).removeprefix(indentation(block))
            for block in module.body
            if isinstance(block, Block)
            for clause in block.clauses
            if clause.body
        ]
        return cls(
            _usual(["\r\n" if "\r\n" in end else "\n" for end in ends if "\n" in end], "\n"),
            _usual([step for step in steps if step], _TEMPLATE_STEP),
            2 * sum(c.name.isupper() for c in found) > len(found),
            _usual([c.gap for c in calls], "")[:1],
            _usual([c.gap for c in openers], "")[:1],
        )

    def adopt(self, statement: _S, indent: str) -> _S:
        """`statement`, written in the default style, in this style at the given indentation."""
        if isinstance(statement, Block):
            clauses = [
                clause.with_changes(
                    head=self.adopt(clause.head, indent),
                    body=[self.adopt(inner, indent) for inner in clause.body],
                )
                for clause in statement.clauses
            ]
            footer = self.adopt(statement.footer, indent)
            return statement.with_changes(clauses=clauses, footer=footer)
        assert isinstance(statement, Command)
        if statement.offset != NOWHERE:
            return statement
        name = statement.name
        return statement.with_changes(
            name=name.upper() if self.upper_case else name,
            gap=self.block_gap if name.lower() in STRUCTURE else self.gap,
            leading=self._lines("\n" + statement.leading, indent).removeprefix(self.newline),
            arguments=[self._argument(argument, indent) for argument in statement.arguments],
            closing=self._lines(statement.closing, indent),
            trailing=statement.trailing.replace("\r\n", "\n").replace("\n", self.newline),
        )

    @lru_cache(maxsize=1024)  # noqa: B019 - a style is a small value
    def render(self, code: str, indent: str = "") -> str:
        """`code`, written in the default style, in this style at the given indentation."""
        module = parse_module(code.removesuffix("\n") + "\n")
        lines = [self.adopt(_made(statement), indent).code for statement in module.body]
        closing = self._lines("\n" + module.closing, indent).removeprefix(self.newline)
        return "".join(lines) + closing.removesuffix(indent)

    def _argument(self, argument: Argument, indent: str) -> Argument:
        if argument.offset != NOWHERE:
            return argument
        if isinstance(argument, Parenthesised):
            inner = [self._argument(each, indent) for each in argument.arguments]
            closing = self._lines(argument.closing, indent)
            argument = argument.with_changes(arguments=inner, closing=closing)
        if argument.leading is None:
            return argument
        return argument.with_changes(leading=self._lines(argument.leading, indent))

    def _lines(self, trivia: str, indent: str) -> str:
        def start_line(found: re.Match[str]) -> str:
            if trivia.startswith(("\n", "\r\n"), found.end()):
                return self.newline
            steps, spaces = divmod(len(found[1]), len(_TEMPLATE_STEP))
            return self.newline + indent + self.step * steps + " " * spaces

        return re.sub(r"\r?\n( *)", start_line, trivia)


def _usual(values: list[str], default: str) -> str:
    return Counter(values).most_common(1)[0][0] if values else default


def parse_statements(code: str) -> tuple[Statement, ...]:
    """New statements to insert. Write them in lower case and indent by two spaces."""
    return tuple(_made(s) for s in parse_module(code.rstrip("\n") + "\n").body)


def _made(statement: Statement) -> Statement:
    if isinstance(statement, Command):
        arguments = [_made_argument(argument) for argument in statement.arguments]
        return statement.with_changes(arguments=arguments, offset=NOWHERE)
    clauses = [
        clause.with_changes(head=_made(clause.head), body=[_made(s) for s in clause.body])
        for clause in statement.clauses
    ]
    return statement.with_changes(clauses=clauses, footer=_made(statement.footer))


def _made_argument(argument: Argument) -> Argument:
    if isinstance(argument, Parenthesised):
        argument = argument.with_changes(arguments=[_made_argument(a) for a in argument.arguments])
    return argument.with_changes(offset=NOWHERE)
