"""The policies on how a language is enabled and compiled."""

import re
from collections.abc import Iterator

from codemods.language.conditions import truth
from codemods.model.template_uses import expands_braces
from codemods.project.edits import Edit
from codemods.project.listfile import Site
from codemods.rules.minimum_version.checks.compile_checks import ALL_CHECKS
from codemods.rules.minimum_version.matching import holds_any, matches, sites_holding
from codemods.rules.minimum_version.properties import under_a_test
from codemods.rules.minimum_version.triggers import COMPILED, Scan, Trigger

_LANGUAGES = frozenset(
    "C CXX OBJC OBJCXX CUDA HIP ISPC Fortran Swift CSharp RC ASM ASM_NASM ASM_MASM".split()
)
_BUILD_TOOL = re.compile(
    r"(?i)(^|/)(configure|g?make|meson|cargo|scons|b2|pip3?|setup\.py)$|_MAKE_"
)
_SCRIPT = re.compile(r"[\w.+-]+\.(sh|bash|py|pl)$")
_FOR_MSVC = re.compile(r"MSVC\w*( (LESS|EQUAL|GREATER)\w* \d+)?|\S*COMPILER_ID\S* STREQUAL MSVC\w*")
_FIRST_WITH_OPTIONS_OF_SOURCES = (3, 11)
_COMPILER_VARIABLE = re.compile(r"\b(CC|CXX|FC)\b")


def extensions_without_standard(scan: Scan) -> Iterator[Trigger]:
    """CMP0128: `-std` is added only where the compiler's default is not what is asked for."""
    for language in ("C", "CXX"):
        extensions, standard = f"{language}_EXTENSIONS", f"{language}_STANDARD"
        if not holds_any(scan.project, ["*_EXTENSIONS", f"*{standard}"]):
            continue
        edits = _only_with_a_standard(scan, language)
        for target in scan.targets(*COMPILED):
            is_off = edits != [] and not all(map(truth, scan.settings(target, extensions)))
            switches = scan.setters(target, extensions) if is_off else []
            if not all(scan.always_has(target, standard, switch) for switch in switches):
                yield scan.trigger(target.site, edits or ())
            elif scan.settings(target, standard):
                effect = "a -std flag that only repeats the compiler's default can go"
                yield scan.effect(target.site, effect)
        for site in scan.calls(*ALL_CHECKS) if edits != [] else ():
            is_off = not all(map(truth, scan.values(site, f"CMAKE_{extensions}")))
            if is_off and not scan.values(site, f"CMAKE_{standard}"):
                yield scan.trigger(site, edits or ())


def _only_with_a_standard(scan: Scan, language: str) -> list[Edit] | None:
    """Has the extensions switched off only where the user gives a standard; None if it cannot."""
    extensions, standard = f"CMAKE_{language}_EXTENSIONS", f"CMAKE_{language}_STANDARD"
    edits = []
    for site in sites_holding(scan.project, [extensions, f"{language}_EXTENSIONS", "_EXTENSIONS"]):
        if site.name != "set" or site.words[0] != extensions or len(site.words) != 2:
            return None
        if not any(head.name == "if" and head.words == [standard] for head in site.enclosing()):
            code = "# Without a standard, this used to have no effect.\n"
            edits.append(site.file.insert_before(site.statement, code))
            edits.append(under_a_test(site, standard))
    # The project's own standards and features would no longer meet the setting.
    own = [f"*{language}_STANDARD", "target_compile_features", "*COMPILE_FEATURES"]
    return None if edits and holds_any(scan.project, own) else edits


def source_language(scan: Scan) -> Iterator[Trigger]:
    """CMP0119. MSVC was always told to compile a source as C++."""
    for site in matches(scan):
        language = dict(zip(site.words, site.words[1:], strict=False)).get("LANGUAGE")
        if language == "CXX" and any(map(_is_only_for_msvc, site.enclosing())):
            continue
        if language == "C" and (sources := _assembly_sources(scan, site)):
            code = (
                "# These are assembly, so take back the -x c that CMake adds.\n"
                f"set_property(SOURCE {sources} APPEND PROPERTY COMPILE_OPTIONS -x none)"
            )
            yield scan.trigger(site, [site.file.insert_after(site.statement, code)])
        else:
            yield scan.trigger(site)


def _is_only_for_msvc(head: Site) -> bool:
    if head.name not in ("if", "elseif") or "(" in head.words:
        return False
    alternatives = " ".join(head.words).split(" OR ")
    return all(any(map(_FOR_MSVC.fullmatch, each.split(" AND "))) for each in alternatives)


def _assembly_sources(scan: Scan, site: Site) -> str:
    """The arguments that name the sources, if those are assembly, which takes a GCC or its like."""
    setters = scan.project.calls("set_source_files_properties", "set_property")
    if any("COMPILE_OPTIONS" in s.words and s.words[0] != "TARGET" for s in setters):
        return ""
    ends = [at for at, word in enumerate(site.words) if word in ("PROPERTIES", "PROPERTY")]
    if not ends or scan.target.lower < _FIRST_WITH_OPTIONS_OF_SOURCES:
        return ""
    sources = site.arguments[site.name == "set_property" : ends[0]]
    for argument in sources:
        value = scan.model.value(site, argument)
        ends_of_names = {item.end[-2:] for item in value.seen_items if item.has_known_part}
        if value.is_computed or not ends_of_names or not ends_of_names <= {".S", ".s"}:
            return ""
    return " ".join(argument.text for argument in sources)


