"""The two trees together: how their listfiles differ, and where their copies lie."""

import posixpath
import re
from collections.abc import Collection
from functools import cached_property
from pathlib import Path

from codemods.cst.nodes import decode
from codemods.cst.templates import template_as_code
from codemods.project.discovery import is_listfile_name
from codemods.project.ignoring import repository_of
from codemods.rules.findings import Doubt
from codemods.verify.templates import edited_commands
from codemods.verify.trees.copy import Layout
from codemods.verify.trees.neighbours import without_comments
from codemods.verify.trees.tree import Tree, is_preset_file

_HELPER = re.compile(r"(^|/)(LLVMDefinitions|RenamedOptions)\d*\.cmake$")
_DEFINE = re.compile(rb"""-D ?["']?[\w.+-]+""")
_VERSION = re.compile(rb"\d(\.\d+)+")
_MINIMUM = re.compile(r'(?i)cmake_minimum_required\s*\(\s*VERSION\s+"?(\d+(?:\.\d+)+)')
_LOADED = re.compile(r"(?i)\b(?:include|find_package)\s*\(\s*\"?[^\s\")]*?([\w.+-]+)[\s\")]")


class Sides:
    def __init__(
        self,
        before: Tree,
        after: Tree,
        rewritten: Collection[str] | None = None,
        doubts: Collection[Doubt] = (),
    ) -> None:
        """`rewritten` names the files that a plan changes, and `doubts` what it passes over."""
        self.before, self.after, self.doubts = before, after, doubts
        self.changed = sorted(
            name
            for name in {*before.texts, *after.texts}
            if not is_preset_file(name) and before.texts.get(name) != after.texts.get(name)
        )
        self.changed += [
            name
            for name in rewritten or ()
            if is_listfile_name(posixpath.basename(name)) and not after.holds(name)
        ]
        """The listfiles that differ."""
        self.helpers = {
            name
            for name in self.changed
            if (name in before.files) != (name in after.files)
            and (rewritten is not None or _HELPER.search(name))
        }
        loaded = {stem.removesuffix(".cmake") for stem in _LOADED.findall(after.code)}
        self.modules = {
            name
            for name in self.changed
            if rewritten is not None
            or (stem := posixpath.basename(name).removesuffix(".cmake")) == "CMakeLists.txt"
            or not loaded.isdisjoint((stem, stem.removeprefix("Find")))
        }
        """The changed listfiles that are code under test, so that a plain copy of one is too."""
        self.documents = set(filter(self._only_tells_how_to_configure, rewritten or ()))
        others = {*(rewritten or ())}.intersection(before.files, after.files) - {*self.changed}
        self.templates: dict[str, tuple[str, str]] = {}
        """The CMake code that a plan changes in files that are not listfiles, old and new."""
        for name in others:
            old = template_as_code(decode(before.files[name].read()))
            new = template_as_code(decode(after.files[name].read()))
            if old and new:
                self.templates[name] = old, new
        self.is_edited = edited_commands(self.templates.values())
        self.layout = self._layout()

    def texts_of(self, name: str) -> tuple[str, str]:
        """The old and the new code of a changed file."""
        texts = self.before.texts.get(name, ""), self.after.texts.get(name, "")
        return self.templates.get(name, texts)

    @cached_property
    def changed_lines(self) -> set[str]:
        """The lines of code that only one side has."""
        lines: set[str] = set()
        for name in set(self.changed) - self.helpers:
            texts = map(without_comments, self.texts_of(name))
            old, new = (set(map(str.strip, text.split("\n"))) for text in texts)
            lines |= old ^ new
        return lines

    @cached_property
    def minimums(self) -> tuple[str, str] | None:
        """The old and the new `CMAKE_MINIMUM_REQUIRED_VERSION`, if the project reads that."""
        if "CMAKE_MINIMUM_REQUIRED_VERSION" not in self.after.code:
            return None
        old, new = (_MINIMUM.search(without_comments(t)) for t in self.texts_of("CMakeLists.txt"))
        return (old[1], new[1]) if old and new else None

    def _only_tells_how_to_configure(self, name: str) -> bool:
        """Whether a plan changes only presets, `-D` arguments or a version here, as in a README."""
        if name not in self.before.files or name not in self.after.files:
            return False
        old, new = (tree.files[name].read() for tree in (self.before, self.after))
        if b'"configurePresets"' in new:
            return True
        return _DEFINE.sub(b"", old) == _DEFINE.sub(b"", new) or (
            not template_as_code(decode(new)) and _VERSION.sub(b"", old) == _VERSION.sub(b"", new)
        )

    def _layout(self) -> Layout:
        # Both sides see one repository, so that a commit's name is not a difference.
        tree = next((t for t in (self.after, self.before) if repository_of(t.root)), self.after)
        repositories = {**self.before.repositories, **self.after.repositories}
        for name in [name for name in repositories if not self.after.holds(name)]:
            del repositories[name]
        depth = max(self.before.depth, self.after.depth)
        if repository := repository_of(tree.root):
            repositories[tree.name_of(repository)] = repository
            depth = max(depth, len(tree.root.relative_to(repository).parts))
        parts = (*["_"] * (depth + 1), *tree.root.parts[1:])
        return Layout(Path(*parts[-depth - 1 :]), repositories)
