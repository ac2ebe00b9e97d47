"""Each module here registers the check of a policy, or of a few that are alike."""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from codemods.rules.minimum_version.triggers import CHECKS, Check


@cache
def all_checks() -> list[Check]:
    for module in iter_modules(__path__):
        import_module(f"{__name__}.{module.name}")
    return sorted(CHECKS, key=lambda check: check.policy)
