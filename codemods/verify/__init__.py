"""Has real CMake show whether two trees make the same build. This runs the project's CMake code."""

from codemods.verify.api import verify_plan, verify_revision, verify_trees
from codemods.verify.keeping import verified_part
from codemods.verify.options import Options
from codemods.verify.result import Difference, Outcome, Result
from codemods.verify.settling import settled_plan

__all__ = [
    "Difference",
    "Options",
    "Outcome",
    "Result",
    "settled_plan",
    "verified_part",
    "verify_plan",
    "verify_revision",
    "verify_trees",
]
