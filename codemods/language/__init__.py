"""CMake as data, with no project in it."""

from codemods.language import genex
from codemods.language.conditions import (
    Condition,
    Meaning,
    Operand,
    is_tested_alone,
    parse_condition,
    parse_condition_text,
    truth,
)
from codemods.language.outcomes import Facts, outcome
from codemods.language.policies import Version, VersionRange, introduced_in, policies_between
from codemods.language.references import Reference, all_references, references
from codemods.language.roles import Access, Kind, Names, Role, Symbol
from codemods.language.signatures import is_built_in, keywords_of
from codemods.language.simplifying import simplify
from codemods.language.variables import cmake_owns, is_in_manual

__all__ = [
    "Access",
    "Condition",
    "Facts",
    "Kind",
    "Meaning",
    "Names",
    "Operand",
    "Reference",
    "Role",
    "Symbol",
    "Version",
    "VersionRange",
    "all_references",
    "cmake_owns",
    "genex",
    "introduced_in",
    "is_built_in",
    "is_in_manual",
    "is_tested_alone",
    "keywords_of",
    "outcome",
    "parse_condition",
    "parse_condition_text",
    "policies_between",
    "references",
    "simplify",
    "truth",
]
