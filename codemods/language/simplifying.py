"""Takes out of a condition the parts that some facts decide, and keeps its layout."""

import re
from collections.abc import Iterator, Sequence

from codemods.cst.nodes import Argument, Unquoted, first_command
from codemods.cst.splicing import without_arguments
from codemods.cst.style import parse_statements
from codemods.language.conditions import (
    Condition,
    Group,
    Junction,
    Not,
    Test,
    Tree,
    parse_condition,
    parse_tree,
    tests_in,
)
from codemods.language.outcomes import Facts, is_read_as_written, outcome_of_part


def simplify(condition: Condition, facts: Facts) -> Condition | bool:
    """The outcome, or else what is left to test, which may be `condition` itself."""
    if not is_read_as_written(condition, facts):
        return condition
    tree = _simplified(condition.tree, facts)
    if isinstance(tree, bool):
        return tree
    if tree == condition.tree:
        return condition
    while isinstance(tree, Group):
        tree = tree.inner
    words = _laid_out(condition, list(words_of(tree)))
    # With an operand fewer, CMake may pair the others differently.
    reread = parse_tree(words[0])
    assert reread
    if _spelled(_grouped(reread)) != _spelled(_grouped(tree)):
        words = _laid_out(condition, list(words_of(_grouped(tree))))
        reread = parse_tree(words[0])
        assert reread
    return Condition(reread, *words, condition.policy, condition.is_text)


def negation(code: str) -> str:
    """The opposite of a condition, both as they stand between the parentheses of `if()`."""
    (block,) = parse_statements(f"if({code})\nendif()")
    condition = parse_condition(first_command(block).arguments)
    if condition and "#" not in code and is_read_as_written(condition, Facts()):
        if isinstance(condition.tree, Test):
            return code.replace(code.lstrip(), "NOT " + code.lstrip(), 1)
        if isinstance(condition.tree, Not):
            return re.sub(r"NOT\s*", "", code, count=1)
    return f"NOT ({code})"


def _simplified(tree: Tree, facts: Facts) -> Tree | bool:
    decided = outcome_of_part(tree, facts)
    if decided is not None and (facts.are_matches_unread or not _has_match(tree)):
        return decided
    if isinstance(tree, Test):
        return tree
    if isinstance(tree, Junction):
        left, right = _simplified(tree.left, facts), _simplified(tree.right, facts)
        neutral = tree.word.text != "OR"  # True adds nothing to an AND, nor false to an OR.
        if left is neutral:
            return right
        if right is neutral:
            return left
        # A side that decides is still here only if the other has a MATCHES that must run.
        left = tree.left if isinstance(left, bool) else left
        right = tree.right if isinstance(right, bool) else right
        return Junction(left, tree.word, right)
    inner = _simplified(tree.inner, facts)
    if isinstance(inner, bool) or inner == tree.inner:
        return tree
    if isinstance(tree, Group):
        return tree._replace(inner=inner) if isinstance(inner, Junction) else inner
    # CMake refuses `NOT NOT a`, and `NOT (a EQUAL b)` reads better as it was.
    is_plain = isinstance(inner, Group) or (isinstance(inner, Test) and len(inner.operands) == 1)
    if isinstance(tree.inner, Group) and not is_plain:
        inner = tree.inner._replace(inner=inner)
    return Not(tree.word, inner)


def _has_match(tree: Tree) -> bool:
    return any(test.operator == "MATCHES" for test in tests_in(tree))


def _grouped(tree: Tree, around: str = ";") -> Tree:
    """With new parentheses wherever AND and OR meet."""
    if isinstance(tree, Test):
        return tree
    if not isinstance(tree, Junction):
        return tree._replace(inner=_grouped(tree.inner))
    joint = tree.word.text
    tree = Junction(_grouped(tree.left, joint), tree.word, _grouped(tree.right, joint))
    return tree if around in (joint, ";") else Group(Unquoted("("), tree, Unquoted(")"))


def words_of(tree: Tree | Argument) -> Iterator[Argument]:
    if isinstance(tree, Argument):
        yield tree
    elif isinstance(tree, Test):
        yield from tree.words
    else:
        for part in tree:
            yield from words_of(part)


def _spelled(tree: Tree) -> list[str]:
    return [word.text for word in words_of(tree)]


def _laid_out(old: Condition, words: Sequence[Argument]) -> tuple[list[Argument], str]:
    """`words` are some of the old ones, and new parentheses, which have no `leading` yet."""
    staying = set(words)
    gone = _by_line(old.words, {word for word in old.words if word not in staying})
    spaced, closing = without_arguments(old.words, gone, old.closing)
    # Old policies split a text only at spaces.
    padding = " " if old.is_text else ""
    gaps = iter(word.leading or "" for word in spaced)
    laid_out: list[Argument] = []
    is_gap_taken = False
    for word in words:
        is_new = word.leading is None and word.text in ("(", ")")
        is_closing = is_new and word.text == ")"
        gap = padding if is_gap_taken or is_closing else next(gaps)
        is_gap_taken = is_new and word.text == "("
        laid_out.append(word.with_changes(leading=gap))
    return laid_out, closing


def _by_line(words: Sequence[Argument], gone: set[Argument]) -> set[Argument]:
    """Of two equal operators around what goes, the one on its own line goes with it."""
    start = 0
    for end, word in enumerate(words):
        if word in gone:
            continue
        run = words[start:end]
        if len(run) > 1 and run[0].text == word.text and _starts_line(run[1]):
            gone = gone - {run[0]} | {word}
        elif len(run) > 1 and start and run[-1].text == words[start - 1].text:
            if _starts_line(run[-1]) and words[start - 1] not in gone:
                gone = gone - {run[-1]} | {words[start - 1]}
        start = end + 1
    return gone


def _starts_line(word: Argument) -> bool:
    return "\n" in (word.leading or "")
