"""A listfile's commands, each with where it stands."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from pathlib import Path

from codemods.cst.nodes import (
    Argument,
    Command,
    Statement,
    leaves,
)
from codemods.project.edits import Edit
from codemods.project.source import Source
from codemods.project.words import WORD, offsets_by_word, offsets_of

_SCANS_BEFORE_INDEXING = 120


class Site:
    """One command of one file.

    `parent` is the command that opens the body it is in, `definition` the innermost function or
    macro around it, and `opener` the first command of its own `statement`. `unit` is what runs as a
    whole with the command in it: that definition, or the file.
    """

    __slots__ = (
        "_arguments",
        "_words",
        "command",
        "definition",
        "file",
        "name",
        "offset",
        "opener",
        "parent",
        "statement",
        "unit",
    )

    def __init__(
        self,
        file: "Listfile",
        command: Command,
        statement: Statement,
        parent: "Site | None",
        definition: "Site | None",
    ) -> None:
        self.file, self.command, self.statement, self.parent = file, command, statement, parent
        self.name, self.offset = _lower_case(command.name), command.offset
        self.opener = self
        self._arguments: Sequence[Argument] | None = None
        self._words: list[str] | None = None
        self.definition = definition
        self.unit: Site | Listfile = definition or file

    def __repr__(self) -> str:
        return f"<{self.name} at {self.file.path}:{self.line}>"

    @property
    def line(self) -> int:
        return self.file.position(self.offset).line

    @property
    def arguments(self) -> Sequence[Argument]:
        """The arguments as CMake passes them on, each parenthesis as one."""
        if self._arguments is None:
            arguments = self.command.arguments
            is_flat = self.command.text.count("(") == 1
            self._arguments = arguments if is_flat else tuple(leaves(arguments))
        return self._arguments

    @property
    def words(self) -> list[str]:
        """The arguments without their delimiters."""
        if self._words is None:
            self._words = [argument.value for argument in self.arguments]
        return self._words

    def enclosing(self) -> Iterator["Site"]:
        """The commands that open the bodies around this one, innermost first, up to its unit."""
        site = self.parent
        while site and site is not self.definition:
            yield site
            site = site.parent

    def outermost(self) -> "Site":
        """The first command of the file's top-level statement that holds this one."""
        site = self
        while site.parent:
            site = site.parent
        return site.opener

    def precedes_always(self, other: "Site") -> bool:
        """Whether `other`, in the same unit, cannot be reached without passing this command."""
        if self.unit is not other.unit or self.offset >= other.offset:
            return False
        return self.parent is self.definition or self.parent in list(other.enclosing())

    def shares_loop_with(self, other: "Site") -> bool:
        loops = {site for site in self.enclosing() if site.name in ("foreach", "while")}
        return bool(loops) and not loops.isdisjoint(other.enclosing())


class Listfile(Source):
    """A file of CMake code, in which commands can be looked up."""

    @cached_property
    def is_directory(self) -> bool:
        """Whether it is a directory's `CMakeLists.txt`, and no module or script."""
        return self.path.name.lower() == "cmakelists.txt"

    @cached_property
    def folder(self) -> Path:
        return self.path.parent

    @cached_property
    def sites(self) -> list[Site]:
        """Every command, in source order."""
        return _sites_of(self, self.module.body)

    @cached_property
    def _offsets(self) -> list[int]:
        return [site.offset for site in self.sites]

    @cached_property
    def sites_by_offset(self) -> dict[int, Site]:
        return {site.offset: site for site in self.sites}

    def site_at(self, offset: int) -> Site | None:
        """The last command that starts at or before `offset`."""
        index = bisect_right(self._offsets, offset)
        return self.sites[index - 1] if index else None

    def sites_between(self, start: int, end: int) -> list[Site]:
        """The commands that reach into this stretch of the text."""
        first = max(bisect_right(self._offsets, start) - 1, 0)
        sites = self.sites[first : bisect_left(self._offsets, end)]
        return [site for site in sites if site.command.end > start]

    def offsets_of(self, word: str) -> list[int]:
        """Where `word` stands, other than as a part of a longer one."""
        if len(self._scanned) >= _SCANS_BEFORE_INDEXING and WORD.fullmatch(word):
            return self._word_offsets.get(word, [])
        if word not in self._scanned:
            self._scanned[word] = offsets_of(word, self.text)
        return self._scanned[word]

    @cached_property
    def _scanned(self) -> dict[str, list[int]]:
        return {}

    @cached_property
    def _word_offsets(self) -> dict[str, list[int]]:
        return offsets_by_word(self.text)

    def sites_with(self, word: str) -> list[Site]:
        """The commands that may hold `word`. The file is parsed only if it has the word at all."""
        return [site for site in dict.fromkeys(map(self.site_at, self.offsets_of(word))) if site]

    def share_out(self, edits: Iterable[Edit], openers: Sequence[Site]) -> list[list[Edit]]:
        """The edits for each of these statements, which are in order and do not nest."""
        starts = [site.offset - len(site.command.leading) for site in openers]
        shares: list[list[Edit]] = [[] for _ in starts]
        for edit in edits:
            shares[max(0, bisect_right(starts, edit.start) - 1)].append(edit)
        return shares

    def calls(self, *names: str) -> list[Site]:
        """The commands with one of these lower-case names."""
        if "sites" not in self.__dict__ and not any(
            _call_of(n).search(self.lowered) for n in names
        ):
            return []
        found: list[Site] = []
        for name in names:
            found += self._sites_by_name.get(name, ())
        return sorted(found, key=lambda site: site.offset) if found and names[1:] else found

    @cached_property
    def _sites_by_name(self) -> dict[str, list[Site]]:
        by_name = defaultdict(list)
        for site in self.sites:
            by_name[site.name].append(site)
        return by_name

    @cached_property
    def sites_by_unit(self) -> dict["Unit", list[Site]]:
        by_unit: dict[Unit, list[Site]] = defaultdict(list)
        for site in self.sites:
            by_unit[site.unit].append(site)
        return by_unit


Unit = Site | Listfile
"""What runs as a whole: a file, or the `function()` or `macro()` that opens a definition."""


def file_of(unit: Unit) -> Listfile:
    return unit.file if isinstance(unit, Site) else unit


_lower_case = cache(str.lower)


@cache
def _call_of(name: str) -> re.Pattern[str]:
    return re.compile(rf"{re.escape(name)}[ \t]*\(")


def _sites_of(file: Listfile, body: Sequence[Statement]) -> list[Site]:
    sites: list[Site] = []

    def add(statements: Sequence[Statement], parent: Site | None, definition: Site | None) -> None:
        for statement in statements:
            if isinstance(statement, Command):
                sites.append(Site(file, statement, statement, parent, definition))
                continue
            first = len(sites)
            for clause in statement.clauses:
                sites.append(head := Site(file, clause.head, statement, parent, definition))
                head.opener = sites[first]
                add(clause.body, head, head if head.name in ("function", "macro") else definition)
            sites.append(footer := Site(file, statement.footer, statement, parent, definition))
            footer.opener = sites[first]

    add(body, None, None)
    return sites
