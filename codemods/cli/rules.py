import sys
from pathlib import Path

import click

from codemods.cli import terminal
from codemods.cli.options import color_option, complete_rule, plugin_option
from codemods.engine.registry import available_rules, find_rule


@click.command()
@click.argument("name", required=False, shell_complete=complete_rule)
@plugin_option
@color_option
def rules(name: str | None, plugin: tuple[Path, ...]) -> None:
    """List the rules, or explain one."""
    known = available_rules(plugin)
    if name is None:
        lines = [line for r in known for line in ([(r.name, "bold")], [f"    {r.summary()}"])]
        terminal.write_lines(sys.stdout, lines)
    elif sys.stdout.isatty():
        from rich.markdown import Markdown

        terminal.console(sys.stdout).print(Markdown(find_rule(known, name).manual()))
    else:
        terminal.write_bytes(find_rule(known, name).manual().encode())
