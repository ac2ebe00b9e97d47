"""From what the user asked for to the renames to try."""

import re
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from codemods.errors import UsageError, did_you_mean
from codemods.language.roles import Access
from codemods.model.model import Model
from codemods.model.order import Order
from codemods.model.use import Use
from codemods.project.listfile import Site
from codemods.rules.names.embedding import embeds_code
from codemods.rules.names.owners import project_names
from codemods.rules.names.patterns import (
    expanded,
    is_pattern,
    refuse_invalid_pattern,
    refuse_merging,
)
from codemods.rules.names.uses import NAME, is_variable_name, takes_lines
from codemods.rules.rename_options import aliases, cmake_options, wrappers
from codemods.rules.rename_options.collecting import without_alias_rows
from codemods.rules.rename_options.prefixing import cached_values, is_exempt
from codemods.rules.rename_options.unseen_code import unseen_beside
from codemods.rules.rename_options.uses import decides_a_default
from codemods.rules.settings import Settings


class Request(NamedTuple):
    old: str
    new: str
    is_declared: bool
    """False for a name that belongs to a library which the project uses."""
    library: tuple[Path, ...] = ()
    """The folders of that library, if a renamed copy of it is in the tree."""
    is_done: bool = False
    """The project has the new name already, so only what brings the old one back is changed."""


def refuse_invalid(settings: Settings) -> None:
    if settings.prefix is not None and not NAME.fullmatch(settings.prefix):
        raise UsageError(f"'{settings.prefix}' is not a valid prefix for a variable's name")
    renames = {**settings.rename_map, **settings.rename}
    for old, new in renames.items():
        if "*" in old + new:
            refuse_invalid_pattern(old, new)
            continue
        if not re.fullmatch(r"[\w.+/-]+", old):
            raise UsageError(f"'{old}' is not a valid name for a variable")
        if not is_variable_name(new):
            raise UsageError(f"'{new}' is not a valid name for a variable")
        if old == new and old in settings.rename:
            raise UsageError(f"{old} cannot be renamed to itself")
    refuse_merging(pair for pair in settings.rename.items() if not is_pattern(*pair))


