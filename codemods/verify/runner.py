"""Configures either tree in a scratch copy, several at a time."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from threading import Condition, Event
from typing import NamedTuple

from codemods.verify.cmake import Answer, CMake, StoppedError
from codemods.verify.options import Options
from codemods.verify.reading import file_api, interfaces, trace
from codemods.verify.reading.files import FileReader
from codemods.verify.reading.output import Output
from codemods.verify.reading.snapshot import Snapshot, take_snapshot
from codemods.verify.result import CannotTellError
from codemods.verify.sides import Sides
from codemods.verify.trees import stand_ins
from codemods.verify.trees.copy import Copy
from codemods.verify.trees.tree import Tree

_MARKER = "cmakecodemodcopy{:02x}"
_COMMON_MARKER = "cmakecodemodcopyzz"
MOST_COPIES = 16


class Request(NamedTuple):
    tree: Tree
    cmake: CMake
    preset: str | None
    defines: Sequence[str]
    is_repeated: bool = False
    """Whether to configure once more, without the `-D` arguments, as a build does after an edit."""


class Run(NamedTuple):
    request: Request
    copy: Copy
    snapshot: Snapshot | None
    errors: str
    unused_defines: set[str]
    trace: trace.Trace


class Runner:
    def __init__(
        self, sides: Sides, options: Options, scratch: Path, stop: Event, *, with_stand_ins: bool
    ) -> None:
        self.sides, self.stop = sides, stop
        self.jobs = min(options.jobs or os.cpu_count() or 1, MOST_COPIES)
        self.activity, self.finished, self.planned = "Copying the sources", 0, 0
        self._common = Copy(scratch / _COMMON_MARKER, sides.layout)
        self._free = [Copy(scratch / _MARKER.format(n), sides.layout) for n in range(self.jobs)]
        self._released = Condition()
        self._generator = ["-G", options.generator] if options.generator else []
        self._with_stand_ins = (
            with_stand_ins
            and len(sides.after.rarely_read) >= stand_ins.WORTHWHILE_FROM
            and self._common.stand_ins.work_here()
        )
        self._hook = interfaces.hook_arguments(f"{sides.before.code} {sides.after.code}")
        # A trace names a link, not the file that it leads to.
        links = (
            name
            for name, file in sides.after.files.items()
            if file.link and name.endswith(".cmake")
        )
        doubted = [path.name for doubt in sides.doubts for path, _ in doubt.lines]
        self._traced = [*sides.changed, *links, *doubted]

    def path(self, name: str) -> str:
        """The path that snapshots have for a file of the tree."""
        return Path(self._common.path(name)).as_posix()

    def shown(self, text: str) -> str:
        """`text` with `<source>` and `<build>` for the scratch folders."""
        text = re.sub(r"cmakecodemodcopy\w\w", _COMMON_MARKER, text)
        folder, name = Path(self.path(".")), "<source>"
        while folder != self._common.folder:
            for spelled in {folder.as_posix(), str(folder)}:
                text = re.sub(re.escape(spelled) + r"(?![\w.+-])", name, text)
            folder, name = folder.parent, name + "/.."
        build = self._common.build
        return text.replace(build.as_posix(), "<build>").replace(str(build), "<build>")

    def run(self, request: Request, copy: Copy | None = None) -> Run:
        """Blocks until a copy is free, or that very copy."""
        with self._borrow(request.tree, copy) as copy:
            copy.lay(request.tree, with_stand_ins=self._with_stand_ins, check_stop=self._check_stop)
            if not self.finished:
                self.activity = "Configuring"
            log = copy.folder / "trace"
            errors, unused = self._configure(request, copy, log)
            written = copy.take_written()
            snapshot = None if errors else self._read(request.tree, copy, written)
            self.finished += 1
            traced = trace.read_trace(log, copy.root, copy.build)
            return Run(request, copy, snapshot, self.shown(errors), unused, traced)

    def _check_stop(self) -> None:
        if self.stop.is_set():
            raise StoppedError

    @contextmanager
    def _borrow(self, tree: Tree, wanted: Copy | None) -> Iterator[Copy]:
        with self._released:
            self._released.wait_for(lambda: wanted in self._free if wanted else self._free)
            copy = wanted or min(self._free, key=lambda c: (c.tree is not tree, bool(c.tree)))
            self._free.remove(copy)
        try:
            self._check_stop()
            yield copy
        except BaseException:
            self.stop.set()  # The copy is in no known state.
            raise
        finally:
            with self._released:
                self._free.append(copy)
                self._released.notify_all()

    def _configure(self, request: Request, copy: Copy, log: Path) -> Answer:
        file_api.request(copy.build)
        log.unlink(missing_ok=True)
        arguments = [f"--preset={request.preset}"] if request.preset else []
        arguments += [*self._generator, *trace.arguments(log, self._traced)]
        defines = [f"-D{self._into(copy, define)}" for define in request.defines]
        answer = request.cmake.configure(copy.root, copy.build, [*arguments, *defines, *self._hook])
        if request.is_repeated and not answer.errors:
            interfaces.forget_records(copy.build)
            again = request.cmake.configure(copy.root, copy.build, arguments)
            return answer._replace(errors=again.errors)
        return answer

    def _into(self, copy: Copy, define: str) -> str:
        """A path into either tree means that file of the side being configured."""
        name, _, value = define.partition("=")

        def moved(item: str) -> str:
            # CMake would look for these from the scratch folders.
            if item and (item.startswith(("./", "../")) or name.startswith("CMAKE_TOOLCHAIN_FILE")):
                places = (start / item for start in (self.sides.after.root, Path.cwd()))
                item = next((str(place) for place in places if place.exists()), item)
            path = Path(os.path.realpath(item))
            for tree in (self.sides.after, self.sides.before) if os.path.isabs(item) else ():
                if path.anchor == tree.root.anchor and tree.holds(inner := tree.name_of(path)):
                    if inner in tree.files or inner in tree.folders or not path.exists():
                        return Path(copy.path(inner)).as_posix()
            return item

        return f"{name}={';'.join(map(moved, value.split(';')))}"

    def _read(self, tree: Tree, copy: Copy, written: dict[str, bytes | None]) -> Snapshot:
        output = Output(copy.build, copy.folder.name, _COMMON_MARKER)
        helpers = set(map(self.path, self.sides.helpers))
        names = (self.sides.modules | self.sides.helpers | self.sides.documents) & tree.files.keys()
        copied = {data: self.path(n) for n in sorted(names) if (data := tree.files[n].read())}
        neutral = {output.neutral_name(n): d and output.neutral(d) for n, d in written.items()}
        reader = FileReader(output, helpers, copied, self.sides.is_edited)
        snapshot = take_snapshot(output, reader, neutral, helpers)
        return snapshot._replace(inputs=self._behind_links(snapshot.inputs, tree, copy))

    def _behind_links(self, inputs: set[str], tree: Tree, copy: Copy) -> set[str]:
        """`inputs` and the files that they lead to. None may be a changed file's original."""
        own = {path for path in inputs if _COMMON_MARKER in path}
        outside = set(map(os.path.realpath, inputs - own))
        for root in {self.sides.before.root, self.sides.after.root}:
            for name in self.sides.changed:
                if (path := os.path.normpath(root / name)) in outside:
                    raise CannotTellError(
                        f"CMake read {path} by its absolute path, not from the copy"
                    )
        real = (os.path.realpath(path.replace(_COMMON_MARKER, copy.folder.name)) for path in own)
        names = {Path(os.path.relpath(path, copy.root)).as_posix() for path in real}
        names |= set(map(tree.real_name, names.intersection(self.sides.changed)))
        return inputs | set(map(self.path, names))
