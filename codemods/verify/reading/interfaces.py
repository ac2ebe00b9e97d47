"""Usage requirements that nothing in the build uses, such as a header-only library's.

Those that are used show in the commands of the targets that use them. The others still matter to
a parent project, and are compared as they are spelled.
"""

from collections import defaultdict
from pathlib import Path

from codemods.verify.facts import INTERFACE, Facts, Thing
from codemods.verify.reading.output import Output
from codemods.verify.reading.scripts import property_aspect, property_items

HOOK = Path(__file__).with_name("Interfaces.cmake")
HOOK_VARIABLE = "CMAKE_PROJECT_INCLUDE"
_RECORDS = ".cmake/api/interfaces"


def read_interfaces(output: Output) -> tuple[Facts, set[str]]:
    """The facts, and the libraries that the build uses."""
    if not output.on_disk(_RECORDS).is_file():
        return {}, set()
    targets: dict[str, dict[str, str]] = defaultdict(dict)
    uses: dict[str, set[str]] = defaultdict(set)
    for record in output.text(_RECORDS).split("\x1e"):
        target, _, rest = record.partition("\x1f")
        key, _, value = rest.partition("\x1f")
        if key == "USES":
            uses[target].update(value.split(";"))
        elif key:
            targets[target][key] = value
    used: set[str] = set()
    pending = [name for name, has in targets.items() if has["TYPE"] != "INTERFACE_LIBRARY"]
    while pending:
        fresh = uses[pending.pop()] - used
        used |= fresh
        pending += fresh
    facts: Facts = {}
    for name, has in targets.items():
        if name not in used and has["TYPE"] != "EXECUTABLE":
            facts[Thing("target", INTERFACE, name, name)] = {
                property_aspect(key): _only_offered(key, has)
                for key in has
                if key.startswith("INTERFACE_")
            }
    return facts, used


def _only_offered(key: str, has: dict[str, str]) -> tuple[str, ...]:
    own = property_items(key, has[key.removeprefix("INTERFACE_")])
    return tuple(
        item
        for item in property_items(key, has[key])
        if item not in own and not item.startswith(("::@", "$<LINK_ONLY:"))
    )
