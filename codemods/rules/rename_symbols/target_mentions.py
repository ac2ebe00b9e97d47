"""A target's name in comments, presets, scripts and documents."""

import re
from collections.abc import Iterator
from pathlib import Path

from codemods.model.model import Model
from codemods.model.naming import NO_CODE
from codemods.model.use import Use
from codemods.project.edits import Edit
from codemods.project.listfile import Site
from codemods.project.words import offsets_of
from codemods.rules.names.change import Change
from codemods.rules.names.other_files import destinations, presets
from codemods.rules.names.other_files.command_lines import CommandLine, Reader, command_at
from codemods.rules.names.other_files.judging import OtherFile
from codemods.rules.names.other_files.kinds import FileKind
from codemods.rules.names.other_files.mentions import Mention, OtherFiles
from codemods.rules.names.other_files.verdicts import Verdict, is_ordinary, line_around
from codemods.rules.names.owners import Owner, owner_of
from codemods.rules.names.prose import in_prose

_WORD = r"""["']?[\w$({][^\s;&|`]*\s+"""
_MAKE_OR_NINJA = "(?:g|n|mingw32-)?make|ninja"
_TARGET_OPTION = re.compile(rf"""(?<!\S)(--target[\s=]+|-t\s+)({_WORD})*["']?$""")
_BUILD_TOOL = re.compile(
    r"(?:(?:^|[`$>:;&|('\"]|\bsudo|\b[Rr]un|RUN|COMMAND|^\s*[-#*])\s*|=\S*\s+)"
    r"""(?!(?<=')[^']*'|(?<=")[^"]*")"""  # What follows the closing quote is no part of it.
    rf"(?P<tool>{_MAKE_OR_NINJA}|"
    r"\$[({](?:CMAKE_MAKE_PROGRAM|MAKE)[)}])\s+"
    rf"(?P<words>(?:-\S+\s+|\.\S*\s+|{_WORD})*)$"
)
# In a listfile, the command line goes on up to the next keyword or shell operator.
_RUNS_MAKE = re.compile(
    rf"""(?<![^\s;&|"'/])({_MAKE_OR_NINJA}"""
    r"""|\$[({]CMAKE_BUILD_TOOL[)}]"""
    r"""|\$[({](\w+_)?G?(MAKE|NINJA)(_PROGRAM|_EXE\w*|_COMMAND)?[)}])"?"""
    r"""([\s;]+(?![A-Z_]{4,}\s)[^\s;&|]+)*(?<!\s-[CfI])[\s;]+["']?\Z"""
)
_TAKES_A_VALUE = re.compile(r"(?<!\S)-[CfIt]\s+$")
_IN_LONGER_WORD = re.compile(r"[-+/=]|[.:]+\w")
# Other programs that build a target by its name, and what the generators name after it.
_ASKS_FOR_A_TARGET = re.compile(
    r"""(?i)(targets?\W{1,6}([\w-]+\W{1,4})*["']|\s-(target|scheme)\s+["']?|\s[/-]t(arget)?:)$"""
)
_OF_A_GENERATOR = re.compile(r"(\.dir|\.vcxproj|/fast)\b")
_OF_AUTOMAKE = frozenset(
    "check dist distcheck distclean uninstall installcheck tags ctags html info pdf ps dvi".split()
)
_UNCLEAR = "{old} is mentioned here; if that means the target, it is now {new}"


def follow(
    model: Model, rule: str, other_files: OtherFiles, change: Change, is_custom: bool
) -> None:
    """The file of a library or a program keeps its name, so the word alone may mean that."""
    old, new = change.old, change.new
    explained = {(use.site.file.path, use.offset) for use in change.uses}
    for prose in list(in_prose(model, rule, old, explained)):
        explained.add((prose.file.path, prose.offset))
        before, after = prose.before, prose.after
        is_name = is_custom and not is_ordinary(old) and not model.spelled_uses(old)
        is_built = _BUILD_TOOL.search(before) or _TARGET_OPTION.search(before)
        if _is_whole(before, after) and (is_name or is_built or _is_called_target(before, after)):
            change.edits.append(prose.respelled(new))
    for site in dict.fromkeys(_builders(model, old, explained)):
        change.doubts.append(f"{model.project.place(site)} may build it by its name")
    files = list(other_files.files_with(old))
    owner = owner_of(model.project, change.uses)
    other_tools = _other_tools(model, files, old)
    for file in files:
        for at, verdict in _judge(file, old, owner, other_tools, is_custom).items():
            if verdict is Verdict.RENAME and other_files.may_edit(file.path):
                change.edits.append(Edit(file.path, at, at + len(old), new))
            else:
                message = _UNCLEAR.format(old=old, new=new)
                change.mentions.append(other_files.mention(file, at, message))


