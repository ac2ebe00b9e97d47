"""Runs CMake so that it can always be stopped, with everything that it started."""

import atexit
import errno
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
from typing import NamedTuple

from codemods.language.policies import parse_version
from codemods.project.git import neutral_environment
from codemods.project.programs import find_program, taskkill
from codemods.verify.options import Options
from codemods.verify.result import CannotTellError

_POLL_SECONDS = 0.05
_ERROR = re.compile(
    r"(?m)^CMake Error: Could not read presets(?s:.*)"
    r"|^CMake Error.*(?:\n(?:[ \t].*|Call Stack.*)?$)*"
)
_UNUSED = re.compile(r"Manually-specified variables were not used by the project:\s*?((?:\n .*)+)")
_DISK_FULL = re.compile("No space left on device|Disk quota exceeded")
_LEAST_ROOM = 2**20
_MOST_LINES = 24
_OLDEST, _FIRST_WITH_PRESETS = (3, 16), (3, 19)
_TITLE_SCRIPT = Path(__file__).with_name("reading") / "Title.cmake"


class StoppedError(Exception):
    """The verification has ended, so this run is no longer needed."""


class Answer(NamedTuple):
    errors: str
    """Empty if the tree configures."""
    unused_defines: set[str]


class CMake:
    def __init__(self, name: str, options: Options, scratch: Path, stop: Event) -> None:
        program = find_program(name)
        if not program:
            raise CannotTellError(
                f"cannot find the program '{name}'; install CMake or name it with --cmake"
            )
        self._program, self._timeout, self._stop = program, options.timeout, stop
        self._folder = scratch / "tmp"
        self._folder.mkdir(exist_ok=True)
        self.has_ninja = bool(find_program("ninja"))
        # A preset that names no generator means the usual one, which only on Windows is unreadable.
        takes_ninja = self.has_ninja and (not options.presets or os.name == "nt")
        self._environment = {
            # Both sides must see one time, one order of Python's sets, and no outer repository.
            "SOURCE_DATE_EPOCH": str(int(time.time())),
            "PYTHONHASHSEED": "0",
            **({"CMAKE_GENERATOR": "Ninja"} if takes_ninja else {}),
            **neutral_environment(),
            "GIT_CEILING_DIRECTORIES": str(scratch),
            "PYTHONDONTWRITEBYTECODE": "1",
            "TMPDIR": str(self._folder),
            "CLICOLOR_FORCE": "0",
        }
        said = re.search(r"version (\S+)", self._ask("--version"))
        self.version = parse_version(said[1] if said else "") or ()
        if not self.version:
            raise CannotTellError(f"{self._program} does not say which version of CMake it is")
        if self.version < _OLDEST:
            raise CannotTellError(f"{self._program} is {self}; verifying needs 3.16 or newer")
        # An older CMake takes `--preset` for a folder, and configures without it.
        if options.presets and self.version < _FIRST_WITH_PRESETS:
            raise CannotTellError(f"{self._program} is {self}; --preset needs 3.19 or newer")

    def __str__(self) -> str:
        return f"CMake {'.'.join(map(str, self.version))}"

    def default_generator(self) -> tuple[str, str]:
        """The one that it takes without `-G`, and where that comes from."""
        if generator := self._environment.get("CMAKE_GENERATOR"):
            return generator, "CMAKE_GENERATOR"
        marked = re.search(r"(?m)^\* (.+?)\s*=", self._ask("--help"))
        return marked[1] if marked else "", "CMake's default on this system"

    def title_of(self, policy: str) -> str:
        warning = self._ask(f"-DPOLICY={policy}", "-P", str(_TITLE_SCRIPT))
        title = re.search(r'is not set: (.*?)\s+Run "cmake', warning, re.DOTALL)
        return " ".join(title[1].split()) if title else ""

    def _ask(self, *arguments: str) -> str:
        return self._run(arguments, self._folder, self._folder / "answer")[1]

    def configure(self, source: Path, build: Path, arguments: Sequence[str]) -> Answer:
        # CMake works in the build folder, as projects read what `try_run` wrote from there.
        folders = ["-S", str(source), "-B", str(build)]
        status, log = self._run([*arguments, *folders], build, build.with_suffix(".log"))
        errors = (_errors_in(log) or f"exit status {status}") if status else ""
        return Answer(errors, set(" ".join(_UNUSED.findall(log)).split()))

    def _run(self, arguments: Sequence[str], folder: Path, log: Path) -> tuple[int, str]:
        with log.open("wb") as stream:
            try:
                process = subprocess.Popen(
                    [self._program, *arguments],
                    cwd=folder,
                    env={**self._environment, "PWD": str(folder)},
                    stdin=subprocess.DEVNULL,
                    stdout=stream,
                    stderr=subprocess.STDOUT,
                    start_new_session=True,
                )
            except OSError as error:
                raise CannotTellError(f"cannot run {self._program}: {error.strerror}") from error
            status = self._wait(process)
        said = log.read_bytes().decode(errors="replace")
        # A check that could not write its files looks like one that failed.
        if (
            _DISK_FULL.search(" ".join(said.split()))
            or shutil.disk_usage(folder).free < _LEAST_ROOM
        ):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        if status < 0:
            raise CannotTellError(f"CMake was ended by signal {-status}")
        return status, said

    def _wait(self, process: subprocess.Popen[bytes]) -> int:
        started = time.monotonic()
        kill = partial(_kill_all, process)
        atexit.register(kill)
        try:
            while True:
                with suppress(subprocess.TimeoutExpired):
                    return process.wait(_POLL_SECONDS)
                if self._stop.is_set():
                    raise StoppedError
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
            taskkill(process.pid)
    process.kill()
    process.wait()


def _errors_in(log: str) -> str:
    errors = _ERROR.findall(log.replace("\r\n", "\n"))
    lines = [line for line in "\n".join(dict.fromkeys(errors) or [log]).split("\n") if line.strip()]
    if len(lines) <= _MOST_LINES:
        return "\n".join(lines)
    return "\n".join([*lines[:_MOST_LINES], "..."] if errors else lines[-_MOST_LINES:])
