"""Finds the listfiles below a directory, and says why it sets others aside."""

import enum
import os
import re
import stat
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import compress, filterfalse, pairwise
from operator import attrgetter, methodcaller
from pathlib import Path

from codemods.caching import cached_method
from codemods.errors import FileError
from codemods.project import ignoring


class Aside(enum.Enum):
    """Why a file or folder is not rewritten. The value reads after a count."""

    IGNORED = "ignored by git"
    BUILD = "build output"
    SUBMODULE = "submodule"
    VENDORED = "vendored"
    OUTSIDE_LINK = "link out of the tree"
    UNMADE_LINK = "link checked out as a file"
    EXCLUDED = "excluded"
    TEMPLATE = "template"
    NOT_NAMED = "outside the given paths"
    OTHER_NAME = "not named as a listfile"
    OUTSIDE = "outside the project's tree"
    SUPPRESSED = "marked skip-file"


JOURNAL_NAME = ".cmake-codemod-journal"

_VENDORED = frozenset(
    "thirdparty third-party third_party thirdparties third-parties third_parties "
    "3rdparty 3rd-party 3rd_party 3rdparties 3rd-parties 3rd_parties "
    "vendor vendored vendors extern external externals deps _deps node_modules".split()
)
_RELEASE = re.compile(r"[A-Za-z][\w+-]*-v?\d+\.\d+\.\d+")
_VERSION_CONTROL = frozenset({".git", ".hg", ".svn", ".jj"})
_NAME = attrgetter("name")
_MAY_BE_LISTFILE = methodcaller("endswith", (".cmake", ".txt"))
_GENERATED = frozenset(
    {"cmake_install.cmake", "CTestTestfile.cmake", "CPackConfig.cmake", "CPackSourceConfig.cmake"}
)
_BUILD_FOLDER = re.compile(r"[/\\_-](build|out\b).*[/\\]")
_WRITTEN_BY_CMAKE = re.compile(rb"(?m)^# Generated (by CMake\r?$|CMake target import file)")
_TEMPLATE_NAME = re.compile(
    r"\.(in|h|hh|hpp|hxx|inc|inl|def|c|cc|cpp|cxx|f90|java|py|pl|sh|bat|pc|rc|xml|json|ya?ml|txt"
    r"|html|ini|plist|desktop|service|spec|nsi|iss|wxs|dox|doxyfile)\.cmake$",
    re.IGNORECASE,
)


def is_listfile_name(name: str) -> bool:
    return name.endswith(".cmake") or name.lower() == "cmakelists.txt"


def is_unmade_link(path: Path, text: str) -> bool:
    """Where it may not make a link, as on Windows, git writes the target's path into a file."""
    return "\n" not in text and os.path.isfile(path.parent / text)


def looks_like_template(text: str) -> bool:
    """Whether a `.cmake` file that does not parse is input for `configure_file`."""
    return bool(re.search(r"(?m)^\s*(#\s*cmakedefine|@\w+@|#(ifndef|pragma) \w|Libs: )", text))


def _is_export_file(path: str, root: str) -> bool:
    """For a build folder that has lost its cache. A `build/` may also hold modules of its own."""
    if not _BUILD_FOLDER.search(path[len(root) :].lower()):
        return False
    try:
        with open(path, "rb") as file:
            return bool(_WRITTEN_BY_CMAKE.search(file.read(200)))
    except OSError:
        return False  # Whoever reads it next reports that.


def _why_folder_is_aside(
    folder: str, name: str, present: Sequence[str], in_project: bool
) -> Aside | None:
    if name == "CMakeFiles" or "pyvenv.cfg" in present:
        return Aside.BUILD
    if "CMakeCache.txt" in present and "CMakeLists.txt" not in present:
        return Aside.BUILD
    if ".git" in present and (in_project or os.path.isfile(os.path.join(folder, ".git"))):
        return Aside.SUBMODULE
    if name.lower() in _VENDORED or (in_project and "-" in name and _RELEASE.fullmatch(name)):
        return Aside.VENDORED
    return None


_Folder = tuple[str, str, tuple[str, ...]]
"""Its path, the names in it between slashes, and those of them that are no files."""


