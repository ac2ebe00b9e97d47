"""The variables that the old modules set, and whether their uses can be renamed."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

from codemods.cst import last_command
from codemods.model.callees import Absence
from codemods.model.guards import Guard, as_spelled, one_holds
from codemods.model.model import Model
from codemods.model.order import Order, Side
from codemods.model.use import Use
from codemods.project.edits import Edit
from codemods.project.listfile import Site
from codemods.rules.find_python.searches import DEVELOPMENT, INTERPRETER, Search

# The new names, without the name of the new module before them.
_NEW_NAMES = {
    INTERPRETER: {
        "PYTHONINTERP_FOUND": "Interpreter_FOUND",
        "PythonInterp_FOUND": "Interpreter_FOUND",
        "PYTHON_EXECUTABLE": "EXECUTABLE",
        "PYTHON_VERSION_STRING": "VERSION",
        "PYTHON_VERSION_MAJOR": "VERSION_MAJOR",
        "PYTHON_VERSION_MINOR": "VERSION_MINOR",
        "PYTHON_VERSION_PATCH": "VERSION_PATCH",
    },
    DEVELOPMENT: {
        "PYTHONLIBS_FOUND": "Development_FOUND",
        "PythonLibs_FOUND": "Development_FOUND",
        "PYTHONLIBS_VERSION_STRING": "VERSION",
        "PYTHON_LIBRARIES": "LIBRARIES",
        "PYTHON_LIBRARY": "LIBRARIES",
        "PYTHON_INCLUDE_DIRS": "INCLUDE_DIRS",
        "PYTHON_INCLUDE_DIR": "INCLUDE_DIRS",
        "PYTHON_INCLUDE_PATH": "INCLUDE_DIRS",
    },
}
EXECUTABLE = "PYTHON_EXECUTABLE"
_CACHED = (EXECUTABLE, "PYTHON_LIBRARY", "PYTHON_INCLUDE_DIR")
"""These were cache entries, which every directory sees. Their successors are not."""
_NO_SUCCESSOR = ("PYTHON_DEBUG_LIBRARY", "PYTHON_DEBUG_LIBRARIES", "PYTHON_LIBRARY_DEBUG")


class Results:
    """The uses of the results of one project's searches."""

    def __init__(self, model: Model, searches: Sequence[Search], package: str) -> None:
        self.package = package
        self._model, self._project, self._searches = model, model.project, searches
        components = dict.fromkeys(search.component for search in searches)
        self._names = {old: each for each in components for old in _NEW_NAMES[each]}
        roots = self._project.roots(searches[0].site.file)
        self._top = roots[-1].folder if roots else self._project.base
        model.expect(self._names)

    @cached_property
    def _uses(self) -> dict[str, list[Use]]:
        return {name: self._uses_of(name) for name in self._names}

    def _uses_of(self, name: str) -> list[Use]:
        """A name that is only partly known counts if the known part says Python."""
        return [
            use
            for use in self._model.uses(name)
            if use.site.file.path.is_relative_to(self._top) or use.site.file.aside
            if use.is_certain or re.search("PYTHON|Python", use.site.command.text)
        ]

    def obstacles(self) -> Iterator[str]:
        for name in _NO_SUCCESSOR if DEVELOPMENT in self._names.values() else ():
            for use in self._model.spelled_uses(name):
                if use.site.file.path.is_relative_to(self._top) and not use.site.file.aside:
                    place = self._project.place(use.site)
                    yield f"{place} uses {name}; link to {self.package}::Python, by hand"
        for name, use in ((name, use) for name, uses in self._uses.items() for use in uses):
            place = self._project.place(use.site)
            if name in _CACHED[1:] and use.is_certain and not use.site.file.aside:
                if self._may_follow(name, use.site) and self._needs_cache(name, use.site):
                    yield f"{place} needs the cache entry {name}; move the search up, and run again"
            if name in _CACHED and re.search(rf"\b{name}-NOTFOUND", use.site.command.text):
                yield f"{place} compares with {name}-NOTFOUND; write if({name}), and run again"

    def doubts(self) -> Iterator[str]:
        """The old modules gave their results also for a version that was too old."""
        for search in self._searches:
            if not search.version or search.asks_only_for_3 or "REQUIRED" in search.site.words:
                continue
            used = [name for name in _NEW_NAMES[search.component] if self._uses[name]]
            if used and not any(name.endswith("_FOUND") for name in used):
                place = self._project.place(self._uses[used[0]][0].site)
                yield f"{place} does not need {used[0]} from a Python that is too old"

    @cached_property
    def reason_to_keep(self) -> str | None:
        """Why the old names must go on being set."""
        reasons = (
            f"{self._project.place(use.site)} {why}"
            for name, uses in self._uses.items()
            for use in uses
            if (why := self._against_renaming(name, use))
        )
        return next(reasons, None) or self._unseen_reader

    def _against_renaming(self, name: str, use: Use) -> str | None:
        if use.writes or use.site.name in ("mark_as_advanced", "set_property", "get_property"):
            return f"changes {name}"
        if use.site.file.aside:
            return f"reads {name}, and is not to be edited"
        if use.via and not (use.is_certain and self._is_in_template(name, use)):
            return f"reads {name} in a way that cannot be renamed"
        if use.passed and self._model.respelling_hazard(use, name, self.new_name(name)):
            return f"hands on the name {name}"
        if not all(self._sees_only_search(name, place) for place in use.places):
            return f"may read {name} where no search has run, or outside its scope"
        return None

    def new_name(self, name: str) -> str:
        return f"{self.package}_{_NEW_NAMES[self._names[name]][name]}"

    def _is_in_template(self, name: str, use: Use) -> bool:
        """Whether the use fills in a template that can be edited, and only refers to the name."""
        texts = self._templates(name, use)
        is_editable = bool(texts) and self._project.editable(texts) == set(texts)
        fixed = re.compile(rf"cmakedefine\w*\s+{name}\b|CACHE\{{{name}\}}")
        return is_editable and not any(map(fixed.search, texts.values()))

    def _templates(self, name: str, use: Use) -> dict[Path, str]:
        listfiles = {file.path: file.text for file in self._project.files_with(name)}
        texts = {**self._model.other_files_with(name), **listfiles}
        return {p: t for p, t in texts.items() if p.name == use.via and p.is_relative_to(self._top)}

    def _setting(self, name: str) -> list[Site]:
        return [site for site, component in self._searches if component == self._names[name]]

    def _may_follow(self, name: str, site: Site) -> bool:
        """Not for a test that decides whether to search."""
        searches = self._setting(name)
        if any(search.precedes_always(site) for search in searches):
            return True
        if any(site.opener is head.opener for search in searches for head in search.enclosing()):
            return False
        return any(self._model.runs_before(one, site) is not Order.NEVER for one in searches)

    def _sees_only_search(self, name: str, site: Site) -> bool:
        """False where the variable may come from the cache, or be given to a script."""
        if name not in _CACHED and not self._model.runners(site.unit).script:
            return self._may_follow(name, site)
        guards = self._model.guards
        searches = [search for search in self._setting(name) if self._is_in_scope(search, site)]
        ways = [as_spelled(guards.of(search)) for search in searches]
        # A test of the result shows that a search has run, too.
        found = [old for old in _NEW_NAMES[self._names[name]] if old.endswith("_FOUND")]
        ways += [frozenset({Guard(old, True)}) for old in found]
        return bool(searches) and one_holds(ways, as_spelled(guards.of(site)))

    def _needs_cache(self, name: str, site: Site) -> bool:
        """Whether the command may get the result of a search in another scope."""
        return not self._sees_only_search(name, site) and any(
            self._model.runs_before(search, site) is not Order.NEVER
            for search in self._setting(name)
            if not self._is_in_scope(search, site)
        )

    def _is_in_scope(self, search: Site, site: Site) -> bool:
        """Whether the command follows the search, and sees the normal variables that it sets."""
        for point in (search, *(head.opener for head in search.enclosing())):
            is_over = last_command(point.statement).offset < site.offset
            if is_over and point.precedes_always(site):
                return True
        return any(r.side(site) in Side.INSIDE for r in self._model.regions_after(search))

    @cached_property
    def _unseen_reader(self) -> str | None:
        """Other projects take the interpreter from the cache entry."""
        own = [search.site for search in self._searches]
        for unseen in self._model.unseen if EXECUTABLE in self._names else ():
            site = unseen.site
            is_project = unseen.absence in (Absence.FETCHED, Absence.MISSING)
            is_project &= not site.name.startswith("configure")
            is_binding = site.name == "find_package" and re.match(
                "(?i)(num)?py|cython", unseen.name
            )
            if site not in own and (is_project or is_binding):
                if any(self._model.runs_before(one, site) is not Order.NEVER for one in own):
                    return f"{self._project.place(site)} runs code that may read {EXECUTABLE}"
        return None

    def kept(self, component: str) -> list[str]:
        """The old names that must be set after a search."""
        names = _NEW_NAMES[component] if self.reason_to_keep else ()
        return [name for name in names if self._uses[name] or name == EXECUTABLE]

    def renames(self) -> Iterator[Edit]:
        for name, uses in () if self.reason_to_keep else self._uses.items():
            for path, at in (place for use in uses for place in self._spellings(name, use)):
                yield Edit(path, at, at + len(name), self.new_name(name))

    def _spellings(self, name: str, use: Use) -> Iterator[tuple[Path, int]]:
        if not use.via:
            yield use.site.file.path, use.offset
        fills_braces = use.site.name == "configure_file" and "@ONLY" not in use.site.words
        pattern = rf"(?<=@){name}(?=@)" + (rf"|(?<=\$\{{){name}(?=\}})" if fills_braces else "")
        for path, text in self._templates(name, use).items():
            yield from ((path, found.start()) for found in re.finditer(pattern, text))
