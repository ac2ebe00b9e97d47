"""Works out the change that removes some options from the listfiles."""

from collections.abc import Sequence

from codemods.cst.nodes import If
from codemods.model.liveness import Liveness
from codemods.model.model import Model
from codemods.project.edits import Edit
from codemods.project.listfile import Listfile, Site
from codemods.rules.remove_option.change import Change
from codemods.rules.remove_option.leftovers import Leftovers
from codemods.rules.remove_option.option import DEPENDENT, RULE, FixedOption
from codemods.rules.remove_option.rewriting import Rewriting
from codemods.rules.rename_options import aliases
from codemods.rules.unused_code.cache_entries import unread_entries
from codemods.rules.unused_code.other_users import OtherUsers
from codemods.rules.unused_code.search import find_unused, may_remove


class Removal:
    def __init__(self, model: Model, options: Sequence[FixedOption]) -> None:
        self._model, self._options = model, options
        self._unused: list[Site] = []
        self._deleted: list[Listfile] = []
        self._rewritings: dict[Listfile, Rewriting] = {}
        self.change = Change(model, {})
        self.leftovers: dict[FixedOption, Leftovers] = {}
        self.unread_entries: list[Site] = []
        """The cache entries that only the dead code read."""
        self._settle()

    def remove_what_only_dead_code_used(self) -> None:
        model = self._model
        before = Liveness(model, lambda site: may_remove(site, RULE))
        # What was unused before stays. So does a file that nothing runs any more: it is listed.
        staying = set()
        for site in before.names:
            if not before.is_needed(site) or site.file in self.change.orphans:
                staying.add(site)
        after = find_unused(model, RULE, self.change.texts, staying)
        self._unused = after.unused()
        unread_before = set(unread_entries(model, RULE, before.is_needed))
        others = model.analysis(OtherUsers)
        for site in unread_entries(model, RULE, after.is_needed):
            if site not in unread_before and site not in self.change.texts:
                if not others.may_read_setting(site, site.words[0]):
                    self.unread_entries.append(site)
        self._remove_empty_alias_tables()
        if self._unused:
            self._settle()

    def _settle(self) -> None:
        """A branch that goes can take a write along, and then more conditions fold."""
        while True:
            self.leftovers = {o: Leftovers(self._model, o, self.change) for o in self._options}
            self._rewritings = {}
            for option in self._options:
                option.take_for_gone(self.change.gone)
                self._add_uses(option)
                self._add_old_names(option)
                self._add_value(option)
            for site in self._unused:
                self._in(site).remove(site)
            edits = {file: rewriting.edits() for file, rewriting in self._rewritings.items()}
            if edits == self.change.edits:
                return
            self.change = Change(self._model, edits)

    def _in(self, site: Site) -> Rewriting:
        if site.file not in self._rewritings:
            self._rewritings[site.file] = Rewriting(self._model, site.file)
        return self._rewritings[site.file]

    def _add_uses(self, option: FixedOption) -> None:
        for use in option.reads:
            for site in use.places if use.via else [use.site]:
                if use.is_certain and not site.file.aside:
                    self._in(site).put_in(site, option)
        for site in option.descriptions:
            if site.name == "mark_as_advanced":
                self._in(site).drop_name(site, option.name)
            elif not self.leftovers[option].cache_reads:
                self._in(site).remove(site)

    def _add_old_names(self, option: FixedOption) -> None:
        for origin, (opener, *_), cmakes_name in option.followers:
            self._in(origin).remove_with_comment(origin)
            code = f"set({cmakes_name} {option.value})"
            self._in(opener).replace_declaration(opener, option, code)
        for row in filter(lambda row: may_remove(row, RULE), option.alias_rows):
            if row.name.endswith(aliases.FUNCTION_SUFFIX):
                self._in(row).remove(row)
            else:  # Code from elsewhere takes it by this name.
                code = f'set({row.words[0]} {option.value} CACHE INTERNAL "")'
                self._in(row).replace_declaration(row, option, code)

    def _add_value(self, option: FixedOption) -> None:
        leftovers = self.leftovers[option]
        if leftovers.readers:
            code = leftovers.setting()
            for site in option.declarations:
                self._in(site).replace_declaration(_with_its_block(site, option), option, code)
            return
        plain_writes = [site for site in option.writes if site.words[0] == option.name]
        for site in [*option.declarations, *plain_writes]:
            is_plain = site.name in ("set", "unset") and "PARENT_SCOPE" not in site.words
            if site in option.declarations or (is_plain and may_remove(site, RULE)):
                self._in(site).remove(site)

    def edits(self) -> list[Edit]:
        edits = dict(self.change.edits)
        for file in self._deleted:
            edits[file] = [Edit(file.path, 0, len(file.text), "", deletes=True)]
        return [edit for in_file in edits.values() for edit in in_file]

    def _remove_empty_alias_tables(self) -> None:
        """With their function, or with their file and its includes."""
        project = self._model.project
        for table in aliases.own_tables(self._model):
            if not table.rows or not self.change.gone.issuperset(table.rows):
                continue
            includers = aliases.includers(project, table) if table.is_whole_file else []
            going = includers or [table.definition]
            is_called = project.calls(f"{table.namespace}_set_old_names")
            if not is_called and all(may_remove(site, RULE) for site in going):
                self._unused += going
                self._deleted += [table.file] if includers else []


def _with_its_block(site: Site, option: FixedOption) -> Site:
    """The `if()` around a declaration, if all that its branches do is choose the default."""
    opener = site.parent.opener if site.parent else site
    if not (isinstance(opener.statement, If) and may_remove(opener, RULE)):
        return site
    others = [each for each in option.declarations if each not in option.busy_wrappers]
    plain = [(each.statement,) for each in others if each.name != DEPENDENT]
    block = opener.statement
    return opener if block.has_else and all(tuple(c.body) in plain for c in block.clauses) else site
