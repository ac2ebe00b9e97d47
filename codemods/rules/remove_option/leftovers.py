"""What still uses an option once its conditions are folded, and how that gets the value."""

from itertools import islice

from codemods.language.roles import Access
from codemods.language.variables import cmake_may_read
from codemods.model.callees import Absence
from codemods.model.model import Model
from codemods.model.order import Side
from codemods.model.policies import Policy
from codemods.model.use import Use
from codemods.project.listfile import Site
from codemods.project.words import offsets_of
from codemods.rules.names.conflicts import listings_of_variables
from codemods.rules.names.uses import plain
from codemods.rules.remove_option.change import Change
from codemods.rules.remove_option.option import DEPENDENT, FixedOption
from codemods.rules.rename_options.unseen_code import unseen_beside
from codemods.rules.unused_code.other_users import OtherUsers


class Leftovers:
    def __init__(self, model: Model, option: FixedOption, change: Change) -> None:
        self._model, self._option, self._change = model, option, change
        self._reads = [use for use in option.reads if self._is_left(use)]
        self.cache_reads = [use for use in self._reads if Access.CACHE in use.access]
        self._unseen = self._unseen_readers()
        # Finding all of these is slow. One stands for the others, which may be anywhere.
        self._vague = list(islice(filter(self._follows, model.readers_of_any(option.name)), 1))
        self._writes = [site for site in option.writes if site not in change.gone]
        readers = [place for use in self._reads for place in use.places]
        readers += [*self._unseen, *self._vague, *option.fixed_declarations, *option.busy_wrappers]
        self.readers = [site for site in dict.fromkeys(readers) if site not in change.gone]
        if self._is_for_others():
            self.readers += option.declarations

    def _is_for_others(self) -> bool:
        """For CMake; or, if the project never reads it, maybe for a package or a toolchain."""
        option, others = self._option, self._model.analysis(OtherUsers)
        if cmake_may_read(option.name):
            return True
        for site in [] if option.reads else option.declarations:
            is_early = any(site.offset < each.offset for each in site.file.calls("project")[:1])
            if is_early or others.is_for_cmake(site, option.name):
                return True
        return False

    def _is_left(self, use: Use) -> bool:
        change = self._change
        if not use.via:
            edit = change.edit_at(use.site.file, use.offset)
            if not edit or use.site in change.gone:
                return use.site not in change.gone
            name = self._option.name
            if use.site.file.text[use.offset - 1] == "{" and use.site.name not in ("if", "elseif"):
                return f"{{{name}}}" in edit.text  # `-DX=${X}` has become `-DX=ON`.
            return bool(offsets_of(name, edit.text))
        for place in use.places:
            is_folded = place.name in ("if", "elseif") and "{" not in change.texts.get(place, "{")
            if not (is_folded or place in change.gone):
                return True
        return False

    def _unseen_readers(self) -> list[Site]:
        option = self._option
        unseen = unseen_beside(self._model, option.uses)
        unseen.take_in_hooks(option.uses)
        sites = [use.site for use in unseen.readers if not self._is_hook_of_a_library(use.site)]
        sites += [use.site for use in unseen.packages_reading(option.name, option.uses)]
        sites += filter(option.is_in_build, self._model.analysis(listings_of_variables))
        return list(filter(self._follows, sites))

    def _is_hook_of_a_library(self, site: Site) -> bool:
        """What vendored code may include is written for that code, and not for this project."""
        model = self._model
        is_hook = model.callees(site).absence in (Absence.COMPUTED, Absence.PACKAGE)
        return is_hook and model.roles(site.file).is_vendored

    def _follows(self, site: Site) -> bool:
        firsts = [] if site in self._change.gone else self._option.declarations
        return any(self._option.may_precede(first, site) for first in firsts)

    @property
    def is_read_where_not_offered(self) -> bool:
        """There the name is still the user's to set."""
        return not all(self._option.is_offered_at(use.site) for use in self._reads)

    def obstacle(self) -> str | None:
        """Why no `set()` in the declaration's place can do what the declaration did."""
        option, place = self._option, self._model.project.place
        if not self.readers:
            return None
        for site in self.readers:
            if site.name == "variable_watch" and site.arguments[1:]:
                return f"{place(site)} runs a command whenever it is read or set"
        for use in self.cache_reads:
            for site in use.places:
                if site.name == "get_property" and site.words[-1] in ("TYPE", "HELPSTRING"):
                    return f"{place(site)} asks for its {site.words[-1]}; change that and run again"
        earlier = [*filter(option.changes, self._writes), *option.fixed_declarations]
        for site in earlier:
            for declaration in option.declarations:
                if site is not declaration and option.may_precede(site, declaration):
                    return (
                        f"{place(site)} may set it before {place(declaration)} declares it; "
                        "move the declaration up and run again"
                    )
        for use in self._reads if option.is_true else ():
            for site in use.places if use.is_certain else ():
                if self._is_too_early(site):
                    return f"{place(site)} reads it first; move the declaration up and run again"
        for site in option.declarations:
            if site.name == DEPENDENT and option.changes(site):
                if "{" in "".join(site.words[3:]):
                    return f"its condition at {place(site)} is computed"
                if self._is_cache_entry_read():
                    return (
                        f"where its condition at {place(site)} fails, other code still sees the "
                        "user's value; put a plain option() there and run again"
                    )
        return None

    def _is_too_early(self, reader: Site) -> bool:
        """It saw the user's value, but would not see a `set()` in the declaration's place."""
        option = self._option
        if reader in self._change.gone or reader in option.declarations or self._follows(reader):
            return False
        return any(option.may_precede(reader, site) for site in option.declarations)

    def setting(self) -> str:
        """The code that gives the option its value."""
        option = self._option
        variable = f"set({option.name} {option.value})"
        entry = f'set({option.name} {option.value} CACHE INTERNAL "")'
        if option.busy_wrappers or self.cache_reads:
            return entry
        if any(map(self._may_set_cache_entry, self._writes)):
            return entry
        if not (self._is_cache_entry_read() or self._may_be_declared_again()):
            return variable
        if self._has_own_name():
            return entry
        # A parent project may have an entry of this name for itself, which must keep its value.
        return f"if(NOT DEFINED {option.name})\n  {entry}\nendif()\n{variable}"

    def _may_set_cache_entry(self, write: Site) -> bool:
        """A normal variable would hide what it sets."""
        return any(
            "CACHE" in site.words or self._model.may_hide(site, "CACHE")
            for site in self._option.setters[write]
        )

    def _is_cache_entry_read(self) -> bool:
        """By its own name, after an `unset()`, or where a normal variable does not reach."""
        option, model = self._option, self._model
        if self.cache_reads:
            return True
        for write in self._writes:
            for call in map(model.call, option.setters[write]):
                if not call or call.may_unset:
                    return True
        for reader in self.readers:
            if reader in option.declarations or reader in self._vague:
                # It stands for readers that may be anywhere.
                roots = model.project.roots(option.declarations[0].file)
                reader = roots[0].file.sites[-1] if roots else reader
            if reader not in option.declarations and not self._sees_variable(reader):
                return True
        return False

    def _may_be_declared_again(self) -> bool:
        """Another `option()` may drop a normal variable, but keeps a cache entry."""
        for site in self._option.fixed_declarations:
            if site.name == "set" or self._model.policy(site, "CMP0077") is not Policy.NEW:
                return True
        return any(map(self._may_declare_it, self._unseen))

    def _may_declare_it(self, site: Site) -> bool:
        model = self._model
        if "CACHE_VARIABLES" in site.words:
            return True
        if model.callees(site).absence in (None, Absence.PACKAGE) or self._has_own_name():
            return False
        # Unlike another project, a module has the policies of the code that includes it.
        return site.name != "include" or model.policy(site, "CMP0077") is not Policy.NEW

    def _has_own_name(self) -> bool:
        option = self._option
        roots = self._model.project.roots(option.declarations[0].file)
        own = tuple(plain(name) for root in roots for name in root.plain_names())
        return bool(option.reads) and plain(option.name).startswith(own)

    def _sees_variable(self, reader: Site) -> bool:
        for site in self._option.declarations:
            if any(head.name == "block" for head in site.enclosing()):
                return False
            sides = [region.side(reader) for region in self._model.regions_after(site)]
            if all(Side.OUTSIDE in side for side in sides):
                return False
        return True
