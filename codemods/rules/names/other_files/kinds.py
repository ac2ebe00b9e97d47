"""What a file is for, as far as its name tells."""

import enum
import re
from functools import lru_cache
from pathlib import Path

from codemods.project.project import Project


class FileKind(enum.Enum):
    HISTORY = enum.auto()
    """It says what was true when it was written."""
    SOURCE = enum.auto()
    OTHER_BUILD = enum.auto()
    """It has variables of its own, though it may also run cmake."""
    DOCUMENT = enum.auto()
    SCRIPT = enum.auto()


_PATTERNS = {
    FileKind.HISTORY: (
        r"(^|/)(changes|news|releases?(?!\w|/)|history(?![a-z/]))(?![a-z])(?!.*\.(sh|py|ya?ml|bat|ps1)$)"
        r"|(change[-_]?logs?|rel(ease)?[-_ ]?notes?|whats[-_]?new|version[-_]history|releases/)"
        r"(?!.*\.(sh|py|ya?ml|bat|ps1)$)|\.(patch|diff|log)$|(^|/)(_?posts|blog)/"
    ),
    FileKind.SOURCE: (
        r"\.([ch](c|h|pp|xx|\+\+)?|cppm|ixx|[it]pp|inl|cuh?|mm?|s|asm|f(90)?|rc|java|cs)"
        r"(\.(in|cmake|cmakein|cmin))*$"
    ),
    FileKind.OTHER_BUILD: (
        r"(^|/)((gnu)?makefile[^/]*|configure(\.\w+)?|meson[._]\w+(\.txt)?|sconstruct|sconscript"
        r"|(?-i:BUILD|BUCK)|kconfig)$"
        r"|\.(am|m4|mk|make?|gni?|gypi?|bazel|bzl|vcx?proj|props|dsp|pbxproj|pr[io])$"
    ),
    FileKind.DOCUMENT: (
        r"\.(md|markdown|rst|adoc|asciidoc|dox|page|texi|html?|[1-9])(\.in)?$"
        r"|(^|/)((?-i:README|INSTALL|BUILDING|COMPILING|HACKING|FAQ)[\w-]*"
        r"(\.(?!sh$|bat$|py$|ps1$)\w+)?|(readme|install|building|usage)[\w-]*\.txt)$|docs?/.*\.txt$"
    ),
}
# A folder or a page that has a version for its name, or that tells how to leave one.
_OF_A_VERSION = (
    r"(?i)(^|/)((v|ver|version|rel|release)[-_]?\d+(\.[\dx]+)*|\d+(\.[\dx]+)+)(/|\.[a-z]+$)"
    r"|(^|/)(versioned_docs|archived?)/|(migrat|upgrad)[^/]*\d"
)


def kind_of(project: Project, path: Path) -> FileKind:
    """The folders above the project say nothing about its files."""
    is_inside = path.is_relative_to(project.base)
    return _kind_of(path.relative_to(project.base).as_posix() if is_inside else path.name)


@lru_cache(maxsize=4096)
def _kind_of(path: str) -> FileKind:
    for kind, pattern in _PATTERNS.items():
        if re.search(pattern, path, re.IGNORECASE):
            is_of_a_version = kind is FileKind.DOCUMENT and re.search(_OF_A_VERSION, path)
            return FileKind.HISTORY if is_of_a_version else kind
    return FileKind.SCRIPT
