"""One way to configure both trees."""

from collections.abc import Sequence
from typing import NamedTuple

from codemods.verify.cmake import CMake
from codemods.verify.renames import Renames
from codemods.verify.runner import Request
from codemods.verify.trees.tree import Tree


class Flip(NamedTuple):
    """A renamed boolean at its other value."""

    old: str
    value: str
    name: str
    """The name that the new tree is given: the old one or the new."""


class Configuration(NamedTuple):
    cmake: CMake
    preset: str | None
    defines: Sequence[str]
    flip: Flip | None = None

    @property
    def arguments(self) -> str:
        """What tells it from the others for the same CMake."""
        preset = [f"--preset {self.preset}"] if self.preset else []
        flip = [f"-D{self.flip.name}={self.flip.value}"] if self.flip else []
        return " ".join([*preset, *flip])

    def for_before(self, tree: Tree, renames: Renames) -> Request:
        flip = [f"{self.flip.old}={self.flip.value}"] if self.flip else []
        return Request(tree, self.cmake, self.preset, [*renames.for_before(self.defines), *flip])

    def for_after(self, tree: Tree, renames: Renames) -> Request:
        defines = renames.for_after(self.defines, self.preset)
        if flip := self.flip:
            # A part of a plan may lack the rename.
            defines.append(f"{flip.name if flip.old in renames.names else flip.old}={flip.value}")
        return Request(tree, self.cmake, self.preset, defines)
