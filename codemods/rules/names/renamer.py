"""Renames the variables, the commands or the targets of a project: each everywhere or nowhere."""

import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from typing import ClassVar, NamedTuple

from codemods.errors import UsageError, did_you_mean
from codemods.language.signatures import keywords_of
from codemods.model.model import Model
from codemods.model.use import Use
from codemods.project.edits import Edit
from codemods.project.listfile import Listfile, Site
from codemods.rules.findings import Finding, Fix, Rename
from codemods.rules.names import patterns
from codemods.rules.names.binding import bind
from codemods.rules.names.columns import keep_columns
from codemods.rules.names.conflicts import refuse_unparsable
from codemods.rules.names.embedding import embeds, embeds_code
from codemods.rules.names.other_files.mentions import Mention, OtherFiles
from codemods.rules.names.owners import Owner
from codemods.rules.names.uses import CannotRename, may_edit, some
from codemods.rules.settings import Settings


class Change:
    """One rename, as it is worked out."""

    def __init__(self, old: str, new: str, uses: list[Use], keeps_old_name: bool) -> None:
        self.old, self.new, self.uses = old, new, uses
        self.keeps_old_name = keeps_old_name
        """Whether something may go on standing under the old name, such as an `ALIAS`."""
        self.edits: list[Edit] = []
        self.doubts: list[str] = []
        """Why the edits may change a build. With any, they need `--unsafe-fixes`."""
        self.remarks: list[str] = []
        self.mentions: list[Mention] = []
        """The places that may mean the name, which are left to a person."""

    def respell(self, site: Site, offset: int, text: str, new: str = "") -> None:
        if self.new in keywords_of(site.name) and site.file.text[offset - 1] not in "{@":
            raise CannotRename(f"{self.new} is a keyword of {site.command.name}()")
        self.edits.append(Edit(site.file.path, offset, offset + len(text), new or self.new))


class _Work(NamedTuple):
    change: Change
    home: Use
    """Where it is reported."""
    is_own: bool
    """False where the name is a library's, or was renamed before and has come back."""


