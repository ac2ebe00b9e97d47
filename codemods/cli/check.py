from typing import Any

import click

from codemods.cli.checking import run_check
from codemods.cli.options import run_options, take_request


@click.command()
@run_options
def check(**options: Any) -> int:
    """List findings and write nothing.

    Exits with 1 if `apply` would rewrite something. PATH defaults to the working directory, and
    `-` is standard input.
    """
    return run_check(take_request(options))