def object_names(scan: Scan) -> Iterator[Trigger]:
    """CMP0001: a stated minimum of 2.4 made CMake replace a source's extension, not add to it."""
    starts = {scan.top_project(site): site for site in matches(scan)}
    for start, site in starts.items():
        minimums = scan.policy_sources(site).raised
        if not start or not any(minimum.argument for minimum in minimums):
            continue
        code = "# Keep object files named a.o, not a.c.o.\n"
        for language in sorted(enabled_languages(scan, start)):
            code += f"set(CMAKE_{language}_OUTPUT_EXTENSION_REPLACE ON)\n"
        yield scan.trigger(site, [start.file.insert_after(start.statement, code)])


def cuda_architectures(scan: Scan) -> Iterator[Trigger]:
    """CMP0104: CMake used to add no flags for a GPU unless it was told to."""
    name = "CMAKE_CUDA_ARCHITECTURES"
    code = f"if(NOT DEFINED {name} AND NOT DEFINED ENV{{CUDAARCHS}})\n  set({name} OFF)\nendif()"
    for site in matches(scan):
        # The project's own default would no longer be taken, and an empty property is an error.
        is_in_use = holds_any(scan.project, [name])
        for write in scan.model.targets.properties("CUDA_ARCHITECTURES"):
            is_in_use |= not write.values
        is_doubted = is_in_use or (site.definition and site.definition.name == "function")
        edit = site.file.insert_before(site.statement, code)
        yield scan.trigger(site, [] if is_doubted else [edit])


def module_scanning(scan: Scan) -> Iterator[Trigger]:
    """CMP0155."""
    for site in matches(scan):
        if start := scan.top_project(site):
            edit = start.file.insert_after(start.statement, "set(CMAKE_CXX_SCAN_FOR_MODULES OFF)")
            yield scan.trigger(site, [edit])


def language_before_project(scan: Scan) -> Iterator[Trigger]:
    """CMP0165."""
    for site in scan.calls("enable_language"):
        start = scan.top_project(site)
        if not start:
            continue
        is_above = site.unit is start.unit and site.offset < start.offset
        if is_above or scan.surely_precedes(site, start):
            yield scan.trigger(site)


def languages_below(scan: Scan) -> Iterator[Trigger]:
    """CMP0220: a language used to hold only in the scope that enabled it."""
    for site in scan.calls("project", "enable_language"):
        start = scan.top_project(site)
        if start and (site.definition or scan.directories(site) != {start.file}):
            above = start.file.calls("project", "enable_language")
            if enabled_by(site).difference(*map(enabled_by, above)):
                yield scan.trigger(site)


def enabled_by(site: Site) -> set[str]:
    named = set(_LANGUAGES.intersection(site.words))
    is_default = site.name == "project" and not named and "NONE" not in site.words
    return {"C", "CXX"} if is_default else named


def enabled_languages(scan: Scan, start: Site) -> set[str]:
    """The languages of a top project, with those that its subdirectories add."""
    languages = enabled_by(start)
    for site in scan.project.calls("project", "enable_language"):
        if scan.model.during(site, start.unit):
            languages |= enabled_by(site)
    return languages


def reads_of_the_environment(scan: Scan) -> Iterator[Trigger]:
    """CMP0132. A script, and what runs before `project()`, only ever saw the user's `CC`."""
    sites, templates = list(matches(scan)), scan.model.templates
    for path, text in templates.texts.items():
        if "ENV{" in text and re.search(scan.row.matching, text):
            fillers = templates.commands_naming(path)
            sites += filter(expands_braces, fillers)
    for site in sites:
        start = scan.top_project(site)
        if start and scan.model.during(site, start.unit) and scan.may_precede(start, site):
            if scan.model.runners(site.unit).project:
                yield scan.trigger(site)


def compiler_in_environment(scan: Scan) -> Iterator[Trigger]:
    """CMP0132: programs that run during a first configure used to get `CC` and `CXX`."""
    for site in scan.calls("execute_process"):
        if scan.model.runners(site.unit).project and _may_read_the_compiler(scan, site):
            yield scan.trigger(site)


def _may_read_the_compiler(scan: Scan, site: Site) -> bool:
    for word, following in zip(site.words, [*site.words[1:], ""], strict=True):
        is_configure = word == "${CMAKE_COMMAND}" and following[:2] not in ("-E", "-P", "--")
        if is_configure or _BUILD_TOOL.search(word) or re.search(r"\$\{?(CC|CXX)\b(?!\})", word):
            return True
        if script := _SCRIPT.search(word):
            for path in scan.project.other_files_named(script[0]):
                if _COMPILER_VARIABLE.search(path.read_text(errors="replace")):
                    return True
    return False


def native_emulator(scan: Scan) -> Iterator[Trigger]:
    """CMP0158. With a toolchain file, or under a test for it, the build is a cross build."""
    for site in matches(scan):
        is_cross = any("CMAKE_CROSSCOMPILING" in head.words for head in site.enclosing())
        if not (is_cross or scan.model.roles(site.file).is_toolchain):
            yield scan.trigger(site)
