"""The oldest CMake that can reach a command, once the run's raises are made."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from codemods.caching import cached_method
from codemods.cst.nodes import If
from codemods.language.policies import Version, parse_version
from codemods.model.model import Model
from codemods.project.listfile import Listfile, Site
from codemods.rules.findings import Need
from codemods.rules.minimum_version import MinimumVersion
from codemods.rules.minimum_version.minimums import is_for_consumers, version_argument

_RAISES = MinimumVersion.name


class Oldest(NamedTuple):
    version: Version = ()
    """Empty if any CMake may get there."""
    needs: tuple[Need, ...] = ()
    """The raises that make it so."""


class OldestCMake:
    def __init__(self, model: Model, raised: Mapping[Path, Version]) -> None:
        self._model, self._raised = model, raised

    def at(self, site: Site) -> Oldest:
        found = [self._stated_by(minimum) for minimum in _minimums_to_choose_from(site)]
        sites = [] if found else [site]
        for each in sites:
            if self._is_open_to_others(each):
                return Oldest()
            for source in self._model.version_sources(each):
                if isinstance(source, Listfile):
                    if not self._model.callers(source):
                        found.append(self._without_minimum(each, source))
                    elif self._may_run_first(source):
                        return Oldest()
                elif source.name == "cmake_minimum_required":
                    found.append(self._stated_by(source))
                elif source not in sites:
                    # `cmake_policy(VERSION)` changes the policies, and not who may run the code.
                    sites.append(source)
        needs = sorted({need for each in found for need in each.needs})
        return Oldest(min((each.version for each in found), default=()), tuple(needs))

    def _is_open_to_others(self, site: Site) -> bool:
        minimums = site.file.calls("cmake_minimum_required")
        is_below_its_own = bool(minimums) and minimums[0].offset < site.offset
        return not is_below_its_own and self._serves_others(site.file)

    def _may_run_first(self, file: Listfile) -> bool:
        """For a file that the project runs, and that something else may run too.

        A subproject that states no minimum is taken to be built only by its parent.
        """
        if file.is_directory:
            return bool(file.calls("cmake_minimum_required"))
        return self._model.roles(file).is_script or self._serves_others(file)

    def _serves_others(self, file: Listfile) -> bool:
        roles = self._model.roles(file)
        if roles.is_template or roles.is_toolchain:
            return True
        return is_for_consumers(self._model, file)

    def _without_minimum(self, site: Site, file: Listfile) -> Oldest:
        """For code that runs before any minimum, unless the upgrade puts one above `project()`."""
        projects, steps = file.calls("project"), self._model.during(site, file)
        if projects and steps and all(projects[0].offset < step.offset for step in steps):
            return self._raise_of(file)
        return Oldest()

    @cached_method
    def _stated_by(self, minimum: Site) -> Oldest:
        argument = version_argument(minimum)
        value = self._model.value(minimum, argument or "")
        versions = [parse_version(str(item)) or () for item in value.items]
        stated = min(versions) if versions and value.is_complete else ()
        raised = self._raise_of(minimum.file)
        if raised.version <= stated or minimum.file.is_suppressed(_RAISES, minimum.offset):
            return Oldest(stated)
        return raised

    def _raise_of(self, file: Listfile) -> Oldest:
        if version := self._raised.get(file.path):
            return Oldest(version, (Need(_RAISES, file.path, version=version),))
        return Oldest()


def _minimums_to_choose_from(opener: Site) -> list[Site]:
    """For an `if()` that does nothing but state a minimum in each case. No older CMake passes."""
    block = opener.statement
    if not (isinstance(block, If) and block.has_else and all(c.body for c in block.clauses)):
        return []
    sites = [opener.file.sites_by_offset[s.offset] for clause in block.clauses for s in clause.body]
    return sites if all(site.name == "cmake_minimum_required" for site in sites) else []
