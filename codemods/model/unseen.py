"""The places where a project runs, or fills in, something that the model cannot read."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from codemods.model.call_graph import Absence, CallGraph, is_written_by
from codemods.model.template_files import TemplateFiles
from codemods.project.listfile import Site
from codemods.project.project import Project


class Unseen(NamedTuple):
    site: Site
    absence: Absence

    @property
    def name(self) -> str:
        """The file, folder or package, as the command spells it."""
        words = [word for word in self.site.words if word != "NAME"]
        return words[0] if words else self.site.command.name


def find_unseen(project: Project, graph: CallGraph, templates: TemplateFiles) -> Iterator[Unseen]:
    for site in graph.all_runners():
        if absence := graph.callees(site).absence:
            yield Unseen(site, absence)
    inputs: dict[Site, list[str | None]] = {}
    for path, site in templates.inputs:
        inputs.setdefault(site, []).append(path.literal)
    for site, paths in inputs.items():
        if "COPYONLY" not in site.words and all(p and not os.path.exists(p) for p in paths):
            if not is_written_by(project, os.path.basename(paths[0] or "")):
                yield Unseen(site, Absence.MISSING)
