"""Fills a pattern's replacement in, so that the call keeps its lines and comments."""

import re
from collections.abc import Callable
from typing import NamedTuple

from codemods.cst.command_patterns import (
    CommandPattern,
    Match,
    Part,
    commands_in_place_of,
    content,
    is_plain,
)
from codemods.cst.lexer import split_trivia
from codemods.cst.nodes import NOWHERE, Argument, Command, Unquoted, leaves
from codemods.cst.parser import STRUCTURE
from codemods.cst.style import Style, indentation
from codemods.errors import UsageError, did_you_mean

_BRANCHES = ("elseif", "else")
_USUAL_INDENTS = (2, 4, 8)


class Replacement:
    """Any number of commands. Raises `UsageError` if they cannot stand for what a pattern finds."""

    def __init__(self, text: str, pattern: CommandPattern) -> None:
        self.commands = commands_in_place_of(pattern.name, text.strip().replace("\r\n", "\n"))
        if text.strip() and not self.commands:
            raise UsageError("it has no command; an empty text removes the call")
        names = {command.name.lower() for command in self.commands}
        if pattern.name in _BRANCHES and names.isdisjoint(_BRANCHES):
            raise UsageError(f"it would unbalance a block: a branch loses its {pattern.name}()")
        self.parts = [[Part.of(a) for a in leaves(c.arguments)] for c in self.commands]
        for part in (part for parts in self.parts for part in parts):
            for name in part.names:
                if name.name not in pattern.is_run:
                    hint = did_you_mean(name.name, pattern.is_run)
                    raise UsageError(f"the pattern has no <{name.name}>{hint}")
                if name.is_run != pattern.is_run[name.name]:
                    wanted = "" if name.is_run else "... as an argument of its own"
                    raise UsageError(f"write <{name.name}>{wanted}, as the pattern does")

    def filled(self, match: Match, style: Style, spelling: Callable[[str], str]) -> str:
        """The code to put in place of the call's `text`. `spelling` gives each name its case."""
        call, indent = match.command, indentation(match.command)
        templates = [style.adopt(_as_new(command), indent) for command in self.commands]
        lines = [_words(*pair, match) for pair in zip(templates, self.parts, strict=True)]
        # The command that takes most of the call's arguments also takes its layout.
        heir = max(lines, key=lambda words: sum(word.origin is not None for word in words))
        layout = _Layout(match, indent, style, lines)
        code = ""
        for original, template, words in zip(self.commands, templates, lines, strict=True):
            is_alike = (template.name.lower() in STRUCTURE) == (call.name.lower() in STRUCTURE)
            head = spelling(original.name) + (call.gap if is_alike else template.gap) + "("
            column = len(indentation(template) + head)
            inside = layout.inside(words, template.closing, column, is_heir=words is heir)
            code += template.leading + head + inside + template.trailing
        return code.removeprefix(indent).rstrip()


def _as_new(command: Command) -> Command:
    arguments = [argument.with_changes(offset=NOWHERE) for argument in leaves(command.arguments)]
    return command.with_changes(arguments=arguments, offset=NOWHERE)


class _Word(NamedTuple):
    """An argument of the new command."""

    text: str
    gap: str | None
    """What the replacement has before it. None behind the first argument of a name."""
    origin: int | None = None
    """Its index among the call's arguments, if it is carried over."""
    opens_run: bool = False


def _words(template: Command, parts: list[Part], match: Match) -> list[_Word]:
    words, unused = [], list(zip(match.pattern.parts, match.spans, strict=True))
    spans = dict(reversed(unused))
    for argument, part in zip(template.arguments, parts, strict=True):
        gap = argument.leading or ""
        # A keyword that comes twice is carried over from two places.
        span = next((span for other, span in unused if other == part), spans.get(part))
        if span is None:
            words.append(_Word(_made(argument, part, match), gap))
            continue
        if (part, span) in unused and not part.name:
            unused.remove((part, span))
        for at in span:
            is_first = at == span.start
            text = match.arguments[at].text
            words.append(_Word(text, gap if is_first else None, at, is_first and part.is_run))
    return words


def _made(argument: Argument, part: Part, match: Match) -> str:
    """An argument that the call does not have. It gets quotes if a piece of it needs its own."""
    if part.name:
        return match[part.name]
    if not part.pieces:
        return f'"{part.text}"' if part.is_quoted and "\\<" in argument.text else _as_is(argument)
    texts, is_quoted = [], part.is_quoted
    for piece in part.pieces:
        if not piece.name:
            texts.append(piece.text)
        for captured in match.captures.get(piece.name, ()):
            texts.append(content(captured))
            is_quoted |= not (isinstance(captured, Unquoted) or is_plain(texts[-1]))
    if not is_quoted:
        return "".join(texts)
    # An unquoted argument can hold bare quotes, as in -DA="b".
    return '"' + re.sub(r'(\\.)|"', lambda found: found[1] or '\\"', "".join(texts)) + '"'


def _as_is(argument: Argument) -> str:
    return Part.of(argument).text if isinstance(argument, Unquoted) else argument.text


class _Gap(NamedTuple):
    """What stands between two arguments."""

    behind: str = ""
    """The rest of the first one's line."""
    above: str = ""
    """Whole lines, each with the line end before it."""
    space: str = ""
    """A line end and an indentation, or spaces."""
    inline: str = ""
    """Bracket comments right before the second one."""

    @classmethod
    def of(cls, text: str) -> "_Gap":
        pieces = split_trivia(text)
        breaks = [at for at, piece in enumerate(pieces) if piece in ("\n", "\r\n")]
        first, last = (breaks[0], breaks[-1]) if breaks else (0, 0)
        space, mark, comments = "".join(pieces[last:]).partition("#")
        return cls("".join(pieces[:first]), "".join(pieces[first:last]), space, mark + comments)


