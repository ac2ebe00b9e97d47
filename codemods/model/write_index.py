"""Where in the whole project a variable is set, whatever runs when."""

import re
from collections.abc import Collection, Iterator
from functools import cached_property

from codemods.caching import cached_method
from codemods.language import signatures
from codemods.language.roles import Access, Kind
from codemods.model.calls import Calls, Write, binding_write, has_parameter
from codemods.model.patterns import Pattern, PatternIndex
from codemods.project.listfile import Listfile, Site, Unit, file_of
from codemods.project.project import Project

# A first argument such as `${name}_DIR`, or a second one after a verb, as in `list(APPEND ...)`.
_COMPUTED_NAME = re.compile(r'\((?:[A-Z_]++\s++)?"?(\w*+(?:\$\{\w++\}\w*+)+)')
_SETS_IN_TEXT = re.compile(r"(?i)(set|option)\s*\(")
# A `set()` whose only such word is its own keyword. Nearly all are so, and need not be read.
_SCOPE_AT_END = re.compile(
    r'(?:PARENT_SCOPE|CACHE\s+[A-Z]+\s+"[^"\\]*"(?:\s+FORCE)?)\s*\)',
)
_STORING = ("set", "list", "string", "foreach", "set_property", "cmake_parse_arguments")
_KEEP_TEXT = (Kind.VARIABLE, Kind.CONCATENATION)


