"""The condition of `if()` and `while()` as a tree, and what each of its words stands for."""

import enum
import re
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from codemods.cst.nodes import Argument, Quoted, Unquoted, leaves
from codemods.cst.parser import MAX_DEPTH


class Meaning(enum.Enum):
    """What CMake takes an operand for."""

    VARIABLE_OR_TEXT = enum.auto()
    """A variable if there is one, but once CMP0054 is NEW never in quotes or brackets."""
    VARIABLE = enum.auto()
    """A variable's name, also in quotes."""
    TARGET = enum.auto()
    COMMAND = enum.auto()
    POLICY = enum.auto()
    TEST = enum.auto()
    PATH = enum.auto()
    REGEX = enum.auto()
    TEXT = enum.auto()


_UNARY = {
    "DEFINED": Meaning.VARIABLE,
    "TARGET": Meaning.TARGET,
    "COMMAND": Meaning.COMMAND,
    "POLICY": Meaning.POLICY,
    "TEST": Meaning.TEST,
    "RULE": Meaning.TEXT,
    "DIAGNOSTIC": Meaning.TEXT,
    "EXISTS": Meaning.PATH,
    "IS_DIRECTORY": Meaning.PATH,
    "IS_SYMLINK": Meaning.PATH,
    "IS_ABSOLUTE": Meaning.PATH,
    "IS_READABLE": Meaning.PATH,
    "IS_WRITABLE": Meaning.PATH,
    "IS_EXECUTABLE": Meaning.PATH,
}
COMPARISONS = frozenset(
    "LESS GREATER EQUAL LESS_EQUAL GREATER_EQUAL "
    "STRLESS STRGREATER STREQUAL STRLESS_EQUAL STRGREATER_EQUAL "
    "VERSION_LESS VERSION_GREATER VERSION_EQUAL VERSION_LESS_EQUAL VERSION_GREATER_EQUAL "
    "MATCHES IN_LIST PATH_EQUAL PATH_IS_PREFIX".split()
)
_BINARY = COMPARISONS | {"IS_NEWER_THAN"}
# What the operand behind an operator is, if not a variable or text.
_BEHIND = {
    **_UNARY,
    "MATCHES": Meaning.REGEX,
    "IN_LIST": Meaning.VARIABLE,
    "IS_NEWER_THAN": Meaning.PATH,
}
_TAKES_NO_VARIABLE = {word for word, meaning in _BEHIND.items() if meaning is not Meaning.VARIABLE}
OPERATORS = _BINARY | {*_UNARY, "NOT", "AND", "OR", "(", ")"}

_TRUE = frozenset({"1", "ON", "YES", "TRUE", "Y"})
_FALSE = frozenset({"0", "OFF", "NO", "FALSE", "N", "IGNORE", ""})
_NUMBER = re.compile(r"\s*[-+]?((\d+\.?\d*|\.\d+)(E[-+]?\d+)?|INF|INFINITY|NAN)", re.ASCII)
_HEXADECIMAL = re.compile(r"\s*[-+]?0X[0-9A-F]+", re.ASCII)

_WORD_IN_TEXT = re.compile(r'(\s*)(?:\\"([^\\;]*)\\"|([();]|[^\s();\\#\["]+))')
_NEEDS_FULL_SYNTAX = re.compile(r"[\\\t\r\n]|[^ ;][()]|[()][^ ;]|(^|;) | (;|$)")


def is_false(value: str) -> bool:
    """Whether a variable with this value is false. With any other it is true, even with `0.0`."""
    return value.upper() in _FALSE or value == "NOTFOUND" or value.endswith("-NOTFOUND")


def truth(word: str) -> bool | None:
    """The value of a constant; None for a word that a condition would look up."""
    upper = word.upper()
    if upper in _TRUE:
        return True
    if is_false(word):
        return False
    if _NUMBER.fullmatch(upper):
        return float(word) != 0
    if _HEXADECIMAL.fullmatch(upper):
        return int(word, 16) != 0
    return None


class Test(NamedTuple):
    """`a`, `DEFINED a` or `a STREQUAL b`. A word that is tested alone has the operator ""."""

    operator: str
    words: tuple[Argument, ...]

    @property
    def operands(self) -> tuple[Argument, ...]:
        return self.words[1:] if len(self.words) == 2 else self.words[::2]


