"""Patterns for one command, written as in CMake's manual: `set(<v> ${<v>} <items>...)`."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from codemods.cst.matchers import Matcher
from codemods.cst.nodes import Argument, Bracket, Command, Node, Quoted, Unquoted, leaves
from codemods.cst.parser import BLOCKS, parse_module
from codemods.cst.patterns import BETWEEN_COMMANDS
from codemods.cst.style import commands
from codemods.errors import LimitError, ParseError, UsageError

# The first two alternatives take what only looks like a name: `\<a>` and `$<a>`.
NAME = re.compile(r"\\.|\$<|<([A-Za-z_][\w-]*)>(\.\.\.)?", re.DOTALL)
_ATOM = re.compile(r"\\.|\$(?:ENV|CACHE)?\{|\$<|.", re.DOTALL)
_CLOSERS = {"${": "}", "$ENV{": "}", "$CACHE{": "}", "$<": ">"}
_PLAIN = re.compile(r'[^\s"\\$;()#\[\]]+')
# The manual's ways to write a repeated or optional argument, or a choice.
_OTHER_NOTATION = re.compile(r"\.\.\.\]?|\[.*<\w.*|.*>(\.\.\.)?\]|<[\w-]+(\|[\w-]+)+>")
_SPLITS = re.compile(r"[{;]")
_CONDITIONS = ("if", "elseif", "else", "endif", "while", "endwhile")

_Trail = tuple[tuple[range, "_Trail"], ...]
"""What each part took, and how its pieces divided that."""
_Known = tuple[tuple[str, object], ...]
"""What the names that come again have taken so far."""
_Tokens = Sequence[Argument] | Sequence[str]


class Part(NamedTuple):
    """An argument of a pattern, or a piece of one. Without a `name` it is literal."""

    text: str
    name: str = ""
    is_run: bool = False
    """Whether it is `<name>...`."""
    is_quoted: bool = False
    pieces: "tuple[Part, ...]" = ()
    """Of an argument with a name inside it."""

    @classmethod
    def of(cls, argument: Argument) -> "Part":
        text, is_quoted = content(argument), not isinstance(argument, Unquoted)
        if not is_quoted and _OTHER_NOTATION.fullmatch(text):
            raise UsageError(
                f"'{text}' means nothing here: write <name> for one argument, "
                "<name>... for any number or none, or plain text in quotes"
            )
        names = [found for found in NAME.finditer(text) if found[1]]
        if not names:
            return cls(unescaped(text), is_quoted=is_quoted)
        if names[0][0] == text and not is_quoted:
            return cls(text, names[0][1], is_run=bool(names[0][2]))
        pieces: list[Part] = []
        done = 0
        for found in names:
            # In quotes, the dots are the end of a sentence.
            if found[2] and not is_quoted:
                raise UsageError(f"{found[0]} must be a whole argument, unlike in {text}")
            pieces += map(cls, _ATOM.findall(unescaped(text[done : found.start()])))
            pieces.append(cls(f"<{found[1]}>", found[1]))
            done = found.end(1) + 1
        pieces += map(cls, _ATOM.findall(unescaped(text[done:])))
        return cls(text, is_quoted=is_quoted, pieces=tuple(pieces))

    @property
    def names(self) -> "list[Part]":
        return [part for part in (self, *self.pieces) if part.name]


def unescaped(text: str) -> str:
    """With a plain `<` for each that a backslash keeps from starting a name."""
    return re.sub(r"\\(<)|(\\.)", r"\1\2", text)


def content(argument: Argument) -> str:
    """Its text without delimiters. A bracket's is given as it would be written in quotes."""
    if isinstance(argument, Bracket):
        return re.sub(r'[\\"]|\$(?=\w*\{)', r"\\\g<0>", argument.value)
    return argument.text[1:-1] if isinstance(argument, Quoted) else argument.text


def is_plain(text: str) -> bool:
    """Whether it is the same one argument with and without quotes."""
    return bool(_PLAIN.fullmatch(text))


def first_name(code: str) -> str:
    found = re.match(rf"{BETWEEN_COMMANDS}(\w*)", code)
    return found[1].lower() if found else ""


