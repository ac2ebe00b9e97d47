"""Reads `# cmake-codemod: ...` comments."""

import re
from typing import NamedTuple

from codemods.cst.nodes import Comment, Module, trivia_nodes
from codemods.cst.parser import parse_module
from codemods.cst.style import commands
from codemods.cst.visitors import walk
from codemods.errors import ParseError

MARKER = "cmake-codemod:"
_DIRECTIVE = re.compile(r"#\s*cmake-codemod:\s*(ignore|off|on|skip-file)(?![\w-])\s*(?:\[([^]]*))?")
_SKIP_FILE = re.compile(r"(?m)^\ufeff?[ \t]*#\s*cmake-codemod:\s*skip-file[ \t\r]*+(?![\w\[-])")


class Silence(NamedTuple):
    """A stretch of a file that one rule, or with `rule=None` every rule, keeps out of."""

    start: int
    end: int
    rule: str | None
    spared: frozenset[str] = frozenset()

    def covers(self, rule: str, offset: int) -> bool:
        return (
            self.start <= offset < self.end
            and self.rule in (None, rule)
            and rule not in self.spared
        )


def skips_whole_file(text: str) -> bool:
    """Works on the bare text, so that a file that does not parse can be skipped too."""
    found = _SKIP_FILE.search(text) if MARKER in text else None
    if not found:
        return False
    try:
        module = parse_module(text)
    except ParseError:
        return True
    return Silence(0, len(text), None) in silences(module)


def directives(comment: str) -> list[tuple[str, list[str]]]:
    """Each verb, and the rules that it names."""
    return [(verb, re.findall(r"[^,\s]+", names)) for verb, names in _DIRECTIVE.findall(comment)]


def silences(module: Module) -> list[Silence]:
    found: list[Silence] = []
    size = len(module.code)
    switched_off: dict[str | None, int] = {}
    spared: frozenset[str] = frozenset()
    for owner in [*commands(module.body), None]:
        if owner is None:
            comments = [*trivia_nodes(module.closing, size - len(module.closing))]
        elif MARKER in owner.code:
            comments = [node for node in walk(owner) if isinstance(node, Comment)]
        else:
            continue
        for comment in comments:
            for verb, names in directives(comment.text):
                rules: list[str | None] = [*names] or [None]
                if verb == "on" and rules == [None]:
                    rules = list(switched_off)
                for rule in rules:
                    if verb == "skip-file":
                        found.append(Silence(0, size, rule))
                    elif verb == "off":
                        switched_off.setdefault(rule, comment.offset)
                    elif verb == "on" and rule in switched_off:
                        found.append(Silence(switched_off.pop(rule), comment.offset, rule, spared))
                        spared = spared if rule else frozenset()
                    elif verb == "on" and rule and None in switched_off:
                        found.append(Silence(switched_off[None], comment.offset, None, spared))
                        switched_off[None], spared = comment.offset, spared | {rule}
                    elif verb == "ignore" and owner:
                        above = owner.leading[comment.offset - owner.offset :]
                        if comment.offset > owner.offset or not re.search(r"\n\s*\n", above):
                            found.append(Silence(owner.offset, owner.end, rule))
    return found + [Silence(start, size, rule, spared) for rule, start in switched_off.items()]
