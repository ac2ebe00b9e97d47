"""Reasons to leave a name that have nothing to do with how its uses are rewritten."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from codemods.model.model import Model
from codemods.model.use import Use
from codemods.project.discovery import Aside
from codemods.project.listfile import Site
from codemods.project.project import Project
from codemods.project.words import offsets_of
from codemods.rules.names.uses import CannotRename

_RUN_PROGRAMS = ("add_test", "execute_process", "externalproject_add", "add_custom_command")
OF_A_PROJECT = r"(SOURCE|BINARY)_DIR|VERSION(_(MAJOR|MINOR|PATCH|TWEAK))?"
OF_A_PROJECT += "|DESCRIPTION|HOMEPAGE_URL|IS_TOP_LEVEL"
_OF_PKG_CONFIG = r"FOUND|MODULE_NAME|([a-z].*_)?(VERSION|PREFIX|INCLUDEDIR|LIBDIR)|(STATIC_)?"
_OF_PKG_CONFIG += r"((LINK_)?LIBRARIES|(LIBRARY|INCLUDE)_DIRS|(LDFLAGS|CFLAGS|LIBS)\w*)"
# What follows a command's first argument and `_` in the variables that it sets or reads.
_ENDINGS = {
    "project": OF_A_PROJECT,
    "find_package": r"FOUND|DIR|ROOT|CONFIG|FIND_\w+|CONSIDERED_\w+",
    "find_package_handle_standard_args": r"(\w+_)?FOUND",
    "select_library_configurations": r"LIBRAR(Y|IES)(_DEBUG|_RELEASE)?|FOUND",
    "pkg_check_modules": _OF_PKG_CONFIG,
    "pkg_search_module": _OF_PKG_CONFIG,
    "fetchcontent_declare": r"(SOURCE|BINARY)_DIR|POPULATED",
}
_NAMED_PART = re.compile(r"[A-Z]{2}|[a-z]{2}")
_JOINED = re.compile(r"\}_\$\{")


def refuse_unparsable(project: Project, old: str, any_case: bool = False) -> None:
    word = old.lower() if any_case else old
    for file in project.files_naming(word) if any_case else project.files_with(word):
        text = file.lowered if any_case else file.text
        if file.aside in (None, Aside.OTHER_NAME) and file.error and offsets_of(word, text):
            raise CannotRename(f"{project.show(file.path)} mentions it, but cannot be parsed")


def implicit_users(model: Model, name: str) -> Iterator[Site]:
    """The commands that use the variable without spelling it, as `project(x)` sets `x_VERSION`."""
    for command, ending in _ENDINGS.items():
        for site in model.project.calls(command) if re.search(f"_({ending})$", name) else ():
            words = model.value(site, site.arguments[0]).words if site.words else ()
            form = "{}_({})" if command == "project" else "(?i:{})_({})"
            if any(re.fullmatch(form.format(re.escape(word), ending), name) for word in words):
                yield site


def listings_of_variables(model: Model) -> list[Site]:
    """The commands that ask for the names of all variables."""
    sites = model.project.calls("get_cmake_property", "get_directory_property", "get_property")
    return [site for site in sites if "VARIABLES" in site.words or "CACHE_VARIABLES" in site.words]


def enumerated(
    model: Model, old: str, new: str, lists_it: Callable[[Site], bool] = bool
) -> str | None:
    """Why code that goes through all variables may notice the new name."""
    place = model.project.place
    for listing in filter(lists_it, model.analysis(listings_of_variables)):
        filters, receivers = model.analysis(follow_listing, listing)
        for site, pattern in filters:
            if not pattern.search(old):
                if pattern.search(new) and receivers:
                    return f"{place(site)} picks variables by a pattern that {new} matches"
            elif not pattern.search(new) or _takes_apart(pattern, new):
                return f"{place(site)} picks variables by a pattern that its name matches"
        is_narrowed = filters and all(_NAMED_PART.search(each.pattern) for _, each in filters)
        if not (is_narrowed or listing.file.aside):
            for site in receivers:
                if site.name in _RUN_PROGRAMS or site is listing:
                    return f"{place(site)} hands the whole cache on, perhaps to read this name"
    return None


def _takes_apart(pattern: re.Pattern[str], name: str) -> bool:
    """Whether a pattern that is meant for certain names may give only a part of this one."""
    return bool(_NAMED_PART.search(pattern.pattern) and (pattern.groups or not pattern.match(name)))


def read_by_joined_name(
    model: Model, name: str, uses: Sequence[Use], quickly: bool = False
) -> str | None:
    """Why a `${${a}_${b}}` of which neither part is known may get the variable's value."""
    writes = {site for use in uses if use.writes for site in (use.site, *use.places)}
    for site in model.readers_of_any(name, quickly=quickly) if "_" in name else ():
        # What a function joins, its callers spell. Elsewhere, users may give the parts.
        if _JOINED.search(site.command.text) and (not site.definition or _has_parts(model, name)):
            if not writes.isdisjoint(model.reaching(site, name).sites):
                return f"{model.project.place(site)} may read it through a computed name"
    return None


def _has_parts(model: Model, name: str) -> bool:
    """Whether the code has two words that an underscore joins to the name."""
    for gap in re.finditer("_", name):
        parts = name[: gap.start()], name[gap.end() :]
        if all(part and any(model.project.sites_with(part)) for part in parts):
            return True
    return False


def follow_listing(
    model: Model, listing: Site
) -> tuple[list[tuple[Site, re.Pattern[str]]], list[Site]]:
    """The patterns that pick among the names, and the commands that do more than print them.

    Where the names cannot be followed, the listing itself is among those commands.
    """
    trail = model.flow_of_result(listing)
    filters = []
    receivers = [] if trail and trail.is_complete else [listing]
    for step in trail.steps if trail else ():
        site = step.site
        # Through `outer`, the command has a variable's value and not its name.
        filters += [(site, pattern) for pattern in _patterns(model, site) if not step.outer]
        if not step.passes_on and site.name not in ("message", "if", "elseif", "get_property"):
            receivers.append(site)
    return filters, receivers


def _patterns(model: Model, site: Site) -> Iterator[re.Pattern[str]]:
    """What a command searches a text for. What is not known may match anything."""
    keywords = ("REGEX",) if site.name == "list" else ("MATCHES", "MATCH", "MATCHALL")
    pairs = zip(site.words, site.arguments[1:], strict=False)
    arguments = [argument for word, argument in pairs if word in keywords]
    is_plain = site.name == "string" and site.words[0] == "FIND"
    for argument in site.arguments[2:3] if is_plain else arguments:
        for run in model.runs(site, argument):
            text = run.value(site, argument).text or ""
            with suppress(re.error):
                yield re.compile(re.escape(text) if is_plain else text)
