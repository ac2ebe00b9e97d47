"""Commands and rendering: the only place that prints."""

import errno
import gc
import os
import sys
from typing import NoReturn

from codemods.cli import terminal
from codemods.cli.app import dispatch
from codemods.errors import UsageError

EXIT_INTERRUPTED = 130
EXIT_CLOSED_PIPE = 141


def main() -> NoReturn:
    """The `cmake-codemod` program."""
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # It was closed, so nobody wants to read it.
            setattr(sys, name, open(os.devnull, "w"))  # noqa: SIM115
    if sys.getfilesystemencoding() != "utf-8":
        _start_again_in_utf_8()
    try:
        status = run_command_line(sys.argv[1:])
        sys.stdout.flush()
    except OSError as error:
        status = EXIT_CLOSED_PIPE if _is_closed_pipe(error) else 2
    else:
        gc.freeze()  # Taking every tree apart on the way out would add a fifth to a large run.
        sys.exit(status)
    # Python would report the same fault again when it flushes on its way out.
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(status)


def _start_again_in_utf_8() -> NoReturn:
    """CMake code names files in UTF-8, and Python fixes their encoding when it starts."""
    os.environ.setdefault("PYTHONIOENCODING", sys.stdout.encoding)  # The terminal stays as it is.
    os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])


def run_command_line(arguments: list[str]) -> int:
    """Run one command, and turn whatever a user can cause into a message and an exit status."""
    try:
        terminal.choose_color("auto")
        return dispatch(arguments)
    except UsageError as error:
        terminal.error(str(error))
    except KeyboardInterrupt:
        terminal.say("Interrupted.")
        return EXIT_INTERRUPTED
    except OSError as error:
        if _is_closed_pipe(error):
            raise
        terminal.error(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    return 2


def _is_closed_pipe(error: OSError) -> bool:
    """Windows reports a write to one as an invalid argument."""
    is_invalid = error.errno == errno.EINVAL and not error.filename
    return isinstance(error, BrokenPipeError) or (os.name == "nt" and is_invalid)
