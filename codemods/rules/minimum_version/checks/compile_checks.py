"""The policies that hand more of the settings on to checks, which can flip their results."""

import re
from collections.abc import Iterator

from codemods.language.conditions import truth
from codemods.project.listfile import Site
from codemods.rules.minimum_version.triggers import Scan, Trigger, Verdict, check

_OF_SOURCE = [
    f"check_{language}source_{outcome}"
    for language in ("", "c_", "cxx_")
    for outcome in ("compiles", "runs")
] + ["try_compile", "try_run"]
_OF_HEADERS = [
    "check_cxx_symbol_exists",
    "check_include_file_cxx",
    "check_symbol_exists",
    "check_struct_has_member",
    "check_type_size",
    "check_prototype_definition",
]
_OF_INCLUDES = ["check_include_file", "check_include_files", "check_include_file_cxx"]
_OF_LIBRARIES = ["check_function_exists", "check_library_exists"]
_BARE_LINK = re.compile(r"-(nostdlib|nostartfiles|nodefaultlibs|static(?!-)|T|specs)\b")
_SYSTEM_HEADER = re.compile(
    r"\.h\b|\bc(ctype|errno|limits|locale|signal|stdio|stdlib|string|time)\b"
)


@check("CMP0067")
def language_standard(scan: Scan) -> Iterator[Trigger]:
    for site in scan.calls(*_OF_SOURCE, *_OF_HEADERS):
        for language in _languages(site):
            standard = f"CMAKE_{language}_STANDARD"
            if scan.writes(site, standard) and _can_flip(scan, site, language):
                yield Trigger(
                    site,
                    Verdict.DOUBT,
                    f"this check now compiles with {standard}, and may give another answer; "
                    "move it above that setting, or set the policy to NEW",
                )


def _can_flip(scan: Scan, site: Site, language: str) -> bool:
    """The system's headers declare the same under any standard, except for C without extensions."""
    if site.name in _OF_SOURCE:
        return True
    if language == "CXX":
        return "cxx" in site.name and not _SYSTEM_HEADER.search(" ".join(site.words))
    return not all(map(truth, scan.values(site, "CMAKE_C_EXTENSIONS")))


def _languages(site: Site) -> list[str]:
    if not site.name.startswith("try_"):
        return ["CXX" if "cxx" in site.name or "CXX" in site.words else "C"]
    text = site.command.text
    if re.search(r"\b(C|CXX)_STANDARD\b", text):
        return []
    if found := re.search(r"\.(c|cc|cpp|cxx)\b", text):
        return ["C" if found[1] == "c" else "CXX"]
    return ["C", "CXX"]


@check("CMP0056")
def linker_flags(scan: Scan) -> Iterator[Trigger]:
    for site in scan.calls(*_OF_SOURCE, *_OF_HEADERS, *_OF_INCLUDES, *_OF_LIBRARIES):
        writes = scan.writes(site, "CMAKE_EXE_LINKER_FLAGS")
        # A toolchain file's flags always reached the checks.
        own = (write for write in writes if not scan.model.roles(write.file).is_toolchain)
        if any(_BARE_LINK.search(write.command.text) for write in own):
            message = (
                "this check now links with CMAKE_EXE_LINKER_FLAGS, and may give another answer; "
                "move it above that setting, or set the policy to NEW"
            )
            yield Trigger(site, Verdict.DOUBT, message)


@check("CMP0075", warns=True)
def required_libraries(scan: Scan) -> Iterator[Trigger]:
    for site in scan.calls(*_OF_INCLUDES, "check_type_size"):
        if any(write.words[-1] for write in scan.writes(site, "CMAKE_REQUIRED_LIBRARIES")):
            message = (
                "checks for headers now link CMAKE_REQUIRED_LIBRARIES, and fail if one is missing; "
                "clear it for them, or set the policy to NEW"
            )
            yield Trigger(site, Verdict.REPORT, message)
