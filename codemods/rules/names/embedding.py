"""Which other projects a project builds with its own."""

import re
from collections.abc import Collection, Iterator

from codemods.model.callees import Absence
from codemods.model.model import Model
from codemods.model.template_files import FILLING_COMMANDS
from codemods.model.unseen import Unseen
from codemods.project.listfile import Listfile, Site
from codemods.rules.names import packages
from codemods.rules.names.owners import Owner, project_names

# One pattern for each, since `re` skips quickly only to a single literal.
_FETCHES = [re.compile(p) for p in ("fetchcontent_", "externalproject_add", r"cpm\w+package")]
_BRINGS_IN = (
    "fetchcontent_makeavailable",
    "fetchcontent_populate",
    "cpmaddpackage",
    "cpmfindpackage",
)
_ADDRESS = re.compile(r"URL|REPO|\w+_REPOSITORY")


def missing_code(model: Model, sites: Collection[Site]) -> Iterator[Unseen]:
    """What the builds of these commands run, is not on disk, and may know the project's names."""
    for code in model.unseen:
        site = code.site
        if code.absence not in (Absence.MISSING, Absence.FETCHED) or site.name in FILLING_COMMANDS:
            continue
        is_known = packages.name_of(code) in packages.LIBRARIES or is_itself(model, code)
        if not (is_known or site.file.aside or model.roles(site.file).is_installed):
            if model.guards.share_a_build(sites, site):
                yield code


def generated_code(model: Model) -> list[Unseen]:
    """The files that the project includes, and whose text is only known when CMake runs."""
    includes = (code for code in model.unseen if code.site.name == "include")
    return [code for code in includes if code.absence is Absence.COMPUTED]


def is_itself(model: Model, code: Unseen) -> bool:
    """As where a test finds or adds the project that it is a part of."""
    return Owner(project_names(model.project, code.site), True).is_called(packages.name_of(code))


def embeds_code(model: Model) -> bool:
    """Whether the project may build code that is not among its own listfiles."""
    files = model.project.files
    if any(fetch.search(file.lowered) for file in files for fetch in _FETCHES):
        return True
    return any(_adds_foreign_code(model, s) for f in files for s in f.calls("add_subdirectory"))


def _adds_foreign_code(model: Model, site: Site) -> bool:
    found = model.callees(site)
    return bool(found.absence) or any(isinstance(u, Listfile) and u.aside for u in found.units)


def embeddings(model: Model) -> list[Site]:
    """The commands that bring another project into this one's build."""
    return [
        site
        for file in model.project.files
        for site in file.calls("add_subdirectory", *_BRINGS_IN)
        if site.words and (site.name in _BRINGS_IN or _adds_foreign_code(model, site))
    ]


def names_owner(site: Site, owner: Owner) -> bool:
    """Whether a command has the owner for its name, its address or its folder."""
    pairs = zip(["NAME", *site.words], site.words, strict=False)
    return any(
        owner.is_in(word) if "://" in word else owner.is_called(word.rstrip("/").split("/")[-1])
        for key, word in pairs
        if _ADDRESS.fullmatch(key) or key in ("NAME", "SOURCE_DIR", "-S")
    )


def source_folder(model: Model, site: Site) -> str | None:
    """What a command has another run of CMake configure, if that is certain."""
    for word, argument in zip(site.words, site.arguments[1:], strict=False):
        if word in ("SOURCE_DIR", "-S", "--build-and-test"):
            return model.value(site, argument).literal
    return None


def brings_owner(model: Model, site: Site, owner: Owner) -> list[bool]:
    """For each project that the command brings in."""
    if site.name == "add_subdirectory":
        content = re.findall(r"\$\{(\w+)_SOURCE_DIR\}$", site.words[0])
    else:
        content = site.words if site.name == "fetchcontent_makeavailable" else site.words[:1]
    declared = model.project.calls("fetchcontent_declare")
    owners = {d.words[0].lower() for d in declared if d.words and names_owner(d, owner)}
    if len(content) > 1:
        return [name.lower() in owners or owner.is_called(name) for name in content]
    return [names_owner(site, owner) or any(name.lower() in owners for name in content)]


def who_is_embedded(model: Model, owner: Owner) -> set[bool]:
    """Has True if the project builds the owner with its own code, and False if it builds others."""
    sites = model.analysis(embeddings)
    return {is_owner for site in sites for is_owner in brings_owner(model, site, owner)}


def embeds(model: Model, owner: Owner) -> bool:
    return True in who_is_embedded(model, owner)
