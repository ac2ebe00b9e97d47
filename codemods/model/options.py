"""Finds a project's options, also those that its own wrappers declare."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from codemods.language.conditions import truth
from codemods.language.roles import Access
from codemods.model.call_graph import CallGraph
from codemods.model.passed_names import PassedNames
from codemods.project.listfile import Site
from codemods.project.project import Project

_NAME = re.compile(r"[0-9]*[A-Za-z_][A-Za-z0-9_.+-]*")
_PASSED_ON = re.compile(r"\$\{\w+\}")


class Option(NamedTuple):
    """The argument that gives an option its name."""

    site: Site
    argument: int

    @property
    def name(self) -> str:
        """As it is written."""
        return self.site.words[self.argument]

    @property
    def is_computed(self) -> bool:
        return not _NAME.fullmatch(self.name)


def find_options(project: Project, graph: CallGraph, passed: PassedNames) -> list[Option]:
    """Those in files nearer to the top come first."""
    found: list[Option] = []
    wrappers: list[Site] = []
    for site in project.calls("option", "cmake_dependent_option"):
        if site.definition and site.words and _PASSED_ON.fullmatch(site.words[0]):
            wrappers.append(site.definition)
        elif site.words:
            found.append(Option(site, 0))
    found += _through(wrappers, graph, passed)
    return sorted(dict.fromkeys(found), key=_nearness)


def _nearness(option: Option) -> tuple[int, str, int]:
    path = option.site.file.path
    return len(path.parts), str(path), option.site.offset


def _through(wrappers: list[Site], graph: CallGraph, passed: PassedNames) -> Iterator[Option]:
    pending = list(dict.fromkeys(wrappers))
    for wrapper in pending:
        code = wrapper.statement.code
        # Where the wrapper picks its arguments apart, the later ones are no names.
        takes_one = "ARGN" in code and "foreach" not in code.lower()
        for call in graph.callers(wrapper):
            for index, word in enumerate(call.words):
                if not (_NAME.fullmatch(word) or "{" in word) or truth(word) is not None:
                    continue
                name = passed.of(call, index)
                if not name or Access.OPTION not in name.access:
                    continue
                if not (call.definition and _PASSED_ON.fullmatch(word)):
                    yield Option(call, index)
                elif call.definition not in pending:
                    pending.append(call.definition)
                if takes_one and index >= len(wrapper.words) - 1:
                    break
