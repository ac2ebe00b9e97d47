"""One side of a comparison: the files that its copy must hold."""

import os
import posixpath
import re
from collections.abc import Iterable, Mapping
from copy import copy
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from codemods.cst.nodes import decode
from codemods.project.discovery import is_link, is_listfile_name
from codemods.project.project import relative
from codemods.verify.result import CannotTellError
from codemods.verify.trees import neighbours, presets

_PRESET_FILES = ("CMakePresets.json", "CMakeUserPresets.json")
_MOST_FILES_OUTSIDE = 100_000
_MOST_FILES_ON_A_GUESS = 200
_NEVER_COPIED = frozenset({".hg", ".svn", ".jj", "__pycache__"})
_GENERATING = re.compile(r"(?i)\b(?:configure_\w*file\s*\(\s*\S+|OUTPUT)\s+\S*?([\w.+-]+)[\s\")]")
_TEST_DATA = re.compile(r"(^|/)(tests?|testsuite|docs?)/", re.IGNORECASE)


def is_preset_file(name: str) -> bool:
    """Of the names in a tree's `texts`, whether this is one that is not a listfile's."""
    return not is_listfile_name(posixpath.basename(name))


class File(NamedTuple):
    """A file on disk, other content in its place, or a symbolic link."""

    origin: str | None = None
    data: bytes | None = None
    link: str | None = None

    @classmethod
    def at(cls, path: str) -> "File":
        return cls(link=os.readlink(path)) if os.path.islink(path) else cls(path)

    def read(self) -> bytes:
        if self.data is not None:
            return self.data
        try:
            return Path(self.origin).read_bytes() if self.origin else b""
        except OSError:
            return b""


Overlay = Mapping[str, File | None]
"""What differs from the disk, by name. None removes a file."""


class CopyPlace(NamedTuple):
    """Where the copies will be."""

    folder: Path
    has_tripwires: bool
    has_links: bool
    reserved: frozenset[str] = frozenset()
    """Names at which a copy may have its root, so that no neighbour can go there."""


