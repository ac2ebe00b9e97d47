"""Finds the commands that a row of the policy table describes."""

import re
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cached_property
from itertools import islice, product
from pathlib import PurePosixPath

from codemods import cst
from codemods.language.signatures import is_built_in
from codemods.model.file_commands import INCLUDES
from codemods.model.model import Model
from codemods.model.patterns import Hole, Pattern, remembered
from codemods.model.values import Value
from codemods.project.listfile import Site
from codemods.project.project import Project
from codemods.project.words import offsets_of
from codemods.rules.minimum_version.triggers import Scan

_CARRIERS = ("set", "list", "string", "foreach")
WITHOUT_MODULE = frozenset(
    "CONFIG NO_MODULE NAMES CONFIGS HINTS PATHS PATH_SUFFIXES NO_DEFAULT_PATH".split()
)
_MOST_LINES = 50
_SPACE = re.compile(r"\s")


def matches(scan: Scan) -> Iterator[Site]:
    """The commands that the scan's row describes, and that its policy applies to."""
    row, project = scan.row, scan.project
    if not all(holds_any(project, words.split("|")) for words in row.only_with):
        return
    if holds_any(project, row.unless_with):
        return
    for site in _loading(scan, row.modules) if row.modules else _Matcher(scan).sites():
        if not (row.unless_set and _is_surely_set(scan, site, row.unless_set)):
            yield site


def _is_surely_set(scan: Scan, site: Site, name: str) -> bool:
    """Also as a default, under a test of the variable itself or of the policy."""
    for write in scan.writes(site, name):
        head = write.parent
        is_default = bool(head and {name, scan.policy} & set(head.words))
        if scan.surely_precedes(head.opener if head and is_default else write, site):
            return True
    return False


def holds_any(project: Project, words: Iterable[str]) -> bool:
    return any(sites_holding(project, spellings_of(project, words)))


def spellings_of(project: Project, words: Iterable[str]) -> list[str]:
    """With the project's own words in place of each that has a `*`."""
    found = []
    for word in words:
        if "*" in word:
            around = project.words_around(max(word.split("*"), key=len))
            found += sorted(other for other in around if fnmatchcase(other, word))
        elif project.files_with(word):
            found.append(word)
    return found


def sites_holding(project: Project, words: Iterable[str]) -> Iterator[Site]:
    """The commands with one of the words in an argument or as their name, and not in a comment."""
    for word in words:
        for site in project.sites_with(word):
            if any(offsets_of(word, text) for text in (site.command.name, *site.words)):
                yield site


def calls_of(project: Project, commands: Sequence[str]) -> list[Site]:
    """Each of `commands` is a name, which may have the command's first word after it."""
    found = []
    for command in commands:
        name, _, verb = command.partition(" ")
        found += [site for site in project.calls(name) if not verb or site.words[:1] == [verb]]
    return found


class _Matcher:
    def __init__(self, scan: Scan) -> None:
        self._scan, self._row, self._model = scan, scan.row, scan.model
        self._words = spellings_of(scan.project, scan.row.words)
        self._holding = list(dict.fromkeys(sites_holding(scan.project, self._words)))
        self._pattern = re.compile(scan.row.matching)

    def sites(self) -> Iterator[Site]:
        """One argument's value at a time; then all at once, where a word is handed to a command."""
        found = dict.fromkeys(self._by_single_arguments())
        yield from found
        row, scan = self._row, self._scan
        if not self._words or row.spelled:
            return
        calls = {site for site in calls_of(scan.project, row.commands) if "{" in site.command.text}
        for site in scan.given(*self._words) if calls else ():
            if site in calls and site not in found and scan.applies(scan.deciding(site)):
                if any(map(self._fits, _whole_lines(self._model, site))):
                    yield site

    def _by_single_arguments(self) -> Iterator[Site]:
        for site in self._candidates():
            fits = self._fits(_line(site.words))
            may_fit = not self._row.spelled and "{" in site.command.text
            if (fits or may_fit) and self._scan.applies(self._scan.deciding(site)):
                if fits or self._fits_by_value(site):
                    yield site

    def _candidates(self) -> list[Site]:
        row = self._row
        if not row.commands:
            return self._holding
        if row.words and not self._holding:
            return []
        calls = calls_of(self._scan.project, row.commands)
        if not row.words:
            return calls
        holding = set(self._holding)
        is_carried = not row.spelled and bool(self._carriers)
        # For a command that sets a variable, the words are the names of variables.
        return [
            site for site in calls if site in holding or (is_carried and site.name not in _CARRIERS)
        ]

    @cached_property
    def _carriers(self) -> list[tuple[Site, int]]:
        """The arguments from which one of the words may get into a variable."""
        found = []
        for site in self._holding:
            if site.name in _CARRIERS or not is_built_in(site.name):
                for index, text in enumerate(site.words):
                    if self._has_word(text) and (index or site.name not in _CARRIERS):
                        found.append((site, index))
        return found

    def _has_word(self, text: str) -> bool:
        return any(word in text and offsets_of(word, text) for word in self._words)

    def _fits_by_value(self, site: Site) -> bool:
        # Whoever asked for OLD had a reason, which may be in what cannot be worked out.
        is_suspect = not self._row.words and self._scan.asks_for_old(site)
        for index, argument in enumerate(site.arguments):
            if "{" not in argument.text or not self._may_matter(site, index):
                continue
            text = argument.value
            # What a command leaves in its own variable was judged where it was put there.
            for word in site.words if site.name in _CARRIERS else ():
                text = text.replace(f"${{{word}}}", "")
            # A file's name is no word of CMake's, so only other rows need the examples.
            look_up = self._scan.value if self._row.words else self._scan.with_examples
            value = look_up(site, argument if text == argument.value else text)
            if is_suspect and not value.is_known:
                return True
            if any(map(self._fits, lines_of(site, index, value))):
                return True
            if value.is_computed and self._may_get_a_word(site, index, value):
                return True
        return False

    def _may_matter(self, site: Site, index: int) -> bool:
        """By the text alone, whether another value of an argument can make the command fit."""
        if not self._row.words or self._has_word(" ".join(site.words)):
            return True
        return any(map(self._pattern.search, _lines(site, index, self._carried_texts)))

    @cached_property
    def _carried_texts(self) -> set[str]:
        return {_line([carrier.words[index]]) for carrier, index in self._carriers}

    def _fits(self, line: str) -> bool:
        return bool(self._pattern.search(line)) and (not self._row.words or self._has_word(line))

    def _may_get_a_word(self, site: Site, index: int, value: Value) -> bool:
        """Where the model lost track of a value, it may still follow a word from its spelling."""
        fitting = set()
        for word, line in zip(self._words, _lines(site, index, self._words), strict=True):
            if self._pattern.search(line) and value.fits(word):
                fitting.add(word)
        for carrier, at in self._carriers if fitting else ():
            word = carrier.words[at]
            if word in fitting:
                trail = self._model.flow(carrier, at)
                steps = trail.steps if trail else ()
                if any(step.site is site and step.argument == index for step in steps):
                    return True
        return False


