import sys
from typing import Any

import click

from codemods.cli import report, terminal
from codemods.cli.options import run_options, take_request
from codemods.cli.request import Request
from codemods.cli.verify_options import keep_verified_option, refuse_without_verify, verify_options
from codemods.engine.journal import InterruptedRunError
from codemods.engine.patch import make_patch
from codemods.engine.plan import Plan
from codemods.engine.writing import recover, write
from codemods.errors import UsageError


@click.command()
@click.option("--dry-run", "-n", is_flag=True, help="Show the diff, or piped, print a patch.")
@click.option("--interactive", "-i", is_flag=True, help="Accept or reject each change.")
@run_options
@click.option("--verify", is_flag=True, help="First have CMake show that the build stays the same.")
@click.option("--accept-differences", is_flag=True, help="Write even if the build differs.")
@keep_verified_option
@verify_options
def apply(dry_run: bool, interactive: bool, **options: Any) -> int:
    """Rewrite the listfiles below each PATH.

    PATH defaults to the working directory. With `-`, standard input is rewritten to standard
    output. --verify runs the project's CMake code. Exits with 1 if a job, such as
    --target-version, is not carried out in full.
    """
    request = take_request(options)
    has_terminal = sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()
    if interactive and ("-" in request.paths or not has_terminal):
        raise UsageError("--interactive needs a terminal; use --dry-run to see the changes")
    refuse_without_verify(options)
    if options["verify"] and "-" in request.paths:
        raise UsageError("--verify needs a project on disk, not standard input")
    stdin = request.read_stdin()
    if stdin is not None and not dry_run:
        return _filter(request, stdin)
    plan = request.plan(stdin) if dry_run else _plan_after_recovery(request)
    gate = None
    if options["verify"]:
        from codemods.cli.verify_gate import Gate

        gate = Gate(request, options)
    if interactive:
        from codemods.cli.review import review

        plan = review(gate.settle(plan) if gate else plan)
    if gate:
        plan = gate.verify(plan)
    writes = not dry_run and (gate is None or gate.is_open)
    if writes:
        request.refuse_unwritable_map(plan)
        plan = write(plan)
    elif not dry_run:
        plan = plan._replace(findings=tuple(f for f in plan.findings if not f.follows))
    if writes or dry_run:
        request.save_renames(plan, written=writes)
    if gate and request.format == "json":
        gate.print_json(plan)
    elif dry_run:
        _show_dry_run(plan, request)
    else:
        report.show_findings(plan, request, written=writes)
    report.show_summary(plan, written=writes)
    if gate:
        gate.show(dry_run=dry_run)
    return max(_exit_status(plan), gate.exit_status if gate else 0)


def _exit_status(plan: Plan) -> int:
    if plan.errors:
        return 2
    return 1 if plan.held else 0


def _plan_after_recovery(request: Request) -> Plan:
    while True:
        try:
            return request.plan()
        except InterruptedRunError as interrupted:
            for line in recover(interrupted):
                terminal.say((line, "yellow"))


def _filter(request: Request, stdin: bytes) -> int:
    if request.format != "text" or request.stat:
        raise UsageError("`apply -` prints the rewritten file; for a report use `check -`")
    plan = request.plan(stdin)
    request.save_renames(plan, written=True)
    rewritten = plan.changes[0].after if plan.changes else stdin
    terminal.write_bytes(rewritten or b"")
    report.list_left(plan, sys.stderr)
    report.show_summary(plan, written=True)
    return _exit_status(plan)


def _show_dry_run(plan: Plan, request: Request) -> None:
    if request.format != "text" or request.stat:
        report.show_findings(plan, request, written=False)
    elif sys.stdout.isatty() or terminal.uses_color(sys.stdout):
        from codemods.cli.diff_view import show_diff

        show_diff(terminal.console(sys.stdout), plan.changes, plan.fixes, plan.base)
        report.list_left(plan, sys.stdout)
    else:
        terminal.write_bytes(make_patch(plan.changes, plan.base))
        report.list_left(plan, sys.stderr)
        if plan.changes and not plan.base.samefile("."):
            terminal.say(f"The patch applies in {plan.base}.")
