"""Renames the variables, the commands or the targets of a project: each everywhere or nowhere."""

import enum
import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from typing import ClassVar

from codemods.errors import UsageError, did_you_mean
from codemods.model.model import Model
from codemods.model.use import Use
from codemods.project.listfile import Listfile, Site
from codemods.rules.findings import Finding, Fix, Rename
from codemods.rules.names import patterns
from codemods.rules.names.change import Change
from codemods.rules.names.conflicts import refuse_unparsable
from codemods.rules.names.embedding import embeds, embeds_code
from codemods.rules.names.other_files.mentions import OtherFiles
from codemods.rules.names.owners import Owner, project_names
from codemods.rules.names.together import bind, keep_columns
from codemods.rules.names.uses import CannotRename, may_edit, why_not_edited
from codemods.rules.settings import Settings


class _Task(enum.Enum):
    NOTHING = enum.auto()
    RENAME = enum.auto()
    FOLLOW = enum.auto()
    """The definition has the new name already, here or in a library."""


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

    def finds_package(self, owner: Owner) -> bool:
        """Whether a `find_package()` asks for that library."""
        searches = [site for site in self.project.calls("find_package") if site.words]
        return any(owner.is_called(site.words[0]) for site in searches)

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
        changes: dict[str, Change] = {}
        for old, new in self.renames.items():
            if change := self._attempt(old, new):
                changes[self.folded(old)] = change
        # Only here, as a map may have several earlier names of which the project has one.
        own = [change for change in changes.values() if change.is_own]
        patterns.refuse_merging((change.old, self.folded(change.new)) for change in own)
        together = self._drop_taken(changes)
        keep_columns(self.project, self.rule, {old: each.edits for old, each in changes.items()})
        fixes = {old: Fix(tuple(dict.fromkeys(each.edits))) for old, each in changes.items()}
        partners = bind(fixes, together)
        for old, change in changes.items():
            others = partners[old]
            change.doubts += [doubt for name in others for doubt in changes[name].doubts[:1]]
            self._report(change, fixes[old]._replace(unsafe=bool(change.doubts)), others)

    def _attempt(self, old: str, new: str) -> Change | None:
        found = self.uses(old)
        uses = [use for use in found if not self.is_stand_in(use, old, new)]
        has_stand_in, is_reused = len(uses) < len(found), self.folded(old) in self._new_names
        change = Change(old, new, uses, self.settings.aliases != "none" and not is_reused)
        task = self._task(change, has_stand_in, is_reused)
        if task is _Task.NOTHING:
            return None
        if not (home := self._home(change)):
            self._report_missing(change)
            return None
        change.is_own = task is _Task.RENAME
        try:
            refuse_unparsable(self.project, old, self.ignores_case)
            if change.is_own:
                self.refuse_taken(change)
                if self.defines(home) and not self.may_edit(home.site):
                    raise CannotRename(self.why_kept(home.site, "defines"))
                self.rename_own(change)
            elif is_reused:
                raise CannotRename(f"another {self.kind} is called so now, and may be meant")
            else:
                self.rename_uses(change, has_stand_in)
        except CannotRename as reason:
            self._leave(change, home.site.file, home.offset, str(reason))
            return None
        return change if change.edits else None

    def _home(self, change: Change) -> Use | None:
        """Where the name is defined, or else used. One that merely fits a pattern has no home."""
        edited = {(edit.path, edit.start) for edit in change.edits} if not change.is_own else ()

        def rank(use: Use) -> tuple[bool, ...]:
            file = use.site.file
            is_left = (file.path, use.offset) not in edited
            return (
                is_left,
                not self.defines(use),
                bool(file.aside),
                not use.is_certain,
                bool(use.via),
            )

        return min(
            (use for use in change.uses if use.is_certain or use.text), key=rank, default=None
        )

    def _task(self, change: Change, has_stand_in: bool, is_reused: bool) -> _Task:
        old, new, home = change.old, change.new, self._home(change)
        is_editable = any(self.may_edit(u.site) for u in change.uses if u.is_certain or u.text)
        if old in self._must_exist:
            if not is_editable and (has_stand_in or self._is_used(new)):
                return _Task.NOTHING
            is_left_over = home and has_stand_in and not self.defines(home)
            return _Task.FOLLOW if is_left_over else _Task.RENAME
        # After a swap, the old name is right again.
        if not (home and is_editable) or (is_reused and self._is_defined(new)):
            return _Task.NOTHING
        return self._task_if_present(change, home, has_stand_in)

    def _task_if_present(self, change: Change, home: Use, has_stand_in: bool) -> _Task:
        """For a name from a map, the settings file or `bulk`, which may be a stranger's."""
        is_in_map = change.old not in self._asked
        owner = self.settings.rename_map_project if is_in_map else None
        is_here = not owner or owner in project_names(self.project, home.site)
        is_done = is_here and self._is_defined(change.new)
        if self.defines(home) and not home.site.file.aside:
            if not (is_here and self.may_edit(home.site)):
                return _Task.NOTHING
            has_come_back = is_done and (has_stand_in or self.may_come_back(bool(owner)))
            return _Task.FOLLOW if has_come_back else _Task.RENAME
        is_librarys = is_in_map and self.reaches_library(Owner([owner] if owner else [], True))
        if self.defines(home):
            # That is refused, which tells that this copy of the library is not renamed yet.
            return _Task.RENAME if is_librarys else _Task.NOTHING
        return _Task.FOLLOW if is_done or is_librarys else _Task.NOTHING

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

    def may_come_back(self, is_recorded: bool) -> bool:
        """Whether a definition of the old name, beside one of the new, is a use that came back.

        The rename `is_recorded` if a map says that this very project has made it.
        """
        return False

    def why_kept(self, site: Site, verb: str = "uses") -> str:
        return f"{self.project.place(site)} {verb} it, and is {why_not_edited(site)}"

    def _drop_taken(self, changes: dict[str, Change]) -> list[tuple[str, str]]:
        """A new name is free if its holder is renamed too. Returns those that only go together."""
        holders = {}
        for old, change in changes.items():
            if change.is_own and old != self.folded(change.new) and (site := self.holder(change)):
                holders[old] = site
        waits_for = {old: self.folded(changes[old].new) for old in holders}
        while taken := [old for old, new in waits_for.items() if new not in changes]:
            for old in taken:
                change = changes.pop(old)
                del waits_for[old]
                why = f"{change.new} is taken, at {self.project.place(holders[old])}"
                home = self._home(change) or change.uses[0]
                self._leave(change, home.site.file, home.offset, why)
        return list(waits_for.items())

    def _add_finding(self, change: Change, file: Listfile, offset: int, message: str) -> Finding:
        details = {"old": change.old, "new": change.new, "symbol": self.kind}
        line, column = file.position(offset)
        finding = Finding(self.rule, file.path, line, column, message, (), details, offset)
        finding.required = change.old in self._asked
        self.findings.append(finding)
        return finding

    def _leave(self, change: Change, file: Listfile, offset: int, why: str) -> None:
        self._add_finding(change, file, offset, change.refusal(self.kind, why))

    def _report(self, change: Change, fix: Fix, partners: Sequence[str]) -> None:
        old, home = change.old, self._home(change) or change.uses[0]
        message = change.message(self.kind, partners, self.settings.unsafe_fixes)
        finding = self._add_finding(change, home.site.file, home.offset, message)
        names = project_names(self.project, home.site) if change.is_own else []
        finding.rename = Rename(old, change.new, names[-1] if names else None, self.kind)
        finding.fix = fix
        self.findings += [mention.finding(self.rule, old) for mention in change.mentions]
