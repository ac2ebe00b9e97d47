"""Values that are not known, in commands that treat each piece of a split expression by itself.

Such an expression works today, and still does in quotes unless the value holds a certain item.
"""

from codemods.language import genex
from codemods.language.genex import Break, Variable
from codemods.language.roles import Kind
from codemods.model.values import Value
from codemods.rules.quote_genex import pieces
from codemods.rules.quote_genex.case import Case
from codemods.rules.quote_genex.destination import starts_like_a_path

_BEFORE_AN_ITEM, _AFTER_AN_ITEM = f":,;{genex.GAP}", f">,;{genex.GAP}"


def doubt(case: Case) -> str | None:
    if not case.contents or not (danger := _danger(case)):
        return None
    for variable in case.contents:
        if _may_bring_any_piece(case, variable):
            return (
                f"{variable.text} may hold {danger} only while the expression is split; "
                f"if it holds none, write {case.advice}"
            )
    return None


def _danger(case: Case) -> str | None:
    """The item that quotes would give another meaning."""
    occurrence, kind = case.occurrence, case.destination.kind
    if kind is Kind.DEFINITIONS:
        minimum = case.project.minimum_version(case.site.file) or ()
        if minimum < pieces.DROPS_EVERY_FLAG_SINCE:
            return "an item with -D, which CMake before 3.26 removes"
    elif kind is Kind.PATHS:
        is_installed = genex.spell(occurrence.parts).startswith("$<INSTALL_INTERFACE:")
        if not is_installed and not _is_broken_by_a_list(case):
            return "a relative path, which is made absolute"
    return None


def _is_broken_by_a_list(case: Case) -> bool:
    """The source folder goes before `$<BUILD_INTERFACE:first`, which suits only a relative path.

    A list of folders from outside has absolute ones. A list of sources, or one that the project
    computes, may well have relative ones.
    """
    if not starts_like_a_path(case.occurrence, case.model):
        return False
    for variable in case.contents:
        value = case.value_of(variable)
        shows_absolute_path = any(item.is_absolute for item in value.seen_items)
        if value.is_computed and _is_item(case, variable) and not shows_absolute_path:
            return False
    receivers = case.destinations.receivers(case.occurrence)
    takes_sources = any(site.name == "target_sources" for site, _, _ in receivers)
    return not (takes_sources and any(_is_item(case, variable) for variable in case.contents))


def _is_item(case: Case, variable: Variable) -> bool:
    """Text beside it, as in `${root}/include`, shows that it is meant as one value."""
    text = genex.spell(case.occurrence.parts)
    before, after = text[variable.start - 1], text[variable.start + len(variable.text)]
    return before in _BEFORE_AN_ITEM and after in _AFTER_AN_ITEM


def _may_bring_any_piece(case: Case, variable: Variable) -> bool:
    """Whether it may give a piece after the first whose start is not known."""
    text, value = genex.spell(case.occurrence.parts), case.value_of(variable)
    if value.is_computed:
        return True
    if text[variable.start - 1] not in _BEFORE_AN_ITEM or _has_known_starts(value):
        return False
    return _follows_a_split(case, variable) or (_is_item(case, variable) and value.may_be_list)


def _has_known_starts(value: Value) -> bool:
    return value.is_complete and all(item.start or item.is_absolute for item in value.items)


def _follows_a_split(case: Case, variable: Variable) -> bool:
    for part in genex.walk(case.occurrence.parts):
        if part.start < variable.start and (isinstance(part, Break) or part in case.known_lists):
            return True
    return False
