"""Checks data from outside: settings, rename maps, manifests and reports."""

from collections.abc import Callable, Mapping
from typing import Any

from codemods.errors import UsageError, did_you_mean

Check = Callable[[str, Any], Any]
"""Takes a value's name and the value. Returns what to keep of it, or raises `UsageError`.

A check of the type never repeats the value, which could be a URL with a password.
"""


def checked(source: object, table: Mapping[str, Any], keys: Mapping[str, Check]) -> dict[str, Any]:
    """`table` with each value checked. An error starts with `source`."""
    try:
        # In the order of `keys`, so that a newer version is noticed before its new keys.
        values = {key: check(key, table[key]) for key, check in keys.items() if key in table}
        for key in table:
            if key not in keys:
                hint = did_you_mean(key, keys, 0.5) or f"; the keys are {', '.join(keys)}"
                raise UsageError(f"unknown key '{key}'{hint}")
    except UsageError as error:
        raise UsageError(f"{source}: {error}") from None
    return values


def check_that(wanted: str, is_valid: Callable[[Any], object]) -> Check:
    def check(name: str, value: Any) -> Any:
        if not is_valid(value):
            raise UsageError(f"{name} must be {wanted}")
        return value

    return check


def _is_string(value: Any) -> bool:
    return isinstance(value, str) and "\0" not in value


string = check_that("a string", _is_string)
boolean = check_that("true or false", lambda value: isinstance(value, bool))
count = check_that("a number from 1 up", lambda value: type(value) is int and value > 0)
table = check_that("a table", lambda value: isinstance(value, Mapping))


def strings(name: str, value: Any) -> tuple[str, ...]:
    if not isinstance(value, list) or not all(map(_is_string, value)):
        raise UsageError(f"{name} must be a list of strings")
    return tuple(value)


def one_of(*choices: str) -> Check:
    def check(name: str, value: Any) -> Any:
        if value not in choices:
            raise UsageError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
        return value

    return check


def table_of(check: Check) -> Check:
    """For a table whose keys the user chooses."""
    return lambda name, value: {
        key: check(f"{name}.{key}", item) for key, item in table(name, value).items()
    }


def list_of(check: Check) -> Check:
    def check_items(name: str, value: Any) -> list[Any]:
        if not isinstance(value, list):
            raise UsageError(f"{name} must be a list")
        return [check(f"{name}[{index}]", item) for index, item in enumerate(value)]

    return check_items


def optional(check: Check) -> Check:
    return lambda name, value: None if value is None else check(name, value)


def format_version(name: str, value: Any) -> int:
    if isinstance(value, int) and value > 1:
        raise UsageError(f"this file has version {value}; upgrade cmake-codemod")
    if value not in (1, "1"):
        raise UsageError(f"{name} must be the number 1")
    return 1
