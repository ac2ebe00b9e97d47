"""Renames the cache entry alone, where the wrapper that declares it also uses the name as text.

The call keeps the old name. The wrapper declares the new one, and sets the old one from it.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from codemods.language.roles import Access
from codemods.model.model import Model
from codemods.model.order import Side
from codemods.model.use import Use
from codemods.project import helper_files
from codemods.project.edits import Edit
from codemods.project.listfile import Site
from codemods.project.project import Project
from codemods.rules.names import old_name_copies
from codemods.rules.names.option_blocks import OptionBlocks
from codemods.rules.rename_options.strategy import Rewrite, needs_the_cache, side_of
from codemods.rules.rename_options.uses import is_editable

_NEW_NAME_OF = "_NEW_NAME_OF_"
_IN_THE_CACHE = Access.CACHE | Access.SETS_CACHE
_FOR_THE_COPY = "# The cache entry has a new name; the code goes on using the old one."
_FOR_THE_NAMES = "# The names that the options below have in the cache."


class WrapperCall(NamedTuple):
    site: Site
    wrapper: Site
    parameter: str
    """As it is referred to: `${name}`."""
    in_cache: tuple[Site, ...]
    """The wrapper's commands that touch the cache entry."""


def interface_alone(
    model: Model, uses: Sequence[Use], unseen: Sequence[Use]
) -> tuple[Rewrite, list[WrapperCall]] | None:
    """None unless wrappers declare the option, and each other use is sure to see its value."""
    declarations = [use for use in uses if use.declares]
    calls = [call for use in declarations if (call := _wrapper_call(model, use))]
    others = [use for use in (*uses, *unseen) if not use.declares]
    for use in declarations:
        # The wrapper may store the name, for code that uses it after the call.
        places = use.passed.places if use.passed else ()
        if later := tuple(p for p in places if use.site not in model.during(p, use.site.unit)):
            others.append(use._replace(access=Access.READ, places=later, via="The stored name"))
    assignments = [use for use in others if use.writes]
    if not calls or len(calls) < len(declarations) or (calls[1:] and assignments):
        return None
    regions = [region for call in calls for region in model.regions_after(call.site)]
    # Where the call is skipped, the old name must not lack a value that it had.
    if any(side_of(regions[0], use) is not Side.INSIDE for use in assignments):
        regions = regions[:1]
    renamed = []
    for use in others:
        sides = [side_of(region, use) for region in regions]
        if use.access is not Access.CACHE and Side.INSIDE in sides:
            if needs_the_cache(model, regions[sides.index(Side.INSIDE)], use):
                return None
        elif use.via:
            if any(sides):
                return None
        elif use.access is Access.CACHE or not assignments or sides[0] is Side.OUTSIDE:
            renamed.append(use)
        else:
            return None
    return Rewrite(renamed, [], is_split=True), calls


def _wrapper_call(model: Model, use: Use) -> WrapperCall | None:
    call, units = use.site, model.callees(use.site).units
    wrapper = next(iter(units), None)
    if not (use.passed and isinstance(wrapper, Site) and len(units) == 1) or call.definition:
        return None
    index = max(i for i, argument in enumerate(call.arguments) if argument.offset <= use.offset)
    if index + 1 >= len(wrapper.words) or Access.FORCE in use.access or not use.passed.is_complete:
        return None
    if not (is_editable(call) and is_editable(wrapper)) or model.roles(wrapper.file).is_installed:
        return None
    parameter = f"${{{wrapper.words[index + 1]}}}"
    if _looks_names_up(wrapper):
        return WrapperCall(call, wrapper, parameter, ())
    places = use.passed.places
    in_cache = sorted((p for p in places if _touches_the_cache(model, p)), key=lambda s: s.offset)
    for place in in_cache:
        if place.definition is not wrapper or not _names(model, place, parameter):
            return None
        # In a function, the value that it forces would not have left the function.
        if wrapper.name == "function" and place.name == "cmake_dependent_option":
            return None
    declaring = [place for place in in_cache if _declares(model, place)]
    inner = [place for place in places if place.definition is wrapper and place not in in_cache]
    if not declaring or any(place.offset < declaring[-1].offset for place in inner):
        return None
    return WrapperCall(call, wrapper, parameter, tuple(in_cache))


def _accesses(model: Model, site: Site) -> list[Access]:
    return [model.role(site, index).access for index in range(len(site.words))]


def _touches_the_cache(model: Model, site: Site) -> bool:
    return "CACHE{" in site.command.text or any(a & _IN_THE_CACHE for a in _accesses(model, site))


def _declares(model: Model, site: Site) -> bool:
    return any(Access.DECLARE in access for access in _accesses(model, site))


