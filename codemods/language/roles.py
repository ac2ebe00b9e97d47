"""What a command can do with one of its arguments."""

import enum
from typing import NamedTuple


class Kind(enum.Enum):
    """How an argument's text is read, which decides how it can be quoted."""

    LIST = enum.auto()
    """A list whose arguments are evaluated one by one."""
    JOINED = enum.auto()
    """A list whose arguments are joined again before they are evaluated."""
    DEFINITIONS = enum.auto()
    """Like `JOINED`, but each argument loses a leading `-D`."""
    PATHS = enum.auto()
    """Like `JOINED`, but each argument is made absolute."""
    LIST_VALUE = enum.auto()
    """One argument that holds a list."""
    STRING = enum.auto()
    COMMAND = enum.auto()
    """A word of a command line."""
    VARIABLE = enum.auto()
    """An item that is stored as it is."""
    CONCATENATION = enum.auto()
    """Joined to its neighbours with nothing."""
    PATTERN = enum.auto()
    """Text that is searched for, and so is no part of the result."""
    MESSAGE = enum.auto()
    """A concatenation that is printed."""
    HELP = enum.auto()
    """A description for people."""
    CONDITION = enum.auto()
    CONDITION_TEXT = enum.auto()
    """One argument that is split into words and tested as a condition."""
    CODE = enum.auto()
    """CMake code that runs in the calling scope."""
    UNKNOWN = enum.auto()


SETTING_KINDS = {
    "list": Kind.JOINED,
    "definitions": Kind.DEFINITIONS,
    "paths": Kind.PATHS,
    "string": Kind.STRING,
    "command": Kind.COMMAND,
    "concatenation": Kind.CONCATENATION,
    "unknown": Kind.UNKNOWN,
}
"""The words in which a project's settings describe its own commands."""


class Access(enum.Flag):
    """What is done with the variable that an argument names."""

    __hash__ = object.__hash__  # An enum's own is slow, and every write is looked up with one.

    NONE = 0
    READ = enum.auto()
    WRITE = enum.auto()
    """Sets or unsets the normal variable."""
    CACHE = enum.auto()
    """Reads, changes or describes the cache entry, whatever normal variable there is."""
    FORCE = enum.auto()
    """Changes or removes the value of a cache entry that exists."""
    DECLARE = enum.auto()
    """Makes the cache entry if there is none."""
    OPTION = enum.auto()
    PARENT = enum.auto()
    """The write goes to the parent scope."""
    LOCAL = enum.auto()
    """A loop variable or a parameter."""
    PREFIX = enum.auto()
    """The variables are those whose names start with the argument."""

    SETS_CACHE = DECLARE | FORCE
    SETS = WRITE | DECLARE | FORCE


class Symbol(enum.Enum):
    """The kinds of thing that have names. One name can stand for one of each."""

    VARIABLE = enum.auto()
    TARGET = enum.auto()
    COMMAND = enum.auto()


class Names(enum.Enum):
    """What an argument names, besides a variable."""

    TARGET = enum.auto()
    NEW_TARGET = enum.auto()
    TARGET_OR_FILE = enum.auto()
    """A target if there is one, or else a library or a file."""
    PROGRAM = enum.auto()
    """The same, but only as the first word of a command line."""
    COMMAND = enum.auto()
    NEW_COMMAND = enum.auto()

    @property
    def symbol(self) -> Symbol:
        return Symbol.COMMAND if self in (Names.COMMAND, Names.NEW_COMMAND) else Symbol.TARGET


class Role(NamedTuple):
    """What one argument is to its command."""

    keyword: str = ""
    """The keyword that the argument belongs to; "" if it is positional."""
    kind: Kind = Kind.UNKNOWN
    access: Access = Access.NONE
    is_keyword: bool = False
    names: Names | None = None


class Result(enum.Enum):
    """What a command puts into the variables that it sets."""

    ITEMS = enum.auto()
    """Items of its input, unchanged."""
    TEXT = enum.auto()
    """Text that is made from its input."""
    WORD = enum.auto()
    """One item, such as a number, in which the input does not show."""
    PATH = enum.auto()
    """One absolute path."""
    PATHS = enum.auto()
    OTHER = enum.auto()
