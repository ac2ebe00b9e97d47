"""The uses in a `*.cmake.in`, which need not parse and so is read as text."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from codemods.cst import Lines, Position
from codemods.model.model import Model
from codemods.project.project import Project
from codemods.rules.filter_llvm_definitions.sinks import COMMANDS, VARIABLE

_USE = re.compile(
    rf"(?i:\b(?:{'|'.join(COMMANDS)}|separate_arguments)\s*\(|COMPILE_DEFINITIONS\b)"
    rf"[^()]{{0,2000}}?(\$\{{{VARIABLE}\}}|@{VARIABLE}@)"
)
_NEAR = ("*.cmake.in", "*/*.cmake.in", "cmake/*/*.cmake.in")


def find_template_uses(model: Model) -> Iterator[tuple[Path, Position]]:
    # The model's search knows what is excluded, but reads the whole tree.
    if any(any(_uses(text)) for text in _nearby_texts(model.project)):
        for path, text in sorted(model.other_files_with(VARIABLE).items()):
            if path.name.endswith(".cmake.in"):
                yield from ((path, position) for position in _uses(text))


def _nearby_texts(project: Project) -> Iterator[str]:
    folders = {file.path.parent for file in project.files if ".cmake.in" in file.text}
    for path in {path for folder in folders for near in _NEAR for path in folder.glob(near)}:
        with suppress(OSError):
            if path.is_file():
                yield path.read_text(encoding="utf-8", errors="replace")


def _uses(text: str) -> Iterator[Position]:
    if VARIABLE in text:
        code = re.sub(r"#.*", lambda comment: " " * len(comment[0]), text)
        yield from (Lines(text).position(found.start(1)) for found in _USE.finditer(code))
