"""Lines that give the old name the option's value, for code that goes on reading that name."""

import re
from collections.abc import Iterable, Sequence
from zlib import crc32

from codemods.model.model import Model
from codemods.model.use import Use
from codemods.project.edits import Edit
from codemods.project.listfile import Listfile, Site
from codemods.rules.rename_options.uses import CannotRename, is_editable

_GROUPS, _LINES = 10**4, 10**6
_AFTER = -_GROUPS * _LINES
"""The order of lines that follow a statement, among those that precede the next."""


def may_notice_undefined(use: Use) -> bool:
    """Whether an empty variable could act otherwise than none."""
    return bool(use.site.file.aside) or use.declares or use.tells_empty_from_unset


def for_readers(readers: Iterable[str]) -> str:
    """The comment that says for whom a copy is."""
    first, *others = (
        "".join(c if c.isprintable() else "?" for c in name) for name in sorted(set(readers))
    )
    if not others:
        return f"# {first} reads options by their old names."
    second = (
        "other code"
        if others[1:]
        else re.sub(r"^(A|Added|The) ", lambda m: m[0].lower(), others[0])
    )
    return f"# {first} and {second} read options by their old names."


def copy_before(site: Site, comment: str, code: str, number: int) -> list[Edit]:
    order = _order_of(comment)
    return [
        site.file.insert_before(site.statement, comment, order),
        site.file.insert_before(site.statement, code, order + 1 + number),
    ]


def copy_after(site: Site, comment: str, code: str, number: int) -> list[Edit]:
    order = _AFTER + _order_of(comment)
    return [
        site.file.insert_after(site.statement, comment, order),
        site.file.insert_after(site.statement, code, order + 1 + number),
    ]


def _order_of(comment: str) -> int:
    """Copies that meet at one place with the same comment share it, and stand together."""
    return crc32(comment.encode(errors="replace")) % _GROUPS * _LINES


def points_before(model: Model, use: Use, *, is_constant: bool) -> dict[Site, str]:
    """The nearest statements that may be edited and lead to `use`, each with what it runs."""
    points: dict[Site, str] = {}
    seen: set[Site | Listfile] = set()
    pending, places = list(use.places), set(use.places)
    while pending:
        if (site := pending.pop()).unit in seen:
            continue
        if _takes_lines(model, site):
            reader = use.via if site in places else _what_it_runs(site)
            points.setdefault(_hoisted(site, is_constant), reader)
        else:
            seen.add(site.unit)
            pending += model.callers(site.unit)
    return points


def _what_it_runs(entry: Site) -> str:
    if entry.name not in ("add_subdirectory", "include", "find_package"):
        return f"{entry.command.name}()"
    name = entry.words[0].rstrip("/").rpartition("/")[2]
    return "The included code" if "$" in name or not name else name


def _takes_lines(model: Model, site: Site) -> bool:
    roles = model.roles(site.file)
    if site.file.aside or roles.is_template:
        return False
    return not model.runners(site.unit).script and not roles.is_installed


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


def refuse_writes_to_old_name(model: Model, uses: Sequence[Use], old: str, new: str) -> None:
    for use in uses:
        if use.via and use.writes:
            verb, where = "sets" if use.is_certain else "may set", model.project.place(use.site)
            if hazard := model.respelling_hazard(use, old, new):
                raise CannotRename(f"{use.via} at {where} sets it, and {hazard}")
            if not is_editable(use.site):
                raise CannotRename(f"{where} {verb} it, and is not rewritten")
            raise CannotRename(f"{where} {verb} it through a name that cannot be changed")
