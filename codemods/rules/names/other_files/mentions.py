"""Old names in other files: those to change, and those to list."""

import re
from collections.abc import Collection, Iterator
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from codemods.cst import Lines, Position
from codemods.cst.columns import realigned_in_text
from codemods.model.model import Model
from codemods.project.edits import Edit
from codemods.project.words import offsets_of
from codemods.rules.findings import Finding
from codemods.rules.names.other_files import above, documents, recipes
from codemods.rules.names.other_files.judging import OtherFile, judge
from codemods.rules.names.other_files.kinds import FileKind, kind_of
from codemods.rules.names.other_files.verdicts import Verdict, is_variable, line_around
from codemods.rules.names.owners import Owner

UNCLEAR = "{old} is mentioned here; if that means the option, it is now {new}"
_ABOVE = "{old} is set here, outside the given paths; if that means the option, it is now {new}"
_PERSONAL = "{old} is set in this file, which is not rewritten; it is now {new}"
_PRESET = (
    "these presets now set new names, which win over an old one such as -D{old}, with a warning; "
    "tell those who combine a preset with -D"
)
_FLAG_OPERAND_OR_COMMENT = re.compile(r"(@|-D ?|\s\+\s)\Z|^\s*#")
_STARTS_A_TEXT = re.compile(r"\b(e?grep|sed|awk|perl|findstr)\b|(?i:set)\W+\Z")
_CMAKEDEFINE = re.compile(r"cmakedefine(01)?\s+\Z")


class Mention(NamedTuple):
    path: Path
    offset: int
    position: Position
    message: str

    def finding(self, rule: str, old: str) -> Finding:
        path, offset, position, message = self
        return Finding(rule, path, *position, message, (), {"mention": old}, offset, follows=(old,))


class OtherFiles:
    def __init__(self, model: Model, names: Collection[str]) -> None:
        self.model, self.project, self._names = model, model.project, names
        self._left: dict[str, list[Mention]] = {}
        self._presets: dict[Path, dict[str, tuple[OtherFile, int]]] = {}
        self._lines = cache(Lines)

    @cached_property
    def _own(self) -> set[Path]:
        found = (self.model.other_files_with(name).items() for name in self._names)
        return self.project.editable({path: text for texts in found for path, text in texts})

    @cached_property
    def _above(self) -> dict[Path, str]:
        return above.texts_above(self.project)

    def files_with(self, name: str) -> Iterator[OtherFile]:
        """Also those above the given paths, and personal presets, which are only reported."""
        texts = {path: text for path, text in self._above.items() if name in text}
        for path, text in self.model.other_files_with(name).items():
            if path in self._own or path.name == "CMakeUserPresets.json":
                texts[path] = text
        for path, text in sorted(texts.items()):
            yield OtherFile(path, self.project.base, text, kind_of(self.project, path))

    def edits(self, old: str, new: str, owner: Owner) -> list[Edit]:
        """Those that are certain. `mentions` then has the places that need a person."""
        files = list(self.files_with(old))
        is_shared = any(file.kind in (FileKind.SOURCE, FileKind.OTHER_BUILD) for file in files)
        edits: list[Edit] = []
        left = self._left[old] = []
        for file in files:
            why = _ABOVE if file.path in self._above else _PERSONAL
            is_own = file.path in self._own
            message = (UNCLEAR if is_own else why).format(old=old, new=new)
            for at, verdict in judge(file, old, new, owner, is_shared).items():
                is_sure = verdict is Verdict.RENAME and self.may_edit(file.path)
                if is_sure and (made := _edits(file, at, old, new)):
                    edits += made
                    if file.path.suffix == ".json" and '"configurePresets"' in file.text:
                        self._presets.setdefault(file.path, {}).setdefault(old, (file, at))
                elif verdict is not Verdict.IGNORE:
                    left.append(self.mention(file, at, message))
        return edits

    def may_edit(self, path: Path) -> bool:
        """Not a template, since an edit to one would change a generated file."""
        if path not in self._own or path.suffix == ".in":
            return False
        return all(site.name != "configure_file" for site in self.project.sites_with(path.name))

    def mention(self, file: OtherFile, at: int, message: str) -> Mention:
        return Mention(file.path, at, self._lines(file.text).position(at), message)

    def mentions(self, old: str) -> list[Mention]:
        return self._left.get(old, [])

    def overridden_presets(self, rule: str, aliased: Collection[str]) -> Iterator[Finding]:
        """To CMake a preset's entry is a -D, so no alias can tell which of the two was meant."""
        for path, places in self._presets.items():
            if names := [old for old in places if old in aliased]:
                _, at, position, message = self.mention(*places[names[0]], _PRESET)
                message = message.format(old=names[0])
                yield Finding(rule, path, *position, message, offset=at, follows=tuple(names))

    def text_users(self, name: str, listfiles: Collection[str]) -> Iterator[str]:
        """Doubts on the scripts that may look for the name in one of these files, or write it."""
        for file in self.files_with(name):
            is_script = file.kind in (FileKind.SCRIPT, FileKind.OTHER_BUILD)
            named = [listfile for listfile in listfiles if listfile in file.text]
            if not (is_script and named) or ".cmake" in file.path.name:
                continue
            for at in offsets_of(name, file.text):
                if _is_in_a_text(line_around(file.text, at, at)[0]):
                    line = self._lines(file.text).position(at).line
                    where = f"{self.project.show(file.path)}:{line}"
                    yield f"{where} may read or write it in the text of {min(named)}"
                    break

    def placeholders(self, old: str, new: str) -> Iterator[Mention]:
        """Where a template has the name, unless another build system may fill it in."""
        files = list(self.files_with(old))
        has_other_build = any(file.kind is FileKind.OTHER_BUILD for file in files)
        for file in files:
            for at in offsets_of(old, file.text) if file.kind is not FileKind.HISTORY else ():
                is_in_at_signs = file.text.startswith(f"@{old}@", at - 1) and not has_other_build
                if is_in_at_signs or _CMAKEDEFINE.search(file.text, max(at - 100, 0), at):
                    yield self.mention(file, at, UNCLEAR.format(old=old, new=new))


def _is_in_a_text(before: str) -> bool:
    """Whether a name behind this start of a line is in a string, and not the script's own."""
    is_quoted = before.count("'") % 2 == 1 or before.count('"') % 2 == 1
    is_own = is_variable(before) or _FLAG_OPERAND_OR_COMMENT.search(before)
    return bool(is_quoted or _STARTS_A_TEXT.search(before)) and not is_own


def _edits(file: OtherFile, at: int, old: str, new: str) -> list[Edit]:
    end, growth = at + len(old), len(new) - len(old)
    gap = realigned_in_text(file.text, end, growth)
    fits = growth == (gap.end - gap.start - len(gap.text) if gap else 0)
    if not fits and file.path.suffix == ".rst":
        if documents.depends_on_its_width(file.text, at, end):
            return []
    rename = Edit(file.path, at, end, new)
    if variant := recipes.implied_variant(file.text, at, end):
        return [rename, Edit(file.path, end + 1, end + 1, variant)]
    return [rename, Edit(file.path, *gap)] if gap else [rename]
