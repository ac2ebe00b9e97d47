"""Code that the project runs and the model cannot read, which may use any option."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from codemods.language.roles import Access
from codemods.model.callees import Absence
from codemods.model.model import Model
from codemods.model.order import Order
from codemods.model.unseen import Unseen
from codemods.model.use import Use
from codemods.project.listfile import Listfile, Site
from codemods.rules.base import Finding
from codemods.rules.rename_options.collecting import outermost, with_few_places, writing_statements
from codemods.rules.rename_options.uses import finding_at

_ADVICE = {
    Absence.MISSING: "put it there and run again",
    Absence.UNREADABLE: "mend it and run again",
    Absence.FETCHED: "check with --verify",
}


class UnseenCode:
    """What may be meant to read an option. All options with the same places share one object."""

    def __init__(self, model: Model, tops: frozenset[Listfile], more: Collection[Unseen]) -> None:
        self._model = model
        for_all = model.analysis(_in_build, tops, (Absence.MISSING, Absence.FETCHED))
        chosen = {*for_all, *more}
        self.places = [code for code in model.unseen if code in chosen]

    def only_for(self, uses: Sequence[Use]) -> str | None:
        code = next((code for code in self.places if code.absence in _ADVICE), None)
        if not code or _is_read(uses):
            return None
        return (
            f"this project never reads it, so it may be meant for {code.name} at "
            f"{self._model.project.place(code.site)}, which {code.absence.value}"
        )

    def as_uses(self, uses: Sequence[Use]) -> list[Use]:
        """Several places are served together from the top, where no write is in the way."""
        model = self._model
        declaring = (use.site.file for use in uses if use.declares)
        roots = [
            r.file for file in declaring for r in model.project.roots(file) if not r.file.aside
        ]
        if len(self.places) < 2 or not roots:
            return [_as_use(code.site, code.name) for code in self.places]
        leading = model.analysis(_statements_leading_to, self, roots[-1])
        writing = frozenset(leading.keys() & writing_statements(model, uses, roots[-1]))
        alone, together = model.analysis(_parted, self, roots[-1], writing)
        return [*alone, *(with_few_places(model, use, uses) for use in together)]


def _statements_leading_to(
    model: Model, unseen: UnseenCode, top: Listfile
) -> dict[Site, list[Unseen]]:
    leading = defaultdict(list)
    for code in unseen.places:
        for site in model.during(code.site, top):
            leading[outermost(site)].append(code)
    return leading


def _parted(
    model: Model, unseen: UnseenCode, top: Listfile, writing: Collection[Site]
) -> tuple[list[Use], list[Use]]:
    """The places that need a copy of their own, and one use for all the others."""
    leading = model.analysis(_statements_leading_to, unseen, top)
    apart = {code for codes in leading.values() for code in codes}
    apart -= {code for statement in writing for code in leading[statement]}
    places = sorted(
        (s for s in leading if not apart.isdisjoint(leading[s])), key=lambda s: s.offset
    )
    return (
        [_as_use(code.site, code.name) for code in unseen.places if code not in apart],
        [_as_use(places[0], "")._replace(places=tuple(places))] if places else [],
    )


def unseen_beside(model: Model, name: str, uses: Sequence[Use]) -> UnseenCode:
    """What can run in one build with the option's declaration.

    A package knows nothing of the project's options, unless one is there for nothing else.
    """
    declarations = [use.site for use in uses if use.declares and not use.via]
    roots = ((d, root.file) for d in declarations for root in model.project.roots(d.file))
    tops = frozenset(top for declaration, top in roots if model.during(declaration, top))
    more = [
        code
        for code in model.analysis(_in_build, tops, (Absence.UNREADABLE,))
        for unit in model.callees(code.site).units
        if isinstance(unit, Listfile) and (name in unit.text or not unit.text)
    ]
    for code in () if _is_read(uses) else model.analysis(_in_build, tops, (Absence.PACKAGE,)):
        if any(model.runs_before(d, code.site) is not Order.NEVER for d in declarations):
            more.append(code)
    return model.analysis(UnseenCode, tops, frozenset(more))


def _in_build(model: Model, tops: Collection[Listfile], kinds: Collection[Absence]) -> list[Unseen]:
    """An installed module finds other files where it is installed."""
    return [
        code
        for code in model.unseen
        if code.absence in kinds and any(model.during(code.site, top) for top in tops)
        if code.absence is Absence.PACKAGE or not model.roles(code.site.file).is_installed
    ]


def _is_read(uses: Sequence[Use]) -> bool:
    return any(Access.READ in use.access for use in uses)


def _as_use(site: Site, name: str) -> Use:
    name = name.rstrip("/").rpartition("/")[2]
    via = "Added code" if "$" in name or not name else name
    return Use(
        site, site.offset, Access.READ, (site,), via, is_certain=False, tells_empty_from_unset=True
    )


def unseen_findings(unseen: Iterable[UnseenCode]) -> list[Finding]:
    return [
        finding_at(
            code.site,
            code.site.offset,
            f"{code.name} {code.absence.value}, so the old names of the renamed options stay set "
            f"for it; that is not enough if it declares or sets one: {_ADVICE[code.absence]}",
        )
        for code in dict.fromkeys(code for each in dict.fromkeys(unseen) for code in each.places)
        if code.absence in _ADVICE
    ]
