"""Who may use a variable or a command, although no listfile of the project spells its name."""

import re
from collections.abc import Iterator
from functools import cache, cached_property
from itertools import chain

from codemods.language import signatures
from codemods.language.roles import Access, Symbol
from codemods.language.side_effects import SHARED_BY_TYPE_CHECKS
from codemods.language.variables import cmake_may_read
from codemods.model.graphs import reachable
from codemods.model.liveness import DEFINERS, is_own_variable, may_run_during
from codemods.model.model import Model
from codemods.model.order import Order
from codemods.model.scopes import is_directory
from codemods.model.template_files import FILLING_COMMANDS
from codemods.project.listfile import Listfile, Site, Unit
from codemods.project.words import offsets_of, words_in
from codemods.rules.names import packages
from codemods.rules.names.other_files.kinds import FileKind, kind_of
from codemods.rules.names.uses import plain
from codemods.rules.unused_code.unseen_code import UnseenCode

# `find_package()`, CTest and CPack run these, and read what they set.
_FOR_CMAKE = re.compile(r"Find.*|.*([Cc]onfig|ConfigVersion|config-version)\.cmake|C(Test|Pack).*")
_IN_TEMPLATE = re.compile(r"#[ \t]*(?:cmake)?define.*|@\w+@")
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
        self._is_private = cache(self._is_private_file)

    def is_public(self, site: Site, name: str) -> bool:
        """Whether CMake, a template or another project may use it."""
        if site.name in DEFINERS:
            command = name.lower()
            if signatures.signatures(command) or _CALLED_BY_CMAKE.fullmatch(command):
                return True
            return not self._is_private(site.file)
        if self._is_for_cmake(site, name) or self._may_be_filled_in(site, name):
            return True
        if self._model.hides_scope(site):
            return True
        for unit in self._holders(site):
            if isinstance(unit, Listfile):
                if not self._is_private(unit):
                    return True
            elif self._hands_out(site, unit) and self._may_be_called_unseen(unit):
                return True
        # A directory's parent may be another project.
        return site.words[-1] == "PARENT_SCOPE" and not _is_in_function(site)

    def may_read_setting(self, site: Site, name: str) -> bool:
        """For a cache entry. That a script sets it, or a document explains it, reads nothing."""
        if self._is_for_cmake(site, name) or not self._is_private(site.file):
            return True
        if any(self.unseen_users(site)) or name in self._placeholders:
            return True
        return any(self.indirect_users(site, name))

    def _is_for_cmake(self, site: Site, name: str) -> bool:
        if cmake_may_read(name):
            return True
        if name in SHARED_BY_TYPE_CHECKS and site.name != "check_type_size":
            return bool(self._project.calls("check_type_size", "test_big_endian"))
        # One package can look for another, and so read its settings too.
        if self._packages and re.fullmatch(r"\w+_ROOT(_DIR)?|[^_]+_DIR", name):
            return True
        return plain(name.removeprefix("PC_")).startswith(self._packages)

    @cached_property
    def _packages(self) -> tuple[str, ...]:
        """How the variables start that are meant for a package."""
        names: set[str] = set()
        for site in self._project.calls(*_TAKE_A_PACKAGE):
            if site.arguments:
                value = self._model.value(site, site.arguments[0], quickly=True)
                names.update(plain(item.start) for item in value.seen_items)
        if names or self._project.calls("include"):
            own = {plain(site.words[0]) for site in self._project.calls("project") if site.words}
            names |= (packages.INSTALLED | packages.LIBRARIES) - own
        return tuple({name.rstrip("0123456789") or name for name in names if name})

    def _is_private_file(self, start: Listfile) -> bool:
        """Whether only the project's own build runs the file, and sees what it leaves."""
        return not any(map(self._serves_others, reachable([start], self._includers)))

    def _serves_others(self, file: Listfile) -> bool:
        model = self._model
        roles, callers = model.roles(file), model.callers(file)
        if roles.is_template or ".rst:" in file.text:
            return True
        if file.is_directory:
            is_included = any(site.name == "include" for site in callers)
            return is_included or not (callers or file.calls("project"))
        if _FOR_CMAKE.fullmatch(file.path.name) or any(site.name != "include" for site in callers):
            return True
        is_run_elsewhere = roles.is_installed or roles.is_script or roles.is_toolchain
        return is_run_elsewhere or model.has_other_callers(file)

    def _includers(self, file: Listfile) -> list[Listfile]:
        return [] if file.is_directory else [site.file for site in self._model.callers(file)]

    def _hands_out(self, site: Site, unit: Unit) -> bool:
        """Whether the variable outlasts the unit, and is then its caller's."""
        if isinstance(unit, Listfile):
            return not unit.is_directory
        if unit.name == "macro" or site.name.startswith("check_"):
            return True
        return unit is site.unit and not is_own_variable(self._model, site)

    def _holders(self, site: Site) -> Iterator[Unit]:
        """The files and definitions in whose scope the variable may come to be."""

        def callers(unit: Unit) -> list[Unit]:
            if not self._hands_out(site, unit):
                return []
            return [call.unit for call in self._model.callers(unit)]

        return reachable([site.unit], callers)

    def _may_be_called_unseen(self, definition: Site) -> bool:
        if self._model.has_other_callers(definition):
            return True
        return self.is_public(definition, definition.words[0]) or any(self.unseen_users(definition))

    def unseen_users(self, site: Site) -> Iterator[Site]:
        """The commands that run code which cannot be seen, and which may use any name."""
        is_command = site.name in DEFINERS
        call = self._model.call(site)
        if is_command or (call and any(Access.CACHE in write.access for write in call.writes)):
            # Commands and cache entries outlast their directory.
            scopes = list(reachable([site.unit], self._callers))
        else:
            scopes = [unit for unit in self._holders(site) if not self._hands_out(site, unit)]
        for scope in scopes:
            users = self._unseen.calling(scope) if is_command else self._unseen.reading(scope)
            if is_directory(scope) and isinstance(scope, Listfile):
                users = [*users, *scope.calls("project")[: not is_command]]  # For its toolchain.
            for user in users:
                is_deferred = user.name == "cmake_language"
                if is_deferred or self._model.runs_before(site, user) is not Order.NEVER:
                    yield user

    def _callers(self, unit: Unit) -> list[Unit]:
        return [call.unit for call in self._model.callers(unit)]

    def _may_be_filled_in(self, site: Site, name: str) -> bool:
        """Whether a file that looks like a template has the variable. That takes no search."""
        return name in self._placeholders and self._meets_templates(site)

    @cached_property
    def _placeholders(self) -> set[str]:
        """A template such as `config.h.cmake` seems to hold only comments, or does not parse."""
        names = set(self._model.templates.placeholders)
        for file in self._project.all_files:
            if file.error:
                names |= words_in(file.text)
            for line in _IN_TEMPLATE.findall(file.text):
                names |= words_in(line)
        return names

    def _meets_templates(self, site: Site) -> bool:
        """False for a function's own variable, unless the function may fill in a template."""
        if not _is_in_function(site) or not is_own_variable(self._model, site):
            return True
        return not self._filling_units.isdisjoint(self._model.reachable(site.unit))

    @cached_property
    def _filling_units(self) -> set[Unit]:
        sites = [*self._project.calls(*FILLING_COMMANDS), *self._model.templates.on_text]
        return {site.unit for site in sites}

    def words_to_search(self, site: Site, name: str) -> set[str]:
        """Those for which the next two methods look into the other files."""
        words = set(self._public_words(site, name))
        return words | {name} if self._meets_templates(site) else words

    def _public_words(self, site: Site, name: str) -> list[str]:
        """The name, and that of each command whose callers get the variable."""
        if site.name in DEFINERS:
            return [name, name.lower(), name.upper()]
        if _is_in_function(site) and is_own_variable(self._model, site):
            return []
        words = [name]
        for unit in self._holders(site):
            if isinstance(unit, Site) and self._hands_out(site, unit):
                words += self._public_words(unit, unit.words[0])
        return words

    def is_named_elsewhere(self, site: Site, name: str) -> bool:
        """In a document, a script, or a listfile that cannot be parsed."""
        for word in dict.fromkeys(self._public_words(site, name)):
            if any(file.error for file in self._project.files_with(word)):
                return True
            for path, text in self._model.other_files_with(word).items():
                kind = kind_of(self._project, path)
                if kind is FileKind.OTHER_BUILD:
                    counts = "CMakeLists" in text  # It may take a version from there.
                else:
                    counts = kind not in (FileKind.SOURCE, FileKind.HISTORY)
                if counts and offsets_of(word, text):
                    return True
        return False

    def indirect_users(self, site: Site, name: str) -> Iterator[Site]:
        """The commands that compute the name, or fill it into a template."""
        model = self._model
        if site.name in DEFINERS:
            yield from (use.site for use in model.uses(name, Symbol.COMMAND) if use.via)
            return
        users: list[Site] = []
        for use in model.uses(name) if self._meets_templates(site) else model.computed_uses(name):
            if use.via and use.access & (Access.READ | Access.CACHE):
                users += use.places
        is_own = is_own_variable(model, site)
        for user in chain(users, model.readers_of_any(name)):
            if not is_own or may_run_during(model, user, site.unit):
                yield user


def _is_in_function(site: Site) -> bool:
    return site.definition is not None and site.definition.name == "function"
