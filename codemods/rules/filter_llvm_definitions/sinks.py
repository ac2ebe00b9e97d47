"""Finds the commands that `LLVM_DEFINITIONS` reaches, and what keeps one from being rewritten."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from codemods import Site
from codemods.cst import Bracket
from codemods.language import Access, all_references, genex, references
from codemods.model import Model

VARIABLE = "LLVM_DEFINITIONS"
FUNCTION_SUFFIX = "_llvm_definitions"
SCOPES = ("PRIVATE", "PUBLIC", "INTERFACE")

_COMMANDS = frozenset(
    "add_definitions add_compile_definitions add_compile_options target_compile_definitions "
    "target_compile_options".split()
)
_OLDEST_CMAKE = (3, 5)
_LLVMS_OWN_MACRO = re.compile(r"-D(_\w+|UNICODE|LLVM_\w+)(=.*)?")
_ADVICE = "split it, and drop the macros that are already defined"


class Sink(NamedTuple):
    site: Site
    indexes: list[int]
    """The arguments that hold the value."""
    obstacle: str | None


def is_filter(definition: Site | None) -> bool:
    """Whether this is the function that the rule inserts."""
    words = definition.words if definition else []
    return words[1:] == ["command"] and words[0].lower().endswith(FUNCTION_SUFFIX)


def scope_index(site: Site, index: int) -> int:
    """Where the scope of a target command's argument is given."""
    return next((at for at in range(index - 1, 0, -1) if site.words[at] in SCOPES), 1)


def find_sinks(model: Model) -> list[Sink]:
    reached: dict[Site, set[int]] = defaultdict(set)
    for site, index in model.analysis(reached_arguments):
        reached[site].add(index)
    removal = next((site for site in reached if site.name == "remove_definitions"), None)
    sinks = []
    for site, indexes in reached.items():
        if site.name in _COMMANDS and not site.file.aside and not is_filter(site.definition):
            obstacles = [_obstacle(model, site, index) for index in sorted(indexes)]
            if removal:
                obstacles.append(
                    f"{model.project.place(removal)} removes it again as it is spelled now"
                )
            sinks.append(Sink(site, sorted(indexes), next(filter(None, obstacles), None)))
    return sorted(sinks, key=lambda sink: (sink.site.file.path, sink.site.offset))


def reached_arguments(model: Model) -> list[tuple[Site, int]]:
    return list(_reached(model))


def _reached(model: Model) -> Iterator[tuple[Site, int]]:
    for file in model.project.files:
        for site in file.sites_with(VARIABLE):
            for index, argument in enumerate(site.arguments):
                found = [] if isinstance(argument, Bracket) else all_references(argument.text)
                by_name = argument.value == VARIABLE
                if by_name:
                    is_read = Access.READ in model.role(site, index).access
                else:
                    is_read = any(r.name == VARIABLE and r.namespace != "ENV" for r, _ in found)
                if is_read:
                    yield site, index
                    trail = model.flow(site, index, by_name=by_name)
                    for step in trail.steps if trail else ():
                        if step.reference and not step.outer:
                            yield step.site, step.argument


def _obstacle(model: Model, site: Site, index: int) -> str | None:
    minimum, on_target = model.project.minimum_version(site.file), site.name.startswith("target_")
    if minimum and minimum < _OLDEST_CMAKE:
        return "the filter needs CMake 3.5; raise cmake_minimum_required and run again"
    if model.roles(site.file).is_template:
        return f"this file is a template for configure_file(); {_ADVICE}"
    if site.file.has_directive(site.command) and len(site.arguments) > 1 + 2 * on_target:
        return "splitting this command would take arguments from under its cmake-codemod comment"
    if site.name.endswith("definitions") and not on_target and (option := _late_option(site)):
        where = model.project.place(option)
        return f"the -D at {where} misses the targets above it; move it up"
    if removal := _later_removal(model, site, index):
        return (
            f"{model.project.place(removal)} may remove one of its macros, which works only once "
            f"they are split; {_ADVICE}"
        )
    word, depth = site.words[index], 0
    for earlier, following in zip(site.words[:index], site.words[1:], strict=False):
        depth = genex.depth_after(earlier, depth, following)
    if depth or "$<" in word:
        return f"it stands inside a generator expression; {_ADVICE} first"
    if not re.fullmatch(r"(-D)?(\$\{[^{}]+\}[ ;]?)+", word):
        return "it is joined to other text; give it an argument of its own and run again"
    if on_target and not _has_plain_scope(model, site, index):
        return f"its scope is not simply PRIVATE, PUBLIC or INTERFACE; {_ADVICE}"
    names = [reference.name for reference in references(word) if reference.name != VARIABLE]
    return next(filter(None, (_other_values(model, site, name) for name in names)), None)


def _late_option(sink: Site) -> Site | None:
    """A directory's option reaches only later targets, yet the filter counts it for all."""
    targets = sink.file.calls("add_executable", "add_library")
    for option in sink.file.calls("add_compile_options") if targets else ():
        if targets[0].offset < option.offset < sink.offset and "-D" in option.command.text:
            return option
    return None


def _later_removal(model: Model, sink: Site, index: int) -> Site | None:
    """`remove_definitions` does not reach a macro inside one string of several."""
    if sink.name != "add_definitions" or VARIABLE not in sink.words[index]:
        return None
    folder = os.path.join(sink.file.path.parent, "")
    below = (file for file in model.project.all_files if str(file.path).startswith(folder))
    for site in (site for file in below for site in file.calls("remove_definitions")):
        if site.unit is not sink.unit or site.offset > sink.offset:
            known = " ".join(map(str, model.value(sink, sink.arguments[index]).items)).split()
            if any(_LLVMS_OWN_MACRO.fullmatch(word) or word in known for word in site.words):
                return site
    return None


def _has_plain_scope(model: Model, site: Site, index: int) -> bool:
    if index < 2 or "BEFORE" in site.words:
        return False
    at = scope_index(site, index)
    scope, *between = (model.value(site, argument) for argument in site.arguments[at:index])
    is_one = bool(scope.items) and not scope.is_list
    return is_one and all(value.words.isdisjoint(SCOPES) for value in between)


def _other_values(model: Model, site: Site, name: str) -> str | None:
    """The filter splits all that a variable holds, which may be more than LLVM's definitions."""
    binder, writes = model.binder(site, name), model.reaching(site, name).sites
    if binder and binder.name == "foreach":
        return None
    if site.definition and (binder or not writes or any(map(model.parsed_arguments, writes))):
        calls = model.callers(site.definition)
        if other := next((call for call in calls if VARIABLE not in call.command.text), None):
            return (
                f"{model.project.place(other)} passes other values to this command; filter "
                f"{VARIABLE} before it is passed in"
            )
    carriers = {(s, s.arguments[index]) for s, index in model.analysis(reached_arguments)}
    for write in writes:
        if write.name in ("set", "list") and "REMOVE_ITEM" not in write.words:
            for argument in takewhile(lambda a: a.text != "CACHE", write.arguments):
                is_llvms = VARIABLE in argument.text or (write, argument) in carriers
                own = () if is_llvms else model.value(write, argument).items
                if any(re.search(r"^-U| [-/]|^SHELL:", str(item)) for item in own):
                    return (
                        f"{model.project.place(write)} adds a -U or an item with a space to "
                        f"{name}; keep {VARIABLE} in a variable of its own and run again"
                    )
    return None
