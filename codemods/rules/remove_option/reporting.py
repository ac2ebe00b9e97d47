"""From the options that are asked for to the findings."""

import re
from collections import defaultdict
from collections.abc import Iterator

from codemods.errors import UsageError, did_you_mean
from codemods.language.conditions import truth
from codemods.model.model import Model
from codemods.project.listfile import Site
from codemods.rules.base import Rule
from codemods.rules.findings import Finding, Fix, RemovedOption
from codemods.rules.names.uses import may_edit, some
from codemods.rules.remove_option import other_files
from codemods.rules.remove_option.option import DEPENDENT, RULE, FixedOption
from codemods.rules.remove_option.removal import Removal
from codemods.rules.rename_options import aliases


def report_removal(rule: Rule) -> None:
    model = rule.model.whole
    options = []
    for option in _asked_for(rule, model):
        if reason := _why_it_stays(model, option):
            _hold(rule, option, reason)
        else:
            options.append(option)
    while options:
        removal = Removal(model, options)
        reasons = {option: removal.leftovers[option].obstacle() for option in options}
        if not any(reasons.values()):
            removal.remove_what_only_dead_code_used()
            _report(rule, model, removal)
            return
        for option, reason in reasons.items():
            if reason:
                _hold(rule, option, reason)
                options.remove(option)


def _asked_for(rule: Rule, model: Model) -> list[FixedOption]:
    new_names = aliases.aliases_in(model)
    model.expect([*rule.settings.remove_option, *new_names, *new_names.values()])
    options: dict[str, FixedOption] = {}
    for name, value in rule.settings.remove_option.items():
        for _ in new_names:  # It may have been renamed more than once.
            name = new_names.get(name, name)
        option = FixedOption(model, name, value)
        if option.declarations or option.fixed_declarations:
            options[name] = option
        elif "remove_option" not in rule.settings.standing_jobs:
            hint = did_you_mean(name, [each.name for each in model.options])
            raise UsageError(f"the project declares no option {name}{hint}")
        is_switch = any(use.is_option or "BOOL" in use.site.words for use in option.uses)
        if is_switch and truth(value) is None:
            raise UsageError(f"{name} is an option, so its value must be ON or OFF, not '{value}'")
    return list(options.values())


def _why_it_stays(model: Model, option: FixedOption) -> str | None:
    place = model.project.place
    for site in option.fixed_declarations:
        is_cmakes = site.name == "include"
        if option.declarations and (is_cmakes or model.roles(site.file).is_vendored):
            continue
        if is_cmakes:
            return f"the module at {place(site)} declares it"
        if not may_edit(site, RULE):
            return f"its declaration at {place(site)} is skipped"
        if site.name in ("option", DEPENDENT, "set"):
            return f"its name at {place(site)} is computed; declare it by itself and run again"
        return _does_more(model, site)
    for site in option.declarations:
        if re.search(r"\bCACHE\s+(FILE)?PATH\b", site.command.text):
            return f"it is a path, which CMake makes absolute at {place(site)}"
    return None


def _does_more(model: Model, site: Site) -> str:
    wrapper = f"{site.command.name}() at {model.project.place(site)}"
    return f"{wrapper} may do more than declare it; put a plain option() there and run again"


def _finding(site: Site, message: str) -> Finding:
    position = site.file.position(site.offset)
    return Finding(RULE, site.file.path, *position, message, offset=site.offset)


def _hold(rule: Rule, option: FixedOption, reason: str) -> None:
    site = [*option.declarations, *option.fixed_declarations][0]
    finding = _finding(site, f"{option.name} is not removed: {reason}")
    finding.required = True
    rule.findings.append(finding)


def _report(rule: Rule, model: Model, removal: Removal) -> None:
    removed, unasked = [], []
    for option, leftovers in removal.leftovers.items():
        is_still_asked = leftovers.is_read_where_not_offered
        removed.append(RemovedOption(option.name, option.value, is_still_asked))
        if not (option.is_true and is_still_asked):
            unasked.append(option)
        if not removal.change.gone.issuperset(option.busy_wrappers):
            reason = _does_more(model, option.busy_wrappers[0])
            _hold(rule, option, f"its value is now fixed, but {reason}")
        elif leftovers.readers:
            reader = leftovers.readers[0]
            who = model.project.place(reader)
            if reader in option.declarations:
                who = "CMake or a package"
            rule.notes.append(f"{option.name} is now set to {option.value}, as {who} may read it.")
    flag_edits, mentions = other_files.flags_and_mentions(model, unasked)

    noun = "options" if removed[1:] else "option"
    values = some([f"{option.name}={option.value}" for option in removed])
    first = next(iter(removal.leftovers)).declarations[0]
    finding = _finding(first, f"remove the {noun} {values}")
    finding.required = True
    fix = Fix((*removal.edits(), *flag_edits), removed_options=tuple(removed))
    rule.findings.append(finding.with_fix(fix))

    for option in unasked:
        mentions += other_files.mentions_in_listfiles(model, option, removal.change)
    first_in_line = {(each.path, each.position.line): each for each in reversed(mentions)}
    for path, offset, position, message in first_in_line.values():
        details = {"mention": message.split()[0]}
        rule.findings.append(Finding(RULE, path, *position, message, (), details, offset))
    rule.findings += _left_over(model, removal)


def _left_over(model: Model, removal: Removal) -> Iterator[Finding]:
    """What only the dead code used, and is not the tool's to delete."""
    unnamed: dict[Site, list[str]] = defaultdict(list)
    for path, site in other_files.unnamed_files(model, removal.change).items():
        unnamed[site].append(model.project.show(path))
    for site, names in unnamed.items():
        message = f"no listfile names {', '.join(names)} any more; delete what nothing else needs"
        yield _finding(site, message)
    asked = [option.name for option in removal.leftovers]
    for site, text in removal.change.texts.items():
        if site.name == DEPENDENT and text.lower().startswith("set") and site.words[0] not in asked:
            name, value = site.words[0], site.words[-1]
            message = f"{name} depends on it, and is now always {value}"
            yield _finding(site, f"{message}; --remove-option {name}={value} in this run drops it")
    for site in removal.unread_entries:
        entry = f"the cache entry {site.words[0]}"
        yield _finding(site, f"nothing reads {entry} any more; it stays, since users may set it")
