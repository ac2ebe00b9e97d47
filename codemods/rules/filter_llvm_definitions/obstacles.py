"""What keeps a use from being rewritten, and what its owner can do about it."""

import os
import re
from collections.abc import Iterator
from itertools import pairwise, takewhile

from codemods.language import genex
from codemods.language.references import references
from codemods.model.model import Model
from codemods.model.order import Order
from codemods.model.scopes import is_directory
from codemods.model.targets import PropertyWrite
from codemods.model.visibility import reader_of_match
from codemods.project.listfile import Site
from codemods.rules.filter_llvm_definitions.sinks import (
    SCOPES,
    VARIABLE,
    Sink,
    Source,
    find_sources,
    is_split,
)

BY_HAND = "split it by hand, and drop the macros that are already defined"
IN_TEMPLATE = f"this file is a template for configure_file(); {BY_HAND}"

_USUAL_MACRO = re.compile(
    r"_GNU_SOURCE|__STDC_\w+_MACROS|_DEBUG|_FILE_OFFSET_BITS|_LARGE\w+|_?UNICODE"
    r"|(_GLIBCXX|_LIBCPP|_CRT|_SCL|_HAS|_XOPEN|LLVM)_\w+"
)
COMPILER_FLAGS = re.compile(r"CMAKE_(?!REQUIRED)\w+_FLAGS(_\w+)?")
_CONTRARY_FLAG = re.compile(r"-U\w+|-D\w+=[^\s;]*")
_FLAG_COMMANDS = ("add_definitions", "add_compile_options", "target_compile_options")


def obstacle(model: Model, source: Source, sink: Sink) -> str | None:
    return next(_obstacles(model, source, sink), None)


def lost_match(model: Model, site: Site) -> str | None:
    """The regular expressions of code that is inserted above `site` clear `CMAKE_MATCH_<n>`."""
    if reader := reader_of_match(model, site, from_point=True):
        return (
            f"the filter would clear the CMAKE_MATCH_<n> that {model.project.place(reader)} "
            "reads; copy that to a variable after the match, and run again"
        )
    return None


def _obstacles(model: Model, source: Source, sink: Sink) -> Iterator[str]:
    if model.roles(sink.site.file).is_template:
        yield IN_TEMPLATE
    yield from _in_argument(model, sink)
    yield from _in_value(model, source, sink)
    yield from _in_removals(model, source, sink)
    yield from _in_other_flags(model, sink)
    if sink.site.name == "add_definitions" and not any(map(is_split, source.carriers)):
        yield from _in_flag_variables(model)
    for reference in references(sink.word):
        if reference.name != VARIABLE:
            yield from _in_variable(model, sink.site, reference.name)


def _in_argument(model: Model, sink: Sink) -> Iterator[str]:
    words, depth = sink.site.words, 0
    for earlier, following in pairwise(words[: sink.argument + 1]):
        depth = genex.depth_after(earlier, depth, following)
    if depth or "$<" in sink.word:
        yield f"it stands inside a generator expression; {BY_HAND}"
    if not re.fullmatch(r"(\$\{[^{}]+\}[ ;]?)+", sink.word):
        yield "it is joined to other text; give it an argument of its own and run again"
    if sink.on_target and not _has_plain_scope(model, sink):
        yield f"its scope is not simply PRIVATE, PUBLIC or INTERFACE; {BY_HAND}"


def _has_plain_scope(model: Model, sink: Sink) -> bool:
    site = sink.site
    if not sink.scope or "BEFORE" in site.words:
        return False
    arguments = site.arguments[sink.scope_index : sink.argument]
    scope, *between = (model.value(site, argument) for argument in arguments)
    is_one = bool(scope.items) and not scope.is_list
    return is_one and all(value.words.isdisjoint(SCOPES) for value in between)


