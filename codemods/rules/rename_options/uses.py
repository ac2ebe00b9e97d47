"""A place where an option's variable is declared, read or written."""

import re
from typing import NamedTuple

from codemods.language.variables import Access
from codemods.project.edits import Edit
from codemods.project.sites import Site
from codemods.rules.base import Finding

RULE = "rename-options"
NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_.+-]*")
SETS_CACHE = Access.DECLARE | Access.FORCE


class Use(NamedTuple):
    site: Site
    offset: int
    access: Access
    places: tuple[Site, ...]
    """The commands that touch the variable because of this use."""
    kept: str = ""
    """What reads or writes the variable, if the name cannot be changed here."""
    is_guess: bool = False
    """A name that is only partly known, or a command that is not, so it may be no use at all."""
    objection: str = ""
    """Why a command that is given the name cannot be given the new one."""
    in_bodies: tuple[Site, ...] = ()
    """Where a call stands for them in `places`, the commands in the bodies that it runs."""

    @property
    def is_renamable(self) -> bool:
        return not self.kept

    @property
    def declares(self) -> bool:
        return Access.DECLARE in self.access

    @property
    def is_option(self) -> bool:
        return Access.OPTION in self.access

    @property
    def writes(self) -> bool:
        return bool(self.access & (Access.WRITE | SETS_CACHE))


class Hold(Exception):
    """Why an option keeps its name."""


def is_editable(site: Site) -> bool:
    return not site.file.aside and not site.file.is_suppressed(RULE, site.offset)


def finding_at(site: Site, offset: int, message: str, *edits: Edit, **details: str) -> Finding:
    position = site.file.position(offset)
    return Finding(RULE, site.file.path, *position, message, edits, details, offset)
