"""Decides each use of the three variables, and makes the edits."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from codemods.model.flow import Step
from codemods.model.model import Model
from codemods.model.use import Use
from codemods.project.edits import Edit
from codemods.project.listfile import Listfile, Site
from codemods.rules.base import Rule
from codemods.rules.findings import Finding
from codemods.rules.project_dirs import purposes
from codemods.rules.project_dirs.tops import Top, ways_to

_SOURCE_DIR = "CMAKE_SOURCE_DIR"
_VARIABLES = (_SOURCE_DIR, "CMAKE_BINARY_DIR", "CMAKE_PROJECT_NAME")
_PATH = re.compile(r"/([\w.+/-]+)")


@dataclass
class _Read:
    """A place that spells the variable, in a listfile or a template."""

    file: Listfile
    start: int
    end: int
    uses: list[Use] = field(default_factory=list)
    """A template has one for each command that fills it in."""
    stays: bool = False
    """It is meant for the top, or is not ours to change."""
    obstacle: str = ""
    new: str = ""

    @property
    def rest(self) -> str:
        """The text behind the reference's closing `}` or `@`."""
        return self.file.text[self.end + 1 : self.end + 200].partition("\n")[0]

    @property
    def path(self) -> str:
        """As much of the path below the folder as is spelled out."""
        found = _PATH.match(self.rest)
        return found[1].rstrip("/") if found else ""


def findings(rule: Rule) -> Iterator[Finding]:
    model = rule.model.whole
    top_of = cache(lambda file: Top(model, file))
    model.expect(_VARIABLES)
    changes: dict[Listfile, dict[Edit, Finding]] = defaultdict(dict)
    for variable in _VARIABLES:
        for file, reads in _reads_by_project(rule, variable).items():
            for read, message in _Replacer(rule, top_of(file), variable).decide(reads):
                line, column = read.file.position(read.start)
                found = Finding(rule.name, read.file.path, line, column, message, offset=read.start)
                if read.obstacle:
                    yield found
                else:
                    changes[read.file][_edit(read)] = found
    for file, by_edit in changes.items():
        spacing = file.keep_columns(by_edit, rule.name) if file in rule.project.files else {}
        for edit, found in by_edit.items():
            yield found.with_fix(found.fix._replace(edits=(edit, *spacing.get(edit, ()))))


def _edit(read: _Read) -> Edit:
    if not read.new.startswith('"'):
        return Edit(read.file.path, read.start, read.end, read.new)
    opening = "@" if read.file.text[read.end] == "@" else "${"
    return Edit(read.file.path, read.start - len(opening), read.end + 1, read.new.strip('"'))


def _reads_by_project(rule: Rule, variable: str) -> dict[Listfile, list[_Read]]:
    """By the top project's `CMakeLists.txt`."""
    model = rule.model.whole
    texts = model.other_files_with(variable)
    template = cache(lambda path: Listfile(path, text=texts.get(path)))
    reads: dict[tuple[Path, int], _Read] = {}
    for use in model.uses(variable):
        if use.placeholders:
            file, offsets = template(use.placeholders.path), use.placeholders.offsets
        elif use.is_certain and not use.writes and not model.roles(use.site.file).is_template:
            file, offsets = use.site.file, (use.offset,)
        else:
            continue
        for at in offsets:
            reads.setdefault((file.path, at), _Read(file, at, at + len(variable))).uses.append(use)
    by_project = defaultdict(list)
    for read in reads.values():
        entries = [entry for use in read.uses for entry in _entries_of(model, use.site)]
        for top in dict.fromkeys(entry.file for entry in entries):
            by_project[top].append(replace(read))
    return by_project


def _entries_of(model: Model, site: Site) -> list[Site]:
    """None for a script, nor for a file that `project()` runs: it runs in `try_compile()` too."""
    entries = ways_to(model, site).entries
    is_hook = all(entry.name == "project" and entry is not site for entry in entries)
    return [] if is_hook or not model.runners(site.unit).project else entries


