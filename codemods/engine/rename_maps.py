"""The file that `--save-map` writes and `--rename-map` reads."""

import json
import os
import re
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import codemods.checks as checks
from codemods.engine import toml_files
from codemods.engine.journal import patiently, write_durably
from codemods.errors import UsageError
from codemods.rules.findings import SYMBOL_KINDS

_TABLES = {"option": "rename"} | {kind: f"rename-{kind}" for kind in SYMBOL_KINDS}
_KEYS = {
    "version": checks.format_version,
    "project": checks.string,
    **dict.fromkeys(_TABLES.values(), checks.table_of(checks.string)),
}
_BEFORE_A_COMMENT = re.compile(r"""^(\s*("[^"]*"|'[^']*'|[^\s#]))*""")

ByKind = Mapping[str, Mapping[str, str]]
"""Old to new names, under "option" and each other kind."""


def read_rename_map(path: Path) -> dict[str, Any]:
    """The fields of `Settings` that a rename map sets."""
    by_kind, project = _parsed(path, toml_files.read_text(path))
    fields: dict[str, Any] = {
        "rename_map": by_kind.pop("option", {}),
        "rename_map_project": project,
    }
    # A bulk workspace knows its job by these fields, so a map of options sets no others.
    return fields | {"symbol_map": by_kind} if by_kind else fields


def _parsed(path: Path, text: str) -> tuple[dict[str, dict[str, str]], str | None]:
    table = toml_files.parse_toml(path, text)
    has_table = any(isinstance(table.get(key), dict) for key in _TABLES.values())
    is_bare = not (has_table or isinstance(table.get("version"), int))
    values = checks.checked(path, {"rename": table} if is_bare else table, _KEYS)
    by_kind = {kind: values[key] for kind, key in _TABLES.items() if values.get(key)}
    return by_kind, values.get("project")


def extended_map(path: Path, renames: ByKind, project: str | None) -> str:
    """The text of the map at `path`, if there is one, with `renames` added."""
    old_text = toml_files.read_text(path) if path.is_file() else ""
    by_kind, earlier_project = _parsed(path, old_text)
    if project and earlier_project and project != earlier_project:
        raise UsageError(f"{path}: this is the map of {earlier_project}, not of {project}")
    for kind, added in renames.items():
        names = dict(added)
        for old, new in by_kind.get(kind, {}).items():
            newest = added.get(new, new)
            if newest != old:  # Otherwise it has its old name back.
                names.setdefault(old, newest)
        by_kind[kind] = names
    return _with_comments(_formatted(by_kind, project or earlier_project), old_text)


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


def _formatted(by_kind: ByKind, project: str | None) -> list[str]:
    lines = ["version = 1"]
    if project and project.isprintable():  # TOML cannot hold bytes that are not UTF-8.
        lines.append(f"project = {_quoted(project)}")
    for kind in [kind for kind in _TABLES if kind in by_kind] or ["option"]:
        lines += ["", f"[{_TABLES[kind]}]"]
        for old, new in sorted(by_kind.get(kind, {}).items()):
            key = old if re.fullmatch(r"[A-Za-z0-9_-]+", old) else _quoted(old)
            lines.append(f"{key} = {_quoted(new)}")
    return lines


def _with_comments(lines: list[str], old_text: str) -> str:
    """Each comment of the old text stays above or behind its key or heading."""
    comments: dict[str, list[tuple[str, str]]] = defaultdict(list)
    above = ""
    for line in old_text.splitlines():
        if line.lstrip().startswith("#"):
            above += f"{line}\n"
        elif line.strip():
            comments[_key_of(line)].append((above, _BEFORE_A_COMMENT.sub("", line).rstrip()))
            above = ""
    text = ""
    for line in lines:
        found = comments[_key_of(line)]
        before, after = found.pop(0) if found else ("", "")
        text += f"{before}{line}{after}\n"
    return text + above


def _key_of(line: str) -> str:
    return re.split("[=#]", line)[0].strip("\"' \t")


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
