"""Finds a project's options, also those that its own wrappers declare."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from codemods.language.references import references
from codemods.language.variables import OPTION_COMMANDS, Access
from codemods.project.entries import Entries
from codemods.project.project import Project
from codemods.project.sites import Site
from codemods.project.values import Evaluator, known_parts
from codemods.rules.rename_options.passing import Passages
from codemods.rules.rename_options.uses import NAME

_CONSTANT = re.compile(r"(?i)ON|OFF|TRUE|FALSE|YES|NO|Y|N|[01]")


class Declaration(NamedTuple):
    site: Site
    argument: int
    is_computed: bool = False

    @property
    def name(self) -> str:
        return self.site.words[self.argument]


def options(project: Project) -> list[Declaration]:
    """The declarations in files that may be rewritten, in the order of the source."""
    found: list[Declaration] = []
    wrappers: list[Site] = []
    for site in project.calls(*OPTION_COMMANDS):
        if not site.arguments:
            continue
        if site.definition and re.fullmatch(r"\$\{\w+\}", site.words[0]):
            wrappers.append(site.definition)
        else:
            found.append(Declaration(site, 0, not NAME.fullmatch(site.words[0])))
    found += _through(project, wrappers)
    editable = [declaration for declaration in found if not declaration.site.file.aside]
    return sorted(dict.fromkeys(editable), key=lambda d: (_nearness(d.site), d.site.offset))


def _nearness(site: Site) -> tuple[int, str]:
    return len(site.file.path.parts), str(site.file.path)


def _through(project: Project, wrappers: list[Site]) -> Iterator[Declaration]:
    entries, passages = project.analysis(Entries), project.analysis(Passages)
    seen = set(wrappers)
    pending = list(dict.fromkeys(wrappers))
    for wrapper in pending:
        for call in entries.of(wrapper):
            for index, word in enumerate(call.words):
                if not (NAME.fullmatch(word) or references(word)) or _CONSTANT.fullmatch(word):
                    continue
                passage = passages.of(call, index)
                if not passage or Access.OPTION not in passage.access:
                    continue
                if call.definition and re.fullmatch(r"\$\{\w+\}", word):
                    pending += {call.definition} - seen
                    seen.add(call.definition)
                else:
                    yield Declaration(call, index, not NAME.fullmatch(word))
                # Where the wrapper picks its arguments apart, the later ones are no names.
                if "ARGN" in wrapper.statement.code and index >= len(wrapper.words) - 1:
                    if "foreach" not in wrapper.statement.code.lower():
                        break


def known_starts(project: Project, declaration: Declaration) -> set[str]:
    """How a computed name can begin."""
    values = project.analysis(Evaluator).text(declaration.site, declaration.name)
    return {known_parts(value)[0] for value in values}


def has_swapped_arguments(site: Site) -> bool:
    """`option(X ON "text")` takes ON for its help, and the text for a value that is not true."""
    words = site.words
    if site.name != "option" or len(words) != 3 or not _CONSTANT.fullmatch(words[1]):
        return False
    return not _CONSTANT.fullmatch(words[2]) and not re.fullmatch(r"\$\{\w+\}", words[2])
