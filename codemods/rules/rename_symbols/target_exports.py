"""Where an export has a target's name as it is spelled, and not its `EXPORT_NAME`."""

from codemods.model.model import Model
from codemods.model.use import Taker, Use
from codemods.project.listfile import Site

_TRANSLATED = ("$<TARGET_PROPERTY:", "$<TARGET_NAME:")


def is_exported_as_text(model: Model, use: Use, taker: Taker) -> bool:
    """As in `target_link_libraries(b PUBLIC $<$<CONFIG:Debug>:a>)`."""
    if not (_is_in_expression(use.site, use.offset) or _is_in_expression(taker.site, taker.offset)):
        return False
    return model.targets.is_exported(taker.site, taker.argument)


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
