"""Usage requirements that nothing in the build uses, such as a header-only library's.

Those that are used show in the commands of the targets that use them. The others still matter to
a parent project, and are compared item by item.
"""

import re
from collections import defaultdict
from pathlib import Path

from codemods.verify.facts import INTERFACE, Aspect, Aspects, Facts, Thing
from codemods.verify.reading.output import Output
from codemods.verify.reading.properties import property_aspect, property_items

_START = Path(__file__).with_name("Start.cmake")
_HOOK_VARIABLES = ("CMAKE_PROJECT_INCLUDE", "CMAKE_PROJECT_INCLUDE_BEFORE")
_RECORDS = ".cmake/api/interfaces"


def hook_arguments(code: str) -> list[str]:
    """They make CMake keep the records, through a variable that `code` has no use for."""
    free = (name for name in _HOOK_VARIABLES if not re.search(rf"\b{name}\b", code))
    return [f"-D_CMAKE_CODEMOD_HOOK_VARIABLES:INTERNAL={';'.join(free)}", "-C", str(_START)]


def forget_records(build: Path) -> None:
    (build / _RECORDS).unlink(missing_ok=True)


def were_recorded(output: Output) -> bool:
    return output.on_disk(_RECORDS).is_file()


def read_interfaces(output: Output) -> tuple[Facts, set[str]]:
    """The facts, and the libraries that the build uses."""
    if not were_recorded(output):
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
            keys = [key for key in has if key.startswith("INTERFACE_")]
            aspects = {property_aspect(key): _only_offered(key, has) for key in keys}
            for key in keys:
                aspects |= _scopes(key, has, uses[name])
            facts[Thing("target", INTERFACE, name, name)] = aspects
    return facts, used


def _scopes(key: str, has: dict[str, str], linked_targets: set[str]) -> Aspects:
    """The library's commands show what it uses itself, but not whether it passes that on."""
    own = key.removeprefix("INTERFACE_")
    offered = property_items(key, has[key])
    # A static library passes on a plain library in either scope.
    only_targets = own == "LINK_LIBRARIES" and has["TYPE"] == "STATIC_LIBRARY"
    return {
        Aspect(f"{own} item {item}: scope", "shared"): ("PUBLIC" if item in offered else "PRIVATE",)
        for item in property_items(key, has[own])
        if not item.startswith("::@") and (item in linked_targets or not only_targets)
    }


def _only_offered(key: str, has: dict[str, str]) -> tuple[str, ...]:
    """What the library's own commands do not show. One that is not linked shows no libraries."""
    own = property_items(key, has[key.removeprefix("INTERFACE_")])
    # CMake offers each private library as one that is only linked.
    derived = ("::@", "$<LINK_ONLY:") if own else ("::@",)
    offered = [item for item in property_items(key, has[key]) if item not in own]
    if key == "INTERFACE_LINK_LIBRARIES" and has["TYPE"] in ("STATIC_LIBRARY", "OBJECT_LIBRARY"):
        offered = [*own, *offered]
    return tuple(item for item in offered if not item.startswith(derived))
