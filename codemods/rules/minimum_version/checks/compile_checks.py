"""The policies that hand more of the settings on to checks, which can flip their results."""

import re
from collections.abc import Iterator
from functools import cache

from codemods.language.conditions import truth
from codemods.model.values import Value
from codemods.project.listfile import Site
from codemods.rules.minimum_version.around_checks import Stretches
from codemods.rules.minimum_version.lookups import name_set_by
from codemods.rules.minimum_version.matching import spellings_of
from codemods.rules.minimum_version.triggers import Scan, Trigger, Verdict

_OF_SOURCE = (
    "try_compile try_run check_source_compiles check_source_runs check_c_source_compiles "
    "check_c_source_runs check_cxx_source_compiles check_cxx_source_runs"
).split()
_OF_DECLARATIONS = (
    "check_symbol_exists check_cxx_symbol_exists check_struct_has_member check_type_size "
    "check_prototype_definition"
).split()
_OF_INCLUDES = ["check_include_file", "check_include_files", "check_include_file_cxx"]
_OF_LIBRARIES = ["check_function_exists", "check_library_exists", "check_variable_exists"]
_OF_FLAGS = ["check_c_compiler_flag", "check_cxx_compiler_flag", "check_compiler_flag"]
_WITHOUT_SYMBOLS = [*_OF_INCLUDES, *_OF_FLAGS, "check_type_size"]
ALL_CHECKS = [*_OF_SOURCE, *_OF_DECLARATIONS, *_OF_INCLUDES, *_OF_LIBRARIES, *_OF_FLAGS]

# What C's headers declare only from C11 on, or only before it, also with extensions.
_BY_C_STANDARD = re.compile(
    r"aligned_alloc|timespec_get|TIME_UTC|quick_exit|static_assert|max_align_t|\bgets\b|CMPLX"
    r"|_TRUE_MIN|_DECIMAL_DIG|_HAS_SUBNORM|_WIDTH\b|__STDC_|_Bool|\bbool\b|char(8|16|32)_t"
    r"|nullptr_t|unreachable|free_(aligned_)?sized|memset_explicit"
    r"|(stdatomic|stdalign|stdnoreturn|threads|uchar|stdbit|stdckdint)\.h"
)
_INTRINSICS = re.compile(r"#\s*include\s*<(\w*intrin|arm_\w+|altivec|cpuid)\.h>")
_BY_STANDARD_IN_SOURCE = re.compile(
    r"[#\[<&'\\]|::|//|\.\.|->|[\w=]\s*\{|\b(_[A-Z]\w+|__(func|cplusplus|cpp|STDC|has)\w*"
    r"|for|inline|restrict|typeof\w*|asm|auto|register|bool|true|false|nullptr|const(expr|eval|init)"
    r"|static_assert|thread_local|align(as|of)|decltype|noexcept|throw|override|final|using|default"
    r"|delete|template|class|enum|char\d+_t|co_\w+|concept|requires|import|module|operator)\b"
)
# What later standards of C added to the language or took from it, and code that cannot be seen.
_AFTER_C99 = re.compile(
    r"""\b(_[A-Z][a-z]\w+|_Decimal\d+|__has\w+|__VA_OPT__|true|false|nullptr|constexpr|auto"""
    r"""|typeof_unqual|thread_local|align(as|of)|noreturn|elifn?def|embed|typedef|union)\b"""
    r"""|\[\[|\b(u8|u|U)\\?["']|\d'\d|include\s*\\?"|\b(?!main)\w+\s*\(\s*\)\s*[;{]"""
)
_PROJECT_NAME = re.compile(r"[\w-]*[a-z][\w-]*")
_C_HEADER = re.compile(r"[\w/]+\.h|c(ctype|errno|limits|locale|signal|stdio|stdlib|string|time)")
# Flags with which a check's program builds exactly if it builds without.
_IDLE_LINKER_FLAG = re.compile(
    r"-(s|g\w*|O\w*|pg|pie|rdynamic|flto\S*|static-lib(gcc|stdc\+\+)|fprofile-arcs|ftest-coverage"
    r"|-coverage)|-Wl,(-z,\w+|-z,(max-page|stack)-size=\w+|-O\d|-s|-rpath[,=][^,]+|--gc-sections"
    r"|--as-needed|--no-undefined|--build-id\S*|--export-dynamic|--stack,\d+|--nxcompat"
    r"|--dynamicbase|--enable-auto-import|--(en|dis)able-new-dtags)"
    r"|(?i:/(DEBUG|INCREMENTAL|LARGEADDRESSAWARE|LTCG|MANIFEST|OPT|SAFESEH|STACK|IGNORE|PROFILE"
    r"|DYNAMICBASE|NXCOMPAT|VERSION|RELEASE|PDB|MAP|NOLOGO)\S*)"
)
# A sanitizer's library also defines functions that the system may lack, and does no more.
_IDLE_WITHOUT_SYMBOLS = re.compile(
    rf"{_IDLE_LINKER_FLAG.pattern}|-f(no-)?(sanitize\S*|omit-frame-pointer)"
)
_IDLE_COMPILER_FLAG = re.compile(
    r"-(g\w*|O\w*|pg|W(?!error)\S+)|[-/](D_?N?DEBUG|M[DT]d?|Z[iI7]|O\w+)"
)
_STRICT_MSVC_FLAG = re.compile(r"/(WX|we\d|Za|FI|T[CP]|permissive-|std:)")
_USUAL_LIBRARY = re.compile(r"(-l)?(m|c|dl|rt|pthread)|-pthread|.*::.*")
_LIBRARY_OF_SOME_SYSTEMS = re.compile(
    r"(?i)(-l)?(nsl|socket|resolv|util|network|ws2_32|wsock32|winmm|advapi32|iphlpapi|shell32"
    r"|crypt32|bcrypt|mswsock|kernel32|user32|gdi32)(\.lib)?"
)


