"""A name in a listfile's messages, help strings and comments."""

import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from codemods.language.references import references
from codemods.language.roles import Kind
from codemods.language.signatures import is_built_in
from codemods.model.model import Model
from codemods.project.edits import Edit
from codemods.project.listfile import Listfile, Site
from codemods.project.words import offsets_of

_ABOUT_A_MACRO = re.compile(
    r"(?i)#\s*(cmake)?define|#\s*if(n?def|\s+!?defined)|_definitions\b|\b(c|cxx|cpp)_?flags\b"
    r"|preprocessor|\bmacros?\b(?!\s*\()"
)
_FLAG = re.compile(r"-D ?$")
_PART_OF_CODE = re.compile(r"(ENV\{|[@/.])$")


class Prose(NamedTuple):
    """A name in a text for people, with the rest of its line."""

    file: Listfile
    offset: int
    before: str
    name: str
    after: str
    argument: tuple[Site, int] | None
    """None in a comment."""

    def respelled(self, new: str) -> Edit:
        return Edit(self.file.path, self.offset, self.offset + len(self.name), new)


def in_prose(
    model: Model, rule: str, name: str, uses: Collection[tuple[Path, int]], any_case: bool = False
) -> Iterator[Prose]:
    """`uses` are the places where the name is code."""
    project = model.project
    for file in project.files_naming(name.lower()) if any_case else project.files_with(name):
        if file.aside or file.error or model.roles(file).is_template:
            continue
        for at in offsets_of(name.lower(), file.lowered) if any_case else file.offsets_of(name):
            if (file.path, at) in uses or file.is_suppressed(rule, at):
                continue
            end = at + len(name)
            before = file.text[file.text.rfind("\n", 0, at) + 1 : at]
            after = file.text[end : at + 200].partition("\n")[0]
            found = _argument_at(file, at)
            if found and (before.endswith("{") or not _is_for_people(model, *found)):
                continue
            if not (_PART_OF_CODE.search(before) or _is_in_longer_name(before, name, after)):
                yield Prose(file, at, before, file.text[at:end], after, found)


def prose_edits(
    model: Model,
    rule: str,
    old: str,
    new: str,
    uses: Collection[tuple[Path, int]],
    *,
    is_split: bool,
) -> Iterator[Edit]:
    """For a variable or an option. After a split, a comment may mean either name."""
    for prose in in_prose(model, rule, old, uses):
        _, _, before, _, after, found = prose
        line = f"{before}{old}{after}"
        if _ABOUT_A_MACRO.search(line) or new in line:
            continue
        is_flag = bool(_FLAG.search(before))
        is_label = found is not None and _is_label(*found, before, old, after)
        if (is_flag or found or not is_split) and (is_label or _is_a_name(before, old, after)):
            yield prose.respelled(new)


def _is_in_longer_name(before: str, name: str, after: str) -> bool:
    """As `_VERSION` is in `${${PROJECT_NAME}_VERSION}`."""
    found = references(before + name + after)
    return any(each.start < len(before) < each.end and each.inner for each in found)


def _argument_at(file: Listfile, at: int) -> tuple[Site, int] | None:
    """None in a comment."""
    site = file.site_at(at)
    if site and site.offset <= at < site.offset + len(site.command.name):
        return site, -1
    for index, argument in enumerate(site.arguments if site else ()):
        if site and argument.offset <= at < argument.end:
            return site, index
    return None


def _is_for_people(model: Model, site: Site, index: int) -> bool:
    if index < 0:
        return False
    if (site.name, index) == ("add_feature_info", 0):
        return not model.analysis(_reads_features)
    if model.role(site, index).kind in (Kind.MESSAGE, Kind.HELP):
        return not model.runners(site.unit).script
    is_stored = site.name in ("set", "list", "string") or not is_built_in(site.name)
    if not is_stored or " " not in site.words[index]:
        return False
    trail = model.flow(site, index)
    ends = [step for step in trail.steps if not step.passes_on] if trail else []
    kinds = {model.role(step.site, step.argument).kind for step in ends}
    return bool(trail and trail.is_complete and kinds) and kinds <= {Kind.MESSAGE, Kind.HELP}


def _reads_features(model: Model) -> bool:
    """Whether the names of features go anywhere but to the screen."""
    project = model.project
    for site in project.calls("feature_summary"):
        if "FILENAME" in site.words:
            return True
        if "VAR" in site.words[:-1]:
            readers = model.readers(site, site.words[site.words.index("VAR") + 1])
            if not readers or any(reader.name != "message" for reader in readers):
                return True
    sites = [*project.sites_with("ENABLED_FEATURES"), *project.sites_with("DISABLED_FEATURES")]
    return any(site.name.startswith("get_") for site in sites)


def _is_label(site: Site, index: int, before: str, name: str, after: str) -> bool:
    """Whether a word stands alone in front of the option's own value, as in a summary."""
    if site.name == "add_feature_info":
        return site.words[: index + 2] == [name, name]
    starts_the_text = re.search(r'("|\\n)[\s*-]*$', before)
    return bool(starts_the_text and re.match(rf"""[\s.:="']*\$\{{{re.escape(name)}\}}""", after))


def _is_a_name(before: str, name: str, after: str) -> bool:
    """A name without an underscore is an ordinary word too, unless it is written like code."""
    if re.match(r"\.\w|/| in \S+\.h(pp)?\b", after):
        return False
    is_quoted = before[-1:] in ("`", "'", "{") and after[:1] in ("`", "'", "}")
    if is_quoted and re.match(r"[`'] (sub)?(directory|folder|file)\b", after):
        return False
    return "_" in name or is_quoted or after.startswith("=") or before.endswith("-D")
