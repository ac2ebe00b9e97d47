"""Tries each rename, and reports it as one change or says why it is left."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from codemods import Edit, Finding, Rename, Settings, Site
from codemods.cst import Lines, Position
from codemods.language import Access, truth
from codemods.model import Model, Unseen, Use
from codemods.rules.rename_options import aliases, conflicts, consumers, sub_builds, unseen_code
from codemods.rules.rename_options.alias_writing import alias_edits
from codemods.rules.rename_options.aliases import AliasMode
from codemods.rules.rename_options.argument_columns import column_edits
from codemods.rules.rename_options.choosing import Chooser, Request
from codemods.rules.rename_options.collecting import collect_uses, without_the_parents
from codemods.rules.rename_options.other_files import in_listfiles
from codemods.rules.rename_options.other_files.mentions import UNCLEAR, Mention, OtherFiles
from codemods.rules.rename_options.own_option import find_way
from codemods.rules.rename_options.owners import Owner
from codemods.rules.rename_options.prose import prose_edits
from codemods.rules.rename_options.stragglers import stragglers
from codemods.rules.rename_options.strategy import Rewrite, Strategy
from codemods.rules.rename_options.uses import RULE, Hold, finding_at, is_editable
from codemods.rules.rename_options.wrappers import WrapperCall, wrapper_edits

_ALIAS_NOTES = {"warn": "the old name still works", "error": "the old name stops CMake"}


class _Rename(NamedTuple):
    request: Request
    uses: list[Use]
    edits: list[Edit]
    is_split: bool
    unseen: Sequence[Unseen] = ()
    wrapper_calls: Sequence[WrapperCall] = ()
    doubt: str | None = None


class Renamer:
    def __init__(self, model: Model, settings: Settings, chooser: Chooser) -> None:
        self.model, self.project = model, model.project
        self.settings, self.chooser = settings, chooser
        self.mode: AliasMode = settings.aliases or aliases.mode_in(model)
        self.findings: list[Finding] = []
        self.notes: list[str] = []

    def run(self) -> None:
        self._report_declarations()
        requests = self.chooser.requests()
        if exempt := not self.chooser.only_in and self.chooser.exempt():
            self.notes.append(
                f"No prefix for {_some(exempt)}: named after CMake, a package or the project. "
                "--rename takes any."
            )
        if values := not self.chooser.only_in and self.chooser.values_left():
            self.notes.append(
                f"No prefix for {_some(values)}: cached with set(), not options. "
                f"--rename '*={self.chooser.prefix}*' takes all, --rename OLD=NEW one."
            )
        if not requests:
            return
        names = [name for request in requests for name in (request.old, request.new)]
        self.model.expect(names, self.settings.jobs)
        self.other_files = OtherFiles(self.model, [request.old for request in requests])
        tried = (self._attempt(request, number) for number, request in enumerate(requests))
        renames = [rename for rename in tried if rename]
        together = self._add_shared_edits(renames)
        declared = [r for r in renames if r.request.is_declared and self.mode != "none"]
        table = alias_edits(
            self.model,
            {rename.request.old: rename.request.new for rename in declared},
            {rename.request.old: rename.uses for rename in declared},
            self.mode,
        )
        whole = {r.request.old: [*r.edits, *table.get(r.request.old, [])] for r in renames}
        for rename in renames:
            old = rename.request.old
            others = sorted({name for names in together if old in names for name in names} - {old})
            rename.edits.extend(edit for other in others for edit in whole[other])
            self._report(rename, table.get(old, []), others)
        served = tuple(rename.request.old for rename in renames if rename.unseen)
        for finding in unseen_code.unseen_findings([u for r in renames for u in r.unseen]):
            self.findings.append(finding._replace(follows=served))

    def _add_shared_edits(self, renames: Sequence[_Rename]) -> list[set[str]]:
        """Adds what depends on the other renames. Returns the names that only go together."""
        edits = {rename.request.old: rename.edits for rename in renames}
        names = {rename.request.old: rename.request.new for rename in renames}
        calls = {rename.request.old: rename.wrapper_calls for rename in renames}
        in_wrappers, together = wrapper_edits(self.model, names, calls)
        for old, more in [*column_edits(self.project, edits).items(), *in_wrappers.items()]:
            edits[old] += more
        return together

    def _report_declarations(self) -> None:
        for declaration in self.chooser.computed():
            why = "its name is computed; spell out each option, or add the prefix by hand"
            if not re.search(r"\{|@\w+@", declaration.name):
                why = "it is no plain name; correct it if that is a slip, or rename it by hand"
            message = f"{declaration.name} is not renamed: {why}"
            self._leave(declaration.site, declaration.argument, message)
        for declaration in self.chooser.options:
            if _has_swapped_arguments(declaration.site):
                message = (
                    f"option({declaration.name}) has its value and its help text swapped, so it "
                    "defaults to OFF; that stays as it is"
                )
                self._leave(declaration.site, 1, message)

    def _leave(self, site: Site, index: int, message: str) -> None:
        if is_editable(site):
            self.findings.append(finding_at(site, site.arguments[index].offset, message))

    def _attempt(self, request: Request, number: int) -> _Rename | None:
        old, new, is_declared, library, is_done = request
        uses = collect_uses(self.model, old, new)
        inner = [use for use in uses if any(map(use.site.file.path.is_relative_to, library))]
        if is_done or library:
            self._mend_stragglers(request, inner if library else uses)
        if is_done:
            return None
        uses = [use for use in uses if use not in inner]
        home = _home(uses)
        try:
            if not is_declared:
                return self._librarys_option(request, uses, number)
            rename = self._own_option(request, uses, number) if home else None
            if home and rename and rename.doubt and not self.settings.unsafe_fixes:
                message = f"{old} is not renamed to {new}: {rename.doubt}"
                finding = finding_at(home.site, home.offset, message, *rename.edits)
                self.findings.append(finding._replace(unsafe=True))
                return None
            return rename
        except Hold as hold:
            if home:
                self.findings.append(
                    finding_at(home.site, home.offset, f"{old} is not renamed to {new}: {hold}")
                )
            return None

    def _own_option(self, request: Request, uses: list[Use], number: int) -> _Rename:
        project, old, new = self.project, request.old, request.new
        way = find_way(self.model, old, new, uses, number, self.chooser.aliased)
        uses, rewrite = way.uses, way.rewrite
        as_code = {(use.site.file.path, use.offset) for use in uses}
        folders = {r.folder for use in rewrite.renamed for r in project.roots(use.site.file)}
        edits = [
            *_edits(request, rewrite),
            *prose_edits(self.model, old, new, as_code, is_split=rewrite.is_split),
            *self.other_files.edits(old, new, self._owner_of(uses, is_renamed_now=True)),
            *sub_builds.of_folders(self.model, old, new, folders),
        ]
        return _Rename(
            request, uses, edits, rewrite.is_split, way.unseen, way.wrapper_calls, way.doubt
        )

    def _mend_stragglers(self, request: Request, uses: list[Use]) -> None:
        old, new = request.old, request.new
        message, details = f"{old} has been renamed; use {new}", {"old": old, "new": new}
        edits = _edits(request, Rewrite(stragglers(self.model, old, new, uses), []))
        if request.is_done:
            edits += self.other_files.edits(old, new, self._owner_of([*uses, *self._uses_of(new)]))
        if edits:
            path, offset = edits[0].path, edits[0].start
            position = self._position(path, offset, old)
            finding = Finding(RULE, path, *position, message, tuple(edits), details, offset)
            self.findings.append(finding)

    def _owner_of(self, uses: Sequence[Use], is_renamed_now: bool = False) -> Owner:
        """The project among the given paths that declares the option, with those around it."""
        roots = [r for use in uses if use.declares for r in self.project.roots(use.site.file)]
        names = {name for root in roots for name in (*root.plain_names(), root.folder.name)}
        return Owner({*names, self.project.base.name}, True, is_renamed_now)

    def _librarys_option(self, request: Request, uses: list[Use], number: int) -> _Rename | None:
        project, old, new = self.project, request.old, request.new
        name, new_uses = self.settings.rename_map_project, self._uses_of(new)
        declaring = [use for use in new_uses if use.declares]
        owner = Owner([name] if name else [], True)
        edits = list(sub_builds.of_library(self.model, old, new, owner))
        if name and not declaring:
            uses = consumers.librarys_uses(self.model, uses, owner, bool(edits))
            # A flag for this project reaches all that it embeds; a `set()` shows who is meant.
            is_reached = any(not consumers.is_port(use.site.file) for use in uses)
            is_reached = is_reached or consumers.embeds_only(self.model, owner)
            owner = owner._replace(is_built_here=is_reached)
        consumers.refuse_unless_the_librarys(self.model, uses, new_uses, name)
        if name and not declaring:
            consumers.refuse_if_for_another(self.model, uses, owner)
        uses = [use for use in without_the_parents(project, uses) if not use.site.file.aside]
        if any(not use.via for use in uses):
            conflicts.refuse_unparsable(project, old)
            own = [use for use in new_uses if use.is_certain and not use.site.file.aside]
            if own and not request.library:
                raise Hold(f"{project.place(own[0].site)} already uses {new}")
            edits += _edits(request, Strategy(self.model, old, new, uses, number).renaming_only())
        edits = [edit for edit in edits if not any(map(edit.path.is_relative_to, request.library))]
        if any(not use.site.file.aside for use in declaring):
            owner = self._owner_of(declaring)
        edits += self.other_files.edits(old, new, owner)
        rename = _Rename(request, uses, edits, False)
        if name and not edits and not declaring:
            self._list_mentions(rename, ())
        return rename if edits else None

    def _uses_of(self, new: str) -> list[Use]:
        return collect_uses(self.model, new, new)

    def _report(self, rename: _Rename, table: Sequence[Edit], others: Sequence[str]) -> None:
        old, new, is_declared, *_ = rename.request
        details = {"old": old, "new": new}
        message = f"rename {old} to {new}"
        if rename.is_split:
            message += f"; {old} stays as the internal variable, and starts from the option"
        if others:
            message += f"; one wrapper renames it together with {_some(others)}"
        if table:
            message += f"; {_ALIAS_NOTES[self.mode]}"
            details["aliases"] = self.mode
        if rename.doubt:
            message += f"; check it, as {rename.doubt}"
        if home := _home(rename.uses):
            path, offset = home.site.file.path, home.offset
            position = home.site.file.position(offset)
            if is_declared and (names := self.chooser.project_names(home.site)):
                details["project"] = names[-1]
        else:
            path, offset = rename.edits[0].path, rename.edits[0].start
            position = self._position(path, offset, old)
        edits = tuple(dict.fromkeys([*rename.edits, *table]))
        self.findings.append(
            Finding(
                RULE,
                path,
                *position,
                message,
                edits,
                details,
                offset,
                Rename(old, new, details.get("project")),
                unsafe=bool(rename.doubt),
            )
        )
        self._list_mentions(rename, edits)

    def _position(self, path: Path, offset: int, old: str) -> Position:
        text = self.model.other_files_with(old).get(path)
        file = None if text else self.project.listfile(path)
        return file.position(offset) if file else Lines(text or "").position(offset)

    def _list_mentions(self, rename: _Rename, edits: Sequence[Edit]) -> None:
        old, new, is_declared, library, _ = rename.request
        handled = {(use.site.file.path, use.offset) for use in rename.uses}
        handled.update((edit.path, edit.start) for edit in edits)
        only_flags = rename.is_split or not is_declared
        mentions = [
            Mention(file.path, at, file.position(at), UNCLEAR.format(old=old, new=new))
            for file, at in in_listfiles.unclear(self.model, old, handled, only_flags)
            if not any(map(file.path.is_relative_to, library))
        ]
        mentions += self.other_files.mentions(old)
        if is_declared and not any(use.via for use in rename.uses):
            mentions += self.other_files.placeholders(old, new)
        by_line = {(each.path, each.position.line): each for each in reversed(mentions)}
        for path, offset, position, message in by_line.values():
            finding = Finding(RULE, path, *position, message, (), {"mention": old}, offset)
            self.findings.append(finding._replace(follows=(old,)))


def _some(names: Sequence[str]) -> str:
    return ", ".join(names[:5]) + (f" and {len(names) - 5:,} more" if names[5:] else "")


def _has_swapped_arguments(site: Site) -> bool:
    """`option(X ON "text")` takes ON for its help, and the text for a value that is not true."""
    words = site.words
    if site.name != "option" or len(words) != 3 or not words[1] or truth(words[1]) is None:
        return False
    return truth(words[2]) is None and not re.fullmatch(r"\$\{\w+\}", words[2])


def _home(uses: Sequence[Use]) -> Use | None:
    """Where a finding about the option goes: its declaration, unless that is suppressed."""
    own = [use for use in uses if not use.site.file.aside]
    if any(use.is_option and not is_editable(use.site) for use in own):
        return None
    own = [use for use in own if is_editable(use.site)]

    def rank(use: Use) -> tuple[bool, ...]:
        return (
            not use.is_certain,
            not use.is_option,
            not use.declares,
            not use.access & Access.SETS_CACHE,
        )

    return min(own, key=rank, default=None)


def _edits(request: Request, rewrite: Rewrite) -> list[Edit]:
    spans = [(use.site.file.path, use.offset) for use in rewrite.renamed]
    return [
        *(Edit(path, at, at + len(request.old), request.new) for path, at in spans),
        *rewrite.copies,
    ]
