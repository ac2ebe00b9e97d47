"""CMP0091: MSVC's runtime is chosen by a variable, and no longer by `/MD` in the flags."""

import re
from collections import defaultdict
from collections.abc import Iterator

from codemods.cst.nodes import Block
from codemods.project.edits import Edit
from codemods.project.listfile import Listfile, Site
from codemods.rules.minimum_version.checks.languages import enabled_languages
from codemods.rules.minimum_version.matching import sites_holding
from codemods.rules.minimum_version.triggers import (
    COMPILED,
    Scan,
    Trigger,
    Verdict,
    are_alternatives,
)

_FIRST_WITH_VARIABLE = (3, 15)
_DEFAULTS = {"Debug": "/MDd", "Release": "/MD", "MinSizeRel": "/MD", "RelWithDebInfo": "/MD"}
_SUFFIXES = {"C": (".c",), "CXX": (".cc", ".cpp", ".cxx", ".C")}
_RUNTIME = re.compile(r"[-/\]]M[DT\[(]")
_ADDS_STATIC = re.compile(r"[-/]MTd?\b")
_FLAGS = re.compile(r"CMAKE_(\w|\$\{\w+\})+_FLAGS_.+")


def runtime_flags(scan: Scan) -> Iterator[Trigger]:
    by_body: dict[tuple[Listfile, Site | None], list[Site]] = defaultdict(list)
    for site in dict.fromkeys(sites_holding(scan.project, ["MD", "MDd", "MT", "MTd", "M"])):
        start = scan.top_project(site)
        if site.name not in ("string", "set") or not start or not scan.applies(start):
            continue
        if _changes_the_default(site) or _adds_static_runtime(site):
            outermost = _only_for(site)
            by_body[outermost.file, outermost.parent].append(site)
    for sites in by_body.values():
        is_alone = all(s is sites or are_alternatives(s[0], sites[0]) for s in by_body.values())
        edits = _choosing_static(scan, sites, is_alone=is_alone)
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
    """To the flags of a configuration, behind which CMake now adds its own."""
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


def _choosing_static(scan: Scan, sites: list[Site], *, is_alone: bool) -> list[Edit]:
    """No edits unless one value of the variable does for a folder what the commands did."""
    statements = [_only_for(site) for site in sites]
    first, file = statements[0], statements[0].file
    dynamic = _left_dynamic(scan, sites)
    # Other commands may choose for the configurations that these leave alone.
    if dynamic is None or (dynamic and not is_alone) or not _reaches_all_targets(scan, first):
        return []
    if any(_RUNTIME.search(head.command.text) for head in first.enclosing()):
        return []
    runtime = "MultiThreaded$<$<CONFIG:Debug>:Debug>"
    runtime += "".join(f"$<$<CONFIG:{configuration}>:DLL>" for configuration in dynamic)
    code = f'set(CMAKE_MSVC_RUNTIME_LIBRARY "{runtime}")'
    # An older CMake still needs the replacement, and a set() may give other flags too.
    if scan.target.lower < _FIRST_WITH_VARIABLE or not all(map(_replacement, sites)):
        return [file.insert_before(first.statement, code)]
    edits = [file.replace(first.statement, code)]
    return edits + file.remove_statements([site.statement for site in statements[1:]], edits)


def _left_dynamic(scan: Scan, sites: list[Site]) -> list[str] | None:
    """The configurations that keep `/MD`; None unless the others get `/MT`, in all languages."""
    start = scan.top_project(sites[0])
    outcomes = set()
    for language in enabled_languages(scan, start).intersection(_SUFFIXES) if start else ():
        if not any(path.endswith(_SUFFIXES[language]) for path in scan.project.other_files):
            continue
        dynamic = []
        for configuration, default in _DEFAULTS.items():
            flag = _flag_in(scan, sites, f"CMAKE_{language}_FLAGS_{configuration.upper()}", default)
            if flag == default[1:]:
                dynamic.append(configuration)
            elif flag != default[1:].replace("D", "T"):
                return None
        outcomes.add(tuple(dynamic))
    if len(outcomes) != 1 or len(min(outcomes)) == len(_DEFAULTS):
        return None
    return list(min(outcomes))


def _flag_in(scan: Scan, sites: list[Site], variable: str, default: str) -> str | None:
    """The flag for the runtime that counts after the commands, without its slash."""
    flag: str | None = default
    for site in sites:
        words = _replacement(site)
        name = words[2] if words else next(filter(_FLAGS.fullmatch, site.words))
        items = scan.model.value(site, name).seen_items
        # A computed name is taken from a loop over the configurations that are built.
        if flag and any(item.start.startswith("CMAKE_") and item.fits(variable) for item in items):
            flag = _replaced(site, flag) if words else _ADDS_STATIC.findall(site.command.text)[-1]
    return flag and flag.strip()[1:]


def _reaches_all_targets(scan: Scan, site: Site) -> bool:
    """The flags held for a whole folder, and the variable holds only for the targets below it."""
    if site.definition and site.definition.name == "function":
        return False
    for other in site.file.sites_by_unit[site.unit]:
        is_beside = other.outermost() is site.outermost() or other.parent is site.parent
        leaves_scope = not {"CACHE", "PARENT_SCOPE"}.isdisjoint(other.words)
        if is_beside and leaves_scope and re.match(r"\$\{|CMAKE_\w+_FLAGS", other.words[0]):
            return False
    for directory in scan.directories(site):
        steps = [s for s in scan.model.during(site, directory) if s.name != "add_subdirectory"]
        last = max((step.offset for step in steps), default=0)
        for target in scan.model.targets.all:
            if target.kind in COMPILED and directory in scan.directories(target.origin):
                made = scan.model.during(target.origin, directory)
                if any(step.offset < last and step.name != "add_subdirectory" for step in made):
                    return False
    return True
