"""Lines that give the old name the option's value, for code that goes on reading that name."""

import re
from collections.abc import Sequence

from codemods.project.edits import Edit
from codemods.project.entries import Entries, Unit
from codemods.project.project import Project
from codemods.project.shipping import Shipping
from codemods.project.sites import Site
from codemods.rules.rename_options.scripts import Scripts
from codemods.rules.rename_options.template_files import TemplateFiles
from codemods.rules.rename_options.uses import Hold, Use, is_editable

AFTER = -100_000
"""The order of a line that follows a statement, among those that precede the next."""

_MIND_UNDEFINED = ("list", "get_property", "get_directory_property", "cmake_language")
# A comparison takes the name of an undefined variable for its value.
_TESTS_MORE_THAN_TRUTH = re.compile("DEFINED|EQUAL|LESS|GREATER|MATCHES|IN_LIST")


def may_notice_undefined(use: Use) -> bool:
    """Whether an empty variable could act otherwise than none. In a template it cannot."""
    if use.site.file.aside or use.declares:
        return True
    if use.site.file.text.startswith("${", use.offset - 2):
        return False
    return any(
        place.name in _MIND_UNDEFINED or _TESTS_MORE_THAN_TRUTH.search(place.command.text)
        for place in (use.site, *use.places, *use.in_bodies)
    )


def mirrors_before(site: Site, reader: str, code: str, number: int) -> list[Edit]:
    """Mirrors that meet at one place share their comment."""
    file = site.file
    name = "".join(c if c.isprintable() else "?" for c in reader)
    return [
        file.insert_before(site.statement, f"# {name} reads options by their old names.", 0),
        file.insert_before(site.statement, code, 1 + number),
    ]


def points_before(project: Project, use: Use, *, is_constant: bool) -> dict[Site, str]:
    """The nearest statements that may be edited and lead to `use`, each with what it runs."""
    points: dict[Site, str] = {}
    seen: set[Unit] = set()
    pending = [(place, use.kept) for place in use.places]
    while pending:
        site, reader = pending.pop()
        if _takes_lines(project, site):
            points.setdefault(_hoisted(site, is_constant), reader)
        elif site.unit not in seen:
            seen.add(site.unit)
            entries = project.analysis(Entries).of(site.unit)
            pending += [(entry, _what_it_runs(entry)) for entry in entries]
    return points


def _what_it_runs(entry: Site) -> str:
    if entry.name not in ("add_subdirectory", "include", "find_package"):
        return f"{entry.command.name}()"
    name = entry.words[0].rstrip("/").rpartition("/")[2]
    return "The included code" if "$" in name or not name else name


def _takes_lines(project: Project, site: Site) -> bool:
    file = site.file
    if file.aside or project.analysis(TemplateFiles).is_template(file.path):
        return False
    in_script, _ = project.analysis(Scripts).runners(site.unit)
    return not in_script and not project.analysis(Shipping).is_shipped(file)


def _hoisted(site: Site, is_constant: bool) -> Site:
    """Out of loops if the option cannot change in them, and out of a suppressed range."""
    site = site.opener
    if is_constant:
        site = next((s for s in reversed([*site.enclosing()]) if s.name == "foreach"), site)
    sites = site.file.sites
    at = sites.index(site) if not is_editable(site) else 0
    while at and not is_editable(sites[at - 1]):
        at -= 1
        if sites[at].unit is not site.unit or not is_constant:
            break
        if sites[at].precedes_always(site) or sites[at] in [*site.enclosing()]:
            site = sites[at].opener
    return site


def refuse_unseen_writes(project: Project, uses: Sequence[Use]) -> None:
    for use in uses:
        if use.kept and use.writes:
            verb, where = "may set" if use.is_guess else "sets", project.place(use.site)
            if use.objection:
                raise Hold(f"{use.kept} at {where} sets it, and {use.objection}")
            if use.site.file.aside or not is_editable(use.site):
                raise Hold(f"{where} {verb} it, and is not rewritten")
            raise Hold(f"{where} {verb} it through a name that cannot be changed")
