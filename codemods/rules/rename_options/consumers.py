"""A repository that only uses the library whose options were renamed."""

import re
from collections.abc import Sequence

from codemods.project.discovery import Aside
from codemods.project.entries import Entries
from codemods.project.project import Project
from codemods.rules.rename_options.uses import Hold, Use

# One pattern for each, since `re` skips quickly only to a single literal.
_FETCHES = [re.compile(p) for p in ("fetchcontent_", "externalproject_add", r"cpm\w+package")]


def fetches_code(project: Project) -> bool:
    return any(fetch.search(file.lowered) for file in project.files for fetch in _FETCHES)


def embeds_code(project: Project) -> bool:
    """Whether the project may build code that is not among its own listfiles."""
    entries = project.analysis(Entries)
    own = {site for file in project.files for site in entries.of(file)}
    added = [site for site in project.calls("add_subdirectory") if not site.file.aside]
    unknown = (site not in own or "$" in site.words[0] for site in added if site.words)
    return fetches_code(project) or any(unknown)


def refuse_unless_the_librarys(
    project: Project, uses: Sequence[Use], new_uses: Sequence[Use], owner: str | None
) -> None:
    """Without an alias, the name must be the library's alone, and the library must have moved."""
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
        is_skipped = use.site.file.aside not in (None, Aside.NOT_NAMED) and not use.is_guess
        if is_skipped and not any(map(use.site.file.path.is_relative_to, moved)):
            raise Hold(f"{project.place(use.site)} reads the old name too, and is not rewritten")
    if not moved and not project.analysis(embeds_code):
        entries = project.analysis(Entries)
        for use in own:
            if use.site.file.path.name == "CMakeLists.txt" or entries.of(use.site.file):
                raise Hold(
                    f"this project builds no other, so the variable at {project.place(use.site)} "
                    "is its own or comes from an installed package"
                )
