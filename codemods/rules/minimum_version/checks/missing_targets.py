"""The policies that make it an error to name a target that does not exist."""

from collections.abc import Iterator

from codemods import Edit, Site, cst
from codemods.language import is_built_in
from codemods.model import Absence
from codemods.rules.minimum_version.triggers import Scan, Trigger, Verdict, check

_KEEPS = "commands that name a target which may be missing"


@check("CMP0040")
def custom_command_target(scan: Scan) -> Iterator[Trigger]:
    for site in scan.calls("add_custom_command"):
        for argument in site.arguments[1:2] if site.words[0] == "TARGET" else ():
            if message := _absence(scan, site, argument):
                yield Trigger(site, Verdict.DOUBT, message)


@check("CMP0045", keeps=_KEEPS)
def property_of_target(scan: Scan) -> Iterator[Trigger]:
    for site in scan.calls("get_target_property"):
        if len(site.arguments) == 3 and (message := _absence(scan, site, site.arguments[1])):
            result, target, name = (argument.text for argument in site.arguments)
            code = (
                f"if(TARGET {target})\n  get_target_property({result} {target} {name})\n"
                f"else()\n  set({result} {site.words[0]}-NOTFOUND)\nendif()"
            )
            yield Trigger(site, Verdict.KEEP, message, [site.file.replace(site.command, code)])


@check("CMP0046", keeps=_KEEPS)
def dependency(scan: Scan) -> Iterator[Trigger]:
    for site in scan.calls("add_dependencies"):
        messages = {argument: _absence(scan, site, argument) for argument in site.arguments[1:]}
        if not (missing := [argument for argument, message in messages.items() if message]):
            continue
        made = [t.site for argument in missing for t in scan.model.targets.named(site, argument)]
        # if(TARGET) would drop a dependency on a target that is made later.
        is_later = any(scan.may_precede(site, other) for other in made)
        is_one_each = not any(scan.model.value(site, argument).may_be_list for argument in missing)
        if is_later or not is_one_each or "#" in site.command.text:
            yield Trigger(site, Verdict.DOUBT, messages[missing[0]])
        else:
            yield Trigger(site, Verdict.KEEP, messages[missing[0]], _guarding(site, missing))


def _guarding(site: Site, missing: list[cst.Argument]) -> list[Edit]:
    file, owner = site.file, site.arguments[0].text
    code = "".join(
        f"if(TARGET {each.text})\n  add_dependencies({owner} {each.text})\nendif()\n"
        for each in missing
    )
    if len(missing) == len(site.arguments) - 1:
        return [file.replace(site.command, code)]
    cuts = [Edit(file.path, a.offset - len(a.leading or ""), a.end, "") for a in missing]
    return [*cuts, file.insert_after(site.statement, code)]


def _absence(scan: Scan, site: Site, argument: cst.Argument) -> str:
    """The message, if the argument can name a target that is not there."""
    if any("TARGET" in head.words for head in site.enclosing()):
        return ""
    names = scan.model.value(site, argument).words
    if scan.asks_for_old(site) and not (names or scan.model.targets.named(site, argument)):
        return _message(argument.value, "may not exist")
    for name in sorted(names):
        made = [target.site for target in scan.model.targets.named(site, name)]
        may_be_later = site.name == "add_dependencies"
        if not made and not _may_be_made_unseen(scan, name):
            why = "is not made anywhere"
        elif made and not may_be_later and not any(scan.may_precede(s, site) for s in made):
            why = "is made only later"
        elif len(made) == 1 and argument.value == name and _is_optional(made[0], site):
            why = "is made only under a condition"
        else:
            continue
        return _message(name, why)
    return ""


def _message(name: str, why: str) -> str:
    return (
        f"the target {name} {why}, and a missing one is now an error; "
        "remove it here, or test for it with if(TARGET) after it is made"
    )


def _may_be_made_unseen(scan: Scan, name: str) -> bool:
    """By a package, by a command that is given the name, or under a computed name."""
    model = scan.model
    names = (model.value(t.site, t.site.arguments[0]) for t in model.targets.all)
    return (
        "::" in name
        or any(item.known and item.fits(name) for value in names for item in value.items)
        or any(not is_built_in(site.name) for site in scan.project.sites_with(name))
        or any(name.lower() in unseen.name.lower() for unseen in model.unseen)
        or any(
            unseen.absence is not Absence.PACKAGE
            for unseen in model.unseen
            if unseen.site.name != "include"
        )
    )


def _is_optional(made: Site, use: Site) -> bool:
    """Whether a condition that has no bearing on the use stands around the target."""
    tested = {word for head in use.enclosing() for word in head.words}
    heads = [head for head in made.enclosing() if head not in use.enclosing()]
    return made.unit is use.unit and any(
        head.name == "if" and tested.isdisjoint(head.words) for head in heads
    )
