"""A repository that only uses the library whose options were renamed."""

from collections.abc import Sequence

from codemods.model.model import Model
from codemods.model.use import Use
from codemods.project.discovery import Aside
from codemods.project.listfile import Listfile
from codemods.rules.names.embedding import (
    brings_owner,
    embeddings,
    embeds,
    embeds_code,
    names_owner,
)
from codemods.rules.names.owners import Owner
from codemods.rules.names.uses import CannotRename


def is_port(file: Listfile) -> bool:
    """A vcpkg recipe, which runs apart from every other listfile."""
    return file.path.name == "portfile.cmake"


def is_owners_port(file: Listfile, owner: Owner) -> bool:
    if not is_port(file):
        return False
    sources = [site for site in file.sites if site.name.startswith("vcpkg_from")]
    return owner.is_called(file.path.parent.name) or any(names_owner(s, owner) for s in sources[:1])


def librarys_uses(
    model: Model, uses: Sequence[Use], owner: Owner, is_built_apart: bool
) -> list[Use]:
    """A variable does not reach a library that is built apart, nor go from one port to another."""
    is_reached = not is_built_apart or embeds(model, owner)
    return [
        use
        for use in uses
        if (is_owners_port(use.site.file, owner) if is_port(use.site.file) else is_reached)
    ]


def refuse_if_for_another(model: Model, uses: Sequence[Use], owner: Owner) -> None:
    """A variable is for the project that is brought in next, or failing that, for any of them."""
    sites = model.analysis(embeddings)
    own = [use for use in uses if not use.site.file.aside and not is_port(use.site.file)]
    name = next(iter(owner.names))
    if own and not embeds(model, owner):
        where = model.project.place(own[0].site)
        raise CannotRename(
            f"this project does not seem to build {name}, so {where} may mean another's"
        )
    for site in (use.site for use in own if use.writes):
        later = [e for e in sites if e.file is site.file and e.offset > site.offset]
        in_file = [e for e in sites if e.file is site.file]
        for embedding in later[:1] or in_file[-1:] or sites:
            if not all(brings_owner(model, embedding, owner)):
                raise CannotRename(
                    f"{model.project.place(site)} may set it for what "
                    f"{model.project.place(embedding)} adds, and not only for {name}"
                )


def refuse_unless_the_librarys(
    model: Model, uses: Sequence[Use], new_uses: Sequence[Use], owner: str | None
) -> None:
    """Without an alias, the name must be the library's alone, and the library must have moved."""
    project = model.project
    for use in uses:
        where = project.place(use.site)
        if use.declares and use.site.file.aside:
            raise CannotRename(
                f"{where} still declares the old name; update that copy of the library first"
            )
        if use.is_option and owner:
            raise CannotRename(
                f"{where} declares it as this project's own option, and not {owner}'s"
            )
    own = [use for use in uses if not use.site.file.aside]
    moved = {r.folder for u in new_uses if u.declares for r in project.roots(u.site.file)[:1]}
    for use in uses if own else ():
        is_skipped = use.site.file.aside not in (None, Aside.NOT_NAMED) and use.is_certain
        if is_skipped and not any(map(use.site.file.path.is_relative_to, moved)):
            raise CannotRename(
                f"{project.place(use.site)} reads the old name too, and is not rewritten"
            )
    if not moved and not model.analysis(embeds_code):
        for use in own:
            if use.site.file.is_directory or model.callers(use.site.file):
                raise CannotRename(
                    f"this project builds no other, so the variable at {project.place(use.site)} "
                    "is its own or comes from an installed package"
                )
