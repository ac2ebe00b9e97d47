"""The policies on the folders and modules of a project."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from pathlib import Path

from codemods.language.modules import STANDARD_MODULES
from codemods.language.policies import introduced_in, is_known_from, policy_version
from codemods.model.callees import Absence
from codemods.model.graphs import reachable
from codemods.model.guards import in_different_branches
from codemods.model.paths import resolve
from codemods.project.discovery import Aside
from codemods.project.listfile import Listfile, Site
from codemods.rules.minimum_version.matching import matches
from codemods.rules.minimum_version.minimums import OLDEST_FOR_CMAKE_4, version_argument
from codemods.rules.minimum_version.triggers import Scan, Trigger, is_guarded_by

# What CMake's modules load by name. Most of them name the folder of the helpers that they include.
_LOADED_BY_MODULES = frozenset(
    f"Find{name}"
    for name in "BLAS Freetype JPEG OpenGL Perl PkgConfig PNG Threads TIFF X11 ZLIB".split()
)
_NEEDS_NO_FILE = re.compile(r"(?is)\s*(message\s*\(|file\s*\(\s*MAKE_DIRECTORY)[^()]*\)\s*")


def linked_folders(scan: Scan) -> Iterator[Trigger]:
    """CMP0009: `file(GLOB_RECURSE)` used to follow links to folders."""
    for tree in scan.project.all_trees:
        outside = [path for path, why in tree.aside.items() if why is Aside.OUTSIDE_LINK]
        if any(map(Path.is_dir, [*tree.linked, *outside])):
            yield from map(scan.trigger, matches(scan))
            return


def policies_of_a_module(scan: Scan) -> Iterator[Trigger]:
    """CMP0011: what an included file sets used to hold in its includer too."""
    for site in scan.calls("include", "find_package"):
        for unit in scan.model.callees(site).units if "NO_POLICY_SCOPE" not in site.words else ():
            if isinstance(unit, Listfile) and _sets_more_than_the_target(scan, unit):
                yield scan.trigger(site)


def _sets_more_than_the_target(scan: Scan, file: Listfile) -> bool:
    depth = 0
    for site in file.calls("cmake_policy", "cmake_minimum_required"):
        depth += (site.words == ["PUSH"]) - (site.words == ["POP"])
        if depth or site.definition:
            continue
        if argument := version_argument(site):
            version = policy_version(argument.value)
            if not version or version > scan.target.upper or file.aside:
                return True
        elif site.words[:1] == ["SET"] and site.words[2:]:
            policy = site.words[1]
            if not is_known_from(policy, scan.target.upper):
                return True
            # An older OLD goes, and what relies on it is checked for that policy.
            if site.words[2] != "NEW" and introduced_in(policy) > OLDEST_FOR_CMAKE_4:
                return True
    return False


def added_twice(scan: Scan) -> Iterator[Trigger]:
    """CMP0013: a build folder, which is named after its source unless it is given."""
    by_folder: dict[tuple[Listfile | None, str], list[Site]] = defaultdict(list)
    for site in scan.calls("add_subdirectory"):
        folder = site.words[0 if site.words[1:2] in ([], ["EXCLUDE_FROM_ALL"]) else 1]
        is_the_same_everywhere = folder.startswith(("${CMAKE_BINARY_DIR}", "${PROJECT_BINARY_DIR}"))
        if is_the_same_everywhere or "{" not in folder.removeprefix("${CMAKE_CURRENT_"):
            by_folder[None if is_the_same_everywhere else site.file, folder].append(site)
    for first, *others in by_folder.values():
        for site in others:
            if not in_different_branches(first, site):
                yield scan.trigger(site, also_runs=[first])


def without_listfile(scan: Scan) -> Iterator[Trigger]:
    """CMP0014. A folder that is not there at all was always an error."""
    for site in scan.calls("add_subdirectory", "subdirs"):
        if is_guarded_by(site, "CMakeLists.txt"):
            continue
        folders = []
        for argument in site.arguments if site.name == "subdirs" else site.arguments[:1]:
            for item in scan.model.value(site, argument).items:
                folders.append(resolve(site, item).literal)
        is_bare = any(
            folder and Path(folder).is_dir() and not Path(folder, "CMakeLists.txt").exists()
            for folder in folders
        )
        is_unknown = scan.model.callees(site).absence is Absence.COMPUTED
        if is_bare or (is_unknown and scan.asks_for_old(site)):
            yield scan.trigger(site)


def copies_of_modules(scan: Scan) -> Iterator[Trigger]:
    """CMP0017: CMake's modules used to prefer `CMAKE_MODULE_PATH` to their own folder."""
    names = {*STANDARD_MODULES, *_LOADED_BY_MODULES}
    copies = [file.path.name for file in scan.project.all_files if file.path.stem in names]
    for site in scan.calls("set", "list", holding="CMAKE_MODULE_PATH") if copies else ():
        message = f"CMake's modules no longer include the project's {copies[0]}; remove that copy"
        yield scan.trigger(site, message=message)


def install_order(scan: Scan) -> Iterator[Trigger]:
    """CMP0082: a subdirectory used to be installed after all that its parent installs."""
    installs: dict[Listfile, list[Site]] = defaultdict(list)
    needing = list(filter(_may_need_files, scan.project.calls("install")))
    for site in scan.project.calls("install") if needing else ():
        for directory in scan.directories(site):
            installs[directory].append(site)

    @cache
    def is_reordered(adding: Site) -> bool:
        parents = scan.directories(adding) if scan.applies(adding) else ()
        return any(scan.may_precede(adding, s) for parent in parents for s in installs[parent])

    def around(directory: Listfile) -> list[Listfile]:
        return [each for site in scan.model.callers(directory) for each in scan.directories(site)]

    for site in needing:
        nearest = sorted(scan.directories(site), key=lambda file: file.path)
        for directory in reachable(nearest, around):
            for adding in filter(is_reordered, scan.model.callers(directory)):
                yield scan.trigger(site, decided_at=adding)


def _may_need_files(install: Site) -> bool:
    for keyword, text in pairwise(install.words):
        if keyword == "SCRIPT" or (keyword == "CODE" and not _NEEDS_NO_FILE.fullmatch(text)):
            return True
    return False


def projects_of_one_name(scan: Scan) -> Iterator[Trigger]:
    """CMP0180: the folders of a project used to be cache entries, which the last one set."""
    by_name = defaultdict(list)
    for site in scan.project.calls("project"):
        for name in _names_of_project(scan, site):
            by_name[name].append(site)
    for name, sites in by_name.items():
        variables = [f"{name}_{part}" for part in ("SOURCE_DIR", "BINARY_DIR", "IS_TOP_LEVEL")]
        if sites[1:] and any(map(scan.project.files_with, variables)):
            for outer in filter(scan.applies, sites):
                for inner in sites:
                    if inner.file is not outer.file and scan.model.during(inner, outer.unit):
                        yield scan.trigger(inner, decided_at=outer)


def _names_of_project(scan: Scan, site: Site) -> list[str]:
    spelled = "".join(site.words[:1])
    names = set(scan.value(site, spelled).words)
    if not names and spelled in ("${PROJECT_NAME}", "${CMAKE_PROJECT_NAME}"):
        for outer in scan.project.calls("project"):
            names.update(outer.words[:1] if scan.model.during(site, outer.unit) else ())
    return sorted({spelled, *names})


def parent_list_file(scan: Scan) -> Iterator[Trigger]:
    """CMP0198. An included file still has the variable."""
    for site in matches(scan):
        if site.file.is_directory or site.definition:
            yield scan.trigger(site)
