"""Declarations that stand together, which an inserted line must not part."""

import re
from itertools import pairwise

from codemods.language.roles import Access
from codemods.model.model import Model
from codemods.project.listfile import Listfile, Site

_BLANK_LINE = re.compile(r"(?m)^[ \t\r]*\n")


class OptionBlocks:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._options = {option.site for option in model.options}
        self._files: set[Listfile] = set()
        self._blocks: dict[Site, list[Site]] = {}

    def around(self, site: Site) -> list[Site]:
        """The declarations that no blank line or other command parts from `site`, or it alone."""
        if site.file not in self._files:
            self._files.add(site.file)
            for first, second in pairwise(site.file.sites):
                if self._declares(first) and self._declares(second):
                    if not _BLANK_LINE.search(second.command.leading):
                        block = self._blocks[second] = self._blocks.setdefault(first, [first])
                        block.append(second)
        return self._blocks.get(site, [site])

    def _declares(self, site: Site) -> bool:
        if site in self._options or site.name == "mark_as_advanced":
            return True
        is_cached = site.name in ("set", "set_property") and "CACHE" in site.command.text
        return is_cached and Access.FORCE not in self._model.role(site, 0).access
