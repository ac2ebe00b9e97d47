"""Whether a `${list}` could make CMake divide a call's arguments otherwise than a pattern did."""

import re
from collections.abc import Sequence

from codemods.cst.command_patterns import CommandPattern, Match, Part, content, is_plain
from codemods.cst.nodes import Argument, Unquoted
from codemods.cst.replacements import Replacement
from codemods.model.model import Model
from codemods.project.listfile import Site

_EXPANDS = re.compile(r"[{;]")


class ListDoubts:
    """Each method gives its doubt in words, or "". `model` is asked only about variables."""

    def __init__(self, model: Model, site: Site) -> None:
        self._model, self._site = model, site

    def of_match(self, match: Match, replacement: Replacement) -> str:
        parts, arguments = match.pattern.parts, match.arguments
        for index, (part, span) in enumerate(zip(parts, match.spans, strict=True)):
            if _is_handed_on(parts, index, replacement):
                break
            if part.is_run:
                # A keyword in the list would end the run early.
                keyword = next(iter(_keywords(parts[index + 1 : index + 2])), None)
                if keyword and (hiding := self._hiding(keyword, arguments[span.start : span.stop])):
                    return f"{hiding.text} may hold {keyword}"
            elif not part.is_quoted:
                for name in part.names:
                    for argument in match.captures[name.name]:
                        may_vanish = name is part and self._may_vanish(argument)
                        if may_vanish or self._may_split(argument):
                            return f"{argument.text} may be several arguments or none, not one"
        return ""

    def of_exception(self, unless: CommandPattern) -> str:
        """For a call that `unless` does not match as it is written."""
        arguments = self._site.arguments
        written = set(map(content, arguments))
        if missing := [word for word in _keywords(unless.parts) if word not in written]:
            hiding = [self._hiding(word, arguments) for word in missing]
            return f"{hiding[0].text} may hold {missing[0]}" if all(hiding) and hiding[0] else ""
        for argument in arguments:
            if self._may_split(argument) or self._may_vanish(argument):
                return f"{argument.text} may make the call fit {unless.text}"
        return ""

    def of_short_call(self, pattern: CommandPattern) -> str:
        """For a call that has too few arguments, as it is written, for a pattern of names."""
        arguments = self._site.arguments
        needed = sum(not part.is_run for part in pattern.parts)
        if len(arguments) < needed and all(part.name for part in pattern.parts):
            for argument in filter(self._may_split, arguments):
                return f"{argument.text} may be several arguments, so that the call fits"
        return ""

    def _may_split(self, argument: Argument) -> bool:
        return _expands(argument) and self._model.value(self._site, argument).may_be_list

    def _may_vanish(self, argument: Argument) -> bool:
        return _expands(argument) and self._model.value(self._site, argument).may_be_empty

    def _hiding(self, keyword: str, arguments: Sequence[Argument]) -> Argument | None:
        """What a user or a package puts into a variable is taken to be no keyword."""
        for argument in arguments:
            if _EXPANDS.search(argument.text):
                value = self._model.value(self._site, argument)
                if keyword in value.words:
                    return argument
                may_fit = any(item.fits(keyword) for item in value.items)
                if may_fit and self._model.may_hide(self._site, keyword):
                    return argument
        return None


def _expands(argument: Argument) -> bool:
    return isinstance(argument, Unquoted) and bool(_EXPANDS.search(argument.text))


def _keywords(parts: Sequence[Part]) -> list[str]:
    return [part.text for part in parts if not part.names and is_plain(part.text)]


def _is_handed_on(parts: list[Part], start: int, replacement: Replacement) -> bool:
    """Whether the arguments from `start` on stay together, so that no division of them matters."""
    if replacement.parts == [parts]:
        return True
    rest = parts[start:]
    if not (rest[-1].is_run and all(part.name for part in rest)):
        return False
    names = {part.name for part in rest}
    for new in replacement.parts:
        at = 0
        while at < len(new):
            if new[at : at + len(rest)] == rest:
                at += len(rest)
            elif any(name.name in names for name in new[at].names):
                return False
            else:
                at += 1
    return True
