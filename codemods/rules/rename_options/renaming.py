"""Tries each rename, and reports it as one change or says why it is left."""

from collections.abc import Sequence
from pathlib import Path

from codemods.cst import Lines, Position
from codemods.language.roles import Access
from codemods.model.model import Model
from codemods.model.use import Use
from codemods.project.edits import Edit
from codemods.rules.findings import Finding, Fix, Rename
from codemods.rules.names.other_files import in_listfiles
from codemods.rules.names.other_files.mentions import UNCLEAR, Mention, OtherFiles
from codemods.rules.names.owners import project_names
from codemods.rules.names.together import bind, keep_columns
from codemods.rules.names.uses import CannotRename, some
from codemods.rules.rename_options import aliases, cmake_options
from codemods.rules.rename_options.alias_writing import alias_edits
from codemods.rules.rename_options.aliases import AliasMode
from codemods.rules.rename_options.attempts import Attempt, Attempts
from codemods.rules.rename_options.choosing import Request
from codemods.rules.rename_options.collecting import collect_uses
from codemods.rules.rename_options.uses import RULE, finding_at, is_editable
from codemods.rules.rename_options.wrappers import wrapper_edits
from codemods.rules.settings import Settings

_ALIAS_NOTES = {"warn": "the old name still works", "error": "the old name stops CMake"}


