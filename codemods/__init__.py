"""Refactors CMake without changing what it builds. The names here are the public API."""

from codemods import cst
from codemods.cst import matchers, parse_module, parse_statements
from codemods.cst.command_patterns import CommandPattern
from codemods.engine.journal import InterruptedRunError
from codemods.engine.plan import FileChange, Plan
from codemods.engine.running import run
from codemods.engine.writing import recover, write
from codemods.errors import FileError, LimitError, ParseError, UsageError, did_you_mean
from codemods.project import helper_files
from codemods.project.discovery import Aside
from codemods.project.edits import Edit
from codemods.project.listfile import Listfile, Site
from codemods.project.project import Project
from codemods.project.rewriting import replace_match
from codemods.project.words import offsets_of
from codemods.rules.base import Description, Rule
from codemods.rules.findings import Finding, Fix, Need, Rename
from codemods.rules.rewrite.rule import rewrite_rule
from codemods.rules.settings import Rewrite, Settings
from codemods.version import __version__

__all__ = [
    "Aside",
    "CommandPattern",
    "Description",
    "Edit",
    "FileChange",
    "FileError",
    "Finding",
    "Fix",
    "InterruptedRunError",
    "LimitError",
    "Listfile",
    "Need",
    "ParseError",
    "Plan",
    "Project",
    "Rename",
    "Rewrite",
    "Rule",
    "Settings",
    "Site",
    "UsageError",
    "__version__",
    "cst",
    "did_you_mean",
    "helper_files",
    "matchers",
    "offsets_of",
    "parse_module",
    "parse_statements",
    "recover",
    "replace_match",
    "rewrite_rule",
    "run",
    "write",
]