class Tree:
    """One walk over `root`. The root itself is always taken."""

    def __init__(
        self, root: Path, excluded: Callable[[str], bool] | None = None, *, whole: bool = False
    ) -> None:
        """`whole` also enters vendored and ignored code, to read it."""
        self.root = root
        self.listfiles: list[Path] = []
        self.aside: dict[Path, Aside] = {}
        self.errors: list[FileError] = []
        self.journals: list[Path] = []
        self.linked: list[Path] = []
        """The listfiles and folders in the tree that a link leads to."""
        self._excluded, self._whole = excluded, whole
        self._folders: list[_Folder] = []
        self._with_gitignore: set[str] = set()
        self._submodules: set[str] = set()
        found = self._walk()
        unreadable = [str(error.path) for error in self.errors]
        ignored = (
            set() if whole else ignoring.ignored(root, found + unreadable, self._with_gitignore)
        )
        self.errors = [error for error in self.errors if str(error.path) not in ignored]
        for path in sorted(set(found)):
            if path in ignored:
                self.aside[Path(path)] = Aside.IGNORED
            elif excluded and excluded(path):
                self.aside[Path(path)] = Aside.EXCLUDED
            elif _is_export_file(path, str(root)):
                self.aside[Path(path)] = Aside.BUILD
            elif _TEMPLATE_NAME.search(path[-20:]):
                self.aside[Path(path)] = Aside.TEMPLATE
            else:
                self.listfiles.append(Path(path))

    @cached_property
    def other_files(self) -> list[str]:
        """Every file that is no listfile, whether or not it is ignored or excluded."""
        paths = []
        for folder, listing, no_files in self._folders:
            for name in sorted(set(listing.split("/")).difference(no_files, [""])):
                if not is_listfile_name(name) or _TEMPLATE_NAME.search(name):
                    paths.append(folder + os.sep + name)
        return paths

    def all_paths(self) -> list[str]:
        paths = []
        for folder, listing, _ in self._folders:
            paths += [folder + os.sep + name for name in listing.split("/") if name]
        return paths

    @cached_method
    def files_named(self, name: str) -> list[Path]:
        entry = f"/{name}/"
        return [Path(folder, name) for folder, listing, _ in self._folders if entry in listing]

    def left_alone(self, paths: list[str]) -> set[str]:
        """Those of `paths` that git ignores or the user excluded."""
        excluded = {path for path in paths if self._excluded and self._excluded(path)}
        return excluded | ignoring.ignored(self.root, paths, self._with_gitignore)

    def _walk(self) -> list[str]:
        root = str(self.root)
        found: list[str] = []
        links: list[str] = []
        pending = [(root, "", ignoring.repository_of(self.root) is not None)]
        while pending:
            folder, name, in_project = pending.pop()
            try:
                entries = list(os.scandir(folder))
            except OSError as error:
                message = f"cannot list this folder: {error.strerror}"
                self.errors.append(FileError(Path(folder), message))
                continue
            # Most folders hold nothing of interest, which a look at all their names together shows.
            names = list(map(_NAME, entries))
            listing = "/".join(["", *names, ""])
            is_notable = "cmake" in listing.lower() or "/." in listing or "pyvenv" in listing
            if name and (
                why := self._why_aside(folder, name, names if is_notable else (), in_project)
            ):
                self.aside[Path(folder)] = why
                continue
            others = _no_files(entries)
            self._folders.append((folder, listing, tuple(map(_NAME, others))))
            if is_notable:
                in_project |= "CMakeLists.txt" in names or not _VERSION_CONTROL.isdisjoint(names)
                for entry in self._listfiles_among(folder, entries, names):
                    (links if entry.is_symlink() else found).append(entry.path)
            for entry in others:
                if is_link(entry):
                    links.append(entry.path)
                elif entry.name not in _VERSION_CONTROL and entry.is_dir():
                    pending.append((entry.path, entry.name, in_project))
        return found + self._follow(links)

    def _listfiles_among(
        self, folder: str, entries: list[os.DirEntry[str]], names: list[str]
    ) -> Iterator[os.DirEntry[str]]:
        if JOURNAL_NAME in names:
            self.journals.append(Path(folder, JOURNAL_NAME))
        if ".gitmodules" in names:
            self._submodules |= ignoring.submodules(folder)
        if ".gitignore" in names:
            self._with_gitignore.add(folder)
        for entry in compress(entries, map(_MAY_BE_LISTFILE, names)):
            if entry.name in _GENERATED and "CMakeFiles" in names:
                self.aside[Path(entry.path)] = Aside.BUILD
            elif is_listfile_name(entry.name) and (entry.is_symlink() or entry.is_file()):
                yield entry

    def _why_aside(
        self, folder: str, name: str, names: Sequence[str], in_project: bool
    ) -> Aside | None:
        why = _why_folder_is_aside(folder, name, names, in_project)
        if self._whole:
            return why if why is Aside.BUILD else None
        if folder in self._submodules:
            return Aside.SUBMODULE
        if not why and self._excluded and self._excluded(folder + os.sep):
            return Aside.EXCLUDED
        return why

    def _follow(self, links: list[str]) -> list[str]:
        """The files that links lead to. A linked folder inside the tree is walked anyway."""
        targets = []
        for link in links:
            is_listfile = is_listfile_name(os.path.basename(link))
            if not is_listfile and not os.path.isdir(link):
                continue
            target = Path(os.path.realpath(link))
            if not target.is_relative_to(self.root):
                self.aside[Path(link)] = Aside.OUTSIDE_LINK
                continue
            if not Path(link).is_relative_to(target):
                self.linked.append(target)
            if os.path.isfile(target) and self.aside.keys().isdisjoint(target.parents):
                targets.append(str(target))
        return targets


