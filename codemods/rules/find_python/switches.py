"""The variables that steer the old modules."""

from collections.abc import Iterator, Sequence

from codemods.model.model import Model
from codemods.project.edits import Edit
from codemods.project.listfile import Site
from codemods.rules.find_python.searches import DEVELOPMENT, MODULES, Search

VERSIONS = "Python_ADDITIONAL_VERSIONS"
_PREFIXES = ("CMAKE_DISABLE_FIND_PACKAGE_", "CMAKE_REQUIRE_FIND_PACKAGE_")


class Switches:
    def __init__(self, model: Model, searches: Sequence[Search], package: str) -> None:
        self._model, self._project, self._package = model, model.project, package
        self._components = {search.component for search in searches}
        self._prefixes = {}
        for module, component in MODULES.items():
            for prefix in _PREFIXES if component in self._components else ():
                self._prefixes[prefix + module] = prefix
        model.expect(self._prefixes)

    def obstacles(self) -> Iterator[str]:
        for name in self._prefixes:
            for path in self._model.other_files_with(name):
                yield f"{self._project.show(path)} gives {name}; convert it by hand, with the rest"
            for use in self._model.spelled_uses(name):
                place = self._project.place(use.site)
                if len(self._components) > 1:
                    yield f"{place} has {name}, which would act on both searches; convert by hand"
                elif use.site.file.aside:
                    yield f"{place} has {name}, and is not to be edited"

    def edits(self) -> Iterator[Edit]:
        for name, prefix in self._prefixes.items():
            for use in self._model.spelled_uses(name):
                end = use.offset + len(name)
                yield Edit(use.site.file.path, use.offset, end, prefix + self._package)
        if not self.left_versions():
            for site in self._versions():
                yield from site.file.remove_statements([site.statement])

    def _versions(self) -> list[Site]:
        uses = self._model.spelled_uses(VERSIONS)
        return list(dict.fromkeys(use.site for use in uses if not use.site.file.aside))

    def left_versions(self) -> list[Site]:
        """The uses of the list of more versions, unless they can just go.

        For an interpreter it only named versions that the module did not know yet. For a library
        it also said which to prefer.
        """
        sites = self._versions()
        are_idle = all(site.name == "set" and site.words[0] == VERSIONS for site in sites)
        return [] if are_idle and DEVELOPMENT not in self._components else sites
