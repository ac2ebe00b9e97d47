"""The policies that take a flag out of MSVC's defaults, where projects used to change it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from codemods.cst import If
from codemods.language.conditions import comparisons_among
from codemods.model.model import Model
from codemods.project.edits import Edit
from codemods.project.listfile import Site
from codemods.rules.minimum_version.checks.languages import enabled_by, enabled_languages
from codemods.rules.minimum_version.matching import holds_any
from codemods.rules.minimum_version.triggers import Scan, Trigger


class Default(NamedTuple):
    flags: dict[str, str]
    """By what follows `CMAKE_<LANG>_FLAGS` in the name of the variable that held each."""
    kin: str
    """A search for the flag, and for those that override it."""
    variable: str = ""
    """CMake now adds the flag that this chooses. Without one, the flag is just gone."""
    languages: tuple[str, ...] = ("C", "CXX")


DEFAULTS = {
    "CMP0091": Default(
        {"_DEBUG": "/MDd", "_RELEASE": "/MD", "_MINSIZEREL": "/MD", "_RELWITHDEBINFO": "/MD"},
        r"M[DT]d?",
        "CMAKE_MSVC_RUNTIME_LIBRARY",
    ),
    "CMP0092": Default({"": "/W3"}, r"W3"),
    "CMP0117": Default({"": "/GR"}, r"GR", languages=("CXX",)),
    "CMP0141": Default(
        {"_DEBUG": "/Zi", "_RELWITHDEBINFO": "/Zi"},
        r"Z[iI7]",
        "CMAKE_MSVC_DEBUG_INFORMATION_FORMAT",
    ),
    "CMP0184": Default({"_DEBUG": "/RTC1"}, r"RTC\w+", "CMAKE_MSVC_RUNTIME_CHECKS"),
}
_ANY_FLAG = re.compile(rf"_FLAGS_|[-/\]](?:{'|'.join(each.kin for each in DEFAULTS.values())})\b")
_FLAGS = re.compile(r"CMAKE_.+_FLAGS_.+")
_FOR_MSVC = re.compile(r"(^|\s)/(D ?\w|[OZGW]\w{1,3}\b|EH|M[DT])")
_WITHOUT_THESE_FLAGS = {"RC", "ASM", "ASM_NASM", "ASM_MASM", "OBJC", "OBJCXX", "CSharp"}


def changed_defaults(scan: Scan) -> Iterator[Trigger]:
    for start, sites in relying_on_default(scan).items():
        edits = putting_back(scan, start, sites)
        yield from (scan.trigger(site, edits, decided_at=start) for site in sites)


def relying_on_default(scan: Scan) -> dict[Site, list[Site]]:
    """The commands that replace, override, drop or test the flag, by their top `project()`."""
    default, found = DEFAULTS[scan.policy], defaultdict(list)
    may_bear = re.compile(rf"_FLAGS_|[-/\]]{default.kin}\b")
    for site in scan.model.analysis(_with_flags):
        if replacement(site):
            relies = _replaces(scan, site, default)
        elif may_bear.search(site.command.text):
            relies = _tests(site, default) or _overrides(scan, site, default)
        else:
            continue
        if relies and (start := scan.top_project(site)) and scan.applies(start):
            found[start].append(site)
    return found


def _with_flags(model: Model) -> list[Site]:
    """The commands that may replace a flag, or that have one or a variable for them."""
    sites = model.project.calls("string", "set", "if", "elseif")
    return [site for site in sites if replacement(site) or _ANY_FLAG.search(site.command.text)]


def replacement(site: Site) -> list[str]:
    """The words of a `string(REPLACE)` from its pattern on; none for another command."""
    if site.name != "string":
        return []
    words = site.words[1:] if site.words[:1] == ["REGEX"] else site.words
    return words[1:] if words[:1] == ["REPLACE"] and len(words) >= 5 else []


def replaced(site: Site, flag: str) -> str | None:
    """What a `string(REPLACE)` makes of a flag; None if that is not known."""
    pattern, text, *_ = replacement(site)
    if re.search(r"[\\{]", pattern + text):
        return None
    try:
        return re.sub(pattern if site.words[0] == "REGEX" else re.escape(pattern), text, flag)
    except re.error:
        return None


def _replaces(scan: Scan, site: Site, default: Default) -> bool:
    pattern, text, *_ = replacement(site)
    flags = set(default.flags.values())
    if "{" in pattern and "flag" in site.command.text.lower():
        pattern = " ".join(map(str, scan.model.value(site, pattern).seen_items))
    # Such as /M, then the rest of the flag or a choice of letters.
    if not re.search(rf"^{default.kin}$|[-/\])]({default.kin}|{min(flags)[1]}\w*[\[(.])", pattern):
        return False
    # To remove a flag that is just gone does no harm.
    if not default.variable and (not text.strip() or _has_fallback(site.parent)):
        return False
    among_others = [f" {dash}{flag[1:]} " for flag in flags for dash in "/-"]
    is_longer = any(flag in pattern.split() for flag in flags)
    return is_longer or any(replaced(site, flag) != flag for flag in among_others)


def _has_fallback(head: Site | None) -> bool:
    """Whether an `if(... MATCHES ...)` has an `else()` for flags that lack the default."""
    if not head or head.name != "if" or not isinstance(head.statement, If):
        return False
    return head.statement.has_else and any(
        t.operator == "MATCHES" for t in comparisons_among(head.arguments)
    )


def _tests(site: Site, default: Default) -> bool:
    """A test around the flag's replacement is judged with that."""
    flag = min(default.flags.values())[1:]
    name = "_FLAGS_" if default.variable else "_FLAGS"
    if not re.search(rf"{name}\S* +MATCHES +\S*[-/\]]{flag}\b(?!-)", " ".join(site.words)):
        return False
    return not any(s.parent is site and replacement(s) for s in site.file.calls("string"))


