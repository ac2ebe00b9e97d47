"""CMake's policies, by the version that introduced each."""

import re
from functools import cache
from typing import NamedTuple

Version = tuple[int, ...]

LAST_POLICY = 226
# The first policy of each version that added any.
_FIRST_POLICIES: dict[int, Version] = {
    0: (2, 6),
    8: (2, 6, 1),
    9: (2, 6, 2),
    10: (2, 6, 3),
    12: (2, 8),
    15: (2, 8, 1),
    16: (2, 8, 3),
    17: (2, 8, 4),
    18: (2, 8, 9),
    19: (2, 8, 11),
    21: (2, 8, 12),
    24: (3, 0),
    51: (3, 1),
    55: (3, 2),
    57: (3, 3),
    64: (3, 4),
    66: (3, 7),
    67: (3, 8),
    68: (3, 9),
    70: (3, 10),
    72: (3, 11),
    73: (3, 12),
    76: (3, 13),
    82: (3, 14),
    89: (3, 15),
    95: (3, 16),
    98: (3, 17),
    103: (3, 18),
    109: (3, 19),
    115: (3, 20),
    121: (3, 21),
    127: (3, 22),
    129: (3, 23),
    130: (3, 24),
    140: (3, 25),
    143: (3, 26),
    144: (3, 27),
    152: (3, 28),
    156: (3, 29),
    162: (3, 30),
    171: (3, 31),
    181: (4, 0),
    186: (4, 1),
    198: (4, 2),
    205: (4, 3),
    211: (4, 4),
    220: (4, 5),
}
BY_MINIMUM: dict[str, Version] = {
    "CMakeExportBuildSettings": (2, 7),
    "Cygwin": (2, 8, 4),
    "Qt4Macros": (2, 8, 11),
    "GenerateExportHeader": (2, 8, 12),
    "FindPkgConfig": (3, 1),
    "FindCUDAToolkit": (3, 25),
}
"""The modules that act otherwise from a minimum version on, although no policy says so."""


@cache
def introduced_in(policy: str) -> Version:
    """The first CMake that knows a policy, which is given as "CMP0054".

    For one of `BY_MINIMUM`, the version that changes it.
    """
    if policy in BY_MINIMUM:
        return BY_MINIMUM[policy]
    if not re.fullmatch(r"CMP\d{4}", policy) or int(policy[3:]) > LAST_POLICY:
        raise ValueError(f"{policy} is not a known policy")
    return _FIRST_POLICIES[max(first for first in _FIRST_POLICIES if first <= int(policy[3:]))]


def is_known_from(policy: str, oldest: Version) -> bool:
    """Whether every CMake from `oldest` on has the policy. It takes any text."""
    try:
        return policy not in BY_MINIMUM and introduced_in(policy) <= oldest
    except ValueError:
        return False


def parse_version(text: str) -> Version | None:
    """The version that `text` starts with, which for `3.5...3.20` is the lower one."""
    found = re.match(r"\d+(\.\d+)+", text)
    return tuple(map(int, found[0].split("."))) if found else None


def policy_version(text: str) -> Version | None:
    """The version whose policies `text` asks for, which for `3.5...3.20` is the upper one."""
    return parse_version(text.rpartition("...")[2])


def policies_between(old: Version, new: Version) -> list[str]:
    """The policies that version `new` switches on, and version `old` does not."""
    names = (f"CMP{number:04}" for number in range(LAST_POLICY + 1))
    return [name for name in names if old < introduced_in(name) <= new]


class VersionRange(NamedTuple):
    """What `cmake_minimum_required(VERSION ...)` takes."""

    lower: Version
    """The oldest CMake that must work."""
    upper: Version
    """The version whose policies hold. Without a range, it is `lower`."""

    @classmethod
    def parse(cls, text: str) -> "VersionRange | None":
        lower, upper = parse_version(text), policy_version(text)
        return cls(lower, upper) if lower and upper else None

    def __str__(self) -> str:
        return "...".join(".".join(map(str, end)) for end in dict.fromkeys(self))
