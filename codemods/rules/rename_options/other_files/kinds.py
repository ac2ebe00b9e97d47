"""What a file is for, as far as its name tells."""

import enum
import re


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
_KINDS = [(kind, re.compile(pattern, re.IGNORECASE)) for kind, pattern in _PATTERNS.items()]


def kind_of(path: str) -> FileKind:
    return next((kind for kind, pattern in _KINDS if pattern.search(path)), FileKind.SCRIPT)