class Tree:
    """The files below `root`, and those outside it that its CMake code reaches for.

    A name is a path from `root` with forward slashes, so those outside start with `../`.
    """

    def __init__(
        self, root: Path, around: Path, arguments: Iterable[str], place: CopyPlace
    ) -> None:
        """`root` is the folder to configure. All of `around`, a monorepo, is taken too."""
        self.root = root
        self.left_out: set[str] = set()
        """The large neighbours that CMake is not expected to look at."""
        self.files: dict[str, File] = {}
        self.folders = {"."}
        self.repositories: dict[str, Path] = {}
        """The folders that hold a `.git`."""
        self.rarely_read: set[str] = set()
        self.texts: dict[str, str] = {}
        """The listfiles and preset files."""
        self._links_out: dict[str, str] = {}
        """The names that are copies of what a link leads to, each with the name of that."""
        self._arguments, self._copy_place = " ".join(arguments), place
        self._taken = {"."}
        self._take(str(root), ".")
        self._take_included_presets()
        self._take_neighbours(seen=set())
        for name in neighbours.up_to(root, around):
            self._take_neighbour(name, guessed=True)

    def with_overlay(self, overlay: Overlay) -> "Tree":
        tree = copy(self)
        tree.files, tree.texts = dict(self.files), dict(self.texts)
        tree.folders, tree.rarely_read = set(self.folders), set(self.rarely_read)
        tree.repositories, tree._taken = dict(self.repositories), set(self._taken)
        tree.left_out, tree._links_out = set(self.left_out), dict(self._links_out)
        for cached in ("code", "output_names"):
            vars(tree).pop(cached, None)
        inside = {n: f for n, f in tree._through_links(overlay).items() if not n.startswith("../")}
        tree._lay_over(inside)
        tree._take_neighbours(seen=self.texts.keys() - inside.keys())
        tree._lay_over({n: f for n, f in tree._through_links(overlay).items() if n not in inside})
        return tree

    def _through_links(self, overlay: Overlay) -> Overlay:
        """A change to a file is also one to each copy that stands for a link to it."""
        copies = {
            link + name.removeprefix(target): file
            for link, target in self._links_out.items()
            if link not in overlay
            for name, file in overlay.items()
            if neighbours.is_within(name, target)
        }
        return {**copies, **overlay}

    def real_name(self, name: str) -> str:
        """The name of the file itself, if `name` reaches it through a link."""
        return self.name_of(os.path.realpath(self.root / name))

    def name_of(self, path: str | Path) -> str:
        return relative(Path(path), self.root)

    def holds(self, name: str) -> bool:
        if os.path.isabs(name):
            return False  # It is on another drive.
        return any(neighbours.is_within(name, top) for top in self._taken)

    @property
    def depth(self) -> int:
        """How many folders above the root the names reach."""
        return max(name.split("/").count("..") for name in self._taken | self.left_out)

    @cached_property
    def code(self) -> str:
        """All listfiles together, without their comments."""
        return "\n".join(neighbours.without_comments(text) for text in self.texts.values())

    @cached_property
    def output_names(self) -> set[str]:
        """The last parts of the paths that the listfiles generate."""
        return set(_GENERATING.findall(self.code))

    def _lay_over(self, overlay: Overlay) -> None:
        emptied = set()
        for name in self.folders.intersection(overlay):
            self._drop_folder(name)
        for name, file in overlay.items():
            self.rarely_read.discard(name)
            if file is None:
                self.files.pop(name, None)
                self.texts.pop(name, None)
                emptied |= set(_parents(name))
            elif self.holds(name) and file.link is not None and not self._copy_place.has_links:
                self._add(name, File(data=os.fsencode(file.link)))  # As git would check it out.
                self.folders |= set(_parents(name))
            elif self.holds(name) and file.link is not None:
                target = self.root / posixpath.dirname(name) / file.link
                if os.path.isabs(file.link) or not self.holds(self.name_of(target)):
                    raise CannotTellError(f"{self.root / name} was a link out of the project")
                self.files[name] = file
                self.folders |= set(_parents(name))
            elif self.holds(name):
                self._add(name, file)
                self.folders |= set(_parents(name))
        if emptied:
            one_per_folder = {name.rpartition("/")[0]: name for name in self.files}.values()
            used = {parent for name in one_per_folder for parent in _parents(name)}
            self.folders -= emptied - used

    def _drop_folder(self, top: str) -> None:
        """Git names a nested repository or a link as a whole, not the files in it."""
        for by_name in (self.files, self.texts, self.repositories, self._links_out):
            for name in [name for name in by_name if neighbours.is_within(name, top)]:
                del by_name[name]
        self.folders = {name for name in self.folders if not neighbours.is_within(name, top)}
        self.rarely_read &= self.files.keys()

    def _add(self, name: str, file: File) -> None:
        self.files[name] = file
        if name in self.texts or name.endswith(_PRESET_FILES) or not is_preset_file(name):
            self.texts[name] = decode(file.read())

    def _take_included_presets(self) -> None:
        """Conan writes some into a build folder, and CMake reads no presets if one is missing."""
        names = [name for name in _PRESET_FILES if name in self.files]
        for name in names:
            path = self.root / name
            for included in presets.included_by(path, self.texts.get(name, ""), self.root):
                inner = self.name_of(included)
                if inner in names or os.path.isabs(inner) or not included.is_file():
                    continue
                names.append(inner)
                if not self.holds(inner):
                    self._take_neighbour(inner, guessed=False)
                elif inner not in self.files and self.real_name(inner) == inner:
                    # Its toolchain file usually lies beside it.
                    self._take(str(included.parent), posixpath.dirname(inner))
                    self.files[inner] = File(str(included))
                    self.folders |= set(_parents(inner))
                self.texts[inner] = decode(File(str(included)).read())

    def _take_neighbours(self, seen: set[str]) -> None:
        while fresh := {name: text for name, text in self.texts.items() if name not in seen}:
            seen |= fresh.keys()
            for name, by in sorted(neighbours.find(self.root, fresh, self._arguments).items()):
                self._take_neighbour(name, guessed=by is None or by.startswith("../"))

    def _take_neighbour(self, name: str, *, guessed: bool) -> None:
        path = os.path.realpath(self.root / name)
        if self.holds(name) or name in self._copy_place.reserved:
            return
        self.folders |= set(_parents(name))
        if guessed and self._copy_place.has_tripwires and _holds_more(path, _MOST_FILES_ON_A_GUESS):
            self.left_out.add(name)
        elif not (guessed and _holds_more(path, _MOST_FILES_OUTSIDE)):
            self.left_out.discard(name)
            self._taken.add(name)
            if self.name_of(path) != name:
                self._links_out[name] = self.name_of(path)
            self._take(path, name)

    def _take(self, path: str, name: str) -> None:
        if os.path.isfile(path):
            self._add(name, File(path))
            return
        outside = 0
        pending: list[tuple[str, str, tuple[str, ...]]] = [(path, name, (path,))]
        while pending:
            folder, prefix, tops = pending.pop()
            entries = self._entries(folder)
            if entries is None:
                continue
            if name != "." or len(tops) > 1:
                outside += len(entries)
            if outside > _MOST_FILES_OUTSIDE:
                raise CannotTellError(
                    f"the project reaches for {tops[-1]}, which is too large to copy"
                )
            self.folders.add(prefix)
            start = "" if prefix == "." else prefix + "/"
            is_data = not any(is_listfile_name(e.name) for e in entries)
            is_data = is_data and _TEST_DATA.search(start) is not None
            for entry in entries:
                child = start + entry.name
                if entry.name == ".git":
                    self.repositories[prefix] = Path(folder)
                elif is_link(entry):
                    if target := self._take_link(entry.path, child, tops):
                        pending.append((target, child, (*tops, target)))
                elif entry.is_dir():
                    if entry.path != str(self.root):
                        pending.append((entry.path, child, tops))
                elif entry.is_file():
                    self._add(child, File(entry.path))
                    if len(tops) > 1 or (is_data and not child.endswith(".in")):
                        self.rarely_read.add(child)

    def _entries(self, folder: str) -> list[os.DirEntry[str]] | None:
        """What a folder holds apart from build output, or None if it is build output itself."""
        try:
            with os.scandir(folder) as scan:
                entries = {entry.name: entry for entry in scan if entry.name not in _NEVER_COPIED}
        except OSError:
            return None
        if folder == str(self._copy_place.folder):
            return None
        if "CMakeCache.txt" in entries and "CMakeFiles" in entries:
            if "CMakeLists.txt" not in entries:
                return None
            del entries["CMakeCache.txt"], entries["CMakeFiles"]
        return list(entries.values())

    def _take_link(self, path: str, name: str, tops: tuple[str, ...]) -> str | None:
        """No link may lead out of the copy. Returns a folder to copy in the link's place."""
        target = os.path.realpath(path)
        if Path(target).is_relative_to(self.root) and self._copy_place.has_links:
            start = os.path.dirname(os.path.normpath(self.root / name))
            self.files[name] = File(link=os.path.relpath(target, start))
            return None
        if any(Path(top).is_relative_to(target) for top in (*tops, path)):
            return None  # A loop.
        self._links_out[name] = self.name_of(target)
        if os.path.isfile(target):
            self._add(name, File(target))
        return target if os.path.isdir(target) else None


def _holds_more(path: str, entries: int) -> bool:
    counts = accumulate(len(folders) + len(files) for _, folders, files in os.walk(path))
    return any(count > entries for count in counts)


def _parents(name: str) -> Iterable[str]:
    while name := posixpath.dirname(name):
        yield name
