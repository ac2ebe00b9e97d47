"""Whether `COMMAND_EXPAND_LISTS` can be added to a command, and the edit that adds it."""

from collections.abc import Container, Iterator
from itertools import product

from codemods.cst.nodes import Argument, Quoted, Unquoted
from codemods.language import genex
from codemods.language.genex import Expression, Text
from codemods.language.genex_parameters import yields_one_word
from codemods.language.positions import EXPAND_LISTS_SINCE, Kind
from codemods.project.edits import Edit
from codemods.project.roots import show_version
from codemods.project.sites import Site
from codemods.project.values import ANY, Evaluator, fits, is_literal, items
from codemods.rules.quote_genex.destination import Destinations
from codemods.rules.quote_genex.occurrences import KEPT_SEMICOLON, Occurrence

KEYWORD = "COMMAND_EXPAND_LISTS"


def obstacle(destinations: Destinations, site: Site, meant: set[int]) -> str | None:
    """Why the keyword cannot be added. `meant` are the arguments that are to be expanded."""
    project, since = destinations.project, EXPAND_LISTS_SINCE.get(site.name)
    if since is None or "APPEND" in site.words:
        return f"{KEYWORD} cannot be added to this command"
    minimum = project.minimum_version(site.file)
    if (minimum or ()) < since:
        unknown = "" if minimum else ", and none was found for this file"
        return f"{KEYWORD} needs a cmake_minimum_required of {show_version(since)}{unknown}"
    if argument := _changed_argument(destinations, site, meant):
        return f"{KEYWORD} could also split or drop {argument.text[:60]}"
    for appended in _appended_to(destinations, site):
        if argument := _changed_argument(destinations, appended, ()):
            where = project.place(appended)
            return f"{KEYWORD} could also split or drop {argument.text[:60]}, appended at {where}"
    return None


def obstacle_within(occurrence: Occurrence, values: Evaluator) -> str | None:
    """Why the keyword would do more to this expression than keep its words apart."""
    site, text = occurrence.site, genex.spell(occurrence.parts)
    forms = values.text(site, text.replace(genex.GAP, ";"))
    quoted = [piece.value for piece in occurrence.pieces if isinstance(piece, Quoted)]
    if any(KEPT_SEMICOLON in form or "\\;" in form for form in forms) or not all(
        values.is_single(site, piece) for piece in quoted
    ):
        return f"{KEYWORD} could also split a word at its own semicolon"
    if any(";" not in form and not _stays_one_word(form) for form in forms):
        return f"where it holds no list, {KEYWORD} could drop an empty argument"
    return None


def _changed_argument(
    destinations: Destinations, site: Site, meant: Container[int]
) -> Argument | None:
    values = destinations.project.analysis(Evaluator)
    for index, argument in enumerate(site.arguments):
        if index not in meant and destinations.kind_at(site, index) is Kind.COMMAND:
            if _would_change(site, argument, values):
                return argument
    return None


def _appended_to(destinations: Destinations, site: Site) -> Iterator[Site]:
    """The commands that may `APPEND` to this one, and so share its keyword."""
    if site.name != "add_custom_command" or not (names := _output_names(destinations, site)):
        return
    for other in destinations.project.calls("add_custom_command"):
        if "APPEND" in other.words:
            pairs = product(names, _output_names(destinations, other) or {ANY})
            if any(fits(a, b) or fits(b, a) or not any(map(is_literal, (a, b))) for a, b in pairs):
                yield other


def _output_names(destinations: Destinations, site: Site) -> set[str]:
    """Without their folders, since a relative output is the same as its absolute path."""
    if "OUTPUT" not in site.words:
        return set()
    values, keywords = destinations.project.analysis(Evaluator), destinations.keywords(site)
    names: set[str] = set()
    for argument in site.arguments[site.words.index("OUTPUT") + 1 :]:
        if argument.value in keywords:
            break
        names |= {path.rpartition("/")[2] for path in items(values.argument(site, argument))}
    return names


def _would_change(site: Site, argument: Argument, values: Evaluator) -> bool:
    for value in values.argument(site, argument):
        if isinstance(argument, Unquoted):
            words = value.split(";")
            if "\\;" in value:
                return True
        elif not value or ";" in value or ANY in value:
            return True
        else:
            words = [value]
        if not all(map(_stays_one_word, words)):
            return True
    return False


def _stays_one_word(word: str) -> bool:
    parts = genex.parse(word.replace(ANY, "x")).parts
    has_text = any(isinstance(part, Text) for part in parts)
    return all(
        yields_one_word(part) or (has_text and part.name in ("CONFIG", "CONFIGURATION"))
        for part in parts
        if isinstance(part, Expression)
    )


def insertion(site: Site) -> Edit:
    """On a line of its own where the command's other keywords are."""
    command, last = site.command, site.arguments[-1]
    keywords = [a for a in site.arguments if a.text.isupper() and a.text.isidentifier()]
    leading = keywords[-1].leading or "" if keywords else ""
    gap = " "
    if "\n" in leading and "#" not in command.closing + command.trailing:
        gap = site.file.style.newline + leading.rpartition("\n")[2]
    return Edit(site.file.path, last.end, last.end, gap + KEYWORD, order=1)
