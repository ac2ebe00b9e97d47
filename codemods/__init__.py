"""Refactors CMake without changing what it builds. The names here are the public API."""

from codemods import cst
from codemods.cst import matchers, parse_module, parse_statements
from codemods.engine.journal import InterruptedRunError
from codemods.engine.plan import FileChange, Plan
from codemods.engine.running import run
from codemods.engine.writing import recover, write
from codemods.errors import FileError, ParseError, UsageError
from codemods.project.edits import Edit
from codemods.project.listfile import Listfile
from codemods.project.project import Project
from codemods.project.sites import Site
from codemods.rules.base import Finding, Rule
from codemods.rules.settings import Settings

__version__ = "0.1.0"

__all__ = [
    "Edit",
    "FileChange",
    "FileError",
    "Finding",
    "InterruptedRunError",
    "Listfile",
    "ParseError",
    "Plan",
    "Project",
    "Rule",
    "Settings",
    "Site",
    "UsageError",
    "cst",
    "matchers",
    "parse_module",
    "parse_statements",
    "recover",
    "run",
    "write",
]
