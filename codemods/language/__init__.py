"""CMake as data, with no project in it."""

from codemods.language import genex
from codemods.language.conditions import truth
from codemods.language.references import Reference, all_references, references
from codemods.language.roles import Access, Kind, Role
from codemods.language.signatures import is_built_in
from codemods.language.variables import cmake_owns, is_in_manual

__all__ = [
    "Access",
    "Kind",
    "Reference",
    "Role",
    "all_references",
    "cmake_owns",
    "genex",
    "is_built_in",
    "is_in_manual",
    "references",
    "truth",
]
