from typing import Any

import click

from codemods.cli import report
from codemods.cli.options import run_options, take_request


@click.command()
@run_options
def check(**options: Any) -> int:
    """List findings and write nothing.

    Exits with 1 if `apply` would rewrite something, or a search finds a call. PATH defaults to the
    working directory, and `-` is standard input.
    """
    request = take_request(options)
    plan = request.plan(request.read_stdin())
    request.save_renames(plan, written=False)
    report.show_findings(plan, request, written=False)
    report.show_summary(plan, written=False)
    return 2 if plan.errors else int(any(f.fixed or f.fails_check for f in plan.findings))
