"""The `cmake_policy(SET)` commands, and how they go with what is there only for them."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from codemods import cst
from codemods.language.policies import BY_MINIMUM, VersionRange, introduced_in, policies_between
from codemods.model.model import Model
from codemods.project.edits import Edit
from codemods.project.listfile import Listfile, Site
from codemods.project.project import Project
from codemods.rules.minimum_version.minimums import OLDEST_FOR_CMAKE_4

_KNOWN = frozenset(policies_between((), (99,)))
_FIRST_WITH_RANGES = (3, 12)
_LAST_DEPRECATED = "CMP0161"
_RULER = r"(?>(?:[ \t]*#[^\w\n]*\n)*)"
_TITLE = r"[ \t]*#[^\w\n]*(?:\w+ ){0,2}polic(?:y|ies)(?: \w+)?[^\w\n]*\n"
_HEADING = re.compile(rf"(?i)(?:(?<=\n\n)|(?<=\n\r\n)){_RULER}{_TITLE}{_RULER}(?:[ \t\r]*\n)+")
_SETS_POLICIES = re.compile("cmake_policy|cmake_minimum|no_policy_scope", re.IGNORECASE)


class PolicyLine(NamedTuple):
    site: Site
    policies: list[str]
    """Several, in a loop."""
    is_old: bool

    @property
    def is_refused(self) -> bool:
        """Whether CMake 4 stops at it."""
        return self.is_old and introduced_in(self.policies[0]) <= OLDEST_FOR_CMAKE_4

    @property
    def is_deprecated(self) -> bool:
        return self.is_old and not is_old_quiet(self.policies[0])


def is_old_quiet(policy: str) -> bool:
    """Whether the newest CMake takes OLD for the policy without a warning."""
    return policy not in BY_MINIMUM and policy > _LAST_DEPRECATED


def find_policy_lines(project: Project, model: Model) -> Iterator[PolicyLine]:
    for site in project.calls("cmake_policy"):
        if site.words[::2] in (["SET", "OLD"], ["SET", "NEW"]):
            value = model.value(site, site.arguments[1])
            if value.words and value.words <= _KNOWN and value.is_known:
                yield PolicyLine(site, sorted(value.words), site.words[2] == "OLD")


def implies(version: VersionRange, policy: str) -> bool:
    """A CMake from before ranges takes the lower end for the whole."""
    since = introduced_in(policy)
    return since <= (version.upper if since >= _FIRST_WITH_RANGES else version.lower)


def cuts(file: Listfile, sites: Collection[Site], beside: Sequence[Edit]) -> list[Edit]:
    """Takes out the commands, with the comments, guards and scopes that are only for them."""
    going = [*sites, *_idle_scopes(file, set(sites))]
    commands = [site.command for site in going]
    edits = file.remove_statements(commands, beside, _is_about_what_goes)
    if headings := list(_empty_headings(file, edits)):
        edits = file.remove_statements(commands, [*beside, *headings], _is_about_what_goes)
    return headings + edits


def _empty_headings(file: Listfile, edits: Sequence[Edit]) -> Iterator[Edit]:
    """A "# Policies" that stands apart goes when no policy is left below it."""
    cut_ends = {edit.start: edit.end for edit in edits if edit.end > edit.start and not edit.text}
    for heading in _HEADING.finditer(file.text) if cut_ends else ():
        end = heading.end()
        while end in cut_ends:
            end = cut_ends[end]
        following = re.split(r"\n\s*\n", file.text[end:].lstrip(), maxsplit=1)[0]
        if end > heading.end() and "polic" not in following.lower():
            yield Edit(file.path, heading.start(), heading.end(), "")


def _is_about_what_goes(comment: str, following: cst.Statement) -> bool:
    if "cmake_policy" in following.code.lower():
        return "policies" not in comment.lower()
    return bool(re.search(r"polic|cmp\d", comment.lower()))


def _idle_scopes(file: Listfile, going: set[Site]) -> Iterator[Site]:
    """Each `cmake_policy(PUSH)` and `POP` that were there only for commands that go."""
    push, is_first = None, False
    for site in file.sites if going else ():
        verb = site.words[:1] if site.name == "cmake_policy" else None
        if verb == ["PUSH"]:
            push, is_first = site, True
        elif verb == ["POP"]:
            if push and not is_first and push.parent is site.parent:
                yield from (push, site)
            push = None
        elif site in going:
            is_first = False
        elif push and site.name not in ("if", "foreach"):
            if is_first or _SETS_POLICIES.search(site.command.text):
                push = None
