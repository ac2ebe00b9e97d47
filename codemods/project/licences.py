"""The licence header that a new listfile gets from its neighbours."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from codemods.project.listfile import Listfile
from codemods.project.project import Project

_TOP_COMMENT = re.compile(r"\ufeff?\s*(#\[(=*)\[(?s:.*?)\]\2\].*\n|(?:#.*\n)*)")
_LEGAL = re.compile(r"(?i)copyright|licen[cs]e|spdx|warrant|redistribut|permission|public domain")
_RULER = re.compile(r"\W{8,}")


def licence_header(project: Project, path: Path, top: Listfile) -> str:
    """What most files beside `path` start with, or else most of those below `top`'s folder.

    It ends with a blank line, and is empty if the files share no licence.
    """
    below = [f for f in project.files if f.path.is_relative_to(top.path.parent) and f is not top]
    beside = [file for file in below if file.path.parent == path.parent]
    for others in (beside, below):
        if others or not below:
            if lines := _legal_part(_shared_lines([top, *others])):
                return top.style.newline.join([*lines, "", ""])
    return ""


def _shared_lines(files: Sequence[Listfile]) -> list[str]:
    """The first lines of more than half of the files, apart from the years in them."""
    comments = []
    for file in files:
        found = _TOP_COMMENT.match(file.text)
        comments.append(found[1].splitlines() if found else [])
    shared: list[str] = []
    while comments := [lines for lines in comments if len(lines) > len(shared)]:
        keys = [re.sub(r"\d[\d, -]*", "", lines[len(shared)]).strip() for lines in comments]
        commonest, count = Counter(keys).most_common(1)[0]
        if count <= len(files) / 2:
            break
        comments = [lines for lines, key in zip(comments, keys, strict=True) if key == commonest]
        shared = comments[0][: len(shared) + 1]
    return shared


def _legal_part(lines: list[str]) -> list[str]:
    """Up to the end of the last paragraph that is about the licence."""
    legal = [number for number, line in enumerate(lines) if _LEGAL.search(line)]
    if not legal:
        return []
    if bracket := re.match(r"#\[(=*)\[", lines[0]):
        return lines if f"]{bracket[1]}]" in lines[-1] else []
    end = legal[-1] + 1
    while end < len(lines) and lines[end].strip("# \t"):
        end += 1
    # A frame is closed.
    return lines if _RULER.fullmatch(lines[-1]) else lines[:end]
