"""Whether `COMMAND_EXPAND_LISTS` can be added to a command, and the edit that adds it."""

from collections.abc import Container, Iterator
from itertools import product

from codemods.cst import Argument, Quoted, Unquoted
from codemods.language import genex
from codemods.language.genex import Expression, Text
from codemods.language.roles import Kind
from codemods.model.model import Model
from codemods.model.patterns import Pattern
from codemods.project.edits import Edit
from codemods.project.listfile import Site
from codemods.rules.quote_genex.occurrences import KEPT_SEMICOLON, Occurrence

KEYWORD = "COMMAND_EXPAND_LISTS"
_SINCE = {
    "add_custom_command": (3, 8),
    "add_custom_target": (3, 8),
    "add_test": (3, 16),
    "discover_tests": (4, 4),
}


def obstacle(model: Model, site: Site, meant: set[int]) -> str | None:
    """Why the keyword cannot be added. `meant` are the arguments that are to be expanded."""
    project, since = model.project, _SINCE.get(site.name)
    if since is None or "APPEND" in site.words:
        return f"{KEYWORD} cannot be added to this command"
    minimum = project.minimum_version(site.file)
    if (minimum or ()) < since:
        unknown = "" if minimum else ", and none was found for this file"
        return f"{KEYWORD} needs a cmake_minimum_required of {since[0]}.{since[1]}{unknown}"
    if argument := _changed_argument(model, site, meant):
        return f"{KEYWORD} could also split or drop {argument.text[:60]}"
    for appended in _appended_to(model, site):
        if argument := _changed_argument(model, appended, ()):
            where = project.place(appended)
            return f"{KEYWORD} could also split or drop {argument.text[:60]}, appended at {where}"
    return None


def obstacle_within(occurrence: Occurrence, model: Model) -> str | None:
    """Why the keyword would do more to this expression than keep its words apart."""
    site, text = occurrence.site, genex.spell(occurrence.parts)
    value = model.value(site, text.replace(genex.GAP, ";"))
    quoted = (model.value(site, piece) for piece in occurrence.pieces if isinstance(piece, Quoted))
    if KEPT_SEMICOLON in text or value.has_escaped_semicolon or any(v.may_be_list for v in quoted):
        return f"{KEYWORD} could also split a word at its own semicolon"
    if not all(map(_stays_one_word, value.singles)):
        return f"where it holds no list, {KEYWORD} could drop an empty argument"
    return None


def _changed_argument(model: Model, site: Site, meant: Container[int]) -> Argument | None:
    for index, argument in enumerate(site.arguments):
        if index not in meant and model.role(site, index).kind is Kind.COMMAND:
            if _would_change(model, site, argument):
                return argument
    return None


def _appended_to(model: Model, site: Site) -> Iterator[Site]:
    """The commands that may `APPEND` to this one, and so share its keyword."""
    if names := _output_names(model, site):
        for other in model.analysis(_appending_commands):
            pairs = list(product(names, _output_names(model, other)))
            if not pairs or any(one.overlaps(another) for one, another in pairs):
                yield other


def _appending_commands(model: Model) -> list[Site]:
    """Without those that add only dependencies, which the keyword leaves alone."""
    appending = []
    for site in model.project.calls("add_custom_command"):
        if "APPEND" in site.command.text and "APPEND" in site.words:
            kinds = {model.role(site, index).kind for index in range(len(site.arguments))}
            if Kind.COMMAND in kinds:
                appending.append(site)
    return appending


def _output_names(model: Model, site: Site) -> set[Pattern]:
    """Without their folders, since a relative output is the same as its absolute path."""
    outputs = call.get_all("OUTPUT") if (call := model.call(site)) else []
    return {path.file_name for output in outputs for path in model.value(site, output).items}


def _would_change(model: Model, site: Site, argument: Argument) -> bool:
    value = model.value(site, argument)
    if isinstance(argument, Unquoted):
        is_changed = value.has_escaped_semicolon
    else:
        is_changed = value.may_be_list or value.may_be_empty
    return is_changed or not all(map(_stays_one_word, value.items))


def _stays_one_word(word: Pattern) -> bool:
    parts = genex.parse(word.filled("x")).parts
    has_text = any(isinstance(part, Text) for part in parts)
    return all(
        part.yields_one_word or (has_text and part.name in ("CONFIG", "CONFIGURATION"))
        for part in parts
        if isinstance(part, Expression)
    )


def insertion(site: Site) -> Edit:
    return site.file.add_arguments(site.command, KEYWORD)
