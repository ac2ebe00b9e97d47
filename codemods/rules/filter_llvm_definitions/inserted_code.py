"""Writes the filter, in place or as a function, and hands its result to the project's command."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count
from textwrap import indent

from codemods.cst import Quoted
from codemods.model.model import Model
from codemods.model.order import Order
from codemods.project import helper_files
from codemods.project.edits import Edit
from codemods.project.listfile import Listfile, Site
from codemods.rules.filter_llvm_definitions.filter_points import Point, needless_split
from codemods.rules.filter_llvm_definitions.sinks import (
    COMMANDS,
    is_filtering,
    is_split,
    written_by,
)

_FUNCTION_SUFFIX = "_filter_llvm_defs"
_WHY = """\
# LLVM_DEFINITIONS is one string, and can repeat macros that are already
# defined, such as a parent project's. Make a list of the new ones.
"""
_FUNCTION = """\
#   {name}(<out> "<definitions>" [<target>])
function({name} out text)
  get_directory_property(defined COMPILE_DEFINITIONS)
  foreach(target ${{ARGN}})
    get_target_property(own ${{target}} COMPILE_DEFINITIONS)
    list(APPEND defined ${{own}})
  endforeach()
{steps}  set(${{out}} "${{text}}" PARENT_SCOPE)
endfunction()
"""
_OF_TARGET = """\
get_target_property({own} {target} COMPILE_DEFINITIONS)
list(APPEND {known} ${{{own}}})
"""
_SPLIT = """\
# LLVM_DEFINITIONS is one string. Make a list of it, and keep any quotes.
string(REGEX REPLACE " +{start}" ";{start}" {result} "{value}")
"""
_WITHOUT_FLAG = """\
# Before CMake 3.26, add_compile_definitions() does not take a -D.
string(REPLACE ";-D" ";" {result} ";${{{result}}}")
"""


class Inserter:
    def __init__(self, model: Model, points: Sequence[Point]) -> None:
        self.model, self.project = model, model.project
        self._functions: dict[Point, tuple[str, list[Edit]]] = {}
        by_home: dict[Listfile, list[Point]] = defaultdict(list)
        for point in points:
            if point.filters:
                by_home[self._home(point.site)].append(point)
        for home, group in by_home.items():
            if function := self._function(home, [point.site for point in group]):
                self._functions |= dict.fromkeys(group, function)

    def edits(self, point: Point) -> Iterator[Edit]:
        site, file = point.site, point.site.file
        if point in self._functions:
            yield from self._functions[point][1]
        if is_split(site):
            code = self._code(point, written_by(site) or "")
            yield file.replace(site.statement, code)
            return
        result = self._free("llvm_defs")
        first = site
        if split := needless_split(self.model, site):
            yield file.remove(split.statement)
            if file.site_at(site.offset - 1) is split:
                first = split
        yield _insert_above(first, self._code(point, result))
        for index in point.arguments:
            argument, text = site.arguments[index], f"${{{result}}}"
            if isinstance(argument, Quoted) and site.name == "set":
                text = f'"{text}"'
            yield file.replace(argument, text)

    def _code(self, point: Point, result: str) -> str:
        site = point.site
        target = site.arguments[0].text if site.name in COMMANDS and point.sinks[0].scope else ""
        if not point.filters:
            start = "-D" if all(sink.takes_macros_only for sink in point.sinks) else "-"
            code = _SPLIT.format(start=start, result=result, value=point.word)
        elif point in self._functions:
            arguments = f'{result} "{point.word}" {target}'.rstrip()
            code = f"{self._functions[point][0]}({arguments})\n"
        else:
            known = self._free("known_defs")
            code = f"{_WHY}get_directory_property({known} COMPILE_DEFINITIONS)\n"
            if target:
                code += _OF_TARGET.format(own=self._free("target_defs"), target=target, known=known)
            code += _steps(point.word, result, known, self._free("_def"), self._free("_macro"))
        if any(sink.site.name == "add_compile_definitions" for sink in point.sinks):
            if (self.project.minimum_version(site.file) or ()) < (3, 26):
                code += _WITHOUT_FLAG.format(result=result)
        return code

    def _free(self, name: str) -> str:
        """A name that the project has nowhere."""
        names = (f"{name}{number}" if number > 1 else name for number in count(1))
        return next(n for n in names if not any(self.project.sites_with(n)))

    def _home(self, site: Site) -> Listfile:
        """Where a shared function goes: the top listfile, if that always runs the command."""
        file = site.file
        roots = self.project.roots(file)
        if not roots or self.model.roles(file).is_installed or self.project.is_linked_to(file.path):
            return file
        top = roots[0].file
        starts = top.calls("project")[:1]
        if top is file or top.aside or not starts or not self.model.during(site, top):
            return file
        return top if self.model.runs_before(starts[0], site) is Order.ALWAYS else file

    def _function(self, home: Listfile, sites: Sequence[Site]) -> tuple[str, list[Edit]] | None:
        """The function's name and the edits that define it; None if one use needs none."""
        callers = [site for site in sites if site.file is home]
        callers += [c for s in sites if s.file is not home for c in self.model.during(s, home)]
        first = min((caller.outermost() for caller in callers), key=lambda site: site.offset)
        for site in filter(is_filtering, home.calls("string")):
            head = site.definition
            if head and not head.parent and head.offset < first.offset:
                if _FUNCTION_SUFFIX in head.words[0].lower():
                    return head.words[0], []
        if len(sites) == 1:
            return None
        name = self._free(helper_files.namespace(self.project, home) + _FUNCTION_SUFFIX)
        steps = indent(_steps("${text}", "text", "defined", "def", "name"), "  ")
        code = _WHY + _FUNCTION.format(name=name, steps=steps) + "\n"
        return name, [_insert_above(first, code)._replace(order=-1)]


def _steps(value: str, result: str, known: str, entry: str, macro: str) -> str:
    return helper_files.template(
        __file__, "filter.cmake", INPUT=value, RESULT=result, KNOWN=known, ENTRY=entry, MACRO=macro
    )


def _insert_above(site: Site, code: str) -> Edit:
    """Code that has a comment becomes a paragraph of its own."""
    if code.startswith("#"):
        lines = [line.strip() for line in site.command.leading.split("\n")[:-1]]
        if lines and lines[-1] and not code.endswith("\n\n"):
            code += "\n"
        if "" not in lines and site.file.site_at(site.offset - 1) not in (None, site.parent):
            code = "\n" + code
    return site.file.insert_before(site.statement, code)
