"""An option that is to go: what declares, changes and reads it, and what is known at each read."""

import enum
from collections import defaultdict
from collections.abc import Container
from functools import cached_property

from codemods.caching import cached_method
from codemods.cst.nodes import If, Statement
from codemods.language.conditions import is_false, truth
from codemods.language.roles import Access, Kind
from codemods.model.callees import Absence
from codemods.model.graphs import reachable
from codemods.model.guards import Guard, are_alternatives, as_spelled, guards_in_clause
from codemods.model.model import Model
from codemods.model.order import Order
from codemods.model.passed_names import PassedName
from codemods.model.scopes import is_directory
from codemods.model.use import Use
from codemods.project.listfile import Listfile, Site, Unit
from codemods.project.words import offsets_of
from codemods.rules.names.uses import may_edit, other_projects_running, takes_lines
from codemods.rules.remove_option import old_names
from codemods.rules.remove_option.wrappers import Wrapper
from codemods.rules.rename_options.cmake_options import implied_uses

RULE = "remove-option"
DEPENDENT = "cmake_dependent_option"


class Known(enum.IntEnum):
    """How much is known of the variable at some command."""

    NOTHING = enum.auto()
    TRUTH = enum.auto()
    """It is as true or as false as the value, but may be spelled otherwise, or undefined."""
    VALUE = enum.auto()


