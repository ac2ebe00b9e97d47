"""Whether a variable is the project's alone, or also CMake's, a package's or a user's."""

import re
from collections.abc import Iterator, Sequence

from codemods.language.roles import Access
from codemods.language.variables import cmake_may_read, cmake_owns, is_in_manual
from codemods.model.call_graph import sites_in
from codemods.model.callees import Absence
from codemods.model.model import Model
from codemods.model.order import Order
from codemods.model.scopes import unsets
from codemods.model.unseen import Unseen
from codemods.model.use import Use
from codemods.project.listfile import Site
from codemods.project.words import offsets_of
from codemods.rules.names import packages
from codemods.rules.names.conflicts import (
    OF_A_PROJECT,
    enumerated,
    implicit_users,
    read_by_joined_name,
)
from codemods.rules.names.embedding import generated_code, is_itself, missing_code
from codemods.rules.names.uses import CannotRename, is_never_added

_ALSO_CMAKES = re.compile(rf"PROJECT_(NAME|{OF_A_PROJECT})|ARG[NCV]\d*")
_PUBLIC = re.compile(r"(?!_)(.*_)?[A-Z][A-Z0-9]*")
_DECLARING = re.compile(r"(cmake_dependent_)?option|find_(file|library|path|program)")
_RUNS_A_PROGRAM = re.compile(r"try_run|check_\w*source_runs")
_COMPILES_SOURCE = re.compile(r"check_\w*source_compiles")


def is_for_users(site: Site) -> bool:
    """Whether the command makes a cache entry that users see."""
    if site.name in ("set", "get_filename_component"):
        return "CACHE" in site.words and "INTERNAL" not in site.words
    return bool(_DECLARING.fullmatch(site.name)) and "NO_CACHE" not in site.words


def owner_of(model: Model, name: str, uses: Sequence[Use]) -> str | None:
    """The end of a sentence on who else gives the name a meaning, in the builds of these uses."""
    if cmake_owns(name) or _ALSO_CMAKES.fullmatch(name):
        return "is a name that CMake owns"
    sites = [use.site for use in uses if not use.via]
    claiming = [site for site, pattern in model.analysis(_claims) if pattern.fullmatch(name)]
    for site in (*implicit_users(model, name), *claiming):
        if model.guards.share_a_build(sites, site):
            return f"belongs to {site.command.name}() at {model.project.place(site)}"
    return None


def _claims(model: Model) -> list[tuple[Site, re.Pattern[str]]]:
    """The packages, checks and loops that use variables unspelled, each with a pattern of these."""
    project, claims = model.project, []
    for site in project.calls("check_type_size"):
        for name in map(re.escape, site.words[1:2]):
            claims.append((site, re.compile(f"HAVE_{name}|{name}_(CODE|KEYS)")))
    for site in project.sites_with("ZIP_LISTS"):
        if site.words[1:3] == ["IN", "ZIP_LISTS"]:
            claims.append((site, re.compile(rf"{re.escape(site.words[0])}_\d+")))
    for code in model.unseen:
        site = code.site
        is_package = code.absence in (Absence.PACKAGE, Absence.FETCHED)
        is_own = bool(model.callees(site).units) and not code.package
        if not is_package or is_own or site.name == "add_subdirectory" or is_itself(model, code):
            continue
        if (package := packages.name_of(code)) not in ("", "pkgconfig"):
            stem = re.sub(r"^lib(?=...)|(interp|libs)$", "", package)
            # What an installed package sets or reads has capitals after its name.
            ending = ".*[A-Z].*" if site.name == "find_package" else ".+"
            claims.append((site, re.compile(rf"(?i:(lib)?{'[_-]?'.join(stem)})_{ending}")))
    return claims


def refuse_unless_own(model: Model, name: str, uses: Sequence[Use], spelled: Sequence[Use]) -> None:
    place = model.project.place
    for use in uses:
        if use.access & Access.SETS_CACHE and use.is_certain and not use.site.file.aside:
            for site in filter(is_for_users, (use.passed or use).places):
                raise CannotRename(f"{place(site)} makes it a cache entry for users; use --rename")
    is_invented = name.startswith("CMAKE_") and not is_in_manual(name)
    if not is_invented and (why := owner_of(model, name, uses)):
        raise CannotRename(f"it {why}")
    if not any(use.writes for use in uses):
        if not any(model.runners(use.site.unit).script for use in spelled):
            raise CannotRename("the project never sets it; if users do, use --rename")
    for use in spelled:
        for site in use.places:
            if site.name == "check_type_size":
                _refuse_derived(model, site, f"HAVE_{name}", f"{name}_CODE", f"{name}_KEYS")
            elif site.name == "foreach" and "ZIP_LISTS" in site.words:
                _refuse_derived(model, site, f"{name}_0", f"{name}_1")


