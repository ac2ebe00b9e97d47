"""Makes one change of all the unused code that belongs together, and reports unread settings."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, groupby, product

from codemods.cst.nodes import Block, last_command
from codemods.language.modules import STANDARD_MODULES
from codemods.model.graphs import reachable
from codemods.model.liveness import DEFINERS, Liveness
from codemods.model.model import Model
from codemods.model.visibility import is_local
from codemods.project.edits import Edit
from codemods.project.listfile import Site
from codemods.project.words import words_in
from codemods.rules.base import Rule
from codemods.rules.names.uses import some
from codemods.rules.unused_code.cache_entries import unread_entries
from codemods.rules.unused_code.other_users import OtherUsers
from codemods.rules.unused_code.search import commands_of, find_unused

_Name = tuple[str, Site | None]
"""In lower case, and with its function if it is local."""


def report_unused(rule: Rule) -> None:
    model = rule.model.whole
    # One search of the other files serves these and the unused code.
    model.expect([site.words[0] for site in unread_entries(model, rule.name, lambda _: True)])
    # A copy of one of CMake's modules is updated by copying it again.
    copies = [file for file in model.project.files if file.path.stem in STANDARD_MODULES]
    liveness = find_unused(model, rule.name, staying={s for file in copies for s in file.sites})

    edits: dict[Site, list[Edit]] = {}
    unused: dict[Site, list[Site]] = {}
    for file, in_file in groupby(liveness.unused(), key=lambda site: site.file):
        sites = list(in_file)
        by_statement = _by_changed_statement(sites, liveness)
        removal = file.remove_statements(site.statement for site in sites)
        edits.update(zip(by_statement, file.share_out(removal, list(by_statement)), strict=True))
        unused |= by_statement
        if not (file.is_directory or any(map(liveness.is_needed, file.sites))):
            message = "no code is left in this file; delete it, and the include() that runs it"
            rule.report(sites[0].command, message, file=file)
    for statements in _connected(model, unused, liveness):
        sites = [site for statement in statements for site in unused[statement]]
        sites = [site for site in sites if site.name != "include"] or sites
        names = dict.fromkeys(_shown_name(site, liveness) for site in sites)
        changes = [edit for statement in statements for edit in edits[statement]]
        first = sites[0]
        rule.report(first.command, f"nothing uses {some(list(names))}", *changes, file=first.file)

    others = model.analysis(OtherUsers)
    for site in unread_entries(model, rule.name, liveness.is_needed):
        name = site.words[0]
        if not others.may_read_setting(site, name):
            message = f"nothing reads the cache entry {name}; it stays, since users may set it"
            rule.report(site.command, message, file=site.file)


def _shown_name(site: Site, liveness: Liveness) -> str:
    return liveness.names[site][0] + "()" * (site.name in DEFINERS)


def _by_changed_statement(sites: Sequence[Site], liveness: Liveness) -> dict[Site, list[Site]]:
    """The sites of one file, by the outermost statement that goes or loses a branch with them."""
    openers = {}
    for site in sites:
        openers[site] = site
        for head in site.enclosing():
            if _is_left_empty(head, liveness):
                openers[site] = head.opener
    found: dict[Site, list[Site]] = {}
    outer = None
    for site in sorted(sites, key=lambda site: openers[site].offset):
        if not outer or site.offset > last_command(outer.statement).offset:
            outer = openers[site]
        found.setdefault(outer, []).append(site)
    return found


def _is_left_empty(head: Site, liveness: Liveness) -> bool:
    assert isinstance(head.statement, Block)
    (clause,) = (each for each in head.statement.clauses if each.head is head.command)
    body = (head.file.site_at(statement.offset) for statement in clause.body)
    return not any(site and liveness.is_needed(site) for site in body)


def _connected(
    model: Model, unused: Mapping[Site, list[Site]], liveness: Liveness
) -> Iterator[list[Site]]:
    """The statements that name one another, so that review cannot take one without the other."""
    defined: set[_Name] = set()
    for site in chain.from_iterable(unused.values()):
        function = site.definition if is_local(model, site) else None
        defined.update((name.lower(), function) for name in liveness.names[site])
    naming: dict[_Name, list[Site]] = defaultdict(list)
    named: dict[Site, set[_Name]] = defaultdict(set)
    for statement in unused:
        for site in commands_of(statement):
            words = words_in(site.command.text.lower())
            if site.name == "include":
                words = words.union(liveness.names.get(site, ()))
            named[statement] |= defined.intersection(product(words, (None, site.definition)))
        for name in named[statement]:
            naming[name].append(statement)

    def neighbours(statement: Site) -> list[Site]:
        return [other for name in named[statement] for other in naming.pop(name, ())]

    order = {statement: index for index, statement in enumerate(unused)}
    done: set[Site] = set()
    for statement in unused:
        if statement not in done:
            group = sorted(reachable([statement], neighbours), key=order.__getitem__)
            done.update(group)
            yield group
