"""Checks and makes the names of branches, folders and files."""

import json
import re
from hashlib import sha256
from typing import Any

# The rules of git-check-ref-format, and nothing that git would read as an option or a refspec.
_BAD_REF = re.compile(
    r"[\0- \x7f~^:?*\[\\]|\.\.|@\{|//|(^|/)\.|\.lock($|/)|^[-+/]|[/.]$|^@?$|[\ud800-\udfff]"
)


def is_ref_name(name: str) -> bool:
    return not _BAD_REF.search(name)


def is_branch_name(name: str) -> bool:
    """A name that git could take for another kind of ref does not count."""
    return is_ref_name(name) and name != "HEAD" and not name.startswith("refs/")


def slug(text: str) -> str:
    """A short name that suits any file system, shell and branch."""
    return re.sub(r"[^a-z0-9_]+", "-", text.lower())[:40].strip("-") or "x"


def folder_name(text: str) -> str:
    """`text`, as far as any file system allows it."""
    name = re.sub(r"[^\w.+-]+", "-", text)[:40].strip(".-")
    return (
        slug(text) + "-" if re.match(r"(?i)$|(con|prn|aux|nul|(com|lpt)\d)(\.|$)", name) else name
    )


def digest(value: Any, length: int = 16) -> str:
    """A stable hash of anything that JSON can hold, or that has a stable `str`."""
    return sha256(json.dumps(value, sort_keys=True, default=str).encode()).hexdigest()[:length]