class Not(NamedTuple):
    word: Argument
    inner: "Tree"


class Junction(NamedTuple):
    """`AND`, `OR`, or the `;` that joins conditions in a text as `AND` would."""

    left: "Tree"
    word: Argument
    right: "Tree"


class Group(NamedTuple):
    opening: Argument
    inner: "Tree"
    closing: Argument


Tree = Test | Not | Junction | Group


def tests_in(tree: Tree) -> Iterator[Test]:
    if isinstance(tree, Test):
        yield tree
    elif isinstance(tree, Junction):
        yield from tests_in(tree.left)
        yield from tests_in(tree.right)
    else:
        yield from tests_in(tree.inner)


class Operand(NamedTuple):
    """A word of a condition that is no operator."""

    argument: Argument
    meaning: Meaning
    operator: str
    """"" if the word is tested alone."""
    other: Argument | None
    """What it is compared with."""
    is_left: bool


class Condition:
    """A condition as it is written: an unquoted `${x}` counts as one operand.

    `policy` is one that must be NEW for CMake to read it so, and `closing` what follows its last
    word. `is_text` says that it stands inside one argument.
    """

    def __init__(
        self, tree: Tree, words: Sequence[Argument], closing: str, policy: str, is_text: bool
    ) -> None:
        self.tree, self.words, self.closing = tree, words, closing
        self.policy, self.is_text = policy, is_text

    @property
    def code(self) -> str:
        """What stands between the command's parentheses, or the text's quotes."""
        return "".join(word.code for word in self.words) + self.closing

    @cached_property
    def tests(self) -> list[Test]:
        return list(tests_in(self.tree))

    @cached_property
    def operands(self) -> dict[Argument, Operand]:
        found = {}
        for test in self.tests:
            *before, last = test.operands
            left = before[0] if before else None
            if left:
                is_path = test.operator == "IS_NEWER_THAN"
                meaning = Meaning.PATH if is_path else Meaning.VARIABLE_OR_TEXT
                found[left] = Operand(left, meaning, test.operator, last, is_left=True)
            meaning = _BEHIND.get(test.operator, Meaning.VARIABLE_OR_TEXT)
            found[last] = Operand(last, meaning, test.operator, left, is_left=False)
        return found


def parse_condition(arguments: Sequence[Argument], closing: str = "") -> Condition | None:
    """The condition in a command's arguments, or None if it is not understood."""
    return _parse_condition(tuple(arguments), closing)


@lru_cache(maxsize=256)  # Callers ask once for each argument.
def _parse_condition(arguments: tuple[Argument, ...], closing: str) -> Condition | None:
    words = tuple(leaves(arguments))
    tree = parse_tree(words)
    return Condition(tree, words, closing, "", is_text=False) if tree else None


def parse_condition_text(argument: Argument, policy: str) -> Condition | None:
    """The condition in one argument, such as `"A;NOT B"`. Its words have offsets in the file.

    The text is split only at spaces until `policy` is NEW: CMP0127 for `cmake_dependent_option`,
    and CMP0183 for `add_feature_info`.
    """
    text = argument.text[1:-1] if isinstance(argument, Quoted) else argument.text
    start = argument.offset + isinstance(argument, Quoted)
    words: list[Argument] = []
    at = 0
    while found := _WORD_IN_TEXT.match(text, at):
        kind = Unquoted if found[3] else _QuotedInText
        words.append(kind(text[found.end(1) : found.end()], found[1], start + found.end(1)))
        at = found.end()
    is_run_together = re.search(r'[^\s();]\\"[^\s();]', text)
    if text[at:].strip() or is_run_together or not (tree := parse_tree(words)):
        return None
    needed = policy if _NEEDS_FULL_SYNTAX.search(text) else ""
    return Condition(tree, words, text[at:], needed, is_text=True)


class _QuotedInText(Quoted):
    """A quoted word inside a quoted argument, where its quotes are escaped."""

    __slots__ = ()

    @property
    def value(self) -> str:
        return self.text[2:-2]


_Item = Argument | Tree


