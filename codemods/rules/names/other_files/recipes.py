"""Packaging of any make: a file that is about one project, and hands it settings."""

import re
from functools import lru_cache
from pathlib import Path

from codemods.project.words import offsets_of
from codemods.rules.names.owners import Owner

_DECLARATION = re.compile(
    r"""(?m)^(?:[ \t]*(?:p|pkg)name ?= ?["']?|[ \t]*name = ["']|(?:Name|Source):[ \t]+"""
    r"""|[ \t]*\(name ")([\w.+-]+)["']?[;)]?\s*$"""
)
_ARGUMENT = re.compile(r"""([\w)][(\[]\s*|cmake\w*\s+|\bcmake_var ?= ?)["']$""")
_NO_SETTING = re.compile(r"(?i)(env|preprocessor|defines|options)[\w.]*[(\[]\s*.$")
_FROM_VARIANT = re.compile(r"""define_from_variant\(\s*(cmake_var ?= ?)?["']$""")
_PINNED = re.compile(
    r"(?i)\b(sha(256|512)(sums?)?|srcrev)\b|\b(ref|rev|tag|commit)\W{1,4}(v?\d+\.\d|[0-9a-f]{7})"
)


def is_about(owner: Owner, path: Path, base: Path, text: str, at: int) -> bool | None:
    """By the name that the recipe declares, or else by its path. None if neither tells."""
    if declared := _declarations(text) or _declarations(_control(path)):
        nearest = [found for found in declared if found.start() < at] or declared[:1]
        name = nearest[-1][1]
        # kite-nightly may be a build of kite, and kite-tools of something else.
        return owner.is_called(name) or (None if owner.is_in(name.replace("-", " ")) else False)
    # Not every script in the project's own folder is a recipe.
    top = base if (base / "CMakeLists.txt").exists() else base.parent
    folders = path.parent.relative_to(top).parts if path.is_relative_to(top) else ()
    return any(map(owner.is_called, [path.stem, *folders[-2:]])) or None


@lru_cache(maxsize=512)
def _declarations(text: str) -> list[re.Match[str]]:
    return list(_DECLARATION.finditer(text))


def _control(path: Path) -> str:
    """Debian keeps the name in a file of its own."""
    try:
        return path.with_name("control").read_text(errors="replace")
    except OSError:
        return ""


def builds_a_release(text: str) -> bool:
    """A checksum, a tag or a commit fixes the sources that a recipe builds."""
    return bool(_PINNED.search(text))


def implied_variant(text: str, start: int, end: int) -> str:
    """The argument that Spack's `define_from_variant` has so far made from the name."""
    call = _FROM_VARIANT.search(text, max(start - 200, 0), start)
    is_alone = re.match(r"\s*,?\s*\)", text[end + 1 : end + 200])
    if not (call and is_alone):
        return ""
    quote = text[end]
    return f", {'variant=' if call[1] else ''}{quote}{text[start:end].lower()}{quote}"


def is_whole_string(text: str, start: int, end: int) -> bool:
    return text[start - 1 : start] in ("'", '"') and text[start - 1] == text[end : end + 1]


def are_all_settings(text: str, name: str) -> bool:
    """Whether each `"NAME"` is handed on, and the recipe has nothing of its own by that name."""

    def is_setting(at: int) -> bool:
        before = text[max(at - 80, 0) : at]
        if is_whole_string(text, at, at + len(name)):
            return bool(_ARGUMENT.search(before)) and not _NO_SETTING.search(before)
        return not before.endswith(".")

    return "cmake" in text.lower() and all(map(is_setting, offsets_of(name, text)))
