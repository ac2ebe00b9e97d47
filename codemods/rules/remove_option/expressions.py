"""Folds `$<BOOL:${OPTION}>` in an argument, where every command that gets it takes the result."""

from collections.abc import Mapping

from codemods.cst.nodes import Quoted
from codemods.language.genex_folding import fold_expressions
from codemods.language.roles import Kind
from codemods.model.model import Model
from codemods.model.read_back import getters, property_at, reader_of
from codemods.project.listfile import Site

_LISTS = (Kind.LIST, Kind.JOINED, Kind.DEFINITIONS, Kind.PATHS)


def folded_argument(model: Model, site: Site, index: int, truths: Mapping[str, bool]) -> str:
    """The new text, which is empty or `""` if the argument can go."""
    text = site.arguments[index].text
    takers, carriers = [(site, index)], []
    if trail := model.flow(site, index):
        if not trail.is_complete:
            return text
        takers = [(step.site, step.argument) for step in trail.steps if not step.passes_on]
        carriers = [site, *(step.site for step in trail.steps if step.passes_on)]
    folded = fold_expressions(text, truths.get)
    content = folded.strip('"')
    if content and not all(_takes_bare(model, *taker, content) for taker in takers):
        return text
    if any(_minds_the_spelling(model, *taker, folded) for taker in [(site, index), *takers]):
        return text
    stays_quoted = content and content != folded and not trail
    if stays_quoted or not model.value(site, content).may_be_empty:
        return folded
    # An expression that gives nothing is still an argument, which a call or a loop counts.
    if not all(each.name == "set" or each.words[0] == "APPEND" for each in carriers):
        return text
    is_spared = all(_does_without(model, *taker, is_own=not trail) for taker in takers)
    return folded if is_spared else text


def _minds_the_spelling(model: Model, site: Site, index: int, folded: str) -> bool:
    """Whether more than the expression's result counts for the command."""
    if "$<" not in folded and "OUTPUT_DIRECTORY" in site.words[index - 1]:
        return True  # Without an expression, it gets a subfolder for each configuration.
    name = property_at(site, index)
    if not folded.strip('"'):
        return bool(name) and any(getters(model, name))  # It may be left `NOTFOUND`.
    if reader_of(model, site, index):
        return True
    words = model.value(site, folded.strip('"'))
    if "$<" in folded:
        # The first piece of a list counts as an expression only if it has a whole one.
        is_split = words.may_be_list and not isinstance(site.arguments[index], Quoted)
        return is_split and model.role(site, index).kind is Kind.PATHS
    # An export translates, and insists on, the targets that no expression hides.
    targets = model.targets
    return any(map(targets.with_name, words.words)) and targets.is_exported(site, index)


def _takes_bare(model: Model, site: Site, index: int, content: str) -> bool:
    role, call = model.role(site, index), model.call(site)
    if call and content in call.keywords:
        return False
    if role.kind is not Kind.PATHS or content.startswith("$<"):
        return role.kind in (*_LISTS, Kind.STRING, Kind.COMMAND)
    if role.keyword in ("PUBLIC", "INTERFACE"):
        return False  # `install(EXPORT)` refuses a bare path into the sources.
    if site.name != "target_sources":
        return True
    # In an expression, a relative source starts from its target's folder.
    targets = model.targets.named(site, site.arguments[0])
    return bool(targets) and all(target.origin.file is site.file for target in targets)


def _does_without(model: Model, site: Site, index: int, is_own: bool) -> bool:
    """An empty word of a command line is still a word, as is an empty variable in quotes."""
    if not is_own and isinstance(site.arguments[index], Quoted):
        return False
    is_required = site.words[index - 1] in ("debug", "optimized", "general", "DIRECTORY")
    return model.role(site, index).kind in _LISTS and not is_required
