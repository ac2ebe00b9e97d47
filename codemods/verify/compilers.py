"""Detects the compilers once for all runs, where the project cannot affect the answer.

The results of a project's own checks (`check_include_file`, `try_compile`) are never shared: they
depend on the CMake code under test, and reusing one would hide a change in it.
"""

import posixpath
import re
import shutil
from collections.abc import Sequence
from pathlib import Path

from codemods.verify.cmake import CMake
from codemods.verify.trees.neighbours import without_comments
from codemods.verify.trees.tree import Tree

_PROJECT = re.compile(r"(?im)^[ \t]*project\s*\(\s*(?:\"[^\"]*\"|[^\s)]+)([^()]*)\)")
_MINIMUM = re.compile(r"(?i)\bcmake_minimum_required\s*\(([\w\s.]*)\)")
_INCLUDE = re.compile(r"(?i)\binclude\s*\(\s*\"?([^\s\")]+)")
_METADATA = re.compile(r'\b(?:VERSION|DESCRIPTION|HOMEPAGE_URL)\s+(?:"[^"]*"|\S+)|\bLANGUAGES\b')
_MAY_CHOOSE_COMPILER = re.compile(
    r"\bCMAKE_(?!(CURRENT_\w+|(SOURCE|BINARY)_DIR|VERSION|PROJECT_NAME|MODULE_PATH"
    r"|MINIMUM_REQUIRED\w*|POLICY|MATCH_\d)\b)|ENV\{|CMP0(025|047|056|066|067|089|091|129|137|141)"
    r"|(?i:\b(find_package|add_subdirectory|enable_language|cmake_language|project)\s*\()"
    r"|(?i:\bcmake_policy\s*\(\s*VERSION)"
)
_REPLACES_MODULE = re.compile(r"(^|/)(Platform/|Compiler/|CMake(Determine|Test|\w+Information))")
_HARMLESS_DEFINE = re.compile(
    r"(?!CMAKE_)|CMAKE_(BUILD_TYPE|POLICY_VERSION_MINIMUM|\w+_COMPILER|INSTALL_\w+)[:=]"
)
_DETECTED = re.compile(
    r"(?m)^(?!CMAKE_MAKE_PROGRAM)(?:CMAKE_\w+:FILEPATH|CMAKE_\w+_COMPILER(?:_ARG1)?:STRING"
    r"|CMAKE_(?!MAKE_PROGRAM)(?:EXECUTABLE_FORMAT|UNAME|PLATFORM_INFO_INITIALIZED):INTERNAL)=.*\n"
)


def probe_for(tree: Tree) -> str | None:
    """A listfile that detects what the tree's first `project()` would, if that is certain."""
    text = without_comments(tree.texts.get("CMakeLists.txt", ""))
    project = _PROJECT.search(text)
    if not project or any(map(_REPLACES_MODULE.search, tree.texts)):
        return None
    prelude = text[: project.start()]
    languages = _METADATA.sub("", project[1]).split() or ["C", "CXX"]
    code = _with_includes(prelude, tree)
    minimums = _MINIMUM.findall(prelude)
    if code is None or _MAY_CHOOSE_COMPILER.search(code) or not set(languages) <= {"C", "CXX"}:
        return None
    if len(minimums) != 1 or code.lower().count("cmake_minimum_required") != 1:
        return None
    minimum = " ".join(minimums[0].split())
    return f"cmake_minimum_required({minimum})\nproject(probe {' '.join(languages)})\n"


def _with_includes(prelude: str, tree: Tree) -> str | None:
    parts = [prelude]
    seen: set[str] = set()
    for part in parts:
        for included in _INCLUDE.findall(part):
            base = posixpath.basename(included).removesuffix(".cmake") + ".cmake"
            names = {name for name in tree.texts if posixpath.basename(name) == base}
            if not names and not included.isalnum():
                return None
            parts += [without_comments(tree.texts[name]) for name in names - seen]
            seen |= names
    return "\n".join(parts)


class DetectedCompilers:
    """What a probe project found, to start other build folders with."""

    def __init__(self, build: Path) -> None:
        self._build = build
        cache = (build / "CMakeCache.txt").read_text("utf-8", "surrogateescape")
        self._entries = "".join(_DETECTED.findall(cache))

    @classmethod
    def detect(
        cls, cmake: CMake, probe: str, defines: Sequence[str], flags: Sequence[str], folder: Path
    ) -> "DetectedCompilers | None":
        if not all(map(_HARMLESS_DEFINE.match, defines)):
            return None
        (folder / "build").mkdir(parents=True)
        (folder / "CMakeLists.txt").write_text(probe, encoding="utf-8")
        arguments = [*flags, *(f"-D{define}" for define in defines if define.startswith("CMAKE_"))]
        failure = cmake.configure(folder, folder / "build", arguments)
        is_usable = not failure and (folder / "build" / "CMakeCache.txt").is_file()
        return cls(folder / "build") if is_usable else None

    def seed(self, build: Path) -> None:
        (build / "CMakeCache.txt").write_text(self._entries, "utf-8", "surrogateescape")
        for found in self._build.glob("CMakeFiles/*/CMake*.cmake"):
            copy = build / found.relative_to(self._build)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(found, copy)
