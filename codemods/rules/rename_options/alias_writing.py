"""Adds renames to a project's alias table, and has the table run before the first use."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from codemods import cst
from codemods.language.roles import Access
from codemods.model.model import Model
from codemods.model.use import Use
from codemods.project import helper_files
from codemods.project.edits import Edit
from codemods.project.listfile import Listfile, Site
from codemods.rules.rename_options import aliases
from codemods.rules.rename_options.aliases import AliasMode, Table
from codemods.rules.rename_options.option_blocks import OptionBlocks

# Among the lines that go to one place, the table comes before the copies.
_TABLE_ORDER = -(10**12)


def alias_edits(
    model: Model,
    renames: Mapping[str, str],
    uses: Mapping[str, Sequence[Use]],
    mode: AliasMode,
) -> dict[str, list[Edit]]:
    """For each old name, its row and the edits that all rows of that table share."""
    by_home: dict[Listfile, dict[str, list[Use]]] = defaultdict(lambda: defaultdict(list))
    homes: dict[Listfile, Listfile] = {}
    for old in renames:
        for use in uses[old]:
            if not use.via and _needs_alias(model, use):
                file = use.site.file
                homes[file] = homes.get(file) or _home(model, file)
                by_home[homes[file]][old].append(use)
    edits: dict[str, list[Edit]] = defaultdict(list)
    for home, served in by_home.items():
        writer = _Writer(model, home, [use for old in served for use in uses[old]], mode)
        for number, old in enumerate(served, 1):
            edits[old] += writer.edits(old, renames[old], served[old], number)
    return edits


def _needs_alias(model: Model, use: Use) -> bool:
    """A file that nothing runs, such as a cache script, is read before any table could be."""
    file = use.site.file
    is_run = file.is_directory or bool(model.callers(file))
    if is_run or use.is_option or _read_in_toolchain(model, [use]):
        return True
    return use.declares and not _only_sets(file)


def _read_in_toolchain(model: Model, uses: Sequence[Use]) -> bool:
    files = {use.site.file for use in uses if use.access is not Access.WRITE}
    return any(model.roles(file).is_toolchain for file in files)


def _only_sets(file: Listfile) -> bool:
    return not file.calls("function", "macro", "option", "find_package", "add_library")


def _home(model: Model, file: Listfile) -> Listfile:
    """The outermost `CMakeLists.txt` around `file` that may be edited, or else `file` itself."""
    project = model.project
    if model.roles(file).is_installed:
        return file
    roots = [root.file for root in project.roots(file) if not root.file.aside]
    if roots:
        return roots[-1]
    above = [project.listfile(folder / "CMakeLists.txt") for folder in file.path.parents]
    return next((other for other in reversed(above) if other and not other.aside), file)


class _Writer:
    def __init__(self, model: Model, home: Listfile, uses: list[Use], mode: AliasMode) -> None:
        self.model, self.home, self.uses = model, home, uses
        self.project = project = model.project
        self.path: Path | None = None
        self.table = self._table_in(home.path)
        self._includes: dict[Listfile, list[Edit]] = {}
        if not self.table and home.is_directory:
            folder = home.path.parent
            self.path = helper_files.helper_path(
                project, folder, "RenamedOptions", aliases.DEFINITION
            )
            self.table = self._table_in(self.path)
        self.function = helper_files.namespace(project, home) + aliases.FUNCTION_SUFFIX
        if self.table:
            self.function = self.table.definition.words[0].lower()
        self.code = helper_files.template(
            __file__,
            "RenamedOptions.cmake",
            FUNCTION_NAME=self.function,
            MESSAGE_MODE=aliases.MESSAGE_MODES[mode],
        )
        self.shared = self._shared()

    def _table_in(self, path: Path | None) -> Table | None:
        return next((t for t in self.model.analysis(aliases.tables) if t.file.path == path), None)

    def _shared(self) -> list[Edit]:
        if self.table:
            return list(self._replacement(self.table)) if self.table.is_first_version else []
        if self.path:
            return [Edit(self.path, 0, 0, self.home.style.render(self.code + "\n"))]
        first = self._first(self.home)
        return [
            self._before(first, self.code + "\n", 0),
            self._before(first, "", -_TABLE_ORDER // 2),
        ]

    def _replacement(self, table: Table) -> Iterator[Edit]:
        """Puts the short function where the first version's long one stands."""
        file = table.file
        code = file.style.render(self.code, cst.indentation(table.definition.statement))
        yield Edit(file.path, *table.function_span, code)
        for row in table.rows:
            if row.words[2:]:
                yield Edit(file.path, row.arguments[1].end, row.arguments[-1].end, "")
        for site in aliases.includers(self.project, table):
            if "OPTIONAL" in site.words and not site.file.aside:
                yield site.file.replace(site.statement, self._inner_include(file.path, site.file))

    def edits(self, old: str, new: str, uses: Sequence[Use], number: int) -> list[Edit]:
        edits = [*self.shared, self._row(f"{self.function}({old} {new})", number)]
        if self.path:
            for file in dict.fromkeys([self.home, *self._built_alone(uses)]):
                if file not in self._includes:
                    self._includes[file] = self._include(file, self.path)
                edits += self._includes[file]
        return edits

    def _row(self, row: str, number: int) -> Edit:
        """Last, so that a name which is renamed again is forwarded in two steps."""
        if table := self.table:
            last = (table.rows or [table.definition])[-1]
            return table.file.insert_after(last.statement, row, number)
        if self.path:
            return Edit(self.path, 0, 0, self.home.style.render(row), number)
        return self._before(self._first(self.home), row, number)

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
        if any(site.offset <= first.offset for site in helper_files.includes_of(path, file)):
            return []
        if file is self.home:
            return [self._before(first, helper_files.include_line(path, file), 0)]
        return [self._before(first, self._inner_include(path, file), 0)]

    def _inner_include(self, path: Path, file: Listfile) -> str:
        """Inside the outer project, an old name may be a copy. Copied out, the file is missing."""
        line = helper_files.include_line(path, file, "OPTIONAL")
        return f"if(NOT COMMAND {self.function})\n  {line}\nendif()"

    def _first(self, file: Listfile) -> Site:
        """As late as can be, so that a toolchain or settings file can still use an old name."""
        places = {place.unit: place for use in self.uses for place in use.places}
        sites = [use.site for use in self.uses if use.site.unit is file]
        sites += [site for place in places.values() for site in self.model.during(place, file)]
        if _read_in_toolchain(self.model, self.uses):
            sites += file.calls("project")[:1]
        declarations = {use.site.unit: use.site for use in self.uses if use.is_option}
        folder = file.path.parent
        own = [site for site in declarations.values() if site.file.path.is_relative_to(folder)]
        if not sites or not all(self.model.during(site, file) for site in own):
            start = (file.calls("project") or file.calls("cmake_minimum_required"))[:1]
            passed = start[0].outermost().offset if start else -1
            tops = [site for site in file.sites if not site.parent and site.opener is site]
            sites.append(next((site for site in tops if site.offset > passed), tops[-1]))
        first = min(sites, key=lambda site: site.offset).outermost()
        return self.model.analysis(OptionBlocks).around(first)[0]

    @staticmethod
    def _before(site: Site, code: str, number: int) -> Edit:
        return site.file.insert_before(site.statement, code, _TABLE_ORDER + number)
