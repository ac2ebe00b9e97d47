"""Who may use a variable or a command, although no listfile of the project spells its name."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import chain

from codemods.language import signatures
from codemods.language.roles import Access, Symbol
from codemods.language.side_effects import variables_set_with
from codemods.language.variables import cmake_may_read
from codemods.model import visibility
from codemods.model.graphs import reachable
from codemods.model.liveness import DEFINERS, commands_from
from codemods.model.model import Model
from codemods.model.order import Order
from codemods.model.visibility import holders, is_private, outlasts
from codemods.project.listfile import Listfile, Site, Unit
from codemods.rules.names import packages
from codemods.rules.names.uses import plain
from codemods.rules.unused_code.other_files import OtherFiles
from codemods.rules.unused_code.unseen_code import UnseenCode

_CALLED_BY_CMAKE = re.compile(r"_*(cmake|cpack|ctest|gp|fetchcontent)_.*")
_TAKE_A_PACKAGE = """
    find_package find_dependency pkg_check_modules pkg_search_module select_library_configurations
    find_package_handle_standard_args fetchcontent_declare fetchcontent_populate
    """.split()


class OtherUsers:
    """A `site` is the command that sets or defines the name."""

    def __init__(self, model: Model) -> None:
        self._model, self._project = model, model.project
        self._unseen = UnseenCode(model)
        self.files = OtherFiles(model)

    def is_public(self, site: Site, name: str) -> bool:
        """Whether CMake, a template or another project may use it."""
        model = self._model
        if site.name == "include":
            return not is_private(model, site.file)
        if site.name in DEFINERS:
            command = name.lower()
            is_cmakes = signatures.signatures(command) or _CALLED_BY_CMAKE.fullmatch(command)
            return bool(is_cmakes) or not is_private(model, site.file)
        if self.is_for_cmake(site, name) or model.hides_scope(site):
            return True
        if name in self.files.placeholders and self.files.meets_templates(site):
            return True
        if site.words[-1] == "PARENT_SCOPE" and not visibility.is_in_function(site):
            return True  # A directory's parent may be another project.
        for unit in holders(model, site):
            if isinstance(unit, Listfile):
                if not is_private(model, unit):
                    return True
            elif outlasts(model, site, unit) and self._may_be_called_unseen(unit):
                return True
        return False

    def may_read_setting(self, site: Site, name: str) -> bool:
        """For a cache entry. That a script sets it, or a document explains it, reads nothing."""
        if self.is_for_cmake(site, name) or not is_private(self._model, site.file):
            return True
        if name in self.files.placeholders:
            return True
        return any(self.unseen_users(site)) or any(self.indirect_users(site, name))

    def is_for_cmake(self, site: Site, name: str) -> bool:
        """Whether CMake, one of its modules or a package reads a variable of this name."""
        if cmake_may_read(name):
            return True
        if name in self._read_by_type_checks and site.name != "check_type_size":
            return True
        # One package can look for another, and so read its settings too.
        if self._packages and re.fullmatch(r"\w+_ROOT(_DIR)?|[^_]+_DIR", name):
            return True
        return plain(name.removeprefix("PC_")).startswith(self._packages)

    @cached_property
    def _read_by_type_checks(self) -> set[str]:
        """A check does not work out again what one of these says."""
        names = set()
        for site in self._project.calls("check_type_size", "test_big_endian"):
            for word in site.words[:2]:
                names.update(variables_set_with("check_type_size", word))
        return names

    @cached_property
    def _packages(self) -> tuple[str, ...]:
        """How the variables start that are meant for a package."""
        names: set[str] = set()
        for site in self._project.calls(*_TAKE_A_PACKAGE):
            if site.arguments:
                value = self._model.value(site, site.arguments[0], quickly=True)
                names.update(plain(item.start) for item in value.seen_items)
        if names or self._project.calls("include", "enable_language"):
            own = {plain(site.words[0]) for site in self._project.calls("project") if site.words}
            own |= {name.removeprefix("lib") for name in own}
            names |= (packages.INSTALLED | packages.LIBRARIES) - own
        return tuple({re.sub(r"(?<=..)\d$", "", name) for name in names if name})

    def _may_be_called_unseen(self, definition: Site) -> bool:
        if self._model.has_other_callers(definition):
            return True
        return self.is_public(definition, definition.words[0]) or any(self.unseen_users(definition))

    def unseen_users(self, site: Site) -> Iterator[Site]:
        """The commands that run code which cannot be seen, and which may use any name."""
        for scope in self._scopes(site):
            yield from self._unseen.after(site, scope)

    def _scopes(self, site: Site) -> list[Unit]:
        """The files and definitions during which the name may exist."""
        model, call = self._model, self._model.call(site)
        if site.name in DEFINERS or (call and any(Access.CACHE in w.access for w in call.writes)):
            return list(reachable([site.unit], lambda unit: [c.unit for c in model.callers(unit)]))
        return [unit for unit in holders(model, site) if not outlasts(model, site, unit)]

    def indirect_users(self, site: Site, name: str) -> Iterator[Site]:
        """The commands that compute the name, or fill it into a template."""
        model = self._model
        if site.name in DEFINERS:
            yield from model.analysis(_indirect_callers, name)
            if name.startswith("check_") and site.name == "include":
                yield from model.analysis(_checks_without_include)
            return
        users = model.analysis(_indirect_readers, name, self.files.meets_templates(site))
        is_own = visibility.is_own_variable(model, site)
        for user in chain(users, model.readers_of_any(name)):
            if not is_own or visibility.may_run_during(model, user, site.unit):
                yield user


def _checks_without_include(model: Model) -> list[Site]:
    """These may work only because the module of another check includes theirs."""
    includes = defaultdict(list)
    for site in model.project.calls("include"):
        for name in commands_from(model, site):
            includes[name].append(site)
    checks = [name for name in signatures.known_commands() if name.startswith("check_")]
    found = []
    for call in model.project.calls(*checks):
        for include in includes[call.name]:
            if include.precedes_always(call.outermost()):
                break
            if model.runs_before(include, call) is Order.ALWAYS:
                break
        else:
            found.append(call)
    return found


def _indirect_callers(model: Model, name: str) -> list[Site]:
    return [use.site for use in model.uses(name, Symbol.COMMAND) if use.via]


def _indirect_readers(model: Model, name: str, with_templates: bool) -> list[Site]:
    readers: list[Site] = []
    for use in model.uses(name) if with_templates else model.computed_uses(name):
        if use.via and use.access & (Access.READ | Access.CACHE):
            readers += use.places
    return readers
