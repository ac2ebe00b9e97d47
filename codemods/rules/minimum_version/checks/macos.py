"""The policies that change a build only on macOS."""

import re
from collections.abc import Iterator

from codemods.cst.nodes import Argument
from codemods.language.conditions import truth
from codemods.project.edits import Edit
from codemods.project.listfile import Site
from codemods.rules.minimum_version.matching import holds_any
from codemods.rules.minimum_version.triggers import Scan, Trigger

_RPATH_SWITCH = re.compile(r"(CMAKE_)?(BUILD_WITH_INSTALL|SKIP(_BUILD|_INSTALL)?)_RPATH")


def macosx_rpath(scan: Scan) -> Iterator[Trigger]:
    """CMP0042."""
    for target in scan.targets("SHARED", "DEFAULT", "COMPUTED"):
        site = target.site
        own = scan.model.targets.properties_of(target, "MACOSX_RPATH")
        if own or scan.writes(site, "CMAKE_MACOSX_RPATH"):
            continue
        # Only a project that asks for OLD is known to rely on it.
        if asking := scan.policy_sources(site).old_lines:
            code = "set(CMAKE_MACOSX_RPATH OFF)"
            edits = [line.file.replace(line.command, code) for line in asking]
            is_plain = all(line.words[1] == scan.policy for line in asking)
            yield scan.trigger(site, edits if is_plain else [])
        elif target.kind != "DEFAULT" or scan.project.files_with("BUILD_SHARED_LIBS"):
            yield scan.effect(site, "install names start with @rpath on macOS")


def install_name(scan: Scan) -> Iterator[Trigger]:
    """CMP0068: the settings for `RPATH` used to decide the install name too."""
    has_name_folder = holds_any(scan.project, ["*INSTALL_NAME_DIR"])
    is_adapted = holds_any(scan.project, ["*BUILD_WITH_INSTALL_NAME_DIR"])
    for site in scan.calls("set", "set_property", "set_target_properties", holding="_RPATH"):
        for name, value in zip(site.words, site.arguments[1:], strict=False):
            is_off = truth(value.value) is False
            if is_off or not has_name_folder or not _RPATH_SWITCH.fullmatch(name):
                continue
            if "SKIP" in name:
                yield scan.trigger(site)
            elif not is_adapted:
                yield scan.trigger(site, _following_rpath(site, value))


def _following_rpath(site: Site, value: Argument) -> list[Edit]:
    words = f"BUILD_WITH_INSTALL_NAME_DIR {value.text}"
    if site.name == "set_target_properties":
        return [site.file.add_arguments(site.command, words, value)]
    is_plain = site.name == "set" and len(site.words) == 2
    return [site.file.insert_after(site.statement, f"set(CMAKE_{words})")] if is_plain else []
