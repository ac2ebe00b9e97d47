"""Reads `signatures.txt`, whose head explains the notation, and matches arguments against it."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from codemods.language.conditions import variable_operands
from codemods.language.properties import names_in_property, property_kind
from codemods.language.roles import SETTING_KINDS, Access, Kind, Names, Result, Role

_KINDS = {"_": Kind.UNKNOWN} | {kind.name.lower(): kind for kind in Kind}
_ACCESSES = {
    "read": Access.READ,
    "write": Access.WRITE,
    "modify": Access.READ | Access.WRITE,
    "parent": Access.WRITE | Access.PARENT,
    "propagate": Access.READ | Access.WRITE | Access.PARENT,
    "prefix": Access.WRITE | Access.PREFIX,
    "local": Access.LOCAL,
    "cache": Access.CACHE,
    "declare": Access.CACHE | Access.DECLARE,
    "option": Access.CACHE | Access.DECLARE | Access.OPTION,
    "find": Access.CACHE | Access.DECLARE | Access.READ,
    "force": Access.CACHE | Access.FORCE,
}
_TOKEN = re.compile(r"[\[{][^]}]*[]}]|\S+")
_LEFT_OVER = Role()
_OPERAND = Role("", Kind.CONDITION, Access.READ)


class _Keyword(NamedTuple):
    role: Role
    values: tuple[Role, ...]
    rest: Role | None


class Signature(NamedTuple):
    """One form of a command."""

    module: str
    """The module that defines the command; "" if it is built in."""
    head: list[Role]
    rest: Role | None
    rest_follows_keywords: bool
    tail: list[Role]
    fixed: tuple[tuple[int, frozenset[str]], ...]
    """The words that must stand at a position, which in the tail counts from the end."""
    keywords: Mapping[str, _Keyword]
    required: frozenset[str]
    result: Result

    def matches(self, words: Sequence[str]) -> bool:
        spare = len(words) - len(self.head) - len(self.tail)
        if spare < 0 or (spare and not self.rest and not self.keywords):
            return False
        for index, choices in self.fixed:
            if words[index] not in choices:
                return False
        return not self.required or self.required.issubset(words[len(self.head) :])

    def roles(self, words: Sequence[str]) -> list[Role]:
        """The role of each of the words, which must match."""
        further = self.rest or _LEFT_OVER
        between = words[len(self.head) : len(words) - len(self.tail)]
        if not self.keywords:
            return self.head + [further] * len(between) + self.tail
        roles = list(self.head)
        waiting: list[Role] = []
        for word in between:
            is_awaited = waiting and waiting[-1].is_keyword
            if not is_awaited and (keyword := self.keywords.get(word)):
                roles.append(keyword.role)
                waiting = list(reversed(keyword.values))
                positional = self.rest if self.rest_follows_keywords else None
                further = keyword.rest or positional or _LEFT_OVER
            else:
                roles.append(waiting.pop() if waiting else further)
        return roles + self.tail

    def is_counted(self, role: Role) -> bool:
        """Whether an argument of this role must be exactly one for the others to keep theirs."""
        keyword = self.keywords.get(role.keyword)
        return role is not (keyword.rest if keyword else self.rest)

    @property
    def words(self) -> set[str]:
        """The keywords, and the fixed words that select this form."""
        return {*self.keywords, *(word for _, choices in self.fixed for word in choices)}


def _role(token: str, keyword: str = "") -> Role:
    if token[0] != "<":
        return Role(keyword, is_keyword=True)
    name, _, names = token.removesuffix("...")[1:-1].partition(":")
    if name in _ACCESSES:
        return Role(keyword, access=_ACCESSES[name])
    return Role(keyword, _KINDS[name], names=Names[names.upper()] if names else None)


def _keywords(token: str) -> dict[str, _Keyword]:
    names, *values = token[1:-1].split()
    rest = values.pop() if values and values[-1].endswith("...") else None
    return {
        name: _Keyword(
            Role(name, is_keyword=True),
            tuple(_role(value, name) for value in values),
            _role(rest, name) if rest else None,
        )
        for name in names.split("|")
    }


def _parse(module: str, line: str) -> Signature:
    form, _, result = line.partition("=>")
    head: list[str] = []
    tail: list[str] = []
    keywords: dict[str, _Keyword] = {}
    required: set[str] = set()
    rest, rest_follows_keywords = None, False
    for token in _TOKEN.findall(form):
        if token[0] in "[{":
            keywords |= (found := _keywords(token))
            required.update(found if token[0] == "{" else ())
        elif token.endswith("..."):
            rest, rest_follows_keywords = _role(token), bool(keywords)
        else:
            (tail if rest or keywords else head).append(token)
    positions = [*enumerate(head), *enumerate(tail, -len(tail))]
    return Signature(
        module,
        list(map(_role, head)),
        rest,
        rest_follows_keywords,
        list(map(_role, tail)),
        tuple((at, frozenset(token.split("|"))) for at, token in positions if token[0] != "<"),
        keywords,
        frozenset(required),
        Result[result.strip().upper() or "OTHER"],
    )


@cache
def _lines() -> dict[str, list[tuple[str, str]]]:
    """For each command, the module and the text of each form."""
    text = Path(__file__).with_suffix(".txt").read_text(encoding="utf-8")
    lines, module = defaultdict(list), ""
    for line in text.replace("\n ", " ").splitlines():
        names, _, form = line.partition(" ")
        if names == "@module":
            module = form
        elif names and names[0] != "#":
            for name in names.split("|"):
                lines[name].append((module, form))
    return dict(lines)


def commands_of_module(module: str) -> list[str]:
    return [name for name, forms in _lines().items() if forms[0][0] == module]


def known_commands() -> list[str]:
    return list(_lines())


@cache
def signatures(command: str) -> list[Signature]:
    """The forms of a command, given in lower case."""
    return [_parse(*line) for line in _lines().get(command, ())]


@cache
def is_built_in(command: str) -> bool:
    """Whether CMake has the lower-case command without any module."""
    return any(not module for module, _ in _lines().get(command, ()))


def keywords_of(command: str) -> set[str]:
    """The words that have a meaning in some form of the lower-case command."""
    return {word for form in signatures(command) for word in form.words}


def _roles_of(form: Signature) -> list[Role]:
    roles = form.head + form.tail
    for keyword in form.keywords.values():
        roles += [*keyword.values, *filter(None, [keyword.rest])]
    return [*roles, *filter(None, [form.rest])]


@cache
def output_keywords(command: str) -> frozenset[str]:
    """The keywords of the command that are followed by the name of a variable to set."""
    found = set()
    for form in signatures(command):
        for role in _roles_of(form):
            if role.keyword and role.access & Access.SETS:
                found.add(role.keyword)
    return frozenset(found)


@cache
def _commands_with(access: Access) -> tuple[str, ...]:
    """Those of which some form has an argument with a part of this access."""
    types = [f"<{word}>" for word, its_access in _ACCESSES.items() if its_access & access]
    found = []
    for command, forms in _lines().items():
        text = " ".join(form for _, form in forms)
        if any(each in text for each in types):
            found.append(command)
    return tuple(found)


@cache
def can_set_variable(command: str) -> bool:
    return command in _commands_with(Access.SETS)


@cache
def takes_variables(command: str) -> bool:
    """Whether an argument can be the name of a variable."""
    is_condition = any("<condition" in form for _, form in _lines().get(command, ()))
    return is_condition or command in _commands_with(~Access.LOCAL)


@cache
def takes_prefix(command: str) -> bool:
    """Whether it can set variables of whose names it is given only the start."""
    return command in _commands_with(Access.PREFIX)


@cache
def takes_names(command: str) -> bool:
    """Whether some form of it takes the name of a target or a command."""
    return any(role.names for form in signatures(command) for role in _roles_of(form))


def described(kinds: Mapping[str, str]) -> Signature:
    """The signature that a user gives in `Settings.commands`."""
    roles = {word: Role(word, SETTING_KINDS[kind]) for word, kind in kinds.items()}
    keywords = {w: _Keyword(Role(w, is_keyword=True), (), role) for w, role in roles.items() if w}
    return _parse("", "")._replace(rest=roles.get("", _LEFT_OVER), keywords=keywords)


def bind(command: str, words: Sequence[str]) -> tuple[Signature, list[Role]] | None:
    """The first form that the words match, and the role of each."""
    for signature in signatures(command):
        if signature.matches(words):
            roles = signature.roles(words)
            if signature.rest and signature.rest.kind is Kind.CONDITION:
                for index in variable_operands(words):
                    roles[index] = _OPERAND
            elif command == "set" and words[0].startswith("ENV{"):
                roles[1:] = [_LEFT_OVER] * (len(words) - 1)
            elif command.startswith("set_"):
                _read_properties(roles, words)
            return signature, roles
    return None


def _read_properties(roles: list[Role], words: Sequence[str]) -> None:
    """How a property's value is read depends on the property."""
    name = ""
    for index, role in enumerate(roles):
        if role.is_keyword:
            continue
        if role.keyword == "PROPERTIES":
            kind, names = property_kind(words[index - 1]), names_in_property(words[index - 1])
            roles[index] = role._replace(kind=kind or Kind.UNKNOWN, names=names)
        elif role.keyword == "PROPERTY" and not name:
            name = words[index]
        elif role.keyword == "PROPERTY":
            kind, names = property_kind(name), names_in_property(name)
            if kind or names:
                kind = Kind.JOINED if kind is Kind.LIST_VALUE else kind or role.kind
                roles[index] = role._replace(kind=kind, names=names)
