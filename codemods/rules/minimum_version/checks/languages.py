"""The policies on how a language is enabled and compiled."""

import re
from collections.abc import Iterator

from codemods.rules.minimum_version.triggers import Scan, Trigger, Verdict, check

_CXX_20 = re.compile(r"CXX_STANDARD 2\d\b|cxx_std_2\d\b")


@check("CMP0104", warns=True)
def cuda_architectures(scan: Scan) -> Iterator[Trigger]:
    if any("CUDA_ARCHITECTURES" in file.text for file in scan.project.all_files):
        return
    for site in scan.calls("project", "enable_language"):
        if "CUDA" in site.words:
            message = (
                "CMake now adds flags for the compiler's default GPU; "
                "set CMAKE_CUDA_ARCHITECTURES, to OFF if the project passes its own"
            )
            yield Trigger(site, Verdict.DOUBT, message)


@check("CMP0155", keeps="C++ sources unscanned for modules")
def module_scanning(scan: Scan) -> Iterator[Trigger]:
    if any(re.search("(CXX|FOR)_MODULES", file.text) for file in scan.project.all_files):
        return
    commands = ("set", "set_property", "set_target_properties", "target_compile_features")
    for site in scan.calls(*commands):
        if _CXX_20.search(" ".join(site.words)) and (start := scan.top_project(site)):
            code = "set(CMAKE_CXX_SCAN_FOR_MODULES OFF)"
            message = f"C++20 sources are now scanned for modules; to prevent that, {code}"
            yield Trigger(
                site, Verdict.KEEP, message, [start.file.insert_after(start.statement, code)]
            )


@check("CMP0165", warns=True)
def language_before_project(scan: Scan) -> Iterator[Trigger]:
    for site in scan.calls("enable_language"):
        if (start := scan.top_project(site)) and scan.surely_precedes(site, start):
            message = "enable_language() is now an error before project(); move it below"
            yield Trigger(site, Verdict.BREAKS, message)
