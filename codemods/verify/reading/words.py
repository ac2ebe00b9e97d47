"""Splits a command line as the shell will, and works out what a compiler makes of it."""

import os
import posixpath
import re
from collections.abc import Container, Iterable

from codemods.verify.facts import REDEFINED, Aspect, Aspects, Value

MACROS = Aspect("macro", "set", "macro")
INCLUDES = Aspect("include directory", "list", "include")
FLAGS = Aspect("flag", "list", "flag")
UNQUOTED = " (unquoted)"

_WINDOWS = os.name == "nt"
_ESCAPE = r'\\"' if _WINDOWS else r"\\."
_PIECE = rf'{_ESCAPE}|"(?:{_ESCAPE}|[^"])*"' + ("" if _WINDOWS else r"|'[^']*'")
_QUOTING = re.compile(_PIECE, re.DOTALL)
_WORD = re.compile(rf"(?:[^\s\\\"']+|{_PIECE}|\S)+", re.DOTALL)
_ESCAPE_IN_QUOTES = re.compile(r'\\(")' if _WINDOWS else r'\\([\\"$`])')
_EXPANSION = re.compile("%" if _WINDOWS else r"(?<!\\)[$`]")
_SPECIAL = re.compile('["&|<>()^%*?]' if _WINDOWS else r"""[\\"';&|<>()$`*?]""")
_OPERATOR = re.compile(r"\d?[;&|<>()]+\d?")
_OPTION = re.compile(rf"(-isystem|{'[-/]' if _WINDOWS else '-'}[DUI])(.*)", re.DOTALL)
_TAKES_A_WORD = re.compile(r"-X[\w-]+|-mllvm|-include|-imacros|-o|-M[FTQ]|--compiler-options")
_LINKER_OPTION = re.compile(r"/|-(DEBUG|DLL|DYNAMICBASE|INCREMENTAL)$|-[A-Z]+:")
_WARNING = re.compile(r"-W(?![lap],)|-w$|-pedantic")


def split(line: str) -> list[str]:
    """The words without their quotes. One that the shell would act on is marked."""
    return [_unquote(word) if _SPECIAL.search(word) else word for word in _WORD.findall(line)]


def _unquote(word: str) -> str:
    if _OPERATOR.fullmatch(word):
        return word
    is_active = _SPECIAL.search(_QUOTING.sub("", word)) is not None

    def inside(found: re.Match[str]) -> str:
        nonlocal is_active
        piece = found[0]
        if piece[0] == '"':
            is_active = is_active or _EXPANSION.search(piece) is not None
            return _ESCAPE_IN_QUOTES.sub(r"\1", piece[1:-1])
        return piece[1:] if piece[0] == "\\" else piece[1:-1]

    text = _QUOTING.sub(inside, word)
    if _OPERATOR.fullmatch(text):
        return f"'{text}'"
    return text + UNQUOTED if is_active else text


def sort_out(words: Iterable[str]) -> tuple[list[tuple[str, str]], list[str]]:
    """The options for macros and include directories with their values, and the other words."""
    options, rest = [], []
    remaining = iter(words)
    for word in remaining:
        if found := _OPTION.fullmatch(word):
            options.append((found[1][1:], found[2] or next(remaining, "")))
        elif _TAKES_A_WORD.fullmatch(word):
            rest.append(f"{word} {next(remaining, '')}")
        else:
            rest.append(word)
    return options, rest


def launcher_and_rest(line: list[str], compilers: Container[str]) -> tuple[list[str], list[str]]:
    """A line cut before its compiler. One that runs none, as an archiver's, is all launcher."""
    for index, word in enumerate(line):
        folder, _, name = word.replace("\\", "/").rpartition("/")
        if folder and name.lower() in compilers and not word.startswith("-"):
            return line[:index], line[index:]
    return line, []


def in_effective_order(flags: Iterable[str]) -> Value:
    """Warnings override each other, and so do other flags, but neither kind affects the other."""
    return tuple(sorted(flags, key=lambda flag: _WARNING.match(flag) is not None))


def compile_aspects(words: Iterable[str]) -> Aspects:
    options, flags = sort_out(words)
    macros: dict[str, str | None] = {}
    redefined = set()
    folders: dict[str, dict[str, None]] = {"I": {}, "isystem": {}}
    for option, value in options:
        if option == "D":
            name, equals, body = value.partition("=")
            spelled = value if equals and body != "1" else name
            name = name.partition("(")[0]
            if macros.get(name) not in (None, spelled):
                redefined.add(name)
            macros[name] = spelled
        elif option == "U":
            macros[value] = None
        else:
            folders[option].setdefault(posixpath.normpath(value))
    # The compiler searches system directories last, and only there.
    includes = [folder for folder in folders["I"] if folder not in folders["isystem"]]
    return {
        MACROS: tuple(sorted(spelled or f"{name} (undefined)" for name, spelled in macros.items())),
        REDEFINED: tuple(sorted(redefined)),
        INCLUDES: (*includes, *(f"{folder} (system)" for folder in folders["isystem"])),
        FLAGS: in_effective_order(flags),
    }


def link_words(words: Iterable[str]) -> Value:
    """`CMAKE_<LANG>_FLAGS` reaches the link line too, where macros and includes do nothing."""
    kept: list[str] = []
    for word in words:
        found = _OPTION.fullmatch(word)
        is_passed_on = bool(kept and _TAKES_A_WORD.fullmatch(kept[-1]))
        if is_passed_on or _LINKER_OPTION.match(word) or not (found and found[2]):
            kept.append(word)
    return in_effective_order(kept)
