"""The commands that load the old modules, and what stands against replacing them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from codemods.cst import Argument
from codemods.model.model import Model
from codemods.model.order import Order
from codemods.project.listfile import Site

INTERPRETER, DEVELOPMENT = "Interpreter", "Development"
MODULES = {"PythonInterp": INTERPRETER, "PythonLibs": DEVELOPMENT}
_OPTIONS = {"EXACT", "QUIET", "REQUIRED", "MODULE", "NO_POLICY_SCOPE", "GLOBAL"}
_INCLUDED = re.compile(r"Find(\w+)|\$\{CMAKE_ROOT\}/Modules/Find(\w+)\.cmake")
_WRAPPER = re.compile(r"(?i)\b(\w*find\w*)[ \t]*\(\s*\"?Python(?:Interp|Libs)\b")


class Search(NamedTuple):
    site: Site
    component: str
    """What `FindPython3` calls the thing that is looked for."""

    @property
    def options(self) -> Sequence[Argument]:
        return self.site.arguments[1:] if self.site.name != "include" else []

    @property
    def version(self) -> Argument | None:
        return next((first for first in self.options[:1] if first.value not in _OPTIONS), None)

    @property
    def asks_only_for_3(self) -> bool:
        return self.version is not None and self.version.value == "3"


def by_project(model: Model) -> list[list[Search]]:
    project = model.project
    texts = (file.text for file in project.files if "Python" in file.text)
    wrappers = sorted({name.lower() for text in texts for name in _WRAPPER.findall(text)})
    found = defaultdict(list)
    for site in model.calls_under(
        "CMP0148", *{"find_package", "find_dependency", "include", *wrappers}
    ):
        module = site.words[0] if site.words else ""
        if site.name == "include":
            module = "".join(filter(None, m.groups())) if (m := _INCLUDED.fullmatch(module)) else ""
        if module in MODULES and not _has_own_module(model, site, module):
            found[project.roots(site.file)[-1:]].append(Search(site, MODULES[module]))
    return list(found.values())


def _has_own_module(model: Model, site: Site, module: str) -> bool:
    is_cmakes = "CMAKE_ROOT" in site.words[0]
    names = (file.path.name for file in model.project.all_files if not file.aside)
    return not is_cmakes and f"Find{module}.cmake" in names


def obstacles(model: Model, searches: Sequence[Search]) -> Iterator[str]:
    project = model.project
    for search in searches:
        site, place = search.site, project.place(search.site)
        if model.roles(site.file).is_template:
            yield f"{place} is a template for other projects; convert it by hand, with the rest"
        elif site.name not in ("find_package", "include") and not _is_plain_wrapper(model, site):
            yield f"{place} searches with {site.command.name}(); convert it by hand, with the rest"
        elif _insists_on_2(model, search, searches):
            yield f"{place} asks for Python 2; port the scripts and ask for 3, or use FindPython2"
        elif site.name == "include" and site.words[1:]:
            yield f"{place} gives include() options; write it as find_package(), and run again"
    for site in project.calls("python_add_module", "python_write_modules_header"):
        if not site.file.aside and not model.callees(site).units:
            name = site.command.name
            yield f"{project.place(site)} calls {name}(); port that to Python3_add_library()"


def _insists_on_2(model: Model, search: Search, searches: Sequence[Search]) -> bool:
    majors = _majors(model, search)
    return bool(majors) and majors <= {"1", "2"} and not _is_fallback(search, searches)


def _is_fallback(search: Search, searches: Sequence[Search]) -> bool:
    """Whether it runs only where no Python 3 was found, so that `FindPython` takes Python 2."""
    head = search.site.parent
    if not head or search.component != INTERPRETER or "EXACT" in search.site.words:
        return False
    test = [word.upper() for word in head.opener.words]
    if head.name == "else":
        test.insert(0, "NOT")
    before = search.site.file.site_at(head.opener.offset - 1)
    is_after_3 = any(other.site is before and other.asks_only_for_3 for other in searches)
    return is_after_3 and head.name != "elseif" and test == ["NOT", "PYTHONINTERP_FOUND"]


def _is_plain_wrapper(model: Model, site: Site) -> bool:
    """Whether it is a macro that only hands its arguments on to `find_package`."""
    definitions = model.project.definitions(site.name)
    return bool(definitions) and all(
        each.name == "macro"
        and not each.words[1:]
        and each.statement.code.count("${ARG") == 1
        and re.search(r"(?i)find_package\s*\(\s*\$\{ARG[NV]\}\s*\)", each.statement.code)
        for each in definitions
    )


def new_package(model: Model, searches: Sequence[Search]) -> str:
    """`Python` takes either major version, as a search without one does."""
    sure = [search for search in searches if _majors(model, search) == {"3"}]
    for search in searches:
        # A later search takes the version of an earlier one.
        earlier = (s for s in sure if model.runs_before(s.site, search.site) is Order.ALWAYS)
        if _is_fallback(search, searches) or (search not in sure and not any(earlier)):
            return "Python"
    return "Python3"


def doubts(model: Model, searches: Sequence[Search], package: str) -> Iterator[str]:
    project = model.project
    for search in searches:
        may_be_older = _majors(model, search) - {"3"} and not _is_fallback(search, searches)
        if package != "Python3" and may_be_older:
            place = project.place(search.site)
            yield f"a later Python will do for the version that {place} may ask for"
        if model.roles(search.site.file).is_installed:
            yield f"no user of the installed {search.site.file.path.name} reads the old variables"
    for site in project.calls("find_package"):
        if site.words[:1] == [package] and not site.file.aside:
            yield f"it may share its results with the search at {project.place(site)}"


def _majors(model: Model, search: Search) -> set[str]:
    """The first digit of each version that may be asked for; "" for one that is not known."""
    if not search.version:
        return set()
    value = model.value(search.site, search.version)
    return {item.start[:1] for item in value.items} | (set() if value.is_complete else {""})
