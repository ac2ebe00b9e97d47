"""Decides for each place in a file that is no listfile whether an old name means the option."""

import re
from pathlib import Path
from typing import NamedTuple

from codemods.project.words import offsets_of
from codemods.rules.names.other_files import (
    command_lines,
    destinations,
    documents,
    presets,
    recipes,
)
from codemods.rules.names.other_files.command_lines import Reader
from codemods.rules.names.other_files.kinds import FileKind
from codemods.rules.names.other_files.verdicts import (
    Verdict,
    is_ordinary,
    is_variable,
    line_around,
)
from codemods.rules.names.owners import Owner

_COMPUTED_FLAG = re.compile(r"""-D["']?[$%{]""")


class OtherFile(NamedTuple):
    path: Path
    base: Path
    text: str
    kind: FileKind


def judge(file: OtherFile, old: str, new: str, owner: Owner, is_shared: bool) -> dict[int, Verdict]:
    """`is_shared`: the sources or another build system have something of the same name."""
    text = file.text
    if (keys := presets.settings_in(file.path.name, text)) is not None:
        taken = {key.group for key in keys if key.name == new}
        return {
            key.offset: _renamed_if(owner.is_built_here and key.group not in taken)
            for key in keys
            if key.name == old
        } | {at: _flag(file, at, at + len(old), new, owner) for at in _flags(text, old)}
    if file.kind is FileKind.HISTORY:
        return {}
    if file.kind is FileKind.SOURCE:
        # An #error or a comment may tell how to configure the project.
        flags = _flags(text, old) if owner.is_renamed_now else []
        return {at: Verdict.LIST for at in flags if command_lines.is_switch(text, at + len(old))}
    verdicts = {}
    current = re.split("(?m)^%changelog", text)[0] if "%changelog" in text else text
    for at in offsets_of(old, current):
        end = at + len(old)
        if file.kind is FileKind.DOCUMENT and documents.is_history(text, at):
            continue
        if command_lines.is_flag(text, at):
            verdicts[at] = _flag(file, at, end, new, owner)
        elif file.kind is FileKind.SCRIPT:
            verdicts[at] = _word_in_script(file, at, end, owner)
        elif file.kind is FileKind.DOCUMENT and owner.is_renamed_now:
            if not offsets_of(new, "".join(line_around(text, at, end))):
                verdicts[at] = documents.judge(text, at, end, is_shared)
    if file.path.suffix in (".md", ".dox") and owner.is_renamed_now:
        for at in offsets_of(f"__{old}__", text):  # In bold, unless it is a macro.
            if not documents.is_history(text, at):
                verdicts[at + 2] = _renamed_if(not (is_ordinary(old) or text[at - 1] == "`"))
    return verdicts


def _flags(text: str, name: str) -> list[int]:
    return [at for at in offsets_of(name, text) if command_lines.is_flag(text, at)]


def _renamed_if(is_sure: object) -> Verdict:
    return Verdict.RENAME if is_sure else Verdict.LIST


def _flag(file: OtherFile, start: int, end: int, new: str, owner: Owner) -> Verdict:
    text, is_document = file.text, file.kind is FileKind.DOCUMENT
    command = command_lines.command_at(text, start)
    is_cmakes = command.reader is Reader.CMAKE
    # Whoever passes both names serves two versions, or explains the rename.
    if command.reader is Reader.ANOTHER or offsets_of(new, text[command.start : command.end]):
        return Verdict.IGNORE
    is_switch = command_lines.is_switch(text, end)
    is_typical = is_switch or "cmake" in text[command.start : command.end].lower()
    if not (is_cmakes or command_lines.has_value(text, end)):
        return Verdict.LIST if is_document else Verdict.IGNORE
    if file.kind is FileKind.OTHER_BUILD and not is_typical:
        return Verdict.IGNORE
    if not owner.names:
        return _renamed_if(is_cmakes)
    is_recipe = not is_document and recipes.is_about(owner, file.path, file.base, text, start)
    has_owners_prefix = "_" in text[start:end] and owner.is_called(text[start:end].split("_")[0])
    is_owners = has_owners_prefix or destinations.is_for(owner, text, command, start, is_document)
    if is_owners is None:
        is_owners = owner.is_built_here if is_recipe is None or is_document else is_recipe
    if not is_owners:
        is_named = any(name.lower() in text.lower() for name in owner.names)
        may_be = owner.is_built_here or is_named or (is_cmakes and is_recipe is None)
        return Verdict.LIST if may_be else Verdict.IGNORE
    if owner.is_this_tree and destinations.builds_a_release(owner, text, command, is_document):
        return Verdict.LIST
    if owner.is_this_tree and is_recipe and recipes.builds_a_release(text):
        return Verdict.LIST
    if is_document and not is_cmakes:
        return _renamed_if(
            is_switch or not documents.may_mean_a_macro(*line_around(text, start, end))
        )
    return _renamed_if(is_cmakes or is_typical or (is_recipe and not owner.is_built_here))


def _word_in_script(file: OtherFile, start: int, end: int, owner: Owner) -> Verdict:
    """Most are the script's own variables, which merely have the option's name."""
    text, name = file.text, file.text[start:end]
    before, after = line_around(text, start, end)
    if is_variable(before) or before.endswith('/D "'):
        return Verdict.IGNORE
    is_string = recipes.is_whole_string(text, start, end)
    if is_string and recipes.is_about(owner, file.path, file.base, text, start):
        is_pinned = owner.is_this_tree and recipes.builds_a_release(text)
        return _renamed_if(recipes.are_all_settings(text, name) and not is_pinned)
    if not (owner.is_built_here and owner.names):
        return Verdict.IGNORE
    if re.fullmatch(r"(?i)\s*set ?\(", before) and " CACHE " in after:
        return Verdict.RENAME
    if re.match(r":[A-Z]+=", after):
        return Verdict.LIST
    if not owner.is_renamed_now or is_ordinary(name) or re.match(r"[=:@]", after):
        return Verdict.IGNORE
    may_be_handed_on = _COMPUTED_FLAG.search(text) or (is_string and "cmake" in text.lower())
    is_discussed = re.search(r"(?i)cmake|\boption\b", before + after)
    return Verdict.LIST if may_be_handed_on or is_discussed else Verdict.IGNORE
