"""The policies on the names of source files."""

import os
from collections import defaultdict
from collections.abc import Iterator

from codemods.cst import Argument
from codemods.model.patterns import Hole, Pattern
from codemods.project.edits import Edit
from codemods.project.listfile import Site
from codemods.rules.minimum_version.triggers import Scan, Trigger

# In the order in which CMake tries them.
_SUFFIXES = tuple(
    ".c .C .c++ .cc .cpp .cxx .cu .mpp .m .M .mm .ixx .cppm .h .hh .h++ .hm .hpp .hxx .txx .f .F "
    ".for .f77 .f90 .f95 .f03 .hip .ispc".split()
)
_TAKING_SOURCES = ("add_executable", "add_library", "target_sources")
_OF_TEMPLATE = "a source that is not there is no longer taken for its .in file; give its real path"
_NO_SOURCES = {"ALIAS", "IMPORTED"}


def missing_extensions(scan: Scan) -> Iterator[Trigger]:
    """CMP0115: CMake used to try its known extensions on a source that is not there."""
    in_tree = set(scan.project.other_files)
    templates = {path[:-3] for path in in_tree if path.endswith(".in")} - in_tree
    generated = _generated_stems(scan)
    names = {os.path.splitext(os.path.basename(path))[0] for path in in_tree}
    stems = _readers_of_stems(scan)
    for site in scan.calls(*_TAKING_SOURCES) + scan.calls("add_custom_target", holding="SOURCES"):
        if not _NO_SOURCES.isdisjoint(site.words):
            continue
        for index, argument in enumerate(site.arguments[1:], 1):
            if (
                site.name == "add_custom_target"
                and scan.model.role(site, index).keyword != "SOURCES"
            ):
                continue
            if templates and _may_get_its_template(scan, site, argument, templates):
                yield scan.trigger(site, message=_OF_TEMPLATE)
            if argument.value.endswith(_SUFFIXES):
                continue
            if (site, index) in stems:
                yield scan.trigger(site)
            items = scan.with_examples(site, argument).items
            bare = [item for item in items if item.end and not item.end.endswith(_SUFFIXES)]
            for item in sorted(bare, key=str):
                suffix = generated.get(item.file_name.literal or "")
                if item.literal and item.file_name.literal in names:
                    suffix = _suffix_in_tree(scan, site, item.literal, in_tree) or suffix
                if suffix and argument.value.endswith(item.end.rpartition("/")[2]):
                    at = argument.offset + argument.text.rfind(argument.value) + len(argument.value)
                    yield scan.trigger(site, [Edit(site.file.path, at, at, suffix)])
                elif suffix:
                    yield scan.trigger(site)


def _may_get_its_template(scan: Scan, site: Site, argument: Argument, templates: set[str]) -> bool:
    """Whether a source is not where it is named, so that CMake took `<source>.in` for it."""
    folder = site.file.path.parent
    for word in scan.value(site, argument).words if site.file.is_directory else ():
        if os.path.normpath(folder / word) in templates:
            # A relative name is also looked for in the build folder.
            places = {word, f"/{word}", f"/{os.path.relpath(folder / word, scan.project.base)}"}
            writers = scan.project.calls("configure_file", "add_custom_command", "file")
            if places.isdisjoint(_written_paths(scan, writers, os.path.basename(word))):
                return True
    return False


def _written_paths(scan: Scan, writers: list[Site], name: str) -> Iterator[str]:
    """Where files of a name may be written, without the build folder."""
    for site in writers:
        for argument in site.arguments[1:] if name in site.command.text else ():
            for item in scan.value(site, argument).seen_items:
                if item.end.endswith(name):
                    yield item.end


def _suffix_in_tree(scan: Scan, site: Site, name: str, in_tree: set[str]) -> str:
    directories = scan.directories(site) or {site.file}
    for folder in sorted(directory.path.parent for directory in directories):
        path = os.path.normpath(folder / name)
        for suffix in _SUFFIXES if path not in in_tree else ():
            if path + suffix in in_tree:
                return suffix
    return ""


def _generated_stems(scan: Scan) -> dict[str, str]:
    """The extension of each source that the project writes, by its name without that."""
    found: dict[str, str] = {}
    for site in scan.project.calls("configure_file", "add_custom_command", "file"):
        outputs = site.words[1:2]
        if site.name == "add_custom_command" and (call := scan.model.call(site)):
            outputs = [argument.value for argument in call.get_all("OUTPUT")]
        for output in outputs if site.name != "file" or site.words[:1] == ["WRITE"] else ():
            stem, suffix = os.path.splitext(output.rpartition("/")[2])
            if suffix in _SUFFIXES:
                found.setdefault(stem, suffix)
    return found


def _readers_of_stems(scan: Scan) -> set[tuple[Site, int]]:
    """The arguments that end in a file's name from which the extension was cut."""
    found = set()
    for site in scan.project.calls("get_filename_component"):
        is_stem = not {"NAME_WE", "NAME_WLE"}.isdisjoint(site.words)
        trail = scan.model.flow_of_result(site) if is_stem else None
        for step in trail.steps if trail else ():
            if step.site.name in _TAKING_SOURCES and step.argument:
                items = scan.model.value(step.site, step.site.arguments[step.argument]).items
                if any(item[-1] is Hole.ITEM for item in items):
                    found.add((step.site, step.argument))
    return found


def files_in_two_sets(scan: Scan) -> Iterator[Trigger]:
    """CMP0211. A file set whose type is not given has its type for a name."""
    sets_of: dict[tuple[str, Pattern], set[str]] = defaultdict(set)
    for site in scan.calls("target_sources", holding="FILE_SET"):
        name = kind = keyword = ""
        for argument, before in zip(site.arguments[1:], site.words, strict=False):
            if argument.value in ("FILE_SET", "TYPE", "BASE_DIRS", "FILES"):
                keyword = argument.value
            elif before == "FILE_SET":
                name = kind = argument.value
            elif before == "TYPE":
                kind = argument.value
            elif keyword == "FILES" and kind != "HEADERS" and not argument.value.isupper():
                for item in scan.value(site, argument).items:
                    sets_of[site.words[0], item].add(name)
                    if len(sets_of[site.words[0], item]) > 1:
                        yield scan.trigger(site)
