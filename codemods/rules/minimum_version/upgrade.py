"""Runs the checks, and sorts what they find by the build that it belongs to."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from codemods.language.policies import BY_MINIMUM, introduced_in
from codemods.project.edits import Edit
from codemods.project.listfile import Listfile, Site
from codemods.rules.base import Rule
from codemods.rules.minimum_version.checks import find_triggers
from codemods.rules.minimum_version.minimums import (
    OLDEST_FOR_CMAKE_4,
    Minimum,
    Obstacle,
    find_minimums,
)
from codemods.rules.minimum_version.policy_lines import PolicyLine, find_policy_lines
from codemods.rules.minimum_version.policy_table import Row, all_rows
from codemods.rules.minimum_version.triggers import PolicySources, Scan, Trigger, Verdict

_PAGE_SIZE = 256


class AffectedCommand(NamedTuple):
    """A trigger, with its policy and what sets that."""

    row: Row
    trigger: Trigger
    sources: PolicySources

    @property
    def policy(self) -> str:
        return self.row.policy


@dataclass(eq=False)
class Build:
    """What is raised in one change: a project with its subdirectories, a script or a template."""

    minimums: list[Minimum] = field(default_factory=list)
    lines: list[PolicyLine] = field(default_factory=list)
    affected: list[AffectedCommand] = field(default_factory=list)


class Upgrade:
    def __init__(self, rule: Rule) -> None:
        self._rule = rule
        self.model, self.target = model, target = rule.model, rule.target
        self._tops: dict[Listfile, Listfile] = {}
        self.obstacles: list[Obstacle] = []
        self.minimums: dict[Site | Listfile, Minimum] = {}
        """By the source that the model names for the code under each."""
        for found in find_minimums(model.project, model, target):
            if isinstance(found, Obstacle):
                self.obstacles.append(found)
            elif self.may_edit(found.site) and self.may_edit(found.holder):
                self.minimums[found.site] = found
                if found.moves_above and not model.callers(found.site.file):
                    self.minimums[found.site.file] = found
        self.lines = [
            line for line in find_policy_lines(model.project, model) if not line.site.file.aside
        ]
        self._old_lines = {line.site: line for line in self.lines if self.has_to_go(line)}
        self.affected = list(_one_at_a_place(c for row in all_rows() for c in self._run(row)))

    def may_edit(self, site: Site) -> bool:
        return not (site.file.aside or site.file.is_suppressed(self._rule.name, site.offset))

    def has_to_go(self, line: PolicyLine) -> bool:
        """For an OLD that CMake 4 refuses, or whose policy the user now accepts."""
        since, upper = introduced_in(line.policies[-1]), self.target.upper
        is_refused = since <= OLDEST_FOR_CMAKE_4 <= upper
        is_accepted = since <= upper and set(line.policies) <= {*self._rule.settings.accept_policy}
        return line.is_old and (is_refused or is_accepted) and self.may_edit(line.site)

    def _run(self, row: Row) -> Iterator[AffectedCommand]:
        if row.harmless or not self._matters(row):
            return
        scan = Scan(self._rule, row, self.minimums, self._old_lines)
        for trigger in find_triggers(scan):
            if scan.applies(trigger.decided_at) and self.model.can_run(trigger.site, scan.oldest):
                sources = scan.policy_sources(trigger.decided_at)
                yield AffectedCommand(row, self._as_feasible(row, trigger, sources), sources)
        vars(scan).clear()  # Its caches refer back to it, so they would last for the whole run.

    def _matters(self, row: Row) -> bool:
        if any(row.policy in line.policies for line in self._old_lines.values()):
            return True
        since = introduced_in(row.policy)
        for minimum in self.minimums.values():
            old = minimum.old.lower if row.policy in BY_MINIMUM else minimum.old.upper
            is_unset = minimum.moves_above or old < since
            if is_unset and (row.warns or since <= minimum.at(self.target).upper):
                return True
        return False

    def _as_feasible(self, row: Row, trigger: Trigger, sources: PolicySources) -> Trigger:
        """Edits are right only for code that surely has the old behaviour, and is to keep it."""
        if trigger.verdict is not Verdict.KEEP:
            return trigger
        if row.policy in self._rule.settings.accept_policy:
            return trigger._replace(verdict=Verdict.DOUBT, edits=())
        may_not_suit = sources.may_be_new and not row.suits_new
        if may_not_suit or not all(map(self._may_make, trigger.edits)):
            return trigger._replace(verdict=Verdict.DOUBT, edits=())
        return trigger if self.may_edit(trigger.site) else trigger._replace(verdict=Verdict.DOUBT)

    def _may_make(self, edit: Edit) -> bool:
        file = self.model.project.listfile(edit.path)
        return bool(file and not file.aside and not file.is_suppressed(self._rule.name, edit.start))

    def builds(self) -> list[Build]:
        joined: dict[Listfile, Listfile] = {}

        def top_of(site: Site) -> Listfile:
            return _last(joined, self._top_of(site.file))

        # Commands share their sources, of which a computed `include()` can make hundreds.
        sources = {id(c.sources): c.sources for c in self.affected}
        setters = {key: setters_of(each) for key, each in sources.items()}
        # An edit is made with all the raises that call for it, or with none.
        edited = dict.fromkeys(id(c.sources) for c in self.affected if c.trigger.edits)
        shared = [setters[key] for key in edited]
        shared += [[minimum.site, minimum.holder] for minimum in self.minimums.values()]
        for sites in shared:
            for site in sites[1:]:
                if top_of(site) is not top_of(sites[0]):
                    joined[top_of(site)] = top_of(sites[0])
        builds: dict[Listfile, Build] = defaultdict(Build)
        for minimum in dict.fromkeys(self.minimums.values()):
            builds[top_of(minimum.site)].minimums.append(minimum)
        for line in self.lines:
            builds[top_of(line.site)].lines.append(line)
        tops = {key: set(map(top_of, sites)) for key, sites in setters.items()}
        for command in self.affected:
            for top in tops[id(command.sources)]:
                builds[top].affected.append(command)
        highest_first = sorted(builds, key=height)
        return [builds[top] for top in highest_first]

    def _top_of(self, file: Listfile) -> Listfile:
        """The file from which CMake comes to this one, by the highest of its callers."""
        way: set[Listfile] = set()
        while file not in self._tops:
            way.add(file)
            callers = {site.file for site in self.model.callers(file)} - way
            if not callers:
                self._tops[file] = file
                break
            file = min(callers, key=height)
        self._tops.update(dict.fromkeys(way, self._tops[file]))
        return self._tops[file]


def height(file: Listfile) -> tuple[bool, int, str]:
    return not file.is_directory, len(file.path.parts), str(file.path)


def setters_of(sources: PolicySources) -> list[Site]:
    return [*(minimum.site for minimum in sources.raised), *sources.old_lines]


def _one_at_a_place(affected: Iterable[AffectedCommand]) -> Iterator[AffectedCommand]:
    """Where two checks would rewrite the same text, the later one yields."""
    taken: dict[tuple[Path, int], dict[Edit, str]] = defaultdict(dict)
    for command in affected:
        edits = command.trigger.edits if command.sources.is_crossed else ()
        places = [(page, edit) for edit in edits for page in _pages(edit)]
        near = ((edit, *other) for page, edit in places for other in taken[page].items())
        if any(policy != command.policy and _meet(edit, other) for edit, other, policy in near):
            doubt = command.trigger._replace(verdict=Verdict.DOUBT, edits=())
            yield command._replace(trigger=doubt)
            continue
        for page, edit in places:
            taken[page][edit] = command.policy
        yield command


def _pages(edit: Edit) -> Iterator[tuple[Path, int]]:
    """The stretches of its file that an edit touches. Only edits that share one can meet."""
    for page in range(edit.start // _PAGE_SIZE, edit.end // _PAGE_SIZE + 1):
        yield edit.path, page


def _meet(one: Edit, other: Edit) -> bool:
    if one.text or other.text:
        return one.start < other.end and other.start < one.end
    return one.start <= other.end and other.start <= one.end


def _last(links: dict[Listfile, Listfile], file: Listfile) -> Listfile:
    while file in links:
        file = links[file]
    return file
