"""Finds the cache variables of a presets file, with their places in its text."""

import re
from typing import NamedTuple

# CMake takes comments in presets files, which the standard library's reader would not.
_STRING_CONTENT = r'(?:[^"\\\n]|\\.)*'
_TOKEN = re.compile(rf'"{_STRING_CONTENT}"?|//[^\n]*|/\*.*?(?:\*/|\Z)|[][{{}}:,]', re.DOTALL)
_PATH = ["", "configurePresets", "", "cacheVariables"]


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
    keys = []
    # The key under which each open object or array stands, and where it starts.
    path: list[str] = []
    starts: list[int] = []
    string: re.Match[str] | None = None
    key = ""
    for token in _TOKEN.finditer(text):
        sign = token[0][0]
        if sign == '"':
            string = token
        elif sign == ":" and string:
            key = string[0][1:-1]
            if path == _PATH:
                keys.append(Key(key, string.start() + 1, starts[-1]))
            string = None
        elif sign in "{[":
            path.append(key)
            starts.append(token.start())
            key, string = "", None
        elif sign != "/":
            if sign in "}]" and path:
                del path[-1], starts[-1]
            key, string = "", None
    return keys
