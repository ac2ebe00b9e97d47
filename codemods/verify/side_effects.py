"""What an upgrade changes in the build folder without changing a product of the build."""

import posixpath
import re
from collections.abc import Collection

from codemods.verify.comparing import Change
from codemods.verify.runner import Run

_CPACK = r"generated file .*/CPack\w*Config\.cmake|cache entry CPACK_\w+"
OF_POLICIES = {
    "CMP0001": r"cache entry (CMAKE_BACKWARDS_COMPATIBILITY|(EXECUTABLE|LIBRARY)_OUTPUT_PATH)",
    "CMP0102": r"cache entry .*",
    "CMP0133": _CPACK,
    "CMP0161": _CPACK,
    "CMP0168": r"generated \w+ .*(-subbuild\b.*|/CMakeFiles/fc-.*|-tmp)",
    "CMP0171": r"build step codegen(:\w+)?",
    "CMP0172": _CPACK,
    "CMP0206": _CPACK,
}
_CACHE_ENTRIES_OF_MODULES = {
    "Dart": r"DART_\w+|(COMPRESSION|GUNZIP|JAVA)COMMAND|DELIVER_CONTINUOUS_EMAIL",
    "FindPythonInterp": r"PYTHON_EXECUTABLE",
    "FindPythonLibs": r"PYTHON_(DEBUG_)?(LIBRARY|INCLUDE_DIR)(_DEBUG|_RELEASE)?",
}


def dropped_modules(before: Run, after: Run) -> set[str]:
    """The modules that CMake retires, and that only the old tree reads."""
    assert before.snapshot
    assert after.snapshot
    names = map(posixpath.basename, before.snapshot.inputs - after.snapshot.inputs)
    return {name.removesuffix(".cmake") for name in names} & _CACHE_ENTRIES_OF_MODULES.keys()


def quotes_the_minimum(change: Change, minimums: tuple[str, str] | None) -> bool:
    """Whether a generated file, such as a package's list of needs, only follows the minimum."""
    if not minimums or change.category != "file":
        return False
    before, _, after = change.phrase.partition(" became ")
    old, new = minimums
    return new in after and before.endswith(after.replace(new, old))


def origin(change: Change, dropped: Collection[str], accepted: Collection[str]) -> str:
    """What makes `change` as a mere side effect, in words; empty if it may be more."""
    thing = f"{change.thing.noun} {change.thing.name}"
    for module in dropped:
        if re.fullmatch(f"cache entry ({_CACHE_ENTRIES_OF_MODULES[module]})", thing):
            return f"without the module {module}"
    harmless = [p for p in change.policies if re.fullmatch(OF_POLICIES.get(p, ""), thing)]
    is_all = harmless and set(change.policies) <= {*harmless, *accepted}
    return f"with {', '.join(change.policies)}" if is_all else ""
