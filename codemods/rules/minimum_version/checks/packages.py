"""The policies that change what a search for a package finds."""

import os
import re
from collections.abc import Iterator

from codemods.model.patterns import Pattern
from codemods.rules.minimum_version.matching import matches, sites_holding
from codemods.rules.minimum_version.triggers import Scan, Trigger, Verdict

# The modules of CMake's that have long searched the folder in this variable first.
_HEEDED_ROOTS = frozenset({"ZLIB_ROOT", "BOOST_ROOT", "GTEST_ROOT", "HDF5_ROOT", "ICU_ROOT"})
_FINDING_A_ROOT = ("find_path", "get_filename_component")
_SCRIPTS = (".py", ".pl", ".rb", ".sh", ".tcl", ".lua", ".js", ".jar", ".awk", ".cmake")
_OF_BUNDLE_UTILITIES = re.compile(
    r"(?m)^\s*(\w*(bundle|prerequisites|dotapp|item_(key|rpaths))\w*|gp_\w+|verify_app"
    r"|is_file_executable)\s*\("
)


def opengl(scan: Scan) -> Iterator[Trigger]:
    """CMP0072."""
    name = "OpenGL_GL_PREFERENCE"
    for site in matches(scan):
        chooses = not {"OpenGL", "EGL", "GLX"}.isdisjoint(site.words[1:])
        if not chooses:
            code = f"if(NOT DEFINED {name})\n  set({name} LEGACY)\nendif()"
            yield scan.trigger(site, [site.file.insert_before(site.statement, code)])


def boost(scan: Scan) -> Iterator[Trigger]:
    """CMP0167. Its rule rewrites only a search that spells the name."""
    for site in matches(scan):
        trigger = scan.trigger(site)
        is_spelled = site.name == "find_package" and site.words[0] == "Boost"
        yield trigger if is_spelled else trigger._replace(unless=None)


def package_roots(scan: Scan) -> Iterator[Trigger]:
    """CMP0074 and CMP0144, which adds the name in upper case."""
    for site in scan.calls("find_package"):
        for package in sorted(scan.model.value(site, site.arguments[0]).words):
            if scan.policy == "CMP0144" and package.isupper():
                continue
            name = f"{package if scan.policy == 'CMP0074' else package.upper()}_ROOT"
            writes = list(scan.writes(site, name))
            for other in scan.project.sites_with(name):
                is_set = (
                    other.name == "set" and other.words[1:] and other.words[0] == f"ENV{{{name}}}"
                )
                writes += [other] if is_set and scan.may_precede(other, site) else []
            if not writes:
                continue
            # What the package's own module has worked out is where the package lies.
            is_result = all(
                write.file.path.name == f"Find{package}.cmake" and write.name in _FINDING_A_ROOT
                for write in writes
            )
            message = f"find_package() now searches {name} first; {scan.row.advice}"
            verdict = Verdict.WARNS if is_result or name in _HEEDED_ROOTS else Verdict.DOUBT
            yield scan.trigger(site, verdict=verdict, message=message, also_runs=writes)


def bundle_utilities(scan: Scan) -> Iterator[Trigger]:
    """CMP0080."""
    for site in matches(scan):
        if not scan.top_project(site) or not scan.model.runners(site.unit).project:
            continue
        if any(_OF_BUNDLE_UTILITIES.search(file.lowered) for file in scan.project.all_files):
            yield scan.trigger(site, verdict=Verdict.BREAKS)
        else:
            yield scan.trigger(site, site.file.remove_statements([site.statement]))


def scripts_as_programs(scan: Scan) -> Iterator[Trigger]:
    """CMP0109: a program used to be found if it could be read."""
    for site in scan.calls("find_program"):
        call = scan.model.call(site)
        names: set[Pattern] = set()
        for argument in (call.get_all("NAMES") or site.arguments[1:2]) if call else ():
            names |= {item.file_name for item in scan.model.value(site, argument).seen_items}
        in_tree = [
            path for name in names for path in scan.project.other_files_named(name.literal or "")
        ]
        if in_tree:
            is_doubted = not all(os.access(path, os.X_OK) for path in in_tree)
        else:
            is_doubted = bool(names) and all(name.end.endswith(_SCRIPTS) for name in names)
        written = sites_holding(scan.project, [name.literal for name in names if name.literal])
        if is_doubted or any(other.name == "file" and "WRITE" in other.words for other in written):
            yield scan.trigger(site)


def pkg_config_prefixes(scan: Scan) -> Iterator[Trigger]:
    """From a minimum of 3.1 on, FindPkgConfig hands `CMAKE_PREFIX_PATH` on to pkg-config."""
    for site in matches(scan):
        if "NO_CMAKE_PATH" in site.words:
            continue
        if not scan.writes(site, "CMAKE_PREFIX_PATH"):
            effect = "pkg-config also searches a CMAKE_PREFIX_PATH that the user gives"
            yield scan.effect(site, effect)
        elif not scan.writes(site, scan.row.unless_set) and (start := scan.top_project(site)):
            code = (
                "# Keep pkg-config from searching CMAKE_PREFIX_PATH.\n"
                "set(PKG_CONFIG_USE_CMAKE_PREFIX_PATH OFF)"
            )
            edit = start.file.insert_after(start.statement, code)
            yield scan.trigger(site, [edit])
        else:
            yield scan.trigger(site)
