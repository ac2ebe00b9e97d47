"""The project's functions and macros: which of them a command runs, and what else may."""

import re
from collections.abc import Iterator
from functools import cached_property

from codemods.caching import cached_method
from codemods.language.references import references
from codemods.language.signatures import is_built_in
from codemods.model.patterns import Pattern
from codemods.project.listfile import Site
from codemods.project.project import Project

# These can hold a command's name, but do not hand it on.
_ONLY_MENTION = frozenset(
    "function endfunction macro endmacro if elseif else endif message include".split()
)
_ARGUMENTS = re.compile(r"\([^()]*\)")


class Definitions:
    def __init__(self, project: Project) -> None:
        self._project = project

    @cached_method
    def of(self, command: str) -> list[Site]:
        """The definitions that a call of the lower-case name may run."""
        found = list(self._project.definitions(command))
        # A definition that is replaced stays, with an underscore before its name.
        if command.startswith("_") and len(replaced := self.of(command[1:])) > 1:
            found += replaced
        is_unexplained = not found and not is_built_in(command)
        for name, definition in self._computed:
            if name.fits(command) and (name.has_known_part or is_unexplained):
                found.append(definition)
        return found

    @cached_property
    def _computed(self) -> list[tuple[Pattern, Site]]:
        definitions = self._project.definitions("")
        return [(Pattern.spelled(site.words[0].lower()), site) for site in definitions]

    def calls(self, definition: Site) -> list[Site]:
        """The commands that are seen to run a definition."""
        name = name_of(definition)
        if "{" in name:
            sites = [site for file in self._project.all_files for site in file.sites]
            return [site for site in sites if definition in self.of(site.name)]
        sites = self._project.calls(name)
        if len(self.of(name)) > 1:
            sites += self._project.calls(f"_{name}")
        return sites

    def count_files(self, definition: Site) -> int:
        """How many files hold its name. That is known without looking into their commands."""
        return len(self._project.files_naming(name_of(definition)))

    @cached_method
    def is_called_indirectly(self, name: str) -> bool:
        """Whether the name may reach `cmake_language()`, a callback or code that is generated."""
        is_computed = "{" in name or any(call.fits(name) for call in self._computed_calls)
        return is_computed or self._is_handed_on(name)

    def _is_handed_on(self, name: str) -> bool:
        for site in self._project.sites_naming(name):
            if site.name != name and site.name not in _ONLY_MENTION:
                for word in site.words:
                    # The name as an item, or a call in a piece of code.
                    text = word.lower()
                    if name in text.split(";") or re.search(rf"\b{re.escape(name)}\s*\(", text):
                        return True
        return False

    @cached_property
    def _computed_calls(self) -> list[Pattern]:
        sites = self._project.calls("cmake_language")
        texts = [text for site in sites for text in _called_by(site) if references(text)]
        return [Pattern.spelled(text.lower()) for text in texts]


def name_of(definition: Site) -> str:
    return definition.words[0].lower() if definition.words else ""


def _called_by(site: Site) -> Iterator[str]:
    """What stands in the place of a command's name in a `cmake_language()`."""
    words = site.words
    if "CALL" in words[:-1]:
        yield words[words.index("CALL") + 1]
    elif words[:2] == ["EVAL", "CODE"]:
        code, count = " ".join(words[2:]).replace("\\n", " "), 1
        while count:
            code, count = _ARGUMENTS.subn(" ", code)
        yield from code.split()
    elif words and "{" in words[0]:
        yield words[0]