def _in_value(model: Model, source: Source, sink: Sink) -> Iterator[str]:
    """The filter knows only flags that are one word each, and whose order does not count."""
    flags = model.analysis(_known_flags)
    for flag in flags:
        if flag.startswith("-U") and any(_macro(f) == flag[2:] for f in flags if f[:2] == "-D"):
            yield f"splitting it would put -D{flag[2:]} before {flag}; remove one of the two"
        elif '\\"' in flag or not flag.startswith("-"):
            yield f"it holds {flag}, which the filter would misread; pass that flag on its own"
        elif sink.takes_macros_only and not flag.startswith("-D"):
            yield f"it holds {flag}, which is no definition; pass that flag as an option"
    for carrier in source.carriers:
        if carrier.name == "string" and any(re.search(r"-D\W*$", w) for w in carrier.words[1:3]):
            yield f"{model.project.place(carrier)} takes off the -D; leave it on and run again"


def _in_removals(model: Model, source: Source, sink: Sink) -> Iterator[str]:
    place, site = model.project.place, sink.site
    for read in model.analysis(find_sources):
        for removal, _ in read.reached:
            if removal.name == "remove_definitions":
                yield f"{place(removal)} removes it again as it is spelled now; {BY_HAND} for both"

    flags = model.analysis(_known_flags)
    folder = os.path.join(site.file.path.parent, "")
    was_effective = site.name == "add_definitions" and any(map(is_split, source.carriers))
    for write in model.targets.properties("COMPILE_DEFINITIONS"):
        if not was_effective and _replaces_known_macros(model, write, sink):
            yield (
                f"{place(write.site)} replaces COMPILE_DEFINITIONS, and so the macros that the "
                f"filter takes for defined; {BY_HAND}"
            )
    for other in [] if was_effective else model.project.calls("remove_definitions"):
        is_later = other.unit is not site.unit or other.offset > site.offset
        if is_later and str(other.file.path).startswith(folder):
            if any(word.startswith("-D_") or _is_llvms(word, flags) for word in other.words):
                yield (
                    f"{place(other)} may remove one of its macros, which would start to work once "
                    f"they are split; {BY_HAND}"
                )


def _replaces_known_macros(model: Model, write: PropertyWrite, sink: Sink) -> bool:
    if write.appends or write.name.value != "COMPILE_DEFINITIONS" or not sink.stays_in_directory:
        return False
    if write.scope == "TARGET":
        # The definitions that the command itself gives the target were always replaced too.
        is_hit = (
            sink.site.name == "target_compile_options" and sink.site.words[0] in write.site.words
        )
    else:
        own, other = sink.site, write.site
        is_apart = is_directory(own.unit) and is_directory(other.unit) and not write.owners
        is_apart &= not other.file.folder.is_relative_to(own.file.folder)
        is_hit = write.scope == "DIRECTORY" and not is_apart
    return is_hit and model.runs_before(sink.site, write.site) is not Order.NEVER


def _in_other_flags(model: Model, sink: Sink) -> Iterator[str]:
    place, site, flags = model.project.place, sink.site, model.analysis(_known_flags)
    for other in model.analysis(_flag_commands):
        is_option = other.name == "add_compile_options"
        for word in other.words:
            if word.startswith("-U") and _is_llvms(word, flags):
                if model.runs_before(site, other) is not Order.ALWAYS:
                    yield f"a split may put a -D before the {word} at {place(other)}; {BY_HAND}"
            elif is_option and word.startswith("-D") and word not in flags:
                clashes = "=" in word and _is_llvms(word, flags)
                if clashes and model.runs_before(other, site) is not Order.NEVER:
                    yield (
                        f"the filter would not see the {word} at {place(other)}; pass that to "
                        "add_definitions() and run again"
                    )
            is_above = other.file is site.file and other.offset < site.offset
            if is_option and "-D" in word and is_above and site.name.endswith("definitions"):
                if not sink.on_target and _follows_a_target(model, other):
                    yield f"the -D at {place(other)} misses the targets above it; move it up"


