import sys
from pathlib import Path

import click

from codemods.cli import terminal
from codemods.cli.options import color_option, complete_rule, plugin_option, rules_here
from codemods.engine.registry import find_rule
from codemods.rules.base import Rule


@click.command()
@click.argument("name", required=False, shell_complete=complete_rule)
@plugin_option
@color_option
def rules(name: str | None, plugin: tuple[Path, ...]) -> None:
    """List the rules, or explain one."""
    known = rules_here(plugin)
    if name is None:
        for rule in known:
            heading = [(rule.name, "bold"), (_when(rule), "dim")]
            terminal.write_lines(sys.stdout, [heading, [f"    {rule.summary()}"]])
    elif sys.stdout.isatty():
        from rich.markdown import Markdown

        terminal.console(sys.stdout).print(Markdown(find_rule(known, name).manual()))
    else:
        terminal.write_bytes(find_rule(known, name).manual().encode())


def _when(rule: type[Rule]) -> str:
    options = [] if rule.is_default else ["--rule"]
    if job := rule.job or rule.joins:
        options.append(f"--{job.replace('_', '-')}")
    joint = " or " if rule.joins else " and "
    return f" (with {joint.join(options)})" if options else ""