def language_standard(scan: Scan) -> Iterator[Trigger]:
    """CMP0067: a check used to compile with the compiler's default standard."""
    if not any(scan.may_set(f"CMAKE_{language}_STANDARD") for language in ("C", "CXX")):
        return
    writes_of: dict[Site, list[Site]] = {}
    languages: dict[str, None] = {}
    for site in scan.calls(*_OF_SOURCE, *_OF_DECLARATIONS, *_OF_INCLUDES):
        for language in _languages(site):
            writes = scan.writes(site, f"CMAKE_{language}_STANDARD")
            if writes and _depends_on_standard(scan, site, language):
                writes_of.setdefault(site, []).extend(writes)
                languages[language] = None
    if not writes_of:
        return
    names, settings = [], []
    for language in languages:
        for part in ("STANDARD", "EXTENSIONS", "STANDARD_REQUIRED"):
            name = f"CMAKE_{language}_{part}"
            writes = [write for site in writes_of for write in scan.writes(site, name)]
            settings += writes
            # That the standard is required means nothing without one.
            if writes and part != "STANDARD_REQUIRED":
                names.append(name)
    stretches = Stretches(scan, names, list(writes_of))
    moving = stretches.moving(settings)
    for site, writes in writes_of.items():
        yield scan.trigger(site, moving or stretches.hiding(site, 'set({} "")'), also_runs=writes)


def _languages(site: Site) -> list[str]:
    if not site.name.startswith("try_"):
        return ["CXX" if "cxx" in site.name or "CXX" in site.words else "C"]
    if {"C_STANDARD", "CXX_STANDARD"} & set(site.words) or _builds_a_project(site):
        return []
    if found := re.search(r"\.(c|cc|cpp|cxx)\b", site.command.text):
        return ["C" if found[1] == "c" else "CXX"]
    return ["C", "CXX"]


def _builds_a_project(site: Site) -> bool:
    """Such a `try_compile()` has a project's name after two folders, and takes no settings."""
    words = site.words
    has_name = _PROJECT_NAME.fullmatch("".join(words[3:4]))
    has_sources = any(word.startswith("SOURCE") for word in words[1:3])
    is_old_form = site.name == "try_compile" and has_name and not has_sources
    return words[1:2] == ["PROJECT"] or bool(is_old_form)


