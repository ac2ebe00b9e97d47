"""CMP0048: `project()` without `VERSION` empties the version variables."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain

from codemods.language.references import all_references
from codemods.model.graphs import reachable
from codemods.model.model import Model
from codemods.model.scopes import has_own_scope
from codemods.project.edits import Edit
from codemods.project.listfile import Listfile, Site
from codemods.rules.minimum_version.triggers import Scan, Trigger

_PARTS = ("", "_MAJOR", "_MINOR", "_PATCH", "_TWEAK")
_ByFile = dict[Listfile, list[Site]]


def project_version(scan: Scan) -> Iterator[Trigger]:
    versioned = [site for site in scan.project.calls("project") if "VERSION" in site.words]
    variables = {
        site: _variables(scan, site)
        for site in scan.calls("project")
        if "VERSION" not in site.words
    }
    scan.model.expect([name for names in variables.values() for name in names])
    for site, names in variables.items():
        outer = [each for each in versioned if _is_outer(scan, each, site)]
        writes = {name: _writes(scan, site, name, outer) for name in names}
        own = {n: w for n, w in writes.items() if w and all(s.unit is site.unit for s in w)}
        sets = sorted({write for each in own.values() for write in each}, key=lambda s: s.offset)
        moved = own if _can_move(scan, site, sets, set(own)) else {}
        saved = [n for n in names if writes[n] and n not in moved and _is_read_after(scan, site, n)]
        given = [n for n in names if not writes[n] and _may_be_in_cache(scan, site, n)]
        edits = [*(_moving(site, sets) if moved else ()), *_restoring(site, saved)]
        if given:
            code = "# project() hides a version in the cache behind an empty variable.\n"
            code += "".join(f"unset({name})\n" for name in given)
            edits.append(site.file.insert_after(site.statement, code))
        if edits:
            message = f"project() now empties {[*moved, *saved, *given][0]}; set it below this line"
            yield scan.trigger(site, edits, message)


def _variables(scan: Scan, project: Site) -> list[str]:
    prefixes = ["PROJECT", *sorted(scan.model.value(project, project.arguments[0]).words)]
    return [f"{prefix}_VERSION{part}" for prefix in prefixes for part in _PARTS]


def _is_outer(scan: Scan, project: Site, site: Site) -> bool:
    return bool(scan.model.during(site, project.unit)) and scan.may_precede(project, site)


def _writes(scan: Scan, site: Site, name: str, outer: list[Site]) -> list[Site]:
    """Another project() sets the variables only if it is one of `outer`, which have a version."""
    found = [write for write in scan.writes(site, name) if write.name != "project"]
    for project in outer:
        if name.startswith(("PROJECT_", f"{project.words[0]}_VERSION")):
            found.append(project)
    return found


def _can_move(scan: Scan, site: Site, sets: list[Site], names: set[str]) -> bool:
    is_plain = all(
        s.name == "set" and s.parent is site.parent and "CACHE" not in s.words for s in sets
    )
    if not sets or not is_plain:
        return False
    inputs = {r.name for each in sets for r, _ in all_references(each.command.text)} - names
    passed = [
        s for s in site.file.sites if sets[0].offset < s.offset <= site.offset and s not in sets
    ]
    return not any(name.startswith(("PROJECT_", "CMAKE_")) for name in inputs) and not any(
        scan.model.callees(other).units
        or any(name in other.command.text for name in names)
        or not inputs.isdisjoint(other.words)
        for other in passed
    )


def _moving(site: Site, sets: list[Site]) -> list[Edit]:
    cuts = dict(site.file.cut(each.statement) for each in sets)
    return [*cuts, site.file.paste_after(site.statement, "".join(cuts.values()))]


def _may_be_in_cache(scan: Scan, site: Site, name: str) -> bool:
    """By a default that the project has for it, which shows that a user may give it."""
    for write in scan.project.sites_with(name):
        is_default = _is_cache_default(write) or bool(write.parent and name in write.parent.words)
        if write.name == "set" and write.words[0] == name and is_default:
            return _is_read_after(scan, site, name)
    return False


def _is_cache_default(write: Site) -> bool:
    return "CACHE" in write.words and {"FORCE", "INTERNAL"}.isdisjoint(write.words)


def _is_read_after(scan: Scan, project: Site, name: str) -> bool:
    writes, readers = scan.model.analysis(_writes_and_readers, name)

    def calls(site: Site) -> list[Site]:
        """A macro or a module leaves the variable to its caller."""
        return [] if has_own_scope(site.unit) else scan.model.callers(site.unit)

    for site in reachable([project], calls):
        anew = [write for write in writes.get(site.file, ()) if site.precedes_always(write)]
        anew = [write for write in anew if not _is_cache_default(write)]
        # A reader is most likely in the same file, and then the others need no look.
        for reader in chain(readers.get(site.file, ()), chain.from_iterable(readers.values())):
            for step in scan.model.during(reader, site.unit):
                if step.offset > site.offset and not any(w.precedes_always(step) for w in anew):
                    return True
    return False


def _writes_and_readers(model: Model, name: str) -> tuple[_ByFile, _ByFile]:
    writes: _ByFile = defaultdict(list)
    readers: _ByFile = defaultdict(list)
    for use in model.uses(name):
        if use.writes:
            writes[use.site.file].append(use.site)
        elif use.is_certain:
            readers[use.site.file].append(use.site)
    if name == "PROJECT_VERSION":
        for call in model.project.calls("write_basic_package_version_file"):
            if "VERSION" not in call.words:
                readers[call.file].append(call)
    return writes, readers


def _restoring(site: Site, names: list[str]) -> list[Edit]:
    if not names:
        return []
    save = "".join(f'set(saved_{name} "${{{name}}}")\n' for name in names)
    restore = "".join(f'set({name} "${{saved_{name}}}")\n' for name in names)
    return [
        site.file.insert_before(
            site.statement, f"# project() empties the version variables.\n{save}"
        ),
        site.file.insert_after(site.statement, restore, -1),
    ]
