"""Adds renames to a project's alias table, and has the table run before the first use."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from codemods import cst
from codemods.caching import cached_method
from codemods.language.roles import Access
from codemods.model.model import Model
from codemods.model.order import Order
from codemods.model.use import Use
from codemods.project import helper_files
from codemods.project.edits import Edit
from codemods.project.licences import licence_header
from codemods.project.listfile import Listfile, Site
from codemods.rules.findings import Fix, SharedEdits
from codemods.rules.names import old_name_copies
from codemods.rules.names.option_blocks import OptionBlocks
from codemods.rules.names.spans import Span, SpanFinder
from codemods.rules.names.uses import other_projects_running, takes_lines
from codemods.rules.rename_options import aliases, cmake_options
from codemods.rules.rename_options.aliases import AliasMode, Table
from codemods.rules.rename_options.attempts import Attempt
from codemods.rules.rename_options.collecting import collect_uses
from codemods.rules.rename_options.uses import RULE

# Among the lines that go to one place, the table comes before the copies.
_TABLE_ORDER = -(10**12)


def alias_edits(model: Model, renames: Sequence[Attempt], mode: AliasMode) -> dict[str, Fix]:
    """For each old name, its row and the edits that all rows of that table share."""
    by_home: dict[Listfile, list[tuple[Attempt, list[Use]]]] = defaultdict(list)
    for alias in renames:
        if not alias.request.is_declared or alias.request.old in cmake_options.NAMES:
            continue
        served: dict[Listfile, list[Use]] = defaultdict(list)
        for use in alias.uses:
            # A wrapper that keeps the old name as its argument still declares the new one.
            is_renamed = not use.via or (use.declares and takes_lines(model, use.site))
            if is_renamed and _needs_alias(model, use):
                served[model.analysis(_home, use.site.file)].append(use)
        for home, uses in served.items():
            if not _only_follows(model, uses, alias.uses):
                by_home[home].append((alias, uses))
    fixes: dict[str, Fix] = {}
    for home, rows in by_home.items():
        writer = _Writer(model, home, [alias for alias, _ in rows], mode)
        for number, (alias, uses) in enumerate(rows, 1):
            fix = fixes.get(alias.request.old, Fix())
            edits = (*fix.edits, *writer.edits(alias, uses, number))
            fixes[alias.request.old] = Fix(edits, shared=(*fix.shared, writer.shared))
    return fixes


def _only_follows(model: Model, uses: Sequence[Use], all_uses: Sequence[Use]) -> bool:
    """Whether these are in another project, which reads the option after it adds the owner."""
    if any(use.declares for use in uses):
        return False
    declarations = [use.site for use in all_uses if use.is_option]
    return all(
        any(model.runs_before(site, use.site) is Order.ALWAYS for site in declarations)
        for use in uses
    )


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
    def __init__(self, model: Model, home: Listfile, rows: list[Attempt], mode: AliasMode) -> None:
        self.model, self.home = model, home
        self.project = project = model.project
        self.uses = [use for alias in rows for use in alias.uses]
        self.path: Path | None = None
        self.table = self._table_in(home.path)
        if not self.table and home.is_directory:
            folder = home.path.parent
            self.path = helper_files.helper_path(
                project, folder, "RenamedOptions", aliases.DEFINITION
            )
            self.table = self._table_in(self.path)
        self.namespace = (
            self.table.namespace if self.table else helper_files.namespace(project, home)
        )
        self.function = self.namespace + aliases.FUNCTION_SUFFIX
        self.spans = self._spans_of_unseen_code([row for row in rows if row.is_shared])
        self.shared = SharedEdits([*self._definitions(mode), *self._calls_around_unseen_code()])

    def _table_in(self, path: Path | None) -> Table | None:
        return next((t for t in self.model.analysis(aliases.tables) if t.file.path == path), None)

    def _spans_of_unseen_code(self, rows: Sequence[Attempt]) -> list[Span]:
        readers: list[Use] = []
        for unseen in dict.fromkeys(row.unseen for row in rows if row.unseen):
            readers += unseen.readers
        uses = [use for row in rows for use in row.uses]
        if readers and self.table:
            for row in self.table.shared_rows:
                uses += collect_uses(self.model, row.words[1], row.words[1])
        return SpanFinder(self.model, RULE, uses).around(readers, self.home)

    def _calls_around_unseen_code(self) -> Iterator[Edit]:
        """The calls of an earlier run give way, because more options may change between them."""
        setting, unsetting = (f"{self.namespace}_{verb}_old_names" for verb in ("set", "unset"))
        for site in self.project.calls(setting, unsetting) if self.spans else ():
            yield site.file.remove((aliases.guard_of(site, site.name) or site).statement)
        for first, last, _, stays_set in self.spans:
            # Another project may run this file without the table.
            call = "{0}()" if first.file is self.home else "if(COMMAND {0})\n  {0}()\nendif()"
            yield first.file.insert_before(first.statement, call.format(setting), -1)
            if not stays_set:
                order = old_name_copies.UNSETTING - 1
                yield last.file.insert_after(last.statement, call.format(unsetting), order)

    def _definitions(self, mode: AliasMode) -> Iterator[Edit]:
        function = helper_files.template(
            __file__,
            "RenamedOptions.cmake",
            FUNCTION_NAME=self.function,
            MESSAGE_MODE=aliases.MESSAGE_MODES[mode],
        )
        sharing, existing = "", self.table.file.lowered if self.table else ""
        if self.spans and f"{self.namespace}_shared_option" not in existing:
            sharing = helper_files.template(
                __file__, "SharedOptions.cmake", NAMESPACE=self.namespace
            )
        code = "".join(f"{part}\n" for part in (function, sharing) if part)
        if table := self.table:
            if table.is_outdated:
                yield from self._replacement(table, function)
            if sharing:
                yield table.file.insert_after(table.definition.statement, f"\n{sharing}")
        elif self.path:
            header = licence_header(self.project, self.path, self.home)
            yield Edit(self.path, 0, 0, header + self.home.style.render(code))
        else:
            first = self._first(self.home)
            yield self._before(first, code, 0)
            yield self._before(first, "", -_TABLE_ORDER // 2)

    def _replacement(self, table: Table, function: str) -> Iterator[Edit]:
        file = table.file
        code = file.style.render(function, cst.indentation(table.definition.statement))
        yield Edit(file.path, *table.function_span, code)
        # Version 0.1.0 had more words in a row, and included the table without a guard.
        for row in table.rows:
            if row.words[2:]:
                yield Edit(file.path, row.arguments[1].end, row.arguments[-1].end, "")
        for site in aliases.includers(self.project, table):
            is_guarded = aliases.guard_of(site, self.function)
            if "OPTIONAL" in site.words and not (site.file.aside or is_guarded):
                yield site.file.replace(site.statement, self._inner_include(file.path, site.file))

    def edits(self, alias: Attempt, uses: Sequence[Use], number: int) -> list[Edit]:
        is_shared = alias.is_shared and self.spans
        command = f"{self.namespace}_shared_option" if is_shared else self.function
        edits = [self._row(f"{command}({alias.request.old} {alias.request.new})", number)]
        if self.path:
            for file in dict.fromkeys([self.home, *self._built_alone(uses)]):
                edits += self._include(file, self.path)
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
        found = []
        for use in uses:
            for root in self.project.roots(use.site.file):
                if not root.file.aside and (root.minimums or use.declares):
                    found.append(root.file)
            for top in self.model.analysis(other_projects_running, use.site.file, self.home):
                if top.path.is_relative_to(self.home.path.parent) and not top.aside:
                    found.append(top)
        return found

    @cached_method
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
        # Thousands of options may share one computed use with thousands of places.
        distinct = {id(use.places): use for use in self.uses}.values()
        places = {place.unit: place for use in distinct for place in use.places}
        sites = [use.site for use in self.uses if use.site.unit is file]
        sites += [site for place in places.values() for site in self.model.during(place, file)]
        sites += [site for span in self.spans for site in self.model.during(span.first, file)]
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
