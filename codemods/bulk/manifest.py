"""Reads the list of repositories, as text or as TOML."""

import re
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath
from typing import Any

import codemods.checks as checks
from codemods.bulk.locations import Location
from codemods.bulk.names import is_branch_name, is_ref_name
from codemods.engine import toml_files
from codemods.engine.rename_maps import read_rename_map
from codemods.errors import UsageError

_LOOKS_LIKE_TOML = re.compile(r"(?m)^\s*(\[\[|\[\w+\]\s*$|(version|repository)\s*=)")
_INVISIBLE = " \t\xa0\ufeff\u200b\x1a"


@dataclass(frozen=True)
class Entry:
    """One repository, as the manifest gives it."""

    location: Location
    source: str
    """Where the manifest says so, for messages."""
    ref: str | None = None
    subdirectory: str = ""
    branch: str | None = None
    overrides: dict[str, Any] = field(default_factory=dict)
    """Fields of `Settings`."""
    verify: tuple[str, ...] | None = ()
    """More arguments for `--verify`. None leaves this repository unverified."""


def read_manifest(path: Path) -> list[Entry]:
    """`-` is standard input. Raises `UsageError` with the file's name and the place."""
    if str(path) == "-" and sys.stdin is None:
        raise UsageError("standard input is closed")
    text = (
        toml_files.decode_text(sys.stdin.buffer.read())
        if str(path) == "-"
        else toml_files.read_text(path)
    )
    if "\0" in text:
        raise UsageError(f"{path}: the manifest is not a text file")
    text = re.sub(r"\r+\n?", "\n", text)
    folders = [path.absolute().parent, Path.cwd()]
    is_toml = path.suffix.lower() == ".toml" or _LOOKS_LIKE_TOML.search(text)
    entries = _from_toml(path, text, folders) if is_toml else _from_lines(path, text, folders)
    if not entries:
        raise UsageError(f"{path}: the manifest lists no repository")
    return entries


def _from_lines(path: Path, text: str, folders: list[Path]) -> list[Entry]:
    entries = []
    for number, whole_line in enumerate(text.split("\n"), 1):
        line = whole_line.strip(_INVISIBLE)
        if quoted := re.fullmatch(r"""(["'])(.*?)\1\s*(#.*)?""", line):
            line = quoted[2]
        else:
            line = re.sub(r"(^|\s)#.*", "", line).strip(_INVISIBLE)
        if line:
            toml_files.refuse_unreadable(f"{path}:{number}", line)
            entries.append(Entry(Location.parse(line, folders), f"{path}:{number}"))
    return entries


def _git_name(is_valid: Callable[[str], bool]) -> checks.Check:
    def check(name: str, value: Any) -> Any:
        if not is_valid(checks.string(name, value)):
            raise UsageError(f"{name} is not a valid git name")
        return value

    return check


def _verify(name: str, value: Any) -> tuple[str, ...] | None:
    if isinstance(value, bool):
        return () if value else None
    return checks.strings(name, value)


_MANIFEST_KEYS: dict[str, checks.Check] = {
    "version": checks.format_version,
    "repository": lambda _name, value: value if isinstance(value, list) else [value],
}
_RULE_KEYS: dict[str, checks.Check] = {
    "prefix": checks.string,
    "rule": checks.strings,
    "skip": checks.strings,
    "exclude": checks.strings,
}
_ENTRY_KEYS: dict[str, checks.Check] = {
    "url": checks.string,
    "path": checks.string,
    "ref": _git_name(is_ref_name),
    "subdirectory": checks.string,
    "branch": _git_name(is_branch_name),
    "rename-map": checks.string,
    "verify": _verify,
    **_RULE_KEYS,
}


def _from_toml(path: Path, text: str, folders: list[Path]) -> list[Entry]:
    try:
        table = checks.checked(path, toml_files.parse_toml(path, text), _MANIFEST_KEYS)
        return [
            _entry(f"{path}: repository {number}", item, folders)
            for number, item in enumerate(table.get("repository", []), 1)
        ]
    except UsageError as error:  # It may quote a key that is a URL.
        raise UsageError(Location("").redact(str(error))) from None


def _entry(source: str, item: object, folders: list[Path]) -> Entry:
    if not isinstance(item, str | dict):
        raise UsageError(f"{source}: must be a table or a string")
    table = checks.checked(source, {"url": item} if isinstance(item, str) else item, _ENTRY_KEYS)
    addresses = [table[key].strip() for key in ("url", "path") if table.get(key, "").strip()]
    if len(addresses) != 1:
        raise UsageError(f"{source}: needs either url or path")
    overrides = {key: table[key] for key in _RULE_KEYS if key in table}
    if "rename-map" in table:
        overrides |= read_rename_map(folders[0] / Path(table["rename-map"]).expanduser())
    return Entry(
        Location.parse(addresses[0], folders),
        source,
        ref=table.get("ref"),
        subdirectory=inside_path(source, "subdirectory", table.get("subdirectory", "")),
        branch=table.get("branch"),
        overrides=overrides,
        verify=table.get("verify", ()),
    )


def inside_path(source: str, what: str, text: str) -> str:
    """`text` with forward slashes, if on any system it stays inside a repository."""
    path = PureWindowsPath(text)
    if path.anchor or any(part.lower() in ("..", ".git") for part in path.parts):
        raise UsageError(f"{source}: {what} must be a folder inside the repository")
    return "/".join(path.parts)
