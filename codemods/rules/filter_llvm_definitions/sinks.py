"""Where `LLVM_DEFINITIONS` is read, and the commands that define macros from it."""

from collections.abc import Iterator
from typing import NamedTuple

from codemods.cst import Bracket
from codemods.language.references import all_references
from codemods.language.roles import Access
from codemods.model.flow import Step
from codemods.model.model import Model
from codemods.model.order import Order
from codemods.project.listfile import Site

VARIABLE = "LLVM_DEFINITIONS"
REFERENCE = "${LLVM_DEFINITIONS}"
SCOPES = ("PRIVATE", "PUBLIC", "INTERFACE")
COMMANDS = (
    "add_definitions",
    "add_compile_definitions",
    "add_compile_options",
    "target_compile_definitions",
    "target_compile_options",
)
_ADD_NO_TARGET = ("add_dependencies", "add_subdirectory", "add_test")


class Sink(NamedTuple):
    """An argument that holds the value."""

    site: Site
    argument: int

    @property
    def word(self) -> str:
        return self.site.words[self.argument]

    @property
    def on_target(self) -> bool:
        return self.site.name.startswith("target_")

    @property
    def takes_macros_only(self) -> bool:
        return self.site.name.endswith("compile_definitions")

    @property
    def scope_index(self) -> int:
        earlier = range(self.argument - 1, 0, -1)
        return next((at for at in earlier if self.site.words[at] in SCOPES), 1)

    @property
    def scope(self) -> str | None:
        if self.on_target and self.argument > 1:
            return self.site.words[self.scope_index]
        return None

    @property
    def stays_in_directory(self) -> bool:
        """Whether all that gets the value also gets the directory's own definitions."""
        if not self.on_target:
            return True
        site = self.site
        return self.scope == "PRIVATE" and any(
            "add_" in other.name
            and other.name not in _ADD_NO_TARGET
            and other.words[:1] == site.words[:1]
            and other.unit is site.unit
            and other.offset < site.offset
            for other in site.file.sites
        )


class Source(NamedTuple):
    """An argument that reads `LLVM_DEFINITIONS`, and those that the value goes on to."""

    site: Site
    argument: int
    steps: tuple[Step, ...]
    is_complete: bool

    @property
    def reached(self) -> list[Sink]:
        later = (Sink(s.site, s.argument) for s in self.steps if s.reference and not s.outer)
        return list(dict.fromkeys([Sink(self.site, self.argument), *later]))

    @property
    def sinks(self) -> list[Sink]:
        return [s for s in self.reached if s.site.name in COMMANDS and not s.site.file.aside]

    @property
    def carriers(self) -> list[Site]:
        """The commands that hand the value on."""
        return [self.site, *(step.site for step in self.steps if step.passes_on)]


def find_sources(model: Model) -> list[Source]:
    return list(_sources(model))


def _sources(model: Model) -> Iterator[Source]:
    def is_end(site: Site, _index: int) -> bool:
        # Each later read of the variable itself is a source of its own.
        return is_filtering(site) or written_by(site) == VARIABLE

    for file in model.project.files:
        for site in file.sites_with(VARIABLE):
            for index, argument in enumerate(site.arguments):
                found = [] if isinstance(argument, Bracket) else all_references(argument.text)
                by_name = argument.value == VARIABLE
                if by_name:
                    is_read = Access.READ in model.role(site, index).access
                else:
                    is_read = any(r.name == VARIABLE and r.namespace != "ENV" for r, _ in found)
                if not is_read:
                    continue
                if trail := model.flow(site, index, by_name=by_name, stops_at=is_end):
                    yield Source(site, index, trail.steps, trail.is_complete)
                else:
                    yield Source(site, index, (), True)


def is_filtering(site: Site) -> bool:
    """Whether the command is one that all inserted code passes the value through.

    Only its arguments count, so that a formatter cannot hide it.
    """
    if site.name == "string":
        return site.words[:2] == ["REGEX", "REPLACE"] and site.words[2:3] in ([" +-"], [" +-D"])
    # A call of the function that version 0.1 inserted.
    return site.name.endswith("_llvm_definitions") and any(w in COMMANDS for w in site.words[:1])


def is_split(site: Site) -> bool:
    """Whether the command is one of the usual ways to make a list of the value."""
    if site.name == "separate_arguments":
        return len(site.words) in (1, 3)
    return site.name == "string" and site.words[:-2] == ["REPLACE", " ", ";"]


def written_by(site: Site) -> str | None:
    """The variable that a copying or splitting command sets."""
    if site.name == "string":
        return site.words[3] if is_split(site) else None
    if site.name == "list":
        return site.words[1] if site.words[1:] else None
    return site.words[0] if site.name in ("set", "separate_arguments") and site.words else None


def earlier_split(model: Model, site: Site) -> Site | None:
    """The command that has always split `LLVM_DEFINITIONS` in place when `site` runs."""
    if not any(map(is_split, model.project.sites_with(VARIABLE))):
        return None
    splits = filter(is_split, model.reaching(site, VARIABLE).sites)
    return next((s for s in splits if model.runs_before(s, site) is Order.ALWAYS), None)
