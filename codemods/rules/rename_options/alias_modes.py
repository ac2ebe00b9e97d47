"""The changes that give a project's existing aliases another mode."""

from collections.abc import Iterator

from codemods.model.model import Model
from codemods.rules.base import Finding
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
            stuck = [s for s in aliases.includers(project, table) if not is_editable(s)]
            if mode == "none" and stuck:
                where = project.place(stuck[0])
                yield finding_at(
                    site, site.offset, f"the aliases stay: {where} includes them, but is skipped"
                )
            else:
                yield finding_at(site, site.offset, messages[mode], *edits)
