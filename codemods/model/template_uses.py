"""Finds the commands that fill a variable into a template, or that run code made from one."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property, lru_cache
from pathlib import Path

from codemods.caching import cached_method
from codemods.cst.nodes import Bracket
from codemods.language.references import all_references
from codemods.language.roles import Access
from codemods.language.signatures import is_built_in
from codemods.model.calls import Evaluate
from codemods.model.flow import Flow
from codemods.model.paths import caseless
from codemods.model.patterns import Pattern, PatternIndex
from codemods.model.policies import Policies, Policy
from codemods.model.template_files import FILLING_COMMANDS, TemplateFiles
from codemods.model.use import Placeholders, Use, access_in_code
from codemods.project.listfile import Site
from codemods.project.project import Project
from codemods.project.words import offsets_of

_CMAKEDEFINE = re.compile(r"#[ \t]*cmakedefine(?:01)?[ \t]+(\w+)")
_PLACEHOLDER = re.compile(r"@([\w/.+-]+)@|\$\{([\w/.+-]+)\}")
_WRITING = ("WRITE", "APPEND")
# These take a template's path without using its text.
_ONLY_NAMING = frozenset(
    "set list foreach if elseif add_library add_executable target_sources source_group message "
    "set_source_files_properties".split()
)


@lru_cache(maxsize=256)
def _placeholders_in(text: str) -> dict[str, list[int]]:
    """Where the name stands in each `@name@` and `${name}`, by the whole placeholder."""
    offsets: dict[str, list[int]] = {}
    for found in _PLACEHOLDER.finditer(text):
        offsets.setdefault(found[0], []).append(found.start(found.lastindex or 0))
    return offsets


def _always_fills(text: str, name: str) -> bool:
    """Whether every template command fills `name` in, even with `@ONLY`."""
    return f"@{name}@" in text or name in _defined_in(text)


@lru_cache(maxsize=256)
def _defined_in(text: str) -> frozenset[str]:
    return frozenset(_CMAKEDEFINE.findall(text) if "cmakedefine" in text else ())


def _reading(site: Site, what: str, access: Access = Access.READ) -> Use:
    return Use(site, site.offset, access, (site,), what)


def expands_braces(site: Site) -> bool:
    return site.name != FILLING_COMMANDS[1] and {"@ONLY", "COPYONLY"}.isdisjoint(site.words)


class TemplateUses:
    def __init__(
        self,
        project: Project,
        files: TemplateFiles,
        flow: Flow,
        policies: Policies,
        evaluate: Evaluate,
    ) -> None:
        self._project, self._files, self._policies = project, files, policies
        self._flow, self._evaluate = flow, evaluate
        self._expands_braces: dict[Path, bool | None] = {}

    def of(self, name: str, texts: Mapping[Path, str]) -> Iterator[Use]:
        """`texts` are the files that hold `name`."""
        for path, text in texts.items():
            yield from self._in_file(name, path, text)
        for pattern, path in self._computed:
            if pattern.fits(name):
                readers = filter(expands_braces, self._configuring(path))
                yield from (
                    _reading(site, path.name)._replace(is_certain=False) for site in readers
                )
        for site in self._project.sites_with(name):
            yield from self._in_command(name, site)

    def _in_file(self, name: str, path: Path, text: str) -> Iterator[Use]:
        is_sure, is_cache = _always_fills(text, name), f"$CACHE{{{name}}}" in text
        if is_sure or is_cache or f"${{{name}}}" in text:
            sites = self._configuring(path)
            placeholders = self._placeholders(name, path, text)
            for site in sites:
                if is_cache and expands_braces(site):
                    yield _reading(site, path.name, Access.CACHE)
                elif placeholders:
                    yield _reading(site, path.name)._replace(placeholders=placeholders)
                    if name in _defined_in(text):
                        yield _reading(site, path.name)
                elif expands_braces(site) or (is_sure and "COPYONLY" not in site.words):
                    yield _reading(site, path.name)
        for _, reads in self._reading_in.matching(path.name.lower()):
            for read in reads if offsets_of(name, text) else ():
                yield from (_reading(site, path.name) for site in self._fillers_after(read))
        for site in self._files.commands_naming(path):
            if site.words[1:] and len(offsets_of(name, text)) > text.count(f"@{name}@"):
                yield from self._readers_of_output(site.words[1], access_in_code(name, text))

    def _placeholders(self, name: str, path: Path, text: str) -> Placeholders | None:
        if path not in self._expands_braces:
            self._expands_braces[path] = self._how_filled(path)
        found, braces = _placeholders_in(text), self._expands_braces[path]
        offsets = found.get(f"@{name}@", []) + (found.get(f"${{{name}}}", []) if braces else [])
        return Placeholders(path, tuple(offsets)) if offsets and braces is not None else None

    def _how_filled(self, path: Path) -> bool | None:
        """Whether `${name}` is filled in too. None unless the file is always filled in one way."""
        for site in self._project.sites_naming(path.name):
            if is_built_in(site.name) and site.name not in (*_ONLY_NAMING, *FILLING_COMMANDS):
                return None
        fillers = self._files.commands_naming(path)
        for site in fillers:
            may_be_keyword = site.name == "configure_file" and "$" in "".join(site.words[2:])
            if "COPYONLY" in site.words or may_be_keyword or not site.words[1:]:
                return None
        ways = set(map(expands_braces, fillers))
        return ways.pop() if len(ways) == 1 else None

    def _in_command(self, name: str, site: Site) -> Iterator[Use]:
        text, reference = site.command.text, f"${{{name}}}"
        is_unexpanded = f"\\{reference}" in text or (
            "[[" in text.replace("=", "") and reference in text
        )
        if is_unexpanded or _always_fills(text, name):
            if self._fills_itself(site) and not (is_unexpanded or name in _defined_in(text)):
                for at in _placeholders_in(text).get(f"@{name}@", []):
                    yield Use(site, site.offset + at, Access.READ, (site,))
            else:
                for reader in self._files.commands_filling_text_of(site):
                    yield _reading(reader, "The template")
        if site.name == "file" and site.words[0] in _WRITING and site.words[1:]:
            if is_unexpanded or len(offsets_of(name, text)) > text.count(reference):
                yield from self._readers_of_output(site.words[1], access_in_code(name, text))

    def _fills_itself(self, site: Site) -> bool:
        """Until CMP0053, CMake expands `@name@` in any argument that is not in brackets."""
        if site in self._files.on_text:
            return True
        if self._files.commands_naming(site.file.path):
            return False
        if any(isinstance(each, Bracket) and "@" in each.text for each in site.arguments):
            return False
        states = {setting.state for setting in self._policies.settings(site, "CMP0053").all}
        return Policy.OLD in states or Policy.UNSET in states

    def _readers_of_output(self, path: str, access: Access) -> Iterator[Use]:
        """The commands that run, or fill in again, a file that the project writes."""
        name = path.rpartition("/")[2]
        for site in self._project.calls("include", *FILLING_COMMANDS):
            is_same = site.words and site.words[0].rpartition("/")[2].lower() == name.lower()
            if is_same and "COPYONLY" not in site.words:
                how = access | Access.READ if site.name == "include" else Access.READ
                yield _reading(site, "The generated file" if "$" in name else name, how)

    @cached_property
    def _computed(self) -> list[tuple[Pattern, Path]]:
        """The names in templates that hold a reference, such as `WITH_${kind}`, as patterns."""
        patterns = [
            (Pattern.spelled(reference.name), path)
            for path, text in self._files.texts.items()
            for nested in re.findall(r"\$\{\w*\$\{\w+\}\w*\}", text)
            for reference, outer in all_references(nested)
            if not outer
        ]
        return [(pattern, path) for pattern, path in patterns if pattern.has_known_part]

    @cached_property
    def _reading_in(self) -> PatternIndex[Site]:
        """The `file()` commands that read a text, by the file's name."""
        found: PatternIndex[Site] = PatternIndex()
        for site in self._project.calls("file") if self._files.fills_own_text else ():
            if site.words[1:] and site.words[0] in ("READ", "STRINGS"):
                for path in self._evaluate(site, site.arguments[1]).seen_items:
                    if path.file_name.has_known_part:
                        found[caseless(path.file_name)].append(site)
        return found

    @cached_method
    def _fillers_after(self, read: Site) -> list[Site]:
        """Those that get the text once it is edited, which may make any word a placeholder."""
        trail, fillers = self._flow.follow_result(read), []
        for step in trail.steps if trail else ():
            site = step.site
            if step.shape is None and site in self._files.on_text:
                fillers.append(site)
            elif step.shape is None and site.name == "file" and site.words[0] in _WRITING:
                users = self._readers_of_output(site.words[1], Access.READ)
                fillers += [use.site for use in users if use.site.name in FILLING_COMMANDS]
        return fillers

    def _configuring(self, path: Path) -> list[Site]:
        found = self._files.commands_naming(path) or list(self._through_others(path))
        return found or self._files.commands_that_may_mean(path)

    def _through_others(self, path: Path) -> Iterator[Site]:
        """Commands that are given the file's name, or that fill in text that was read from it."""
        for site in self._project.sites_naming(path.name):
            if site.name == "file" and site.words[0] in ("READ", "STRINGS"):
                own = [other for other in self._files.on_text if other.unit is site.unit]
                yield from own or self._files.on_text
            elif not is_built_in(site.name) or site.name == "cmake_language":
                yield site
