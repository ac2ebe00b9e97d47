"""`.cmake-codemod.toml`, whose keys are the names of options."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple

import codemods.checks as checks
from codemods.engine import toml_files
from codemods.engine.registry import built_in_rules, with_rewrites
from codemods.engine.rename_maps import read_rename_map
from codemods.errors import UsageError
from codemods.language.roles import SETTING_KINDS
from codemods.rules.settings import CHECKS, JOBS, Rewrite, Settings, parse_policy

SETTINGS_NAME = ".cmake-codemod.toml"
FORMATS = ("text", "json", "sarif", "github")
COLORS = ("auto", "always", "never")
_RENAMES = ("prefix", "rename", "rename_map")


def _prefix(name: str, value: Any) -> Any:
    if not re.fullmatch(r"[A-Za-z_][\w.+-]*", checks.string(name, value)):
        raise UsageError(f"'{value}' is not a valid prefix for a variable's name")
    return value


def _commands(name: str, value: Any) -> dict[str, dict[str, str]]:
    commands = {}
    for command, kinds in checks.table(name, value).items():
        by_keyword = kinds if isinstance(kinds, dict) else {"default": kinds}
        checked = {}
        for keyword, kind in by_keyword.items():
            checked["" if keyword == "default" else keyword] = _kind(f"{name}.{command}", kind)
        commands[command.lower()] = checked
    return commands


def _one_or_more(name: str, value: Any) -> tuple[str, ...]:
    return checks.strings(name, [value] if isinstance(value, str) else value)


def _is_rule_name(value: Any) -> bool:
    return isinstance(value, str) and bool(re.fullmatch(r"[\w.-]+", value))


_REWRITE_KEYS: dict[str, checks.Check] = {
    "name": checks.check_that("a word such as no-glob", _is_rule_name),
    "find": checks.string,
    "replace": checks.string,
    "message": checks.string,
    "unless": _one_or_more,
}


def _rewrites(name: str, value: Any) -> tuple[Rewrite, ...]:
    if not isinstance(value, list):
        raise UsageError(f"start each {name} with [[{name}]]")
    rewrites: dict[str, Rewrite] = {}
    for number, item in enumerate(value, 1):
        source = f"{name} {number}"
        table = checks.checked(source, checks.table(source, item), _REWRITE_KEYS)
        if not {"name", "find"} <= table.keys():
            raise UsageError(f"{source} needs the keys name and find")
        if table["name"] in rewrites:
            raise UsageError(f"two rewrites are named {table['name']}")
        rewrites[table["name"]] = Rewrite(**table)
    with_rewrites(built_in_rules(), Settings(rewrite=tuple(rewrites.values())))
    return tuple(rewrites.values())


_kind = checks.one_of(*SETTING_KINDS)
_RULE_KEYS: dict[str, checks.Check] = {
    "rule": checks.strings,
    "skip": checks.strings,
    "exclude": checks.strings,
    "force-exclude": checks.boolean,
    "quote": CHECKS["quote"],
    "unsafe-fixes": checks.boolean,
    "target-version": CHECKS["target_version"],
    "remove-option": CHECKS["remove_option"],
    "prefix": _prefix,
    "aliases": CHECKS["aliases"],
    "rename": checks.table_of(checks.string),
    "rename-map": checks.string,
    "rename-variable": CHECKS["rename_variable"],
    "rename-command": CHECKS["rename_command"],
    "rename-target": CHECKS["rename_target"],
    "commands": _commands,
    "rewrite": _rewrites,
}
_COMMAND_KEYS: dict[str, checks.Check] = {
    "format": checks.one_of(*FORMATS),
    "color": checks.one_of(*COLORS),
    "jobs": checks.count,
    "cmake": _one_or_more,
    "accept-policy": lambda name, value: tuple(map(parse_policy, checks.strings(name, value))),
    "keep-verified": checks.boolean,
}
"""The keys that steer a command and not the rules. They become `SettingsFile.options`."""


class SettingsFile(NamedTuple):
    """What one file says, checked. Names have `_` for `-`. With no `path`, it says nothing."""

    path: Path | None = None
    options: Mapping[str, Any] = MappingProxyType({})
    """Defaults for the options of a command that the rules do not see."""
    fields: Mapping[str, Any] = MappingProxyType({})
    """Fields of `Settings`."""
    map_path: Path | None = None
    """The rename map that it names, which is not read until `settings` is called."""

    def settings(self, overrides: Mapping[str, Any]) -> Settings:
        """`overrides` are fields of `Settings`, and win."""
        fields = dict(self.fields)
        if "accept_policy" in self.options:
            fields["accept_policy"] = self.options["accept_policy"]
        if self.map_path:
            fields |= read_rename_map(self.map_path)
            fields["rename_map"] |= self.fields.get("rename_map", {})
        if "rename_map" in overrides:
            fields.pop("symbol_map", None)
        fields["standing_jobs"] = tuple(j for j in JOBS if j in fields and j not in overrides)
        if "rule" in overrides:
            fields["skip"] = tuple(s for s in fields.get("skip", ()) if s not in overrides["rule"])
        if "exclude" in overrides:
            fields.pop("exclude_base", None)
        if jobs := tuple(job for job in JOBS if overrides.get(job)):
            fields.pop("rule", None)
            # A rename of options runs with the default rules, also beside a job.
            if "rule" in overrides or overrides.keys().isdisjoint(_RENAMES):
                fields["named_jobs"] = jobs
        return Settings(**{**fields, **overrides})


def find_settings_file(path: Path) -> Path | None:
    """The nearest settings file at or above `path`, within its repository."""
    path = Path(os.path.realpath(path))
    for folder in (path, *path.parents):
        if os.path.isfile(folder / SETTINGS_NAME):
            return folder / SETTINGS_NAME
        if os.path.lexists(folder / ".git"):
            break
    return None


def read_settings_file(path: Path | None) -> SettingsFile:
    if not path:
        return SettingsFile()
    table = toml_files.parse_toml(path, toml_files.read_text(path))
    for key in table.keys() & {"plugin", "plugins"}:
        raise UsageError(f"{path}: unknown key '{key}'; only --plugin can load code")
    options: dict[str, Any] = {}
    fields: dict[str, Any] = {"exclude_base": path.parent} if "exclude" in table else {}
    for key, value in checks.checked(path, table, _RULE_KEYS | _COMMAND_KEYS).items():
        (options if key in _COMMAND_KEYS else fields)[key.replace("-", "_")] = value
    map_path = path.parent / fields.pop("rename_map") if "rename_map" in fields else None
    if "rename" in fields:
        # A settings file outlives the rename, and may serve several projects.
        fields["rename_map"] = fields.pop("rename")
    return SettingsFile(path, options, fields, map_path)
