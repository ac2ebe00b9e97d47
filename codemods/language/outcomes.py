"""What a condition gives, as far as some facts decide it."""

import re
from collections.abc import Callable, Container, Mapping
from math import inf
from typing import NamedTuple

from codemods.cst.nodes import Argument, Bracket, Unquoted
from codemods.language.conditions import (
    OPERATORS,
    Condition,
    Group,
    Junction,
    Not,
    Test,
    Tree,
    is_false,
    truth,
)
from codemods.language.policies import Version, is_known_from


class Facts(NamedTuple):
    """What holds whenever a condition is tested. Whatever is not given is unknown."""

    values: Mapping[str, str | None] = {}
    """The values of variables. None says that one is not defined."""
    truths: Mapping[str, bool] = {}
    """For variables whose exact value is not known."""
    oldest: Version = ()
    """The oldest CMake that runs the code."""
    new_policies: Container[str] = ()
    """Named constants count only with CMP0012, and quoted words as text only with CMP0054."""
    is_one_word: Callable[[Argument], bool] = lambda argument: False
    """Whether an unquoted argument with a reference gives exactly one operand."""
    are_matches_unread: bool = False
    """Whether nothing reads the `CMAKE_MATCH_<n>` that the condition's MATCHES set or clear."""


# The ways to spell the running CMake's version, and which of its parts each has.
_RUNNING_VERSION = {
    "${CMAKE_VERSION}": slice(0, 3),
    "${CMAKE_MAJOR_VERSION}.${CMAKE_MINOR_VERSION}.${CMAKE_PATCH_VERSION}": slice(0, 3),
    "${CMAKE_MAJOR_VERSION}.${CMAKE_MINOR_VERSION}": slice(0, 2),
    "${CMAKE_MAJOR_VERSION}": slice(0, 1),
    "${CMAKE_MINOR_VERSION}": slice(1, 2),
    "${CMAKE_PATCH_VERSION}": slice(2, 3),
}
# For each relation, how the left side may compare with the right for it to hold.
_HOLDS_FOR = {"LESS": "<", "LESS_EQUAL": "<=", "EQUAL": "=", "GREATER_EQUAL": ">=", "GREATER": ">"}
_VERSION = re.compile(r"[0-9]{1,9}(\.[0-9]{1,9}){0,3}")
_REFERENCE = re.compile(r"\$\{([\w./+-]+)\}")
_IS_COMPUTED = re.compile(r"\$\w*\{|@\w+@")
_ONE_WORD = re.compile(r'[^\s;()#"\\\[\]]+')


class _Range(NamedTuple):
    """The least and the most that a number or a version can be, part by part."""

    low: tuple[float, ...]
    high: tuple[float, ...]


def outcome(condition: Condition | None, facts: Facts) -> bool | None:
    """True or False if the condition always gives that, and otherwise None."""
    if condition is None or not is_read_as_written(condition, facts):
        return None
    return outcome_of_part(condition.tree, facts)


def is_read_as_written(condition: Condition, facts: Facts) -> bool:
    """False if a word may vanish, split or act as an operator, so that CMake sees another tree."""
    if condition.policy and condition.policy not in facts.new_policies:
        return False
    for word in condition.operands:
        text = _expanded(word, facts)
        if not isinstance(word, Unquoted):
            if text in OPERATORS and "CMP0054" not in facts.new_policies:
                return False
            if text is None and condition.is_text:  # The value is pasted into the code.
                return False
        elif text is not None:
            if text in OPERATORS or not (_ONE_WORD.fullmatch(text) or _is_plain(word)):
                return False
        elif _IS_COMPUTED.search(word.text) and word.text not in _RUNNING_VERSION:
            if condition.is_text or not facts.is_one_word(word):
                return False
        elif ";" in word.text:
            return False
    return True


def _is_plain(word: Argument) -> bool:
    return ";" not in word.text and not _IS_COMPUTED.search(word.text)


def outcome_of_part(tree: Tree, facts: Facts) -> bool | None:
    """For a part of a condition that is read as written."""
    # A later CMake has a higher patch, minor or major version, and anything behind that part.
    major, minor, patch = (*facts.oldest, 0, 0, 0)[:3]
    later_versions = (
        _Range((major, minor, patch), (major, minor, inf)),
        _Range((major, minor + 1, 0), (major, inf, inf)),
        _Range((major + 1, 0, 0), (inf, inf, inf)),
    )
    first = _evaluate(tree, facts, later_versions[0])
    for running in later_versions[1:]:
        if first is None or _evaluate(tree, facts, running) is not first:
            return None
    return first


