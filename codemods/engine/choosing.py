"""Which of the rules run, given the rules and the jobs that the settings name."""

from collections.abc import Sequence

from codemods.engine.registry import built_in_rules, find_rule, installed_rules
from codemods.errors import UsageError
from codemods.rules.base import Rule
from codemods.rules.rewrite.rule import rewrite_rule
from codemods.rules.settings import Settings


def chosen_rules(rules: Sequence[type[Rule]], settings: Settings) -> list[type[Rule]]:
    for name in (*settings.rule, *settings.skip):
        find_rule(rules, name)
    # A rule that exists only for a job picks that part of the job.
    narrowed = {rule.job for rule in rules if rule.name in settings.rule}
    chosen = []
    for rule in rules:
        if rule.name in settings.skip or (rule.job and not rule.has_work(settings)):
            continue
        if rule.name in settings.rule or _runs_unnamed(rule, settings, narrowed):
            chosen.append(rule)
    return chosen


def refuse_idle_requests(rules: Sequence[type[Rule]], settings: Settings) -> None:
    """A rule without its job, or a job without its rules, would seem to find nothing to do."""
    chosen = chosen_rules(rules, settings)
    for rule in rules:
        option = f"--{rule.job.replace('_', '-')}"
        if rule.name not in settings.skip:
            if rule.name in settings.rule and rule not in chosen:
                raise UsageError(f"the rule {rule.name} needs {option}")
        elif rule.job in settings.named_jobs and all(other.job != rule.job for other in chosen):
            raise UsageError(f"{option} needs the rule {rule.name}, which is skipped")


def _runs_unnamed(rule: type[Rule], settings: Settings, narrowed: set[str]) -> bool:
    job = rule.job or rule.joins
    if not (rule.is_default or rule.joins):
        return False
    if job in settings.named_jobs:
        return job not in narrowed
    if settings.rule:
        return False
    if settings.named_jobs:
        # Whoever names a plugin's file beside the job wants its rules too.
        others = [*built_in_rules(), *installed_rules(), *map(rewrite_rule, settings.rewrite)]
        return rule.is_default and rule not in others
    return rule.has_work(settings)
