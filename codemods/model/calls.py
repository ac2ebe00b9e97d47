"""Commands, with their arguments matched against their signatures."""

from collections.abc import Callable, Mapping
from functools import cache, cached_property
from typing import NamedTuple

from codemods.cst.nodes import Argument, Unquoted
from codemods.language import signatures
from codemods.language.conditions import Operand, parse_condition
from codemods.language.roles import Access, Kind, Result, Role
from codemods.language.signatures import Signature
from codemods.language.variables import IMPLICIT_PARAMETER
from codemods.model.definitions import Definitions
from codemods.model.patterns import Pattern
from codemods.model.values import Value
from codemods.project.listfile import Site
from codemods.project.project import Project

Evaluate = Callable[[Site, Argument | str], Value]
"""What an argument, or a text with references, can be at a command."""


class Write(NamedTuple):
    """One argument through which a command sets a variable, or may."""

    site: Site
    argument: int
    access: Access


@cache
def _sets(access: Access) -> bool:
    return bool(access & Access.SETS)


class Call:
    """A command whose signature is known."""

    def __init__(
        self,
        site: Site,
        signature: Signature,
        roles: list[Role],
        evaluate: Evaluate,
        is_redefined: bool = False,
    ) -> None:
        self.site, self.roles, self.is_redefined = site, roles, is_redefined
        self._signature, self._evaluate = signature, evaluate
        self.writes: list[Write] = []
        for index, role in enumerate(roles):
            if _sets(role.access):
                self.writes.append(Write(site, index, role.access))

    @property
    def always_writes(self) -> bool:
        """What a module's command does depends on the module, and `return()` on a policy."""
        return not (self.is_redefined or self._signature.module or self.site.name == "return")

    @property
    def result(self) -> Result:
        return self._signature.result

    @cached_property
    def keywords(self) -> set[str]:
        """The keywords that this form of the command takes."""
        return set(self._signature.keywords)

    def role(self, argument: Argument) -> Role:
        return self.roles[self.site.arguments.index(argument)]

    def is_in_head(self, index: int) -> bool:
        """Whether the argument is one of those at the start that count by their position."""
        return index < len(self._signature.head)

    def has(self, keyword: str) -> bool:
        return keyword in self._given

    @cached_property
    def _given(self) -> set[str]:
        return {w for w, role in zip(self.site.words, self.roles, strict=True) if role.is_keyword}

    def get_all(self, keyword: str) -> list[Argument]:
        """The values of a keyword, from each time that it is given."""
        pairs = zip(self.site.arguments, self.roles, strict=True)
        return [a for a, role in pairs if role.keyword == keyword and not role.is_keyword]

    def get(self, keyword: str) -> Argument | None:
        """The first value of a keyword."""
        return next(iter(self.get_all(keyword)), None)

    @property
    def positional(self) -> list[Argument]:
        """The arguments that are no keywords and belong to none."""
        return self.get_all("")

    def of_kind(self, kind: Kind) -> list[Argument]:
        arguments = self.site.arguments
        return [arguments[at] for at, role in enumerate(self.roles) if role.kind is kind]

    @cached_property
    def stored(self) -> list[Argument]:
        """The arguments that go into a variable as they are."""
        return self.of_kind(Kind.VARIABLE)

    @cached_property
    def is_certain(self) -> bool:
        """False if a variable may hide a keyword, or move an argument to another position."""
        if self.is_redefined:
            return False
        words = self._signature.words | signatures.keywords_of(self.site.name)
        for argument, role in zip(self.site.arguments, self.roles, strict=True):
            if "{" in argument.text:
                value = self._evaluate(self.site, argument)
                if any(item.fits(word) for item in value.seen_items for word in words):
                    return False
                is_counted = isinstance(argument, Unquoted) and self._signature.is_counted(role)
                if value.doubt or (is_counted and (value.may_be_list or value.may_be_empty)):
                    return False
        return True

    @cached_property
    def may_unset(self) -> bool:
        """Whether it can remove a normal variable, so that the cache entry shows again."""
        if self.site.name not in ("set", "unset") or Access.WRITE not in self.roles[0].access:
            return self.site.name == "get_property" or self.has("POP_FRONT") or self.has("POP_BACK")
        values = self.stored
        return all(isinstance(v, Unquoted) and not Pattern.spelled(v.text).known for v in values)


