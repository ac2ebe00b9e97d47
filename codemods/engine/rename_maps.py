"""The file that `--save-map` writes and `--rename-map` reads."""

import json
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import codemods.checks as checks
from codemods.engine import toml_files
from codemods.engine.journal import patiently, write_durably
from codemods.errors import UsageError

_KEYS = {
    "version": checks.format_version,
    "project": checks.string,
    "rename": checks.table_of(checks.string),
}


def read_rename_map(path: Path) -> dict[str, Any]:
    """The fields of `Settings` that a rename map sets."""
    table = toml_files.parse_toml(path, toml_files.read_text(path))
    is_bare = not isinstance(table.get("rename"), dict)
    values = checks.checked(path, {"rename": table} if is_bare else table, _KEYS)
    return {"rename_map": values["rename"], "rename_map_project": values.get("project")}


def extended_map(path: Path, renames: Mapping[str, str], project: str | None) -> str:
    """The text of the map at `path`, if there is one, with `renames` added."""
    earlier = read_rename_map(path) if path.is_file() else {}
    earlier_project = earlier.get("rename_map_project")
    if project and earlier_project and project != earlier_project:
        raise UsageError(f"{path}: this is the map of {earlier_project}, not of {project}")
    names = {}
    for old, new in earlier.get("rename_map", {}).items():
        newest = renames.get(new, new)
        if newest != old:  # Otherwise the option has its old name back.
            names[old] = newest
    return _formatted({**names, **renames}, project or earlier_project)


def save_map(path: Path, text: str, *, is_trial: bool = False) -> None:
    """Write all of the map or none. A trial only finds out whether that can be done."""
    try:
        if path.exists() and not path.is_file():  # A pipe or a device cannot be replaced.
            if path.is_dir() or not is_trial:
                path.write_text(text, encoding="utf-8")
        else:
            _replace(Path(os.path.realpath(path)), text.encode(), is_trial)
    except OSError as error:
        raise UsageError(f"{path}: cannot write the map: {error.strerror}") from error


def _replace(path: Path, data: bytes, is_trial: bool) -> None:
    staged = path.with_name(f".cmake-codemod-map-{os.getpid()}.new")
    try:
        write_durably(staged, data, "wb")
        if path.exists():
            path.open("a").close()  # A map that is read-only stays so.
            staged.chmod(path.stat().st_mode)
        if not is_trial:
            patiently(os.replace, staged, path)
    finally:
        staged.unlink(missing_ok=True)


def _formatted(renames: Mapping[str, str], project: str | None) -> str:
    lines = ["version = 1"]
    if project and project.isprintable():  # TOML cannot hold bytes that are not UTF-8.
        lines.append(f"project = {_quoted(project)}")
    lines += ["", "[rename]"]
    for old, new in sorted(renames.items()):
        key = old if re.fullmatch(r"[A-Za-z0-9_-]+", old) else _quoted(old)
        lines.append(f"{key} = {_quoted(new)}")
    return "\n".join(lines) + "\n"


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
