"""Paths in a command's arguments, of which parts may be unknown."""

from pathlib import Path

from codemods.model.patterns import Hole, Pattern
from codemods.project.listfile import Site


def source_folder(site: Site) -> Pattern:
    """The directory against which the command resolves a relative path."""
    is_known = site.file.is_directory and not site.definition
    return folder_pattern(site.file.path.parent) if is_known else Pattern.of(Hole.SOURCE_FOLDER)


def folder_pattern(folder: Path) -> Pattern:
    return Pattern.of(folder.as_posix())


def resolve(site: Site, path: Pattern) -> Pattern:
    """`path` made absolute and without `.` and `..`, as far as its parts are known."""
    if path.start and not path.is_absolute:
        path = Pattern.of(*source_folder(site), "/", *path)
    steps: list[Pattern] = []
    for step in path.split("/"):
        if step.literal == ".." and steps[1:] and steps[-1].literal:
            steps.pop()
        elif step.literal == "..":
            steps = [steps[0] if steps and steps[0].literal is None else Pattern.of(Hole.PATH)]
        elif step.literal != "." and (step or not steps):
            steps.append(step)
    return Pattern.of(*[part for step in steps for part in ("/", *step)][1:])


def tells_the_name(path: Pattern, *suffixes: str) -> bool:
    """Whether anything but these suffixes is known of the path's last part."""
    name = path.file_name.filled("")
    for suffix in suffixes:
        name = name.removesuffix(suffix)
    return any(map(str.isalnum, name))
