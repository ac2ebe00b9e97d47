"""Lays a rewritten call's arguments out, so that it keeps its lines and comments."""

import re
from typing import NamedTuple

from codemods.cst.command_patterns import Match
from codemods.cst.lexer import split_trivia
from codemods.cst.style import Style, indentation

_USUAL_INDENTS = (2, 4, 8)
_LONGEST_LINE = 200


class Word(NamedTuple):
    """An argument of the new command."""

    text: str
    gap: str | None
    """What the replacement has before it. None behind the first argument of a name."""
    origin: int | None = None
    """Its index among the call's arguments, if it is carried over."""
    opens_run: bool = False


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


class Layout:
    """Line breaks stay where they are, and comments go with their argument."""

    def __init__(self, match: Match, indent: str, style: Style, lines: list[list[Word]]) -> None:
        """`indent` is deeper than the call's if the replacement puts it into a block."""
        self._match, self._indent, self._style = match, indent, style
        deeper = indent.removeprefix(indentation(match.command))
        self._gaps = []
        for text in (*(argument.leading for argument in match.arguments), match.command.closing):
            self._gaps.append(_Gap.of(re.sub(r"\n(?![\r\n])", f"\n{deeper}", text or "")))
        self._carried = {word.origin for words in lines for word in words}
        # By the index of the argument that they belong to; the `(` is -1. Each is written once.
        self._comments = {-1: _Gap(self._gaps[0].behind)}
        for at, gap in enumerate(self._gaps):
            behind = self._gaps[at + 1].behind if at + 1 < len(self._gaps) else ""
            self._comments[at] = gap._replace(behind=behind)

    def inside(self, words: list[Word], closing: str, column: int, *, is_heir: bool) -> str:
        """From behind the `(`, which leaves the line at `column`, to the `)`.

        Of the commands that replace a call, only its heir takes over its line breaks.
        """
        end = len(self._match.arguments)
        spaces = self._inherited_spaces(words) if is_heir else {}
        columns = _Columns(self._match, self._indent, self._style)
        code = ""
        # Comments wait for the end of the line that their argument is on.
        waiting = self._take(-1).behind if is_heir else ""
        dropped = [at for at in reversed(range(end)) if is_heir and at not in self._carried]
        for index, word in enumerate([*words, Word(")", closing, end if is_heir else None)]):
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
            elif word.text == ")" or code.endswith("("):
                # A group that the replacement spells is as tight as it is there.
                code += space if word.gap is None else word.gap
            else:
                code += space or " "
            if is_heir and len(code) < _LONGEST_LINE and "\n" not in code:
                columns.note(word.origin if index else 0, column + len(code))
            code += own.inline + word.text
            waiting = _joined(waiting, own.behind)
        return code

    def _take(self, origin: int | None) -> _Gap:
        return _Gap() if origin is None else self._comments.pop(origin, _Gap())

    def _space(self, word: Word, inherited: str | None) -> str:
        if word.gap is None and word.origin is not None:
            return self._gaps[word.origin].space
        own = word.gap or ""
        if inherited is None or "#" in own or ("\n" in own and "\n" not in inherited):
            return own
        return inherited

    def _inherited_spaces(self, words: list[Word]) -> dict[int, str]:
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
            # New words first take the places of the arguments that go, right before this one.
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
