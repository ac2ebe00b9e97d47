"""Adds renames to a project's alias table, and has the table run before the first use."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from codemods.language.variables import Access
from codemods.project.edits import Edit
from codemods.project.entries import Entries
from codemods.project.listfile import Listfile
from codemods.project.project import Project
from codemods.project.shipping import Shipping
from codemods.project.sites import Site
from codemods.rules import helpers
from codemods.rules.rename_options import aliases
from codemods.rules.rename_options.aliases import Table
from codemods.rules.rename_options.uses import Use
from codemods.rules.settings import AliasMode

# Among the lines that go to one place, the table comes before the mirrors.
_TABLE_ORDER = -1_000_000


def alias_edits(
    project: Project,
    renames: Mapping[str, str],
    uses: Mapping[str, Sequence[Use]],
    mode: AliasMode,
) -> dict[str, list[Edit]]:
    """For each old name, its row and the edits that all rows of that table share."""
    by_home: dict[Listfile, dict[str, list[Use]]] = defaultdict(lambda: defaultdict(list))
    homes: dict[Listfile, Listfile] = {}
    for old in renames:
        for use in uses[old]:
            if use.is_renamable and _needs_alias(project, use):
                file = use.site.file
                homes[file] = homes.get(file) or _home(project, file)
                by_home[homes[file]][old].append(use)
    edits: dict[str, list[Edit]] = defaultdict(list)
    for home, served in by_home.items():
        writer = _Writer(project, home, [use for old in served for use in uses[old]], mode)
        for number, old in enumerate(served, 1):
            edits[old] += writer.edits(old, renames[old], served[old], number)
    return edits


def _needs_alias(project: Project, use: Use) -> bool:
    """A file that nothing runs, such as a cache script, is read before any table could be."""
    file = use.site.file
    is_run = file.path.name == "CMakeLists.txt" or bool(project.analysis(Entries).of(file))
    if is_run or use.is_option or _read_in_toolchain([use]):
        return True
    return use.declares and not _only_sets(file)


def _read_in_toolchain(uses: Sequence[Use]) -> bool:
    return any(
        "toolchain" in file.path.name.lower() or "set(cmake_system_name" in file.lowered
        for file in {use.site.file for use in uses if use.access is not Access.WRITE}
        if file.path.name != "CMakeLists.txt"
    )


def _rewrites_value(use: Use) -> bool:
    """Whether a changed cache value may be the project's doing. CMake makes a path absolute."""
    if use.is_option or Access.FORCE in use.access:
        return Access.FORCE in use.access
    return use.declares and (use.site.name != "set" or "PATH" in use.site.words[-2])


def _only_sets(file: Listfile) -> bool:
    return not file.calls("function", "macro", "option", "find_package", "add_library")


def _home(project: Project, file: Listfile) -> Listfile:
    """The outermost `CMakeLists.txt` around `file` that may be edited, or else `file` itself."""
    if project.analysis(Shipping).is_shipped(file):
        return file
    roots = [root.file for root in project.roots(file) if not root.file.aside]
    if roots:
        return roots[-1]
    above = [project.listfile(folder / "CMakeLists.txt") for folder in file.path.parents]
    return next((other for other in reversed(above) if other and not other.aside), file)


class _Writer:
    def __init__(self, project: Project, home: Listfile, uses: list[Use], mode: AliasMode) -> None:
        self.project, self.home, self.uses = project, home, uses
        self.path: Path | None = None
        self.table = self._table_in(home.path)
        self._includes: dict[Listfile, list[Edit]] = {}
        if not self.table and home.path.name == "CMakeLists.txt":
            folder = home.path.parent
            self.path = helpers.helper_path(project, folder, "RenamedOptions", aliases.DEFINITION)
            self.table = self._table_in(self.path)
        self.function = helpers.namespace(project, home) + aliases.FUNCTION_SUFFIX
        if self.table:
            self.function = self.table.definition.words[0].lower()
        self.code = helpers.template(
            __file__,
            "RenamedOptions.cmake",
            FUNCTION_NAME=self.function,
            MESSAGE_MODE=aliases.MESSAGE_MODES[mode],
        )
        self.shared = self._shared()

    def _table_in(self, path: Path | None) -> Table | None:
        return next((t for t in self.project.analysis(aliases.tables) if t.file.path == path), None)

    def _shared(self) -> list[Edit]:
        if self.table:
            return []
        if self.path:
            return [Edit(self.path, 0, 0, self.home.style.render(self.code + "\n"))]
        first = self._first(self.home)
        return [
            self._before(first, self.code + "\n", 0),
            self._before(first, "", -_TABLE_ORDER // 2),
        ]

    def edits(self, old: str, new: str, uses: Sequence[Use], number: int) -> list[Edit]:
        edits = [*self.shared, *self._rows(old, new, any(map(_rewrites_value, uses)), number)]
        if self.path:
            for file in dict.fromkeys([self.home, *self._built_alone(uses)]):
                if file not in self._includes:
                    self._includes[file] = self._include(file, self.path)
                edits += self._includes[file]
        return edits

    def _rows(self, old: str, new: str, may_change: bool, number: int) -> list[Edit]:
        row, table = f"{self.function}({old} {new}{' MAY_CHANGE' * may_change})", self.table
        if not table:
            if self.path:
                return [Edit(self.path, 0, 0, self.home.style.render(row), number)]
            return [self._before(self._first(self.home), row, number)]
        # A name that was renamed before leads straight to the newest, and yields to a later one.
        if older := [other for other in table.rows if other.words[1] == old]:
            edits = [table.file.replace(other.arguments[1], new) for other in older]
            return [table.file.insert_before(older[0].statement, row), *edits]
        last = (table.rows or [table.definition])[-1]
        return [table.file.insert_after(last.statement, row, number)]

    def _built_alone(self, uses: Sequence[Use]) -> list[Listfile]:
        """The projects inside the home that can be configured without it."""
        return [
            root.file
            for use in uses
            for root in self.project.roots(use.site.file)
            if not root.file.aside and (root.minimums or use.declares)
        ]

    def _include(self, file: Listfile, path: Path) -> list[Edit]:
        first = self._first(file)
        if any(site.offset <= first.offset for site in helpers.includes_of(path, file)):
            return []
        # An inner project that is installed or copied elsewhere must still configure.
        line = helpers.include_line(path, file, *["OPTIONAL"] * (file is not self.home))
        return [self._before(first, line, 0)]

    def _first(self, file: Listfile) -> Site:
        """As late as can be, so that a toolchain or settings file can still use an old name."""
        entries = self.project.analysis(Entries)
        places = {place.unit: place for use in self.uses for place in use.places}
        sites = [use.site for use in self.uses if use.site.unit is file]
        sites += [site for place in places.values() for site in entries.within(place, file)]
        if _read_in_toolchain(self.uses):
            sites += file.calls("project")[:1]
        declarations = {use.site.unit: use.site for use in self.uses if use.is_option}
        folder = file.path.parent
        own = [site for site in declarations.values() if site.file.path.is_relative_to(folder)]
        if not sites or not all(entries.within(site, file) for site in own):
            start = (file.calls("project") or file.calls("cmake_minimum_required"))[:1]
            passed = start[0].outermost().offset if start else -1
            tops = [site for site in file.sites if not site.parent and site.opener is site]
            sites.append(next((site for site in tops if site.offset > passed), tops[-1]))
        return min(sites, key=lambda site: site.offset).outermost()

    @staticmethod
    def _before(site: Site, code: str, number: int) -> Edit:
        return site.file.insert_before(site.statement, code, _TABLE_ORDER + number)
