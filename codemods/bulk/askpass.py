"""Puts a time limit on the user's askpass program.

One that prints a token must work, and one that opens a window must not hold the run up. Git runs
this file through a launcher, so it imports only the standard library.
"""

import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

_SECONDS = 5


def launcher(askpass: str) -> str:
    """A script to use as GIT_ASKPASS. Git for Windows runs such scripts too."""
    command = [Path(sys.executable).as_posix(), "-I", Path(__file__).as_posix(), askpass]
    return f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n'


def _ask(command: list[str]) -> int:
    # With a pipe, a child of the program could keep us waiting after the time is up.
    with tempfile.TemporaryFile() as answer:
        try:
            subprocess.run(
                command, stdout=answer, stderr=subprocess.DEVNULL, timeout=_SECONDS, check=True
            )
        except (OSError, subprocess.SubprocessError):
            return 1
        answer.seek(0)
        os.write(1, answer.read())
    return 0


if __name__ == "__main__":
    sys.exit(_ask(sys.argv[1:]))
