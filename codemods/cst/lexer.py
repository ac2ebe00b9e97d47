"""The adapter to cmakelang's lexer: its rules, corrected where they depart from CMake.

`cmakelang.lex.tokenize` builds an `re.Scanner` on each call, which is slow and fails on recent
Pythons. So a private copy of that function runs once, to hand over its rules, and they are
compiled into one expression. cmakelang itself is left as it is.
"""

import re
from collections.abc import Iterator
from functools import cache
from types import FunctionType, SimpleNamespace
from typing import Any

from codemods.cst.patterns import BETWEEN_COMMANDS, END_OF_LINE, STRING, plain_arguments, run_of

_PLAIN = r'[^ \t\r\n()#"\\]'
_ELEMENT = rf"\$\([A-Za-z0-9_]*\)|{_PLAIN}|\\(?!\r?\n)."
_INSIDE_LEGACY_QUOTES = run_of(_ELEMENT, r"[ \t]")
_LEGACY = f'{_ELEMENT}|"{_INSIDE_LEGACY_QUOTES}"'
_BRACKET_OPENER = r"\[=*\["

# cmakelang knows only some escapes, ends a word at a form feed, and lets `$(` and `"` inside a
# word take too much.
_ODD_WORD = (
    r'(?=[^ \t\r\n()#"\\\f\v]*+(?:[\\"\f\v]|(?<=\$)\()|\[)'
    rf"(?:\[(?!=*+(?![\[=])(?:{_LEGACY}))|(?:{_ELEMENT}){run_of(_LEGACY)})"
)
# cmakelang wants whitespace around strings and brackets; CMake does not. Hence these and `STRING`.
_BRACKET_ARGUMENT = r"\[(?P<argument_level>=*)\[.*?\](?P=argument_level)\]"
_BRACKET_COMMENT = r"#\[(?P<comment_level>=*)\[.*?\](?P=comment_level)\]"
# For CMake a lone carriage return is a space, and a form feed is not.
_ODD_SPACE = r"\r(?!\n)|[ \t]++(?=[\f\v])"
# Most words have nothing else before them, and this is quicker than a piece at a time.
_ONLY_SPACE = r"[ \t\n]*+(?![#\r\f\v])"
_COMMENT_BEFORE_CRLF = r"#[^\n]*(?=\r\n)"


@cache
def _cmakelang_rules() -> dict[str, list[str]]:
    """cmakelang's patterns by token type, in its order, with no capturing groups."""
    from cmakelang import lex

    rules: dict[str, list[str]] = {}
    type_names = {id(value): name for name, value in vars(lex.TokenType).items()}

    def receive(lexicon: list[tuple[str, Any]], _flags: int) -> SimpleNamespace:
        for pattern, action in lexicon:
            plain = re.sub(r"(\\.)|\((?!\?)", lambda found: found[1] or "(?:", pattern)
            rules.setdefault(type_names[id(action(None, "")[0])], []).append(plain)
        return SimpleNamespace(scan=lambda _text: ([], ""))

    stand_in = SimpleNamespace(Scanner=receive, DOTALL=re.DOTALL)
    FunctionType(lex.tokenize.__code__, {**vars(lex), "re": stand_in})("")
    return rules


def _trivia_pattern() -> str:
    theirs = _cmakelang_rules()
    return "|".join(
        [
            _ODD_SPACE,
            rf"(?![\f\v]){theirs['WHITESPACE'][0]}",
            theirs["NEWLINE"][0],
            _BRACKET_COMMENT,
            rf"(?!#{_BRACKET_OPENER})(?:{_COMMENT_BEFORE_CRLF}|{theirs['COMMENT'][0]})",
        ]
    )


@cache
def _token_expression() -> re.Pattern[str]:
    theirs = _cmakelang_rules()
    # Their rules for single quotes, formatter switches and "anything else" have no place in CMake.
    unquoted = f"{_ODD_WORD}|(?!\\\\)(?:{theirs['WORD'][0]}|{theirs['UNQUOTED_LITERAL'][1]}+)"
    return re.compile(
        f"(?P<trivia>{_ONLY_SPACE}|{run_of(_trivia_pattern())})(?:"
        f"(?P<open>{theirs['LEFT_PAREN'][0]})|(?P<close>{theirs['RIGHT_PAREN'][0]})"
        f"|(?P<quoted>{theirs['QUOTED_LITERAL'][0]}|{STRING})"
        f"|(?P<bracket>{_BRACKET_ARGUMENT})"
        f"|(?P<unquoted>(?!{_BRACKET_OPENER})(?:{unquoted}))"
        r"|(?P<end>\Z)|(?P<invalid>.+))",
        re.DOTALL | re.ASCII,
    )


@cache
def _trivia_expression() -> re.Pattern[str]:
    return re.compile(_trivia_pattern(), re.DOTALL | re.ASCII)


def tokens(source: str, start: int = 0) -> Iterator[re.Match[str]]:
    """One match a token. `lastgroup` is its kind; group 1 is the trivia before it."""
    return _token_expression().finditer(source, start)


@cache
def plain_command() -> re.Pattern[str]:
    """A command that is surely valid, as it has no brackets and few parentheses.

    The groups are what leads, the command, its name, the gap before the `(`, and what trails.
    """
    return re.compile(
        rf"({BETWEEN_COMMANDS})(([A-Za-z_]\w*+)([ \t]*+)\({plain_arguments(1)}\))({END_OF_LINE})",
        re.DOTALL | re.ASCII,
    )


def split_trivia(trivia: str) -> list[str]:
    """The comments, line ends and runs of spaces that make up `trivia`."""
    return [found[0] for found in _trivia_expression().finditer(trivia)]
