"""Paths in a command's arguments, of which parts may be unknown."""

from pathlib import Path

from codemods.project.sites import Site
from codemods.project.values import ANY, ONE


def is_specific(pattern: str) -> bool:
    """Whether the last part of a path pattern says anything about the name."""
    return any(character.isalnum() for character in pattern.rpartition("/")[2])


def resolve(site: Site, pattern: str) -> str:
    """A path pattern made absolute, as far as the command's directory is known."""
    if not pattern.startswith((ANY, ONE)) and not Path(pattern.replace(ANY, "x")).is_absolute():
        known = site.file.path.name == "CMakeLists.txt" and not site.definition
        pattern = f"{site.file.path.parent.as_posix() if known else ANY}/{pattern}"
    parts: list[str] = []
    for part in pattern.split("/"):
        if part == ".." and parts[1:] and ANY not in parts[-1] and ONE not in parts[-1]:
            parts.pop()
        elif part == "..":
            parts = [ANY]
        elif part != "." and (part or not parts):
            parts.append(part)
    return "/".join(parts)
