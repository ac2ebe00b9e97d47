"""Finds the places that read one of the top project's variables."""

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from codemods.model.model import Model
from codemods.model.use import Use
from codemods.project.listfile import Listfile
from codemods.rules.project_dirs.tops import tops_of

# Whole folder and file names: a reference right behind them could go on with the last.
_PATH = re.compile(r"/([\w.+-]+(?:/[\w.+-]+)*)(?![\w.+$@*?-])")


@dataclass(eq=False)
class Read:
    """A place that spells the variable, in a listfile or a template."""

    variable: str
    file: Listfile
    start: int
    uses: list[Use] = field(default_factory=list)
    """A template has one for each command that fills it in."""
    stays: bool = False
    """It is meant for the top, or is not ours to change."""
    obstacle: str = ""
    new: str = ""
    """A variable, or the project's name in quotes. Beside an obstacle, it is an unsafe fix."""

    @property
    def end(self) -> int:
        return self.start + len(self.variable)

    @property
    def rest(self) -> str:
        """The text behind the reference's closing `}` or `@`."""
        return self.file.text[self.end + 1 : self.end + 200].partition("\n")[0]

    @property
    def path(self) -> str:
        """As much of the path below the folder as is spelled out."""
        found = _PATH.match(self.rest)
        return found[1] if found and not found[1].startswith("./") else ""


def reads_by_project(model: Model, variable: str) -> dict[Listfile, list[Read]]:
    """By the top project's `CMakeLists.txt`."""
    texts = model.other_files_with(variable)
    template = cache(lambda path: Listfile(path, text=texts.get(path)))
    reads: dict[tuple[Path, int], Read] = {}
    uses = model.uses(variable)
    # A command such as get_filename_component() may only tidy the top's value up.
    writers = {use.site for use in uses if use.writes}
    for use in uses:
        if use.placeholders:
            file, offsets = template(use.placeholders.path), use.placeholders.offsets
        elif not use.is_certain or use.site in writers or model.roles(use.site.file).is_template:
            continue
        else:
            file, offsets = use.site.file, (use.offset,)
        for at in offsets:
            reads.setdefault((file.path, at), Read(variable, file, at)).uses.append(use)
    by_project = defaultdict(list)
    for read in reads.values():
        for top in dict.fromkeys(top for use in read.uses for top in tops_of(model, use.site)):
            by_project[top].append(replace(read))
    return by_project
