"""Reads the build files of the Ninja generators."""

import re
from collections import ChainMap
from collections.abc import Iterator, Mapping

from codemods.verify.reading.output import Output
from codemods.verify.reading.steps import BuildStep, Kind

_CONTINUATION = re.compile(r"(?<!\$)((?:\$\$)*)\$\n *")
_REFERENCE = re.compile(r"\$(?:\{([\w.-]+)\}|([\w-]+)|(.))")
_TOKEN = re.compile(r"(?:[^$ :]+|\$.)+|:")
_SEPARATORS = ("|", "||", "|@")
_BOOKKEEPING = ("RERUN_CMAKE", "VERIFY_GLOBS", "CLEAN", "HELP")
_SETTINGS = {"depfile": "depfile", "pool": "job pool", "dyndep": "dynamic dependencies"}
_EVENTS = ("PRE_LINK", "POST_BUILD")
_DO_NOTHING = (":", "cd .")
_IN_CMD = re.compile(r'^\S*cmd\.exe /C "(.*)"$', re.IGNORECASE)

_Bindings = dict[str, str]


def read_steps(output: Output) -> Iterator[BuildStep]:
    variables: _Bindings = {}
    rules: dict[str, _Bindings] = {"phony": {}}
    # A multi-configuration build has one file for each build type besides build.ninja.
    tops = ["build.ninja", *sorted(path.name for path in output.folder.glob("build-*.ninja"))]
    seen: set[str] = set()
    for head, bindings in (item for top in tops for item in _statements(output, top, seen)):
        keyword, _, rest = head.partition(" ")
        if keyword == "rule":
            rules[rest.strip()] = bindings
        elif keyword == "pool":
            yield BuildStep("group", [head], [], settings=bindings)
        elif keyword == "build":
            if step := _step(rest, bindings, rules, variables):
                yield step
        elif rest.startswith("="):
            variables[keyword] = _expand(rest[1:].strip(), variables)


def _statements(output: Output, name: str, seen: set[str]) -> Iterator[tuple[str, _Bindings]]:
    if name in seen:
        return
    seen.add(name)
    text = output.text(name)
    if "$\n" in text:
        text = _CONTINUATION.sub(r"\1", text)
    for head, body in re.findall(r"(?m)^([^\s#].*)((?:\n +\S.*)*)", text):
        keyword, _, rest = head.partition(" ")
        if keyword in ("include", "subninja"):
            yield from _statements(output, _expand(rest, {}), seen)
        else:
            pairs = (line.partition("=") for line in body.split("\n")[1:])
            yield head, {key.strip(): value.lstrip() for key, _, value in pairs}


def _expand(text: str, variables: Mapping[str, str]) -> str:
    if "$" not in text:
        return text
    return _REFERENCE.sub(lambda found: found[3] or variables.get(found[1] or found[2], ""), text)


def _step(
    line: str, bindings: _Bindings, rules: Mapping[str, _Bindings], variables: _Bindings
) -> BuildStep | None:
    tokens = _TOKEN.findall(line)
    colon = tokens.index(":")
    # For MSVC, CMake spells them with backslashes.
    paths = [_expand(token, variables).replace("\\", "/") for token in tokens]
    name, inputs = paths[colon + 1], paths[colon + 2 :]
    outputs = [path for path in paths[:colon] if path != "|"]
    # CMake lists the files that it read as steps with nothing to do.
    if name in _BOOKKEEPING or not outputs or (name == "phony" and not inputs):
        return None
    explicit = inputs[: next((i for i, path in enumerate(inputs) if path in _SEPARATORS), None)]
    ordering = inputs.index("||") if "||" in inputs else len(inputs)
    prerequisites = [path for path in inputs[:ordering] if path not in _SEPARATORS]
    prerequisites += [f"{path} (order only)" for path in inputs[ordering + 1 :]]
    if name == "phony":
        return BuildStep("group", outputs, prerequisites)

    own = {key: _expand(value, variables) for key, value in bindings.items()}
    before, after = ("" if (e := _bare(own.pop(key, ":"))) in _DO_NOTHING else e for key in _EVENTS)
    scope = ChainMap(own, {"in": " ".join(explicit), "out": outputs[0]}, variables)
    rule = rules[name]

    def value(key: str) -> str:
        return own[key] if key in own else _expand(rule.get(key, ""), scope)

    kind = _kind(name)
    settings = {noun: value(key) for key, noun in _SETTINGS.items()}
    if kind == "custom":
        settings["comment"] = value("description")
        settings["property"] = "" if value("restat") else "SYMBOLIC"
    command = f"{_bare(value('command'))} {value('rspfile_content')}"
    return BuildStep(kind, outputs, prerequisites, command, (before, after), settings)


def _bare(command: str) -> str:
    """Without the shell that runs it on Windows, whose outer quotes would invert those inside."""
    return _IN_CMD.sub(r"\1", command)


def _kind(rule: str) -> Kind:
    prefix = rule.partition("__")[0]
    if re.search("_(COMPILER|PREPROCESS|SCAN)", prefix):
        return "compile"
    return "link" if re.search("_LINK|CMAKE_SYMLINK", prefix) else "custom"
