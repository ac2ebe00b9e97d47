"""The policies that make it an error to name a target that does not exist."""

from collections.abc import Iterator

from codemods import cst
from codemods.project.edits import Edit
from codemods.project.listfile import Site
from codemods.rules.minimum_version.absent_targets import absence, is_path
from codemods.rules.minimum_version.properties import replacing_command
from codemods.rules.minimum_version.triggers import Scan, Trigger, Verdict, check

_KEEPS = "commands that name a target which may be missing"


@check("CMP0040")
def custom_command_target(scan: Scan) -> Iterator[Trigger]:
    for site in scan.calls("add_custom_command"):
        for argument in site.arguments[1:2] if site.words[0] == "TARGET" else ():
            if message := absence(scan, site, argument):
                yield Trigger(site, Verdict.DOUBT, message)


@check("CMP0045", keeps=_KEEPS)
def property_of_target(scan: Scan) -> Iterator[Trigger]:
    for site in scan.calls("get_target_property"):
        if len(site.arguments) == 3 and (message := absence(scan, site, site.arguments[1])):
            result, target, name = (argument.text for argument in site.arguments)
            code = (
                f"if(TARGET {target})\n  get_target_property({result} {target} {name})\n"
                f"else()\n  set({result} {site.words[0]}-NOTFOUND)\nendif()"
            )
            yield Trigger(site, Verdict.KEEP, message, [site.file.replace(site.command, code)])


@check("CMP0046", keeps=_KEEPS)
def dependency(scan: Scan) -> Iterator[Trigger]:
    for site in scan.calls("add_dependencies"):
        messages = {argument: absence(scan, site, argument) for argument in site.arguments[1:]}
        if not (missing := [argument for argument, message in messages.items() if message]):
            continue
        made = [t.origin for argument in missing for t in scan.model.targets.named(site, argument)]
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
        if not is_path(each)
    )
    if len(missing) == len(site.arguments) - 1:
        return replacing_command(site, code)
    cuts = file.remove_arguments(site.command, missing)
    return [*cuts, file.insert_after(site.statement, code)] if code else cuts
