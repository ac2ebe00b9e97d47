"""Which triggers stop a raise, and what a person can do about each."""

from pathlib import Path

from codemods.caching import cached_method
from codemods.model.graphs import reachable
from codemods.project.listfile import Site
from codemods.rules.base import Rule
from codemods.rules.findings import Doubt
from codemods.rules.minimum_version.triggers import Verdict
from codemods.rules.minimum_version.upgrade import AffectedCommand


class Doubts:
    """Those of one build, which CMake enters at `start`."""

    def __init__(self, rule: Rule, start: Site | None = None) -> None:
        self._model, self._settings, self._oldest = rule.model, rule.settings, rule.target.lower
        self._start = start

    def is_accepted(self, command: AffectedCommand) -> bool:
        return command.policy in self._settings.accept_policy

    def stops(self, command: AffectedCommand) -> bool:
        """Whether the command must keep the old behaviour, whatever the other rules do."""
        if command.trigger.unless or self.is_accepted(command):
            return False
        if command.trigger.verdict is Verdict.DOUBT:
            return not (self._settings.unsafe_fixes or self.is_settled(command))
        return command.trigger.verdict is Verdict.BREAKS

    def is_settled(self, command: AffectedCommand) -> bool:
        return self._trial(command) == ""

    def _trial(self, command: AffectedCommand) -> str | None:
        doubt = self.of(command) if self._settings.trials else None
        return self._settings.trials.get(doubt) if doubt else None

    def of(self, command: AffectedCommand) -> Doubt | None:
        trigger = command.trigger
        if trigger.verdict is not Verdict.DOUBT or trigger.unless:
            return None
        lines = [(site.file.path, site.line) for site in (trigger.site, *trigger.also_runs)]
        if trigger.is_visible and trigger.site.definition:
            lines += self._lines_calling(trigger.site.definition)
        if self._start:  # What a shared module does in one project says nothing of another.
            lines.append((self._start.file.path, self._start.line))
        return Doubt(command.policy, tuple(dict.fromkeys(lines)), trigger.is_visible)

    @cached_method
    def _lines_calling(self, definition: Site) -> list[tuple[Path, int]]:
        """A function that one caller tried may still behave differently for another."""
        callers = self._model.callers
        calls = reachable(callers(definition), lambda c: callers(c.unit) if c.definition else ())
        running = (call for call in calls if self._model.can_run(call, self._oldest))
        return [(call.file.path, call.line) for call in running if not call.definition]

    def way_on(self, command: AffectedCommand) -> str:
        """The end of the finding for a command that stops the raise."""
        if command.trigger.verdict is Verdict.BREAKS:
            return ""
        accept = f"--accept-policy {command.policy} takes the new behaviour"
        if why := self._trial(command):
            return f"; --verify did not settle it, as {why}; {accept}"
        if command.trigger.is_visible:
            return f"; --verify lets CMake decide, and {accept}"
        return f"; {accept}"
