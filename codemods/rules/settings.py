"""What a user can choose about a run."""

import re
from collections.abc import Mapping
from pathlib import Path
from types import MappingProxyType
from typing import Literal, NamedTuple

from codemods.errors import UsageError
from codemods.language.policies import VersionRange

AliasMode = Literal["warn", "error", "none"]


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
    """The project whose options `rename_map` holds."""
    aliases: AliasMode | None = None
    """None keeps the aliases that are there, and makes new ones warn."""
    commands: Mapping[str, Mapping[str, str]] = MappingProxyType({})
    """For a lower-case command, what its arguments are: by keyword, and under "" by default."""
    jobs: int = 1
    """The most processes to use. The result is the same for any number."""
    unsafe_fixes: bool = False
    """Also make the changes that a rule knows how to make, but is not sure of."""
    target_version: str | None = None
    """Such as "3.10" or "3.10...4.4". It turns the upgrade rules on."""


def refuse_unknown_choices(settings: Settings) -> None:
    if settings.quote not in ("all", "needed"):
        raise UsageError(f"quote must be all or needed, not {settings.quote!r}")
    if settings.aliases not in (None, "warn", "error", "none"):
        raise UsageError(f"aliases must be warn, error or none, not {settings.aliases!r}")
    tables = (settings.rename_map or {}, *(settings.commands or {}).values())
    if not all(isinstance(table, Mapping) for table in tables):
        raise UsageError("rename_map, and each entry of commands, must be a mapping")
    if settings.target_version is not None:
        parse_target(settings.target_version)


def parse_target(text: str) -> VersionRange:
    version = r"\d{1,4}(\.\d{1,4}){1,2}"
    target = re.fullmatch(rf"{version}(\.\.\.{version})?", text) and VersionRange.parse(text)
    if not target or target.lower > target.upper:
        raise UsageError(f"the target version must be like 3.10 or 3.10...4.4, not {text!r}")
    return target


def parse_policy(text: str) -> str:
    if not re.fullmatch(r"(?i)CMP\d{4}", text):
        raise UsageError(f"a policy is named like CMP0065, not {text!r}")
    return text.upper()
