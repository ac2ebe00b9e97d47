"""The policies on the names of targets, tests and source files."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from codemods.project.edits import Edit
from codemods.rules.minimum_version.triggers import COMPILED, Scan, Trigger, Verdict, check

_RESERVED = {
    "all",
    "clean",
    "help",
    "install",
    "preinstall",
    "edit_cache",
    "rebuild_cache",
    "ALL_BUILD",
    "ZERO_CHECK",
    "INSTALL",
}
_RESERVED_WITH = {
    "test": ("enable_testing", "CTest"),
    "RUN_TESTS": ("enable_testing", "CTest"),
    "package": ("CPack",),
    "PACKAGE": ("CPack",),
    "package_source": ("CPack",),
}
_SUFFIXES = (
    ".c",
    ".C",
    ".c++",
    ".cc",
    ".cpp",
    ".cxx",
    ".cu",
    ".m",
    ".M",
    ".mm",
    ".h",
    ".hh",
    ".h++",
    ".hm",
    ".hpp",
    ".hxx",
    ".txx",
)


@check("CMP0037")
def target_names(scan: Scan) -> Iterator[Trigger]:
    files = scan.project.all_files
    for target in scan.targets("CUSTOM", *COMPILED):
        site, value = target.site, target.name
        if not value.words and scan.asks_for_old(site):
            message = "a target's name may now hold only letters, digits and _.+-; see that it does"
            yield Trigger(site, Verdict.DOUBT, message)
        for name in sorted(value.words) if not value.is_list else ():
            features = _RESERVED_WITH.get(name, ())
            is_reserved = name in _RESERVED or any(
                f.offsets_of(w) or f.calls(w) for w in features for f in files
            )
            if is_reserved or not re.fullmatch(r"[\w.+-]+", name):
                message = (
                    f"a target can no longer be named {name}; rename it; "
                    "OUTPUT_NAME keeps its file's name"
                )
                yield Trigger(site, Verdict.BREAKS, message)


@check("CMP0171", warns=True)
def codegen_target(scan: Scan) -> Iterator[Trigger]:
    for target in scan.targets("CUSTOM", *COMPILED):
        if "codegen" in target.name.words:
            yield Trigger(
                target.site, Verdict.BREAKS, "the name codegen is now CMake's; rename the target"
            )


@check("CMP0110", warns=True)
def test_names(scan: Scan) -> Iterator[Trigger]:
    for site in scan.calls("add_test"):
        for name in site.arguments[1:2] if site.words[0] == "NAME" else site.arguments[:1]:
            if any(
                re.search(r'[\s"#]', item.filled("")) for item in scan.model.value(site, name).items
            ):
                message = (
                    "spaces and quotes now belong to a test's name; write the name as it is meant"
                )
                yield Trigger(site, Verdict.DOUBT, message)


@check("CMP0115", warns=True, keeps="sources that are named without their extension")
def source_extensions(scan: Scan) -> Iterator[Trigger]:
    message = "CMake no longer guesses a source file's extension; write it out"
    found = {path for path in scan.project.other_files if path.endswith(_SUFFIXES)}
    for site in scan.calls("add_executable", "add_library", "target_sources"):
        for argument in site.arguments[1:] if "ALIAS" not in site.words else ():
            words = scan.model.value(site, argument).words
            for word in sorted(word for word in words if not word.endswith(_SUFFIXES)):
                path = Path(os.path.normpath(site.file.path.parent / word))
                suffixes = [suffix for suffix in _SUFFIXES if f"{path}{suffix}" in found]
                if suffixes and path not in scan.project.other_files_named(path.name):
                    at = argument.offset + argument.text.find(word) + len(word)
                    edits = (
                        [Edit(site.file.path, at, at, suffixes[0])]
                        if argument.value == word
                        else []
                    )
                    yield Trigger(site, Verdict.KEEP if edits else Verdict.BREAKS, message, edits)