def _in_flag_variables(model: Model) -> Iterator[str]:
    """As one string, the value comes after `CMAKE_<LANG>_FLAGS`, and once split, before them."""
    for site, flag in model.analysis(_macros_in_flag_variables):
        yield (
            f"a split would put LLVM's macros before the {flag} at {model.project.place(site)}, "
            f"which would then win; {BY_HAND}"
        )


def _macros_in_flag_variables(model: Model) -> list[tuple[Site, str]]:
    """Where those take one of LLVM's macros away, or give it a value."""
    known, found = model.analysis(_known_flags), []
    for file in model.project.files_with_part("_FLAGS"):
        offsets = [flag.start() for flag in _CONTRARY_FLAG.finditer(file.text)]
        for site in filter(None, dict.fromkeys(map(file.site_at, offsets))):
            if site.name in ("set", "string") and any(
                map(COMPILER_FLAGS.fullmatch, site.words[:2])
            ):
                for flag in _CONTRARY_FLAG.findall(" ".join(site.words)):
                    if flag not in known and _is_llvms(flag, known):
                        found.append((site, flag))
    return found


def _follows_a_target(model: Model, site: Site) -> bool:
    for target in model.targets.all:
        origin = target.origin
        if target.kind != "CUSTOM" and origin.file is site.file and origin.offset < site.offset:
            return True
    return False


def _flag_commands(model: Model) -> list[Site]:
    """Those in files that may have a `-U`, or a `-D` among the options."""
    found: list[Site] = []
    for file in model.project.files_naming_any(_FLAG_COMMANDS):
        if "-U" in file.text or "add_compile_options" in file.lowered:
            found += file.calls(*_FLAG_COMMANDS)
    return found


def _in_variable(model: Model, site: Site, name: str) -> Iterator[str]:
    """A variable may hold more than LLVM's definitions."""
    binder, writes = model.binder(site, name), model.reaching(site, name).sites
    if binder and binder.name == "foreach":
        return
    if site.definition and (binder or not writes or any(map(model.parsed_arguments, writes))):
        for call in model.callers(site.definition):
            if VARIABLE not in call.command.text:
                yield (
                    f"{model.project.place(call)} passes other values to this command; filter "
                    f"{VARIABLE} before it is passed in"
                )
    reached = {sink for source in model.analysis(find_sources) for sink in source.reached}
    for write in writes:
        if write.name in ("set", "list") and "REMOVE_ITEM" not in write.words:
            for at, argument in enumerate(takewhile(lambda a: a.text != "CACHE", write.arguments)):
                is_llvms = VARIABLE in argument.text or Sink(write, at) in reached
                own = () if is_llvms else model.value(write, argument).items
                if any(re.search(r"^-U| [-/]|^SHELL:", str(item)) for item in own):
                    yield (
                        f"{model.project.place(write)} adds a -U or an item with a space to "
                        f"{name}; keep {VARIABLE} in a variable of its own and run again"
                    )


def option_handlers(model: Model) -> list[Site]:
    return [s for s in model.project.sites_with("HandleLLVMOptions") if s.name == "include"]


def _known_flags(model: Model) -> list[str]:
    """What the project itself spells out as a part of the value."""
    flags = []
    for write in model.project.sites_with(VARIABLE):
        at = 0 if write.name == "set" else 1
        is_added = write.name == "set" or write.words[:1] == ["APPEND"]
        if is_added and write.words[at : at + 1] == [VARIABLE]:
            rest = write.arguments[at + 1 :]
            for argument in takewhile(lambda a: a.text not in ("CACHE", "PARENT_SCOPE"), rest):
                text = "" if "${" in argument.text else model.value(write, argument).literal or ""
                flags += text.replace(";", " ").split()
    return flags


def _macro(flag: str) -> str:
    return re.sub(r"^-[DU]|=.*", "", flag)


def _is_llvms(flag: str, known: list[str]) -> bool:
    name = _macro(flag)
    is_known = any(other.startswith("-D") and _macro(other) == name for other in known)
    return is_known or bool(_USUAL_MACRO.fullmatch(name))