def _names(model: Model, site: Site, parameter: str) -> list[int]:
    """The arguments that name the cache entry."""
    pairs = enumerate(zip(site.words, _accesses(model, site), strict=True))
    return [
        index for index, (word, access) in pairs if word == parameter and access & _IN_THE_CACHE
    ]


def _looks_names_up(wrapper: Site) -> bool:
    return _NEW_NAME_OF in wrapper.statement.code


def sets_old_name(use: Use) -> bool:
    """Whether this is the call of a wrapper that sets the name from another variable."""
    return use.passed is not None and any(
        place.name == "set"
        and re.fullmatch(rf"\$\{{(\$\{{)?\w+{re.escape(place.words[0])}\}}+", place.words[1])
        for place in use.passed.places
        if place.words[1:]
    )


def new_names(project: Project) -> dict[str, str]:
    """The renames that are written down for wrappers."""
    files = project.files_with_part(_NEW_NAME_OF)
    rows = (site.words for file in files for site in file.calls("set") if len(site.words) == 2)
    return {name.partition(_NEW_NAME_OF)[2]: new for name, new in rows if _NEW_NAME_OF in name}


def wrapper_edits(
    model: Model, renames: Mapping[str, str], calls: Mapping[str, list[WrapperCall]], is_open: bool
) -> tuple[dict[str, list[Edit]], list[set[str]]]:
    """The edits for each old name, and the sets of names that can only be renamed together.

    The project `is_open` if it builds unseen code, which may call a wrapper for options of its own.
    """
    by_wrapper: dict[Site, dict[WrapperCall, str]] = defaultdict(dict)
    for old, found in calls.items():
        for call in found:
            by_wrapper[call.wrapper][call] = old
    numbers = {old: number for number, old in enumerate(renames)}
    edits: dict[str, list[Edit]] = defaultdict(list)
    together = []
    for wrapper, olds in by_wrapper.items():
        if not is_open and (prefix := _prefix_for_all(model, wrapper, olds, renames)):
            together.append(set(olds.values()))
            for call, old in olds.items():
                edits[old] += _with_prefix(model, call, prefix)
            continue
        roots = model.project.roots(wrapper.file)
        name = helper_files.namespace(model.project, roots[-1].file if roots else wrapper.file)
        table = name.upper() + _NEW_NAME_OF
        for call, old in olds.items():
            first = model.analysis(OptionBlocks).around(call.site)[0]
            row = f"set({table}{old} {renames[old]})"
            edits[old] += old_name_copies.copy_before(first, _FOR_THE_NAMES, row, numbers[old])
            edits[old] += _with_lookup(model, call, table)
    return edits, together


def _prefix_for_all(
    model: Model, wrapper: Site, olds: Mapping[WrapperCall, str], renames: Mapping[str, str]
) -> str | None:
    prefixes = {renames[old].removesuffix(old) for old in olds.values()}
    is_uniform = len(prefixes) == 1 and all(renames[old].endswith(old) for old in olds.values())
    is_for_all = {call.site for call in olds} == set(model.callers(wrapper))
    is_for_all &= not model.has_other_callers(wrapper)
    return prefixes.pop() if is_uniform and is_for_all and not _looks_names_up(wrapper) else None


def _with_prefix(model: Model, call: WrapperCall, prefix: str) -> Iterator[Edit]:
    for site in call.in_cache:
        for index in _names(model, site, call.parameter):
            argument = site.arguments[index]
            at = argument.offset + argument.text.index(call.parameter)
            yield Edit(site.file.path, at, at, prefix)
        if _declares(model, site):
            lines = [_FOR_THE_COPY, *_copies(call, prefix + call.parameter)]
            yield site.file.insert_after(site.statement, "\n".join(lines))


def _with_lookup(model: Model, call: WrapperCall, table: str) -> Iterator[Edit]:
    row = table + call.parameter
    for site in call.in_cache:
        names = _names(model, site, call.parameter)
        words = [argument.text for argument in site.arguments]
        renamed = [f"${{{row}}}" if index in names else word for index, word in enumerate(words)]
        lines = [f"{site.command.name}({' '.join(renamed)})"]
        if _declares(model, site):
            lines += [_FOR_THE_COPY, *_copies(call, f"${{{row}}}")]
        body = "".join(f"  {line}\n" for line in lines)
        original = f"{site.command.name}({' '.join(words)})"
        code = f"if(DEFINED {row})\n{body}else()\n  {original}\nendif()"
        yield site.file.replace(site.statement, code)


def _copies(call: WrapperCall, entry: str) -> list[str]:
    scopes = ["", " PARENT_SCOPE"] if call.wrapper.name == "function" else [""]
    return [f'set({call.parameter} "${{{entry}}}"{scope})' for scope in scopes]
