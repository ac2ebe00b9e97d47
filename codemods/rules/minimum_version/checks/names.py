"""The policies on the names of targets."""

from collections.abc import Iterator

from codemods.language.target_names import RESERVED, RESERVED_WITH, is_valid_name
from codemods.model.guards import in_different_branches
from codemods.model.patterns import Pattern
from codemods.model.targets import Target
from codemods.project.listfile import Site
from codemods.rules.minimum_version.matching import holds_any
from codemods.rules.minimum_version.triggers import COMPILED, Scan, Trigger, Verdict, is_guarded_by


def target_names(scan: Scan) -> Iterator[Trigger]:
    """CMP0037."""
    with_examples: set[Site] = set()
    for target in scan.targets("CUSTOM", "INTERFACE", *COMPILED):
        if not target.name.words and scan.asks_for_old(target.site):
            yield scan.trigger(target.site)
        items = sorted(target.name.items, key=str)
        # The examples are those of all calls, so one target of a command stands for the others.
        if not target.name.is_known and target.site not in with_examples:
            with_examples.add(target.site)
            items += map(Pattern.of, sorted(scan.examples(target.site, target.site.words[0])))
        for item in items if not target.name.is_list else ():
            name = item.filled("x")
            is_reserved = name in RESERVED or holds_any(scan.project, RESERVED_WITH.get(name, ()))
            if is_reserved or not is_valid_name(name):
                doubt = "" if target.name.literal else "perhaps "
                subject = f"{doubt}{item} at {scan.project.place(target.site)}"
                verdict = Verdict.BREAKS if target.name.literal else Verdict.DOUBT
                yield scan.trigger(target.site, verdict=verdict, subject=subject)
                break


def repeated_targets(scan: Scan) -> Iterator[Trigger]:
    """CMP0002."""
    kinds: tuple[str, ...] = COMPILED
    if not holds_any(scan.project, ["ALLOW_DUPLICATE_CUSTOM_TARGETS"]):
        kinds = ("CUSTOM", *COMPILED)
    firsts: dict[str, Target] = {}
    for target in scan.targets(*kinds):
        first = firsts.setdefault(target.name.text, target) if target.name.text else target
        if first is not target and _can_both_exist(scan, first, target):
            yield scan.trigger(target.origin, also_runs=[first.origin])


def _can_both_exist(scan: Scan, one: Target, other: Target) -> bool:
    for first, second in ((one.origin, other.origin), (one.site, other.site)):
        if in_different_branches(first, second) or is_guarded_by(second, "TARGET "):
            return False
    return scan.top_project(one.origin) is scan.top_project(other.origin)


def alias_over_target(scan: Scan) -> Iterator[Trigger]:
    """CMP0107: an `ALIAS` used to hide a target of the same name."""
    for alias in scan.targets("ALIAS") if holds_any(scan.project, ["ALIAS"]) else ():
        for name in sorted(alias.name.words):
            makers = (
                _searches_for(scan, alias.site, name.partition("::")[0]) if "::" in name else []
            )
            for other in scan.model.targets.named(alias.site, name):
                if other != alias and other.name.text and _can_both_exist(scan, other, alias):
                    makers.append(other.origin)
            for maker in makers:
                if scan.may_precede(maker, alias.origin):
                    yield scan.trigger(alias.site, also_runs=[maker])


def _searches_for(scan: Scan, alias: Site, namespace: str) -> list[Site]:
    """The searches for a package of that name whose targets the alias may meet."""
    if is_guarded_by(alias, "TARGET ", "_FOUND"):
        return []
    found = []
    for site in scan.project.calls("find_package"):
        is_same = "".join(site.words[:1]).lower() == namespace.lower()
        # An imported target holds in its own folder and below.
        is_in_scope = is_same and any(
            scan.model.during(alias, directory) for directory in scan.directories(site)
        )
        steps = scan.model.during(alias, site.unit) if is_in_scope else []
        is_other_way = bool(steps) and all(
            in_different_branches(site, step) or is_guarded_by(step, "TARGET ", "_FOUND")
            for step in steps
        )
        if is_in_scope and not is_other_way:
            found.append(site)
    return found