def mention_of(use: Use, change: Change) -> Mention:
    file, message = use.site.file, _UNCLEAR.format(old=change.old, new=change.new)
    return Mention(file.path, use.offset, file.position(use.offset), message)


def _builders(model: Model, name: str, explained: set[tuple[Path, int]]) -> Iterator[Site]:
    """The commands that may run `make NAME`, also where a variable brings the name there."""
    for site in model.project.sites_with(name):
        for index, argument in enumerate(site.arguments if not site.file.aside else ()):
            text = argument.text
            starts = offsets_of(name, text)
            starts = [at for at in starts if _is_whole(text[:at], text[at + len(name) :])]
            for at in starts:
                is_explained = (site.file.path, argument.offset + at) in explained
                if not is_explained and _follows_make(model, site, index, at):
                    yield site
            trail = model.flow(site, index) if starts else None
            for step in trail.steps if trail else ():
                if _follows_make(model, step.site, step.argument, step.start):
                    yield step.site


def _follows_make(model: Model, site: Site, index: int, at: int) -> bool:
    """Whether that place in an argument is on the command line of a build tool."""
    before = [argument.text for argument in site.arguments[:index]]
    before.append(site.arguments[index].text[:at])
    return bool(_RUNS_MAKE.search(" ".join(before))) and model.role(site, index).kind not in NO_CODE


def _is_whole(before: str, after: str) -> bool:
    return not before.endswith(("-", "/", ".", "$", "{", "::")) and not _IN_LONGER_WORD.match(after)


def _is_called_target(before: str, after: str) -> bool:
    """As in "the `docs` target". Without the quotes, it may be any word."""
    if not (before.endswith(("`", "'", '"')) and after.startswith(("`", "'", '"', '\\"'))):
        return False
    return bool(re.search(r"(?i)\btarget \W+$", before) or re.match(r"(?i)\W+ target\b", after))


def _other_tools(model: Model, files: list[OtherFile], name: str) -> set[str]:
    """Whether `make NAME` and `ninja NAME` may also work without CMake."""
    tools = set()
    if name in _OF_AUTOMAKE and model.project.other_files_named("Makefile.am"):
        tools.add("make")
    # A line that starts with a tab is a command, which may well run CMake's build.
    outside_commands = re.compile(rf"(?m)^(?![\t#]).*(?<![\w/-]){re.escape(name)}(?![\w/-])")
    for file in files:
        if file.kind is FileKind.OTHER_BUILD and outside_commands.search(file.text):
            is_for_ninja = file.path.name == "meson.build" or file.path.suffix in (".gn", ".gyp")
            tools.add("ninja" if is_for_ninja else "make")
    return tools


def _judge(
    file: OtherFile, name: str, owner: Owner, other_tools: set[str], is_custom: bool
) -> dict[int, Verdict]:
    text = file.text
    if file.path.suffix == ".json" and '"buildPresets"' in text:
        return {
            key.offset: Verdict.RENAME for key in presets.build_targets(text) if key.name == name
        }
    if file.kind in (FileKind.HISTORY, FileKind.SOURCE):
        return {}
    verdicts = {}
    is_document = file.kind is FileKind.DOCUMENT
    for at in offsets_of(name, text):
        before, after = line_around(text, at, at + len(name))
        if not is_document and _OF_A_GENERATOR.match(after) and not before.endswith(("-", ".")):
            verdicts[at] = Verdict.LIST
        if not _is_whole(before, after):
            continue
        tool = _BUILD_TOOL.search(before)
        if _TARGET_OPTION.search(before):
            command = command_at(text, at)
            if "--build" not in text[command.start : command.end]:
                continue
            is_sure = True
        elif tool and not _TAKES_A_VALUE.search(before):
            # In a sentence, "make" is a verb.
            if is_document and not re.match(r"\s*($|[`'\"&;#|\\]|-|\w+=)", after):
                continue
            is_sure = ("ninja" if tool["tool"] == "ninja" else "make") not in other_tools
        elif _is_called_target(before, after):
            # The users of an installed package keep the old name.
            is_sure = not other_tools and (is_custom or "find_package" not in text)
        elif not is_document and _ASKS_FOR_A_TARGET.search(before):
            is_sure = False
        else:
            continue
        # Only the folders that the script has entered, and what it has fetched, tell whose it is.
        start = at - len(before) + (tool.start("tool") if tool else len(before))
        command = CommandLine(Reader.CMAKE, start, start, start)
        is_ours = destinations.is_for(owner, text, command, at, is_document) is not False
        is_ours = is_ours and not destinations.builds_a_release(owner, text, command, is_document)
        verdicts[at] = Verdict.RENAME if is_sure and is_ours else Verdict.LIST
    return verdicts
