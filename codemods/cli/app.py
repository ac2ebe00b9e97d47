"""The group of commands. Each is imported only when it is used."""

import os
from importlib import import_module

import click

from codemods.version import __version__

_PROGRAM = "cmake-codemod"
_COMPLETE = "_CMAKE_CODEMOD_COMPLETE"
_COMMANDS = ("apply", "check", "verify", "bulk", "bulk-merge", "rules", "completion")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name == "completion":
            return completion
        if cmd_name not in _COMMANDS:
            return None
        name = cmd_name.replace("-", "_")
        command: click.Command = getattr(import_module(f"codemods.cli.{name}"), name)
        return command


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name=_PROGRAM, message="%(prog)s %(version)s")
def app() -> None:
    """Refactor CMake without changing what it builds.

    Start with `cmake-codemod apply --dry-run`.
    """


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
def completion(shell: str) -> int:
    """Print a shell's completion script.

    For example, add `eval "$(cmake-codemod completion bash)"` to ~/.bashrc.
    """
    return _complete(f"{shell}_source")


def _complete(instruction: str) -> int:
    from click.shell_completion import shell_complete

    return shell_complete(app, {}, _PROGRAM, _COMPLETE, instruction)


def dispatch(arguments: list[str]) -> int:
    """Run a command and return its exit status. click's own `main` exits 1 on a closed pipe."""
    if instruction := os.environ.get(_COMPLETE):
        return _complete(instruction)
    try:
        with app.make_context(_PROGRAM, list(arguments)) as context:
            return app.invoke(context) or 0
    except click.exceptions.Exit as done:
        return done.exit_code
    except click.Abort:
        raise KeyboardInterrupt from None
    except click.ClickException as error:
        error.show()
        return 2