class FixedOption:
    def __init__(self, model: Model, name: str, value: str) -> None:
        self._model, self.name, self.value = model, name, value
        self.is_true = not is_false(value)
        self.alias_rows = old_names.alias_rows(model, name)
        self.followers = old_names.followers(model, name, RULE)
        inserted = set(self.alias_rows)
        for follower in self.followers:
            inserted.update([follower.origin, *follower.block])
        self.uses = [use for use in model.uses(name) if use.site not in inserted]
        self.declarations: list[Site] = []
        self.fixed_declarations: list[Site] = []
        """Those that cannot be taken out."""
        self.busy_wrappers: list[Site] = []
        """Those of `declarations` that do more. They stay, and get the value before them."""
        self.descriptions: list[Site] = []
        """`mark_as_advanced()`, and what sets a property of the cache entry."""
        self.writes: dict[Site, str | None] = {}
        """With their value, if it is known."""
        self.setters: dict[Site, list[Site]] = defaultdict(list)
        """For each of `writes`, itself; or if it hands the name on, the commands that get it."""
        self.reads: list[Use] = []
        self.outside: list[Use] = []
        """The uses in other projects, scripts and cache files, which are no part of the build."""
        self._changes: list[tuple[Site, Known]] = []
        for use in [*self.uses, *implied_uses(model, name)]:
            self._sort_in(use)
        if not self.declarations:  # A wrapper may force the entry to the value that it has.
            forcing = [use for use in self.uses if use.passed and Access.FORCE in use.access]
            self.fixed_declarations += [use.site for use in forcing if use.is_certain]

    def _sort_in(self, use: Use) -> None:
        site = use.site
        spelled_at = site.file.site_at(use.offset)
        if spelled_at and spelled_at.name in ("else", "endif"):
            return
        if not self._may_run_in_build(use):
            self.outside.append(use)
        elif use.declares and use.is_certain:
            self._add_declaration(use)
        elif use.access is Access.CACHE and self._describes(use):
            self.descriptions.append(site)
        else:
            if use.writes:
                self.writes[site] = None if use.via or use.passed else self._value_set_by(site)
                self.setters[site] += use.passed.places if use.passed else use.places
            if Access.READ in use.access or not use.writes:
                self.reads.append(use)

    @cached_property
    def _tops(self) -> list[Site]:
        homes = [use for use in self.uses if use.is_option]
        homes = homes or [use for use in self.uses if use.declares]
        roots = [root for use in homes for root in self._model.project.roots(use.site.file)]
        return list(dict.fromkeys(root.file.sites[0] for root in roots))

    def is_in_build(self, site: Site) -> bool:
        """A definition counts even without callers, as a parent project may call it."""
        sites = (site, site.outermost())
        found = (self._model.during(each, top.file) for each in sites for top in self._tops)
        return any(found) or not self._tops

    def _may_run_in_build(self, use: Use) -> bool:
        file = use.site.file
        model = self._model
        if use.writes and not (use.is_option or use.site.definition or file.is_directory):
            # Only a path from the user leads to a toolchain or a cache file.
            if not any(f.is_directory for f in reachable([file], self._known_includers)):
                return False
        if use.is_option or self.is_in_build(use.site):
            return model.runners(use.site.unit).project
        if use.writes or model.roles(file).is_script:
            return False
        return not file.calls("project")

    def _known_includers(self, file: Listfile) -> list[Listfile]:
        callers = self._model.callers(file)
        return [site.file for site in callers if file in self._model.callees(site).units]

    def _add_declaration(self, use: Use) -> None:
        model, site = self._model, use.site
        is_named = not use.via or model.value(site, "".join(site.words[:1])).literal == self.name
        if not (is_named and may_edit(site, RULE)):
            self.fixed_declarations.append(site)
        elif site.name in ("option", DEPENDENT, "set") and not use.passed:
            self.declarations.append(site)
            if site.name == DEPENDENT:  # Where its condition fails, it sets its last argument.
                self.writes[site] = model.value(site, site.arguments[-1]).literal
        elif not (use.passed and self._add_wrapper(site, use.passed)):
            self.fixed_declarations.append(site)

    def _add_wrapper(self, site: Site, passed: PassedName) -> bool:
        """False if the option's value after the call is not certain."""
        is_followed = passed.is_complete and not passed.unknown_commands
        if not (is_followed and self._model.callees(site).is_sure):
            return False
        wrapper = Wrapper(self._model, site, passed.places)
        if any(write.name != "unset" for write in wrapper.other_writes):
            return False
        if self.is_true and (wrapper.other_writes or not wrapper.always_declares()):
            return False  # No variable is as false as any other value, but never as true.
        if not wrapper.only_declares():
            above = site.file.site_at(site.offset - 1)
            if above and above.words[:1] == [self.name] and "INTERNAL" in above.words:
                return False  # An earlier run has done what can be done.
            self.busy_wrappers.append(site)
        if wrapper.other_writes:
            self.writes[site] = ""
        self.declarations.append(site)
        return True

    def _describes(self, use: Use) -> bool:
        site = use.site
        is_property = site.name == "set_property" and site.words[1:3] == [self.name, "PROPERTY"]
        is_listed = is_property or (site.name == "mark_as_advanced" and self.name in site.words)
        return is_listed and may_edit(site, RULE)

    def _value_set_by(self, site: Site) -> str | None:
        call = self._model.call(site)
        if site.name != "set" or not call or len(values := call.of_kind(Kind.VARIABLE)) != 1:
            return None
        return None if "{" in values[0].text else values[0].value

    def take_for_gone(self, gone: Container[Site]) -> None:
        """Works out what may change the option for `known_at`, once these commands have gone."""
        model = self._model
        changes = {write: self._known_after(write) for write in self.writes}
        for missing in model.analysis(_missing_includes):  # It may set any variable.
            is_later = any(self.may_precede(first, missing) for first in self.declarations)
            if is_later and self.is_in_build(missing):
                changes[missing] = Known.NOTHING
        # What a later statement of a file may precede, an earlier one may too.
        first_statements: dict[tuple[Unit, Known], Site] = {}
        self._changes = []
        for site in sorted(changes, key=lambda site: site.offset):
            if site not in gone and changes[site] is not Known.VALUE:
                statement = [site, *site.enclosing()][-1].opener
                if first_statements.setdefault((site.unit, changes[site]), statement) is statement:
                    self._changes.append((site, changes[site]))

    def known_at(self, site: Site) -> Known:
        """What the variable holds at a command that may be rewritten."""
        if not (may_edit(site, RULE) and takes_lines(self._model, site)):
            return Known.NOTHING
        if not self.is_in_build(site):
            return Known.NOTHING
        known = Known.VALUE
        if not self.is_offered_at(site) or self._runs_in_another_project(site.file):
            # No variable is as false as this one.
            known = Known.NOTHING if self.is_true else Known.TRUTH
        for change, known_after in self._changes:
            if known is Known.NOTHING:
                break
            if known_after < known and self.may_precede(change, site):
                known = known_after
        return known

    @cached_method
    def _runs_in_another_project(self, file: Listfile) -> bool:
        """As in one for `try_compile()`, which has no such option."""
        model, own = self._model, [top.file for top in self._tops]
        others = set(other_projects_running(model, file, *own)) if own else set()
        for declaration in self.declarations if others else ():
            others.difference_update(other_projects_running(model, declaration.file, *own))
        return bool(others)

    def _known_after(self, write: Site) -> Known:
        value = self.writes[write]
        if value == self.value:
            return Known.VALUE
        is_alike = value is not None and truth(value) is truth(self.value) is not None
        return Known.TRUTH if is_alike else Known.NOTHING

    def changes(self, write: Site) -> bool:
        return self._known_after(write) is Known.NOTHING

    def may_precede(self, first: Site, second: Site) -> bool:
        if first.unit is second.unit and is_directory(first.unit) and first.offset >= second.offset:
            return first.shares_loop_with(second)  # Each run of it has a scope of its own.
        if are_alternatives(first, second):
            return False
        return self._model.runs_before(first, second) is not Order.NEVER

    def is_offered_at(self, site: Site) -> bool:
        """False where the command can run although a condition keeps the option from existing."""
        if any(not guards for guards in self._offers):
            return True
        holding = self._guards(site) | as_spelled(guards_in_clause(site))
        return any(guards <= holding for guards in self._offers)

    @cached_property
    def _offers(self) -> list[set[Guard]]:
        """The guards of each statement after which the variable has been given a value."""
        givers = {site.statement for site in [*self.declarations, *self.writes]}
        pending = list(self.declarations)
        for site in pending:
            if site.parent and site.parent.statement not in givers:
                if _gives_in_each_branch(site.parent, givers):
                    givers.add(site.parent.statement)
                    pending.append(site.parent.opener)
        return [self._guards(site) for site in pending]

    @cached_method
    def _guards(self, site: Site) -> set[Guard]:
        """Without the likes of `if(NOT DEFINED X)`, which leave room for the user's value."""
        guards = set(self._model.guards.written(site))
        for guard in self._model.guards.of(site):
            # A module mostly returns only because it has run before.
            if guard.is_jump and isinstance(guard.test, Site) and is_directory(guard.test.unit):
                guards.add(guard)
        return {
            g for g in guards if not (isinstance(g.test, str) and offsets_of(self.name, g.test))
        }


def _missing_includes(model: Model) -> list[Site]:
    unread = (Absence.MISSING, Absence.UNREADABLE)
    return [c.site for c in model.unseen if c.site.name == "include" and c.absence in unread]


def _gives_in_each_branch(head: Site, givers: set[Statement]) -> bool:
    block = head.statement
    if not isinstance(block, If):
        return False
    return block.has_else and all(givers.intersection(clause.body) for clause in block.clauses)
