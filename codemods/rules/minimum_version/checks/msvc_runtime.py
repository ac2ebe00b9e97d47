"""CMP0091: MSVC's runtime is chosen by a variable, and no longer by `/MD` in the flags."""

import re
from collections import defaultdict
from collections.abc import Iterator

from codemods.cst.nodes import Block
from codemods.project.edits import Edit
from codemods.project.listfile import Listfile, Site
from codemods.rules.minimum_version.checks.languages import enabled_languages
from codemods.rules.minimum_version.matching import sites_holding
from codemods.rules.minimum_version.triggers import COMPILED, Scan, Trigger, Verdict

_STATIC = 'set(CMAKE_MSVC_RUNTIME_LIBRARY "MultiThreaded$<$<CONFIG:Debug>:Debug>")'
_FIRST_WITH_VARIABLE = (3, 15)
_DEFAULTS = {"DEBUG": "/MDd", "RELEASE": "/MD", "MINSIZEREL": "/MD", "RELWITHDEBINFO": "/MD"}
_SUFFIXES = {"C": (".c",), "CXX": (".cc", ".cpp", ".cxx", ".C")}
_RUNTIME = re.compile(r"[-/\]]M[DT\[(]")
_ADDS_STATIC = re.compile(r"[-/]MTd?\b")
_FLAGS = re.compile(r"CMAKE_\w+_FLAGS\w*")


def runtime_flags(scan: Scan) -> Iterator[Trigger]:
    by_body: dict[tuple[Listfile, Site | None], list[Site]] = defaultdict(list)
    for site in dict.fromkeys(sites_holding(scan.project, ["MD", "MDd", "MT", "MTd", "M"])):
        start = scan.top_project(site)
        if site.name not in ("string", "set") or not start or not scan.applies(start):
            continue
        if _changes_the_default(site):
            outermost = _only_for(site)
            by_body[outermost.file, outermost.parent].append(site)
        elif _adds_static_runtime(site):
            # CMake now adds its own flag behind it.
            yield scan.trigger(site)._replace(decided_at=start)
    for sites in by_body.values():
        edits = _choosing_static(scan, sites)
        for site in sites:
            trigger = scan.trigger(site, Verdict.KEEP if edits else Verdict.DOUBT, edits)
            yield trigger._replace(decided_at=scan.top_project(site))


def _replacement(site: Site) -> list[str]:
    """The words of a `string(REPLACE)` from its pattern on; none for another command."""
    words = site.words[1:] if site.words[0] == "REGEX" else site.words
    is_one = site.name == "string" and words[:1] == ["REPLACE"] and len(words) >= 5
    return words[1:] if is_one else []


def _replaced(site: Site, flag: str) -> str | None:
    """What the command makes of a flag; None if that is not known."""
    pattern, text, *_ = _replacement(site)
    if re.search(r"[\\{]", pattern + text):
        return None
    try:
        return re.sub(pattern if site.words[0] == "REGEX" else re.escape(pattern), text, flag)
    except re.error:
        return None


def _changes_the_default(site: Site) -> bool:
    words = _replacement(site)
    if not words or not _RUNTIME.search(words[0]):
        return False
    return any(_replaced(site, flag) != flag for flag in ("/MD", "/MDd", "-MD"))


def _adds_static_runtime(site: Site) -> bool:
    is_in_flags = any(map(_FLAGS.fullmatch, site.words[:2])) and not _replacement(site)
    return is_in_flags and bool(_ADDS_STATIC.search(site.command.text))


def _only_for(site: Site) -> Site:
    """The command, or the loop and the test for the flag that hold nothing else."""
    while (head := site.parent) and isinstance(head.statement, Block):
        clauses = head.statement.clauses
        is_test = head.name == "if" and len(head.words) == 3 and head.words[1] == "MATCHES"
        is_for_flags = head.name == "foreach" or (is_test and _RUNTIME.search(head.words[2]))
        if not is_for_flags or clauses[1:] or clauses[0].body[1:]:
            break
        site = head
    return site


def _choosing_static(scan: Scan, sites: list[Site]) -> list[Edit]:
    """No edits unless the commands give every target of the folder the static runtime."""
    statements = [_only_for(site) for site in sites]
    first, file = statements[0], statements[0].file
    if not _covers_all(scan, sites) or not _reaches_all_targets(scan, first):
        return []
    if any(_RUNTIME.search(head.command.text) for head in first.enclosing()):
        return []
    if scan.target.lower < _FIRST_WITH_VARIABLE:
        # An older CMake still needs the replacement.
        return [file.insert_before(first.statement, _STATIC)]
    edits = [file.replace(first.statement, _STATIC)]
    return edits + file.remove_statements([site.statement for site in statements[1:]], edits)


def _covers_all(scan: Scan, sites: list[Site]) -> bool:
    """Whether each configuration of each language that has sources gets `/MT` for `/MD`."""
    start = scan.top_project(sites[0])
    languages = enabled_languages(scan, start) if start else set()
    for language in languages.intersection(_SUFFIXES):
        if not any(path.endswith(_SUFFIXES[language]) for path in scan.project.other_files):
            continue
        for configuration, default in _DEFAULTS.items():
            flag: str | None = default
            for site in sites:
                variables = scan.model.value(site, _replacement(site)[2]).words
                if flag and f"CMAKE_{language}_FLAGS_{configuration}" in variables:
                    flag = _replaced(site, flag)
            if not flag or flag.strip()[1:] != default[1:].replace("D", "T"):
                return False
    return True


def _reaches_all_targets(scan: Scan, site: Site) -> bool:
    """The flags held for a whole folder, and the variable holds only for the targets below it."""
    if site.definition and site.definition.name == "function":
        return False
    for other in site.file.sites_by_unit[site.unit]:
        is_beside = other.outermost() is site.outermost() or other.parent is site.parent
        leaves_scope = not {"CACHE", "PARENT_SCOPE"}.isdisjoint(other.words)
        if is_beside and leaves_scope and re.match(r"\$\{|CMAKE_\w+_FLAGS", other.words[0]):
            return False
    folders = scan.directories(site)
    for target in scan.model.targets.all:
        if target.kind in COMPILED and not folders.isdisjoint(scan.directories(target.site)):
            if scan.may_precede(target.site, site):
                return False
    return True
