"""Reads the build files of the Makefile generators."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from codemods.verify.reading import words
from codemods.verify.reading.output import Output
from codemods.verify.reading.steps import BuildStep, Kind

_ASSIGNMENT = re.compile(r"(?m)^([\w.+-]+) = ?(.*)")
_RULE = re.compile(r"(?m)^(?!\.[A-Z_]+ ?:)([^\s#%$].*?) ?:(?: (.*))?$((?:\n\t.*)*)")
_REFERENCE = re.compile(r"\$\(([\w.+-]+)\)|\$(\$)")
_PATH = re.compile(r'(?:\\ |"[^"]*"|\S)+')
_ECHO = re.compile(r"-E cmake_echo_color .*?(?:--progress-num=\S* )?(\"(?!--switch).*)$")
_LINK_SCRIPT = re.compile(r"-E cmake_link_script (\"[^\"]*\"|\S+)")
_BOOKKEEPING = re.compile(r"\.dir/(clean|depend|codegen|.*\.(i|s|provides\.build))$|^cmake_force$")
_OWN_FILE = re.compile(r"\.dir/(flags\.make|build\.make|(re)?link\.txt|compiler_depend\.ts)$")
_DEPFILE = re.compile(r'(?m)^ *"[^"]*" "([^"]*)" "custom" "([^"]*)"$')
_CLEANED = re.compile(r'(?m)^  "(.*)"$')


class _Rule(NamedTuple):
    inputs: list[str]
    recipe: list[str]


def read_steps(output: Output) -> Iterator[BuildStep]:
    top = output.text("CMakeFiles/Makefile2")
    for name, rule in _rules(top).items():
        if posixpath.basename(name) == "all" and rule.inputs:
            yield BuildStep("group", [name], rule.inputs)
    if (before_install := _rules(output.text("Makefile")).get("preinstall")) is not None:
        yield BuildStep("group", ["preinstall"], before_install.inputs)
    for line in output.text("CMakeFiles/TargetDirectories.txt").splitlines():
        if output.on_disk(f"{line}/build.make").is_file():
            yield from _target_steps(output, line)


def _rules(text: str) -> dict[str, _Rule]:
    rules: dict[str, _Rule] = {}
    for name, inputs, recipe in _RULE.findall(text):
        if " = " not in name:
            rule = rules.setdefault(_path(name), _Rule([], []))
            rule.inputs.extend(map(_path, _PATH.findall(inputs)))
            rule.recipe.extend(recipe.split("\n\t")[1:])
    return rules


def _path(spelled: str) -> str:
    """NMake has backslashes, and quotes around a path with a space."""
    return spelled.replace("\\ ", " ").replace("\\", "/").strip('"')


def _target_steps(output: Output, folder: str) -> Iterator[BuildStep]:
    target = posixpath.basename(folder).removesuffix(".dir")
    text = output.text(f"{folder}/build.make")

    def optional(name: str) -> str:
        path = f"{folder}/{name}"
        return output.text(path) if output.on_disk(path).is_file() else ""

    depfiles = dict(_DEPFILE.findall(optional("DependInfo.cmake")))
    # Byproducts show nowhere else.
    cleaned = _CLEANED.findall(optional("cmake_clean.cmake"))
    yield BuildStep("group", [f"{target}/clean", *cleaned], [], target=target)
    assignments = text + optional("flags.make")
    variables = dict(_ASSIGNMENT.findall(assignments.replace("\\\n", " ")))

    def expand(line: str) -> str:
        def value(found: re.Match[str]) -> str:
            return found[2] or variables.get(found[1], found[0]).replace("$$", "$")

        return _REFERENCE.sub(value, line)

    for name, rule in _rules(text).items():
        if _BOOKKEEPING.search(name):
            continue
        comments, commands = [], []
        for line in rule.recipe:
            if line.startswith("@") and (echo := _ECHO.search(line)):
                comments.append(" ".join(words.split(echo[1])))
            else:
                commands.append(expand(line))
        inputs = [path for path in rule.inputs if not _OWN_FILE.search(path)]
        kind = _kind(rule, commands)
        step = BuildStep(kind, [name], inputs, " && ".join(commands), target=target)
        if kind == "custom":
            settings = {"comment": " ".join(comments), "depfile": depfiles.get(name, "")}
            step = step._replace(settings=settings)
        elif kind == "link":
            step = _with_link_script(step, commands, output, folder)
        yield step


def _kind(rule: _Rule, commands: list[str]) -> Kind:
    if any(path.endswith(".dir/flags.make") for path in rule.inputs):
        return "compile"
    if any('"Linking ' in line for line in rule.recipe) and any(
        path.endswith(".dir/build.make") for path in rule.inputs
    ):
        return "link"
    return "custom" if commands else "group"


def _with_link_script(
    step: BuildStep, commands: list[str], output: Output, folder: str
) -> BuildStep:
    """The link command is in a file of its own, and the lines around it are build events."""
    scripts = [_path(found[1]) for line in commands if (found := _LINK_SCRIPT.search(line))]
    if not scripts:
        return step
    link = " && ".join(output.text(f"{folder}/{posixpath.basename(name)}") for name in scripts)
    own = [line for line in commands if "cmake_clean_target" in line or "cmake_symlink_" in line]
    around = "\n".join(line for line in commands if line not in own)
    before, *_, after = re.split(r"(?m)^.*-E cmake_link_script .*$", around)
    events = (before.strip().replace("\n", " && "), after.strip().replace("\n", " && "))
    return step._replace(command=" && ".join([link, *own]), events=events)
