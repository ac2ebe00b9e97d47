"""The commands through which something that cannot be read gets at all names in their scope."""

import re
from functools import cache

from codemods.language.signatures import is_built_in
from codemods.model.call_graph import sites_in
from codemods.model.callees import RUNS_CODE, Absence
from codemods.model.model import Model
from codemods.model.patterns import Hole, Pattern
from codemods.model.template_files import FILLING_COMMANDS
from codemods.model.unseen import Unseen
from codemods.project.listfile import Site, Unit, file_of
from codemods.rules.names import packages

_LISTS_OF_NAMES = frozenset({"VARIABLES", "CACHE_VARIABLES", "COMMANDS", "MACROS"})
_NESTED = re.compile(r"\$\{\$\{(\w+)\}\}")
_GET_PROPERTIES = ("get_cmake_property", "get_directory_property", "get_property")


def listings_of_variables(model: Model) -> list[Site]:
    """The commands that ask for the names of all variables."""
    sites = model.project.calls(*_GET_PROPERTIES)
    return [site for site in sites if "VARIABLES" in site.words or "CACHE_VARIABLES" in site.words]


class UnseenCode:
    """A well-known package that is installed reads only the variables that are named after it."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._own = cache(self._find_in)
        self.reading = cache(self._find_reading)
        """What may read any variable while a file or a definition runs."""
        self.calling = cache(self._find_calling)
        """Those of `reading` that may also call any of the project's commands."""

    def _find_reading(self, scope: Unit) -> list[Site]:
        found = [site for unit in self._model.reachable(scope) for site in self._own(unit)]
        return sorted(found, key=lambda site: (file_of(site.unit).path, site.offset))

    def _find_calling(self, scope: Unit) -> list[Site]:
        found = []
        for site in self.reading(scope):
            absence = self._model.callees(site).absence
            if site.name == "cmake_language" and "EVAL" not in site.words:
                continue  # The model knows which names it may call.
            if absence not in (None, Absence.PACKAGE) or {"COMMANDS", "MACROS"} & set(site.words):
                found.append(site)
        return found

    def _find_in(self, unit: Unit) -> list[Site]:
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