def _overrides(scan: Scan, site: Site, default: Default) -> bool:
    """Whether it gives a configuration other flags, behind which CMake now adds its own."""
    words = site.words[site.name == "string" :]
    if site.name not in ("set", "string") or not (words and default.variable):
        return False
    name = words[0]
    if not (name.startswith("${") or _FLAGS.fullmatch(name)):
        return False
    names = [item for item in scan.model.value(site, name).seen_items if item.start[:6] == "CMAKE_"]
    usual = set()
    for end, flag in default.flags.items():
        variables = [f"CMAKE_{each}_FLAGS{end}" for each in ("C", "CXX")]
        variables += [f"{variable}_INIT" for variable in variables]
        if any(item.fits(variable) for item in names for variable in variables):
            usual.add(flag[1:])
    if not usual:
        return False
    added = " ".join(words[1:]).replace(f"${{{name}}}", "")
    texts = " ".join(map(str, scan.model.value(site, added).seen_items))
    if given := set(re.findall(rf"[-/]({default.kin})\b", texts)):
        return given != usual
    keeps_the_rest = site.name == "string" or f"{{{name}}}" in site.command.text
    return not keeps_the_rest and (bool(_FOR_MSVC.search(texts)) or _is_for_msvc(scan, site))


def _is_for_msvc(scan: Scan, site: Site) -> bool:
    """Under a test for it, or under none in a project that knows it."""
    heads = [head for head in site.enclosing() if head.opener.name == "if"]
    if not heads:
        return site.file.is_directory and holds_any(scan.project, ["MSVC"])
    return any("MSVC" in h.words and "NOT" not in h.words and h.name != "else" for h in heads)


def putting_back(scan: Scan, start: Site, sites: list[Site]) -> list[Edit]:
    """Puts the flag where CMake had it. Under a parent project, that one decides the policy."""
    default = DEFAULTS[scan.policy]
    languages = enabled_languages(scan, start) - _WITHOUT_THESE_FLAGS
    if not enabled_by(start) or (default.variable and not languages <= {"C", "CXX"}):
        return []
    if _may_force_the_cache(scan, default) or any(_is_early(scan, s, start) for s in sites):
        return []
    flag = min(default.flags.values())
    test = "MSVC AND CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR"
    lines = [f"# CMake no longer puts {flag} into the flags, where the project changes it."]
    if default.variable:
        test += f"\n   AND NOT DEFINED {default.variable}"
        lines.append(f'set({default.variable} "")')
    for language in sorted(languages.intersection(default.languages)):
        # Before its language is enabled, the variable itself would hide the other default flags.
        initial = "" if language in enabled_by(start) else "_INIT"
        for end, flag in default.flags.items():
            name = f"CMAKE_{language}_FLAGS{end}{initial}"
            lines.append(f'set({name} "{flag} ${{{name}}}")')
    code = "\n  ".join([f"if({test})", *lines]) + "\nendif()"
    return [start.file.insert_after(start.statement, code)]


def _may_force_the_cache(scan: Scan, default: Default) -> bool:
    """The variables that are put back would hide such an entry, or pile up in it."""
    for site in scan.project.calls("set"):
        if "CACHE" in site.command.text and not {"FORCE", "INTERNAL"}.isdisjoint(site.words):
            names = [f"CMAKE_{each}_FLAGS{end}" for each in ("C", "CXX") for end in default.flags]
            for item in scan.model.value(site, site.arguments[0]).seen_items:
                if item.start.startswith("CMAKE_") and any(map(item.fits, names)):
                    return True
    return False


def _is_early(scan: Scan, site: Site, start: Site) -> bool:
    """Whether it runs before `project()` is over, so that the flag would come on top of it."""
    if any(word.endswith("_INIT") for word in site.words[:2]):
        return True
    steps = scan.model.during(site, start.unit)
    return scan.model.roles(site.file).is_toolchain or any(s.offset <= start.offset for s in steps)
