"""Which variables a command sets, itself or through the code that it runs."""

import re
from collections import defaultdict
from functools import cache

from codemods.cst.nodes import Unquoted
from codemods.language.references import references
from codemods.language.roles import Access
from codemods.language.signatures import is_built_in
from codemods.model.call_graph import CallGraph, sites_in
from codemods.model.callees import INCLUDES, RUNS_FILES, runs_in_own_scope
from codemods.model.calls import Call, Calls, Evaluate, ParsedArguments, Write, parameters
from codemods.model.patterns import Pattern
from codemods.model.values import Value
from codemods.project.listfile import Site, Unit

_NAME = re.compile(r"[\w.+-]+")
_UNKNOWN = "${}"
"""In a name, a part that came from a variable of another definition."""
_MOST_NESTED = 24
_ALWAYS_PARSED = Value.of("UNPARSED_ARGUMENTS;KEYWORDS_MISSING_VALUES")
_SETS_NOTHING = ("if", "else", "end", "while", "message", "target_", "add_", "install")

Writes = dict[Write, None]


class Effect:
    """What some code does to the variables of one scope."""

    def __init__(self, is_open: bool = False) -> None:
        self.named: dict[str, Writes] = defaultdict(dict)
        self.patterns: dict[Pattern, Writes] = defaultdict(dict)
        self.templates: dict[str, Writes] = defaultdict(dict)
        """By a name that may depend on the parameters of the definition around the code."""
        self.sure: set[str] = set()
        """The names and templates of which no earlier value is left."""
        self.is_open = is_open
        """Whether it may also set variables that cannot be named."""
        self.may_return = False

    def partly_known(self) -> list[tuple[Pattern, Writes]]:
        templates = ((Pattern.spelled(text), writes) for text, writes in self.templates.items())
        return [*self.patterns.items(), *templates]

    @property
    def may_set_anything(self) -> bool:
        return self.is_open or not all(name.has_known_part for name, _ in self.partly_known())

    def writes_of(self, name: str) -> Writes:
        found = dict(self.named.get(name, {}))
        for pattern, writes in self.partly_known():
            if pattern.has_known_part and pattern.fits(name):
                found |= writes
        return found

    def include(self, other: "Effect", *, is_sure: bool) -> None:
        for name in other.sure if is_sure else ():
            self.named.pop(name, None)
            self.sure.add(name)
        for name, writes in other.named.items():
            self.named[name] |= writes
        for pattern, writes in other.patterns.items():
            self.patterns[pattern] |= writes
        for name, writes in other.templates.items():
            self.templates[name] |= writes
        self.is_open |= other.is_open


_NO_EFFECT = Effect()


@cache
def sets_nothing(command: str) -> bool:
    return is_built_in(command) and command.startswith(_SETS_NOTHING) and command not in RUNS_FILES