class Chooser:
    def __init__(
        self, model: Model, settings: Settings, prefix: str | None, only_in: str | None
    ) -> None:
        """With `only_in`, the prefix is for the options of the project of that name."""
        self.model, self.project, self.settings = model, model.project, settings
        self.prefix, self.only_in = prefix or "", only_in
        self.aliased = aliases.aliases_in(model)
        self._wrapped = wrappers.new_names(self.project)
        self.options = [
            option
            for option in model.options
            if self._is_considered(option.site) and option.name not in self._wrapped
        ]
        self.named = {**self._expanded(settings.rename_map), **self._expanded(settings.rename)}
        self._required = {old for old in settings.rename if "*" not in old}
        self._required |= {old for old in self._expanded(settings.rename) if old in self._entries}
        for old, new in settings.rename.items():
            starts = (old[:-1], new[:-1])
            if is_pattern(old, new) and not any(name.startswith(starts) for name in self._entries):
                raise UsageError(f"no option or cache variable starts with {old[:-1]}")

    @cached_property
    def _entries(self) -> list[str]:
        options = (option.name for option in self.options if not option.is_computed)
        return list(dict.fromkeys([*options, *cached_values(self.model)]))

    def _expanded(self, renames: Mapping[str, str]) -> dict[str, str]:
        names = [*self._entries, *self.aliased] if any("*" in old for old in renames) else []
        return expanded(renames, names)

    def _is_considered(self, site: Site) -> bool:
        if site.file.aside:
            return False
        named = [root.names for root in self.project.roots(site.file) if root.names]
        return not self.only_in or (bool(named) and self.only_in in named[0])

    def requests(self) -> list[Request]:
        named, requests = self.named, {}
        for option in self.options if self.prefix else ():
            name = option.name
            if not (option.is_computed or is_exempt(self.model, self.prefix, option.site, name)):
                requests[name] = Request(name, self.prefix + name, True)
        # A name that someone chose gets no prefix on top, unless that is asked for.
        for new in [*named.values(), *(self.aliased.values() if self.only_in else ())]:
            requests.pop(new, None)
        for old, new in named.items():
            requests.pop(old, None)
            if old != new and (request := self._named(old, new)):
                requests[old] = request
        # A map may have several earlier names of one option, of which a project has only one.
        pending = [request for request in requests.values() if not request.is_done]
        refuse_merging((r.old, r.new) for r in pending if r.is_declared or self._own_uses(r.old))
        return list(requests.values())

    def _named(self, old: str, new: str) -> Request | None:
        """None if there is nothing to do."""
        uses = self._own_uses(old)
        declared = [use for use in uses if use.access & Access.SETS_CACHE]
        done = Request(old, new, False, is_done=True)
        if old in cmake_options.NAMES:
            return self._in_front_of_cmakes(old, new, uses)
        if old in self._wrapped:
            return done if self._wrapped[old] == new else None
        if not declared and any(map(wrappers.sets_old_name, uses)):
            return done
        is_done = self._is_done(old, new)
        if old in self._required:
            if declared or (not is_done and self._is_switch(uses)):
                return Request(old, new, True)
            if is_done or self._is_switch(self._own_uses(new)):
                return None
            raise UsageError(self._unknown(old, uses))
        if is_done and not any(use.is_option for use in uses):
            if library := self._library_in_tree(new):
                return Request(old, new, False, library)
            if old in self.aliased or not declared:
                is_current = self.aliased.get(old, new) == new and new not in self.aliased
                return done if is_current else None
        return Request(old, new, self._is_own(uses, declared))

    def _is_own(self, uses: list[Use], declared: list[Use]) -> bool:
        """Whether a name in a map is this project's, and not that of a library which it uses."""
        if owner := self.settings.rename_map_project:
            for use in declared or (uses if self._is_switch(uses) else ()):
                # A map that version 0.1 saved has only the first word of a name.
                for name in project_names(self.project, use.site):
                    if owner in (name, name.partition(" ")[0]):
                        return True
            return False
        if any(use.is_option for use in uses):
            return True
        # A cache entry that is only set may be a setting for code that the project builds.
        is_read = any(Access.READ in use.access for use in uses)
        if any(use.declares for use in uses) and (is_read or not self.model.analysis(embeds_code)):
            return True
        return self._is_switch(uses, is_claimed=False)

    def _in_front_of_cmakes(self, old: str, new: str, uses: list[Use]) -> Request | None:
        """Whoever else sets CMake's option means it for all projects, so no map changes that."""
        uses = uses + cmake_options.implied_uses(self.model, old)
        is_done = any(use.site.name == "set" and f"${{{new}}}" in use.site.words for use in uses)
        owner = self.settings.rename_map_project
        names = [n for use in uses if use.is_option for n in project_names(self.project, use.site)]
        if old in self._required and not uses:
            raise UsageError(self._unknown(old, uses))
        is_wanted = old in self._required or (owner in names if owner else bool(names))
        return Request(old, new, True) if is_wanted and not is_done else None

    def _is_switch(self, uses: list[Use], is_claimed: bool = True) -> bool:
        """Whether the project reads what the user gives with -D, though it declares nothing.

        Unless it `is_claimed` for this project, the name may be that of a library or a package.
        """
        model = self.model
        for use in uses:
            is_run = use.site.file.is_directory or model.callers(use.site.file)
            if not (Access.READ in use.access and is_run and takes_lines(model, use.site)):
                continue
            if any(u.writes and model.runs_before(u.site, use.site) is Order.ALWAYS for u in uses):
                continue
            if is_claimed or decides_a_default(use, uses):
                return True
            if not unseen_beside(model, uses).may_set_before(use.site):
                return True
        return False

    def _library_in_tree(self, new: str) -> tuple[Path, ...]:
        """The inner projects that declare the new name, if nothing around them has it yet."""
        uses = self._own_uses(new)
        roots = [self.project.roots(use.site.file) for use in uses if use.declares]
        folders = tuple(dict.fromkeys(found[0].folder for found in roots if found))
        is_inside = (any(map(use.site.file.path.is_relative_to, folders)) for use in uses)
        return folders if all(is_inside) else ()

    def _own_uses(self, name: str) -> list[Use]:
        uses = without_alias_rows(self.model.spelled_uses(name))
        return [use for use in uses if not use.site.file.aside]

    def _is_done(self, old: str, new: str) -> bool:
        return old in self.aliased or any(
            use.declares or (Access.FORCE in use.access and old in self._required)
            for use in self._own_uses(new)
        )

    def _unknown(self, old: str, uses: list[Use]) -> str:
        if uses:
            return (
                f"{old} is used at {self.project.place(uses[0].site)}, but is no cache variable "
                "of this project; to follow a library's rename, use --rename-map"
            )
        for use in without_alias_rows(self.model.spelled_uses(old)):
            if use.declares and (aside := use.site.file.aside):
                where = self.project.place(use.site)
                return f"{old} is declared at {where}, which is skipped: {aside.value}"
        if broken := next((f for f in self.project.files_with(old) if f.error), None):
            return f"{old} cannot be renamed: {self.project.show(broken.path)} cannot be parsed"
        cached = [
            site.words[0]
            for site in self.project.calls("set")
            if Access.CACHE in self.model.role(site, 0).access
        ]
        known = [*(declaration.name for declaration in self.options), *cached]
        return f"there is no option or cache variable {old}{did_you_mean(old, known)}"
