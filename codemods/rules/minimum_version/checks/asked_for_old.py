"""The policies that few projects meet, and that count only where one asks for OLD.

Whoever did had a reason. It is known to be past only if nothing is left that the policy is about.
"""

import re
from collections.abc import Iterator

from codemods.project.listfile import Listfile
from codemods.rules.minimum_version.triggers import Scan, Trigger, Verdict, check

# For each policy, a search in a command's text that finds all that could rely on it.
_SIGNS = {
    "CMP0001": r"CMAKE_BACKWARDS_COMPATIBILITY",
    "CMP0002": r"^add_(library|executable|custom_target)",
    "CMP0006": r"MACOSX_BUNDLE",
    "CMP0008": r"^target_link_libraries.*/",
    "CMP0010": r"\$\{[^}]*$",
    "CMP0013": r"^add_subdirectory\s*\(\s*\S+\s+[^\s)]",
    "CMP0014": r"^(add_subdirectory|subdirs)",
    "CMP0016": r"^target_link_libraries\s*\(\s*\S+\s*\)",
    "CMP0017": r"CMAKE_MODULE_PATH",
    "CMP0019": r"^(include_directories|link_\w+).*\\\$",
    "CMP0020": r"^find_package\s*\(\s*Qt",
    "CMP0027": r"INTERFACE_INCLUDE_DIRECTORIES",
    "CMP0028": r"^(target_)?link_libraries.*::",
    "CMP0041": r"INCLUDE_DIRECTORIES.*\$<",
    "CMP0047": r"QNX",
    "CMP0049": r"^add_(library|executable).*\\\$",
    "CMP0051": r"^get_.*\bSOURCES\b",
    "CMP0052": r"^install\s*\(\s*EXPORT",
    "CMP0055": r"^break",
    "CMP0056": r"CMAKE_EXE_LINKER_FLAGS",
    "CMP0057": r"IN_LIST",
    "CMP0058": r"^add_custom_",
    "CMP0061": r"^(ctest_build|build_command)",
}
_MESSAGE = "the project asks for OLD, and this may rely on it; try the build without that"


@check(*_SIGNS)
def asked_for_old(scan: Scan) -> Iterator[Trigger]:
    if not scan.project.files_with(scan.policy):
        return
    sign = re.compile(_SIGNS[scan.policy], re.IGNORECASE | re.DOTALL)
    for site in (site for file in scan.project.all_files for site in file.sites):
        if sign.search(site.command.text) and scan.asks_for_old(site):
            yield Trigger(site, Verdict.DOUBT, _MESSAGE)


@check("CMP0011")
def policies_of_a_module(scan: Scan) -> Iterator[Trigger]:
    """What an included file sets used to hold in its includer too."""
    for site in scan.calls("include", "find_package"):
        files = (unit for unit in scan.model.callees(site).units if isinstance(unit, Listfile))
        is_setting = any(file.calls("cmake_policy", "cmake_minimum_required") for file in files)
        if is_setting and scan.asks_for_old(site):
            yield Trigger(site, Verdict.DOUBT, _MESSAGE)
