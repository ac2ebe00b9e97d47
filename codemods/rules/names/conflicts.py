"""Reasons to leave a name that have nothing to do with how its uses are rewritten."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import pairwise

from codemods.model.model import Model
from codemods.model.use import Use
from codemods.project.discovery import Aside
from codemods.project.listfile import Site
from codemods.project.project import Project
from codemods.project.words import offsets_of
from codemods.rules.names.uses import CannotRename

_RUN_PROGRAMS = ("add_test", "execute_process", "externalproject_add", "add_custom_command")
_JOINED = re.compile(r"\}_\$\{")


def refuse_unparsable(project: Project, old: str, any_case: bool = False) -> None:
    word = old.lower() if any_case else old
    for file in project.files_naming(word) if any_case else project.files_with(word):
        text = file.lowered if any_case else file.text
        if file.aside in (None, Aside.OTHER_NAME) and file.error and offsets_of(word, text):
            raise CannotRename(f"{project.show(file.path)} mentions it, but cannot be parsed")


def enumerated(
    model: Model, old: str, new: str, lists_it: Callable[[Site], bool] = bool
) -> str | None:
    """Why code that goes through all variables may notice the new name."""
    project = model.project
    for listing in filter(lists_it, model.analysis(_listings)):
        filters = model.analysis(_name_filters, listing)
        for site, pattern in filters:
            if pattern.search(old) and (pattern.groups or not pattern.match(new)):
                return f"{project.place(site)} picks variables by a pattern that its name matches"
        if not filters and (receiver := model.analysis(_gets_the_cache, listing)):
            return f"{project.place(receiver)} hands the whole cache on, perhaps to read this name"
    return None


def read_by_joined_name(
    model: Model, name: str, uses: Sequence[Use], quickly: bool = False
) -> str | None:
    """Why a `${${a}_${b}}` of which neither part is known may get the variable's value."""
    writes = {site for use in uses if use.writes for site in (use.site, *use.places)}
    for site in model.readers_of_any(name, quickly=quickly) if "_" in name else ():
        # What a function joins, its callers spell. Elsewhere, users may give the parts.
        if _JOINED.search(site.command.text) and (not site.definition or _has_parts(model, name)):
            if not writes.isdisjoint(model.reaching(site, name).sites):
                return f"{model.project.place(site)} may read it through a computed name"
    return None


def _has_parts(model: Model, name: str) -> bool:
    """Whether the code has two words that an underscore joins to the name."""
    for gap in re.finditer("_", name):
        parts = name[: gap.start()], name[gap.end() :]
        if all(part and any(model.project.sites_with(part)) for part in parts):
            return True
    return False


def _listings(model: Model) -> list[Site]:
    sites = model.project.calls("get_cmake_property", "get_directory_property", "get_property")
    own = [site for site in sites if site.words and not site.file.aside]
    return [site for site in own if site.words[-1] in ("VARIABLES", "CACHE_VARIABLES")]


def _gets_the_cache(model: Model, listing: Site) -> Site | None:
    """A command that gives the listed variables to another program."""
    trail = model.flow_of_result(listing)
    for step in trail.steps if trail else ():
        if step.site.name in _RUN_PROGRAMS:
            return step.site
    return None


def _name_filters(model: Model, listing: Site) -> list[tuple[Site, re.Pattern[str]]]:
    """The patterns that stand near a command which lists all variables."""
    filters = []
    sites = listing.file.sites
    start = sites.index(listing)
    for site in sites[start : start + 12]:
        if site.name == "string" and site.words[:1] == ["FIND"] and site.words[2:]:
            filters.append((site, re.compile(re.escape(site.words[2]))))
        keywords = ("REGEX",) if site.name == "list" else ("MATCHES", "MATCH", "MATCHALL")
        for word, operand in pairwise(site.words):
            if word in keywords and site.unit is listing.unit and re.search(r"[A-Z]{2}", operand):
                with suppress(re.error):
                    filters.append((site, re.compile(operand.replace("\\\\", "\\"))))
    return filters
