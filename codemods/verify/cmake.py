"""Runs CMake so that it can always be stopped, with everything that it started."""

import atexit
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from threading import Event

from codemods.project.git import neutral_environment
from codemods.verify.options import Options
from codemods.verify.result import CannotTellError

_POLL_SECONDS = 0.05
_ERROR = re.compile(
    r"(?m)^CMake Error: Could not read presets(?s:.*)"
    r"|^CMake Error.*(?:\n(?:[ \t].*|Call Stack.*)?$)*"
)
_UNUSED = re.compile(r"Manually-specified variables were not used by the project:\s*?((?:\n .*)+)")
_MOST_LINES = 24


class StoppedError(Exception):
    """The verification has ended, so this run is no longer needed."""


class CMake:
    def __init__(self, options: Options, scratch: Path) -> None:
        program = shutil.which(options.cmake)
        if not program:
            raise CannotTellError(
                f"cannot find the program '{options.cmake}'; install CMake or name it with --cmake"
            )
        self._program, self._timeout = os.path.abspath(program), options.timeout
        self.stop = Event()
        (scratch / "tmp").mkdir()
        self._environment = {
            # Both sides must see one time, one order of Python's sets, and no outer repository.
            "SOURCE_DATE_EPOCH": str(int(time.time())),
            "PYTHONHASHSEED": "0",
            **({"CMAKE_GENERATOR": "Ninja"} if shutil.which("ninja") else {}),
            **neutral_environment(),
            "GIT_CEILING_DIRECTORIES": str(scratch),
            "PYTHONDONTWRITEBYTECODE": "1",
            "TMPDIR": str(scratch / "tmp"),
            "CLICOLOR_FORCE": "0",
        }

    def check_stop(self) -> None:
        if self.stop.is_set():
            raise StoppedError

    def configure(self, source: Path, build: Path, arguments: Sequence[str]) -> str | None:
        """CMake's errors if it fails, else None."""
        log = build.with_suffix(".log")
        with log.open("wb") as stream:
            try:
                process = subprocess.Popen(
                    [self._program, *arguments, "-S", str(source), "-B", str(build)],
                    cwd=build,  # Projects read what `try_run` wrote from there.
                    env={**self._environment, "PWD": str(build)},
                    stdin=subprocess.DEVNULL,
                    stdout=stream,
                    stderr=subprocess.STDOUT,
                    start_new_session=True,
                )
            except OSError as error:
                raise CannotTellError(f"cannot run {self._program}: {error.strerror}") from error
            status = self._wait(process)
        if status < 0:
            raise CannotTellError(f"CMake was ended by signal {-status}")
        if not status:
            return None
        return _errors_in(log.read_bytes().decode(errors="replace")) or f"exit status {status}"

    def unused_defines(self, build: Path) -> set[str]:
        """The names that CMake warned of in the last run in `build`."""
        log = build.with_suffix(".log").read_bytes().decode(errors="replace")
        return set(" ".join(_UNUSED.findall(log)).split())

    def _wait(self, process: subprocess.Popen[bytes]) -> int:
        started = time.monotonic()
        kill = partial(_kill_all, process)
        atexit.register(kill)
        try:
            while True:
                with suppress(subprocess.TimeoutExpired):
                    return process.wait(_POLL_SECONDS)
                self.check_stop()
                if self._timeout and time.monotonic() - started > self._timeout:
                    raise CannotTellError(
                        f"CMake timed out after {self._timeout:g} s; raise --timeout to wait longer"
                    )
        finally:
            kill()
            atexit.unregister(kill)


def _kill_all(process: subprocess.Popen[bytes]) -> None:
    with suppress(OSError):
        if sys.platform != "win32":
            os.killpg(process.pid, signal.SIGKILL)
        elif process.poll() is None:
            command = ["taskkill", "/F", "/T", "/PID", str(process.pid)]
            subprocess.run(command, capture_output=True, check=False)
    process.kill()
    process.wait()


def _errors_in(log: str) -> str:
    errors = _ERROR.findall(log.replace("\r\n", "\n"))
    lines = [line for line in "\n".join(dict.fromkeys(errors) or [log]).split("\n") if line.strip()]
    if len(lines) <= _MOST_LINES:
        return "\n".join(lines)
    return "\n".join([*lines[:_MOST_LINES], "..."] if errors else lines[-_MOST_LINES:])
