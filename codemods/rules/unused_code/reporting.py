"""Makes one change of all the unused code that belongs together, and reports unread settings."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from codemods.cst.nodes import Block, last_command
from codemods.language.roles import Access
from codemods.model.graphs import reachable
from codemods.model.liveness import DEFINERS, Liveness
from codemods.model.model import Model
from codemods.project.edits import Edit
from codemods.project.listfile import Site
from codemods.project.words import WORD, words_in
from codemods.rules.base import Rule
from codemods.rules.names.uses import may_edit, some
from codemods.rules.unused_code.other_users import OtherUsers
from codemods.rules.unused_code.search import commands_of, find_unused

_DECLARE = """
    option cmake_dependent_option set find_file find_library find_path find_program
    """.split()


def report_unused(rule: Rule) -> None:
    model = rule.model.whole
    settings = _settings_without_readers(model, rule.name)
    model.expect(settings.values())
    liveness = find_unused(model, rule.name)

    edits: dict[Site, list[Edit]] = {}
    unused: dict[Site, list[Site]] = {}
    for file, in_file in groupby(liveness.unused(), key=lambda site: site.file):
        sites = list(in_file)
        by_statement = _by_changed_statement(sites, liveness)
        removal = file.remove_statements(site.statement for site in sites)
        edits.update(zip(by_statement, file.share_out(removal, list(by_statement)), strict=True))
        unused |= by_statement
    for statements in _connected(unused, liveness):
        sites = [site for statement in statements for site in unused[statement]]
        names = dict.fromkeys(shown_name(site, liveness) for site in sites)
        changes = [edit for statement in statements for edit in edits[statement]]
        first = sites[0]
        rule.report(first.command, f"nothing uses {some(list(names))}", *changes, file=first.file)

    others = model.analysis(OtherUsers)
    for site, name in _settings_without_readers(model, rule.name, liveness).items():
        if not others.may_read_setting(site, name):
            message = f"nothing reads the cache entry {name}; it stays, since users may set it"
            rule.report(site.command, message, file=site.file)


def shown_name(site: Site, liveness: Liveness) -> str:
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


def _connected(unused: Mapping[Site, list[Site]], liveness: Liveness) -> Iterator[list[Site]]:
    """The statements that name one another, so that review cannot take one without the other."""
    defined: set[str] = set()
    for sites in unused.values():
        defined.update(name.lower() for site in sites for name in liveness.names[site])
    links: dict[Site | str, list[Site | str]] = defaultdict(list)
    for statement in unused:
        for site in commands_of(statement):
            for word in defined & words_in(site.command.text.lower()):
                links[statement].append(word)
                links[word].append(statement)
    order = {statement: index for index, statement in enumerate(unused)}
    done: set[Site] = set()
    for statement in unused:
        if statement not in done:
            start: list[Site | str] = [statement]
            group = [n for n in reachable(start, links.__getitem__) if isinstance(n, Site)]
            done.update(group)
            yield sorted(group, key=order.__getitem__)


def _settings_without_readers(
    model: Model, rule: str, liveness: Liveness | None = None
) -> dict[Site, str]:
    """The cache entries for users whose name no listfile has but to declare or describe them."""
    found = {}
    for site in model.project.calls(*_DECLARE):
        if site.name == "set" and "CACHE" not in site.words:
            continue
        if not (may_edit(site, rule) and _declares(model, site)) or "REQUIRED" in site.words:
            continue
        name = site.words[0]
        sites = model.project.sites_with(name) if WORD.fullmatch(name) else [site]
        readers = (other for other in sites if _may_read(model, other, name))
        if WORD.fullmatch(name) and not any(not liveness or liveness.is_needed(r) for r in readers):
            found[site] = name
    return found


def _declares(model: Model, site: Site) -> bool:
    return bool(site.words) and Access.DECLARE in model.role(site, 0).access


def _may_read(model: Model, site: Site, name: str) -> bool:
    if site.name == "mark_as_advanced" or site.words[:2] == ["CACHE", name]:
        return False
    if site.words[:1] == [name] and _declares(model, site):
        return False
    return name in words_in(site.command.text)