class Effects:
    """Code that cannot be seen is taken to set variables only in the scope that it runs in."""

    def __init__(self, calls: Calls, graph: CallGraph, evaluate: Evaluate) -> None:
        self._calls, self._graph, self._evaluate = calls, graph, evaluate
        self._known: dict[tuple[Unit, bool, bool], Effect] = {}
        self._depth = 0

    def of(self, site: Site, on_parent: bool = False) -> Effect:
        """On the scope that the command runs in, or on the one around that."""
        if sets_nothing(site.name) or (on_parent and not self._may_reach_parent(site)):
            return _NO_EFFECT
        if (key := (site, on_parent, False)) not in self._known:
            # A command is taken not to set the variables from which its names are computed.
            self._known[key] = _NO_EFFECT
            effect = self._of_command(site, on_parent)
            if not on_parent and any(head.name == "block" for head in site.enclosing()):
                effect.include(self.of(site, on_parent=True), is_sure=False)
            self._known[key] = effect
        return self._known[key]

    def _may_reach_parent(self, site: Site) -> bool:
        if site.name in INCLUDES or site.name == "return":
            return True
        if is_built_in(site.name):
            return "PARENT_SCOPE" in site.command.text
        return any(found.name == "macro" for found in self._calls.definitions(site))

    def _of_unit(self, unit: Unit, on_parent: bool) -> Effect:
        if self._depth >= _MOST_NESTED:
            return Effect(is_open=True)
        if (key := (unit, on_parent, True)) not in self._known:
            self._known[key] = Effect(is_open=True)
            effect = Effect()
            self._depth += 1
            try:
                for site in sites_in(unit):
                    own = self.of(site, on_parent)
                    if own is not _NO_EFFECT:
                        is_sure = site.parent is site.definition and not effect.may_return
                        effect.include(own, is_sure=is_sure)
                    effect.may_return |= own.may_return or site.name == "include_guard"
            finally:
                self._depth -= 1
            self._known[key] = effect
        return self._known[key]

    def _of_command(self, site: Site, on_parent: bool) -> Effect:
        callees = self._graph.callees(site)
        effect = Effect(is_open=bool(callees.absence) and not on_parent)
        effect.may_return = site.name == "return"
        for unit in callees.units:
            has_own_scope = runs_in_own_scope(site, unit)
            if has_own_scope and on_parent:
                continue
            inner = self._of_unit(unit, on_parent or has_own_scope)
            if isinstance(unit, Site):
                effect.may_return |= inner.may_return and not has_own_scope
                inner = self._as_called(inner, site, unit)
            effect.include(inner, is_sure=callees.is_sure)
        if call := self._calls.of(site):
            for write in call.writes:
                if (Access.PARENT in write.access) == on_parent:
                    self._add_own(effect, call, write)
        elif not callees.units and not on_parent:
            for index, word in enumerate(site.words):
                if _NAME.fullmatch(word):
                    effect.named[word][Write(site, index, Access.WRITE)] = None
        return effect

    def _add_own(self, effect: Effect, call: Call, write: Write) -> None:
        site = call.site
        name, writes = site.words[write.argument], {write: None}
        if Access.PREFIX not in write.access:
            self._add(effect, site, name, writes, is_sure=Access.CACHE not in write.access)
            return
        if parsed := ParsedArguments.of(call):
            lists = [_ALWAYS_PARSED, *(self._evaluate(site, given) for given in parsed[1:4])]
            for keyword in sorted({word for value in lists for word in value.words}):
                self._add(effect, site, f"{name}_{keyword}", writes, is_sure=True)
            if all(value.literal is not None for value in lists):
                return
        self._add(effect, site, f"{name}_{_UNKNOWN}", writes, is_sure=False)

    def _add(self, effect: Effect, site: Site, name: str, writes: Writes, *, is_sure: bool) -> None:
        """`name` may hold references, which are those of `site`."""
        if name.startswith("ENV{"):
            return
        if "{" not in name:
            effect.named[name] |= writes
        elif name.startswith("CACHE{"):
            cached = {write._replace(access=Access.CACHE | Access.FORCE): None for write in writes}
            self._add(effect, site, name[6:-1], cached, is_sure=False)
            return
        elif _takes_arguments(site.definition):
            effect.templates[name] |= writes
        else:
            value = self._evaluate(site, name)
            for item in value.items:
                if item.literal:
                    effect.named[item.literal] |= writes
                elif item.has_known_part:
                    effect.patterns[item] |= writes
            effect.is_open |= not (value.is_complete and all(i.has_known_part for i in value.items))
            name = "" if value.is_list else value.literal or ""
        if is_sure and name:
            effect.sure.add(name)

    def _as_called(self, inner: Effect, call: Site, definition: Site) -> Effect:
        """A definition's effect, with a call's arguments in the place of its parameters."""
        if not inner.templates:
            return inner
        effect = Effect()
        effect.include(inner, is_sure=True)
        effect.templates.clear()
        effect.sure -= inner.templates.keys()
        given = self._arguments(call, definition)
        for template, writes in inner.templates.items():
            name = template
            for reference in reversed(references(template)):
                text = _UNKNOWN if reference.namespace else given.get(reference.name, _UNKNOWN)
                name = name[: reference.start] + text + name[reference.end :]
            self._add(effect, call, name, writes, is_sure=template in inner.sure)
            if _UNKNOWN in name and not Pattern.spelled(name).has_known_part:
                for word in filter(_NAME.fullmatch, call.words):
                    effect.named[word] |= writes
        return effect

    def _arguments(self, call: Site, definition: Site) -> dict[str, str]:
        """The text of each parameter that is sure to be one argument, and to stay as it is."""
        given = {}
        names = parameters(definition)
        for index, argument in enumerate(call.arguments):
            is_split = isinstance(argument, Unquoted) and ";" in argument.text
            if not is_split:
                given[f"ARGV{index}"] = argument.value
                if index < len(names) and not self._is_reassigned(definition, names[index]):
                    given[names[index]] = argument.value
            if is_split or (isinstance(argument, Unquoted) and "{" in argument.text):
                break
        return given

    def _is_reassigned(self, definition: Site, name: str) -> bool:
        return definition.name == "function" and any(
            site.words[index] == name and role.access & (Access.WRITE | Access.LOCAL)
            for site in sites_in(definition)
            if site.command.text.count(name) > site.command.text.count(f"{{{name}}}")
            if (call := self._calls.of(site))
            for index, role in enumerate(call.roles)
        )


def _takes_arguments(definition: Site | None) -> bool:
    if not definition:
        return False
    return bool(parameters(definition)) or any(
        "ARG" in s.command.text for s in sites_in(definition)
    )