class Renamer:
    def __init__(self, model: Model, settings: Settings) -> None:
        self.model, self.project, self.settings = model, model.project, settings
        self.mode: AliasMode = settings.aliases or aliases.mode_in(model)
        self.findings: list[Finding] = []
        self.notes: list[str] = []

    def run(self, requests: Sequence[Request]) -> None:
        names = [name for request in requests for name in (request.old, request.new)]
        self.model.expect(names)
        self.other_files = OtherFiles(self.model, [request.old for request in requests])
        self.attempts = Attempts(self.model, self.settings, self.other_files, self.mode != "none")
        tried = (self._attempt(request, number) for number, request in enumerate(requests))
        renames = [rename for rename in tried if rename]
        together = self._add_shared_edits(renames)
        table = {} if self.mode == "none" else alias_edits(self.model, renames, self.mode)
        fixes = {}
        for rename in renames:
            row = table.get(rename.request.old, Fix())
            edits = tuple(dict.fromkeys([*rename.edits, *row.edits]))
            fixes[rename.request.old] = Fix(edits, bool(rename.doubt), shared=row.shared)
        partners = bind(fixes, together)
        for rename in renames:
            old = rename.request.old
            self._report(rename, fixes[old], old in table, partners[old])
        self._report_unseen_code(renames)
        if self.mode == "warn":
            self.findings += self.other_files.overridden_presets(RULE, table)

    def _report_unseen_code(self, renames: Sequence[Attempt]) -> None:
        served = tuple(rename.request.old for rename in renames if rename.unseen)
        findings: list[Finding] = []
        packages: list[str] = []
        for unseen in dict.fromkeys(rename.unseen for rename in renames if rename.unseen):
            findings += unseen.findings()
            packages += [code.name for code in unseen.unknown_packages]
        for finding in dict.fromkeys(findings):
            finding.follows = served
            self.findings.append(finding)
        if packages:
            self.notes.append(
                f"Packages that were not read: {some(list(dict.fromkeys(packages)))}. They get "
                "only the old names that look meant for them; --verify checks that."
            )

    def _add_shared_edits(self, renames: Sequence[Attempt]) -> list[set[str]]:
        """Adds what depends on the other renames. Returns the names that only go together."""
        edits = {rename.request.old: rename.edits for rename in renames}
        names = {rename.request.old: rename.request.new for rename in renames}
        calls = {rename.request.old: list(rename.wrapper_calls) for rename in renames}
        has_unseen_code = any(rename.unseen and rename.unseen.readers for rename in renames)
        in_wrappers, together = wrapper_edits(self.model, names, calls, has_unseen_code)
        keep_columns(self.project, RULE, edits)
        for old, more in in_wrappers.items():
            edits[old] += more
        return together

    def _attempt(self, request: Request, number: int) -> Attempt | None:
        old, new, is_declared, library, is_done = request
        uses = collect_uses(self.model, old, new)
        inner = [use for use in uses if any(map(use.site.file.path.is_relative_to, library))]
        if is_done or library:
            self._mend_leftover_uses(request, inner if library else uses)
        if is_done:
            return None
        uses = [use for use in uses if use not in inner]
        uses += cmake_options.implied_uses(self.model, old)
        if not (home := _home(uses)) and is_declared:
            return None
        rename = None
        try:
            attempt = self.attempts.own_option if is_declared else self.attempts.librarys_option
            rename = attempt(request, uses, number)
            if rename and rename.doubt and not self.settings.unsafe_fixes:
                raise CannotRename(rename.doubt)
        except CannotRename as reason:
            if home:
                message = f"{old} is not renamed to {new}: {reason}"
                fix = Fix(tuple(rename.edits), unsafe=True) if rename else Fix()
                self.findings.append(finding_at(home.site, home.offset, message).with_fix(fix))
            return None
        if rename and not rename.edits and not is_declared:
            self._list_mentions(rename, ())
            return None
        return rename

    def _mend_leftover_uses(self, request: Request, uses: list[Use]) -> None:
        old, new = request.old, request.new
        message, details = f"{old} has been renamed; use {new}", {"old": old, "new": new}
        if edits := self.attempts.leftover_uses(request, uses):
            path, offset = edits[0].path, edits[0].start
            position = self._position(path, offset, old)
            finding = Finding(RULE, path, *position, message, tuple(edits), details, offset)
            self.findings.append(finding)

    def _report(self, rename: Attempt, fix: Fix, has_alias: bool, others: Sequence[str]) -> None:
        old, new, is_declared, *_ = rename.request
        details = {"old": old, "new": new}
        message = f"rename {old} to {new}"
        if old in cmake_options.NAMES:
            message = f"add the option {new}, which follows {old} until it is set itself"
        if rename.is_split:
            message += f"; {old} stays as the internal variable, and starts from the option"
        if others:
            message += f"; one wrapper renames it together with {some(others)}"
        if has_alias:
            message += f"; {_ALIAS_NOTES[self.mode]}"
            details["aliases"] = self.mode
        if rename.doubt:
            message += f"; check it, as {rename.doubt}"
        if home := _home(rename.uses):
            path, offset = home.site.file.path, home.offset
            position = home.site.file.position(offset)
            if is_declared and (names := project_names(self.project, home.site)):
                details["project"] = names[-1]
        else:
            path, offset = rename.edits[0].path, rename.edits[0].start
            position = self._position(path, offset, old)
        made = Rename(old, new, details.get("project"))
        finding = Finding(RULE, path, *position, message, (), details, offset, made)
        self.findings.append(finding.with_fix(fix))
        if old not in cmake_options.NAMES:
            self._list_mentions(rename, fix.edits)

    def _position(self, path: Path, offset: int, old: str) -> Position:
        text = self.model.other_files_with(old).get(path)
        file = None if text else self.project.listfile(path)
        return file.position(offset) if file else Lines(text or "").position(offset)

    def _list_mentions(self, rename: Attempt, edits: Sequence[Edit]) -> None:
        old, new, is_declared, library, _ = rename.request
        handled = {(use.site.file.path, use.offset) for use in rename.uses}
        handled.update((edit.path, edit.start) for edit in edits)
        only_flags = rename.is_split or not is_declared
        mentions = [
            Mention(file.path, at, file.position(at), UNCLEAR.format(old=old, new=new))
            for file, at in in_listfiles.unclear(self.model, RULE, old, handled, only_flags)
            if not any(map(file.path.is_relative_to, library))
        ]
        mentions += self.other_files.mentions(old)
        if is_declared and not any(use.via for use in rename.uses):
            placeholders = self.other_files.placeholders(old, new)
            mentions += [each for each in placeholders if (each.path, each.offset) not in handled]
        by_line = {(each.path, each.position.line): each for each in reversed(mentions)}
        self.findings += [mention.finding(RULE, old) for mention in by_line.values()]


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
