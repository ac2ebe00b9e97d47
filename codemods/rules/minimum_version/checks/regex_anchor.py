"""The policies on regular expressions."""

import re
from collections.abc import Iterator

from codemods.cst.arguments import offset_in_value
from codemods.model.visibility import reader_of_match
from codemods.project.edits import Edit
from codemods.project.listfile import Site
from codemods.rules.minimum_version.matching import matches
from codemods.rules.minimum_version.triggers import Scan, Trigger

_ATOM = r"(?:\[[^]]+\]|\\\\.|[^][\\^$.*+?()|])"
_ONE_ATOM = re.compile(rf"\^{_ATOM}")
_MATCHES_ONCE = re.compile(
    r"[^|]*(\$|\.[*+])\)*|\^[^|]*\.[*+][^|]*"  # It takes all the rest.
    rf"|\^\(?({_ATOM})[*+](.*\2[*+])?\)?"  # It takes all that could start another match.
    r"|\^\(?[-<]*\w{4}[^|]*"  # A word does not stand twice in a row.
)


def regex_anchor(scan: Scan) -> Iterator[Trigger]:
    """CMP0186: in repeated searches, `^` matches only at the start of the text."""
    for site in scan.calls("string", "list"):
        replacement: str | None
        match site.words:
            case ["REGEX", "REPLACE", _, _, _, *rest]:
                pattern, replacement, text = site.arguments[2], site.words[3], "".join(rest)
            case ["REGEX", "MATCHALL", _, _, *rest]:
                pattern, replacement, text = site.arguments[2], None, "".join(rest)
            case ["TRANSFORM", name, "REPLACE", _, replacement, *_]:
                pattern, text = site.arguments[3], f"${{{name}}}"
            case _:
                continue
        expressions = (item.filled("some") for item in scan.value(site, pattern).items)
        if not any(_may_repeat(scan, site, expression, text) for expression in expressions):
            continue
        at = offset_in_value(pattern, len(pattern.value))
        is_plain = _ONE_ATOM.fullmatch(pattern.value) and replacement == ""
        # The edit makes the match longer.
        is_plain = is_plain and not reader_of_match(scan.model, site)
        yield scan.trigger(site, [Edit(site.file.path, at, at, "+")] if is_plain else [])


def _may_repeat(scan: Scan, site: Site, expression: str, text: str) -> bool:
    if not re.search(r"(^|[(|])\^", expression):
        return False
    value = scan.model.value(site, text)
    prefix = re.fullmatch(r"\^([\w/-]+)", expression)
    if prefix and any(item.start.startswith(prefix[1] * 2) for item in value.items):
        return True
    return not (prefix and value.is_known) and not _MATCHES_ONCE.fullmatch(expression)


def matches_across_strings(scan: Scan) -> Iterator[Trigger]:
    """CMP0159: `file(STRINGS REGEX)` used to leave `CMAKE_MATCH_<n>` alone."""
    for site in matches(scan):
        if "REGEX" in site.words and (reader := reader_of_match(scan.model, site)):
            yield scan.trigger(site, also_runs=[reader])
