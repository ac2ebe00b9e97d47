"""The words of `if()` and `while()`."""

import re
from collections.abc import Sequence

_TRUE = frozenset({"ON", "YES", "TRUE", "Y"})
_FALSE = frozenset({"OFF", "NO", "FALSE", "N", "IGNORE", "NOTFOUND", ""})
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)")

_TAKES_NO_VARIABLE = frozenset(
    "COMMAND POLICY TARGET TEST RULE DIAGNOSTIC EXISTS IS_DIRECTORY IS_SYMLINK IS_ABSOLUTE "
    "IS_READABLE IS_WRITABLE IS_EXECUTABLE IS_NEWER_THAN MATCHES".split()
)
COMPARISONS = frozenset(
    {"MATCHES", "IN_LIST", "PATH_EQUAL", "PATH_IS_PREFIX"}
    | {
        domain + relation
        for domain in ("", "STR", "VERSION_")
        for relation in ("LESS", "GREATER", "EQUAL", "LESS_EQUAL", "GREATER_EQUAL")
    }
)
OPERATORS = _TAKES_NO_VARIABLE | COMPARISONS | {"NOT", "AND", "OR", "DEFINED", "(", ")"}


def truth(word: str) -> bool | None:
    """The value of a constant; None for a word that a condition would look up."""
    upper = word.upper()
    if upper in _TRUE:
        return True
    if upper in _FALSE or upper.endswith("-NOTFOUND"):
        return False
    return float(word) != 0 if _NUMBER.fullmatch(word) else None


def variable_operands(words: Sequence[str]) -> list[int]:
    """The indexes of the words that CMake would look up as variables."""
    return [
        index
        for index, word in enumerate(words)
        if word not in OPERATORS
        and not (index and words[index - 1] in _TAKES_NO_VARIABLE)
        and words[index + 1 : index + 2] != ["IS_NEWER_THAN"]
    ]


def is_tested_alone(words: Sequence[str], index: int) -> bool:
    """Whether a word of a condition is taken as true or false, and is no operator's operand."""
    around = {*words[max(index - 1, 0) : index], *words[index + 1 : index + 2]}
    return words[index] not in OPERATORS and around <= {"NOT", "AND", "OR", "(", ")"}
