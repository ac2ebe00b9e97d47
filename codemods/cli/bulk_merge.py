from pathlib import Path

import click

from codemods.cli import terminal
from codemods.cli.bulk import format_option
from codemods.cli.options import color_option

_PATH = click.Path(path_type=Path, readable=False)


@click.command("bulk-merge")
@click.argument("reports", nargs=-1, required=True, type=_PATH, metavar="REPORT...")
@click.option("--output", "-o", type=_PATH, required=True, metavar="DIR", help="Where to write.")
@format_option
@color_option
def bulk_merge(reports: tuple[Path, ...], output: Path, format: str) -> int:
    """Join the reports of `bulk --shard`.

    Each REPORT is a shard's report.json, or the folder that holds it. Patches and pull request
    texts are copied along.
    """
    from codemods.bulk.merging import merge_reports
    from codemods.cli.bulk_view import show_report

    report, missing_files = merge_reports(reports, output)
    show_report(report, output, format)
    if missing_files:
        number = terminal.count(len(missing_files), "file")
        terminal.say((f"Could not find {number} to copy, such as {missing_files[0]}.", "yellow"))
    return 0 if report.succeeded else 1
