"""The edits that put a pattern's replacement in place of a call."""

from functools import lru_cache, partial

from codemods.cst.command_patterns import Match, commands_in_place_of
from codemods.cst.nodes import Block, leaves
from codemods.cst.replacements import Replacement
from codemods.language.signatures import is_built_in
from codemods.project.edits import Edit
from codemods.project.listfile import Site

_parsed = lru_cache(maxsize=64)(Replacement)


def replace_match(site: Site, match: Match, text: str) -> list[Edit]:
    """No edits if the call would stay as it is. An empty text removes the call."""
    file, replacement = site.file, _parsed(text, match.pattern)
    if not replacement.commands:
        return file.remove_statements([site.statement])
    code = replacement.filled(match, file.style, partial(_in_its_case, site))
    if code == site.command.text:
        return []
    edits = [Edit(file.path, site.offset, site.command.end, code)]
    block = site.statement
    if isinstance(block, Block) and site.opener is site and _changes_label(site, code):
        # CMake warns of a footer that no longer repeats its opener.
        others = [clause.head for clause in block.clauses if clause.head.name.lower() == "else"]
        for command in (*others, block.footer):
            edits += file.remove_arguments(command, list(leaves(command.arguments)))
    return edits


def _in_its_case(site: Site, name: str) -> str:
    old, is_upper = site.command.name, site.file.style.upper_case
    if name.lower() == site.name:
        return old
    # Many files write CMake's commands in one case, and their own in another.
    is_same_kind = is_built_in(name.lower()) == is_built_in(site.name)
    if (old.isupper() or old.islower()) and (is_same_kind or name.isupper()):
        is_upper = old.isupper()
    if is_upper:
        return name.upper()
    return name.lower() if name.isupper() else name


def _changes_label(site: Site, code: str) -> bool:
    """A condition's footer repeats all its arguments, and any other only the first."""
    heads = [c for c in commands_in_place_of(site.name, code) if c.name.lower() == site.name]
    count = None if site.name in ("if", "while") else 1
    old = [argument.text for argument in site.arguments]
    return any([a.text for a in leaves(head.arguments)][:count] != old[:count] for head in heads)
