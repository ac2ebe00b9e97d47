"""What a function or a macro of the project does when it is called to declare an option."""

from codemods.language.roles import Access
from codemods.language.side_effects import only_sets_variables
from codemods.model.call_graph import sites_in
from codemods.model.guards import Guard, as_spelled, guards_in_clause, one_holds
from codemods.model.model import Model
from codemods.model.visibility import is_local
from codemods.project.listfile import Site

_ONLY_CHOOSE_OR_TELL = frozenset(
    "if elseif else endif message mark_as_advanced add_feature_info".split()
)


class Wrapper:
    def __init__(self, model: Model, call: Site, places: tuple[Site, ...]) -> None:
        """`places` are the commands that use the variable whose name the call gives."""
        self._model, self._call = model, call
        self._declarations: list[Site] = []
        self.other_writes: list[Site] = []
        for site in places:
            is_plain = site.name in ("option", "set") and "FORCE" not in site.words
            if is_plain and Access.DECLARE in model.role(site, 0).access:
                self._declarations.append(site)
            elif self._may_write_given_name(site):
                self.other_writes.append(site)

    def _may_write_given_name(self, site: Site) -> bool:
        call = self._model.call(site)
        return call is not None and any("{" in site.words[write.argument] for write in call.writes)

    def always_declares(self) -> bool:
        """Or else finds that the variable is defined already."""
        ways = []
        for site in self._declarations:
            if site.unit not in self._model.callees(self._call).units:
                continue
            if any(s.name == "return" and s.offset < site.offset for s in sites_in(site.unit)):
                continue
            guards: set[Guard] = set()
            for head in site.enclosing():
                guards |= as_spelled(guards_in_clause(head)) or {Guard(head, True)}
            name = site.words[0]
            own_tests = (f"DEFINED {name}", f"DEFINED CACHE{{{name}}}")
            ways.append(
                frozenset(g for g in guards if str(g.test).replace('"', "") not in own_tests)
            )
        return one_holds(ways, frozenset())

    def only_declares(self) -> bool:
        """Whether no more than a message is lost with the call."""
        callees = self._model.callees(self._call)
        if not callees.is_sure or self.other_writes:
            return False
        return all(map(self._is_part_of_declaring, sites_in(callees.units[0])))

    def _is_part_of_declaring(self, site: Site) -> bool:
        if site in self._declarations or site.name in _ONLY_CHOOSE_OR_TELL:
            return True
        if site.name == "cmake_parse_arguments" or only_sets_variables(
            site.name, site.command.text
        ):
            is_own = is_local(self._model, site) and not self._model.hides_scope(site)
            return is_own and "ENV{" not in site.words[0]
        return False
