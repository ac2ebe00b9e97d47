"""Gives each use of a target the new name, or leaves it to the `ALIAS`."""

from collections.abc import Sequence
from functools import cached_property

from codemods.language.references import references
from codemods.language.roles import Names
from codemods.model.guards import Guard, as_spelled, one_holds
from codemods.model.targets import Target
from codemods.model.template_files import FILLING_COMMANDS
from codemods.model.use import Taker, Use
from codemods.project.listfile import Site
from codemods.rules.names.change import Change
from codemods.rules.names.owners import Owner
from codemods.rules.names.renamer import Renamer
from codemods.rules.names.uses import CannotRename
from codemods.rules.rename_symbols.target_exports import is_exported_as_text
from codemods.rules.rename_symbols.target_text import keep_text
from codemods.rules.rename_symbols.variable_owners import is_for_users

_ONLY_LOOK = ("if", "elseif", "else", "endif", "while", "get_target_property", "get_property")
_LOST = "{} may use it in a way that cannot be followed"


class TargetUses:
    """`targets` is empty where the name is that of a library which is not on disk."""

    def __init__(
        self, renamer: Renamer, change: Change, targets: Sequence[Target], has_alias: bool
    ) -> None:
        self._renamer, self._change = renamer, change
        self._model, self._project = renamer.model, renamer.project
        self._targets, self._has_alias = targets, has_alias

    def is_in_build(self, use: Use) -> bool:
        """In a package's own files, or in another project, the name is that of the export."""
        model, site = self._model, use.site
        roles = model.roles(site.file)
        if site.name in FILLING_COMMANDS and not use.takers and "config" in use.via.lower():
            return False
        if roles.is_template or (roles.is_installed and not model.callers(site.file)):
            return False
        return model.guards.share_a_build([target.origin for target in self._targets], site)

    def respell(self, use: Use) -> None:
        """Where the name is spelled if that changes nothing else; if not, where it is taken."""
        change, place = self._change, self._project.place
        takers = [taker for taker in use.takers if not self._is_another_program(taker)]
        if use.takers and not takers:
            return
        unsure = [taker for taker in takers if not self._means_the_target(use, taker)]
        obstacle = self._obstacle(use)
        if len(takers) < len(use.takers):
            obstacle = obstacle or f"{place(use.site)} names a program too"
        if not obstacle and (hazard := self._hazard(use)):
            is_served = all(self._is_served(use, taker, taker in unsure) for taker in takers)
            if (
                is_served
                or (unsure and self._has_alias)
                or not keep_text(self._renamer, change, use)
            ):
                obstacle = f"{place(use.site)} hands its name on, and {hazard}"
        if not obstacle and not (unsure and self._has_alias):
            change.respell(use.site, use.offset, use.text)
            if not use.is_certain:
                change.doubts.append(_LOST.format(place(use.site)))
            for taker in unsure:
                why = "may mean a library or a file instead"
                if is_exported_as_text(self._model, use, taker):
                    why = "may get into an export as it is spelled"
                change.doubts.append(f"{place(taker.site)} {why}")
        elif takers:
            for taker in takers:
                self._respell_taker(use, taker, taker in unsure, obstacle)
            if use.is_certain and use.passed and not use.passed.is_complete:
                change.doubts.append(_LOST.format(place(use.site)))
        elif not (self._has_alias and use.site.words[:1] == ["GENERATE"]):
            change.doubts.append(obstacle)

    def _is_served(self, use: Use, taker: Taker, is_unsure: bool) -> bool:
        """Whether the taker works if the name stays where it is spelled."""
        is_left_to_alias = self._has_alias and _takes_an_alias(taker)
        return is_left_to_alias or (not is_unsure and self._can_respell(use, taker))

    def _can_respell(self, use: Use, taker: Taker) -> bool:
        site = taker.site
        is_own = self._renamer.may_edit(site) and not self._model.roles(site.file).is_installed
        # A wrapper stays general, even if it has only one call so far.
        is_general = site.definition not in (None, use.site.definition)
        return is_own and not is_general and self._is_always_old(site, taker.text)

    def _respell_taker(self, use: Use, taker: Taker, is_unsure: bool, obstacle: str) -> None:
        change, site = self._change, taker.site
        if not is_unsure and self._can_respell(use, taker):
            change.respell(site, taker.offset, taker.text)
        elif self._has_alias and _takes_an_alias(taker):
            change.remarks.append("some uses go on through the ALIAS")
        elif not obstacle:
            where = self._project.place(use.site)
            raise CannotRename(f"{where} gives the name both as a target's and as a library's")
        elif use.is_certain or any(target.site is site for target in self._targets):
            raise CannotRename(obstacle)
        else:
            change.doubts.append(obstacle)

    def _obstacle(self, use: Use) -> str:
        """Why the new name cannot simply be put where the old one is spelled, if it cannot."""
        model, where = self._model, self._project.place(use.site)
        if not self._renamer.may_edit(use.site):
            return self._renamer.why_kept(use.site)
        if not use.takers or not (use.is_certain or (use.declares and not use.via)):
            return _LOST.format(where)
        if model.roles(use.site.file).is_installed and not use.declares:
            return f"{where} is installed, and then means the export"
        if is_for_users(use.site):
            return f"{where} puts its name into a cache entry"
        if use.via and not self._is_always_old(use.site, use.text):
            return f"{where} computes its name"
        return ""

    def _hazard(self, use: Use) -> str | None:
        """Why handing on the new name could change more than which target is meant."""
        model, old = self._model, self._change.old
        if hazard := model.respelling_hazard(use, old, self._change.new):
            return hazard
        # Other code may put `${name}_SOURCES` together too, from a name that stays.
        derived = use.passed.derived if use.passed else ()
        sites = {site for _, site in derived}
        for shape, site in derived:
            others = model.computed_uses(shape.around(old).filled("x"))
            if not all(sites.issuperset(other.places) for other in others):
                return f"{self._project.place(site)} makes a variable's name from it"
        return None

    def _is_always_old(self, site: Site, text: str) -> bool:
        """A package is taken to leave the project's variables alone."""
        old = self._change.old
        if text == "${CMAKE_PROJECT_NAME}":
            return any(old in root.plain_names() for root in self._project.roots(site.file)[-1:])
        runs = self._model.runs(site, text)
        is_old = all(run.value(site, text).text == old for run in runs)
        return is_old and not self._follows_a_loop(site, text)

    def _follows_a_loop(self, site: Site, text: str) -> bool:
        """A loop stays general, even if it has only one turn so far."""
        loops = {head for head in site.enclosing() if head.name == "foreach"}
        for reference in references(text) if loops else ():
            for write in self._model.reaching(site, reference.name).traced:
                if not loops.isdisjoint([write, *write.enclosing()]):
                    return True
        return False

    def _is_another_program(self, taker: Taker) -> bool:
        """As in `add_custom_target(doxygen COMMAND doxygen)`. CMake runs only its own programs."""
        makers = {target.site.name for target in self._targets}
        return taker.names is Names.PROGRAM and bool(makers) and "add_executable" not in makers

    def _means_the_target(self, use: Use, taker: Taker) -> bool:
        """Whether it does so in each configuration in which the name gets to the taker."""
        if self._targets and is_exported_as_text(self._model, use, taker):
            return False
        if not taker.may_be_file:
            return True
        if taker.names is Names.PROGRAM:
            # A cross build looks for a program of that name on the host.
            if not self._targets or self._project.files_with_part("CMAKE_CROSSCOMPILING"):
                return False
        if all(target.kind == "CUSTOM" for target in self._targets):
            return True  # Without it, no build would find a file of that name.
        if self._finds_the_export(use.site):
            return False
        guards = self._model.guards
        given = guards.of(use.site) | guards.of(taker.site)
        given |= as_spelled(given)
        return any(way <= given for way in self._ways) or one_holds(self._ways, given)

    def _finds_the_export(self, site: Site) -> bool:
        """As an example does that can also be built by itself."""
        makers = {root for t in self._targets for root in self._project.roots(t.origin.file)}
        owner = Owner({name for root in makers for name in root.plain_names()}, True)
        for root in self._project.roots(site.file)[:1]:
            for search in root.file.calls("find_package") if root not in makers else ():
                if search.words and owner.is_called(search.words[0]):
                    return True
        return False

    @cached_property
    def _ways(self) -> list[frozenset[Guard]]:
        """Under any of these, the target exists. The weakest conditions come first."""
        guards, change = self._model.guards, self._change
        ways = {guards.of(target.site, target.run.calls) for target in self._targets}
        for name in (change.old, change.new):
            ways.add(frozenset({Guard(f"TARGET {name}", True)}))
        for use in change.uses:
            # This command would stop CMake without the target.
            if use.site.name == "add_dependencies" and not use.via:
                ways.add(guards.of(use.site))
        return sorted(ways | set(map(as_spelled, ways)), key=len)


def _takes_an_alias(taker: Taker) -> bool:
    """An `ALIAS` can be linked, run and read, but not changed, installed or built."""
    site, index = taker.site, taker.argument
    if site.words[index - 1] in ("--target", "--build-target"):
        return False
    if site.name in _ONLY_LOOK or (site.name == "add_dependencies" and index > 0):
        return True
    return taker.may_be_file or "$<TARGET_" in site.words[index].partition(taker.text)[0]
