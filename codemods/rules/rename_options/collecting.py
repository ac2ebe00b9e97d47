"""All uses of a name, each marked with whether it may be edited."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from codemods.language.variables import Access
from codemods.project.discovery import Aside
from codemods.project.entries import Entries
from codemods.project.project import Project
from codemods.project.shipping import Shipping
from codemods.project.sites import Site
from codemods.rules.rename_options.computed import ComputedUses
from codemods.rules.rename_options.scripts import Scripts
from codemods.rules.rename_options.spelled import SpelledUses
from codemods.rules.rename_options.template_files import TemplateFiles
from codemods.rules.rename_options.templates import Templates
from codemods.rules.rename_options.uses import SETS_CACHE, Hold, Use, is_editable


class Collector:
    """All that needs only the listfiles is done at once, while other files are being searched."""

    def __init__(self, project: Project, renames: Sequence[tuple[str, str]]) -> None:
        self.project = project
        names = [name for pair in renames for name in pair]
        self._spelled = {pair: list(SpelledUses(project, *pair)) for pair in renames}
        self._spelled |= {(new, new): list(SpelledUses(project, new, new)) for _, new in renames}
        self._entries, self._shipping = project.analysis(Entries), project.analysis(Shipping)
        self._templates = project.analysis(Templates)
        self._computed = ComputedUses(project, names).found
        self._scripts, self._files = project.analysis(Scripts), project.analysis(TemplateFiles)

    def uses(self, old: str, new: str, texts: Mapping[Path, str]) -> list[Use]:
        """`texts` are the files besides listfiles that hold the name."""
        listfiles = self.project.files_with(old)
        templates = {f.path: f.text for f in listfiles if self._files.commands_naming(f.path)}
        found = [
            *self._spelled[old, new],
            *self._computed.get(old, ()),
            *self._templates.uses(old, {**texts, **templates}),
        ]
        in_scripts = any(self._runs_apart(use.site) for use in found)
        in_scripts |= any(
            file.text.startswith("-D", at - 2) for file in listfiles for at in file.offsets_of(old)
        )
        found = [use for use in dict.fromkeys(found) if not self._runs_apart(use.site)]
        is_public = any(u.declares and self._shipping.is_shipped(u.site.file) for u in found)
        return [marked for use in found for marked in self._marked(use, is_public, in_scripts)]

    def _runs_apart(self, site: Site) -> bool:
        """A script or a template, whose variables are not the project's."""
        file, (in_script, in_project) = site.file, self._scripts.runners(site.unit)
        is_module = file.path.name != "CMakeLists.txt"
        return (in_script and not in_project) or (is_module and self._files.is_template(file.path))

    def _marked(self, use: Use, is_public: bool, in_scripts: bool) -> Iterator[Use]:
        """`is_public`: an installed module declares it. `in_scripts`: a script may be given it."""
        site, file = use.site, use.site.file
        if file.aside is Aside.NOT_NAMED:
            yield use
        elif file.aside or (self._shipping.is_shipped(file) and not is_public):
            if self._entries.of(file):
                if self._stays_in_its_folder(use):
                    use = use._replace(access=Access.READ)
                yield use._replace(kept=use.kept or self.project.show(file.path))
        elif self._scripts.is_script(file) or (in_scripts and self._scripts.runners(site.unit)[0]):
            yield use._replace(kept=use.kept or self.project.show(file.path))
        elif not is_editable(site):
            yield use._replace(kept=use.kept or "The suppressed code")
        else:
            yield use

    def _stays_in_its_folder(self, use: Use) -> bool:
        """Whether a skipped file's write is to a variable of a skipped directory."""
        if use.access & (SETS_CACHE | Access.PARENT | Access.CACHE) or not use.writes:
            return False
        seen, pending = {use.site.unit}, [use.site]
        for site in pending:
            if not site.file.aside:
                return False
            if site.definition and site.definition.name == "function":
                continue
            if site.definition or site.file.path.name != "CMakeLists.txt":
                entries = self._entries.of(site.unit)
                pending += [entry for entry in entries if entry.unit not in seen]
                seen.update(entry.unit for entry in entries)
        return True


def without_the_parents(project: Project, uses: list[Use]) -> list[Use]:
    """A project around the given paths is served by the alias. Any other unseen use is not."""
    outside = [use for use in uses if use.site.file.aside is Aside.NOT_NAMED]
    named = [use for use in uses if use.site.file.aside is not Aside.NOT_NAMED]
    declaring = [use.site.file for use in named if use.declares and use.is_renamable]
    folders = [r.folder for file in declaring for r in project.roots(file) if not r.file.aside]
    has_its_own = any(use.is_option for use in outside)
    for use in outside:
        is_parent = bool(folders) and not any(map(use.site.file.path.is_relative_to, folders))
        if not (is_parent and (has_its_own or use.writes or use.is_guess)):
            raise Hold(
                f"{project.place(use.site)} uses it, but is outside the given paths; run on the "
                "whole project"
            )
    return named
