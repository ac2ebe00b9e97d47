"""A `-DNAME=` that gives a variable to one of the project's own scripts, or to its build."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from codemods.model.model import Model
from codemods.model.use import Use
from codemods.project.edits import Edit
from codemods.project.listfile import Listfile, Site
from codemods.project.words import offsets_of
from codemods.rules.names.change import Change
from codemods.rules.names.embedding import source_folder
from codemods.rules.names.other_files import command_lines, judging
from codemods.rules.names.other_files.kinds import FileKind
from codemods.rules.names.other_files.mentions import OtherFiles
from codemods.rules.names.other_files.verdicts import Verdict
from codemods.rules.names.owners import owner_of
from codemods.rules.names.uses import CannotRename, may_edit
from codemods.rules.rename_symbols.variable_owners import is_set_before

_RUNS_CMAKE = re.compile(
    r"CMAKE_COMMAND|CMAKE_(CACHE_)?ARGS|CMAKE_FLAGS|--build-options|\bcmake\s|\s-P\s"
)
_ONLY_LOOK = ("message", "list", "if", "elseif")


class _Flag(NamedTuple):
    site: Site
    argument: int
    offset: int


def rename_flags(
    model: Model, rule: str, other_files: OtherFiles, change: Change, spelled: Sequence[Use]
) -> None:
    guards, old = model.guards, change.old
    # The files that can be run by themselves, and may then take the variable from outside.
    takers: set[Listfile] = set()
    for use in spelled:
        if not is_set_before(model, use, spelled):
            takers |= guards.tops(use.site.unit) | {use.site.file}
    for flag in _flags(model, old) if takers else ():
        _in_listfile(model, rule, change, takers, flag)
    _in_other_files(model, other_files, change, _scripts_among(takers), spelled)
    if any(model.runners(use.site.unit).script for use in spelled):
        _doubt_generated_code(model, change)


def _flags(model: Model, name: str) -> Iterator[_Flag]:
    for site in model.project.sites_with(name):
        for index, argument in enumerate(site.arguments):
            text = argument.text
            for at in offsets_of(name, text):
                is_flag = command_lines.is_flag(text, at) or (
                    at <= 1 and site.words[index - 1] == "-D"
                )
                if is_flag and command_lines.has_value(text, at + len(name)):
                    yield _Flag(site, index, argument.offset + at)


def _in_listfile(
    model: Model, rule: str, change: Change, takers: set[Listfile], flag: _Flag
) -> None:
    site, where = flag.site, model.project.place(flag.site)
    trail = model.flow(site, flag.argument)
    ends = [step[:2] for step in trail.steps if not step.passes_on] if trail else [flag[:2]]
    folders = {file.path.parent.as_posix() for file in takers if file.is_directory}
    is_for_takers = set()
    for end, index in ends:
        if end.name in _ONLY_LOOK:
            continue
        scripts = _script_of(model, end, index)
        runs_cmake = not scripts and _RUNS_CMAKE.search(end.command.text)
        is_own = bool(runs_cmake) and source_folder(model, end) in folders
        is_for_takers.add(is_own or not scripts.isdisjoint(_scripts_among(takers)))
        if runs_cmake and not is_own and {"URL", "GIT_REPOSITORY"}.isdisjoint(end.words):
            change.doubts.append(f"{where} gives it to a run of CMake, which may be of this code")
    if True in is_for_takers:
        if False in is_for_takers or not may_edit(site, rule):
            raise CannotRename(
                f"{where} gives it to a script, and cannot be changed for that alone"
            )
        change.respell(site, flag.offset, change.old)
    is_lost = trail and not trail.is_complete and "FLAGS" not in " ".join(site.words[:2]).upper()
    if is_lost and _scripts_among(takers):
        change.doubts.append(f"{where} sets it in a flag that cannot be followed")


def _scripts_among(files: set[Listfile]) -> set[str]:
    return {file.path.name for file in files if not file.is_directory}


def _script_of(model: Model, site: Site, index: int) -> set[str]:
    """The file names of what follows `-P` in the command line that the argument is in."""
    for at in range(index + 1, len(site.words)):
        word = site.words[at]
        if word == "COMMAND":
            break
        if word.startswith("-P"):
            path = word[2:].strip() or "".join(site.words[at + 1 : at + 2])
            names = {item.file_name.literal for item in model.value(site, path).seen_items}
            return set() if None in names else set(filter(None, names))
    return set()


def _in_other_files(
    model: Model, other_files: OtherFiles, change: Change, scripts: set[str], spelled: Sequence[Use]
) -> None:
    old, owner = change.old, owner_of(model.project, spelled)
    is_in_build = any(model.runners(use.site.unit).project for use in spelled)
    for file in other_files.files_with(old):
        if file.kind in (FileKind.HISTORY, FileKind.SOURCE):
            continue
        for at, verdict in judging.judge(file, old, change.new, owner, False).items():
            command = command_lines.command_at(file.text, at)
            line = file.text[command.start : command.end]
            mention = other_files.mention(file, at, "")
            where = f"{model.project.show(file.path)}:{mention.position.line}"
            if verdict is Verdict.RENAME and is_in_build:
                change.doubts.insert(0, f"{where} gives it to CMake, as users may; see --rename")
            elif command_lines.is_flag(file.text, at) and any(name in line for name in scripts):
                if not other_files.may_edit(file.path):
                    raise CannotRename(f"{where} gives it to a script, and is not rewritten")
                change.edits.append(Edit(file.path, at, at + len(old), change.new))


def _doubt_generated_code(model: Model, change: Change) -> None:
    """Code in a string or a template may set the variable and then run the script."""
    sets = re.compile(rf"(?i:set)\s*\(\s*{re.escape(change.old)}[\s)]")
    for site in model.project.sites_with(change.old):
        is_template = model.roles(site.file).is_template
        if any(map(sets.search, [site.command.text] if is_template else site.words)):
            change.doubts.append(f"{model.project.place(site)} may set it for a script")
    for path, text in model.other_files_with(change.old).items():
        if ".cmake" in path.name and sets.search(text):
            change.doubts.append(f"{model.project.show(path)} may set it for a script")