def _refuse_derived(model: Model, site: Site, *names: str) -> None:
    for name in names:
        if any(use.is_certain for use in model.uses(name, with_locals=True)):
            raise CannotRename(f"{model.project.place(site)} makes the name {name} from it")


def doubts(
    model: Model, name: str, new: str, uses: Sequence[Use], spelled: Sequence[Use]
) -> Iterator[str]:
    """Why code that cannot be seen, or a user, may share the variable."""
    place = model.project.place
    for each in filter(cmake_may_read, (name, new)):
        yield f"CMake or one of its modules may read {each}"
    if all(use.access is Access.WRITE for use in uses):
        yield "the project never reads it, so it may be meant for CMake, a package or a parent"
    writes = {site for use in spelled if use.writes for site in (use.site, *use.places)}
    for use in spelled:
        site, file = use.site, use.site.file
        if model.runners(site.unit).script or Access.LOCAL in use.access:
            continue
        if use.writes and any(_RUNS_A_PROGRAM.fullmatch(each.name) for each in use.places):
            yield f"{place(site)} runs a program for it, so a cross build gives it; see --rename"
        if use.writes and _is_macro_of_its_check(model, site, name):
            yield f"{place(site)} defines it as a macro for the source, which names it"
        if site.name == "define_property" and not new.endswith("".join(site.words[2:3])):
            yield f"{place(site)} needs a name that ends with that of the property"
        if model.roles(file).is_toolchain and not (use.writes or site.definition):
            sets_it = any(write.file is file for write in writes)
            if not (sets_it or is_set_before(model, use, spelled)):
                yield f"{place(site)} reads it in a toolchain, so users may give it; see --rename"
        if hands_to_parent(model, use):
            yield f"{place(site)} hands it to a parent project"
        if model.roles(file).is_installed and _PUBLIC.fullmatch(name) and _is_exposed(use):
            yield f"{place(site)} sets it in an installed module, for other projects to read"
    is_cached = any(use.access & Access.SETS_CACHE for use in spelled)

    def lists_it(listing: Site) -> bool:
        # A project may go through all variables only to pick the cache entries.
        asks_cache = any(
            s.name == "get_property" and "CACHE" in s.words for s in sites_in(listing.unit)
        )
        is_listed = is_cached or ("VARIABLES" in listing.words and not asks_cache)
        return is_listed and model.guards.share_a_build(writes, listing)

    if why := enumerated(model, name, new, lists_it):
        yield why
    if why := read_by_joined_name(model, name, spelled):
        yield why
    if finder := _names_its_package(model, name):
        yield f"{finder.command.name}() at {place(finder)} may find a package that reads it"
    if why := _shared_with_package_file(model, name, spelled):
        yield why
    if maker := _generated_setter(model, name, spelled):
        yield f"{maker.name} at {place(maker.site)} {maker.absence.value}, and may set it"
    for code in missing_code(model, writes):
        # A project that is fetched knows nothing of this one, but may be given settings.
        if code.absence is Absence.FETCHED and not any(
            _may_be_setting(w, code.site) for w in writes
        ):
            continue
        if not writes.isdisjoint(model.reaching(code.site, name).sites):
            yield f"{code.name} at {place(code.site)} {code.absence.value}, and may read it"


def _is_macro_of_its_check(model: Model, site: Site, name: str) -> bool:
    """A check compiles its source with `-D` and the name of its result."""
    sources = site.arguments if _COMPILES_SOURCE.fullmatch(site.name) else ()
    texts = [str(item) for source in sources for item in model.value(site, source).seen_items]
    return any(text != name and offsets_of(name, text) for text in texts)