class Calls:
    def __init__(
        self, project: Project, described: Mapping[str, Mapping[str, str]], evaluate: Evaluate
    ) -> None:
        self.own, self._evaluate = Definitions(project), evaluate
        self._described = {name: signatures.described(kinds) for name, kinds in described.items()}
        self._known: dict[Site, Call | None] = {}
        self._as_described: dict[Site, Call] = {}

    def of(self, site: Site) -> Call | None:
        """None for the project's own commands, and for those that the table lacks.

        A built-in command keeps its signature where the project redefines it: either may run.
        """
        if site not in self._known:
            call, is_redefined = None, bool(self.definitions(site))
            if not is_redefined or signatures.is_built_in(site.name):
                bound = signatures.bind(site.name, site.words)
                if bound and not _sets_others_once_split(site, bound[1]):
                    call = Call(site, *bound, self._evaluate, is_redefined)
            self._known[site] = call
        return self._known[site]

    def described(self, site: Site) -> Call | None:
        """The call as the user's settings describe it, if they do."""
        if (signature := self._described.get(site.name)) and site not in self._as_described:
            roles = signature.roles(site.words)
            self._as_described[site] = Call(site, signature, roles, self._evaluate)
        return self._as_described.get(site)

    def definitions(self, site: Site) -> list[Site]:
        """The functions and macros of the project that the command may run."""
        return self.own.of(site.name)

    def binder(self, site: Site, name: str) -> Site | None:
        """The loop, function or macro around `site` that gives `name` a value of its own."""
        for head in site.enclosing():
            if self.binds(head, name):
                return head
        definition = site.definition
        return definition if definition and has_parameter(definition, name) else None

    def binds(self, head: Site, name: str) -> bool:
        """Whether `head` opens a loop over that variable."""
        if head.name != "foreach" or not (call := self.of(head)):
            return False
        if call.has("ZIP_LISTS") and name.rpartition("_")[0] == head.words[0]:
            return name.rpartition("_")[2].isdigit()
        return name in head.words and call.roles[head.words.index(name)].access is Access.LOCAL

    def is_unknown(self, site: Site) -> bool:
        return not self.of(site) and not self.definitions(site)

    def role(self, site: Site, index: int) -> Role:
        call = self.of(site)
        return call.roles[index] if call else _NO_ROLE


_NO_ROLE = Role()


def _sets_others_once_split(site: Site, roles: list[Role]) -> bool:
    """As in `set(name;value)`, where CMake gets two arguments."""
    if ";" not in site.command.text or not signatures.can_set_variable(site.name):
        return False
    items: list[str] = []
    for argument, word in zip(site.arguments, site.words, strict=True):
        items += filter(None, word.split(";")) if isinstance(argument, Unquoted) else [word]
    bound = signatures.bind(site.name, items)
    return not bound or _set_names(items, bound[1]) != _set_names(site.words, roles)


def _set_names(words: list[str], roles: list[Role]) -> list[tuple[str, Access]]:
    return [(w, role.access) for w, role in zip(words, roles, strict=True) if _sets(role.access)]


def parameters(definition: Site) -> list[str]:
    return definition.words[1:]


def has_unclear_parameters(definition: Site) -> bool:
    """Whether a variable or a semicolon decides which they are, or one is another's namesake."""
    names = parameters(definition)
    if len(set(names)) < len(names) or any(map(IMPLICIT_PARAMETER.fullmatch, names)):
        return True
    return any("{" in name or ";" in name for name in names)


def binding_write(head: Site, name: str) -> Write:
    start = 0 if head.name == "foreach" else 1
    return Write(
        head, head.words.index(name, start) if name in head.words[start:] else 0, Access.LOCAL
    )


def has_parameter(definition: Site, name: str) -> bool:
    if name.startswith("ARG") and IMPLICIT_PARAMETER.fullmatch(name):
        return True
    return name in parameters(definition)


def macro_with_parameter(site: Site, name: str) -> Site | None:
    """The outermost macro around a command that replaces `${name}` before the command runs."""
    definition, found = site.definition, None
    while definition:
        if definition.name == "macro" and has_parameter(definition, name):
            found = definition
        definition = definition.definition
    return found


class ParsedArguments(NamedTuple):
    """What a `cmake_parse_arguments()` is told, in any of its forms."""

    prefix: Argument
    flags: Argument
    single: Argument
    multiple: Argument
    reads_argv: bool
    """Whether it takes the function's arguments itself, and so escapes their semicolons."""

    @classmethod
    def of(cls, call: Call | None) -> "ParsedArguments | None":
        if not call or call.site.name != "cmake_parse_arguments":
            return None
        start = call.writes[0].argument
        prefix, flags, single, multiple = call.site.arguments[start : start + 4]
        return cls(prefix, flags, single, multiple, start > 0)


def operand_at(site: Site, index: int) -> Operand | None:
    """None unless the argument is an operand in a condition that is understood."""
    is_condition = site.name in ("if", "elseif", "else", "endif", "while", "endwhile")
    condition = parse_condition(site.arguments) if is_condition else None
    return condition.operands.get(site.arguments[index]) if condition else None