def lines_of(site: Site, index: int, value: Value) -> Iterator[str]:
    """A command's arguments as one line, for each item that one of them can have.

    Arguments have no quotes around them, and a space between them. White space within one is `␣`,
    and an empty one is `""`. What the project computes is `…`, and what it is given is `${}`.
    A list in quotes also stands as `…;…`.
    """
    texts = list(map(_text_of, value.seen_items))
    if Pattern() in value.singles | value.firsts | value.middles | value.lasts:
        is_dropped = isinstance(site.arguments[index], cst.Unquoted)
        if not is_dropped:
            texts.append('""')
        elif Pattern() in value.singles:
            texts.append("")
    if value.is_list and not isinstance(site.arguments[index], cst.Unquoted):
        texts.append("…;…")
    return _lines(site, index, texts)


def _whole_lines(model: Model, site: Site) -> Iterator[str]:
    """With all the arguments that one call, or one turn of a loop, gives the command."""
    for run in model.runs(site, *site.arguments):
        values = [each.value for each in run.received(site, site.arguments)]
        texts = [sorted(map(_text_of, value.seen_items)) or ['""'] for value in values]
        yield from map(" ".join, islice(product(*texts), _MOST_LINES))


def _lines(site: Site, index: int, texts: Iterable[str]) -> Iterator[str]:
    """With each of the texts in the place of one argument."""
    before, after = _line(site.words[:index]), _line(site.words[index + 1 :])
    for text in texts:
        yield f"{before} {text} {after}".strip() if text else f"{before} {after}".strip()


def _line(words: Iterable[str]) -> str:
    return " ".join(map(_as_one_word, words))


@remembered
def _as_one_word(word: str) -> str:
    return _SPACE.sub("␣", word) or '""'


@remembered
def _text_of(item: Pattern) -> str:
    text = "/" if item.is_absolute and not item.start else ""
    for part in item:
        if isinstance(part, str):
            text += part
        else:
            text += "…" if part in (Hole.ANY, Hole.MANY) else "${}"
    return _as_one_word(text)


def _loading(scan: Scan, modules: Sequence[str]) -> Iterator[Site]:
    names = {*modules, *(module.removeprefix("Find") for module in modules)}
    if not any(map(scan.project.files_with, names)):
        return
    for site in scan.project.calls(*INCLUDES):
        if site.arguments and not scan.model.analysis(_modules_of, site).isdisjoint(modules):
            if not scan.model.callees(site).units and scan.applies(site):
                yield site


def _modules_of(model: Model, site: Site) -> set[str]:
    written = site.words[0]
    if not WITHOUT_MODULE.isdisjoint(site.words):
        return set()
    if written.startswith("${CMAKE_ROOT}/"):
        return {PurePosixPath(written).stem}
    names = set(model.value(site, site.arguments[0]).words)
    if "{" in written:
        # The model allows for an empty variable, which would leave only the rest of the name.
        names -= {Pattern.spelled(written).filled("")}
    return names if site.name == "include" else {f"Find{name}" for name in names}
