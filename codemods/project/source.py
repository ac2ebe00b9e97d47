"""Edits to one listfile that keep its layout."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property

from codemods.cst import arguments, lines, nodes
from codemods.cst.branches import Pruning, places_in
from codemods.cst.columns import Columns
from codemods.cst.nodes import (
    Argument,
    Block,
    Command,
    If,
    Node,
    Statement,
)
from codemods.cst.splicing import Splice, splice_statements
from codemods.cst.style import commands, indentation, parse_statements
from codemods.language.conditions import parse_condition
from codemods.language.outcomes import Facts
from codemods.language.simplifying import negation, simplify
from codemods.project import suppression
from codemods.project.edits import Edit
from codemods.project.source_text import SourceText
from codemods.sequences import common_start

_BLANK_LINE = re.compile(r"(?m)^[ \t\r]*\n")


class Source(SourceText):
    """Its methods only describe a change; the text and the tree stay as they were read."""

    def replace(self, node: Node, new: Node | str) -> Edit:
        """Put a node or code in place of an argument, a comment or a statement.

        The comments around `node` stay, and new statements take on the file's style.
        """
        if not isinstance(node, Command | Block):
            assert isinstance(node, Argument | nodes.Trivia)
            text = new if isinstance(new, str) else getattr(new, "text", new.code)
            return Edit(self.path, node.offset, node.offset + len(node.text), text)
        if not isinstance(new, str | Command | Block):
            raise TypeError(f"a {type(new).__name__} cannot replace a statement")
        statements = parse_statements(new) if isinstance(new, str) else [new]
        return self._splice(node, statements)

    def remove(self, statement: Statement) -> Edit:
        """Take out a statement's lines, and leave the comments above it."""
        return self._splice(statement, [])

    def _splice(self, old: Statement, new: "tuple[Statement, ...] | list[Statement]") -> Edit:
        body, orphaned = splice_statements([(old, new)], self.style)
        code = "".join(statement.code for statement in body) + orphaned
        leading, trailing = nodes.first_command(old).leading, nodes.last_command(old).trailing
        start = old.offset - len(leading)
        end = start + len(old.code)
        same_start = common_start(leading, code)
        code = code[same_start:]
        same_end = len(trailing) if new and code.endswith(trailing) else 0
        return Edit(self.path, start + same_start, end - same_end, code[: len(code) - same_end])

    def insert_before(self, statement: Statement, code: str, order: int = 0) -> Edit:
        """Add lines above a statement and its comment, but below the file's heading."""
        above = lines.comment_above(statement)
        # In the file's heading, a directive still belongs to the statement.
        *earlier, _ = nodes.first_command(statement).leading.split("\n")
        if not above and earlier and suppression.MARKER in earlier[-1]:
            above = earlier[-1] + "\n"
        at = lines.line_start(statement) - len(above)
        return Edit(self.path, at, at, self.style.render(code, indentation(statement)), order)

    def insert_after(self, statement: Statement, code: str, order: int = 0) -> Edit:
        """Add lines below a statement."""
        return self.paste_after(statement, self.style.render(code, indentation(statement)), order)

    def paste_after(self, statement: Statement, text: str, order: int = 0) -> Edit:
        """Add whole lines below a statement, exactly as they are given."""
        at = lines.comment_end(self.text, statement)
        if not self.text.endswith("\n", 0, at):
            text = self.style.newline + text.removesuffix(self.style.newline)
        return Edit(self.path, at, at, text, order)

    def cut(self, statement: Statement) -> tuple[Edit, str]:
        """Take out a statement with the comment above it, and give its lines to paste elsewhere."""
        start = lines.line_start(statement) - len(lines.comment_for(statement))
        end = lines.comment_end(self.text, statement)
        text = self.text[start:end]
        if not text.endswith("\n"):
            text += self.style.newline
        return Edit(self.path, start, end, ""), text

    def remove_statements(
        self,
        statements: Iterable[Statement],
        beside: Iterable[Edit] = (),
        is_about: lines.IsAbout | None = None,
    ) -> list[Edit]:
        """Take out statements with their own comments, and leave no empty guard or doubled gap.

        `beside` are the other edits to this file, which may cut or add lines too.
        """
        return self.fold({}, statements, beside, is_about)

    def fold(
        self,
        blocks: Mapping[If, Facts],
        removing: Iterable[Statement] = (),
        beside: Iterable[Edit] = (),
        is_about: lines.IsAbout | None = None,
    ) -> list[Edit]:
        """Simplify the conditions of each block, drop its dead branches and unwrap a sure one."""
        conditions: dict[Command, bool | str] = {}
        changed = []
        for block, facts in blocks.items():
            for clause in block.clauses:
                head = clause.head
                condition = parse_condition(head.arguments, head.closing)
                if not condition or head.name.lower() == "else":
                    continue
                if (simpler := simplify(condition, facts)) is not condition:
                    conditions[head] = simpler if isinstance(simpler, bool) else simpler.code
                    changed.append(block)
        pruning = Pruning(self.text, self._places, conditions, negation, is_about)
        return self._edits(pruning.splices(removing, changed, map(_as_splice, beside)))

    @cached_property
    def _places(self) -> dict[Statement, lines.Place]:
        return places_in(self.module)

    def remove_arguments(self, command: Command, gone: Collection[Argument]) -> list[Edit]:
        """Take out arguments. A line that goes whole takes its comments along."""
        return self._edits(arguments.removing(self.text, command, gone))

    def add_arguments(self, command: Command, words: str, after: Argument | None = None) -> Edit:
        """Add a keyword and its values, on a line of their own if other keywords have theirs."""
        after = after or command.arguments[-1]
        splice = arguments.adding(self.text, command, after, words, self.style.newline)
        return Edit(self.path, *splice, order=1)

    def keep_columns(self, edits: Iterable[Edit], rule: str) -> dict[Edit, list[Edit]]:
        """For each edit, the changes of spacing that keep arguments and comments lined up."""
        by_splice = {_as_splice(edit): edit for edit in edits}
        # No column goes across a blank line.
        starts, paragraphs = self._paragraphs
        disturbed: dict[int, list[Splice]] = defaultdict(list)
        for splice in by_splice:
            disturbed[bisect_right(starts, splice.start) - 1].append(splice)
        spacing: dict[Edit, list[Edit]] = defaultdict(list)
        for index, splices in sorted(disturbed.items()):
            free = [c for c in paragraphs[index] if not self.is_suppressed(rule, c.offset)]
            for causes, changes in Columns(self.text, free, splices).realignments():
                more = self._edits(changes)
                for cause in sorted(causes):
                    spacing[by_splice[cause]] += more
        return dict(spacing)

    @cached_property
    def _paragraphs(self) -> tuple[list[int], list[list[Command]]]:
        """Where each run of commands with no blank line between them starts, and its commands."""
        starts: list[int] = [0]
        paragraphs: list[list[Command]] = [[]]
        for command in commands(self.module.body):
            if _BLANK_LINE.search(command.leading):
                starts.append(command.offset)
                paragraphs.append([])
            paragraphs[-1].append(command)
        return starts, paragraphs

    def _edits(self, splices: Iterable[Splice]) -> list[Edit]:
        return [Edit(self.path, *splice) for splice in splices]


def _as_splice(edit: Edit) -> Splice:
    return Splice(edit.start, edit.end, edit.text)
