"""What `check` does once its options are read."""

from codemods.cli import report
from codemods.cli.request import Request


def run_check(request: Request) -> int:
    plan = request.plan(request.read_stdin())
    request.save_renames(plan)
    report.show_findings(plan, request, written=False)
    report.show_summary(plan, written=False)
    return 2 if plan.errors else int(bool(plan.fixes))