def _depends_on_standard(scan: Scan, site: Site, language: str) -> bool:
    if not site.arguments[1:]:
        return True  # One variable brings all the arguments.
    if site.name in _OF_SOURCE:
        is_plain = _is_plain_source(scan, site)
        if is_plain and scan.values(site, "CMAKE_C_STANDARD").isdisjoint({"90", "..."}):
            return False
        code = _source_of(scan, site) if language == "C" else None
        return code is None or bool(_AFTER_C99.search(code)) or _is_felt_in_c(scan, site)
    is_include = site.name in _OF_INCLUDES
    if language == "CXX":
        # GCC and Clang give C++ all that the C library has, under any standard.
        headers = scan.model.value(site, site.arguments[0 if is_include else 1])
        is_of_c = all(map(_C_HEADER.fullmatch, headers.words)) and headers.is_known
        return site.name not in ("check_include_file_cxx", "check_cxx_symbol_exists") or not is_of_c
    return not is_include and _is_felt_in_c(scan, site)


def _is_felt_in_c(scan: Scan, site: Site) -> bool:
    """With extensions, the headers of C99 and later differ only in a few names."""
    has_extensions = all(map(truth, scan.values(site, "CMAKE_C_EXTENSIONS")))
    standards = scan.values(site, "CMAKE_C_STANDARD")
    if not has_extensions or not standards <= {"99", "11", "17"}:
        return True
    for argument in site.arguments[:2]:
        value = scan.model.value(site, argument)
        if value.is_computed or any(map(_BY_C_STANDARD.search, map(str, value.seen_items))):
            return True
    return False


def _source_of(scan: Scan, site: Site) -> str | None:
    if not site.name.startswith("check_"):
        return None
    return scan.model.value(site, site.arguments[site.name.startswith("check_source")]).literal


def _is_plain_source(scan: Scan, site: Site) -> bool:
    """Whether a check's code tries only a compiler's own features, in the oldest syntax."""
    code = _source_of(scan, site)
    return code is not None and not _BY_STANDARD_IN_SOURCE.search(_INTRINSICS.sub("", code))


def linker_flags(scan: Scan) -> Iterator[Trigger]:
    """CMP0056: a check used to link with the default flags, which the cache entry has too."""
    name = "CMAKE_EXE_LINKER_FLAGS"
    if scan.may_set(name):
        yield from _below_flags(scan, name, _IDLE_LINKER_FLAG, _IDLE_WITHOUT_SYMBOLS)


def flags_of_configuration(scan: Scan) -> Iterator[Trigger]:
    """CMP0066. Checks have a configuration only if the project gives one, or with MSVC."""
    chooses = bool(scan.project.files_with("CMAKE_TRY_COMPILE_CONFIGURATION"))
    for name in spellings_of(scan.project, ["CMAKE_C_FLAGS_*", "CMAKE_CXX_FLAGS_*"]):
        texts = [site.command.text for site in scan.project.sites_with(name)]
        is_for_msvc = name.endswith("_DEBUG") and any(map(_STRICT_MSVC_FLAG.search, texts))
        if (chooses or is_for_msvc) and not name.endswith("_INIT"):
            yield from _below_flags(scan, name, _IDLE_COMPILER_FLAG, _IDLE_COMPILER_FLAG)


def _below_flags(
    scan: Scan, name: str, idle: re.Pattern[str], idle_without_symbols: re.Pattern[str]
) -> Iterator[Trigger]:
    """The checks that run after the project has put more than idle flags into a variable."""
    threads = [site for site in scan.calls("find_package") if site.words[0] == "Threads"]

    @cache
    def counts(write: Site, flags: re.Pattern[str]) -> bool:
        # A toolchain file's flags always reached the checks.
        return not (
            scan.model.roles(write.file).is_toolchain or _adds_only(scan, write, name, flags)
        )

    writes_of: dict[Site, list[Site]] = {}
    for site in [*scan.calls(*ALL_CHECKS), *threads]:
        writes = scan.writes(site, name)
        flags = idle_without_symbols if site.name in _WITHOUT_SYMBOLS else idle
        if counting := [write for write in writes if counts(write, flags)]:
            writes_of[site] = counting
    if not writes_of:
        return
    stretches = Stretches(scan, [name], list(writes_of))
    for site, writes in writes_of.items():
        # Without the normal variable, the cache entry shows.
        is_cached = any("CACHE" in write.words for write in writes)
        yield scan.trigger(
            site, [] if is_cached else stretches.hiding(site, "unset({})"), also_runs=writes
        )