class WriteIndex:
    def __init__(self, project: Project, calls: Calls) -> None:
        self._project, self._calls = project, calls

    @cached_method
    def files_spelling(self, name: str) -> Collection[Listfile]:
        """Those that hold the name outside `${}`."""
        return dict.fromkeys(self._project.files_spelling(name))

    def in_unit(self, unit: Unit, name: str) -> list[Write]:
        """The writes of a file or a definition that spell the name out."""
        return self._in_file(file_of(unit), name)[unit] if self.is_spelled_in(unit, name) else []

    def is_spelled_in(self, unit: Unit, name: str) -> bool:
        """Whether it holds the name outside `${}`."""
        file = file_of(unit)
        return file in self.files_spelling(name) and unit in self._in_file(file, name)

    @cached_method
    def _in_file(self, file: Listfile, name: str) -> dict[Unit, list[Write]]:
        by_unit: dict[Unit, list[Write]] = {}
        for site in _sites_spelling(file, name):
            by_unit.setdefault(site.unit, []).extend(self._writes_through(site, name))
        return by_unit

    def _writes_through(self, site: Site, word: str) -> Iterator[Write]:
        call = self._calls.of(site)
        for write in call.writes if call else ():
            if site.words[write.argument] == word and Access.PREFIX not in write.access:
                yield write

    def spelled(self, name: str) -> list[Write]:
        """Every write in the project that spells the name out."""
        writes = []
        for file in self.files_spelling(name):
            for in_unit in self._in_file(file, name).values():
                writes += in_unit
        return writes

    @cached_method
    def bindings(self, name: str) -> list[Write]:
        """The loops and functions that give the variable a value, which called code sees too."""
        found = []
        for file in self.files_spelling(name):
            for site in _sites_spelling(file, name):
                if self._calls.binds(site, name) or (
                    site.name == "function" and has_parameter(site, name)
                ):
                    found.append(binding_write(site, name))
        return found

    @cached_method
    def in_environment(self, name: str) -> list[Site]:
        """The commands that set an environment variable."""
        sites = self._project.sites_with("ENV{" + name + "}")
        return [site for site in sites if site.name == "set" and site.words[0][4:-1] == name]

    def anywhere(self, name: str) -> list[Write]:
        """`spelled`; or without any, the writes of a name that it fits, such as `${prefix}_DIR`."""
        writes = self.spelled(name)
        for _, places in () if writes else self._computed.matching(name):
            for file, offset, text in places:
                if site := file.site_at(offset):
                    writes += self._writes_through(site, text)
        return writes

    @cached_property
    def _computed(self) -> PatternIndex[tuple[Listfile, int, str]]:
        index: PatternIndex[tuple[Listfile, int, str]] = PatternIndex()
        for file in self._project.all_files:
            for found in _COMPUTED_NAME.finditer(file.text):
                if (name := Pattern.spelled(found[1])).has_known_part:
                    index[name].append((file, found.start(), found[1]))
        return index

    @cached_method
    def names_fitting(self, pattern: Pattern) -> list[str] | None:
        """The words in the project that fit. None if it also sets names that are not spelled."""
        for name in self._computed:
            if name.overlaps(pattern) and _share_a_part(name, pattern):
                return None
        return list(filter(pattern.fits, self._project.words_around(pattern.longest_known)))

    @cached_method
    def handing_on(self, word: str) -> list[Site]:
        """The commands that store the word, or give it to a command that is not CMake's.

        Only through these can it come to stand where the code has just a reference, as the name
        in `set(${name} 1)` or the keyword in `set(x 1 ${scope})`.
        """
        found = []
        for file in self.files_spelling(word):
            found += [s for s in _sites_spelling(file, word) if self._hands_on(s, word)]
        return found

    def calls_given(self, word: str, unit: Unit | None) -> list[Site]:
        """The calls of the project's commands that are given the word, in a unit or anywhere."""
        found = []
        for file in [file_of(unit)] if unit else self.files_spelling(word):
            for site in _sites_spelling(file, word):
                if self._calls.definitions(site) and (not unit or site.unit is unit):
                    found.append(site)
        return found

    def _hands_on(self, site: Site, word: str) -> bool:
        if site.name in ("cmake_language", "file"):  # It may be in a piece of code.
            return site.name != "file" or bool(_SETS_IN_TEXT.search(site.command.text))
        if signatures.is_built_in(site.name) and site.name not in _STORING:
            return False
        code = site.command.text
        if site.name == "set" and _SCOPE_AT_END.fullmatch(code, code.find(word)):
            return False
        call = self._calls.of(site)
        for index, text in enumerate(site.words):
            if word in text.split(";") and (not call or call.roles[index].kind in _KEEP_TEXT):
                return True
        return False

    def is_private(self, name: str) -> bool:
        """Whether only the commands of one directory's own file can set the variable."""
        files = self.files_spelling(name)
        if len(files) != 1 or not (file := next(iter(files))).is_directory:
            return False
        if self._has_wholly_computed_write or any(self._computed.matching(name)):
            return False
        for site in _sites_spelling(file, name):
            call = self._calls.of(site)
            if site.definition or not call or name not in site.words:
                return False
            if not call.roles[site.words.index(name)].access:
                return False
        return True

    @cached_property
    def _has_wholly_computed_write(self) -> bool:
        for write in self._computed_writes():
            if not Pattern.spelled(write.site.words[write.argument]).has_known_part:
                return True
        return bool(self._project.calls("cmake_language"))

    def _computed_writes(self) -> Iterator[Write]:
        """Modules come first, since they mostly have one, and the search then ends."""
        for file in sorted(self._project.all_files, key=lambda file: file.is_directory):
            for site in file.sites:
                may_be_one = "{" in site.command.text and signatures.can_set_variable(site.name)
                call = self._calls.of(site) if may_be_one else None
                for write in call.writes if call else ():
                    if "{" in site.words[write.argument]:
                        yield write

    @cached_property
    def has_computed_cache_write(self) -> bool:
        """Whether some command makes a cache entry without spelling out that, or which."""
        writes = self._computed_writes()
        return any(Access.CACHE in w.access for w in writes) or bool(self.handing_on("CACHE"))


def _sites_spelling(file: Listfile, word: str) -> list[Site]:
    offsets = [at for at in file.offsets_of(word) if file.text[at - 1] != "{"]
    return [site for site in dict.fromkeys(map(file.site_at, offsets)) if site]


def _share_a_part(one: Pattern, other: Pattern) -> bool:
    """`A_${x}` and `${y}_B` can be one name, but hardly are."""
    return one.fits(other.filled("?")) or other.fits(one.filled("?"))
