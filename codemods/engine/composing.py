"""Turns any choice of findings into new file contents."""

from bisect import bisect_left, bisect_right, insort
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

from codemods.cst.nodes import decode, encode
from codemods.engine.plan import FileChange
from codemods.errors import FileError
from codemods.project.discovery import is_listfile_name
from codemods.project.edits import Edit, apply_edits
from codemods.project.listfile import Listfile
from codemods.project.project import Project
from codemods.rules.findings import Finding, Fix, SharedEdits

Rerun = Callable[[Project, Sequence[Finding]], list[Finding]]
"""Runs the rules of these findings again, on their files as the project now has them."""

_MAX_ROUNDS = 4


class _Taken:
    """Edits that do not overlap."""

    def __init__(self) -> None:
        self.by_file: dict[Path, dict[Edit, None]] = defaultdict(dict)
        self._spans: dict[Path, list[tuple[int, int]]] = defaultdict(list)
        self._shifts: dict[Path, tuple[list[int], list[int]]] = {}
        self._shared: set[SharedEdits] = set()

    def _collides(self, edit: Edit) -> bool:
        spans = self._spans[edit.path]
        before = bisect_left(spans, (edit.end, -1))
        return (
            edit not in self.by_file[edit.path] and before > 0 and spans[before - 1][1] > edit.start
        )

    def add(self, fix: Fix) -> bool:
        edits = list(fix.edits)
        for group in fix.shared:
            if group not in self._shared:
                edits += group.edits
        if any(map(self._collides, edits)):
            return False
        self._shared.update(fix.shared)
        for edit in edits:
            if edit not in self.by_file[edit.path]:
                self.by_file[edit.path][edit] = None
                insort(self._spans[edit.path], (edit.start, edit.end))
        return True

    def moved(self, path: Path, offset: int) -> int:
        """Where an offset lies once the edits are made. Ask only after all were added."""
        if path not in self._shifts:
            ends, shifts = [], [0]
            for edit in sorted(self.by_file.get(path, ()), key=lambda edit: edit.end):
                ends.append(edit.end)
                shifts.append(shifts[-1] + len(edit.text) - (edit.end - edit.start))
            self._shifts[path] = ends, shifts
        ends, shifts = self._shifts[path]
        return offset + shifts[bisect_right(ends, offset)]


def _precedence(finding: Finding) -> tuple[bool, int]:
    """A rename or a raise spans the project, and a wide edit would hide a narrow one."""
    spans_project = bool(finding.rename or finding.fix.minimums)
    return not spans_project, max((edit.end - edit.start for edit in finding.fix.edits), default=0)


def _found_again(
    pending: Mapping[Finding, Finding], found: Sequence[Finding], taken: _Taken
) -> tuple[dict[Finding, Finding], set[Finding]]:
    """Each pending fix with its match among `found`, and the fixes that can no longer be made."""
    by_place = {}
    for new in sorted(found, key=lambda new: new.fixed):  # At one place, a fix wins.
        by_place[new.rule, new.path, new.offset] = new
    places = {}
    for fix, current in pending.items():
        places[fix] = current.rule, current.path, taken.moved(current.path, current.offset)
    # A fix that turns up at an unexpected place may be any of its rule's in that file.
    unexpected = set()
    for place in by_place.keys() - set(places.values()):
        if by_place[place].fixed:
            unexpected.add(place[:2])
    matched, lost = {}, set()
    for fix, place in places.items():
        if place in by_place and by_place[place].fixed:
            matched[fix] = by_place[place]
        elif place in by_place or place[:2] in unexpected:
            lost.add(fix)
        # Otherwise the other change has done away with what this one was to mend.
    return matched, lost


class Composer:
    """Where two findings edit the same text, the later one's rule runs again on the result."""

    def __init__(self, project: Project, rerun: Rerun) -> None:
        self._project, self._rerun = project, rerun
        self._listfiles = {file.path for file in project.files}
        self._originals: dict[Path, str | None] = {file.path: file.text for file in project.files}
        self._originals |= project.other_texts

    def __call__(self, fixes: Sequence[Finding]) -> list[FileChange]:
        return self.attempt(fixes)[0]

    def _original(self, path: Path) -> str | None:
        if path not in self._originals:
            self._originals[path] = decode(path.read_bytes()) if path.exists() else None
        return self._originals[path]

    def attempt(self, fixes: Sequence[Finding]) -> tuple[list[FileChange], set[Finding]]:
        """The changes, and the findings that could not be combined with the others."""
        texts: dict[Path, str] = {}
        deleted: set[Path] = set()
        lost: set[Finding] = set()
        # Each fix that is still to be made, with the finding that stands for it in `texts`.
        pending = {fix: fix for fix in sorted(fixes, key=_precedence)}
        for _ in range(_MAX_ROUNDS):
            taken = _Taken()
            for fix, current in list(pending.items()):
                if not current.fixed or taken.add(current.fix):
                    del pending[fix]
            for path, edits in taken.by_file.items():
                if edits:
                    text = texts[path] if path in texts else self._original(path) or ""
                    texts[path] = apply_edits(text, edits)
                    deleted.update(edit.path for edit in edits if edit.deletes)
            if not pending:
                break
            found = self._rerun(self._project.with_texts(texts), list(pending))
            pending, not_found = _found_again(pending, found, taken)
            lost |= not_found
        return self._changes(texts, deleted), lost | pending.keys()

    def _changes(self, texts: Mapping[Path, str], deleted: set[Path]) -> list[FileChange]:
        changes = []
        # Paths themselves sort without their case on Windows, which would give another patch.
        for path in sorted(texts, key=lambda path: path.parts):
            original = self._original(path)
            before = None if original is None else encode(original)
            after = None if path in deleted and not texts[path] else encode(texts[path])
            if before != after:
                changes.append(FileChange(path, before, after))
        return changes

    def first_invalid(self, changes: Iterable[FileChange]) -> FileError | None:
        """The first result that no longer parses."""
        for path, before, after in changes:
            is_listfile = path in self._listfiles or is_listfile_name(path.name)
            if after and is_listfile and (error := Listfile(path, text=decode(after)).error):
                # A template such as config.h.cmake never did.
                if not (before and Listfile(path, text=decode(before)).error):
                    return error
        return None
