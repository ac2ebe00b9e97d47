"""Has an object work out each answer once."""

from collections.abc import Callable
from functools import cache, cached_property
from types import MethodType
from typing import Any, TypeVar, cast

_Method = TypeVar("_Method", bound=Callable[..., Any])


def cached_method(method: _Method) -> _Method:
    """As `functools.cache`, but each object has a cache of its own, which goes with it."""
    return cast("_Method", cached_property(lambda self: cache(MethodType(method, self))))