def commands_in_place_of(name: str, code: str) -> list[Command]:
    """Parses code that stands where a command of this name does, which may be part of a block."""
    before = after = ""
    if name in BLOCKS:
        after = f"end{name}()"
    elif name in ("elseif", "else"):
        before, after = "if()\n", "endif()"
    elif name.removeprefix("end") in BLOCKS:
        before = f"{name.removeprefix('end')}()\n"
    try:
        module = parse_module(f"{before}{code.rstrip()}\n{after}")
    except ParseError as error:
        # Only the messages about blocks name a command.
        if "()" in error.message:
            cause = re.sub(r" on line \d+", "", error.message)
            raise UsageError(f"it would unbalance a block: {cause}") from None
        raise UsageError(error.message) from None
    found = list(commands(module.body))[bool(before) :]
    last_comments = (found.pop().leading if after else module.closing).rstrip()
    if found and last_comments:
        found[-1] = found[-1].with_changes(trailing=found[-1].trailing + last_comments)
    return found


class Match:
    """`match["name"]` is what a name captures, as it is written."""

    def __init__(
        self, pattern: "CommandPattern", command: Command, arguments: list[Argument], trail: _Trail
    ) -> None:
        self.pattern, self.command = pattern, command
        self.arguments = arguments
        """The command's, with each parenthesis as one."""
        self.spans = [span for span, _ in trail]
        """For each part of the pattern, the indexes of its `arguments`."""
        self.captures: dict[str, list[Argument]] = {}
        # A whole argument is carried over as it is written, so it comes before a piece of one.
        for part, span in zip(pattern.parts, self.spans, strict=True):
            if part.name:
                self.captures.setdefault(part.name, arguments[span.start : span.stop])
        for part, (span, inner) in zip(pattern.parts, trail, strict=True):
            atoms = _ATOM.findall(content(arguments[span.start])) if inner else []
            is_in_quotes = bool(inner) and not isinstance(arguments[span.start], Unquoted)
            depth = 0
            for piece, (stretch, _) in zip(part.pieces, inner, strict=True):
                depth += piece.text.endswith("{") - (piece.text == "}")
                if piece.name:
                    text = "".join(atoms[stretch.start : stretch.stop])
                    # Inside `${}` it is a variable's name, and the quotes are not its own.
                    is_bare = is_plain(text) or depth > 0 or not is_in_quotes
                    argument = Unquoted(text) if is_bare else Quoted(f'"{text}"')
                    self.captures.setdefault(piece.name, [argument])

    def __getitem__(self, name: str) -> str:
        return " ".join(argument.text for argument in self.captures[name])


class CommandPattern(Matcher):
    """Raises `UsageError` for a text that is no pattern."""

    def __init__(self, text: str) -> None:
        super().__init__(self.match)
        self.text, self.name = text, first_name(text)
        found = commands_in_place_of(self.name, text)
        if len(found) != 1:
            raise UsageError("a pattern is one command, such as message(STATUS <text>...)")
        self.parts = [Part.of(argument) for argument in leaves(found[0].arguments)]
        names = [name for part in self.parts for name in part.names]
        self.is_run = {name.name: name.is_run for name in names}
        for name in names:
            if name.is_run != self.is_run[name.name]:
                raise UsageError(f"<{name.name}> and <{name.name}>... cannot have the same name")
        counts = Counter(name.name for name in names)
        self.repeated = {name for name, count in counts.items() if count > 1}

    def match(self, node: Node) -> Match | None:
        """Each name takes as little as it can, from the left. Raises `LimitError` to give up."""
        if not isinstance(node, Command) or node.name.lower() != self.name:
            return None
        search = _Search(self, node)
        for _, trail in search.ways(self.parts, search.arguments, ()):
            return Match(self, node, search.arguments, trail)
        return None


