"""Some edits to listfiles, and what they do to each command."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Mapping

from codemods.model.file_commands import RUNS_FILES
from codemods.model.model import Model
from codemods.project.edits import Edit, apply_edits
from codemods.project.listfile import Listfile, Site


class Change:
    def __init__(self, model: Model, edits: Mapping[Listfile, list[Edit]]) -> None:
        """The edits of each file are in order, and do not overlap."""
        self.edits = edits
        self.texts: dict[Site, str] = {}
        """The new text of each command that is edited, which is empty if it is taken out."""
        for file, in_file in edits.items():
            for site, own in _by_command(file, in_file).items():
                self.texts[site] = _edited(site, own)
        self.gone = {site for site, text in self.texts.items() if not text}
        """The commands that are taken out, and those of the `orphans`."""
        self.orphans: dict[Listfile, Site] = {}
        """The listfiles that nothing runs any more, each with a command that did."""
        pending = [site for site in self.texts if site in self.gone]
        for site in pending:
            for unit in model.callees(site).units if site.name in RUNS_FILES else ():
                if isinstance(unit, Listfile) and unit not in self.orphans:
                    if self.gone.issuperset(model.callers(unit)):
                        self.orphans[unit] = site
                        # Its definitions may be called all the same, as another file's are.
                        sites = unit.sites_by_unit.get(unit, [])
                        self.gone.update(sites)
                        pending += sites

    def edit_at(self, file: Listfile, offset: int) -> Edit | None:
        edits = self.edits.get(file, [])
        index = bisect_right(edits, offset, key=lambda edit: edit.start)
        return edits[index - 1] if index and offset < edits[index - 1].end else None

    def text_of(self, file: Listfile) -> str:
        return apply_edits(file.text, self.edits.get(file, ()))


def _by_command(file: Listfile, edits: list[Edit]) -> dict[Site, list[Edit]]:
    found = defaultdict(list)
    for edit in edits:
        for site in file.sites_between(edit.start, edit.end):
            found[site].append(edit)
    return found


def _edited(site: Site, edits: list[Edit]) -> str:
    start = site.offset
    moved = [e._replace(start=max(e.start - start, 0), end=e.end - start) for e in edits]
    return apply_edits(site.command.text, moved)
