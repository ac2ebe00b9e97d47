"""Gives a project its own option in front of one of CMake's, which goes on working."""

from collections.abc import Sequence

from codemods.language.roles import Access
from codemods.model.model import Model
from codemods.model.order import Order, Region, Side
from codemods.model.use import Use
from codemods.project import helper_files
from codemods.project.edits import Edit
from codemods.project.listfile import Listfile
from codemods.rules.names.option_blocks import OptionBlocks
from codemods.rules.names.uses import CannotRename
from codemods.rules.rename_options import conflicts
from codemods.rules.rename_options.collecting import collect_uses
from codemods.rules.rename_options.strategy import side_of
from codemods.rules.rename_options.uses import decides_a_default, is_editable

NAMES = {
    "BUILD_TESTING": '"Build the testing tree."',
    "BUILD_SHARED_LIBS": '"Build shared libraries"',
}
"""With their help texts."""
_LIBRARY_TYPES = {"STATIC", "SHARED", "MODULE", "OBJECT", "INTERFACE", "ALIAS", "IMPORTED"}


def implied_uses(model: Model, name: str) -> list[Use]:
    """Where CMake itself declares or reads the name."""
    sites, access = [], Access.READ
    if name == "BUILD_TESTING":
        sites = [site for site in model.project.calls("include") if site.words[:1] == ["CTest"]]
        access = Access.DECLARE | Access.OPTION
    elif name == "BUILD_SHARED_LIBS":
        libraries = model.project.calls("add_library")
        sites = [site for site in libraries if _LIBRARY_TYPES.isdisjoint(site.words)]
    return [Use(site, site.offset, access, (site,), "CMake") for site in sites]


def own_option_edits(
    model: Model, old: str, new: str, uses: Sequence[Use]
) -> tuple[list[Edit], str | None]:
    """The edits, and why the new option may not decide all that the old one does."""
    conflicts.refuse_used(model.project, new, collect_uses(model, new, new))
    uses = [use for use in uses if use.is_certain and not use.site.file.aside]
    top = _top_of(model, uses)
    # Any other project in the tree is a user of this one.
    uses = [use for use in uses if model.during(use.site, top)]
    region, declaration = _declaration(model, old, new, uses, top)
    later = [use for use in uses if Side.INSIDE in side_of(region, use)]

    # The old name holds the new one's value too, so a read that stays is right.
    edits = [declaration]
    writes = [use.site for use in later if use.writes and not use.declares]
    for use in later if any(use.declares for use in uses) else ():
        is_plain_read = use.access is Access.READ and not (use.via or use.placeholders)
        if is_plain_read and side_of(region, use) is Side.INSIDE:
            if all(model.runs_before(write, use.site) is Order.NEVER for write in writes):
                edits.append(Edit(use.site.file.path, use.offset, use.offset + len(old), new))

    for use in uses:
        where = model.project.place(use.site)
        if use in later and Access.FORCE in use.access:
            return edits, f"{where} changes its cache entry, which {new} would hide"
        if use.access is Access.READ and use not in later and not decides_a_default(use, uses):
            return edits, f"{where} reads it before {new} can be declared"
    return edits, None


def _top_of(model: Model, uses: Sequence[Use]) -> Listfile:
    roots = [root.file for use in uses for root in model.project.roots(use.site.file)]
    tops = [file for file in roots if not file.aside and file.calls("project")]
    if not tops:
        raise CannotRename("it is used in no project among the given paths")
    return min(tops, key=lambda file: (len(file.path.parts), file.path))


def _declaration(
    model: Model, old: str, new: str, uses: Sequence[Use], top: Listfile
) -> tuple[Region, Edit]:
    """The new option comes as soon as the old one has its default."""
    defaults = [use for use in uses if use.declares or Access.WRITE in use.access]
    sites = [use.site for use in defaults if use.declares] or [use.site for use in defaults]
    first = min(sites or top.calls("project"), key=lambda site: model.during(site, top)[0].offset)
    has_help = first.name == "option" and "".join(first.words[1:2])
    code = helper_files.template(
        __file__,
        "CMakeOption.cmake",
        NEW_NAME=new,
        OLD_NAME=old,
        HELP_TEXT=first.arguments[1].text if has_help else NAMES[old],
    )
    tests = {use.site for use in uses if use.access is Access.READ}
    for region in model.regions_after(model.analysis(OptionBlocks).around(first)[-1]):
        point = region.point
        has_other_branch = any(
            site.file is point.file and site.outermost() is point.outermost() and site is not first
            for site in sites
        )
        if point.parent and (has_other_branch or not tests.isdisjoint(point.enclosing())):
            continue
        if is_editable(point) and point is first and first.name == "include":
            # The module acts on its option at once, so that is declared before it.
            code = f"option({old} {NAMES[old]} ON)\n{code}"
            return region, point.file.insert_before(point.statement, code)
        if is_editable(point):
            return region, point.file.insert_after(point.statement, code)
    raise CannotRename(f"no line can follow its declaration at {model.project.place(first)}")
