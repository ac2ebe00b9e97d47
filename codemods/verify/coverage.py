"""Which of the changed commands ran, and what kept the others from it."""

from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher
from functools import cache
from pathlib import Path

from codemods.language.policies import Version, VersionRange, introduced_in
from codemods.project.listfile import Listfile, Site
from codemods.rules.findings import Doubt
from codemods.verify.result import Coverage, NotRun
from codemods.verify.sides import Sides

_LONGEST_GUARD = 80
# CMake does not trace the end of a block, and the arguments of these mean nothing.
_IDLE = frozenset("else endif endforeach endwhile endfunction endmacro endblock".split())

Lines = set[tuple[str, int]]


def coverage_of(sides: Sides, ran_before: Lines, ran_after: Lines) -> Coverage:
    changed, not_run = 0, []
    # What ran in the copy of a link ran in the file behind it.
    real_name = cache(sides.after.real_name)
    ran_before, ran_after = (
        lines | {(real_name(name), line) for name, line in lines}
        for lines in (ran_before, ran_after)
    )
    for name in sorted({*sides.changed, *sides.templates} - sides.helpers):
        if (real := real_name(name)) != name and real in sides.changed:
            continue  # It is a link to another changed file.
        path = Path(sides.after.root, name).resolve()
        old, new = (Listfile(path, text=text) for text in sides.texts_of(name))
        ran = {old: _lines_in(name, ran_before), new: _lines_in(name, ran_after)}
        for site in _changed_commands(old, new):
            changed += 1
            if site.line not in ran[site.file]:
                guard = "in a template" if name in sides.templates else _guard(site, ran[site.file])
                not_run.append(NotRun(path, site.line, guard))
    return Coverage(changed, tuple(not_run))


def untried_doubts(sides: Sides, ran: Mapping[Version, Lines]) -> dict[Doubt, str]:
    """`ran` has the old tree's lines for each CMake that compared the trees."""
    untried = {}
    real_name = cache(sides.before.real_name)
    ran = {v: {(real_name(name), line) for name, line in lines} for v, lines in ran.items()}
    for doubt in sides.doubts:
        since = introduced_in(doubt.policy)
        knowing = [lines for version, lines in ran.items() if version >= since]
        places = [(sides.before.name_of(path), line) for path, line in doubt.lines]
        missed = [place for place in places if not any(place in lines for lines in knowing)]
        if not doubt.is_visible:
            untried[doubt] = "a comparison cannot see its effect"
        elif not knowing:
            untried[doubt] = f"that needs --cmake with {VersionRange(since, since)} or newer"
        elif missed and missed[0] == places[0]:
            untried[doubt] = "the command did not run"
        elif missed:
            untried[doubt] = "{}:{} did not run".format(*missed[0])
    return untried


def _lines_in(name: str, lines: Lines) -> set[int]:
    return {line for file, line in lines if file == name}


def _changed_commands(old: Listfile, new: Listfile) -> Iterator[Site]:
    """The new file's commands that differ, and the old one's that have no successor."""
    olds, news = ([site for site in file.sites if site.name not in _IDLE] for file in (old, new))
    one, two = ([(s.name, *(a.text for a in s.arguments)) for s in each] for each in (olds, news))
    for kind, i, j, k, m in SequenceMatcher(None, one, two, autojunk=False).get_opcodes():
        if kind != "equal":
            yield from news[k:m] or olds[i:j]


def _guard(site: Site, ran: set[int]) -> str:
    if not ran:
        return "in a file that was not read"
    while site.parent and site.parent.opener.line not in ran:
        site = site.parent.opener
    if not (head := site.parent):
        return ""
    if any(other.parent is head and other.line in ran for other in site.file.sites):
        return ""  # Something within the body ended it early.
    if head.name in ("function", "macro"):
        return f"in {head.words[0]}(), which was not called" if head.words else ""
    shown = head.opener if head.name == "else" else head
    code = " ".join(argument.text for argument in shown.arguments)
    code = " ".join(code.split()).replace("( ", "(").replace(" )", ")")
    guard = f"under {'the else() of ' * (shown is not head)}{shown.name}({code})"
    return guard if len(guard) <= _LONGEST_GUARD else ""
