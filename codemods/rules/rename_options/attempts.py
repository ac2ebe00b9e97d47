"""The edits for one name: the project's own option, a library's, or one that came back."""

from collections.abc import Sequence
from typing import NamedTuple

from codemods.language.roles import Access
from codemods.model.model import Model
from codemods.model.use import Use
from codemods.project.edits import Edit
from codemods.rules.names.conflicts import enumerated, read_by_joined_name, refuse_unparsable
from codemods.rules.names.embedding import who_is_embedded
from codemods.rules.names.other_files.mentions import OtherFiles
from codemods.rules.names.owners import Owner, owner_of
from codemods.rules.names.prose import prose_edits
from codemods.rules.names.uses import CannotRename, not_found_edits
from codemods.rules.rename_options import aliases, cmake_options, conflicts, consumers, sub_builds
from codemods.rules.rename_options.choosing import Request
from codemods.rules.rename_options.collecting import collect_uses, without_the_parents
from codemods.rules.rename_options.leftover_uses import leftover_uses
from codemods.rules.rename_options.strategy import Rewrite, Strategy
from codemods.rules.rename_options.unseen_code import UnseenCode, unseen_beside
from codemods.rules.rename_options.uses import RULE, is_editable
from codemods.rules.rename_options.wrappers import WrapperCall, interface_alone
from codemods.rules.settings import Settings


class Attempt(NamedTuple):
    request: Request
    uses: list[Use]
    edits: list[Edit]
    is_split: bool = False
    unseen: UnseenCode | None = None
    is_shared: bool = False
    """Whether the `unseen` code is to get the old name from the alias table."""
    wrapper_calls: Sequence[WrapperCall] = ()
    doubt: str | None = None


