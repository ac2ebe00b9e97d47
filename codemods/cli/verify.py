import os
import sys
from pathlib import Path
from typing import Any

import click

from codemods.cli import terminal
from codemods.cli.options import accept_policy_option, color_option, jobs_option
from codemods.cli.overrides import take_renames
from codemods.cli.verify_options import take_verify_options, verify_options
from codemods.engine.settings_file import find_settings_file, read_settings_file
from codemods.errors import UsageError

_PATH = click.Path(path_type=Path, readable=False)


@click.command()
@click.argument("folders", nargs=-1, type=_PATH, metavar="BEFORE AFTER")
@click.option("--against", metavar="REV", help="Compare the working tree with a git revision.")
@verify_options
@accept_policy_option
@click.option("--rename", multiple=True, metavar="OLD=NEW", help="A renamed option. Repeatable.")
@click.option("--rename-map", type=_PATH, metavar="FILE", help="Read renames from a TOML file.")
@click.option(
    "--format", type=click.Choice(["text", "json"]), default="text", help="How to report."
)
@color_option
@jobs_option
def verify(folders: tuple[Path, ...], against: str | None, format: str, **options: Any) -> int:
    """Show that two source trees make the same build.

    Configures BEFORE and AFTER with CMake, which runs the project's CMake code, and compares what
    comes out. With --against, give one folder or none. Exits with 0 if they are the same, 1 if
    they differ or only AFTER fails, and 2 if it cannot tell.
    """
    from codemods.cli import verify_view
    from codemods.verify import verify_revision, verify_trees

    if len(folders) not in ((2,) if against is None else (0, 1)):
        raise UsageError("give two folders, BEFORE and AFTER, or --against REV and at most one")
    for folder in folders:
        if not os.path.isdir(folder):
            raise UsageError(f"{folder}: {'not a' if os.path.exists(folder) else 'no such'} folder")
    renames = _whole_renames(options)
    here = folders[-1] if folders else Path()
    chosen = take_verify_options(options, read_settings_file(find_settings_file(here)))
    with verify_view.verifying() as progress:
        if against is None:
            result = verify_trees(folders[0], folders[1], chosen, progress, **renames)
        else:
            result = verify_revision(here, against, chosen, progress, **renames)
    if format == "json":
        terminal.write_json({"version": 1, **result.as_json()})
    else:
        verify_view.show_differences(result, sys.stdout)
    verify_view.show_verdict(result)
    return verify_view.exit_status(result)


def _whole_renames(options: dict[str, Any]) -> dict[str, Any]:
    overrides = take_renames(options)
    renames = {**overrides.get("rename_map", {}), **overrides.get("rename", {})}
    symbols = overrides.get("symbol_map", {})
    old_names = [old for names in (renames, *symbols.values()) for old in names]
    if pattern := next((old for old in old_names if "*" in old), None):
        raise UsageError(f"verify needs whole names, not '{pattern}'; apply --save-map writes them")
    return {"renames": renames, "symbols": symbols}
