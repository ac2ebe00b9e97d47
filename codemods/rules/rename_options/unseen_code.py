"""Code that the project runs and the model cannot read, which may use any option."""

from collections.abc import Sequence

from codemods import Finding, Listfile, Site
from codemods.language import Access
from codemods.model import Absence, Model, Order, Unseen, Use
from codemods.rules.rename_options.collecting import outermost, with_few_places, writing_statements
from codemods.rules.rename_options.uses import finding_at

_ADVICE = {
    Absence.MISSING: "put it there and run again",
    Absence.UNREADABLE: "mend it and run again",
    Absence.FETCHED: "check with --verify",
}


def unseen_beside(model: Model, name: str, uses: Sequence[Use]) -> list[Unseen]:
    """What can run in one build with the option's declaration, and may be meant to read it.

    A package knows nothing of the project's options, unless one is there for nothing else.
    """
    project, is_read = model.project, _is_read(uses)
    declarations = [use.site for use in uses if use.declares and not use.via]

    def may_read_it(unseen: Unseen) -> bool:
        if unseen.absence is Absence.PACKAGE and not is_read:
            return any(model.runs_before(d, unseen.site) is not Order.NEVER for d in declarations)
        # An installed module finds other files where it is installed.
        if model.roles(unseen.site.file).is_installed:
            return False
        if unseen.absence is Absence.UNREADABLE:
            files = (
                unit for unit in model.callees(unseen.site).units if isinstance(unit, Listfile)
            )
            return any(name in file.text or not file.text for file in files)
        return unseen.absence in _ADVICE

    tops = {
        root.file
        for d in declarations
        for root in project.roots(d.file)
        if model.during(d, root.file)
    }
    return [
        u for u in model.unseen if any(model.during(u.site, top) for top in tops) and may_read_it(u)
    ]


def _is_read(uses: Sequence[Use]) -> bool:
    return any(Access.READ in use.access for use in uses)


def only_for(model: Model, unseen: Sequence[Unseen], uses: Sequence[Use]) -> str | None:
    if not _is_read(uses) and (code := next((u for u in unseen if u.absence in _ADVICE), None)):
        return (
            f"this project never reads it, so it may be meant for {code.name} at "
            f"{model.project.place(code.site)}, which {code.absence.value}"
        )
    return None


def as_uses(model: Model, unseen: Sequence[Unseen], uses: Sequence[Use]) -> list[Use]:
    """Several places are served together from the project's top, where no write is in the way."""
    found = [_as_use(code.site, code.name) for code in unseen]
    roots = [
        r.file
        for u in uses
        if u.declares
        for r in model.project.roots(u.site.file)
        if not r.file.aside
    ]
    if len(found) < 2 or not roots:
        return found
    top = roots[-1]
    writing = writing_statements(model, uses, top)
    above = {use: set(map(outermost, model.during(use.site, top))) for use in found}
    apart = [use for use, places in above.items() if places and places.isdisjoint(writing)]
    places = sorted({place for use in apart for place in above[use]}, key=lambda site: site.offset)
    together = [_as_use(places[0], "")._replace(places=tuple(places))] if places else []
    return [
        *(use for use in found if use not in apart),
        *(with_few_places(model, u, uses) for u in together),
    ]


def _as_use(site: Site, name: str) -> Use:
    name = name.rstrip("/").rpartition("/")[2]
    via = "Added code" if "$" in name or not name else name
    return Use(site, site.offset, Access.READ, (site,), via, is_certain=False, minds_undefined=True)


def unseen_findings(unseen: Sequence[Unseen]) -> list[Finding]:
    return [
        finding_at(
            code.site,
            code.site.offset,
            f"{code.name} {code.absence.value}, so the old names of the renamed options stay set "
            f"for it; that is not enough if it declares or sets one: {_ADVICE[code.absence]}",
        )
        for code in dict.fromkeys(unseen)
        if code.absence in _ADVICE
    ]
