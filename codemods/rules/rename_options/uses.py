"""What the parts of the rule share about the uses of an option."""

from collections.abc import Sequence

from codemods.model.use import Use
from codemods.project.edits import Edit
from codemods.project.listfile import Site
from codemods.rules.findings import Finding
from codemods.rules.names.uses import may_edit

RULE = "rename-options"


def is_editable(site: Site) -> bool:
    return may_edit(site, RULE)


def decides_a_default(read: Use, uses: Sequence[Use]) -> bool:
    """As in `if(NOT DEFINED X) set(X ...)`."""
    return any(use.writes and read.site in (use.site, *use.site.enclosing()) for use in uses)


def finding_at(site: Site, offset: int, message: str, *edits: Edit) -> Finding:
    position = site.file.position(offset)
    return Finding(RULE, site.file.path, *position, message, edits, offset=offset)
