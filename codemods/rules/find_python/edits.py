"""Writes the new searches, and the lines around them."""

from collections.abc import Iterator, Sequence

from codemods.model.model import Model
from codemods.model.order import Order
from codemods.project.edits import Edit
from codemods.project.listfile import Site
from codemods.rules.find_python.results import EXECUTABLE, Results
from codemods.rules.find_python.searches import DEVELOPMENT, INTERPRETER, MODULES, Search

_HAND_ON_INTERPRETER = """\
# Keep -DPYTHON_EXECUTABLE working.
if(PYTHON_EXECUTABLE AND NOT Python3_EXECUTABLE)
  set(Python3_EXECUTABLE "${PYTHON_EXECUTABLE}")
endif()
"""
_HAND_ON_ALL = """\
# Keep -DPYTHON_EXECUTABLE, -DPYTHON_LIBRARY and -DPYTHON_INCLUDE_DIR working.
foreach(python_hint EXECUTABLE LIBRARY INCLUDE_DIR)
  if(PYTHON_${python_hint} AND NOT Python3_${python_hint})
    set(Python3_${python_hint} "${PYTHON_${python_hint}}")
  endif()
endforeach()
"""
_CACHE_INTERPRETER = """\
if(Python3_Interpreter_FOUND)
  set(PYTHON_EXECUTABLE "${Python3_EXECUTABLE}" CACHE FILEPATH "The Python interpreter" FORCE)
endif()"""


def edits_for(model: Model, searches: Sequence[Search], results: Results) -> Iterator[Edit]:
    yield from results.renames()
    components = {search.component for search in searches}
    package = results.package
    hand_on = _HAND_ON_ALL if DEVELOPMENT in components else _HAND_ON_INTERPRETER
    hand_on = hand_on.replace("Python3", package)
    pending, anchors = list(searches), list[Site]()
    while pending:
        search = pending.pop(0)
        site, file, together = search.site, search.site.file, [search]
        if pending and _is_one_with(search, pending[0]):
            together.append(pending.pop(0))
            yield file.remove(together[1].site.command)
        anchor = _anchor(search, searches)
        if not any(other is anchor or other.precedes_always(anchor) for other in anchors):
            anchors.append(anchor)
            yield file.insert_before(anchor.statement, hand_on)
        yield from _new_search(search, package, _components(model, together, searches))
        if copies := [_copy(results, old) for s in together for old in results.kept(s.component)]:
            yield file.insert_after(together[-1].site.command, "\n".join(copies), order=-10)
    for site in model.project.calls("set_package_properties"):
        if site.words[:1] and MODULES.get(site.words[0]) in components and not site.file.aside:
            yield site.file.replace(site.arguments[0], package)


def _is_one_with(first: Search, second: Search) -> bool:
    """Whether the second follows at once, and asks the same of the other component."""
    if second.site.file.site_at(second.site.offset - 1) is not first.site:
        return False
    mine, theirs = ([option.value for option in search.options] for search in (first, second))
    without_version = [word for word in mine[1:] if word != "EXACT"] if first.version else mine
    is_same = theirs in (mine, without_version)
    has_comment = "#" in second.site.command.code
    return is_same and first.component != second.component and not has_comment


def _anchor(search: Search, searches: Sequence[Search]) -> Site:
    """Searches that open the branches of one `if()` share the lines before it."""
    site, head = search.site, search.site.parent
    if not head or head.opener.name != "if" or site.file.site_at(site.offset - 1) is not head:
        return site
    heads = (other.site.parent for other in searches)
    is_shared = any(other and other is not head and other.opener is head.opener for other in heads)
    return head.opener if is_shared else site


def _components(model: Model, together: Sequence[Search], searches: Sequence[Search]) -> str:
    site, wanted = together[0].site, {search.component for search in together}
    if DEVELOPMENT in wanted:
        # Only a search for both makes the library fit the interpreter.
        has_interpreter = any(search.component == INTERPRETER for search in searches)
        return f"{INTERPRETER} {DEVELOPMENT}" if has_interpreter else DEVELOPMENT
    # A search resets the results of the components that it is not asked for.
    others = (search.site for search in searches if search.component == DEVELOPMENT)
    follows = any(model.runs_before(other, site) is not Order.NEVER for other in others)
    return f"{INTERPRETER} OPTIONAL_COMPONENTS {DEVELOPMENT}" if follows else INTERPRETER


def _new_search(search: Search, package: str, components: str) -> Iterator[Edit]:
    site, file = search.site, search.site.file
    if site.name == "include":
        yield file.replace(site.command, f"find_package({package} COMPONENTS {components})")
        return
    yield file.replace(site.arguments[0], package)
    # The module's name says it.
    if search.asks_only_for_3 and package == "Python3":
        needless = [option for option in search.options if option.value in ("3", "EXACT")]
        yield from file.remove_arguments(site.command, needless)
    end = site.arguments[-1].offset + len(site.arguments[-1].text)
    yield Edit(file.path, end, end, f" COMPONENTS {components}")


def _copy(results: Results, old: str) -> str:
    if old == EXECUTABLE:
        return _CACHE_INTERPRETER.replace("Python3", results.package)
    return f'set({old} "${{{results.new_name(old)}}}")'
