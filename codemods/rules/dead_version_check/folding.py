"""Finds the decided tests of a file, and folds them."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from codemods import cst
from codemods.cst.lines import comment_for, line_start
from codemods.language.conditions import parse_condition, tests_in
from codemods.language.outcomes import Facts, outcome_of_part
from codemods.language.policies import Version, is_known_from
from codemods.language.simplifying import simplify
from codemods.model.policies import Policy
from codemods.project.edits import Edit, apply_edits
from codemods.project.listfile import Listfile, Site
from codemods.rules.base import Rule, model_of_run
from codemods.rules.dead_version_check.oldest import Oldest, OldestCMake
from codemods.rules.findings import Finding, Fix
from codemods.rules.minimum_version.minimums import spelled

_TESTS_AGE = re.compile(r"\bCMAKE_(MAJOR_|MINOR_|PATCH_)?VERSION\b|\bPOLICY\b|(?i:cmake_policy)")
_NAMES_AN_AGE = re.compile(r"cmake.*\d\.\d|\d\.\d.*cmake|\b(old|new)\w* .*cmake\b|polic|cmp\d")
_VERSION = re.compile(r"\d+\.\d+")
_MARKS_A_STOPGAP = re.compile(r"\b(todo|fixme|remove|drop|older|fall ?back|compatib)")


class Folder:
    def __init__(self, rule: Rule) -> None:
        self._rule = rule.name
        self._model = model_of_run(rule.project, rule.settings)
        self._other_edits: dict[Path, list[Edit]] = defaultdict(list)
        raised: dict[Path, Version] = {}
        for fix in rule.fixes_so_far():
            raised |= fix.fix.minimums
            for edit in fix.edits:
                self._other_edits[edit.path].append(edit)
        self._oldest = OldestCMake(self._model, raised)

    def findings(self, file: Listfile) -> Iterator[Finding]:
        dead = dict(self._dead_tests(file))
        if not dead:
            return
        blocks = {}
        for head, oldest in dead.items():
            assert isinstance(head.statement, cst.If)
            blocks[head.statement] = Facts(oldest=oldest.version)
        idle = []
        for site in file.calls("cmake_policy"):
            if site.parent in dead and self._sets_in_vain(site, dead[site.parent].version):
                idle.append(site.command)
        edits = file.fold(blocks, idle, self._other_edits[file.path], _is_about_the_test)
        edits = _without_stale_comments(file, dead, edits)

        # Blocks nest, so all the tests within one of the file's statements make one change.
        groups: dict[Site, list[Site]] = defaultdict(list)
        for head in dead:
            groups[head.outermost()].append(head)
        shares = file.share_out(edits, list(groups))
        new_lines = sorted(e.start for e in self._other_edits[file.path] if "\n" in e.text)
        for heads, share in zip(groups.values(), shares, strict=True):
            share = _as_one_around(new_lines, file, share)
            yield self._finding(heads[0].opener, [dead[head] for head in heads], share)

    def _finding(self, site: Site, reasons: Sequence[Oldest], edits: Sequence[Edit]) -> Finding:
        tests = f"{len(reasons)} tests" if reasons[1:] else "this test"
        message = f"the minimum {spelled(max(reasons).version)} decides {tests}"
        position = site.file.position(site.offset)
        finding = Finding(self._rule, site.file.path, *position, message, offset=site.offset)
        needs = dict.fromkeys(need for reason in reasons for need in reason.needs)
        left = finding.without_edits("Left: the minimum is not raised that far.")
        return finding.with_fix(Fix(tuple(edits), needs=tuple(needs), otherwise=(left,)))

    def _dead_tests(self, file: Listfile) -> Iterator[tuple[Site, Oldest]]:
        cuts = {edit.start: edit.end for edit in sorted(self._other_edits[file.path])}
        starts = list(cuts)
        for head in file.calls("if", "elseif"):
            opener = head.opener
            if not _TESTS_AGE.search(head.command.text):
                continue
            if self._model.reads_changed_version(head):
                continue
            if any(file.is_suppressed(self._rule, site.offset) for site in (opener, head)):
                continue
            before = bisect_right(starts, opener.offset)
            if before and cuts[starts[before - 1]] >= cst.last_command(head.statement).end:
                continue  # Another rule takes the whole block out.
            oldest = self._oldest.at(opener)
            if oldest.version and _is_decided(head, Facts(oldest=oldest.version)):
                yield head, oldest

    def _sets_in_vain(self, site: Site, oldest: Version) -> bool:
        # A function's or a macro's setting outlasts its call, where the policy may be another.
        if site.words[::2] != ["SET", "NEW"] or site.definition:
            return False
        if not is_known_from(site.words[1], oldest):
            return False
        settings = self._model.policy_settings(site, site.words[1], oldest)
        return {setting.state for setting in settings} == {Policy.NEW}


def _is_decided(head: Site, facts: Facts) -> bool:
    """Whether a test of CMake's age makes the condition simpler. An `if(0)` is not this rule's."""
    condition = parse_condition(head.command.arguments)
    if not condition or simplify(condition, facts) is condition:
        return False
    for test in tests_in(condition.tree):
        is_of_age = _TESTS_AGE.search(" ".join(word.text for word in test.words))
        if is_of_age and outcome_of_part(test, facts) is not None:
            return True
    return False


def _as_one_around(new_lines: list[int], file: Listfile, edits: list[Edit]) -> list[Edit]:
    """Lines that another rule adds must move out too. One wide edit waits for them."""
    start = min((edit.start for edit in edits), default=0)
    end = max((edit.end for edit in edits), default=0)
    if bisect_right(new_lines, start) >= bisect_left(new_lines, end):
        return edits
    inside = [edit._replace(start=edit.start - start, end=edit.end - start) for edit in edits]
    return [Edit(file.path, start, end, apply_edits(file.text[start:end], inside))]


def _without_stale_comments(file: Listfile, dead: Iterable[Site], edits: list[Edit]) -> list[Edit]:
    """A branch that moves out loses a brief comment on the very version that was tested."""
    for head in dead:
        versions = set(_VERSION.findall(head.command.text))
        assert isinstance(head.statement, cst.If)
        for clause in head.statement.clauses:
            comment = comment_for(clause.body[0]) if clause.body else ""
            is_stale = "cmake" in comment.lower() and versions & set(_VERSION.findall(comment))
            if not is_stale or comment.count("\n") > 2:
                continue
            end = line_start(clause.body[0])
            start, footer = end - len(comment), head.statement.footer.offset
            moves_out = any(edit.start <= footer < edit.end for edit in edits)
            if moves_out and not any(edit.start <= start and end <= edit.end for edit in edits):
                edits = [edit for edit in edits if not start <= edit.start < end]
                edits.append(Edit(file.path, start, end, ""))
    return edits


def _is_about_the_test(comment: str, _following: cst.Statement) -> bool:
    """A longer comment mostly explains the code as well."""
    comment = comment.lower()
    is_brief = comment.count("\n") == 1
    return bool(_NAMES_AN_AGE.search(comment) and (is_brief or _MARKS_A_STOPGAP.search(comment)))
