"""How to rename an option that the project declares, and what is in doubt about it."""

from collections.abc import Sequence
from typing import NamedTuple

from codemods.language.roles import Access
from codemods.model.model import Model
from codemods.model.use import Use
from codemods.rules.names.uses import CannotRename
from codemods.rules.rename_options import conflicts, wrappers
from codemods.rules.rename_options.collecting import collect_uses
from codemods.rules.rename_options.strategy import Rewrite, Strategy
from codemods.rules.rename_options.uses import is_editable


class Way(NamedTuple):
    uses: list[Use]
    rewrite: Rewrite
    wrapper_calls: Sequence[wrappers.WrapperCall] = ()
    doubt: str | None = None
    """Why this may change a build, if it may."""


def find_way(
    model: Model, old: str, new: str, uses: list[Use], unseen: Sequence[Use], number: int
) -> Way:
    """Raises `CannotRename` if there is none. Only a split serves the `unseen` readers."""
    uses_of_new = collect_uses(model, new, new)
    if _is_own_copy(uses_of_new, uses):
        copy = next(use.site for use in uses_of_new if use.writes and use.is_certain)
        doubt = (
            f"{new} is taken, at {model.project.place(copy)}, by a copy of the option, which may "
            "have another value or none"
        )
        return Way(uses, _merged(model, old, new, uses, number), (), doubt)
    conflicts.refuse_used(model.project, new, uses_of_new)
    try:
        return Way(uses, Strategy(model, old, new, uses, number).rewrite(unseen))
    except CannotRename as reason:
        if interface := wrappers.interface_alone(model, [*uses, *unseen]):
            return Way(uses, interface.rewrite, interface.calls)
        sure = [use._replace(access=Access.READ) if _is_guess(use) else use for use in uses]
        if sure == uses:
            raise
        return Way(sure, Strategy(model, old, new, sure, number).rewrite(unseen), (), str(reason))


def _is_guess(use: Use) -> bool:
    return bool(use.via) and use.writes and not use.is_certain


def _is_own_copy(uses_of_new: Sequence[Use], uses: Sequence[Use]) -> bool:
    """Whether the new name is a normal variable that is set from the option, or under it."""
    writes = [use for use in uses_of_new if use.writes and use.is_certain]
    reads = {use.site for use in uses if Access.READ in use.access}
    if any(use.access & Access.SETS_CACHE or not is_editable(use.site) for use in writes):
        return False
    return any(use.site in reads or use.site.parent in reads for use in writes)


def _merged(model: Model, old: str, new: str, uses: Sequence[Use], number: int) -> Rewrite:
    """Without the lines that would set the new name to itself."""
    copies = {u.site for u in uses if u.site.name == "set" and u.site.words == [new, f"${{{old}}}"]}
    others = [use for use in uses if use.site not in copies]
    rewrite = Strategy(model, old, new, others, number).renaming_only()
    removals = [site.file.remove(site.statement) for site in copies]
    return rewrite._replace(copies=[*rewrite.copies, *removals])
