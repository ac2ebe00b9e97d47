"""Reads `.cmake-codemod.toml` and rename maps. Neither can name code to run."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from codemods.errors import UsageError, did_you_mean
from codemods.language.roles import SETTING_KINDS
from codemods.rules.settings import Settings, parse_target

SETTINGS_NAME = ".cmake-codemod.toml"
_CHOICES = {"quote": ("all", "needed"), "aliases": ("warn", "error", "none")}
_FOR_THE_COMMAND_LINE = {
    "format": ("text", "json", "sarif", "github"),
    "color": ("auto", "always", "never"),
}
_KEYS = (
    "jobs",
    "rule",
    "skip",
    "exclude",
    "force-exclude",
    "unsafe-fixes",
    "target-version",
    "prefix",
    "rename",
    "rename-map",
    "commands",
)


def find_settings_file(path: Path) -> Path | None:
    """The nearest settings file at or above `path`, within its repository."""
    path = Path(os.path.realpath(path))
    for folder in (path, *path.parents):
        if os.path.isfile(folder / SETTINGS_NAME):
            return folder / SETTINGS_NAME
        if os.path.lexists(folder / ".git"):
            break
    return None


def settings_from(file: Path | None, overrides: Mapping[str, Any]) -> Settings:
    """The settings in `file`, with `overrides` (fields of `Settings`) winning."""
    fields = _read_settings(file) if file else {}
    if "rule" in overrides:
        fields["skip"] = tuple(s for s in fields.get("skip", ()) if s not in overrides["rule"])
    if "exclude" in overrides:
        fields.pop("exclude_base", None)
    return Settings(**{**fields, **overrides})


def command_line_defaults(file: Path | None) -> dict[str, Any]:
    """What `file` says about the options that do not steer the rules."""
    table = read_toml(file) if file else {}
    defaults: dict[str, Any] = {}
    for key, value in table.items():
        assert file
        if key in _FOR_THE_COMMAND_LINE:
            defaults[key] = _one_of(file, key, value, _FOR_THE_COMMAND_LINE[key])
        elif key == "jobs":
            if type(value) is not int or value < 1:
                raise UsageError(f"{file}: jobs must be a number from 1 up, not {value!r}")
            defaults[key] = value
    return defaults


def read_toml(path: Path) -> dict[str, Any]:
    """A TOML file however it was saved. Raises `UsageError` with the file's name."""
    import tomllib

    try:
        data = path.read_bytes()
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        raise UsageError(f"{path}: cannot read the file: {cause}") from error
    is_utf16 = data.startswith((b"\xff\xfe", b"\xfe\xff"))
    try:
        return tomllib.loads(data.decode("utf-16" if is_utf16 else "utf-8-sig", "replace"))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise UsageError(f"{path}: not valid TOML: {error}") from error


def read_rename_map(path: Path) -> dict[str, Any]:
    """The fields of `Settings` that a rename map sets."""
    table = read_toml(path)
    if not isinstance(table.get("rename"), dict):
        return {"rename_map": _names(path, "the map", table), "rename_map_project": None}
    _refuse_unknown(path, table, ("version", "project", "rename"))
    if table.get("version", 1) != 1:
        raise UsageError(f"{path}: this map has version {table['version']}; upgrade cmake-codemod")
    project = _typed(path, "project", table["project"], str) if "project" in table else None
    return {"rename_map": _names(path, "rename", table["rename"]), "rename_map_project": project}


def format_rename_map(renames: Mapping[str, str], project: str | None) -> str:
    import json

    lines = ["version = 1", *([f"project = {json.dumps(project)}"] if project else [])]
    lines += ["", "[rename]"]
    for old, new in sorted(renames.items()):
        key = old if re.fullmatch(r"[A-Za-z0-9_-]+", old) else json.dumps(old)
        lines.append(f"{key} = {json.dumps(new)}")
    return "\n".join(lines) + "\n"


def _read_settings(path: Path) -> dict[str, Any]:
    table = read_toml(path)
    _refuse_unknown(path, table, (*_KEYS, *_CHOICES, *_FOR_THE_COMMAND_LINE))
    fields: dict[str, Any] = {"exclude_base": path.parent} if "exclude" in table else {}
    if "rename-map" in table:
        fields |= read_rename_map(
            path.parent / _typed(path, "rename-map", table["rename-map"], str)
        )
    for key, value in table.items():
        if key in ("rule", "skip", "exclude"):
            items = _typed(path, key, value, list)
            fields[key] = tuple(_typed(path, f"each item of {key}", item, str) for item in items)
        elif key in _CHOICES:
            fields[key] = _one_of(path, key, value, _CHOICES[key])
        elif key == "prefix":
            fields[key] = _typed(path, key, value, str)
            if not re.fullmatch(r"[A-Za-z_][\w.+-]*", value):
                raise UsageError(f"{path}: '{value}' is not a valid prefix for a variable's name")
        elif key == "target-version":
            fields["target_version"] = _typed(path, key, value, str)
            try:
                parse_target(value)
            except UsageError as error:
                raise UsageError(f"{path}: {error}") from None
        elif key in ("force-exclude", "unsafe-fixes"):
            fields[key.replace("-", "_")] = _typed(path, key, value, bool)
        elif key == "rename":
            # A settings file outlives the rename, and may serve several projects.
            fields["rename_map"] = {**fields.get("rename_map", {}), **_names(path, key, value)}
        elif key == "commands":
            fields[key] = _commands(path, _typed(path, key, value, dict))
    return fields


def _commands(path: Path, table: dict[str, Any]) -> dict[str, dict[str, str]]:
    commands = {}
    for name, value in table.items():
        by_keyword = value if isinstance(value, dict) else {"default": value}
        commands[name.lower()] = {
            "" if keyword == "default" else keyword: _one_of(
                path, f"commands.{name}", kind, tuple(SETTING_KINDS)
            )
            for keyword, kind in by_keyword.items()
        }
    return commands


def _names(path: Path, key: str, value: Any) -> dict[str, str]:
    table = _typed(path, key, value, dict)
    return {old: _typed(path, f"the new name of {old}", new, str) for old, new in table.items()}


def _refuse_unknown(path: Path, table: Mapping[str, Any], valid: tuple[str, ...]) -> None:
    for key in table:
        if key in ("plugin", "plugins"):
            raise UsageError(f"{path}: unknown key '{key}'; only --plugin can load code")
        if key not in valid:
            raise UsageError(f"{path}: unknown key '{key}'{did_you_mean(key, valid, cutoff=0)}")


def _typed(path: Path, what: str, value: Any, kind: type) -> Any:
    if not isinstance(value, kind):
        wanted = {str: "a string", list: "a list", dict: "a table", bool: "true or false"}[kind]
        raise UsageError(f"{path}: {what} must be {wanted}, not {value!r}")
    return value


def _one_of(path: Path, what: str, value: Any, choices: tuple[str, ...]) -> str:
    if value not in choices:
        raise UsageError(f"{path}: {what} must be one of {', '.join(choices)}, not {value!r}")
    return str(value)
