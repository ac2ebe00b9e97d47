"""Reads the list of repositories, as text or as TOML."""

import codecs
import os
import re
import sys
import tomllib
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath
from typing import Any

from codemods.bulk.locations import Location
from codemods.bulk.names import is_branch_name, is_ref_name
from codemods.engine.settings_file import read_rename_map
from codemods.errors import UsageError, did_you_mean

VERSION = 1

_TEXT_KEYS = ("url", "path", "ref", "subdirectory", "branch", "prefix", "rename-map")
_LIST_KEYS = ("rule", "skip", "exclude")
_KEYS = (*_TEXT_KEYS, *_LIST_KEYS, "verify")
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
    try:
        text = _decode(sys.stdin.buffer.read() if str(path) == "-" else path.read_bytes())
    except OSError as error:
        raise UsageError(f"{path}: cannot read the manifest: {error.strerror}") from error
    if "\0" in text:
        raise UsageError(f"{path}: the manifest is not a text file")
    text = re.sub(r"\r+\n?", "\n", text)
    folders = [path.absolute().parent, Path.cwd()]
    is_toml = path.suffix.lower() == ".toml" or _LOOKS_LIKE_TOML.search(text)
    entries = _from_toml(path, text, folders) if is_toml else _from_lines(path, text, folders)
    if not entries:
        raise UsageError(f"{path}: the manifest lists no repository")
    return entries


def _decode(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return data.decode("utf-32", "replace")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    if data[:4].count(0) == 2:
        return data.decode("utf-16-le" if data[0] else "utf-16-be", "replace")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.removeprefix(codecs.BOM_UTF8).decode("cp1252", "replace")


def _for_system(text: str) -> str:
    """`text` as a path or an argument. Where the locale cannot spell it, it is taken as UTF-8."""
    try:
        os.fsencode(text)
    except UnicodeEncodeError:
        return os.fsdecode(text.encode())
    return text


def _from_lines(path: Path, text: str, folders: list[Path]) -> list[Entry]:
    entries = []
    for number, whole_line in enumerate(text.split("\n"), 1):
        line = whole_line.strip(_INVISIBLE)
        if quoted := re.fullmatch(r"""(["'])(.*?)\1\s*(#.*)?""", line):
            line = quoted[2]
        else:
            line = re.sub(r"(^|\s)#.*", "", line).strip(_INVISIBLE)
        if line:
            entries.append(Entry(Location.parse(_for_system(line), folders), f"{path}:{number}"))
    return entries


def _from_toml(path: Path, text: str, folders: list[Path]) -> list[Entry]:
    try:
        table = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        hint = "; write a Windows path in 'single quotes'" if re.search(r'"\w:\\', text) else ""
        raise UsageError(f"{path}: not valid TOML: {error}{hint}") from error
    if (version := table.get("version", VERSION)) != VERSION:
        if isinstance(version, int) and version > VERSION:
            raise UsageError(f"{path}: this manifest has version {version}; upgrade cmake-codemod")
        raise UsageError(f"{path}: version must be the number {VERSION}")
    _refuse_unknown(str(path), table, ("version", "repository"))
    items = table.get("repository", [])
    return [
        _entry(f"{path}: repository {number}", item, folders)
        for number, item in enumerate(items if isinstance(items, list) else [items], 1)
    ]


def _entry(source: str, item: object, folders: list[Path]) -> Entry:
    """No message repeats a value that could be a URL, since it may hold a password."""
    table = {"url": item} if isinstance(item, str) else item
    if not isinstance(table, dict):
        raise UsageError(f"{source}: must be a table or a string")
    _refuse_unknown(source, table, _KEYS)
    for key in _TEXT_KEYS:
        if not isinstance(value := table.get(key, ""), str) or "\0" in value:
            raise UsageError(f"{source}: {key} must be a string")
    table = table | {key: _for_system(table[key]) for key in _TEXT_KEYS if key in table}
    addresses = [table[key].strip() for key in ("url", "path") if table.get(key, "").strip()]
    if len(addresses) != 1:
        raise UsageError(f"{source}: needs either url or path")
    for key, is_valid in (("ref", is_ref_name), ("branch", is_branch_name)):
        if key in table and not is_valid(table[key]):
            raise UsageError(f"{source}: {key} is not a valid git name")
    overrides: dict[str, Any] = {
        key: _strings(source, key, table[key]) for key in _LIST_KEYS if key in table
    }
    if "prefix" in table:
        overrides["prefix"] = table["prefix"]
    if "rename-map" in table:
        overrides |= read_rename_map(folders[0] / Path(table["rename-map"]).expanduser())
    verify = table.get("verify", True)
    return Entry(
        Location.parse(addresses[0], folders),
        source,
        ref=table.get("ref"),
        subdirectory=inside_path(source, "subdirectory", table.get("subdirectory", "")),
        branch=table.get("branch"),
        overrides=overrides,
        verify=None
        if verify is False
        else ()
        if verify is True
        else _strings(source, "verify", verify),
    )


def inside_path(source: str, what: str, text: str) -> str:
    """`text` with forward slashes, if on any system it stays inside a repository."""
    path = PureWindowsPath(text)
    if path.anchor or any(part.lower() in ("..", ".git") for part in path.parts):
        raise UsageError(f"{source}: {what} must be a folder inside the repository")
    return "/".join(path.parts)


def _strings(source: str, key: str, value: object) -> tuple[str, ...]:
    if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
        raise UsageError(f"{source}: {key} must be a list of strings")
    return tuple(value)


def _refuse_unknown(source: str, table: dict[str, Any], valid: tuple[str, ...]) -> None:
    for key in table:
        if key not in valid:
            hint = did_you_mean(key, valid, 0.5) or f"; the keys are {', '.join(valid)}"
            raise UsageError(f"{source}: unknown key '{Location('').redact(key)}'{hint}")
