"""All uses of a name. One that must go on using the old name says why in its `via`."""

from collections.abc import Sequence

from codemods.language.roles import Access
from codemods.model.graphs import reachable
from codemods.model.model import Model
from codemods.model.use import Use
from codemods.project.discovery import Aside
from codemods.project.listfile import Site
from codemods.project.project import Project
from codemods.rules.names.spans import called_by_name
from codemods.rules.names.templates import with_own_templates
from codemods.rules.names.uses import CannotRename, takes_lines
from codemods.rules.rename_options.aliases import FUNCTION_SUFFIX, INSERTED
from codemods.rules.rename_options.uses import RULE, is_editable


def without_alias_rows(uses: Sequence[Use]) -> list[Use]:
    return [use for use in uses if not _is_inserted(use.site)]


def _is_inserted(site: Site) -> bool:
    """A row of an alias table, or a command in one of the table's functions."""
    name = "".join(site.definition.words[:1]) if site.definition else site.name
    return bool(INSERTED.fullmatch(name)) and FUNCTION_SUFFIX in site.file.lowered


def collect_uses(model: Model, old: str, new: str) -> list[Use]:
    found = [_if_respelled(model, use, old, new) for use in without_alias_rows(model.uses(old))]
    found = with_own_templates(model, RULE, old, found)
    in_scripts = any(_runs_apart(model, use.site) for use in found) or any(
        file.text.startswith("-D", at - 2)
        for file in model.project.files_with(old)
        for at in file.offsets_of(old)
    )
    in_scripts = in_scripts or model.is_set_in_generated_script(old)
    found = [use for use in found if not _runs_apart(model, use.site)]
    is_public = any(use.declares and model.roles(use.site.file).is_installed for use in found)
    own = [use for use in found if not use.site.file.aside]

    uses = []
    for use in found:
        file, roles = use.site.file, model.roles(use.site.file)
        runners = model.runners(use.site.unit)
        if file.aside is Aside.NOT_NAMED:
            via = ""
        elif file.aside or (roles.is_installed and not is_public):
            if not (model.callers(file) or called_by_name(model, file)):
                continue
            if _stays_in_its_folder(model, use, own):
                use = use._replace(access=Access.READ)
            via = model.project.show(file.path)
        elif roles.is_template or roles.is_script or (in_scripts and runners.script):
            via = model.project.show(file.path)
        else:
            via = "" if is_editable(use.site) else "The suppressed code"
        uses.append(use._replace(via=use.via or via))
    return uses


def _if_respelled(model: Model, use: Use, old: str, new: str) -> Use:
    """A name that is handed on stays where the new one could have another effect."""
    if model.respelling_hazard(use, old, new):
        is_in_call = use.writes or use.places == (use.site,)
        return use._replace(via=f"{use.site.command.name}()" if is_in_call else "A computed name")
    return use


def _runs_apart(model: Model, site: Site) -> bool:
    """A script or a template, which the project does not include too."""
    runners = model.runners(site.unit)
    if (runners.script and not runners.project) or model.roles(site.file).is_template:
        includes = model.known_callers(site.file)
        return not any(takes_lines(model, include) for include in includes)
    return False


def _stays_in_its_folder(model: Model, use: Use, own: Sequence[Use]) -> bool:
    """Whether a skipped file writes a variable of a skipped directory, unseen by `own` uses."""
    if use.access & (Access.SETS_CACHE | Access.PARENT | Access.CACHE) or not use.writes:
        return False

    def sharing_its_scope(site: Site) -> list[Site]:
        if site.definition:
            return [] if site.definition.name == "function" else model.callers(site.unit)
        return [] if site.file.is_directory else model.callers(site.unit)

    for site in reachable([use.site], sharing_its_scope):
        if not site.file.aside or any(model.during(each.site, site.unit) for each in own):
            return False
    return True


def without_the_parents(project: Project, uses: list[Use]) -> list[Use]:
    """A project around the given paths is served by the alias. Any other unseen use is not."""
    outside = [use for use in uses if use.site.file.aside is Aside.NOT_NAMED]
    named = [use for use in uses if use.site.file.aside is not Aside.NOT_NAMED]
    declaring = [use.site.file for use in named if use.declares and not use.via]
    folders = [r.folder for file in declaring for r in project.roots(file) if not r.file.aside]
    has_its_own = any(use.is_option for use in outside)
    for use in outside:
        is_parent = bool(folders) and not any(map(use.site.file.path.is_relative_to, folders))
        if not (is_parent and (has_its_own or use.writes or not use.is_certain)):
            raise CannotRename(
                f"{project.place(use.site)} uses it, but is outside the given paths; run on the "
                "whole project"
            )
    return named
