"""`cmake_parse_arguments(PARSE_ARGV)` escapes the semicolons in each value of a list.

Only an unquoted expansion, or a loop, takes the backslashes out again.
"""

from codemods.cst.nodes import Unquoted
from codemods.language.references import with_references_as
from codemods.project.flow import Flow, Step, Trail
from codemods.project.project import Project
from codemods.project.sites import Site
from codemods.project.values import ANY, Evaluator, fits


def _reads_argv(site: Site) -> bool:
    return site.name == "cmake_parse_arguments" and site.words[:1] == ["PARSE_ARGV"]


def passes_parse_argv(trail: Trail) -> bool:
    return any(_reads_argv(step.site) for step in trail.steps)


def parser_of(site: Site, name: str) -> Site | None:
    """The `cmake_parse_arguments`, in either form, that may have set `name` for `site`."""
    for parser in site.file.calls("cmake_parse_arguments"):
        words = parser.words[2:] if _reads_argv(parser) else parser.words
        in_macro = parser.definition is not None and parser.definition.name == "macro"
        if words and (parser.unit is site.unit or in_macro):
            if fits(f"{with_references_as(words[0], ANY)}_{ANY}", name):
                return parser
    return None


def _unescapes(site: Site, index: int) -> bool:
    argument = site.arguments[index]
    # An expansion inside an expression is about to be quoted.
    is_bare = isinstance(argument, Unquoted) and "$<" not in argument.text
    return is_bare and ("${" in argument.text or site.name == "foreach")


class _WhileEscaped(Flow):
    def stops_at(self, site: Site, index: int) -> bool:
        return _unescapes(site, index)


def escaped_uses(project: Project, call: Site, index: int) -> Trail:
    """Where a quoted list in this argument would arrive with its semicolons escaped."""
    trail = project.analysis(_WhileEscaped).follow(call, index)
    if not trail or not passes_parse_argv(trail):
        return Trail((), False)
    steps = (s for s in trail.steps if not (_unescapes(s.site, s.argument) or _is_one_value(s)))
    return trail._replace(steps=tuple(steps))


def _is_one_value(step: Step) -> bool:
    """The value of a one-value keyword is not escaped."""
    return step.torn_at is not None and _reads_argv(step.torn_at)


def call_with_escaped_list(project: Project, site: Site, name: str) -> Site | None:
    """A call whose quoted list reaches `site` escaped, in the variable `name`."""
    if not site.definition or not any(map(_reads_argv, site.file.calls("cmake_parse_arguments"))):
        return None
    values = project.analysis(Evaluator)
    for call in project.calls(site.definition.words[0].lower()):
        for index, argument in enumerate(call.arguments):
            if not isinstance(argument, Unquoted) and values.is_list(call, argument.value):
                for step in escaped_uses(project, call, index).steps:
                    if step.site is site and step.reference and step.reference.name == name:
                        return call
    return None
