"""Keeps the old name where a wrapper or a loop also uses a target's name as text.

function(demo_test name)
  set(name_base "${name}")
  string(REGEX REPLACE "^demo_loop$" loop name_base "${name_base}")
  add_executable(${name} ${name_base}.c)
"""

import re

from codemods.model.flow import Step, Trail
from codemods.model.model import Model
from codemods.model.symbol_uses import ends_the_way
from codemods.model.use import Use
from codemods.project.edits import Edit
from codemods.project.listfile import Site
from codemods.rules.names import old_name_copies
from codemods.rules.names.change import Change
from codemods.rules.names.renamer import Renamer


def keep_text(renamer: Renamer, change: Change, use: Use) -> bool:
    """Adds the edits after which the use can hand on the new name. False if there are none."""
    model, site = renamer.model, use.site
    # One line would undo another, or change a text that was the new name all along.
    if change.old in renamer.renames.values() or any(model.project.sites_with(change.new)):
        return False
    index = next(i for i, argument in enumerate(site.arguments) if argument.end > use.offset)
    if use.text not in site.words[index].split(";"):
        return False
    edits: list[Edit] = []
    mended: list[Step] = []
    # What one body has mended no longer reaches those that it calls.
    while trail := _without(model, site, index, mended):
        heads = {step: _head_of_text(renamer, change, use, step) for step in trail.steps}
        if not (first := next(filter(None, heads.values()), None)):
            break
        for step in [step for step, head in heads.items() if head is first]:
            mended.append(step)
            edits += _edits(renamer, change, first, step)
    if not trail or _uses_the_text(model, change, use, trail):
        return False
    change.edits += edits
    change.remarks.append("what else a wrapper or a loop names after it keeps the old name")
    return True


def gives_text_back(site: Site, old: str) -> bool:
    """Whether `keep_text` has written the command."""
    words = site.words
    is_replacement = site.name == "string" and len(words) == 6 and words[1] == "REPLACE"
    return is_replacement and words[3] == old and words[4].lower().endswith("_base")


def _without(model: Model, site: Site, index: int, mended: list[Step]) -> Trail | None:
    """Where the argument's value goes once these steps read another variable."""
    ends = {(step.site, step.argument) for step in mended}
    stops_at = (lambda *at: at in ends or ends_the_way(*at)) if ends else ends_the_way
    trail = model.flow(site, index, stops_at=stops_at)
    places = set(map(_place, mended))
    if not trail or not trail.is_complete:
        return None
    left = [step for step in trail.steps if not (_place(step) in places and step.reads_it_bare)]
    return trail._replace(steps=tuple(left))


def _place(step: Step) -> tuple[Site, int]:
    return step.site, step.site.arguments[step.argument].offset + step.start


def _may_be_target(step: Step) -> bool:
    """Not so in `${name}_static`."""
    return step.shape is not None and (step.shape.is_bare or "$<" in str(step.shape.before))


def _is_taken(use: Use, step: Step) -> bool:
    return _may_be_target(step) and any(_place(step) == (t.site, t.offset) for t in use.takers)


def _uses_the_text(model: Model, change: Change, use: Use, trail: Trail) -> bool:
    steps = tuple(step for step in trail.steps if not _is_taken(use, step))
    passed = model.passed_along(trail._replace(steps=steps))
    hazard = model.respelling_hazard(use._replace(passed=passed), change.old, change.new)
    return bool(hazard or passed.places or passed.derived)


def _head_of_text(renamer: Renamer, change: Change, use: Use, step: Step) -> Site | None:
    """The loop or definition whose variable the step reads, if only for the name's text."""
    model, site, reference = renamer.model, step.site, step.reference
    head = model.binder(site, reference.name) if reference and step.reads_it_bare else None
    if not reference or not head or reference.name not in head.words:
        return None
    onward = model.flow(site, step.argument, stops_at=ends_the_way) if step.passes_on else None
    trail = onward or Trail((step,), True)
    if not _may_be_target(step):
        use = use._replace(takers=())
    if any(_is_taken(use, each) for each in trail.steps):
        return None
    is_own = renamer.may_edit(site) and renamer.may_edit(head)
    if not is_own or model.roles(site.file).is_installed:
        return None
    is_text = _uses_the_text(model, change, use, trail)
    return head if is_text and _can_be_copied(model, head, site, reference.name) else None


def _can_be_copied(model: Model, head: Site, site: Site, name: str) -> bool:
    """Whether a copy that is made at the start of the body can stand for the variable."""
    if model.reaching(site, name).sites != (head,):
        return False
    text = f"${{{name}}}"
    if any(run.value(site, text).is_list for run in model.runs(site, text)):
        return False
    # Code that runs in the same scope may make a copy of its own.
    body = head.statement.code.partition(head.command.text)[2]
    if re.search(rf"(?i:include)\s*\(|(?i:\bforeach)\s*\(\s*{re.escape(name)}\s", body):
        return False
    copy = _copy_of(head, name)
    return _is_copied(head, name) or not any(model.project.sites_with(copy))


def _copy_of(head: Site, name: str) -> str:
    """A macro has no scope of its own, so its variable gets its name too."""
    definition = head.definition if head.name == "foreach" else head
    start = f"_{definition.words[0]}_" if definition and definition.name == "macro" else ""
    return start + name + ("_BASE" if name.isupper() else "_base")


def _first_in(head: Site) -> Site:
    return head.file.sites[head.file.sites.index(head) + 1]


def _is_copied(head: Site, name: str) -> bool:
    """By an earlier rename."""
    first = _first_in(head)
    return first.name == "set" and first.words == [_copy_of(head, name), f"${{{name}}}"]


def _edits(renamer: Renamer, change: Change, head: Site, step: Step) -> list[Edit]:
    assert step.reference
    name, file, first = step.reference.name, head.file, _first_in(head)
    copy = _copy_of(head, name)
    pattern = re.sub(r"[.+]", r"[\g<0>]", change.new)
    back = f'string(REGEX REPLACE "^{pattern}$" "{change.old}" {copy} "${{{copy}}}")'
    number = list(renamer.renames).index(change.old)
    if _is_copied(head, name):
        edits = [file.insert_after(first.statement, back, number)]
    else:
        # The renames of one run share the comment and the copy.
        comment = f"# What else is made of ${{{name}}} keeps the target's old name."
        start = f'{comment}\nset({copy} "${{{name}}}")'
        edits = old_name_copies.copy_before(first, start, back, number)
    if not (step.site is first and _is_copied(head, name)):
        at = _place(step)[1] + len("${")
        edits.append(Edit(file.path, at, at + len(name), copy))
    return edits
