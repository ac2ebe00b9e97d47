"""The commands through which something that cannot be read gets at all names in their scope."""

import math
import re
from collections.abc import Iterator
from itertools import takewhile

from codemods.caching import cached_method
from codemods.language.signatures import is_built_in
from codemods.model.call_graph import sites_in
from codemods.model.callees import RUNS_CODE, Absence
from codemods.model.model import Model
from codemods.model.order import Order
from codemods.model.patterns import Hole, Pattern
from codemods.model.template_files import FILLING_COMMANDS
from codemods.model.unseen import Unseen
from codemods.project.listfile import Listfile, Site, Unit
from codemods.rules.names import packages

_LISTS_OF_NAMES = frozenset({"VARIABLES", "CACHE_VARIABLES", "COMMANDS", "MACROS"})
_NESTED = re.compile(r"\$\{\$\{(\w+)\}\}")
_GET_PROPERTIES = ("get_cmake_property", "get_directory_property", "get_property")


class UnseenCode:
    """A well-known package that is installed reads only the variables that are named after it."""

    def __init__(self, model: Model) -> None:
        self._model = model

    def after(self, site: Site, scope: Unit) -> Iterator[Site]:
        """What may use the name that a command gives, from then until `scope` ends."""
        model = self._model
        # A package knows none of the project's commands, but may count on a module of CMake's.
        deferred, by_unit = self._users(scope, site.name in ("function", "macro"))
        yield from deferred
        steps = model.during(site, scope)
        start = steps[0].offset if steps else 0
        for end, users in by_unit:
            following = takewhile(lambda u: model.runs_before(site, u) is not Order.NEVER, users)
            if first := next(following, None):
                yield first
                yield from following
            elif end < start:
                return  # All the others are earlier still.

    @cached_method
    def _users(
        self, scope: Unit, for_commands: bool
    ) -> tuple[list[Site], list[tuple[float, list[Site]]]]:
        """Those that may be deferred; and the others by unit, with their end, the latest first."""
        deferred, by_unit = [], []
        for unit in self._model.reachable(scope):
            users = self._open_sites_in(unit)
            if for_commands:
                users = list(filter(self._may_call_any, users))
            elif unit is scope and isinstance(unit, Listfile):
                # The first `project()` runs a toolchain file.
                users = [*unit.calls("project")[:1], *users]
            deferred += [user for user in users if user.name == "cmake_language"]
            if users:
                users = sorted(users, key=lambda user: -user.offset)
                by_unit.append((self._end_of(users[0], scope), users))
        return deferred, sorted(by_unit, key=lambda each: -each[0])

    def _end_of(self, site: Site, scope: Unit) -> float:
        """The offset in `scope` after which the command no longer runs."""
        if self._model.runs_before(sites_in(scope)[-1], site) is not Order.NEVER:
            return math.inf
        return max((step.offset for step in self._model.during(site, scope)), default=math.inf)

    def _may_call_any(self, site: Site) -> bool:
        if site.name == "cmake_language" and "EVAL" not in site.words:
            return False  # The model knows which names it may call.
        if "COMMANDS" in site.words or "MACROS" in site.words:
            return True
        return self._model.callees(site).absence not in (None, Absence.PACKAGE)

    @cached_method
    def _open_sites_in(self, unit: Unit) -> list[Site]:
        return list(filter(self._is_open, sites_in(unit)))

    def _reads_a_given_name(self, site: Site) -> bool:
        """As `${${BACKEND}}` does, where the user or the platform says which."""
        for name in _NESTED.findall(site.command.text):
            if self._model.binder(site, name):
                continue
            uses = self._model.spelled_uses(name)
            if any(use.declares for use in uses) or not any(use.writes for use in uses):
                return True
        return False

    def _is_open(self, site: Site) -> bool:
        if "${${" in site.command.text and self._reads_a_given_name(site):
            return True
        if site.name in _GET_PROPERTIES:
            return not _LISTS_OF_NAMES.isdisjoint(site.words)
        if site.name in FILLING_COMMANDS:
            return "COPYONLY" not in site.words and not self._has_own_template(site)
        if site.name in ("string", "file"):
            return site.words[:1] == ["CONFIGURE"] and "${" in site.command.text
        if site.name not in RUNS_CODE and is_built_in(site.name):
            return False
        absence = self._model.callees(site).absence
        if absence is not Absence.PACKAGE:
            return absence is not None
        if site.name in RUNS_CODE:
            return not packages.is_known(packages.name_of(Unseen(site, absence)))
        return not packages.is_known(site.name.split("_")[0])

    def _has_own_template(self, site: Site) -> bool:
        paths = [path for path, filler in self._model.templates.inputs if filler is site]
        return bool(paths) and all(map(self._is_in_project, paths))

    def _is_in_project(self, path: Pattern) -> bool:
        project = self._model.project
        if path.literal:
            found = project.locate(path.literal)
            return found in self._model.templates.own_inputs and found.is_file()
        if path.is_given or path[0] in (Hole.PATH, Hole.BUILD_FOLDER):
            return False
        name = path.file_name.literal
        return name is None or f"/{name}\n" in project.all_paths
