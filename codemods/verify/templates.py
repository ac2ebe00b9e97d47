"""Templates of CMake code that a plan edits. What they generate differs by design."""

import re
from collections import Counter
from collections.abc import Callable, Iterable

from codemods.verify.reading import scripts

_PLACEHOLDER = re.compile(r"@\w+@|\$\{\w+\}")


def edited_commands(pairs: Iterable[tuple[str, str]]) -> Callable[[str], bool]:
    """Tells a generated command that comes from one which was added to a template, or removed.

    Another placeholder alone is no edit, so the values that are filled in are still compared.
    """
    edited: set[str] = set()
    for old, new in ((_shapes(old), _shapes(new)) for old, new in pairs):
        edited.update(old - new, new - old)
    pattern = re.compile("|".join(sorted(edited)), re.DOTALL)
    return lambda command: bool(pattern.fullmatch(command.replace('"', "")))


def _shapes(code: str) -> Counter[str]:
    commands = (str(call).replace('"', "") for call in scripts.calls(code))
    return Counter(".*".join(map(re.escape, _PLACEHOLDER.split(text))) for text in commands)
