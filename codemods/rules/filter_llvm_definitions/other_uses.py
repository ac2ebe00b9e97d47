"""The uses in properties and compiler flags, which the rule only reports."""

import re

from codemods.model.model import Model
from codemods.model.order import Order
from codemods.rules.filter_llvm_definitions.obstacles import COMPILER_FLAGS, option_handlers
from codemods.rules.filter_llvm_definitions.sinks import (
    Sink,
    find_sources,
    is_split,
)

_PROPERTY_SETTER = re.compile(r"set_property|set_\w+_properties")


def find_other_uses(model: Model) -> dict[Sink, str]:
    reasons = {}
    for source in model.analysis(find_sources):
        for sink in source.reached:
            site, name = sink.site, _property(sink)
            is_harmless = name.startswith("INTERFACE_") and any(map(is_split, source.carriers))
            if site.file.aside or is_harmless:
                continue
            if re.search("COMPILE_(DEFINITIONS|OPTIONS)", name):
                reasons[sink] = (
                    f"the property {name} takes it as it is; use target_compile_definitions() or "
                    "add_definitions() and run again"
                )
            elif name == "COMPILE_FLAGS" or _sets_flags(sink):
                for handler in option_handlers(model):
                    if model.runs_before(handler, source.site) is not Order.NEVER:
                        reasons[sink] = (
                            f"after {model.project.place(handler)} it holds a parent project's "
                            "definitions, which these flags repeat; use add_definitions() and run "
                            "again"
                        )
    return reasons


def _property(sink: Sink) -> str:
    words = sink.site.words[: sink.argument]
    if not _PROPERTY_SETTER.fullmatch(sink.site.name):
        return ""
    if "PROPERTY" in words[:-1]:
        return words[words.index("PROPERTY") + 1]
    return words[-1] if "PROPERTIES" in words else ""


def _sets_flags(sink: Sink) -> bool:
    site = sink.site
    names = site.words[: min(sink.argument, 2)]
    return site.name in ("set", "string", "list") and any(map(COMPILER_FLAGS.fullmatch, names))
