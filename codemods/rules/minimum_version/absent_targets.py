"""Whether an argument can name a target that does not exist, and why."""

import re

from codemods import cst
from codemods.language.conditions import Meaning, parse_condition
from codemods.language.signatures import is_built_in
from codemods.model.callees import Absence
from codemods.model.guards import Guard
from codemods.model.model import Model
from codemods.model.patterns import Hole, Pattern
from codemods.model.targets import Target
from codemods.model.unseen import Unseen
from codemods.project.listfile import Listfile, Site
from codemods.rules.minimum_version.triggers import Scan

_STANDS_IN = re.compile("(?i)bundle|system|external|internal|built_?in|vendor|_found")
_PACKAGES_OF_CMAKE = frozenset(
    "BISON BZip2 Boost CURL Doxygen EXPAT FLEX Freetype GLUT GTest Git JPEG Java LibXml2 MPI "
    "OpenGL OpenMP OpenSSL PNG Perl PkgConfig Protobuf PythonInterp PythonLibs SWIG TIFF Threads "
    "X11 ZLIB".split()
)
_OF_LOOPS = ("IN", "ITEMS")
_ONLY_NAMING = {"add_dependencies", "target_link_libraries"}


def is_path(argument: cst.Argument) -> bool:
    return "/" in argument.value and argument.value.startswith("${")


def absence(scan: Scan, site: Site, argument: cst.Argument) -> str:
    """The message, if the argument can name a target that is not there."""
    tested = {name for head in site.enclosing() for name in _tested_targets(head)}
    # A test for another target may stand for this one, if the project ever makes it.
    if argument.value in tested or (tested and "{" in argument.text + "".join(tested)):
        return ""
    if is_path(argument):
        return _message(argument.value, "is a file")
    if "{" in argument.text and _may_be_a_library(scan.model, site, argument):
        return _message(argument.value, "can be a plain library")
    names, targets = scan.value(site, argument).words, scan.model.targets
    if scan.asks_for_old(site) and not (names or targets.named(site, argument)):
        return _message(argument.value, "may not exist")
    for name in sorted(names):
        made = targets.named(site, name)
        may_be_later = site.name == "add_dependencies"
        if not made and not _may_be_made_unseen(scan, name):
            why = "is not made anywhere"
        elif made and not may_be_later and not any(_may_exist(scan, t, site) for t in made):
            why = "is made only later"
        elif tested or len(made) != 1 or argument.value != name:
            continue
        elif _is_optional(scan.model, made[0], site):
            why = "is made only under a condition"
        else:
            continue
        return _message(name, why)
    return ""


def _may_exist(scan: Scan, target: Target, site: Site) -> bool:
    if target.origin in scan.model.during(site, target.origin.unit):
        return scan.may_precede(target.site, site)  # Both run in one call.
    return scan.may_precede(target.origin, site)


def _tested_targets(head: Site) -> list[str]:
    condition = parse_condition(head.arguments)
    operands = condition.operands.values() if condition else ()
    return [each.argument.value for each in operands if each.meaning is Meaning.TARGET]


def _tested_words(head: Site) -> set[str]:
    """Without the operators, as two conditions that share a NOT have nothing else in common."""
    condition = parse_condition(head.arguments)
    return {word.value for word in (condition.operands if condition else head.arguments)}


def _may_be_a_library(model: Model, site: Site, argument: cst.Argument) -> bool:
    """One that was searched for, or one of all that a target links."""
    if Pattern.of(Hole.PATH) in model.value(site, argument).items:
        return True
    return (site, site.arguments.index(argument)) in model.analysis(_readers_of_links)


def _readers_of_links(model: Model) -> set[tuple[Site, int]]:
    getters = model.project.calls("get_target_property", "get_property")
    sources = [site for site in getters if any(w.endswith("LINK_LIBRARIES") for w in site.words)]
    trails = map(model.flow_of_result, sources)
    steps = (step for trail in trails if trail for step in trail.steps)
    return {(step.site, step.argument) for step in steps if step.shape and not step.outer}


def _message(name: str, why: str) -> str:
    return (
        f"the target {name} {why}, and a missing one is now an error; "
        "remove it here, or test for it with if(TARGET) after it is made"
    )


def _may_be_made_unseen(scan: Scan, name: str) -> bool:
    """By a package, by a command that is given the name, or under a computed name."""
    model = scan.model
    return (
        "::" in name
        or any(pattern.known for pattern in model.targets.computed_names(name))
        or any(_may_make_a_target(model, site, name) for site in scan.project.sites_with(name))
        or any(_may_come_from(unseen, name) for unseen in model.unseen)
        or any(
            unseen.absence is not Absence.PACKAGE
            for unseen in model.unseen
            if unseen.site.name != "include"
        )
    )


def _may_come_from(unseen: Unseen, name: str) -> bool:
    """CMake's own find modules put all their targets into a namespace."""
    return name.lower() in unseen.name.lower() and unseen.name not in _PACKAGES_OF_CMAKE


def _may_make_a_target(model: Model, site: Site, name: str) -> bool:
    """One of the project's own commands does not, if it is seen only to link the name."""
    if is_built_in(site.name) or name not in site.words:
        return not is_built_in(site.name)
    trail = model.flow(site, site.words.index(name))
    steps = trail.steps if trail and trail.is_complete else ()
    ends = {step.site.name for step in steps if not step.passes_on}
    return not (ends and ends <= _ONLY_NAMING)


def _is_optional(model: Model, target: Target, use: Site) -> bool:
    """Whether a condition that has no bearing on the use stands around the target."""
    # Where the name is linked as well, the build never worked without the target, unless the
    # system has a library of that name.
    if not model.analysis(_linked_words, use.file).isdisjoint(target.name.words):
        if not any(_STANDS_IN.search(head.command.text) for head in target.origin.enclosing()):
            return False
    held = model.guards.of(use)
    tested = {word for guard in held for head in _conditions(guard) for word in _tested_words(head)}
    # After `if(NOT TARGET)`, the target is there either way.
    tested |= target.name.words
    for guard in model.guards.of(target.site, target.run.calls) - held:
        heads = _conditions(guard)
        if any(tested.isdisjoint(head.words) for head in heads) or _may_not_loop(model, guard):
            return True
    return False


def _conditions(guard: Guard) -> list[Site]:
    """The `if()` itself, or those around a `return()` or a `break()`."""
    if not isinstance(guard.test, Site):
        return []
    heads = guard.test.enclosing() if guard.is_jump else [guard.test]
    return [head for head in heads if head.name in ("if", "elseif", "else")]


def _may_not_loop(model: Model, guard: Guard) -> bool:
    loop = guard.test
    if not isinstance(loop, Site) or loop.name != "foreach":
        return False
    lists = [f"${{{word}}}" for word in loop.words[3:]] if "LISTS" in loop.words else loop.words[1:]
    return all(model.value(loop, each).may_be_empty for each in lists if each not in _OF_LOOPS)


def _linked_words(model: Model, file: Listfile) -> set[str]:
    return {word for site in file.calls("target_link_libraries") for word in site.words[1:]}
