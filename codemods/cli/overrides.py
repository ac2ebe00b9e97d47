"""From the command line's rule options to the fields of `Settings`."""

from collections.abc import Sequence
from typing import Any

from codemods.engine.rename_maps import read_rename_map
from codemods.errors import UsageError
from codemods.rules.findings import SYMBOL_KINDS

_AS_GIVEN = "rule skip quote aliases exclude prefix unsafe_fixes target_version unless".split()


def take_overrides(options: dict[str, Any]) -> dict[str, Any]:
    """Remove the rule options from `options`, and return the fields that they set."""
    overrides = {}
    for name in _AS_GIVEN:
        if (value := options.pop(name)) not in (None, ()):
            overrides[name] = value
    for name in ("find", "replace"):
        texts = options.pop(name)
        if len(texts) > 1:
            raise UsageError(f"give --{name} once; the settings file can have many [[rewrite]]")
        if texts:
            overrides[name] = texts[0]
    for kind in SYMBOL_KINDS:
        if pairs := options.pop(f"rename_{kind}"):
            overrides[f"rename_{kind}"] = _parse_pairs(f"--rename-{kind}", pairs)
    # Verification reads this option too, so it stays.
    if accepted := options["accept_policies"]:
        overrides["accept_policy"] = accepted
    if pairs := options.pop("remove_option"):
        form = "NAME=VALUE, such as WITH_X=OFF"
        overrides["remove_option"] = _parse_pairs("--remove-option", pairs, form, "fixed at")
    return overrides | take_renames(options)


def take_renames(options: dict[str, Any]) -> dict[str, Any]:
    """As `take_overrides`, for `--rename` and `--rename-map` alone."""
    overrides: dict[str, Any] = {}
    if pairs := options.pop("rename"):
        overrides["rename"] = _parse_pairs("--rename", pairs)
    if rename_map := options.pop("rename_map"):
        overrides |= read_rename_map(rename_map)
    return overrides


def _parse_pairs(
    option: str, pairs: Sequence[str], form: str = "OLD=NEW", verb: str = "renamed to"
) -> dict[str, str]:
    values: dict[str, str] = {}
    for pair in pairs:
        name, _, value = pair.partition("=")
        if not name or not value:
            raise UsageError(f"{option} takes {form}, not '{pair}'")
        if values.setdefault(name, value) != value:
            raise UsageError(f"{name} cannot be {verb} both {values[name]} and {value}")
    return values
