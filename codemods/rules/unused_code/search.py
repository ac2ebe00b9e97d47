"""Finds the code that nothing uses, in the project or outside it."""

from collections.abc import Collection, Iterator, Mapping
from types import MappingProxyType

from codemods.cst.nodes import last_command
from codemods.model.liveness import Liveness
from codemods.model.model import Model
from codemods.project import suppression
from codemods.project.listfile import Site
from codemods.rules.unused_code.other_users import OtherUsers


def commands_of(opener: Site) -> list[Site]:
    """Those of its statement, which may be a block."""
    return opener.file.sites_between(opener.offset, last_command(opener.statement).end)


def may_remove(site: Site, rule: str) -> bool:
    """A statement takes all inside it along, and may leave the blocks around it empty."""
    file = site.file
    if file.aside or suppression.MARKER not in file.text:
        return not file.aside
    sites = commands_of(site)
    for head in site.enclosing():
        sites += [head, head.opener]
    return not any(file.is_suppressed(rule, each.offset) for each in sites)


def find_unused(
    model: Model,
    rule: str,
    edited: Mapping[Site, str] = MappingProxyType({}),
    staying: Collection[Site] = (),
) -> Liveness:
    """What is `unused()` in the result is certain to be."""
    liveness = Liveness(model, lambda site: site not in staying and may_remove(site, rule), edited)
    others = model.analysis(OtherUsers)

    # Searching the other files is dear, so that comes last, and is done for all names at once.
    in_listfiles: set[Site] = set()
    in_other_files: set[Site] = set()
    while True:
        for site, name in _not_yet_asked(liveness, in_listfiles):
            if others.is_public(site, name):
                liveness.keep(site)
            else:
                liveness.keep_for(site, others.unseen_users(site))
        if not (left := [site for site in liveness.unused() if site not in in_other_files]):
            return liveness
        for site in left:
            for name in liveness.names[site]:
                others.files.expect(site, name)
        for site, name in _names_of(liveness, left):
            if others.files.tell_of(site, name):
                liveness.keep(site)
            else:
                liveness.keep_for(site, others.indirect_users(site, name))
        in_other_files.update(left)


def _not_yet_asked(liveness: Liveness, asked: set[Site]) -> Iterator[tuple[Site, str]]:
    """A definition that is kept meanwhile brings the unused code in its body."""
    while new := [site for site in liveness.unused() if site not in asked]:
        asked.update(new)
        yield from _names_of(liveness, new)


def _names_of(liveness: Liveness, sites: list[Site]) -> Iterator[tuple[Site, str]]:
    """Backwards, since a reader that is kept answers for what it reads."""
    for site in reversed(sites):
        for name in liveness.names[site]:
            if not liveness.is_needed(site):
                yield site, name
