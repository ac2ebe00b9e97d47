"""What the parts of the rule share about the uses of an option."""

import re
from collections.abc import Sequence

from codemods.model.model import Model
from codemods.model.use import Use
from codemods.project.edits import Edit
from codemods.project.listfile import Site
from codemods.rules.findings import Finding

RULE = "rename-options"
NAME = re.compile(r"[0-9]*[A-Za-z_][A-Za-z0-9_.+-]*")


class CannotRename(Exception):
    """Why an option keeps its name."""


def is_editable(site: Site) -> bool:
    return not site.file.aside and not site.file.is_suppressed(RULE, site.offset)


def takes_lines(model: Model, site: Site) -> bool:
    """Whether the command runs only as the project's own code, where the new names are set."""
    roles = model.roles(site.file)
    if site.file.aside or roles.is_template:
        return False
    return not model.runners(site.unit).script and not roles.is_installed


def decides_a_default(read: Use, uses: Sequence[Use]) -> bool:
    """As in `if(NOT DEFINED X) set(X ...)`."""
    return any(use.writes and read.site in (use.site, *use.site.enclosing()) for use in uses)


def plain(name: str) -> str:
    """For comparing the names of projects, which are spelled in many ways."""
    return re.sub(r"[^a-z0-9]", "", name.lower())


def some(names: Sequence[str]) -> str:
    return ", ".join(names[:5]) + (f" and {len(names) - 5:,} more" if names[5:] else "")


def finding_at(site: Site, offset: int, message: str, *edits: Edit, **details: str) -> Finding:
    position = site.file.position(offset)
    return Finding(RULE, site.file.path, *position, message, edits, details, offset)
