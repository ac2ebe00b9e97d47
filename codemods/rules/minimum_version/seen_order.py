"""The order of two commands, by the calls that the project spells out.

For the model, an `include(${hook})` may run any module at any time, so nearly every command may
come before every other. Here a file runs where it is named, and at any time only if it is not.
"""

from itertools import product

from codemods.model.callees import Absence
from codemods.model.guards import in_different_branches
from codemods.model.model import Model
from codemods.model.scopes import is_directory
from codemods.project.listfile import Site, Unit, file_of


def is_seen_to_come_first(model: Model, write: Site, later: Site) -> bool:
    """Whether a variable that `write` sets may be there when the other command runs."""
    to_write = {write.unit: [write]} | model.analysis(_calls_leading_to, write.unit)
    to_later = {later.unit: [later]} | model.analysis(_calls_leading_to, later.unit)
    for unit in to_write.keys() & to_later.keys():
        for first, second in product(to_write[unit], to_later[unit]):
            if first.shares_loop_with(second) or second.name == "subdirs":
                return True
            if first.offset < second.offset and not in_different_branches(first, second):
                return True
    for unit in to_write.keys() - to_later.keys():
        reaches_others = "PARENT_SCOPE" in write.words or not is_directory(unit)
        if reaches_others and not _naming_calls(model, unit):
            return True
    for unit in to_later.keys() - to_write.keys():
        if not (_naming_calls(model, unit) or _is_the_start(model, unit)):
            return True
    return False


def _naming_calls(model: Model, unit: Unit) -> list[Site]:
    calls = model.callers(unit)
    return [call for call in calls if model.callees(call).absence is not Absence.COMPUTED]


def _calls_leading_to(model: Model, start: Unit) -> dict[Unit, list[Site]]:
    found: dict[Unit, list[Site]] = {}
    pending = [start]
    for unit in pending:
        for call in _naming_calls(model, unit):
            if call.unit is start:
                continue
            if call.unit not in found:
                pending.append(call.unit)
            found.setdefault(call.unit, []).append(call)
    return found


def _is_the_start(model: Model, unit: Unit) -> bool:
    """Nothing of a project runs before its top folder, or before its toolchain file."""
    file = file_of(unit)
    is_top = is_directory(unit) and [root.file for root in model.project.roots(file)] == [file]
    return is_top or model.roles(file).is_toolchain
