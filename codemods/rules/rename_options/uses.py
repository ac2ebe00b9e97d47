"""What the parts of the rule share about the uses of an option."""

import re

from codemods.project.edits import Edit
from codemods.project.listfile import Site
from codemods.rules.findings import Finding

RULE = "rename-options"
NAME = re.compile(r"[0-9]*[A-Za-z_][A-Za-z0-9_.+-]*")


class CannotRename(Exception):
    """Why an option keeps its name."""


def is_editable(site: Site) -> bool:
    return not site.file.aside and not site.file.is_suppressed(RULE, site.offset)


def finding_at(site: Site, offset: int, message: str, *edits: Edit, **details: str) -> Finding:
    position = site.file.position(offset)
    return Finding(RULE, site.file.path, *position, message, edits, details, offset)
