"""The file that `--save-map` writes and `--rename-map` reads."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import codemods.checks as checks
from codemods.engine import toml_files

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


def format_rename_map(renames: Mapping[str, str], project: str | None) -> str:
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
