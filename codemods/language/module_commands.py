"""The functions and macros that CMake's modules define."""

from functools import cache
from pathlib import Path


def is_defined_by_a_module(command: str) -> bool:
    """Those whose names start with an underscore are private, and do not count."""
    return command.lower() in _commands()


@cache
def _commands() -> frozenset[str]:
    return frozenset(Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").split())
