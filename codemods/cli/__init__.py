"""Commands and rendering: the only place that prints."""

import os
import sys
from typing import NoReturn

from codemods.cli import terminal
from codemods.errors import UsageError

EXIT_INTERRUPTED = 130
EXIT_CLOSED_PIPE = 141


def main() -> NoReturn:
    """The `cmake-codemod` program."""
    try:
        status = run_command_line(sys.argv[1:])
        sys.stdout.flush()
    except BrokenPipeError:
        status = EXIT_CLOSED_PIPE
    except OSError:
        status = 2
    else:
        sys.exit(status)
    # Python would report the same fault again when it flushes on its way out.
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(status)


def run_command_line(arguments: list[str]) -> int:
    """Run one command, and turn whatever a user can cause into a message and an exit status."""
    from codemods.cli.app import dispatch

    try:
        terminal.choose_color("auto")
        return dispatch(arguments)
    except UsageError as error:
        terminal.error(str(error))
    except KeyboardInterrupt:
        terminal.say("Interrupted.")
        return EXIT_INTERRUPTED
    except BrokenPipeError:
        raise
    except OSError as error:
        terminal.error(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    return 2
