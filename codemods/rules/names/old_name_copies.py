"""Lines that give the old name the new one's value, for code that goes on reading that name."""

import re
from collections.abc import Iterable
from zlib import crc32

from codemods.project.edits import Edit
from codemods.project.listfile import Site

# Where lines meet between two statements, they come in this order.
_GROUPS, _LINES = 10**4, 10**6
_AFTER = -_GROUPS * _LINES
UNSETTING = 2 * _AFTER


def for_readers(readers: Iterable[str], what: str = "options") -> str:
    """The comment that says for whom a copy is."""
    names = ["".join(c if c.isprintable() else "?" for c in name) for name in sorted(readers)]
    if len(names) == 1:
        return f"# {names[0]} reads {what} by their old names."
    second = re.sub(r"^(A|Added|The) ", lambda found: found[0].lower(), names[1])
    if names[2:]:
        second = "other code"
    return f"# {names[0]} and {second} read {what} by their old names."


def copy_before(site: Site, comment: str, code: str, number: int) -> list[Edit]:
    order = _order_of(comment)
    return [
        site.file.insert_before(site.statement, comment, order),
        site.file.insert_before(site.statement, code, order + 1 + number),
    ]


def copy_after(site: Site, comment: str, code: str, number: int) -> list[Edit]:
    order = _AFTER + _order_of(comment)
    return [
        site.file.insert_after(site.statement, comment, order),
        site.file.insert_after(site.statement, code, order + 1 + number),
    ]


def _order_of(comment: str) -> int:
    """Copies that meet at one place with the same comment share it, and stand together."""
    return crc32(comment.encode(errors="replace")) % _GROUPS * _LINES