def _evaluate(tree: Tree, facts: Facts, running: _Range) -> bool | None:
    match tree:
        case Group():
            return _evaluate(tree.inner, facts, running)
        case Not():
            inner = _evaluate(tree.inner, facts, running)
            return None if inner is None else not inner
        case Junction():
            sides = (_evaluate(tree.left, facts, running), _evaluate(tree.right, facts, running))
            deciding = tree.word.text == "OR"
            if deciding in sides:  # One true side decides an OR, and one false side an AND.
                return deciding
            if None in sides:
                return None
            return not deciding
    if not tree.operator:
        return _truth_alone(tree.words[0], facts)
    if len(tree.operands) == 1:
        return _unary_test(tree, facts)
    return _comparison(tree, facts, running)


def _expanded(word: Argument, facts: Facts) -> str | None:
    """The word with the values of its references, if all are known."""
    if isinstance(word, Bracket):
        return word.value
    rest = _REFERENCE.sub("", word.value)
    if "\\" in rest or _IS_COMPUTED.search(rest):
        return None
    if any(name not in facts.values for name in _REFERENCE.findall(word.value)):
        return None
    return _REFERENCE.sub(lambda found: facts.values[found[1]] or "", word.value)


def _is_text(word: Argument, facts: Facts) -> bool:
    return not isinstance(word, Unquoted) and "CMP0054" in facts.new_policies


def _truth_alone(word: Argument, facts: Facts) -> bool | None:
    text = _expanded(word, facts)
    if text is None:
        return None
    if (constant := truth(text)) is not None:
        return constant if text in ("0", "1", "") or "CMP0012" in facts.new_policies else None
    if _is_text(word, facts):
        return False
    if not isinstance(word, Unquoted):
        return None
    if text in facts.values:
        return not is_false(facts.values[text] or "")
    return facts.truths.get(text)


def _unary_test(test: Test, facts: Facts) -> bool | None:
    name = _expanded(test.operands[0], facts)
    if name is None:
        return None
    if test.operator == "DEFINED" and name in facts.values:
        return facts.values[name] is not None
    if test.operator == "DEFINED" and facts.truths.get(name):
        return True
    if test.operator == "DEFINED" and name == "CMAKE_VERSION" and facts.oldest >= (2, 8):
        return True
    if test.operator == "POLICY" and is_known_from(name, facts.oldest):
        return True
    if test.operator == "COMMAND" and name.lower() == "cmake_policy":
        return True
    return None


def _compared_text(word: Argument, facts: Facts) -> str | None:
    """What a comparison takes a word for: the value of the variable it names, or else itself."""
    text = _expanded(word, facts)
    # Nobody names a variable like a number.
    if text is None or _is_text(word, facts) or not text or _VERSION.fullmatch(text):
        return text
    if text not in facts.values:
        return None
    value = facts.values[text]
    if value is None:
        return text
    return value if isinstance(word, Unquoted) else None


def _comparison(test: Test, facts: Facts, running: _Range) -> bool | None:
    if test.operator == "STREQUAL":
        left, right = (_compared_text(word, facts) for word in test.operands)
        return None if left is None or right is None else left == right
    relation = test.operator.removeprefix("VERSION_")
    if relation not in _HOLDS_FOR:
        return None
    ours, theirs = (_range_of(word, facts, running) for word in test.operands)
    if ours and theirs and relation == test.operator:
        ours, theirs = _as_number(ours), _as_number(theirs)
    if not (ours and theirs):
        return None
    ours, theirs = _padded(ours), _padded(theirs)
    results = set()
    if ours.low < theirs.high:
        results.add("<" in _HOLDS_FOR[relation])
    if ours.high > theirs.low:
        results.add(">" in _HOLDS_FOR[relation])
    if ours.low <= theirs.high and theirs.low <= ours.high:
        results.add("=" in _HOLDS_FOR[relation])
    return results.pop() if len(results) == 1 else None


def _range_of(word: Argument, facts: Facts, running: _Range) -> _Range | None:
    spelling = word.value
    if isinstance(word, Unquoted) and "$" not in spelling:
        spelling = f"${{{spelling}}}"
    if spelling in _RUNNING_VERSION and not isinstance(word, Bracket):
        parts = _RUNNING_VERSION[spelling]
        return _Range(running.low[parts], running.high[parts])
    text = _compared_text(word, facts)
    # As a number, 3.05 is not 3.5, which its parts would not show.
    if text is None or not _VERSION.fullmatch(text) or re.search(r"\.0\d", text):
        return None
    version = tuple(map(int, text.split(".")))
    return _Range(version, version)


def _as_number(version: _Range) -> _Range:
    """LESS and its like read a version as a decimal number, so that 3.10 is less than 3.5."""
    low, high = version.low[:2], version.high[:2]
    if low == high:
        number = float(".".join(map(str, low)))
        return _Range((number,), (number,))
    if len(low) == 1:
        return version
    # From CMake 3 on, a minor version can have two digits, and be as little as 0.1.
    tenths = low[1] if low[0] < 3 else min(low[1], 1)
    return _Range((low[0] + tenths / 10,), (high[0] + 1,))


def _padded(version: _Range) -> _Range:
    return _Range((*version.low, 0, 0, 0)[:4], (*version.high, 0, 0, 0)[:4])
