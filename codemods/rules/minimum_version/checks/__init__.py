"""Runs the rows of the policy table. The modules here hold the functions that its rows name."""

from collections.abc import Iterator
from importlib import import_module

from codemods.rules.minimum_version.matching import matches
from codemods.rules.minimum_version.triggers import Scan, Trigger, Verdict


def find_triggers(scan: Scan) -> Iterator[Trigger]:
    row = scan.row
    if row.check:
        module, function = row.check.split(".")
        triggers = getattr(import_module(f"{__name__}.{module}"), function)(scan)
    else:
        triggers = map(scan.trigger, matches(scan))
    for trigger in triggers:
        # What is harmless to most is not so to a project that asks for OLD.
        if trigger.verdict is Verdict.EFFECT and scan.asks_for_old(trigger.decided_at):
            message = f"{trigger.message} once OLD goes, which the project asks for; try the build"
            yield trigger._replace(verdict=Verdict.DOUBT, message=message)
        else:
            yield trigger
    for site in scan.unread if row.verdict not in ("effect", "warns") else ():
        message = f"{row.change}; one variable brings all the arguments, so check them by hand"
        yield scan.trigger(site, message=message, verdict=Verdict.DOUBT, unless=None)
