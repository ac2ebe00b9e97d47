"""The steps of a generated build, whichever generator wrote them.

The File API has no custom commands. It also lacks parts of the compile and link commands, such as
launchers and extra prerequisites, so those steps are compared too.
"""

import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Literal, NamedTuple

from codemods.verify.facts import (
    BUILD_STEP,
    COMPILE_STEP,
    CUSTOM_STEP,
    LINK_STEP,
    Aspect,
    Facts,
    Thing,
    Value,
)
from codemods.verify.reading import words
from codemods.verify.reading.output import Output

Kind = Literal["compile", "link", "custom", "group"]

_CUSTOM = "custom command"
_COMPILER = re.compile(r'(?m)^set\(CMAKE_\w+_COMPILER "(.+)"\)$')
_OWNER = re.compile(r"(?:^|/)CMakeFiles/([^/]+)\.dir/|^cmake_object_order_depends_target_(.+)")
_FOLDERS_ALL = re.compile(r"(?<!\.dir)/all(:\w+)?$")
_IN_EACH_FOLDER = re.compile(
    r"(.*?)(?:CMakeFiles/(?:\w+/)??)?(install(?:/local|/strip|/parallel)?|test|package(?:_source)?"
    r"|edit_cache|rebuild_cache|codegen)(?:\.util)?(?::\w+)?"
)


class BuildStep(NamedTuple):
    kind: Kind
    outputs: list[str]
    inputs: list[str]
    command: str = ""
    events: tuple[str, str] = ("", "")
    """What runs before and after a link."""
    settings: Mapping[str, str] = {}
    target: str = ""


def compilers_in(output: Output) -> set[str]:
    """Their file names, in lower case. The cache lacks one that a toolchain file sets."""
    names = set()
    for path in output.folder.glob("CMakeFiles/*/CMake*Compiler.cmake"):
        for compiler in _COMPILER.findall(output.text(str(path))):
            names.add(posixpath.basename(compiler).lower())
    return names


def step_facts(
    steps: Iterable[BuildStep], owners: Mapping[str, str], targets: set[str], compilers: set[str]
) -> Facts:
    facts: Facts = {}
    for step in _with_flat_all(list(steps)):
        name = step.outputs[0]
        target = step.target or _owner(step.outputs, owners, targets)
        if not target and _is_generators_own(step):
            continue
        aspects: dict[Aspect, Value] = {
            Aspect("output", "set"): tuple(sorted(set(step.outputs))),
            Aspect("prerequisite", "set"): tuple(sorted(set(step.inputs))),
            **{Aspect(noun): (value,) for noun, value in step.settings.items() if value},
        }
        line = words.split(step.command)
        if step.kind == "compile":
            thing = Thing("flag", COMPILE_STEP, name, target)
            launcher, rest = words.launcher_and_rest(line, compilers)
            # Nobody knows what a launcher makes of a `-D` word, so its words count as they are.
            aspects |= words.compile_aspects(rest)
            aspects[words.FLAGS] = (*launcher, *aspects[words.FLAGS])
        elif step.kind == "link":
            thing = Thing("link", LINK_STEP, name, target)
            launcher, rest = words.launcher_and_rest(line, compilers)
            aspects[Aspect("argument", "list")] = (*launcher, *words.link_words(rest))
            for when, command in zip(("before", "after"), step.events, strict=True):
                if command:
                    event = Thing(_CUSTOM, f"custom command {when} linking", name, target)
                    facts[event] = {Aspect("command", "command"): tuple(words.split(command))}
        elif step.kind == "custom":
            thing = Thing(_CUSTOM, CUSTOM_STEP, name, target)
            aspects[Aspect("command", "command")] = tuple(line)
        else:
            thing = Thing("target", BUILD_STEP, name, target)
        facts[thing] = aspects
    return facts


def _is_generators_own(step: BuildStep) -> bool:
    """What CMake repeats for each folder, or derives from what is compared anyway."""
    name = step.outputs[0]
    if step.kind != "group" and not name.endswith(".util"):
        return False
    if found := _IN_EACH_FOLDER.fullmatch(name):
        return found[1].endswith("/") or found[2].endswith("_cache")
    return name.startswith(("test_prep/", "install_prep/"))


def _with_flat_all(steps: list[BuildStep]) -> Iterator[BuildStep]:
    """`all` with the targets that it builds, whichever folders they are in."""
    groups = {step.outputs[0]: step.inputs for step in steps if step.kind == "group"}

    def members(name: str) -> list[str]:
        return [
            member
            for item in groups.get(name, ())
            for member in (members(item) if _FOLDERS_ALL.search(item) else [item])
        ]

    for name in {"all", *(name for name in groups if name.startswith("all:"))}:
        yield BuildStep("group", [name], members(name))
    for step in steps:
        if step.kind != "group" or not _FOLDERS_ALL.search("/" + step.outputs[0]):
            yield step


def _owner(outputs: list[str], owners: Mapping[str, str], targets: set[str]) -> str:
    for output in outputs:
        if found := _OWNER.search(output):
            name = found[1] or found[2]
        else:
            name = owners.get(output) or posixpath.basename(output).removesuffix(".util")
        if name in targets:
            return name
    return ""
