"""Uses of an old name in a project that has already renamed it, as a merged branch leaves them."""

import re
from collections.abc import Sequence

from codemods.model.model import Model
from codemods.model.order import Side
from codemods.model.use import Use
from codemods.project.listfile import Site
from codemods.rules.rename_options.strategy import side_of
from codemods.rules.rename_options.wrappers import sets_old_name

_NOTICE = re.compile(r"(?i)\bmessage\s*\((?:\"[^\"]*\"|[^)\"])*")
_ABOUT_AN_OLD_NAME = re.compile(r"(?i)deprecat|renamed|obsolete|no longer|removed|legacy")


def leftover_uses(model: Model, old: str, new: str, uses: Sequence[Use]) -> list[Use]:
    """Without the uses that a copy of the option serves, and those of a guard."""
    copies = [use for use in uses if _is_copy(use.site, old, new) or sets_old_name(use)]
    ends = [use for use in uses if copies and use.site.name == "unset" and use.site.words == [old]]
    spans = [(copy.site, _end_of(copy.site, ends)) for copy in copies]
    leftovers = []
    for use in uses:
        if use.is_certain and not (use.via or use.site.file.aside or use in copies or use in ends):
            is_served = any(_is_between(model, copy, end, use) for copy, end in spans)
            if not is_served and not _is_in_guard(use, old, new):
                leftovers.append(use)
    return leftovers


def _end_of(copy: Site, ends: Sequence[Use]) -> Site | None:
    later = [use.site for use in ends if use.site.unit is copy.unit and use.offset > copy.offset]
    return min(later, key=lambda site: site.offset, default=None)


def _is_between(model: Model, copy: Site, end: Site | None, use: Use) -> bool:
    if end or copy.definition:
        sites = [site for place in use.places for site in model.during(place, copy.unit)]
        return any(copy.offset < s.offset and (not end or s.offset < end.offset) for s in sites)
    return any(side_of(region, use) is Side.INSIDE for region in model.regions_after(copy))


def _is_copy(site: Site, old: str, new: str) -> bool:
    return site.name == "set" and site.words == [old, f"${{{new}}}"]


def _is_in_guard(use: Use, old: str, new: str) -> bool:
    """Whether the code is there to catch the old name: it forwards it, or says that it is gone."""
    heads = [head for head in use.site.enclosing() if _mentions(head.command.text, old)]
    for site in [use.site, *heads, *(use.passed.places if use.passed else ())]:
        code = site.opener.statement.code
        notices = [text for text in _NOTICE.findall(code) if use.passed or _mentions(text, old)]
        forwards = re.search(rf"(?i:set)\s*\(\s*{re.escape(new)}\s", code)
        if forwards or _mentions(" ".join([site.command.text, *notices]), new):
            return True
        if any(map(_ABOUT_AN_OLD_NAME.search, notices)):
            return True
    return False


def _mentions(code: str, name: str) -> bool:
    return bool(re.search(rf"(?<!\w)(-D)?{re.escape(name)}(?!\w)", code))
