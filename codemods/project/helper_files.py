"""Where the CMake code that a rule inserts is kept, and how a listfile reaches it."""

import os
import re
from itertools import count
from pathlib import Path

from codemods.project.listfile import Listfile, Site
from codemods.project.project import Project, relative


def template(package_file: str, name: str, **values: str) -> str:
    """A `.cmake` file beside a rule's module, with its upper-case placeholders filled in."""
    text = Path(package_file).with_name(name).read_text(encoding="utf-8")
    return re.sub("|".join(values), lambda found: values[found[0]], text)


def namespace(project: Project, file: Listfile) -> str:
    """A prefix for function names that another migrated project will not have."""
    names = (name for root in project.roots(file) for name in root.plain_names())
    name = next(names, "project" if file.is_directory else file.path.stem)
    return re.sub(r"^(?=\d|$)", "_", re.sub(r"[^a-z0-9]+", "_", name.lower()).strip("_"))


def helper_path(project: Project, folder: Path, name: str, is_ours: re.Pattern[str]) -> Path | None:
    """A file in `folder`'s `cmake` folder: one that the rule wrote before, or a free name.

    None if the project may not have a new file there.
    """
    home = next((folder / n for n in sorted(os.listdir(folder)) if n.lower() == "cmake"), None)
    home = home or folder / "cmake"
    if os.path.lexists(home) and (home.is_symlink() or not home.is_dir() or home in project.aside):
        home = folder
    for number in count(1):
        path = home / f"{name}{number if number > 1 else ''}.cmake"
        # Another run may have written it since the files were listed.
        is_given = os.path.isfile(path) and project.editable({path: ""})
        existing = project.listfile(path, None) if is_given else project.listfile(path)
        if existing and is_ours.search(existing.text):
            return existing.path
        if not existing and not os.path.lexists(path):
            break
    return path if project.may_create(path) else None


def include_line(helper: Path, file: Listfile, *more: str) -> str:
    """By a path that holds wherever the listfile is read from, and with any module path."""
    name = relative(helper, file.path.parent)
    path = f'"{name}"' if os.path.isabs(name) else f'"${{CMAKE_CURRENT_LIST_DIR}}/{name}"'
    return f"include({' '.join([path, *more])})"


def includes_of(helper: Path, file: Listfile) -> list[Site]:
    """The commands of `file` that `include_line` wrote."""
    name = relative(helper, file.path.parent)
    return [
        site
        for site in file.sites_with(helper.name)
        if site.name == "include" and site.words and re.sub(r"^.*\}/", "", site.words[0]) == name
    ]
