"""The changes that give a project's existing aliases another mode."""

from collections.abc import Iterator

from codemods.model.model import Model
from codemods.project.project import Project
from codemods.rules.findings import Finding
from codemods.rules.rename_options import aliases
from codemods.rules.rename_options.aliases import AliasMode
from codemods.rules.rename_options.uses import finding_at, is_editable


def alias_findings(model: Model, mode: AliasMode) -> Iterator[Finding]:
    messages = {
        "warn": "let the old names of renamed options work, with a warning",
        "error": "let the old names of renamed options stop CMake",
        "none": "remove the aliases, so that the old names of renamed options no longer work",
    }
    project = model.project
    for table in model.analysis(aliases.tables):
        site = table.definition
        if is_editable(site) and (edits := aliases.mode_edits(project, table, mode)):
            why = _why_it_stays(project, table) if mode == "none" else None
            if why:
                yield finding_at(site, site.offset, f"the aliases stay: {why}")
            else:
                yield finding_at(site, site.offset, messages[mode], *edits)


def _why_it_stays(project: Project, table: aliases.Table) -> str | None:
    for site in aliases.includers(project, table):
        if not is_editable(site):
            return f"{project.place(site)} includes them, but is skipped"
    for site in project.calls(f"{table.namespace}_set_old_names"):
        return (
            f"{project.place(site)} hands the old names to code from elsewhere; if that needs "
            "none, take out these calls and run again"
        )
    return None
