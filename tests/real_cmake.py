"""Asks real CMake what a project does."""

import json
import re
import shlex
import subprocess
from functools import cache
from pathlib import Path
from tempfile import mkdtemp

from tests.support import CMAKE


@cache
def version():
    text = subprocess.run([CMAKE, "--version"], capture_output=True, text=True, check=True).stdout
    return tuple(map(int, re.search(r"(\d+)\.(\d+)", text).groups()))


class Build:
    """A build directory beside the sources."""

    def __init__(self, source, cmake=CMAKE, generator="Ninja"):
        self.cmake, self.generator = cmake, generator
        self.source = Path(source).resolve()
        self.folder = Path(mkdtemp(prefix="build", dir=self.source.parent))

    def configure(self, *flags, succeeds=True):
        command = [self.cmake, str(self.source), f"-G{self.generator}", *flags]
        # A compiler that is taken to work is not tried, which halves the time.
        command += ["-DCMAKE_EXPORT_COMPILE_COMMANDS=1", "-DCMAKE_C_ABI_COMPILED=1"]
        command += ["-DCMAKE_C_COMPILER_WORKS=1"]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, text=True, timeout=100)
        unused = r"(?s)CMake Warning[^\n]*\n *Manually-specified variables.*"
        self.output, self.warnings = done.stdout, " ".join(re.sub(unused, "", done.stderr).split())
        self.succeeded = done.returncode == 0
        assert succeeds is None or self.succeeded == succeeds, done.stderr
        return self

    def _files(self, pattern):
        return sorted(path for path in self.folder.rglob(pattern) if "CMakeFiles" not in path.parts)

    @property
    def seen(self):
        """The messages that start with "seen", and the files that end in `.out`."""
        lines = re.findall(r"(?m)^-- seen ?(.*)$", self.output)
        lines += [" ".join(p.read_text().split()) for p in self._files("*.out")]
        return " | ".join(lines)

    @property
    def cache(self):
        text = (self.folder / "CMakeCache.txt").read_text()
        return dict(re.findall(r"(?m)^([\w-]+):\w+=(.*)$", text))

    def flags(self, source="m.c"):
        entries = json.loads((self.folder / "compile_commands.json").read_text())
        words = shlex.split(next(e["command"] for e in entries if e["file"].endswith(source)))
        return words[1 : words.index("-o")]

    @property
    def generated(self):
        """The build files, without what depends on the listfiles' own names and lines."""
        patterns = ("build.ninja", "CTestTestfile.cmake", "cmake_install.cmake", "*.out")
        paths = [path for pattern in patterns for path in self._files(pattern)]
        text = "\n\n".join(path.read_text() for path in paths)
        for folder, name in ((self.folder, "BUILD"), (self.source, "SOURCE")):
            for spelling in (str(folder), folder.as_posix()):
                text = text.replace(spelling, name).replace(spelling.replace(":", "$:"), name)
        text = text.replace(f"../{self.source.name}", "SOURCE")
        lines = [line for line in text.split("\n") if not re.search(r"^#|TRACE|CMakeCache", line)]
        return sorted(filter(None, (part.strip() for part in "\n".join(lines).split("\n\n"))))


def configure(source, *flags, succeeds=True, cmake=CMAKE, generator="Ninja"):
    return Build(source, cmake, generator).configure(*flags, succeeds=succeeds)
