"""Keeps the old name working where users may give a variable, as in `if(NOT DEFINED X)`."""

from collections.abc import Sequence

from codemods.language.roles import Access
from codemods.model.model import Model
from codemods.model.order import Side
from codemods.model.scopes import unsets
from codemods.model.use import Use
from codemods.project.listfile import Site
from codemods.rules.names.change import Change
from codemods.rules.names.uses import takes_lines


def is_fallback(site: Site, old: str, new: str) -> bool:
    heads = [site, *site.enclosing()]
    return any(head.words == ["DEFINED", old, "AND", "NOT", "DEFINED", new] for head in heads)


def add_fallback(model: Model, change: Change, test: Site, uses: Sequence[Use]) -> bool:
    """Above the first `test` of the variable. False if a use could miss the user's value."""
    if test.name != "if" or test.definition or not takes_lines(model, test):
        return False
    region = model.regions_after(test)[0]
    for use in uses:
        # Without a normal variable, the user's cache entry would show again.
        if unsets(use.site) or use.access & (Access.SETS_CACHE | Access.CACHE):
            return False
        is_in_test = any(head.opener is test for head in (use.site, *use.site.enclosing()))
        if not is_in_test and region.side(use.site) is not Side.INSIDE:
            return False
    old, new = change.old, change.new
    code = (
        f"# The old name, for users who set it.\nif(DEFINED {old} AND NOT DEFINED {new})\n"
        f'  set({new} "${{{old}}}")\nendif()'
    )
    change.edits.append(test.file.insert_before(test.statement, code))
    change.remarks.append("users can still set the old name")
    return True
