"""Keeps the names of what a renamed target builds, installs and exports."""

import re
from collections.abc import Iterator, Mapping, Sequence

from codemods.language.target_names import is_valid_name
from codemods.model.guards import one_holds
from codemods.model.model import Model
from codemods.model.patterns import Pattern
from codemods.model.runs import Run
from codemods.model.targets import PROPERTY_SETTERS, PropertyWrite, Target
from codemods.model.use import Taker, Use
from codemods.project.listfile import Site
from codemods.project.words import offsets_of
from codemods.rules.names.change import Change
from codemods.rules.names.conflicts import follow_listing
from codemods.rules.names.uses import CannotRename, may_edit

_MAY_BE_SHARED = ("SHARED", "MODULE", "DEFAULT", "COMPUTED")
_HAVE_A_FILE = ("EXECUTABLE", "STATIC", *_MAY_BE_SHARED)
_GETTERS = ("get_target_property", "get_property", "get_directory_property")
_OF_ANY_TARGET = ("BUILDSYSTEM_TARGETS", "ALIASED_TARGET")
_LISTS_OF_NAMES = ("LINK_LIBRARIES", "INTERFACE_LINK_LIBRARIES", *_OF_ANY_TARGET)
_READS_LINKS = re.compile(r"\$<TARGET_PROPERTY:(\S*,)?(INTERFACE_)?LINK_LIBRARIES>")


def keep(
    model: Model, rule: str, change: Change, targets: Sequence[Target], uses: Sequence[Use]
) -> None:
    takers = list(dict.fromkeys(taker for use in uses for taker in use.takers))
    headers = [taker for taker in takers if taker.site.name == "generate_export_header"]
    is_exported = any(_exports(model, taker.site) for taker in takers)
    for taker in headers:
        _keep_header(model, change, taker)
    for target in targets:
        if target.kind == "CUSTOM":
            continue
        wanted = {}
        if target.kind in _HAVE_A_FILE:
            wanted["OUTPUT_NAME"] = change.old
        if is_exported and target.kind != "ALIAS":
            wanted["EXPORT_NAME"] = change.old
        if headers or _has_export_macro(model, target):
            wanted["DEFINE_SYMBOL"] = re.sub(r"\W|^(?=\d)", "_", change.old) + "_EXPORTS"
        anchor = _anchor(model, target, change.old)
        added = {}
        for name, value in wanted.items():
            if _is_missing(model, target, anchor, name, [taker.site for taker in headers]):
                added[name] = value
        for name in added if anchor is not target.site else ():
            for site in _given_by_call(model, anchor, takers, name):
                raise CannotRename(f"{model.project.place(site)} may set its {name}, by a variable")
        if model.project.definitions(target.site.name):
            where = model.project.place(target.site)
            change.doubts.append(f"{where} runs the project's own {target.site.name}()")
        if lines := _lines(change, target, added):
            _insert(model, rule, change, target, anchor, lines)
        for site, *_ in takers:
            for name in added if site.name in _GETTERS else ():
                if any(name in model.value(site, each).words for each in site.arguments[2:]):
                    where = model.project.place(site)
                    change.doubts.append(f"{where} reads its {name}, which would be set")
    change.doubts += _doubts(model, change, targets, takers)


def _exports(model: Model, site: Site) -> bool:
    if site.name != "install":
        return site.name == "export"
    if site.definition and any("EXPORT" in each.words for each in model.project.calls("install")):
        return True  # A wrapper may be handed the keyword.
    return any("EXPORT" in model.value(site, argument).words for argument in site.arguments)


def _has_export_macro(model: Model, target: Target) -> bool:
    if target.kind != "EXECUTABLE":
        return target.kind in _MAY_BE_SHARED
    for name in ("CMAKE_ENABLE_EXPORTS", "CMAKE_EXECUTABLE_ENABLE_EXPORTS"):
        if model.project.files_with(name):
            return True
    return bool(model.targets.properties_of(target, "ENABLE_EXPORTS"))


def _keep_header(model: Model, change: Change, taker: Taker) -> None:
    """The header and its macros are named after the target, unless they have a `BASE_NAME`."""
    site = taker.site
    if "BASE_NAME" not in site.words:
        if model.value(site, site.arguments[0]).text != change.old:
            raise CannotRename(f"{model.project.place(site)} names a header after each target")
        words = f"BASE_NAME {change.old}"
        change.edits.append(site.file.add_arguments(site.command, words, site.arguments[0]))