class _Search:
    """Fits parts to a command's arguments, and in the same way pieces to an argument's text.

    No state is entered twice, so the time is linear unless a name that comes again can take many
    things. The steps are counted for that case.
    """

    def __init__(self, pattern: CommandPattern, command: Command) -> None:
        self._pattern = pattern
        self.arguments = list(leaves(command.arguments))
        size = sum(len(part.names) or 1 for part in pattern.parts)
        self._steps_left = 20_000 + 4 * size * len(command.text)

    def ways(
        self, parts: Sequence[Part], tokens: _Tokens, known: _Known
    ) -> Iterator[tuple[_Known, _Trail]]:
        is_text = tokens is not self.arguments
        ends = _ends_of_units(tokens, is_text)
        # The part's index, and the tokens from `start` to `at` that it has taken so far.
        pending: list[tuple[int, int, int, _Known, _Trail]] = [(0, 0, 0, known, ())]
        seen = set()
        while pending:
            index, start, at, known, trail = pending.pop()
            self._spend(1)
            if index == len(parts):
                if at == len(tokens):
                    yield known, trail
                continue
            part = parts[index]
            state = index, at, start if part.name in self._pattern.repeated else start < at, known
            if state in seen:
                continue
            seen.add(state)
            takes_many = part.is_run or (is_text and bool(part.name))
            end = ends[at] if part.name else at + 1
            if at < len(tokens) and end and (takes_many or start == at):
                pending.append((index, start, end, known, trail))
            if start < at or part.is_run:
                for more, inner in reversed(self._fits(part, tokens, start, at, known)):
                    pending.append((index + 1, at, at, more, (*trail, (range(start, at), inner))))

    def _spend(self, steps: int) -> None:
        self._steps_left -= steps
        if self._steps_left < 0:
            raise LimitError("the pattern could fit this call in too many ways")

    def _fits(
        self, part: Part, tokens: _Tokens, start: int, end: int, known: _Known
    ) -> list[tuple[_Known, _Trail]]:
        if part.name in self._pattern.repeated:
            self._spend(end - start)
            more = _agreeing(known, part.name, tokens[start:end])
            return [] if more is None else [(more, ())]
        if part.name:
            return [(known, ())]
        token = tokens[start]
        if isinstance(token, str):
            return [(known, ())] if token == part.text else []
        text = content(token)
        if part.is_quoted == isinstance(token, Unquoted):
            # `-D<name>` takes "-DA=b c" as `<name>` does, and the name then keeps the quotes.
            is_taken_whole = part.pieces and not (part.is_quoted or _SPLITS.search(part.text))
            # In a condition, quotes also decide whether a word is a variable's name.
            if not (is_plain(text) or is_taken_whole) or self._pattern.name in _CONDITIONS:
                return []
        if part.pieces:
            return list(self.ways(part.pieces, _ATOM.findall(text), known))
        return [(known, ())] if text == part.text else []


def _agreeing(known: _Known, name: str, taken: _Tokens) -> _Known | None:
    """`known` with what the name has taken, or None if it took something else before."""
    texts, quotes = [], []
    for token in taken:
        texts.append(token if isinstance(token, str) else content(token))
        if isinstance(token, Argument):
            quotes.append(isinstance(token, Unquoted) or is_plain(texts[-1]))
    facts = dict(known)
    text = tuple(texts) if quotes else ("".join(texts),)
    if facts.setdefault(name, text) != text:
        return None
    if quotes and facts.setdefault(f"{name} quotes", tuple(quotes)) != tuple(quotes):
        return None
    return tuple(facts.items())


def _ends_of_units(tokens: _Tokens, is_text: bool) -> list[int]:
    """A name takes `(a OR b)`, `${a}` or `$<a>` only as a whole. 0 stands at each one's closer."""
    closers = _CLOSERS if is_text else {"(": ")"}
    ends = [*range(1, len(tokens) + 1), 0]
    unclosed: list[tuple[int, str]] = []
    for at in range(len(tokens)):
        token = tokens[at]
        text = token if isinstance(token, str) else token.text
        if text in closers:
            unclosed.append((at, closers[text]))
        elif unclosed and text == unclosed[-1][1]:
            ends[unclosed.pop()[0]], ends[at] = at + 1, 0
    return ends
