"""The minimum version as a README, a guide to building or a comment states it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from codemods.cst import Lines
from codemods.language.policies import Version, VersionRange
from codemods.model.model import Model
from codemods.project.edits import Edit
from codemods.project.file_search import FileSearch
from codemods.rules.minimum_version.minimums import Minimum, spelled
from codemods.rules.names.other_files.mentions import Mention

_GUIDE = re.compile(
    r"(?i)([\w-]*(readme|install|build|compil|contributing|getting.?started|quick.?start"
    r"|requirements|prerequisites)[\w-]*)(\.(md|markdown|rst|txt|adoc|dox|org|cmake\.md))?"
)
_DOCS_FOLDER = re.compile(r"(?i)docs?|documentation|\.github")
_NUMBER = r"(?<![\d./_-])(?<![a-uw-z])(?P<number>[234]\.\d+(?:\.\d+)?)(?![\w/-]|\.\w)"
# Only a link's address and the words of a requirement stand between the name and its version.
_BETWEEN = (
    r"(?:https?://[^\s)>]+|\[cmake\]|[\s\W_]|an?|at|be|equal|higher|is|later|least|min|minimum|must"
    r"|newer|of|or|required|than|v|ver|version|with)"
)
_STATEMENTS = (
    re.compile(rf"(?i)(?<![\w./-])cmake(?![\w-]){_BETWEEN}{{0,40}}?{_NUMBER}"),
    re.compile(rf"(?i)\bversion\s+{_NUMBER}(?=(\s+or\s+\w+)?\s+of\s+\W?cmake\b)"),
)
_ANOTHER_VERSION = re.compile(rf"(?i)(?:{_BETWEEN}|and|but|cmake){{0,40}}?{_NUMBER}")
_OF_ITS_AGE = re.compile(r"(?i)\b(older|earlier|released|20[0-2]\d)\b(?![/-])")
_DEMANDS = re.compile(
    r"(?i)requir|\bneed|\bmust\b|minimum|at least|\b(later|newer|higher|above|greater)\b|>=|≥|\d\+"
)
_LIST_ITEM = re.compile(r"\s*([-*+|]|\d+[.)])\s+\W*")


class Guides:
    def __init__(self, model: Model) -> None:
        names, search = ("CMake", "cmake", "Cmake", "CMAKE"), FileSearch(model.project)
        search.expect(names)
        texts: dict[Path, str] = {}
        for name in names:
            texts |= search.texts(name, {}, _GUIDE)
        self._by_project: dict[Path, dict[Path, str]] = defaultdict(dict)
        projects = {site.file.path.parent for site in model.project.calls("project")}
        for path in sorted(model.project.editable(texts)):
            folder = path.parent
            for above in path.parents[:3]:
                if above in projects:
                    break
                if _DOCS_FOLDER.fullmatch(above.name):
                    folder = above.parent
            self._by_project[folder][path] = texts[path]

    def edits(self, minimum: Minimum, goal: VersionRange) -> Iterator[Edit]:
        new = minimum.at(goal).lower
        for path, found in self._statements(minimum, goal):
            if not _says_more(found, new):
                yield Edit(path, *found.span("number"), spelled(new))

    def to_reword(self, minimum: Minimum, goal: VersionRange) -> Iterator[Mention]:
        for path, found in self._statements(minimum, goal):
            if _says_more(found, minimum.at(goal).lower):
                at = found.start("number")
                message = f"this still asks for CMake {found['number']}; reword it"
                yield Mention(path, at, Lines(found.string).position(at), message)

    def _statements(
        self, minimum: Minimum, goal: VersionRange
    ) -> Iterator[tuple[Path, re.Match[str]]]:
        """In the guides that lie beside the minimum's `CMakeLists.txt`, or in its `docs`."""
        file, old, new = minimum.site.file, minimum.old.lower, minimum.at(goal).lower
        if not file.is_directory or minimum.site.name != "cmake_minimum_required" or new == old:
            return
        for path, text in self._by_project.get(file.path.parent, {}).items():
            for statement in _STATEMENTS:
                for found in statement.finditer(text):
                    if _states_the_minimum(found, old):
                        yield path, found


def _says_more(found: re.Match[str], new: Version) -> bool:
    """Whether what follows would be nonsense with the new number, as `(3.1 on Windows)` is."""
    rest = found.string[found.end() :].partition("\n")[0]
    other = _ANOTHER_VERSION.match(rest)
    return bool(_OF_ITS_AGE.search(rest) or (other and _version(other) <= new))


def _version(found: re.Match[str]) -> Version:
    return tuple(map(int, found["number"].split(".")))


def outdated_in_comment(minimum: Minimum, goal: VersionRange) -> str | None:
    """The version that the comment above or beside a minimum names, if that is no longer it."""
    command, old = minimum.holder.command, minimum.old.lower
    comment = command.leading.rstrip(" \t").replace("\r", "").rpartition("\n\n")[2]
    for found in re.finditer(_NUMBER, comment + command.trailing):
        stated = _version(found)
        if stated[:2] == old[:2] != minimum.at(goal).lower[:2]:
            return found["number"]
    return None


def _states_the_minimum(found: re.Match[str], minimum: Version) -> bool:
    """Another version is mostly that of one feature, or one that somebody has tried."""
    text = found.string
    if found[0].count("\n") > 1 or re.search(r"\n\s*[-*+#|\d].*\s", found[0]):
        return False  # The number belongs to the next item or heading.
    start = text.rfind("\n", 0, found.start()) + 1
    line = text[start : found.end()] + text[found.end() :].partition("\n")[0]
    stated = _version(found)
    is_item = bool(_LIST_ITEM.fullmatch(text, start, found.start()))
    is_demand = bool(_DEMANDS.search(line))
    if stated == (*minimum, 0)[: len(stated)]:
        return is_item or is_demand
    return stated < minimum and is_item and is_demand  # The guide was already behind.
