"""A repository that only uses the library whose options were renamed."""

import re
from collections.abc import Sequence

from codemods import Aside, Listfile
from codemods.model import Model, Use
from codemods.rules.rename_options.uses import Hold

# One pattern for each, since `re` skips quickly only to a single literal.
_FETCHES = [re.compile(p) for p in ("fetchcontent_", "externalproject_add", r"cpm\w+package")]


def embeds_code(model: Model) -> bool:
    """Whether the project may build code that is not among its own listfiles."""
    files = model.project.files
    if any(fetch.search(file.lowered) for file in files for fetch in _FETCHES):
        return True
    added = (model.callees(site) for file in files for site in file.calls("add_subdirectory"))
    return any(
        found.absence or any(isinstance(unit, Listfile) and unit.aside for unit in found.units)
        for found in added
    )


def refuse_unless_the_librarys(
    model: Model, uses: Sequence[Use], new_uses: Sequence[Use], owner: str | None
) -> None:
    """Without an alias, the name must be the library's alone, and the library must have moved."""
    project = model.project
    for use in uses:
        where = project.place(use.site)
        if use.declares and use.site.file.aside:
            raise Hold(
                f"{where} still declares the old name; update that copy of the library first"
            )
        if use.is_option and owner:
            raise Hold(f"{where} declares it as this project's own option, and not {owner}'s")
    own = [use for use in uses if not use.site.file.aside]
    moved = {r.folder for u in new_uses if u.declares for r in project.roots(u.site.file)[:1]}
    for use in uses if own else ():
        is_skipped = use.site.file.aside not in (None, Aside.NOT_NAMED) and use.is_certain
        if is_skipped and not any(map(use.site.file.path.is_relative_to, moved)):
            raise Hold(f"{project.place(use.site)} reads the old name too, and is not rewritten")
    if not moved and not model.analysis(embeds_code):
        for use in own:
            if use.site.file.is_directory or model.callers(use.site.file):
                raise Hold(
                    f"this project builds no other, so the variable at {project.place(use.site)} "
                    "is its own or comes from an installed package"
                )
