"""Paths in a command's arguments, of which parts may be unknown."""

import os
import re
from pathlib import Path

from codemods.model.patterns import Hole, Pattern
from codemods.project.listfile import Site

_TO_TIDY = re.compile(r"(?:^|/)\.\.?(?:/|$)|//|/$")


def source_folder(site: Site) -> Pattern:
    """The directory against which the command resolves a relative path."""
    is_known = site.file.is_directory and not site.definition
    return folder_pattern(site.file.path.parent) if is_known else Pattern.of(Hole.SOURCE_FOLDER)


def folder_pattern(folder: Path) -> Pattern:
    return Pattern.of(folder.as_posix())


def absolute(site: Site, path: Pattern) -> Pattern:
    path = path.changed(lambda text: text.replace("\\", "/"))
    is_relative = path.start and not path.is_absolute
    return Pattern.of(*source_folder(site), "/", *path) if is_relative else path


def resolve(site: Site, path: Pattern) -> Pattern:
    """`path` made absolute and without `.` and `..`, as far as its parts are known."""
    path = absolute(site, path)
    if not _TO_TIDY.search(path.filled("x")):
        return path
    steps: list[Pattern] = []
    for step in path.split("/"):
        if step.literal == ".." and steps[1:] and steps[-1].literal:
            steps.pop()
        elif step.literal == "..":
            steps = [steps[0] if steps and steps[0].literal is None else Pattern.of(Hole.PATH)]
        elif step.literal != "." and (step or not steps):
            steps.append(step)
    parts = [part for step in steps for part in ("/", *step)]
    # Two slashes start a share on a Windows network.
    is_share = os.name == "nt" and path.start.startswith("//") and not steps[0]
    return Pattern.of(*parts[0 if is_share else 1 :])


def caseless(path: Pattern) -> Pattern:
    """For comparing with `key_of` a file, since Windows and macOS take a name in any case."""
    return path.changed(str.lower)


def key_of(path: Path) -> str:
    return path.as_posix().lower()


def tells_the_name(path: Pattern, *suffixes: str) -> bool:
    """Whether anything but these suffixes is known of the path's last part."""
    name = path.file_name.filled("")
    for suffix in suffixes:
        name = name.removesuffix(suffix)
    return any(map(str.isalnum, name))
