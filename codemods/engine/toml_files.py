"""Reads the files that users write: settings, rename maps and manifests."""

import json
from pathlib import Path
from typing import Any

from codemods.errors import UsageError

_NOT_UTF_8 = "\ufffd"


def read_text(path: Path) -> str:
    try:
        return decode_text(path.read_bytes())
    except OSError as error:
        raise UsageError(f"{path}: cannot read the file: {error.strerror}") from error


def decode_text(data: bytes) -> str:
    """UTF-8 or UTF-16. Other bytes do no harm in a comment; see `refuse_unreadable`."""
    return data.decode(json.detect_encoding(data), "replace")


def refuse_unreadable(source: object, values: str) -> None:
    if _NOT_UTF_8 in values:
        raise UsageError(f"{source}: a name has letters that are not UTF-8; save the file as UTF-8")


def parse_toml(path: Path, text: str) -> dict[str, Any]:
    import tomllib

    try:
        table = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        is_escape = str(error).startswith(("Unescaped", "Invalid hex"))
        hint = "; write a Windows path in 'single quotes'" if is_escape else ""
        raise UsageError(f"{path}: not valid TOML: {error}{hint}") from error
    refuse_unreadable(path, repr(table))
    return table
