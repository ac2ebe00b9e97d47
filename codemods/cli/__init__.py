"""Commands and rendering: the only place that prints."""

import gc
import os
import sys
from typing import NoReturn

from codemods.cli import terminal
from codemods.errors import UsageError

EXIT_INTERRUPTED = 130
EXIT_CLOSED_PIPE = 141


def main() -> NoReturn:
    """The `cmake-codemod` program."""
    if sys.argv[1:2] in (["apply"], ["check"]):
        gc.disable()  # These keep their trees to the end, so collecting only costs time.
    try:
        status = run_command_line(sys.argv[1:])
        sys.stdout.flush()
    except BrokenPipeError:
        status = EXIT_CLOSED_PIPE
    except OSError:
        status = 2
    else:
        gc.freeze()  # Spares the way out a search through every tree.
        sys.exit(status)
    # Python would report the same fault again when it flushes on its way out.
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(status)


def run_command_line(arguments: list[str]) -> int:
    """Run one command, and turn whatever a user can cause into a message and an exit status."""
    try:
        terminal.choose_color("auto")
        return _dispatch(arguments)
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


def _dispatch(arguments: list[str]) -> int:
    paths = [argument for argument in arguments[1:] if argument != "--force-exclude"]
    if arguments[:1] == ["check"] and not any(path.startswith("-") for path in paths):
        # This is how a commit hook calls, and importing click would be a fifth of its time.
        from codemods.cli.checking import run_check
        from codemods.cli.request import Request, defaults_for

        defaults = defaults_for(paths)
        overrides = {"jobs": defaults["jobs"]}
        if "--force-exclude" in arguments:
            overrides["force_exclude"] = True
        return run_check(Request(paths, overrides, format=defaults["format"]))
    from codemods.cli.app import dispatch

    return dispatch(arguments)
