"""What a repository keeps outside the given folders: CI files, presets, and other projects."""

import re
from contextlib import suppress
from pathlib import Path

from codemods.model.model import Model
from codemods.project.file_search import read_text
from codemods.project.git import git, split_names
from codemods.project.listfile import Listfile
from codemods.project.project import Project

_PATTERNS = (
    *(f"{folder}/**/*" for folder in (".github", ".gitlab", ".circleci", ".ci", "ci")),
    *("*.yml", "*.yaml", "Jenkinsfile", "Dockerfile", "CMake*Presets.json"),
)
_MOST_BYTES = 1_000_000


def _repositories(project: Project) -> list[Path]:
    tops = {
        next((folder for folder in (path, *path.parents) if (folder / ".git").exists()), path)
        for path in project.paths
    }
    return sorted(tops.difference(project.paths))


def listfiles_of_parents(model: Model) -> list[Listfile]:
    """Those of the repository's other projects that may add one of the given folders."""
    project = model.project
    folders = "|".join(re.escape(path.name) for path in project.paths if path.is_dir())
    adds_one = re.compile(rf"(?i)(add_subdirectory\s*\(|SOURCE_DIR\s)[^)]*\b({folders})\b")
    known = [tree.root for tree in project.all_trees]
    found = []
    for top in _repositories(project) if folders else ():
        try:
            names = git("ls-files", "-z", "--", "*CMakeLists.txt", "*.cmake", folder=top)
        except OSError:
            continue
        paths = [top / name for name in split_names(names)]
        texts = {p: read_text(str(p)) for p in paths if not any(map(p.is_relative_to, known))}
        parents = {path.parent for path, text in texts.items() if adds_one.search(text)}
        for path, text in texts.items():
            if not parents.isdisjoint(path.parents):
                found.append(Listfile(path, text=text))
    return found


def texts_above(project: Project) -> dict[Path, str]:
    texts = {}
    for top in _repositories(project):
        for path in sorted(found for pattern in _PATTERNS for found in top.glob(pattern)):
            if path.is_file() and not any(map(path.is_relative_to, project.paths)):
                with suppress(OSError), path.open("rb") as stream:
                    texts[path] = stream.read(_MOST_BYTES).decode(errors="replace")
    return texts
