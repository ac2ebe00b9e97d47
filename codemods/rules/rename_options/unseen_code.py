"""Code that the project runs and the model cannot read, which may use any option."""

from collections.abc import Sequence

from codemods import Finding
from codemods.language import Access
from codemods.model import Absence, Model, Unseen, Use
from codemods.rules.rename_options.uses import Hold, finding_at

_ADVICE = {
    Absence.MISSING: "put it there and run again",
    Absence.UNREADABLE: "mend it and run again",
    Absence.FETCHED: "check with --verify",
}


def unseen_beside(model: Model, uses: Sequence[Use]) -> list[Unseen]:
    """What can run in one build with the option's declaration, and may be meant to read it.

    A package knows nothing of the project's options, unless one is there for nothing else.
    """
    declaring = [use.site.file for use in uses if use.declares and not use.via]
    roots = {root.file for file in declaring for root in model.project.roots(file)}
    absences = {*_ADVICE, Absence.PACKAGE} if not _is_read(uses) else _ADVICE.keys()
    return [
        unseen
        for unseen in model.unseen
        if unseen.absence in absences and any(model.during(unseen.site, root) for root in roots)
    ]


def _is_read(uses: Sequence[Use]) -> bool:
    return any(Access.READ in use.access for use in uses)


def refuse_if_only_for(model: Model, unseen: Sequence[Unseen], uses: Sequence[Use]) -> None:
    if not _is_read(uses) and (code := next((u for u in unseen if u.absence in _ADVICE), None)):
        raise Hold(
            f"this project never reads it, so it may be meant for {code.name} at "
            f"{model.project.place(code.site)}, which {code.absence.value}"
        )


def as_use(unseen: Unseen) -> Use:
    site, name = unseen.site, unseen.name.rstrip("/").rpartition("/")[2]
    via = "The added code" if "$" in name or not name else name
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
