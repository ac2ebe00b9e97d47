"""Finds the cache variables and the targets of a presets file, with their places in its text."""

import re
from collections.abc import Iterator
from typing import NamedTuple

# CMake takes comments in presets files, which the standard library's reader would not.
_STRING_CONTENT = r'(?:[^"\\\n]|\\.)*'
_TOKEN = re.compile(rf'"{_STRING_CONTENT}"?|//[^\n]*|/\*.*?(?:\*/|\Z)|[][{{}}:,]', re.DOTALL)
_PATH = ["", "configurePresets", "", "cacheVariables"]
_PATH_OF_TARGETS = ["", "buildPresets", "", "targets"]


class Key(NamedTuple):
    name: str
    offset: int
    group: int
    """The same for the keys of one preset."""


def settings_in(name: str, text: str) -> list[Key] | None:
    """None for a file that holds neither presets nor Visual Studio's settings."""
    if name.endswith(".json") and '"configurePresets"' in text:
        return cache_variables(text)
    if name != "CMakeSettings.json":
        return None
    names = re.finditer(rf'"name"\s*:\s*"({_STRING_CONTENT})"', text)
    keys = [Key(m[1], m.start(1), text.rfind('"variables"', 0, m.start())) for m in names]
    return [key for key in keys if key.group >= 0 and _is_open(text[key.group : key.offset])]


def _is_open(array: str) -> bool:
    signs = _TOKEN.findall(array)
    return signs.count("[") > signs.count("]")


def cache_variables(text: str) -> list[Key]:
    return [key for path, key, is_key in _strings(text) if is_key and path == _PATH]


def build_targets(text: str) -> list[Key]:
    """A preset has one, or an array of them."""
    found = _strings(text)
    return [key for path, key, is_key in found if not is_key and path[:4] == _PATH_OF_TARGETS]


def _strings(text: str) -> Iterator[tuple[list[str], Key, bool]]:
    """Each string, with the keys that lead to it, and whether it is a key itself."""
    # The key under which each open object or array stands, and where it starts.
    path: list[str] = []
    starts = [0]
    key = ""
    tokens = [token for token in _TOKEN.finditer(text) if token[0][0] != "/"]
    for index, token in enumerate(tokens):
        sign = token[0][0]
        if sign == '"':
            string = Key(token[0][1:-1], token.start() + 1, starts[-1])
            is_key = index + 1 < len(tokens) and tokens[index + 1][0] == ":"
            yield list(path) if is_key else [*path, key], string, is_key
            key = string.name if is_key else ""
        elif sign in "{[":
            path.append(key)
            starts.append(token.start())
            key = ""
        elif sign != ":":
            if sign in "}]" and path:
                del path[-1], starts[-1]
            key = ""
