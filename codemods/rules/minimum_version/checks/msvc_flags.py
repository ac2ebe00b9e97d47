"""The policies that take a flag out of MSVC's defaults, where projects used to replace it."""

import re
from collections.abc import Iterator

from codemods.cst import If
from codemods.language.conditions import comparisons_among
from codemods.project.listfile import Site
from codemods.rules.minimum_version.triggers import Scan, Trigger, Verdict, check

_FLAGS = {
    "CMP0091": (r"/M[DT]d?\b", "/MD", "set CMAKE_MSVC_RUNTIME_LIBRARY"),
    "CMP0092": (r"/W(3|\[)", "/W3", "add the level that is wanted"),
    "CMP0117": (r"/GR\b(?!-)", "/GR", "add /GR- where it is wanted"),
    "CMP0141": (r"/Z[iI7]\b", "/Zi", "set CMAKE_MSVC_DEBUG_INFORMATION_FORMAT"),
}
# CMake now adds its own flag behind these.
_RIVALS = {"CMP0091": r"/MTd?\b", "CMP0141": r"/Z[I7]\b"}


@check(*_FLAGS)
def replaced_flags(scan: Scan) -> Iterator[Trigger]:
    pattern, flag, advice = _FLAGS[scan.policy]
    for site in scan.project.calls("string", "set"):
        if re.search(pattern, site.command.text) and _relies_on_default(scan, site, pattern):
            message = f"CMAKE_<LANG>_FLAGS no longer holds {flag}, so this does nothing; {advice}"
            yield Trigger(site, Verdict.DOUBT, message, decided_at=scan.top_project(site))


def _relies_on_default(scan: Scan, site: Site, pattern: str) -> bool:
    words = site.words[1:] if site.words[0] == "REGEX" else site.words
    is_replacement = words[0] == "REPLACE" and len(words) > 2 and bool(re.search(pattern, words[1]))
    if rival := _RIVALS.get(scan.policy):
        is_in_flags = any(re.fullmatch(r"CMAKE_\w+_FLAGS\w*", word) for word in words[:2])
        return is_replacement or (is_in_flags and bool(re.search(rival, site.command.text)))
    return is_replacement and bool(words[2].strip()) and not _has_fallback(site.parent)


def _has_fallback(head: Site | None) -> bool:
    """Whether an `if(... MATCHES ...)` has an `else()` for flags that lack the default."""
    if not head or head.name != "if" or not isinstance(head.statement, If):
        return False
    has_else = head.statement.clauses[-1].head.name.lower() == "else"
    return has_else and any(t.operator == "MATCHES" for t in comparisons_among(head.arguments))
