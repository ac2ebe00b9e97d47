"""The texts that go into a value which the model does not work out."""

import re
from collections import defaultdict
from collections.abc import Iterator

from codemods.caching import cached_method
from codemods.language.references import references
from codemods.language.roles import Access, Kind
from codemods.language.variables import IMPLICIT_PARAMETER
from codemods.model.calls import Call, Calls, Evaluate, parameters
from codemods.model.definitions import name_of
from codemods.model.matches import MATCH_VARIABLE
from codemods.model.patterns import Pattern
from codemods.model.reaching import Reaching
from codemods.project.listfile import Site
from codemods.project.project import Project

_MOST_TEXTS = 20
_READ_IN = ("file", "execute_process")
SETS_PROPERTIES = ("set_property", "set_target_properties", "set_directory_properties")

_Text = tuple[Site, str]


class Origins:
    def __init__(
        self, project: Project, calls: Calls, reaching: Reaching, evaluate: Evaluate
    ) -> None:
        self._project, self._calls = project, calls
        self._reaching, self._evaluate = reaching, evaluate

    def of(self, site: Site, texts: list[str]) -> dict[Site, list[Pattern]]:
        """The items of the texts; and where those are not known, of the commands that make them."""
        items: dict[Site, list[Pattern]] = defaultdict(list)
        pending = [(site, text) for text in texts]
        for each in pending:
            found = self._evaluate(*each).seen_items
            items[each[0]] += found
            if len(pending) < _MOST_TEXTS and not all(item.literal for item in found):
                pending += [text for text in self._behind(*each) if text not in pending]
        return items

    @cached_method
    def _behind(self, site: Site, text: str) -> list[_Text]:
        """The first few. A wrapper may have thousands of calls."""
        found: dict[_Text, None] = {}
        for each in self._all_behind(site, text):
            found[each] = None
            if len(found) == _MOST_TEXTS:
                break
        return list(found)

    def _all_behind(self, site: Site, text: str) -> Iterator[_Text]:
        for reference in references(text):
            if reference.inner:
                for name in spelled_names(self._evaluate, site, reference.name):
                    yield site, f"${{{name}}}"
            elif reference.namespace == "ENV":
                for setter in self._reaching.index.in_environment(reference.name):
                    yield from ((setter, word) for word in setter.words[1:2])
            elif MATCH_VARIABLE.fullmatch(reference.name):
                for match in self._reaching.matches.before(site):
                    yield from self._given_to(match, reference.name)
            elif reference.name:
                writes = self._reaching.writes(site, reference.name)
                for write in writes.sites:
                    if write in writes.traced or not writes.traced:
                        yield from self._given_to(write, reference.name)

    def _given_to(self, write: Site, name: str) -> Iterator[_Text]:
        if write.name in ("function", "macro"):
            for caller, index in arguments_for(self._project, self._calls, write, name):
                yield caller, caller.words[index]
        elif write.name == "cmake_parse_arguments":
            yield write, "${ARGV}"
        for site in [write, *property_setters(self._project, write)]:
            if site.name not in _READ_IN and (call := self._calls.of(site)):
                yield from ((site, text) for text in inputs_of(call))


def inputs_of(call: Call) -> list[str]:
    """The texts from which a command may make its result."""
    texts, words = [], call.site.words
    for index, (word, role) in enumerate(zip(words, call.roles, strict=True)):
        if role.kind is Kind.CONDITION:
            if "MATCHES" in words[index + 1 : index + 2]:
                texts += [word, f"${{{word}}}"]
        elif Access.READ in role.access:
            texts.append(f"${{{word}}}")
        elif not role.access and not role.is_keyword and role.kind not in (Kind.PATTERN, Kind.HELP):
            texts.append(re.sub(r"@(\w+)@", r"${\1}", word))
    return texts


def arguments_for(
    project: Project, calls: Calls, definition: Site, name: str
) -> Iterator[tuple[Site, int]]:
    """The arguments of calls that a parameter, or the like of `ARGN`, may get."""
    names = parameters(definition)
    first = names.index(name) if name in names else len(names) if name == "ARGN" else 0
    end = None if IMPLICIT_PARAMETER.fullmatch(name) else first + 1
    for call in calls.own.calls(definition):
        yield from ((call, index) for index in range(len(call.arguments))[first:end])
    for call in project.calls("cmake_language"):
        if name_of(definition) in call.command.text.lower():
            yield from ((call, index) for index in range(len(call.arguments)))


def spelled_names(evaluate: Evaluate, site: Site, name: str) -> list[str]:
    """Those values of a computed name that are wholly known."""
    names = (item.literal for item in evaluate(site, name).seen_items)
    return sorted(each for each in names if each and "{" not in each)


def property_setters(project: Project, getter: Site) -> list[Site]:
    if not (getter.name.startswith("get_") and getter.name.endswith("_property")):
        return []
    return [site for site in project.sites_with(getter.words[-1]) if site.name in SETS_PROPERTIES]
