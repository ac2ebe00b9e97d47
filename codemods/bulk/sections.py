"""The Markdown that a report and a pull request have in common."""

from collections.abc import Sequence

from codemods.bulk.rows import Remark, Verification
from codemods.markdown import block, bullets, code, plain

_MOST_ACCEPTED = 5
_OUTCOMES = {
    "identical": "CMake generates the same build before and after.",
    "repaired": "The project did not configure before, and does now.",
    "different": "CMake generates a different build:",
    "broken": "The rewritten project does not configure.",
    "unknown": "It could not be told whether the build is kept.",
}


def remarks(items: Sequence[Remark], most: int) -> str:
    return bullets([f"{code(f'{r.path}:{r.line}')}: {plain(r.message)}" for r in items], most)


def verification(result: Verification, most: int) -> list[str]:
    """Paragraphs."""
    parts = [_OUTCOMES.get(result.outcome, plain(result.outcome))]
    if result.accepted and result.outcome == "identical":
        parts = ["CMake generates the same build, apart from what these policies change."]
    parts.append(bullets([code(difference) for difference in result.differences], most))
    parts.append(block(result.cause) if result.cause else "")
    for policy, title in result.policies.items():
        accepted = result.accepted.get(policy, [])
        label = "Accepted policy" if accepted else "Policy"
        label = "Expected of" if policy in result.expected else label
        parts.append(f"{label} {plain(f'{policy}: {title}')}")
        parts.append(bullets(list(map(code, accepted)), _MOST_ACCEPTED))
    if coverage := result.coverage:
        places = (f"{code(f'{c.path}:{c.line}')} {plain(c.guard)}" for c in coverage.not_run)
        parts += [plain(coverage.summary), bullets(list(map(str.strip, places)), most)]
    if named := list(filter(None, result.configurations)):
        parts.append(f"Compared: {', '.join(map(code, named[:most]))}.")
    parts += [f"Note: {plain(note)}" for note in result.notes]
    return list(filter(None, parts))
