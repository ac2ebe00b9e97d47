"""`apply --verify`: whether a plan may be written."""

import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from codemods.cli import terminal, verify_view
from codemods.cli.formats import json_report
from codemods.cli.request import Request
from codemods.cli.verify_options import take_verify_options
from codemods.engine.plan import Plan
from codemods.verify import Outcome, verified_part, verify_plan


class Gate:
    """`plan` is what may be written if the gate `is_open`."""

    def __init__(self, plan: Plan, request: Request, options: dict[str, Any]) -> None:
        self._request, base = request, plan.base
        chosen = take_verify_options(options, request.groups[0].file)
        accepts, keeps = options["accept_differences"], options["keep_verified"]
        if keeps is None:
            keeps = request.defaults.get("keep_verified")
        # The plan's base is the working directory, which may be another project or none.
        paths = [Path(os.path.realpath(path)) for path in request.paths or ["."]]
        with suppress(ValueError):  # They are on different drives.
            folders = [path if path.is_dir() else path.parent for path in paths]
            plan = plan._replace(base=Path(os.path.commonpath(folders)))
        if chosen.source_dir and os.path.isfile(chosen.source_dir / "CMakeLists.txt"):
            if not os.path.isfile(plan.base / chosen.source_dir / "CMakeLists.txt"):
                chosen = chosen._replace(source_dir=chosen.source_dir.absolute())
        with verify_view.verifying() as progress:
            if keeps and not accepts:
                plan, result = verified_part(plan, chosen, progress)
            else:
                result = verify_plan(plan, chosen, progress)
        self.plan, self._result = plan._replace(base=base), result._replace(base=base)
        self._can_keep = not keeps and 0 < len(result.culprits) < len(plan.fixes)
        # With a cause, some configuration was not compared, so its differences were not seen.
        self._can_accept = result.outcome is Outcome.DIFFERENT and not result.cause
        self.is_open = result.passed or (accepts and self._can_accept)
        self.exit_status = 0 if self.is_open else verify_view.exit_status(result)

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
