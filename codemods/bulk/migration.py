"""Takes one repository from its remote to a patch, a branch or a pushed branch."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from codemods.bulk import describing
from codemods.bulk.clone import Clone
from codemods.bulk.commits import Draft, Series, change_of, made_by_rules, make_series, same_files
from codemods.bulk.failure import RepositoryError
from codemods.bulk.files import write_whole
from codemods.bulk.job import Job, Mode
from codemods.bulk.planning import RuleChanges, plan_clone, steps_of
from codemods.bulk.publishing import commit_branch, foreign, push_branch
from codemods.bulk.remote import Base, Remote, Reporter, Survey
from codemods.bulk.rows import Commit, PullRequest, Row, Status, Verification
from codemods.bulk.tasks import Task
from codemods.bulk.verifying import asks_to_keep, refuse_unverified, verify_clone
from codemods.bulk.workspace import Record, Workspace
from codemods.engine.patch import make_patch
from codemods.engine.plan import Plan
from codemods.engine.settings_file import SettingsFile
from codemods.errors import UsageError
from codemods.project.git import GitError
from codemods.rules.base import Rule


class Migration:
    """Each step may be cut short and taken again. The record only saves time."""

    def __init__(
        self,
        task: Task,
        job: Job,
        fingerprint: str,
        rules: Sequence[type[Rule]],
        workspace: Workspace,
        reporter: Reporter,
    ) -> None:
        self._task, self._job, self._fingerprint, self._rules = task, job, fingerprint, rules
        self._workspace, self._reporter = workspace, reporter
        self._row = Row.start(task)
        self._notes: list[str] = []
        """About this run alone, so they stay out of the record."""
        self._remote = Remote(task.entry.location, job.retries, reporter)
        folder = workspace.root / workspace.clone_name(task)
        self._clone = Clone(folder, self._remote, self._notes.append)
        self._survey: Survey | None = None

    def run(self) -> Row:
        location = self._task.entry.location
        try:
            if cause := location.why_unusable():
                raise RepositoryError(cause)
            with self._workspace.working_on(self._task.id) as scratch:
                try:
                    self._migrate(scratch)
                finally:
                    # With no base nothing was learned, and an earlier record still holds.
                    if self._row.base_commit:
                        self._remember()
        except (RepositoryError, UsageError, OSError) as error:
            text = str(error).replace(os.path.join(self._clone.path, ""), "")
            self._row.fail(location.redact(text))
        return replace(self._row.for_report(), notes=[*self._row.notes, *self._notes])

    def _remember(self) -> None:
        self._workspace.remember(Record(self._fingerprint, self._row))

    def _migrate(self, scratch: Path) -> None:
        record = None if self._job.redo else self._workspace.recall(self._task.id)
        # On a first run, the clone itself tells all that a look at the remote would.
        base = self._look() if record or self._task.entry.ref or self._clone.exists() else None
        earlier = None
        if record and base and record.fingerprint == self._fingerprint:
            if (record.row.base_commit or "").startswith(base.commit):
                earlier = replace(record.row, name=self._task.name, base_branch=base.branch)
        if not (earlier and self._resume(earlier)):
            base = self._check_out(scratch, base)
            self._rewrite(base, scratch, earlier.verification if earlier else None)
        if self._job.mode is Mode.PUSH and self._row.status is Status.COMMITTED:
            self._push()

    def _look(self) -> Base:
        self._survey = self._remote.survey(self._task.entry.ref, self._workspace.empty_repository)
        base = self._survey.base(self._task.entry.ref, self._task.branch)
        default_branch = self._survey.default_branch
        # A remote does not say which branch its default is until that exists.
        if not default_branch and self._task.branch in ("main", "master"):
            default_branch = self._task.branch
        self._protect(default_branch, base)
        return base

    def _protect(self, default_branch: str | None, base: Base) -> None:
        is_checkout = self._task.entry.location.is_checkout
        default = "checked out there" if is_checkout else "the default branch"
        for name, what in ((default_branch, default), (base.branch, "the base branch")):
            # Some file systems, and so some servers, ignore case.
            if name and name.lower() == self._task.branch.lower():
                raise RepositoryError(f"{name} is {what}; choose another --branch")

    def _resume(self, earlier: Row) -> bool:
        """Take over the result for the same base and settings, if all of it is still there."""
        if not all((self._workspace.root / name).is_file() for name in earlier.files):
            return False
        accepts = self._job.accept_differences
        if earlier.verification and refuse_unverified(earlier.verification, accepts):
            return False
        is_dry_run = self._job.mode is Mode.DRY_RUN
        if earlier.status is Status.COMMITTED:
            if not self._clone.branch_holds(earlier.branch, earlier.commits[-1].id):
                return False
        elif earlier.status is Status.PUSHED:
            tip = self._survey and self._survey.tip(earlier.branch)
            if not tip:
                self._notes.append("The remote has deleted the branch; --redo pushes it again.")
            elif tip != earlier.commits[-1].id and tip != self._clone.tip(earlier.branch):
                self._notes.append("Somebody has changed the branch since this was pushed.")
        elif earlier.status is not Status.UNCHANGED:
            if not (is_dry_run and earlier.status is Status.PATCHED):
                return False
        self._row = replace(earlier, reused=True)
        return True

    def _check_out(self, scratch: Path, base: Base | None) -> Base:
        if base and self._clone.exists():
            try:
                return self._clone.update(base)
            except GitError:
                pass  # The remote has just answered, so the fault is the clone's.
        checked_out = self._clone.create(scratch, self._workspace.template, base)
        if not checked_out:
            return self._clone.update(self._look())
        if not base:
            self._protect(checked_out.branch, checked_out)
        return checked_out

    def _rewrite(self, base: Base, scratch: Path, verified: Verification | None) -> None:
        task, row, workspace = self._task, self._row, self._workspace
        workspace.forget(task.id)
        row.base_branch, row.base_commit = base.branch, base.commit
        row.clone = workspace.clone_name(task)
        self._reporter.step("rewriting")
        overrides = self._job.settings_for(task)
        plan, steps, file = plan_clone(self._clone.path, row.subdirectory, overrides, self._rules)
        self._describe(plan)
        if row.errors:
            raise RepositoryError(describing.errors_in_brief(row))
        is_worth_verifying = task.verify and (steps or plan.open_doubts)
        if is_worth_verifying and (part := self._verify(plan, file, scratch, verified)) != plan:
            plan, steps = part, steps_of(part, self._clone.path)
            self._describe(part)
        if not steps:
            if self._survey and self._survey.tip(task.branch):
                self._notes.append(f"The remote still has the branch {task.branch}.")
            row.status = Status.UNCHANGED
        elif self._job.mode is Mode.DRY_RUN:
            row.status = Status.PATCHED
        else:
            self._reporter.step("committing")
            series = self._series(base, steps)
            if (kept := self._kept_by_reviewer(base, series)) is not None:
                self._commit_reviewed(base, plan, kept, file, scratch)
            else:
                self._record(commit_branch(self._clone, row.branch, series, base.commit), steps)

    def _describe(self, plan: Plan) -> None:
        describing.fill_row(self._row, plan)
        name = self._workspace.patch_name(self._task.id)
        self._row.patch = name if plan.changes else None
        if plan.changes:
            write_whole(self._workspace.root / name, make_patch(plan.changes, plan.base))
        else:
            (self._workspace.root / name).unlink(missing_ok=True)

    def _verify(
        self, plan: Plan, file: SettingsFile, scratch: Path, earlier: Verification | None
    ) -> Plan:
        """The plan that may be committed."""
        accepts = self._job.accept_differences
        # An earlier result may be that of a part of the plan, or of one that went further.
        may_change = asks_to_keep(self._job, file) or plan.open_doubts
        if not earlier or refuse_unverified(earlier, accepts) or may_change:
            self._reporter.step("verifying")
            plan, earlier = verify_clone(plan, self._task, self._job, file, scratch)
        self._row.verification = earlier
        self._remember()
        if cause := refuse_unverified(earlier, accepts):
            raise RepositoryError(cause)
        return plan

    def _series(self, base: Base, steps: list[RuleChanges]) -> Series:
        drafts = [Draft(describing.commit_message(step), step.files) for step in steps]
        campaign = self._job.campaign(self._task)
        return make_series(self._clone, base.commit, drafts, self._row.branch, campaign)

    def _kept_by_reviewer(self, base: Base, series: Series) -> dict[str, str] | None:
        """The commits by rule, if the clone's branch has this series with some of it dropped."""
        clone = self._clone
        if clone.is_new or self._job.redo or not (tip := clone.tip(self._row.branch)):
            return None
        if tip == base.commit and not change_of(clone, tip, self._row.branch):
            return {}  # All were dropped. A branch that was merged would end in one of ours.
        change, kept = made_by_rules(clone, clone.commits_between(base.commit, tip))
        is_a_part = change.work == series.change.work and len(kept) < len(series.commits)
        return kept if is_a_part else None

    def _commit_reviewed(
        self, base: Base, plan: Plan, kept: dict[str, str], file: SettingsFile, scratch: Path
    ) -> None:
        """Leave the branch as it is, and describe and verify what it holds."""
        row, clone = self._row, self._clone
        dropped = {fix.rule for fix in plan.fixes} - kept.keys()
        plan = plan._replace(findings=tuple(f for f in plan.findings if f.rule not in dropped))
        plan = plan.select(plan.fixes)
        steps = steps_of(plan, clone.path)
        self._describe(plan)
        row.notes.append(f"A commit was dropped in the clone: {', '.join(sorted(dropped))}.")
        if not kept:
            row.status, row.verification = Status.UNCHANGED, None
            return
        last = list(kept.values())[-1]
        is_as_planned = {step.rule.name for step in steps} == kept.keys()
        if not (is_as_planned and same_files(clone, self._series(base, steps).commits[-1], last)):
            raise foreign(row.branch, "in the workspace's clone")
        if self._task.verify and self._verify(plan, file, scratch, None) != plan:
            raise RepositoryError("the commits that were kept do not pass verification alone")
        clone.show(row.branch)
        steps.sort(key=lambda step: list(kept).index(step.rule.name))
        self._record(list(kept.values()), steps)

    def _record(self, made: list[str], steps: list[RuleChanges]) -> None:
        row = self._row
        row.commits = [
            Commit(commit, step.rule.name, describing.subject(step))
            for commit, step in zip(made, steps, strict=True)
        ]
        title, body = describing.pull_request(row, steps)
        row.pull_request = PullRequest(title, self._workspace.pull_request_name(row.id))
        write_whole(self._workspace.root / row.pull_request.body_file, body)
        row.status = Status.COMMITTED

    def _push(self) -> None:
        row = self._row
        commits = [commit.id for commit in row.commits]
        if row.reused:
            self._clone.remove_stale_locks()
        if (tip := self._clone.tip(row.branch) or commits[-1]) != commits[-1]:
            row.notes.append("The commits that were added in the clone were pushed too.")
        row.reused = False
        exists = bool(self._survey and self._survey.tip(row.branch))
        pushed = push_branch(
            self._clone,
            self._remote,
            row.branch,
            commits,
            tip,
            exists=exists,
            replaces_any=self._job.redo,
        )
        row.commits = [replace(c, id=new) for c, new in zip(row.commits, pushed, strict=True)]
        row.status = Status.PUSHED
