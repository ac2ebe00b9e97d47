"""Code that the project runs and the model cannot read, and which options it may use.

What is built with the project, or included by it, may use any. An installed package knows nothing
of the project, so it uses an option only if the project declares one for it.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

from codemods.language.roles import Access
from codemods.language.signatures import is_built_in
from codemods.model.callees import Absence
from codemods.model.model import Model
from codemods.model.order import Order
from codemods.model.unseen import Unseen
from codemods.model.use import Use
from codemods.project.listfile import Listfile, Site
from codemods.rules.findings import Finding
from codemods.rules.names import packages
from codemods.rules.names.uses import some
from codemods.rules.rename_options.uses import finding_at

_ADVICE = {
    Absence.MISSING: "put it there and run again",
    Absence.UNREADABLE: "mend it and run again",
    Absence.FETCHED: "check with --verify",
    Absence.COMPUTED: "check with --verify",
}


class UnseenCode:
    """What runs in a build of one of `tops`. The options of one project share this object."""

    def __init__(self, model: Model, tops: Collection[Listfile]) -> None:
        self._model, self._tops = model, tops
        self._added: list[Unseen] = []
        self._packages: dict[str, list[Unseen]] = defaultdict(list)
        # The files that the user or a tool provides count once an option is declared before them.
        self._early_hooks: list[Unseen] = []
        self._hooks: list[Unseen] = []
        for code in model.unseen:
            if self._is_in_build(code.site):
                self._sort_in(code)
        self.readers: list[Use] = []
        """What may read any option. It grows as `take_in_hooks` is told of more options."""
        for code in self._added:
            self._add_reader(code)

    def _sort_in(self, code: Unseen) -> None:
        package = packages.name_of(code)
        is_library = package in packages.LIBRARIES and code.absence is not Absence.MISSING
        if code.absence is Absence.PACKAGE or is_library:
            self._packages[package].append(code)
        elif self._model.roles(code.site.file).is_installed:
            return  # It finds other files where it is installed.
        elif code.absence is not Absence.COMPUTED:
            self._added.append(code)
        elif code.site.name == "include" and not code.is_generated:
            # The project's own file may only be a default.
            paths = self._model.value(code.site, code.site.arguments[0], quickly=True).seen_items
            if not self._model.callees(code.site).units or any(path.is_given for path in paths):
                self._early_hooks.append(code)

    def _is_in_build(self, site: Site) -> bool:
        return any(self._model.during(site, top) for top in self._tops)

    @cached_property
    def _commands(self) -> list[Site]:
        return list(filter(self._is_in_build, self._model.analysis(_unknown_commands)))

    def take_in_hooks(self, uses: Sequence[Use]) -> None:
        for code in list(self._early_hooks):
            if self._may_follow(uses, code.site):
                self._early_hooks.remove(code)
                self._hooks.append(code)
                self._add_reader(code)

    def _add_reader(self, code: Unseen) -> None:
        if not self.readers:
            # The modules and commands that the project lacks may come from such code.
            modules = [each.site for each in self.unknown_packages if each.site.name == "include"]
            self.readers += [_as_use(site, "") for site in modules + self._commands]
        self.readers.append(_as_use(code.site, code.name))

    def packages_reading(self, name: str, uses: Sequence[Use]) -> list[Use]:
        readers = [_as_use(code.site, code.name) for code in self._meant_for(name, uses)]
        if readers:
            # The commands that a package defines read it later still.
            readers += [_as_use(site, readers[0].via) for site in self._commands]
        return readers

    def _owners_of(self, name: str) -> list[Unseen]:
        return [code for each in packages.owners_of(name) for code in self._packages.get(each, ())]

    def _meant_for(self, name: str, uses: Sequence[Use]) -> list[Unseen]:
        places = self._owners_of(name)
        if not any(Access.READ in use.access for use in uses):
            places += self.unknown_packages
        else:
            places += self._with_setting(name, uses)
        return [code for code in dict.fromkeys(places) if self._may_follow(uses, code.site)]

    def _with_setting(self, name: str, uses: Sequence[Use]) -> Iterator[Unseen]:
        """A setting is named after its package, or stands right above the command that finds it."""
        places = [self._below[u.site] for u in uses if u.writes and u.site in self._below]
        for package in packages.named_in(name):
            places += [] if packages.is_known(package) else self._packages.get(package, ())
        for code in places:
            is_on_disk = self._model.callees(code.site).units
            if not (is_on_disk or packages.is_switch_for(code, name) or self._guards(uses, code)):
                yield code

    def _guards(self, uses: Sequence[Use], code: Unseen) -> bool:
        """Whether the option decides if the package is looked for at all."""
        for use in uses:
            for site in self._model.during(code.site, use.site.unit):
                if use.site in site.enclosing():
                    return True
        return False

    @cached_property
    def _below(self) -> dict[Site | None, Unseen]:
        """Each package, by the command on the line above."""
        below = {}
        for code in self.unknown_packages:
            if "\n" not in code.site.command.leading:
                below[code.site.file.site_at(code.site.offset - 1)] = code
        return below

    def _may_follow(self, uses: Sequence[Use], site: Site) -> bool:
        declarations = [use.site for use in uses if use.declares]
        orders = [self._model.runs_before(declaration, site) for declaration in declarations]
        return set(orders) != {Order.NEVER}

    def may_set_before(self, site: Site) -> bool:
        """Whether a name that the project only reads there may be another's."""
        places = list(self._added)
        for package, found in self._packages.items():
            places += [] if package in packages.INSTALLED else found
        return any(self._model.runs_before(c.site, site) is not Order.NEVER for c in places)

    def doubt(self, name: str, uses: Sequence[Use]) -> str | None:
        """An option that is declared for another project has to keep that project's name."""
        if self._added and not any(Access.READ in use.access for use in uses):
            other = self._tell(self._added[0])
            return f"this project never reads it, so it may be meant for {other}"
        if packages.owners_of(name)[0] in packages.PACKAGE_MANAGERS:
            return "it is named after a package manager, whose own code reads it"
        for code in self._owners_of(name):
            if code.absence is not Absence.PACKAGE:
                return f"it is named after {self._tell(code)}"
        return None

    def _tell(self, code: Unseen) -> str:
        return f"{code.name} at {self._model.project.place(code.site)}, which {code.absence.value}"

    def findings(self) -> Iterator[Finding]:
        """One for each file that could be read after all, and one for all that is fetched."""
        fetched = [code for code in self._added if code.absence is Absence.FETCHED] + self._hooks
        for code in self._added + self._hooks:
            name = code.name
            if code in fetched[1:]:
                continue
            if code in fetched and fetched[1:]:
                name += f", like {some([other.name for other in fetched[1:]])},"
            yield finding_at(
                code.site,
                code.site.offset,
                f"{name} {code.absence.value}, so it gets the renamed options by their old names; "
                f"that is not enough if it sets one: {_ADVICE[code.absence]}",
            )

    @cached_property
    def unknown_packages(self) -> list[Unseen]:
        """Without those that a wrapper is given, among which may be its other arguments."""
        unknown = []
        for package, places in self._packages.items():
            unknown += [] if packages.is_known(package) else places
        return [code for code in unknown if not code.package]


def unseen_beside(model: Model, uses: Sequence[Use]) -> UnseenCode:
    """What can run in one build with the option's declaration."""
    own = [use for use in uses if not use.site.file.aside]
    homes = [use for use in own if use.is_option] or [use for use in own if use.declares]
    homes = homes or sorted(own, key=lambda use: len(use.site.file.path.parts))[:1]
    tops = set()
    for use in homes:
        for root in model.project.roots(use.site.file):
            if model.during(use.site, root.file):
                tops.add(root.file)
    return model.analysis(UnseenCode, frozenset(tops))


def _unknown_commands(model: Model) -> list[Site]:
    """Calls of what neither CMake, a well-known library nor the project defines."""
    found = []
    for file in model.project.files:
        for site in file.sites:
            if not (is_built_in(site.name) or site.name.split("_")[0] in packages.LIBRARIES):
                callees = model.callees(site)
                if callees.absence is Absence.PACKAGE and not callees.units:
                    found.append(site)
    return found


def _as_use(site: Site, name: str) -> Use:
    name = name.rstrip("/").rpartition("/")[2]
    via = "Added code" if "$" in name or not name else name
    return Use(
        site, site.offset, Access.READ, (site,), via, is_certain=False, tells_empty_from_unset=True
    )
