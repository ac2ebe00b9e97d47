"""The commands that give a version, and how each is raised."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from codemods import cst
from codemods.cst.lines import comment_above
from codemods.language.policies import Version, VersionRange, policies_between
from codemods.model.graphs import reachable
from codemods.model.model import Model
from codemods.model.use import Use
from codemods.project.edits import Edit
from codemods.project.listfile import Listfile, Site
from codemods.project.project import Project

VERSION_COMMANDS = ("cmake_minimum_required", "cmake_policy")
OLDEST_FOR_CMAKE_4 = (3, 5)
OLDEST_WITHOUT_WARNING = (3, 10)
_BEFORE_POLICIES = VersionRange((2, 4), (2, 4))
_RUNNING_CMAKE = (99,)
_IS_GIVEN = re.compile(r"\$\{CMAKE_(M[A-Z_]+_)?VERSION\}|@")
"""By the running CMake, or by the project that fills in a template."""
_PACKAGE_FILE = re.compile(r"(?i)(config|targets)(-?version)?(\.in)?\.cmake(\.in)?$")


def spelled(version: Version) -> str:
    return ".".join(map(str, version))


def _is_below(one: Version, other: Version) -> bool:
    return (*one, 0, 0, 0)[:4] < (*other, 0, 0, 0)[:4]


@cache
def parse(text: str) -> VersionRange | None:
    """An upper end that is computed is taken to be the running CMake's version."""
    lower, _, upper = text.partition("...")
    if "$" in upper and (start := VersionRange.parse(lower)):
        return start._replace(upper=_RUNNING_CMAKE)
    return None if re.search("[$@]", text) else VersionRange.parse(text)


@cache
def raised(text: str, goal: VersionRange) -> str:
    """A version or a range, with neither end below the goal's."""
    old = parse(text)
    assert old
    lower, _, upper = text.partition("...")
    is_too_low = _is_below(old.lower, goal.lower)
    if not is_too_low and not _is_below(old.upper, goal.upper):
        return text
    if is_too_low or ".." in lower:
        lower = spelled(max(old.lower, goal.lower))
    if _is_below(old.upper, goal.upper):
        upper = spelled(goal.upper)
    is_range = _is_below(max(old.lower, goal.lower), max(old.upper, goal.upper))
    return f"{lower}...{upper}" if is_range else lower


class Minimum(NamedTuple):
    """A `cmake_minimum_required()` or `cmake_policy(VERSION)`, or a `project()` that lacks one."""

    site: Site
    holder: Site
    """The command that spells the version: this one, or the `set()` of its variable."""
    argument: cst.Argument | None
    moves_above: Site | None = None
    is_for_consumers: bool = False
    """Other projects read the file with a CMake of their own, so only its upper end rises."""

    @property
    def old(self) -> VersionRange:
        return (self.argument and parse(self.argument.value)) or _BEFORE_POLICIES

    def text_at(self, goal: VersionRange) -> str:
        if self.is_for_consumers:
            goal = goal._replace(lower=self.old.lower)
        return raised(self.argument.value, goal) if self.argument else str(goal)

    def at(self, goal: VersionRange) -> VersionRange:
        return parse(self.text_at(goal)) or goal

    def edits(self, goal: VersionRange) -> list[Edit]:
        file, new = self.site.file, self.text_at(goal)
        if not self.argument:
            assert self.moves_above
            code = f"cmake_minimum_required(VERSION {new})"
            return [file.insert_before(self.moves_above.statement, code, -2)]
        text = self.argument.text.replace(self.argument.value, new)
        number = self.holder.file.replace(self.argument, text)
        if not self.moves_above:
            return [number] if text != self.argument.text else []
        cut, code = file.cut(self.site.statement)
        if self.holder is self.site:
            code = code[: number.start - cut.start] + text + code[number.end - cut.start :]
        if comment_above(self.moves_above.statement):
            code += file.style.newline
        paste = file.insert_before(self.moves_above.statement, "", -2)._replace(text=code)
        return [cut, paste] if self.holder is self.site else [cut, paste, number]

    def insert_below(self, code: str) -> Edit:
        if self.moves_above:
            return self.site.file.insert_before(self.moves_above.statement, code, -1)
        return self.site.file.insert_after(self.site.statement, code)


class Obstacle(NamedTuple):
    """Why a version is left as it is, or where it is."""

    site: Site
    message: str
    holds_version: bool = False


