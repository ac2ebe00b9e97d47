"""Finds the files and folders outside a tree that its CMake code names, such as `../cmake`."""

import os
import posixpath
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

_CLIMB = re.compile(r'(?:\$\{(\w+)\}/|(?<![^\s"(;=]))(\.\.(?:/[^\s"();$]*|(?![^\s");])))')
_PARENT_OF = re.compile(
    r'(?i)\$\{\w*(?:SOURCE|LIST)_DIR\}"?\s+(?:DIRECTORY|PATH)\b|_DIR\s+PARENT_PATH\b'
)
_NOT_SOURCES = re.compile(r"BIN|BUILD|INSTALL|PREFIX|OUTPUT|ORIGIN", re.IGNORECASE)
_WORD = re.compile(r"[\w+-][\w.+-]*")
_AFTER_VARIABLE = re.compile(r"\}/([\w.+-]+)")
_COMMENT_OR_STRING = re.compile(r'#\[(=*)\[.*?\]\1\]|#[^\n]*|("(?:[^"\\]|\\.)*"|\\.)', re.DOTALL)
_SYSTEM_FOLDERS = frozenset("bin boot dev etc home lib lib64 opt proc run sys tmp usr var".split())


def without_comments(text: str) -> str:
    return _COMMENT_OR_STRING.sub(r"\2", text) if "#" in text else text


def is_within(name: str, top: str) -> bool:
    if top == ".":
        return name != ".." and not name.startswith("../")
    return name == top or name.startswith(top + "/")


def up_to(root: Path, top: Path) -> Iterator[str]:
    """The names of all that `top` holds beside `root`."""
    for folder in (folder for folder in root.parents if folder.is_relative_to(top)):
        yield from filter(None, (_entry_holding(folder / name, root) for name in _listing(folder)))


def find(root: Path, texts: Mapping[str, str], arguments: str) -> dict[str, str | None]:
    """Each neighbour's name, with the listfile that names it, or None where it is a guess.

    Where the rest of a path is computed (`../${name}`), the guess is every entry of that folder
    whose name is a word in the listfile, or follows a variable in any of them.
    """
    found: dict[str, str | None] = {}
    open_folders: dict[Path, set[str]] = {}
    everything = {**texts, "": arguments}
    for name, text in everything.items():
        for path in _paths_in(root, name, text):
            if path.is_relative_to(root):
                continue
            if root.is_relative_to(path):
                open_folders.setdefault(path, set()).update(_WORD.findall(text))
            elif entry := _entry_holding(path, root):
                found[entry] = max(name, found.get(entry) or name, key=_is_inside)
    if open_folders:
        asked = [arguments, *(text for name, text in texts.items() if name.endswith(".json"))]
        certain = {word for text in asked for word in _WORD.findall(text)}
        likely = {word for text in texts.values() for word in _AFTER_VARIABLE.findall(text)}
        for folder, words in open_folders.items():
            for word in (words | likely | certain).intersection(_listing(folder)):
                if entry := _entry_holding(folder / word, root):
                    found[entry] = "" if word in certain else found.get(entry)
    return found


def _is_inside(name: str) -> bool:
    return is_within(name, ".")


def _paths_in(root: Path, name: str, text: str) -> Iterator[Path]:
    folder = posixpath.dirname(name)
    if ".." in text:
        for variable, rest in set(_CLIMB.findall(without_comments(text))):
            if _NOT_SOURCES.search(variable):
                continue
            starts = {folder}
            if name.endswith(".cmake") and variable != "CMAKE_CURRENT_LIST_DIR":
                starts.add("")
            if variable and not variable.startswith("CMAKE_CURRENT_"):
                starts.add("")
            for start in starts:
                yield Path(os.path.normpath(root / start / rest))
    if _PARENT_OF.search(text):
        yield Path(os.path.normpath(root / folder / ".."))


def _entry_holding(path: Path, root: Path) -> str | None:
    """The name of the entry, in a folder above the root, that `path` is or lies in."""
    if root.is_relative_to(path):
        return None
    while not root.is_relative_to(path.parent):
        path = path.parent
    is_system = path.parent == path.parent.parent and path.name in _SYSTEM_FOLDERS
    if is_system or path.name == ".git" or not os.path.exists(path):
        return None
    return Path(os.path.relpath(path, root)).as_posix()


def _listing(folder: Path) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []
