"""What follows from a removal outside the code: flags, mentions, and files that are left over."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from codemods.language.conditions import truth
from codemods.model.model import Model
from codemods.project.edits import Edit
from codemods.project.listfile import Site
from codemods.rules.names.other_files import flag_removal, in_listfiles
from codemods.rules.names.other_files.judging import OtherFile, judge
from codemods.rules.names.other_files.kinds import FileKind
from codemods.rules.names.other_files.mentions import Mention, OtherFiles
from codemods.rules.names.other_files.verdicts import Verdict
from codemods.rules.names.owners import owner_of
from codemods.rules.remove_option.change import Change
from codemods.rules.remove_option.option import RULE, FixedOption
from codemods.rules.rename_options import aliases
from codemods.sequences import common_start

_MENTIONED = "{name} is mentioned here; if that means the option, it is now always {value}"
_SET = "{name} is set to {given} here, but is now always {value}"


def names_of(option: FixedOption) -> list[str]:
    return [option.name, *(row.words[0] for row in option.alias_rows)]


def flags_and_mentions(
    model: Model, options: Sequence[FixedOption]
) -> tuple[list[Edit], list[Mention]]:
    """The edits that take flags out of other files, and the places that need a person."""
    others = OtherFiles(model, [name for option in options for name in names_of(option)])
    places: dict[OtherFile, list[tuple[int, str, str, Verdict]]] = defaultdict(list)
    for option in options:
        owner = owner_of(model.project, option.uses, is_renamed_now=True)
        for name in names_of(option):
            files = list(others.files_with(name))
            is_shared = any(f.kind in (FileKind.SOURCE, FileKind.OTHER_BUILD) for f in files)
            for file in files:
                for at, verdict in judge(file, name, f"{name}_0_", owner, is_shared).items():
                    if verdict is not Verdict.IGNORE:
                        places[file].append((at, name, option.value, verdict))
    edits, mentions = [], []
    for file, in_file in places.items():
        edited = file
        # From the end, so that each cut leaves the earlier places where they are.
        for at, name, value, verdict in sorted(in_file, key=lambda place: -place[0]):
            setting = flag_removal.setting_at(edited, at, at + len(name))
            if setting and not _is_same(setting.value, value):
                message = _SET.format(name=name, given=setting.value or '""', value=value)
                mentions.append(others.mention(file, at, message))
                continue
            is_sure = verdict is Verdict.RENAME and others.may_edit(file.path)
            if setting and is_sure and (text := flag_removal.without(edited, setting)):
                edited = edited._replace(text=text)
            else:
                mentions.append(others.mention(file, at, _MENTIONED.format(name=name, value=value)))
        if edited is not file:
            edits.append(_difference(file, edited.text))
    return edits, mentions


def _is_same(given: str, value: str) -> bool:
    return given == value or truth(given) is truth(value) is not None


def _difference(file: OtherFile, text: str) -> Edit:
    start = common_start(file.text, text)
    same_end = common_start(file.text[start:][::-1], text[start:][::-1])
    return Edit(file.path, start, len(file.text) - same_end, text[start : len(text) - same_end])


def mentions_in_listfiles(model: Model, option: FixedOption, change: Change) -> Iterator[Mention]:
    """In comments, in flags for another build, and in what sets it from outside this one."""
    name = option.name
    outside = [use for use in option.outside if use.writes and not use.site.file.aside]
    uses = {(use.site.file.path, use.offset) for use in option.uses}
    places = [(use.site.file, use.offset) for use in outside]
    for file, at in [*places, *in_listfiles.unclear(model, RULE, name, uses, only_flags=False)]:
        if not change.edit_at(file, at):
            message = _MENTIONED.format(name=name, value=option.value)
            yield Mention(file.path, at, file.position(at), message)


def unnamed_files(model: Model, change: Change) -> dict[Path, Site]:
    """Those that only the removed commands named, each with one of them."""
    project = model.project
    found = {}
    for file, site in change.orphans.items():
        if site.file not in change.orphans and not aliases.tables_in(file):
            found[file.path.parent if file.is_directory else file.path] = site
    texts = {file: change.text_of(file) for file in change.edits}
    for site, text in change.texts.items():
        for word in () if text else site.words:
            path = site.file.path.parent / word.rpartition("}/")[2]
            if "." in path.name and f"\n{path.as_posix()}\n" in project.all_paths:
                files = project.files_with(path.name)
                if not any(path.name in texts.get(file, file.text) for file in files):
                    found.setdefault(path, site)
    return found
