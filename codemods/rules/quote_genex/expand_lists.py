"""Whether `COMMAND_EXPAND_LISTS` can be added to a command, and the edit that adds it."""

from collections.abc import Sequence

from codemods.cst.nodes import Argument, Unquoted
from codemods.language import genex
from codemods.language.genex import Expression, Text
from codemods.language.genex_parameters import yields_one_word
from codemods.language.positions import EXPAND_LISTS_SINCE, Kind
from codemods.project.edits import Edit
from codemods.project.project import Project
from codemods.project.roots import show_version
from codemods.project.sites import Site
from codemods.project.values import ANY, Evaluator

KEYWORD = "COMMAND_EXPAND_LISTS"


def obstacle(project: Project, site: Site, kinds: Sequence[Kind], meant: set[int]) -> str | None:
    """Why the keyword cannot be added. `meant` are the arguments that are to be expanded."""
    since = EXPAND_LISTS_SINCE.get(site.name)
    if since is None or "APPEND" in site.words:
        return f"{KEYWORD} cannot be added to this command"
    if (project.minimum_version(site.file) or ()) < since:
        return f"{KEYWORD} needs a cmake_minimum_required of {show_version(since)}"
    values = project.analysis(Evaluator)
    for index, argument in enumerate(site.arguments):
        if (
            kinds[index] is Kind.COMMAND
            and index not in meant
            and _would_change(site, argument, values)
        ):
            return f"{KEYWORD} could also split or drop {argument.text[:60]}"
    return None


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
