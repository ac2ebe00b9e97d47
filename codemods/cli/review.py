"""`apply --interactive`: one whole change at a time."""

import sys

from rich.console import Console
from rich.text import Text

from codemods.cli import terminal
from codemods.cli.diff_view import reason, show_diff, wrapped
from codemods.engine.plan import Plan
from codemods.rules.findings import Finding

_KEYS = {
    "y": "accept this change",
    "n": "reject this change",
    "a": "accept this and the rest of this rule's changes",
    "d": "reject this and the rest of this rule's changes",
    "b": "go back to the change before",
    "q": "reject the rest, and write what was accepted",
    "?": "show this help; Ctrl-C leaves without writing",
}


def review(plan: Plan) -> Plan:
    """The plan without the changes that the user rejects. End of input counts as Ctrl-C."""
    console = terminal.console(sys.stderr)
    fixes = sorted(plan.fixes, key=lambda fix: (_follows_a_raise(fix), fix.rule))
    # What each answer decided, so that going back takes one answer back.
    answers: list[dict[int, bool]] = []
    while True:
        decided = {index: accepted for answer in answers for index, accepted in answer.items()}
        waiting = [index for index in range(len(fixes)) if index not in decided]
        if not waiting:
            break
        current = waiting[0]
        fix = fixes[current]
        console.rule(Text(f"Change {current + 1} of {len(fixes)}"), align="left", style="dim")
        # A long helper file comes first, so that the edit and its reason stay beside the prompt.
        changes = sorted(plan.compose([fix]), key=lambda change: change.before is not None)
        show_diff(console, changes, [], plan.base)
        console.print(Text("\n").join(wrapped(console, reason(fix), 0)))
        key = _ask(console, can_go_back=bool(answers))
        if key == "q":
            break
        if key == "b":
            answers.pop()
        else:
            meant = [index for index in waiting if fixes[index].rule == fix.rule]
            if key in "yn":  # The halves of a swap have the same edits, and get one answer.
                edits = set(fix.edits)
                meant = [index for index in meant if set(fixes[index].edits) == edits]
            answers.append(dict.fromkeys(meant, key in "ya"))
    rejected = {fix for index, fix in enumerate(fixes) if not decided.get(index)}
    if rejected:
        terminal.say(f"Rejected {terminal.count(len(rejected), 'change')}.")
    kept = plan.select(fix for fix in fixes if fix not in rejected)
    gone = {fix.without_edits() for fix in rejected}
    return kept._replace(findings=tuple(f for f in kept.findings if f not in gone))


def _follows_a_raise(fix: Finding) -> bool:
    return any(need.version for need in fix.fix.needs)


def _ask(console: Console, can_go_back: bool) -> str:
    keys = [key for key in _KEYS if key != "b" or can_go_back]
    while True:
        console.print(Text(f"Accept this change [{','.join(keys)}]? ", "bold blue"), end="")
        line = sys.stdin.buffer.readline()
        if not line:
            raise KeyboardInterrupt
        word = line.decode("ascii", "replace").strip().lower()
        key = {"yes": "y", "no": "n", "back": "b", "quit": "q"}.get(word, word)
        if key in keys and key != "?":
            return key
        for key in keys:
            console.print(Text.assemble((f"  {key}", "bold"), f"  {_KEYS[key]}"))
