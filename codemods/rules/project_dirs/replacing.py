"""Decides each read of the three variables, and makes the edits."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from codemods.caching import cached_method
from codemods.language.roles import Access
from codemods.project.edits import Edit
from codemods.project.file_search import files_matching
from codemods.project.listfile import Listfile
from codemods.rules.base import Rule
from codemods.rules.findings import Finding
from codemods.rules.project_dirs.purposes import (
    NAME,
    SOURCE_DIR,
    VARIABLES,
    is_top_path,
    only_at_top,
    takes_the_top,
)
from codemods.rules.project_dirs.reads import Read, reads_by_project
from codemods.rules.project_dirs.tops import Top, ways_to

_RUNS_SCRIPT = r"-P\s+\S*?([\w.+-]+\.cmake)"
_SHELL_CODE = (".sh", ".bat", ".ps1", ".py", ".yml", ".yaml", ".md", ".mk", "Makefile")
_RUN_A_FILE = ("include", "add_subdirectory")
_BY_HAND = "choose a variable by hand"
_IN_SCRIPT = "a script runs this code too; pass the value in a variable of your own"


def findings(rule: Rule) -> Iterator[Finding]:
    model = rule.model.whole
    model.expect(VARIABLES)
    decider = _Decider(rule)
    changes: dict[Listfile, dict[Edit, Finding]] = defaultdict(dict)
    for variable in VARIABLES:
        for file, reads in reads_by_project(model, variable).items():
            for read in decider.to_report(model.analysis(Top, file), reads):
                if read.new:
                    changes[read.file][_edit(read)] = _finding(rule, read)
                else:
                    yield _finding(rule, read)
    for file, by_edit in changes.items():
        safe = [edit for edit, found in by_edit.items() if not found.fix.unsafe]
        spacing = file.keep_columns(safe, rule.name) if file in rule.project.files else {}
        for edit, found in by_edit.items():
            yield found.with_fix(found.fix._replace(edits=(edit, *spacing.get(edit, ()))))


def _finding(rule: Rule, read: Read) -> Finding:
    fault = f"{read.variable} is the parent's in a subproject"
    message = f"{fault}, but {read.obstacle}" if read.obstacle else f"use {read.new}: {fault}"
    place = read.file.path, *read.file.position(read.start)
    is_unsafe = bool(read.new and read.obstacle)
    return Finding(rule.name, *place, message, offset=read.start, unsafe=is_unsafe)


def _edit(read: Read) -> Edit:
    if not read.new.startswith('"'):
        return Edit(read.file.path, read.start, read.end, read.new)
    opening = "@" if read.file.text[read.end] == "@" else "${"
    return Edit(read.file.path, read.start - len(opening), read.end + 1, read.new.strip('"'))


class _Decider:
    def __init__(self, rule: Rule) -> None:
        self._rule, self._model, self._project = rule, rule.model.whole, rule.project

    def to_report(self, top: Top, reads: list[Read]) -> list[Read]:
        """Decides the reads of one variable in one project."""
        # What only the top runs, or has, is no concern of the rest under a parent.
        reads = [read for read in reads if not self._is_only_the_tops(read)]
        for read in reads:
            read.stays = self._is_not_ours(read) or self._means_the_top(top, read)
            if not read.stays:
                self._choose(top, read)
        self._keep_together(top, reads)
        return [read for read in reads if not (read.stays or read.file.aside)]

    def _is_only_the_tops(self, read: Read) -> bool:
        return is_top_path(read.variable, read.rest) or self._is_in_branch(read, for_top=True)

    def _is_in_branch(self, read: Read, *, for_top: bool) -> bool:
        # A target that is named after the project must have the same name in every branch.
        if read.variable == NAME and read.uses[0].site.name not in ("message", "set"):
            return False
        return all(self._model.analysis(only_at_top, use.site) is for_top for use in read.uses)

    def _is_not_ours(self, read: Read) -> bool:
        if any(use.site.file.is_suppressed(self._rule.name, use.site.offset) for use in read.uses):
            return True
        if read.uses[0].placeholders:
            return not self._project.editable({read.file.path: read.file.text})
        # Vendored code that makes a file counts as an obstacle: the project may look for that.
        makes_file = read.uses[0].site.name in ("configure_file", "file", "add_custom_command")
        return self._model.roles(read.file).is_vendored and not makes_file

    def _means_the_top(self, top: Top, read: Read) -> bool:
        """A value that goes both to the top's purposes and to others gets an obstacle."""
        model, use, variable = self._model, read.uses[0], read.variable
        if self._is_in_branch(read, for_top=False):
            return True
        if variable == SOURCE_DIR and read.path != "CMakeLists.txt" and top.has(read.path):
            return False
        if use.placeholders or use.via:
            return "STREQUAL" in read.file.text[: read.start].rpartition("\n")[2] + read.rest
        # The use in a footer such as `endif(...)` is known under its opener.
        site = read.file.site_at(read.start) or use.site
        index = sum(argument.offset <= read.start for argument in site.arguments) - 1
        if takes_the_top(model, site, index, variable, read.rest):
            return True
        if read.rest.startswith("/"):
            return False

        trail = model.flow(site, index, by_name=site.words[index] == variable)
        if site.words[0] in ("REAL_PATH", "TO_CMAKE_PATH", "NORMAL_PATH", "ABSOLUTE_PATH"):
            trail = model.flow_of_result(site)
        for_top, has_other_purpose = None, False
        for step in trail.steps if trail else ():
            if step.passes_on or step.site.name == "message":
                continue
            rest = step.shape.after.filled("?") if step.shape else ""
            is_taken = takes_the_top(model, step.site, step.argument, variable, rest)
            if is_taken or is_top_path(variable, rest):
                for_top = for_top or step.site
            else:
                has_other_purpose = True
        if for_top and has_other_purpose:
            place = self._project.place(for_top)
            read.obstacle = f"{place} may need the top's; give each purpose a variable of its own"
        return bool(for_top) and not has_other_purpose

    def _choose(self, top: Top, read: Read) -> None:
        """Gives the read its new name, an obstacle, or both."""
        read.obstacle = read.obstacle or self._why_unchangeable(top, read)
        if read.obstacle:
            return
        read.obstacle, is_final = self._why_unsure(top, read)
        if is_final:
            return
        choices = [top.replacements(use.site, read.variable) for use in read.uses]
        for new in choices[0]:
            fits_here = not new.startswith('"') or read.file.text[read.end] in "}@"
            if fits_here and all(new in names for names in choices):
                read.new = new
                break
        if not read.new:
            unsure = "no variable is sure to have its value here; save it in one beside project()"
            read.obstacle = read.obstacle or unsure
        elif self._model.respelling_hazard(read.uses[0], read.variable, read.new):
            read.obstacle = read.obstacle or "its name is used as text too; change it by hand"

    def _why_unchangeable(self, top: Top, read: Read) -> str:
        use = read.uses[0]
        if top.is_set(read.variable, use.site):
            return "the project sets it itself; use another variable for that"
        if Access.CACHE in use.access:
            return "this reads its cache entry; change it by hand"
        if use.via and not use.placeholders:
            reader = use.via.replace("A ", "a ").replace("The ", "the ")
            return f"{reader} reads it in a way that cannot be rewritten; change it by hand"
        return read.file.aside.value if read.file.aside else ""

    def _why_unsure(self, top: Top, read: Read) -> tuple[str, bool]:
        """Why another project may be meant, and whether that rules an unsafe fix out too."""
        for use in read.uses:
            if self._model.runners(use.site.unit).script:
                return _IN_SCRIPT, True
            for file in ways_to(self._model, use.site).files:
                if found := self._other_use(top, file):
                    return found
        if read.variable == SOURCE_DIR and read.uses[0].site.name in _RUN_A_FILE:
            if read.path and ".." not in read.path and not top.has(read.path):
                return f"the project has no {read.path}, so the parent's may be meant", False
        if top.is_part_of_sibling:
            return f"the project beside this one that adds it may be meant; {_BY_HAND}", False
        return "", False

    @cached_method
    def _other_use(self, top: Top, file: Listfile) -> tuple[str, bool] | None:
        name, roles = self._project.show(file.path), self._model.roles(file)
        if file.is_directory:
            is_alone = top.may_stand_alone(file)
            return (f"{name} may also be built by itself; {_BY_HAND}", False) if is_alone else None
        if file.path.name in self._scripts or "cmake_script_mode_file" in file.lowered:
            return _IN_SCRIPT, True
        if roles.is_installed:
            return f"{name} is installed for other projects; {_BY_HAND}", True
        if roles.is_toolchain:
            return f"{name} may be a toolchain file; {_BY_HAND}", True
        if self._model.has_other_callers(file):
            return f"{name} may be run in ways that cannot be followed; {_BY_HAND}", False
        return None

    @cached_property
    def _scripts(self) -> set[str]:
        """The names of the files that shell scripts, CI files and documents give to `cmake -P`."""
        texts = files_matching(self._project, _SHELL_CODE, [_RUNS_SCRIPT]).values()
        return {name for text in texts for name in re.findall(_RUNS_SCRIPT, text)}

    def _keep_together(self, top: Top, reads: list[Read]) -> None:
        """Under a parent, what one command makes must still be found by the next."""

        def folder(read: Read) -> str:
            """The first step of its path; "" if it may be any."""
            if read.variable == NAME or top.is_set(read.variable, read.uses[0].site):
                return ""
            return read.path.partition("/")[0]

        free = [read for read in reads if not (read.stays or read.obstacle)]
        kept: dict[str, Read] = {}
        for read in reads:
            if read.variable == SOURCE_DIR and (not folder(read) or top.has(read.path)):
                continue  # The parent's sources never had the project's files.
            if read.obstacle or (read.stays and folder(read)):
                kept.setdefault(folder(read), read)
        # A free use of the whole folder may look for a held file, and for all the others.
        held = next((read for read in kept.values() if read.obstacle), None)
        if held and held.variable != SOURCE_DIR and not all(map(folder, free)):
            kept.setdefault("", held)
        for read in free:
            if other := kept.get(folder(read)) or kept.get(""):
                line = other.file.position(other.start).line
                read.obstacle = f"it must agree with {self._project.show(other.file.path)}:{line}"
