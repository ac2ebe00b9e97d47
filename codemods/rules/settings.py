"""What a user can choose about a run."""

import re
from collections.abc import Mapping
from pathlib import Path
from types import MappingProxyType
from typing import Any, Literal, NamedTuple

import codemods.checks as checks
from codemods.errors import UsageError
from codemods.language.policies import BY_MINIMUM, LAST_POLICY, VersionRange, introduced_in
from codemods.rules.findings import Doubt

AliasMode = Literal["warn", "error", "none"]

JOBS = (
    "find",
    "remove_option",
    "rename_command",
    "rename_target",
    "rename_variable",
    "target_version",
)
"""The settings that each ask for a job. A rule says in its `job` which one it carries out."""


class Rewrite(NamedTuple):
    """A rule that is made of a pattern. Without `replace`, a match fails `check`."""

    name: str
    find: str
    replace: str | None = None
    message: str = ""
    unless: tuple[str, ...] = ()
    """Patterns for the calls to leave out."""


class Settings(NamedTuple):
    """The command line's options, under the same names. Pass them by keyword."""

    rule: tuple[str, ...] = ()
    """The rules to run; if empty, those that are on by default."""
    skip: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    exclude_base: Path | None = None
    """What `exclude` is relative to, if not to the working directory and each given folder."""
    force_exclude: bool = False
    quote: Literal["all", "needed"] = "all"
    prefix: str | None = None
    rename: Mapping[str, str] = MappingProxyType({})
    """Old to new names. An old name that the project does not have is an error."""
    rename_map: Mapping[str, str] = MappingProxyType({})
    """Old to new names, of which a project may have any or none."""
    rename_map_project: str | None = None
    """The project whose names `rename_map` and `symbol_map` hold."""
    rename_variable: Mapping[str, str] = MappingProxyType({})
    rename_command: Mapping[str, str] = MappingProxyType({})
    rename_target: Mapping[str, str] = MappingProxyType({})
    symbol_map: Mapping[str, Mapping[str, str]] = MappingProxyType({})
    """As `rename_map`, under each of "variable", "command" and "target"."""
    aliases: AliasMode | None = None
    """None keeps the aliases that are there, and makes new ones warn."""
    commands: Mapping[str, Mapping[str, str]] = MappingProxyType({})
    """For a lower-case command, what its arguments are: by keyword, and under "" by default."""
    remove_option: Mapping[str, str] = MappingProxyType({})
    """The options to remove, each with the value that it keeps."""
    unsafe_fixes: bool = False
    """Also make the changes that a rule knows how to make, but is not sure of."""
    target_version: str | None = None
    """Such as "3.10" or "3.10...4.4". It turns the upgrade rules on."""
    accept_policy: tuple[str, ...] = ()
    """The policies whose new behaviour is wanted, so that an upgrade keeps nothing of the old."""
    find: str | None = None
    """A pattern, which with `replace` and `unless` makes the rule `find`."""
    replace: str | None = None
    unless: tuple[str, ...] = ()
    rewrite: tuple[Rewrite, ...] = ()
    named_jobs: tuple[str, ...] = ()
    """The `JOBS` that run beside `rule`, in place of the default rules."""
    standing_jobs: tuple[str, ...] = ()
    """The `JOBS` that serve many runs or projects, so that a name which is missing is no error."""
    trials: Mapping[Doubt, str] = MappingProxyType({})
    """Set by verification: why CMake could not settle each doubt, or "" for one to pass over."""


def _target(name: str, value: Any) -> Any:
    parse_target(checks.string(name, value))
    return value


def _fixed_value(name: str, value: Any) -> Any:
    if not re.fullmatch(r"[\w.+-]+", checks.string(name, value)):
        option = name.partition(".")[2]
        raise UsageError(f"{option} can be fixed at ON, OFF or another plain word, not {value!r}")
    return value


CHECKS: dict[str, checks.Check] = {
    "remove_option": checks.table_of(_fixed_value),
    "quote": checks.one_of("all", "needed"),
    "aliases": checks.optional(checks.one_of("warn", "error", "none")),
    "target_version": checks.optional(_target),
    "accept_policy": lambda name, value: [parse_policy(text) for text in value],
    "rename_map": checks.table_of(checks.string),
    "rename_variable": checks.table_of(checks.string),
    "rename_command": checks.table_of(checks.string),
    "rename_target": checks.table_of(checks.string),
    "symbol_map": checks.table_of(checks.table_of(checks.string)),
    "commands": checks.table_of(checks.table),
}


def check_settings(settings: Settings) -> None:
    for name, check in CHECKS.items():
        check(name, getattr(settings, name))


def parse_target(text: str) -> VersionRange:
    version = r"\d{1,4}(\.\d{1,4}){1,2}"
    target = re.fullmatch(rf"{version}(\.\.\.{version})?", text) and VersionRange.parse(text)
    if not target or target.lower > target.upper:
        raise UsageError(f"the target version must be like 3.10 or 3.10...4.4, not {text!r}")
    newest = introduced_in(f"CMP{LAST_POLICY:04}")
    if target.upper[:2] > newest:
        known = VersionRange(newest, newest)
        raise UsageError(f"the target version can be {known} at most: later policies are not known")
    return target


def parse_policy(text: str) -> str:
    if text in BY_MINIMUM:
        return text
    if not re.fullmatch(r"(?i)CMP\d{4}", text):
        raise UsageError(f"a policy is named like CMP0065, not {text!r}")
    return text.upper()
