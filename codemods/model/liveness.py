"""Finds the variables and commands that no code of the project uses, as a linker would.

All that has an effect is needed, and so is whatever it names. The search goes by words, so a name
in a string counts too. It knows nothing of computed names, other files or other projects: whoever
removes code must ask about those, and `keep` what they may use.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from types import MappingProxyType

from codemods.cst.nodes import Block, Bracket
from codemods.language.references import all_references
from codemods.language.roles import Access
from codemods.language.side_effects import (
    commands_only_defined_by,
    only_sets_variables,
    variables_set_with,
)
from codemods.model.calls import Call
from codemods.model.model import Model
from codemods.model.scopes import is_directory
from codemods.model.visibility import is_in_function, is_own_variable, may_run_anywhere
from codemods.project.listfile import Listfile, Site, Unit
from codemods.project.words import WORD, offsets_of, words_in

DEFINERS = ("function", "macro", "include")
"""The commands that give others their meaning. See `commands_from` for an `include()`."""
_GO_WHEN_EMPTY = ("if", "elseif", "else", "foreach")
# These are done with a variable when they end. Others may keep its name for later.
_USE_AT_ONCE = frozenset("if elseif while foreach function macro set unset list string".split())


class Liveness:
    def __init__(
        self,
        model: Model,
        may_remove: Callable[[Site], bool],
        edited: Mapping[Site, str] = MappingProxyType({}),
    ) -> None:
        """`edited` has the new text of the commands that a change rewrites, or "" if they go."""
        self._model, self._edited = model, edited
        self.names: dict[Site, list[str]] = {}
        """What each command that could go sets or defines."""
        self._needed: set[Site] = set()
        self._pending: list[Site] = []
        self._needed_with: dict[Site, list[Site]] = defaultdict(list)
        self._commands: dict[str, list[Site]] = defaultdict(list)
        self._variables: dict[str, dict[Unit, list[Site]]] = {}
        self._mentions: dict[str, list[Site]] = defaultdict(list)
        self._newly_mentioned: set[str] = set()
        for file in model.project.all_files:
            self._add_file(file, may_remove)
        self._spread()

    def unused(self) -> list[Site]:
        """In source order, and without what lies inside an unused definition."""
        unused = [site for site in self.names if site not in self._needed]
        return [site for site in unused if not site.definition or site.definition in self._needed]

    def is_needed(self, site: Site) -> bool:
        return site in self._needed

    def keep(self, site: Site) -> None:
        self._pending.append(site)
        self._spread()

    def keep_for(self, site: Site, readers: Iterable[Site]) -> None:
        """Keep the command if one of `readers` is needed, or once it is."""
        for reader in readers:
            if reader in self._needed:
                self.keep(site)
                return
            self._needed_with[reader].append(site)

    def _add_file(self, file: Listfile, may_remove: Callable[[Site], bool]) -> None:
        given = self._model.analysis(_names_given_in, file)
        last_heads: dict[Site, Site] = {}
        for site in file.sites:
            is_block = isinstance(site.statement, Block)
            if is_block and site.name.startswith("end"):
                continue
            if site.opener is not site:  # A branch depends on the tests before it.
                self._needed_with[site].append(last_heads[site.opener])
            if is_block:
                last_heads[site.opener] = site
            if self._edited.get(site) == "":
                continue
            if site.name in _GO_WHEN_EMPTY:
                self._add_head(site)
            elif site in given and may_remove(site):
                self._add_definition(site, given[site])
            else:
                self._pending.append(site)

    def _add_head(self, head: Site) -> None:
        """Removing statements takes out the blocks that they leave empty, and no others."""
        assert isinstance(head.statement, Block)
        clauses = head.statement.clauses
        if may_set_matches(self._model, head) or not any(clause.body for clause in clauses):
            self._pending.append(head)
        elif any(clause.head is head.command and not clause.body for clause in clauses):
            self._needed_with[head.opener].append(head)

    def _add_definition(self, site: Site, names: list[str]) -> None:
        self.names[site] = names
        for name in names:
            if site.name in DEFINERS:
                # Once it is replaced, it is called with an underscore before its name.
                self._commands[name.lower()].append(site)
                self._commands[f"_{name.lower()}"].append(site)
            else:
                self._variables.setdefault(name, {}).setdefault(site.unit, []).append(site)

    def _spread(self) -> None:
        # Most variables are read where they are set, and then their scope need not be worked out.
        while self._pending or self._newly_mentioned:
            if self._pending:
                self._need(self._pending.pop())
            else:
                self._need_writes_of(self._newly_mentioned.pop())

    def _need(self, site: Site) -> None:
        if site in self._needed:
            return
        if site.definition and site.definition not in self._needed:
            self._needed_with[site.definition].append(site)
            return
        self._needed.add(site)
        self._pending += self._needed_with.pop(site, ())
        if site.parent:
            self._pending.append(site.parent)
        text = self._edited.get(site, "" if site.name == "else" else site.command.text)
        for word in self._commands.keys() & words_in(text.lower()):
            self._pending += self._commands.pop(word)
        for word in self._variables.keys() & words_in(text):
            self._pending += self._variables[word].pop(site.unit, ())
            self._mentions[word].append(site)
            self._newly_mentioned.add(word)

    def _need_writes_of(self, name: str) -> None:
        """All but those whose function or directory has ended before any mention can run."""
        model, mentions = self._model, self._mentions.pop(name)
        units = {site.unit for site in mentions}
        is_open = cache(lambda: any(self._may_mean_any(site, name) for site in mentions))
        for unit, writes in self._variables[name].items():
            for write in writes:
                if write in self._needed:
                    continue
                if is_own_variable(model, write) and units.isdisjoint(model.reachable(unit)):
                    if not (model.may_run_other_code(unit) or is_open()):
                        continue
                self._pending.append(write)

    def _may_mean_any(self, site: Site, name: str) -> bool:
        """Whether the command may get at a variable of that name in any scope."""
        return may_run_anywhere(self._model, site) or not self._uses_at_once(site, name)

    def _uses_at_once(self, site: Site, name: str) -> bool:
        """False if the command may hand the name on, to be looked up somewhere else."""
        if site.name == "cmake_language":
            return False
        count = 0
        for index, argument in enumerate(site.arguments):
            if argument.value == name and site.name in _USE_AT_ONCE:
                count += bool(self._model.role(site, index).access)
            elif not isinstance(argument, Bracket):
                count += sum(found.name == name for found, _ in all_references(argument.text))
        return count == len(offsets_of(name, site.command.text))


def _names_given_in(model: Model, file: Listfile) -> dict[Site, list[str]]:
    """For each command that does no more than give names a meaning."""
    given = {}
    for site in file.sites:
        names = []
        if site.name == "include":
            names = commands_from(model, site)
        elif site.name in DEFINERS:
            names = site.words[:1]
        elif only_sets_variables(site.name, site.command.text) and not may_set_matches(model, site):
            call = model.call(site)
            names = _variables_set_by(call) if call else []
        if names and all(map(WORD.fullmatch, names)):
            given[site] = names
    return given


def commands_from(model: Model, include: Site) -> list[str]:
    """Those that the project calls, if the module is CMake's and does no more than define them."""
    if len(include.words) != 1 or model.callees(include).units:
        return []
    return model.analysis(_called_commands_of, include.words[0])


def _called_commands_of(model: Model, module: str) -> list[str]:
    return [name for name in commands_only_defined_by(module) if model.project.calls(name)]


def _variables_set_by(call: Call) -> list[str]:
    """Empty if one is a cache entry, unless that only remembers the answer of a check."""
    site = call.site
    if call.is_redefined or not call.writes:
        return []
    is_check = site.name.startswith("check_")
    if not is_check and any(Access.CACHE in write.access for write in call.writes):
        return []
    names = [site.words[write.argument] for write in call.writes]
    return [*names, *variables_set_with(site.name, names[0])]


def may_set_matches(model: Model, site: Site) -> bool:
    """Whether the command sets or clears a `CMAKE_MATCH_<n>` that may be read."""
    if "MATCHES" not in site.command.text and "REGEX" not in site.command.text:
        return False
    if "CMAKE_MATCH_" in site.file.text:
        return True
    if is_in_function(site) or is_directory(site.unit):
        return False
    return any("CMAKE_MATCH_" in caller.file.text for caller in model.callers(site.unit))
