"""Makes a rule of a `Rewrite`."""

import re
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import ClassVar, TypeVar

from codemods.cst.command_patterns import NAME, CommandPattern, Match
from codemods.cst.replacements import Replacement
from codemods.errors import LimitError, UsageError
from codemods.markdown import code
from codemods.project.edits import Edit
from codemods.project.listfile import Site
from codemods.project.rewriting import replace_match
from codemods.rules.base import Description, Rule
from codemods.rules.findings import Finding
from codemods.rules.settings import Rewrite

_T = TypeVar("_T")
_LONGEST_CALL = 120


def rewrite_rule(rewrite: Rewrite, job: str = "") -> "type[RewriteRule]":
    """The same class for the same rewrite. Raises `UsageError` for a bad pattern."""
    unless = [rewrite.unless] if isinstance(rewrite.unless, str) else rewrite.unless
    return _make_rule(rewrite._replace(unless=tuple(unless)), job)


@cache
def _make_rule(rewrite: Rewrite, job: str) -> "type[RewriteRule]":
    def parsed(key: str, text: str, parse: Callable[[str], _T]) -> _T:
        try:
            return parse(text)
        except UsageError as error:
            source = f"--{key}" if job else f"the rewrite {rewrite.name}: {key}"
            raise UsageError(f"{source} '{text}': {error}") from None

    def exception(text: str) -> CommandPattern:
        if (other := CommandPattern(text)).name != pattern.name:
            raise UsageError(f"it must be a pattern for {pattern.name}() too")
        return other

    pattern = parsed("find", rewrite.find, CommandPattern)
    members = {"name": rewrite.name, "job": job, "rewrite": rewrite, "pattern": pattern}
    members["exceptions"] = [parsed("unless", text, exception) for text in rewrite.unless]
    if rewrite.replace is not None:
        parse = partial(Replacement, pattern=pattern)
        members["replacement"] = parsed("replace", rewrite.replace, parse)
    return type("A rewrite", (RewriteRule,), members)


class RewriteRule(Rule):
    rewrite: ClassVar[Rewrite]
    pattern: ClassVar[CommandPattern]
    exceptions: ClassVar[Sequence[CommandPattern]]
    replacement: ClassVar[Replacement | None] = None

    @classmethod
    def manual(cls) -> str:
        find, replace = code(_one_line(cls.rewrite.find)), _one_line(cls.rewrite.replace or "")
        if cls.replacement:
            does = f"Replaces {find} with {code(replace)}" if replace else f"Removes {find}"
        else:
            does = f"Reports {find}"
        for other in cls.exceptions:
            does += f", but not {code(_one_line(other.text))}"
        return f"# {cls.name}\n\n{does}.\n\n{cls.rewrite.message}".rstrip() + "\n"

    @classmethod
    def describe(cls, fixes: Sequence[Finding]) -> Description:
        old = cls.pattern.name
        new = [command.name for command in cls.replacement.commands] if cls.replacement else []
        if not new:
            subject = f"Remove calls of {old}()"
        elif len(new) > 1 or new[0].lower() == old:
            subject = f"Rewrite calls of {old}()"
        else:
            subject = f"Replace {old}() with {new[0]}()"
        return Description(subject, [cls.summary()])

    def check_project(self) -> None:
        for file in self.project.files:
            self.file = file
            self._removals: list[list[tuple[Site, Match]]] = []
            for site in file.calls(self.pattern.name):
                try:
                    if not any(other(site.command) for other in self.exceptions):
                        self._check(site, self.pattern.match(site.command))
                except LimitError as error:
                    self._report(site, f"{error.message}; give it fewer names that come twice")
            for group in self._removals:
                self._remove(group)

    def _check(self, site: Site, match: Match | None) -> None:
        if match and self.rewrite.replace is not None:
            self._replace(site, match, self.rewrite.replace)
        elif match:
            self._report(site, self._message(match, _shortened(site.command.text)))
        elif doubt := self._doubt(site, None):
            self._report(site, doubt)

    def _replace(self, site: Site, match: Match, text: str) -> None:
        edits = replace_match(site, match, text)
        if not edits:
            return
        if definition := self._own_wrapper(site):
            message = f"it stays in {definition.words[0]}(), which would otherwise call itself"
            self.report(site.command, message)
        elif doubt := self._doubt(site, match):
            self._report(site, doubt, edits, unsafe=True)
        elif text.strip():
            self._report(site, self._message(match, f"write {_shortened(edits[0].text)}"), edits)
        elif not site.file.is_suppressed(self.name, site.offset):
            # Calls that follow each other go together, so that no blank line is left double.
            above = site.file.site_at(site.offset - 1)
            if not (self._removals and self._removals[-1][-1][0] is above):
                self._removals.append([])
            self._removals[-1].append((site, match))

    def _remove(self, group: list[tuple[Site, Match]]) -> None:
        first, match = group[0]
        edits = self.file.remove_statements(site.statement for site, _ in group)
        more = f", and the {len(group) - 1:,} below it" if group[1:] else ""
        self._report(first, self._message(match, f"remove this call{more}"), edits)

    def _report(
        self, site: Site, message: str, edits: Sequence[Edit] = (), *, unsafe: bool = False
    ) -> None:
        count, required = len(self.findings), bool(self.job and self.replacement)
        self.report(site.command, message, *edits, unsafe=unsafe, required=required)
        for finding in self.findings[count:]:
            finding.fails_check = not self.replacement

    def _message(self, match: Match, default: str) -> str:
        def filled(found: re.Match[str]) -> str:
            return _shortened(match[found[1]]) if found[1] in match.captures else found[0]

        return NAME.sub(filled, self.rewrite.message) or default

    def _doubt(self, site: Site, match: Match | None) -> str:
        text = site.command.text
        if not self.replacement or not ("{" in text or ";" in text):
            return ""
        from codemods.rules.rewrite.lists import ListDoubts  # It loads the model.

        lists = ListDoubts(self.model, site)
        if match:
            doubts = [lists.of_match(match, self.replacement)]
            doubts += map(lists.of_exception, self.exceptions)
        else:
            doubts = [lists.of_short_call(self.pattern)]
        return next((f"{doubt}; rewrite it by hand" for doubt in doubts if doubt), "")

    def _own_wrapper(self, site: Site) -> Site | None:
        """The definition of a new command, if this call runs as a part of it."""
        if not (self.replacement and site.definition):
            return None
        names = {command.name.lower() for command in self.replacement.commands} - {site.name}
        for name in sorted(names):
            for definition in self.project.definitions(name):
                if self.model.during(site, definition):
                    return definition
        return None


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _shortened(call: str) -> str:
    """On one line, a comment would seem to swallow the rest."""
    text = _one_line(re.sub(r"(?s)\s#.*", " ...", call) if "\n" in call else call)
    return text if len(text) <= _LONGEST_CALL else f"{text[:_LONGEST_CALL]} ..."
