"""From a manifest's entries to the tasks of one run."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from codemods.bulk.locations import Location
from codemods.bulk.manifest import Entry
from codemods.bulk.names import digest, slug
from codemods.errors import UsageError, did_you_mean

if TYPE_CHECKING:
    from codemods.verify import Options


@dataclass(frozen=True)
class Task:
    entry: Entry
    id: str
    """Names the repository's files in the workspace. The rest of the manifest does not alter it."""
    name: str
    branch: str
    verify: "Options | None" = None


class Shard(NamedTuple):
    number: int
    total: int

    @classmethod
    def parse(cls, text: str) -> "Shard":
        found = re.fullmatch(r"(\d{1,9})/(\d{1,9})", text.strip())
        if not found or not 1 <= int(found[1]) <= int(found[2]):
            raise UsageError(f"--shard takes I/N with I from 1 to N, such as 2/4, not '{text}'")
        return cls(int(found[1]), int(found[2]))

    def part(self, tasks: Sequence[Task]) -> Sequence[Task]:
        return tasks[self.number - 1 :: self.total]


def make_tasks(entries: Sequence[Entry], branch: str) -> list[Task]:
    """An entry that repeats another counts once. Others of one repository get their own branch."""
    tasks: dict[str, Task] = {}
    taken: dict[tuple[str, str], Entry] = {}
    for entry in entries:
        identity = entry.location.identity
        key = digest([identity, entry.ref, entry.subdirectory, entry.branch], 8)
        if earlier := tasks.get(key):
            if (earlier.entry.overrides, earlier.entry.verify) != (entry.overrides, entry.verify):
                raise UsageError(f"{entry.source}: repeats {earlier.entry.source} with other keys")
            continue
        own = entry.branch or branch
        if (identity, own) in taken and not entry.branch:
            own = branch + "-" + slug(f"{entry.ref or ''} {entry.subdirectory}")
        if (other := taken.setdefault((identity, own), entry)) is not entry:
            raise UsageError(f"{entry.source}: has the same branch as {other.source}; set branch")
        tasks[key] = Task(entry, f"{slug(entry.location.parts[-1])}-{key}", "", own)
    return _named(list(tasks.values()))


def _named(tasks: list[Task]) -> list[Task]:
    """Each name has as many of the last parts of its address as tell it from the others."""

    def name(task: Task, length: int) -> str:
        entry = task.entry
        extras = zip(":@#", (entry.subdirectory, entry.ref, entry.branch), strict=True)
        return "/".join(entry.location.parts[-length:]) + "".join(m + t for m, t in extras if t)

    names: dict[str, str] = {}
    for length in range(1, max(len(task.entry.location.parts) for task in tasks) + 1):
        counts = Counter(name(task, length) for task in tasks)
        for task in tasks:
            if counts[name(task, length)] == 1:
                names.setdefault(task.id, name(task, length))
    return [replace(task, name=names.get(task.id, task.id)) for task in tasks]


def select(tasks: Sequence[Task], only: Sequence[str], limit: int | None) -> list[Task]:
    wanted = {task.id for pattern in only for task in _matching(tasks, pattern)}
    return [task for task in tasks if not only or task.id in wanted][:limit]


def _matching(tasks: Sequence[Task], pattern: str) -> list[Task]:
    asked = Location.parse(pattern, [Path.cwd()])

    def matches(task: Task) -> bool:
        location = task.entry.location
        tails = ["/".join(location.parts[start:]) for start in range(len(location.parts))]
        spellings = [task.name, task.id, location.address, *tails, *(f"{t}.git" for t in tails)]
        return asked.identity == location.identity or any(
            text == pattern or fnmatchcase(text, pattern) for text in spellings
        )

    if found := list(filter(matches, tasks)):
        return found
    shown = asked.redact(pattern)
    hint = did_you_mean(shown, [task.name for task in tasks])
    raise UsageError(f"--only {shown}: no repository of the manifest matches{hint}")
