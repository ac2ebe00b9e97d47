"""The coloured diff that a person reads."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from pathlib import Path

from rich.console import Console
from rich.text import Text

from codemods.cli.terminal import printable
from codemods.cst.nodes import Lines, decode
from codemods.engine.patch import Opcode, hunks, split_lines
from codemods.engine.plan import FileChange
from codemods.project.edits import Edit
from codemods.project.project import relative
from codemods.rules.findings import Finding, edits_of

_STYLES = {" ": "", "-": "red", "+": "green"}
_PIECE = re.compile(r"[^\W_]+|.", re.DOTALL)
_MOST_PIECES = 3000
_MOST_REASONS = 4


def show_diff(
    console: Console, changes: Sequence[FileChange], fixes: Sequence[Finding], base: Path
) -> None:
    """Each hunk under the rule and reason of every one of `fixes` that has a part in it."""
    edits: dict[Path, list[tuple[Edit, Finding]]] = defaultdict(list)
    for edit, fix in edits_of(fixes):
        edits[edit.path].append((edit, fix))
    for change in changes:
        state = " (new file)" if change.before is None else " (removed)" * (change.after is None)
        name = printable(relative(change.path, base))
        lines = [Text.assemble((name, "bold underline"), state)]
        lines += _FileView(console, change, edits[change.path]).lines()
        console.print(Text("\n").join([*lines, Text()]), overflow="fold")


def wrapped(console: Console, text: Text, indent: int) -> list[Text]:
    lines = text.wrap(console, max(console.width - indent, 20))
    for line in lines:
        line.rstrip()
    return [Text(" " * indent) + line for line in lines]


def reason(finding: Finding) -> Text:
    return Text.assemble((printable(finding.rule), "bold cyan"), " ", printable(finding.message))


class _FileView:
    def __init__(
        self, console: Console, change: FileChange, edits: Sequence[tuple[Edit, Finding]]
    ) -> None:
        self.console = console
        before = decode(change.before or b"")
        self.old, self.new = split_lines(before), split_lines(decode(change.after or b""))
        self.gutter = len(str(max(len(self.old), len(self.new)))) + 1
        positions = Lines(before)
        self.fixes_by_line: dict[int, list[Finding]] = defaultdict(list)
        for edit, fix in edits:
            self.fixes_by_line[positions.position(edit.start).line - 1].append(fix)

    def lines(self) -> Iterator[Text]:
        for index, hunk in enumerate(hunks(self.old, self.new, context=2)):
            if index:
                yield Text()
            yield from self.reasons(hunk)
            for tag, i1, i2, j1, j2 in hunk:
                old, new = _texts(self.old[i1:i2]), _texts(self.new[j1:j2])
                if tag == "replace":
                    _highlight(old, new)
                for number, text in enumerate(old, i1 + 1):
                    yield from self.row(number, " " if tag == "equal" else "-", text)
                for number, text in enumerate([] if tag == "equal" else new, j1 + 1):
                    yield from self.row(number, "+", text)

    def reasons(self, hunk: list[Opcode]) -> Iterator[Text]:
        span = range(hunk[0][1], hunk[-1][2] + 1)
        fixes = [fix for line in span for fix in self.fixes_by_line.get(line, ())]
        distinct = list({(fix.rule, fix.message): fix for fix in fixes}.values())
        # A table of renames would otherwise say every name twice.
        many = [fix for fix in distinct if fix.rename][_MOST_REASONS:]
        unsaid = set(many)
        for fix in distinct:
            if fix not in unsaid:
                yield from wrapped(self.console, reason(fix), 2)
        if many:
            yield Text.assemble("  ", (many[0].rule, "bold cyan"), f" and {len(many)} more")

    def row(self, number: int, sign: str, text: Text) -> Iterator[Text]:
        text.style = _STYLES[sign]
        width = max(self.console.width - self.gutter - 3, 10)
        for index, part in enumerate(text.divide(range(width, len(text), width))):
            label = "" if index else str(number)
            yield Text.assemble(
                (f"{label:>{self.gutter}} ", "dim"), (f"{sign} ", _STYLES[sign]), part
            )


def _texts(lines: Sequence[str]) -> list[Text]:
    bare = [line.removesuffix("\n").removesuffix("\r").removeprefix("\ufeff") for line in lines]
    return [Text(printable(line).expandtabs(4)) for line in bare]


def _highlight(old: list[Text], new: list[Text]) -> None:
    """Mark the words and signs that differ between the two sides."""
    if len(old) == len(new) > 1:
        for before, after in zip(old, new, strict=True):
            _highlight([before], [after])
        return
    sides = [
        [(t, found) for t in side for found in _PIECE.finditer(t.plain)] for side in (old, new)
    ]
    if max(map(len, sides)) > _MOST_PIECES:
        return
    left, right = ([found[0] for _, found in side] for side in sides)
    for tag, i1, i2, j1, j2 in SequenceMatcher(None, left, right, autojunk=False).get_opcodes():
        if tag != "equal":
            for text, found in [*sides[0][i1:i2], *sides[1][j1:j2]]:
                if text.plain[: found.end()].strip():
                    text.stylize("bold reverse", *found.span())
