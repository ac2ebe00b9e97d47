"""What the checks ask about folders, variables and properties, whatever the policy."""

from collections import defaultdict
from collections.abc import Callable, Collection
from itertools import product

from codemods.caching import cached_method
from codemods.cst import Argument
from codemods.language.conditions import truth
from codemods.language.signatures import can_set_variable, is_built_in
from codemods.model.graphs import reachable
from codemods.model.guards import Guard, are_alternatives, in_different_branches, one_holds
from codemods.model.model import Model
from codemods.model.order import Order
from codemods.model.patterns import Pattern, PatternIndex
from codemods.model.scopes import has_own_scope, is_directory, unsets
from codemods.model.targets import PROPERTY_SETTERS, PropertyWrite, Target
from codemods.model.values import ANY, Value
from codemods.project.listfile import Listfile, Site, Unit, file_of
from codemods.rules.minimum_version.examples import Examples
from codemods.rules.minimum_version.lost_values import with_sources

SEARCHES = ("find_file", "find_library", "find_path", "find_program")


class Lookups:
    def __init__(self, model: Model) -> None:
        self.model, self.project = model, model.project

    def directories(self, site: Site) -> set[Listfile]:
        """The `CMakeLists.txt` of each folder in which the command is seen to run."""
        return set(map(file_of, self._nearest_callers(site.unit, is_directory)))

    def scopes(self, unit: Unit) -> set[Unit]:
        """The folders and functions whose variables the code is seen to set."""
        return self._nearest_callers(unit, has_own_scope)

    @cached_method
    def _nearest_callers(self, start: Unit, is_wanted: Callable[[Unit], bool]) -> set[Unit]:
        def callers(unit: Unit) -> list[Unit]:
            return [] if is_wanted(unit) else [call.unit for call in self.model.callers(unit)]

        return set(filter(is_wanted, reachable([start], callers)))

    def is_elsewhere(self, site: Site, target: Target) -> bool:
        """Whether the target is seen to be made in another folder than the command runs in."""
        here, there = self.directories(site), self.directories(target.origin)
        return bool(here and there) and here.isdisjoint(there)

    def may_precede(self, first: Site, second: Site) -> bool:
        return first is not second and self.model.runs_before(first, second) is not Order.NEVER

    def surely_precedes(self, first: Site, second: Site) -> bool:
        return self.model.runs_before(first, second) is Order.ALWAYS

    def value(self, site: Site, argument: Argument | str) -> Value:
        """For a search. Where the model has given up, it also has what went into the value."""
        value = self.model.value(site, argument)
        text = argument if isinstance(argument, str) else argument.value
        return self.model.analysis(with_sources, site, text) if value.is_computed else value

    def with_examples(self, site: Site, argument: Argument | str) -> Value:
        """As `value`, for a search that minds the spelling of an item and not what it names."""
        value = self.value(site, argument)
        examples = self.examples(site, argument if isinstance(argument, str) else argument.value)
        return value._replace(singles=value.singles.union(map(Pattern.of, examples)))

    def examples(self, site: Site, text: str) -> frozenset[str]:
        """What an argument is seen to be, from the files on disk and through edits of text."""
        return self.model.analysis(Examples).of(site, text) if "{" in text else frozenset()

    @cached_method
    def given(self, *words: str) -> list[Site]:
        """The commands that get one of the words through a variable or a wrapper."""
        found = []
        for word in words:
            for site in self.project.sites_with(word):
                # A command such as set() only names the variable that it has first.
                first = int(is_built_in(site.name))
                for index, text in enumerate(site.words[first:], first):
                    trail = self.model.flow(site, index) if word in text.split(";") else None
                    found += [step.site for step in trail.steps] if trail else []
        return list(dict.fromkeys(found))

    def hidden_setters(self, *names: str, on: Collection[Target] = ()) -> list[Site]:
        """The commands that may set one of these properties, and do not spell its name."""
        found = []
        for site in self.given(*names):
            if site.name in PROPERTY_SETTERS:
                named = {t for each in site.arguments for t in self.model.targets.named(site, each)}
                if not (on and named and named.isdisjoint(on)):
                    found.append(site)
        return found

    def settings(self, target: Target, name: str) -> set[str]:
        """What the project may give a property of the target, itself or through its variable."""
        own: set[str] = set()
        for write in self._own_writes(target, name):
            for value in write.values:
                own.update(map(str, write.run.value(write.site, value).items))
        return own or self.values(target.site, f"CMAKE_{name}")

    def _own_writes(self, target: Target, name: str) -> list[PropertyWrite]:
        writes = self.model.targets.properties_of(target, name)
        named = [write for write in writes if write.name.value == name]
        return [write for write in named if not are_alternatives(write.site, target.site)]

    def setters(self, target: Target, name: str) -> list[Site]:
        """The commands behind `settings`."""
        own = [write.site for write in self._own_writes(target, name)]
        return own + self.writes(target.site, f"CMAKE_{name}")

    def always_has(self, target: Target, name: str, *given: Site) -> bool:
        """Whether the property is set in each build that makes the target and runs `given`."""
        ways = []
        for site in self.setters(target, name):
            # A default, under a test of the variable itself, leaves it set either way.
            ways.append(frozenset(g for g in self._guards(site) if name not in str(g.test)))
        held = map(self._guards, (target.origin, target.site, *given))
        return bool(ways) and one_holds(ways, frozenset().union(*held))

    @cached_method
    def _guards(self, site: Site) -> set[Guard]:
        return self.model.guards.written(site)

    def has_exports(self, executable: Target) -> bool:
        """True only if it is always set, and no value that the project gives may be false."""
        settings = self.settings(executable, "ENABLE_EXPORTS")
        is_on = bool(settings) and all(map(truth, settings))
        return is_on and self.always_has(executable, "ENABLE_EXPORTS")

    @cached_method
    def values(self, site: Site, name: str) -> set[str]:
        """What the project may have put into a variable, with dots for what is not known."""
        texts: set[str] = set()
        for write in self.writes(site, name):
            value = self.model.value(write, write.words[1]) if write.name == "set" else ANY
            texts.update(map(str, value.items))
        return texts

    @cached_method
    def may_set(self, name: str) -> bool:
        """Whether the project spells a variable's name, or is seen to put it together."""
        if self.project.files_spelling(name) or name in self.model.analysis(parsed_names):
            return True
        sites = [
            s for _, each in self.model.analysis(_computed_writes).matching(name) for s in each
        ]
        return any(Pattern.of(name) in self.model.analysis(_computed_names, s) for s in sites)

    @cached_method
    def writes(self, site: Site, name: str, among: frozenset[Site] | None = None) -> list[Site]:
        """The project's commands that may have given the variable a value."""
        if not self.may_set(name):
            return []
        found = []
        reaching = self.model.reaching(site, name)
        for write in reaching.sites:
            if among is not None and write not in among:
                continue
            if unsets(write) or not self._is_seen_to_name(write, name):
                continue
            # A cache entry reaches every command, but only from the next configure on.
            is_normal = write.name == "set" and "CACHE" not in write.words
            if (is_normal and write in reaching.traced) or self._leads_to(write, site):
                found.append(write)
        return found

    def _is_seen_to_name(self, write: Site, name: str) -> bool:
        """A computed name of which nothing is known would otherwise stand for every variable."""
        if name in write.words or write in self.model.analysis(parsed_names).get(name, ()):
            return True
        return bool(self.model.analysis(_computed_names, write).matching(name))

    def _leads_to(self, write: Site, site: Site) -> bool:
        """Where the model loses track it names every write, also those of other projects."""
        if write.unit is site.unit and is_directory(site.unit) and not write.shares_loop_with(site):
            return write.offset < site.offset and not in_different_branches(write, site)
        # Only what a toolchain file includes runs before it.
        if self.model.roles(site.file).is_toolchain and write.file is not site.file:
            return bool(self.model.during(write, site.file) or self.model.during(site, write.file))
        is_elsewhere = write.file.is_directory and not (
            write.definition or self.model.during(site, write.file) or site.definition
        )
        escapes = not {"CACHE", "PARENT_SCOPE"}.isdisjoint(write.words) or write.name == "option"
        return (escapes or not is_elsewhere) and self.may_precede(write, site)


