"""For an expression that has its quotes: what is wrong with it all the same."""

import re

from codemods.caching import cached_method
from codemods.cst import Quoted
from codemods.language import genex
from codemods.language.genex import Break, Expression, Part, Text, Variable
from codemods.language.properties import property_kind
from codemods.language.roles import Kind
from codemods.project.edits import Edit
from codemods.project.listfile import Site
from codemods.rules.quote_genex import expand_lists
from codemods.rules.quote_genex.deciding import Decision
from codemods.rules.quote_genex.destination import Destinations, is_known_list
from codemods.rules.quote_genex.layout import quoted
from codemods.rules.quote_genex.mending import mend
from codemods.rules.quote_genex.occurrences import (
    Occurrence,
    in_result,
    occurrences,
    quoted_occurrences,
)

# Other text, as in `-DLIST=$<...>`, shows that the list is one value on purpose.
_STARTS_WORDS = re.compile(r"(-[A-Za-z])?\$<")
_SETS_A_VALUE = re.compile(r"[^;]*=")
_LISTS = ("TARGET_OBJECTS", "TARGET_RUNTIME_DLLS", "TARGET_RUNTIME_DLL_DIRS")
_BEFORE_ONE_VALUE = ("-c", "/c", "/C", "-D")


def _gives_list(part: Part) -> bool:
    """Whether it is an expression for a list that only the build knows."""
    if not isinstance(part, Expression) or not part.parameters:
        return False
    if part.name == "TARGET_PROPERTY":
        return property_kind(genex.spell(part.parameters[-1])) is Kind.LIST_VALUE
    return part.name in _LISTS


class QuotedDecider:
    def __init__(self, destinations: Destinations) -> None:
        self.destinations, self.model = destinations, destinations.model

    def decide(self, occurrence: Occurrence) -> Decision | None:
        if mended := mend(occurrence, occurrence.parts, self.destinations):
            argument = occurrence.pieces[0]
            edit = Edit(
                occurrence.site.file.path, argument.offset, argument.end, quoted(mended.parts)
            )
            return Decision("repair", mended.message, () if mended.obstacle else (edit,))
        return self.unexpanded(occurrence)

    def unexpanded(self, occurrence: Occurrence) -> Decision | None:
        """For a list of words that a command gets as one."""
        if not self._yields_words(occurrence):
            return None
        found = [
            self._expansion(site, None if site is occurrence.site else index)
            for site, index, _ in self.destinations.receivers(occurrence)
            if self._gets_one_word(site, index)
        ]
        if not found:
            return None
        problem = "the command gets this list as one argument"
        if obstacle := next((item for item in found if isinstance(item, str)), None):
            advice = "write one expression for each word"
            return Decision("repair", f"{problem}, and {obstacle}; {advice}")
        edits = tuple(item for item in found if isinstance(item, Edit))
        return Decision("repair", f"{problem}; add {expand_lists.KEYWORD}", edits)

    def _yields_words(self, occurrence: Occurrence) -> bool:
        """Whether it gives a list that looks like arguments, and not like a script or a value."""
        site, parts = occurrence.site, list(in_result(occurrence.parts))
        texts = "".join(part.text for part in parts if isinstance(part, Text | Break))
        if not _STARTS_WORDS.match(genex.spell(occurrence.parts)) or re.search(r"\s|\\", texts):
            return False
        if _SETS_A_VALUE.match(texts) and not re.search(";-", texts):
            return False
        if any(isinstance(part, Break) or _gives_list(part) for part in parts):
            return True
        return self.destinations.kind_at(site, occurrence.first) is Kind.COMMAND and any(
            isinstance(part, Variable) and is_known_list(self.model, site, part) for part in parts
        )

    def _gets_one_word(self, site: Site, index: int) -> bool:
        argument = site.arguments[index]
        return (
            self.destinations.kind_at(site, index) is Kind.COMMAND
            and (isinstance(argument, Quoted) or "$<" in argument.text)
            and site.words[index - 1] not in _BEFORE_ONE_VALUE
            and self._lacks_keyword(site)
        )

    @cached_method
    def _lacks_keyword(self, site: Site) -> bool:
        """With `APPEND`, the keyword counts that the first command has."""
        call = self.model.call(site)
        if not call or call.has(expand_lists.KEYWORD) or call.has("APPEND"):
            return False
        return call.is_certain or expand_lists.KEYWORD not in site.file.text

    @cached_method
    def _lists(self, site: Site) -> set[int]:
        whole = [found for found in occurrences(site) if found.closed and not found.splits]
        lists = filter(self._yields_words, [*quoted_occurrences(site, bool), *whole])
        return {found.first for found in lists if self._gets_one_word(site, found.first)}

    @cached_method
    def _expansion(self, site: Site, variable: int | None) -> Edit | str:
        """`variable` is the argument that brings the expression, if it is written elsewhere."""
        meant = self._lists(site) | {variable} if variable else self._lists(site)
        return expand_lists.obstacle(self.model, site, meant) or expand_lists.insertion(site)
