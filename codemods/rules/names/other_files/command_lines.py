"""Says which program gets a `-DNAME` in a script or a document."""

import enum
import re
from functools import lru_cache
from typing import NamedTuple

_PROGRAM = r"(?<![\w.-])(c|qt-)?cmake(3|-gui)?(\.exe)?(?![\w/,-]|\.\w)[\"']?"
_IN_VARIABLE = r"\$[({]?(?i:cmake(_?(command|exe|bin)\w*)?)\b[)}]?\"?"
# The program, or a variable that holds its arguments.
_START = re.compile(
    rf"(?P<program>{_PROGRAM}|{_IN_VARIABLE})|\$[({{]?(?i:cmake)\w*[)}}]?\"?"
    r"|(?i:(?<!-D)(?<![a-z])cmake[\w.-]*?(args?|arguments|opt(ion)?s?|param(eter)?s|defs|defines"
    r"|extra)\w*|cmake[-_]flags)[\"']?\s*[+:]?[=:(]\s*[\"']?"
)
_FLAG = re.compile(r"""["']?(?<![\w-])-D ?["']?$""")
_VALUE = re.compile(r"(:[A-Za-z]+)?=")
_SWITCH = re.compile(r""":[A-Z]+=|=["']?(?i:on|off)\b""")
_QUOTED = re.compile(r""""(?:[^"\\]|\\.)*"|'[^']*'""", re.DOTALL)
_SEPARATOR = re.compile(r"(?:&&|\|\|)(?![^{}\n]*\}\})|\s\|\s|;\s")
_OTHER_MODE = re.compile(r"""(?<![^\s"'])(-[PE]|--build|--install)(?![\w-])""")
_OTHER_TOOL = re.compile(
    r"(?<![\w=./-])(g?cc|[gc]\+\+|clang(\+\+)?|nvcc|cl|meson|mvn|java|make|\./configure) "
    r"|(?<![=\"])\"?\$[({]?(CC|CXX)\b"
)
_COMPILERS_VARIABLE = (
    r"(?i:(?<![a-z])(c|cxx|cpp|cc|compiler?)_?(flags|args|opts)\w*|(?<!cmake.)defines)"
    r"[\"']?\s*[+:?]?[=:]\s*"
)
_IN_COMPILERS_VARIABLE = re.compile(
    rf"""{_COMPILERS_VARIABLE}("[^"]*|'[^']*|[(\[][^)\]]*)?$"""
    rf"""|^\s*[\w.]*{_COMPILERS_VARIABLE}(?!["'])"""
)
_IN_ANOTHER_FLAG = re.compile(r"""(-D[\w:]+=(["'][^"']*)?|["']-D\w*FLAGS[\w:]*=[^"']*)$""")
# The value goes on behind an escaped space, or in the strings that a program joins to it.
_JOINED_FLAGS = re.compile(
    r"""-D\w*FLAGS[\w:]*=([^"'\s]*\\ |[^"']*["'](\s*[+%]|\.\w|\s*\n\s*["']))"""
)
_FLAG_LINE = re.compile(r"""[\s#*/]*(- +)?["']?(-[A-Za-z-]|\$(?! )|\.\.?(\s|/|$))""")
_REST = re.compile(
    r"""(?:[^\n]*(?:[\\^`]\r?\n|\n(?=[ \t]+["']?(?:-[A-Z]|\.\.|\$[{\w]\S*\s*\n)))){0,60}"""
    r"[^\n]{0,4000}"
)
_HOLDER = re.compile(r"([A-Za-z_][\w-]*)\s*(?:[+:?]?=|:\s|<<|\.(?:append|extend)\()")
_MOST_LINES = 60


class Reader(enum.Enum):
    CMAKE = enum.auto()
    ANOTHER = enum.auto()
    """A compiler, another build system, or a script that cmake runs."""
    UNKNOWN = enum.auto()


class CommandLine(NamedTuple):
    reader: Reader
    start: int
    end: int
    arguments: int | None = None
    """Where cmake's arguments start, if the program is named."""


def is_flag(text: str, start: int) -> bool:
    return bool(_FLAG.search(text[max(start - 6, 0) : start]))


def is_switch(text: str, end: int) -> bool:
    """A compiler takes no type, and has no use for ON."""
    return bool(_SWITCH.match(text, end))


def has_value(text: str, end: int) -> bool:
    return bool(_VALUE.match(text, end))


def holders(command: str) -> list[str]:
    """The variables and keys that the command gives a value."""
    return _HOLDER.findall(re.sub(r"-D ?\S+|\brun:", "", command))


def command_at(text: str, at: int) -> CommandLine:
    """The command that has the name of a flag, or a variable with flags, at `at`."""
    first, last = _command_around(text, at)
    last = found.start() if (found := _SEPARATOR.search(text, at, last)) else last
    flag = _FLAG.search(text[max(at - 6, 0) : at])
    lead = flag[0] if flag else '"' * text.endswith('"', 0, at)
    before = text[first : at - len(lead)]
    starters = [found for found in _starters(text[first:last]) if found.end() <= at - first]
    between = before[starters[-1].end() :] if starters else before
    bare = _QUOTED.sub("_", between.replace('\\"', "'"))
    own = _SEPARATOR.split(bare)[-1]
    if (
        _is_in_compilers_variable(before)
        or _OTHER_TOOL.search(own)
        or _IN_ANOTHER_FLAG.search(bare)
        or (_JOINED_FLAGS.search(text, first, at) and not is_switch(text, _end_of_name(text, at)))
    ):
        return CommandLine(Reader.ANOTHER, first, last)
    if own != bare:
        first += [found.end() for found in _SEPARATOR.finditer(before)][-1]
    if not starters or own != bare or re.search("[\"']", bare):
        return CommandLine(Reader.UNKNOWN, first, last)
    if _OTHER_MODE.search(f"{between} {text[at:last]}"):
        return CommandLine(Reader.ANOTHER, first, last)
    programs = [first + found.end() for found in starters if found["program"]]
    return CommandLine(Reader.CMAKE, first, last, programs[-1] if programs else None)


def _end_of_name(text: str, at: int) -> int:
    return at + len(re.split("[:=]", text[at : at + 200])[0])


def _is_in_compilers_variable(before: str) -> bool:
    # The search tries each position, so look for its words first.
    has_word = any(map(before.lower().__contains__, ("flags", "args", "opts", "defines")))
    return has_word and bool(_IN_COMPILERS_VARIABLE.search(before))


@lru_cache(maxsize=512)
def _starters(command: str) -> list[re.Match[str]]:
    """Where cmake's arguments may begin. A long command is asked once for each name in it."""
    return list(_START.finditer(command)) if "cmake" in command.lower() else []


def _command_around(text: str, at: int) -> tuple[int, int]:
    """The lines that are continued into the one at `at`, and from it."""
    start = text.rfind("\n", max(at - 4000, 0), at) + 1 or max(at - 4000, 0)
    for _ in range(_MOST_LINES):
        above = text.rfind("\n", 0, max(start - 1, 0)) + 1
        line = text[above:start].rstrip()
        is_continued = line.endswith(("\\", " ^", " `"))
        # YAML folds lines, and a list of arguments has one on each.
        if not start or not line or not (is_continued or _FLAG_LINE.match(text, start)):
            break
        start = above
    rest = _REST.match(text, at)
    return start, rest.end() if rest else at