def name_set_by(site: Site) -> str:
    """How a `set()`, or an `APPEND` to a list or a text, spells its normal variable."""
    if site.name == "set" and "CACHE" not in site.words:
        return "".join(site.words[:1])
    return "".join(site.words[1:2]) if site.words[:1] in (["APPEND"], ["PREPEND"]) else ""


def computed_sets(model: Model) -> PatternIndex[Site]:
    """The commands such as `set(WITH_${part} OFF)`."""
    found: PatternIndex[Site] = PatternIndex()
    for site in model.project.calls("set", "list", "string"):
        if "{" in (name := name_set_by(site)) and Pattern.spelled(name).has_known_part:
            found[Pattern.spelled(name)].append(site)
    return found


def _computed_writes(model: Model) -> PatternIndex[Site]:
    """As `computed_sets`, with each command of CMake's that has a result."""
    found: PatternIndex[Site] = PatternIndex()
    for site in (site for file in model.project.all_files for site in file.sites):
        may_be_one = "{" in site.command.text and can_set_variable(site.name)
        call = model.call(site) if may_be_one else None
        for write in call.writes if call else ():
            name = Pattern.spelled(site.words[write.argument])
            if name.literal is None and name.has_known_part:
                found[name].append(site)
    return found


def parsed_names(model: Model) -> dict[str, list[Site]]:
    """The `cmake_parse_arguments()` that are seen to set each variable."""
    found = defaultdict(list)
    for site in model.project.calls("cmake_parse_arguments"):
        if parsed := model.parsed_arguments(site):
            prefixes, *lists = (model.value(site, each, quickly=True).words for each in parsed[:4])
            for prefix, keyword in product(prefixes, frozenset().union(*lists)):
                found[f"{prefix}_{keyword}"].append(site)
    return found


def _computed_names(model: Model, write: Site) -> PatternIndex[Site]:
    names: PatternIndex[Site] = PatternIndex()
    call = model.call(write)
    for each in call.writes if call else ():
        argument = write.arguments[each.argument]
        for item in model.value(write, argument).items if "{" in argument.text else ():
            if item.has_known_part:
                names[item].append(write)
    return names
