"""Tries each rename, and reports it as one change or says why it is left."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from codemods.cst.nodes import Lines, Position
from codemods.project.edits import Edit
from codemods.project.project import Project
from codemods.project.sites import Site
from codemods.rules.base import Finding
from codemods.rules.rename_options import aliases, conflicts, consumers, declarations, sub_builds
from codemods.rules.rename_options.alias_writing import alias_edits
from codemods.rules.rename_options.choosing import Chooser, Wish
from codemods.rules.rename_options.collecting import Collector, without_the_parents
from codemods.rules.rename_options.outside.mentions import Outside, start_search
from codemods.rules.rename_options.strategy import Rewrite, Strategy
from codemods.rules.rename_options.uses import RULE, SETS_CACHE, Hold, Use, finding_at, is_editable
from codemods.rules.settings import AliasMode, Settings
from codemods.sequences import first_few

_ALIAS_NOTES = {"warn": "the old name still works", "error": "the old name stops CMake"}


class _Rename(NamedTuple):
    wish: Wish
    uses: list[Use]
    edits: list[Edit]
    is_split: bool


class Renamer:
    def __init__(self, project: Project, settings: Settings, chooser: Chooser) -> None:
        self.project, self.settings, self.chooser = project, settings, chooser
        self.mode: AliasMode = settings.aliases or aliases.mode_in(project)
        self.findings: list[Finding] = []
        self.notes: list[str] = []

    def run(self) -> None:
        self._report_declarations()
        wishes = self.chooser.wishes()
        if exempt := not self.chooser.only_in and self.chooser.exempt():
            self.notes.append(
                f"No prefix for {first_few(exempt, 5)}: named after CMake, a package or "
                "the project. --rename takes any."
            )
        if not wishes:
            return
        names = [name for wish in wishes for name in (wish.old, wish.new)]
        search = start_search(self.project, names, self.settings.jobs)
        self.collector = Collector(self.project, [(wish.old, wish.new) for wish in wishes])
        self.outside = Outside(self.project, search)
        tried = (self._attempt(wish, number) for number, wish in enumerate(wishes))
        renames = [rename for rename in tried if rename]
        declared = [r for r in renames if r.wish.is_declared and self.mode != "none"]
        table = alias_edits(
            self.project,
            {rename.wish.old: rename.wish.new for rename in declared},
            {rename.wish.old: rename.uses for rename in declared},
            self.mode,
        )
        for rename in renames:
            self._report(rename, table.get(rename.wish.old, []))
        is_owner = any(rename.wish.is_declared for rename in renames)
        if is_owner and self.project.analysis(consumers.fetches_code):
            self.notes.append(
                "This project fetches code. If that code has an option of an old name, it no "
                "longer shares its value: check with --verify."
            )

    def _report_declarations(self) -> None:
        for declaration in self.chooser.computed():
            why = "its name is computed; spell out each option, or add the prefix by hand"
            if not re.search(r"\{|@\w+@", declaration.name):
                why = "it is no plain name; correct it if that is a slip, or rename it by hand"
            message = f"{declaration.name} is not renamed: {why}"
            self._leave(declaration.site, declaration.argument, message)
        for declaration in self.chooser.options:
            if declarations.has_swapped_arguments(declaration.site):
                message = (
                    f"option({declaration.name}) has its value and its help text swapped, so it "
                    "defaults to OFF; that stays as it is"
                )
                self._leave(declaration.site, 1, message)

    def _leave(self, site: Site, index: int, message: str) -> None:
        if is_editable(site):
            self.findings.append(finding_at(site, site.arguments[index].offset, message))

    def _attempt(self, wish: Wish, number: int) -> _Rename | None:
        old, new, is_declared, library = wish
        uses = self.collector.uses(old, new, self.outside.texts(old))
        uses = [use for use in uses if not any(map(use.site.file.path.is_relative_to, library))]
        home = _home(uses)
        try:
            if is_declared:
                return self._own_option(wish, uses, number) if home else None
            return self._librarys_option(wish, uses, number)
        except Hold as hold:
            if home:
                self.findings.append(
                    finding_at(home.site, home.offset, f"{old} is not renamed to {new}: {hold}")
                )
            return None

    def _own_option(self, wish: Wish, uses: list[Use], number: int) -> _Rename:
        project, old, new = self.project, wish.old, wish.new
        conflicts.refuse_unparsable(project, old)
        conflicts.refuse_taken(project, new, self._uses_of(new), self.chooser.aliased)
        uses = without_the_parents(project, uses)
        conflicts.refuse_anothers(project, old, uses, self.outside.texts(old))
        conflicts.refuse_enumerated(project, old, new)
        rewrite = Strategy(project, old, new, uses, number).rewrite()
        names = {n for use in uses if use.declares for n in self.chooser.project_names(use.site)}
        outside = self.outside.edits(old, new, {*names, project.base.name})
        folders = {r.folder for use in rewrite.renamed for r in project.roots(use.site.file)}
        outside += sub_builds.of_folders(project, old, new, folders)
        return _Rename(wish, uses, [*_edits(wish, rewrite), *outside], rewrite.is_split)

    def _librarys_option(self, wish: Wish, uses: list[Use], number: int) -> _Rename | None:
        project, old, new = self.project, wish.old, wish.new
        owner, new_uses = self.settings.rename_map_project, self._uses_of(new)
        consumers.refuse_unless_the_librarys(project, uses, new_uses, owner)
        uses = [use for use in without_the_parents(project, uses) if not use.site.file.aside]
        edits = []
        if any(use.is_renamable for use in uses):
            conflicts.refuse_unparsable(project, old)
            own = [use for use in new_uses if not (use.site.file.aside or use.is_guess)]
            if own and not wish.library:
                raise Hold(f"{project.place(own[0].site)} already uses {new}")
            edits = _edits(wish, Strategy(project, old, new, uses, number).renaming_only())
        edits += sub_builds.of_library(project, old, new, owner)
        edits += self.outside.edits(old, new, None)
        edits = [edit for edit in edits if not any(map(edit.path.is_relative_to, wish.library))]
        return _Rename(wish, uses, edits, False) if edits else None

    def _uses_of(self, new: str) -> list[Use]:
        return self.collector.uses(new, new, self.outside.texts(new))

    def _report(self, rename: _Rename, table: Sequence[Edit]) -> None:
        old, new, is_declared, _ = rename.wish
        details = {"old": old, "new": new}
        message = f"rename {old} to {new}"
        if rename.is_split:
            message += f"; {old} stays as the internal variable, and starts from the option"
        if table:
            message += f"; {_ALIAS_NOTES[self.mode]}"
            details["aliases"] = self.mode
        if home := _home(rename.uses):
            path, offset = home.site.file.path, home.offset
            position = home.site.file.position(offset)
            if is_declared and (names := self.chooser.project_names(home.site)):
                details["project"] = names[-1]
        else:
            path, offset = rename.edits[0].path, rename.edits[0].start
            position = self._position(path, offset)
        edits = tuple(dict.fromkeys([*rename.edits, *table]))
        self.findings.append(Finding(RULE, path, *position, message, edits, details, offset))
        self._list_mentions(rename, edits)

    def _position(self, path: Path, offset: int) -> Position:
        if file := self.project.listfile(path) if path not in self.project.other_texts else None:
            return file.position(offset)
        return Lines(self.project.other_texts[path]).position(offset)

    def _list_mentions(self, rename: _Rename, edits: Sequence[Edit]) -> None:
        old, new = rename.wish.old, rename.wish.new
        handled = {(use.site.file.path, use.offset) for use in rename.uses}
        handled.update((edit.path, edit.start) for edit in edits)
        for path, offset, position, is_placeholder in self.outside.mentions(old, handled):
            message = f"{old} is mentioned here; if that means the option, it is now {new}"
            if is_placeholder and any(use.kept for use in rename.uses):
                message = f"{old} stays in this template, and is given the value of {new}"
            file = None if path in self.outside.texts(old) else self.project.listfile(path)
            if not (file and file.is_suppressed(RULE, offset)):
                details = {"mention": old}
                self.findings.append(Finding(RULE, path, *position, message, (), details, offset))


def _home(uses: Sequence[Use]) -> Use | None:
    """Where a finding about the option goes: its declaration, unless that is suppressed."""
    own = [use for use in uses if not use.site.file.aside]
    if any(use.is_option and not is_editable(use.site) for use in own):
        return None
    own = [use for use in own if is_editable(use.site)]

    def rank(use: Use) -> tuple[bool, ...]:
        return use.is_guess, not use.is_option, not use.declares, not use.access & SETS_CACHE

    return min(own, key=rank, default=None)


def _edits(wish: Wish, rewrite: Rewrite) -> list[Edit]:
    spans = [(use.site.file.path, use.offset) for use in rewrite.renamed]
    return [*(Edit(path, at, at + len(wish.old), wish.new) for path, at in spans), *rewrite.mirrors]
