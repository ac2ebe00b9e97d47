"""The files of one run: those to rewrite, and those around them that may only be read."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from copy import copy
from functools import cached_property
from pathlib import Path

from codemods.caching import cached_method
from codemods.errors import FileError, UsageError
from codemods.language.policies import Version, parse_version
from codemods.project import discovery, ignoring, suppression
from codemods.project.discovery import Aside, Tree
from codemods.project.letter_case import Spellings
from codemods.project.listfile import Listfile, Site
from codemods.project.roots import Root, minimums_in
from codemods.project.searches import Searches, by_path


class Project(Searches):
    """`files` may be rewritten. `all_files` adds the rest of their projects, read on demand.

    Paths are absolute, with links resolved. `base` is what they are shown relative to.
    """

    def __init__(
        self,
        paths: Sequence[Path],
        exclude: Sequence[str] = (),
        exclude_base: Path | None = None,
        force_exclude: bool = False,
        texts: Mapping[Path, str] | None = None,
        fence: Path | None = None,
    ) -> None:
        """`texts` stands in for what is on disk, as an editor's unsaved buffer does.

        Code that the project adds is read wherever it lies, but not outside `fence`.
        """
        self._texts, self._fence = dict(texts or {}), fence
        self.paths = [Path(os.path.realpath(path)) for path in paths]
        self.base = common_base(self.paths)
        self.trees: list[Tree] = []
        self.aside: dict[Path, Aside] = {}
        self._files: dict[Path, Listfile] = {}
        self._forget()
        self.other_texts: dict[Path, str] = {}
        """Files besides listfiles, as they were when they were searched."""
        self.shared: dict[str, object] = {}
        """What all rules of a run share, by a key that the layers above choose."""
        self._spellings = Spellings(self.paths)
        folders = [path for path in self.paths if os.path.isdir(path)]
        bases = [exclude_base] if exclude_base else [self.base, *folders]
        self._excluded = ignoring.excluder(exclude, bases)
        for given, path in zip(paths, self.paths, strict=True):
            if path not in self._texts and not (os.path.isdir(path) or os.path.isfile(path)):
                cause = "not a regular file" if os.path.exists(path) else "no such file or folder"
                raise UsageError(f"{given}: {cause}")
            if path in folders:
                self.trees.append(tree := Tree(path, self._excluded))
                self.aside |= tree.aside
                for listfile in tree.listfiles:
                    self._take(listfile)
            elif force_exclude and (why := self._why_excluded(path)):
                self.aside[path] = why
            else:
                self._take(path)
        self.files = [file for file in self._files.values() if not file.aside]

    def _forget(self) -> None:
        super()._forget()
        for name in ("_project_folders", "_roots_in"):
            vars(self).pop(name, None)

    def _take(self, path: Path) -> None:
        if path not in self._files:
            file = self._files[path] = Listfile(path, text=self._texts.get(path))
            if suppression.skips_whole_file(file.text):
                file.aside = self.aside[path] = Aside.SUPPRESSED

    def _why_excluded(self, path: Path) -> Aside | None:
        if self._excluded and self._excluded(str(path)):
            return Aside.EXCLUDED
        return discovery.why_file_is_aside(path, self.base)

    def with_texts(self, texts: Mapping[Path, str]) -> "Project":
        """The project as it would be with these contents."""
        other = copy(self)
        other._forget()
        other._files, other.shared = dict(self._files), {}
        for path, text in texts.items():
            if path in self._files or discovery.is_listfile_name(path.name):
                other._files[path] = Listfile(path, text=text)
        other.files = [file for file in other._files.values() if not file.aside]
        return other

    def with_listfiles(self, texts: Mapping[Path, str]) -> "Project":
        """The project with these files of other names, such as templates, taken for listfiles."""
        other = self.with_texts({})
        other._files |= {path: Listfile(path, text=text) for path, text in texts.items()}
        return other.with_texts({})

    def problems(
        self, is_template: Callable[[Listfile], bool] = lambda _: False
    ) -> list[FileError]:
        """What could not be read or parsed. Templates and links among those are set aside."""
        errors = [error for tree in self.trees for error in tree.errors]
        for file in self.files:
            if not file.error:
                continue
            if discovery.is_unmade_link(file.path, file.text):
                file.aside = self.aside[file.path] = Aside.UNMADE_LINK
            elif file.is_directory or not (
                discovery.looks_like_template(file.text) or is_template(file)
            ):
                errors.append(file.error)
            else:
                file.aside = self.aside[file.path] = Aside.TEMPLATE
        self.files = [file for file in self.files if not file.aside]
        return errors

    def why_aside(self, path: Path) -> Aside | None:
        """Why a file, which need not exist or be a listfile, must not be edited."""
        if file := self._files.get(path):
            return file.aside
        roots = {tree.root for tree in self.trees}
        for place in (path, *path.parents):
            if place in roots:
                break
            if (why := self.aside.get(place)) and why is not Aside.TEMPLATE:
                return why
        return Aside.EXCLUDED if self._excluded and self._excluded(str(path)) else None

    def editable(self, texts: Mapping[Path, str]) -> set[Path]:
        """Of these files, those below the given paths that are neither set aside nor ignored."""
        found: set[Path] = set()
        for tree in self.trees:
            below = [str(path) for path in texts if path.is_relative_to(tree.root)]
            found.update(map(Path, set(below) - tree.left_alone(below)))
        return {
            p for p in found if not (self.why_aside(p) or suppression.skips_whole_file(texts[p]))
        }

    def is_linked_to(self, path: Path) -> bool:
        """Whether CMake may reach the file by another path, from which relative ones differ."""
        trees = [*self.trees, *self.surroundings]
        return any(path.is_relative_to(target) for tree in trees for target in tree.linked)

    def may_create(self, path: Path) -> bool:
        """Whether a new file here lies where the user pointed, and would be part of a commit."""
        near = self.surroundings if path.is_relative_to(self.base) and not self._texts else []
        tree = next((t for t in [*self.trees, *near] if path.is_relative_to(t.root)), None)
        return tree is not None and not tree.left_alone([str(path)])

    def skipped(self) -> dict[str, int]:
        """How many files and folders were set aside, by reason."""
        taken = {file.path for file in self.files}
        counts = Counter(why for path, why in self.aside.items() if path not in taken)
        return {why.value: counts[why] for why in Aside if counts[why]}

    @cached_method
    def show(self, path: Path) -> str:
        """A path for a message."""
        return relative(path, self.base)

    def place(self, site: Site) -> str:
        return f"{self.show(site.file.path)}:{site.line}"

    def listfile(self, path: Path, aside: Aside | None = Aside.NOT_NAMED) -> Listfile | None:
        """The file at `path`, if there is one. It is read-only unless it is among `files`."""
        if path not in self._files:
            path = self._spellings.on_disk(path)
            if path not in self._files and os.path.isfile(path):
                self._files[path] = Listfile(path, aside)
        return self._files.get(path)

    def locate(self, written: str) -> Path:
        """The file that a listfile means by an absolute path, in any letter case."""
        path = Path(written)
        return (
            path if path in self._files else Path(os.path.realpath(self._spellings.on_disk(path)))
        )

    def may_read(self, path: Path) -> bool:
        return not self._fence or path.is_relative_to(self._fence)

    def read_also(self, path: Path) -> Listfile | None:
        """A file that the project runs. Searches cover it only in a copy, as from `with_texts`."""
        if not self.may_read(path):
            return None
        if self.all_files and path not in self._files and os.path.isfile(path):
            is_inside = any(path.is_relative_to(tree.root) for tree in self.all_trees)
            self.listfile(path, Aside.OTHER_NAME if is_inside else Aside.OUTSIDE)
        return self._files.get(path)

    @property
    def all_trees(self) -> list[Tree]:
        return [*self.trees, *self.surroundings, *self.foreign_trees]

    @cached_property
    def other_files(self) -> list[str]:
        """The files of all the projects that are no listfiles."""
        return [path for tree in self.all_trees for path in tree.other_files]

    @cached_property
    def all_paths(self) -> str:
        """Each file and folder of all the projects on a line of its own, with slashes."""
        lines = [line for tree in self.all_trees for line in tree.all_paths()]
        return "\n".join(["", *lines, ""]).replace(os.sep, "/")

    def other_files_named(self, name: str) -> list[Path]:
        return [path for tree in self.all_trees for path in tree.files_named(name)]

    @cached_property
    def surroundings(self) -> list[Tree]:
        """Walks over the projects of which the given paths are only a part."""
        tops = {
            discovery.top_of(path) for path in {p if p.is_dir() else p.parent for p in self.paths}
        }
        walked = [tree.root for tree in self.trees]
        trees = []
        for top in sorted(tops):
            if os.path.isfile(top / "CMakeLists.txt") and not any(map(top.is_relative_to, walked)):
                trees.append(Tree(top, self._excluded))
                walked.append(top)
        return trees

    @cached_property
    def foreign_trees(self) -> dict[Tree, Aside]:
        """Walks over vendored and excluded folders."""
        return {
            Tree(path, whole=True): why
            for tree in [*self.trees, *self.surroundings]
            for path, why in tree.aside.items()
            if why is not Aside.BUILD and path.name != "node_modules" and os.path.isdir(path)
            if why is not Aside.OUTSIDE_LINK or os.path.isfile(path / "CMakeLists.txt")
        }

    @cached_property
    def all_files(self) -> list[Listfile]:
        for tree, why in self.foreign_trees.items():
            for path in tree.listfiles:
                self.listfile(path, why)
        for tree in [*self.trees, *self.surroundings]:
            for path in tree.listfiles:
                self.listfile(path, self.aside.get(path, Aside.NOT_NAMED))
            for path, why in tree.aside.items():
                if why not in (Aside.BUILD, Aside.TEMPLATE) and discovery.is_listfile_name(
                    path.name
                ):
                    self.listfile(path, why)
        return sorted(self._files.values(), key=by_path)

    def folders_of_project(self, name: str) -> list[Path]:
        """The folders whose `CMakeLists.txt` calls `project(name)`."""
        return self._project_folders.get(name, [])

    @cached_property
    def _project_folders(self) -> dict[str, list[Path]]:
        folders = defaultdict(list)
        for file in self.files_naming("project"):
            if file.is_directory and (root := Root.of(file)):
                for name in root.names:
                    folders[name].append(root.folder)
        return folders

    def roots(self, file: Listfile) -> tuple[Root, ...]:
        """The projects that `file` lies in, innermost first."""
        return self._roots_in(file.folder)

    @cached_method
    def _roots_in(self, folder: Path) -> tuple[Root, ...]:
        outer = discovery.folder_around(folder)
        listfile = self.listfile(folder / "CMakeLists.txt")
        root = Root.of(listfile) if listfile else None
        around = self._roots_in(outer) if outer else ()
        return (root, *around) if root else around

    def minimum_version(self, file: Listfile) -> Version | None:
        """The oldest CMake that may read `file`, if the project says."""
        stated = next((root.minimums for root in self.roots(file) if root.minimums), ())
        versions = []
        for text in minimums_in(file) or stated:
            if variable := re.match(r"\$\{(\w+)\}", text):
                writes = [s.words for s in self.sites_with(variable[1]) if s.name == "set"]
                text = min((w[1] for w in writes if w[1:] and w[0] == variable[1]), default="")
            if not (version := parse_version(text)):
                return None
            versions.append(version)
        return min(versions, default=None)


def relative(path: Path, base: Path) -> str:
    """`path` as seen from `base`, with slashes. It stays absolute if it is on another drive."""
    try:
        return Path(os.path.relpath(path, base)).as_posix()
    except ValueError:
        return path.as_posix()


def common_base(paths: Sequence[Path]) -> Path:
    """The working directory if it holds all `paths`, or else the folder that does."""
    here = Path(os.path.realpath(os.curdir))
    if all(path.is_relative_to(here) for path in paths):
        return here
    try:
        return Path(os.path.commonpath([p if os.path.isdir(p) else p.parent for p in paths]))
    except ValueError:
        return here
