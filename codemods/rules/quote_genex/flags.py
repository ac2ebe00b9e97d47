"""Tells several flags or definitions in one item from one value with a space in it."""

import re
from collections.abc import Callable, Sequence

_FLAG = re.compile(r"--?[A-Za-z]|/[A-Za-z][^/]*$")
_TAKES_NEXT_WORD = re.compile(
    r"-(include(-pch)?|imacros|isystem|iquote|idirafter|isysroot|mllvm|(weak_)?framework|arch"
    r"|target|-param|-sysroot|X(clang|linker|assembler|preprocessor|compiler|ptxas|cudafe)|[xzILT])"
)
_HOLDS_FLAGS = re.compile(r"[^=]*=-|(-X\w+|--\w+-options)=")
_DEFINITION = re.compile(r"(-D)?([A-Za-z_]|\$\{\w+\})(\w|\$\{\w+\})*(=[^-].*)?")


def looks_like_flag(word: str) -> bool:
    return bool(_FLAG.match(word))


def as_options(words: Sequence[str], is_flag: Callable[[str], bool]) -> list[str] | None:
    """An item for each option, or None if the words may be one option."""
    if any(map(_HOLDS_FLAGS.match, words[:-1])):
        return None
    options: list[str] = []
    rest = iter(words)
    for word in rest:
        if not is_flag(word):
            return None
        if _TAKES_NEXT_WORD.fullmatch(word) and (value := next(rest, "")):
            # CMake drops an item that it has seen before, so what belongs together stays one.
            continues = word.startswith("-X") and options and options[-1].startswith("SHELL:-X")
            start = f"{options.pop()} " if continues else "SHELL:"
            word = f'{start}{word} \\"{value}\\"' if "$" in value else f"{start}{word} {value}"
        options.append(word)
    return options


def as_definitions(words: Sequence[str], *, may_start_with_flag: bool) -> list[str] | None:
    """An item for each definition, or None if the words may be one, or work as they are."""
    if not all(map(_DEFINITION.fullmatch, words)):
        return None
    valued = next((index for index, word in enumerate(words[:-1]) if "=" in word), None)
    if valued is None:
        # CMake escapes only a value, so the shell splits what stands before one.
        works = may_start_with_flag or not words[0].startswith("-D")
        if not words[1:] or (works and all(word.startswith("-D") for word in words[1:])):
            return None
    elif not (re.search(r"=\d+$", words[valued]) or re.match(r"-D|\w+=", words[valued + 1])):
        return None
    return [word.removeprefix("-D") for word in words]
