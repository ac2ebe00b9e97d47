"""Finds names in all the files of a project that are no listfiles."""

import marshal
import sys
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING
from zlib import compress

from codemods.cst.nodes import decode, encode
from codemods.cst.parser import MAX_BYTES
from codemods.project import name_scanner
from codemods.project.project import Project

if TYPE_CHECKING:
    from subprocess import Popen

_FILES_FOR_A_WORKER = 1500


class FileSearch:
    """One pass over the files serves any number of names, so ask for them together."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._running: list[_Search] = []
        self._texts: dict[str, dict[Path, str]] = {}

    def start(self, names: Collection[str], jobs: int = 1) -> None:
        if new := [name for name in dict.fromkeys(names) if name not in self._texts]:
            paths = [path for tree in self._project.trees for path in tree.other_files]
            self._running.append(_Search(paths, new, jobs))
            self._texts |= {name: {} for name in new}

    def texts(self, name: str, more: Mapping[Path, str]) -> Mapping[Path, str]:
        """The files below the given paths, and among `more`, that hold the name."""
        self.start([name])
        while self._running:
            search = self._running.pop()
            for found, texts in search.texts().items():
                self._texts[found] = texts
                self._project.other_texts |= texts
            wanted = name_scanner.Names(search.names)
            for path, text in more.items():
                for found in wanted.in_data(encode(text)):
                    self._texts[found][path] = text
        return self._texts[name]


class _Search:
    """In a large tree, workers start on it at once, while the caller does something else."""

    def __init__(self, paths: Sequence[str], names: Collection[str], jobs: int) -> None:
        self.paths, self.names = paths, list(names)
        count = min(jobs - 1, len(paths) // _FILES_FOR_A_WORKER)
        shares = [paths[first::count] for first in range(count)]
        self._shares = [(share, self._start(share)) for share in shares] or [(paths, None)]

    def _start(self, paths: Sequence[str]) -> "Popen[bytes] | None":
        from subprocess import DEVNULL, PIPE, Popen

        try:
            command = [sys.executable, "-I", "-S", name_scanner.__file__]
            worker = Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL)
        except OSError:
            return None
        assert worker.stdin
        with suppress(OSError), worker.stdin:
            # Compressed, most requests fit into the pipe, so this need not wait for the start-up.
            worker.stdin.write(compress(marshal.dumps((list(paths), self.names, MAX_BYTES)), 1))
        return worker

    def _scanned(self, paths: Sequence[str], worker: "Popen[bytes] | None") -> dict[str, set[str]]:
        if worker and worker.stdout:
            with worker:
                answer = worker.stdout.read()
            if worker.returncode == 0:
                return dict(marshal.loads(answer))
        # This also makes up for a worker that failed.
        return name_scanner.scan(paths, self.names, MAX_BYTES)

    def texts(self) -> dict[str, dict[Path, str]]:
        """For each name, the text files that hold it."""
        found = [item for share in self._shares for item in self._scanned(*share).items()]
        texts: dict[str, dict[Path, str]] = defaultdict(dict)
        for spelled, names in sorted(found):
            path, text = Path(spelled), read_text(spelled)
            for name in names:
                texts[name][path] = text
        return texts


def read_text(path: str) -> str:
    return decode(name_scanner.read_data(path, MAX_BYTES))
