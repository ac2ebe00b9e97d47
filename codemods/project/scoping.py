"""Which commands set a variable, and which of them a given read can see."""

import re
from collections.abc import Iterator

from codemods.language.variables import Access, named_variables
from codemods.project.project import Project
from codemods.project.sites import Site

_SETS = Access.WRITE | Access.DECLARE | Access.FORCE
_IMPLICIT_PARAMETER = re.compile(r"ARG[NCV]\d*")


class Scoping:
    def __init__(self, project: Project) -> None:
        self.project = project
        self._named: dict[Site, dict[int, Access]] = {}
        self._writes: dict[tuple[object, str], list[tuple[Site, Access]]] = {}

    def named(self, site: Site) -> dict[int, Access]:
        """What the command does with the variable that each of its arguments names."""
        if site not in self._named:
            self._named[site] = named_variables(site.name, site.words)
        return self._named[site]

    def _writes_among(self, sites: Iterator[Site], name: str) -> list[tuple[Site, Access]]:
        return [
            (site, access)
            for site in sites
            for index, access in self.named(site).items()
            if access & _SETS and site.words[index] == name
        ]

    def writes(self, name: str) -> list[tuple[Site, Access]]:
        """Every command in the project that sets `name`."""
        if (None, name) not in self._writes:
            # A command that only holds `${name}` cannot set it, and need not be parsed.
            def names_it(text: str) -> bool:
                return text.count(name) > text.count(f"{{{name}}}")

            files = [file for file in self.project.files_with(name) if names_it(file.text)]
            found = (site for file in files for site in file.sites_with(name))
            sites = (site for site in found if names_it(site.command.text))
            self._writes[None, name] = self._writes_among(sites, name)
        return self._writes[None, name]

    def local_writes(self, site: Site, name: str) -> tuple[list[tuple[Site, Access]], bool]:
        """The writes in `site`'s own unit that can reach it, and whether one of them must."""
        if (key := (site.unit, name)) not in self._writes:
            own = (other for other in site.file.sites_with(name) if other.unit is site.unit)
            self._writes[key] = self._writes_among(own, name)
        reaching = []
        for write, access in reversed(self._writes[key]):
            if Access.PARENT in access:
                continue
            if write.offset < site.offset or write.shares_loop_with(site):
                reaching.append((write, access))
                if access is Access.WRITE and write.precedes_always(site):
                    return reaching, True
        return reaching, False

    def binder(self, site: Site, name: str) -> Site | None:
        """The loop, function or macro around `site` that gives `name` a value of its own."""
        for head in site.enclosing():
            if head.name == "foreach" and self._binds(head, name):
                return head
        definition = site.definition
        if definition and (self._binds(definition, name) or _IMPLICIT_PARAMETER.fullmatch(name)):
            return definition
        return None

    def _binds(self, head: Site, name: str) -> bool:
        named = self.named(head)
        return any(access is Access.LOCAL and head.words[i] == name for i, access in named.items())
