"""Renames a target."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from codemods.language.roles import Access, Names, Symbol
from codemods.language.target_names import RESERVED, RESERVED_WITH, is_valid_name
from codemods.model.guards import Guard, as_spelled, one_holds
from codemods.model.targets import Target
from codemods.model.template_files import FILLING_COMMANDS
from codemods.model.use import Taker, Use
from codemods.project.listfile import Site
from codemods.rules.names.other_files.mentions import Mention
from codemods.rules.names.owners import Owner
from codemods.rules.names.renamer import Change, Renamer
from codemods.rules.names.uses import CannotRename
from codemods.rules.rename_symbols import target_mentions, target_outputs
from codemods.rules.rename_symbols.variable_owners import is_for_users

_ONLY_LOOK = ("if", "elseif", "else", "endif", "while", "get_target_property", "get_property")


_OF_TESTS = ("add_test", "set_tests_properties")


class _Made(NamedTuple):
    ways: set[frozenset[Guard]]
    """Under any of these, there is a library or a program of the name."""
    folders: set[Path]
    """Those of the projects that make it."""
    owner: Owner


class TargetRenamer(Renamer):
    kind, definers = "target", "add_library|add_executable|add_custom_target"

    def is_valid(self, name: str) -> bool:
        return all(map(is_valid_name, name.split("::")))

    def own_names(self) -> Collection[str]:
        own = [t for t in self.model.targets.all if t.kind != "IMPORTED" and not t.site.file.aside]
        return sorted({name for target in own for name in target.name.words})

    def uses(self, name: str) -> list[Use]:
        uses = self.model.uses(name, Symbol.TARGET)
        if not any(use.declares and use.is_certain for use in uses):
            for target in self.model.targets.with_name(name):
                site = target.origin
                uses.append(
                    Use(site, site.offset, Access.DECLARE, (target.site,), "A computed name")
                )
        return uses

    def is_stand_in(self, use: Use, old: str, new: str) -> bool:
        if not use.declares or use.site.words[:2] != [old, "ALIAS"]:
            return False
        # The old name of an alias stands for what the new one does.
        beside = use.site.file.calls(use.site.name)
        return use.site.words[2:] == [new] or any(
            s.words == [new, *use.site.words[1:]] for s in beside
        )

    def reaches_library(self, owner: Owner) -> bool:
        """An installed library exports its targets by their old names."""
        searches = [site for site in self.project.calls("find_package") if site.words]
        is_found = any(owner.is_called(site.words[0]) for site in searches)
        return not is_found and super().reaches_library(owner)

    def holder(self, change: Change) -> Site | None:
        sites = [
            use.site
            for use in self.model.spelled_uses_of(change.new, Symbol.TARGET)
            if use.is_certain
        ]
        sites += [target.origin for target in self.model.targets.with_name(change.new)]
        return next(iter(sites), None)

    def refuse_taken(self, change: Change) -> None:
        if change.new in RESERVED or change.new in RESERVED_WITH:
            raise CannotRename(f"{change.new} is a name that CMake reserves")

    def rename_own(self, change: Change) -> None:
        targets = self._made(change)
        old = change.old
        if "::" in change.new and any(target.kind != "ALIAS" for target in targets):
            raise CannotRename("only an ALIAS can have :: in its name")
        is_custom = any(target.kind == "CUSTOM" for target in targets)
        if is_custom or old in RESERVED or old in RESERVED_WITH or not self.is_valid(old):
            change.keeps_old_name = False
        uses = [use for use in change.uses if self._is_in_build(use, targets)]
        for use in change.uses if not change.keeps_old_name else ():
            if (
                use not in uses
                and use.takers
                and self.may_edit(use.site)
                and use.site.file.is_directory
            ):
                file, message = (
                    use.site.file,
                    target_mentions.UNCLEAR.format(old=old, new=change.new),
                )
                change.mentions.append(
                    Mention(file.path, use.offset, file.position(use.offset), message)
                )
        made = self._when_made(change, targets)
        for use in uses:
            self._respell(change, use, made, change.keeps_old_name)
        target_outputs.keep(self.model, self.rule, change, targets, uses)
        target_mentions.follow(self.model, self.rule, self.other_files, change, is_custom)

    def rename_uses(self, change: Change, has_stand_in: bool) -> None:
        targets = self.model.targets.with_name(change.new)
        made = self._when_made(change, targets)
        for use in change.uses:
            if self.may_edit(use.site) and self._is_in_build(use, targets):
                self._respell(change, use, made, has_stand_in)

    def _made(self, change: Change) -> list[Target]:
        """The targets of the old name."""
        targets, place = [], self.project.place
        makers = [use for use in change.uses if use.declares]
        for use in makers:
            if not use.takers:
                raise CannotRename(f"{place(use.site)} computes its name")
        for site in dict.fromkeys(site for use in makers for site in use.places):
            if site.name in ("add_library", "add_executable", "add_custom_target"):
                targets += [
                    t for t in self.model.targets.made_by(site) if change.old in t.name.words
                ]
            elif self.model.role(site, 0).names is Names.NEW_TARGET:
                raise CannotRename(f"{place(site)} names folders and steps after it")
        own = [target for target in targets if target.kind != "IMPORTED"]
        if not own:
            why = (
                "its name is computed" if makers and not targets else "the project does not make it"
            )
            raise CannotRename(why)
        origins = [target.origin for target in own]
        for target in targets:
            if target not in own and self.model.guards.share_a_build(origins, target.origin):
                raise CannotRename(f"{place(target.site)} imports a target of that name")
        for target in own:
            guards = as_spelled(self.model.guards.of(target.site, target.run.calls))
            if target.kind != "CUSTOM" and Guard(f"TARGET {change.old}", False) in guards:
                where = place(target.origin)
                change.doubts.append(f"{where} makes it only if no package or parent has")
        return own

    def _is_in_build(self, use: Use, targets: Sequence[Target]) -> bool:
        """In a package's own files, or in another project, the name is that of the export."""
        site, roles = use.site, self.model.roles(use.site.file)
        if site.name in FILLING_COMMANDS and not use.takers and "config" in use.via.lower():
            return False
        if roles.is_template or (roles.is_installed and not self.model.callers(site.file)):
            return False
        origins = [target.origin for target in targets]
        return not origins or self.model.guards.share_a_build(origins, site)

    def _respell(self, change: Change, use: Use, made: _Made, has_alias: bool) -> None:
        """Where the name is spelled if that changes nothing else; if not, where it is taken."""
        obstacle = self._obstacle(change, use)
        may_be_file = [
            t for t in use.takers if t.may_be_file and not self._exists(change, use, t, made)
        ]
        is_installed = self.model.roles(use.site.file).is_installed and not use.declares
        if not obstacle and not is_installed and not (may_be_file and has_alias):
            change.respell(use.site, use.offset, use.text)
            if may_be_file:
                where = self.project.place(may_be_file[0].site)
                change.doubts.append(f"{where} may mean a library or a file where it is not made")
            return
        if use.is_certain and not use.via and (test := self._test_named_after(use)):
            change.respell(use.site, use.offset, use.text)
            change.doubts.append(
                f"the test at {self.project.place(test)} would get the new name too"
            )
            return
        obstacle = obstacle or f"{self.project.place(use.site)} also runs where it has the old name"
        if not use.takers and not (has_alias and use.site.name == "file"):
            change.doubts.append(obstacle)
        for taker in use.takers:
            site = taker.site
            is_own = self.may_edit(site) and not self.model.roles(site.file).is_installed
            # A wrapper stays general, even if it has only one call so far.
            is_own &= site.definition in (None, use.site.definition)
            if (
                is_own
                and taker not in may_be_file
                and self._is_always(site, taker.text, change.old)
            ):
                change.respell(site, taker.offset, taker.text)
            elif has_alias and self._takes_an_alias(taker):
                change.remarks.append("some uses go on through the ALIAS")
            elif use.is_certain:
                raise CannotRename(obstacle)
            else:
                change.doubts.append(obstacle)

    def _test_named_after(self, use: Use) -> Site | None:
        """For a loop or a wrapper that makes nothing else of the name's text."""
        passed, old = use.passed, use.text
        if not (passed and passed.is_complete and passed.consumers and self.may_edit(use.site)):
            return None
        if passed.compared or any(site.name not in _OF_TESTS for site in passed.consumers):
            return None
        is_shared = not all(self._is_always(t.site, t.text, old) for t in use.takers)
        return passed.consumers[0] if is_shared else None

    def _obstacle(self, change: Change, use: Use) -> str | None:
        """Why the new name cannot simply be put where the old one is spelled."""
        where = self.project.place(use.site)
        if not self.may_edit(use.site):
            return self.why_kept(use.site)
        if not use.takers or not use.is_certain:
            return f"{where} may use it in a way that cannot be followed"
        if is_for_users(use.site):
            return f"{where} puts its name into a cache entry"
        if use.via and not self._is_always(use.site, use.text, change.old):
            return f"{where} computes its name"
        if hazard := self.model.respelling_hazard(use, change.old, change.new):
            return f"{where} hands its name on, and {hazard}"
        return None

    def _is_always(self, site: Site, text: str, name: str) -> bool:
        """A package is taken to leave the project's variables alone."""
        if text == "${CMAKE_PROJECT_NAME}":
            return self.project.roots(site.file)[-1].plain_names()[:1] == [name]
        return all(run.value(site, text).text == name for run in self.model.runs(site, text))

    def _takes_an_alias(self, taker: Taker) -> bool:
        """An `ALIAS` can be linked, run and read, but not changed, installed or built."""
        site, index = taker.site, taker.argument
        if site.words[index - 1] == "--target":
            return False
        if site.name in _ONLY_LOOK or (site.name == "add_dependencies" and index > 0):
            return True
        return taker.may_be_file or "$<TARGET_" in site.words[index].partition(taker.text)[0]

    def _exists(self, change: Change, use: Use, taker: Taker, made: _Made) -> bool:
        """Whether the target is made in each configuration in which the name gets to the taker."""
        if not made.ways:
            return not (taker.site.file.path.parent / change.old).is_file()
        for root in self.project.roots(use.site.file)[:1]:
            searches = [site.words[0] for site in root.file.calls("find_package") if site.words]
            if root.folder not in made.folders and any(map(made.owner.is_called, searches)):
                return False  # Built by itself, it finds the export.
        guards = self.model.guards
        given = guards.of(use.site) | guards.of(taker.site)
        return one_holds(made.ways, given | as_spelled(given))

    def _when_made(self, change: Change, targets: Sequence[Target]) -> _Made:
        guards = self.model.guards
        ways = {guards.of(t.site, t.run.calls) for t in targets if t.kind != "CUSTOM"}
        if ways:
            ways |= {
                frozenset({Guard(f"TARGET {name}", True)}) for name in (change.old, change.new)
            }
            for use in change.uses:
                # This command would stop CMake without the target.
                if use.site.name == "add_dependencies" and not use.via:
                    ways.add(guards.of(use.site))
        roots = [root for target in targets for root in self.project.roots(target.origin.file)]
        owner = Owner({name for root in roots for name in root.plain_names()}, True)
        return _Made(ways | set(map(as_spelled, ways)), {root.folder for root in roots}, owner)
