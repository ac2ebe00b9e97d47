"""CMP0186: in repeated searches, `^` matches only at the start of the text."""

import re
from collections.abc import Iterator

from codemods import Edit, Site, cst
from codemods.rules.minimum_version.triggers import Scan, Trigger, Verdict, check

_ATOM = r"(?:\[[^]]+\]|\\\\.|[^][\\^$.*+?()|])"
_ONE_ATOM = re.compile(rf"\^{_ATOM}")
# After such a match, the rest is empty, or cannot start another.
_MATCHES_ONCE = re.compile(
    rf"[^|]*(\$|\.[*+]\)*)|\^\(?{_ATOM}[*+]\)?|\^[^|]*\.[*+][^|]*|\(?\^.*\$\)?"
)


@check("CMP0186", keeps="the repeated matching of ^ in regular expressions")
def regex_anchor(scan: Scan) -> Iterator[Trigger]:
    message = "^ now matches only once here; write the repetition into the expression"
    for site in scan.calls("string", "list"):
        if not (arguments := _pattern_and_replacement(site)):
            continue
        pattern, *replacement = arguments
        texts = [item.filled("x") for item in scan.model.value(site, pattern).items]
        if _ONE_ATOM.fullmatch(pattern.value) and [a.text for a in replacement] == ['""']:
            at = pattern.end - isinstance(pattern, cst.Quoted)
            yield Trigger(site, Verdict.KEEP, message, [Edit(site.file.path, at, at, "+")])
        elif any(re.search(r"(^|[(|])\^", t) and not _MATCHES_ONCE.fullmatch(t) for t in texts):
            yield Trigger(site, Verdict.PIN, message)


def _pattern_and_replacement(site: Site) -> list[cst.Argument]:
    match site.words:
        case ["REGEX", "REPLACE", *_]:
            return list(site.arguments[2:4])
        case ["REGEX", "MATCHALL", *_]:
            return list(site.arguments[2:3])
        case ["TRANSFORM", _, "REPLACE", *_]:
            return list(site.arguments[3:5])
    return []
