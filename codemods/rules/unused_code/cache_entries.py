"""The cache entries that users may set, and that nothing reads. They are reported, and stay."""

from collections.abc import Callable

from codemods.language.roles import Access
from codemods.model.model import Model
from codemods.project.listfile import Site
from codemods.project.words import WORD, words_in
from codemods.rules.names.uses import may_edit

_DECLARE = """
    option cmake_dependent_option set find_file find_library find_path find_program
    """.split()


def unread_entries(model: Model, rule: str, runs: Callable[[Site], bool]) -> list[Site]:
    """The cache entries for users that no command which `runs` does more than describe."""
    found = []
    for site in model.project.calls(*_DECLARE):
        if "REQUIRED" in site.words or not (_declares(model, site) and may_edit(site, rule)):
            continue
        name = site.words[0]
        if WORD.fullmatch(name) and runs(site):
            sites = model.project.sites_with(name)
            if not any(runs(other) and _may_read(model, other, name) for other in sites):
                found.append(site)
    return found


def _declares(model: Model, site: Site) -> bool:
    return bool(site.words) and Access.DECLARE in model.role(site, 0).access


def _may_read(model: Model, site: Site, name: str) -> bool:
    if site.name == "mark_as_advanced" or site.words[:2] == ["CACHE", name]:
        return False
    if site.words[:1] == [name] and _declares(model, site):
        return False
    return name in words_in(site.command.text)