def parse_tree(words: Sequence[Argument]) -> Tree | None:
    """Reduces the words as CMake does, from the innermost parentheses outward."""
    items: list[_Item] = []
    unclosed: list[tuple[list[_Item], Argument]] = []
    for word in words:
        if word.text == "(":
            unclosed.append((items, word))
            items = []
        elif word.text == ")":
            inner = _reduce(items)
            if not inner or not 0 < len(unclosed) <= MAX_DEPTH:
                return None
            items, opening = unclosed.pop()
            items.append(Group(opening, inner, word))
        elif word.text == ";" and unclosed:
            return None
        else:
            items.append(word)
    return None if unclosed else _reduce(items)


def _reduce(items: list[_Item]) -> Tree | None:
    items = _negations(_binary_tests(_unary_tests(items)))
    items = _junctions(_junctions(items, ("AND", "OR")), (";",))
    return _as_tree(items[0]) if len(items) == 1 else None


def comparisons_among(arguments: Sequence[Argument]) -> list[Test]:
    """Also for a command that takes a condition among other arguments, as a project's may."""
    return [item for item in _binary_tests(list(arguments)) if isinstance(item, Test)]


def _keyword(item: _Item) -> str:
    return item.text if isinstance(item, Unquoted) else ""


def _as_tree(item: _Item) -> Tree | None:
    """A word that is left over is tested alone, unless it is an operator that lacks an operand."""
    if not isinstance(item, Argument):
        return item
    is_misplaced = _keyword(item) in _BINARY or _keyword(item) in ("NOT", "AND", "OR", ";")
    return None if is_misplaced else Test("", (item,))


def _unary_tests(items: list[_Item]) -> list[_Item]:
    reduced: list[_Item] = []
    for item in items:
        match reduced[-1:], item:
            case [Unquoted() as word], Argument() if word.text in _UNARY and item.text != ";":
                reduced[-1] = Test(word.text, (word, item))
            case _:
                reduced.append(item)
    return reduced


def _binary_tests(items: list[_Item]) -> list[_Item]:
    """A comparison of another test's result is left over, and so is not understood."""
    reduced: list[_Item] = []
    for item in items:
        match reduced[-2:], item:
            case [Argument() as left, Unquoted() as word], Argument() if word.text in _BINARY:
                if _as_tree(left) and _as_tree(item):
                    reduced[-2:] = [Test(word.text, (left, word, item))]
                    continue
        reduced.append(item)
    return reduced


def _negations(items: list[_Item]) -> list[_Item]:
    """`NOT NOT a` is an error in CMake."""
    reduced: list[_Item] = []
    for item in items:
        match reduced[-1:]:
            case [Unquoted(text="NOT") as word] if inner := _as_tree(item):
                reduced[-1] = Not(word, inner)
            case _:
                reduced.append(item)
    return reduced


def _junctions(items: list[_Item], joints: tuple[str, ...]) -> list[_Item]:
    """AND and OR rank the same. CMake joins neighbours in pairs, and then pairs of those.

    So `a OR b AND c` is `(a OR b) AND c`, but `a AND b OR c AND d` is `(a AND b) OR (c AND d)`.
    """
    while True:
        reduced: list[_Item] = []
        at = 0
        while at < len(items):
            match items[at : at + 3]:
                case [first, Unquoted() as word, second] if word.text in joints:
                    left, right = _as_tree(first), _as_tree(second)
                    if not (left and right):
                        return items
                    reduced.append(Junction(left, word, right))
                    at += 3
                case _:
                    reduced.append(items[at])
                    at += 1
        if len(reduced) == len(items):
            return items
        items = reduced


def variable_operands(words: Sequence[str]) -> list[int]:
    """The indexes of the words that CMake may look up as variables.

    It builds no tree, as it runs for every condition, and must answer for malformed ones too.
    """
    indexes = []
    for index, word in enumerate(words):
        if word in OPERATORS or (index and words[index - 1] in _TAKES_NO_VARIABLE):
            continue
        if "IS_NEWER_THAN" not in words[index + 1 : index + 2]:
            indexes.append(index)
    return indexes


def is_tested_alone(words: Sequence[str], index: int) -> bool:
    """Whether a word of a condition is taken as true or false, and is no operator's operand.

    It looks only at the neighbours, and so answers for a condition that is not understood too.
    """
    around = {*words[max(index - 1, 0) : index], *words[index + 1 : index + 2]}
    return words[index] not in OPERATORS and around <= {"NOT", "AND", "OR", "(", ")"}
