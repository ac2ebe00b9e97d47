"""`cmake_parse_arguments(PARSE_ARGV)` escapes the semicolons in each value of a list.

Only an unquoted expansion, or a loop, takes the backslashes out again.
"""

from codemods.cst import Unquoted
from codemods.model.flow import Step, Trail
from codemods.model.model import Model
from codemods.project.listfile import Site


def _reads_argv(model: Model, site: Site | None) -> bool:
    parsed = model.parsed_arguments(site) if site else None
    return parsed is not None and parsed.reads_argv


def passes_parse_argv(model: Model, trail: Trail) -> bool:
    return any(_reads_argv(model, step.site) for step in trail.steps)


def _unescapes(site: Site, index: int) -> bool:
    argument = site.arguments[index]
    # An expansion inside an expression is about to be quoted.
    is_bare = isinstance(argument, Unquoted) and "$<" not in argument.text
    return is_bare and ("${" in argument.text or site.name == "foreach")


def escaped_uses(model: Model, call: Site, index: int) -> list[Step]:
    """Where a quoted list in this argument would arrive with its semicolons escaped."""
    trail = model.flow(call, index, stops_at=_unescapes)
    if not trail or not passes_parse_argv(model, trail):
        return []
    # The value of a one-value keyword is not escaped.
    steps = (step for step in trail.steps if not _reads_argv(model, step.torn_at))
    return [step for step in steps if not _unescapes(step.site, step.argument)]


def call_with_escaped_list(model: Model, site: Site, name: str) -> Site | None:
    """A call whose quoted list reaches `site` escaped, in the variable `name`."""
    parsers = site.file.calls("cmake_parse_arguments")
    if not site.definition or not any(_reads_argv(model, parser) for parser in parsers):
        return None
    for call in model.callers(site.definition):
        for index, argument in enumerate(call.arguments):
            if not isinstance(argument, Unquoted) and model.value(call, argument).is_list:
                for step in escaped_uses(model, call, index):
                    if step.site is site and step.reference and step.reference.name == name:
                        return call
    return None
