"""The use that LLVM's manual shows: find the package, split its definitions, and add them."""

from codemods.model.model import Model
from codemods.model.order import Order
from codemods.project.listfile import Site
from codemods.rules.filter_llvm_definitions.obstacles import option_handlers
from codemods.rules.filter_llvm_definitions.sinks import (
    SCOPES,
    VARIABLE,
    Sink,
    find_sources,
    is_split,
    written_by,
)


def follows_the_manual(model: Model, read: Site, sink: Sink) -> bool:
    """Whether `sink` gets the package's own value from `read`, and has no macro to repeat."""
    if not any(_finds_llvm(model, site, read) for site in model.project.calls("find_package")):
        return False
    for write in model.reaching(read, VARIABLE).sites:
        if write.name != "find_package" and not (is_split(write) and written_by(write) == VARIABLE):
            return False
    if any(model.runs_before(site, read) is not Order.NEVER for site in option_handlers(model)):
        return False
    for site in model.analysis(_own_definitions):
        if _may_share_macros(model, site, sink):
            if site is sink.site or model.runs_before(site, sink.site) is not Order.NEVER:
                return False
    return True


def _finds_llvm(model: Model, site: Site, read: Site) -> bool:
    return site.words[:1] == ["LLVM"] and model.runs_before(site, read) is not Order.NEVER


def _own_definitions(model: Model) -> list[Site]:
    """The commands that may define a macro which is not from `LLVM_DEFINITIONS`."""
    llvms = {sink for source in model.analysis(find_sources) for sink in source.reached}
    commands = ("add_definitions", "add_compile_definitions", "target_compile_definitions")
    found = [write.site for write in model.targets.properties("COMPILE_DEFINITIONS")]
    for site in model.project.calls(*commands):
        for index, word in enumerate(site.words):
            if Sink(site, index) not in llvms and _may_be_macro(site, index, word):
                found.append(site)
                break
    return found


def _may_be_macro(site: Site, index: int, word: str) -> bool:
    if site.name == "add_definitions":  # It is often given plain options.
        return word.startswith(("-D", "/D")) or "$" in word
    return site.name.startswith("add_") or (index > 0 and word not in SCOPES)


def _may_share_macros(model: Model, site: Site, sink: Sink) -> bool:
    """The filter looks at the directory, and at the target that gets the value."""
    if site.name != "target_compile_definitions":
        return True
    if not sink.on_target:
        return False
    ours, theirs = model.targets.owners(sink.site), model.targets.owners(site)
    return not (ours.is_complete and theirs.is_complete) or not set(ours).isdisjoint(theirs)
