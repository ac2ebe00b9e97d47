"""The places where a project runs, or fills in, something that the model cannot read."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from codemods.model.call_graph import CallGraph
from codemods.model.callees import Absence
from codemods.model.calls import Evaluate
from codemods.model.file_commands import RUNS_FILES
from codemods.model.patterns import Pattern
from codemods.model.template_files import TemplateFiles
from codemods.project.listfile import Listfile, Site, file_of
from codemods.project.project import Project

_WRITING = ("WRITE", "APPEND", "CONFIGURE")


class Unseen(NamedTuple):
    site: Site
    absence: Absence
    is_generated: bool = False
    """The project writes the file from its own text."""
    package: str = ""
    """One of those that a `find_package()` with a computed name is seen to look for."""

    @property
    def name(self) -> str:
        """The file, folder or package, as the command spells it."""
        words = [word for word in self.site.words if word != "NAME"]
        return self.package or (words[0] if words else self.site.command.name)


def find_unseen(
    project: Project, graph: CallGraph, templates: TemplateFiles, evaluate: Evaluate
) -> Iterator[Unseen]:
    for site in project.calls(*RUNS_FILES, "cpmaddpackage", "cpmfindpackage"):
        absence = graph.callees(site).absence
        writers = _writers_of(project, site.words[0]) if absence and site.name == "include" else []
        if absence is Absence.MISSING and site.name == "include":
            if "OPTIONAL" in site.words or writers:
                absence = Absence.COMPUTED
        if absence and _is_run(graph, site.file):
            is_fetched = any(w.name == "file" and w.words[0] not in _WRITING for w in writers)
            yield Unseen(site, absence, bool(writers) and not is_fetched)
            if site.name == "find_package" and "{" in site.words[0]:
                yield from _packages_found_by(site, graph, evaluate)
    readable = {path for path in templates.own_inputs if path.is_file()}
    is_seen: dict[Site, bool] = defaultdict(bool)
    for path, site in templates.inputs:
        is_seen[site] |= not path.literal or project.locate(path.literal) in readable
    for site in (site for site, seen in is_seen.items() if not seen):
        if "COPYONLY" not in site.words and _is_run(graph, site.file):
            if not _writers_of(project, site.words[0]):
                is_foreign = Pattern.of(site.words[0]).is_absolute
                yield Unseen(site, Absence.PACKAGE if is_foreign else Absence.MISSING)


def _packages_found_by(site: Site, graph: CallGraph, evaluate: Evaluate) -> Iterator[Unseen]:
    """Those that a wrapper's callers name, and that the project has no module for."""
    own = {file_of(unit).path.name for unit in graph.callees(site).units}
    for name in sorted(evaluate(site, site.arguments[0]).words):
        if f"Find{name}.cmake" not in own:
            yield Unseen(site, Absence.PACKAGE, package=name)


def _is_run(graph: CallGraph, file: Listfile) -> bool:
    """A module that nothing is known to include runs elsewhere, among other files."""
    return file.is_directory or any(file in graph.callees(c).units for c in graph.callers(file))


def _writers_of(project: Project, path: str) -> list[Site]:
    """The commands that may make a file of this name."""
    name = path.rpartition("/")[2]
    writers = []
    for site in project.sites_with(name) if name else ():
        if site.name.startswith(("configure", "file")) and name in "".join(site.words[1:]):
            writers.append(site)
    return writers
