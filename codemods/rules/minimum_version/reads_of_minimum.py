"""Code that reads the minimum version itself, and so changes with any raise."""

from collections.abc import Iterable

from codemods.rules.base import Rule
from codemods.rules.minimum_version.matching import sites_holding
from codemods.rules.minimum_version.minimums import Minimum

_VARIABLE = "CMAKE_MINIMUM_REQUIRED_VERSION"


def report_reads_of_minimum(rule: Rule, minimums: Iterable[Minimum]) -> None:
    if all(minimum.at(rule.target).lower == minimum.old.lower for minimum in minimums):
        return
    for site in sites_holding(rule.project, [_VARIABLE]):
        if not site.file.aside and site.name not in ("message", "cmake_policy"):
            message = f"this reads {_VARIABLE}, which the upgrade raises; see that it still fits"
            rule.report(site.command, message, file=site.file)
