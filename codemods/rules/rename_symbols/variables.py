"""Renames a normal variable."""

from collections.abc import Collection, Sequence
from pathlib import Path

from codemods.language.roles import Access
from codemods.language.signatures import is_built_in
from codemods.model.calls import macro_with_parameter, operand_at
from codemods.model.model import Model
from codemods.model.spelled_uses import COMPARED_WITH_ITS_NAME
from codemods.model.template_files import FILLING_COMMANDS
from codemods.model.use import Use
from codemods.project.edits import Edit
from codemods.project.listfile import Site
from codemods.rules.names import old_name_copies
from codemods.rules.names.change import Change
from codemods.rules.names.owners import Owner
from codemods.rules.names.prose import prose_edits
from codemods.rules.names.renamer import Renamer
from codemods.rules.names.templates import with_own_templates
from codemods.rules.names.uses import NAME, CannotRename, is_variable_name, not_found_edits
from codemods.rules.rename_symbols import variable_owners
from codemods.rules.rename_symbols.script_flags import rename_flags
from codemods.rules.rename_symbols.variable_fallback import add_fallback, is_fallback


class VariableRenamer(Renamer):
    kind, definers = "variable", "set"

    def is_valid(self, name: str) -> bool:
        return is_variable_name(name)

    def own_names(self) -> Collection[str]:
        names = set()
        for file in self.project.files:
            for call in filter(None, map(self.model.call, file.sites)):
                for write in call.writes:
                    if not variable_owners.is_for_users(call.site):
                        names.add(call.site.words[write.argument])
        return sorted(filter(NAME.fullmatch, names))

    def uses(self, name: str) -> list[Use]:
        found = []
        for use in self.model.uses(name, with_locals=True):
            # The variables of a template are those of whatever runs the file that it becomes.
            if not (self.model.roles(use.site.file).is_template or self._is_plain_word(use, name)):
                found.append(use)
        return found

    def defines(self, use: Use) -> bool:
        return use.writes and use.is_certain

    def is_stand_in(self, use: Use, old: str, new: str) -> bool:
        copy = [old, f"${{{new}}}"]
        if self._is_copy_for_parent(use, new) or is_fallback(use.site, old, new):
            return True
        if use.site.name == "unset":
            return any(site.words == copy for site in use.site.file.calls("set"))
        is_beside_a_template = bool(use.site.file.calls(*FILLING_COMMANDS, "string", "file"))
        return (
            use.site.name == "set"
            and use.site.words == copy
            and is_beside_a_template
            and any(site.words == [old] for site in use.site.file.calls("unset"))
        )

    def may_come_back(self, is_recorded: bool) -> bool:
        return is_recorded

    def reaches_library(self, owner: Owner) -> bool:
        return False  # Its normal variables are its own.

    def holder(self, change: Change) -> Site | None:
        spelled = self._spelled(change.uses)
        for use in self.uses(change.new):
            is_own = use.is_certain and not use.site.file.aside
            if is_own or self._meets(use, change.old, change.new, spelled):
                if use.is_certain:
                    return use.site
                change.doubts.append(f"{self.project.place(use.site)} may use {change.new} already")
        # A word that is compared would become a variable.
        for use in self.model.spelled_uses(change.new):
            if self._is_plain_word(use, change.new):
                if self._meets(use, change.old, change.new, spelled):
                    return use.site
        return None

    def refuse_taken(self, change: Change) -> None:
        if why := variable_owners.owner_of(self.model, change.new, change.uses):
            raise CannotRename(f"{change.new} {why}")
        for use in change.uses:
            if macro := macro_with_parameter(use.site, change.new):
                where = self.project.place(macro)
                raise CannotRename(f"{change.new} is taken, by a parameter at {where}")

    def rename_own(self, change: Change) -> None:
        model, old, new = self.model, change.old, change.new
        uses = with_own_templates(model, self.rule, old, change.uses)
        spelled = self._spelled(uses)
        variable_owners.refuse_unless_own(model, old, uses, spelled)
        if change.keeps_old_name and (
            kept := [u for u in uses if self._is_copy_for_parent(u, old)]
        ):
            change.remarks.append("a parent project still gets it under the old name")
            uses = [use for use in uses if use not in kept]
            spelled = self._spelled(uses)
        following = [*spelled, *filter(self._fills_a_template, uses)]
        for use in uses:
            if self._is_spelled(use):
                self._respell(change, use)
            elif use.via == COMPARED_WITH_ITS_NAME and self.may_edit(use.site):
                self._respell_comparison(change, use)
            elif self._fills_a_template(use):
                self._copy_for(change, use)
            elif self._meets(use, old, old, following):
                self._object_to(change, use)
        rename_flags(model, self.rule, self.other_files, change, spelled)
        if test := variable_owners.early_test(model, old, spelled):
            if not (change.keeps_old_name and add_fallback(model, change, test, spelled)):
                why = "tests it before it is set, so users may give it; see --rename"
                change.doubts.append(f"{self.project.place(test)} {why}")
        change.doubts += variable_owners.doubts(model, old, new, uses, spelled)
        setters = {use.site.file.path.name for use in spelled if use.writes}
        change.doubts += self.other_files.text_users(old, setters)
        filled = {use.via or (use.placeholders and use.placeholders.path.name) for use in uses}
        for mention in self.other_files.placeholders(old, new):
            if mention.path.name not in filled:
                where = f"{self.project.show(mention.path)}:{mention.position.line}"
                change.doubts.append(f"{where} has it, and may be filled in as a template")
        change.edits += not_found_edits(model, self.rule, old, new, spelled)
        as_code = {(use.site.file.path, use.offset) for use in (*uses, *change.uses)}
        as_code.update((edit.path, edit.start) for edit in change.edits)
        is_a_word = _is_also_a_word(model, old, as_code)
        change.edits += prose_edits(model, self.rule, old, new, as_code, is_split=is_a_word)

    def rename_uses(self, change: Change, has_stand_in: bool) -> None:
        uses = change.uses
        if not has_stand_in:
            uses = with_own_templates(self.model, self.rule, change.old, uses)
        for use in self._spelled(uses):
            self._respell(change, use)

    def _is_copy_for_parent(self, use: Use, name: str) -> bool:
        is_copy = use.site.name == "set" and use.site.words[1:] == [f"${{{name}}}", "PARENT_SCOPE"]
        return is_copy and variable_owners.hands_to_parent(self.model, use)

    def _spelled(self, uses: Sequence[Use]) -> list[Use]:
        return list(filter(self._is_spelled, uses))

    def _is_spelled(self, use: Use) -> bool:
        """Whether it is the project's own, and follows if the name is spelled anew."""
        return not use.via and self.may_edit(use.site) and not self._is_path_variable(use)

    def _respell(self, change: Change, use: Use) -> None:
        old, new = change.old, change.new
        if hazard := self.model.respelling_hazard(use, old, new):
            raise CannotRename(f"{self.project.place(use.site)} hands its name on, and {hazard}")
        if use.placeholders:
            path, offsets = use.placeholders
            change.edits += [Edit(path, at, at + len(old), new) for at in offsets]
        else:
            change.respell(use.site, use.offset, old)

    def _respell_comparison(self, change: Change, use: Use) -> None:
        """`if(X MATCHES "^X$")` asks whether X is undefined, so both sides change."""
        site, old = use.site, change.old
        if old in self.model.value(site, f"${{{old}}}").words:
            raise CannotRename(f"{self.project.place(site)} compares it with its own name")
        other = [argument for argument in site.arguments if argument.offset > use.offset][1]
        change.respell(site, use.offset, old)
        change.respell(site, other.offset + other.text.index(old), old)

    def _is_plain_word(self, use: Use, name: str) -> bool:
        """In `if(kind STREQUAL SHARED)`, a name that is not set there stands for itself."""
        for index, argument in enumerate(use.site.arguments):
            operand = operand_at(use.site, index) if argument.offset == use.offset else None
            if operand and operand.operator == "STREQUAL" and not operand.is_left:
                return not self.model.reaching(use.site, name).sites
        return False

    def _is_path_variable(self, use: Use) -> bool:
        """For one of the `PATH_VARS`, the template reads `@PACKAGE_<name>@`."""
        call = self.model.call(use.site) if use.site.name in FILLING_COMMANDS else None
        return any(a.offset == use.offset for a in call.get_all("PATH_VARS")) if call else False

    def _fills_a_template(self, use: Use) -> bool:
        site = use.site
        fills = site.name in FILLING_COMMANDS or site.words[:1] == ["CONFIGURE"]
        return fills and use.access is Access.READ and self.may_edit(site)

    def _copy_for(self, change: Change, use: Use) -> None:
        """As for `#cmakedefine`, whose macro has to keep its name."""
        site, old = use.site, change.old
        if old in self.renames.values():
            raise CannotRename(f"{self.project.place(site)} has to go on reading the old name")
        number = list(self.renames).index(old)
        comment = old_name_copies.for_readers(
            [use.via or site.words[0].rpartition("/")[2]], "variables"
        )
        copy = f'set({old} "${{{change.new}}}")'
        change.edits += old_name_copies.copy_before(site, comment, copy, number)
        order = old_name_copies.UNSETTING + number
        change.edits.append(site.file.insert_after(site.statement, f"unset({old})", order))

    def _meets(self, use: Use, old: str, name: str, spelled: Sequence[Use]) -> bool:
        """Whether a value could pass between the `spelled` uses and one of `name` that stays."""
        if use.access is not Access.WRITE:
            writes = _sites([each for each in spelled if each.writes])
            for place in use.places:
                if not writes.isdisjoint(self.model.reaching(place, old).sites):
                    return True
        if use.writes:
            if any(map(self._hides_its_writes, use.places)):
                return True
            writes = _sites([use])
            # A write by a computed name is among those that make an answer incomplete.
            is_hidden = use.is_certain and self.may_edit(use.site) and name not in use.site.words
            for place in _sites([each for each in spelled if each.access is not Access.WRITE]):
                found = self.model.reaching(place, name)
                if not writes.isdisjoint(found.sites) or (is_hidden and not found.is_complete):
                    return True
        return False

    def _hides_its_writes(self, site: Site) -> bool:
        """As evaluated code does. No read is seen to lead back to such a command."""
        call = self.model.call(site)
        return is_built_in(site.name) and not (call and call.writes)

    def _object_to(self, change: Change, use: Use) -> None:
        if not self.may_edit(use.site):
            raise CannotRename(self.why_kept(use.site))
        verb = "set" if use.writes else "read"
        how = f"through {use.via[0].lower() + use.via[1:] if ' ' in use.via else use.via}"
        where = self.project.place(use.site)
        if use.is_certain:
            raise CannotRename(f"{where} {verb}s it {how}")
        change.doubts.append(f"{where} may {verb} it {how}")


def _is_also_a_word(model: Model, name: str, as_code: Collection[tuple[Path, int]]) -> bool:
    """Whether the project's own command is given it as a keyword, which a comment may mean."""
    for site in model.project.sites_with(name):
        for argument in site.arguments if model.project.definitions(site.name) else ():
            if argument.text == name and (site.file.path, argument.offset) not in as_code:
                return True
    return False


def _sites(uses: Sequence[Use]) -> set[Site]:
    return {site for use in uses for site in (use.site, *use.places)}
