"""Code that reads the minimum version or a policy itself, and so changes with a raise."""

from collections.abc import Collection

from codemods.language.policies import policies_between
from codemods.rules.base import Rule
from codemods.rules.minimum_version.matching import calls_of, sites_holding
from codemods.rules.minimum_version.minimums import Minimum

_VARIABLE = "CMAKE_MINIMUM_REQUIRED_VERSION"


def report_reads_of_minimum(rule: Rule, minimums: Collection[Minimum]) -> None:
    crossed: set[str] = set()
    for minimum in minimums:
        crossed.update(policies_between(minimum.old.upper, minimum.at(rule.target).upper))
    for site in calls_of(rule.project, ["cmake_policy GET"]):
        if len(site.words) == 3 and site.words[1] in crossed and not site.file.aside:
            # One that is only saved, to be set again, decides nothing.
            if any(each.name != "cmake_policy" for each in rule.model.readers(site, site.words[2])):
                message = f"this reads {site.words[1]}, which becomes NEW; see that it still fits"
                rule.report(site.command, message, file=site.file)
    if all(minimum.at(rule.target).lower == minimum.old.lower for minimum in minimums):
        return
    for site in sites_holding(rule.project, [_VARIABLE]):
        if not site.file.aside and site.name not in ("message", "cmake_policy"):
            message = f"this reads {_VARIABLE}, which the upgrade raises; see that it still fits"
            rule.report(site.command, message, file=site.file)
