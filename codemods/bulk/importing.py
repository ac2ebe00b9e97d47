"""Writes trees and commits through one `git fast-import`. No hook, filter or index takes part."""

import os
import re
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath

from codemods.bulk.failure import RepositoryError
from codemods.bulk.git import GitError, command_line

# fast-import needs a ref to commit to. This one is never stored.
_REF = b"refs/cmake-codemod/import"
_FILE_MODES = (b"100644", b"100755")


class Importer:
    def __init__(self, process: "subprocess.Popen[bytes]", base: str) -> None:
        assert process.stdin and process.stdout
        self._input, self._output = process.stdin, process.stdout
        self._marks: dict[str, bytes] = {}
        self._tree = self._ask(b'ls %s ""\n' % base.encode())[2]

    def _ask(self, commands: bytes) -> list[bytes]:
        self._input.write(commands)
        self._input.flush()
        if not (answer := self._output.readline()):
            raise BrokenPipeError
        return answer.split()

    def write_tree(self, files: Mapping[str, bytes | None]) -> str:
        """The tree before, with these contents. None removes a file."""
        commands = [_commit(b"committer - <-> 0 +0000\n", b"", self._tree)]
        for name, content in files.items():
            if content is None:
                commands.append(b"D %s\n" % _quoted(name))
            else:
                head = b"M %s inline %s\n" % (self._mode(name), _quoted(name))
                commands.append(head + _data(content))
        self._tree = self._ask(b"".join(commands) + b'ls ""\n\n')[2]
        return self._tree.decode()

    def _mode(self, name: str) -> bytes:
        """A file keeps its mode, and must not take the place of a link or a submodule."""
        path = PurePosixPath(name)
        for place in (path, *path.parents[:-1]):
            mode = self._ask(b"ls %s %s\n" % (self._tree, _quoted(str(place))))[0]
            if place == path and mode in _FILE_MODES:
                return mode
            if place != path and mode == b"040000":
                break
            if mode != b"missing":
                raise RepositoryError(f"a rule would change {name}, in a link or a submodule")
        return _FILE_MODES[0]

    def write_commit(self, people: bytes, tree: str, parent: str, message: bytes) -> str:
        """`people` is the lines for author and committer."""
        # Until the import ends, its own commits are known only by their marks.
        source = self._marks.get(parent, parent.encode())
        mark = b":%d" % (len(self._marks) + 1)
        head = b"mark %s\n%s" % (mark, people)
        commit = _commit(head, message, tree.encode(), b"from %s\n" % source)
        made = self._ask(commit + b"\nget-mark %s\n" % mark)[0].decode()
        self._marks[made] = mark
        return made


@contextmanager
def importing(clone: Path, base: str) -> Iterator[Importer]:
    """Other git commands see what was written only after the block."""
    command = command_line(["fast-import", "--quiet", "--done"], clone)
    pipe = subprocess.PIPE
    process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe)
    try:
        with suppress(BrokenPipeError):  # Its own message says why.
            yield Importer(process, base)
    finally:
        errors = process.communicate(b"reset %s\n\ndone\n" % _REF)[1]
    if process.returncode:
        raise GitError("fast-import", errors.decode(errors="replace"))


def _commit(head: bytes, message: bytes, tree: bytes, parent: bytes = b"") -> bytes:
    start = b"reset %s\n\ncommit %s\n" % (_REF, _REF)
    return start + head + _data(message) + parent + b'M 040000 %s ""\n' % tree


def _data(content: bytes) -> bytes:
    return b"data %d\n%s\n" % (len(content), content)


def _quoted(name: str) -> bytes:
    return b'"%s"' % re.sub(rb'["\\\n]', lambda found: b"\\%03o" % found[0][0], os.fsencode(name))
