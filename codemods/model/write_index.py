"""Where in the whole project a variable is set, whatever runs when."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from codemods.language import signatures
from codemods.language.roles import Access, Kind
from codemods.model.calls import Calls, Write
from codemods.model.patterns import Pattern, PatternIndex
from codemods.project.listfile import Listfile, Site, Unit
from codemods.project.project import Project

# A first argument such as `${name}_DIR`, or a second one after a verb, as in `list(APPEND ...)`.
_COMPUTED_NAME = re.compile(r'\((?:[A-Z_]++\s++)?"?(\w*+(?:\$\{\w++\}\w*+)++)')
_STORING = ("set", "list", "string", "foreach", "set_property", "cmake_parse_arguments")
_KEEP_TEXT = (Kind.VARIABLE, Kind.CONCATENATION)


class WriteIndex:
    def __init__(self, project: Project, calls: Calls) -> None:
        self._project, self._calls = project, calls
        self._files: dict[str, list[Listfile]] = {}
        self._in_files: dict[tuple[Listfile, str], dict[Unit, list[Write]]] = {}
        self._handing_on: dict[str, list[Site]] = {}

    def files_spelling(self, name: str) -> list[Listfile]:
        """Those that hold the name outside `${}`."""
        if name not in self._files:
            files, reference = self._project.files_with(name), "{" + name
            self._files[name] = [f for f in files if f.text.count(name) > f.text.count(reference)]
        return self._files[name]

    def in_unit(self, unit: Unit, name: str) -> list[Write]:
        """The writes of a file or a definition that spell the name out."""
        file = unit.file if isinstance(unit, Site) else unit
        return self._in_file(file, name).get(unit, [])

    def _in_file(self, file: Listfile, name: str) -> dict[Unit, list[Write]]:
        if (file, name) not in self._in_files:
            self._in_files[file, name] = by_unit = defaultdict[Unit, list[Write]](list)
            for site in _sites_spelling(file, name):
                for write in self._writes_through(site, name):
                    by_unit[site.unit].append(write)
        return self._in_files[file, name]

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

    def names_fitting(self, pattern: Pattern) -> list[str] | None:
        """The words in the project that fit. None if it also sets names that are not spelled."""
        if any(name.overlaps(pattern) and _share_a_part(name, pattern) for name in self._computed):
            return None
        known = max(pattern.known, key=len)
        return sorted(filter(pattern.fits, self._project.words_around(known)))

    def handing_on(self, word: str) -> list[Site]:
        """The commands that store the word, or give it to a command that is not CMake's.

        Only through these can it come to stand where the code has just a reference, as the name
        in `set(${name} 1)` or the keyword in `set(x 1 ${scope})`.
        """
        if word not in self._handing_on:
            self._handing_on[word] = found = list[Site]()
            for file in self.files_spelling(word):
                found += [s for s in _sites_spelling(file, word) if self._hands_on(s, word)]
        return self._handing_on[word]

    def _hands_on(self, site: Site, word: str) -> bool:
        if signatures.is_built_in(site.name) and site.name not in _STORING:
            return False
        call = self._calls.of(site)
        for index, text in enumerate(site.words):
            if word in text.split(";") and (not call or call.roles[index].kind in _KEEP_TEXT):
                return True
        return False

    @cached_property
    def has_computed_cache_write(self) -> bool:
        """Whether some command makes a cache entry without spelling out that, or which."""
        for file in self._project.all_files:
            for site in file.calls(*signatures.cache_commands()):
                call = self._calls.of(site) if "{" in site.command.text else None
                for write in call.writes if call else ():
                    if Access.CACHE in write.access and "{" in site.words[write.argument]:
                        return True
        return bool(self.handing_on("CACHE"))


def _sites_spelling(file: Listfile, word: str) -> list[Site]:
    offsets = [at for at in file.offsets_of(word) if file.text[at - 1 : at] != "{"]
    return [site for site in dict.fromkeys(map(file.site_at, offsets)) if site]


def _share_a_part(one: Pattern, other: Pattern) -> bool:
    """`A_${x}` and `${y}_B` can be one name, but hardly are."""
    return one.fits(other.filled("?")) or other.fits(one.filled("?"))
