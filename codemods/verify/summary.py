"""Makes one result of the results of several configurations."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from pathlib import Path

from codemods.rules.findings import Doubt
from codemods.sequences import first_few
from codemods.verify import blame
from codemods.verify.comparing import differences_of
from codemods.verify.configuration import Configuration
from codemods.verify.judging import Verdict
from codemods.verify.renames import Renames, name_in
from codemods.verify.result import Difference, Outcome, Result
from codemods.verify.wording import Show

_WORST_FIRST = (
    Outcome.BROKEN,
    Outcome.DIFFERENT,
    Outcome.UNKNOWN,
    Outcome.REPAIRED,
    Outcome.IDENTICAL,
)
NO_INTERFACES = (
    "Not compared: usage requirements that no target uses, as the project takes both "
    "CMAKE_PROJECT_INCLUDE and CMAKE_PROJECT_INCLUDE_BEFORE."
)
_MOST_NAMES = 5
_BUILD_TYPE = re.compile(
    r"\$<CONFIG\b|\bCMAKE_BUILD_TYPE\b|\bCONFIGURATIONS\b|\bDEBUG_POSTFIX\b"
    r"|(FLAGS|DIRECTORY|NAME|OPTIMIZATION)_(DEBUG|RELEASE|RELWITHDEBINFO|MINSIZEREL)\b"
)


def combine(verdicts: Mapping[Configuration, Verdict], notes: list[str]) -> Result:
    """A result that is unknown with no cause is only a note."""
    has_several = len({configuration.cmake for configuration in verdicts}) > 1
    has_cmake_3 = any(configuration.cmake.version < (4,) for configuration in verdicts)
    results = []
    for configuration, (result, needs_cmake_3) in verdicts.items():
        if needs_cmake_3 and has_cmake_3:
            notes = [f"{configuration.cmake} configures the new tree.", *notes]
        else:
            cmake = str(configuration.cmake) if has_several else ""
            results.append((f"{cmake} {configuration.arguments}".strip(), result))
    counted = [(label, r) for label, r in results if r.outcome is not Outcome.UNKNOWN or r.cause]
    outcome = min((result.outcome for _, result in counted), key=_WORST_FIRST.index)
    causes = [
        f"with {label}, {result.cause}" if label else result.cause
        for label, result in sorted(counted, key=lambda item: _WORST_FIRST.index(item[1].outcome))
        if result.cause and (result.outcome is outcome or not result.passed)
    ]
    all_notes = [*(note for _, result in results for note in result.notes), *notes]
    compared = (Outcome.IDENTICAL, Outcome.DIFFERENT)
    return Result(
        outcome,
        _once((label, result.differences) for label, result in counted),
        "\n".join(causes) or None,
        tuple(dict.fromkeys(all_notes)),
        tuple(label or "default" for label, result in results if result.outcome in compared),
        accepted=_once((label, result.accepted) for label, result in counted),
    )


def _once(found: Iterable[tuple[str, Sequence[Difference]]]) -> tuple[Difference, ...]:
    """A difference that several configurations show is listed once, with the first of them."""
    first: dict[Difference, str] = {}
    for label, differences in found:
        for difference in differences:
            first.setdefault(difference, label)
    return tuple(difference._replace(configuration=label) for difference, label in first.items())


def with_culprits(result: Result, found: blame.Blame, show: Show) -> Result:
    culprits = {}
    for fix, changes in found.effects.items():
        if blame.FAILURE in changes:
            culprits[fix] = "the project does not configure"
        else:
            # Behind a change that breaks the project, no difference of the whole plan was seen.
            own = [difference for difference in result.differences if fix in difference.causes]
            first, *others = own or differences_of(changes, {}, {}, show)
            more = f"; and {len(others):,} more" if others else ""
            policies = sorted({policy for d in (first, *others) for policy in d.policies})
            under = f" under {', '.join(policies)} (see --accept-policy)" if policies else ""
            culprits[fix] = f"the build changes{under}: {first.text}{more}"
    note = f"The search for the changes to blame stopped after {blame.MOST_RUNS} runs."
    notes = (*result.notes, note) if found.suspects else result.notes
    return result._replace(culprits=culprits, suspects=tuple(found.suspects), notes=notes)


def _some(names: Collection[str]) -> str:
    return first_few(sorted(names), _MOST_NAMES)


def unread_note(names: Collection[str]) -> list[str]:
    return [f"Changed, but not read by CMake in this run: {_some(names)}."] if names else []


def untried_notes(untried: Mapping[Doubt, str], name_of: Callable[[Path], str]) -> list[str]:
    places = defaultdict(list)
    for doubt, why in untried.items():
        path, line = doubt.lines[0]
        places[doubt.policy, why].append(f"{name_of(path)}:{line}")
    return [
        f"Not verified, as {why}: what {policy} changes at {_some(where)}."
        for (policy, why), where in places.items()
    ]


def later_policies_note(newest: Sequence[int]) -> str:
    return (
        f"Not compared: the policies after CMake {newest[0]}.{newest[1]}. "
        "That needs a newer CMake, with --cmake, that can configure the old tree."
    )


def unused_note(defines: Sequence[str], used: set[str], renames: Renames) -> list[str]:
    """A misspelled name would leave its configuration unchecked."""
    names = set(map(name_in, defines)) - used - {*renames.names, *renames.names.values()}
    return [f"Set with -D, but not used by either tree: {_some(names)}."] if names else []


def build_type_note(build_type: str, changed_lines: Iterable[str]) -> list[str]:
    if not any(map(_BUILD_TYPE.search, changed_lines)):
        return []
    covered = f"only {build_type} was compared" if build_type else "none was set"
    return [f"A changed line names a build type, but {covered}; -D CMAKE_BUILD_TYPE sets one."]


def flip_notes(flipped: set[str], untried: set[str], renames: Renames) -> list[str]:
    notes = []
    if untried:
        notes.append(
            f"Not flipped, as the old tree refused too many values: {_some(untried)}. "
            "--flip-options tries each by itself."
        )
    if others := renames.made.keys() - flipped:
        notes.append(f"Not flipped, as the old tree declares no such option: {_some(others)}.")
    if gone := {old for old in flipped if not renames.still_works(old, None)}:
        notes.append(f"No alias was found, so these old names were not tried: {_some(gone)}.")
    return notes
