"""Where an export has a target's name as it is spelled, and not its `EXPORT_NAME`."""

from codemods.model.model import Model
from codemods.model.use import Taker, Use
from codemods.project.listfile import Site

_TRANSLATED = ("$<TARGET_PROPERTY:", "$<TARGET_NAME:")


def is_exported_as_text(model: Model, use: Use, taker: Taker) -> bool:
    """As in `target_link_libraries(b PUBLIC $<$<CONFIG:Debug>:a>)`."""
    if not (_is_in_expression(use.site, use.offset) or _is_in_expression(taker.site, taker.offset)):
        return False
    sites = model.project.calls("install", "export")
    has_export = any(site.name == "export" or "EXPORT" in site.words for site in sites)
    return has_export and _is_usage_requirement(model, taker)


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


def _is_usage_requirement(model: Model, taker: Taker) -> bool:
    site, earlier = taker.site, taker.site.words[: taker.argument]
    if not site.name.startswith("target_"):
        return any(word.startswith("INTERFACE_") for word in earlier)
    owners = model.targets.named(site, site.arguments[0])
    if owners and all(owner.kind == "EXECUTABLE" for owner in owners):
        return False
    scopes = [word for word in earlier if word in ("PRIVATE", "PUBLIC", "INTERFACE")]
    # A static library exports its private links too.
    return site.name == "target_link_libraries" or scopes[-1:] != ["PRIVATE"]