def _is_missing(
    model: Model, target: Target, anchor: Site, name: str, headers: Sequence[Site]
) -> bool:
    """Whether there is a way on which the project does not set the property itself."""
    guards = model.guards
    writes = [w for w in model.targets.properties_of(target, name) if w.name.value == name]
    readers = headers if name == "DEFINE_SYMBOL" else ()
    ways = []
    for write in writes:
        names = {write.run.value(write.site, owner).text for owner in write.owners} - {None}
        if target.name.text in names and all(map(write.site.precedes_always, readers)):
            ways.append(guards.of(write.site, write.run.calls))
    if one_holds(ways, guards.of(target.site, target.run.calls)):
        return False
    for site in _inside(anchor, writes, readers) if anchor is not target.site else ():
        where = model.project.place(site)
        raise CannotRename(f"its {name} would have to be set before {where}, which serves others")
    return True


def _lines(change: Change, target: Target, properties: Mapping[str, str]) -> list[str]:
    lines = [f"set_target_properties({change.new} PROPERTIES"] if properties else []
    for name, value in properties.items():
        lines.append(f"  {name} {value}" if is_valid_name(value) else f'  {name} "{value}"')
    if lines:
        lines[-1] += ")"
        in_one = " ".join(map(str.strip, lines))
        lines = [in_one] if len(in_one) <= 80 or len(properties) == 1 else lines
    if change.keeps_old_name:
        site, real = target.site, change.new
        if target.kind == "ALIAS":
            # Where its target is renamed too, the edits collide, and the later is made anew.
            real = site.arguments[-1].text
            change.edits.append(site.file.replace(site.arguments[-1], real))
        lines.append(f"{site.name}({change.old} ALIAS {real})")
        change.remarks.append("the old name stays as an ALIAS")
    return lines


def _insert(
    model: Model, rule: str, change: Change, target: Target, anchor: Site, lines: list[str]
) -> None:
    """Right after the target is made, so that the project's own properties still win."""
    is_shared = anchor is not target.site and (anchor.definition or target.kind == "ALIAS")
    if is_shared or not may_edit(anchor, rule):
        raise CannotRename(f"{model.project.place(target.site)} makes other targets too")
    if not model.guards.of(target.site, target.run.calls) <= model.guards.of(anchor):
        lines = [f"if(TARGET {change.new})", *(f"  {line}" for line in lines), "endif()"]
    change.edits.append(anchor.file.insert_after(anchor.statement, "\n".join(lines)))


def _anchor(model: Model, target: Target, name: str) -> Site:
    """The command that makes this target and no other, or else the call or the loop around it."""
    if all(each.name.text == name for each in model.targets.made_by(target.site)):
        return target.site
    loops = [head for head in target.origin.enclosing() if head.name == "foreach"]
    if not loops and target.origin is target.site:
        raise CannotRename(f"{model.project.place(target.site)} makes it by a name that varies")
    return loops[-1] if loops else target.origin


def _runs_during(anchor: Site, site: Site, run: Run) -> bool:
    origin = run.calls[0] if run.calls else site
    return origin is anchor or anchor in origin.enclosing()


def _inside(
    anchor: Site, writes: Sequence[PropertyWrite], headers: Sequence[Site]
) -> Iterator[Site]:
    """Those that may run during the call or the loop."""
    yield from (write.site for write in writes if _runs_during(anchor, write.site, write.run))
    yield from (site for site in headers if site.definition or anchor in site.enclosing())


def _given_by_call(
    model: Model, anchor: Site, takers: Sequence[Taker], name: str
) -> Iterator[Site]:
    """The commands to which the call, or the loop, hands the name of a property to set."""
    for site, *_ in takers:
        if site.name in PROPERTY_SETTERS and name not in site.words:
            for run in model.runs(site, *site.arguments):
                if _runs_during(anchor, site, run):
                    if any(name in run.value(site, each).words for each in site.arguments):
                        yield site


