"""Variable references in an argument's text."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from codemods.cst.parser import MAX_DEPTH

_TOKEN = re.compile(r"\\.|\$(ENV|CACHE)?\{|\}", re.DOTALL)


class Reference(NamedTuple):
    """`${name}`, `$CACHE{name}` or `$ENV{name}`, from `start` to `end` of a text."""

    start: int
    end: int
    namespace: str
    name: str
    """As it is written, with any references inside it."""
    inner: tuple["Reference", ...]

    @property
    def name_start(self) -> int:
        return self.start + len(self.namespace) + 2


@lru_cache(maxsize=16384)
def references(text: str) -> tuple[Reference, ...]:
    """The outermost references in `text`."""
    found: list[Reference] = []
    unclosed: list[tuple[re.Match[str], list[Reference]]] = []
    for token in _TOKEN.finditer(text):
        if token[0][0] == "$" and len(unclosed) < MAX_DEPTH:
            unclosed.append((token, found))
            found = []
        elif token[0] == "}" and unclosed:
            opener, outer = unclosed.pop()
            name = text[opener.end() : token.start()]
            outer.append(
                Reference(opener.start(), token.end(), opener[1] or "", name, tuple(found))
            )
            found = outer
    return tuple(unclosed[0][1] if unclosed else found)


def all_references(text: str) -> Iterator[tuple[Reference, Reference | None]]:
    """Every reference in `text`, with the one in whose name it stands."""
    pending: list[tuple[Reference, Reference | None]] = [(r, None) for r in references(text)]
    pending.reverse()
    while pending:
        reference, outer = pending.pop()
        yield reference, outer
        pending += [(inner, reference) for inner in reversed(reference.inner)]
