"""Decides what becomes of each place at which an expression is split today."""

from collections.abc import Sequence
from typing import NamedTuple

from codemods.language.genex import GAP, Break, Expression, Part, Takes


class Joined(NamedTuple):
    parts: tuple[Part, ...]
    mends_syntax: bool
    """Whether a space was taken out of a name or a condition, where it is an error today."""
    doubt: str | None
    """The expression in which a space cannot be taken out, nor kept, with certainty."""


def join(parts: Sequence[Part], separator: str, *, exact: bool, works_split: bool) -> Joined:
    """`exact` keeps the separators at the ends of a content, which only make empty items.

    With `works_split`, CMake evaluates the expression today with a semicolon for each space.
    """
    joiner = _Joiner(exact, works_split)
    joined = joiner.section(parts, Takes.CONTENT, separator, "", alone=True)
    return Joined(joined, joiner.mends_syntax, joiner.doubt)


class _Joiner:
    def __init__(self, exact: bool, works_split: bool) -> None:
        self.exact, self.works_split = exact, works_split
        self.mends_syntax = False
        self.doubt: str | None = None

    def section(
        self, parts: Sequence[Part], role: Takes, separator: str, owner: str, alone: bool
    ) -> tuple[Part, ...]:
        """`alone` says that no text touches the section's ends once it is evaluated."""
        solid = [index for index, part in enumerate(parts) if not isinstance(part, Break)]
        result: list[Part] = []
        for index, part in enumerate(parts):
            if isinstance(part, Expression):
                neighbours = [*parts[max(index - 1, 0) : index], *parts[index + 1 : index + 2]]
                apart = all(isinstance(neighbour, Break) for neighbour in neighbours)
                apart = apart and (alone or 0 < index < len(parts) - 1)
                result.append(self.expression(part, role, separator, apart))
            elif not isinstance(part, Break) or part.text != GAP:
                result.append(part)
            elif not solid or not solid[0] < index < solid[-1]:
                if self.keeps_edge(role, owner, alone):
                    result.append(Break(part.start, separator))
            elif role is Takes.WORD:
                self.doubt = owner or "a condition"
            elif not any(isinstance(p, Break) for p in (parts[index - 1], parts[index + 1])):
                result.append(Break(part.start, separator))
        return tuple(result)

    def keeps_edge(self, role: Takes, owner: str, alone: bool) -> bool:
        if role is Takes.WORD:
            self.mends_syntax = True
            return False
        if role is Takes.TEXT and owner != "$<JOIN>":
            self.doubt = owner if self.works_split else self.doubt
            return False
        return role is Takes.TEXT or self.exact or not alone

    def expression(self, node: Expression, outer: Takes, separator: str, alone: bool) -> Expression:
        owner = f"$<{node.name}>" if node.name else ""
        parameters = []
        for index, parameter in enumerate(node.parameters):
            role = node.takes(index)
            if role is Takes.CONTENT and outer in (Takes.WORD, Takes.TEXT):
                role = outer
            is_list = role is Takes.LIST
            inner = self.section(
                parameter, role, ";" if is_list else separator, owner or "$<...>", alone or is_list
            )
            parameters.append(inner)
        head = self.section(node.head, Takes.WORD, separator, "", alone=True)
        return node._replace(head=head, parameters=tuple(parameters))
