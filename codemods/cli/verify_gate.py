"""`apply --verify`: whether a plan may be written."""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from codemods.cli import terminal, verify_view
from codemods.cli.formats import json_report
from codemods.cli.request import Request
from codemods.cli.verify_options import take_verify_options
from codemods.engine.passes import Progress
from codemods.engine.plan import Plan
from codemods.verify import Options, Outcome, Result, settled_plan, verified_part

_Step = Callable[[Plan, Options, Progress], tuple[Plan, Result]]


class Gate:
    """Once a plan has been through `verify`, it may be written if the gate `is_open`."""

    def __init__(self, request: Request, options: dict[str, Any]) -> None:
        self._request = request
        self._options = take_verify_options(options, request.groups[0].file)
        self._accepts, self._keeps = options["accept_differences"], options["keep_verified"]
        if self._keeps is None:
            self._keeps = request.defaults.get("keep_verified")

    def settle(self, plan: Plan) -> Plan:
        """For a review, which must show the changes that CMake's answer to the doubts brings."""
        return self._run(settled_plan, plan)[0] if plan.open_doubts else plan

    def verify(self, plan: Plan) -> Plan:
        picks = self._keeps and not self._accepts
        plan, result = self._run(verified_part if picks else settled_plan, plan)
        self._result = result
        self._can_keep = not self._keeps and 0 < len(result.culprits) < len(plan.fixes)
        # With a cause, some configuration was not compared, so its differences were not seen.
        self._can_accept = result.outcome is Outcome.DIFFERENT and not result.cause
        self.is_open = result.passed or (self._accepts and self._can_accept)
        self.exit_status = 0 if self.is_open else verify_view.exit_status(result)
        return plan

    def _run(self, step: _Step, plan: Plan) -> tuple[Plan, Result]:
        options, base = self._options, plan.base
        # The plan's base is the working directory, which may be another project or none.
        paths = [Path(os.path.realpath(path)) for path in self._request.paths or ["."]]
        with suppress(ValueError):  # They are on different drives.
            folders = [path if path.is_dir() else path.parent for path in paths]
            plan = plan._replace(base=Path(os.path.commonpath(folders)))
        if options.source_dir and os.path.isfile(options.source_dir / "CMakeLists.txt"):
            if not os.path.isfile(plan.base / options.source_dir / "CMakeLists.txt"):
                options = options._replace(source_dir=options.source_dir.absolute())
        with verify_view.verifying() as progress:
            plan, result = step(plan, options, progress)
        return plan._replace(base=base), result._replace(base=base)

    def print_json(self, plan: Plan) -> None:
        report = {**json_report(plan), "verification": self._result.as_json(terminal.shown)}
        terminal.write_json(report)

    def show(self, *, dry_run: bool) -> None:
        """Standard output is left alone where it holds a patch or a report for a program."""
        if self._request.format != "json":
            is_free = self._request.format == "text" and (not dry_run or sys.stdout.isatty())
            verify_view.show_differences(self._result, sys.stdout if is_free else sys.stderr)
        verify_view.show_verdict(self._result)
        if not self.is_open and not dry_run:
            how = " To write it anyway, add --accept-differences." if self._can_accept else ""
            how += " To write the other changes, add --keep-verified." if self._can_keep else ""
            terminal.say((f"Nothing was written.{how}", "bold"))
