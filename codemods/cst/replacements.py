"""Checks a pattern's replacement, and fills it in for a match."""

import re
from collections.abc import Callable

from codemods.cst.call_layout import Layout, Word
from codemods.cst.command_patterns import (
    CommandPattern,
    Match,
    Part,
    commands_in_place_of,
    content,
    is_plain,
    unescaped,
)
from codemods.cst.nodes import NOWHERE, Argument, Bracket, Command, Unquoted, leaves
from codemods.cst.parser import STRUCTURE
from codemods.cst.style import Style, indentation
from codemods.errors import UsageError, did_you_mean

_BRANCHES = ("elseif", "else")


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
        heirs_indent = indentation(templates[lines.index(heir)])
        layout = Layout(match, heirs_indent, style, lines)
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


def _words(template: Command, parts: list[Part], match: Match) -> list[Word]:
    words, unused = [], list(zip(match.pattern.parts, match.spans, strict=True))
    spans = dict(reversed(unused))
    for argument, part in zip(template.arguments, parts, strict=True):
        gap = argument.leading or ""
        # A keyword that comes twice is carried over from two places.
        span = next((span for other, span in unused if other == part), spans.get(part))
        if span is None:
            words.append(Word(_made(argument, part, match), gap))
            continue
        if (part, span) in unused and not part.name:
            unused.remove((part, span))
        for at in span:
            is_first = at == span.start
            text = match.arguments[at].text
            words.append(Word(text, gap if is_first else None, at, is_first and part.is_run))
    return words


def _made(argument: Argument, part: Part, match: Match) -> str:
    """An argument that the call does not have. It gets quotes if a piece of it needs its own."""
    if part.name:
        return match[part.name]
    if not part.pieces:
        return argument.text if isinstance(argument, Bracket) else unescaped(argument.text)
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
