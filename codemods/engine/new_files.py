"""Keeps a file that a rule adds from being forgotten in a release or in a commit."""

import os
import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from codemods.cst.nodes import Lines
from codemods.errors import FileError
from codemods.project import ignoring
from codemods.project.file_search import read_text
from codemods.project.listfile import Listfile
from codemods.project.project import Project
from codemods.rules.findings import Finding

_LISTS_OF_WORDS = ("Makefile.am", "MANIFEST.in")
_LISTS_IN_CODE = ("conanfile.py", "setup.py", "pyproject.toml", "Cargo.toml", "package.json")
_INCLUDE = re.compile(
    r'(?im)^[ \t]*(include)\s*\(\s*"?(\$\{CMAKE_CURRENT_LIST_DIR\}/)?([\w./-]+\.cmake)"?\s*\)'
)


def unlisted(project: Project, fixes: Sequence[Finding], new: Sequence[Path]) -> Iterator[Finding]:
    """A finding for each list of shipped files that has a `CMakeLists.txt` and lacks a new file."""
    for path in new:
        makers = [fix for fix in fixes if path in fix.edited_paths]
        rule, follows = makers[0].rule, tuple(fix.rename.old for fix in makers if fix.rename)
        for folder in (f for f in path.parents if f.is_relative_to(project.base)):
            name = path.relative_to(folder).as_posix()
            for listing in (folder / each for each in (*_LISTS_OF_WORDS, *_LISTS_IN_CODE)):
                text = read_text(str(listing))
                at = text.find("CMakeLists.txt")
                if at >= 0 and not _covers(text, name, listing.name in _LISTS_OF_WORDS):
                    message = f"the build now needs {name}; add it to the files that are shipped"
                    position = Lines(text).position(at)
                    yield Finding(rule, listing, *position, message, offset=at, follows=follows)


def _covers(text: str, name: str, takes_bare_folders: bool) -> bool:
    """In code, a word such as `cmake` is hardly ever the folder."""
    for word in re.findall(r"[\w.*/-]+", re.sub(r"(?m)^\s*#.*", "", text)):
        if word.strip("*/") and (takes_bare_folders or "/" in word or "*" in word):
            word = word.removeprefix("./").strip("/")
            if fnmatchcase(name, word) or fnmatchcase(name, f"{word}/*"):
                return True
    return False


def untracked_includes(files: Sequence[Listfile]) -> Iterator[FileError]:
    """For a commit hook: what a tracked listfile includes must be in the commit too."""
    for file in files:
        found = {
            Path(os.path.normpath(file.path.parent / include[3])): include.start(1)
            for include in _INCLUDE.finditer(file.text)
            if include[2] or file.is_directory
        }
        untracked = ignoring.untracked([file.path, *found]) if found else set()
        for path in sorted(untracked) if file.path not in untracked else ():
            message = f"this includes {path.name}, which git does not track; `git add` it"
            yield FileError(file.path, message, *file.position(found[path]))
