"""The policies on `list()`."""

import re
from collections.abc import Iterator

from codemods.model.patterns import Pattern
from codemods.rules.minimum_version.triggers import Scan, Trigger

# For each form, where its indexes stand among the arguments.
_INDEXES = {
    "GET": slice(2, -1),
    "INSERT": slice(2, 3),
    "SUBLIST": slice(2, 4),
    "REMOVE_AT": slice(2, None),
}
_NUMBER = re.compile(r"\s*[-+]?\d{1,9}")


def empty_items(scan: Scan) -> Iterator[Trigger]:
    """CMP0007: every form that reads a list used to drop its empty items."""
    for site in scan.calls("list"):
        if not site.words[1:] or site.words[0] in ("APPEND", "PREPEND"):
            continue
        value = scan.model.value(site, f"${{{site.words[1]}}}")
        has_empty_item = Pattern() in value.firsts | value.middles | value.lasts
        is_suspect = scan.asks_for_old(site) and not value.is_known
        if has_empty_item or value.is_computed or is_suspect:
            yield scan.trigger(site)


def bad_indexes(scan: Scan) -> Iterator[Trigger]:
    """CMP0121: an index used to count as the number that it starts with."""
    for site in scan.calls("list"):
        for argument in site.arguments[_INDEXES.get(site.words[0], slice(0))]:
            if _NUMBER.fullmatch(argument.value):
                continue
            value = scan.model.value(site, argument)
            # A value that may come from anywhere in the project holds words that never get here.
            is_traced = value.is_complete or "{" not in argument.text
            is_no_number = not all(_NUMBER.fullmatch(item.filled("0")) for item in value.items)
            if (is_traced and is_no_number) or (scan.asks_for_old(site) and not value.is_known):
                yield scan.trigger(site)
