"""The code that an earlier rename inserted, so that an option's old names go on working."""

from typing import NamedTuple

from codemods.model.model import Model
from codemods.project.listfile import Site
from codemods.rules.rename_options import aliases
from codemods.rules.unused_code.search import commands_of, may_remove


class Follower(NamedTuple):
    """With these commands, the option follows one of CMake's, and then sets that."""

    origin: Site
    block: list[Site]
    cmakes_name: str


def alias_rows(model: Model, name: str) -> list[Site]:
    """The rows that lead to the name, also from the names that it had before the last."""
    rows = [row for table in aliases.own_tables(model) for row in table.rows]
    names, found = [name], []
    for new in names:
        for row in rows:
            if row.words[1] == new and row not in found:
                found.append(row)
                names.append(row.words[0])
    return found


def followers(model: Model, name: str, rule: str) -> list[Follower]:
    found = []
    for opener in model.project.sites_with(f"_{name}_DEFAULT"):
        origin = opener.file.site_at(opener.offset - 1)
        if opener.name != "if" or not origin or origin.words[:3] != ["_origin", "CACHE", name]:
            continue
        block = commands_of(opener)
        for site in block:
            if site.words[1:] == [f"${{{name}}}"] and may_remove(opener, rule):
                found.append(Follower(origin, block, site.words[0]))
    return found
