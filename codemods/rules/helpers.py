"""Where the CMake code that a rule inserts is kept, and how a listfile reaches it."""

import os
import re
from pathlib import Path

from codemods.project.edits import Edit
from codemods.project.listfile import Listfile
from codemods.project.project import Project
from codemods.project.roots import Root


def template(package_file: str, name: str, **values: str) -> str:
    """A `.cmake` file beside a rule's module, with `PLACEHOLDER` names filled in."""
    text = Path(package_file).with_name(name).read_text(encoding="utf-8")
    return re.sub("|".join(values), lambda found: values[found[0]], text)


def namespace(root: Root | None, file: Listfile) -> str:
    """A prefix for function names that another migrated project will not have."""
    names = [name for name in (root.names if root else ()) if "$" not in name]
    if root and not names:
        found = (
            re.search(rf'(?im)^\s*set\s*\(\s*{re.escape(n[2:-1])}\s+"?(\w[\w.-]*)', root.file.text)
            for n in root.names
        )
        names = [match[1] for match in found if match]
    name = (
        names[0] if names else "project" if file.path.name == "CMakeLists.txt" else file.path.stem
    )
    return re.sub(r"^(?=\d|$)", "_", re.sub(r"[^a-z0-9]+", "_", name.lower()).strip("_"))


def helper_path(root: Root, name: str, is_ours: re.Pattern[str], project: Project) -> Path:
    """A file in the project's `cmake` folder: one that the rule wrote before, or a free name."""
    folder = root.folder / "cmake"
    for entry in sorted(os.listdir(root.folder)):
        if entry.lower() == "cmake":
            folder = root.folder / entry
    if os.path.lexists(folder) and (
        folder.is_symlink() or not folder.is_dir() or folder in project.aside
    ):
        folder = root.folder
    number = 1
    while True:
        path = folder / f"{name}{number if number > 1 else ''}.cmake"
        existing = project.listfile(path)
        if not (existing or os.path.lexists(path)) or (existing and is_ours.search(existing.text)):
            return path
        number += 1


def new_file(path: Path, code: str, like: Listfile, order: int = 0) -> Edit:
    return Edit(path, 0, 0, like.style.render(code), order)


def include_line(helper: Path, file: Listfile) -> str:
    """By its path, so that it works from any top directory and with any module path."""
    relative = Path(os.path.relpath(helper, file.path.parent)).as_posix()
    if file.path.name == "CMakeLists.txt":
        return f"include({relative})"
    return f'include("${{CMAKE_CURRENT_LIST_DIR}}/{relative}")'