def _doubts(
    model: Model, change: Change, targets: Sequence[Target], takers: Sequence[Taker]
) -> Iterator[str]:
    """The places where CMake turns the name into text."""
    project, old = model.project, change.old
    suffixes = [".dir", "_autogen"]
    if any(taker.site.name == "gtest_discover_tests" for taker in takers):
        suffixes.append("_TESTS")
    for suffix in suffixes:
        for site in project.sites_with(old + suffix):
            yield f"{project.place(site)} has {old}{suffix}, which CMake names after it"
    for site in project.sites_with(f"LINK_LIBRARY_OVERRIDE_{old}"):
        yield f"{project.place(site)} has a property that is named after it"
    for site in project.sites_with("LINK_LIBRARY_OVERRIDE"):
        if any("," in word and offsets_of(old, word) for word in site.words):
            yield f"{project.place(site)} has it in a list that is not rewritten"
    for target in targets:
        for write in model.targets.properties_of(target, "OUTPUT_NAME"):
            if all(Pattern() in write.run.value(write.site, each).singles for each in write.values):
                yield f"{project.place(write.site)} may empty its OUTPUT_NAME, so the file follows"
    for site, *_ in takers:
        if "OBJECTS" in site.words and site.name == "install":
            if any(target.kind == "OBJECT" for target in targets):
                yield f"{project.place(site)} installs its objects into a folder of its name"
        as_text = r"\$<TARGET_NAME(_IF_EXISTS)?:|\$<TARGET_PROPERTY:[^,]*,NAME>"
        is_read = site.name in _GETTERS and site.words[-1] == "NAME"
        if is_read or (re.search(as_text, site.command.text) and "link" not in site.name):
            yield f"{project.place(site)} turns its name into text"
    for site in project.sites_with("TARGET_PROPERTY"):
        # Without a target, the expression asks the one that it is evaluated for.
        if "$<TARGET_PROPERTY:NAME>" in site.command.text and _may_serve(model, site, targets):
            yield f"{project.place(site)} may turn its name into text"
        elif _READS_LINKS.search(site.command.text) and "link" not in site.name:
            if set(model.targets.with_users(targets)).difference(targets):
                yield f"{project.place(site)} reads the names of linked targets as text"
    for site in project.calls(*_GETTERS):
        if not _may_list(model, site, targets):
            continue
        if model.analysis(_makes_text, site):
            yield f"{project.place(site)} reads the names of targets, and makes text of them"
        elif old in model.analysis(_words_compared, site) or _tells_apart(model, site, change):
            yield f"{project.place(site)} reads the names of targets, and looks for it among them"


def _may_serve(model: Model, site: Site, targets: Sequence[Target]) -> bool:
    """False for a command that gives a private setting to other targets."""
    is_private = "PRIVATE" in site.words and {"PUBLIC", "INTERFACE"}.isdisjoint(site.words)
    if not (site.name.startswith("target_") and is_private):
        return True
    owners = model.targets.named(site, site.arguments[0])
    return not owners or any(target in owners for target in targets)


def _may_list(model: Model, getter: Site, targets: Sequence[Target]) -> bool:
    """Whether one of the targets may be among the names that the command reads."""
    if getter.file.aside or len(getter.words) < 2 or getter.words[-1] not in _LISTS_OF_NAMES:
        return False
    if getter.words[-1] in _OF_ANY_TARGET:
        return getter.words[-1] != "ALIASED_TARGET" or any(t.kind != "CUSTOM" for t in targets)
    if len(getter.words) < 3 or all(target.kind in ("EXECUTABLE", "CUSTOM") for target in targets):
        return False
    users = set(model.targets.with_users(targets)).difference(targets)
    owners = model.targets.named(getter, getter.arguments[-2 if getter.name == _GETTERS[0] else 2])
    return bool(users) and not (owners and users.isdisjoint(owners))


def _words_compared(model: Model, getter: Site) -> set[str]:
    trail, words = model.flow_of_result(getter), set[str]()
    for step in trail.steps if trail else ():
        words.update(step.site.words if step.site.name in ("if", "elseif", "list") else ())
    return words


def _tells_apart(model: Model, getter: Site, change: Change) -> bool:
    filters, _ = model.analysis(follow_listing, getter)
    return any(bool(p.search(change.old)) != bool(p.search(change.new)) for _, p in filters)


def _makes_text(model: Model, getter: Site) -> bool:
    """As a project does that writes `-l${library}` into a pkg-config file."""
    trail = model.flow_of_result(getter)
    for step in trail.steps if trail else ():
        is_bare = step.shape is not None and step.shape.is_bare
        if not (is_bare or step.site.name == "message" or "$<TARGET_" in step.site.command.text):
            return True
    holders = [name.literal for _, name in trail.variables] if trail else []
    return any(map(model.template_uses, filter(None, holders)))
