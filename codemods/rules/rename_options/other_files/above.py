"""The CI files and presets that a repository keeps above the given folders."""

from contextlib import suppress
from pathlib import Path

from codemods.project.project import Project

_PATTERNS = (
    *(f"{folder}/**/*" for folder in (".github", ".gitlab", ".circleci", ".ci", "ci")),
    *("*.yml", "*.yaml", "Jenkinsfile", "Dockerfile", "CMake*Presets.json"),
)
_MOST_BYTES = 1_000_000


def texts_above(project: Project) -> dict[Path, str]:
    tops = {
        next((folder for folder in (path, *path.parents) if (folder / ".git").exists()), path)
        for path in project.paths
    }
    texts = {}
    for top in sorted(tops.difference(project.paths)):
        for path in sorted(found for pattern in _PATTERNS for found in top.glob(pattern)):
            if path.is_file() and not any(map(path.is_relative_to, project.paths)):
                with suppress(OSError), path.open("rb") as stream:
                    texts[path] = stream.read(_MOST_BYTES).decode(errors="replace")
    return texts
