"""CMP0186: in repeated searches, `^` matches only at the start of the text."""

import re
from collections.abc import Iterator

from codemods import cst
from codemods.project.edits import Edit
from codemods.project.listfile import Site
from codemods.rules.minimum_version.triggers import Scan, Trigger, Verdict, check

_ATOM = r"(?:\[[^]]+\]|\\\\.|[^][\\^$.*+?()|])"
_ONE_ATOM = re.compile(rf"\^{_ATOM}")
_MATCHES_ONCE = re.compile(
    r"[^|]*(\$|\.[*+])\)*|\^[^|]*\.[*+][^|]*"  # It takes all the rest.
    rf"|\^\(?({_ATOM})[*+](.*\2[*+])?\)?"  # It takes all that could start another match.
    r"|\^\(?\w{4}[^|]*"  # A word does not stand twice in a row.
)


@check("CMP0186", keeps="the repeated matching of ^ in regular expressions")
def regex_anchor(scan: Scan) -> Iterator[Trigger]:
    message = "^ now matches only once here; write the repetition into the expression"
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
        expressions = (item.filled("some") for item in scan.model.value(site, pattern).items)
        if not any(_may_repeat(scan, site, expression, text) for expression in expressions):
            continue
        if _ONE_ATOM.fullmatch(pattern.value) and replacement == "":
            at = pattern.end - isinstance(pattern, cst.Quoted)
            yield Trigger(site, Verdict.KEEP, message, [Edit(site.file.path, at, at, "+")])
        else:
            yield Trigger(site, Verdict.PIN, message)


def _may_repeat(scan: Scan, site: Site, expression: str, text: str) -> bool:
    if not re.search(r"(^|[(|])\^", expression):
        return False
    value = scan.model.value(site, text)
    prefix = re.fullmatch(r"\^([\w/-]+)", expression)
    if prefix and any(item.start.startswith(prefix[1] * 2) for item in value.items):
        return True
    is_known = value.is_complete and len(value.words) == len(value.items)
    return not (prefix and is_known) and not _MATCHES_ONCE.fullmatch(expression)
