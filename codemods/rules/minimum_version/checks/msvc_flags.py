"""CMP0092 and CMP0117 take a flag out of MSVC's defaults, where projects used to replace it."""

import re
from collections.abc import Iterator

from codemods.cst import If
from codemods.language.conditions import comparisons_among
from codemods.project.listfile import Site
from codemods.rules.minimum_version.checks.languages import enabled_by, enabled_languages
from codemods.rules.minimum_version.triggers import Scan, Trigger, Verdict

# For each policy: the flag, a search for it in what is replaced, and the languages that had it.
_FLAGS = {
    "CMP0092": ("/W3", r"[-/\]]W(3|\[|\.)", ("C", "CXX")),
    "CMP0117": ("/GR", r"[-/\]]GR\b(?!-(?!\?))", ("CXX",)),
}


def replaced_flags(scan: Scan) -> Iterator[Trigger]:
    flag, pattern, languages = _FLAGS[scan.policy]
    for site in scan.project.calls("string"):
        start = scan.top_project(site) if _relies_on_default(site, pattern) else None
        if not start or not scan.applies(start):
            continue
        code = f"if(MSVC)\n  # CMake no longer adds {flag}, which the project replaces.\n"
        for language in sorted(enabled_languages(scan, start).intersection(languages)):
            code += f'  set(CMAKE_{language}_FLAGS "{flag} ${{CMAKE_{language}_FLAGS}}")\n'
        edit = start.file.insert_after(start.statement, code + "endif()")
        # Before its language is enabled, a variable would hide the default flags.
        if enabled_languages(scan, start).intersection(languages) <= enabled_by(start):
            yield scan.trigger(site, Verdict.KEEP, [edit])._replace(decided_at=start)
        else:
            yield scan.trigger(site)._replace(decided_at=start)


def _relies_on_default(site: Site, pattern: str) -> bool:
    words = site.words[1:] if site.words[:1] == ["REGEX"] else site.words
    if words[:1] != ["REPLACE"] or len(words) < 3 or not re.search(pattern, words[1]):
        return False
    # To remove a flag that is not there does no harm.
    return bool(words[2].strip()) and not _has_fallback(site.parent)


def _has_fallback(head: Site | None) -> bool:
    """Whether an `if(... MATCHES ...)` has an `else()` for flags that lack the default."""
    if not head or head.name != "if" or not isinstance(head.statement, If):
        return False
    has_else = head.statement.clauses[-1].head.name.lower() == "else"
    return has_else and any(t.operator == "MATCHES" for t in comparisons_among(head.arguments))
