"""Decides where the value is filtered, and where splitting it is enough."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from codemods.cst import Unquoted
from codemods.model.model import Model
from codemods.project.listfile import Site
from codemods.rules.filter_llvm_definitions.obstacles import BY_HAND, lost_match, obstacle
from codemods.rules.filter_llvm_definitions.plain_consumers import follows_the_manual
from codemods.rules.filter_llvm_definitions.sinks import (
    COMMANDS,
    REFERENCE,
    Sink,
    Source,
    earlier_split,
    find_sources,
    is_split,
    written_by,
)

_MOST_CALLS = 3
_LEAVES_SCOPE = frozenset({"PARENT_SCOPE", "CACHE"})


class Point(NamedTuple):
    """A command that is to get the filtered value: a sink, or the source of its sinks."""

    site: Site
    arguments: tuple[int, ...]
    sinks: tuple[Sink, ...]
    filters: bool = False
    """False if the value is only split."""
    obstacle: str | None = None

    @property
    def word(self) -> str:
        return self.site.words[self.arguments[0]]


def find_points(model: Model, rule: str) -> list[Point]:
    by_site: dict[Site, Point] = {}
    for source in model.analysis(find_sources):
        for point in _points(model, source, rule):
            point = point._replace(obstacle=point.obstacle or lost_match(model, point.site))
            earlier = by_site.get(point.site)
            by_site[point.site] = _joined(earlier, point) if earlier else point
    return sorted(by_site.values(), key=lambda point: (point.site.file.path, point.site.offset))


def _joined(first: Point, second: Point) -> Point:
    reason = first.obstacle or second.obstacle
    if first.word != second.word:
        reason = reason or "the command gets it in two forms; pass it once and run again"
    arguments = tuple(sorted({*first.arguments, *second.arguments}))
    sinks = tuple(dict.fromkeys(first.sinks + second.sinks))
    return Point(first.site, arguments, sinks, first.filters and second.filters, reason)


def _points(model: Model, source: Source, rule: str) -> Iterator[Point]:
    sinks = [s for s in source.sinks if not s.site.file.is_suppressed(rule, s.site.offset)]
    if not sinks or source.site.file.is_suppressed(rule, source.site.offset):
        return
    splits = [
        *filter(is_split, source.carriers),
        *filter(None, [earlier_split(model, source.site)]),
    ]
    # CMake itself drops exact repeats, but after these the quotes in a value are gone.
    loses_quotes = any(s.name == "separate_arguments" and s.words[1:] for s in splits)
    wanting = [
        sink
        for sink in sinks
        if not splits or sink.stays_in_directory or (loses_quotes and sink.scope != "INTERFACE")
    ]
    if not wanting:
        return
    if splits and all(follows_the_manual(model, source.site, sink) for sink in wanting):
        return
    obstacles = {sink: obstacle(model, source, sink) for sink in wanting}
    if sinks == source.sinks and not any(obstacles.values()) and _feeds_only_sinks(model, source):
        # A consumer may lack the macros of this directory, so it needs the whole value.
        filters = all(sink.stays_in_directory for sink in sinks)
        yield Point(source.site, (source.argument,), tuple(sinks), filters)
    elif len(wanting) > _MOST_CALLS:
        reason = next(filter(None, obstacles.values()), f"it has other uses too; {BY_HAND}")
        reason = f"the value goes on to {len(wanting)} commands, and {reason}"
        yield Point(source.site, (source.argument,), tuple(sinks), obstacle=reason)
    else:
        for sink, problem in obstacles.items():
            if splits and not sink.stays_in_directory and not needless_split(model, sink.site):
                where = model.project.place(splits[0])
                problem = (
                    problem or f"{where} strips the quotes from its values; split at -D instead"
                )
            yield Point(sink.site, (sink.argument,), (sink,), sink.stays_in_directory, problem)


def needless_split(model: Model, site: Site) -> Site | None:
    """A split of `LLVM_DEFINITIONS` in place that serves no other command."""
    split = earlier_split(model, site)
    if not split or not split.precedes_always(site) or model.roles(site.file).is_installed:
        return None
    if split.file.has_directive(split.command):
        return None
    name = written_by(split) or ""
    is_plain = split.words[-1] in (name, REFERENCE) and REFERENCE in site.words
    is_only_reader = model.readers(split, name) == [site] and not model.template_uses(name)
    return split if is_plain and is_only_reader else None


def _feeds_only_sinks(model: Model, source: Source) -> bool:
    """Whether the source can hand on a shorter list without anything else noticing."""
    site = source.site
    if site.words[source.argument] != REFERENCE or not (_copies(site) or is_split(site)):
        return False
    roles = model.roles(site.file)
    if not source.is_complete or roles.is_installed or roles.is_template:
        return False
    if any(sink.site.name == "add_compile_definitions" for sink in source.sinks):
        # That command needs another spelling than all others do.
        if any(s.site.name not in ("add_compile_definitions", "message") for s in source.steps):
            return False
    for step in source.steps:
        argument = step.site.arguments[step.argument]
        is_whole = isinstance(argument, Unquoted) and re.fullmatch(r"\$\{\w+\}|\w+", argument.text)
        takes_list = is_whole and (step.site.name in COMMANDS or _copies(step.site))
        if step.site.file.aside or not (takes_list or step.site.name == "message"):
            return False
    names = {name for carrier in source.carriers if (name := written_by(carrier))}
    return not any(
        f"@{name}@" in text or f"${{{name}}}" in text
        for name in names
        for text in model.other_files_with(name).values()
    )


def _copies(site: Site) -> bool:
    """Whether it puts items into a variable that only this directory and those below it see."""
    if site.name == "list":
        return site.words[0] in ("APPEND", "PREPEND", "REMOVE_ITEM", "REMOVE_DUPLICATES")
    return site.name in ("set", "foreach") and _LEAVES_SCOPE.isdisjoint(site.words)
