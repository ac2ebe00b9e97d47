"""The settings that a listfile hands to another CMake run: `CMAKE_ARGS -DOLD=ON`, `"OLD ON"`."""

import re
from collections.abc import Callable, Collection, Iterator
from pathlib import Path

from codemods.model.model import Model
from codemods.project.edits import Edit
from codemods.project.listfile import Site
from codemods.rules.names.embedding import names_owner, source_folder
from codemods.rules.names.owners import Owner
from codemods.rules.rename_options.consumers import is_owners_port
from codemods.rules.rename_options.uses import is_editable

_CONFIGURES = re.compile(
    r"externalproject_add|fetchcontent_declare|cpm\w+|hunter_config|vcpkg_\w*configure\w*"
)


def of_library(model: Model, old: str, new: str, owner: Owner) -> Iterator[Edit]:
    """For runs that configure the library, or any run if it has no name."""

    def counts(site: Site) -> bool:
        return not owner.names or names_owner(site, owner) or is_owners_port(site.file, owner)

    yield from _edits(model, old, new, counts)
    for site in model.project.sites_with(old):
        if site.name.startswith("vcpkg_") and is_editable(site):
            if is_owners_port(site.file, owner):
                for argument, word in zip(site.arguments, site.words, strict=False):
                    if word == old:
                        at = argument.offset + argument.text.index(old)
                        yield Edit(site.file.path, at, at + len(old), new)


def of_folders(model: Model, old: str, new: str, folders: Collection[Path]) -> Iterator[Edit]:
    """For runs that configure one of the project's own folders."""
    wanted = {folder.as_posix() for folder in folders}
    return _edits(model, old, new, lambda site: source_folder(model, site) in wanted)


def _edits(model: Model, old: str, new: str, counts: Callable[[Site], bool]) -> Iterator[Edit]:
    for site in model.project.sites_with(old):
        for index, argument in enumerate(site.arguments):
            ends = _settings_in(site, index, old) if old in argument.text else []
            runs = _runs_reached(model, site, index) if ends and is_editable(site) else []
            if runs and all(_configures(run) and counts(run) for run in runs):
                for end in ends:
                    end += argument.offset
                    yield Edit(site.file.path, end - len(old), end, new)


def _settings_in(site: Site, index: int, name: str) -> list[int]:
    """Where the name ends, each time that the argument sets it."""
    text = site.arguments[index].text
    found: list[re.Match[str]] = []
    if "-D" in text:
        found += re.finditer(rf'(?<![^\s;":])-D"?{re.escape(name)}(?=(:[A-Z]+)?=)', text)
    if site.name.startswith(("cpm", "hunter_")) or site.words[index - 1] == "-D":
        found += re.finditer(rf'^"?{re.escape(name)}(?=[ =])', text)
    return [match.end() for match in found if "FLAGS" not in text[: match.start()]]


def _runs_reached(model: Model, site: Site, index: int) -> list[Site]:
    """Empty if the argument also goes where it cannot be followed."""
    if _configures(site) or not (trail := model.flow(site, index)):
        return [site]
    ends = [step.site for step in trail.steps if trail.is_complete and not step.passes_on]
    return [end for end in ends if end.name not in ("message", "if", "list")]


def _configures(site: Site) -> bool:
    if _CONFIGURES.fullmatch(site.name) or "CMAKE_ARGS" in site.words[1:]:
        return True
    runs_cmake = any(word in ("cmake", "${CMAKE_COMMAND}") for word in site.words)
    return runs_cmake and {"-P", "-E"}.isdisjoint(site.words)
