"""The options that several commands share."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import click

from codemods.cli import terminal
from codemods.cli.overrides import take_overrides
from codemods.cli.request import Request, group_by_settings
from codemods.engine.registry import available_rules, with_rewrites
from codemods.engine.settings_file import COLORS, FORMATS, find_settings_file, read_settings_file
from codemods.rules.base import Rule
from codemods.rules.settings import Settings, parse_policy

_F = TypeVar("_F", bound=Callable[..., Any])
_FILE = click.Path(path_type=Path, readable=False)


def together(*decorators: Callable[[Any], Any]) -> Callable[[_F], _F]:
    def decorate(function: _F) -> _F:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


def rules_here(plugins: Sequence[Path] = ()) -> list[type[Rule]]:
    """With the rewrites of the working directory's settings file."""
    file = read_settings_file(find_settings_file(Path()))
    return with_rewrites(available_rules(plugins), Settings(**file.fields))


def complete_rule(_context: click.Context, _parameter: click.Parameter, start: str) -> list[str]:
    return [rule.name for rule in rules_here() if rule.name.startswith(start)]


color_option = click.option(
    "--color",
    type=click.Choice(COLORS),
    default="auto",
    expose_value=False,
    callback=lambda _context, _parameter, choice: terminal.choose_color(choice),
    help="When to use colour. `auto` honours NO_COLOR.",
)
jobs_option = click.option(
    "--jobs",
    "-j",
    type=click.IntRange(min=1),
    metavar="N",
    help="The most processes to run at once. The output does not depend on it.",
)
plugin_option = click.option(
    "--plugin", type=_FILE, multiple=True, metavar="FILE.py", help="Load your own rules."
)
accept_policy_option = click.option(
    "--accept-policy",
    "accept_policies",
    multiple=True,
    metavar="CMPnnnn",
    callback=lambda _context, _parameter, names: tuple(map(parse_policy, names)),
    help="Take this policy's new behaviour, and what it changes in the build. Repeatable.",
)

rule_options = together(
    click.option(
        "--rule",
        multiple=True,
        metavar="NAME",
        shell_complete=complete_rule,
        help="Run only this rule. Repeatable.",
    ),
    click.option(
        "--skip",
        multiple=True,
        metavar="NAME",
        shell_complete=complete_rule,
        help="Leave this rule out. Repeatable.",
    ),
    click.option(
        "--quote",
        type=click.Choice(["all", "needed"]),
        help="Quote every generator expression (default), or only those that can split.",
    ),
    click.option(
        "--unsafe-fixes/--no-unsafe-fixes",
        default=None,
        help="Also make the changes that a rule is not sure of.",
    ),
    click.option(
        "--target-version",
        metavar="VERSION",
        help="Only upgrade the project to this CMake, such as 3.10 or 3.10...4.4.",
    ),
    accept_policy_option,
    click.option(
        "--remove-option",
        multiple=True,
        metavar="NAME=VALUE",
        help="Only fix an option at this value, and remove the choice. Repeatable.",
    ),
    click.option("--prefix", metavar="PREFIX", help="Put this in front of every option's name."),
    click.option(
        "--rename",
        multiple=True,
        metavar="OLD=NEW",
        help="Rename a cache variable, or with OLD_*=NEW_* many. Repeatable.",
    ),
    click.option(
        "--rename-variable",
        multiple=True,
        metavar="OLD=NEW",
        help="Only rename a normal variable, or with OLD_*=NEW_* many. Repeatable.",
    ),
    click.option(
        "--rename-command",
        multiple=True,
        metavar="OLD=NEW",
        help="Only rename a function or a macro. Repeatable.",
    ),
    click.option(
        "--rename-target",
        multiple=True,
        metavar="OLD=NEW",
        help="Only rename a target; its files keep their names. Repeatable.",
    ),
    click.option("--rename-map", type=_FILE, metavar="FILE", help="Read renames from a TOML file."),
    click.option(
        "--aliases",
        type=click.Choice(["warn", "error", "none"]),
        help="What an old name does: work and warn (default), stop CMake, or nothing.",
    ),
    click.option(
        "--find",
        multiple=True,
        metavar="PATTERN",
        help="Only look for calls such as 'set(<name> <values>...)'.",
    ),
    click.option(
        "--replace",
        multiple=True,
        metavar="TEXT",
        help="What to write for each, such as 'list(APPEND <name> <values>...)'.",
    ),
    click.option(
        "--unless", multiple=True, metavar="PATTERN", help="Leave out these calls. Repeatable."
    ),
    click.option(
        "--exclude",
        multiple=True,
        metavar="GLOB",
        help="Leave out what matches, as in a .gitignore. Repeatable.",
    ),
    plugin_option,
)
"""What the rules do. `take_overrides` reads all of them but `--plugin`."""

run_options = together(
    click.argument("paths", nargs=-1, type=click.Path(readable=False), metavar="[PATH]..."),
    rule_options,
    click.option("--force-exclude", is_flag=True, help="Skip excluded and vendored PATHs too."),
    click.option("--stdin-filename", metavar="PATH", help="The file that `-` stands for."),
    click.option("--save-map", type=_FILE, metavar="FILE", help="Write the renames as a map."),
    click.option("--format", type=click.Choice(FORMATS), help="How to report; text by default."),
    click.option("--stat", is_flag=True, help="Show counts by rule and file instead."),
    color_option,
    jobs_option,
)
"""The options of `apply` and `check`, which `take_request` reads."""


def take_request(options: dict[str, Any]) -> Request:
    """Remove what `run_options` added from `options`, except `jobs`."""
    overrides = take_overrides(options)
    if options.pop("force_exclude"):
        overrides["force_exclude"] = True
    groups = group_by_settings(options["paths"], options["stdin_filename"])
    defaults = groups[0].file.options
    terminal.default_color(defaults.get("color", "auto"))
    options["jobs"] = options["jobs"] or defaults.get("jobs") or os.cpu_count() or 1
    is_plain = options["stat"] or "-" in options["paths"]
    options["format"] = options["format"] or (not is_plain and defaults.get("format")) or "text"
    names = ("paths", "plugin", "stdin_filename", "save_map", "format", "stat")
    return Request(groups, overrides, **{name: options.pop(name) for name in names})
