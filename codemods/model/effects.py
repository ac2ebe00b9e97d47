"""Which variables a command sets, itself or through the code that it runs."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from codemods.caching import cached_method
from codemods.cst.nodes import Unquoted, last_command
from codemods.language import signatures
from codemods.language.references import references
from codemods.language.roles import Access
from codemods.model.call_graph import CallGraph, sites_in
from codemods.model.callees import RUNS_CODE, Absence, Callees, runs_in_own_scope
from codemods.model.calls import (
    Call,
    Calls,
    Evaluate,
    ParsedArguments,
    Write,
    has_unclear_parameters,
    parameters,
)
from codemods.model.effect import AnyVariable, Effect, Writes, add_writes
from codemods.model.file_commands import ADDS_DIRECTORY
from codemods.model.graphs import components
from codemods.model.hidden_keywords import HiddenKeywords
from codemods.model.patterns import Pattern
from codemods.model.values import Value
from codemods.model.write_index import WriteIndex
from codemods.project.listfile import Site, Unit

_NAME = re.compile(r"[\w.+-]+")
_UNKNOWN = "${}"
"""In a name, a part that came from a variable of another definition."""
ALWAYS_PARSED = Value.of("UNPARSED_ARGUMENTS;KEYWORDS_MISSING_VALUES")
# The most common commands, where they spell out the only variable that they set.
_PLAIN_WRITE = re.compile(
    r"(?i:set|unset|list(?=\s*\(\s*APPEND))\s*\(\s*(?>APPEND\s+|)[\w.+-]++[\s)]"
)


class _Run(NamedTuple):
    """A file or a definition, seen from its own scope or from the one around that."""

    unit: Unit
    on_parent: bool


class Effects:
    """Code that is not understood may set any variable. A package stays in its scope."""

    def __init__(
        self, calls: Calls, graph: CallGraph, index: WriteIndex, evaluate: Evaluate
    ) -> None:
        """`evaluate` gives names, and must not need these effects."""
        self._calls, self._graph, self._evaluate = calls, graph, evaluate
        self._of_commands: dict[tuple[Site, bool], Effect] = {}
        self._of_runs: dict[_Run, Effect] = {}
        self.may_hide = HiddenKeywords(calls, graph, index, evaluate).may_hide

    def may_set_unspelled(self, site: Site) -> bool:
        """False if the command sets at most the variables whose names it spells out."""
        name, text = site.name, site.command.text
        if not signatures.is_built_in(name) or self._calls.definitions(site):
            return True
        if name in RUNS_CODE:
            return True
        if not signatures.can_set_variable(name):
            return False
        if ";" in text and not self._calls.of(site):
            return True
        if _PLAIN_WRITE.match(text):
            return False
        return "{" in text or signatures.takes_prefix(name) or not self._calls.of(site)

    def of(self, site: Site, on_parent: bool = False) -> Effect:
        """On the scope that the command runs in, or on the one around that."""
        if (site, on_parent) not in self._of_commands:
            for run in self._runs(site, on_parent):
                self._of_run(run)
            self._of_commands[site, on_parent] = self._of_command(site, on_parent)
        return self._of_commands[site, on_parent]

    def of_call(self, definition: Site) -> Effect:
        """On the scope that calls a function or a macro with unknown arguments."""
        return self._of_run(_Run(definition, definition.name == "function"))

    def _of_run(self, start: _Run) -> Effect:
        if start not in self._of_runs:
            for runs in components(start, self._runs_within, self._of_runs):
                # Within the component, `_of_command` finds no effect yet and gives up.
                self._of_runs |= {run: self._summed(run) for run in runs}
        return self._of_runs[start]

    def _runs_within(self, run: _Run) -> Iterator[_Run]:
        for site in self._sites_that_count(run):
            yield from self._runs(site, run.on_parent)

    def _sites_that_count(self, run: _Run) -> list[Site]:
        counts = self._may_reach_parent if run.on_parent else self._may_set
        return [site for site in sites_in(run.unit) if counts(site)]

    def _may_set(self, site: Site) -> bool:
        is_exit = site.name == "include_guard"
        return is_exit or signatures.can_set_variable(site.name) or self.may_set_unspelled(site)

    def _may_reach_parent(self, site: Site) -> bool:
        if self._calls.definitions(site) or site.name.startswith("_"):
            return True
        if site.name in ("set", "unset"):
            return "PARENT_SCOPE" in site.command.text or self.may_hide(site, "PARENT_SCOPE")
        if site.name in ADDS_DIRECTORY:
            return False
        return site.name in RUNS_CODE or site.name in ("return", "include_guard")

    def _runs(self, site: Site, on_parent: bool) -> Iterator[_Run]:
        """The code that the command runs, as far as it can reach that scope."""
        for unit in self._graph.callees(site).units:
            if runs_in_own_scope(site, unit):
                if not on_parent:
                    yield _Run(unit, True)
            else:
                yield _Run(unit, on_parent)
                # Inside a block(), the parent's scope is the one that the unit runs in.
                if not on_parent and _is_in_block(site):
                    yield _Run(unit, True)

    def _summed(self, run: _Run) -> Effect:
        effect = Effect()
        for site in self._sites_that_count(run):
            own = self._of_command(site, run.on_parent)
            effect.include(own, is_sure=site.parent is site.definition and not effect.may_return)
            effect.may_return |= own.may_return
        return effect

    def _of_command(self, site: Site, on_parent: bool) -> Effect:
        callees = self._graph.callees(site)
        effect = Effect(may_return=site.name in ("return", "include_guard"))
        scopes = [False, True] if not on_parent and _is_in_block(site) else [on_parent]
        for run in self._runs(site, on_parent):
            inner = self._of_runs.get(run) or Effect(AnyVariable.BY_OWN_CODE, may_return=True)
            if isinstance(run.unit, Site):
                effect.may_return |= inner.may_return and run.unit.name == "macro"
                inner = self._as_called(inner, site, run.unit)
            effect.include(inner, is_sure=callees.is_sure and len(scopes) == 1)
        for scope in scopes:
            self._add_unseen(effect, site, callees, scope)
            if call := self._calls.of(site):
                self._add_call(effect, call, scope, is_sure=scope == on_parent)
        return effect

    def _add_unseen(self, effect: Effect, site: Site, callees: Callees, on_parent: bool) -> None:
        if on_parent and (site.name in ADDS_DIRECTORY or callees.absence is Absence.PACKAGE):
            return
        if callees.may_run_own_code:
            effect.add_any(AnyVariable.BY_OWN_CODE)
            effect.may_return |= site.name == "cmake_language"
        elif callees.absence:
            effect.add_any(AnyVariable.BY_UNSEEN_CODE)
        if self._calls.of(site) or (callees.units and not callees.absence):
            return
        if on_parent and site.name not in ("set", "unset", "return"):
            return
        if signatures.is_built_in(site.name) and signatures.can_set_variable(site.name):
            effect.add_any(AnyVariable.BY_COMPUTED_NAME)  # No form fits: `list(${ARGN})`.
        if not signatures.is_built_in(site.name) or signatures.can_set_variable(site.name):
            _add_each_word(effect, site)

    def _add_call(self, effect: Effect, call: Call, on_parent: bool, *, is_sure: bool) -> None:
        site = call.site
        if not on_parent and self._may_move_output(call):
            effect.add_any(AnyVariable.BY_COMPUTED_NAME)
            is_sure = False
        for write in call.writes:
            if (Access.PARENT in write.access) == on_parent:
                self._add_write(effect, call, write, is_sure=is_sure and call.always_writes)
            elif on_parent and site.name in ("set", "unset"):
                if self.may_hide(site, "PARENT_SCOPE"):
                    self._add_write(effect, call, write, is_sure=False)
        if (site.name == "return") == on_parent and self._may_hide_output(site):
            effect.add_any(AnyVariable.BY_COMPUTED_NAME)

    def may_set_any_word(self, call: Call) -> bool:
        """Whether a word may be a name to set, although it does not stand where one is taken."""
        return self._may_hide_output(call.site) or self._may_move_output(call)

    def _may_hide_output(self, site: Site) -> bool:
        """Whether a variable may bring in a keyword that makes the next word a name to set."""
        return any(self.may_hide(site, word) for word in signatures.output_keywords(site.name))

    def _may_move_output(self, call: Call) -> bool:
        """Whether the project's list, or empty value, puts another word where a name is taken."""
        site = call.site
        for index in range(call.writes[-1].argument + 1) if call.writes else ():
            argument = site.arguments[index]
            if "{" in argument.text and isinstance(argument, Unquoted) and call.is_in_head(index):
                value = self._evaluate(site, argument)
                # Each item of a list in the name's own place counts as set anyway.
                is_several = value.is_list and not call.roles[index].access
                if value.is_complete and (is_several or Pattern() in value.singles):
                    return True
        return False

    def _add_write(self, effect: Effect, call: Call, write: Write, *, is_sure: bool) -> None:
        site = call.site
        name, writes = site.words[write.argument], {write: None}
        if Access.PREFIX not in write.access:
            is_sure &= Access.CACHE not in write.access
            self._add(effect, site, name, writes, is_sure=is_sure)
            return
        if parsed := ParsedArguments.of(call):
            lists = [ALWAYS_PARSED, *(self._evaluate(site, given) for given in parsed[1:4])]
            is_sure &= all(value.literal is not None for value in lists)
            for keyword in sorted({word for value in lists for word in value.words}):
                self._add(effect, site, f"{name}_{keyword}", writes, is_sure=is_sure)
            if is_sure:
                return
        prefixes = [name]
        if "{" not in name and not signatures.is_built_in(site.name):
            prefixes += [name.lower(), name.upper()]  # As FetchContent and others do.
        for prefix in dict.fromkeys(prefixes):
            if "{" in prefix:
                self._add(effect, site, f"{prefix}_{_UNKNOWN}", writes, is_sure=False)
            else:
                add_writes(effect.patterns, Pattern.spelled(f"{prefix}_{_UNKNOWN}"), writes)

    def _add(self, effect: Effect, site: Site, name: str, writes: Writes, *, is_sure: bool) -> None:
        """`name` may hold references, which are those of `site`."""
        if name.startswith("ENV{"):
            return
        if name.startswith("CACHE{"):
            cached = {write._replace(access=Access.CACHE | Access.FORCE): None for write in writes}
            self._add(effect, site, name[6:-1], cached, is_sure=False)
            return
        if "{" not in name:
            add_writes(effect.named, name, writes)
        elif site.definition and _takes_arguments(site.definition):
            add_writes(effect.templates, name, writes)
        else:
            value = self._evaluate(site, name)
            for item in sorted(value.seen_items, key=repr):
                if item.literal:
                    add_writes(effect.named, item.literal, writes)
                elif item.has_known_part:
                    add_writes(effect.patterns, item, writes)
                else:
                    effect.add_any(AnyVariable.BY_COMPUTED_NAME)
            if not value.is_complete:
                self._add_as_spelled(effect, name, writes)
            name = "" if value.is_list else value.literal or ""
        if is_sure and name:
            effect.sure.add(name)

    @staticmethod
    def _add_as_spelled(effect: Effect, name: str, writes: Writes) -> None:
        if (pattern := Pattern.spelled(name)).has_known_part:
            add_writes(effect.patterns, pattern, writes)
        else:
            effect.add_any(AnyVariable.BY_COMPUTED_NAME)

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
            # The name is unknown, but it is most likely one that the call gives.
            if _UNKNOWN in name and not Pattern.spelled(name).has_known_part:
                for word in filter(_NAME.fullmatch, call.words):
                    add_writes(effect.named, word, writes)
        return effect

    def _arguments(self, call: Site, definition: Site) -> dict[str, str]:
        """The text of each parameter that is sure to be one argument, and to stay as it is."""
        given = {}
        names, stable = parameters(definition), self._stable_parameters(definition)
        for index, argument in enumerate(call.arguments):
            text = argument.text
            if ";" not in text and "\\" not in text:
                given[f"ARGV{index}"] = argument.value
                if index < len(names) and names[index] in stable:
                    given[names[index]] = argument.value
            if isinstance(argument, Unquoted) and (";" in text or "{" in text):
                break
        return given

    @cached_method
    def _stable_parameters(self, definition: Site) -> set[str]:
        """A macro's are text. A function's are variables, which it or its macros may set."""
        stable = set() if has_unclear_parameters(definition) else set(parameters(definition))
        for name in parameters(definition) if definition.name == "function" else ():
            for unit in self._graph.sharing_scope(definition):
                if self._spells_as_variable(unit, name):
                    stable.discard(name)
        return stable

    def _spells_as_variable(self, unit: Unit, name: str) -> bool:
        for site in sites_in(unit):
            if name in site.command.text and name in site.words:
                call = self._calls.of(site)
                roles = zip(site.words, call.roles, strict=True) if call else ()
                changes = Access.SETS | Access.LOCAL
                if not call or any(word == name and role.access & changes for word, role in roles):
                    return True
        return False


def _add_each_word(effect: Effect, site: Site) -> None:
    for index, word in enumerate(site.words):
        for name in filter(_NAME.fullmatch, word.split(";")):
            add_writes(effect.named, name, {Write(site, index, Access.WRITE): None})


def _is_in_block(site: Site) -> bool:
    head = site.parent
    while head and head is not site.definition and head.name != "block":
        head = head.parent
    return head is not site.definition


def _takes_arguments(definition: Site) -> bool:
    start, end = definition.offset, last_command(definition.statement).offset
    return bool(parameters(definition)) or definition.file.text.find("ARG", start, end) > 0
