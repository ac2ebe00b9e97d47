"""Renames a target."""

from collections.abc import Collection

from codemods.language.roles import Access, Names, Symbol
from codemods.language.target_names import RESERVED, RESERVED_WITH, is_valid_name
from codemods.model.guards import Guard, as_spelled
from codemods.model.targets import Target
from codemods.model.use import Use
from codemods.project.listfile import Site
from codemods.rules.names.change import Change
from codemods.rules.names.owners import Owner
from codemods.rules.names.renamer import Renamer
from codemods.rules.names.uses import CannotRename
from codemods.rules.rename_symbols import target_mentions, target_outputs
from codemods.rules.rename_symbols.target_text import gives_text_back
from codemods.rules.rename_symbols.target_uses import TargetUses


class TargetRenamer(Renamer):
    kind, definers = "target", "add_library|add_executable|add_custom_target"

    def is_valid(self, name: str) -> bool:
        return all(map(is_valid_name, name.split("::")))

    def own_names(self) -> Collection[str]:
        own = [t for t in self.model.targets.all if t.kind != "IMPORTED" and not t.site.file.aside]
        # No prefix mends an invalid name, which is mostly a word that only may become one.
        return sorted(filter(self.is_valid, {name for t in own for name in t.name.words}))

    def uses(self, name: str) -> list[Use]:
        uses = self.model.uses(name, Symbol.TARGET)
        uses = [use for use in uses if not gives_text_back(use.site, name)]
        if not any(use.declares and (use.is_certain or not use.via) for use in uses):
            for target in self.model.targets.with_name(name):
                site, via = target.origin, "A computed name"
                uses.append(Use(site, site.offset, Access.DECLARE, (target.site,), via))
        return uses

    def is_stand_in(self, use: Use, old: str, new: str) -> bool:
        if not use.declares or use.site.words[:2] != [old, "ALIAS"]:
            return False
        if use.site.words[2:] == [new]:
            return True
        # The old name of an alias stands for what the new one does.
        twin = [new, *use.site.words[1:]]
        return any(site.words == twin for site in use.site.file.calls(use.site.name))

    def reaches_library(self, owner: Owner) -> bool:
        """An installed library exports its targets by their old names."""
        return not self.finds_package(owner) and super().reaches_library(owner)

    def holder(self, change: Change) -> Site | None:
        for use in self.model.spelled_uses_of(change.new, Symbol.TARGET):
            if use.is_certain:
                return use.site
        return next((target.origin for target in self.model.targets.with_name(change.new)), None)

    def refuse_taken(self, change: Change) -> None:
        if _is_reserved(change.new):
            raise CannotRename(f"{change.new} is a name that CMake reserves")

    def rename_own(self, change: Change) -> None:
        targets = self._targets_of(change)
        kinds = {target.kind for target in targets}
        if "::" in change.new and kinds != {"ALIAS"}:
            raise CannotRename("only an ALIAS can have :: in its name")
        if "CUSTOM" in kinds or _is_reserved(change.old) or not self.is_valid(change.old):
            change.keeps_old_name = False
        respelling = TargetUses(self, change, targets, has_alias=change.keeps_old_name)
        uses = []
        for use in change.uses:
            if respelling.is_in_build(use):
                uses.append(use)
                respelling.respell(use)
            elif use.takers and use.site.file.is_directory and not change.keeps_old_name:
                change.mentions.append(target_mentions.mention_of(use, change))
        target_outputs.keep(self.model, self.rule, change, targets, uses)
        target_mentions.follow(self.model, self.rule, self.other_files, change, "CUSTOM" in kinds)

    def rename_uses(self, change: Change, has_stand_in: bool) -> None:
        targets = self.model.targets.with_name(change.new)
        respelling = TargetUses(self, change, targets, has_alias=has_stand_in)
        for use in change.uses:
            if self.may_edit(use.site) and respelling.is_in_build(use):
                respelling.respell(use)

    def _targets_of(self, change: Change) -> list[Target]:
        """Those that the project makes under the old name."""
        model, place = self.model, self.project.place
        for use in change.uses:
            if use.declares and not use.takers:
                raise CannotRename(f"{place(use.site)} computes its name")
            for taker in use.takers:
                if taker.names is Names.NEW_TARGET and not taker.site.name.startswith("add_"):
                    raise CannotRename(f"{place(taker.site)} names folders and steps after it")
        targets = model.targets.with_name(change.old)
        own = [target for target in targets if target.kind != "IMPORTED"]
        if not own:
            raise CannotRename("the project does not make it")
        origins = [target.origin for target in own]
        for target in targets:
            guards = as_spelled(model.guards.of(target.site, target.run.calls))
            if target.kind == "IMPORTED":
                if model.guards.share_a_build(origins, target.origin):
                    raise CannotRename(f"{place(target.site)} imports a target of that name")
            elif target.kind != "CUSTOM" and Guard(f"TARGET {change.old}", False) in guards:
                where = place(target.origin)
                change.doubts.append(f"{where} makes it only if no package or parent has")
        return own


def _is_reserved(name: str) -> bool:
    return name in RESERVED or name in RESERVED_WITH
