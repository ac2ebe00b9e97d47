"""The policies on custom commands and custom targets."""

import re
from collections.abc import Iterator

from codemods.model.model import Model
from codemods.model.paths import resolve
from codemods.model.patterns import Hole, Pattern, PatternIndex
from codemods.model.targets import Target
from codemods.project.listfile import Site
from codemods.rules.minimum_version.triggers import Scan, Trigger, Verdict

_STEPS = ("add_custom_command", "add_custom_target")
_WRITING_VERBS = frozenset(
    "WRITE APPEND GENERATE CONFIGURE COPY COPY_FILE DOWNLOAD TOUCH RENAME CREATE_LINK "
    "MAKE_DIRECTORY".split()
)
_PART_OF_PATH = re.compile(
    r"\$<TARGET_(?:(?:LINKER_|SONAME_|PDB_)?FILE_(?:NAME|DIR|BASE_NAME)|BUNDLE_\w+):([^<>]+)>"
)


def undeclared_files(scan: Scan) -> Iterator[Trigger]:
    """CMP0058: Ninja used to get an empty rule for each unknown file in the build folder."""
    for site in scan.calls(*_STEPS, holding="DEPEND"):
        call = scan.model.call(site)
        arguments = [*call.get_all("DEPENDS"), *call.get_all("MAIN_DEPENDENCY")] if call else []
        # A build event's dependencies were ignored.
        for argument in arguments if site.words[0] != "TARGET" else ():
            value = scan.value(site, argument)
            if scan.asks_for_old(site) and not value.is_known:
                yield scan.trigger(site)
            names = {p.file_name for p in value.items if _is_in_build_folder(scan, site, p)}
            for name in sorted(names, key=str):
                if not scan.model.analysis(_is_declared, name):
                    message = f"Ninja no longer has a rule for {name}; {scan.row.advice}"
                    yield scan.trigger(site, message=message)


def _is_in_build_folder(scan: Scan, site: Site, path: Pattern) -> bool:
    if "$<" in str(path) or not path.file_name.has_known_part:
        return False
    if not path.literal:
        return path[0] is Hole.BUILD_FOLDER
    if path.is_absolute or scan.model.targets.named(site, path.literal):
        return False
    # A relative path is a source if there is one. A name without a dot may be a target.
    is_source = bool(scan.project.other_files_named(path.file_name.literal or ""))
    is_listfile = path.literal.endswith((".cmake", "CMakeLists.txt"))
    return "." in str(path.file_name) and not (is_source or is_listfile)


def _is_declared(model: Model, name: Pattern) -> bool:
    """Whether the file has a rule, or is written while CMake runs."""
    for declared in (model.analysis(_declared_names, are_steps) for are_steps in (True, False)):
        if declared.matching(name.literal) if name.literal else any(map(name.overlaps, declared)):
            return True
    return False


def _declared_names(model: Model, are_steps: bool) -> PatternIndex[Site]:
    """By the steps, which mostly settle the matter, or else by the other commands."""
    names: PatternIndex[Site] = PatternIndex()
    for site in (site for file in model.project.all_files for site in file.sites):
        for index in _outputs_of(model, site) if (site.name in _STEPS) == are_steps else ():
            for path in model.value(site, site.arguments[index]).items:
                # A name of which nothing is known would stand for every file.
                if path.file_name.known or site.name in (*_STEPS, "configure_file"):
                    names[resolve(site, path).file_name].append(site)
    return names


def _outputs_of(model: Model, site: Site) -> list[int]:
    indexes = list(range(len(site.arguments)))
    if site.name in _STEPS:
        keywords = ("OUTPUT", "BYPRODUCTS")
        return [index for index in indexes if model.role(site, index).keyword in keywords]
    if site.name == "file":
        return indexes[1:3] if _WRITING_VERBS.intersection(site.words[:1]) else []
    # A command of a module's, such as flex_target(), declares the files that it is given.
    is_of_module = site.name.startswith(("bison_", "flex_", "qt", "externalproject_", "generate_"))
    is_writing = site.name.startswith(("configure_", "write_", "execute_process"))
    return indexes if is_of_module or is_writing else []


def parts_of_paths(scan: Scan) -> Iterator[Trigger]:
    """CMP0112: `$<TARGET_FILE_DIR:t>` and its kin used to make a step depend on `t`."""
    reached: set[Site] = set()
    for site in scan.project.sites_with_part("$<TARGET_"):
        for index, word in enumerate(site.words):
            if _PART_OF_PATH.search(word) and (trail := scan.model.flow(site, index)):
                reached.update(step.site for step in trail.steps)
    for site in scan.calls(*_STEPS):
        texts = list(site.words)
        for argument in site.arguments if site in reached else ():
            texts += sorted(scan.value(site, argument).words) if "{" in argument.text else ()
        names = dict.fromkeys(_PART_OF_PATH.findall(" ".join(texts)))
        if loose := [name for name in names if not waits_anyway(scan, site, name, texts)]:
            code = f"add_dependencies({owner_of(site)} {' '.join(loose)})"
            spelled = _PART_OF_PATH.findall(site.command.text)
            is_plain = owner_of(site) and set(loose) <= set(spelled)
            edit = site.file.insert_after(site.statement, code)
            yield scan.trigger(site, [edit] if is_plain else [])


def owner_of(site: Site) -> str:
    """The target that runs a step, as it is spelled; "" for a rule that makes files."""
    if site.name == "add_custom_target":
        return site.words[0]
    return site.words[1] if site.words[0] == "TARGET" else ""


def waits_anyway(scan: Scan, site: Site, name: str, texts: list[str]) -> bool:
    """Whether a step, which has these arguments, already runs after the target of this name."""
    owner, targets = owner_of(site), scan.model.targets
    if name == owner or f"$<TARGET_FILE:{name}>" in " ".join(texts):
        return True
    for index, word in enumerate(site.words):
        is_program = site.words[index - 1] == "COMMAND"
        if word == name and (is_program or scan.model.role(site, index).keyword == "DEPENDS"):
            return True
    needed: list[Target] = targets.named(site, name)
    if needed and all(target.kind == "IMPORTED" for target in needed):
        return True
    for other in site.file.calls("add_dependencies"):
        if other.words[:1] == [owner] and name in other.words[1:]:
            return True
    owners = targets.named(site, owner) if owner else []
    return bool(owners) and set(owners) <= set(targets.with_users(needed))


def rejected_arguments(scan: Scan) -> Iterator[Trigger]:
    """CMP0175."""
    for finding in scan.consult(scan.row.rule) if scan.calls("add_custom_command") else ():
        file = scan.project.listfile(finding.path)
        if site := file and file.site_at(finding.offset):
            yield scan.trigger(site, verdict=Verdict.BREAKS)
