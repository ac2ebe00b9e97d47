"""The lines that a statement takes up, the comment that is its own, and the gaps that it leaves."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from typing import NamedTuple

from codemods.cst.nodes import Block, Statement, first_command, last_command
from codemods.cst.splicing import Splice

_RULER = re.compile(r"(?m)^[ \t]*#.*([-=#*~_+])\1{3}.*\n")
# A licence, or a switch for some tool, holds for more than the statement below it.
_FOR_THE_FILE = re.compile(r"(?i)copyright|spdx-|licen[sc]ed under|licen[sc]e, version")
_SWITCH = re.compile(r"(?m)^[ \t]*#\s*[\w-]+:\s*(on|off|skip-file)\b(\[.*\])?[ \t\r]*\n")
_BLANK_LINE = re.compile(r"[ \t]*\r?\n")
_END_OF_BODY = re.compile(r"\Z|[ \t]*(end\w+|else|elseif)[ \t]*\(", re.IGNORECASE)

IsAbout = Callable[[str, Statement], bool]
"""Given a comment and the code below it that stays: whether it is only about what goes."""


class Place(NamedTuple):
    """Where a statement stands among its siblings."""

    body: Sequence[Statement]
    position: int
    parent: Block | None


def line_start(statement: Statement) -> int:
    leading = first_command(statement).leading
    return statement.offset - (len(leading) - len(leading.rstrip(" \t")))


def line_end(statement: Statement) -> int:
    """Behind the comment and the line end that follow the statement."""
    last = last_command(statement)
    return last.end + len(last.trailing)


def comment_end(text: str, statement: Statement) -> int:
    """As `line_end`, but also behind the lines on which that comment goes on."""
    end = line_end(statement)
    more = _further_in(statement).match(text, end)
    return more.end() if more and "#" in last_command(statement).trailing else end


def _further_in(statement: Statement) -> re.Pattern[str]:
    """Comment lines that stand further in than a statement go on with what is above them."""
    depth = statement.offset - line_start(statement)
    return re.compile(rf"([ \t]{{{depth + 1},}}#(?!\[=*\[).*\n)+")


def comment_above(statement: Statement) -> str:
    """The comment lines that touch the statement, unless they are the file's heading."""
    leading = first_command(statement).leading
    if "#" not in leading or "#[" in leading:
        return ""
    lines = leading.split("\n")[:-1]
    first = len(lines)
    while first and lines[first - 1].lstrip().startswith("#"):
        first -= 1
    is_heading = first == 0 and statement.offset - len(leading) <= 1  # There may be a BOM.
    return "" if is_heading else "".join(line + "\n" for line in lines[first:])


def comment_for(statement: Statement) -> str:
    """The part of `comment_above` that is written for the code below it."""
    comment = comment_above(statement)
    if _FOR_THE_FILE.search(comment):
        return ""
    if earlier := _further_in(statement).match(comment):
        comment = comment[earlier.end() :]
    return _below_last(_SWITCH, comment)


def _below_last(line: re.Pattern[str], comment: str) -> str:
    ends = [found.end() for found in line.finditer(comment)]
    return comment[ends[-1] :] if ends else comment


def own_comment(place: Place, gone: Container[Statement], is_about: IsAbout | None) -> str:
    """The comment lines that go with a statement, when the statements in `gone` go."""
    statement = place.body[place.position]
    comment = comment_for(statement)
    if _RULER.search(comment) and not _is_section_gone(place, gone):
        comment = _below_last(_RULER, comment)
    if not comment:
        return ""
    for other in _following(place):
        if "\n" in first_command(other).leading:
            break
        if other not in gone:
            # The paragraph goes on, and the comment may be for all of it.
            if is_about:
                return comment if is_about(comment, other) else ""
            return comment if _names(comment, statement) and not _names(comment, other) else ""
    return comment


def _following(place: Place) -> Iterator[Statement]:
    for position in range(place.position + 1, len(place.body)):
        yield place.body[position]


def _is_section_gone(place: Place, gone: Container[Statement]) -> bool:
    for other in _following(place):
        if _RULER.search(first_command(other).leading):
            break
        if other not in gone:
            return False
    return True


def _names(comment: str, statement: Statement) -> bool:
    arguments = first_command(statement).arguments
    return bool(arguments) and arguments[0].value in re.findall(r"\w+", comment)


def gaps_left_by(text: str, splices: Iterable[Splice], body_starts: Container[int]) -> list[Splice]:
    """Cuts for the blank lines that would be left over once whole lines have gone."""
    splices = sorted(splices)
    insertions = [splice.start for splice in splices if splice.text.endswith("\n")]
    gaps: list[Splice] = []
    run_start = run_end = -1  # The cuts, and the gaps after them, that follow one another.
    for index, (start, end, new) in enumerate(splices):
        if new or not (_is_line_start(text, start) and _is_line_start(text, end)):
            continue
        if start > run_end:
            run_start = start
        run_end = max(run_end, end)
        is_filled = bisect_left(insertions, run_start) < bisect_right(insertions, run_end)
        if is_filled or any(later.start < run_end for later in splices[index + 1 : index + 2]):
            continue
        above, below = _blank_lines_above(text, run_start), _blank_lines_below(text, run_end)
        if run_start != _first_offset(text) and run_start not in body_starts:
            below = below[: len(above)]
        if below:
            gaps += below
            run_end = below[-1].end
        elif _END_OF_BODY.match(text, run_end) and not _is_cut(splices, run_end):
            gaps += above
    return gaps


def _is_cut(splices: Sequence[Splice], at: int) -> bool:
    """Whether one of the sorted splices takes out the line that starts here."""
    index = bisect_left(splices, (at, at + 1))
    return index < len(splices) and splices[index].start == at and not splices[index].text


def _first_offset(text: str) -> int:
    return int(text.startswith("\ufeff"))


def _is_line_start(text: str, at: int) -> bool:
    return at in (_first_offset(text), len(text)) or text[at - 1] == "\n"


def _blank_lines_below(text: str, at: int) -> list[Splice]:
    lines = []
    while blank := _BLANK_LINE.match(text, at):
        lines.append(Splice(at, blank.end(), ""))
        at = blank.end()
    return lines


def _blank_lines_above(text: str, at: int) -> list[Splice]:
    lines = []
    while at > _first_offset(text):
        start = text.rfind("\n", 0, at - 1) + 1 or _first_offset(text)
        if not _BLANK_LINE.fullmatch(text, start, at):
            break
        lines.append(Splice(start, at, ""))
        at = start
    return lines
