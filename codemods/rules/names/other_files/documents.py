"""An old name in a document, where it is no flag."""

import re
from bisect import bisect_right
from functools import lru_cache

from codemods.rules.names.other_files import command_lines
from codemods.rules.names.other_files.verdicts import (
    Verdict,
    is_ordinary,
    is_variable,
    line_around,
)

_HEADING = re.compile(r"\n#+ |\n=+ \w|\n[@\\](sub)*section |\n\n(?=.+\n(=+|-+|~+)\r?\n)")
_TITLE = re.compile(r"(?m)^(?P<marks>#+) (?P<marked>.*)|^(?P<underlined>.+)\n[-=~]{3,}\r?$")
_OF_HISTORY = re.compile(
    r"(?i)(version |release )?history|change ?log|release notes|(v|version |release )\d+\.\d.*"
)
_OPENS_SPAN = re.compile(r"(`|<code>|<tt>|\*\*|[@\\]c )$")
_CLOSES_SPAN = re.compile(r"([:=][^`]*)?(`|'|</|\*\*)")
_STARTS_ROW = re.compile(r"\s*([|*+-]\s*|\d+\.\s+)?(`+|\*\*)?")
_ENDS_CELL = re.compile(r"[`*']*(\s*(\||$|\(|:|=|-)|\s\s)")
_NO_OPTION = re.compile(
    r"(?i)\b(macros?|preprocessor|environment|c(xx|pp)?flags|compiler? (it )?(with|flag)s?"
    r"|(without|not use|not using) cmake)\b|#\s*(if|define|undef)|_definitions\s*\("
)
_MAKE = re.compile(r"(^\s*|[`$]\s*|=\S*\s+)n?make\s")


def may_mean_a_macro(before: str, after: str) -> bool:
    return bool(_NO_OPTION.search(f"{before} {after}"))


def is_history(text: str, start: int) -> bool:
    """Whether the place is in a section that says what was true in an earlier version."""
    return bisect_right(_edges_of_history(text), start) % 2 == 1


@lru_cache(maxsize=512)
def _edges_of_history(text: str) -> list[int]:
    """Where each such section starts and ends, in turn."""
    edges: list[int] = []
    level = 0  # That of the section which is open.
    for title in _TITLE.finditer(text):
        depth = len(title["marks"] or "#")
        # A top title may be the whole document's, so it does not decide for those below it.
        if 1 < level < depth:
            continue
        is_old = _OF_HISTORY.fullmatch((title["marked"] or title["underlined"] or "").strip())
        if bool(is_old) != bool(level):
            edges.append(title.start())
        level = depth if is_old else 0
    return edges


def judge(text: str, start: int, end: int, is_shared: bool) -> Verdict:
    """`is_shared`: the sources or another build system have something of the same name."""
    before, after = line_around(text, start, end)
    in_address = before.endswith(("/", "#")) or re.match(r"[./]\w", after)
    if is_variable(before) and not before.endswith("${"):
        return Verdict.IGNORE
    if re.search(r"(?i)(\bset|option) ?\($", before) and re.search(r'CACHE|"', after):
        return Verdict.RENAME
    is_span = _OPENS_SPAN.search(before) and _CLOSES_SPAN.match(after)
    is_row = _STARTS_ROW.fullmatch(before) and _ENDS_CELL.match(after)
    is_switch = command_lines.is_switch(text, end)
    ordinary = is_ordinary(text[start:end])
    if ordinary and not (is_span or is_row or is_switch):
        return Verdict.IGNORE
    is_others = may_mean_a_macro(before, after) or _MAKE.search(before + after)
    is_doubtful = in_address or before.endswith("${") or is_others
    if not (is_shared or ordinary):
        return Verdict.LIST if is_doubtful and not is_row else Verdict.RENAME
    section = _HEADING.split(text[max(start - 8000, 0) : start])[-1] + after
    if "cmake" not in section.lower() and not is_switch:
        return Verdict.LIST if is_span and "cmake" in text.lower() else Verdict.IGNORE
    if is_shared and after.startswith("=") and not is_switch:
        return Verdict.LIST  # As `NAME=yes` for a Makefile.
    is_called_so = re.search(r"(?i)\boption|cmake", before[-40:] + after[:40])
    is_sure = is_switch or (is_row and (is_span or after.strip())) or (is_span and is_called_so)
    return Verdict.RENAME if is_sure and (is_row or not is_doubtful) else Verdict.LIST


def depends_on_its_width(text: str, start: int, end: int) -> bool:
    """In reStructuredText, a table's borders and a title's underline must fit the text."""
    above = text[max(start - 4000, 0) : start].rpartition("\n\n")[2]
    is_in_table = re.search(r"(?m)^\s*(=+ +=[= ]*|\+[-=+]+\+)\r?$", above)
    return bool(is_in_table or re.match(r".*\n([=~^*-])\1\1+\r?\n", text[end : end + 400]))
