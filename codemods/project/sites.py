"""A command together with where it stands in its file."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from codemods.cst.nodes import Argument, Block, Command, Parenthesised, Statement, leaves

if TYPE_CHECKING:
    from codemods.project.listfile import Listfile


class Site:
    """One command of one file.

    `parent` is the command that opens the body it is in, `definition` the innermost function or
    macro around it, and `opener` the first command of its own `statement`. `unit` is what runs as a
    whole with the command in it: that definition, or the file.
    """

    __slots__ = (
        "_arguments",
        "_words",
        "command",
        "definition",
        "file",
        "name",
        "opener",
        "parent",
        "statement",
        "unit",
    )

    def __init__(
        self, file: "Listfile", command: Command, statement: Statement, parent: "Site | None"
    ) -> None:
        self.file, self.command, self.statement, self.parent = file, command, statement, parent
        self.name = command.name.lower()
        self.opener = self
        self._arguments: Sequence[Argument] | None = None
        self._words: list[str] | None = None
        self.definition: Site | None = None
        if parent:
            self.definition = parent if parent.name in ("function", "macro") else parent.definition
        self.unit: Site | Listfile = self.definition or file

    def __repr__(self) -> str:
        return f"<{self.name} at {self.file.path}:{self.line}>"

    @property
    def offset(self) -> int:
        return self.command.offset

    @property
    def line(self) -> int:
        return self.file.position(self.offset).line

    @property
    def arguments(self) -> Sequence[Argument]:
        """The arguments as CMake passes them on, each parenthesis as one."""
        if self._arguments is None:
            arguments = self.command.arguments
            is_flat = Parenthesised not in map(type, arguments)
            self._arguments = arguments if is_flat else tuple(leaves(arguments))
        return self._arguments

    @property
    def words(self) -> list[str]:
        """The arguments without their delimiters."""
        if self._words is None:
            self._words = [argument.value for argument in self.arguments]
        return self._words

    def enclosing(self) -> Iterator["Site"]:
        """The commands that open the bodies around this one, innermost first, up to its unit."""
        site = self.parent
        while site and site is not self.definition:
            yield site
            site = site.parent

    def outermost(self) -> "Site":
        """The first command of the file's top-level statement that holds this one."""
        site = self
        while site.parent:
            site = site.parent
        return site.opener

    def precedes_always(self, other: "Site") -> bool:
        """Whether `other`, in the same unit, cannot be reached without passing this command."""
        if self.unit is not other.unit or self.offset >= other.offset:
            return False
        return self.parent is self.definition or self.parent in list(other.enclosing())

    def shares_loop_with(self, other: "Site") -> bool:
        loops = {site for site in self.enclosing() if site.name in ("foreach", "while")}
        return bool(loops) and not loops.isdisjoint(other.enclosing())


def sites_of(file: "Listfile", body: Sequence[Statement]) -> list[Site]:
    sites: list[Site] = []

    def add(statements: Sequence[Statement], parent: Site | None) -> None:
        for statement in statements:
            if not isinstance(statement, Block):
                sites.append(Site(file, statement, statement, parent))
                continue
            first = len(sites)
            for clause in statement.clauses:
                sites.append(head := Site(file, clause.head, statement, parent))
                head.opener = sites[first]
                add(clause.body, head)
            sites.append(footer := Site(file, statement.footer, statement, parent))
            footer.opener = sites[first]

    add(body, None)
    return sites
