"""What a user can choose about a verification."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple


class Options(NamedTuple):
    """The command line's options. Pass them by keyword."""

    cmake: str | Sequence[str] = "cmake"
    """A path, or a name to look for on PATH. With several, each compares the two trees."""
    defines: Sequence[str] = ()
    """Each is `NAME=VALUE` or `NAME:TYPE=VALUE`, without the `-D`."""
    presets: Sequence[str] = ()
    """Configure presets. Each is verified by itself."""
    generator: str | None = None
    source_dir: Path | None = None
    """The folder to configure, relative to the tree, if it is not the tree's top."""
    timeout: float | None = None
    """Seconds that one configure run may take."""
    flip_options: bool = False
    """Try each renamed option at another value by itself, and not together with the others."""
    jobs: int | None = None
    """The most configure runs at once. The default is the number of processors."""
    accept_policies: Sequence[str] = ()
    """Differences that only these policies make do not count."""

    @property
    def cmakes(self) -> list[str]:
        names = self.cmake if isinstance(self.cmake, list | tuple) else [self.cmake]
        return list(dict.fromkeys(map(str, names)))
