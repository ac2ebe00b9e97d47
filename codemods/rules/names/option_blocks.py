"""Declarations that stand together, which an inserted line must not part."""

import re
from itertools import pairwise

from codemods.caching import cached_method
from codemods.language.roles import Access
from codemods.model.model import Model
from codemods.project.listfile import Listfile, Site

_BLANK_LINE = re.compile(r"(?m)^[ \t\r]*\n")


class OptionBlocks:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._options = {option.site for option in model.options}

    def around(self, site: Site) -> list[Site]:
        """The declarations that no blank line or other command parts from `site`, or it alone."""
        return self._blocks_in(site.file).get(site, [site])

    @cached_method
    def _blocks_in(self, file: Listfile) -> dict[Site, list[Site]]:
        blocks: dict[Site, list[Site]] = {}
        for first, second in pairwise(file.sites):
            if self._declares(first) and self._declares(second):
                if not _BLANK_LINE.search(second.command.leading):
                    blocks[second] = blocks.setdefault(first, [first])
                    blocks[second].append(second)
        return blocks

    def _declares(self, site: Site) -> bool:
        if site in self._options or site.name == "mark_as_advanced":
            return True
        is_cached = site.name in ("set", "set_property") and "CACHE" in site.command.text
        return is_cached and Access.FORCE not in self._model.role(site, 0).access
