"""A repository that only uses the library whose options were renamed."""

import re
from collections.abc import Iterator, Sequence

from codemods.project.edits import Edit
from codemods.project.entries import Entries
from codemods.project.flow import Flow
from codemods.project.project import Project
from codemods.project.sites import Site
from codemods.rules.rename_options.uses import Hold, Use, is_editable

_FETCHES = re.compile(r"fetchcontent_|externalproject_add|cpm\w+package")
_CONFIGURES = re.compile(
    r"externalproject_add|fetchcontent_declare|hunter_config|vcpkg_\w*configure\w*"
)


def fetches_code(project: Project) -> bool:
    return any(_FETCHES.search(file.lowered) for file in project.files)


def embeds_code(project: Project) -> bool:
    """Whether the project may build code that is not among its own listfiles."""
    entries = project.analysis(Entries)
    own = {site for file in project.files for site in entries.of(file)}
    added = [site for site in project.calls("add_subdirectory") if not site.file.aside]
    unknown = (site not in own or "$" in site.words[0] for site in added if site.words)
    return fetches_code(project) or any(unknown)


def refuse_unless_the_librarys(project: Project, uses: Sequence[Use], owner: str | None) -> None:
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
    if not project.analysis(embeds_code):
        entries = project.analysis(Entries)
        for use in own:
            if use.site.file.path.name == "CMakeLists.txt" or entries.of(use.site.file):
                raise Hold(
                    f"this project builds no other, so the variable at {project.place(use.site)} "
                    "is its own or comes from an installed package"
                )


def argument_edits(project: Project, old: str, new: str) -> Iterator[Edit]:
    """The settings that are handed to another project: `CMAKE_ARGS -DOLD=ON`, `"OLD ON"`."""
    name = re.escape(old)
    flag = re.compile(rf'(?:(?<![^\s;":])-D"?){name}(?=(:[A-Z]+)?=)')
    pair = re.compile(rf'^"?{name}(?=[ =])')
    for site in project.sites_with(old):
        for index, argument in enumerate(site.arguments):
            if old not in argument.text or not is_editable(site):
                continue
            found = list(flag.finditer(argument.text))
            if site.name.startswith(("cpm", "hunter_")) or site.words[index - 1] == "-D":
                found += pair.finditer(argument.text)
            if found and "FLAGS" not in argument.text[: found[0].start()]:
                if _configures(site) or _leads_to_configuring(project, site, index):
                    for match in found:
                        end = argument.offset + match.end()
                        yield Edit(site.file.path, end - len(old), end, new)


def _configures(site: Site) -> bool:
    if _CONFIGURES.fullmatch(site.name) or site.name.startswith("cpm"):
        return True
    runs_cmake = any(word in ("cmake", "${CMAKE_COMMAND}") for word in site.words)
    return (runs_cmake and not {"-P", "-E"} & set(site.words)) or "CMAKE_ARGS" in site.words


def _leads_to_configuring(project: Project, site: Site, index: int) -> bool:
    trail = project.analysis(Flow).follow(site, index)
    ends = [step.site for step in trail.steps if not step.passes_on] if trail else []
    ends = [end for end in ends if end.name not in ("message", "if", "list")]
    return bool(ends) and all(map(_configures, ends))
