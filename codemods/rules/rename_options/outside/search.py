"""Finds names in all the files of a project that are no listfiles."""

import marshal
import sys
from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING
from zlib import compress

from codemods.cst.nodes import decode
from codemods.cst.parser import MAX_BYTES
from codemods.rules.rename_options.outside import sifting

if TYPE_CHECKING:
    from subprocess import Popen

_FILES_FOR_A_WORKER = 1500


class Search:
    """In a large tree, workers start on it at once, while the caller does something else."""

    def __init__(self, paths: Sequence[str], names: Collection[str], jobs: int) -> None:
        self.paths, self.names = paths, list(names)
        count = min(jobs - 1, len(paths) // _FILES_FOR_A_WORKER)
        shares = [paths[first::count] for first in range(count)]
        self._shares = [(share, self._start(share)) for share in shares] or [(paths, None)]

    def _start(self, paths: Sequence[str]) -> "Popen[bytes] | None":
        from subprocess import DEVNULL, PIPE, Popen

        try:
            command = [sys.executable, "-I", "-S", sifting.__file__]
            worker = Popen(command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL)
        except OSError:
            return None
        assert worker.stdin
        with suppress(OSError), worker.stdin:
            # Compressed, most requests fit into the pipe, so this need not wait for the start-up.
            worker.stdin.write(compress(marshal.dumps((list(paths), self.names, MAX_BYTES)), 1))
        return worker

    def _sifted(self, paths: Sequence[str], worker: "Popen[bytes] | None") -> dict[str, set[str]]:
        if worker and worker.stdout:
            with worker:
                answer = worker.stdout.read()
            if worker.returncode == 0:
                return dict(marshal.loads(answer))
        # This also makes up for a worker that failed.
        return sifting.sift(paths, self.names, MAX_BYTES)

    def texts(self) -> dict[str, dict[Path, str]]:
        """For each name, the text files that hold it."""
        found = [item for share in self._shares for item in self._sifted(*share).items()]
        texts: dict[str, dict[Path, str]] = defaultdict(dict)
        for spelled, names in sorted(found):
            path, text = Path(spelled), read_text(spelled)
            for name in names:
                texts[name][path] = text
        return texts


def read_text(path: str) -> str:
    return decode(sifting.read_data(path, MAX_BYTES))
