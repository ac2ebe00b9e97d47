"""A scratch copy that can hold either tree, and tells what a configure run wrote into it."""

import os
import posixpath
import shutil
import stat
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from codemods.verify.trees import scratch, tripwires
from codemods.verify.trees.git import imitate_repository
from codemods.verify.trees.shortcuts import Shortcut, ShortcutNoticedError
from codemods.verify.trees.stand_ins import StandIns
from codemods.verify.trees.tree import File, Tree

A_FOLDER = b"\0an empty folder"
"""Stands for its content, among the files that a run wrote."""
_STAND_IN = File()
_Signature = tuple[int, ...]


class Layout(NamedTuple):
    """What all copies share, so that only one word in their paths tells them apart."""

    root: Path
    """Where the tree's root lies in a copy."""
    repositories: Mapping[str, Path]
    """The git repositories to imitate, by name."""


class Copy:
    def __init__(self, folder: Path, layout: Layout) -> None:
        self.folder = folder
        self.root = folder / "src" / layout.root
        self.build = folder / "build"
        self.tree: Tree | None = None
        self.stand_ins = StandIns(folder / "stand-ins")
        self._layout = layout
        self._files: dict[str, File] = {}
        self._signatures: dict[str, _Signature] = {}
        self._folder_times: dict[str, int] = {}

    def path(self, name: str) -> str:
        path = f"{self.root}/{name}"
        return os.path.normpath(path) if name[0] == "." or os.sep != "/" else path

    def lay(self, tree: Tree, *, with_stand_ins: bool, check_stop: Callable[[], None]) -> None:
        """Make this a fresh copy of `tree`, writing only the files that differ."""
        scratch.remove(self.build)
        for name in self.tree.left_out if self.tree else ():
            os.unlink(self.path(name))
        wanted = tree.files
        if with_stand_ins:
            wanted = wanted | dict.fromkeys(tree.rarely_read, _STAND_IN)
        for name in [name for name, file in self._files.items() if wanted.get(name) != file]:
            os.unlink(self.path(name))
            del self._files[name]
        repositories = self._layout.repositories
        folders = {*tree.folders, *repositories}
        for name in self._folder_times.keys() - folders:
            if posixpath.basename(name) != "..":
                scratch.remove(Path(self.path(name)))
        for name in sorted(folders - self._folder_times.keys()):
            os.makedirs(self.path(name), exist_ok=True)
        for name, file in wanted.items():
            if name not in self._files:
                check_stop()
                self._write(name, file)
        for name in tree.left_out:
            tripwires.place(self.path(name))
        for name, original in repositories.items():
            if not os.path.lexists(self.path(f"{name}/.git")):
                imitate_repository(original, Path(self.path(name)))
                if self.root.is_relative_to(self.path(name)):
                    # A build folder usually lies in the repository, so git must work there too.
                    pointer = f"gitdir: {self.path(name)}/.git\n"
                    (self.folder / ".git").write_bytes(os.fsencode(pointer))
        self._folder_times = {name: os.stat(self.path(name)).st_mtime_ns for name in folders}
        self.tree = tree

    def _write(self, name: str, file: File) -> None:
        path = self.path(name)
        self._files[name] = file
        if file is _STAND_IN:
            self.stand_ins.place(path)
            return
        if file.link is not None:
            os.symlink(file.link, path, os.path.isdir(os.path.join(path, "..", file.link)))
        elif file.origin and os.access(file.origin, os.R_OK):
            if file.data is None:
                shutil.copyfile(file.origin, path)
            else:
                Path(path).write_bytes(file.data)
            status = os.stat(file.origin)
            os.chmod(path, stat.S_IMODE(status.st_mode) | stat.S_IWUSR)
            os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
        elif file.data is not None:
            Path(path).write_bytes(file.data)
        else:
            del self._files[name]
            return
        self._signatures[name] = _signature(os.lstat(path))

    def take_written(self) -> dict[str, bytes | None]:
        """The source files that the last run wrote or removed (None). `lay` restores them."""
        assert self.tree
        if any(tripwires.is_tripped(self.path(name)) for name in self.tree.left_out):
            raise ShortcutNoticedError(Shortcut.TRIPWIRES)
        if self.stand_ins.were_used():
            raise ShortcutNoticedError(Shortcut.STAND_INS)
        written: dict[str, bytes | None] = {}
        missing = set(self._files)
        for folder, time in list(self._folder_times.items()):
            try:
                was_touched = os.stat(self.path(folder)).st_mtime_ns != time
                entries = list(os.scandir(self.path(folder)))
            except OSError:
                del self._folder_times[folder]
                continue
            start = "" if folder == "." else folder + "/"
            for entry in entries:
                name = start + entry.name
                if self._is_intact(name, entry):
                    missing.discard(name)
                    if was_touched and self._is_output(name):
                        written[name] = self._files[name].read()
                elif name not in self._folder_times and name not in self.tree.left_out:
                    if entry.name != ".git" and not self.root.is_relative_to(entry.path):
                        written |= _take_away(Path(entry.path), name)
        for name in missing:
            del self._files[name]
            written.setdefault(name, None)
        return written

    def _is_intact(self, name: str, entry: os.DirEntry[str]) -> bool:
        if name not in self._files:
            return False
        if self._files[name] is _STAND_IN:
            return entry.inode() in self.stand_ins.inodes
        return _signature(os.lstat(entry.path)) == self._signatures[name]

    def _is_output(self, name: str) -> bool:
        """CMake leaves an output alone that is up to date; only its folder shows the attempt."""
        assert self.tree
        return name + ".in" in self._files or posixpath.basename(name) in self.tree.output_names


def _signature(status: os.stat_result) -> _Signature:
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


def content_of(path: Path) -> bytes:
    """What a file holds, or where a link leads."""
    if path.is_symlink():
        return b"link to " + os.fsencode(os.readlink(path))
    return path.read_bytes() if path.is_file() and os.access(path, os.R_OK) else b""


def _take_away(path: Path, name: str) -> dict[str, bytes | None]:
    taken: dict[str, bytes | None] = {}
    if path.is_symlink() or not path.is_dir():
        taken[name] = content_of(path)
        path.unlink()
        return taken
    for inner in path.rglob("*"):
        relative = inner.relative_to(path)
        if ".git" not in relative.parts and (inner.is_symlink() or not inner.is_dir()):
            taken[f"{name}/{relative.as_posix()}"] = content_of(inner)
    scratch.remove(path)
    return taken or {name: A_FOLDER}
