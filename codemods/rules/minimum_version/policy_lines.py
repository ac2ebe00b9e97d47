"""The `cmake_policy(SET)` commands, and how they go with what is there only for them."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from codemods import cst
from codemods.language.policies import VersionRange, introduced_in, policies_between
from codemods.model.model import Model
from codemods.project.edits import Edit
from codemods.project.listfile import Listfile, Site
from codemods.project.project import Project
from codemods.rules.minimum_version import lines
from codemods.rules.minimum_version.minimums import OLDEST_FOR_CMAKE_4

_KNOWN = frozenset(policies_between((), (99,)))
_FIRST_WITH_RANGES = (3, 12)
_LAST_DEPRECATED = "CMP0161"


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
        return self.is_old and self.policies[0] <= _LAST_DEPRECATED


def find_policy_lines(project: Project, model: Model) -> Iterator[PolicyLine]:
    for site in project.calls("cmake_policy"):
        if site.words[::2] in (["SET", "OLD"], ["SET", "NEW"]):
            value = model.value(site, site.arguments[1])
            if value.words and value.words <= _KNOWN and len(value.words) == len(value.items):
                yield PolicyLine(site, sorted(value.words), site.words[2] == "OLD")


def implies(version: VersionRange, policy: str) -> bool:
    """A CMake from before ranges takes the lower end for the whole."""
    since = introduced_in(policy)
    return since <= (version.upper if since >= _FIRST_WITH_RANGES else version.lower)


def cuts(file: Listfile, sites: Collection[Site]) -> list[Edit]:
    """Takes out the commands, the guards that they leave empty, and the comments on both."""
    return _cuts_in(file, file.module.body, {site.offset for site in sites})


def _goes(statement: cst.Statement, offsets: set[int]) -> bool:
    if isinstance(statement, cst.Command):
        return statement.offset in offsets
    inner = [each for clause in statement.clauses for each in clause.body]
    is_guard = isinstance(statement, cst.If | cst.Foreach) and bool(inner)
    return is_guard and all(_goes(each, offsets) for each in inner)


def _cuts_in(file: Listfile, body: Sequence[cst.Statement], offsets: set[int]) -> list[Edit]:
    going = [_goes(statement, offsets) for statement in body]
    for push, pop in _idle_scopes(body, going):
        going[push] = going[pop] = True
    edits = []
    for index, statement in enumerate(body):
        if going[index]:
            is_own = _owns_its_comment(
                statement, zip(body[index + 1 :], going[index + 1 :], strict=True)
            )
            edits.append(lines.cut(file, statement, with_comment=is_own))
        elif isinstance(statement, cst.Block):
            edits += [
                e for clause in statement.clauses for e in _cuts_in(file, clause.body, offsets)
            ]
    return edits


def _owns_its_comment(statement: cst.Statement, rest: Iterable[tuple[cst.Statement, bool]]) -> bool:
    """False if the comment may also be about code of the same paragraph that stays."""
    comment = lines.comment_above(statement).lower()
    for other, goes in rest:
        if "\n" in (other if isinstance(other, cst.Command) else other.head).leading:
            break
        if not goes:
            is_setting = "cmake_policy" in other.code.lower()
            return (
                "policies" not in comment
                if is_setting
                else bool(re.search(r"polic|cmp\d", comment))
            )
    return True


def _idle_scopes(body: Sequence[cst.Statement], going: list[bool]) -> Iterator[tuple[int, int]]:
    """Each `cmake_policy(PUSH)` and `POP` that were there only for commands that go."""
    push = None
    for index, statement in enumerate(body):
        code = (
            statement.text.lower() if isinstance(statement, cst.Command) else statement.code.lower()
        )
        if re.match(r"cmake_policy\s*\(\s*push", code):
            push = index
        elif re.match(r"cmake_policy\s*\(\s*pop", code):
            if push is not None and going[push + 1]:
                yield push, index
            push = None
        elif not going[index] and re.search("cmake_policy|cmake_minimum|no_policy_scope", code):
            push = None
