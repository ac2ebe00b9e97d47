"""The policies that remove a module or a command."""

from collections.abc import Iterator
from pathlib import PurePosixPath

from codemods.model.patterns import Pattern
from codemods.project.listfile import Site
from codemods.rules.base import Need
from codemods.rules.minimum_version.triggers import Scan, Trigger, Verdict, check

# For each policy: what it removes, what to do, and the rule that does it.
_MODULES = {
    "CMP0084": (["FindQt"], "ask for Qt3 or Qt4", ""),
    "CMP0106": (["Documentation"], "copy what is needed of it", ""),
    "CMP0120": (["WriteCompilerDetectionHeader"], "keep a copy of the header", ""),
    "CMP0145": (["Dart", "FindDart"], "use CTest", "dart-module"),
    "CMP0146": (["FindCUDA"], "enable the CUDA language, and use FindCUDAToolkit", ""),
    "CMP0148": (["FindPythonInterp", "FindPythonLibs"], "use FindPython3", "find-python"),
    "CMP0167": (["FindBoost"], "add CONFIG, which needs Boost 1.70 with its package files", ""),
    "CMP0173": (["CMakeFindFrameworks"], "use find_library()", ""),
    "CMP0188": (["FindGCCXML"], "use CastXML", ""),
    "CMP0191": (["FindCABLE"], "copy the module into the project", ""),
    "CMP0196": (["CMakeDetermineVSServicePack"], "use the compiler's version", ""),
}
_COMMANDS = {
    "CMP0029": ("subdir_depends", "it does nothing; remove it", ""),
    "CMP0030": ("use_mangled_mesa", "do without it", ""),
    "CMP0031": ("load_command", "write a function instead", ""),
    "CMP0032": ("output_required_files", "do without it", ""),
    "CMP0033": ("export_library_dependencies", "use install(EXPORT)", ""),
    "CMP0034": ("utility_source", "use the target's name", ""),
    "CMP0035": ("variable_requires", "use if()", ""),
    "CMP0036": ("build_name", "use CMAKE_SYSTEM and CMAKE_CXX_COMPILER", ""),
    "CMP0153": ("exec_program", "use execute_process()", "exec-program"),
    "CMP0169": (
        "fetchcontent_populate",
        "use FetchContent_MakeAvailable()",
        "fetchcontent-populate",
    ),
}
_WITHOUT_MODULE = {
    "CONFIG",
    "NO_MODULE",
    "NAMES",
    "CONFIGS",
    "HINTS",
    "PATHS",
    "PATH_SUFFIXES",
    "NO_DEFAULT_PATH",
}


def _use(site: Site, message: str, rule: str) -> Trigger:
    need = Need(rule, site.file.path, site.offset, site.command.end) if rule else None
    return Trigger(site, Verdict.BREAKS, message, unless=need)


@check(*_MODULES, warns=True)
def removed_modules(scan: Scan) -> Iterator[Trigger]:
    modules, advice, rule = _MODULES[scan.policy]
    for site in scan.project.calls("include", "find_package", "find_dependency"):
        prefix = "" if site.name == "include" else "Find"
        if site.arguments and _WITHOUT_MODULE.isdisjoint(site.words):
            names = scan.model.value(site, site.arguments[0], quickly=True).words
            if "{" in site.words[0]:
                names.discard(Pattern.spelled(site.words[0]).filled(""))
            if site.words[0].startswith("${CMAKE_ROOT}/"):
                names = {PurePosixPath(site.words[0]).stem}
            used = {prefix + name for name in names}.intersection(modules)
            if used and not scan.model.callees(site).units:
                yield _use(site, f"the module {min(used)} is removed; {advice}", rule)


@check(*_COMMANDS, warns=True)
def removed_commands(scan: Scan) -> Iterator[Trigger]:
    name, advice, rule = _COMMANDS[scan.policy]
    for site in scan.calls(name):
        # With its details given, FetchContent_Populate() stays.
        if name != "fetchcontent_populate" or len(site.arguments) == 1:
            yield _use(site, f"{site.command.name}() is removed; {advice}", rule)


@check("CMP0080", warns=True)
def bundle_utilities(scan: Scan) -> Iterator[Trigger]:
    for site in scan.calls("include", holding="BundleUtilities"):
        if scan.top_project(site) and not scan.model.callees(site).units:
            message = "BundleUtilities is only for scripts now; include it in the install code"
            yield Trigger(site, Verdict.BREAKS, message)


@check("CMP0175")
def custom_command_arguments(scan: Scan) -> Iterator[Trigger]:
    rule = "custom-command-arguments"
    for finding in scan.consult(rule) if scan.calls("add_custom_command") else ():
        file = scan.project.listfile(finding.path)
        if site := file and file.site_at(finding.offset):
            yield _use(site, "add_custom_command() rejects arguments that it used to ignore", rule)
