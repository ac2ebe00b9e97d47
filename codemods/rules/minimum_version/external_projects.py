"""Vendored projects that `ExternalProject_Add()` builds from the tree, in another CMake."""

from collections.abc import Iterator

from codemods.language.policies import Version
from codemods.model.paths import resolve
from codemods.project.listfile import Listfile, Site
from codemods.rules.base import Rule
from codemods.rules.minimum_version import minimums
from codemods.rules.minimum_version.elsewhere import FLOOR, UNCHECKED
from codemods.rules.minimum_version.minimums import OLDEST_FOR_CMAKE_4, OLDEST_WITHOUT_WARNING


def report_external_projects(rule: Rule) -> None:
    """The project's own code is raised like any other. Vendored code is not edited."""
    if rule.target.upper < OLDEST_FOR_CMAKE_4:
        return
    for site in rule.project.calls("externalproject_add"):
        file = site.file
        stated = [each for top in _top_listfiles(rule, site) for each in _versions(rule, top)]
        if file.aside or not stated:
            continue
        version, stating = min(stated, key=lambda each: each[0])
        asks = f"{rule.project.place(stating)} asks for {minimums.spelled(version)}"
        is_refused = version < OLDEST_FOR_CMAKE_4 and FLOOR not in site.command.text
        if is_refused and "CONFIGURE_COMMAND" in site.words:
            message = f"the vendored {asks}, which CMake 4 refuses; give it -D{FLOOR}=3.5"
            rule.report(site.command, message, file=file, required=True)
            continue
        if is_refused:
            # In CMAKE_ARGS, CMake 3 would warn that the variable is not used.
            edit = file.add_arguments(site.command, f"CMAKE_CACHE_ARGS -D{FLOOR}:STRING=3.5")
            rule.report(site.command, f"let CMake 4 take vendored code: {asks}", edit, file=file)
        if version < OLDEST_WITHOUT_WARNING:
            rule.report(site.command, f"the vendored {asks}, {UNCHECKED}", file=file)


def _top_listfiles(rule: Rule, site: Site) -> Iterator[Listfile]:
    if not (call := rule.model.call(site)):
        return
    below = call.get("SOURCE_SUBDIR")
    for argument in [*call.get_all("SOURCE_DIR"), *call.get_all("URL")]:
        path = f"{argument.value}/{below.value}" if below else argument.value
        for item in rule.model.value(site, path.removeprefix("file://")).items:
            folder = resolve(site, item).literal
            top = rule.project.locate(f"{folder}/CMakeLists.txt") if folder else None
            if top and rule.project.may_read(top) and (file := rule.project.listfile(top)):
                yield file


def _versions(rule: Rule, top: Listfile) -> Iterator[tuple[Version, Site]]:
    """What the files that are left alone ask for, in the project of this listfile."""
    for site in rule.project.calls(*minimums.VERSION_COMMANDS):
        argument = minimums.version_argument(site)
        version = argument and minimums.parse(argument.value)
        if version and site.file.aside and rule.model.during(site, top):
            yield version.upper, site
