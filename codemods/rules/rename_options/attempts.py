"""The edits for one name: the project's own option, a library's, or one that came back."""

from collections.abc import Sequence
from typing import NamedTuple

from codemods.model.model import Model
from codemods.model.use import Use
from codemods.project.edits import Edit
from codemods.rules.names.conflicts import enumerated, read_by_joined_name, refuse_unparsable
from codemods.rules.names.embedding import embeds_only
from codemods.rules.names.other_files.mentions import OtherFiles
from codemods.rules.names.owners import Owner, owner_of
from codemods.rules.names.prose import prose_edits
from codemods.rules.names.uses import CannotRename
from codemods.rules.rename_options import aliases, cmake_options, conflicts, consumers, sub_builds
from codemods.rules.rename_options.choosing import Request
from codemods.rules.rename_options.collecting import collect_uses, without_the_parents
from codemods.rules.rename_options.leftover_uses import leftover_uses
from codemods.rules.rename_options.own_option import find_way
from codemods.rules.rename_options.strategy import Rewrite, Strategy
from codemods.rules.rename_options.unseen_code import UnseenCode, unseen_beside
from codemods.rules.rename_options.uses import RULE
from codemods.rules.rename_options.wrappers import WrapperCall
from codemods.rules.settings import Settings


class Attempt(NamedTuple):
    request: Request
    uses: list[Use]
    edits: list[Edit]
    is_split: bool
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
        conflicts.refuse_taken(project, new, self._aliased)
        uses = without_the_parents(project, uses)
        if old in cmake_options.NAMES:
            added, doubt = cmake_options.own_option_edits(self.model, old, new, uses)
            return Attempt(request, uses, added, False, doubt=doubt)
        conflicts.refuse_read_by_a_parent(self.model, old)
        conflicts.refuse_anothers(self.model, old, uses)
        unseen = unseen_beside(self.model, uses)
        doubt = enumerated(self.model, old, new) or unseen.doubt(old, uses)
        doubt = doubt or read_by_joined_name(self.model, old, uses, quickly=True)
        unseen.take_in_hooks(uses)
        shared_with = unseen.readers
        uses = uses + unseen.packages_reading(old, uses)
        if not self._has_aliases:
            uses, shared_with = uses + shared_with, []
        way = find_way(self.model, old, new, uses, shared_with, number)
        uses, rewrite = way.uses, way.rewrite
        as_code = {(use.site.file.path, use.offset) for use in uses}
        folders = {r.folder for use in rewrite.renamed for r in project.roots(use.site.file)}
        edits = [
            *_edits(request, rewrite),
            *prose_edits(self.model, RULE, old, new, as_code, is_split=rewrite.is_split),
            *self.other_files.edits(old, new, owner_of(self.project, uses, is_renamed_now=True)),
            *sub_builds.of_folders(self.model, old, new, folders),
        ]
        return Attempt(
            request,
            uses,
            edits,
            rewrite.is_split,
            unseen,
            bool(shared_with) and not rewrite.is_split,
            way.wrapper_calls,
            way.doubt or doubt,
        )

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
            is_reached = is_reached or embeds_only(self.model, owner)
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
        return Attempt(request, uses, edits, False) if edits or (name and not declaring) else None

    def _uses_of(self, new: str) -> list[Use]:
        return collect_uses(self.model, new, new)


def _edits(request: Request, rewrite: Rewrite) -> list[Edit]:
    edits = []
    for use in rewrite.renamed:
        path, offsets = use.placeholders or (use.site.file.path, [use.offset])
        edits += [Edit(path, at, at + len(request.old), request.new) for at in offsets]
    return edits + rewrite.copies
