"""What one variable may hold at some point, as a node in a graph that leads back to its writes."""

import enum
from collections.abc import Callable, Iterator, Sequence

from codemods.model.calls import Write
from codemods.model.graphs import reachable
from codemods.project.listfile import Unit


class Source(enum.Enum):
    """Where a state's value comes from, besides its `earlier` states."""

    __hash__ = object.__hash__  # An enum's own is slow.

    EARLIER = enum.auto()
    WRITE = enum.auto()
    ANYWHERE = enum.auto()
    """Nowhere else, but the earlier states are writes from all over the project."""
    UNSEEN = enum.auto()
    """Code that cannot be seen, or a name that cannot be worked out."""
    COMPUTED_NAME = enum.auto()
    """The same. The earlier states are the writes to which the project hands the name."""
    UNKNOWN = enum.auto()
    """Any of the project's values, since it stores the variable's name, and may set it by that."""
    OUTSIDE = enum.auto()
    """The user or a parent project, since no normal variable of the project hides theirs."""
    ELSEWHERE = enum.auto()
    """Any write in the project, since it is not known, or too much to follow, what ran before."""
    CALLED = enum.auto()
    """Any write that outlasts its function or directory, since it is not known what was called."""


EXPLAINED = (Source.EARLIER, Source.WRITE, Source.ANYWHERE)
ANY_WRITE = (Source.ELSEWHERE, Source.CALLED)
_JUMPS = (*ANY_WRITE, Source.ANYWHERE, Source.COMPUTED_NAME)


class State:
    """What one variable may hold at some point. Each is made once, and so is its value."""

    __slots__ = (
        "_earlier",
        "_find_earlier",
        "entered",
        "is_jump",
        "name",
        "site",
        "source",
        "write",
    )

    def __init__(
        self,
        name: str,
        source: Source,
        find_earlier: Callable[[], Sequence["State"]],
        write: Write | None = None,
    ) -> None:
        self.name, self.source, self.write = name, source, write
        self.site = write.site if write else None
        """The write, or the statement after which it holds."""
        self.entered: Unit | None = None
        """The file or definition at whose start it holds."""
        self.is_jump = write.site.name in ("function", "macro") if write else source in _JUMPS
        """Whether its value is put together from many places in the project."""
        self._find_earlier = find_earlier
        self._earlier: Sequence[State] | None = None

    @property
    def earlier(self) -> Sequence["State"]:
        """The states whose value, or a part of it, may still be there."""
        if self._earlier is None:
            self._earlier = tuple(dict.fromkeys(self._find_earlier()))
            self._find_earlier = list  # Frees the closure.
        return self._earlier

    def history(self) -> Iterator["State"]:
        """This state and all earlier ones, without going into every write of the project."""
        return reachable([self], lambda s: () if s.source in ANY_WRITE else s.earlier)