def is_link(entry: os.DirEntry[str]) -> bool:
    """Also a junction, which is the link to a folder that Windows lets every user make."""
    if sys.platform == "win32":
        if entry.stat(follow_symlinks=False).st_reparse_tag == stat.IO_REPARSE_TAG_MOUNT_POINT:
            return True
    return entry.is_symlink()


def _no_files(entries: list[os.DirEntry[str]]) -> list[os.DirEntry[str]]:
    try:
        return list(filterfalse(os.DirEntry.is_file, entries))
    except OSError:  # A link that loops.
        return [entry for entry in entries if not entry.is_file(follow_symlinks=False)]


def why_file_is_aside(path: Path, top: Path) -> Aside | None:
    """Why a walk from `top` would not reach `path`, apart from git's and the user's patterns."""
    if _TEMPLATE_NAME.search(path.name):
        return Aside.TEMPLATE
    for folder in path.parents:
        if folder == top or not folder.is_relative_to(top):
            break
        if why := _why_folder_is_aside(str(folder), folder.name, _listing(folder), True):
            return why
    return None


def folder_around(folder: Path) -> Path | None:
    """The nearest folder above with a `CMakeLists.txt` that `folder` may belong to."""
    is_directory = os.path.isfile(os.path.join(folder, "CMakeLists.txt"))
    for inner, outer in pairwise((folder, *folder.parents)):
        if (
            os.path.lexists(os.path.join(inner, ".git"))
            or inner.name.lower() in _VENDORED
            or _RELEASE.fullmatch(inner.name)
        ):
            break
        listfile = os.path.join(outer, "CMakeLists.txt")
        if os.path.isfile(listfile) and (not is_directory or _embeds(listfile)):
            return outer
        if os.path.isfile(os.path.join(outer, "CMakeCache.txt")):
            break
    return None


def top_of(folder: Path) -> Path:
    """The directory of the outermost project that `folder` is part of."""
    while outer := folder_around(folder):
        folder = outer
    return folder


def _embeds(listfile: str) -> bool:
    """Whether a listfile may add subdirectories. Each of them asks, so it is read only once."""
    try:
        status = os.stat(listfile)
        return _may_add_subdirectories(listfile, status.st_mtime_ns, status.st_size)
    except OSError:
        return False


@lru_cache(maxsize=1024)
def _may_add_subdirectories(listfile: str, _written_at: int, _size: int) -> bool:
    text = Path(listfile).read_bytes().lower()
    return b"subdir" in text or re.search(rb"add_\w*(modules?|projects?)\s*\(", text) is not None


def _listing(folder: Path) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []
