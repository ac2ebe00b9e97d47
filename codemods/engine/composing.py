"""Turns any choice of findings into new file contents."""

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from codemods.cst.nodes import decode, encode
from codemods.engine.plan import FileChange
from codemods.errors import FileError
from codemods.project.discovery import is_listfile_name
from codemods.project.edits import Edit, apply_edits
from codemods.project.listfile import Listfile
from codemods.project.project import Project
from codemods.rules.findings import Finding

Rerun = Callable[[Project, Sequence[Finding]], list[Finding]]
"""Runs the rules of these findings again, on their files as the project now has them."""

_MAX_ROUNDS = 4


class _Taken:
    """Edits that do not overlap."""

    def __init__(self) -> None:
        self.by_file: dict[Path, dict[Edit, None]] = defaultdict(dict)
        self._spans: dict[Path, list[tuple[int, int]]] = defaultdict(list)

    def _collides(self, edit: Edit) -> bool:
        spans = self._spans[edit.path]
        before = bisect_left(spans, (edit.end, -1))
        return (
            edit not in self.by_file[edit.path] and before > 0 and spans[before - 1][1] > edit.start
        )

    def add(self, edits: Sequence[Edit]) -> bool:
        if any(map(self._collides, edits)):
            return False
        for edit in edits:
            if edit not in self.by_file[edit.path]:
                self.by_file[edit.path][edit] = None
                insort(self._spans[edit.path], (edit.start, edit.end))
        return True

    def moved(self, path: Path, offset: int) -> int:
        earlier = [edit for edit in self.by_file[path] if edit.end <= offset]
        return offset + sum(len(edit.text) - (edit.end - edit.start) for edit in earlier)


def _precedence(fix: Finding) -> tuple[bool, int]:
    """A rename cannot be made again in one file alone, and a wide edit would hide a narrow one."""
    return not fix.rename, max((edit.end - edit.start for edit in fix.edits), default=0)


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

    def attempt(self, fixes: Sequence[Finding]) -> tuple[list[FileChange], list[Finding]]:
        """The changes, and the findings that could not be combined with the others."""
        texts: dict[Path, str] = {}
        deleted: set[Path] = set()
        lost: list[Finding] = []
        pending = {fix: fix for fix in sorted(fixes, key=_precedence)}
        for _ in range(_MAX_ROUNDS):
            taken = _Taken()
            pending = {fix: now for fix, now in pending.items() if not taken.add(now.edits)}
            for path, edits in taken.by_file.items():
                if edits:
                    text = texts[path] if path in texts else self._original(path) or ""
                    texts[path] = apply_edits(text, edits)
                    deleted.update(edit.path for edit in edits if edit.deletes)
            if not pending:
                break
            found = self._rerun(self._project.with_texts(texts), list(pending))
            again = {(new.rule, new.path, new.offset): new for new in found}
            again |= {(new.rule, new.path, new.offset): new for new in found if new.fixed}
            places = {
                fix: (now.rule, now.path, taken.moved(now.path, now.offset))
                for fix, now in pending.items()
            }
            astray = {p[:2] for p in again.keys() - set(places.values()) if again[p].fixed}
            pending = {}
            for fix, place in places.items():
                if place in again and again[place].fixed:
                    pending[fix] = again[place]
                # Otherwise the other change has done away with what this one was to mend.
                elif place in again or place[:2] in astray:
                    lost.append(fix)
        changes = []
        # Paths themselves sort without their case on Windows, which would give another patch.
        for path, text in sorted(texts.items(), key=lambda item: item[0].parts):
            before = self._original(path)
            after = None if path in deleted and not text else encode(text)
            if (
                change := FileChange(path, None if before is None else encode(before), after)
            ).before != after:
                changes.append(change)
        return changes, [*lost, *pending]

    def first_invalid(self, changes: Iterable[FileChange]) -> FileError | None:
        """The first result that no longer parses."""
        for path, _, after in changes:
            is_listfile = path in self._listfiles or is_listfile_name(path.name)
            if after and is_listfile and (error := Listfile(path, text=decode(after)).error):
                return error
        return None
