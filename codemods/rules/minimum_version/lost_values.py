"""What a search can still find in a value that the model has given up on.

It gives up on too many variants, and on what `cmake_parse_arguments()`, `string(REPLACE)` or a
join makes. The text that the project put into such a value is mostly still there.
"""

from collections.abc import Iterator
from typing import NamedTuple

from codemods.language.references import references
from codemods.language.roles import Access, Kind, Result
from codemods.model.graphs import reachable
from codemods.model.model import Model
from codemods.model.patterns import Hole, Pattern
from codemods.model.values import Value
from codemods.project.listfile import Site

_KEEPING_TEXT = ("APPEND", "PREPEND", "CONCAT", "JOIN", "REPLACE")
_GIVING = ("function", "macro", "cmake_parse_arguments")
_MOST_MENTIONS = 500
_STORED = (Kind.VARIABLE, Kind.CONCATENATION)


class _Source(NamedTuple):
    """An argument that goes into the value."""

    site: Site
    text: str
    is_whole: bool
    """Whether its items are items of the value too, and not just parts of those."""


def with_sources(model: Model, site: Site, text: str) -> Value:
    """The value, and as further items all that is seen to go into it. They prove nothing."""
    sources = list(reachable([_Source(site, text, True)], lambda each: _sources_of(model, each)))
    replacing = [each.site for each in sources[1:] if each.site.words[0] == "REPLACE"]
    gone = {word for each in replacing for word in model.value(each, each.words[1]).words}

    def what_stays(part: str) -> str:
        for word in sorted(gone):
            part = part.replace(word, "")
        return part

    items, parts = set[Pattern](), set[Pattern]()
    for source in sources:
        found = model.analysis(_items_of, source.site, source.text)
        (items if source.is_whole else parts).update(found)
    texts = {what_stays(text) for part in parts for text in part.known}
    items.update(Pattern.of(Hole.ANY, text, Hole.ANY) for text in texts)
    value = model.value(site, text)
    return value._replace(singles=value.singles | items)


def _followed(model: Model, site: Site, text: str) -> list[str]:
    """Of a variable that a file names ever so often, each read would go through each write."""
    names = [each.name for each in references(text)] if model.value(site, text).is_computed else []
    return [name for name in names if len(site.file.offsets_of(name)) <= _MOST_MENTIONS]


def _items_of(model: Model, site: Site, text: str) -> frozenset[Pattern]:
    """One call of a wrapper shows more than all of them together."""
    value = model.value(site, text)
    names = _followed(model, site, text)
    is_given = any(w.name in _GIVING for name in names for w in model.reaching(site, name).traced)
    runs = model.runs(site, text) if is_given else []
    return value.seen_items.union(*(run.value(site, text).seen_items for run in runs))


def _sources_of(model: Model, source: _Source) -> Iterator[_Source]:
    site, text, is_whole = source
    for name in _followed(model, site, text):
        whole = f"${{{name}}}"
        for write in model.reaching(site, name).traced:
            # A wrapper that is given the name would bring in the values of all its calls.
            call = model.call(write) if name in write.words else None
            is_list = bool(call and call.result is Result.ITEMS)
            if not call or not (is_list or write.words[0] in _KEEPING_TEXT):
                continue
            stays_whole = is_whole and is_list and text == whole
            for word, role in zip(write.words, call.roles, strict=True):
                given = f"${{{word}}}" if Access.READ in role.access else word
                is_input = Access.READ in role.access or role.kind in _STORED
                # What a list held before is among the traced writes already.
                if is_input and not (is_list and given == whole):
                    yield _Source(write, given, stays_whole)