def _adds_only(scan: Scan, write: Site, name: str, idle: re.Pattern[str]) -> bool:
    if write.name != "set" and write.words[0] not in ("APPEND", "PREPEND"):
        return False
    words = write.words[1 if write.name == "set" else 2 :]
    for word in words[: words.index("CACHE")] if "CACHE" in words else words:
        added = word.replace(f"${{{name_set_by(write) or name}}}", "")
        if _is_also_for_compiler(write, added.strip()):
            continue
        value = _flags_in(scan, write, added)
        flags = " ".join(map(str, value.items)).split()
        if not value.is_complete or not all(map(idle.fullmatch, flags)):
            return False
    return True


def _flags_in(scan: Scan, site: Site, text: str) -> Value:
    """Of a variable whose items were joined with spaces, those items."""
    name = text.strip().removeprefix("${").removesuffix("}")
    writes = scan.model.reaching(site, name).sites if name.isidentifier() else []
    if len(writes) == 1 and writes[0].name == "string" and writes[0].precedes_always(site):
        if writes[0].words[:-1] == ["REPLACE", ";", " ", name]:
            return scan.model.value(writes[0], writes[0].arguments[-1])
    return scan.model.value(site, text)


def _is_also_for_compiler(write: Site, flags: str) -> bool:
    """Whether a command beside this one adds the flags to those that checks always got."""
    for name in ("CMAKE_C_FLAGS", "CMAKE_CXX_FLAGS"):
        for site in write.file.sites_with(name):
            if site.parent is write.parent and name in site.words[:2] and flags in site.words[-1]:
                return True
    return False


def required_libraries(scan: Scan) -> Iterator[Trigger]:
    """CMP0075: a check for a header used to link nothing."""
    name = "CMAKE_REQUIRED_LIBRARIES"
    for site in scan.calls(*_OF_INCLUDES, "check_type_size") if scan.may_set(name) else ():
        writes = [w for w in scan.writes(site, name) if w.words[-1]]
        writes = [write for write in writes if not _is_popped(scan, write, site)]
        if doubted := [write for write in writes if _may_name_a_missing_library(scan, write, name)]:
            yield scan.trigger(site, also_runs=doubted)
        elif writes:
            message = "checks for headers now link CMAKE_REQUIRED_LIBRARIES; clear it for them"
            yield scan.trigger(site, verdict=Verdict.WARNS, message=message)


def _is_popped(scan: Scan, write: Site, check: Site) -> bool:
    """Whether `cmake_pop_check_state()` takes a setting back before a check."""
    depth = 0
    for site in write.file.calls("cmake_push_check_state", "cmake_pop_check_state"):
        if site.offset > write.offset and site.unit is write.unit:
            depth += 1 if site.name == "cmake_push_check_state" else -1
            if depth < 0:
                steps = scan.model.during(check, write.unit)
                return not any(write.offset < step.offset < site.offset for step in steps)
    return False


def _may_name_a_missing_library(scan: Scan, write: Site, name: str) -> bool:
    """What a search or a package gave is there, and so is a library of the system's."""
    for argument in write.arguments[1 if write.name == "set" else 2 :]:
        for word in scan.model.value(write, argument.value.replace(f"${{{name}}}", "")).words:
            if _LIBRARY_OF_SOME_SYSTEMS.fullmatch(word):
                if _is_named_on_every_system(scan, write, word):
                    return True
            elif not _USUAL_LIBRARY.fullmatch(word):
                return True
    return False


def _is_named_on_every_system(scan: Scan, write: Site, library: str) -> bool:
    is_tested = scan.model.guards.written
    for site in scan.project.sites_with_part(library) if not is_tested(write) else ():
        hands_it_on = site.name in ("set", "list", "foreach") or scan.model.callees(site).units
        if hands_it_on and library in site.words and not is_tested(site):
            return True
    return False
