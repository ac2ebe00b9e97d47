"""A place where a variable, a target or a command is declared, read or written."""

import re
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from codemods.language.roles import Access, Names
from codemods.model.passed_names import PassedName
from codemods.project.listfile import Site

_MIND_UNDEFINED = ("list", "get_property", "get_directory_property", "cmake_language")
# A comparison takes the name of an undefined variable for its value.
_TESTS_MORE_THAN_TRUTH = re.compile("DEFINED|EQUAL|LESS|GREATER|MATCHES|IN_LIST")
_WRITE_IN_CODE = re.compile(r'(?i:(set|option))\s*\(\s*\\?"?([\w.+-]+)(?=([^)]*CACHE)?)')


class Placeholders(NamedTuple):
    """Where a template spells a name, so that another could be filled in to the same effect."""

    path: Path
    offsets: tuple[int, ...]


class Taker(NamedTuple):
    """An argument that takes a target's or a command's name, and the text that gives it there."""

    site: Site
    argument: int
    offset: int
    text: str
    names: Names

    @property
    def may_be_file(self) -> bool:
        return self.names in (Names.TARGET_OR_FILE, Names.PROGRAM)


class Use(NamedTuple):
    site: Site
    offset: int
    """Where the name is spelled, or else where the argument or the command starts."""
    access: Access
    places: tuple[Site, ...]
    """The commands that touch the variable because of this use."""
    via: str = ""
    """What uses the variable, if respelling the name at `offset` would not make it use another."""
    is_certain: bool = True
    """False if the name is only partly known, or the command is not."""
    tells_empty_from_unset: bool = False
    """Whether an empty variable could act otherwise than none."""
    passed: PassedName | None = None
    placeholders: Placeholders | None = None
    text: str = ""
    """For a target or a command, what stands at `offset`: the name, or what it is made from."""
    takers: tuple[Taker, ...] = ()

    @property
    def may_be_file(self) -> bool:
        """Whether the name stands for a library, a program or a file if there is no such target."""
        return any(taker.may_be_file for taker in self.takers)

    @property
    def declares(self) -> bool:
        return Access.DECLARE in self.access

    @property
    def is_option(self) -> bool:
        return Access.OPTION in self.access

    @property
    def writes(self) -> bool:
        return bool(self.access & Access.SETS)


def tells_empty_from_unset(sites: Iterable[Site]) -> bool:
    return any(
        site.name in _MIND_UNDEFINED or _TESTS_MORE_THAN_TRUTH.search(site.command.text)
        for site in sites
    )


def passed_use(site: Site, offset: int, passed: PassedName, is_call: bool) -> Use:
    """With `is_call`, the name goes straight to a function or a macro."""
    places = (site,) if is_call and passed.stays_in_call else passed.places
    minds = tells_empty_from_unset([site, *passed.places])
    return Use(site, offset, passed.access, places, tells_empty_from_unset=minds, passed=passed)


def access_in_code(name: str, code: str) -> Access:
    """For code that the model has only as text."""
    return _writes_in_code(code).get(name, Access.READ)


@lru_cache(maxsize=256)
def _writes_in_code(code: str) -> dict[str, Access]:
    writes = {}
    for command, name, cache in _WRITE_IN_CODE.findall(code):
        if cache or command.lower() == "option":
            writes[name] = Access.FORCE
        else:
            writes.setdefault(name, Access.WRITE)
    return writes