class _Layout:
    """Line breaks stay where they are, and comments go with their argument."""

    def __init__(self, match: Match, indent: str, style: Style, lines: list[list[_Word]]) -> None:
        self._match, self._indent, self._style = match, indent, style
        leadings = [argument.leading or "" for argument in match.arguments]
        self._gaps = [_Gap.of(text) for text in (*leadings, match.command.closing)]
        self._carried = {word.origin for words in lines for word in words}
        # By the index of the argument that they belong to; the `(` is -1. Each is written once.
        self._comments = {-1: _Gap(self._gaps[0].behind)}
        for at, gap in enumerate(self._gaps):
            behind = self._gaps[at + 1].behind if at + 1 < len(self._gaps) else ""
            self._comments[at] = gap._replace(behind=behind)

    def inside(self, words: list[_Word], closing: str, column: int, *, is_heir: bool) -> str:
        """From behind the `(`, which leaves the line at `column`, to the `)`."""
        end = len(self._match.arguments)
        spaces = self._inherited_spaces(words) if is_heir else {}
        columns = _Columns(self._match, self._indent, self._style)
        code, waiting = "", self._take(-1).behind if is_heir else ""
        dropped = [at for at in reversed(range(end)) if is_heir and at not in self._carried]
        for index, word in enumerate([*words, _Word(")", closing, end if is_heir else None)]):
            # What was said of an argument that goes stays near its place.
            while dropped and word.origin is not None and dropped[-1] < word.origin:
                gone = self._take(dropped.pop())
                waiting += "".join(_comments_of(gone))
            own = self._take(word.origin)
            space = self._space(word, spaces.get(index))
            needs_break = own.above or (index == len(words) and "#" in waiting)
            if needs_break and "\n" not in space:
                space = self._style.newline + self._indent + self._style.step * (word.text != ")")
            if "\n" in space:
                code += waiting + own.above + columns.moved(space)
                waiting = ""
            elif index == len(words):
                code += space if words or own.inline else ""
            elif index == 0:
                code += self._gaps[0].space if "\n" not in self._gaps[0].space and is_heir else ""
            else:
                code += space or ("" if word.text == ")" or code.endswith("(") else " ")
            if is_heir and "\n" not in code:
                columns.note(word.origin if index else 0, column + len(code))
            code += own.inline + word.text
            waiting = _joined(waiting, own.behind)
        return code

    def _take(self, origin: int | None) -> _Gap:
        return _Gap() if origin is None else self._comments.pop(origin, _Gap())

    def _space(self, word: _Word, inherited: str | None) -> str:
        if word.gap is None and word.origin is not None:
            return self._gaps[word.origin].space
        if inherited is None or ("\n" in (word.gap or "") and "\n" not in inherited):
            return word.gap or ""
        return inherited

    def _inherited_spaces(self, words: list[_Word]) -> dict[int, str]:
        """By the index of a word, the space of the place in the call that it takes."""
        gaps, end = self._gaps, len(self._match.arguments)
        firsts: dict[int, int] = {}
        for index, word in enumerate(words):
            if word.origin is not None and word.gap is not None:
                firsts.setdefault(word.origin, index)
        own = {word.origin for word in words}
        spaces: dict[int, str] = {}
        previous = -1
        # Names that change places take each other's, so the lines keep their shape.
        for index, place in [*zip(firsts.values(), sorted(firsts), strict=True), (len(words), end)]:
            start = place
            while start > 0 and start - 1 not in own:
                start -= 1
            vacant = [gap.space for gap in gaps[start:place]]
            new = [at for at in range(previous + 1, index) if words[at].gap is not None]
            spaces |= zip(new, vacant, strict=False)
            space, previous = gaps[place].space, index
            unused_break = next((each for each in vacant[len(new) :] if "\n" in each), "")
            if index < len(words) and "\n" not in space:
                space = unused_break or space
            elif index < len(words) and len(new) > len(vacant):
                # A new keyword starts the line of its value. That of a list may end the first.
                is_first_line = new[-1] > 0 and not any("\n" in g.space for g in gaps[:place])
                if not (words[index].opens_run and is_first_line):
                    spaces[new[len(vacant)]], space = space, " "
            spaces[index] = space
        if not words:
            spaces[0] = ""
        return spaces


def _comments_of(gap: _Gap) -> list[str]:
    texts = [gap.above, f" {gap.inline.rstrip()}", gap.behind]
    return [text for text in texts if "#" in text]


def _joined(waiting: str, behind: str) -> str:
    return waiting + behind if "#" in waiting + behind else behind


class _Columns:
    """A line that starts below an argument of the call's first line follows that argument."""

    def __init__(self, match: Match, indent: str, style: Style) -> None:
        self._match, self._indent, self._step = match, indent, style.step
        self._new: dict[int, int] = {}

    def note(self, origin: int | None, column: int) -> None:
        command, arguments = self._match.command, self._match.arguments
        if origin is not None and origin < len(arguments):
            before = command.text[: arguments[origin].offset - command.offset]
            # A width that is a usual indentation is taken for one.
            if "\n" not in before and len(before) not in (*_USUAL_INDENTS, len(self._step)):
                self._new.setdefault(len(self._indent + before), column)

    def moved(self, space: str) -> str:
        line_end, newline, indent = space.rpartition("\n")
        if len(indent) not in self._new or indent.removeprefix(self._indent).strip(" "):
            return space
        return line_end + newline + self._indent.ljust(self._new[len(indent)])
