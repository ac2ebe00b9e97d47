"""The options of every command that can verify."""

import math
import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from codemods.cli.options import together
from codemods.engine.settings_file import SettingsFile
from codemods.errors import UsageError

if TYPE_CHECKING:
    from codemods.verify import Options

_FLAGS = {
    "cmake": "--cmake",
    "defines": "-D",
    "presets": "--preset",
    "generator": "-G",
    "source_dir": "--source-dir",
    "timeout": "--timeout",
    "flip_options": "--flip-options",
}
"""The flag for each key that `verify_options` adds."""


def _check_defines(
    _context: click.Context, _parameter: click.Parameter, defines: tuple[str, ...]
) -> tuple[str, ...]:
    for define in defines:
        if define.find("=") < 1:
            raise click.BadParameter(f"it takes NAME=VALUE, not {define!r}")
    return defines


def _check_timeout(
    _context: click.Context, _parameter: click.Parameter, seconds: float | None
) -> float | None:
    if seconds is not None and not 0 < seconds < math.inf:
        raise click.BadParameter("it takes a number of seconds above 0")
    return seconds


verify_options = together(
    click.option(
        "--cmake", multiple=True, metavar="PATH", help="A CMake to verify with. Repeatable."
    ),
    click.option(
        "-D",
        "defines",
        multiple=True,
        metavar="NAME=VALUE",
        callback=_check_defines,
        help="Set a cache entry on both sides. Repeatable.",
    ),
    click.option(
        "--preset",
        "presets",
        multiple=True,
        metavar="NAME",
        help="Verify this configure preset. Repeatable.",
    ),
    click.option("-G", "generator", metavar="GENERATOR", help="A Ninja or Makefile generator."),
    click.option(
        "--source-dir",
        type=click.Path(path_type=Path, readable=False),
        metavar="DIR",
        help="The folder to configure, in a monorepo.",
    ),
    click.option(
        "--timeout",
        type=float,
        metavar="SECONDS",
        callback=_check_timeout,
        help="The longest that one configure run may take.",
    ),
    click.option("--flip-options", is_flag=True, help="Flip each renamed option by itself."),
)
"""`take_verify_options` reads these. A command adds `--jobs` and `--accept-policy` itself."""


keep_verified_option = click.option(
    "--keep-verified/--no-keep-verified",
    default=None,
    help="Keep the changes that leave the build the same, and report the others.",
)


def refuse_without_verify(options: dict[str, Any]) -> None:
    gates = {"accept_differences": "--accept-differences", "keep_verified": "--keep-verified"}
    for name, flag in (_FLAGS | gates).items():
        if options[name] and not options["verify"]:
            raise UsageError(f"{flag} needs --verify")


def take_verify_options(options: dict[str, Any], file: SettingsFile) -> "Options":
    """Remove what `verify_options` added from `options`. `jobs` is read, and stays."""
    from codemods.verify import Options

    given = {"accept_policies": options["accept_policies"] or file.options.get("accept_policy", ())}
    if file.path and (programs := file.options.get("cmake")):
        given["cmake"] = [str(file.path.parent / p) if os.path.dirname(p) else p for p in programs]
    given |= {name: value for name in _FLAGS if (value := options.pop(name))}
    return Options(jobs=options.get("jobs"), **given)
