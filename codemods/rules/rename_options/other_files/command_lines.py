"""Tells `-DNAME=` on a cmake command line from the same text anywhere else."""

import re
from collections.abc import Collection
from functools import lru_cache

_HISTORY = re.compile(
    r"(?i)(^|/)(changes|change[-_]?logs?|news|releases?([-_ ]?notes?)?|history(?=\.))(?![a-z])"
    r"(?!.*\.(sh|py|ya?ml|bat|ps1)$)|\.(patch|diff|log)$"
)
# The program, or a variable that holds its arguments.
_START = re.compile(
    r"(?<![\w.-])(c|qt-)?cmake(3|-gui)?(\.exe)?(?![\w/,-]|\.\w)[\"']?|\$[({]?(?i:cmake)\w*[)}]?\"?"
    r"|(?i:(?<!-D)(?<![a-z])cmake[\w.-]*?(args?|arguments|opt(ion)?s?|param(eter)?s|defs|defines"
    r"|extra)\w*|cmake[-_]flags)[\"']?\s*[+:]?[=:(]\s*[\"']?"
)
_QUOTED = re.compile(r""""(?:[^"\\]|\\.)*"|'[^']*'""", re.DOTALL)
_SEPARATOR = re.compile(r"&&|\|\||\s\|\s|;\s")
_OTHER_MODE = re.compile(r"""(?<![^\s"'])(-[PE]|--build|--install)(?![\w-])""")
_OTHER_TOOL = re.compile(r"(?<![\w=./-])(g?cc|[gc]\+\+|clang(\+\+)?|nvcc|cl|meson|mvn|make) ")
_FLAG_LINE = re.compile(r"""[\s#*/]*(- +)?["']?(-[A-Za-z-]|\$|\.\.?(\s|/|$))""")
_REST = re.compile(r"(?:[^\n]*[\\^`]\r?\n){0,60}[^\n]{0,4000}")
_STEP_START = re.compile(r"\n\s*\n|\n\s*- (?:name|run|uses):|\nRUN |```")
_FETCH = re.compile(r"(git clone|wget|curl)\s[^&;\n]*(://|\.git)\S*|(tar|unzip)\s.*\.(t\w+|zip)\b")
_ELSEWHERE = re.compile(
    r"(cd|-S|pushd|cmake)\s+\S*\b((third|3rd)[-_]?party|vendor|extern(al)?|deps)/"
)
_MOST_LINES = 60


def is_history(name: str) -> bool:
    """A changelog says what was true when it was written."""
    return bool(_HISTORY.search(name))


def is_setting(text: str, start: int, end: int, projects: Collection[str] | None) -> bool:
    """Whether `text[start:end]` is a name that a command sets to configure one of `projects`.

    With None for `projects`, any project counts.
    """
    flag = re.search(r"""["']?(?<![\w=-])-D ?["']?$""", text[max(start - 6, 0) : start])
    if not flag or not re.match(r"(:[A-Za-z]+)?=", text[end : end + 16]):
        return False
    first, last = _command_around(text, start)
    starters = [first + at for at in _starters(text[first:last]) if first + at <= start]
    if not starters:
        return False
    between = text[starters[-1] : start - len(flag[0])]
    bare = _QUOTED.sub("_", between)
    # An open quote means that this is a part of another flag's value.
    if re.search("[\"']", bare) or (flag[0][0] in "\"'" and bare.endswith("=")):
        return False
    after = _SEPARATOR.split(text[end:last])[0]
    if (
        _SEPARATOR.search(bare)
        or _OTHER_TOOL.search(bare)
        or _OTHER_MODE.search(f"{between} {after}")
    ):
        return False
    return projects is None or not _builds_another(text[max(first - 600, 0) : last], projects)


@lru_cache(maxsize=512)
def _starters(command: str) -> list[int]:
    """Where cmake's arguments may begin. A long command is asked once for each name in it."""
    return [found.end() for found in _START.finditer(command)] if "cmake" in command.lower() else []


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


def _builds_another(script: str, projects: Collection[str]) -> bool:
    """Whether the last step of `script` first fetches, or enters, some other project."""
    step = _STEP_START.split(script)[-1]
    if _ELSEWHERE.search(step):
        return True
    sources = [_plain(found[0]) for found in _FETCH.finditer(step)]
    return bool(sources) and not any(_plain(name) in sources[-1] for name in projects)


def _plain(text: str) -> str:
    return re.sub(r"[^a-z0-9]", "", text.lower())
