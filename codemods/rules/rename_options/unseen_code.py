"""Code that the project runs and the model cannot read, and which options it may use.

What is built with the project, or included by it, may use any. An installed package knows nothing
of the project, so it uses an option only if the project declares one for it.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from itertools import pairwise

from codemods.language.roles import Access
from codemods.language.signatures import is_built_in
from codemods.model.callees import Absence
from codemods.model.model import Model
from codemods.model.order import Order
from codemods.model.unseen import Unseen
from codemods.model.use import Use
from codemods.project.listfile import Listfile, Site
from codemods.rules.base import Finding
from codemods.rules.rename_options.known_packages import INSTALLED, LIBRARIES, OTHER_WORDS
from codemods.rules.rename_options.uses import finding_at, plain, some

_ADVICE = {
    Absence.MISSING: "put it there and run again",
    Absence.UNREADABLE: "mend it and run again",
    Absence.FETCHED: "check with --verify",
}
# With these around its name, an option only says whether a package is wanted.
_SWITCHES = frozenset(
    """
    with without use enable disable no have build support system external bundled find fetch
    download require
    """.split()
)


class UnseenCode:
    """What runs in a build of one of `tops`. The options of one project share this object."""

    def __init__(self, model: Model, tops: Collection[Listfile]) -> None:
        self._model, self._tops = model, tops
        self.added: list[Unseen] = []
        """What may use any option."""
        self.packages: list[Unseen] = []
        self._hooks: list[Unseen] = []
        for code in model.unseen:
            if not self._is_in_build(code.site):
                continue
            if code.absence is Absence.PACKAGE or _subject(code) in LIBRARIES:
                self.packages.append(code)
            elif model.roles(code.site.file).is_installed:
                continue  # It finds other files where it is installed.
            elif code.absence is not Absence.COMPUTED:
                self.added.append(code)
            elif code.site.name == "include" and not model.callees(code.site).units:
                self._hooks.append(code)

    @property
    def may_set_any(self) -> list[Unseen]:
        """What may declare a name that the project only reads."""
        return self.added + [code for code in self.packages if _subject(code) not in INSTALLED]

    def _is_in_build(self, site: Site) -> bool:
        return any(self._model.during(site, top) for top in self._tops)

    @cached_property
    def _what_they_bring(self) -> list[Use]:
        """A module or a command that the project lacks may come from the code that it adds."""
        sites = [
            code.site
            for code in self.packages
            if code.site.name == "include" and _subject(code) not in LIBRARIES
        ]
        sites += filter(self._is_in_build, self._model.analysis(_unknown_commands))
        return [_as_use(site, "") for site in sites]

    def readers_of_any(self, uses: Sequence[Use]) -> list[Use]:
        """A file that the user or a tool provides counts once the option is declared."""
        hooks = [code for code in self._hooks if self._may_follow(uses, code.site)]
        readers = [_as_use(code.site, code.name) for code in self.added + hooks]
        return readers + self._what_they_bring if readers else []

    def packages_reading(self, name: str, uses: Sequence[Use]) -> list[Use]:
        readers = []
        for code in self.packages:
            if _is_meant_for(self._model, code, name, uses) and self._may_follow(uses, code.site):
                readers.append(_as_use(code.site, code.name))
        if readers:
            # The commands that a package defines read it later still.
            commands = self._model.analysis(_unknown_commands)
            readers += [_as_use(s, readers[0].via) for s in commands if self._is_in_build(s)]
        return readers

    def _may_follow(self, uses: Sequence[Use], site: Site) -> bool:
        declarations = [use.site for use in uses if use.declares]
        orders = [self._model.runs_before(declaration, site) for declaration in declarations]
        return set(orders) != {Order.NEVER}

    def doubt(self, uses: Sequence[Use]) -> str | None:
        if not self.added or _is_read(uses):
            return None
        code = self.added[0]
        return (
            f"this project never reads it, so it may be meant for {code.name} at "
            f"{self._model.project.place(code.site)}, which {code.absence.value}"
        )

    def findings(self) -> Iterator[Finding]:
        """One for each file that could be read after all, and one for all that is fetched."""
        fetched = [code for code in self.added if code.absence is Absence.FETCHED]
        for code in self.added:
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

    def unknown_packages(self) -> list[str]:
        known = INSTALLED | LIBRARIES
        return [code.name for code in self.packages if _subject(code) not in known]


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


def _is_meant_for(model: Model, package: Unseen, name: str, uses: Sequence[Use]) -> bool:
    subject, words = _subject(package), name.lower().split("_")
    own_words = {subject, *OTHER_WORDS.get(subject, ())}
    if words[0] in own_words:
        return True
    if subject in INSTALLED or subject in LIBRARIES:
        return name in own_words
    if not _is_read(uses):
        return True
    site = package.site
    if model.callees(site).units:
        return False  # A copy of it is on disk, and has been read.
    rest = plain("".join(word for word in words if word not in _SWITCHES))
    # A package's settings are named after it, or written right above the command that finds it.
    above = site.file.site_at(site.offset - 1) if "\n" not in site.command.leading else None
    is_set_above = any(use.site is above and use.writes for use in uses)
    is_named = subject in words or subject in map("".join, pairwise(words))
    if rest == subject or not (is_set_above or is_named):
        return False
    for use in uses:
        if any(use.site in step.enclosing() for step in model.during(site, use.site.unit)):
            return False  # It decides whether the package is looked for.
    return True


def _subject(code: Unseen) -> str:
    """The package or library, in lower case: `fmt` for `${fmt_SOURCE_DIR}` or `gh:a/fmt#9.1`."""
    name = re.sub(r"(_SOURCE_DIR\}|[#@]|\.cmake|_\$\{).*", "", code.name.rstrip("/"))
    return plain(name.rpartition("/")[2].removeprefix("Find"))


def _unknown_commands(model: Model) -> list[Site]:
    """Calls of what neither CMake, a well-known library nor the project defines."""
    found = []
    for file in model.project.files:
        for site in file.sites:
            if not (is_built_in(site.name) or site.name.split("_")[0] in LIBRARIES):
                callees = model.callees(site)
                if callees.absence is Absence.PACKAGE and not callees.units:
                    found.append(site)
    return found


def _is_read(uses: Sequence[Use]) -> bool:
    return any(Access.READ in use.access for use in uses)


def _as_use(site: Site, name: str) -> Use:
    name = name.rstrip("/").rpartition("/")[2]
    via = "Added code" if "$" in name or not name else name
    return Use(
        site, site.offset, Access.READ, (site,), via, is_certain=False, tells_empty_from_unset=True
    )