def version_argument(site: Site) -> cst.Argument | None:
    is_given = "VERSION" in site.words[:-1]
    return site.arguments[site.words.index("VERSION") + 1] if is_given else None


def is_for_consumers(model: Model, file: Listfile) -> bool:
    """Whether the file, or what is made from it, is part of an installed package."""
    if file.is_directory:
        return False
    if _PACKAGE_FILE.search(file.path.name) and not model.callers(file):
        return True
    if model.roles(file).is_installed:
        return True
    made = file.path.name.removesuffix(".in")
    return made != file.path.name and any(
        site.name == "install" and "FILES" in site.words
        for site in model.project.sites_naming(made)
    )


def find_minimums(
    project: Project, model: Model, target: VersionRange
) -> Iterator[Minimum | Obstacle]:
    sites = project.calls(*VERSION_COMMANDS)
    for site in sites:
        if not site.file.aside and (argument := version_argument(site)):
            if parse(argument.value):
                minimum = Minimum(site, site, argument, None, is_for_consumers(model, site.file))
                yield from _placed(minimum, model, target)
            else:
                yield from _in_variable(site, argument, model, target)
    stating = [site.unit for site in sites if version_argument(site)]
    with_version = set(reachable(stating, lambda unit: [c.unit for c in model.callers(unit)]))
    for site in project.calls("project"):
        file = site.file
        if file in with_version or file.aside or site is not file.calls("project")[0]:
            continue
        if [root.file for root in project.roots(file)] == [file] and not model.callers(file):
            yield Minimum(site, site, None, _first_to_depend_on_it(file))


def _in_variable(
    site: Site, argument: cst.Argument, model: Model, target: VersionRange
) -> Iterator[Minimum | Obstacle]:
    values = model.value(site, argument).words
    is_of_a_project = site.name == "cmake_minimum_required" and site.file.is_directory
    if is_of_a_project and not any(map(parse, values)) and not _IS_GIVEN.search(argument.value):
        message = "this version cannot be worked out; write it out here, and run again"
        yield Obstacle(site, message, holds_version=True)
    if not (too_low := sorted(v for v in values if parse(v) and raised(v, target) != v)):
        return
    name = argument.value.removeprefix("${").removesuffix("}")
    is_name = bool(re.fullmatch(r"\w+", name))
    # Most other uses are spelled out, which is much quicker to see.
    holder = is_name and _only_write(model.spelled_uses(name)) and _only_write(model.uses(name))
    if holder and holder.name == "set" and holder.words[1:] == too_low and not holder.file.aside:
        yield from _placed(Minimum(site, holder, holder.arguments[1]), model, target)
    else:
        yield Obstacle(
            site,
            f"the version {too_low[0]} comes from a variable that has other uses or values; "
            "write it out here, and run again",
            holds_version=True,
        )


def _only_write(uses: list[Use]) -> Site | None:
    """If the variable is set once, and serves only as a version."""
    writes = [use.site for use in uses if use.writes]
    is_only_version = all(use.writes or use.site.name in VERSION_COMMANDS for use in uses)
    return writes[0] if len(writes) == 1 and is_only_version else None


def _placed(minimum: Minimum, model: Model, target: VersionRange) -> Iterator[Minimum | Obstacle]:
    """The minimum, to be moved if it stands below `project()`."""
    site, file = minimum.site, minimum.site.file
    starts = file.calls("project", "cmake_minimum_required")
    is_late = site in starts and not any(s.name != "project" for s in starts[: starts.index(site)])
    is_raised = bool(minimum.edits(target))
    if not is_late or site is starts[0] or (model.callers(file) and not is_raised):
        yield minimum
        return
    first = _first_to_depend_on_it(file)
    implied = policies_between((), minimum.at(target).upper)
    # The call resets these, which it would no longer do from above them.
    resets = any(
        other.offset < site.offset and not set(other.words[1:2]) <= set(implied)
        for other in file.calls("cmake_policy")
    )
    is_set_later = minimum.holder is not site and minimum.holder.offset > first.offset
    if not (resets or is_set_later or site.parent):
        yield minimum._replace(moves_above=first)
        return
    yield minimum
    if not model.callers(file):
        yield Obstacle(site, "CMake 4 warns that this stands below project(); move it up by hand")


def _first_to_depend_on_it(file: Listfile) -> Site:
    first = file.calls("project", "cmake_policy")[0]
    return [first, *first.enclosing()][-1].opener
