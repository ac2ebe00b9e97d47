"""Where an export has a target's name as it is spelled, and not its `EXPORT_NAME`."""

from codemods.model.model import Model
from codemods.model.use import Taker, Use
from codemods.project.listfile import Site

_TRANSLATED = ("$<TARGET_PROPERTY:", "$<TARGET_NAME:")


def is_exported_as_text(model: Model, use: Use, taker: Taker) -> bool:
    """As in `target_link_libraries(b PUBLIC $<$<CONFIG:Debug>:a>)`."""
    if not (_is_in_expression(use.site, use.offset) or _is_in_expression(taker.site, taker.offset)):
        return False
    return is_exported(model, taker.site, taker.argument)


def is_exported(model: Model, site: Site, index: int) -> bool:
    """Whether an argument may become a usage requirement in an export."""
    sites = model.project.calls("install", "export")
    has_export = any(each.name == "export" or "EXPORT" in each.words for each in sites)
    return has_export and _is_usage_requirement(model, site, index)


def _is_in_expression(site: Site, offset: int) -> bool:
    """`debug` and `optimized` become expressions too."""
    earlier = [argument for argument in site.arguments if argument.offset <= offset]
    if len(earlier) > 1 and earlier[-2].value in ("debug", "optimized"):
        return True
    before = site.file.text[earlier[-1].offset : offset] if earlier else ""
    before = before.replace("$<INSTALL_INTERFACE:", "")
    if "$<BUILD_INTERFACE:" in before or before.endswith(_TRANSLATED):
        return False
    return before.count("$<") > before.count(">")


def _is_usage_requirement(model: Model, site: Site, index: int) -> bool:
    earlier = site.words[:index]
    if not site.name.startswith("target_"):
        return any(word.startswith("INTERFACE_") for word in earlier)
    owners = model.targets.named(site, site.arguments[0])
    if owners and all(owner.kind == "EXECUTABLE" for owner in owners):
        return False
    scopes = [word for word in earlier if word in ("PRIVATE", "PUBLIC", "INTERFACE")]
    # A static library exports its private links too.
    return site.name == "target_link_libraries" or scopes[-1:] != ["PRIVATE"]