def _shared_with_package_file(model: Model, name: str, spelled: Sequence[Use]) -> str | None:
    """The file that a template becomes keeps the name, and runs with the installed package."""
    setters = []
    for use in model.spelled_uses(name):
        if use.writes and model.roles(use.site.file).is_template:
            setters.append(use.site.file.path)
    for path, text in model.other_files_with(name).items():
        if ".cmake" in path.name and re.search(rf"\(\s*(\w+\s+)?{re.escape(name)}\s", text):
            setters.append(path)
    if not setters:
        return None
    finders = [code.site for code in model.unseen if is_itself(model, code)]
    for use in spelled:
        if Access.READ in use.access and Access.LOCAL not in use.access and not use.placeholders:
            follows = any(model.runs_before(site, use.site) is not Order.NEVER for site in finders)
            if follows or model.roles(use.site.file).is_installed:
                reader, setter = model.project.place(use.site), model.project.show(setters[0])
                return f"{reader} may read the value that {setter} gives it"
    return None


def _generated_setter(model: Model, name: str, spelled: Sequence[Use]) -> Unseen | None:
    """As where a project turns the lists of a `Makefile.inc` into code, and includes that."""
    assignment = re.compile(rf"(?m)^\s*{re.escape(name)}\s*[+:]?=")
    paths = [path for path, text in model.other_files_with(name).items() if assignment.search(text)]
    is_read_in = any(model.project.sites_naming(path.name) for path in paths)
    for code in generated_code(model) if is_read_in else ():
        for use in spelled:
            if Access.READ in use.access and not is_set_before(model, use, spelled):
                if model.runs_before(code.site, use.site) is not Order.NEVER:
                    return code
    return None


def _may_be_setting(write: Site, fetch: Site) -> bool:
    """It stands above the command that brings the code in, or turns something on or off."""
    if write.unit is fetch.unit and write.offset < fetch.offset:
        return True
    return write.name == "set" and "".join(write.words[1:2]).upper() in ("ON", "OFF")


def _names_its_package(model: Model, name: str) -> Site | None:
    """A command from elsewhere that may wrap `find_package()`, and gets the name's first word."""
    package = name.partition("_")[0]
    for site in model.project.sites_with(package) if package not in ("", name) else ():
        if package in site.words and model.callees(site).absence and not model.call(site):
            if re.search("find|package|depend", site.name):
                return site
    return None


def hands_to_parent(model: Model, use: Use) -> bool:
    """Whether it sets the variable of a project that adds this one."""
    site = use.site
    if not (use.writes and Access.PARENT in use.access) or site.definition:
        return False
    is_in_block = any(head.name == "block" for head in site.enclosing())
    if site.name == "block" or (is_in_block and site.name != "return"):
        return False
    return is_never_added(model, site.file)


def is_set_before(model: Model, read: Use, uses: Sequence[Use]) -> bool:
    for use in uses:
        if use.writes and Access.READ not in use.access:
            if use is read:
                return True
            if not unsets(use.site) and model.runs_before(use.site, read.site) is Order.ALWAYS:
                return True
    return False


def early_test(model: Model, name: str, spelled: Sequence[Use]) -> Site | None:
    """A condition that asks for a value which only a user or a parent can have given."""
    for use in spelled:
        if not (model.runners(use.site.unit).script or Access.LOCAL in use.access):
            if _is_switch(model, name, use) and not is_set_before(model, use, spelled):
                return use.site
    return None


def _is_switch(model: Model, name: str, use: Use) -> bool:
    """As in `if(NOT DEFINED X)`, where only the branches below set it."""
    site = use.site
    if site.name not in ("if", "elseif") or use.passed:
        return False
    at = next(i for i, a in enumerate([*site.arguments, None]) if not a or a.end > use.offset)
    if site.words[at - 1 : at] == ["STREQUAL"]:
        return False
    is_start = site.file.is_directory or model.roles(site.file).is_toolchain
    if not model.callers(site.unit) and not (is_start and not site.definition):
        return False  # Whoever runs this code sets it.
    writes = model.reaching(site, name).sites
    # An unset lets the user's value through, but a name with a leading underscore is private.
    if all(unsets(write) and name in write.words for write in writes) and name[0] != "_":
        return True
    return all(site in write.enclosing() for write in writes)


def _is_exposed(use: Use) -> bool:
    """Whether the write outlasts the module's own functions."""
    definition = use.site.definition
    is_local = definition is not None and definition.name == "function"
    return use.writes and (not is_local or bool(use.access & (Access.PARENT | Access.SETS_CACHE)))