class _Replacer:
    """For one variable in one project."""

    def __init__(self, rule: Rule, top: Top, variable: str) -> None:
        self._rule, self._top, self._variable = rule, top, variable
        self._model, self._project = rule.model.whole, rule.project

    def decide(self, reads: list[_Read]) -> Iterator[tuple[_Read, str]]:
        """The reads to report, each with its message."""
        for read in reads:
            read.stays = self._means_the_top(read) or self._is_not_ours(read)
            if not read.stays:
                read.obstacle = self._obstacle(read)
        self._keep_together(reads)
        for read in reads:
            if read.stays or read.file.aside:
                continue
            if read.obstacle:
                yield read, f"{self._variable} is the parent's in a subproject, but {read.obstacle}"
            else:
                yield read, f"use {read.new}: {self._variable} is the parent's in a subproject"

    def _is_not_ours(self, read: _Read) -> bool:
        if any(use.site.file.is_suppressed(self._rule.name, use.site.offset) for use in read.uses):
            return True
        if read.uses[0].placeholders:
            return not self._project.editable({read.file.path: read.file.text})
        # Vendored code that makes a file counts as an obstacle: the project may look for that.
        makes_file = read.uses[0].site.name in ("configure_file", "file", "add_custom_command")
        return self._model.roles(read.file).is_vendored and not makes_file

    def _means_the_top(self, read: _Read) -> bool:
        model, use = self._model, read.uses[0]
        if purposes.is_top_path(self._variable, read.rest):
            return True
        # A target that is named after the project must have the same name in every branch.
        is_folder = self._variable.endswith("_DIR")
        if is_folder or use.site.name in ("message", "set"):
            if all(purposes.is_in_decided_branch(model, use.site) for use in read.uses):
                return True
        if use.placeholders or use.via:
            before = read.file.text[: read.start].rpartition("\n")[2]
            return "STREQUAL" in before + read.rest
        # The use in a footer such as `endif(...)` is known under its opener.
        site = read.file.site_at(read.start) or use.site
        index = sum(argument.offset <= read.start for argument in site.arguments) - 1
        is_bare = not read.rest.startswith("/")
        if purposes.takes_the_top(model, site, index, is_bare and is_folder):
            return True
        ends = self._ends(site, index) if is_bare else []
        for_top = [step for step in ends if self._needs_the_top(step, is_folder)]
        if 0 < len(for_top) < len(ends):
            place = self._project.place(for_top[0].site)
            read.obstacle = f"{place} may need the top's; give each purpose a variable of its own"
        return bool(for_top) and not read.obstacle

    def _ends(self, site: Site, index: int) -> list[Step]:
        """Where an argument's value is used, after it has passed through variables."""
        trail = self._model.flow(site, index, by_name=site.words[index] == self._variable)
        if site.words[0] in ("REAL_PATH", "TO_CMAKE_PATH", "NORMAL_PATH", "ABSOLUTE_PATH"):
            trail = self._model.flow_of_result(site)
        steps = trail.steps if trail else ()
        return [step for step in steps if not step.passes_on and step.site.name != "message"]

    def _needs_the_top(self, step: Step, is_folder: bool) -> bool:
        if rest := step.shape.after.filled("?") if step.shape else "":
            return purposes.is_top_path(self._variable, rest)
        return purposes.takes_the_top(self._model, step.site, step.argument, is_folder)

    def _obstacle(self, read: _Read) -> str:
        """Why the read cannot be changed. If it can, this chooses the new name."""
        if why := read.obstacle or self._why_shared(read):
            return why
        use = read.uses[0]
        if self._top.is_set(self._variable, use.site):
            return "the project sets it itself; use another variable for that"
        if use.via and not use.placeholders:
            return f"it is read in a way that cannot be rewritten ({use.via}); change it by hand"
        if read.file.aside:
            return read.file.aside.value
        if self._variable == _SOURCE_DIR and use.site.name in ("include", "add_subdirectory"):
            is_whole = read.rest[len(read.path) + 1 :].startswith((")", '"', " "))
            if is_whole and ".." not in read.path and not self._top.has(read.path):
                return f"the project has no {read.path}, so the parent's may be meant"
        choices = [self._top.replacements(use.site, self._variable) for use in read.uses]
        for new in choices[0]:
            fits_here = not new.startswith('"') or read.file.text[read.end] in "}@"
            if fits_here and all(new in names for names in choices):
                read.new = new
                return ""
        return "no variable is sure to have its value here; save it in one beside project()"

    def _why_shared(self, read: _Read) -> str:
        """Why the code may also run where the project is not the top."""
        for use in read.uses:
            if self._model.runners(use.site.unit).script:
                return "a script runs this code too; pass the value in a variable of your own"
            for file in ways_to(self._model, use.site).units:
                if isinstance(file, Listfile) and (why := self._other_use_of(file)):
                    return f"{self._project.show(file.path)} {why}; choose a variable by hand"
        return ""

    def _other_use_of(self, file: Listfile) -> str:
        if self._top.may_stand_alone(file):
            return "may also be built by itself"
        if self._model.roles(file).is_installed:
            return "is installed for other projects"
        if self._model.roles(file).is_toolchain:
            return "may be a toolchain file"
        if not file.is_directory and self._model.has_other_callers(file):
            return "may be run in ways that cannot be followed"
        return ""

    def _keep_together(self, reads: list[_Read]) -> None:
        """Under a parent, what one command makes must still be found by the next."""
        free = [read for read in reads if not (read.stays or read.obstacle)]
        held = next((read for read in reads if read.obstacle and not read.stays), None)
        is_source = self._variable == _SOURCE_DIR
        kept: dict[str, _Read] = {}
        for read in reads:
            if read.path and (read.stays or read.obstacle):
                # The parent's sources never had the project's files.
                if not (is_source and self._top.has(read.path)):
                    kept.setdefault(read.path.partition("/")[0], read)
        for read in free:
            other = kept.get(read.path.partition("/")[0]) or (None if is_source else held)
            if other:
                line = other.file.position(other.start).line
                read.obstacle = f"it must agree with {self._project.show(other.file.path)}:{line}"
