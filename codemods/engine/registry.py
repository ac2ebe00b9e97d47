"""Which rules there are: built in, installed, or in a file that the user names."""

import os
import sys
from collections.abc import Iterable, Sequence
from functools import cache
from importlib import import_module
from importlib.metadata import entry_points
from pathlib import Path
from types import ModuleType

from codemods.cst import nodes
from codemods.errors import UsageError, did_you_mean
from codemods.rules import base
from codemods.rules.base import Rule
from codemods.rules.rewrite.rule import rewrite_rule
from codemods.rules.settings import Rewrite, Settings

ENTRY_POINT_GROUP = "cmake_codemod.rules"


@cache
def built_in_rules() -> tuple[type[Rule], ...]:
    """Each module or package in `codemods.rules` brings the rules that it defines."""
    rules = []
    for entry in sorted(os.listdir(Path(base.__file__).parent)):
        name = entry.removesuffix(".py")
        if name.isidentifier() and not name.startswith("_"):
            rules += _named_rules(vars(import_module(f"codemods.rules.{name}")).values())
    return tuple(sorted(rules, key=lambda rule: rule.order))


def _named_rules(values: Iterable[object]) -> list[type[Rule]]:
    kinds = (value for value in values if isinstance(value, type) and issubclass(value, Rule))
    return [kind for kind in kinds if isinstance(vars(kind).get("name"), str)]


def available_rules(plugins: Sequence[str | os.PathLike[str]] = ()) -> list[type[Rule]]:
    """The built-in and installed rules, and those in the given Python files."""
    rules = [*built_in_rules(), *installed_rules()]
    for plugin in dict.fromkeys(map(Path, plugins)):
        rules += _rules_in(_load(plugin), str(plugin))
    return _with_distinct_names(rules)


def with_rewrites(rules: Sequence[type[Rule]], settings: Settings) -> list[type[Rule]]:
    """`rules`, and those that the settings make of patterns."""
    if settings.find is None and (settings.replace is not None or settings.unless):
        raise UsageError(f"--{'unless' if settings.unless else 'replace'} needs --find")
    made = [rewrite_rule(rewrite) for rewrite in settings.rewrite]
    if settings.find is not None:
        rewrite = Rewrite("find", settings.find, settings.replace, unless=settings.unless)
        made.append(rewrite_rule(rewrite, job="find"))
    return _with_distinct_names([*rules, *made])


def _with_distinct_names(rules: Sequence[type[Rule]]) -> list[type[Rule]]:
    by_name: dict[str, type[Rule]] = {}
    for rule in rules:
        other = by_name.get(rule.name, rule)
        if other is not rule:
            owner = "a built-in rule" if other in built_in_rules() else "another rule"
            raise UsageError(
                f"{rule.__name__} is named '{rule.name}', as {owner} is; give it another `name`, "
                f"and use --skip {rule.name} to run it in that rule's place"
            )
        by_name[rule.name] = rule
    return list(by_name.values())


def find_rule(rules: Sequence[type[Rule]], name: str) -> type[Rule]:
    for rule in rules:
        if rule.name == name:
            return rule
    names = [rule.name for rule in rules]
    hint = did_you_mean(name, names) or f"; the rules are {', '.join(names)}"
    raise UsageError(f"there is no rule '{name}'{hint}")


def installed_rules() -> list[type[Rule]]:
    rules = []
    for entry in sorted(entry_points(group=ENTRY_POINT_GROUP), key=lambda entry: entry.name):
        try:
            loaded = entry.load()
        except Exception as error:
            raise UsageError(f"cannot load the installed rule {entry.value}: {error!r}") from error
        rules += _rules_in(loaded, entry.value)
    return rules


def _load(path: Path) -> ModuleType:
    module = ModuleType(f"codemods_plugin_{path.stem}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    try:
        source = path.read_bytes()
    except OSError as error:
        raise UsageError(f"{path}: cannot read the plugin: {error.strerror}") from error
    try:
        exec(compile(source, path, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        raise UsageError(f"{path}: the plugin failed: {type(error).__name__}: {error}") from error
    return module


def _rules_in(source: object, label: str) -> list[type[Rule]]:
    candidates = vars(source).values() if isinstance(source, ModuleType) else [source]
    rules = [rule for rule in _named_rules(candidates) if rule not in built_in_rules()]
    if not rules:
        raise UsageError(f"{label}: no subclass of codemods.Rule with a `name` is defined here")
    for rule in rules:
        _refuse_idle_methods(rule, label)
    return rules


def _refuse_idle_methods(rule: type[Rule], label: str) -> None:
    """A misspelt method would never be called, and the rule would seem to find nothing."""
    kinds = [
        name
        for name, kind in vars(nodes).items()
        if isinstance(kind, type) and issubclass(kind, nodes.Node)
    ]
    for name in dir(rule):
        verb, _, kind = name.partition("_")
        if verb in ("visit", "leave") and kind not in kinds:
            if hint := did_you_mean(name, [f"{verb}_{kind}" for kind in kinds], cutoff=0.9):
                raise UsageError(f"{label}: {rule.name} has a method {name}{hint}")
