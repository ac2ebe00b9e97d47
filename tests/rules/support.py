from textwrap import dedent

import codemods
from tests.support import HEAD, SOURCES, lay, read_tree

NO_COMPILER = "cmake_minimum_required(VERSION 3.16)\nproject(demo NONE)\n"


def project(folder, body, files=None, head=HEAD):
    return lay(folder, {**SOURCES, "CMakeLists.txt": head + dedent(body), **(files or {})})


def rewrite(root, **settings):
    """Apply the rules, and check that a second run has nothing to change."""
    plan = codemods.write(codemods.run(root, codemods.Settings(**settings)))
    assert plan.errors == ()
    assert codemods.run(root, codemods.Settings(**settings)).changes == ()
    return plan


def left(plan):
    """The reasons for what was not rewritten, without the mere mentions of a name."""
    findings = [f for f in plan.findings if not f.fixed and "mention" not in f.details]
    return "\n".join(finding.message for finding in findings)


def text_of(root):
    return "".join(data.decode() for _, data in sorted(read_tree(root).items()))
