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


def upgraded(rule, body, files=None, target="3.18", head=None, **settings):
    """Apply one upgrade rule to a project without a compiler. Gives its root, and the plan."""
    head = (
        f"cmake_minimum_required(VERSION {target})\nproject(demo NONE)\n" if head is None else head
    )
    root = lay("p", {"CMakeLists.txt": head + dedent(body), **(files or {})})
    return root, rewrite(root, rule=(rule,), target_version=target, **settings)


def body_of(root):
    """The top listfile without its first two lines."""
    return (root / "CMakeLists.txt").read_bytes().decode().split("\n", 2)[2]
