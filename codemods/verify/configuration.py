"""One way to configure both trees."""

from collections.abc import Sequence
from typing import NamedTuple

from codemods.sequences import first_few
from codemods.verify.cmake import CMake
from codemods.verify.flips import Flip
from codemods.verify.renames import Renames, name_in
from codemods.verify.runner import Request
from codemods.verify.trees.tree import Tree

_MOST_FLIPS_SHOWN = 4


class Configuration(NamedTuple):
    cmake: CMake
    preset: str | None
    defines: Sequence[str]
    flips: tuple[Flip, ...] = ()
    by_old_names: bool = False
    """Whether the new tree too gets the flips by their old names, where those should work."""
    is_repeated: bool = False
    """Whether what counts is a second configure of the same build folder."""

    @property
    def is_for_renames(self) -> bool:
        """The user did not ask for it, so it is no fault if the project refuses it."""
        return bool(self.flips) or self.is_repeated

    @property
    def arguments(self) -> str:
        """What tells it from the others for the same CMake."""
        words = [f"--preset {self.preset}"] if self.preset else []
        if self.flips:
            defines = [f"-D{self._name_of(flip)}={flip.value}" for flip in self.flips]
            words.append(first_few(defines, _MOST_FLIPS_SHOWN).replace(", -D", " -D"))
        if self.is_repeated:
            words.append("and a second configure" if self.flips else "a second configure")
        return " ".join(words)

    def _name_of(self, flip: Flip) -> str:
        return flip.old if self.by_old_names and flip.has_alias else flip.new

    def _other_defines(self) -> list[str]:
        flipped = {flip.old for flip in self.flips} | {flip.new for flip in self.flips}
        return [define for define in self.defines if name_in(define) not in flipped]

    def for_before(self, tree: Tree, renames: Renames) -> Request:
        defines = renames.for_before(self._other_defines())
        defines += [f"{flip.old}={flip.value}" for flip in self.flips]
        return Request(tree, self.cmake, self.preset, defines, self.is_repeated)

    def for_after(self, tree: Tree, renames: Renames) -> Request:
        defines = renames.for_after(self._other_defines(), self.preset)
        for flip in self.flips:
            # A part of a plan may lack the rename.
            name = self._name_of(flip) if flip.old in renames.names else flip.old
            defines.append(f"{name}={flip.value}")
        return Request(tree, self.cmake, self.preset, defines, self.is_repeated)
