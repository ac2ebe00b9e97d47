"""The policies that change what a search for a package finds."""

from collections.abc import Iterator

from codemods.project.listfile import Site
from codemods.rules.minimum_version.matching import matches
from codemods.rules.minimum_version.triggers import Scan, Trigger, Verdict

# The modules of CMake's that have long searched the folder in this variable first.
_HEEDED_ROOTS = frozenset({"ZLIB_ROOT", "BOOST_ROOT", "GTEST_ROOT", "HDF5_ROOT", "ICU_ROOT"})


def opengl(scan: Scan) -> Iterator[Trigger]:
    """CMP0072."""
    name = "OpenGL_GL_PREFERENCE"
    for site in matches(scan):
        chooses = not {"OpenGL", "EGL", "GLX"}.isdisjoint(site.words[1:])
        if not chooses and not _is_surely_set(scan, site, name):
            code = f"if(NOT DEFINED {name})\n  set({name} LEGACY)\nendif()"
            yield scan.trigger(site, Verdict.KEEP, [site.file.insert_before(site.statement, code)])


def _is_surely_set(scan: Scan, site: Site, name: str) -> bool:
    """Also as a default, under a test of the variable itself or of the policy."""
    for write in scan.writes(site, name):
        head = write.parent
        is_default = bool(head and {name, scan.policy} & set(head.words))
        if scan.surely_precedes(head.opener if head and is_default else write, site):
            return True
    return False


def package_roots(scan: Scan) -> Iterator[Trigger]:
    """CMP0074 and CMP0144, which adds the name in upper case."""
    for site in scan.calls("find_package"):
        for package in sorted(scan.model.value(site, site.arguments[0]).words):
            if scan.policy == "CMP0144" and package.isupper():
                continue
            name = f"{package if scan.policy == 'CMP0074' else package.upper()}_ROOT"
            if not scan.values(site, name):
                continue
            message = f"find_package() now searches {name} first; {scan.row.advice}"
            verdict = Verdict.WARNS if name in _HEEDED_ROOTS else Verdict.DOUBT
            yield scan.trigger(site, verdict, message=message, also_runs=scan.writes(site, name))


def bundle_utilities(scan: Scan) -> Iterator[Trigger]:
    """CMP0080."""
    for site in matches(scan):
        if scan.top_project(site) and scan.model.runners(site.unit).project:
            yield scan.trigger(site, Verdict.BREAKS)


def pkg_config_prefixes(scan: Scan) -> Iterator[Trigger]:
    """From a minimum of 3.1 on, FindPkgConfig hands `CMAKE_PREFIX_PATH` on to pkg-config."""
    for site in matches(scan):
        if "NO_CMAKE_PATH" in site.words:
            continue
        if not scan.writes(site, "CMAKE_PREFIX_PATH"):
            effect = "pkg-config also searches a CMAKE_PREFIX_PATH that the user gives"
            yield scan.trigger(site, Verdict.EFFECT, message=effect)
        elif start := scan.top_project(site):
            code = (
                "# Keep pkg-config from searching CMAKE_PREFIX_PATH.\n"
                "set(PKG_CONFIG_USE_CMAKE_PREFIX_PATH OFF)"
            )
            edit = start.file.insert_after(start.statement, code)
            yield scan.trigger(site, Verdict.KEEP, [edit])
        else:
            yield scan.trigger(site)