class Renamer(ABC):
    """What is the same for each kind of name. A subclass's methods raise `CannotRename`."""

    kind: ClassVar[str]
    definers: ClassVar[str]
    """A pattern of the commands that define such a name."""
    ignores_case: ClassVar[bool] = False

    def __init__(self, model: Model, settings: Settings, rule: str) -> None:
        self.model, self.project, self.settings, self.rule = model, model.project, settings, rule
        self.findings: list[Finding] = []
        job = f"rename_{self.kind}"
        self._asked: Mapping[str, str] = getattr(settings, job)
        self._must_exist = () if job in settings.standing_jobs else self._asked
        self.renames = self._checked({**settings.symbol_map.get(self.kind, {}), **self._asked})
        self._new_names = set(map(self.folded, self.renames.values()))
        model.expect([*self.renames, *self.renames.values()])
        self.other_files = OtherFiles(model, list(self.renames))

    @abstractmethod
    def is_valid(self, name: str) -> bool:
        """Whether it can be a new name."""

    @abstractmethod
    def own_names(self) -> Collection[str]:
        """For patterns, and for the nearest to a misspelt name."""

    @abstractmethod
    def uses(self, name: str) -> list[Use]:
        pass

    @abstractmethod
    def is_stand_in(self, use: Use, old: str, new: str) -> bool:
        """Whether the use is in code that an earlier rename wrote to keep the old name."""

    @abstractmethod
    def holder(self, change: Change) -> Site | None:
        """A command of the project that uses the new name already. It may add doubts."""

    @abstractmethod
    def refuse_taken(self, change: Change) -> None:
        """For a new name that CMake or a package has."""

    @abstractmethod
    def rename_own(self, change: Change) -> None:
        """Adds the edits for a name that the project defines."""

    @abstractmethod
    def rename_uses(self, change: Change, has_stand_in: bool) -> None:
        """Adds the edits for a name whose definition has the new name already."""

    def defines(self, use: Use) -> bool:
        return use.declares

    def folded(self, name: str) -> str:
        """The same for all the spellings of one name."""
        return name.lower() if self.ignores_case else name

    def reaches_library(self, owner: Owner) -> bool:
        """Whether the names of that library can be used here."""
        return embeds(self.model, owner) if owner.names else embeds_code(self.model)

    def may_edit(self, site: Site) -> bool:
        return may_edit(site, self.rule)

    def _checked(self, renames: Mapping[str, str]) -> dict[str, str]:
        names: Collection[str] = ()
        for old, new in renames.items():
            if "*" in old + new:
                patterns.refuse_invalid_pattern(old, new)
                names = names or self.own_names()
                starts = (old[:-1], new[:-1])
                if old in self._must_exist and not any(name.startswith(starts) for name in names):
                    raise UsageError(f"no {self.kind} starts with {old[:-1]}")
            elif not old or (old == new and old in self._asked):
                raise UsageError(f"'{old}' cannot be renamed to '{new}'")
        found = {old: new for old, new in patterns.expanded(renames, names).items() if old != new}
        by_folded: dict[str, str] = {}
        for old, new in found.items():
            if not self.is_valid(new):
                raise UsageError(f"'{new}' is not a valid name for a {self.kind}")
            if (other := by_folded.setdefault(self.folded(old), old)) != old:
                raise UsageError(f"{other} and {old} are one {self.kind}")
        return found

    def run(self) -> None:
        works: dict[str, _Work] = {}
        for old, new in self.renames.items():
            if work := self._attempt(old, new):
                works[self.folded(old)] = work
        # Only here, as a map may have several earlier names of which the project has one.
        patterns.refuse_merging((w.change.old, self.folded(w.change.new)) for w in works.values())
        together = self._drop_taken(works)
        keep_columns(self.project, self.rule, {o: work.change.edits for o, work in works.items()})
        fixes = {}
        for old, (change, *_) in works.items():
            fixes[old] = Fix(tuple(dict.fromkeys(change.edits)), unsafe=bool(change.doubts))
        partners = bind(fixes, together)
        for old, work in works.items():
            others = sorted(partners[old] - {old})
            is_unsafe = any(works[name].change.doubts for name in (old, *others))
            self._report(work, fixes[old]._replace(unsafe=is_unsafe), others)

    def _attempt(self, old: str, new: str) -> _Work | None:
        found = self.uses(old)
        uses = [use for use in found if not self.is_stand_in(use, old, new)]
        has_stand_in = len(uses) < len(found)
        is_reused = self.folded(old) in self._new_names
        change = Change(old, new, uses, self.settings.aliases != "none" and not is_reused)
        # A name that merely fits a computed one does not exist.
        home = min(
            (use for use in uses if use.is_certain or use.text), key=self._rank, default=None
        )
        if not any(self.may_edit(use.site) for use in uses if use.is_certain or use.text):
            is_done = has_stand_in or self._is_used(new)
            if is_done or old not in self._must_exist:
                return None
        if not home:
            self._report_missing(change)
            return None
        if old in self._must_exist:
            is_own: bool | None = self.defines(home) or not has_stand_in
        elif is_reused and self._is_defined(new):
            return None  # After a swap, the old name is right again.
        else:
            is_own = self._is_own(change, home, has_stand_in)
        try:
            if is_own is not None:
                refuse_unparsable(self.project, old, self.ignores_case)
            if is_own:
                self.refuse_taken(change)
                if self.defines(home) and not self.may_edit(home.site):
                    raise CannotRename(self.why_kept(home.site, "defines"))
                self.rename_own(change)
            elif is_own is not None:
                self.rename_uses(change, has_stand_in)
        except CannotRename as reason:
            self._leave(change, home.site.file, home.offset, str(reason))
            return None
        if not is_own:
            edited = {(edit.path, edit.start) for edit in change.edits}
            home = next((use for use in uses if (use.site.file.path, use.offset) in edited), home)
        return _Work(change, home, bool(is_own)) if change.edits else None

    def _rank(self, use: Use) -> tuple[bool, ...]:
        return not self.defines(use), bool(use.site.file.aside), not use.is_certain, bool(use.via)

    def _is_used(self, name: str) -> bool:
        return any(use.is_certain and self.may_edit(use.site) for use in self.uses(name))

    def _is_defined(self, name: str) -> bool:
        return any(self.defines(use) and use.is_certain for use in self.uses(name))

    def _report_missing(self, change: Change) -> None:
        """The name may still be defined in a template, in a string, or in a file with an error."""
        old = change.old
        definition = re.compile(rf"\b(?i:{self.definers})\s*\(\s*({re.escape(old)})[\s)]")
        texts = {file.path: file.text for file in self.project.files_with(old)}
        for path, text in {**texts, **self.model.other_files_with(old)}.items():
            if found := ("cmake" in path.name.lower() and definition.search(text)):
                why = "it is defined only in text that is not read as a listfile"
                self._leave(change, Listfile(path, text=text), found.start(1), why)
                return
        raise UsageError(f"there is no {self.kind} {old}{did_you_mean(old, self.own_names())}")

    def _is_own(self, change: Change, home: Use, has_stand_in: bool) -> bool | None:
        """For a name that a project need not have.

        False if only uses are left to follow the name, and None if there is nothing to do.
        """
        is_in_map = change.old not in self._asked
        owner = self.settings.rename_map_project if is_in_map else None
        is_here = not owner or owner in self._project_names(home.site)
        is_done = is_here and self._is_defined(change.new)
        if self.defines(home) and not home.site.file.aside:
            if not (is_here and self.may_edit(home.site)):
                return None
            return not (is_done and (has_stand_in or self.may_come_back(bool(owner))))
        is_librarys = is_in_map and self.reaches_library(Owner([owner] if owner else [], True))
        if self.defines(home):
            return is_librarys or None  # This copy of the library is not renamed yet.
        return False if is_done or is_librarys else None

    def may_come_back(self, is_recorded: bool) -> bool:
        """Whether a definition of the old name, beside one of the new, is a use that came back.

        The rename `is_recorded` if a map says that this very project has made it.
        """
        return False

    def _project_names(self, site: Site) -> list[str]:
        return [name for root in self.project.roots(site.file) for name in root.plain_names()]

    def why_kept(self, site: Site, verb: str = "uses") -> str:
        why = f"skipped: {site.file.aside.value}" if site.file.aside else "suppressed"
        return f"{self.project.place(site)} {verb} it, and is {why}"

    def _drop_taken(self, works: dict[str, _Work]) -> list[set[str]]:
        """A new name is free if its holder is renamed too. Returns those that only go together."""
        holders = {}
        for old, (change, _, is_own) in works.items():
            needs_a_free_name = is_own and old != self.folded(change.new)
            holder = self.holder(change) if needs_a_free_name else None
            holders[old] = holder and self.project.place(holder)

        while taken := [
            old
            for old, work in works.items()
            if holders[old] and self.folded(work.change.new) not in works
        ]:
            for old in taken:
                work = works.pop(old)
                why = f"{work.change.new} is taken, at {holders[old]}"
                self._leave(work.change, work.home.site.file, work.home.offset, why)
        groups = {old: {old} for old in works}
        for old, work in works.items():
            if holders[old]:
                joined = groups[old] | groups[self.folded(work.change.new)]
                groups |= dict.fromkeys(joined, joined)
        return [names for old, names in groups.items() if len(names) > 1 and old == min(names)]

    def _finding(self, change: Change, file: Listfile, offset: int, message: str) -> Finding:
        details = {"old": change.old, "new": change.new, "symbol": self.kind}
        finding = Finding(
            self.rule, file.path, *file.position(offset), message, (), details, offset
        )
        finding.required = change.old in self._asked
        return finding

    def _leave(self, change: Change, file: Listfile, offset: int, why: str) -> None:
        message = f"the {self.kind} {change.old} is not renamed to {change.new}: {why}"
        self.findings.append(self._finding(change, file, offset, message))

    def _report(self, work: _Work, fix: Fix, others: Sequence[str]) -> None:
        change = work.change
        old, new = change.old, change.new
        parts = [f"rename the {self.kind} {old} to {new}", *dict.fromkeys(change.remarks)]
        if not work.is_own:
            parts[0] = f"the {self.kind} {old} has been renamed; use {new}"
        if others:
            parts.append(f"it goes together with {some(others)}")
        if change.doubts and self.settings.unsafe_fixes:
            parts.append(f"check it, as {change.doubts[0]}")
        elif change.doubts:
            parts = [f"the {self.kind} {old} is not renamed to {new}: {change.doubts[0]}"]
        finding = self._finding(change, work.home.site.file, work.home.offset, "; ".join(parts))
        finding.fix = fix
        names = self._project_names(work.home.site) if work.is_own else []
        finding.rename = Rename(old, new, names[-1] if names else None, self.kind)
        self.findings.append(finding)
        for path, offset, position, message in change.mentions:
            mention = Finding(self.rule, path, *position, message, (), {"mention": old}, offset)
            mention.follows = (old,)
            self.findings.append(mention)
