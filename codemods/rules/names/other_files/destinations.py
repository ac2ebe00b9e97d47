"""Says whether a command in a script configures the option's project or some other."""

import re
from collections.abc import Iterator
from functools import lru_cache

from codemods.rules.names.other_files.command_lines import CommandLine, Reader, command_at, holders
from codemods.rules.names.owners import Owner, subject

_WORD = r"""(?:\$\{\{.*?\}\}|\$\([^()\n]*\)|"[^"\n]*"|'[^'\n]*'|\b\|\b|[^\s;&|)`,])+"""
_TAKES_A_WORD = re.compile(r"-[ABCDGTU]|--(preset|toolchain|install-prefix)")
_SOURCE_VARIABLE = re.compile(r"(?i)[$%].*(src|source|dir|path|root)")
_MOVE = re.compile(
    rf"(?P<subshell>\(\s*)?(?<![\w./%$-])(?P<how>cd|pushd|WORKDIR|working-directory:)"
    rf"[ \t]+(?:/[dD] )?(?P<to>{_WORD})|\bpopd\b"
)
_FETCH = re.compile(
    r"(git clone|wget|curl)\s[^&;\n]*(://|\.git)\S*|(tar|unzip)\s.*\.(t\w+|zip)\b\S*"
)
# After these, the working directory is the first one again.
_NEW_SHELL = r"\n\s*- (?:name|run|uses):|\nFROM |```|\n\}"
_STEP = rf"{_NEW_SHELL}|\n\s*\n|\nRUN "
_NEW_JOB = r"\nFROM |\n\s*(?:runs-on|script):|\n##+ |\n\}"
_CHECKOUT = re.compile(r"(?:git\b.* (?:checkout|switch|reset)|^\s*ref:)(.*)")
_MAY_FETCH = re.compile("git|wget|curl|tar|unzip|ref:|repository:|actions/checkout")
# A number, a commit, or a variable that holds one of these.
_VERSION = r"\d\.\d|\b(?=[a-f]*\d)[0-9a-f]{7,40}\b|\$[{(\s]*[\w.]*(?i:version|tag|release)"
_FARTHEST = 6000


def is_for(
    owner: Owner, text: str, command: CommandLine, at: int, is_document: bool
) -> bool | None:
    """None if the text around the flag at `at` names no project."""
    if command.arguments is not None:
        return _configures(owner, text, command, is_document)
    answers = {
        use.reader is not Reader.ANOTHER and _configures(owner, text, use, is_document)
        for use in _commands_given(text, command, at)
    } or {_configures(owner, text, command, is_document)}
    return False if False in answers else None if None in answers else True


def builds_a_release(owner: Owner, text: str, command: CommandLine, is_document: bool) -> bool:
    """Whether the command configures a fixed version, and not the files as they are now."""
    path, _ = _source_of(text, command, is_document)
    if any(re.search(_VERSION, part) and owner.is_called(part) for part in path):
        return True
    is_pinned, is_owners = False, True
    for step in _fetching_steps(text, command):
        if fetch := _FETCH.search(step):
            is_owners = owner.is_in(fetch[0])
            is_pinned = bool(re.search(_VERSION, step)) if is_owners else is_pinned
        elif "repository:" in step or "actions/checkout" in step:
            is_owners = "actions/" in step or owner.is_called(step.rpartition("/")[2])
        elif is_owners and (checkout := _CHECKOUT.search(step)):
            is_pinned = bool(re.search(_VERSION, checkout[1]))
    return is_pinned


@lru_cache(maxsize=512)
def _fetching_steps(text: str, command: CommandLine) -> list[str]:
    """The steps before a command, in its job, that may fetch or check out code."""
    script = text[max(command.start - _FARTHEST, 0) : command.arguments or command.start]
    job = re.split(_NEW_JOB, script.replace("\\\n", " "))[-1]
    return [step for step in re.split(r"&&|\r?\n", job) if _MAY_FETCH.search(step)]


def _commands_given(text: str, command: CommandLine, at: int) -> Iterator[CommandLine]:
    """The commands that read the variable in which a flag is kept."""
    for name in holders(text[command.start : at])[-1:]:
        for use in re.finditer(rf"(\$[({{]?|\$\{{\{{ *\w+\.|%){re.escape(name)}\b", text):
            if not command.start <= use.start() < command.end:
                yield command_at(text, use.start())


def _configures(owner: Owner, text: str, command: CommandLine, is_document: bool) -> bool | None:
    path, fetched = _source_of(text, command, is_document)
    for part in reversed(path):
        if owner.is_called(part) or subject(part):
            return owner.is_called(part)
    return owner.is_in(fetched[-1]) if fetched else None


@lru_cache(maxsize=512)
def _source_of(text: str, command: CommandLine, is_document: bool) -> tuple[list[str], list[str]]:
    """The path that a command configures, and the commands before it that fetch something."""
    end = command.arguments or command.start
    script = text[max(end - _FARTHEST, 0) : end]
    step = re.split(_STEP, script)[-1]
    folder = _folder_after(step if is_document else re.split(_NEW_SHELL, script)[-1])
    rest = re.split(r"\n\s*- |\n\s*\n", text[command.end : command.end + _FARTHEST])[0]
    if below := re.search(rf"working-directory: +({_WORD})", rest):
        folder = _joined(_joined([], below[1]), "/".join(folder))
    arguments = text[end : command.end]
    if is_document:
        source = _source_in(arguments, False) if command.arguments is not None else "."
    else:
        # A wrapper's name and words may tell what it builds. Those of an assignment do not.
        source = _source_in(arguments, command.arguments is not None or not holders(arguments))
    return _joined(folder, source), [found[0] for found in _FETCH.finditer(step)]


def _source_in(arguments: str, takes_bare_words: bool) -> str:
    arguments = re.sub(r"\s#.*|\s\d?>.*", "", arguments)
    words: list[str] = [word.strip("\"'[]") for word in re.findall(_WORD, arguments)]
    source = "."
    for before, word in zip(["", *words], words, strict=False):
        if before == "-S" or (word.startswith(("-S", "-H")) and word[2:]):
            return word if before == "-S" else word[2:]
        if not (re.search("^-|=|://", word) or _TAKES_A_WORD.fullmatch(before)):
            is_path = re.fullmatch(r"\.\.?|.*[\w.})][/\\].*", word) or _SOURCE_VARIABLE.match(word)
            if is_path or (takes_bare_words and re.fullmatch(r"\w[\w.-]*", word) and subject(word)):
                source = word
    return source


def _folder_after(script: str) -> list[str]:
    """The working directory, from where the script started."""
    folder: list[str] = []
    earlier: list[list[str]] = []
    for move in _MOVE.finditer(script):
        rest = script[move.end() :]
        has_ended = move["subshell"] and rest.count(")") > rest.count("(")
        if has_ended or (move["how"] == "cd" and "\nRUN " in rest):
            continue
        if move["to"] in (None, "-"):
            folder = earlier.pop() if earlier else []
        else:
            if move["how"] == "pushd" or re.search(r"\bcd -(?!\S)", rest):
                earlier.append(folder)
            folder = _joined(folder, move["to"])
    return folder


def _joined(folder: list[str], path: str) -> list[str]:
    path = re.sub("[\"']", "", path)
    is_absolute = re.match(r"[/~%]|\$(?![({]?(?i:pwd))|\w:", path)
    parts = [] if is_absolute else list(folder)
    for part in re.split(r"[/\\]", path):
        if part == "..":
            del parts[-1:]
        elif part not in ("", "."):
            parts.append(part)
    return parts