class Attempts:
    """Each method raises `CannotRename` if the name has to stay."""

    def __init__(
        self, model: Model, settings: Settings, other_files: OtherFiles, has_aliases: bool
    ) -> None:
        self.model, self.project, self.settings = model, model.project, settings
        self.other_files, self._has_aliases = other_files, has_aliases
        self._aliased = aliases.aliases_in(model)

    def own_option(self, request: Request, uses: list[Use], number: int) -> Attempt:
        project, old, new = self.project, request.old, request.new
        refuse_unparsable(project, old)
        conflicts.refuse_taken(self.model, new, self._aliased)
        uses = without_the_parents(project, uses)
        if old in cmake_options.NAMES:
            added, doubt = cmake_options.own_option_edits(self.model, old, new, uses)
            return Attempt(request, uses, added, doubt=doubt)
        conflicts.refuse_read_by_a_parent(self.model, old)
        conflicts.refuse_anothers(self.model, old, uses)
        unseen = unseen_beside(self.model, uses)
        doubt = enumerated(self.model, old, new) or unseen.doubt(old, uses)
        doubt = doubt or read_by_joined_name(self.model, old, uses, quickly=True)
        doubt = doubt or conflicts.asks_for_its_origin(project, uses)
        unseen.take_in_hooks(uses)
        shared_with = unseen.readers
        uses = uses + unseen.packages_reading(old, uses)
        if not self._has_aliases:
            uses, shared_with = uses + shared_with, []
        attempt, rewrite = self._in_listfiles(Attempt(request, uses, []), shared_with, number)
        uses = attempt.uses
        as_code = {(use.site.file.path, use.offset) for use in uses}
        folders = {r.folder for use in rewrite.renamed for r in project.roots(use.site.file)}
        edits = [
            *_edits(request, rewrite),
            *not_found_edits(self.model, RULE, old, new, rewrite.renamed),
            *prose_edits(self.model, RULE, old, new, as_code, is_split=rewrite.is_split),
            *self.other_files.edits(old, new, owner_of(self.project, uses, is_renamed_now=True)),
            *sub_builds.of_folders(self.model, old, new, folders),
        ]
        # After a split that changes the variable, the new name's value is not the one to share.
        is_changed = rewrite.is_split and any(Access.WRITE in use.access for use in uses)
        is_shared = bool(shared_with) and not is_changed
        attempt = attempt._replace(edits=edits, is_split=rewrite.is_split, is_shared=is_shared)
        return attempt._replace(unseen=unseen, doubt=attempt.doubt or doubt)

    def _in_listfiles(
        self, attempt: Attempt, unseen: Sequence[Use], number: int
    ) -> tuple[Attempt, Rewrite]:
        """The first way that works, with what it adds to the attempt."""
        model, uses, (old, new, *_) = self.model, attempt.uses, attempt.request
        uses_of_new = self._uses_of(new)
        if _is_own_copy(uses_of_new, uses):
            copy = next(use.site for use in uses_of_new if use.writes and use.is_certain)
            doubt = f"{new} is taken, at {self.project.place(copy)}, by a copy of the option"
            attempt = attempt._replace(doubt=f"{doubt}, which may have another value or none")
            return attempt, _merged(model, old, new, uses, number)
        conflicts.refuse_used(self.project, new, uses_of_new)
        try:
            return attempt, Strategy(model, old, new, uses, number).rewrite(unseen)
        except CannotRename as reason:
            if interface := interface_alone(model, uses, unseen):
                return attempt._replace(wrapper_calls=interface[1]), interface[0]
            sure = [use._replace(access=Access.READ) if _is_guess(use) else use for use in uses]
            if sure == uses:
                raise
            rewrite = Strategy(model, old, new, sure, number).rewrite(unseen)
            return attempt._replace(uses=sure, doubt=str(reason)), rewrite

    def leftover_uses(self, request: Request, uses: list[Use]) -> list[Edit]:
        old, new = request.old, request.new
        edits = _edits(request, Rewrite(leftover_uses(self.model, old, new, uses), []))
        if request.is_done:
            edits += self.other_files.edits(
                old, new, owner_of(self.project, [*uses, *self._uses_of(new)])
            )
        return edits

    def librarys_option(self, request: Request, uses: list[Use], number: int) -> Attempt | None:
        project, old, new = self.project, request.old, request.new
        name, new_uses = self.settings.rename_map_project, self._uses_of(new)
        declaring = [use for use in new_uses if use.declares]
        owner = Owner([name] if name else [], True)
        edits = list(sub_builds.of_library(self.model, old, new, owner))
        if name and not declaring:
            uses = consumers.librarys_uses(self.model, uses, owner, bool(edits))
            # A flag for this project reaches all that it embeds; a `set()` shows who is meant.
            is_reached = any(not consumers.is_port(use.site.file) for use in uses)
            is_reached = is_reached or who_is_embedded(self.model, owner) == {True}
            owner = owner._replace(is_built_here=is_reached)
        consumers.refuse_unless_the_librarys(self.model, uses, new_uses, name)
        if name and not declaring:
            consumers.refuse_if_for_another(self.model, uses, owner)
        uses = [use for use in without_the_parents(project, uses) if not use.site.file.aside]
        if any(not use.via for use in uses):
            refuse_unparsable(project, old)
            own = [use for use in new_uses if use.is_certain and not use.site.file.aside]
            if own and not request.library:
                raise CannotRename(f"{project.place(own[0].site)} already uses {new}")
            edits += _edits(request, Strategy(self.model, old, new, uses, number).renaming_only())
        elif computed := [use.site for use in uses if use.is_certain and use.writes]:
            raise CannotRename(
                f"{project.place(computed[0])} sets it by a computed name; edit that by hand"
            )
        edits = [edit for edit in edits if not any(map(edit.path.is_relative_to, request.library))]
        if any(not use.site.file.aside for use in declaring):
            owner = owner_of(self.project, declaring)
        edits += self.other_files.edits(old, new, owner)
        # Without an edit, the places that may mean the library are still worth listing.
        return Attempt(request, uses, edits) if edits or (name and not declaring) else None

    def _uses_of(self, new: str) -> list[Use]:
        return collect_uses(self.model, new, new)


def _edits(request: Request, rewrite: Rewrite) -> list[Edit]:
    edits = []
    for use in rewrite.renamed:
        path, offsets = use.placeholders or (use.site.file.path, [use.offset])
        edits += [Edit(path, at, at + len(request.old), request.new) for at in offsets]
    return edits + rewrite.copies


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
