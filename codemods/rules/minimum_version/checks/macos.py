"""The policies that change a build only on macOS."""

import re
from collections.abc import Iterator

from codemods.cst.nodes import Argument, Block, leaves
from codemods.language.conditions import comparisons_among, truth
from codemods.project.edits import Edit
from codemods.project.listfile import Site
from codemods.rules.minimum_version.matching import holds_any
from codemods.rules.minimum_version.triggers import Scan, Trigger, Verdict

_COMPILER_ID = re.compile(r"(\$\{)?CMAKE_\w+_COMPILER_ID\}?")
_RPATH_SWITCH = re.compile(r"(CMAKE_)?(BUILD_WITH_INSTALL|SKIP(_BUILD|_INSTALL)?)_RPATH")
_ID_IN_EXPRESSION = re.compile(r"\$<\w+_COMPILER_ID:Clang>")
_MATCH_OR_ITS_USE = re.compile("CMAKE_MATCH_|MATCHES|REGEX")


def apple_clang(scan: Scan) -> Iterator[Trigger]:
    """CMP0025."""
    message = scan.row.message
    for site in scan.project.sites_with("Clang"):
        start = scan.top_project(site)
        if not start or "AppleClang" in site.command.text or not scan.applies(start):
            continue
        for edits in _widened_tests(site):
            if _has_branch_for_apple(site):
                effect = "Apple's compiler takes the branches for AppleClang"
                yield Trigger(site, Verdict.EFFECT, effect, decided_at=start)
            elif _is_before_a_use_of_a_match(site):
                yield Trigger(site, Verdict.DOUBT, message, decided_at=start)
            else:
                yield Trigger(site, Verdict.KEEP, message, edits, decided_at=start)
        if edits := _widened_expressions(site):
            yield Trigger(site, Verdict.KEEP, message, edits, decided_at=start)


def _widened_expressions(site: Site) -> list[Edit]:
    """A list of ids in one expression needs CMake 3.15."""
    edits = []
    for argument in site.arguments:
        for found in _ID_IN_EXPRESSION.finditer(argument.text):
            either = f"$<OR:{found[0]},{found[0].replace('Clang', 'AppleClang')}>"
            start, end = (argument.offset + at for at in found.span())
            edits.append(Edit(site.file.path, start, end, either))
    return edits


def _widened_tests(site: Site) -> Iterator[list[Edit]]:
    """For each comparison of a compiler's id with Clang, the edits that let AppleClang pass."""
    for test in comparisons_among(site.arguments):
        left, right = test.operands
        variable, name = (left, right) if right.value == "Clang" else (right, left)
        is_test = test.operator == "STREQUAL" and name.value == "Clang"
        if is_test and _COMPILER_ID.fullmatch(variable.value):
            pairs = zip(test.words, (variable.text, "MATCHES", '"^(Apple)?Clang$"'), strict=True)
            yield [site.file.replace(word, text) for word, text in pairs if word.text != text]


def _has_branch_for_apple(site: Site) -> bool:
    clauses = site.statement.clauses if isinstance(site.statement, Block) else ()
    words = (word for clause in clauses for word in leaves(clause.head.arguments))
    return any(word.value == "AppleClang" for word in words)


def _is_before_a_use_of_a_match(site: Site) -> bool:
    """MATCHES would clear the groups of an earlier match."""
    found = _MATCH_OR_ITS_USE.search(site.file.text, site.offset)
    return bool(found and found[0] == "CMAKE_MATCH_")


def macosx_rpath(scan: Scan) -> Iterator[Trigger]:
    """CMP0042."""
    for target in scan.targets("SHARED", "DEFAULT", "COMPUTED"):
        site = target.site
        own = scan.model.targets.properties_of(target, "MACOSX_RPATH")
        if own or scan.writes(site, "CMAKE_MACOSX_RPATH"):
            continue
        # Only a project that asks for OLD is known to rely on it.
        if asking := scan.policy_sources(site).old_lines:
            code = "set(CMAKE_MACOSX_RPATH OFF)"
            edits = [line.file.replace(line.command, code) for line in asking]
            message = f"install names now start with @rpath on macOS; to keep them, {code}"
            is_plain = all(line.words[1] == scan.policy for line in asking)
            yield Trigger(site, Verdict.KEEP if is_plain else Verdict.DOUBT, message, edits)
        elif target.kind != "DEFAULT" or scan.project.files_with("BUILD_SHARED_LIBS"):
            yield Trigger(site, Verdict.EFFECT, "install names start with @rpath on macOS")


def install_name(scan: Scan) -> Iterator[Trigger]:
    """CMP0068: the settings for `RPATH` used to decide the install name too."""
    has_name_folder = holds_any(scan.project, ["*INSTALL_NAME_DIR"])
    is_adapted = holds_any(scan.project, ["*BUILD_WITH_INSTALL_NAME_DIR"])
    for site in scan.calls("set", "set_property", "set_target_properties", holding="_RPATH"):
        for name, value in zip(site.words, site.arguments[1:], strict=False):
            is_off = truth(value.value) is False
            if is_off or not has_name_folder or not _RPATH_SWITCH.fullmatch(name):
                continue
            if "SKIP" in name:
                yield scan.trigger(site)
            elif not is_adapted:
                yield _following_rpath(scan, site, value)


def _following_rpath(scan: Scan, site: Site, value: Argument) -> Trigger:
    words = f"BUILD_WITH_INSTALL_NAME_DIR {value.text}"
    if site.name == "set_target_properties":
        edit = site.file.add_arguments(site.command, words, value)
    elif site.name == "set" and len(site.words) == 2:
        edit = site.file.insert_after(site.statement, f"set(CMAKE_{words})")
    else:
        return scan.trigger(site)
    return scan.trigger(site, Verdict.KEEP, [edit])
