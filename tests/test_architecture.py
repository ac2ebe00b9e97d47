"""Imports point one way, what is exported is documented, and no layer knows a rule."""

import ast
import re
from graphlib import TopologicalSorter
from importlib import import_module

import pytest

from codemods.engine.registry import built_in_rules
from codemods.rules.settings import JOBS
from tests.support import REPOSITORY

PACKAGE = REPOSITORY / "codemods"
PUBLIC = [
    "codemods",
    "codemods.cst",
    "codemods.language",
    "codemods.language.genex",
    "codemods.model",
]
API_PAGE = (REPOSITORY / "docs/api.md").read_text(encoding="utf-8")
DOCUMENTED = set(re.findall(r"\w+", " ".join(re.findall(r"`([^`\n]+)`", API_PAGE))))


def imports_of(path):
    """Each module of the package that a file imports from, with the name that it takes."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("codemods"):
            yield from ((node.module, alias.name) for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from ((a.name, "") for a in node.names if a.name.startswith("codemods"))


def test_no_module_imports_a_name_through_the_package():
    """`codemods/__init__.py` imports the engine, which imports the rules."""
    for path in PACKAGE.rglob("*.py"):
        names = [name for module, name in imports_of(path) if module == "codemods"]
        assert all((PACKAGE / name).is_dir() for name in names), path


@pytest.mark.parametrize("module", PUBLIC)
def test_all_that_is_exported_is_documented(module):
    assert set(import_module(module).__all__) <= DOCUMENTED


@pytest.mark.parametrize("layer", ["model", "engine", "cli", "bulk"])
def test_no_rule_is_known_by_name(layer):
    names = [name for rule in built_in_rules() for name in (rule.name, rule.__module__)]
    names = [name for name in names if name.replace("-", "_") not in JOBS]  # Those are options.
    for path in (PACKAGE / layer).rglob("*.py"):
        assert not [name for name in names if name in path.read_text(encoding="utf-8")], path


def test_no_modules_import_each_other():
    """Imports inside a function, or only for types, count too."""
    paths = [path for path in PACKAGE.rglob("*.py") if path.name != "__init__.py"]
    modules = {".".join(path.relative_to(REPOSITORY).with_suffix("").parts): path for path in paths}
    needs = {
        module: {m for source, name in imports_of(path) for m in (source, f"{source}.{name}")}
        & set(modules)
        for module, path in modules.items()
    }
    assert len(list(TopologicalSorter(needs).static_order())) == len(modules)
