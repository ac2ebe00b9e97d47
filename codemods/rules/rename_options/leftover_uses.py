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
    regions = [region for use in copies for region in model.regions_after(use.site)]
    return [
        use
        for use in uses
        if use.is_certain
        and not use.site.file.aside
        and not (use.via or use in copies or _is_in_guard(use, old, new))
        and not any(side_of(region, use) is Side.INSIDE for region in regions)
    ]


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
