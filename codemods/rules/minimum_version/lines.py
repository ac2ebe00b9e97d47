"""Edits that take out, or move, whole lines."""

import re
from collections.abc import Iterable

from codemods import cst
from codemods.project.edits import Edit
from codemods.project.listfile import Listfile

_BLANK_LINE = re.compile(r"[ \t]*\r?\n")
_END_OF_BODY = re.compile(r"\Z|[ \t]*(end\w+|else)[ \t]*\(", re.IGNORECASE)


def comment_above(statement: cst.Statement) -> str:
    """The comment lines that touch the statement, unless they are the file's heading."""
    head = statement if isinstance(statement, cst.Command) else statement.head
    lines = head.leading.removesuffix(cst.indentation(statement))
    found = re.search(r"(?m)(^[ \t]*#(?!\[=*\[).*\n)*\Z", lines)
    assert found
    is_heading = found.start() == 0 and head.offset - len(head.leading) <= 1
    return "" if is_heading or "#[" in lines else found[0]


def cut(file: Listfile, statement: cst.Statement, *, with_comment: bool = True) -> Edit:
    above = cst.indentation(statement) + (comment_above(statement) if with_comment else "")
    last = cst.last_command(statement)
    return Edit(file.path, statement.offset - len(above), last.end + len(last.trailing), "")


def text_of(file: Listfile, edit: Edit) -> str:
    """The lines that an edit cuts, ready to be put somewhere else."""
    text = file.text[edit.start : edit.end]
    return text if text.endswith("\n") else text + file.style.newline


def paste_after(file: Listfile, statement: cst.Statement, lines: str) -> Edit:
    edit = file.insert_after(statement, "")
    has_line_end = cst.last_command(statement).trailing.endswith("\n")
    return edit._replace(text=lines if has_line_end else file.style.newline + lines)


def without_gaps(file: Listfile, edits: Iterable[Edit]) -> list[Edit]:
    """The edits of a file, also taking out the blank lines that its cuts would leave over."""
    edits, text = sorted(edits, key=lambda edit: (edit.start, edit.end)), file.text
    # For the end of each cut: the start of the run of cuts that it closes.
    run_starts: dict[int, int] = {}
    gaps = []
    for index, edit in enumerate(edits):
        if edit.text or (edit.start and text[edit.start - 1] not in "\n\ufeff"):
            continue
        start = run_starts.get(edit.start, edit.start)
        is_filled = any(other.text and start <= other.start <= edit.end for other in edits)
        line_before = text.rfind("\n", 0, max(start - 1, 0)) + 1
        is_after_blank = not text[line_before:start].strip("\ufeff \t\r\n")
        if is_after_blank and not is_filled:
            if blank := _BLANK_LINE.match(text, edit.end):
                edits[index] = edit._replace(end=blank.end())
            elif _END_OF_BODY.match(text, edit.end) and line_before < start:
                gaps.append(Edit(file.path, line_before, start, ""))
        run_starts[edits[index].end] = start
    return edits + gaps
