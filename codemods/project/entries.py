"""Which commands run a file, a function or a macro."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from codemods.project.discovery import is_listfile_name
from codemods.project.listfile import Listfile
from codemods.project.path_patterns import is_specific, resolve
from codemods.project.project import Project
from codemods.project.sites import Site
from codemods.project.values import ANY, Evaluator, fits, is_literal, items

Unit = Site | Listfile


def _has_other_suffix(path: str) -> bool:
    name = path.rpartition("/")[2]
    return "." in name and is_literal(name) and not is_listfile_name(name)


def read_other_includes(project: Project) -> None:
    """Have the project read the files that it includes under names such as `sources.txt`."""
    while True:
        values = project.analysis(Evaluator)
        patterns = [
            resolve(site, item)
            for site in project.calls("include")
            if site.words
            for item in items(values.argument(site, site.arguments[0]))
            if _has_other_suffix(item)
        ]
        trees = [*project.trees, *project.surroundings] if patterns else []
        names = tuple(pattern.rpartition("/")[2] for pattern in patterns)
        paths = (Path(path) for tree in trees for path in tree.other_files if path.endswith(names))
        if not project.read_also(
            [p for p in paths if any(fits(x, p.as_posix()) for x in patterns)]
        ):
            return


class Entries:
    """A command whose path is unknown counts only for the files that nothing else leads to."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self._values = project.analysis(Evaluator)
        self._known: dict[Unit, list[Site]] = {}
        self._within: dict[tuple[Unit, Listfile], set[Site]] = {}
        self._by_name: dict[str, list[tuple[str, Site]]] = defaultdict(list)
        self._by_pattern: list[tuple[str, Site]] = []
        self._vague: list[tuple[str, Site]] = []
        for site in project.calls("include", "find_package"):
            for pattern in self._files(site):
                self._add(pattern, site)
        for site in project.calls("add_subdirectory", "subdirs"):
            for argument in site.arguments[: None if site.name == "subdirs" else 1]:
                for item in items(self._values.argument(site, argument)):
                    self._add(resolve(site, item) + "/", site)

    def _files(self, site: Site) -> Iterator[str]:
        for item in items(self._values.argument(site, site.arguments[0])) if site.words else ():
            if site.name == "find_package":
                for name in (f"Find{item}", f"{item}Config", f"{item.lower()}-config"):
                    yield f"{ANY}/{name}.cmake"
            elif item.endswith((".cmake", ".txt")) or not is_specific(item):
                yield resolve(site, item).removesuffix("CMakeLists.txt")
            else:
                if _has_other_suffix(item):
                    yield resolve(site, item)
                yield f"{ANY}/{item.rpartition('/')[2]}.cmake"

    def _add(self, pattern: str, site: Site) -> None:
        """A pattern that ends in a slash stands for that folder's `CMakeLists.txt`."""
        name = pattern.removesuffix("/").rpartition("/")[2]
        if is_literal(name):
            self._by_name[name].append((pattern, site))
        elif is_specific(name.removesuffix(".cmake")):
            self._by_pattern.append((pattern, site))
        else:
            self._vague.append((pattern, site))

    def of(self, unit: Unit) -> list[Site]:
        if unit not in self._known:
            if isinstance(unit, Site):
                self._known[unit] = self.project.calls(unit.words[0].lower()) if unit.words else []
            else:
                self._known[unit] = self._of_file(unit)
        return self._known[unit]

    def _of_file(self, file: Listfile) -> list[Site]:
        is_folder = file.path.name == "CMakeLists.txt"
        place = file.path.parent if is_folder else file.path
        text = place.as_posix() + "/" * is_folder

        def matching(candidates: list[tuple[str, Site]]) -> list[Site]:
            found = (
                site
                for pattern, site in candidates
                if pattern.endswith("/") == is_folder and fits(pattern, text)
                if site.file is not file
                if not (
                    is_folder and site.file.path.is_relative_to(place) and not is_literal(pattern)
                )
            )
            return list(dict.fromkeys(found))

        named = matching([*self._by_name.get(place.name, ()), *self._by_pattern])
        return named or matching(self._vague)

    def within(self, site: Site, file: Listfile) -> set[Site]:
        """The commands outside any definition in `file` during which `site` can run."""
        if site.unit is file:
            return {site}
        if (key := (site.unit, file)) not in self._within:
            found = self._within[key] = set()
            seen, pending = {site.unit}, [site.unit]
            for unit in pending:
                for entry in self.of(unit):
                    if entry.unit is file:
                        found.add(entry)
                    elif entry.unit not in seen:
                        seen.add(entry.unit)
                        pending.append(entry.unit)
        return self._within[key]
