"""Finds suppression comments that suppress nothing because of a slip."""

import re
from collections.abc import Collection, Iterator

from codemods.cst.nodes import Comment
from codemods.cst.visitors import walk
from codemods.errors import did_you_mean
from codemods.project import suppression
from codemods.project.project import Project

_VERBS = "ignore, off, on or skip-file"
_CLOSE_ENOUGH = 0.7


def misspelt_suppressions(project: Project, rules: Collection[str]) -> Iterator[str]:
    """A note for each. A name that is like no rule's may belong to a plugin that is not loaded."""
    for file in project.files:
        nodes = walk(file.module) if suppression.MARKER in file.text else ()
        for comment in (node for node in nodes if isinstance(node, Comment)):
            for slip in _slips(comment.text, rules):
                yield f"{project.show(file.path)}:{file.position(comment.offset).line}: {slip}"


def _slips(comment: str, rules: Collection[str]) -> Iterator[str]:
    directives = suppression.directives(comment)
    if not directives and re.fullmatch(rf"#\s*{suppression.MARKER}\s*[\w-]+(\[.*)?\s*", comment):
        yield f"this comment suppresses nothing; it takes {_VERBS}"
    for _, names in directives:
        for name in names:
            if name not in rules and (advice := did_you_mean(name, rules, _CLOSE_ENOUGH)):
                yield f"there is no rule '{name}' to suppress{advice}"
