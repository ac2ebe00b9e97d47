"""Tells `-DNAME=` on a cmake command line from the same text anywhere else."""

import re
from collections.abc import Collection

_HISTORY = re.compile(r"(?i)change(s|_?log)|history|news|release[-_ ]?notes?|\.(patch|diff|log)$")
_CMAKE = re.compile(r"(?i)(?<![\w.-])(c|qt-)?cmake(3|-gui)?(\.exe)?(?![\w/-]|\.\w)|\$[({]?cmake\w*")
_CMAKE_ARGUMENTS = re.compile(
    r"(?i)\w*cmake[\w.-]*?(args?|arguments|opt(ion)?s?|param(eter)?s|defs|defines|extra|_flags|-flags)\w*"
    r"[\"']?\s*[+:]?[=:(]"
)
_COMPILER_FLAGS = re.compile(
    r"(?<![A-Z])(C|CXX|CPP|CUDA|ASM|Fortran|NVCC|COMPILE)_?FLAGS\w*(:\w+)?\s*\+?=(\"[^\"]*|'[^']*|\S*)$"
)
_OTHER_MODE = re.compile(r"""(?<![^\s"'])(-[PE]|--build|--install)(?![\w-])""")
_OTHER_TOOL = re.compile(r"(?<![\w=./-])(g?cc|g\+\+|c\+\+|clang(\+\+)?|nvcc|cl|meson|mvn|make) +-")
_SEPARATOR = re.compile(r"&&|\|\|?|;\s|\)\s*;")
_FLAG_LINE = re.compile(r"""[\s#*/]*(- +)?["']?(-[A-Za-z-]|\$|\.\.?(\s|/|$))""")
_FETCH = re.compile(r"(?m)\b(git clone|wget|curl|tar -?\w*x|unzip)\b.*$")
_ELSEWHERE = re.compile(
    r"(?i)(\bcd|-S|pushd|cmake)\s+\S*\b((third|3rd)[-_]?party|vendor|extern(al)?|deps)/"
)
_MOST_LINES = 60


def is_history(name: str) -> bool:
    """A changelog says what was true when it was written."""
    return bool(_HISTORY.search(name))


def is_setting(text: str, start: int, end: int, projects: Collection[str] | None) -> bool:
    """Whether `text[start:end]` is a name that a command sets to configure one of `projects`.

    With None for `projects`, any project counts.
    """
    if not re.search(r"""(?<![\w-])-D ?["']?$""", text[max(start - 5, 0) : start]):
        return False
    if not re.match(r"(:[A-Za-z]+)?=", text[end : end + 16]):
        return False
    first, last = _command_around(text, start)
    before = _SEPARATOR.split(text[first:start])[-1]
    after = _SEPARATOR.split(text[end:last])[0]
    starters = [*_CMAKE.finditer(before), *_CMAKE_ARGUMENTS.finditer(before)]
    if not starters or _COMPILER_FLAGS.search(before):
        return False
    arguments = before[min(found.end() for found in starters) :]
    if _OTHER_MODE.search(f"{arguments} {after}") or _OTHER_TOOL.search(arguments):
        return False
    return projects is None or not _builds_another(text, first, last, projects)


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
    rest = re.compile(r"(?:[^\n]*[\\^`]\r?\n){0,60}[^\n]{0,4000}").match(text, at)
    return start, rest.end() if rest else at


def _builds_another(text: str, start: int, end: int, projects: Collection[str]) -> bool:
    """Whether the same step of a script first fetches, or enters, some other project."""
    step = re.split(
        r"\n\s*\n|\n\s*- (?:name|run|uses):|\nRUN |```", text[max(start - 600, 0) : end]
    )[-1]
    if _ELSEWHERE.search(step):
        return True
    sources = [found[0].lower() for found in _FETCH.finditer(step)]
    plain = [re.sub(r"[^a-z0-9]", "", name.lower()) for name in projects]
    return bool(sources) and not any(
        name in re.sub(r"[^a-z0-9]", "", sources[-1]) for name in plain
    )
